//! This module has the rules of the game. A tick goes like this, as in `docs/rules.md`:
//!
//! 1. Each living robot's commands are obeyed: `commands.rs`, with `rotation.rs` and `firing.rs`.
//! 2. Shots fly: `shots.rs`.
//! 3. Each robot rotates, saves up shot energy, looks, speeds up and moves: `robots.rs`, with `sensors.rs` and
//!    `motion.rs`.
//! 4. Robots with no energy left die, and the game may end: `score.rs`.
//! 5. A cookie or a mine may appear: `items.rs`.
//!
//! `order.rs` takes steps 2 to 5 in turn. What touches what is left to [`Collisions`](crate::collision::Collisions).
//! A reader of the rules can ignore `#[cold]`, which marks what is rare, and the few `#[inline(always)]`, which
//! `dispatch.rs` explains.

mod commands;
mod energy;
mod firing;
mod items;
mod motion;
mod order;
mod parts;
mod robots;
mod room;
mod rotation;
mod score;
mod sensors;
mod shots;
mod simulation;

pub(crate) use simulation::Simulation;
