//! This module shares the chunks of one log among rayon's threads, in constant memory.
//!
//! Chunks are read into a window. The window is cut into stretches, and one thread checks each stretch.
//! A chunk must end in the keyframe of the next, so checking one also needs the chunk after it.

use rayon::prelude::*;
use rebattle_log::{Chunk, Chunks};

use super::chunk::{ChunkChecker, ChunkFinding, NextChunk};
use crate::Result;

/// About this many bytes of chunks are in memory at once.
const WINDOW_BYTES: usize = 2 << 20;
/// One thread takes at most this many chunks in a row.
const STRETCH_CHUNKS: usize = 4;
/// A window holds at least this many chunks, however large they are.
const WINDOW_CHUNKS: usize = 2 * STRETCH_CHUNKS;
/// Stretches are shortened until each thread has about this many, so that the threads finish together.
const STRETCHES_PER_THREAD: usize = 4;

/// Checks all the chunks, and gives each with its finding to `receive`, in the log's order.
pub(super) fn check_chunks<'a>(
    checker: &ChunkChecker,
    chunks: &mut Chunks<'a>,
    mut receive: impl FnMut(Chunk<'a>, ChunkFinding),
) -> Result<()> {
    let mut window = Vec::new();
    loop {
        let is_full = fill_window(&mut window, chunks)?;
        // A full window's last chunk waits for the next window, which has the keyframe that it must end in.
        let ready = if is_full { window.len() - 1 } else { window.len() };
        let findings = check_window(checker, &window, ready)?;
        for (chunk, finding) in window.drain(..ready).zip(findings) {
            receive(chunk, finding);
        }
        if !is_full {
            return Ok(());
        }
    }
}

/// Adds chunks to a window. Returns whether it became full before the log ended.
fn fill_window<'a>(window: &mut Vec<Chunk<'a>>, chunks: &mut Chunks<'a>) -> Result<bool> {
    let mut added_bytes = 0;
    for chunk in chunks {
        let chunk = chunk?;
        added_bytes += chunk.size();
        window.push(chunk);
        if added_bytes >= WINDOW_BYTES && window.len() >= WINDOW_CHUNKS {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Checks the first `ready` chunks of a window.
fn check_window(checker: &ChunkChecker, window: &[Chunk], ready: usize) -> Result<Vec<ChunkFinding>> {
    let threads = rayon::current_num_threads();
    if threads == 1 {
        return check_stretch(checker, window, ready);
    }
    let length = ready.div_ceil(STRETCHES_PER_THREAD * threads).clamp(1, STRETCH_CHUNKS);
    let stretches: Vec<Vec<ChunkFinding>> = (0..ready)
        .into_par_iter()
        .step_by(length)
        .map(|start| check_stretch(checker, &window[start..], length.min(ready - start)))
        .collect::<Result<_>>()?;
    Ok(stretches.into_iter().flatten().collect())
}

/// Checks the first `count` of some chunks. A keyframe ends one chunk and starts the next, and is decoded once for both.
fn check_stretch(checker: &ChunkChecker, chunks: &[Chunk], count: usize) -> Result<Vec<ChunkFinding>> {
    let mut findings = Vec::with_capacity(count);
    let mut next: Option<NextChunk> = None;
    for (index, chunk) in chunks[..count].iter().enumerate() {
        let keyframe = match next {
            Some(decoded) => decoded.keyframe,
            None => chunk.keyframe()?,
        };
        next = chunks.get(index + 1).map(NextChunk::decode).transpose()?;
        findings.push(checker.check(chunk, keyframe, next.as_ref())?);
    }
    Ok(findings)
}
