//! Splits RON into tokens, so that brackets and names are never looked for in strings or comments.

use std::ops::Range;

/// A name, a number, a quoted literal or one mark of punctuation.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    /// In bytes from the start of the text.
    pub start: usize,
    pub text: &'a str,
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_name(&self) -> bool {
        self.text.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && self.text.chars().all(is_in_word)
    }

    pub fn opens(&self) -> bool {
        matches!(self.text, "(" | "[" | "{")
    }

    pub fn closes(&self) -> bool {
        matches!(self.text, ")" | "]" | "}")
    }
}

/// Any text can be split. A string or a comment that is never closed runs to the end.
pub(super) fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        if first.is_whitespace() {
            start += first.len_utf8();
        } else if rest.starts_with("//") {
            start += rest.find('\n').unwrap_or(rest.len());
        } else if rest.starts_with("/*") {
            start += block_comment_length(rest);
        } else {
            let length = token_length(rest, first);
            tokens.push(Token { start, text: &rest[..length] });
            start += length;
        }
    }
    tokens
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "_.".contains(letter)
}

fn token_length(text: &str, first: char) -> usize {
    if first == '"' || first == '\'' {
        let mut is_escaped = false;
        let end = text[1..].find(|letter| {
            let is_end = letter == first && !is_escaped;
            is_escaped = letter == '\\' && !is_escaped;
            is_end
        });
        return end.map_or(text.len(), |end| end + 2);
    }
    let after_word = text.trim_start_matches(is_in_word);
    let word = &text[..text.len() - after_word.len()];
    if matches!(word, "r" | "br")
        && let Some(inside) = after_word.trim_start_matches('#').strip_prefix('"')
    {
        // A raw string ends with as many hashes as it began with.
        let end = format!("\"{}", "#".repeat(after_word.len() - inside.len() - 1));
        return text.len() - inside.split_once(&end).map_or(0, |(_, after)| after.len());
    }
    word.len().max(first.len_utf8())
}

/// Block comments nest.
fn block_comment_length(text: &str) -> usize {
    let (mut depth, mut length) = (1, 2);
    while depth > 0 && length < text.len() {
        match text.as_bytes()[length..] {
            [b'/', b'*', ..] => (depth, length) = (depth + 1, length + 2),
            [b'*', b'/', ..] => (depth, length) = (depth - 1, length + 2),
            _ => length += 1,
        }
    }
    length
}
