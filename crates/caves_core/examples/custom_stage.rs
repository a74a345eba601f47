//! A stage of your own: a vault whose walls follow a `noise::NoiseFn`. It has settings in the recipe, a
//! proved way to it, a chest, and a check.
//!
//! ```sh
//! cargo run -p caves_core --example custom_stage
//! ```

use caves_core::{
    Anchor, CaveWorld, Draft, Generator, Pipeline, Recipe, SectorCoord, Seed, Stage, glam::Vec3,
};
use noise::{NoiseFn, OpenSimplex};
use serde::Deserialize;

const RECIPE: &str = r#"(levels: [(walkable: true, settings: {"vault": (radius: 6.0)})])"#;

/// A round room, pitted by whatever noise `N` makes from a seed.
struct Vault<N> {
    noise: fn(Seed) -> N,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct VaultSettings {
    /// In metres.
    radius: f32,
}

impl Default for VaultSettings {
    fn default() -> Self {
        Self { radius: 7.0 }
    }
}

impl<N: NoiseFn<f64, 3> + Sync> Stage for Vault<N> {
    fn name(&self) -> &str {
        "vault"
    }

    fn run(&self, draft: &mut Draft) {
        // Only the sectors that hold a level's anchors get one.
        if draft.anchor("entrance").is_none() {
            return;
        }
        let Some(VaultSettings { radius }) = draft.settings(self.name()) else { return };

        // The sector's seed differs on each attempt, so a retry tries another place.
        let mut rng = draft.seed().derive("vault", []).rng();
        let (min, max) = draft.bounds();
        let reach = 1.25 * radius;
        let mut places = (0..100).map(|_| min + (max - min) * Vec3::new(rng.unit(), rng.unit(), rng.unit()));
        let Some(center) = places.find(|&place| draft.room(place) >= reach) else {
            return draft.add_check("vault", |_| Err("the level has no room for it".into()));
        };

        let noise = (self.noise)(draft.seed());
        draft.carve_with((center - reach, center + reach), |point| {
            let pit = noise.get((point / 2.5).as_dvec3().to_array()).clamp(-1.0, 1.0) as f32;
            point.distance(center) - radius * (1.0 + 0.25 * pit)
        });

        let placed = draft.place_anchor(Anchor::new("vault", center, 2.0));
        placed.and_then(|()| draft.link("entrance", "vault")).expect("there is room, and no tunnel yet");
        draft.place_prop("chest", center, Vec3::NEG_Y).expect("it has a name and a direction");
        draft.add_check("vault", move |finished| match finished.depth(center + Vec3::Y * reach) > 0.0 {
            true => Ok(()),
            false => Err("a cavern has taken its ceiling".into()),
        });
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let vault = Vault { noise: |seed| OpenSimplex::new(seed.0 as u32) };
    // Before the caverns, so that their `Auto` threshold allows for the air that it carves.
    let pipeline = Pipeline::default().with_before("caverns", vault)?;
    let mut cave =
        CaveWorld::new(Generator::new(&Recipe::from_ron(RECIPE)?, "moria")?.with_pipeline(pipeline));
    cave.load(cave.generator().level_sectors())?;

    let sector = cave.sector(SectorCoord::default()).ok_or("the first level is loaded")?;
    let survey = sector.survey();
    for route in &survey.routes {
        let length: f32 = route.points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        println!("{} to {}: {length:.0} m", route.from, route.to);
    }
    for chest in sector.props() {
        println!("a chest stands at {:.1}", chest.position);
    }
    println!("{:.1} % air, {} checks unmet", survey.volume_percent, survey.unmet.len());
    Ok(())
}
