//! NumPy's array format, version 1.0.

use std::io::{self, Write};

use caves_core::{CHUNK_SIZE, GridBox, glam::IVec3, tools::TooManySamples};

/// Writes a byte for each sample of `area` as `uint8`, indexed `[z][y][x]`. It asks `bytes_of` for a slab
/// at a time.
pub fn write(
    file: &mut dyn Write,
    area: GridBox,
    bytes_of: impl Fn(GridBox) -> Result<Vec<u8>, TooManySamples>,
) -> io::Result<()> {
    let size = area.size();
    let header = format!(
        "{{'descr': '|u1', 'fortran_order': False, 'shape': ({}, {}, {}), }}",
        size.z, size.y, size.x
    );
    // The format wants the data to start at a multiple of 64 bytes: 10 + 117 + 1 here.
    file.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(file, "{header:117}")?;
    for z in (area.min.z..=area.max.z).step_by(CHUNK_SIZE as usize) {
        let slab = GridBox::sized(area.min.with_z(z), IVec3 { z: CHUNK_SIZE, ..size });
        file.write_all(&bytes_of(slab.overlap(area)).map_err(std::io::Error::other)?)?;
    }
    Ok(())
}
