use ron::{
    Options,
    error::{Error, SpannedError},
    extensions::Extensions,
    ser::PrettyConfig,
};
use serde::{Serialize, de::DeserializeOwned};

/// The largest description that [`from_ron`] reads, in bytes.
pub const MAX_RON_BYTES: usize = 512 * 1024;
const MAX_NESTING: usize = 32;
/// Each respelled name costs another parse. This bounds their total, in bytes.
const RESPELLING_BUDGET: usize = 16 * MAX_RON_BYTES;

/// Why a RON description could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RonError {
    /// It is longer than [`MAX_RON_BYTES`].
    #[error("the text is over the limit of {MAX_RON_BYTES} bytes")]
    TooLarge,
    /// It is in some other encoding.
    #[error("the text is not UTF-8: {0}")]
    NotUtf8(#[from] std::str::Utf8Error),
    /// It has a syntax error, an unknown name or a value of the wrong type.
    #[error("line {line}, column {column}: {cause}, in `{excerpt}`")]
    Invalid {
        /// Counted from 1.
        line: usize,
        /// Counted from 1, in characters.
        column: usize,
        /// What was wrong.
        cause: String,
        /// The text around the fault.
        excerpt: String,
    },
}

fn options() -> Options {
    Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
        .with_recursion_limit(MAX_NESTING)
}

/// Reads UTF-8 RON, with or without a byte-order mark and with any line ending. Names may be in any letter case,
/// and whole numbers may be written `8` or `8.0`.
pub fn from_ron<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, RonError> {
    if bytes.len() > MAX_RON_BYTES {
        return Err(RonError::TooLarge);
    }
    let mut text =
        str::from_utf8(bytes)?.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let mut parsed = 0;
    loop {
        let error = match options().from_str(&text) {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        parsed += text.len();
        if parsed > RESPELLING_BUDGET || respell(&mut text, &error).is_none() {
            return Err(describe(&text, &error));
        }
    }
}

/// Writes RON that [`from_ron`] reads back.
pub fn to_ron<T: Serialize>(value: &T) -> Result<String, ron::Error> {
    let style = PrettyConfig::new().depth_limit(4).new_line("\n");
    Ok(options().to_string_pretty(value, style)? + "\n")
}

/// Corrects the word that `error` points at, if only its letter case or a needless `.0` is wrong.
fn respell(text: &mut String, error: &SpannedError) -> Option<()> {
    let end = error.span.end;
    let line_start: usize = text.split_inclusive('\n').take(end.line - 1).map(str::len).sum();
    let at = line_start + text[line_start..].chars().take(end.col - 1).map(char::len_utf8).sum::<usize>();
    let in_word = |letter: char| letter.is_ascii_alphanumeric() || "_.".contains(letter);
    let word =
        text[..at].trim_end_matches(in_word).len()..text.len() - text[at..].trim_start_matches(in_word).len();
    let found = &text[word.clone()];
    let names = match &error.code {
        Error::NoSuchEnumVariant { expected, .. } | Error::NoSuchStructField { expected, .. } => *expected,
        _ => &["true", "false", "None", "Some"],
    };
    let whole = found
        .split_once('.')
        .filter(|(whole, rest)| whole.parse::<u64>().is_ok() && rest.bytes().all(|digit| digit == b'0'));
    let right = whole
        .map(|parts| parts.0)
        .or(names.iter().copied().find(|name| name.eq_ignore_ascii_case(found) && *name != found))?
        .to_owned();
    text.replace_range(word, &right);
    Some(())
}

fn describe(text: &str, error: &SpannedError) -> RonError {
    let at = error.span.end;
    let line = text.lines().nth(at.line - 1).unwrap_or_default();
    let excerpt: String = line.chars().skip(at.col.saturating_sub(60)).take(90).collect();
    RonError::Invalid {
        line: at.line,
        column: at.col,
        cause: error.code.to_string().replace(char::is_control, " "),
        excerpt: excerpt.trim().replace(char::is_control, " "),
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Kind {
        Auto,
        Fixed(f32),
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        name: String,
        kind: Kind,
    }

    #[test]
    fn text_as_people_save_it_reads_like_clean_text() {
        let clean = Sample { name: "é FIXED".into(), kind: Kind::Fixed(8.0) };
        let typed = "\u{feff}\r\n(\r\n\tName: \"é FIXED\", KIND: FIXED(8),\r\n)\r\n\r\n";
        assert_eq!(from_ron::<Sample>(to_ron(&clean).unwrap().as_bytes()).as_ref(), Ok(&clean));
        assert_eq!(from_ron(typed.as_bytes()), Ok(clean));
    }

    #[test]
    fn a_fault_is_named_with_its_line_and_text() {
        let message = from_ron::<Sample>(b"(\nname: \"a\",\nknid: Auto)").unwrap_err().to_string();
        assert!(message.contains("line 3") && message.contains("knid: Auto"), "{message}");
    }

    #[test]
    fn deep_nesting_and_huge_text_are_refused() {
        assert!(from_ron::<ron::Value>(&[b'['; 100_000]).is_err());
        assert_eq!(from_ron::<Sample>(&vec![b' '; MAX_RON_BYTES + 1]), Err(RonError::TooLarge));
    }
}
