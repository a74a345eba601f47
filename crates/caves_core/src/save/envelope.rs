//! What goes round a save's body: a name, a version, a length and a checksum.

use twox_hash::XxHash3_64;

use super::LoadError;

/// The format that this release writes. It reads this one and all before it.
pub const FORMAT_VERSION: u32 = 2;
const MAGIC: &[u8; 8] = b"CAVESAVE";
pub(super) const HEADER_BYTES: usize = 20;
const CHECKSUM_BYTES: usize = 8;

/// A whole save, round the body that `write` appends.
pub(super) fn seal(write: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = [&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), &[0; 8]].concat();
    write(&mut bytes);
    let length = (bytes.len() + CHECKSUM_BYTES) as u64;
    bytes[12..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());
    bytes.extend(XxHash3_64::oneshot(&bytes).to_le_bytes());
    bytes
}

/// The format and the whole length of the save that `bytes` start.
pub(super) fn header(bytes: &[u8]) -> Result<(u32, u64), LoadError> {
    if !bytes.iter().zip(MAGIC).all(|(found, expected)| found == expected) {
        return Err(LoadError::NotASave);
    }
    let least = (HEADER_BYTES + CHECKSUM_BYTES) as u64;
    let header = bytes.get(..HEADER_BYTES);
    let header = header.ok_or(LoadError::Truncated { found: bytes.len() as u64, expected: least })?;
    let number = |bytes: &[u8]| bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte));
    match (number(&header[8..12]) as u32, number(&header[12..])) {
        (version, _) if version > FORMAT_VERSION => Err(LoadError::Newer { version }),
        (version @ 1.., length) if length >= least => Ok((version, length)),
        _ => Err(LoadError::Damaged),
    }
}

/// The format and the body of a save that is whole.
pub(super) fn unseal(bytes: &[u8]) -> Result<(u32, &[u8]), LoadError> {
    let (found, (version, expected)) = (bytes.len() as u64, header(bytes)?);
    if found < expected {
        return Err(LoadError::Truncated { found, expected });
    }
    let (sealed, checksum) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
    if found > expected || XxHash3_64::oneshot(sealed).to_le_bytes() != checksum {
        return Err(LoadError::Damaged);
    }
    Ok((version, &sealed[HEADER_BYTES..]))
}
