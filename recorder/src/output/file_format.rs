//! This module lists the kinds of file that are written, and tells them apart by their names or their first bytes.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use rebattle_log::resembles_a_log;

use crate::{Error, Result};

/// These are the extensions of formats that Rebattle writes, or that a user might hope it writes. Any other extension,
/// such as `.dat` or `.1`, promises nothing.
const FORMAT_EXTENSIONS: [&str; 35] = [
    "rbl", "part", "log", "txt", "toml", "arena", "robot", "html", "htm", "svg", "png", "gif", "jpg", "jpeg", "webp",
    "bmp", "pdf", "mp4", "webm", "avi", "mov", "json", "jsonl", "csv", "tsv", "parquet", "xlsx", "xml", "yaml", "md",
    "zip", "tar", "gz", "xz", "zst",
];

/// This many bytes at the start of a file show whether it is a log.
const SIGNATURE_BYTES: u64 = 64;

/// This says what an output is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    /// It is a Rebattle log.
    Log,
    /// It is the original's text log.
    TextLog,
    /// It is other plain text, such as the original's statistics.
    Text,
    /// It is a scenario, or start layouts.
    Toml,
    /// It is the viewer's page.
    Page,
    /// It is a chart, as SVG or PNG.
    Chart,
    /// It is a folder of outputs.
    Folder,
}

impl FileFormat {
    /// Returns a name's extension in lower case, or nothing if it has none.
    pub fn extension_of(path: &Path) -> String {
        path.extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_ascii_lowercase()
    }

    fn extensions(self) -> &'static [&'static str] {
        match self {
            FileFormat::Log => &["rbl"],
            FileFormat::TextLog | FileFormat::Text => &["log", "txt"],
            FileFormat::Toml => &["toml"],
            FileFormat::Page => &["html", "htm"],
            FileFormat::Chart => &["svg", "png"],
            FileFormat::Folder => &[],
        }
    }

    /// Whether a name ends in one of this format's own extensions.
    pub fn is_named_by(self, path: &Path) -> bool {
        self.extensions().contains(&FileFormat::extension_of(path).as_str())
    }

    /// Refuses a name that promises another format. A chart's name must also say which of its two formats is wanted.
    pub(super) fn check_name(self, path: &Path) -> Result<()> {
        let extension = FileFormat::extension_of(path);
        let names_a_format = FORMAT_EXTENSIONS.contains(&extension.as_str());
        if self.is_named_by(path) || (!names_a_format && self != FileFormat::Chart) {
            return Ok(());
        }
        let path = path.to_owned();
        if self == FileFormat::Folder {
            return Err(Error::NotFolderName { path });
        }
        let extensions = self.extensions();
        Err(Error::WrongFormat { path, extensions })
    }

    /// Says which kind of log a plain file is, if it is one. A log's name is enough, since it may be damaged.
    pub(super) fn of_existing_log(path: &Path) -> io::Result<Option<FileFormat>> {
        let start = first_bytes(path)?;
        let name = path.canonicalize()?.to_string_lossy().into_owned();
        if resembles_a_log(&start) || name.ends_with(".rbl") || name.ends_with(".rbl.part") {
            Ok(Some(FileFormat::Log))
        } else if begins_a_text_log(&start) {
            Ok(Some(FileFormat::TextLog))
        } else {
            Ok(None)
        }
    }
}

fn first_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    File::open(path)?.take(SIGNATURE_BYTES).read_to_end(&mut start)?;
    Ok(start)
}

/// A text log's first line is an `H` and some numbers.
fn begins_a_text_log(start: &[u8]) -> bool {
    let text = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start);
    let Some(rest) = text.strip_prefix(b"H") else {
        return false;
    };
    let rest_of_line = rest.split(|byte| *byte == b'\n').next().unwrap_or_default();
    let numbers = rest_of_line.trim_ascii();
    let is_digit_or_space = |byte: &u8| byte.is_ascii_digit() || byte.is_ascii_whitespace();
    !numbers.is_empty() && numbers.iter().all(is_digit_or_space)
}

/// Whether a path is a plain file that begins as the original's text log does.
pub fn is_text_log(path: &Path) -> bool {
    path.is_file() && first_bytes(path).is_ok_and(|start| begins_a_text_log(&start))
}
