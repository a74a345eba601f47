//! The swarm's minute, against rerecast and landmass. Both sides steer and keep apart ten times a second.
//!
//! The peers keep the navmesh that they began with. For each dig they are charged the making of one 16 m tile,
//! but not its triangles, nor joining it up, nor the paths that this would spoil.

use std::sync::Arc;

use caves_core::{
    glam::Vec3,
    swarm::{FieldPlan, TargetField},
};
use landmass::{
    Agent, AgentState, Archipelago, ArchipelagoOptions, FromAgentRadius, Island, NavigationMesh, Transform,
    XYZ,
};

use super::{Times, navmesh::Tile};
use crate::{
    caves::fresh_seed,
    hunt::{Hunt, TURNS},
    report::Report,
    timing::once,
};

const STEPS_A_TURN: usize = 5;
const STEP: f32 = 0.5 / STEPS_A_TURN as f32;

/// A point with z up, as landmass has it.
fn upright(point: [f32; 3]) -> landmass::Vec3 {
    landmass::Vec3::new(point[0], -point[2], point[1])
}

fn feet(middle: Vec3) -> landmass::Vec3 {
    upright((middle - Vec3::Y * 0.9).into())
}

/// With the milliseconds that its navmesh took. `None` if rerecast gives up, as it does on a few caves.
fn archipelago(hunt: &Hunt) -> Option<(Archipelago<XYZ>, f64)> {
    let size = hunt.cave.grid().sector_size();
    let (mut whole, mut built) = (Tile::new(&hunt.cave, size / 2.0, size.x), None);
    let millis = once(|| built = whole.build().ok());
    let (mesh, _) = built?;
    let cell = Vec3::new(mesh.cell_size, mesh.cell_height, mesh.cell_size);
    let corner = |at: [u16; 3]| Vec3::from(mesh.aabb.min.to_array()) + Vec3::from(at.map(f32::from)) * cell;
    let mesh = NavigationMesh {
        vertices: mesh.vertices.iter().map(|at| upright(corner(at.to_array()).into())).collect(),
        polygons: mesh.polygons().map(|corners| corners.map(usize::from).collect()).collect(),
        polygon_type_indices: vec![0; mesh.polygon_count()],
        height_mesh: None,
    };
    // Polygons are flat and floors are not, and a navmesh stands back from the walls.
    let mut options = ArchipelagoOptions::<XYZ>::from_agent_radius(0.4);
    let near = &mut options.point_sample_distance;
    (near.horizontal_distance, near.distance_above, near.distance_below) = (2.0, 2.0, 2.0);
    let mut archipelago = Archipelago::new(options);
    archipelago
        .add_island(Island::new(Transform::default(), Arc::new(mesh.validate().expect("the mesh is sound"))));
    for walker in &hunt.walkers {
        archipelago.add_agent(Agent::create(feet(walker.position()), landmass::Vec3::ZERO, 0.4, 3.0, 3.0));
    }
    Some((archipelago, millis))
}

/// Steers the peer's walkers once, and gives how many have a way.
fn steer(archipelago: &mut Archipelago<XYZ>, target: Vec3) -> usize {
    archipelago.update(STEP);
    let (mut on_way, reach) = (0, archipelago.archipelago_options.point_sample_distance.clone());
    for id in archipelago.get_agent_ids().collect::<Vec<_>>() {
        let agent = archipelago.get_agent(id).expect("it exists");
        let (velocity, moved) =
            (*agent.get_desired_velocity(), agent.position + *agent.get_desired_velocity() * STEP);
        on_way += usize::from(matches!(agent.state(), AgentState::Moving | AgentState::ReachedTarget));
        let position = archipelago.sample_point(moved, &reach).map_or(agent.position, |floor| floor.point());
        let agent = archipelago.get_agent_mut(id).expect("it exists");
        (agent.position, agent.velocity, agent.current_target) = (position, velocity, Some(feet(target)));
    }
    on_way
}

pub fn run(report: &mut Report) {
    let mut hunts = (fresh_seed()..).take(100).map(|seed| Hunt::new(seed, true));
    let ((mut archipelago, first), mut hunt) =
        hunts.find_map(|hunt| Some((archipelago(&hunt)?, hunt))).expect("rerecast can mesh some cave");
    let mut field = TargetField::default();
    let (mut ways, mut steering, mut on_way) =
        (Times { peer: first, ours: 0.0 }, Times { peer: 0.0, ours: 0.0 }, 0);
    for turn in 0..TURNS {
        let (target, swing) = (hunt.target(turn as f32 / 2.0), hunt.swing(turn as f32 / 2.0));
        hunt.cave.dig(swing).expect("the brush is sound");
        let mut tile = Tile::new(&hunt.cave, target, 16.0);
        ways.peer += once(|| tile.build().is_ok());
        ways.ours += once(|| hunt.cave.update_field(&mut field, &FieldPlan::default(), &[target]));
        for _ in 0..STEPS_A_TURN {
            steering.peer += once(|| on_way += steer(&mut archipelago, target));
            steering.ours += once(|| hunt.steer(&field, STEP));
        }
    }
    let all = Times { peer: ways.peer + steering.peer, ours: ways.ours + steering.ours };
    for (name, times) in [("navmesh or field", ways), ("paths and steering", steering), ("all", all)] {
        report.row("the minute", name, times.cells());
    }
    report.figure(
        "percent_of_the_peers_walkers_with_a_way",
        100 * on_way / (hunt.walkers.len() * TURNS * STEPS_A_TURN),
    );
}
