//! The closed surface that a room can be modelled as.

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::space::Triangle;

/// A closed surface whose inside is air. Its faces may all point out or all point in. Parts that overlap
/// are joined, and a part that points the other way is rock.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RoomMesh {
    /// In metres.
    pub vertices: Vec<Vec3>,
    /// Up to [`MAX_TRIANGLES`](Self::MAX_TRIANGLES), each as three places in `vertices`.
    pub triangles: Vec<[u32; 3]>,
}

/// An edge at which a surface does not close.
pub(super) struct OpenEdge {
    /// The first triangle that has it.
    pub triangle: usize,
    pub ends: [Vec3; 2],
    /// Whether it has faces enough, but they point different ways.
    pub is_flipped: bool,
}

impl RoomMesh {
    /// The most triangles that one can have. That many take about half of the largest recipe file.
    pub const MAX_TRIANGLES: usize = 8192;

    pub(super) fn faces(&self) -> impl Iterator<Item = Triangle> {
        self.triangles.iter().map(|corners| Triangle(corners.map(|corner| self.vertices[corner as usize])))
    }

    /// Its triangles, with their backs to the air.
    pub(crate) fn outward_faces(&self) -> impl Iterator<Item = Triangle> {
        let volume: f64 = self.faces().map(|face| f64::from(face.0[0].dot(face.normal()))).sum();
        self.faces()
            .map(move |Triangle([a, b, c])| Triangle(if volume < 0.0 { [a, c, b] } else { [a, b, c] }))
    }

    pub(super) fn holds(&self, point: Vec3) -> bool {
        let crossings = self.outward_faces().filter_map(|face| face.crossing(point.yz()));
        crossings.filter(|crossing| crossing.x <= point.x).map(|crossing| crossing.inwards).sum::<i32>() > 0
    }

    pub(super) fn open_edge(&self) -> Option<OpenEdge> {
        let edges = || {
            let sides = |(triangle, &[a, b, c]): (usize, &[u32; 3])| {
                [(triangle, a, b), (triangle, b, c), (triangle, c, a)]
            };
            self.triangles.iter().enumerate().flat_map(sides)
        };
        let mut uses: FxHashMap<(u32, u32), u32> = FxHashMap::default();
        edges().for_each(|(_, from, to)| *uses.entry((from, to)).or_default() += 1);
        edges().find_map(|(triangle, from, to)| {
            let [forwards, back] = [(from, to), (to, from)].map(|edge| uses.get(&edge).copied().unwrap_or(0));
            (forwards != back).then(|| OpenEdge {
                triangle,
                ends: [from, to].map(|end| self.vertices[end as usize]),
                is_flipped: (forwards + back).is_multiple_of(2),
            })
        })
    }
}

impl std::fmt::Display for OpenEdge {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [from, to] = self.ends;
        match self.is_flipped {
            true => write!(
                f,
                "the faces at the edge from {from} to {to} point opposite ways: recalculate the normals"
            ),
            false => {
                write!(f, "the mesh has a hole: the edge from {from} to {to} has no face on its other side")
            }
        }
    }
}
