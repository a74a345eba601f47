use std::{convert::Infallible, fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use crate::Rng;

/// The number that decides everything random. Any text names one, so players can share words.
///
/// ```
/// # use caves_seed::Seed;
/// assert_eq!(Seed::from("42"), Seed(42));
/// assert_eq!(Seed::from(" Moria "), Seed::from("moria"));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Seed(pub u64);

impl Seed {
    /// An independent seed for one `purpose` at one `place`, such as a chunk coordinate.
    #[must_use]
    pub fn derive<const N: usize>(self, purpose: &str, place: [i32; N]) -> Self {
        let purpose = XxHash3_64::oneshot_with_seed(self.0, purpose.as_bytes());
        let place = place.map(i32::to_le_bytes);
        Self(XxHash3_64::oneshot_with_seed(purpose, place.as_flattened()))
    }

    /// The random stream of this seed.
    pub fn rng(self) -> Rng {
        Rng::new(self)
    }
}

impl From<u64> for Seed {
    fn from(number: u64) -> Self {
        Self(number)
    }
}

impl From<&str> for Seed {
    /// Digits are the number itself. Other text is hashed, ignoring case and outer spaces.
    fn from(text: &str) -> Self {
        let text = text.trim().to_lowercase();
        Self(text.parse().unwrap_or_else(|_| XxHash3_64::oneshot(text.as_bytes())))
    }
}

impl FromStr for Seed {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.into())
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn purpose_and_place_both_change_a_derived_seed() {
        let base = Seed(1).derive("worm", [0, 0]);
        assert_ne!(base, Seed(1).derive("vein", [0, 0]));
        assert_ne!(base, Seed(1).derive("worm", [0, 1]));
        assert_ne!(base, Seed(2).derive("worm", [0, 0]));
    }

    #[test]
    fn hashes_are_pinned() {
        assert_eq!(
            (Seed::from("moria").0, Seed(1).derive("worm", [-1, 2]).0),
            (12358838080375370442, 3129437139386366543)
        );
    }
}
