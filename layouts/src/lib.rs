//! This crate finds fair, unpredictable start positions for free-for-all games.
//!
//! Random starts decide many games before a shot is fired, and fixed ones get memorised. So an arena has a number of
//! start points, and for each number of players several *layouts*: sets of those points, from which a game draws one.
//! The idea of several layouts for each number of players, found from a graph, is
//! [Beyond All Reason](https://github.com/beyond-all-reason/Beyond-All-Reason)'s. None of its code is used.
//!
//! The work goes in steps:
//!
//! 1. The start points come from a file, or [`spread_points`] spreads some over an arena's floor.
//! 2. A [`Map`] measures the distances between them, and joins neighbours into a graph. In an arena, distance is the
//!    way that a robot must drive round the walls.
//! 3. [`Families`] lists the graph's maximal independent sets, which are natural layouts, and its maximal cliques,
//!    whose points can stand in for each other.
//! 4. [`choose_layouts`] searches from those, and picks a few good layouts that are unlike each other. A [`Layout`] is
//!    judged by its spacing, its evenness and its territory. [`judge_layouts`] judges those that a file already has.
//! 5. [`layouts_picture`] draws the result, and [`Trials`] plays games to measure how much the start still decides.
//!
//! The search counts work and not time, so it gives the same layouts on every machine. Points are counted from 0 in
//! values, and from 1 in files, tables and messages.
//!
//! ```
//! use rebattle_engine::Starts;
//! use rebattle_engine::math::vec2;
//! use rebattle_layouts::{Families, Map, choose_layouts};
//!
//! let points = vec![vec2(0.0, 0.0), vec2(4.0, 0.0), vec2(4.0, 3.0), vec2(0.0, 3.0)];
//! let map = Map::new(&Starts { points, ..Starts::default() }, None)?;
//! let choices = choose_layouts(&map, &Families::of(&map), &[2], 8)?;
//!
//! // Two players are farthest apart across a diagonal.
//! assert_eq!(choices[0].layouts[0].spacing, 5.0);
//! # Ok::<(), rebattle_layouts::Error>(())
//! ```

mod annealing;
mod choice;
mod error;
mod graph;
mod layout;
mod map;
mod picture;
mod pool;
mod resize;
mod search;
mod spread;
mod terrain;
mod trials;
mod widest;

pub use choice::{Choice, choose_layouts};
pub use error::{Error, Result};
pub use graph::Families;
pub use layout::{Layout, LayoutGroup, judge_layouts};
pub use map::Map;
pub use picture::layouts_picture;
pub use spread::spread_points;
pub use trials::{TrialResults, TrialSetup, Trials};
