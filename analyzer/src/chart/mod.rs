//! Charts, which `plotters` draws as SVG. A PNG is that same SVG, rendered.
//!
//! [`game_picture`] charts one game, [`series_picture`] a match or a tournament, and [`comparison_picture`] two runs of
//! one game. Each gives a [`Picture`]: a sheet with a heading, a legend and one or more panels. Other crates can draw
//! sheets of their own with [`sheet`], [`text`], [`floor`] and [`canvas`].
//!
//! To add a chart, write its `draw` function in a new file in `game/` or `series/`. Then add a variant to [`GameChart`]
//! or [`SeriesChart`], and call the function from that enum's `draw`. `docs/architecture.md` lists every step.

mod axes;
pub mod canvas;
mod comparison;
mod error;
pub mod floor;
mod game;
mod picture;
mod series;
pub mod sheet;
mod style;
pub mod text;

pub use comparison::comparison_picture;
pub use error::{ChartError, PngError};
pub use game::{GameChart, GameCurves, GamePicture, RobotCurves, game_picture, read_curves};
pub use picture::Picture;
pub use series::{SeriesChart, SeriesPicture, series_picture};
pub use style::{RobotStyle, readable_colour};

/// Converts a game time from microseconds, as logs hold it, to seconds, as charts show it.
fn seconds(time_us: u64) -> f64 {
    time_us as f64 / 1e6
}
