//! Drawing a chunk again after a small change.
//!
//! Meshing is quick, and shade, materials and light are not. The mesher gives vertices in the order of their cells, so
//! those away from the change come as they did before, and can keep what they carried.

use std::ops::Range;

use bevy::math::Vec3A;
use caves_core::{GridBox, PackedMesh};

use super::{Coats, Lit, Subject, Surface};

/// The vertices of a chunk as it was last drawn.
#[derive(Clone, Copy)]
pub(crate) struct Earlier<'a> {
    pub positions: &'a [[f32; 3]],
    pub shades: &'a [[u8; 4]],
    pub corners: &'a [[u8; 4]],
    pub light: Option<(&'a [[u8; 4]], &'a [[i8; 4]])>,
}

impl Subject<'_> {
    /// Its [`surface`](Self::surface), which differs from an `earlier` one only in `cells`. `None` if that is better
    /// made afresh, or if a game has changed the earlier one.
    pub fn patched(self, earlier: Earlier, cells: GridBox) -> Option<Surface> {
        let (all, grid) = (self.chunk.samples(), self.world.grid());
        // Wide enough to give every vertex that is taken from it all its triangles.
        let around = cells.grown(2).overlap(all);
        if 2 * around.count() > all.count() || earlier.light.is_some() != self.light.is_some() {
            return None;
        }
        let [min, max] =
            [cells.min, cells.max + 1].map(|corner| Vec3A::from(grid.position(corner - all.min)));
        let (min, max) = (min - grid.voxel_size / 2.0, max + grid.voxel_size / 2.0);
        let is_inside = |&at: &[f32; 3]| (Vec3A::from(at).cmpge(min) & Vec3A::from(at).cmple(max)).all();

        let (mut mesh, patch, (drawn, air)) = (PackedMesh::default(), self.mesh(around), self.drawn_of(all));
        self.world.packed_mesh_into(self.chunk, drawn, air, &mut mesh);
        let runs = runs(&mesh.positions, earlier.positions, &patch.positions, is_inside)?;
        let new = Coats::on(self, &patch);
        let coats = Coats {
            shades: splice(&runs, earlier.shades, &new.shades),
            corners: splice(&runs, earlier.corners, &new.corners),
            light: earlier.light.zip(new.light).map(|((colors, directions), new)| Lit {
                colors: splice(&runs, colors, &new.colors),
                directions: splice(&runs, directions, &new.directions),
            }),
        };
        (!mesh.positions.is_empty()).then(|| Surface::new(mesh, coats))
    }
}

/// Some vertices in a row.
struct Run {
    is_from_patch: bool,
    vertices: Range<usize>,
}

/// Where each of `wanted` is: in the `patch` if it `is_inside`, and else among the `earlier`. `None` if one is not.
fn runs(
    mut wanted: &[[f32; 3]],
    earlier: &[[f32; 3]],
    patch: &[[f32; 3]],
    is_inside: impl Fn(&[f32; 3]) -> bool,
) -> Option<Vec<Run>> {
    let (mut runs, mut used) = (Vec::new(), [0; 2]);
    while let Some(first) = wanted.first() {
        let is_from_patch = is_inside(first);
        let (source, used) = if is_from_patch { (patch, &mut used[1]) } else { (earlier, &mut used[0]) };
        let is_its_own = |at: &[f32; 3]| is_inside(at) == is_from_patch;
        let start = *used + source[*used..].iter().position(is_its_own)?;
        let count = wanted.iter().zip(&source[start..]).take_while(|&(a, b)| a == b && is_its_own(a)).count();
        (count > 0).then_some(())?;
        (*used, wanted) = (start + count, &wanted[count..]);
        runs.push(Run { is_from_patch, vertices: start..*used });
    }
    Some(runs)
}

fn splice<T: Copy>(runs: &[Run], earlier: &[T], patch: &[T]) -> Vec<T> {
    let parts = runs.iter().map(|run| &if run.is_from_patch { patch } else { earlier }[run.vertices.clone()]);
    parts.collect::<Vec<_>>().concat()
}
