//! Compressing and decompressing a section.

use std::cell::RefCell;

use zstd::bulk::{Compressor, Decompressor};

use super::error::{DecodeError, Decoded};

/// Level 3 would make logs 1% to 3% smaller, and playing with built-in robots 5% slower.
const COMPRESSION_LEVEL: i32 = 1;

// Each thread keeps these, because setting them up costs more than a small section does.
thread_local! {
    static COMPRESSOR: RefCell<Compressor<'static>> =
        RefCell::new(Compressor::new(COMPRESSION_LEVEL).expect("a valid level"));
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

/// Returns a section as a zstd frame, or as no bytes at all if it is empty.
pub(crate) fn compress(section: &[u8]) -> Vec<u8> {
    if section.is_empty() {
        return Vec::new();
    }
    COMPRESSOR
        .with_borrow_mut(|compressor| compressor.compress(section))
        .expect("the buffer has zstd's own bound")
}

/// Undoes [`compress`]. A frame that claims more than `limit` bytes is refused before anything is allocated.
pub(crate) fn decompress(frame: &[u8], limit: usize) -> Decoded<Vec<u8>> {
    if frame.is_empty() {
        return Ok(Vec::new());
    }
    let Ok(Some(bytes)) = zstd::zstd_safe::get_frame_content_size(frame) else {
        return Err(DecodeError::NotZstdFrame.into());
    };
    if bytes > limit as u64 {
        return Err(DecodeError::SectionTooLarge { bytes, limit }.into());
    }
    let section = DECOMPRESSOR.with_borrow_mut(|decompressor| decompressor.decompress(frame, bytes as usize));
    Ok(section.map_err(DecodeError::Zstd)?)
}
