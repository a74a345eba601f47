//! The field that creatures share: the way to the nearest target from everywhere round it.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use glam::{IVec3, Vec3};

use super::{
    FieldPlan,
    aiming::Guide,
    gait::Gait,
    network::Network,
    tiles::Tiles,
    tree::{self, Step},
};
use crate::{
    generate::Generator,
    navigate::{Judgement, Nearby, graph},
    query,
    setting::Verdict,
    space::{GridBox, split},
    store::Store,
};

/// The way to the nearest target from every place in range, as of its last
/// [update](crate::CaveWorld::update_field). It starts empty.
///
/// A clone shares all its data. So one can be updated on another thread, while creatures follow this one.
#[derive(Clone, Default)]
pub struct TargetField(pub(super) Option<Arc<Ways>>);

/// Two are equal if they have the same places, and the same ways from each.
impl PartialEq for TargetField {
    fn eq(&self, other: &Self) -> bool {
        let [own, other] = [self, other]
            .map(|it| it.0.as_ref().map(|it| (&it.network.places, &it.goals, &it.towards, &it.away)));
        own == other
    }
}

/// What a [`TargetField`] says of one place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heading {
    /// The unit direction to go in. It is zero at the end of the way.
    pub direction: Vec3,
    /// How far it is to go towards the target, in metres. A digger's rock counts for more than its length.
    pub distance: f32,
    /// If no target can be reached, how far from one that way ends, in metres.
    pub short_by: Option<f32>,
    /// The unit direction away from the rock that a crawler is on. For the rest it is y.
    pub up: Vec3,
}

/// Lengths are in voxels, and positions are those of [places](super::tile::Place).
pub(super) struct Ways {
    /// No other update of any field has the same.
    pub version: u64,
    plan: FieldPlan,
    /// It tells one cave from another.
    generator: Generator,
    pub gait: Gait,
    pub tiles: Tiles,
    pub network: Arc<Network>,
    /// For each place, whether the plan's medium keeps a body out of it.
    pub barred: Vec<bool>,
    goals: Vec<Goal>,
    pub towards: Vec<Step>,
    away: Vec<Step>,
}

/// Where a target joins the network.
#[derive(Clone, Copy, PartialEq)]
struct Goal {
    node: u32,
    /// The cell or the sample of that place which is nearest.
    cell: IVec3,
    /// The point to make for from there.
    point: Vec3,
}

impl TargetField {
    pub(crate) fn update(&mut self, store: &Store, plan: &FieldPlan, targets: &[Vec3]) -> Verdict {
        let (agent, voxel) = (&plan.agent, store.grid.voxel_size);
        plan.validate(targets, voxel)?;
        let targets: Vec<Vec3> = targets.iter().map(|&at| at / voxel).filter(|at| at.is_finite()).collect();
        let area = |&target: &Vec3| GridBox::sized(split(target).0, IVec3::ONE).grown(plan.reach(voxel));
        let areas: Vec<GridBox> = targets.iter().map(area).collect();

        let old =
            self.0.as_deref().filter(|old| old.plan.agent == *agent && old.generator.is(&store.generator));
        let (tiles, differs) = old.map_or(&Tiles::default(), |old| &old.tiles).updated(store, agent, &areas);
        let network = old
            .filter(|_| !differs)
            .map_or_else(|| Arc::new(Network::new(&tiles)), |old| old.network.clone());
        let gait = Gait::new(agent, voxel);
        let barred = barred(store, plan, &network, gait);
        let mut goals = goals(store, plan, &network, &targets);
        goals.retain(|goal| !barred[goal.node as usize]);

        let roots: Vec<u32> = goals.iter().map(|goal| goal.node).collect();
        let level: Vec<Vec3> = targets.iter().map(|&target| target - gait.lift()).collect();
        let towards = tree::towards(&network, &barred, &roots, &level);
        let away = if plan.can_be_fled { tree::away(&network, &barred, &towards) } else { Vec::new() };
        static UPDATES: AtomicU64 = AtomicU64::new(0);
        let version = UPDATES.fetch_add(1, Ordering::Relaxed);
        let (plan, generator) = (*plan, store.generator.clone());
        self.0 = Some(Arc::new(Ways {
            version,
            plan,
            generator,
            gait,
            tiles,
            network,
            barred,
            goals,
            towards,
            away,
        }));
        Ok(())
    }

