//! This module works out why a robot's process has ended, and whether that was its own doing.

use crate::error::{HostError, StartFailure};
use crate::process::{Fate, Process};
use crate::remark::{Excess, Refusal};
use crate::shortage::{check_headroom, check_memory_is_unlimited};

/// Runtimes say one of these, in some letter case, when they are refused memory.
const WORDS_FOR_NO_MEMORY: [&str; 7] = [
    "memoryerror",
    "out of memory",
    "outofmemory",
    "bad_alloc",
    "cannot allocate",
    "memory allocation",
    "insufficient memory",
];

pub(crate) struct PostMortem {
    pub fate: Fate,
    /// Of what the robot was refused, this is most likely to have ended it.
    pub refusal: Option<Refusal>,
    last_errors: String,
}

impl PostMortem {
    /// Kills what is left of a process, and releases its files. Fails if the system's shortage may have ended it.
    pub fn of(mut process: Process, last_errors: String) -> Result<PostMortem, HostError> {
        let fate = process.kill();
        let refusal = process
            .supervision()
            .and_then(|supervision| likely_cause(fate, supervision.refusals(), &last_errors));
        drop(process);
        check_headroom().map_err(HostError::Shortage)?;
        Ok(PostMortem {
            fate,
            refusal,
            last_errors,
        })
    }

    /// Says what was missing, if the robot ended during start-up because it could not run something. Fails if a limit on
    /// the host's memory may be the cause.
    pub fn failure_to_start(&self) -> Result<Option<StartFailure>, HostError> {
        if let Some(status) = self.fate.could_not_run_status() {
            return Ok(Some(StartFailure::MissingDependency {
                status,
                last_error_line: self.last_errors.trim_end().lines().last().map(str::to_owned),
                refusal: self.refusal.clone(),
            }));
        }
        if self.fate != Fate::Status(0) {
            check_memory_is_unlimited().map_err(HostError::Shortage)?;
        }
        Ok(None)
    }
}

/// Picks a lack of memory that the robot's last words tell of, or else a path that they name, or else the last refusal.
fn likely_cause(fate: Fate, refusals: &[Refusal], last_errors: &str) -> Option<Refusal> {
    let is_named = |refusal: &&Refusal| match refusal {
        Refusal::Path(path) => path
            .file_stem()
            .is_some_and(|name| last_errors.contains(&*name.to_string_lossy())),
        _ => false,
    };
    let lower_case = last_errors.to_lowercase();
    if fate == Fate::Excess(Excess::Memory) || WORDS_FOR_NO_MEMORY.iter().any(|words| lower_case.contains(words)) {
        return Some(Refusal::Memory);
    }
    refusals.iter().rev().find(is_named).or(refusals.last()).cloned()
}
