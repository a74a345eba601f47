//! FastNoise2's fBm simplex, whose defaults are three octaves, gain 0.5 and lacunarity 2.

use std::ffi::{CStr, c_void};

use caves_core::{glam::IVec3, tools::SimdLimit};
use fastnoise2_sys::*;

/// One instruction set, as each side names it.
pub struct Instructions {
    pub name: &'static str,
    pub limit: SimdLimit,
    /// For the command's `--simd`.
    pub option: &'static str,
    /// For [`Fbm::new`].
    pub level: u32,
}

pub const INSTRUCTIONS: [Instructions; 2] = [
    Instructions { name: "best instruction set", limit: SimdLimit::Best, option: "best", level: 0 },
    Instructions { name: "AVX2", limit: SimdLimit::Avx2, option: "avx2", level: 1 << 8 },
];

pub struct Fbm(*mut c_void);

impl Fbm {
    pub fn new(level: u32) -> Self {
        // SAFETY: ids are below the count, names are static C strings, and nodes are never freed.
        unsafe {
            let node = |name: &CStr| {
                let id = (0..fnGetMetadataCount()).find(|&id| CStr::from_ptr(fnGetMetadataName(id)) == name);
                fnNewFromMetadata(id.expect("FastNoise2 has that node"), level)
            };
            let fbm = node(c"FractalFBm");
            assert!(fnSetNodeLookup(fbm, 0, node(c"Simplex")));
            Self(fbm)
        }
    }

    /// It is not charged for stretching y, which would take it another node.
    pub fn fill(&self, out: &mut [f32], size: IVec3, seed: u64) {
        assert_eq!(out.len(), size.element_product() as usize);
        // SAFETY: `out` has room for the grid.
        unsafe {
            fnGenUniformGrid3D(
                self.0,
                out.as_mut_ptr(),
                0,
                0,
                0,
                size.x,
                size.y,
                size.z,
                1.0 / 64.0,
                seed as i32,
                std::ptr::null_mut(),
            )
        }
    }
}
