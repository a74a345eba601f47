//! Saves, and keeping one cave the same on many machines.
