//! What edits have done to a sector's materials. Until there is one, it holds nothing.

use std::sync::Arc;

use glam::IVec3;

use crate::{
    field::{Chunk, Mask, ROWS, Rows, row_of},
    recipe::{Deposit, MaterialId, Recipe},
    space::SectorCoord,
};

/// The materials that edits gave to the samples of a chunk. Clones share their storage until one is written.
#[derive(Clone, Default)]
pub(crate) struct Paint(Option<Arc<Rows>>);

impl Paint {
    /// Stands for the material that a sample was generated with. If a material has this id it is bedrock,
    /// which no edit can lay.
    pub const NONE: u8 = u8::MAX;

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn rows(&self) -> &Rows {
        static UNPAINTED: Rows = [[Paint::NONE; 32]; ROWS];
        self.0.as_deref().unwrap_or(&UNPAINTED)
    }

    pub fn rows_mut(&mut self) -> &mut Rows {
        Arc::make_mut(self.0.get_or_insert_with(|| Arc::new([[Self::NONE; 32]; ROWS])))
    }

    /// `sample` may be given in any frame that is aligned to chunks.
    #[inline]
    pub fn get(&self, sample: IVec3) -> Option<MaterialId> {
        let id = self.0.as_ref()?[row_of(sample)][(sample.x & 31) as usize];
        (id != Self::NONE).then_some(MaterialId(id))
    }

    pub fn set(&mut self, sample: IVec3, material: Option<MaterialId>) {
        if self.get(sample) != material {
            self.rows_mut()[row_of(sample)][(sample.x & 31) as usize] =
                material.map_or(Self::NONE, |id| id.0);
        }
    }

    /// Frees the storage if nothing is painted.
    pub fn shrink(&mut self) {
        self.0.take_if(|rows| **rows == *Self::default().rows());
    }
}

/// Chunks are named by their indices in the sector's field.
#[derive(Clone, Default)]
pub(crate) struct Traces {
    /// Soil lies on the floors that generation made, so a sector with soil must remember them.
    pub has_soil: bool,
    /// No longer than it needs to be.
    paint: Vec<Paint>,
    /// The same. A chunk has an entry once its air has changed.
    first_air: Vec<Option<Arc<Mask>>>,
}

impl Traces {
    pub fn new(recipe: &Recipe, coord: SectorCoord) -> Self {
        let of_level = recipe.biome_of(coord).geology.into_iter().flat_map(|geology| &geology.deposits);
        let mut deposits = of_level.chain(recipe.biomes().iter().flat_map(|biome| &biome.deposits));
        Self { has_soil: deposits.any(Deposit::is_soil), ..Self::default() }
    }

    /// Whether no chunk has ever been painted.
    pub fn is_unpainted(&self) -> bool {
        self.paint.is_empty()
    }

    #[inline]
    pub fn paint(&self, index: usize) -> &Paint {
        self.paint.get(index).unwrap_or(&Paint(None))
    }

    pub fn set_paint(&mut self, index: usize, paint: Paint) {
        if !paint.is_empty() || index < self.paint.len() {
            *entry(&mut self.paint, index) = paint;
        }
    }

    /// The air that a chunk was generated with, given what it is `now`. True only if the sector has soil.
    #[inline]
    pub fn first_air<'a>(&'a self, index: usize, now: &'a Chunk) -> &'a Mask {
        self.first_air.get(index).and_then(Option::as_deref).unwrap_or(now.dense().air())
    }

    /// Notes that a chunk was generated with `air`, and is `now` something else.
    pub fn set_first_air(&mut self, index: usize, air: &Mask, now: &Chunk) {
        if self.has_soil && air != self.first_air(index, now) {
            *entry(&mut self.first_air, index) = Some(Arc::new(*air));
        }
    }

    /// Notes that a chunk has been edited.
    pub fn note_edit(&mut self, index: usize, before: &Chunk, after: &Chunk) {
        if self.first_air.get(index).is_none_or(Option::is_none) {
            self.set_first_air(index, before.dense().air(), after);
        }
    }
}

fn entry<T: Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    if list.len() <= index {
        list.resize_with(index + 1, T::default);
    }
    &mut list[index]
}
