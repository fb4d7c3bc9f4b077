//! Writing the original's text log.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use rebattle_engine::{Command, EventKind, Item, RULES, Rule, State};
use rebattle_log::{Damage, Frame, Log, Replay, Selection, StateSource};
use rebattle_robots::NoteKind;

use super::Contents;
use crate::escape::line;
use crate::{Error, Result};

/// The original keeps this much of a robot's message, and its replay reads records into buffers of fixed size. So no
/// `P` or `L` record is made longer.
const RECORD_BYTES: usize = 159;

/// The rules that the original's log lists: its own, short of those that steer the host.
fn logged_rules() -> impl Iterator<Item = &'static Rule> {
    RULES.iter().take_while(|rule| rule.key != "update_interval")
}

/// A text log being written, one sequence after another.
pub struct TextLog<'a> {
    out: &'a mut dyn Write,
    /// Each robot's id, by its label.
    ids: BTreeMap<String, usize>,
    /// Each robot's name in the text log, by its label.
    names: BTreeMap<String, String>,
    has_games: bool,
}

/// What a text log lacks of a log.
#[derive(Clone, Debug, Default)]
pub struct Omissions {
    /// This is missing from the log itself.
    pub damage: Damage,
    /// A text log can't show a gap, so the ticks after one are left out too. They are in so many games.
    pub games_after_a_gap: u64,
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
            if letter == 'S' {
                writeln!(born, " {vx:.3} {vy:.3}")
            } else {
                writeln!(born)
            }?;
            self.known.insert(id, (self.count, velocity));
            self.count += 1;
        }
        ended
            .values()
            .try_for_each(|(id, _)| writeln!(out, "D{letter} {id} "))?;
        Ok(out.write_all(&born)?)
    }
}

