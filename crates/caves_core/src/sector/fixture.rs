//! Things that stand on the rock. They show with the air they stand in, and come loose when their rock goes.

use std::ops::{Deref, DerefMut};

use glam::{I16Vec3, Vec3};

use super::{Prop, Vein, WallPoint};
use crate::{
    recipe::Biome,
    space::{ChunkCoord, SectorCoord},
};

/// A [`Vein`] or a [`Prop`]: a place on the rock, and the state of what is there. The state's fields read
/// as its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fixture<State> {
    /// On the rock, in metres in the cave's frame.
    pub position: Vec3,
    /// The unit direction of the air.
    pub normal: Vec3,
    /// What it is, and what play has done to it.
    pub state: State,
    /// The sample of air it stands in, in the level's frame.
    pub(crate) air: I16Vec3,
}

impl<State> Fixture<State> {
    pub(crate) fn new(point: &WallPoint, normal: Vec3, state: State) -> Self {
        Self { position: point.position, normal, state, air: point.air.as_i16vec3() }
    }

    /// The chunk of its air, in the level's frame.
    pub(crate) fn chunk(&self) -> ChunkCoord {
        ChunkCoord::of(self.air.as_ivec3())
    }
}

impl<State> Deref for Fixture<State> {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

impl<State> DerefMut for Fixture<State> {
    fn deref_mut(&mut self) -> &mut State {
        &mut self.state
    }
}

/// The state of one kind of fixture.
pub(crate) trait Kind: Copy + PartialEq + 'static {
    /// What names one.
    type Id: Copy;

    fn id(sector: SectorCoord, index: u32) -> Self::Id;

    /// The inverse of [`id`](Self::id).
    fn place(id: Self::Id) -> (SectorCoord, u32);

    fn all(fixtures: &Fixtures) -> &[Fixture<Self>];

    fn all_mut(fixtures: &mut Fixtures) -> &mut [Fixture<Self>];

    /// Whether it still stands on its rock.
    fn is_present(&self) -> bool;

    /// Whether it comes loose when no rock holds it.
    fn needs_rock(&self) -> bool {
        true
    }
}

/// The fixtures of a sector. Each list is in the order of their chunks.
#[derive(Clone, Default)]
pub(crate) struct Fixtures {
    pub veins: Vec<Vein>,
    pub props: Vec<Prop>,
    /// The names of the props that stages placed. Their kinds follow on from those of the recipe.
    pub prop_names: Vec<String>,
}

impl Fixtures {
    pub fn move_by(&mut self, step: Vec3) {
        self.veins.iter_mut().for_each(|vein| vein.position += step);
        self.props.iter_mut().for_each(|prop| prop.position += step);
    }

    /// Those whose air is in `chunk`, which is in the level's frame. Each comes with its index.
    pub fn in_chunk<K: Kind>(&self, chunk: ChunkCoord) -> impl Iterator<Item = (u32, &Fixture<K>)> {
        let all = K::all(self);
        let first = all.partition_point(|fixture| fixture.chunk() < chunk);
        (first as u32..).zip(&all[first..]).take_while(move |(_, fixture)| fixture.chunk() == chunk)
    }

    /// The name of each kind of prop, in order.
    pub fn prop_names<'a>(&'a self, biome: Biome<'a>) -> impl Iterator<Item = &'a str> {
        biome.props.iter().map(|scatter| &scatter.name).chain(&self.prop_names).map(String::as_str)
    }
}
