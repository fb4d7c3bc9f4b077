//! This module decides whether the engine can play a state that comes from outside.

use crate::fields::{Snapshot, TABLES, rows_of};
use crate::limits;
use crate::state::{Phase, RobotId, State};

/// This says why the engine can't play a state.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum StateError {
    /// The game has too many robots, shots, cookies, mines or ticks.
    #[error("{count} {what} in a game, past the limit of {limit}")]
    TooMany {
        what: &'static str,
        count: usize,
        limit: usize,
    },
    /// A field is not finite, or is too large. Rows are counted from 1.
    #[error("{table} {row}: {field} is {value}, past its limit")]
    FieldPastLimit {
        table: &'static str,
        row: usize,
        field: &'static str,
        value: String,
    },
    /// A shot's owner or a robot's killer is not in the roster.
    #[error("robot {robot} does not exist: the game has {robots}")]
    NoSuchRobot { robot: RobotId, robots: usize },
    /// The robot that is to act first is not in the roster.
    #[error("seat_shift is {seat_shift}, but the game has {robots} robots")]
    SeatShift { seat_shift: u32, robots: usize },
    /// More time has passed than the ticks can have taken.
    #[error("time_us is {time_us}, past the limit of a second a tick")]
    TimePastLimit { time_us: u64 },
    /// The game has not begun, and yet has played ticks.
    #[error("a game that is \"ready\" is at tick 0")]
    ReadyAfterTickZero,
    /// A snapshot has no row for the game as a whole, or several.
    #[error("a state has exactly one game row")]
    GameRows,
}

impl State {
    /// Returns the state that these words describe, or says why the engine can't play it.
    pub fn from_snapshot(snapshot: &Snapshot) -> Result<State, StateError> {
        check_fields(snapshot)?;
        let [game, robots, shots, cookies, mines] = snapshot;
        let [game] = rows_of(game)[..] else {
            return Err(StateError::GameRows);
        };
        let state = State {
            game,
            robots: rows_of(robots),
            shots: rows_of(shots),
            cookies: rows_of(cookies),
            mines: rows_of(mines),
        };
        state.check_consistency()?;
        Ok(state)
    }

    /// Refuses a state that has grown past a limit. This is quick enough to call before every tick.
    #[inline]
    pub fn check_limits(&self) -> Result<(), StateError> {
        check_count("robots", self.robots.len(), limits::ROBOTS)?;
        check_count("shots", self.shots.len(), limits::OBJECTS)?;
        check_count("cookies", self.cookies.len(), limits::OBJECTS)?;
        check_count("mines", self.mines.len(), limits::OBJECTS)?;
        check_count("ticks", self.game.tick as usize, limits::TICKS as usize)
    }

    /// Refuses a state that the engine can't play.
    pub(crate) fn check(&self) -> Result<(), StateError> {
        check_fields(&self.snapshot())?;
        self.check_consistency()
    }

    /// Refuses a state whose fields contradict each other.
    fn check_consistency(&self) -> Result<(), StateError> {
        self.check_limits()?;
        let robots = self.robots.len();
        let owners = self.shots.iter().filter_map(|shot| shot.owner);
        let killers = self.robots.iter().filter_map(|robot| robot.killer);
        if let Some(robot) = owners.chain(killers).find(|robot| robot.index() >= robots) {
            return Err(StateError::NoSuchRobot { robot, robots });
        }
        let game = &self.game;
        if game.seat_shift as usize >= robots {
            return Err(StateError::SeatShift {
                seat_shift: game.seat_shift,
                robots,
            });
        }
        if game.time_us > u64::from(game.tick) * u64::from(limits::TICK_MICROS) {
            return Err(StateError::TimePastLimit { time_us: game.time_us });
        }
        if game.phase == Phase::Ready && game.tick != 0 {
            return Err(StateError::ReadyAfterTickZero);
        }
        Ok(())
    }
}

#[inline]
fn check_count(what: &'static str, count: usize, limit: usize) -> Result<(), StateError> {
    if count > limit {
        return Err(StateError::TooMany { what, count, limit });
    }
    Ok(())
}

/// Refuses a word that its field can't hold.
fn check_fields(snapshot: &Snapshot) -> Result<(), StateError> {
    for (table, words) in TABLES.iter().zip(snapshot) {
        for (row, row_words) in (1..).zip(words.chunks(table.fields.len())) {
            for (field, &word) in table.fields.iter().zip(row_words) {
                if !field.holds(word) {
                    let value = field.show(word);
                    return Err(StateError::FieldPastLimit {
                        table: table.name,
                        row,
                        field: &field.name,
                        value,
                    });
                }
            }
        }
    }
    Ok(())
}
