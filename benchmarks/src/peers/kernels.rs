//! Side by side with the fastest peers, on one thread and in warm buffers. They are not charged for copying
//! samples into chunks.

use std::{
    io::Write,
    process::{Command, Stdio},
};

use caves_core::{
    Brush, CaveWorld, ChunkCoord, GridBox, Mesh, PackedMesh, Seed, View,
    glam::{IVec3, Vec3},
    tools::SimdLimit,
};
use fast_surface_nets::{SurfaceNetsBuffer, ndshape::ConstShape3u32, surface_nets};
use isomesh::{MeshBuffer, RuntimeShape3, construct::SampledField, surface_nets::SurfaceNets};
use parry3d::shape::{TriMesh, TriMeshFlags};

use super::{
    Times,
    fastnoise::{self, INSTRUCTIONS, Instructions},
};
use crate::{
    caves::{bench_recipe, bench_with_geology, fresh_seed},
    report::Report,
    timing::{least, once},
};

const STEPS: [&str; 6] = [
    "fill, against FastNoise2",
    "labels, against cc3d",
    "meshing, against fast-surface-nets",
    "meshing, against isomesh's surface nets",
    "seed to meshes, against FastNoise2 and the faster of those",
    "a dig to mesh and collider, with materials and loose rock, against fast-surface-nets and parry",
];
const SEEDS: u64 = 3;
const RUNS: usize = 7;

pub fn run(report: &mut Report) {
    for Instructions { name, limit, level, .. } in INSTRUCTIONS {
        limit.apply();
        let seeds: Vec<_> =
            (0..SEEDS).map(|n| compare(fresh_seed() + n, &fastnoise::Fbm::new(level))).collect();
        for (row, step) in STEPS.into_iter().enumerate() {
            let mean =
                |side: fn(Times) -> f64| seeds.iter().map(|rows| side(rows[row])).sum::<f64>() / SEEDS as f64;
            report.row(
                name,
                step,
                Times { peer: mean(|times| times.peer), ours: mean(|times| times.ours) }.cells(),
            );
        }
    }
    SimdLimit::Best.apply();
}

pub(super) fn padded(cave: &CaveWorld, chunk: ChunkCoord) -> Vec<f32> {
    cave.samples(chunk.samples().grown(1))
        .expect("a chunk is small")
        .into_iter()
        .map(|sample| 127.5 - f32::from(sample))
        .collect()
}

pub(super) fn peer_mesh(samples: &[f32], buffer: &mut SurfaceNetsBuffer) {
    surface_nets(samples, &ConstShape3u32::<34, 34, 34> {}, [0; 3], [33; 3], buffer);
}

/// The times of each of [`STEPS`].
fn compare(seed: u64, noise: &fastnoise::Fbm) -> [Times; 6] {
    let recipe = bench_recipe([8, 4, 8]);
    let generate = || CaveWorld::generate(&recipe, seed).expect("it is valid");
    let cave = generate();
    let area = cave.loaded_samples().expect("it is loaded");
    let chunks: Vec<_> = cave.chunks().map(|chunk| (chunk, padded(&cave, chunk))).collect();
    let (mut grid, mut buffer, mut mesh) =
        (vec![0.0; area.count()], SurfaceNetsBuffer::default(), PackedMesh::default());
    let (mut nets, mut netted) = (SurfaceNets::<f32>::new(), MeshBuffer::<f32>::new());
    let [stored, walked] = [34, 33].map(|size| RuntimeShape3::new([size; 3]).expect("it is small"));

    let mut best = [f64::MAX; 7];
    let mut kept = vec![PackedMesh::default(); chunks.len()];
    for _ in 0..RUNS {
        let times = generate().sectors().next().expect("it is loaded").survey().times.clone();
        let stage =
            |name| times.iter().find(|stage| stage.name == name).expect("it ran").time.as_secs_f64() * 1000.0;
        let run = [
            once(|| noise.fill(&mut grid, area.size(), seed)),
            stage("caverns"),
            stage("regions"),
            once(|| chunks.iter().for_each(|(_, samples)| peer_mesh(samples, &mut buffer))),
            once(|| {
                chunks.iter().for_each(|(chunk, _)| {
                    cave.packed_mesh_into(*chunk, chunk.samples(), View::Everything, &mut mesh)
                })
            }),
            once(|| {
                let cave = generate();
                cave.chunks().zip(&mut kept).for_each(|(chunk, mesh)| {
                    cave.packed_mesh_into(chunk, chunk.samples(), View::Everything, mesh)
                });
                cave
            }),
            once(|| {
                for (_, samples) in &chunks {
                    let field = SampledField::new(samples, &stored, [0.0; 3], 1.0).expect("it is that size");
                    netted.reset();
                    nets.extract(&field, &walked, [0.0; 3], 1.0, &mut netted).expect("it is small");
                }
            }),
        ];
        best = std::array::from_fn(|n| best[n].min(run[n]));
    }
    let [peer_fill, fill, labels, peer_meshing, meshing, whole, isomesh] = best;
    let dig = digs(CaveWorld::generate(&bench_with_geology(), seed).expect("it is valid"), seed);
    [
        Times { peer: peer_fill, ours: fill },
        Times { peer: cc3d(&cave, area).unwrap_or(f64::NAN), ours: labels },
        Times { peer: peer_meshing, ours: meshing },
        Times { peer: isomesh, ours: meshing },
        Times { peer: peer_fill + peer_meshing.min(isomesh), ours: whole },
        dig,
    ]
}

