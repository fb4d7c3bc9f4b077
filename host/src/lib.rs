//! The host runs the robots of a game, in this process or as programs on pipes.
//!
//! It starts programs, gives each robot its messages, works out when a robot's turn is over, and gathers what was said
//! into the batches of the next tick. It never steps a game: `rebattle_recorder::LiveGame` does that, and is the usual
//! way to use this crate. This is the only crate that has `unsafe` code.
//!
//! To read the code, start at [`Host`], which runs Rust robots itself. It leaves the rest to `programs`, which waits
//! for all programs at once. Below that, `program_player` follows one program through a sequence, and `process` has
//! all that concerns one of its processes.

mod allocator;
mod allowance;
mod answers;
mod error;
mod host;
mod hosting;
mod process;
mod program;
mod program_player;
mod programs;
mod shortage;

pub use allocator::ExitWhenOutOfMemory;
pub use answers::Exit;
pub use error::{HostError, StartFailure};
pub use host::{Greeting, Host};
pub use hosting::{Clock, Hosting, Player};
pub use process::{is_signal_ignored, kill_process_group, pause_process_group};
pub use program::Program;
