//! Paths for creatures that walk, jump, crawl, fly or dig, and places to put things. They are found on the field itself,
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
mod block;
mod body;
mod capsule;
mod distances;
mod floor;
mod leap;
mod nearby;
mod path;
mod pieces;
mod rockiest;
mod room;
mod search;
mod smooth;
mod walker;

pub use agent::{Agent, Player};
use barred::Barred;
pub(crate) use block::{Piece, bit_of};
pub(crate) use body::{Body, Footing, Judgement};
pub(crate) use capsule::{Capsule, THINNEST, no_wall_within};
pub(crate) use distances::{Distances, with_distances};
pub(crate) use floor::{Column, grade_of};
use glam::Vec3;
use leap::Leaping;
pub(crate) use leap::arc;
pub(crate) use nearby::{Hardness, Nearby};
pub use path::{Budget, NoPath, Path, Spot};
use pieces::{Manner, Pieces};
use search::Stopped;
pub(crate) use search::{Graph, queue_key};
use walker::Walker;

use crate::{field::Voxels, setting};

/// A short, smoothed way for `agent`. `region_at` names the region of a point, so that ends which no air
/// joins take no search. `allows` says where the middle of the body may be, if that is not everywhere.
pub(crate) fn find_path<Id: PartialEq>(
    voxels: &dyn Voxels,
    hardness: Hardness,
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
    let rock = Nearby::new(voxels).with_hardness(hardness);
    let in_air = |end: Vec3| {
        if agent.digs() {
            return Some((end / voxel, None));
        }
        let end = rock.in_air(end / voxel)?;
        Some((end, Some(region_at(end * voxel)?)))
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

pub(crate) fn graph<'a>(
    rock: &'a Nearby<'a>,
    agent: &Agent,
    voxel: f32,
    judgement: Judgement,
) -> Box<dyn Graph + 'a> {
    let radius = agent.radius() / voxel;
    let Some((size, step)) = agent.upright() else {
        let manner = match *agent {
            Agent::Crawler { .. } => Manner::Crawling,
            Agent::Digger { rock_cost, .. } => Manner::Digging(rock_cost),
            _ => Manner::Flying,
        };
        return Box::new(Pieces::new(rock, radius, manner));
    };
    let walker =
        Walker::new(rock, Player { radius, height: size.height / voxel, ..size }, step / voxel, judgement);
    Box::new(match *agent {
        Agent::Jumper { max_rise, max_drop, max_leap, .. } => walker.leaping(Leaping {
            rise: max_rise / voxel,
            drop: max_drop / voxel,
            length: max_leap / voxel,
        }),
        _ => walker,
    })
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
