//! This module says exactly how two runs of a game differ: a log and this engine, two sets of rules, or two logs.
//!
//! The two runs are the sides of a [`Comparison`]. The first is called the old side, and the second the new one.

// These hold a comparison.
mod comparison;
mod difference;
mod game_counter;
mod one_step;
mod overlay;
mod recent_ticks;

// These compare one tick.
mod comparer;
mod measure;
mod outcome;

// These compare a log with this engine, slowly and in full. `verify` calls them once it knows that a game departs.
mod examine_compact;
mod examine_states;

mod wording;

pub(crate) use comparer::{Comparer, are_identical};
pub use comparison::{Comparison, Departure};
pub use difference::Difference;
pub(crate) use examine_compact::examine_compact;
pub(crate) use examine_states::examine_states;
pub(crate) use game_counter::GameCounter;
pub use one_step::{FieldErrors, OneStep, ROUNDING};
pub(crate) use outcome::{TickOutcome, recorded_events};
pub use overlay::Overlay;
pub(crate) use recent_ticks::RecentTicks;
pub(crate) use wording::batch_in_words;
