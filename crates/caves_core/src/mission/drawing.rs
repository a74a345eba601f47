//! From a sketch to a plan: where each room stands, and the course of each way.

use caves_seed::{Rng, Seed};
use glam::{Vec2, Vec3};

use super::{
    Furnishing, Key, KeyId, Lock, MissionPlan, MissionRoom, Role, Way, WayKind, furnishing,
    keys::{self, Hidden},
    layout,
    sketch::{Edge, Passage, Sketch},
    walls::walls,
    ways::{self, Exit},
};
use crate::{
    recipe::{ENTRANCE, EXIT, Lattice, Recipe, Room},
    space::SectorCoord,
};

/// How far from the middle of its cell a chamber may be, as a share of the cell's side.
const STRAY: f32 = 0.13;
/// How far from square to its cell a hand-made room may be turned, in degrees.
const ASKEW: i32 = 28;
/// The most rooms of the pool that are tried in one cell.
const PICKS: usize = 8;

/// A sketch with the places of its rooms.
struct Drawing<'a> {
    sketch: Sketch<'a>,
    /// For each node, the middle of its chamber's floor.
    chambers: Vec<Vec3>,
    /// For each node, the hand-made room that takes the chamber's place, and its name.
    furnished: Vec<Option<(Furnishing, String)>>,
    /// For each edge, how it bends as it leaves a chamber at either end, and in its middle. From -1 to 1.
    bends: Vec<[f32; 3]>,
}

impl MissionPlan {
    /// `None` if the recipe, which must be resolved and within its limits, has no mission or nowhere to start one.
    pub(crate) fn new(recipe: &Recipe, world_seed: Seed) -> Option<Self> {
        let (mission, seed) = (recipe.mission.as_ref()?, world_seed.derive("mission", []));
        let lattice = Lattice::new(recipe, mission);
        let free = Some(lattice.free_cells(recipe)).filter(|free| free.iter().any(|cell| cell.y == 0))?;
        let (mut sketch, lacks) = layout::best(&Sketch::new(&lattice, &free), mission, seed);
        let mut rng = seed.rng();
        let hidden = keys::hide(&mut sketch, &mut rng);
        let mut drawing = Drawing::new(sketch, &mut rng);
        for node in drawing.sketch.shuffled(&mut rng, |node| drawing.sketch.nodes[node].role != Role::Stairs)
        {
            if rng.chance(mission.hand_made) {
                drawing.furnish(recipe, node, furnishing::by_weight(recipe, mission, &mut rng), &mut rng);
            }
        }

        let (rooms, walls) = (drawing.rooms(), walls(&drawing.sketch));
        let ways: Vec<Way> =
            (0..drawing.sketch.edges.len()).map(|edge| drawing.way(edge, &hidden, &mut rng)).collect();
        let keys = hidden.iter().enumerate().map(|(number, hidden)| Key {
            name: mission.key_name(number),
            room: hidden.node,
            position: rooms[hidden.node].position,
        });
        let locks = (0..).zip(&hidden).map(|(key, &Hidden { edge, .. })| {
            let cells = [ways[edge].from, ways[edge].to].map(|room| rooms[room].cell);
            let wall = walls.iter().position(|wall| cells.iter().all(|cell| wall.between.contains(cell)));
            let wall = wall.expect("a lock parts two zones");
            let position = lattice.scale.gauge.player_on(walls[wall].crossing(&ways[edge].floor));
            Lock { key: KeyId(key), way: edge, position, behind: rooms[ways[edge].to].position, wall }
        });
        let (keys, locks) = (keys.collect(), locks.collect());
        let last = rooms.iter().position(|room| room.role == Role::Goal).unwrap_or(0);
        let (start, goal, lattice) = (rooms[0].position, rooms[last].position, lattice.clone());
        let mut plan =
            Self { start, goal, power: mission.power, rooms, ways, keys, locks, lattice, walls, lacks };
        let walks = plan.walks_from(0).into_iter().zip(plan.walks_from(last));
        plan.rooms.iter_mut().zip(walks).for_each(|(room, walks)| (room.from_start, room.to_goal) = walks);
        Some(plan)
    }
}

impl<'a> Drawing<'a> {
    fn new(sketch: Sketch<'a>, rng: &mut Rng) -> Self {
        let mut either_way = || rng.between(-1.0, 1.0);
        let chambers = sketch.nodes.iter().map(|node| {
            let stray = if node.role == Role::Stairs { 0.0 } else { STRAY };
            let middle = sketch.lattice.middle(node.cell)
                + Vec2::new(either_way(), either_way()) * stray * sketch.lattice.size;
            Vec3::new(middle.x, node.floor, middle.y)
        });
        let chambers = chambers.collect();
        let bends = sketch.edges.iter().map(|_| [(); 3].map(|()| either_way())).collect();
        Self { furnished: vec![None; sketch.nodes.len()], sketch, chambers, bends }
    }

