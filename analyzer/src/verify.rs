//! Re-simulating logs to confirm that this engine computes what they recorded.

use std::fmt;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rebattle_engine::{Game, PHYSICS_VERSION, RULES, Rule, Rules, State, fold, invariants};
use rebattle_recorder::{Chunk, Damage, Log, TournamentEntry};
use serde::Serialize;

use crate::compare::{Comparison, examine_compact, examine_states};
use crate::playback::{lines_for, lines_in};
use crate::safe::{counted, line};
use crate::{Error, Result, sources};

/// How many bytes of chunks are in memory at once, and how many chunks one thread takes in a row.
const WINDOW_BYTES: usize = 2 << 20;
const STRETCH_CHUNKS: usize = 4;

/// What to verify beyond the digests, and how strictly.
#[derive(Clone, Debug, Default)]
pub struct Checks {
    /// Rules to change, as keys and values. The log is then compared with what it would have been.
    pub changes: Vec<(String, String)>,
    /// The largest one-step error that passes.
    pub tolerance: Option<f64>,
    /// Whether to check the engine's invariants on every tick.
    pub invariants: bool,
    /// Whether curves are wanted even of a log that is exact.
    pub overlay: bool,
}

impl Checks {
    /// These rules, with the changes made.
    pub fn changed(&self, rules: &Rules) -> Result<Rules> {
        let mut rules = rules.clone();
        for (key, value) in &self.changes {
            let set = Rule::named(key).and_then(|rule| rule.set_text(&mut rules, value));
            set.map_err(|problem| Error::request(format!("--set {key}={value}: {problem}")))?;
        }
        Ok(rules)
    }
}

/// The outcome for a log, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Every bit is as recorded.
    Exact,
    /// It differs, by no more than the tolerance.
    WithinTolerance,
    /// What is left of it is as recorded.
    Damaged,
    /// It differs, or breaks an invariant.
    Differs,
}

/// Why a log and this engine differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// The log is from another physics version.
    OtherPhysics,
    /// The version is the same: the change is unannounced, or the engine is not deterministic.
    SamePhysics,
    /// The user changed the rules.
    ChangedRules,
}

/// A broken invariant.
#[derive(Clone, Debug, Serialize)]
pub struct Breach {
    /// The game.
    pub game: u32,
    /// The tick.
    pub tick: u32,
    /// What is wrong.
    pub detail: String,
}

/// What verifying one log found.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    /// The log's file.
    pub path: String,
    /// The version of the program that wrote it.
    pub program_version: String,
    /// Its physics version.
    pub physics_version: u32,
    /// How many games were checked.
    pub games: u64,
    /// How many ticks, not counting each game's tick 0.
    pub ticks: u64,
    /// How many games depart.
    pub games_departing: u64,
    /// Why, if any does.
    pub cause: Option<Cause>,
    /// The rules and fields that only the log, or only this program, has.
    pub unmatched: Vec<String>,
    /// How it departs.
    pub comparison: Option<Comparison>,
    /// Whether all its errors are within the tolerance.
    pub tolerated: bool,
    /// The first broken invariant.
    pub invariant: Option<Breach>,
    /// What is missing from the file, if anything.
    pub damage: Option<String>,
    /// Its tournament and sequence.
    #[serde(skip)]
    pub place: (Option<TournamentEntry>, u32),
}

impl Report {
    /// Its outcome.
    pub fn verdict(&self) -> Verdict {
        match self {
            Report { invariant: Some(_), .. } | Report { cause: Some(_), tolerated: false, .. } => Verdict::Differs,
            Report { damage: Some(_), .. } => Verdict::Damaged,
            Report { tolerated: true, .. } => Verdict::WithinTolerance,
            _ => Verdict::Exact,
        }
    }
}

/// What the quick pass found in one chunk.
#[derive(Default)]
struct Finding {
    departs_at: Option<u32>,
    breach: Option<Breach>,
}

/// Plays one chunk from its keyframe. Returns what it found, and the state that it ended in.
fn check_chunk(log: &Log, chunk: &Chunk, keyframe: State, checks: &Checks) -> Result<(Finding, Game)> {
    let (inputs, events, mut details) = (chunk.inputs()?, chunk.events()?, chunk.details()?);
    let game = Game::new(log.world(chunk.label().arena)?, keyframe);
    let mut game = if details.is_some() { game } else { game.without_messages() };
    let (mut finding, mut events, mut folded) = (Finding::default(), &events[..], 0);
    let (mut before, fatal_tick) = (checks.invariants.then(|| game.state().clone()), chunk.fatal_tick());
    for (tick, dt_us) in chunk.steps() {
        // The tick in which the engine panicked is played too, so that the log reproduces the panic.
        let digest = chunk.play(&mut game, dt_us, inputs.at(tick))?;
        if fatal_tick == Some(tick) {
            break;
        }
        folded = fold(folded, digest);
        if let Some(before) = before.as_mut().filter(|_| finding.breach.is_none()) {
            let violation = invariants::check(&std::mem::replace(before, game.state().clone()), &game).err();
            finding.breach = violation.map(|it| Breach { game: chunk.game(), tick, detail: it.detail });
        }
        let mut agrees = digest as u16 == chunk.digest(tick);
        for event in game.events() {
            agrees &= events.split_off_first().is_some_and(|logged| logged.tick == tick && logged.matches(event));
        }
        agrees &= events.first().is_none_or(|next| next.tick != tick);
        if let Some(details) = &mut details {
            let (state, received) = chunk.next_detail(details)?;
            agrees &= state.digest() == game.state().digest();
            agrees &= received.iter().enumerate().all(|(robot, text)| lines_in(text) == lines_for(&game, robot));
        }
        if !agrees {
            finding.departs_at.get_or_insert(tick);
            if !checks.invariants {
                break;
            }
        }
    }
    if folded != chunk.fold() {
        finding.departs_at.get_or_insert(chunk.ticks().end.saturating_sub(1));
    }
    Ok((finding, game))
}

