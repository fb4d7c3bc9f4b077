//! Going through all the chunks of a log, on all of rayon's threads, in constant memory.

use rayon::prelude::*;
use rebattle_log::{Chunk, Closing};

use super::chunk::{Finding, check_chunk};
use super::expectations::Expectations;
use super::{Checks, Report};
use crate::Result;

/// About this many bytes of chunks are in memory at once.
const WINDOW_BYTES: usize = 2 << 20;
/// One thread takes at most this many chunks in a row.
const STRETCH_CHUNKS: usize = 4;

/// Adds findings to a report, counting each game once however many chunks it has.
struct Tally<'a> {
    report: &'a mut Report,
    first_departure: Option<(u32, u32)>,
    last_game: Option<u32>,
    last_partial: Option<u32>,
    last_departing: Option<u32>,
}

/// Returns 1 if `game` is not the last that was counted, and otherwise 0.
fn count_once(last_counted: &mut Option<u32>, game: u32) -> u64 {
    u64::from(last_counted.replace(game) != Some(game))
}

impl Tally<'_> {
    fn add(&mut self, chunk: &Chunk, finding: Finding) {
        let game = chunk.game();
        let report = &mut *self.report;
        report.games += count_once(&mut self.last_game, game);
        report.ticks += u64::from(chunk.ticks().end.saturating_sub(chunk.ticks().start.max(1)));
        report.games_unseeded += u64::from(finding.is_unseeded);
        if finding.is_partial {
            report.games_partial += count_once(&mut self.last_partial, game);
        }
        if let Some(tick) = finding.departs_at {
            report.games_departing += count_once(&mut self.last_departing, game);
            self.first_departure.get_or_insert((game, tick));
        }
        report.invariant = report.invariant.take().or(finding.breach);
        report.flaw = report.flaw.take().or(finding.flaw);
    }
}

/// Counts and checks every chunk into `report`. Returns the game and the tick of the first departure, if there is one.
pub(super) fn check_all_chunks(
    expectations: &Expectations,
    checks: &Checks,
    report: &mut Report,
) -> Result<Option<(u32, u32)>> {
    let mut tally = Tally {
        report,
        first_departure: None,
        last_game: None,
        last_partial: None,
        last_departing: None,
    };
    let mut chunks = expectations.log.chunks();
    let mut window = Vec::new();
    let mut last_chunk = None;
    let mut is_done = false;
    while !is_done {
        let mut bytes = 0;
        while !is_done && (bytes < WINDOW_BYTES || window.len() < 2 * STRETCH_CHUNKS) {
            match chunks.next().transpose()? {
                Some(chunk) => {
                    bytes += chunk.size();
                    window.push(chunk);
                }
                None => is_done = true,
            }
        }
        // The window's last chunk waits for the next window, which has the keyframe that it must end in.
        let ready = window.len() - usize::from(!is_done);
        let findings = check_window(expectations, checks, &window, ready)?;
        for (chunk, finding) in window.drain(..ready).zip(findings) {
            tally.add(&chunk, finding);
            last_chunk = Some(chunk);
        }
    }

    let damage = chunks.damage();
    let report = tally.report;
    report.damage = (!damage.is_none()).then(|| damage.to_string());
    report.stopped_early = damage.closing == Some(Closing::Stopped);
    if let Some(last) = &last_chunk
        && report.flaw.is_none()
    {
        report.flaw = expectations
            .check_end(last, last.last_state()?.as_ref(), damage.closing)
            .err();
    }
    Ok(tally.first_departure)
}

/// Checks the first `ready` chunks of a window.
fn check_window(expectations: &Expectations, checks: &Checks, window: &[Chunk], ready: usize) -> Result<Vec<Finding>> {
    let threads = rayon::current_num_threads();
    if threads == 1 {
        return check_stretch(expectations, checks, window, ready);
    }
    let length = ready.div_ceil(4 * threads).clamp(1, STRETCH_CHUNKS);
    let check = |start: usize| check_stretch(expectations, checks, &window[start..], length.min(ready - start));
    let stretches: Vec<Vec<Finding>> = (0..ready)
        .into_par_iter()
        .step_by(length)
        .map(check)
        .collect::<Result<_>>()?;
    Ok(stretches.into_iter().flatten().collect())
}

/// Checks the first `count` of some chunks, decoding each keyframe only once.
fn check_stretch(expectations: &Expectations, checks: &Checks, chunks: &[Chunk], count: usize) -> Result<Vec<Finding>> {
    let mut findings = Vec::with_capacity(count);
    let mut next_keyframe = None;
    for (place, chunk) in chunks.iter().enumerate().take(count) {
        let keyframe = next_keyframe.take().map_or_else(|| chunk.keyframe(), Ok)?;
        let next = chunks.get(place + 1);
        next_keyframe = next.map(Chunk::keyframe).transpose()?;
        findings.push(check_chunk(
            expectations,
            checks,
            chunk,
            keyframe,
            next.zip(next_keyframe.as_ref()),
        )?);
    }
    Ok(findings)
}
