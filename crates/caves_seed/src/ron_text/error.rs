//! Says where a text is wrong, and why.

use ron::error::{Error, Position, SpannedError};

use super::{MAX_NESTING, MAX_RON_BYTES, tokens::tokens};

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
        /// What was wrong, after the field that it is in, such as `levels[0].worms`.
        cause: String,
        /// The text around the fault.
        excerpt: String,
    },
}

/// The byte that `position` names.
pub(super) fn offset(text: &str, position: Position) -> usize {
    let line_start: usize = text.split_inclusive('\n').take(position.line - 1).map(str::len).sum();
    line_start + text[line_start..].chars().take(position.col - 1).map(char::len_utf8).sum::<usize>()
}

pub(super) fn describe(text: &str, error: &SpannedError) -> RonError {
    let at = error.span.end;
    let line = text.lines().nth(at.line - 1).unwrap_or_default();
    let excerpt: String = line.chars().skip(at.col.saturating_sub(60)).take(90).collect();
    let (before, after) = text.split_at(offset(text, at));
    // Word processors and web pages put in curly quotes and no-break spaces, which look right.
    let lookalike = after.chars().next().filter(|letter| !letter.is_ascii() && !letter.is_alphanumeric());
    let reason = match &error.code {
        _ if tokens(text).is_empty() => "The text is empty; `()` leaves everything at its default".into(),
        _ if let Some(letter) = lookalike => {
            format!("Unexpected {}; use a plain space, quote or minus sign", letter.escape_unicode())
        }
        Error::ExpectedStructLike => "Expected values in round brackets; a range is `(least, most)`".into(),
        Error::ExpectedIdentifier => {
            "Expected the name of a field, or of a choice such as `Fixed(0.3)`".into()
        }
        other => other.to_string(),
    };
    let field = field_at(before);
    let cause = if field.is_empty() { reason } else { format!("{field}: {reason}") };
    RonError::Invalid {
        line: at.line,
        column: at.col,
        cause: cause.replace(char::is_control, " "),
        excerpt: excerpt.trim().replace(char::is_control, " "),
    }
}

/// The field in which `text` ends, such as `levels[0].worms.radius`.
fn field_at(text: &str) -> String {
    enum Place<'a> {
        Field(Option<&'a str>),
        Item(usize),
    }
    let (mut places, mut previous) = (Vec::new(), None);
    for token in tokens(text) {
        match (token.text, places.last_mut()) {
            ("[", _) => places.push(Place::Item(0)),
            _ if token.opens() => places.push(Place::Field(None)),
            _ if token.closes() => _ = places.pop(),
            (",", Some(Place::Item(index))) => *index += 1,
            (",", Some(Place::Field(name))) => *name = None,
            (":", Some(Place::Field(name))) => *name = previous,
            _ => {}
        }
        previous = token.is_name().then_some(token.text);
    }
    let parts = places.iter().take(MAX_NESTING).map(|place| match place {
        Place::Field(name) => name.map(|name| format!(".{name}")).unwrap_or_default(),
        Place::Item(index) => format!("[{index}]"),
    });
    parts.collect::<String>().trim_start_matches('.').into()
}
