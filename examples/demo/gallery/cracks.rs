//! Takes fifty pictures of far views against magenta, and counts the pixels where that shows through the rock.
//!
//! Of each ten, the first is of a view at rest. The rest are taken on the move, while tiles are being swapped.

use std::path::PathBuf;

use bevy::{
    core_pipeline::tonemapping::Tonemapping,
    post_process::bloom::Bloom,
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};
use bevy_caves::{
    Brush, Cave, CaveCamera, CaveFarView, CaveProgress, Caves, DrawDetails, LoadedCave, RecipeAsset, Seed,
    StartAt,
};
use bevy_caves_egui::Workbench;

use super::far::{in_a_chasm, over_ground};
use crate::{hud::Hud, player::Player, preset_path};

const CAVES: [(&str, u64); 5] =
    [("horizon", 0), ("horizon", 1), ("hillside", 2), ("underworld", 9), ("underworld", 11)];
const PICTURES_OF_EACH: usize = 10;
/// From one picture to the next, the player moves half a metre in each of these.
const FRAMES_OF_FLIGHT: u32 = 40;

#[derive(Resource)]
struct Hunt {
    folder: PathBuf,
    taken: usize,
    /// Since the last picture.
    frame: u32,
    cracks: usize,
}

impl Hunt {
    fn is_underground(&self) -> bool {
        CAVES[self.taken / PICTURES_OF_EACH].0 == "underworld"
    }
}

pub fn start(app: &mut App, folder: PathBuf) {
    app.insert_resource(Hunt { folder, taken: 0, frame: 0, cracks: 0 })
        .add_systems(PostStartup, clear_the_air)
        .add_systems(Update, fly);
}

fn clear_the_air(
    mut commands: Commands,
    camera: Single<(Entity, &mut Camera), With<CaveCamera>>,
    mut details: Single<&mut DrawDetails>,
    mut window: Single<&mut Window>,
    mut bench: ResMut<Workbench>,
    mut hud: ResMut<Hud>,
) {
    let (entity, mut camera) = camera.into_inner();
    camera.clear_color = Color::srgb(1.0, 0.0, 1.0).into();
    let plain = (Msaa::Off, Tonemapping::None);
    commands.entity(entity).remove::<(DistanceFog, Bloom)>().insert(plain);
    // Grass could hide a crack, and the sky under a leaning blade would pass for one.
    details.range = 0.0;
    window.resolution.set(1280.0, 720.0);
    (bench.open, hud.hidden) = (false, true);
}

fn fly(
    mut commands: Commands,
    mut hunt: ResMut<Hunt>,
    cave: Single<(&mut Cave, &CaveProgress, Option<(&LoadedCave, &CaveFarView)>)>,
    player: Single<(Entity, &mut Transform, Has<StartAt>), With<Player>>,
    mut camera: Single<&mut Camera, With<CaveCamera>>,
    server: Res<AssetServer>,
    mut exit: MessageWriter<AppExit>,
) {
    let ((mut cave, progress, loaded), (player, mut body, is_moving)) =
        (cave.into_inner(), player.into_inner());
    let Some(&(preset, seed)) = CAVES.get(hunt.taken / PICTURES_OF_EACH) else {
        println!("{} pixels of cracks in {} pictures", hunt.cracks, hunt.taken);
        exit.write(if hunt.cracks == 0 { AppExit::Success } else { AppExit::error() });
        return;
    };
    let is_first = hunt.taken.is_multiple_of(PICTURES_OF_EACH);
    let is_busy = !progress.is_done() || is_moving || loaded.is_none_or(|(_, far)| !far.is_current());
    if is_first && (2..FRAMES_OF_FLIGHT).contains(&hunt.frame) && is_busy {
        return;
    }
    let mut rng = Seed(hunt.taken as u64).rng();
    // Few frames are drawn, which matters with no GPU.
    camera.is_active = (FRAMES_OF_FLIGHT - 1..=FRAMES_OF_FLIGHT).contains(&hunt.frame);
    match (hunt.frame, loaded) {
        (0, _) if is_first => {
            (cave.seed, cave.recipe) = (seed, server.load::<RecipeAsset>(preset_path(preset)).into());
            commands.entity(player).insert(StartAt::entrance());
        }
        (2, Some((cave, _))) if is_first && hunt.is_underground() => {
            *body = in_a_chasm(cave, Seed(seed)).view
        }
        (FRAMES_OF_FLIGHT, _) => _ = commands.spawn(Screenshot::primary_window()).observe(count),
        (3..FRAMES_OF_FLIGHT, Some((cave, _))) if hunt.is_underground() => {
            // It turns away from walls.
            let is_clear = cave.raycast(body.translation, *body.forward(), 8.0).is_none();
            let (step, turn) = if is_clear { (body.forward() * 0.5, 0.0) } else { (Vec3::ZERO, 0.3) };
            body.translation += step * f32::from(!is_first);
            body.rotate_y(turn);
        }
        (frame @ 3..FRAMES_OF_FLIGHT, Some((cave, _))) => {
            let (yaw, lift) = (rng.between(0.0, 6.3), 2.0 + 60.0 * rng.unit().powi(3));
            let place = body.translation.xz() + Vec2::new(0.4, 0.3) * f32::from(!is_first);
            *body = Transform::from_translation(over_ground(cave, place, lift))
                .with_rotation(Quat::from_rotation_y(yaw) * Quat::from_rotation_x(-0.1 - lift / 200.0));
            if frame == 3 && preset == "horizon" {
                let ahead = place + body.forward().xz() * rng.between(60.0, 300.0);
                commands.run_system_cached_with(dig, Brush::sphere(over_ground(cave, ahead, 1.0), 5.0));
            }
        }
        _ => {}
    }
    hunt.frame += 1;
}

fn dig(In(brush): In<Brush>, mut caves: Caves) -> Result {
    Ok(caves.dig(brush).map(drop)?)
}

/// Outdoors, magenta is sky from the top of the picture down to the first rock.
fn count(taken: On<ScreenshotCaptured>, mut hunt: ResMut<Hunt>) -> Result {
    let picture = taken.image.clone().try_into_dynamic()?.to_rgb8();
    let column = |x| {
        let magenta =
            (0..picture.height()).map(|y| matches!(picture.get_pixel(x, y).0, [253..=255, 0..=2, 253..=255]));
        magenta.skip_while(|&is_magenta| is_magenta && !hunt.is_underground()).filter(|&it| it).count()
    };
    let cracks: usize = (0..picture.width()).map(column).sum();
    println!("cracks_{}: {cracks} pixels", hunt.taken);
    picture.save(hunt.folder.join(format!("cracks_{}.png", hunt.taken)))?;
    (hunt.cracks, hunt.taken, hunt.frame) = (hunt.cracks + cracks, hunt.taken + 1, 0);
    Ok(())
}
