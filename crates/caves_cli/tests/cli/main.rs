//! The `caves` command, as a user or a build server runs it.

mod commands;
mod folder;
mod geography;
mod levels;
mod liquids;
mod materials;
mod networks;
mod outputs;
mod saves;
