//! The first bytes of a log, which are laid out alike in every format version.

use super::error::FormatError;

/// This program writes logs in this format. It reads every earlier format too.
pub const FORMAT_VERSION: u16 = 2;

/// The preamble is the magic bytes, the format version, and the checksum of those two.
pub(crate) const PREAMBLE_BYTES: usize = 14;

/// Like PNG's, these bytes show a transfer that stripped the high bit or changed line endings.
const MAGIC: [u8; 8] = *b"\x89RBL\r\n\x1a\n";
/// A file with this many of the magic bytes wrong is still taken for a log, though a damaged one.
const MOST_WRONG_MAGIC_BYTES: usize = 2;

/// Returns the first bytes of a log of this format version.
pub(crate) fn preamble(version: u16) -> Vec<u8> {
    let mut bytes = MAGIC.to_vec();
    bytes.extend(version.to_le_bytes());
    let checksum = crc32fast::hash(&bytes);
    bytes.extend(checksum.to_le_bytes());
    bytes
}

/// Returns a log's format version from its first bytes, or says what the file is if it can't be read.
pub(crate) fn read_preamble(bytes: &[u8]) -> Result<u16, FormatError> {
    if bytes.is_empty() {
        return Err(FormatError::Empty);
    }
    let is_cut_within_magic = MAGIC.starts_with(bytes);
    if !resembles_a_log(bytes) && !is_cut_within_magic {
        return Err(FormatError::NotLog);
    }
    let Some(&[low, high, ..]) = bytes.get(MAGIC.len()..) else {
        return Err(FormatError::DamagedHeader);
    };
    let version = u16::from_le_bytes([low, high]);
    if version == 0 || bytes != preamble(version) {
        return Err(FormatError::DamagedHeader);
    }
    if version > FORMAT_VERSION {
        return Err(FormatError::NewerFormat {
            version,
            supported: FORMAT_VERSION,
        });
    }
    Ok(version)
}

/// Whether a file's first bytes are a log's, though a few of them may be damaged.
pub fn resembles_a_log(bytes: &[u8]) -> bool {
    let right_bytes = bytes.iter().zip(&MAGIC).filter(|(found, wanted)| found == wanted);
    right_bytes.count() >= MAGIC.len() - MOST_WRONG_MAGIC_BYTES
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_preamble_that_is_cut_anywhere_is_a_damaged_header() {
        let bytes = preamble(FORMAT_VERSION);
        for length in 1..PREAMBLE_BYTES {
            let outcome = read_preamble(&bytes[..length]);
            assert!(matches!(outcome, Err(FormatError::DamagedHeader)), "{length}");
        }
    }

    #[test]
    fn a_newer_format_is_refused_with_its_version() {
        let outcome = read_preamble(&preamble(99));
        assert!(matches!(outcome, Err(FormatError::NewerFormat { version: 99, .. })));
    }
}
