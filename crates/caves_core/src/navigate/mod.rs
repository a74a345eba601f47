//! Paths for creatures that walk or fly, and places to put things. They are found on the field itself,
//! so there is nothing to bake and an edit counts at once.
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
mod barred;
mod body;
mod capsule;
mod distances;
mod floor;
mod flyer;
mod nearby;
mod path;
mod rockiest;
mod search;
mod smooth;
mod walker;

pub use agent::{Agent, Player};
use barred::Barred;
pub(crate) use body::{Body, Footing, Judgement};
pub(crate) use capsule::{Capsule, no_wall_within};
pub(crate) use distances::{Distances, with_distances};
pub(crate) use floor::{Column, grade_of};
use flyer::Flyer;
use glam::Vec3;
pub(crate) use nearby::Nearby;
pub use path::{Budget, NoPath, Path, Spot};
use search::{Graph, Stopped};
use walker::Walker;

use crate::{field::Voxels, setting};

/// A short, smoothed way for `agent`. `region_at` names the region of a point, so that ends which no air
/// joins take no search. `allows` says where the middle of the body may be, if that is not everywhere.
pub(crate) fn find_path<Id: PartialEq>(
    voxels: &dyn Voxels,
    region_at: impl Fn(Vec3) -> Option<Id>,
    [from, to]: [Vec3; 2],
    agent: &Agent,
    allows: Option<&dyn Fn(Vec3) -> bool>,
    budget: Budget,
) -> Result<Path, NoPath> {
    let voxel = voxels.voxel_size();
    agent.validate(&setting::Path::default().field("agent"), voxel).map_err(NoPath::BadAgent)?;
    if let Some((name, value)) = [("from", from), ("to", to)].into_iter().find(|end| !end.1.is_finite()) {
        return Err(NoPath::NotFinite { name, value });
    }
    let rock = Nearby::new(voxels);
    let in_air = |end: Vec3| {
        let end = rock.in_air(end / voxel)?;
        Some((end, region_at(end * voxel)?))
    };
    let (from, to) = (in_air(from).ok_or(NoPath::NoStart)?, in_air(to).ok_or(NoPath::NoGoal)?);
    if from.1 != to.1 {
        return Err(NoPath::Separate);
    }
    let allows = allows.map(|allows| move |middle: Vec3| allows(middle * voxel));
    let mut graph = graph(&rock, agent, voxel, Judgement::Drawn);
    if let Some(allows) = &allows {
        graph = Box::new(Barred { graph, allows });
    }
    let (start, goal) =
        (graph.enter(from.0).ok_or(NoPath::NoStart)?, graph.enter(to.0).ok_or(NoPath::NoGoal)?);
    let nodes = graph.shortest(start.node, goal.node, budget).map_err(|Stopped { nearest, exhausted }| {
        let nearest = graph.center(graph.position(nearest)) * voxel;
        if exhausted { NoPath::Unreachable { nearest } } else { NoPath::OverBudget { nearest } }
    })?;
    let mut points = graph.trace(&nodes, start.at, goal.at);
    points.splice(0..0, start.exact);
    points.extend(goal.exact);
    let points = smooth::smooth(&*graph, points);
    Ok(Path { points: points.into_iter().map(|point| graph.center(point) * voxel).collect() })
}

fn graph<'a>(rock: &'a Nearby<'a>, agent: &Agent, voxel: f32, judgement: Judgement) -> Box<dyn Graph + 'a> {
    match *agent {
        Agent::Walker { radius, height, max_slope, max_step } => {
            let size = Player { radius: radius / voxel, height: height / voxel, max_slope };
            Box::new(Walker::new(rock, size, max_step / voxel, judgement))
        }
        Agent::Flyer { radius } => Box::new(Flyer::new(rock, radius / voxel)),
    }
}

/// Gives `work` a test of whether an agent has a path from its start to a point. With no `traveller`,
/// every point passes.
pub(crate) fn with_reach(
    voxels: &dyn Voxels,
    traveller: Option<(Vec3, Agent)>,
    judgement: Judgement,
    work: impl FnOnce(&mut dyn FnMut(Vec3) -> bool),
) {
    let Some((from, agent)) = traveller else { return work(&mut |_| true) };
    let (rock, voxel) = (Nearby::new(voxels), voxels.voxel_size());
    let mut graph = graph(&rock, &agent, voxel, judgement);
    let node = |graph: &mut dyn Graph, point: Vec3| Some(graph.enter(rock.in_air(point / voxel)?)?.node);
    let reached = node(&mut *graph, from).map_or_else(Vec::new, |start| search::flood(&mut *graph, start));
    work(&mut |point| node(&mut *graph, point).is_some_and(|node| reached.get(node as usize) == Some(&true)));
}
