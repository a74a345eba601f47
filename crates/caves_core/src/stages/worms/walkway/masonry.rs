//! Builds walkways into the field: rock under their floors, and air over them.

use caves_seed::Seed;
use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};

use super::Gauge;
use crate::{
    draft::Draft,
    field::{Columns, Field, Stroke},
    navigate::Column,
    space::greater,
    stages::worms::Sway,
};

/// A walkway's cross-section at one point. In metres.
#[derive(Clone, Copy)]
pub(in crate::stages) struct Post {
    floor: Vec3,
    half_width: f32,
    /// From the floor up to the middle of the arch.
    spring: f32,
    /// How far down the rock under the floor reaches.
    keel: f32,
}

impl Post {
    /// One that depends on nothing round it, so that two sectors can agree on it.
    pub fn plain(gauge: &Gauge, floor: Vec3, half_width: f32) -> Self {
        Self { floor, half_width, spring: gauge.spring, keel: half_width }
    }
}

/// Posts that suit the rock round them: a ramp reaches down to a floor that is near, and a bridge
/// thickens like an arch towards its ends.
pub(super) fn natural_posts(draft: &Draft, gauge: &Gauge, floors: &[Vec3], seed: Seed) -> Vec<Post> {
    let (sway, mut rng) = (Sway::new(seed, draft.biome(|biome| biome.worms.wavelength)), seed.rng());
    let voxel = draft.voxel_size;
    let mut posts = Vec::new();
    let mut spans = Vec::new();
    for (n, &floor) in floors.iter().enumerate() {
        let share = 0.5 + sway.at(3, 2.0 * n as f32 * gauge.step) + rng.between(-0.25, 0.25);
        let half_width = gauge.narrow.lerp(gauge.wide, share.clamp(0.0, 1.0));
        let ground =
            Column::new(&draft.field, floor).floor(gauge.storey, 0.0).map(|ground| floor.y - ground.height);
        let keel =
            (gauge.narrow * rng.between(0.9, 1.2)).max(ground.map_or(0.0, |drop| 1.2 * drop + 2.0 * voxel));
        posts.push(Post {
            floor,
            half_width,
            spring: gauge.spring + gauge.wide * rng.between(0.0, 0.2),
            keel,
        });
        spans.push(ground.is_none() && draft.depth(floor) < 0.0);
    }
    for n in (0..posts.len()).filter(|&n| spans[n]) {
        let to_support = (1..6)
            .find(|&gap| [n.saturating_sub(gap), n + gap].iter().any(|&n| spans.get(n) == Some(&false)));
        posts[n].keel += to_support.map_or(0.0, |gap| 1.6 * gauge.narrow / gap as f32);
    }
    posts
}

/// Adds the rock under a walkway.
pub(in crate::stages) fn support(field: &mut Field, posts: &[Post]) {
    let verge = 0.8 * field.grid.voxel_size;
    let flare = move |half_width: f32, keel: f32| half_width + verge + 0.3 * (keel - half_width).max(0.0);
    let bounds = |span: &Span| {
        let keel = span.greatest(|post| post.keel);
        span.bounds(flare(span.greatest(|post| post.half_width), keel), keel, 0.0)
    };
    columns(field, posts, |post| post.keel, bounds).sculpt(
        field,
        Stroke::FILL,
        #[inline(always)]
        move |[aside, floor, upright, half_width, keel], y| {
            let (above, radii) = (y - floor, Vec2::new(flare(half_width, keel), keel));
            let hull = (Vec2::new(aside, above) / radii).length() - 1.0;
            rounded(hull * -greater(-radii.x, -radii.y), above * upright, 0.5 * half_width)
        },
    );
}

/// Clears the air over a walkway.
pub(in crate::stages) fn clear(field: &mut Field, posts: &[Post]) {
    let bounds = |span: &Span| {
        let half_width = span.greatest(|post| post.half_width);
        span.bounds(half_width, 0.0, span.greatest(|post| post.spring) + half_width)
    };
    columns(field, posts, |post| post.spring, bounds).sculpt(
        field,
        Stroke::CARVE,
        #[inline(always)]
        |[aside, floor, upright, half_width, spring], y| {
            let above = y - floor;
            let arch = Vec2::new(aside, greater(above - spring, 0.0)).length() - half_width;
            // The floor curves up into the walls.
            rounded(arch, -above * upright, 0.4 * half_width)
        },
    );
}

