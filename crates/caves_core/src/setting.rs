//! Checking settings, with errors that name the field and its value.

use std::{fmt::Debug, ops::RangeInclusive};

use caves_seed::RonError;

const MAX_NAME_BYTES: usize = 256;

/// Why a recipe was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecipeError {
    /// The text is not a recipe.
    #[error(transparent)]
    Syntax(#[from] RonError),
    /// A value is out of range, or cannot work with the others.
    #[error("{field} is {value}: {reason}")]
    Invalid {
        /// Such as `levels[0].caverns.octaves`.
        field: String,
        /// What it holds.
        value: String,
        /// What it should hold.
        reason: String,
    },
}

impl RecipeError {
    /// The same error, with `note` after its reason.
    pub(crate) fn adding(mut self, note: &str) -> Self {
        if let Self::Invalid { reason, .. } = &mut self {
            reason.push_str(note);
        }
        self
    }
}

pub(crate) type Verdict = Result<(), RecipeError>;

/// Where in a recipe a value stands, for error messages.
#[derive(Default)]
pub(crate) struct Path(String);

impl From<Path> for String {
    fn from(path: Path) -> Self {
        path.0
    }
}

impl Path {
    pub fn field(&self, name: &str) -> Self {
        Self(if self.0.is_empty() { name.into() } else { format!("{}.{name}", self.0) })
    }

    pub fn item(&self, number: usize) -> Self {
        Self(format!("{}[{number}]", self.0))
    }

    pub fn require(&self, holds: bool, value: impl Debug, reason: impl ToString) -> Verdict {
        let (field, reason) = (|| self.0.clone(), || reason.to_string());
        holds.then_some(()).ok_or_else(|| RecipeError::Invalid {
            field: field(),
            value: format!("{value:?}"),
            reason: reason(),
        })
    }

    pub fn within<T: PartialOrd + Debug>(&self, value: T, range: RangeInclusive<T>) -> Verdict {
        let (low, high) = (range.start(), range.end());
        self.require(range.contains(&value), &value, format_args!("it must be from {low:?} to {high:?}"))
    }

    pub fn all_within<T: PartialOrd + Debug>(&self, values: &[T], range: RangeInclusive<T>) -> Verdict {
        let (holds, low, high) =
            (values.iter().all(|value| range.contains(value)), range.start(), range.end());
        self.require(holds, values, format_args!("each must be from {low:?} to {high:?}"))
    }

    pub fn range<T: PartialOrd + Debug + Copy>(&self, pair: (T, T), range: RangeInclusive<T>) -> Verdict {
        self.all_within(&[pair.0, pair.1], range)?;
        self.require(pair.0 <= pair.1, pair, "the smaller value must come first")
    }

    pub fn name(&self, name: &str) -> Verdict {
        let shown: String = name.chars().take(MAX_NAME_BYTES).collect();
        let holds = (1..=MAX_NAME_BYTES).contains(&name.len());
        self.require(holds, shown, format_args!("a name must be 1 to {MAX_NAME_BYTES} bytes long"))
    }

    /// Each item of a list with its own path, if there are no more than `most`.
    pub fn items<'a, T>(&self, items: &'a [T], most: usize) -> Result<Vec<(Self, &'a T)>, RecipeError> {
        self.at_most(items.len(), most)?;
        Ok(items.iter().enumerate().map(|(number, item)| (self.item(number), item)).collect())
    }

    /// Refuses a list of `count` items if that is more than `most`.
    pub fn at_most(&self, count: usize, most: usize) -> Verdict {
        self.require(count <= most, format_args!("{count} long"), format_args!("the limit is {most}"))
    }
}
