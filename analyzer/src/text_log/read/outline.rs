//! The first pass over a text log finds what must be known before any game is read.

use std::collections::BTreeMap;
use std::path::Path;

use rebattle_engine::limits::ROBOTS;
use rebattle_engine::{RULES, Rules};
use rebattle_log::RobotEntry;

use super::record::{TextLine, TextRecord, numbers};
use crate::text_log::{RecordError, TextLogError, limits};

/// A colour has a byte each for red, green and blue.
const COLOUR_MASK: u32 = 0xff_ffff;

/// An outline holds a text log's rules and robots, and says where its games are.
#[derive(Default)]
pub struct Outline<'a> {
    pub rules: Rules,
    /// The robots are kept by their ids in the text log.
    pub robots: BTreeMap<u32, RobotEntry>,
    /// The games are in order, and each has at least one robot.
    pub games: Vec<GameOutline<'a>>,
}

/// This is what the first pass learns of one game.
pub struct GameOutline<'a> {
    /// This line holds its `G` record.
    pub first_line: TextLine<'a>,
    pub sequence: u32,
    pub number: u32,
    /// This is the text of its arena file.
    pub arena: String,
    /// These robots have a position at its first time.
    pub robot_ids: Vec<u32>,
    /// This many of its `T` records have been seen.
    times_seen: usize,
}

impl<'a> Outline<'a> {
    /// Goes through a whole text log. `path` stands for it in messages.
    pub fn read(path: &Path, text: &'a str) -> Result<Outline<'a>, TextLogError> {
        let mut outline = Outline::default();
        for line in TextLine::all(text) {
            line.check(path, outline.read_line(line))?;
        }
        outline.games.retain(|game| !game.robot_ids.is_empty());
        Ok(outline)
    }

    /// Gives the games of each sequence.
    pub fn sequences(&self) -> impl Iterator<Item = &[GameOutline<'a>]> {
        self.games.chunk_by(|game, next| game.sequence == next.sequence)
    }

    fn read_line(&mut self, line: TextLine<'a>) -> Result<(), RecordError> {
        match line.record() {
            TextRecord::Blank | TextRecord::Head | TextRecord::Print(_) => {}
            TextRecord::Rule(fields) => self.set_rule(fields),
            TextRecord::Introduction(fields) => self.introduce_robot(fields)?,
            TextRecord::Game(fields) => self.begin_game(line, fields)?,
            TextRecord::Arena(text) => self.game_of(line)?.add_arena_line(text),
            TextRecord::Time(_) => self.game_of(line)?.times_seen += 1,
            TextRecord::Robot(fields) => self.game_of(line)?.note_robot(fields)?,
            TextRecord::Shot(_) | TextRecord::Cookie(_) | TextRecord::Mine(_) | TextRecord::Removal(_) => {
                // The second pass reads these. Here they need only be in a game.
                self.game_of(line)?;
            }
            TextRecord::Unknown => return Err(unexpected(line)),
        }
        Ok(())
    }

    /// Returns the game that the line being read belongs to, or an error if none has begun.
    fn game_of(&mut self, line: TextLine) -> Result<&mut GameOutline<'a>, RecordError> {
        self.games.last_mut().ok_or_else(|| unexpected(line))
    }

    fn set_rule(&mut self, fields: &str) {
        let Some((label, value)) = fields.split_once(':') else {
            return;
        };
        // The rules that the original doesn't have are those with no label.
        if !label.is_empty()
            && let Some(rule) = RULES.iter().find(|rule| rule.label == label)
        {
            // Values are rounded to two decimals, which can take one out of its range. They only steer the drawing, so
            // one that is refused is passed over.
            rule.set_text(&mut self.rules, value.trim()).ok();
        }
    }

    fn introduce_robot(&mut self, fields: &str) -> Result<(), RecordError> {
        let mut words = fields.trim_start().splitn(3, ' ');
        let id: u32 = words
            .next()
            .and_then(|word| word.parse().ok())
            .ok_or(RecordError::BadIntroduction)?;
        let colour = words
            .next()
            .and_then(|word| u32::from_str_radix(word, 16).ok())
            .ok_or(RecordError::BadIntroduction)?;
        let whole_name = words.next().unwrap_or("unnamed");
        let name: String = whole_name.chars().take(limits::NAME_CHARACTERS).collect();

        let robot = RobotEntry {
            label: self.label_for(id, &name),
            name,
            team: None,
            colour: colour & COLOUR_MASK,
            player: None,
        };
        self.robots.insert(id, robot);
        if self.robots.len() > ROBOTS {
            return Err(RecordError::TooManyRobots { limit: ROBOTS });
        }
        Ok(())
    }

    /// Returns a robot's name, followed by its id if another robot has that name as its label.
    fn label_for(&self, id: u32, name: &str) -> String {
        let is_taken = self
            .robots
            .iter()
            .any(|(&other_id, other)| other_id != id && other.label == name);
        if is_taken {
            format!("{name}({id})")
        } else {
            name.to_owned()
        }
    }

    fn begin_game(&mut self, line: TextLine<'a>, fields: &str) -> Result<(), RecordError> {
        let [sequence, number] = numbers(fields)?;
        let game = GameOutline {
            first_line: line,
            sequence: sequence as u32,
            number: number as u32,
            arena: String::new(),
            robot_ids: Vec::new(),
            times_seen: 0,
        };
        if let Some(previous) = self.games.last()
            && !game.comes_after(previous)
        {
            return Err(RecordError::GameOutOfOrder {
                sequence: game.sequence,
                game: game.number,
            });
        }
        self.games.push(game);
        Ok(())
    }
}

impl<'a> GameOutline<'a> {
    /// Gives the lines between its `G` record and the next one.
    pub fn lines(&self) -> impl Iterator<Item = TextLine<'a>> + use<'a> {
        self.first_line
            .following()
            .take_while(|line| !matches!(line.record(), TextRecord::Game(_)))
    }

    fn comes_after(&self, other: &GameOutline) -> bool {
        self.sequence > other.sequence || (self.sequence == other.sequence && self.number > other.number)
    }

    fn add_arena_line(&mut self, text: &str) {
        self.arena.push_str(text);
        self.arena.push('\n');
    }

    /// Counts the robot of an `R` record among the game's, if the record is of the game's first time.
    fn note_robot(&mut self, fields: &str) -> Result<(), RecordError> {
        let is_first_time = self.times_seen <= 1;
        // The list stops growing once it is past the limit.
        if is_first_time && self.robot_ids.len() <= ROBOTS {
            let [id] = numbers(fields)?;
            self.robot_ids.push(id as u32);
        }
        Ok(())
    }
}

fn unexpected(line: TextLine) -> RecordError {
    RecordError::Unexpected {
        found: line.text.to_owned(),
    }
}
