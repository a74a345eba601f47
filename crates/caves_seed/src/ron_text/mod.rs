//! RON as people and programs write it.

mod error;
mod respell;
mod tokens;

pub use error::RonError;
use ron::{Options, extensions::Extensions, ser::PrettyConfig};
use serde::{Serialize, de::DeserializeOwned};

/// The largest description that [`from_ron`] reads, in bytes.
pub const MAX_RON_BYTES: usize = 512 * 1024;
const MAX_NESTING: usize = 32;
/// Each word that is respelled costs another parse. This bounds their total, in bytes.
const RESPELLING_BUDGET: usize = 32 * MAX_RON_BYTES;

fn options() -> Options {
    Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
        .with_recursion_limit(MAX_NESTING)
}

/// Reads UTF-8 RON, with or without a byte-order mark and with any line ending.
///
/// `Some((a: 1))` may be shortened to `Some(a: 1)` or `(a: 1)`, and `Variant((a: 1))` to `Variant(a: 1)`.
/// The names of fields and variants may be in any letter case, though quoted text is kept as it is. Whole
/// numbers may be written `8` or `8.0`.
pub fn from_ron<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, RonError> {
    if bytes.len() > MAX_RON_BYTES {
        return Err(RonError::TooLarge);
    }
    let written =
        str::from_utf8(bytes)?.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let (mut text, mut parsed) = (written.clone(), 0);
    loop {
        let fault = match options().from_str(&text) {
            Ok(value) => return Ok(value),
            Err(fault) => fault,
        };
        parsed += text.len();
        text = respell::respell(&text, &fault.code, error::offset(&text, fault.span.end))
            .filter(|_| parsed <= RESPELLING_BUDGET)
            .ok_or_else(|| error::describe(&written, &fault))?;
    }
}

/// Writes RON that [`from_ron`] reads back, in its shortest form.
pub fn to_ron<T: Serialize>(value: &T) -> Result<String, ron::Error> {
    let style = PrettyConfig::new().depth_limit(4).new_line("\n");
    Ok(options().to_string_pretty(value, style)? + "\n")
}

#[cfg(test)]
mod tests;
