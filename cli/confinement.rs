//! These are the options that loosen the confinement of robot programs.

use std::path::PathBuf;

use clap::Args;
use rebattle_engine::text::unknown;
use rebattle_host::Confinement;
use rebattle_recorder::Entrant;

use crate::error::{Error, Result};

/// This value of `--trust` stands for every robot.
const EVERY_ROBOT: &str = "all";

/// These options say what robot programs may do.
#[derive(Args, Clone, Default)]
pub struct ConfinementArguments {
    /// Let robots read and write this file or folder, and use Unix sockets there; may be repeated
    #[arg(long, value_name = "PATH")]
    pub allow: Vec<PathBuf>,
    /// Run this robot unconfined, on the real clock; by its label or its file, or "all"; may be repeated
    #[arg(long, value_name = "LABEL|all")]
    pub trust: Vec<String>,
    /// The memory that each confined robot may use [default: 2048]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u64).range(4..=1 << 24))]
    pub memory: Option<u64>,
}

impl ConfinementArguments {
    pub fn confinement(&self) -> Confinement {
        let mut confinement = Confinement::default();
        confinement.allowed = self.allow.clone();
        if let Some(memory) = self.memory {
            confinement.memory_mebibytes = memory;
        }
        confinement
    }

    /// Marks the entrants that are trusted. A word that means none of them is refused.
    pub fn grant_trust(&self, entrants: &mut [Entrant]) -> Result<()> {
        for word in &self.trust {
            let is_meant = |entrant: &Entrant| word == EVERY_ROBOT || entrant.answers_to(word);
            if !entrants.iter().any(is_meant) {
                let names = entrants
                    .iter()
                    .map(|entrant| entrant.label.as_deref().unwrap_or(&entrant.stem));
                let problem = unknown("robot", word, names.chain([EVERY_ROBOT]));
                return Err(Error::usage(format!("--trust: {problem}")));
            }
            for entrant in entrants.iter_mut().filter(|entrant| is_meant(entrant)) {
                entrant.trust();
            }
        }
        Ok(())
    }
}