/// The columns of each span within its `bounds`. Each has its distance aside, the height of the floor, the
/// cosine of its slope, the half-width, and the `height` that the posts give.
fn columns(
    field: &Field,
    posts: &[Post],
    height: fn(&Post) -> f32,
    bounds: impl Fn(&Span) -> (Vec3, Vec3),
) -> Columns<5> {
    let mut columns = Columns::new(field);
    for span in spans(posts) {
        let ([start, end], heights) = (span.ends, span.ends.each_ref().map(height));
        columns.add(
            field.reach(bounds(&span)),
            #[inline(always)]
            move |column| span.owns(column),
            #[inline(always)]
            move |column| {
                let share = span.share(column);
                [
                    span.aside(column),
                    f32::lerp(start.floor.y, end.floor.y, share),
                    span.upright,
                    f32::lerp(start.half_width, end.half_width, share),
                    f32::lerp(heights[0], heights[1], share),
                ]
            },
        );
    }
    columns
}

/// The distance to where two solids overlap, with the edge between them rounded off by `radius`.
#[inline(always)]
fn rounded(a: f32, b: f32, radius: f32) -> f32 {
    let (a, b) = (a + radius, b + radius);
    Vec2::new(greater(a, 0.0), greater(b, 0.0)).length() - greater(-greater(a, b), 0.0) - radius
}

/// The stretch between two posts. Neighbours are mitred, so each sample belongs to one and the floor
/// twists round a bend with no step.
#[derive(Clone, Copy)]
struct Span {
    ends: [Post; 2],
    /// Across the mitre at each end, forwards.
    mitres: [Vec2; 2],
    /// How far past each mitre it reaches: nowhere, or without limit where it is the walkway's round end.
    overhangs: [f32; 2],
    per_metre: Vec2,
    /// The cosine of its slope.
    upright: f32,
}

/// A single post makes a round room.
fn spans(posts: &[Post]) -> impl Iterator<Item = Span> {
    let last = posts.len() - 1;
    let run = move |n: usize| (posts[(n + 1).min(last)].floor - posts[n].floor).xz();
    let mitre = move |n: usize| {
        (run(n.saturating_sub(1)).normalize_or_zero() + run(n).normalize_or_zero()).normalize_or(Vec2::X)
    };
    (0..last.max(1)).map(move |n| {
        let next = (n + 1).min(last);
        Span {
            ends: [posts[n], posts[next]],
            mitres: [mitre(n), mitre(next)],
            overhangs: [n == 0, next == last].map(|is_end| if is_end { f32::MAX } else { 0.0 }),
            per_metre: run(n) / run(n).length_squared().max(1e-6),
            upright: (posts[next].floor - posts[n].floor).normalize_or(Vec3::X).xz().length(),
        }
    })
}

impl Span {
    fn greatest(&self, measure: impl Fn(&Post) -> f32) -> f32 {
        measure(&self.ends[0]).max(measure(&self.ends[1]))
    }

    fn bounds(&self, aside: f32, below: f32, above: f32) -> (Vec3, Vec3) {
        let [start, end] = self.ends.map(|post| post.floor);
        (start.min(end) - Vec3::new(aside, below, aside), start.max(end) + Vec3::new(aside, above, aside))
    }

    /// How far a column is past the first mitre, and short of the second.
    #[inline(always)]
    fn between(&self, column: Vec2) -> (f32, f32) {
        let [start, end] = &self.ends;
        ((column - start.floor.xz()).dot(self.mitres[0]), (end.floor.xz() - column).dot(self.mitres[1]))
    }

    #[inline(always)]
    fn owns(&self, column: Vec2) -> bool {
        let (past, short) = self.between(column);
        (past >= -self.overhangs[0]) & (short >= -self.overhangs[1])
    }

    /// How far a column is from the first post to the second, from 0 to 1.
    #[inline(always)]
    fn share(&self, column: Vec2) -> f32 {
        let (past, short) = self.between(column);
        unit(past / greater(past + short, 1e-6))
    }

    #[inline(always)]
    fn aside(&self, column: Vec2) -> f32 {
        let (start, end) = (self.ends[0].floor.xz(), self.ends[1].floor.xz());
        (column - start).distance((end - start) * unit((column - start).dot(self.per_metre)))
    }
}

#[inline(always)]
fn unit(share: f32) -> f32 {
    -greater(-greater(share, 0.0), -1.0)
}
