//! Charts, drawn by `plotters` as SVG. A PNG is that same SVG, rendered.
#![allow(missing_docs)]

pub mod canvas;
mod cast;
mod comparison;
mod error;
pub mod floor;
mod game;
mod picture;
mod series;

pub use comparison::comparison_picture;
pub use error::ChartError;
pub use game::{Curves, read_curves};
pub use game::{GameChart, game_picture};
pub use picture::Picture;
pub use series::{SeriesChart, series_picture};

pub use cast::readable;
