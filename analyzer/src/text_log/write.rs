//! Writing the original's files.

use std::collections::BTreeMap;
use std::io::Write;

use rebattle_engine::{Command, EventKind, Item, RULES, Rule, Rules, State};
use rebattle_recorder::{Damage, Log};
use rebattle_robots::protocol::six_digits;

use crate::Result;
use crate::games::each_game;
use crate::playback::{Frame, Playback, Selection, Source};
use crate::safe::line;

/// The rules that the original's log lists: its own, short of those that steer the host.
fn logged_rules() -> impl Iterator<Item = &'static Rule> {
    RULES.iter().take_while(|rule| rule.key != "update_interval")
}

/// A text log being written, one sequence after another.
pub struct TextLog<'a> {
    out: &'a mut dyn Write,
    /// Each robot's id, by its label.
    ids: BTreeMap<String, usize>,
}

/// The ids that the log has given one game's shots, cookies or mines: for each, by the engine's id, its own id and
/// the velocity that it was announced with.
#[derive(Default)]
struct Announced {
    known: BTreeMap<u32, (u32, [f64; 2])>,
    count: u32,
}

impl Announced {
    /// Writes the records that bring a reader up to date. A shot that changes course has merged, and so is a new one.
    fn update(
        &mut self,
        letter: char,
        things: impl Iterator<Item = (u32, [f64; 2], [f64; 2])>,
        dt: f64,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let (mut ended, mut born) = (std::mem::take(&mut self.known), Vec::new());
        for (id, [x, y], velocity @ [vx, vy]) in things {
            if ended.get(&id).is_some_and(|(_, announced)| *announced == velocity) {
                self.known.extend(ended.remove_entry(&id));
                continue;
            }
            // A reader moves a shot in the tick in which it appears.
            write!(born, "{letter}{} {:.2} {:.2}", self.count, x - vx * dt, y - vy * dt)?;
            if letter == 'S' { writeln!(born, " {vx:.3} {vy:.3}") } else { writeln!(born) }?;
            self.known.insert(id, (self.count, velocity));
            self.count += 1;
        }
        ended.values().try_for_each(|(id, _)| writeln!(out, "D{letter} {id} "))?;
        Ok(out.write_all(&born)?)
    }
}

impl<'a> TextLog<'a> {
    /// Writes the head: games a sequence, robots a sequence, sequences and robots; then the rules.
    pub fn begin(
        out: &'a mut dyn Write,
        [games, seats, sequences, robots]: [usize; 4],
        rules: &Rules,
    ) -> Result<TextLog<'a>> {
        writeln!(out, "H{games} {seats} {sequences} {robots} ")?;
        for rule in logged_rules() {
            let decimals = if ["send_coordinates", "energy_levels"].contains(&rule.key) { 0 } else { 2 };
            writeln!(out, "O{}:{:.decimals$}", rule.label, rule.get(rules))?;
        }
        Ok(TextLog { out, ids: BTreeMap::new() })
    }

    /// Adds a log's games, and returns what is missing from them.
    pub fn add(&mut self, log: &Log, selection: Selection) -> Result<Damage> {
        let mut ids = Vec::new();
        for robot in &log.header.robots {
            let next = self.ids.len();
            ids.push(*self.ids.entry(robot.label.clone()).or_insert(next));
            if self.ids.len() > next {
                writeln!(self.out, "L{next} {:x} {}", robot.colour, line(&robot.label))?;
            }
        }
        let (mut playback, mut records) = (Playback::new(log, selection, Source::Truth), Vec::new());
        let (mut game, mut announced) = (0, <[Announced; 3]>::default());
        while let Some((frame, opening)) = playback.next_frame()? {
            if std::mem::replace(&mut game, frame.chunk.game()) != frame.chunk.game() {
                writeln!(self.out, "G{} {game} ", log.header.sequence)?;
                log.header.arenas[frame.chunk.label().arena as usize]
                    .text
                    .lines()
                    .try_for_each(|text| writeln!(self.out, "A{}", line(text)))?;
                announced = Default::default();
            }
            records.clear();
            write_tick(
                &frame,
                &ids,
                &mut announced,
                frame.tick % log.rules.log_every == 0,
                opening.is_some(),
                &mut records,
            )?;
            if !records.is_empty() {
                writeln!(self.out, "T{:.3}", frame.seconds())?;
                self.out.write_all(&records)?;
            }
        }
        playback.finish()
    }
}

