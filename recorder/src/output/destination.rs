//! This module writes a file that has been claimed.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::identity::{folder_of, if_present};
use super::{FileFormat, Medium, Output};
use crate::{Error, Result};
use rebattle_host::temporary::{Temporary, TemporaryList};

/// A destination is a place that [`Outputs`](super::Outputs) has found safe to write to.
#[derive(Clone, Debug)]
pub struct Destination {
    /// This is the name as the user gave it.
    pub(super) path: PathBuf,
    pub(super) target: Target,
}

#[derive(Clone, Debug)]
pub(super) enum Target {
    File(PlainFile),
    StandardOutput,
    StandardError,
    /// This is a device, a pipe, or a file that is open already. It is added to, and never replaced.
    Stream,
}

/// This is a plain file that is to be made or replaced.
#[derive(Clone, Debug)]
pub(super) struct PlainFile {
    pub name: PathBuf,
    pub format: FileFormat,
    pub may_replace: bool,
}

impl Destination {
    /// Returns the name that it was claimed by.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is this program's standard output, by whatever name.
    pub fn is_standard_output(&self) -> bool {
        matches!(self.target, Target::StandardOutput)
    }

    /// Has `fill` write the contents. A plain file appears whole or not at all.
    pub fn write<T, E: From<Error>>(&self, fill: impl FnOnce(&mut dyn Write) -> Result<T, E>) -> Result<T, E> {
        let failed = Error::io(&self.path);
        let fill_and_flush = |stream: &mut dyn Write| -> Result<T, E> {
            let mut buffered = BufWriter::new(stream);
            let filled = fill(&mut buffered)?;
            buffered.flush().map_err(&failed)?;
            Ok(filled)
        };
        match &self.target {
            Target::StandardOutput => fill_and_flush(&mut io::stdout()),
            Target::StandardError => fill_and_flush(&mut io::stderr()),
            Target::Stream => {
                let mut stream = File::options().append(true).open(&self.path).map_err(&failed)?;
                fill_and_flush(&mut stream)
            }
            Target::File(file) => {
                let mut draft = Draft::begin(file)?;
                let filled = fill_and_flush(&mut draft)?;
                draft.commit()?;
                Ok(filled)
            }
        }
    }

    /// Writes contents that are ready in memory.
    pub fn write_bytes(&self, contents: &[u8]) -> Result<()> {
        self.write(|file| file.write_all(contents).map_err(Error::io(&self.path)))
    }

    /// Opens it for a log that is made from something else, and so can be made again. It appears whole or not at all.
    pub fn open_log(&self) -> Result<Output> {
        match &self.target {
            Target::File(file) => Ok(Output(Medium::Draft(Draft::begin(file)?))),
            _ => Err(Error::NotPlainFile {
                path: self.path.clone(),
            }),
        }
    }
}

impl PlainFile {
    /// Creates the file under another name. It gets the permissions of the one that it will replace, if any, so that a
    /// private file stays private.
    pub fn create_as(&self, name: &Path) -> io::Result<File> {
        let mut options = File::options();
        options.read(true).write(true).create_new(true);
        let Some(old) = if_present(fs::metadata(&self.name))? else {
            return options.open(name);
        };
        let permissions = fs::Permissions::from_mode(old.permissions().mode() & 0o777);
        let file = options.mode(permissions.mode()).open(name)?;
        // This gives back what the umask took away. Some file systems refuse, and then the file is only more private.
        _ = file.set_permissions(permissions);
        Ok(file)
    }

    /// Renames a finished file to this one's name.
    pub fn move_into_place(&self, finished: Temporary) -> Result<()> {
        finished
            .rename(&self.name, self.may_replace)
            .map_err(|cause| match cause.kind() {
                io::ErrorKind::AlreadyExists => Error::Exists {
                    path: self.name.clone(),
                },
                _ => Error::io(&self.name)(cause),
            })
    }
}

/// A draft is a file that is being written under a temporary name, beside the place where it is to go.
pub(super) struct Draft {
    target: PlainFile,
    file: File,
    temporary: Temporary,
}

impl Draft {
    pub fn begin(target: &PlainFile) -> Result<Draft> {
        let failed = Error::io(&target.name);
        let list = TemporaryList::lock();
        // The library's own way to create the file would put the temporary name into its errors.
        let made = tempfile::Builder::new()
            .prefix(".rebattle-")
            .make_in(folder_of(&target.name), |name| target.create_as(name))
            .map_err(&failed)?;
        let (file, path) = made.keep().map_err(|refusal| failed(refusal.error))?;
        let temporary = list.register(path);
        Ok(Draft {
            target: target.clone(),
            file,
            temporary,
        })
    }

    pub fn path(&self) -> &Path {
        &self.target.name
    }

    /// Puts the file in place.
    pub fn commit(self) -> Result<()> {
        let PlainFile { name, format, .. } = &self.target;
        // Without a sync, a power cut can leave the new name on an empty file. Only a new chart or the like may risk
        // that.
        if matches!(format, FileFormat::Log | FileFormat::TextLog) || name.exists() {
            self.file.sync_all().map_err(Error::io(name))?;
        }
        self.target.move_into_place(self.temporary)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
