/// To be written.
pub struct Network {}
