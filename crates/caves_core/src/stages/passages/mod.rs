use crate::draft::Draft;
pub(crate) fn karst(_: &mut Draft) {}
pub(crate) fn passages(_: &mut Draft) {}
