//! What goes round a save's body: a name, a version, a length and a checksum.

use twox_hash::XxHash3_64;

use super::{LoadError, wire::Save};

/// The format that this release writes. It reads this one and all before it.
pub const FORMAT_VERSION: u32 = 1;
const MAGIC: &[u8; 8] = b"CAVESAVE";
pub(super) const HEADER_BYTES: usize = 20;
const CHECKSUM_BYTES: usize = 8;

pub(super) fn seal(save: &Save) -> Vec<u8> {
    let header = [&MAGIC[..], &FORMAT_VERSION.to_le_bytes(), &[0; 8]].concat();
    let mut bytes = postcard::to_io(save, header).expect("a save is plain data");
    let length = (bytes.len() + CHECKSUM_BYTES) as u64;
    bytes[12..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());
    bytes.extend(XxHash3_64::oneshot(&bytes).to_le_bytes());
    bytes
}

/// The length of the whole save that `bytes` start, by its header.
pub(super) fn stated_length(bytes: &[u8]) -> Result<u64, LoadError> {
    if !bytes.iter().zip(MAGIC).all(|(found, expected)| found == expected) {
        return Err(LoadError::NotASave);
    }
    let least = (HEADER_BYTES + CHECKSUM_BYTES) as u64;
    let header = bytes.get(..HEADER_BYTES);
    let header = header.ok_or(LoadError::Truncated { found: bytes.len() as u64, expected: least })?;
    let number = |bytes: &[u8]| bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte));
    match (number(&header[8..12]) as u32, number(&header[12..])) {
        (version, _) if version > FORMAT_VERSION => Err(LoadError::Newer { version }),
        (1.., length) if length >= least => Ok(length),
        _ => Err(LoadError::Damaged),
    }
}

pub(super) fn unseal(bytes: &[u8]) -> Result<Save, LoadError> {
    let (found, expected) = (bytes.len() as u64, stated_length(bytes)?);
    if found < expected {
        return Err(LoadError::Truncated { found, expected });
    }
    let (sealed, checksum) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
    if found > expected || XxHash3_64::oneshot(sealed).to_le_bytes() != checksum {
        return Err(LoadError::Damaged);
    }
    match postcard::take_from_bytes(&sealed[HEADER_BYTES..]) {
        Ok((save, [])) => Ok(save),
        Ok((_, rest)) => Err(LoadError::invalid("the number of bytes after the body", rest.len())),
        Err(error) => Err(LoadError::invalid("the body", format_args!("unreadable ({error})"))),
    }
}
