//! Where a log's bytes go, and replacing files without a moment in which they are half written.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Writes a file whole under another name, and then puts it in place. A device or a pipe is simply written to.
pub fn replace_file<E: From<Error>>(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<(), E>) -> Result<(), E> {
    let failed = Error::io(path);
    let fill = |file: &File| {
        let mut buffered = BufWriter::new(file);
        write(&mut buffered).and_then(|()| Ok(buffered.flush().map_err(&failed)?))
    };
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fill(&File::options().write(true).open(path).map_err(&failed)?);
    }
    let target = if old.is_some() { fs::canonicalize(path).map_err(&failed)? } else { path.to_owned() };
    let folder = target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    fs::metadata(folder).map_err(Error::io(folder))?;
    let permissions = old.as_ref().map_or(Permissions::from_mode(0o666), fs::Metadata::permissions);
    let new = tempfile::Builder::new().permissions(permissions).tempfile_in(folder).map_err(&failed)?;
    fill(new.as_file())?;
    if old.is_some() {
        new.as_file().sync_all().map_err(&failed)?;
    }
    Ok(new.persist(target).map(drop).map_err(|error| failed(error.error))?)
}

/// Where a log is written.
pub struct Output(Place);

enum Place {
    Memory(Vec<u8>),
    File(PartFile),
}

/// `X.rbl.part`, which becomes `X.rbl` when it is closed.
struct PartFile {
    path: PathBuf,
    part: PathBuf,
    replace: bool,
    /// Made by the first write, so that a run that fails before it leaves nothing.
    file: Option<File>,
    length: u64,
    provisional: Vec<Range<u64>>,
}

impl Output {
    /// A log in memory.
    pub fn memory() -> Output {
        Output(Place::Memory(Vec::new()))
    }

    /// A log at `path`. Unless told to `replace` them, it refuses a file of that name, or an unfinished one.
    pub fn file(path: &Path, replace: bool) -> Result<Output> {
        let part = path.with_added_extension("part");
        for path in [path, &part] {
            match fs::metadata(path) {
                Ok(old) if !old.is_file() => {
                    return Err(Error::file(path, "expected the name of a plain file for the log"));
                }
                Ok(_) if !replace => return Err(Error::Exists { path: path.to_owned() }),
                _ => {}
            }
        }
        let file = PartFile { path: path.to_owned(), part, replace, file: None, length: 0, provisional: Vec::new() };
        Ok(Output(Place::File(file)))
    }

    /// Whether there is any point in provisional records.
    pub(crate) fn is_file(&self) -> bool {
        matches!(self.0, Place::File(_))
    }

    /// Appends bytes, of which the last `provisional` are dropped on closing.
    pub(crate) fn append(&mut self, bytes: &[u8], provisional: usize) -> Result<()> {
        match &mut self.0 {
            Place::Memory(log) => log.extend(bytes),
            Place::File(file) => file.append(bytes, provisional as u64).map_err(Error::io(&file.part))?,
        }
        Ok(())
    }

    /// Gives the log its name, and returns its bytes if it is in memory.
    pub(crate) fn close(&mut self) -> Result<Vec<u8>> {
        match &mut self.0 {
            Place::Memory(log) => Ok(std::mem::take(log)),
            Place::File(file) => file.close().map(|()| Vec::new()),
        }
    }
}

impl PartFile {
    fn create(&self) -> io::Result<File> {
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .create_new(!self.replace)
            .truncate(false)
            .open(&self.part)?;
        if matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(io::Error::other("another program is recording to it"));
        }
        if file.metadata()?.len() > 0 {
            file.set_len(0)?;
        }
        Ok(file)
    }

    fn append(&mut self, bytes: &[u8], provisional: u64) -> io::Result<()> {
        let file = self.file.take().map_or_else(|| self.create(), Ok)?;
        self.file.insert(file).write_all(bytes)?;
        self.length += bytes.len() as u64;
        let dropped = self.length - provisional..self.length;
        match self.provisional.last_mut() {
            _ if dropped.is_empty() => {}
            Some(last) if last.end == dropped.start => last.end = dropped.end,
            _ => self.provisional.push(dropped),
        }
        Ok(())
    }

    fn close(&mut self) -> Result<()> {
        let Some(file) = &mut self.file else { return Ok(()) };
        let failed = Error::io(&self.part);
        let is_taken = fs::symlink_metadata(&self.path).is_ok();
        if is_taken && !self.replace {
            let problem =
                format!("{} appeared while this was being recorded, so the log keeps this name", self.path.display());
            return Err(Error::file(&self.part, problem));
        }
        if self.provisional.is_empty() {
            if is_taken {
                file.sync_all().map_err(&failed)?;
            }
            return fs::rename(&self.part, &self.path).map_err(failed);
        }
        replace_file(&self.path, |clean| {
            let mut start = 0;
            for dropped in self.provisional.iter().chain([&(self.length..self.length)]) {
                file.seek(SeekFrom::Start(start)).map_err(&failed)?;
                io::copy(&mut Read::take(&*file, dropped.start - start), clean).map_err(Error::io(&self.path))?;
                start = dropped.end;
            }
            Ok::<_, Error>(())
        })?;
        fs::remove_file(&self.part).map_err(failed)
    }
}
