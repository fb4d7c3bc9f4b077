//! Writing the sequences of one tournament as the original's three files.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use rebattle_log::{Log, Replay, RobotResult, Selection, StateSource};
use rebattle_robots::protocol::six_digits;

use super::write::{farewells, printed};
use super::{Contents, Omissions, TextLog};
use crate::escape::line;
use crate::{Result, sources};

/// Some files of sequences, which are opened one at a time.
pub struct Export {
    files: Vec<PathBuf>,
    contents: Contents,
}

/// A robot's part of the statistics file.
struct RobotStatistics {
    label: String,
    total_points: f64,
    lines: String,
}

impl Export {
    /// Takes logs, text logs or scenarios in the order of their sequences. Their tournament has at least `field` robots.
    pub fn of(files: Vec<PathBuf>, field: usize) -> Result<Export> {
        let mut export = Export {
            files,
            contents: Contents::default(),
        };
        let mut contents = Contents::of_field(field);
        export.each_log(|log| contents.add(log))?;
        export.contents = contents;
        Ok(export)
    }

    fn each_log(&self, mut each: impl FnMut(&Log) -> Result<()>) -> Result<()> {
        for file in &self.files {
            sources::open_or_play(file)?.iter().try_for_each(&mut each)?;
        }
        Ok(())
    }

    /// Writes the text log. Returns what it lacks of each file that it doesn't hold whole.
    pub fn write_log(&self, selection: Selection, out: &mut dyn Write) -> Result<Vec<(PathBuf, Omissions)>> {
        let mut text = TextLog::begin(out, &self.contents)?;
        let mut lacking = Vec::new();
        self.each_log(|log| {
            let omissions = text.add(log, selection)?;
            if !omissions.damage.is_none() {
                lacking.push((log.path().to_owned(), omissions));
            }
            Ok(())
        })?;
        match lacking.first() {
            Some((path, omissions)) if !text.has_games() => Err(rebattle_log::Error::Lost {
                path: path.clone(),
                damage: omissions.damage.clone(),
            }
            .into()),
            _ => Ok(lacking),
        }
    }

    /// Writes the message file: what robots printed, and where each game begins.
    pub fn write_messages(&self, out: &mut dyn Write) -> Result<()> {
        let names = self.contents.names();
        self.each_log(|log| {
            let header = &log.header;
            let mut replay = Replay::new(log, Selection::default(), StateSource::Approximate).without_messages();
            while let Some(frame) = replay.next_frame()? {
                if frame.opening.is_some() {
                    let game = frame.chunk.game();
                    let sequence = header.sequence;
                    let arena = line(&header.arenas[frame.chunk.label().arena as usize].name);
                    writeln!(
                        out,
                        "RealTimeBattle: Game {game} of sequence {sequence} begins on arena {arena}.arena"
                    )?;
                }
                for (robot, text) in printed(&frame).chain(farewells(&frame)) {
                    writeln!(out, "{}: {}", line(&names[&header.robots[robot].label]), line(text))?;
                }
            }
            Ok(())
        })
    }

    /// Writes the statistics file: for each robot, a line for each of its finished games.
    pub fn write_statistics(&self, out: &mut dyn Write) -> Result<()> {
        // Robots are listed in the order in which they first played.
        let mut robots: Vec<RobotStatistics> = Vec::new();
        let mut places = BTreeMap::new();
        self.each_log(|log| {
            for game in log.games() {
                let game = game?;
                if !game.is_whole() {
                    continue;
                }
                for (robot, tally) in log.header.robots.iter().zip(&game.robots) {
                    let place = *places.entry(robot.label.clone()).or_insert_with(|| {
                        robots.push(RobotStatistics {
                            label: robot.label.clone(),
                            total_points: 0.0,
                            lines: String::new(),
                        });
                        robots.len() - 1
                    });
                    robots[place].add(log.header.sequence, game.number, tally);
                }
            }
            Ok(())
        })?;
        let names = self.contents.names();
        for robot in robots {
            write!(out, "{}: \n{}", line(&names[&robot.label]), robot.lines)?;
        }
        Ok(())
    }
}

impl RobotStatistics {
    fn add(&mut self, sequence: u32, game: u32, tally: &RobotResult) {
        let points = tally.points.to_f64();
        self.total_points += points;
        self.lines += &format!(
            "Seq: {sequence}  Game: {game}  Pos: {}  Points: {}  Time Survived: {}  Total Points: {}\n",
            tally.position,
            six_digits(points),
            six_digits(tally.survival_us as f64 / 1e6),
            six_digits(self.total_points)
        );
    }
}
