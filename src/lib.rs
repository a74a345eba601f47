//! Compiles the Bevy code in the README and the manual, as doc tests.

#![cfg_attr(doctest, doc = include_str!("../README.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/crates-io.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/tutorial.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/plugin.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/events.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/digging.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/liquids.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/physics.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/look.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/swarms.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/light.md"))]
#![cfg_attr(doctest, doc = include_str!("../docs/far.md"))]
