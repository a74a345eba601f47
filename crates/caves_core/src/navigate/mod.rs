//! Paths for walkers and flyers, and places to put things.
