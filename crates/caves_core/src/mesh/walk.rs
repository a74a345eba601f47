//! The cells that a line passes through, in order. Lengths are in voxels.

use glam::{DVec3, IVec3, Vec3};

/// Distances along the line are in `f64`, so that each cell sees the same line however far it has come.
pub(super) struct Walk {
    pub cell: IVec3,
    /// How far along the line `cell` begins.
    pub entered: f64,
    first: IVec3,
    within: DVec3,
    heading: DVec3,
    step: IVec3,
    spacing: DVec3,
    next_face: DVec3,
}

impl Walk {
    /// From a point `within` the `first` cell, in a unit `direction`.
    #[inline(always)]
    pub fn new(first: IVec3, within: Vec3, direction: Vec3) -> Self {
        let (within, heading) = (within.as_dvec3(), direction.as_dvec3());
        let step = IVec3::select(heading.cmplt(DVec3::ZERO), IVec3::NEG_ONE, IVec3::ONE);
        let spacing = heading.abs().max(DVec3::splat(1e-30)).recip();
        let next_face = DVec3::select(heading.cmplt(DVec3::ZERO), within, 1.0 - within) * spacing;
        Self { cell: first, entered: 0.0, first, within, heading, step, spacing, next_face }
    }

    /// Where the line enters the cell, from the cell's lowest corner.
    #[inline(always)]
    pub fn entry(&self) -> Vec3 {
        (self.within + self.heading * self.entered - (self.cell - self.first).as_dvec3()).as_vec3()
    }

    /// How far along the line the cell ends.
    #[inline(always)]
    pub fn exit(&self) -> f64 {
        self.next_face.min_element()
    }

    #[inline(always)]
    pub fn advance(&mut self) {
        self.entered = self.exit();
        let crossed = self.next_face.cmple(DVec3::splat(self.entered));
        self.cell += IVec3::select(crossed, self.step, IVec3::ZERO);
        self.next_face += DVec3::select(crossed, self.spacing, DVec3::ZERO);
    }
}
