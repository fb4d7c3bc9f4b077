//! This module writes the original's text log: its head, and the robots and games of each sequence.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::PathBuf;

use rebattle_engine::{RULES, Rules};
use rebattle_log::{Damage, Frame, Header, Log, Replay, RobotEntry, Selection, StateSource};

use super::Contents;
use super::names::OriginalNames;
use super::tick::TickWriter;
use crate::text_log::TextLogError;
use crate::text_log::limits::RECORD_BYTES;
use crate::{Error, Result, escape};

/// The original's log lists its own rules, short of those that steer the host. Those begin with this one.
const FIRST_UNLISTED_RULE: &str = "update_interval";
/// The original writes these rules without decimals.
const WHOLE_NUMBER_RULES: [&str; 2] = ["send_coordinates", "energy_levels"];

/// This is a text log that is being written, one sequence after another.
pub struct TextLog<'a> {
    out: &'a mut dyn Write,
    /// This gives the id of each robot that has been introduced, by its label.
    robot_ids: BTreeMap<String, usize>,
    names: OriginalNames,
    has_games: bool,
}

/// This is what a text log lacks of a log.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Omissions {
    /// This is the log's file.
    pub path: PathBuf,
    /// This is missing from the log itself.
    pub damage: Damage,
    /// A text log can't show a gap, so the ticks after one are left out too. They are in this many games.
    pub games_after_a_gap: u64,
}

/// This says how a run of consecutive ticks begins.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Opening {
    /// It begins on tick 0 with every robot alive.
    GameStart,
    /// It begins with a chunk from the middle of a game, so the ticks before it may have been lost.
    AfterGap,
    /// It was selected or recorded to begin in some other way.
    Other,
}

impl Opening {
    /// Returns nothing for a frame that follows on from the one before.
    fn of(frame: &Frame) -> Option<Opening> {
        let state_before = frame.opening?;
        let opening = if frame.tick == 0 && state_before.robots.iter().all(|robot| robot.is_alive()) {
            Opening::GameStart
        } else if frame.chunk.opens() || frame.tick > frame.chunk.ticks().start {
            Opening::Other
        } else {
            Opening::AfterGap
        };
        Some(opening)
    }
}

impl<'a> TextLog<'a> {
    /// Writes the head, which counts games a sequence, robots a sequence, sequences and robots, and then the rules.
    pub fn begin(out: &'a mut dyn Write, contents: &Contents) -> Result<TextLog<'a>> {
        writeln!(
            out,
            "H{} {} {} {} ",
            contents.last_game,
            contents.robots_in_a_sequence,
            contents.last_sequence,
            contents.robots()
        )?;
        write_rules(&contents.rules, out)?;
        Ok(TextLog {
            out,
            robot_ids: BTreeMap::new(),
            names: contents.names(),
            has_games: false,
        })
    }

    /// Whether any game has been written.
    pub(super) fn has_games(&self) -> bool {
        self.has_games
    }

    /// Adds the games of a log that is among the contents.
    ///
    /// Every game of a text log begins at time 0 with all its robots alive, and has no gaps. Ticks that don't follow on
    /// from such a start are left out if damage is the cause, and are otherwise refused.
    pub fn add(&mut self, log: &Log, selection: Selection) -> Result<Omissions> {
        let mut ticks = TickWriter::new(self.introduce_roster(&log.header)?);
        let mut replay = Replay::new(log, selection, StateSource::Truth).without_messages();
        let mut games_after_a_gap = BTreeSet::new();
        let mut follows_game_start = false;
        while let Some(frame) = replay.next_frame()? {
            let game = frame.chunk.game();
            match Opening::of(&frame) {
                Some(Opening::GameStart) => {
                    self.begin_game(&log.header, &frame)?;
                    ticks.begin_game();
                    follows_game_start = true;
                }
                Some(Opening::AfterGap) => {
                    games_after_a_gap.insert(game);
                    follows_game_start = false;
                }
                Some(Opening::Other) => return Err(lacks_game_start(log, game)),
                None => {}
            }
            if follows_game_start {
                ticks.write(&frame, self.out)?;
            }
        }

        let damage = replay.finish()?;
        if damage.is_none()
            && let Some(&game) = games_after_a_gap.first()
        {
            return Err(lacks_game_start(log, game));
        }
        Ok(Omissions {
            path: log.path().to_owned(),
            damage,
            games_after_a_gap: games_after_a_gap.len() as u64,
        })
    }

    /// Introduces each robot that is new. Returns the ids of the whole roster.
    fn introduce_roster(&mut self, header: &Header) -> io::Result<Vec<usize>> {
        let mut ids = Vec::new();
        for robot in &header.robots {
            let id = match self.robot_ids.get(&robot.label) {
                Some(&id) => id,
                None => self.introduce_robot(robot)?,
            };
            ids.push(id);
        }
        Ok(ids)
    }

    /// Writes a robot's `L` record, and returns the id that it is given.
    fn introduce_robot(&mut self, robot: &RobotEntry) -> io::Result<usize> {
        let id = self.robot_ids.len();
        self.robot_ids.insert(robot.label.clone(), id);
        let mut record = format!("L{id} {:x} {}", robot.colour, self.names.of(&robot.label));
        record.truncate(record.floor_char_boundary(RECORD_BYTES));
        writeln!(self.out, "{record}")?;
        Ok(id)
    }

    /// Writes a game's `G` record and its arena.
    fn begin_game(&mut self, header: &Header, frame: &Frame) -> io::Result<()> {
        self.has_games = true;
        writeln!(self.out, "G{} {} ", header.sequence, frame.chunk.game())?;
        let arena = &header.arenas[frame.chunk.label().arena as usize];
        for line in arena.text.lines() {
            writeln!(self.out, "A{}", escape::line(line))?;
        }
        Ok(())
    }
}

fn write_rules(rules: &Rules, out: &mut dyn Write) -> io::Result<()> {
    for rule in RULES.iter().take_while(|rule| rule.key != FIRST_UNLISTED_RULE) {
        // The rules that the original doesn't have are those with no label.
        if rule.label.is_empty() {
            continue;
        }
        let decimals = if WHOLE_NUMBER_RULES.contains(&rule.key) { 0 } else { 2 };
        writeln!(out, "O{}:{:.decimals$}", rule.label, rule.get(rules))?;
    }
    Ok(())
}

fn lacks_game_start(log: &Log, game: u32) -> Error {
    TextLogError::LacksGameStart {
        path: log.path().to_owned(),
        game,
    }
    .into()
}
