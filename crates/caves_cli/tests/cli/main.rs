//! The `caves` command, as a user or a build server runs it.

mod commands;
mod folder;
mod outputs;
mod saves;
