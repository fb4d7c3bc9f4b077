//! This module decides whether a file may be written, before any work is done.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};

use super::destination::{Destination, Draft, PlainFile, Target};
use super::identity::{FileId, end_of_links, folder_of, if_present};
use super::recording::{Recording, part_name};
use super::{FileFormat, Medium, Output};
use crate::{Error, Result};

/// This says which existing files an output may replace. None ever replaces an input, or another output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replace {
    /// It replaces no file.
    Nothing,
    /// It replaces any file but a log. This suits charts and pages, which can be made again. A text log may replace
    /// another, as in the original.
    AllButLogs,
    /// It replaces logs too, because the user has asked for that.
    Anything,
}

impl Replace {
    /// Allows anything if the user `forced` it, and otherwise nothing.
    pub fn if_forced(forced: bool) -> Replace {
        if forced { Replace::Anything } else { Replace::Nothing }
    }
}

/// This is where an output goes, whichever name or link leads there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Location {
    Existing(FileId),
    New { folder: FileId, name: OsString },
}

#[derive(Clone, Debug)]
struct Claim {
    path: PathBuf,
    /// Whether the file is to be made or replaced, and not added to.
    is_replaced: bool,
}

/// These are the files that one job reads, and those that it has claimed for writing.
#[derive(Clone, Debug, Default)]
pub struct Outputs {
    inputs: BTreeMap<FileId, PathBuf>,
    claimed: BTreeMap<Location, Claim>,
}

