//! Taking a log apart and putting it together again, with good checksums. This follows `docs/format.md` alone.

/// A log as plain pieces: its format version, its header, nine pieces for each chunk, and two for the end record.
pub type Pieces = Vec<Vec<u8>>;

/// This is the place of the first chunk's first piece.
pub const FIRST_CHUNK: usize = 2;
/// A chunk's pieces are the fields of its head, its summary, and its seven sections.
pub const CHUNK_PIECES: usize = 9;

const HEAD_BYTES: usize = 28;
const SECTIONS: usize = 7;

fn take_whole(bytes: &mut &[u8]) -> usize {
    let length = bytes
        .iter()
        .position(|byte| *byte < 0x80)
        .map_or(bytes.len(), |last| last + 1);
    bytes
        .split_off(..length)
        .unwrap()
        .iter()
        .rev()
        .fold(0, |number, byte| number << 7 | usize::from(byte & 0x7f))
}

fn put_bytes(piece: &[u8], bytes: &mut Vec<u8>) {
    let mut length = piece.len();
    while length >= 0x80 {
        bytes.push(length as u8 | 0x80);
        length >>= 7;
    }
    bytes.push(length as u8);
    bytes.extend(piece);
}

fn take_bincode_number(bytes: &mut &[u8]) -> usize {
    let first = *bytes.split_off_first().unwrap();
    let Some(width) = first.checked_sub(251).map(|power| 2 << power) else {
        return first.into();
    };
    bytes
        .split_off(..width)
        .unwrap()
        .iter()
        .rev()
        .fold(0, |number, byte| number << 8 | usize::from(*byte))
}

fn summary_length(payload: &[u8]) -> usize {
    let mut rest = payload;
    let mut number = || take_bincode_number(&mut rest);
    let (_arena, has_layout) = (number(), number() == 1);
    let (_layout, _start_us, runs) = (has_layout.then(&mut number), number(), number());
    (0..2 * runs + 1).for_each(|_| _ = number());
    payload.len() - rest.len()
}

fn expand(frame: &[u8]) -> Vec<u8> {
    if frame.is_empty() {
        Vec::new()
    } else {
        zstd::decode_all(frame).unwrap()
    }
}

fn squeeze(piece: &[u8]) -> Vec<u8> {
    if piece.is_empty() {
        Vec::new()
    } else {
        zstd::bulk::compress(piece, -5).unwrap()
    }
}

pub fn unpack(log: &[u8]) -> Pieces {
    let mut pieces = vec![log[8..10].to_vec()];
    let mut rest = &log[14..];
    while let Some(head) = rest.split_off(..HEAD_BYTES) {
        let length = u32::from_le_bytes(head[16..20].try_into().unwrap());
        let mut payload = rest.split_off(..length as usize).unwrap();
        let fields = head[4..16].to_vec();
        match head[4] {
            0 => pieces.push(expand(payload)),
            3 => pieces.extend([fields, payload.to_vec()]),
            _ => {
                pieces.extend([fields, payload.split_off(..summary_length(payload)).unwrap().to_vec()]);
                for section in 0..SECTIONS {
                    let length = take_whole(&mut payload);
                    let stored = payload.split_off(..length).unwrap();
                    // The digests come first, and are not compressed.
                    pieces.push(if section == 0 { stored.to_vec() } else { expand(stored) });
                }
            }
        }
    }
    pieces
}

fn put_record(fields: &[u8], payload: &[u8], salt: u32, log: &mut Vec<u8>) {
    let mut head = [b"\xf5rbl", fields].concat();
    head.resize(16, 0);
    head.extend((payload.len() as u32).to_le_bytes());
    head.extend(crc32fast::hash(payload).to_le_bytes());
    head.extend((crc32fast::hash(&head) ^ salt).to_le_bytes());
    log.extend(head.iter().chain(payload));
}

pub fn pack(pieces: &[Vec<u8>]) -> Vec<u8> {
    let [version, header, records @ ..] = pieces else {
        return Vec::new();
    };
    let mut log = [b"\x89RBL\r\n\x1a\n", &version[..]].concat();
    log.resize(10, 0);
    log.extend(crc32fast::hash(&log).to_le_bytes());
    let header = squeeze(header);
    let salt = crc32fast::hash(&header);
    put_record(&[], &header, 0, &mut log);
    let chunks = records.chunks_exact(CHUNK_PIECES);
    let end = chunks.remainder();
    for chunk in chunks {
        let mut payload = chunk[1].clone();
        put_bytes(&chunk[2], &mut payload);
        for section in &chunk[3..] {
            put_bytes(&squeeze(section), &mut payload);
        }
        put_record(&chunk[0], &payload, salt, &mut log);
    }
    if let [fields, payload] = end {
        put_record(fields, payload, salt, &mut log);
    }
    log
}