/// `None` unless Python has the `connected-components-3d` package.
fn cc3d(cave: &CaveWorld, area: GridBox) -> Option<f64> {
    let size = area.size();
    let script = format!(
        "import sys, timeit, cc3d, numpy\n\
         air = numpy.frombuffer(sys.stdin.buffer.read(), 'u1').reshape({}, {}, {}) < 128\n\
         print(1000 * min(timeit.repeat(lambda: cc3d.connected_components(air, connectivity=6), number=1, repeat={RUNS})))",
        size.z, size.y, size.x
    );
    let mut python = Command::new("python3")
        .args(["-c", &script])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .ok()?;
    let sent = python.stdin.take()?.write_all(&cave.samples(area).ok()?);
    let output = python.wait_with_output().ok().filter(|_| sent.is_ok())?;
    str::from_utf8(&output.stdout).ok()?.trim().parse().ok()
}

fn collider(positions: &[[f32; 3]], indices: &[u32]) -> Option<TriMesh> {
    TriMesh::with_flags(
        positions.iter().map(|&at| at.into()).collect(),
        indices.as_chunks().0.to_vec(),
        TriMeshFlags::FIX_INTERNAL_EDGES,
    )
    .ok()
}

/// The mean of forty 1.5 m digs into walls. The peer only remeshes the chunks that the sphere touches.
/// We also edit the field, measure each material, keep an undo, look for loose rock, relabel, shade, find each
/// vertex's material, and rebuild every collider tile in the brush's reach.
fn digs(mut cave: CaveWorld, seed: u64) -> Times {
    const COUNT: usize = 40;
    let (mut rng, mut buffer, mut mesh) = (Seed(seed).rng(), SurfaceNetsBuffer::default(), Mesh::default());
    let (mut peer, mut ours) = (0.0, 0.0);
    for _ in 0..COUNT {
        let wall = loop {
            let from = Vec3::new(rng.unit(), -rng.unit(), rng.unit()) * cave.grid().sector_size();
            if cave.region_at(from).is_some_and(|region| region.open) {
                break cave
                    .raycast(from, Vec3::new(rng.unit(), rng.unit(), rng.unit()) - 0.5, 200.0)
                    .expect("the cave is closed")
                    .position;
            }
        };
        cave.reveal(usize::MAX);
        cave.take_changes();
        let before = cave.clone();
        ours += least(3, || {
            cave = before.clone();
            once(|| {
                cave.dig(Brush::sphere(wall, 1.5)).expect("it is valid");
                let changes = cave.take_changes();
                for chunk in changes.meshes {
                    cave.mesh_into(chunk, chunk.samples(), View::Drawn, &mut mesh);
                    std::hint::black_box(cave.ambient_light(chunk, &mesh));
                    std::hint::black_box(cave.vertex_materials(chunk, &mesh));
                }
                let near = cave.grid().samples_around(wall - 2.5, wall + 2.5).grown(1);
                for (chunk, cells) in changes
                    .colliders
                    .into_iter()
                    .map(|(chunk, cells)| (chunk, cells.overlap(near)))
                    .filter(|(_, cells)| cells.count() > 0)
                {
                    for tile in (GridBox { min: cells.min >> 3, max: cells.max >> 3 }).iter() {
                        cave.mesh_into(
                            chunk,
                            GridBox::sized(tile * 8, IVec3::splat(8)),
                            View::Open,
                            &mut mesh,
                        );
                        std::hint::black_box(collider(&mesh.positions, &mesh.indices));
                    }
                }
            })
        });
        let touched: Vec<_> = cave
            .grid()
            .samples_around(wall - 1.5, wall + 1.5)
            .chunks()
            .map(|chunk| padded(&cave, chunk))
            .collect();
        peer += least(3, || {
            once(|| {
                for samples in &touched {
                    peer_mesh(samples, &mut buffer);
                    std::hint::black_box(collider(&buffer.positions, &buffer.indices));
                }
            })
        });
    }
    Times { peer: peer / COUNT as f64, ours: ours / COUNT as f64 }
}
