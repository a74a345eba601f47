//! What an engine would have drawn: real chunks near an eye, far tiles, and lids.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use caves_core::{
    CaveWorld, ChunkCoord, Extent, FarEye, FarMesh, FarRequest, FarTile, FarView, Lids, Mesh, SectorCoord,
    View,
    glam::{IVec3, Vec3},
};

/// How far real chunks are shown, in metres.
pub const NEAR: f32 = 32.0;

pub struct Screen {
    pub cave: CaveWorld,
    pub request: FarRequest,
    pub tiles: BTreeMap<FarTile, FarMesh>,
    view: FarView,
    lids: Option<Lids>,
    shown: BTreeSet<ChunkCoord>,
}

/// The meshes on a screen, in the cave's frame.
pub struct Picture {
    meshes: Vec<Placed>,
    lids: Placed,
}

struct Placed {
    points: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
    bounds: (Vec3, Vec3),
}

impl Screen {
    pub fn new(cave: CaveWorld) -> Self {
        let (request, tiles, view, lids, shown) = Default::default();
        Self { cave, request, tiles, view, lids, shown }
    }

    /// Moves the eye, and streams as the plugin does. The far view does not follow until it is updated.
    pub fn look_from(&mut self, position: Vec3, far: f32) {
        self.request.eyes = vec![FarEye { position, near: NEAR, far }];
        let grid = self.cave.grid();
        if self.cave.generator().recipe().extent == Extent::Bounded {
            self.shown = self.cave.chunks().collect();
            return;
        }
        let near = grid.samples_around(position - NEAR, position + NEAR);
        let sectors = grid.sectors_over(near.grown(32));
        let behind = self.cave.sector_coords().filter(|sector| !sectors.contains(sector.0));
        behind.collect::<Vec<SectorCoord>>().into_iter().for_each(|sector| self.cave.unload(sector));
        self.cave.load_within(sectors);
        self.shown = near.chunks().filter(|chunk| chunk.0.y < 0).collect();
    }

    /// One step. It says whether the view is complete.
    pub fn update(&mut self) -> bool {
        self.cave.reveal(usize::MAX);
        let update = self.cave.clone().update_far_view(&mut self.view, &self.request);
        update.removed.iter().for_each(|tile| _ = self.tiles.remove(tile));
        for (tile, mesh) in update.added {
            assert!(self.tiles.insert(tile, mesh).is_none(), "{tile:?} came twice");
        }
        self.lids = update.lids;
        update.is_complete
    }

    pub fn settle(&mut self) {
        assert!((0..2000).any(|_| self.update()), "it never settled");
    }

    pub fn far_meshes(&self) -> impl Iterator<Item = &FarMesh> {
        self.tiles.values().filter(|far| !(far.is_stand_in && self.shown.contains(&far.origin)))
    }

    pub fn corner(&self, chunk: ChunkCoord) -> Vec3 {
        self.cave.grid().position(chunk.samples().min)
    }

    pub fn picture(&self) -> Picture {
        let place = |chunk, mesh: &Mesh| {
            let points: Vec<Vec3> =
                mesh.positions.iter().map(|&at| self.corner(chunk) + Vec3::from(at)).collect();
            let bounds =
                points.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), &at| (min.min(at), max.max(at)));
            Placed { points, triangles: mesh.indices.as_chunks().0.to_vec(), bounds }
        };
        let real = self.shown.iter().map(|&chunk| place(chunk, &self.cave.mesh(chunk, View::Drawn)));
        let far = self.far_meshes().map(|far| place(far.origin, &far.mesh));
        let lids =
            self.lids.as_ref().map(|it| it.mesh(self.shown.iter().copied(), |it| self.shown.contains(&it)));
        let lids = lids.unwrap_or_default();
        Picture { meshes: real.chain(far).collect(), lids: place(lids.origin, &lids.mesh) }
    }
}

impl Picture {
    /// How far a ray goes, and whether what it meets faces it.
    pub fn cast(&self, origin: Vec3, direction: Vec3) -> Option<(f32, bool)> {
        let crossed =
            self.meshes.iter().chain([&self.lids]).filter(|Placed { bounds: (min, max), .. }| {
                let [a, b] = [*min - 0.01, *max + 0.01].map(|corner| (corner - origin) / direction);
                a.min(b).max_element().max(0.0) <= a.max(b).min_element()
            });
        let triangles =
            crossed.flat_map(|it| it.triangles.iter().map(|all| all.map(|n| it.points[n as usize])));
        let hits = triangles.filter_map(|corners| {
            let ([a, b, c], direction) = (corners.map(|at| (at - origin).as_dvec3()), direction.as_dvec3());
            let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(direction));
            let is_inside = sides.iter().all(|&side| side <= 0.0) || sides.iter().all(|&side| side >= 0.0);
            let facing = (b - a).cross(c - a);
            let distance = a.dot(facing) / direction.dot(facing);
            (is_inside && distance > 0.0).then_some((distance as f32, facing.dot(direction) < 0.0))
        });
        // A fold that merging left lies just over the triangles that it hides.
        let lead = |&(distance, faces): &(f32, bool)| if faces { distance } else { 1.05 * distance + 1.0 };
        hits.min_by(|a, b| lead(a).total_cmp(&lead(b)))
    }

    /// The middle of each edge that has a triangle on only one side, and no lid over it.
    pub fn cracks(&self) -> Vec<Vec3> {
        let mut loose = HashMap::<IVec3, Vec<[Vec3; 2]>>::new();
        for Placed { points, triangles, .. } in &self.meshes {
            let mut balance = HashMap::<[u32; 2], i32>::new();
            for (from, to) in triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
                *balance.entry([from.min(to), from.max(to)]).or_default() += if from < to { 1 } else { -1 };
            }
            for ([a, b], balance) in balance.into_iter().filter(|&(_, balance)| balance != 0) {
                let ends = if balance > 0 { [a, b] } else { [b, a] }.map(|n| points[n as usize]);
                loose.entry(cell(ends[0].midpoint(ends[1]))).or_default().push(ends);
            }
        }
        let lidded: HashSet<IVec3> =
            self.lids.points.chunks(4).map(|lid| half_chunks(lid[0].midpoint(lid[2]))).collect();
        let is_lidded = |at: Vec3| {
            let middle = (at / 16.0).floor() * 16.0 + 8.0;
            let faces = Vec3::AXES.into_iter().filter(|axis| (at.dot(*axis) / 16.0).fract() == 0.0);
            faces.into_iter().any(|axis| lidded.contains(&half_chunks(middle - 8.0 * axis)))
        };
        let is_met = |&[from, to]: &[Vec3; 2]| {
            let near = caves_core::GridBox {
                min: cell(from.midpoint(to) - 1e-3),
                max: cell(from.midpoint(to) + 1e-3),
            };
            let mut others = near.iter().filter_map(|cell| loose.get(&cell)).flatten();
            others.any(|other| other[0].distance(to) < 1e-3 && other[1].distance(from) < 1e-3)
        };
        let unmet = loose.values().flatten().filter(|edge| !is_met(edge));
        unmet.map(|[from, to]| from.midpoint(*to)).filter(|&at| !is_lidded(at)).collect()
    }
}

fn cell(position: Vec3) -> IVec3 {
    position.floor().as_ivec3()
}

/// At 0.5 m voxels.
fn half_chunks(position: Vec3) -> IVec3 {
    (position / 8.0).round().as_ivec3()
}
