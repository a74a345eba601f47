//! A camera's light and air: a headlamp, fog, bloom, and daylight over terrain.

mod sun;
mod surroundings;

use bevy::{
    post_process::bloom::Bloom,
    prelude::*,
    render::view::{ColorGrading, ColorGradingGlobal},
};
use surroundings::Surroundings;

use super::liquids::cloud_cameras;
use crate::{
    cave::{CaveSystems, CaveViewer, LoadedCave},
    changes::publish,
};

const SKY: Color = Color::srgb(0.56, 0.72, 0.92);
/// In lumens, for each square metre of the distance to the walls ahead.
const LAMP: f32 = 52_000.0;
const BRIGHTEST_LAMP: f32 = 9e6;
/// In candelas for each square metre.
const AMBIENT: f32 = 170.0;
/// A camera that moves this many metres in a frame has cut to a new place, and has nothing to ease from.
const CUT: f32 = 3.0;

/// Makes a camera show a cave at its best. It adds a headlamp, fog that takes the colour of each biome, bloom,
/// and over terrain a sky and a sun. Eyes adapt to the daylight, and to how near the walls are.
///
/// It keeps setting the camera's `DistanceFog`, `AmbientLight` and clear colour, unless you remove the fog.
/// For a far view it moves the far plane out. The `Bloom` and the `ColorGrading` are yours to change.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Default)]
#[require(Camera3d, Bloom = Bloom::NATURAL, ColorGrading = grading(), DistanceFog, AmbientLight, Adapted)]
pub struct CaveCamera {
    /// How bright the headlamp is, against 1 for the default. With 0 there is none.
    pub lamp: f32,
    /// Its colour.
    pub lamp_color: Color,
    /// How bright the light from nowhere is, against 1 for the default. With 0, only lamps show the rock.
    pub ambient: f32,
    /// How far one sees underground, in metres: 80 by default. It is never past a [`CaveViewer`]'s radius in an
    /// endless cave. With a far view it is multiplied by that radius over 12 chunks, and by day one sees all of it.
    pub visibility: f32,
    /// The colour of the fog underground. In a biome it leans to the colour of that one's rock.
    pub fog_color: Color,
    /// Biomes by name, each with the very colour of its fog.
    pub biome_fog: Vec<(String, Color)>,
    /// Whether a cave with open sky gets a sun, if the app has no `DirectionalLight` of its own.
    pub sun: bool,
}

impl Default for CaveCamera {
    fn default() -> Self {
        Self {
            lamp: 1.0,
            lamp_color: Color::srgb(1.0, 0.93, 0.84),
            ambient: 1.0,
            visibility: 80.0,
            fog_color: Color::srgb(0.06, 0.13, 0.19),
            biome_fog: Vec::new(),
            sun: true,
        }
    }
}

/// Tone mapping is made for daylight, and leaves a lamplit scene dim and grey.
fn grading() -> ColorGrading {
    ColorGrading {
        global: ColorGradingGlobal { exposure: 0.35, post_saturation: 1.08, ..default() },
        ..default()
    }
}

/// The `SpotLight` of a [`CaveCamera`], which is its child.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct Headlamp;

/// What a camera's eyes are used to.
#[derive(Component, Default)]
pub(super) struct Adapted {
    /// `None` until it is first in a cave.
    to: Option<Surroundings>,
    position: Vec3,
    lamp: Option<Entity>,
}

pub(super) fn plugin(app: &mut App) {
    let has_work = any_with_component::<CaveCamera>.or_else(any_with_component::<sun::Sun>);
    let systems = (adapt, sun::shine).chain().run_if(has_work);
    app.add_systems(PostUpdate, systems.after(publish).before(cloud_cameras).in_set(CaveSystems::Show))
        .add_observer(put_out_lamp);
}

