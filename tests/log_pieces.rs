//! Takes a log apart into uncompressed pieces, and puts it together again with good checksums.
//!
//! This follows `docs/format.md` and uses none of the library, so it checks that page too.

use std::ops::Range;

/// A log as a flat list: its format version, its header, nine pieces for each chunk, and two for the end record.
///
/// The list is flat so that a random edit or a fuzzer can pick any piece by its index.
pub type Pieces = Vec<Vec<u8>>;

/// The index of the header.
pub const HEADER: usize = 1;
/// The index of the first chunk's first piece.
pub const FIRST_CHUNK: usize = 2;
pub const PIECES_PER_CHUNK: usize = 9;

/// Where a record's game number is, within the piece that holds the fields of its head.
pub const GAME_FIELD: Range<usize> = 4..8;

/// The length of what comes before the first record: the magic bytes, the version, and their checksum.
pub const PREAMBLE_BYTES: usize = 14;
/// The length of a record's head.
pub const HEAD_BYTES: usize = 28;

const FILE_MAGIC: &[u8] = b"\x89RBL\r\n\x1a\n";
const RECORD_MAGIC: &[u8] = b"\xf5rbl";
const HEADER_KIND: u8 = 0;
const END_KIND: u8 = 3;

/// The pieces of a chunk, in their order.
#[derive(Clone, Copy, PartialEq)]
pub enum ChunkPiece {
    /// The fields of the record's head: its kind, flags, count of ticks, game and first tick.
    Head,
    Summary,
    Digests,
    Keyframe,
    Input,
    Events,
    Notes,
    Details,
    LastState,
}

const SECTIONS: [ChunkPiece; 7] = [
    ChunkPiece::Digests,
    ChunkPiece::Keyframe,
    ChunkPiece::Input,
    ChunkPiece::Events,
    ChunkPiece::Notes,
    ChunkPiece::Details,
    ChunkPiece::LastState,
];

impl ChunkPiece {
    /// Returns the index of this piece of a chunk. Chunks count from 0.
    pub fn of_chunk(self, chunk: usize) -> usize {
        chunk_range(chunk).start + self as usize
    }
}

/// Returns the indices of all the pieces of a chunk. Chunks count from 0.
pub fn chunk_range(chunk: usize) -> Range<usize> {
    let start = FIRST_CHUNK + chunk * PIECES_PER_CHUNK;
    start..start + PIECES_PER_CHUNK
}

/// Takes a sound log apart.
pub fn unpack(log: &[u8]) -> Pieces {
    let version = log[8..10].to_vec();
    let mut pieces = vec![version];
    let mut rest = &log[PREAMBLE_BYTES..];
    while let Some(head) = rest.split_off(..HEAD_BYTES) {
        let payload = rest.split_off(..payload_length(head)).unwrap();
        let fields = head[4..16].to_vec();
        let kind = fields[0];
        match kind {
            HEADER_KIND => pieces.push(decompress(payload)),
            END_KIND => pieces.extend([fields, payload.to_vec()]),
            _ => {
                pieces.push(fields);
                unpack_chunk_payload(payload, &mut pieces);
            }
        }
    }
    pieces
}

/// Reads the length of a record's payload from its head.
pub fn payload_length(head: &[u8]) -> usize {
    u32::from_le_bytes(head[16..20].try_into().unwrap()) as usize
}

fn unpack_chunk_payload(mut payload: &[u8], pieces: &mut Pieces) {
    let summary = payload.split_off(..summary_length(payload)).unwrap();
    pieces.push(summary.to_vec());
    for section in SECTIONS {
        let length = take_leb128(&mut payload);
        let stored = payload.split_off(..length).unwrap();
        if section == ChunkPiece::Digests {
            pieces.push(stored.to_vec());
        } else {
            pieces.push(decompress(stored));
        }
    }
}

