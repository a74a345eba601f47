//! What is round a camera, as far as its light and fog go.

use bevy::prelude::*;
use caves_core::BiomeRecipe;

use super::CaveCamera;
use crate::cave::{CaveViewer, LoadedCave, far_radius, is_endless, widest_near_view};

/// How far it looks for a wall or a roof, in metres.
const LOOK: f32 = 60.0;
/// The directions in which it looks, to either side of ahead or of up.
const SPREAD: [Vec2; 5] = [Vec2::ZERO, Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y];
/// How much further one sees in daylight.
const CLEAR_DAY: f32 = 1.8;
/// How far a biome's fog leans to the hue of its rock.
const TINT: f32 = 0.6;
/// How quickly eyes adapt, each second.
const ADAPTING: f32 = 3.5;

#[derive(Clone, Copy)]
pub(super) struct Surroundings {
    /// Whether its cave has open sky anywhere.
    pub has_sky: bool,
    /// How much of that is overhead, from 0 to 1.
    pub outdoors: f32,
    /// To the walls ahead, in metres. The nearest count most.
    pub wall_distance: f32,
    pub fog_color: Color,
    /// In metres.
    pub visibility: f32,
    /// Where its far view ends, in metres, if it has one.
    pub horizon: Option<f32>,
}

impl Surroundings {
    pub fn of(
        camera: &CaveCamera,
        eye: &GlobalTransform,
        viewer: Option<&CaveViewer>,
        caves: Query<(Entity, &LoadedCave)>,
    ) -> Self {
        let visibility = camera.visibility.max(0.1);
        let with_sky = || caves.iter().find(|(_, cave)| cave.frame.has_size() && has_sky(cave));
        let Some((_, cave)) = LoadedCave::holding(caves.iter(), eye.translation()).or_else(with_sky) else {
            return Self {
                has_sky: false,
                outdoors: 0.0,
                wall_distance: LOOK,
                fog_color: camera.fog_color,
                visibility,
                horizon: None,
            };
        };
        let (at, scale, has_sky) = (cave.to_cave(eye.translation()), cave.frame.scale, has_sky(cave));
        let reach = |heading: Vec3| cave.raycast(at, heading, LOOK / scale).map(|hit| hit.distance * scale);
        let is_open = |lean: &&Vec2| has_sky && reach(Vec3::new(lean.x, 1.0, lean.y)).is_none();
        let outdoors = SPREAD.iter().filter(is_open).count() as f32 / SPREAD.len() as f32;
        let facing = cave.frame.rotation.inverse() * eye.rotation();
        let nearness =
            SPREAD.map(|lean| 1.0 / reach(facing * (lean * 0.35).extend(-1.0)).unwrap_or(LOOK).max(1.0));
        // Fog hides where an endless cave stops being drawn.
        let drawn = viewer.filter(|_| is_endless(cave)).map_or(f32::MAX, |viewer| viewer.radius.max(0.1));
        let far = viewer.and_then(|viewer| far_radius(cave, viewer.radius / scale));
        let visibility = match far {
            // The fog underground thins as the view widens.
            Some(far) => {
                (visibility * far / widest_near_view(cave)).min(far * scale).lerp(far * scale, outdoors)
            }
            None => (visibility * 1f32.lerp(CLEAR_DAY, outdoors)).min(drawn),
        };
        Self {
            has_sky,
            outdoors,
            wall_distance: SPREAD.len() as f32 / nearness.iter().sum::<f32>(),
            fog_color: fog_color(camera, cave, at),
            visibility,
            horizon: far.map(|far| far * scale),
        }
    }

    pub fn eased_to(self, now: Self, seconds: f32) -> Self {
        let share = 1.0 - (-ADAPTING * seconds).exp();
        Self {
            has_sky: now.has_sky,
            outdoors: self.outdoors.lerp(now.outdoors, share),
            wall_distance: self.wall_distance.lerp(now.wall_distance, share),
            fog_color: self.fog_color.mix(&now.fog_color, share),
            visibility: self.visibility.lerp(now.visibility, share),
            horizon: now.horizon,
        }
    }
}

fn has_sky(cave: &LoadedCave) -> bool {
    cave.generator().recipe().levels[0].terrain.is_some()
}

/// `at` is in the cave's frame.
fn fog_color(camera: &CaveCamera, cave: &LoadedCave, at: Vec3) -> Color {
    let plain = camera.fog_color.to_linear();
    let of_rock = |biome: &BiomeRecipe| {
        let materials = cave.materials();
        let rock = Color::srgb_from_array(
            materials[materials.id(biome.rock.as_ref()?)?].look.as_ref()?.color.into(),
        );
        let rock = rock.to_linear();
        Some(plain.mix(&(rock * (plain.luminance() / rock.luminance().max(0.001))), TINT))
    };
    let own = |biome: &BiomeRecipe| {
        let given = camera.biome_fog.iter().find(|(name, _)| *name == biome.name);
        given.map(|(_, color)| color.to_linear()).or_else(|| of_rock(biome)).unwrap_or(plain)
    };
    let shares = cave.generator().biome_shares(at).into_iter();
    shares
        .fold(plain, |all, (biome, share)| all + (own(biome) - plain) * share)
        .with_alpha(plain.alpha)
        .into()
}
