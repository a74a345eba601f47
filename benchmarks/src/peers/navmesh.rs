//! From a dig to a path that knows of it, against rebuilding a navmesh there with rerecast.
//!
//! The navmesh is charged for neither the dig, nor its triangles, nor a search of it. Where
//! rerecast gives up on a tile, it is charged only for the time until then.

use caves_core::{CaveWorld, View, glam::Vec3};
use rerecast::{AreaType, Config, ConfigBuilder, DetailNavmesh, HeightfieldBuilder, PolygonNavmesh, TriMesh};

use super::Times;
use crate::{
    navigation::{Dig, SEEDS, TITLE, WIDTHS},
    report::{Report, spread},
    timing::least_prepared,
};

pub fn run(report: &mut Report) {
    let seeds = (0..SEEDS).map(|seed| {
        let mut dig = Dig::new(seed);
        let ours = dig.millis();
        dig.cave.dig(dig.brush()).expect("the brush is valid");
        let centers = [dig.place, dig.place, dig.cave.grid().sector_size() / 2.0];
        [0, 1, 2].map(|n| {
            let tile = Tile::new(&dig.cave, centers[n], WIDTHS[n]);
            Times { peer: least_prepared([9, 5, 2][n], || tile.clone(), Tile::build), ours: ours[n] }
        })
    });
    let seeds: Vec<_> = seeds.collect();
    for (n, width) in WIDTHS.into_iter().enumerate() {
        let over_seeds = |figure: fn(Times) -> f64| spread(seeds.iter().map(|times| figure(times[n])));
        report.row(TITLE, format!("dig and a path across {width} m, ms"), over_seeds(|times| times.ours));
        report.row(TITLE, format!("rerecast over {width} m, ms"), over_seeds(|times| times.peer));
        report.row(TITLE, format!("times faster over {width} m"), over_seeds(Times::ratio));
    }
}

/// One tile of a navmesh.
#[derive(Clone)]
pub struct Tile {
    triangles: TriMesh,
    config: Config,
}

impl Tile {
    /// The open cave in an upright column `width` metres square, for the recipe's player.
    pub fn new(cave: &CaveWorld, center: Vec3, width: f32) -> Self {
        let mut triangles = TriMesh::default();
        for (chunk, mesh) in cave.meshes(View::Open) {
            let corner = cave.grid().position(chunk.samples().min);
            for indices in mesh.indices.as_chunks::<3>().0 {
                let points = indices.map(|index| corner + Vec3::from(mesh.positions[index as usize]));
                if points.iter().any(|&point| (point - center).with_y(0.0).abs().max_element() <= width / 2.0)
                {
                    let first = triangles.vertices.len() as u32;
                    points.iter().for_each(|point| triangles.vertices.push(point.to_array().into()));
                    triangles.indices.push([first, first + 1, first + 2].into());
                    triangles.area_types.push(AreaType::NOT_WALKABLE);
                }
            }
        }
        let player = cave.generator().recipe().player;
        let config = ConfigBuilder {
            agent_radius: player.radius,
            agent_height: player.height,
            // Any less, and slopes that the player walks are taken for ledges.
            walkable_climb: player.height / 3.0,
            walkable_slope_angle: player.max_slope.to_radians(),
            // Coarser than its default of 3, and so quicker.
            cell_size_fraction: 2.0,
            aabb: triangles.compute_aabb().expect("the tile has a floor"),
            ..ConfigBuilder::default()
        };
        Self { triangles, config: config.build() }
    }

    /// It fails on a few tiles, late in the work.
    pub fn build(&mut self) -> Result<(PolygonNavmesh, DetailNavmesh), Box<dyn std::error::Error>> {
        let Self { triangles, config } = self;
        let (climb, height) = (config.walkable_climb, config.walkable_height);
        triangles.mark_walkable_triangles(config.walkable_slope_angle);
        let mut spans = HeightfieldBuilder {
            aabb: config.aabb,
            cell_size: config.cell_size,
            cell_height: config.cell_height,
        }
        .build()?;
        spans.rasterize_triangles(triangles, climb)?;
        spans.filter_low_hanging_walkable_obstacles(climb);
        spans.filter_ledge_spans(height, climb);
        spans.filter_walkable_low_height_spans(height);
        let mut floors = spans.into_compact(height, climb)?;
        floors.erode_walkable_area(config.walkable_radius);
        floors.build_distance_field();
        floors.build_regions(0, config.min_region_area, config.merge_region_area)?;
        let outlines =
            floors.build_contours(config.max_simplification_error, config.max_edge_len, config.contour_flags);
        let polygons = outlines.into_polygon_mesh(config.max_vertices_per_polygon)?;
        let detail = DetailNavmesh::new(
            &polygons,
            &floors,
            config.detail_sample_dist,
            config.detail_sample_max_error,
        )?;
        Ok((polygons, detail))
    }
}
