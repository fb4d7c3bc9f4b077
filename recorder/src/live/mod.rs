//! Games in play. Only this module calls the host, so only it has to know the order of the host's calls.
//!
//! A [`LiveGame`] has a `Lineup`, which is its robots and what they have said for the next tick. The lineup waits for
//! robots through a `Referee`, which decides whether a robot's exit may count as a forfeit.

mod game;
mod incidents;
mod lineup;
mod referee;
mod seat;
mod start;
mod understudy;

pub(crate) use game::Concluded;
pub use game::{LiveGame, Played};
pub use incidents::{Incident, IncidentKind};
pub(crate) use lineup::Lineup;
pub(crate) use referee::KillPolicy;
pub use seat::{Script, ScriptLine, Seat, TickLength};
pub use understudy::{Answer, Understudy};
