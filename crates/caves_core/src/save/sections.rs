//! Tagged sections: four letters, a length in four bytes, and then a value in postcard or more sections.

use serde::{Deserialize, Serialize};

use super::LoadError;
use crate::store::codec::{Invalid, require};

pub(super) type Tag = &'static [u8; 4];

/// Appends sections.
pub(super) struct Writer<'a>(pub &'a mut Vec<u8>);

impl Writer<'_> {
    /// A section that holds whatever sections `write` adds.
    pub fn nest(&mut self, tag: Tag, write: impl FnOnce(&mut Self)) {
        self.0.extend([*tag, [0; 4]].as_flattened());
        let start = self.0.len();
        write(self);
        let length = u32::try_from(self.0.len() - start).expect("the largest sector is under 200 MB");
        self.0[start - 4..start].copy_from_slice(&length.to_le_bytes());
    }

    pub fn value(&mut self, tag: Tag, value: &impl Serialize) {
        self.nest(tag, |writer| _ = postcard::to_io(value, &mut writer.0).expect("a save is plain data"));
    }

    /// An empty list is left out, so that a feature which is not in use adds nothing to a save.
    pub fn list<T: Serialize>(&mut self, tag: Tag, items: &[T]) {
        if !items.is_empty() {
            self.value(tag, &items);
        }
    }
}

/// The sections that have not been read yet.
pub(super) struct Reader<'a>(Vec<(&'a [u8; 4], &'a [u8])>);

impl<'a> Reader<'a> {
    pub fn new(mut bytes: &'a [u8]) -> Result<Self, Invalid> {
        let mut sections = Vec::new();
        while !bytes.is_empty() {
            let section = split_section(&mut bytes);
            sections.push(section.ok_or_else(|| Invalid::new("a section", format_args!("cut short")))?);
        }
        Ok(Self(sections))
    }

    /// The contents of every section with this tag.
    pub fn all(&mut self, tag: Tag) -> Vec<&'a [u8]> {
        self.0.extract_if(.., |(own, _)| *own == tag).map(|(_, contents)| contents).collect()
    }

    pub fn optional<T: Deserialize<'a>>(&mut self, tag: Tag) -> Result<Option<T>, Invalid> {
        let found = self.all(tag);
        require(found.len() <= 1, &name(tag), format_args!("repeated"))?;
        found.first().map(|contents| decode(&name(tag), contents)).transpose()
    }

    pub fn value<T: Deserialize<'a>>(&mut self, tag: Tag) -> Result<T, Invalid> {
        self.optional(tag)?.ok_or_else(|| Invalid::new(&name(tag), format_args!("missing")))
    }

    pub fn list<T: Deserialize<'a>>(&mut self, tag: Tag) -> Result<Vec<T>, Invalid> {
        Ok(self.optional(tag)?.unwrap_or_default())
    }

    /// Refuses a section that nothing read, since the next save would drop it.
    pub fn finish(self) -> Result<(), LoadError> {
        self.0
            .first()
            .map_or(Ok(()), |(tag, _)| Err(LoadError::UnknownSection { tag: tag.escape_ascii().to_string() }))
    }
}

fn split_section<'a>(bytes: &mut &'a [u8]) -> Option<(&'a [u8; 4], &'a [u8])> {
    let tag = bytes.split_off(..4)?.first_chunk()?;
    let length = u32::from_le_bytes(*bytes.split_off(..4)?.first_chunk()?);
    Some((tag, bytes.split_off(..length as usize)?))
}

fn name(tag: Tag) -> String {
    format!("section {}", tag.escape_ascii())
}

/// The value that takes up all of `bytes`.
pub(super) fn decode<'a, T: Deserialize<'a>>(field: &str, bytes: &'a [u8]) -> Result<T, Invalid> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        Ok((_, rest)) => Err(Invalid::new(field, format_args!("too long by {} bytes", rest.len()))),
        Err(error) => Err(Invalid::new(field, format_args!("unreadable ({error})"))),
    }
}
