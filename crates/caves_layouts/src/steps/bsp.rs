use caves_seed::Rng;
use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::floor_plan::{FloorPlan, random_room};
use crate::{BadSetting, Bounds, Canvas, CellRect, Step};

/// Binary space partition: cuts the map into leaves, puts a room in each, and joins the two sides
/// of every cut by an L-shaped corridor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bsp {
    /// The shortest side of a leaf, in cells: from 3 (rising to 8 on the largest map) to the room
    /// inside the border. Anything twice as long is cut.
    pub min_leaf: u32,
    /// The shortest side of a room, in cells: from 1 to `min_leaf - 2`, as a leaf keeps a wall all round.
    pub min_room: u32,
    /// A part whose sides differ by more than this ratio is cut across the longer; others either
    /// way. From 1 to 16.
    pub max_aspect: f32,
    /// From 1 to 16 cells.
    pub corridor_width: u32,
}

impl Default for Bsp {
    fn default() -> Self {
        Self { min_leaf: 12, min_room: 5, max_aspect: 1.25, corridor_width: 1 }
    }
}

/// About the most rooms a step may plan, which bounds the memory they take.
const MAX_LEAVES: u32 = 1 << 18;

impl Bsp {
    fn partition(&self, part: CellRect, plan: &mut FloorPlan, rng: &mut Rng) {
        let Some(axis) = self.axis_to_cut(part.size(), rng) else {
            return plan.rooms.push(random_room(part.grown(-1), self.min_room..=u32::MAX, rng));
        };
        let cut = rng.within(part.min[axis] + self.min_leaf as i32..=part.max[axis] - self.min_leaf as i32);
        let (mut low, mut high, mut crossing) = (part, part, part.center());
        (low.max[axis], high.min[axis], crossing[axis]) = (cut, cut, cut);
        // Joining the rooms nearest one point of the cut keeps corridors short at every level.
        let ends = [low, high].map(|half| {
            let first = plan.rooms.len();
            self.partition(half, plan, rng);
            let centers = plan.rooms[first..].iter().map(|room| room.center());
            centers.min_by_key(|center| center.distance_squared(crossing)).expect("every part has a room")
        });
        plan.corridors.push(ends);
    }

    fn axis_to_cut(&self, size: IVec2, rng: &mut Rng) -> Option<usize> {
        let longer = usize::from(size.y > size.x);
        let can_cut = |axis: usize| size[axis] >= 2 * self.min_leaf as i32;
        let squarish = size.max_element() as f32 <= size.min_element() as f32 * self.max_aspect;
        can_cut(longer).then(|| if squarish && can_cut(1 - longer) { rng.below(2) } else { longer })
    }
}

impl Step for Bsp {
    fn validate(&self, bounds: Bounds) -> Result<(), BadSetting> {
        bounds.check_fits("min_leaf", self.min_leaf)?;
        let smallest = (bounds.size().element_product() / MAX_LEAVES).isqrt().max(3);
        BadSetting::unless_within("min_leaf", self.min_leaf, smallest..=4096)?;
        BadSetting::unless_within("min_room", self.min_room, 1..=self.min_leaf - 2)?;
        BadSetting::unless_within("max_aspect", self.max_aspect, 1.0..=16.0)?;
        bounds.check_passage("corridor_width", self.corridor_width)
    }

    fn apply(&self, canvas: &mut Canvas, rng: &mut Rng) {
        let mut plan = FloorPlan::default();
        self.partition(canvas.bounds().interior(), &mut plan, rng);
        plan.carve(canvas, self.corridor_width, rng);
    }
}