/// Measures the summary at the start of a chunk's payload. It has no length before it, so it must be read through.
fn summary_length(payload: &[u8]) -> usize {
    let mut rest = payload;
    let _arena = take_bincode_number(&mut rest);
    let has_layout = take_bincode_number(&mut rest) == 1;
    if has_layout {
        let _layout = take_bincode_number(&mut rest);
    }
    let _start_us = take_bincode_number(&mut rest);
    let tick_length_runs = take_bincode_number(&mut rest);
    for _ in 0..tick_length_runs {
        let _ticks = take_bincode_number(&mut rest);
        let _dt_us = take_bincode_number(&mut rest);
    }
    let _folded_digests = take_bincode_number(&mut rest);
    payload.len() - rest.len()
}

fn take_bincode_number(bytes: &mut &[u8]) -> usize {
    let width = match *bytes.split_off_first().unwrap() {
        251 => 2,
        252 => 4,
        253 => 8,
        small => return small.into(),
    };
    let mut little_endian = [0; 8];
    little_endian[..width].copy_from_slice(bytes.split_off(..width).unwrap());
    u64::from_le_bytes(little_endian) as usize
}

fn take_leb128(bytes: &mut &[u8]) -> usize {
    let mut number = 0;
    let mut shift = 0;
    while let Some(&byte) = bytes.split_off_first() {
        number |= usize::from(byte & 0x7f) << shift;
        shift += 7;
        if byte < 0x80 {
            break;
        }
    }
    number
}

/// Makes a log with good checksums from any pieces, however wrong their number and their contents are.
pub fn pack(pieces: &[Vec<u8>]) -> Vec<u8> {
    let [version, header, records @ ..] = pieces else {
        return Vec::new();
    };
    let mut log = [FILE_MAGIC, version].concat();
    log.resize(10, 0);
    log.extend(crc32fast::hash(&log).to_le_bytes());

    let header = compress(header);
    put_record(&[], &header, 0, &mut log);

    let salt = crc32fast::hash(&header);
    let chunks = records.chunks_exact(PIECES_PER_CHUNK);
    let end_record = chunks.remainder();
    for chunk in chunks {
        put_record(&chunk[ChunkPiece::Head as usize], &chunk_payload(chunk), salt, &mut log);
    }
    if let [fields, payload] = end_record {
        put_record(fields, payload, salt, &mut log);
    }
    log
}

fn chunk_payload(chunk: &[Vec<u8>]) -> Vec<u8> {
    let mut payload = chunk[ChunkPiece::Summary as usize].clone();
    for section in SECTIONS {
        let piece = &chunk[section as usize];
        if section == ChunkPiece::Digests {
            put_with_length(piece, &mut payload);
        } else {
            put_with_length(&compress(piece), &mut payload);
        }
    }
    payload
}

/// Appends a record. The checksum of its head is XORed with `salt`, which ties the record to its log's header.
fn put_record(fields: &[u8], payload: &[u8], salt: u32, log: &mut Vec<u8>) {
    let mut head = [RECORD_MAGIC, fields].concat();
    head.resize(16, 0);
    head.extend((payload.len() as u32).to_le_bytes());
    head.extend(crc32fast::hash(payload).to_le_bytes());
    head.extend((crc32fast::hash(&head) ^ salt).to_le_bytes());
    log.extend(head);
    log.extend(payload);
}

/// Appends the length of `bytes` in LEB128, and then the bytes.
fn put_with_length(bytes: &[u8], payload: &mut Vec<u8>) {
    let mut length = bytes.len();
    while length >= 0x80 {
        payload.push(length as u8 | 0x80);
        length >>= 7;
    }
    payload.push(length as u8);
    payload.extend(bytes);
}

fn decompress(frame: &[u8]) -> Vec<u8> {
    if frame.is_empty() {
        return Vec::new();
    }
    zstd::decode_all(frame).unwrap()
}

fn compress(piece: &[u8]) -> Vec<u8> {
    const FAST_LEVEL: i32 = -5;
    if piece.is_empty() {
        return Vec::new();
    }
    zstd::bulk::compress(piece, FAST_LEVEL).unwrap()
}
