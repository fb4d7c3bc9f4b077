//! Robots as the user names them.

use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rebattle_engine::text::{quote, unknown};
use rebattle_host::{Player, Program};
use rebattle_robots::{BUILTIN_ROBOTS, MakeRobot, builtin_robot};

use super::{BUILTIN_PREFIX, ambiguous, find_file, stem};
use crate::{Error, Result};

/// The longest label, in characters.
const LABEL_LENGTH: usize = 100;

/// A robot that is to play.
#[derive(Clone)]
pub struct Entrant {
    /// What tables and charts are to call it, if not by its own name.
    pub label: Option<String>,
    /// What it is called if it gives no name: its built-in name, or its file's.
    pub stem: String,
    /// What plays it.
    pub player: Player,
}

impl Entrant {
    /// A robot of your own that runs inside this process.
    pub fn rust(name: &str, make: MakeRobot) -> Entrant {
        Entrant {
            label: None,
            stem: name.to_owned(),
            player: Player::Rust(make),
        }
    }

    /// A built-in name, a path, or a file in one of the `folders`; with `LABEL=` before it if it is to have a label.
    pub fn find(words: &str, folders: &[PathBuf]) -> Result<Entrant> {
        let labelled = words.split_once('=').filter(|_| find_file(words, folders).is_none());
        let (label, name) = labelled.map_or((None, words), |(label, name)| (Some(label.to_owned()), name));
        if let Some(label) = label
            .as_ref()
            .filter(|label| !(1..=LABEL_LENGTH).contains(&label.chars().count()))
        {
            return Err(Error::Request(format!(
                "the label {} is past the limits of 1 to {LABEL_LENGTH} characters",
                quote(label)
            )));
        }
        let file = find_file(name, folders);
        let builtin_name = name.strip_prefix(BUILTIN_PREFIX).unwrap_or(name).to_ascii_lowercase();
        match (builtin_robot(&builtin_name), file) {
            (Some(_), Some(file)) if is_executable(&file) || is_script(&file) => Err(ambiguous("robot", name, &file)),
            (Some(make), _) => Ok(Entrant {
                label,
                ..Entrant::rust(&builtin_name, make)
            }),
            (None, Some(file)) => Ok(Entrant {
                label,
                ..Entrant::program(&file)
            }),
            (None, None) => {
                let unknown = unknown("robot", name, BUILTIN_ROBOTS.iter().map(|it| it.name));
                let missing = format!("{unknown}, or the path of a program, or its name in a folder of robot_path");
                Err(Error::Request(missing.replace("?, or", "? Or give")))
            }
        }
    }

    pub(super) fn program(path: &Path) -> Entrant {
        // The leading dot keeps a bare name from being looked for on `PATH`.
        let relative = path.strip_prefix(".").unwrap_or(path);
        let program = Program {
            path: Path::new(".").join(relative),
            arguments: Vec::new(),
        };
        Entrant {
            label: None,
            stem: stem(path),
            player: Player::Program(program),
        }
    }

    /// Returns its file, if it is a program.
    pub fn file(&self) -> Option<&Path> {
        match &self.player {
            Player::Program(program) => Some(&program.path),
            Player::Rust(_) | Player::External => None,
        }
    }
}

/// Whether a path is a plain file that somebody may execute. The original's test is the same.
pub(crate) fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// Whether a path is a plain file that is meant to be executed, though it may lack the permission.
fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    path.is_file()
        && std::fs::File::open(path)
            .and_then(|mut file| file.read_exact(&mut start))
            .is_ok()
        && start == *b"#!"
}
