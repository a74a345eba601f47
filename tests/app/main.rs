//! Steps a headless app. It is one binary, because Bevy links slowly.

mod digging;
mod harness;
mod lifecycle;
mod multiplayer;
mod physics;
mod saving;
mod soak;
mod streaming;
mod walking;
mod workbench;
