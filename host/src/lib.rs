//! The host runs the robots of a game, in this process or as programs on pipes.
//!
//! It starts programs, gives each robot its messages, works out when a robot's turn is over, and gathers what was said
//! into the batches of the next tick. It never steps a game: `rebattle_recorder::LiveGame` does that, and is the usual
//! way to use this crate. This is the only crate that has `unsafe` code.
//!
//! To read the code, start at [`Host`], which runs Rust robots itself. It leaves the rest to `programs`, which waits
//! for all programs at once. Below that, `program_player` follows one program through a sequence, and `process` has
//! all that concerns one of its processes. `sandbox` confines a process, and gives it its time and its randomness.

// Without a sandbox, what only the sandbox uses is left over.
#![cfg_attr(not(all(target_os = "linux", target_arch = "x86_64")), allow(dead_code))]

mod allocator;
mod allowance;
mod answers;
mod error;
mod habits;
mod host;
mod hosting;
pub mod limits;
pub mod paths;
mod pdb;
mod post_mortem;
mod process;
mod program;
mod program_player;
mod programs;
mod redaction;
mod remark;
mod sandbox;
mod shortage;
pub mod temporary;

pub use allocator::ExitWhenOutOfMemory;
pub use answers::Exit;
pub use error::{HostError, KernelLack, StartFailure};
pub use host::{Greeting, Host, LastWords};
pub use hosting::{Clock, Confinement, Hosting, Player};
pub use pdb::Console;
pub use process::{is_signal_ignored, kill_process_group};
pub use program::Program;
pub use remark::{Refusal, Remark, RobotRemark};
