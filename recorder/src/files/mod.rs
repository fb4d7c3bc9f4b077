//! The files that people type: arenas, start layouts, options, tournaments and scenarios.

mod document;
mod entrant;
mod options;
mod scenario_reader;
mod scenario_writer;
mod starts;
mod tournament;
mod venue;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub use entrant::Entrant;
pub(crate) use entrant::is_executable;
pub use options::Options;
pub use scenario_reader::ScenarioDraft;
pub use starts::{parse_starts, read_starts, starts_to_toml};
pub use tournament::TournamentFile;
pub use venue::{StartsChoice, Venue};

use crate::output::if_present;
use crate::{Error, Result, limits};

/// A typed file's text, without its byte-order mark, and with a line feed for each line's end.
pub fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limits::TEXT_BYTES + 1).read_to_end(&mut bytes))
        .map_err(Error::io(path))?;
    if bytes.len() as u64 > limits::TEXT_BYTES {
        return Err(Error::file(
            path,
            format!("past the limit of {} bytes in a typed file", limits::TEXT_BYTES),
        ));
    }
    Ok(encoding_rs::UTF_8
        .decode(&bytes)
        .0
        .replace("\r\n", "\n")
        .replace('\r', "\n"))
}

/// Lists what a folder holds, sorted by name so that every machine sees the same order. A missing folder holds nothing.
pub(crate) fn list_folder(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in if_present(std::fs::read_dir(folder))
        .map_err(Error::io(folder))?
        .into_iter()
        .flatten()
    {
        paths.push(entry.map_err(Error::io(folder))?.path());
    }
    paths.sort();
    Ok(paths)
}

/// The first file of this name: as given, and then in each of the folders.
fn find_file(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    std::iter::once(PathBuf::from(name))
        .chain(folders.iter().map(|folder| folder.join(name)))
        .find(|path| path.exists() && !path.is_dir())
}

/// Before a name, this asks for the built-in robot or arena even if a file has that name too.
pub const BUILTIN_PREFIX: &str = "builtin:";

/// Refuses a name that could mean either a built-in or a file.
fn ambiguous(kind: &str, name: &str, file: &Path) -> Error {
    let file = if file == Path::new(name) {
        Path::new(".").join(file)
    } else {
        file.to_owned()
    };
    let problem = format!(
        "{name} is both this file and a built-in {kind}; write {} for the file, or {BUILTIN_PREFIX}{name}",
        file.display()
    );
    Error::file(&file, problem)
}

/// A file's name without its folder or its last extension.
fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