    /// The floor of a way that is not a stair, and whether it can be walked.
    fn course(&self, edge: usize) -> (Vec<Vec3>, bool) {
        let (Edge { from, to, .. }, scale) = (self.sketch.edges[edge], &self.sketch.lattice.scale);
        let exit = |node: usize, other: usize, bend: f32| {
            let side = self.sketch.side(node, other);
            let bend = if self.sketch.nodes[node].role == Role::Stairs { 0.0 } else { bend };
            let door = self.furnished[node].as_ref().and_then(|(room, _)| room.exits[side]);
            door.unwrap_or_else(|| Exit::of_chamber(scale, self.chambers[node], side, bend))
        };
        let [first, last, middle] = self.bends[edge];
        ways::between(scale, [exit(from, to, first), exit(to, from, last)], middle)
    }

    /// Puts the first of `rooms` that suits a node's ways in place of its chamber, if any does.
    fn furnish(&mut self, recipe: &Recipe, node: usize, rooms: Vec<&Room>, rng: &mut Rng) {
        if rooms.is_empty() {
            return;
        }
        let (edges, place) = (&self.sketch.edges, &self.sketch.nodes[node]);
        let own: Vec<usize> =
            (0..edges.len()).filter(|&edge| edges[edge].from == node || edges[edge].to == node).collect();
        let sides: Vec<usize> = own
            .iter()
            .map(|&edge| self.sketch.side(node, edges[edge].from + edges[edge].to - node))
            .collect();
        for room in rooms.into_iter().take(PICKS) {
            let (first, askew) = (rng.below(4), rng.within(-ASKEW..=ASKEW) as f32);
            let square = (first..first + 4).map(|quarters| (quarters % 4 * 90) as f32);
            for turn in square.clone().map(|turn| turn + askew).chain(square) {
                let furnishing =
                    Furnishing::new(recipe, self.sketch.lattice, place.cell, place.floor, &sides, room, turn);
                self.furnished[node] = furnishing.map(|furnishing| (furnishing, room.name.clone()));
                if self.furnished[node].is_some() && own.iter().all(|&edge| self.course(edge).1) {
                    return;
                }
            }
        }
        self.furnished[node] = None;
    }

    /// Their walks are yet to be measured.
    fn rooms(&self) -> Vec<MissionRoom> {
        let mut counts = [0; 3];
        let rooms = self.sketch.nodes.iter().zip(&self.chambers).zip(&self.furnished).map(
            |((node, &chamber), furnished)| {
                let mut numbered = |kind: usize| {
                    counts[kind] += 1;
                    format!("{} {}", ["room", "secret", "stairs"][kind], counts[kind])
                };
                let name = match node.role {
                    Role::Start => ENTRANCE.into(),
                    Role::Goal => EXIT.into(),
                    Role::Through | Role::DeadEnd => numbered(0),
                    Role::Secret => numbered(1),
                    Role::Stairs => numbered(2),
                };
                let (furnishing, hand_made): (Option<Furnishing>, _) = furnished.clone().unzip();
                let floor = furnishing.as_ref().map_or(chamber, |furnishing| furnishing.spot);
                MissionRoom {
                    name,
                    role: node.role,
                    hand_made,
                    position: self.sketch.lattice.scale.gauge.player_on(floor),
                    sector: SectorCoord::new(0, node.cell.y, 0),
                    zone: node.zone,
                    from_start: 0.0,
                    to_goal: 0.0,
                    cell: node.cell,
                    floor,
                    furnishing,
                }
            },
        );
        rooms.collect()
    }

    fn way(&self, edge: usize, hidden: &[Hidden], rng: &mut Rng) -> Way {
        let (Edge { from, to, passage }, scale) = (self.sketch.edges[edge], &self.sketch.lattice.scale);
        let kind = match passage {
            Passage::Open => WayKind::Open,
            Passage::Stairs(_) => WayKind::Stairs,
            Passage::Secret => WayKind::Secret,
            Passage::Locked => {
                WayKind::Locked(KeyId(hidden.iter().take_while(|it| it.edge != edge).count() as u8))
            }
        };
        let floor = match passage {
            Passage::Stairs(spiral) => spiral.floor(scale, self.chambers[from], self.chambers[to]),
            _ => self.course(edge).0,
        };
        Way { from, to, kind, half_widths: ways::half_widths(scale, floor.len(), rng), floor }
    }
}
