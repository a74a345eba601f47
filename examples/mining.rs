//! A small game. Mine ore with the left mouse button, sell it at the lift, and buy the ride down.
//! WASD and the right mouse button fly.

use bevy::{
    camera_controller::free_camera::{FreeCamera, FreeCameraPlugin},
    prelude::*,
};
use bevy_caves::{Brush, Cave, CavePlugin, CaveViewer, Caves, RecipeAsset, StartAt, VeinMined};
use bevy_egui::{
    EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui, input::egui_wants_any_pointer_input,
};

/// The anchor where the lift stops on each level of `mine.cave.ron`.
const STOPS: [&str; 2] = ["entrance", "landing"];
const FARE: u32 = 20;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, FreeCameraPlugin, EguiPlugin::default(), CavePlugin::default()))
        .init_resource::<Miner>()
        .add_systems(Startup, |mut commands: Commands, assets: Res<AssetServer>| {
            commands
                .spawn(Cave::new("mining").with_recipe(assets.load::<RecipeAsset>("caves/mine.cave.ron")));
            commands.spawn((
                Camera3d::default(),
                PointLight::default(),
                FreeCamera::default(),
                CaveViewer { radius: 8.0 },
                StartAt::anchor(STOPS[0]),
            ));
        })
        .add_systems(Update, swing.run_if(not(egui_wants_any_pointer_input)))
        .add_systems(EguiPrimaryContextPass, trade)
        .add_observer(|mined: On<VeinMined>, mut miner: ResMut<Miner>| {
            miner.ore_value += u32::from(mined.amount) * price(&mined.mineral)
        })
        .run();
}

#[derive(Resource, Default)]
struct Miner {
    ore_value: u32,
    coins: u32,
    level: usize,
}

fn price(mineral: &str) -> u32 {
    match mineral {
        "copper" => 12,
        "meteoric_iron" => 8,
        _ => 4,
    }
}

fn swing(
    mut caves: Caves,
    camera: Single<(&Camera, &GlobalTransform)>,
    window: Single<&Window>,
    mouse: Res<ButtonInput<MouseButton>>,
) -> Result {
    let Some(pointer) = window.cursor_position().filter(|_| mouse.just_pressed(MouseButton::Left)) else {
        return Ok(());
    };
    let ray = camera.0.viewport_to_world(camera.1, pointer)?;
    let Some(hit) = caves.raycast(ray.origin, ray.direction, 10.0) else { return Ok(()) };
    match caves.nearest_vein(hit.position, 1.0) {
        Some((cave, vein)) => _ = caves.mine(cave, vein, 0.34)?,
        None => _ = caves.dig(Brush::sphere(hit.position, 1.1))?,
    }
    Ok(())
}

fn trade(
    mut commands: Commands,
    mut contexts: EguiContexts,
    mut miner: ResMut<Miner>,
    caves: Caves,
    camera: Single<(Entity, &Transform), With<Camera>>,
) -> Result {
    let Some(lift) = caves.anchor(STOPS[miner.level]) else { return Ok(()) };
    let distance = lift.distance(camera.1.translation);
    egui::Window::new(format!("Level {}", miner.level + 1)).id("lift".into()).show(
        contexts.ctx_mut()?,
        |ui| {
            ui.label(format!(
                "{} coins, and ore worth {}. The lift is {distance:.0} m away.",
                miner.coins, miner.ore_value
            ));
            let mut offer = |label: &str, is_possible: bool| {
                ui.add_enabled(is_possible && distance < 5.0, egui::Button::new(label)).clicked()
            };
            if offer("Sell the ore", miner.ore_value > 0) {
                miner.coins += std::mem::take(&mut miner.ore_value);
            }
            if let Some(&below) = STOPS.get(miner.level + 1)
                && offer(&format!("Ride down for {FARE}"), miner.coins >= FARE)
            {
                (miner.coins, miner.level) = (miner.coins - FARE, miner.level + 1);
                // The level loads, and then the camera moves.
                commands.entity(camera.0).insert(StartAt::anchor(below));
            }
        },
    );
    Ok(())
}
