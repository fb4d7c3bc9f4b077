//! This module writes a log that is being played. It is `X.rbl.part` until it is closed, and a crash leaves that file
//! behind.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::destination::{Draft, PlainFile};
use super::identity::{FileId, if_present};
use super::save_timer::{LONGEST_UNSAVED, SaveTimer};
use crate::{Error, Result};
use rebattle_host::temporary::{Temporary, TemporaryList};

/// Returns the name that a log has while it is recorded.
pub(super) fn part_name(log: &Path) -> PathBuf {
    log.with_added_extension("part")
}

pub(super) struct Recording {
    target: PlainFile,
    part: PathBuf,
    /// The file is temporary until its first bytes are written, so that a run which fails before then leaves nothing.
    placeholder: Temporary,
    /// It stays locked, so that other programs can tell it from a crash's leftovers. It is declared after the
    /// placeholder so that the lock is the last to go.
    file: File,
    length: u64,
    /// These stretches of the file hold provisional records.
    provisional: Vec<Range<u64>>,
    save_timer: SaveTimer,
}

impl Recording {
    /// Creates the `.part` file, which reserves the log's name.
    pub fn begin(target: PlainFile) -> Result<Recording> {
        let part = part_name(&target.name);
        remove_old_part(&part, target.may_replace)?;
        let list = TemporaryList::lock();
        let file = target.create_as(&part).map_err(|cause| match cause.kind() {
            io::ErrorKind::AlreadyExists => Error::BeingRecorded { part: part.clone() },
            _ => Error::io(&target.name)(cause),
        })?;
        lock(&file, &part)?;
        let placeholder = list.register(part.clone());
        // Another program may have finished a log of this name since it was claimed.
        if !target.may_replace && fs::symlink_metadata(&target.name).is_ok() {
            return Err(Error::Exists { path: target.name });
        }
        Ok(Recording {
            target,
            part,
            file,
            placeholder,
            length: 0,
            provisional: Vec::new(),
            save_timer: SaveTimer::new(LONGEST_UNSAVED),
        })
    }

    /// Lists the log's name, and that of its `.part` file.
    pub fn files(&self) -> Vec<PathBuf> {
        vec![self.target.name.clone(), self.part.clone()]
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.placeholder.keep();
        self.file.write_all(bytes).map_err(Error::io(&self.part))?;
        self.length += bytes.len() as u64;
        self.save_timer.reset();
        Ok(())
    }

    /// Appends bytes that are dropped on closing.
    pub fn append_provisional(&mut self, bytes: &[u8]) -> Result<()> {
        let start = self.length;
        self.append(bytes)?;
        match self.provisional.last_mut() {
            Some(last) if last.end == start => last.end = self.length,
            _ => self.provisional.push(start..self.length),
        }
        Ok(())
    }

    pub fn is_save_due(&mut self) -> bool {
        self.save_timer.is_due()
    }

    /// Gives the log its name. If that fails, the `.part` file stays.
    pub fn close(self) -> Result<()> {
        let name_was_taken = Error::NameWasTaken {
            part: self.part.clone(),
            path: self.target.name.clone(),
        };
        let closed = if self.provisional.is_empty() {
            self.rename()
        } else {
            self.copy_without_provisional_records()
        };
        match closed {
            Err(Error::Exists { .. }) => Err(name_was_taken),
            _ => closed,
        }
    }

    fn rename(self) -> Result<()> {
        self.file.sync_all().map_err(Error::io(&self.part))?;
        self.target.move_into_place(self.placeholder)
    }

    fn copy_without_provisional_records(mut self) -> Result<()> {
        let mut clean = Draft::begin(&self.target)?;
        let mut start = 0;
        // An empty stretch at the end makes the loop copy what follows the last real one.
        self.provisional.push(self.length..self.length);
        for dropped in &self.provisional {
            self.file.seek(SeekFrom::Start(start)).map_err(Error::io(&self.part))?;
            let mut kept = Read::take(&self.file, dropped.start - start);
            io::copy(&mut kept, &mut clean).map_err(Error::io(&self.target.name))?;
            start = dropped.end;
        }
        clean.commit()?;
        self.discard()
    }

    /// Removes the `.part` file.
    pub fn discard(mut self) -> Result<()> {
        self.placeholder.keep();
        fs::remove_file(&self.part).map_err(Error::io(&self.part))
    }
}

/// Locks a `.part` file, and makes sure that no other program has taken its name in the meantime.
fn lock(file: &File, part: &Path) -> Result<()> {
    // Some network file systems have no locks. Recording goes on without them there.
    let is_locked_by_another = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
    let ours = file.metadata().map_err(Error::io(part))?;
    let named = if_present(fs::symlink_metadata(part)).map_err(Error::io(part))?;
    if is_locked_by_another || named.is_none_or(|named| FileId::of(&named) != FileId::of(&ours)) {
        return Err(Error::BeingRecorded { part: part.to_owned() });
    }
    Ok(())
}

/// Makes way for a new `.part` file. The old one is unlinked and never truncated, because it may have other names.
fn remove_old_part(part: &Path, may_replace: bool) -> Result<()> {
    let Some(old) = if_present(fs::symlink_metadata(part)).map_err(Error::io(part))? else {
        return Ok(());
    };
    // The lock is held until the file is gone, so that only one program removes it.
    let mut locked = None;
    if old.is_file() {
        let Some(file) = if_present(File::open(part)).map_err(Error::io(part))? else {
            return Ok(());
        };
        lock(locked.insert(file), part)?;
    } else if !old.is_symlink() {
        return Err(Error::NotPlainFile { path: part.to_owned() });
    }
    // An empty one holds nothing to lose.
    if !may_replace && part.symlink_metadata().is_ok_and(|old| old.len() > 0) {
        return Err(Error::UnfinishedLog { part: part.to_owned() });
    }
    if_present(fs::remove_file(part)).map_err(Error::io(part))?;
    Ok(())
}
