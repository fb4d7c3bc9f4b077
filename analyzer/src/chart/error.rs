//! What can go wrong in drawing a chart.

use std::io;
use std::path::PathBuf;

use plotters::drawing::DrawingAreaErrorKind;
use rebattle_engine::text::unknown;

/// This says why a chart can't be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum ChartError {
    /// Damage has left no whole game.
    #[error("no whole game is left to chart")]
    NoWholeGame {
        /// These say what is missing.
        losses: Vec<String>,
    },
    /// A comparison has no tick that both of its sides played.
    #[error("the two sides have no tick in common, so there is nothing to plot")]
    NoCommonTick,
    /// More robots were named than can be told apart.
    #[error("past the limit of {limit} highlighted robots")]
    TooManyHighlighted { limit: usize },
    /// No robot on the chart has this label or number.
    #[error("{}", unknown("robot", wanted, labels.iter().map(String::as_str)))]
    UnknownRobot { wanted: String, labels: Vec<String> },
    /// The drawing library failed.
    #[error("can't draw the chart: {cause}")]
    Drawing { cause: DrawingAreaErrorKind<io::Error> },
    /// The chart was drawn, but can't be turned into a PNG for this file.
    #[error("{}: {cause}", path.display())]
    Png { path: PathBuf, cause: PngError },
}

/// This says why a chart's SVG can't be turned into a PNG.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PngError {
    /// The renderer can't read the SVG.
    #[error(transparent)]
    Svg(#[from] resvg::usvg::Error),
    /// The SVG's size is not one that an image can have.
    #[error("the chart has no size")]
    NoSize,
    /// The pixels can't be encoded.
    #[error(transparent)]
    Encoding(#[from] png::EncodingError),
}
