//! How much of each noise every part of a sector has, and the threshold that gives the air wanted there.

use glam::IVec3;

use super::{
    layer::{Layer, Style},
    sparse::support,
};
use crate::{
    draft::Draft,
    geography::{District, Share, ease},
    noise::{Lattice, Spare},
    space::{GridBox, Points},
};

/// The samples between the points at which the mixture is worked out.
const STRIDE: IVec3 = IVec3::splat(8);
/// The standard deviation that every noise is brought to. It is that of a level's own, which biases expect.
const SPREAD: f32 = 0.27;
/// The samples over which one level's caverns turn into the next one's.
const BETWEEN_LEVELS: f32 = 16.0;
/// Below this share of air, caverns are closed off altogether.
const LEAST_AIR: f32 = 0.004;

/// The excess is the sum of each layer times its gain, and the offset.
pub(super) struct Mixture {
    pub parts: Vec<(Layer, Lattice)>,
    pub offset: Lattice,
    /// Well below the slope per sample of any biome, so that it is the same in every sector.
    pub least_slope: f32,
}

/// The caverns of one biome in one level.
#[derive(Clone, PartialEq)]
struct Wanted {
    style: Style,
    /// From 0 to 1.
    air: f32,
}

impl Mixture {
    pub fn new(draft: &Draft) -> Self {
        let blank = || Lattice::zeroed(draft.field.sample_box().grown(1), STRIDE, &mut Spare::default());
        let mut offset = blank();
        let points: Vec<_> = offset.area.iter().map(|point| (point * STRIDE).as_vec3()).collect();
        let (weights, airs) = weights_and_air(draft, &Points::of(&points));

        // Independent noises add up to as much spread as one of them, if the squares of their weights add up to 1.
        let mut norms = vec![0.0; airs.len()];
        for (_, weights) in &weights {
            norms.iter_mut().zip(weights).for_each(|(norm, weight)| *norm += weight * weight);
        }
        // Near enough what a normal noise exceeds over that share. Where one layer has a point, it cancels out.
        let normal = |air: &f32| -SPREAD / 1.75 * libm::logf((air + LEAST_AIR) / (1.0 + LEAST_AIR - air));
        let normals: Vec<f32> = airs.iter().map(normal).collect();
        for ((offset, normal), air) in offset.values.iter_mut().zip(&normals).zip(&airs) {
            *offset = -normal - 1.5 * ease(1.0 - air / LEAST_AIR);
        }
        let parts = weights.into_iter().map(|(style, weights)| {
            let (layer, mut gain) = (Layer::new(draft, style), blank());
            for n in (0..airs.len()).filter(|&n| weights[n] > 0.0) {
                let weight = weights[n] / norms[n].sqrt();
                gain.values[n] = weight * SPREAD / layer.spread;
                offset.values[n] += weight * normals[n] - gain.values[n] * layer.threshold(airs[n]);
            }
            (layer, gain)
        });
        let parts = parts.collect();
        let widest = draft.read(|recipe, _| {
            let of_biomes = recipe.biomes().iter().filter_map(|biome| Some(biome.caverns?.wavelength));
            recipe.levels.iter().map(|level| level.caverns.wavelength).chain(of_biomes).fold(0.0, f32::max)
        });
        Self { parts, offset, least_slope: 0.25 * draft.voxel_size / widest }
    }
}

/// The weight of each style that some of `points` have, and the share of air at each.
fn weights_and_air(draft: &Draft, points: &Points) -> (Vec<(Style, Vec<f32>)>, Vec<f32>) {
    let (count, grid) = (points.count(), draft.field.grid);
    let everywhere = || vec![Share { biome: 0, values: vec![1.0; count] }];
    let shares = draft.biome_map().map_or_else(everywhere, |map| map.shares(points));
    let (districts, scales) = match draft.read(|recipe, _| recipe.geography.as_ref()?.districts) {
        Some(it) => {
            (District::at(it, draft.world_seed, grid, draft.coord, points), [it.scale.0, 1.0, it.scale.1])
        }
        None => (vec![District::USUAL; count], [1.0; 3]),
    };
    let (mut styles, mut airs) = (Vec::<(Style, Vec<f32>)>::new(), vec![0.0; count]);
    for (wanted, in_level) in levels(draft, points) {
        for Share { biome, values } in &shares {
            let Wanted { style, air } = wanted[*biome];
            let share = |n: usize| values[n] * in_level[n];
            (0..count).for_each(|n| airs[n] += share(n) * air * districts[n].air);
            for (size, scale) in scales.into_iter().enumerate() {
                let weight = |n: usize| share(n) * districts[n].sizes[size];
                if (0..count).all(|n| weight(n) <= 0.0) {
                    continue;
                }
                let style = style.scaled(scale, draft.voxel_size);
                match styles.iter_mut().find(|(known, _)| *known == style) {
                    Some((_, weights)) => (0..count).for_each(|n| weights[n] += weight(n)),
                    None => styles.push((style, (0..count).map(weight).collect())),
                }
            }
        }
    }
    (styles, airs.into_iter().map(|air: f32| air.min(1.0)).collect())
}

/// What each biome wants in this level and those next to it, with that level's share of each of `points`.
fn levels(draft: &Draft, points: &Points) -> Vec<(Vec<Wanted>, Vec<f32>)> {
    let seed = draft.world_seed.derive("biome caverns", []);
    let [below, own, above] = [-1, 0, 1].map(|step| {
        draft.read(move |recipe, coord| {
            recipe.by_biome(coord + IVec3::Y * step, |own, level| Wanted {
                style: Style {
                    seed: seed.derive(&own.name, []),
                    caverns: own.caverns.unwrap_or(level.caverns.into()),
                    flat_floors: own.flat_floors.or(level.flat_floors),
                },
                air: own.air_percent.unwrap_or(level.air_percent) / 100.0,
            })
        })
    });
    let heights = &points.axes()[1][..points.count()];
    let (mut levels, mut rest) = (Vec::new(), vec![1.0; heights.len()]);
    for (wanted, face, outward) in [(below, draft.field.sample_box().min.y as f32, -1.0), (above, 0.0, 1.0)] {
        if wanted != own {
            let shares: Vec<f32> =
                heights.iter().map(|y| ease(0.5 + outward * (y - face) / BETWEEN_LEVELS)).collect();
            rest.iter_mut().zip(&shares).for_each(|(rest, share)| *rest -= share);
            levels.push((wanted, shares));
        }
    }
    levels.push((own, rest));
    levels
}

/// Whether `gain` interpolates to zero all over `samples`.
pub(super) fn is_zero(gain: &Lattice, samples: GridBox, spare: &mut Spare) -> bool {
    let read = support(samples, STRIDE, spare);
    read.rows().all(|first| gain.from(first)[..read.size().x as usize].iter().all(|&value| value == 0.0))
}