impl Outputs {
    /// Begins the outputs of a job that reads these files.
    pub fn reading(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Outputs {
        let mut outputs = Outputs::default();
        for path in inputs {
            // A terminal can be both an input and an output, and a missing input is its reader's to report.
            if let Ok(input) = fs::metadata(&path)
                && input.is_file()
            {
                outputs.inputs.insert(FileId::of(&input), path.as_ref().to_owned());
            }
        }
        outputs
    }

    /// Claims a file, or says why it must not or can't be written. Nothing is changed on the disk.
    pub fn claim(&mut self, path: &Path, format: FileFormat, replace: Replace) -> Result<Destination> {
        let destination = self.check_alone(path, format, replace)?;
        let is_replaced = matches!(destination.target, Target::File(_));
        let name = match &destination.target {
            Target::File(file) => {
                // Making a file there is the only sure test that one can be made.
                drop(Draft::begin(file)?);
                &file.name
            }
            _ => path,
        };
        let location = location_of(name).map_err(Error::io(path))?;
        let claim = Claim {
            path: path.to_owned(),
            is_replaced,
        };
        // Several outputs may follow one another on a stream.
        if let Some(earlier) = self.claimed.insert(location, claim)
            && (is_replaced || earlier.is_replaced)
        {
            return Err(Error::SameOutput {
                path: path.to_owned(),
                other: earlier.path,
            });
        }
        Ok(destination)
    }

    /// Claims a log that is to be played, and reserves its name by creating its `.part` file.
    pub fn claim_recording(&self, path: &Path, replace: Replace) -> Result<Output> {
        let Target::File(file) = self.check_alone(path, FileFormat::Log, replace)?.target else {
            return Err(Error::NotPlainFile { path: path.to_owned() });
        };
        let part = part_name(path);
        if let Ok(old) = fs::metadata(&part) {
            self.refuse_input(&part, &old)?;
        }
        Ok(Output(Medium::Recording(Recording::begin(file)?)))
    }

    /// Claims a log as [`Outputs::claim_recording`] does, but replaces nothing. Returns `None` if the name is taken, so
    /// that the caller can try another.
    pub fn claim_recording_if_free(&self, path: &Path) -> Result<Option<Output>> {
        match self.claim_recording(path, Replace::Nothing) {
            Ok(output) => Ok(Some(output)),
            Err(
                Error::BeingRecorded { .. }
                | Error::Exists { .. }
                | Error::IsInput { .. }
                | Error::NotPlainFile { .. }
                | Error::UnfinishedLog { .. },
            ) => Ok(None),
            // Something else has the name, such as a folder. Any other failure would be the same for the next name.
            Err(Error::Io { .. }) if path.symlink_metadata().is_ok() => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Makes a folder for outputs, unless it is there.
    pub fn claim_folder(&self, path: &Path) -> Result<()> {
        if !path.is_dir() {
            FileFormat::Folder.check_name(path)?;
        }
        fs::create_dir_all(path).map_err(Error::io(path))
    }

    /// Applies every rule that concerns one output alone.
    fn check_alone(&self, path: &Path, format: FileFormat, replace: Replace) -> Result<Destination> {
        let failed = Error::io(path);
        let existing = if_present(fs::metadata(path)).map_err(&failed)?;
        if let Some(existing) = &existing {
            self.refuse_input(path, existing)?;
        }
        format.check_name(path)?;
        if existing.as_ref().is_some_and(Metadata::is_dir) || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
            return Err(failed(io::ErrorKind::IsADirectory.into()));
        }
        let target = target_of(path, existing.as_ref(), format, replace).map_err(&failed)?;
        if let Target::File(file) = &target {
            if replace == Replace::Nothing && fs::symlink_metadata(&file.name).is_ok() {
                return Err(Error::Exists { path: path.to_owned() });
            }
        } else if format == FileFormat::Log {
            return Err(Error::NotPlainFile { path: path.to_owned() });
        }
        if let Some(existing) = &existing {
            check_existing(path, existing, format, replace, &target)?;
        }
        Ok(Destination {
            path: path.to_owned(),
            target,
        })
    }

    fn refuse_input(&self, output: &Path, existing: &Metadata) -> Result<()> {
        match self.inputs.get(&FileId::of(existing)) {
            Some(input) => Err(Error::IsInput {
                path: output.to_owned(),
                input: input.clone(),
            }),
            None => Ok(()),
        }
    }
}

/// Works out whether a name leads to a stream, or to a plain file that is to be made or replaced.
fn target_of(path: &Path, existing: Option<&Metadata>, format: FileFormat, replace: Replace) -> io::Result<Target> {
    if let Some(existing) = existing {
        let id = Some(FileId::of(existing));
        if id == FileId::of_open(io::stdout()) {
            return Ok(Target::StandardOutput);
        }
        if id == FileId::of_open(io::stderr()) {
            return Ok(Target::StandardError);
        }
        if !existing.is_file() {
            return Ok(Target::Stream);
        }
    }
    let Some(end) = end_of_links(path)? else {
        return Ok(Target::Stream);
    };
    // A log takes the place of a link, so that `latest.rbl` never costs the older log that it pointed to.
    let name = if format == FileFormat::Log {
        path.to_owned()
    } else {
        end
    };
    Ok(Target::File(PlainFile {
        name,
        format,
        may_replace: replace != Replace::Nothing,
    }))
}

/// Refuses to write to a log, or to something that the user has no right to write to.
fn check_existing(
    path: &Path,
    existing: &Metadata,
    format: FileFormat,
    replace: Replace,
    target: &Target,
) -> Result<()> {
    let failed = Error::io(path);
    if existing.is_file() && existing.len() > 0 && replace != Replace::Anything {
        let old_format = FileFormat::of_existing_log(path).map_err(&failed)?;
        if old_format.is_some_and(|old| old != format) {
            return Err(Error::IsLog { path: path.to_owned() });
        }
    }
    let needs_a_trial = match target {
        Target::StandardOutput | Target::StandardError => false,
        Target::File(_) => replace != Replace::Anything,
        // Opening a named pipe waits for its reader, and closing it again would end that reader's input.
        Target::Stream => !existing.file_type().is_fifo(),
    };
    if needs_a_trial {
        File::options().append(true).open(path).map_err(failed)?;
    }
    Ok(())
}

fn location_of(name: &Path) -> io::Result<Location> {
    if let Some(existing) = if_present(fs::metadata(name))? {
        return Ok(Location::Existing(FileId::of(&existing)));
    }
    let folder = FileId::of(&fs::metadata(folder_of(name))?);
    Ok(Location::New {
        folder,
        name: name.file_name().unwrap_or_default().to_owned(),
    })
}