    /// The way for a body whose middle is at `position`, in metres. `None` out of range, or if it has no room
    /// or no footing near there.
    pub fn heading(&self, position: Vec3) -> Option<Heading> {
        self.read(position, false)
    }

    /// As [`heading`](Self::heading), but with the direction in which to flee. It is zero unless the field
    /// [can be fled](FieldPlan::can_be_fled).
    pub fn heading_away(&self, position: Vec3) -> Option<Heading> {
        self.read(position, true)
    }

    /// How many places it has: voxels of floor for those that walk, and blocks of 4³ voxels for the rest.
    pub fn places(&self) -> usize {
        self.0.as_ref().map_or(0, |ways| ways.network.places.len())
    }

    fn read(&self, position: Vec3, flees: bool) -> Option<Heading> {
        let ways = self.0.as_deref().filter(|_| position.is_finite())?;
        let (gait, rock) = (ways.gait, &ways.tiles.rock);
        let at = position / gait.voxel - gait.lift();
        let (node, cell) =
            gait.locate(&ways.network, rock, at).or_else(|| gait.nearest(&ways.network, rock, at))?;
        let step = ways.towards[node as usize];
        let up = gait.up(rock, at, Vec3::Y).filter(|_| gait.clings()).unwrap_or(Vec3::Y);
        let aim = ways.steps(flees).map_or(at, |steps| {
            let next = ways.network.place(steps[node as usize].next).position;
            Guide { ways, steps, rock }.aim(node, cell, at).map_or(next, |aim| aim.point)
        });
        Some(Heading {
            direction: gait.along(aim - at),
            distance: ways.distance(node, at) * gait.voxel,
            short_by: (step.short_by > 0.0).then_some(step.short_by * gait.voxel),
            up,
        })
    }
}

impl Ways {
    pub fn steps(&self, flees: bool) -> Option<&[Step]> {
        if flees { self.plan.can_be_fled.then_some(&self.away) } else { Some(&self.towards) }
    }

    /// The cell and the point at which the ways of `steps` end, in the place `root`.
    pub fn goal(&self, steps: &[Step], root: u32) -> (IVec3, Vec3) {
        let goal = self.goals.iter().find(|goal| goal.node == root && std::ptr::eq(steps, &self.towards[..]));
        let place = self.network.place(root);
        goal.map_or((place.cell(), place.position), |goal| (goal.cell, goal.point))
    }

    /// What is left of the way towards the target, for a body that is `at` a point of `node`.
    pub fn distance(&self, node: u32, at: Vec3) -> f32 {
        let next = |node: u32| self.towards[node as usize].next;
        let ahead = next(next(node));
        let point = match next(ahead) == ahead {
            true => self.goal(&self.towards, ahead).1,
            false => self.network.place(ahead).position,
        };
        self.towards[ahead as usize].cost + at.distance(point) * (1.0 + self.network.place(node).toll)
    }
}

/// Where each target joins the network, if it does.
fn goals(store: &Store, plan: &FieldPlan, network: &Network, targets: &[Vec3]) -> Vec<Goal> {
    let hardness = query::hardness(store, &plan.agent);
    let rock = Nearby::new(store).with_hardness(&hardness);
    let mut graph = graph(&rock, &plan.agent, store.grid.voxel_size, Judgement::Drawn);
    let goal = |&target: &Vec3| {
        let entry = graph.enter(if plan.agent.digs() { target } else { rock.in_air(target)? })?;
        let cell = split(entry.at).0;
        Some(Goal { node: network.at(cell)?, cell, point: entry.exact.unwrap_or(entry.at) })
    };
    targets.iter().filter_map(goal).collect()
}

/// A place is barred if any of its samples is. Only those by the liquid are looked at.
fn barred(store: &Store, plan: &FieldPlan, network: &Network, gait: Gait) -> Vec<bool> {
    let is_barred = |node: u32| {
        let place = network.place(node);
        let mut points = [place.position + gait.lift()].into_iter().chain(place.piece().samples());
        points.any(|middle| !plan.medium.allows(store, &plan.agent, middle * gait.voxel))
    };
    let nodes = 0..network.places.len() as u32;
    let Some(liquid) = plan.medium.barred_liquid(store) else { return nodes.map(is_barred).collect() };
    let mut barred = vec![false; nodes.len()];
    for near in liquid.into_iter().map(|samples| samples.grown(gait.radius as i32 + 5)) {
        for node in network.round(near).filter(|&node| near.contains(network.place(node).cell())) {
            barred[node as usize] = is_barred(node);
        }
    }
    barred
}
