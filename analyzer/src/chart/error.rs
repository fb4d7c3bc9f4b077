//! What can go wrong in drawing a chart.

/// This says why a chart can't be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ChartError {
    /// Damage has left no whole game.
    #[error("no whole game is left to chart")]
    NoWholeGame {
        /// These say what is missing.
        losses: Vec<String>,
    },
    /// To be replaced by variants that carry their values.
    #[error("{0}")]
    Other(String),
}
