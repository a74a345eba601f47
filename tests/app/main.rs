//! Steps a headless app. It is one binary, because Bevy links slowly.

mod bodies;
mod changes;
mod creatures;
mod debris;
mod digging;
mod director;
mod fixtures;
mod geography;
mod harness;
mod lifecycle;
mod light;
mod liquids;
mod materials;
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
mod walking;
mod workbench;
