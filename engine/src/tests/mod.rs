//! These are the engine's seeded property tests. In this build every query of the indexes is also held against a plain
//! loop, and `checked_play.rs` holds the moves that make no query against those that do.

mod chaos;
mod checked_play;
mod collisions;
mod digests;
mod invariants;
mod reading;
mod starts;
