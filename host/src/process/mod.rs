//! This module has all that concerns one process of a robot program.
//!
//! A [`Process`] joins these parts: `child` starts and kills it, `pipes` talks to it, and `budget` counts what it has
//! had in a turn. `game_clock` plays the turns of a confined robot in lockstep. `real_clock` judges those of any other
//! by what `watch` sees of it. "Turns" in `docs/robots.md` gives the rules.

mod budget;
mod child;
mod end_marks;
mod ending;
mod fate;
mod game_clock;
mod pipes;
mod real_clock;
mod robot_process;
mod signals;
mod startup_options;
mod system;
mod watch;

pub(crate) use budget::{TurnKind, TurnLimits};
pub(crate) use child::{Child, Launch};
pub(crate) use ending::{Ending, Step};
pub(crate) use fate::Fate;
pub(crate) use pipes::{ErrorOutput, PipeMode};
pub(crate) use robot_process::{Process, Seeds};
pub use signals::{is_signal_ignored, kill_process_group};
#[allow(unused_imports, reason = "only the sandbox needs some, and not every system has one")]
pub(crate) use {
    pipes::set_non_blocking,
    signals::{ALL_SIGNALS, send_signal},
    system::{bytes_waiting, cpu_time, raise_open_file_limit, shorten_timer_slack, wait_for_any},
};
