//! This module sets up what the kernel enforces on a robot without the host's help.

mod access;
mod environment;
mod installations;
mod privileges;
mod ruleset;
mod scratch;

use std::os::fd::{AsRawFd, OwnedFd};
use std::process::Command;

pub(super) use access::Access;
pub(super) use scratch::Scratch;

use crate::error::HostError;
use crate::hosting::Confinement;
use crate::program::Program;

/// These are the bounds of one start of a robot. Dropping them removes its scratch folder.
pub(super) struct Walls {
    pub access: Access,
    pub scratch: Scratch,
    /// Whether the kernel itself keeps the robot from sending to sockets that it may not reach.
    pub guards_socket_paths: bool,
}

impl Walls {
    /// Makes a scratch folder, and sets `command` up to run in it, confined and traced by the calling thread. Of the
    /// host's files, it gets only `inherited`, which must stay open until it has been started.
    pub fn raise(
        program: &Program,
        confinement: &Confinement,
        inherited: &OwnedFd,
        command: &mut Command,
    ) -> Result<Walls, HostError> {
        let landlock_version = ruleset::landlock_version()?;
        let mut access = Access::of(program, confinement)?;
        let scratch = Scratch::new(&access).map_err(HostError::from_scratch_failure)?;
        access.add_scratch(scratch.root());

        command.current_dir(scratch.working_folder());
        environment::restrict(command, &scratch);
        privileges::drop_before_exec(
            command,
            ruleset::build(&access)?,
            inherited.as_raw_fd(),
            confinement.memory_bytes(),
        );
        Ok(Walls {
            access,
            scratch,
            guards_socket_paths: landlock_version >= ruleset::VERSION_WITH_SOCKET_PATHS,
        })
    }
}
