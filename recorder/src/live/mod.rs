//! Games in play. Only this module calls the host, so only it has to know the order of the host's calls.
//!
//! A [`LiveGame`] has a `Lineup`, which is its robots and what they have said for the next tick. The lineup waits for
//! robots through a `Referee`, which decides whether a robot's exit may count as a forfeit.
//!
//! Robots can also follow a recorded game, with their answers going nowhere: one as an [`Understudy`], or a whole lineup
//! in a `Rehearsal` that ends in a live game.

mod following;
mod game;
mod incidents;
mod lineup;
mod referee;
mod rehearsal;
mod seat;
mod start;
mod understudy;

pub(crate) use game::Concluded;
pub use game::{LiveGame, Played};
pub(crate) use incidents::merge_incidents;
pub use incidents::{Incident, IncidentKind};
pub(crate) use lineup::Lineup;
pub(crate) use referee::{KillPolicy, check_for_a_stop};
pub(crate) use rehearsal::Rehearsal;
pub use seat::{Script, ScriptLine, Seat, TickLength};
pub use understudy::{Answer, Understudy};
