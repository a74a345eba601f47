//! Reading the list, with errors that say which edit is at fault.

use std::fmt;

use anyhow::{Result, anyhow};
use serde::de::{Deserializer, SeqAccess, Visitor};

use super::Entry;

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Entry>> {
    let text = lower_case_but_names(str::from_utf8(bytes)?.trim_start_matches('\u{feff}'));
    let (mut parser, mut list) = (serde_json::Deserializer::from_str(&text), List::default());
    match parser.deserialize_seq(&mut list).and_then(|()| parser.end()) {
        Ok(()) => Ok(list.entries),
        Err(error) if list.is_open => {
            Err(explain(&text, error).context(format!("edit {}", list.entries.len() + 1)))
        }
        Err(error) => Err(explain(&text, error)),
    }
}

/// What has been read so far, which outlasts a failure.
#[derive(Default)]
struct List {
    entries: Vec<Entry>,
    /// Whether the parser is between its brackets.
    is_open: bool,
}

impl<'de> Visitor<'de> for &mut List {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of edits")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        self.is_open = true;
        while let Some(entry) = entries.next_element()? {
            self.entries.push(entry);
        }
        self.is_open = false;
        Ok(())
    }
}

/// Letter case does not matter, except in a string that is a field's value, such as a material's name.
fn lower_case_but_names(text: &str) -> String {
    let (mut is_quoted, mut is_escaped, mut is_name, mut last_mark) = (false, false, false, ' ');
    let convert = |letter: char| {
        if letter == '"' && !is_escaped {
            is_quoted = !is_quoted;
            is_name = is_quoted && last_mark == ':';
        }
        is_escaped = is_quoted && letter == '\\' && !is_escaped;
        if !letter.is_whitespace() {
            last_mark = letter;
        }
        if is_name { letter } else { letter.to_ascii_lowercase() }
    };
    text.chars().map(convert).collect()
}

/// The parser's own words for bad syntax, such as "expected ident", do not say what it met.
fn explain(text: &str, error: serde_json::Error) -> anyhow::Error {
    if error.is_data() {
        return error.into();
    }
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let excerpt: String =
        line[line.floor_char_boundary(error.column().saturating_sub(30))..].chars().take(50).collect();
    anyhow!(
        "{error}, in `{}`: edits are a list in plain JSON, which has no comments, NaN or Infinity",
        excerpt.trim().replace(char::is_control, " ")
    )
}
