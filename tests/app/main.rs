//! Steps a headless app. It is one binary, because Bevy links slowly.

mod changes;
mod creatures;
mod details;
mod digging;
mod director;
mod far;
mod fixtures;
mod geography;
mod harness;
#[path = "../../crates/caves_core/tests/suite/length.rs"]
mod length;
mod lifecycle;
mod light;
mod liquids;
mod materials;
mod mining;
mod missions;
mod multiplayer;
mod physics;
mod predicting;
mod rendering;
mod requests;
mod saving;
mod soak;
mod starting;
mod streaming;
mod undoing;
mod workbench;
