//! This module has all that concerns one process of a robot program.
//!
//! A [`Process`] joins four parts: `child` starts and kills it, `pipes` talks to it, `watch` sees what it is doing,
//! and `pace` judges from that whether its turn is over. "Lockstep" in `docs/robots.md` gives the rules.

mod child;
mod ending;
mod fate;
mod pace;
mod pipes;
mod robot_process;
mod signals;
mod spawner;
mod startup_options;
mod system;
mod watch;

pub(crate) use ending::Ending;
pub(crate) use fate::Fate;
pub(crate) use pace::TurnLimits;
pub(crate) use pipes::{ErrorOutput, PipeMode};
pub(crate) use robot_process::Process;
pub use signals::{is_signal_ignored, kill_process_group, pause_process_group};
pub(crate) use spawner::LazySpawner;
pub(crate) use system::{raise_open_file_limit, shorten_timer_slack, wait_for_output};
