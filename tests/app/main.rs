//! Steps a headless app. It is one binary, because Bevy links slowly.

mod bodies;
mod changes;
mod digging;
mod fixtures;
mod harness;
mod lifecycle;
mod multiplayer;
mod physics;
mod rendering;
mod requests;
mod saving;
mod soak;
mod starting;
mod streaming;
mod walking;
mod workbench;
