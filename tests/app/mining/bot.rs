//! A player who knows the way. It only presses keys and moves the mouse.

use bevy::{ecs::system::SystemState, input::mouse::AccumulatedMouseMotion, prelude::*};
use bevy_caves::{
    caves_core::navigate::{Agent, Budget, NoPath},
    *,
};

use super::game::{
    KEY, Miner, QUOTA,
    pick::{REACH, nearest_gold},
    player::{MOUSE_TURN, Player},
};
use crate::harness::*;

/// After so many frames with no headway it jumps, and after twice as many it digs.
const PATIENCE: u32 = 20;
const FRAMES_PER_SNIFF: u32 = 5;
/// The most that it spends on gold in one place.
const FRAMES_PER_SEAM: u32 = 120;

type Senses = SystemState<(
    Caves<'static, 'static>,
    Query<'static, 'static, (&'static Player, &'static Transform, &'static CaveWalker), Without<StartAt>>,
    Res<'static, Miner>,
)>;

#[derive(Debug, Default)]
pub struct Bot {
    frame: u32,
    goal: Vec3,
    /// The next point is last.
    way: Vec<Vec3>,
    /// Where it last made headway, and when.
    landmark: (Vec3, u32),
    /// The gold that it is digging, and the frames that it has spent on that since it last moved on.
    gold: Option<Vec3>,
    frames_at_seam: u32,
    /// How many rooms it has searched for more gold.
    rooms_searched: usize,
}

#[derive(Default)]
struct Intent {
    look_at: Vec3,
    walks: bool,
    jumps: bool,
    swings: bool,
}

impl Bot {
    pub fn let_go(game: &mut Game) {
        game.world_mut().resource_mut::<ButtonInput<KeyCode>>().reset_all();
        game.world_mut().resource_mut::<ButtonInput<MouseButton>>().reset_all();
        game.insert_resource(AccumulatedMouseMotion::default());
    }

    pub fn act(&mut self, game: &mut Game) {
        Self::let_go(game);
        let mut senses = Senses::new(game.world_mut());
        let (caves, players, miner) = senses.get_mut(game.world_mut()).unwrap();
        let Ok((player, body, walker)) = players.single() else { return };
        let eyes = player.eyes(body);
        self.frame += 1;
        let intent = (miner.gold < QUOTA)
            .then(|| self.dig_gold(&caves, &eyes))
            .flatten()
            .unwrap_or_else(|| self.travel(&caves, body.translation, &eyes, walker, miner.gold >= QUOTA));

        let (wanted, now) = (intent.look_at - eyes.translation, *eyes.forward());
        let pitch = |heading: Vec3| heading.y.atan2(heading.xz().length());
        let turn = Vec2::new(now.xz().angle_to(wanted.xz()), pitch(now) - pitch(wanted));
        let world = game.world_mut();
        world.resource_mut::<AccumulatedMouseMotion>().delta =
            if turn.is_finite() { turn / MOUSE_TURN } else { Vec2::ZERO };
        let keys =
            [(KeyCode::KeyW, intent.walks), (KeyCode::Space, intent.jumps)].into_iter().filter(|key| key.1);
        keys.for_each(|(key, _)| world.resource_mut::<ButtonInput<KeyCode>>().press(key));
        if intent.swings {
            world.resource_mut::<ButtonInput<MouseButton>>().press(MouseButton::Left);
        }
    }

    /// Any that is in reach, and not so low that digging it would spoil the floor.
    fn dig_gold(&mut self, caves: &Caves, eyes: &Transform) -> Option<Intent> {
        if self.frame.is_multiple_of(FRAMES_PER_SNIFF) {
            let overhead = eyes.with_translation(eyes.translation + Vec3::Y);
            let gold = nearest_gold(caves, &overhead).map(|gold| gold.position);
            self.gold = gold
                .filter(|gold| gold.distance(eyes.translation) < REACH && gold.y > eyes.translation.y - 0.6);
        }
        let look_at = self.gold.filter(|_| self.frames_at_seam < FRAMES_PER_SEAM)?;
        (self.frames_at_seam, self.landmark.1) = (self.frames_at_seam + 1, self.frame);
        Some(Intent { look_at, swings: true, ..default() })
    }

    fn next_goal(&mut self, caves: &Caves, at: Vec3, has_gold: bool) -> Vec3 {
        let (entity, cave) = caves.iter().next().unwrap();
        let plan = cave.mission().unwrap();
        let (key, lock) = (&plan.keys[0], plan.locks[0]);
        if !caves.has_key(entity, KEY) {
            return key.position;
        }
        if cave.is_unlocked(lock.key) == Some(false) {
            let floor = plan.ways[lock.way].floor.iter().map(|&floor| floor + Vec3::Y);
            return floor.take_while(|point| point.distance(lock.position) > 3.0).last().unwrap();
        }
        if has_gold {
            return plan.goal;
        }
        let rooms = plan.rooms.iter().filter(|room| room.role != caves_core::Role::Secret);
        let room = rooms.cycle().nth(self.rooms_searched).unwrap().position;
        self.rooms_searched += usize::from(room.distance(at) < 2.0);
        room
    }

    fn travel(
        &mut self,
        caves: &Caves,
        at: Vec3,
        eyes: &Transform,
        walker: &CaveWalker,
        has_gold: bool,
    ) -> Intent {
        if self.landmark.0.xz().distance(at.xz()) > 1.0 {
            (self.landmark, self.frames_at_seam) = ((at, self.frame), 0);
        }
        let (goal, stuck_for) = (self.next_goal(caves, at, has_gold), self.frame - self.landmark.1);
        if goal != self.goal || self.way.is_empty() || stuck_for % PATIENCE == PATIENCE - 1 {
            let find = |goal| caves.find_path(at, goal, &Agent::default(), Budget::default());
            let path = match find(goal) {
                Err(NoPath::Unreachable { nearest } | NoPath::OverBudget { nearest }) => find(nearest),
                found => found,
            };
            if let Ok(path) = path {
                self.way = path.points.into_iter().chain([goal]).rev().collect();
            }
            self.goal = goal;
        }
        while self.way.pop_if(|next| next.xz().distance(at.xz()) < 0.35).is_some() {}
        let next = self.way.last().copied().unwrap_or(goal);
        let is_stuck = stuck_for > PATIENCE;
        let look_at = if walker.is_swimming() {
            next + (eyes.translation - at)
        } else {
            next.with_y(eyes.translation.y)
        };
        Intent { look_at, walks: true, jumps: is_stuck, swings: stuck_for > 2 * PATIENCE }
    }
}
