//! This module lists the ways in which a log with good checksums can contradict itself.

use serde::Serialize;

/// A flaw is something that no recorder writes, so the log was edited or the recorder has a bug.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum Flaw {
    /// The header claims games, arenas or a tournament that a log of its origin can't have.
    #[error("its header has games, arenas or a tournament that don't fit its origin")]
    Origin,
    /// Two robots have one label, so that tables would merge them.
    #[error("two robots have the label {label}")]
    RepeatedLabel { label: String },
    /// The header's teams are not those that the game was played with.
    #[error("the teams in game {game} are not those of the header")]
    Teams { game: u32 },
    /// A chunk names another arena or layout than its game has.
    #[error("game {game} names the wrong arena or start layout, from tick {tick} on")]
    Arena { game: u32, tick: u32 },
    /// A game doesn't start as the seed deals it.
    #[error("game {game} does not start as the seed deals it: {difference}")]
    Start { game: u32, difference: String },
    /// A game that should be whole lacks its first ticks.
    #[error("game {game} begins at tick {tick}, though the log is no clip")]
    MissingStart { game: u32, tick: u32 },
    /// A run's first game lacks the robots' start-up, so games before it were dropped.
    #[error("the robots don't start up in game {game}, so it is not the first that they played")]
    MissingStartUp { game: u32 },
    /// A game that should be whole lacks its last ticks.
    #[error("game {game} breaks off after tick {tick}, before it is over")]
    CutShort { game: u32, tick: u32 },
    /// A tournament's log says that it was stopped early, though such a log is never closed.
    #[error("it is a tournament's log, but was closed early")]
    StoppedSequence,
    /// The times that readers show are not those of the game's states.
    #[error("the game time recorded at game {game}, tick {tick} is not that of the game's own clock")]
    Clock { game: u32, tick: u32 },
    /// A tick has a length that the log's clock doesn't give.
    #[error("game {game}, tick {tick} is {micros} µs long, which the rules and the clock don't allow")]
    TickLength { game: u32, tick: u32, micros: u32 },
    /// The events' changes of energy are counted from other energies than the robots had.
    #[error("the events from game {game}, tick {tick} on start from other energies than the robots had")]
    Energies { game: u32, tick: u32 },
    /// The state that is recorded for a tick is not the one that the next chunk, or the game's end, has.
    #[error("game {game} has two different states for tick {tick}")]
    Keyframe { game: u32, tick: u32 },
    /// A tick has an input but no outcome, and yet the log goes on.
    #[error("game {game}, tick {tick} has no outcome, and yet the recording went on")]
    MissingOutcome { game: u32, tick: u32 },
}
