//! Rewrites the spellings that we accept into the one dialect that the parser is set to.
//!
//! `ron` reads either the standard `Some((a: 1))` or the shorter `Some(a: 1)`, but never both. It is set
//! to the shorter, and the extra brackets are blanked. Every rewrite keeps the text's length, so that an
//! error's line and column are those of the file.

use std::ops::Range;

use ron::error::Error;

use super::tokens::{Token, tokens};

/// The text with the fault at byte `at` mended, and any like it. `None` if it is a true fault.
pub(super) fn respell(text: &str, fault: &Error, at: usize) -> Option<String> {
    let tokens = tokens(text);
    let changes = Some(drop_wrappers(&tokens, fault, at))
        .filter(|changes| !changes.is_empty())
        .or_else(|| correct_word(&tokens, fault, at))?;
    let mut text = text.to_owned();
    for Change { span, to } in changes {
        let width = span.len();
        text.replace_range(span, &format!("{to}{}", " ".repeat(width - to.len())));
    }
    Some(text)
}

/// `to` is never longer than `span`.
struct Change<'a> {
    span: Range<usize>,
    to: &'a str,
}

/// A name and its round brackets. The name is missing from `(a: 1)`.
#[derive(Clone, Copy)]
struct Group<'a> {
    name: Option<Token<'a>>,
    open: Token<'a>,
    close: Token<'a>,
}

/// A named group that holds one other group and nothing else: `Some((a: 1))` or `Custom(Colors(a: 1))`.
struct Wrapper<'a> {
    outer: Group<'a>,
    inner: Group<'a>,
    /// Between the two closing brackets.
    comma: Option<Token<'a>>,
}

impl<'a> Wrapper<'a> {
    fn names(&self) -> [Option<&'a str>; 2] {
        [self.outer, self.inner].map(|group| group.name.map(|name| name.text))
    }

    /// `Some` is implied, so it can go whatever it holds. A variant stays, and takes the fields inside it.
    fn spare_group(&self) -> Group<'a> {
        if self.names()[0] == Some("Some") { self.outer } else { self.inner }
    }
}

fn wrappers<'a>(tokens: &[Token<'a>]) -> Vec<Wrapper<'a>> {
    let (mut unclosed, mut close_of) = (Vec::new(), vec![None; tokens.len()]);
    for (index, token) in tokens.iter().enumerate() {
        if token.opens() {
            unclosed.push(index);
        } else if token.closes()
            && let Some(open) = unclosed.pop()
        {
            close_of[open] = Some(index).filter(|_| (tokens[open].text, token.text) == ("(", ")"));
        }
    }
    // The group that starts at a token, and the index of its closing bracket.
    let group = |first: usize| {
        let name = tokens.get(first).copied().filter(Token::is_name);
        let open = first + usize::from(name.is_some());
        let close = (*close_of.get(open)?)?;
        Some((Group { name, open: tokens[open], close: tokens[close] }, close))
    };
    let wrapper = |first: usize| {
        let (outer, outer_close) = group(first).filter(|(outer, _)| outer.name.is_some())?;
        let (inner, inner_close) = group(first + 2)?;
        let comma = Some(tokens[inner_close + 1]).filter(|next| next.text == ",");
        (inner_close + 1 + usize::from(comma.is_some()) == outer_close).then_some(Wrapper {
            outer,
            inner,
            comma,
        })
    };
    (0..tokens.len()).filter_map(wrapper).collect()
}

fn drop_wrappers<'a>(tokens: &[Token<'a>], fault: &Error, at: usize) -> Vec<Change<'a>> {
    let wrappers = wrappers(tokens);
    // In `Outer(Inner(..))`, `Inner` may be a variant, which must stay. If the parser stopped at it while
    // looking for anything else, it is a struct's name.
    let stopped_at = |wrapper: &&Wrapper| {
        !matches!(fault, Error::NoSuchEnumVariant { .. })
            && wrapper.inner.name.is_some_and(|name| (name.start..=wrapper.inner.open.start).contains(&at))
    };
    let with_struct_name = wrappers.iter().find(stopped_at).map(Wrapper::names);
    let spare = wrappers.iter().filter(|wrapper| {
        let names = wrapper.names();
        matches!(names, [Some("Some"), _] | [_, None]) || Some(names) == with_struct_name
    });
    let blanked = spare.flat_map(|wrapper| {
        let Group { name, open, close } = wrapper.spare_group();
        [name, Some(open), Some(close), wrapper.comma]
    });
    blanked.flatten().map(|token| Change { span: token.span(), to: "" }).collect()
}

/// Mends the word at the fault, if only its letter case or a needless `.0` is wrong.
fn correct_word<'a>(tokens: &[Token<'a>], fault: &Error, at: usize) -> Option<Vec<Change<'a>>> {
    let names = match fault {
        Error::NoSuchEnumVariant { expected, .. } | Error::NoSuchStructField { expected, .. } => *expected,
        _ => &["true", "false", "None", "Some"],
    };
    let correction = |word: &'a str| {
        let whole = word.trim_end_matches('0').strip_suffix('.').filter(|whole| whole.parse::<u64>().is_ok());
        whole.or(names.iter().copied().find(|name| name.eq_ignore_ascii_case(word) && *name != word))
    };
    let (index, to) = tokens
        .iter()
        .enumerate()
        .filter(|(_, token)| (token.start..=token.span().end).contains(&at))
        .find_map(|(index, token)| Some((index, correction(token.text)?)))?;
    // `FLOOR` is `floor` as a field, and `Floor` as a variant.
    let word_and_role =
        |index: usize| (tokens[index].text, tokens.get(index + 1).is_some_and(|next| next.text == ":"));
    // What comes before the fault has been read, and must stay as it is.
    let alike = (index..tokens.len()).filter(|&other| word_and_role(other) == word_and_role(index));
    Some(alike.map(|other| Change { span: tokens[other].span(), to }).collect())
}
