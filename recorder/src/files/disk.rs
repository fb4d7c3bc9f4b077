//! This module reads typed files and folders from the disk, in a way that gives the same result on every machine.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::output::if_present;
use crate::{Error, Result, limits};

/// Returns a typed file's text, without its byte-order mark, and with a line feed for each line's end.
pub fn read_text(path: &Path) -> Result<String> {
    let file = File::open(path).map_err(Error::io(path))?;
    let mut bytes = Vec::new();
    // One byte more than the limit shows that the file is too long, without reading all of it.
    file.take(limits::TEXT_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(Error::io(path))?;
    if bytes.len() as u64 > limits::TEXT_BYTES {
        return Err(Error::TextTooLong { path: path.to_owned() });
    }
    let (text, _encoding, _had_errors) = encoding_rs::UTF_8.decode(&bytes);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Lists what a folder holds, sorted by name so that every machine sees the same order. A missing folder holds nothing.
pub(crate) fn list_folder(folder: &Path) -> Result<Vec<PathBuf>> {
    let Some(entries) = if_present(fs::read_dir(folder)).map_err(Error::io(folder))? else {
        return Ok(Vec::new());
    };
    let mut paths = Vec::new();
    for entry in entries {
        paths.push(entry.map_err(Error::io(folder))?.path());
    }
    paths.sort();
    Ok(paths)
}

/// Whether a path is a plain file that is meant to be executed, though it may lack the permission.
pub(super) fn is_script(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    let Ok(mut file) = File::open(path) else {
        return false;
    };
    let mut start = [0; 2];
    file.read_exact(&mut start).is_ok() && start == *b"#!"
}
