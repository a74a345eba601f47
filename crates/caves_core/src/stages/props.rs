//! Scatters the recipe's props.

use crate::Draft;

pub(crate) fn props(_draft: &mut Draft) {}
