//! The `caves` command, as a user or a build server runs it.

mod commands;
mod folder;
mod levels;
mod materials;
mod networks;
mod outputs;
mod saves;