/// Plays the first `count` of some chunks, and checks that each ends in the next one's keyframe.
fn check_stretch(log: &Log, chunks: &[Chunk], count: usize, checks: &Checks) -> Result<Vec<Finding>> {
    let (mut findings, mut keyframe) = (Vec::with_capacity(count), None);
    for (place, chunk) in chunks.iter().enumerate().take(count) {
        let start = keyframe.take().map_or_else(|| chunk.keyframe(), Ok)?;
        let (mut finding, game) = check_chunk(log, chunk, start, checks)?;
        keyframe = chunks.get(place + 1).filter(|next| chunk.leads_to(next)).map(Chunk::keyframe).transpose()?;
        if keyframe.as_ref().is_some_and(|next| next.digest() != game.state().digest()) {
            finding.departs_at.get_or_insert(chunk.ticks().end.saturating_sub(1));
        }
        findings.push(finding);
    }
    Ok(findings)
}

/// Counts and checks every chunk, on all of rayon's threads. Returns the first departure, and the damage.
fn quick_pass(log: &Log, checks: &Checks, report: &mut Report) -> Result<(Option<(u32, u32)>, Damage)> {
    let (mut chunks, mut window) = (log.chunks(), Vec::new());
    let (mut first, mut last_game, mut last_departing, mut is_done) = (None, None, None, false);
    while !is_done {
        let mut bytes = 0;
        while !is_done && (bytes < WINDOW_BYTES || window.len() < 2 * STRETCH_CHUNKS) {
            let chunk = chunks.next().transpose()?;
            (is_done, bytes) = (chunk.is_none(), bytes + chunk.as_ref().map_or(0, Chunk::size));
            window.extend(chunk);
        }
        // The last chunk waits for the next window, which has the keyframe that it must end in.
        let ready = window.len() - usize::from(!is_done);
        let length = ready.div_ceil(4 * rayon::current_num_threads()).clamp(1, STRETCH_CHUNKS);
        let check = |start: usize| check_stretch(log, &window[start..], length.min(ready - start), checks);
        let findings = match rayon::current_num_threads() {
            1 => vec![check_stretch(log, &window, ready, checks)?],
            _ => (0..ready).into_par_iter().step_by(length).map(check).collect::<Result<_>>()?,
        };
        for (chunk, finding) in window.drain(..ready).zip(findings.into_iter().flatten()) {
            report.games += u64::from(last_game.replace(chunk.game()) != Some(chunk.game()));
            report.ticks += u64::from(chunk.ticks().end.saturating_sub(chunk.ticks().start.max(1)));
            report.invariant = report.invariant.take().or(finding.breach);
            if let Some(tick) = finding.departs_at {
                report.games_departing += u64::from(last_departing.replace(chunk.game()) != Some(chunk.game()));
                first.get_or_insert((chunk.game(), tick));
            }
        }
    }
    Ok((first, chunks.damage().clone()))
}

fn unmatched(log: &Log) -> Vec<String> {
    let names = |header: &rebattle_recorder::Header| -> Vec<String> {
        let tables = rebattle_engine::fields::TABLES.iter().zip(&header.fields);
        let fields = tables
            .flat_map(|(table, fields)| fields.iter().map(|(name, _)| format!("the {} field {name}", table.name)));
        header.rules.iter().map(|(key, _)| format!("the rule {key}")).chain(fields).collect()
    };
    let (theirs, ours) = (names(&log.header), names(&log.header.renewed(&log.rules)));
    let only = |these: &[String], those: &[String], whose: &str| {
        Vec::from_iter(these.iter().filter(|it| !those.contains(it)).map(|it| format!("only {whose} has {it}")))
    };
    [only(&theirs, &ours, "the log"), only(&ours, &theirs, "this program")].concat()
}

