//! Fair, unpredictable start positions for free-for-all games, after Beyond All Reason's: several layouts for each
//! number of players, found from a graph of neighbouring start points and by search.

mod choice;
mod error;
mod graph;
mod map;
mod picture;
mod search;
mod spread;
mod terrain;
mod trials;
mod widest;

pub use choice::{Choice, choose_layouts};
pub use error::{Error, Result};
pub use graph::Families;
pub use map::{Layout, MOST_POINTS, Map};
pub use picture::layouts_picture;
pub use spread::spread_points;
pub use trials::{Trial, play_trial, random_arrangements, start_share};
