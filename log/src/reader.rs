//! An open log: its header, and the way to its chunks.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rebattle_engine::{Rules, World};

use crate::format::{
    DecodeError, FieldMap, FormatError, HEAD_BYTES, Head, Header, PREAMBLE_BYTES, RecordKind, decompress, limits,
    read_preamble,
};
use crate::world_cache::cached_world;
use crate::{Chunks, Error, Events, Games, Result, Seekable, Selection, Source};

/// A log of at most this many bytes is read in one call.
const SHORT_LOG_BYTES: u64 = 64 * 1024;
/// The header's record comes straight after the preamble.
const HEADER_OFFSET: u64 = PREAMBLE_BYTES as u64;

/// This is a log that is open for reading. It may be damaged, unfinished, or still being written.
pub struct Log {
    /// This is what it says before its first game.
    pub header: Header,
    /// These are its rules. Any that it lacks have their defaults.
    pub rules: Rules,
    /// It is written in this version of the format.
    pub format_version: u16,
    source: NamedSource,
    pub(crate) field_map: FieldMap,
    /// The record after the header starts at this offset.
    pub(crate) body_offset: u64,
    /// This is the header's checksum, which is mixed into the checksum of every later head.
    pub(crate) salt: u32,
}

impl Log {
    /// Opens a log and reads its header. What is appended to the file afterwards is not seen.
    pub fn open(path: &Path) -> Result<Log> {
        // Opening a named pipe would wait for a writer, so the kind of file is asked first.
        let metadata = path.metadata().map_err(Error::io(path))?;
        if !metadata.is_file() {
            return Err(Error::unreadable(path, FormatError::NotPlainFile));
        }
        let mut file = File::open(path).map_err(Error::io(path))?;
        if metadata.len() > SHORT_LOG_BYTES {
            return Log::from_source(path, Seekable::new(file));
        }
        let mut bytes = vec![0; metadata.len() as usize];
        file.read_exact(&mut bytes).map_err(Error::io(path))?;
        Log::from_bytes(path, bytes)
    }

    /// Opens a log that is in memory. `name` stands for it in messages.
    pub fn from_bytes(name: impl Into<PathBuf>, bytes: Vec<u8>) -> Result<Log> {
        Log::from_source(name, bytes)
    }

    /// Opens a log in any source. `name` stands for it in messages.
    pub fn from_source(name: impl Into<PathBuf>, source: impl Source + 'static) -> Result<Log> {
        let path = name.into();
        let size = source.size().map_err(Error::io(&path))?;
        Log::new(NamedSource {
            path,
            size,
            bytes: Box::new(source),
        })
    }

    fn new(source: NamedSource) -> Result<Log> {
        let preamble = source.read(0, PREAMBLE_BYTES)?;
        let format_version = read_preamble(&preamble).map_err(|cause| source.unreadable(cause))?;
        let head = source.read_head_of_header()?;
        let header = source.read_header(&head, format_version)?;
        let rules = header
            .read_rules()
            .map_err(|cause| source.invalid_header(DecodeError::Rule(cause)))?;
        Ok(Log {
            field_map: FieldMap::new(&header),
            header,
            rules,
            format_version,
            source,
            body_offset: HEADER_OFFSET + head.record_bytes(),
            salt: head.checksum,
        })
    }

    /// Returns its file, or the name that stands for it.
    pub fn path(&self) -> &Path {
        &self.source.path
    }

    /// Returns its size in bytes.
    pub fn size(&self) -> u64 {
        self.source.size
    }

    /// Reads `count` bytes, or fewer at the end.
    pub(crate) fn read(&self, offset: u64, count: usize) -> Result<Vec<u8>> {
        self.source.read(offset, count)
    }

    /// Gives its intact chunks, in order.
    pub fn chunks(&self) -> Chunks<'_> {
        Chunks::new(self)
    }

    /// Gives the results of its games, in order. Nothing is simulated.
    pub fn games(&self) -> Games<'_> {
        Games::new(self.chunks())
    }

    /// Gives its events, in order. Nothing is simulated.
    pub fn events(&self) -> Events<'_> {
        Events::new(self, Selection::default())
    }

    /// Whether the log's states have one of this program's fields.
    pub fn has_field(&self, table: usize, field: usize) -> bool {
        self.field_map.has(table, field)
    }

    /// Returns one of its arenas under its own rules.
    pub fn world(&self, arena: u32) -> Result<Arc<World>> {
        self.world_under(&self.rules, arena)
    }

    /// Returns one of its arenas under any rules.
    pub fn world_under(&self, rules: &Rules, arena: u32) -> Result<Arc<World>> {
        let text = &self.header.arenas[arena as usize].text;
        cached_world(rules, text).map_err(|cause| self.source.unreadable(FormatError::InvalidArena { arena, cause }))
    }
}

/// This is a source with the name that errors give it, and the size that it had when it was opened.
struct NamedSource {
    path: PathBuf,
    size: u64,
    bytes: Box<dyn Source>,
}

impl NamedSource {
    /// Reads `count` bytes, or fewer at the end.
    fn read(&self, offset: u64, count: usize) -> Result<Vec<u8>> {
        let bytes_left = self.size.saturating_sub(offset);
        let mut buffer = vec![0; bytes_left.min(count as u64) as usize];
        self.bytes
            .read_exact_at(&mut buffer, offset)
            .map_err(Error::io(&self.path))?;
        Ok(buffer)
    }

    fn read_head_of_header(&self) -> Result<Head> {
        let bytes = self.read(HEADER_OFFSET, HEAD_BYTES)?;
        // The salt comes from the header, so the header's own head has none.
        let head = match Head::parse(&bytes, 0) {
            Some(head) if head.kind == RecordKind::Header => head,
            _ => return Err(self.unreadable(FormatError::DamagedHeader)),
        };
        head.check_limits()
            .map_err(|cause| self.invalid_header(DecodeError::Record(cause)))?;
        Ok(head)
    }

    fn read_header(&self, head: &Head, format_version: u16) -> Result<Header> {
        let payload = self.read(HEADER_OFFSET + HEAD_BYTES as u64, head.length as usize)?;
        if crc32fast::hash(&payload) != head.checksum {
            return Err(self.unreadable(FormatError::DamagedHeader));
        }
        let bytes = decompress(&payload, limits::HEADER_BYTES).map_err(|cause| self.invalid_header(cause))?;
        let header = Header::from_bytes(&bytes, format_version).map_err(|cause| self.invalid_header(cause))?;
        header
            .check()
            .map_err(|cause| self.invalid_header(DecodeError::Header(cause)))?;
        Ok(header)
    }

    fn invalid_header(&self, cause: impl Into<Box<DecodeError>>) -> Error {
        self.unreadable(FormatError::InvalidHeader(cause.into()))
    }

    fn unreadable(&self, cause: FormatError) -> Error {
        Error::unreadable(&self.path, cause)
    }
}
