//! The shape of a piece of debris as a body: balls packed inside it. Positions are metres from its centre.
//!
//! A hull would overlap the rock that a hollow or bent piece was cut from, and throw it out. Balls that lie
//! inside the piece cannot, and each meets only the few triangles beside it.

use bevy::prelude::*;
use caves_core::Mesh;

// Lengths are in voxels.
/// How far a ball stays inside the surface. Bumps smaller than this do not limit its size.
const INSET: f32 = 0.1;
const LEAST_RADIUS: f32 = 0.2;
/// A larger ball would need colliders for rock that it never touches.
const MOST_RADIUS: f32 = 8.0;
/// Packing ends once no vertex is further than this from a ball.
const CLOSE_ENOUGH: f32 = 0.25;

const VERTICES_PER_BALL: usize = 16;
const FEWEST_BALLS: usize = 16;
const MOST_BALLS: usize = 128;
/// The most vertices at which a ball is tried.
const MOST_SITES: usize = 4096;
/// A frame packs as many balls as take this many looks at a vertex, and at least [`FEWEST_PER_FRAME`].
const LOOKS_PER_FRAME: usize = 65_536;
const FEWEST_PER_FRAME: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Ball {
    pub center: Vec3,
    pub radius: f32,
}

impl Ball {
    /// The smallest that holds both.
    pub fn merged(self, other: Self) -> Self {
        let (heading, apart) = (other.center - self.center).normalize_and_length();
        let (near, far) = ((-self.radius).min(apart - other.radius), self.radius.max(apart + other.radius));
        let heading = if apart > 0.0 { heading } else { Vec3::ZERO };
        Self { center: self.center + heading * near.midpoint(far), radius: (far - near) / 2.0 }
    }
}

/// A vertex at which a ball may touch the surface.
struct Site {
    position: Vec3,
    normal: Vec3,
    /// How far it is from the nearest ball.
    gap: f32,
}

/// On debris whose balls are being found. A large piece takes some frames, and the colliders round each
/// ball are built as it comes, so that no one frame has all the work.
#[derive(Component)]
pub(super) struct Packing {
    sites: Vec<Site>,
    balls: Vec<Ball>,
    voxel_size: f32,
}

impl Packing {
    pub fn new(mesh: &Mesh, voxel_size: f32) -> Self {
        let vertices =
            mesh.positions.iter().zip(&mesh.normals).step_by(mesh.positions.len() / MOST_SITES + 1);
        let sites =
            vertices.map(|(&at, &normal)| Site { position: at.into(), normal: normal.into(), gap: f32::MAX });
        Self { sites: sites.collect(), balls: Vec::new(), voxel_size }
    }

    pub fn balls(&self) -> &[Ball] {
        &self.balls
    }

    /// Does a frame's work, and gives whether that was the last. Each ball goes where the surface is
    /// furthest from those before it, so tips and corners come first.
    pub fn advance(&mut self, mesh: &Mesh) -> bool {
        let most = (mesh.positions.len() / VERTICES_PER_BALL).clamp(FEWEST_BALLS, MOST_BALLS);
        for _ in 0..(LOOKS_PER_FRAME / mesh.positions.len().max(1)).max(FEWEST_PER_FRAME) {
            let barest = self.sites.iter().max_by(|a, b| a.gap.total_cmp(&b.gap));
            let Some(site) = barest.filter(|site| site.gap > CLOSE_ENOUGH * self.voxel_size) else {
                return true;
            };
            let ball = largest_ball(mesh, site, self.voxel_size);
            for site in &mut self.sites {
                site.gap = site.gap.min(site.position.distance(ball.center) - ball.radius);
            }
            self.balls.push(ball);
            if self.balls.len() >= most {
                return true;
            }
        }
        false
    }
}

/// The largest ball that lies just under `site` and holds no vertex.
fn largest_ball(mesh: &Mesh, site: &Site, voxel_size: f32) -> Ball {
    let inset = INSET * voxel_size;
    // A centre `depth` under the site is `depth - inset` from a vertex when this equation holds.
    let depths = mesh.positions.iter().filter_map(|&vertex| {
        let offset = site.position - Vec3::from(vertex);
        let below = offset.dot(site.normal) - inset;
        (below > 0.0).then(|| (offset.length_squared() - inset * inset) / (2.0 * below))
    });
    let depth = depths.fold(MOST_RADIUS * voxel_size, f32::min).max(LEAST_RADIUS * voxel_size + inset);
    Ball { center: site.position - site.normal * depth, radius: depth - inset }
}
