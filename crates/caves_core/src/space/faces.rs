//! The six faces of a sample, a chunk or a sector. Face `n` lies on axis `n / 2`, and the odd ones are high.

use glam::IVec3;

/// The steps to the six samples, chunks or sectors that share a face with one.
pub(crate) const FACE_STEPS: [IVec3; 6] =
    [IVec3::NEG_X, IVec3::X, IVec3::NEG_Y, IVec3::Y, IVec3::NEG_Z, IVec3::Z];

/// The steps from a cell's lowest corner to each of its eight, shortest first.
pub(crate) const CORNERS: [IVec3; 8] = [
    IVec3::ZERO,
    IVec3::X,
    IVec3::Y,
    IVec3::Z,
    IVec3::new(1, 1, 0),
    IVec3::new(1, 0, 1),
    IVec3::new(0, 1, 1),
    IVec3::ONE,
];

/// The faces whose bits are set in `faces`, each with the step through it.
pub(crate) fn faces_in(faces: u8) -> impl Iterator<Item = (usize, IVec3)> {
    FACE_STEPS.into_iter().enumerate().filter(move |(face, _)| faces >> face & 1 == 1)
}
