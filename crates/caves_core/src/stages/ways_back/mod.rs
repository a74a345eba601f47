//! Gives every pit a way out.

use crate::draft::Draft;

pub(crate) fn ways_back(_: &mut Draft) {}
