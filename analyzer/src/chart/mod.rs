//! Charts, drawn by `plotters` as SVG. A PNG is that same SVG, rendered.

mod canvas;
mod cast;
mod comparison;
mod floor;
mod game;
mod layouts;
mod picture;
mod series;

pub use comparison::comparison_picture;
pub(crate) use game::{Curves, read_curves};
pub use game::{GameChart, game_picture};
pub use layouts::layouts_picture;
pub use picture::Picture;
pub use series::{SeriesChart, series_picture};

pub(crate) use cast::readable;
