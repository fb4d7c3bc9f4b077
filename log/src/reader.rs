//! An open log: its header, and the way to its chunks.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rebattle_engine::{Rules, World};

use crate::chunks::Chunks;
use crate::format::{Columns, HEAD_BYTES, Head, Header, PREAMBLE_BYTES, RecordKind, decompress, limits, read_preamble};
use crate::{Error, Events, Games, Result, Seekable, Selection, Source};

/// A log this short is read in one call.
const SHORT_LOG: u64 = 64 * 1024;

/// A log that is open for reading. It may be damaged, unfinished, or still being written.
pub struct Log {
    /// What it says before its first game.
    pub header: Header,
    /// Its rules. Any that it lacks have their defaults.
    pub rules: Rules,
    /// The version of the format that it is written in.
    pub format_version: u16,
    source: NamedSource,
    pub(crate) columns: Columns,
    /// Where the record after the header starts.
    pub(crate) body: u64,
    pub(crate) salt: u32,
}

struct NamedSource {
    path: PathBuf,
    length: u64,
    bytes: Box<dyn Source>,
}

impl NamedSource {
    /// Reads up to `count` bytes, or fewer at the end.
    fn read(&self, offset: u64, count: usize) -> Result<Vec<u8>> {
        let count = self.length.saturating_sub(offset).min(count as u64) as usize;
        let mut buffer = vec![0; count];
        self.bytes
            .read_exact_at(&mut buffer, offset)
            .map_err(Error::io(&self.path))?;
        Ok(buffer)
    }
}

impl Log {
    /// Opens a log and reads its header. What is appended to the file afterwards is not seen.
    pub fn open(path: &Path) -> Result<Log> {
        // Opening a named pipe would wait for a writer, so the kind of file is asked first.
        let about = path.metadata().map_err(Error::io(path))?;
        if !about.is_file() {
            return Err(Error::file(path, "not a Rebattle log, nor a plain file"));
        }
        let mut file = File::open(path).map_err(Error::io(path))?;
        if about.len() > SHORT_LOG {
            return Log::from_source(path, Seekable::new(file));
        }
        let mut bytes = vec![0; about.len() as usize];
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
        let length = source.size().map_err(Error::io(&path))?;
        Log::new(NamedSource {
            path,
            length,
            bytes: Box::new(source),
        })
    }

    fn new(source: NamedSource) -> Result<Log> {
        let refuse = |problem: String| Error::file(&source.path, problem);
        let damaged = || refuse("the log's header is damaged".into());
        let invalid = |problem| refuse(format!("the log's header is intact but invalid: {problem}"));
        let format_version = read_preamble(&source.read(0, PREAMBLE_BYTES)?).map_err(refuse)?;
        let head = Head::parse(&source.read(PREAMBLE_BYTES as u64, HEAD_BYTES)?, 0);
        let head = head
            .filter(|head| head.kind == RecordKind::Header)
            .ok_or_else(damaged)?;
        head.check_limits().map_err(invalid)?;
        let start = (PREAMBLE_BYTES + HEAD_BYTES) as u64;
        let payload = source.read(start, head.length as usize)?;
        if crc32fast::hash(&payload) != head.checksum {
            return Err(damaged());
        }
        let plain = decompress(&payload, limits::HEADER_BYTES).map_err(invalid)?;
        let header = Header::from_bytes(&plain, format_version).map_err(invalid)?;
        let rules = header.check().and_then(|()| header.read_rules()).map_err(invalid)?;
        let (columns, body) = (Columns::new(&header), start + u64::from(head.length));
        Ok(Log {
            header,
            rules,
            format_version,
            source,
            columns,
            body,
            salt: head.checksum,
        })
    }

    /// Its file.
    pub fn path(&self) -> &Path {
        &self.source.path
    }

    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.source.length
    }

    pub(crate) fn read(&self, offset: u64, count: usize) -> Result<Vec<u8>> {
        self.source.read(offset, count)
    }

    /// Its intact chunks, in order.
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
        self.columns.has(table, field)
    }

    /// One of its arenas, under its own rules.
    pub fn world(&self, arena: u32) -> Result<Arc<World>> {
        self.world_under(&self.rules, arena)
    }

    /// One of its arenas, under any rules.
    pub fn world_under(&self, rules: &Rules, arena: u32) -> Result<Arc<World>> {
        // Reading an arena can cost more than playing a chunk, and a folder's logs mostly share their arenas.
        static RECENT: Mutex<VecDeque<(String, Arc<World>)>> = Mutex::new(VecDeque::new());
        const KEPT: usize = 32;
        let (recent, arena) = (
            || RECENT.lock().unwrap_or_else(PoisonError::into_inner),
            &self.header.arenas[arena as usize],
        );
        if let Some((_, world)) = recent()
            .iter()
            .find(|(text, world)| *text == arena.text && world.rules() == rules)
        {
            return Ok(world.clone());
        }
        let invalid = |error| Error::file(self.path(), format!("its arena is invalid at {error}"));
        let world = World::new(rules.clone(), &arena.text).map_err(invalid)?;
        let mut recent = recent();
        recent.truncate(KEPT - 1);
        recent.push_front((arena.text.clone(), world.clone()));
        Ok(world)
    }
}