impl<'a> TextLog<'a> {
    /// Writes the head: games a sequence, robots a sequence, sequences and robots; then the rules.
    pub fn begin(out: &'a mut dyn Write, contents: &Contents) -> Result<TextLog<'a>> {
        let Contents {
            rules,
            last_game,
            robots_in_a_sequence,
            last_sequence,
            ..
        } = contents;
        writeln!(
            out,
            "H{last_game} {robots_in_a_sequence} {last_sequence} {} ",
            contents.robots()
        )?;
        for rule in logged_rules() {
            let decimals = if ["send_coordinates", "energy_levels"].contains(&rule.key) {
                0
            } else {
                2
            };
            writeln!(out, "O{}:{:.decimals$}", rule.label, rule.get(rules))?;
        }
        Ok(TextLog {
            out,
            ids: BTreeMap::new(),
            names: contents.names(),
            has_games: false,
        })
    }

    /// Whether any game has been written.
    pub fn has_games(&self) -> bool {
        self.has_games
    }

    /// Adds the games of a log that is among the contents.
    ///
    /// Every game of a text log begins at time 0 with all its robots alive, and has no gaps. Ticks that don't follow on
    /// from such a start are left out if damage is the cause, and are otherwise refused.
    pub fn add(&mut self, log: &Log, selection: Selection) -> Result<Omissions> {
        let ids = self.introduce_robots(log)?;
        let mut replay = Replay::new(log, selection, StateSource::Truth).without_messages();
        let mut announced = <[Announced; 3]>::default();
        let mut records = Vec::new();
        let mut games_after_a_gap = BTreeSet::new();
        let mut follows_the_start = false;
        while let Some(frame) = replay.next_frame()? {
            let game = frame.chunk.game();
            if let Some(state) = frame.opening {
                follows_the_start = frame.tick == 0 && state.robots.iter().all(|robot| robot.is_alive());
                if follows_the_start {
                    self.begin_game(log, &frame)?;
                    announced = Default::default();
                } else if frame.chunk.opens() || frame.tick > frame.chunk.ticks().start {
                    return Err(cannot_begin(log, game));
                } else {
                    games_after_a_gap.insert(game);
                }
            }
            records.clear();
            if follows_the_start {
                write_tick(&frame, &ids, &mut announced, &mut records)?;
            }
            if !records.is_empty() {
                writeln!(self.out, "T{:.3}", frame.seconds())?;
                self.out.write_all(&records)?;
            }
        }
        let damage = replay.finish()?;
        match games_after_a_gap.first() {
            Some(&game) if damage.is_none() => Err(cannot_begin(log, game)),
            _ => Ok(Omissions {
                damage,
                games_after_a_gap: games_after_a_gap.len() as u64,
            }),
        }
    }

    /// Writes a record for each robot that is new. Returns the ids of the log's roster.
    fn introduce_robots(&mut self, log: &Log) -> Result<Vec<usize>> {
        let mut ids = Vec::new();
        for robot in &log.header.robots {
            let next = self.ids.len();
            let id = *self.ids.entry(robot.label.clone()).or_insert(next);
            if id == next {
                let name = self.names.get(&robot.label).unwrap_or(&robot.label);
                let record = format!("L{id} {:x} {}", robot.colour, line(name));
                writeln!(self.out, "{}", &record[..record.floor_char_boundary(RECORD_BYTES)])?;
            }
            ids.push(id);
        }
        Ok(ids)
    }

    fn begin_game(&mut self, log: &Log, frame: &Frame) -> Result<()> {
        self.has_games = true;
        writeln!(self.out, "G{} {} ", log.header.sequence, frame.chunk.game())?;
        for text in log.header.arenas[frame.chunk.label().arena as usize].text.lines() {
            writeln!(self.out, "A{}", line(text))?;
        }
        Ok(())
    }
}

fn cannot_begin(log: &Log, game: u32) -> Error {
    let problem = format!(
        "a text log can only show a game from tick 0 with every robot alive, and this part of game {game} begins \
         otherwise"
    );
    super::error::other(log.path(), problem)
}

/// Writes a robot's message, as several records if it is too long for one.
fn write_message(id: usize, text: &str, out: &mut Vec<u8>) -> Result<()> {
    let start = format!("P{id} ");
    let text = line(text);
    let mut rest = &*text;
    loop {
        let (piece, later) = rest.split_at(rest.floor_char_boundary(RECORD_BYTES - start.len()));
        writeln!(out, "{start}{piece}")?;
        if later.is_empty() {
            return Ok(());
        }
        rest = later;
    }
}

fn write_tick(
    frame: &Frame,
    ids: &[usize],
    [shots, cookies, mines]: &mut [Announced; 3],
    out: &mut Vec<u8>,
) -> Result<()> {
    let (state, dt): (&State, _) = (frame.state, f64::from(frame.dt_us) / 1e6);
    for (robot, text) in printed(frame) {
        write_message(ids[robot], text, out)?;
    }
    let is_first = frame.tick == 0;
    let is_logged = frame.tick.is_multiple_of(frame.chunk.log().rules.log_every);
    let item = |item: &Item| (item.id, [item.x, item.y], [0.0; 2]);
    shots.update(
        'S',
        state
            .shots
            .iter()
            .map(|shot| (shot.id, [shot.x, shot.y], [shot.vx, shot.vy])),
        dt,
        out,
    )?;
    cookies.update('C', state.cookies.iter().map(item), dt, out)?;
    mines.update('M', state.mines.iter().map(item), dt, out)?;
    for (robot, id) in state
        .robots
        .iter()
        .zip(ids)
        .filter(|(robot, _)| is_first || (is_logged && robot.is_alive()))
    {
        let rebattle_engine::Robot {
            x,
            y,
            heading,
            cannon,
            radar,
            energy,
            ..
        } = robot;
        writeln!(
            out,
            "R{id} {x:.2} {y:.2} {heading:.2} {cannon:.2} {radar:.2} {energy:.2}"
        )?;
    }
    for event in frame
        .events
        .iter()
        .filter(|event| matches!(event.kind, EventKind::Death | EventKind::Survival))
    {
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
    for (robot, text) in farewells(frame) {
        write_message(ids[robot], text, out)?;
    }
    Ok(())
}

/// As in the original, `Debug` text is shown only in debug mode.
fn shows_debug_text(frame: &Frame) -> bool {
    frame.chunk.log().rules.debug_level > 0
}

/// Gives what robots printed in a tick, each line with its robot's place in the roster.
pub(super) fn printed<'a>(frame: &Frame<'a>) -> impl Iterator<Item = (usize, &'a str)> {
    let batches = frame.batches();
    let with_debug = shows_debug_text(frame);
    let commands =
        (0..frame.state.robots.len()).flat_map(move |robot| batches(robot).iter().map(move |command| (robot, command)));
    commands.filter_map(move |(robot, command)| match command.command()? {
        Command::Print(text) => Some((robot, &**text)),
        Command::Debug(text) if with_debug => Some((robot, &**text)),
        _ => None,
    })
}

/// Gives what robots printed after a tick that was the last of their sequence.
pub(super) fn farewells<'a>(frame: &Frame<'a>) -> impl Iterator<Item = (usize, &'a str)> {
    let with_debug = shows_debug_text(frame);
    let notes = frame.notes().filter(|note| note.kind == NoteKind::Farewell);
    notes.filter_map(move |note| {
        let (keyword, text) = note.text.split_once(' ').unwrap_or((&note.text, ""));
        (keyword == "Print" || with_debug).then_some((note.robot.index(), text))
    })
}
