//! Paths for creatures that walk or fly. They are found on the field itself, so there is nothing to
//! bake and an edit counts at once.
//!
//! ```
//! use caves_core::{CaveWorld, Recipe, navigate::{Agent, Budget}};
//!
//! let cave = CaveWorld::generate(&Recipe::default(), "moria")?;
//! let stops: Vec<_> = cave.anchors().map(|anchor| anchor.position).collect();
//! let path = cave.find_path(stops[0], stops[2], &Agent::Flyer { radius: 0.3 }, Budget::default())?;
//! println!("{} m by way of {:?}", path.length(), path.points);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agent;
mod floor;
mod flyer;
mod nearby;
mod path;
mod search;
mod smooth;
mod walker;

pub use agent::Agent;
pub(crate) use floor::{Column, grade_of};
use flyer::Flyer;
use glam::Vec3;
use nearby::Nearby;
pub use path::{Budget, NoPath, Path};
use search::{Graph, Stopped};
use walker::Walker;

use crate::{CaveWorld, field::Voxels};

impl CaveWorld {
    /// A short, smoothed way for `agent` through the loaded sectors, as they are now.
    ///
    /// The ends are in metres and need not be exact. A walker's drop to the floor beneath them, and
    /// an end too near a wall moves to the nearest place with room, up to three voxels further off.
    pub fn find_path(&self, from: Vec3, to: Vec3, agent: &Agent, budget: Budget) -> Result<Path, NoPath> {
        let voxel = self.voxel_size();
        agent.validate(&crate::recipe::Path::default().field("agent"), voxel).map_err(NoPath::BadAgent)?;
        if let Some((name, value)) = [("from", from), ("to", to)].into_iter().find(|end| !end.1.is_finite()) {
            return Err(NoPath::NotFinite { name, value });
        }
        let rock = Nearby::new(self);
        let in_air = |end: Vec3| {
            let end = rock.in_air(end / voxel)?;
            Some((end, self.region_at(end * voxel)?.id))
        };
        let (from, to) = (in_air(from).ok_or(NoPath::NoStart)?, in_air(to).ok_or(NoPath::NoGoal)?);
        if from.1 != to.1 {
            return Err(NoPath::Separate);
        }
        match *agent {
            Agent::Walker { radius, height, max_slope, max_step } => {
                let walker = Walker::new(&rock, radius / voxel, height / voxel, max_slope, max_step / voxel);
                find(walker, from.0, to.0, budget, voxel)
            }
            Agent::Flyer { radius } => find(Flyer::new(&rock, radius / voxel), from.0, to.0, budget, voxel),
        }
    }
}

fn find(mut graph: impl Graph, from: Vec3, to: Vec3, budget: Budget, voxel: f32) -> Result<Path, NoPath> {
    let (start, goal) = (graph.enter(from).ok_or(NoPath::NoStart)?, graph.enter(to).ok_or(NoPath::NoGoal)?);
    let nodes = search::shortest(&mut graph, start.node, goal.node, budget).map_err(|stopped| {
        let Stopped { nearest, exhausted } = stopped;
        let nearest = graph.center(graph.position(nearest)) * voxel;
        if exhausted { NoPath::Unreachable { nearest } } else { NoPath::OverBudget { nearest } }
    })?;
    let mut points = graph.trace(&nodes, start.at, goal.at);
    points.splice(0..0, start.exact);
    points.extend(goal.exact);
    let points = smooth::smooth(&graph, points);
    Ok(Path { points: points.into_iter().map(|point| graph.center(point) * voxel).collect() })
}