fn put_out_lamp(removed: On<Remove, CaveCamera>, mut commands: Commands, mut cameras: Query<&mut Adapted>) {
    if let Some(lamp) = cameras.get_mut(removed.entity).ok().and_then(|mut adapted| adapted.lamp.take()) {
        commands.entity(lamp).try_despawn();
    }
}

fn adapt(
    mut commands: Commands,
    mut cameras: Query<(
        Entity,
        &CaveCamera,
        &mut Adapted,
        &mut Camera,
        &mut Projection,
        Option<(&mut DistanceFog, &mut AmbientLight)>,
    )>,
    mut lamps: Query<&mut SpotLight, With<Headlamp>>,
    caves: Query<(Entity, &LoadedCave)>,
    viewers: Query<&CaveViewer>,
    parents: Query<&ChildOf>,
    transforms: TransformHelper,
    time: Res<Time<Real>>,
) {
    for (entity, wanted, mut adapted, mut camera, mut projection, air) in &mut cameras {
        let Some(eye) =
            transforms.compute_global_transform(entity).ok().filter(|eye| eye.affine().is_finite())
        else {
            continue;
        };
        let viewer =
            [entity].into_iter().chain(parents.iter_ancestors(entity)).find_map(|it| viewers.get(it).ok());
        let now = Surroundings::of(wanted, &eye, viewer, caves);
        let has_cut =
            std::mem::replace(&mut adapted.position, eye.translation()).distance(eye.translation()) > CUT;
        let eased = adapted.to.filter(|_| !has_cut).map_or(now, |old| old.eased_to(now, time.delta_secs()));
        adapted.to = (!caves.is_empty()).then_some(eased);
        let Surroundings { outdoors, wall_distance, fog_color, visibility, has_sky, .. } = eased;

        if let Some(horizon) = now.horizon
            && matches!(&*projection, Projection::Perspective(view) if view.far < horizon)
            && let Projection::Perspective(view) = &mut *projection
        {
            view.far = horizon;
        }

        // These take NaN for 0.
        let [lamp, ambient] = [wanted.lamp, wanted.ambient].map(|share| share.max(0.0));
        let intensity =
            lamp.min(1e6) * (LAMP * wall_distance * wall_distance).min(BRIGHTEST_LAMP) * (1.0 - outdoors);
        match (adapted.lamp, lamp > 0.0) {
            (None, true) => {
                adapted.lamp = Some(commands.spawn((headlamp(wanted, intensity), ChildOf(entity))).id())
            }
            (Some(lamp), true) => {
                if let Ok(mut light) = lamps.get_mut(lamp) {
                    (light.intensity, light.color) = (intensity, wanted.lamp_color);
                }
            }
            (_, false) => {
                adapted.lamp.take().into_iter().for_each(|lamp| commands.entity(lamp).try_despawn())
            }
        }
        if let Some((mut fog, mut light)) = air {
            fog.color = fog_color.mix(&SKY, outdoors);
            fog.falloff = match now.horizon {
                // It leaves the middle distance clearer, and hides all of the edge, where tiles come and go.
                Some(_) => FogFalloff::Linear { start: 0.1 * visibility, end: visibility },
                // At that distance, a twentieth of the light gets through.
                None => FogFalloff::ExponentialSquared { density: 1.75 / visibility },
            };
            (light.color, light.brightness) = (Color::srgb(0.5, 0.72, 1.0), AMBIENT * ambient.min(1e6));
            camera.clear_color = if has_sky { SKY } else { fog_color }.into();
        }
    }
}

fn headlamp(wanted: &CaveCamera, intensity: f32) -> impl Bundle {
    let light = SpotLight {
        color: wanted.lamp_color,
        intensity,
        range: 70.0,
        inner_angle: 0.05,
        outer_angle: 0.95,
        shadow_maps_enabled: true,
        ..default()
    };
    // Above and beside the eyes, so that the rock casts shadows one can see.
    (Headlamp, light, Transform::from_xyz(0.25, 0.15, 0.0))
}
