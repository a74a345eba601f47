//! A small game. Mine ore with the left mouse button, sell it at the lift, and buy a better pick or
//! the ride down. WASD and the right mouse button fly.

use bevy::{
    camera_controller::free_camera::{FreeCamera, FreeCameraPlugin},
    prelude::*,
};
use bevy_caves::{
    Amounts, Brush, Cave, CaveCamera, CaveDug, CavePlugin, CaveViewer, Caves, RecipeAsset, RockFell, StartAt,
    VeinMined,
};
use bevy_egui::{
    EguiContexts, EguiPlugin, EguiPrimaryContextPass, egui, input::egui_wants_any_pointer_input,
};

/// The anchor where the lift stops on each level of `mine.cave.ron`.
const STOPS: [&str; 2] = ["entrance", "landing"];
const FARE: u32 = 60;
/// A new pick costs this for each unit of its power.
const PICK_PRICE: u32 = 15;
const PROSPECTING_RADIUS: f32 = 12.0;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, FreeCameraPlugin, EguiPlugin::default(), CavePlugin::default()))
        .init_resource::<Miner>()
        .add_systems(Startup, |mut commands: Commands, assets: Res<AssetServer>| {
            commands
                .spawn(Cave::new("mining").with_recipe(assets.load::<RecipeAsset>("caves/mine.cave.ron")));
            commands.spawn((
                CaveCamera::default(),
                FreeCamera::default(),
                CaveViewer { radius: 8.0 },
                StartAt::anchor(STOPS[0]),
            ));
        })
        .add_systems(Update, swing.run_if(not(egui_wants_any_pointer_input)))
        .add_systems(EguiPrimaryContextPass, trade)
        .add_observer(|dug: On<CaveDug>, mut miner: ResMut<Miner>| miner.collect(&dug.removed))
        .add_observer(|fell: On<RockFell>, mut miner: ResMut<Miner>| miner.collect(&fell.materials))
        .add_observer(|mined: On<VeinMined>, mut miner: ResMut<Miner>| {
            miner.ore_value += f32::from(mined.amount) * price(&mined.mineral) / 4.0
        })
        .run();
}

#[derive(Resource, Default)]
struct Miner {
    ore_value: f32,
    coins: u32,
    level: usize,
    picks_bought: u32,
    /// What the last swing met.
    news: String,
}

impl Miner {
    /// The hardest rock that the pick digs.
    fn power(&self) -> u32 {
        1 + self.picks_bought
    }

    fn collect(&mut self, rock: &Amounts) {
        let ores = rock.iter().filter(|amount| amount.is_ore);
        self.ore_value += ores.map(|ore| ore.m3 * price(&ore.material)).sum::<f32>();
    }
}

/// In coins for a cubic metre of ore, or for four crystals.
fn price(name: &str) -> f32 {
    match name {
        "gold" => 60.0,
        "copper" | "meteoric_iron" => 30.0,
        "iron" => 20.0,
        _ => 10.0,
    }
}

fn swing(
    mut caves: Caves,
    mut miner: ResMut<Miner>,
    camera: Single<(&Camera, &GlobalTransform)>,
    window: Single<&Window>,
    mouse: Res<ButtonInput<MouseButton>>,
) -> Result {
    let Some(pointer) = window.cursor_position().filter(|_| mouse.just_pressed(MouseButton::Left)) else {
        return Ok(());
    };
    let ray = camera.0.viewport_to_world(camera.1, pointer)?;
    let Some(hit) = caves.raycast(ray.origin, ray.direction, 10.0) else { return Ok(()) };
    if let Some((cave, vein)) = caves.nearest_vein(hit.position, 1.0) {
        caves.mine(cave, vein, 0.34)?;
        return Ok(());
    }
    let power = miner.power() as f32;
    miner.news = match caves.material_of(hit) {
        Some(rock) if rock.resists(Some(power)) => format!("The {} is too hard for your pick.", rock.name),
        Some(rock) => format!("You dig {}.", rock.name),
        None => String::new(),
    };
    if let Some(ore) = caves.nearest_ore(hit.position, PROSPECTING_RADIUS) {
        miner.news += &format!(" There is {} {:.0} m from there.", ore.material, ore.distance);
    }
    caves.dig(Brush::sphere(hit.position, 1.1).with_power(power))?;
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
                "{} coins, and ore worth {:.0}. The lift is {distance:.0} m away.",
                miner.coins,
                miner.ore_value.floor()
            ));
            ui.label(format!("Your pick has power {}. {}", miner.power(), miner.news));
            let mut offer = |label: &str, is_possible: bool| {
                ui.add_enabled(is_possible && distance < 5.0, egui::Button::new(label)).clicked()
            };
            if offer("Sell the ore", miner.ore_value >= 1.0) {
                (miner.coins, miner.ore_value) =
                    (miner.coins + miner.ore_value as u32, miner.ore_value.fract());
            }
            let cost = PICK_PRICE * (miner.power() + 1);
            if offer(&format!("Buy a better pick for {cost}"), miner.coins >= cost) {
                (miner.coins, miner.picks_bought) = (miner.coins - cost, miner.picks_bought + 1);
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
