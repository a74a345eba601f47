//! Steering entities along shared fields.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use caves_core::swarm::{Creature, Crowd, Member, Pursuit};

use super::{FieldWays, SharedField};
use crate::cave::{Frame, LoadedCave, StartAt};

/// How quickly a creature turns to face its way, for each metre that it goes.
const TURN_PER_METRE: f32 = 3.0;

/// Moves its entity along a [`SharedField`], and keeps it apart from other creatures, with no physics engine.
/// The entity's origin is the middle of its body.
///
/// It moves with its cave. Set its `Transform` to put it somewhere else. [`Chasing`] says how it is going.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component)]
#[require(Transform, Chasing)]
pub struct Chase {
    /// The entity that has the field.
    pub field: Entity,
    /// In metres a second, 3 by default.
    pub speed: f32,
    /// It stops when what is left of its way is this short, in metres: 1 by default.
    pub stop_within: f32,
    /// Whether it runs from the targets.
    pub flees: bool,
    /// The radius that it keeps to itself, in metres. By default it is its agent's, and with 0 it passes
    /// through others.
    pub room: Option<f32>,
    /// Whether its rotation is set too, so that -z is the way it goes and y is its up. It is by default.
    pub turns: bool,
}

impl Chase {
    /// Along the [`SharedField`] of that entity.
    pub fn new(field: Entity) -> Self {
        Self { field, speed: 3.0, stop_within: 1.0, flees: false, room: None, turns: true }
    }
}

/// How a [`Chase`] is going, in world space. Read it to animate a creature, or to attack.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, opaque)]
pub struct Chasing {
    /// What it is doing.
    pub pursuit: Pursuit,
    /// In metres a second.
    pub velocity: Vec3,
    /// The unit direction away from the rock that a crawler is on. For the rest it is the cave's up.
    pub up: Vec3,
    /// What is left of its way towards the target, in metres.
    pub distance: Option<f32>,
    body: Option<Body>,
}

#[derive(Clone, Debug)]
struct Body {
    /// In the cave's frame.
    creature: Creature,
    /// The field that it follows, and which of that one's caves it is in.
    home: (Entity, u32),
    /// The translation that it was last given, and the parent which that is counted from.
    given: (Vec3, Option<Entity>),
}

pub(super) fn steer(
    time: Res<Time>,
    caves: Query<&LoadedCave>,
    fields: Query<(&SharedField, &FieldWays)>,
    children: Query<&ChildOf, With<Chase>>,
    mut chasers: ParamSet<(
        TransformHelper,
        Query<(&Chase, &mut Chasing, &mut Transform, Option<&ChildOf>), Without<StartAt>>,
    )>,
) {
    let (transforms, mut parents) = (chasers.p0(), EntityHashMap::default());
    for child_of in &children {
        parents.entry(child_of.parent()).or_insert_with(|| Frame::of(child_of.parent(), &transforms));
    }
    let (world, mut chasers) = (Frame::of_parent(None, &transforms), chasers.p1());
    let frame_of = |parent: Option<Entity>| parent.map_or(&world, |parent| &parents[&parent]);
    let field_of = |chase: &Chase| {
        let (shared, ways) = fields.get(chase.field).ok()?;
        Some((shared, ways, caves.get(ways.cave?.0).ok()?))
    };

    let members = chasers.iter_mut().map(|(chase, mut chasing, transform, child_of)| {
        let Some((shared, ways, cave)) = field_of(chase) else {
            *chasing = Chasing::default();
            return Member::default();
        };
        let (home, given) =
            ((chase.field, ways.caves_seen), (transform.translation, child_of.map(ChildOf::parent)));
        chasing.body.take_if(|body| (body.home, body.given) != (home, given));
        let Body { creature, .. } = chasing.body.get_or_insert_with(|| {
            let position = cave.to_cave(frame_of(given.1).to_world.transform_point3(given.0));
            Body { creature: Creature::new(position), home, given }
        });
        let scale = cave.frame.scale;
        (creature.speed, creature.stop_within) = (chase.speed / scale, chase.stop_within / scale);
        creature.flees = chase.flees;
        let member = creature.member(chase.room.unwrap_or(shared.plan.agent.radius() * scale));
        Member { middle: cave.to_world(member.middle), ..member }
    });
    let crowd = Crowd::new(members);

    let seconds = time.delta_secs();
    for (index, (chase, chasing, mut transform, _)) in chasers.iter_mut().enumerate() {
        let Chasing { pursuit, velocity, up, distance, body: Some(body) } = chasing.into_inner() else {
            continue;
        };
        let Some((_, ways, cave)) = field_of(chase) else { continue };
        let (creature, parent, turn) = (&mut body.creature, frame_of(body.given.1), cave.frame.rotation);
        let before = creature.position();
        *pursuit = cave.steer(&ways.field, creature, turn.inverse() * crowd.push(index), seconds);
        let moved = cave.frame.to_world.transform_vector3(creature.position() - before);
        (*up, *distance) =
            (turn * creature.up(), creature.distance().map(|metres| metres * cave.frame.scale));
        *velocity = if seconds > 0.0 && moved.is_finite() { moved / seconds } else { Vec3::ZERO };
        let translation = parent.local(cave.to_world(creature.position()));
        if !translation.is_finite() {
            continue;
        }
        body.given.0 = translation;
        let rotation = match chase.turns {
            true => {
                let [up, moved] = [*up, moved].map(|way| parent.rotation.inverse() * way);
                // One that is only jostled keeps facing as it was.
                turned(transform.rotation, up, if *pursuit == Pursuit::Moving { moved } else { Vec3::ZERO })
            }
            false => transform.rotation,
        };
        transform.set_if_neq(Transform { translation, rotation, ..*transform });
    }
}

/// `rotation`, stood upright, and turned some of the way to face along `moved`.
fn turned(rotation: Quat, up: Vec3, moved: Vec3) -> Quat {
    let upright = (Quat::from_rotation_arc((rotation * Vec3::Y).normalize_or(up), up) * rotation).normalize();
    let (forward, onwards) = (upright * Vec3::NEG_Z, moved.reject_from_normalized(up));
    let angle = forward.cross(onwards).dot(up).atan2(forward.dot(onwards));
    Quat::from_axis_angle(up, angle * (TURN_PER_METRE * onwards.length()).min(1.0)) * upright
}
