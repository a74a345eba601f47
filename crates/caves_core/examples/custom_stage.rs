//! A stage of your own: a vault whose walls follow a `noise::NoiseFn`, with a proved way to it.
//!
//! ```sh
//! cargo run -p caves_core --example custom_stage
//! ```

use caves_core::{
    Anchor, CaveWorld, Draft, Generator, Pipeline, Recipe, SectorCoord, Seed, Stage, glam::Vec3,
};
use noise::{NoiseFn, OpenSimplex};

/// A round room, pitted by whatever noise `N` makes from a seed.
struct Vault<N> {
    radius: f32,
    noise: fn(Seed) -> N,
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
        // The sector's seed differs on each attempt, so a retry tries another place.
        let mut rng = draft.seed().derive("vault", []).rng();
        let (min, max) = draft.bounds();
        let reach = 1.25 * self.radius;
        let mut places = (0..100).map(|_| min + (max - min) * Vec3::new(rng.unit(), rng.unit(), rng.unit()));
        let Some(center) = places.find(|&place| draft.room(place) >= reach) else { return };

        let noise = (self.noise)(draft.seed());
        draft.carve_with((center - reach, center + reach), |point| {
            let pit = noise.get((point / 2.5).as_dvec3().to_array()).clamp(-1.0, 1.0) as f32;
            point.distance(center) - self.radius * (1.0 + 0.25 * pit)
        });

        let placed = draft.place_anchor(Anchor::new("vault", center, 2.0));
        placed.and_then(|()| draft.link("entrance", "vault")).expect("there is room, and no tunnel yet");
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let vault = Vault { radius: 7.0, noise: |seed| OpenSimplex::new(seed.0 as u32) };
    // Before the caverns, so that their `Auto` threshold allows for the air that it carves.
    let pipeline = Pipeline::default().with_before("caverns", vault)?;
    let mut cave = CaveWorld::new(Generator::new(&Recipe::default(), "moria")?.with_pipeline(pipeline));
    cave.load(cave.generator().level_sectors())?;

    let survey = cave.sector(SectorCoord::default()).ok_or("the first level is loaded")?.survey();
    for route in &survey.routes {
        let length: f32 = route.points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        println!("{} to {}: {length:.0} m", route.from, route.to);
    }
    println!("{:.1} % air, {} checks unmet", survey.volume_percent, survey.unmet.len());
    Ok(())
}
