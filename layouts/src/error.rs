//! This module says what can go wrong in finding or trying layouts.

use rebattle_analyzer::words::counted;

/// This is the result of finding or trying layouts.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// This says why layouts can't be found or tried. Points are counted from 0 in its fields, and from 1 in its messages.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum Error {
    /// Games can't be played or read back, or a chart can't be drawn.
    #[error(transparent)]
    Analyzer(#[from] rebattle_analyzer::Error),
    /// There are too few start points to search among, or too many.
    #[error("{}, past the limits of 2 to {most} for a search", counted(*count as u64, "start point"))]
    PointsToSearch { count: usize, most: usize },
    /// Too few points are to be spread, or more than the floor or a search can take.
    #[error("{}, past the limits of 2 to {most} for this floor", counted(*count as u64, "point"))]
    PointsToSpread { count: usize, most: usize },
    /// Two usable points have no distance between them.
    #[error("points {} and {} are in the same place; move or exclude one", first + 1, second + 1)]
    CoincidentPoints { first: usize, second: usize },
    /// No robot can drive from one usable point to another.
    #[error("points {} and {} have no way between them; move or exclude one", first + 1, second + 1)]
    DisconnectedPoints { first: usize, second: usize },
    /// There are fewer than two players, or more than there are usable points.
    #[error(
        "no layout for {}: expected 2 to {usable}, the number of usable points",
        counted(*players as u64, "player")
    )]
    PlayerCount { players: usize, usable: usize },
    /// Robots would overlap in every layout that was found.
    #[error("the points are too near each other for {players} robots to start on them")]
    CrowdedPoints { players: usize },
}

impl From<rebattle_log::Error> for Error {
    fn from(error: rebattle_log::Error) -> Error {
        Error::Analyzer(error.into())
    }
}

impl From<rebattle_recorder::Error> for Error {
    fn from(error: rebattle_recorder::Error) -> Error {
        Error::Analyzer(error.into())
    }
}
