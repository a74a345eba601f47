use serde::{Deserialize, Serialize};

use super::Recipe;
use crate::setting::Verdict;

/// To be written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Karst {}

/// To be written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Passages {}

impl Recipe {
    pub(super) fn resolve_for_networks(&mut self) {}
    pub(super) fn check_networks(&self) -> Verdict {
        Ok(())
    }
    pub(super) fn validate_networks(&self) -> Verdict {
        Ok(())
    }
}