/// Verifies one log.
pub fn verify_log(log: &Log, checks: &Checks) -> Result<Report> {
    sources::need_commands(log)?;
    let header = &log.header;
    let mut report = Report {
        path: log.path().display().to_string(),
        program_version: header.program_version.clone(),
        physics_version: header.physics_version,
        place: (header.tournament, header.sequence),
        ..Report::default()
    };
    let changed = checks.changed(&log.rules)?;
    changed.check().map_err(Error::request)?;
    let (first, damage) = quick_pass(log, checks, &mut report)?;
    report.damage = (!damage.is_none()).then(|| damage.to_string());
    if report.games == 0 && report.damage.is_none() {
        return Err(Error::file(log.path(), "it holds no tick, so nothing was checked"));
    }

    if let Some((game, tick)) = first {
        let mut comparison = examine_compact(log, game, Some(tick))?;
        if header.full_detail {
            let full = examine_states(log, &log.rules, comparison.sides)?;
            comparison = Comparison { departure: full.departure.or(comparison.departure), ..full };
        }
        report.cause =
            Some(if header.physics_version == PHYSICS_VERSION { Cause::SamePhysics } else { Cause::OtherPhysics });
        (report.comparison, report.unmatched) = (Some(comparison), unmatched(log));
    } else if RULES.iter().any(|rule| rule.get(&changed) != rule.get(&log.rules)) {
        let comparison = examine_states(log, &changed, ["before", "after"])?;
        report.cause = comparison.departure.is_some().then_some(Cause::ChangedRules);
        report.comparison = Some(comparison);
    } else if checks.overlay {
        report.comparison = Some(examine_compact(log, header.first_game, None)?);
    }
    let largest = report.comparison.as_ref().and_then(|it| it.one_step.as_ref()).map(|it| it.largest_error());
    report.tolerated =
        report.cause.is_some() && largest.zip(checks.tolerance).is_some_and(|(error, tolerance)| error <= tolerance);
    Ok(report)
}

/// Verifies one file.
pub fn verify_file(path: &Path, checks: &Checks) -> Result<Report> {
    verify_log(&sources::open(path)?[0], checks)
}

/// Verifies files on all of rayon's threads, and gives each outcome to `each` in their order.
pub fn verify_files(
    files: &[PathBuf],
    checks: &Checks,
    mut each: impl FnMut(&Path, Result<Report>) -> Result<()>,
) -> Result<()> {
    const FILES_AT_ONCE: usize = 512;
    for files in files.chunks(FILES_AT_ONCE) {
        let verify = |file: &PathBuf| {
            let mut report = verify_file(file, checks)?;
            report.comparison.iter_mut().filter(|_| !checks.overlay).for_each(|it| it.overlay = Default::default());
            Ok(report)
        };
        let reports: Vec<Result<Report>> = files.par_iter().with_max_len(1).map(verify).collect();
        files.iter().zip(reports).try_for_each(|(file, report)| each(file, report))?;
    }
    Ok(())
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verdict = match self.verdict() {
            Verdict::Exact => "exact",
            Verdict::WithinTolerance => "within the tolerance",
            Verdict::Damaged if self.games == 0 => "nothing is left to check",
            Verdict::Damaged => "incomplete; what is left verifies",
            Verdict::Differs if self.cause.is_none() => "BREAKS AN INVARIANT",
            Verdict::Differs => "DIFFERS",
        };
        writeln!(
            f,
            "{}: {verdict} ({}, {})",
            line(&self.path),
            counted(self.games, "game"),
            counted(self.ticks, "tick")
        )?;
        self.damage.iter().try_for_each(|damage| writeln!(f, "  the file is {damage}"))?;
        if let Some(Breach { game, tick, detail }) = &self.invariant {
            writeln!(f, "  invariant broken in game {game} at tick {tick}: {detail}")?;
        }
        let (Some(cause), Some(comparison)) = (self.cause, &self.comparison) else { return Ok(()) };
        let (writer, theirs) = (format!("rebattle {}", line(&self.program_version)), self.physics_version);
        match cause {
            Cause::ChangedRules => {
                writeln!(f, "  cause: the changed rules; both sides are simulated from the log's commands")
            }
            Cause::OtherPhysics => writeln!(
                f,
                "  cause: another physics version: {writer} wrote it with version {theirs}, and this is version {PHYSICS_VERSION}"
            ),
            Cause::SamePhysics => writeln!(
                f,
                "  cause: {writer} wrote it with the same physics version, {theirs}, so the change is unannounced or the engine is not deterministic"
            ),
        }?;
        self.unmatched.iter().try_for_each(|name| writeln!(f, "  {}", line(name)))?;
        if self.games_departing > 1 {
            writeln!(f, "  {} depart", counted(self.games_departing, "game"))?;
        }
        comparison.fmt(f)?;
        if comparison.one_step.is_none() {
            writeln!(
                f,
                "  a compact log holds no state between keyframes. For the very field, or for --tolerance, expand it with"
            )?;
            writeln!(
                f,
                "  a build that still verifies it, such as {writer}: rebattle convert LOG --detail full -o FULL.rbl"
            )?;
        }
        Ok(())
    }
}
