//! The public API, checked against plain, slow code.

mod automaton;
mod carving;
mod clean_up;
mod drawing;
mod flood;
mod fuzz;
mod geometry;
mod grid;
mod playback;
mod recipes;
mod results;