fn write_tick(
    frame: &Frame,
    ids: &[usize],
    [shots, cookies, mines]: &mut [Announced; 3],
    is_logged: bool,
    is_first: bool,
    out: &mut Vec<u8>,
) -> Result<()> {
    let (state, dt): (&State, _) = (frame.state, f64::from(frame.dt_us) / 1e6);
    for (robot, text) in printed(frame, false) {
        writeln!(out, "P{} {}", ids[robot], line(text))?;
    }
    let item = |item: &Item| (item.id, [item.x, item.y], [0.0; 2]);
    shots.update('S', state.shots.iter().map(|shot| (shot.id, [shot.x, shot.y], [shot.vx, shot.vy])), dt, out)?;
    cookies.update('C', state.cookies.iter().map(item), dt, out)?;
    mines.update('M', state.mines.iter().map(item), dt, out)?;
    for (robot, id) in state.robots.iter().zip(ids).filter(|(robot, _)| is_first || (is_logged && robot.is_alive())) {
        let rebattle_engine::Robot { x, y, heading, cannon, radar, energy, .. } = robot;
        writeln!(out, "R{id} {x:.2} {y:.2} {heading:.2} {cannon:.2} {radar:.2} {energy:.2}")?;
    }
    for event in frame.events.iter().filter(|event| matches!(event.kind, EventKind::Death | EventKind::Survival)) {
        let position = if event.kind == EventKind::Death {
            1 + state.robots.iter().filter(|robot| robot.is_alive()).count()
        } else {
            1
        };
        event
            .robot
            .into_iter()
            .try_for_each(|robot| writeln!(out, "DR {} {:.1} {position}", ids[robot.index()], event.event().value))?;
    }
    Ok(())
}

/// What robots printed in a tick.
fn printed<'a>(frame: &Frame<'a>, with_debug: bool) -> impl Iterator<Item = (usize, &'a str)> {
    let batches = frame.batches();
    let commands =
        (0..frame.state.robots.len()).flat_map(move |robot| batches(robot).iter().map(move |command| (robot, command)));
    commands.filter_map(move |(robot, command)| match command {
        Command::Print(text) => Some((robot, &**text)),
        Command::Debug(text) if with_debug => Some((robot, &**text)),
        _ => None,
    })
}

/// Adds a log to the original's message file.
pub fn write_messages(log: &Log, out: &mut dyn Write) -> Result<()> {
    let (header, mut playback) = (&log.header, Playback::new(log, Selection::default(), Source::Approximate));
    while let Some((frame, opening)) = playback.next_frame()? {
        if opening.is_some() {
            let arena = line(&header.arenas[frame.chunk.label().arena as usize].name);
            writeln!(
                out,
                "RealTimeBattle: Game {} of sequence {} begins on arena {arena}.arena",
                frame.chunk.game(),
                header.sequence
            )?;
        }
        printed(&frame, log.rules.debug_level > 0)
            .try_for_each(|(robot, text)| writeln!(out, "{}: {}", line(&header.robots[robot].label), line(text)))?;
    }
    Ok(())
}

/// The original's statistics file: for each robot, a line for each of its games.
#[derive(Debug, Default)]
pub struct StatisticsFile {
    /// Each robot's label, its points so far, and its lines.
    robots: Vec<(String, f64, String)>,
}

impl StatisticsFile {
    /// Adds a log's finished games.
    pub fn add(&mut self, log: &Log) -> Result<Damage> {
        each_game(log, |game| {
            for (robot, tally) in log.header.robots.iter().zip(&game.robots).filter(|_| game.is_whole()) {
                let place = self.robots.iter().position(|(label, ..)| *label == robot.label).unwrap_or_else(|| {
                    self.robots.push((robot.label.clone(), 0.0, String::new()));
                    self.robots.len() - 1
                });
                let ((_, total, lines), points) = (&mut self.robots[place], tally.points as f64 / 1000.0);
                *total += points;
                let [points, time, total] = [points, tally.survival_us as f64 / 1e6, *total].map(six_digits);
                let (sequence, game, position) = (log.header.sequence, game.number, tally.position);
                *lines += &format!(
                    "Seq: {sequence}  Game: {game}  Pos: {position}  Points: {points}  Time Survived: {time}  Total Points: {total}\n"
                );
            }
            Ok(())
        })
    }

    /// Writes it.
    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        Ok(self.robots.iter().try_for_each(|(label, _, lines)| write!(out, "{}: \n{lines}", line(label)))?)
    }
}
