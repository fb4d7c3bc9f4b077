//! Robots as the user names them.

use std::io::Read;
use std::path::{Path, PathBuf};

use rebattle_engine::text::{quote, unknown};
use rebattle_robots::{BUILTIN_ROBOTS, MakeRobot, Player, Program, builtin_robot};
use xxhash_rust::xxh3::Xxh3;

use super::{find_file, stem};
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
        Entrant { label: None, stem: name.to_owned(), player: Player::Rust(make) }
    }

    /// A built-in name, a path, or a file in one of the `folders`; with `LABEL=` before it if it is to have a label.
    pub fn find(words: &str, folders: &[PathBuf]) -> Result<Entrant> {
        let labelled = words.split_once('=').filter(|_| find_file(words, folders).is_none());
        let (label, name) = labelled.map_or((None, words), |(label, name)| (Some(label.to_owned()), name));
        if let Some(label) = label.as_ref().filter(|label| !(1..=LABEL_LENGTH).contains(&label.chars().count())) {
            return Err(Error::Request(format!(
                "the label {} is past the limits of 1 to {LABEL_LENGTH} characters",
                quote(label)
            )));
        }
        if let Some(make) = builtin_robot(&name.to_ascii_lowercase()) {
            return Ok(Entrant { label, ..Entrant::rust(&name.to_ascii_lowercase(), make) });
        }
        let missing =
            || format!("{}, or the path of a program", unknown("robot", name, BUILTIN_ROBOTS.iter().map(|it| it.name)));
        let path = find_file(name, folders).ok_or_else(|| Error::Request(missing().replace("?, or", "? Or give")))?;
        Ok(Entrant { label, ..Entrant::program(&path) })
    }

    pub(super) fn program(path: &Path) -> Entrant {
        // The leading dot keeps a bare name from being looked for on `PATH`.
        let program = Program { path: Path::new(".").join(path), arguments: Vec::new() };
        Entrant { label: None, stem: stem(path), player: Player::Program(program) }
    }

    /// A hash of its file, if it is a program.
    pub(crate) fn fingerprint(&self) -> Result<Option<u64>> {
        let Player::Program(Program { path, .. }) = &self.player else { return Ok(None) };
        let length = path.metadata().map_err(Error::io(path))?.len();
        let (mut file, mut hash) = (std::fs::File::open(path).map_err(Error::io(path))?.take(length), Xxh3::new());
        std::io::copy(&mut file, &mut hash).map_err(Error::io(path))?;
        Ok(Some(hash.digest()))
    }
}
