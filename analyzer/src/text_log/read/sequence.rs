//! This module makes a log of one sequence of a text log.

use std::path::Path;

use rebattle_engine::{Rules, World};
use rebattle_log::{ArenaEntry, Closing, GameLabel, Header, Log, RobotEntry, Writer};
use rebattle_recorder::limits::ARENAS;

use super::game::GameImporter;
use super::outline::{GameOutline, Outline};
use crate::Result;
use crate::text_log::{RecordError, TextLogError};

/// Makes a log in memory of a sequence's games, of which there is at least one.
pub fn import(path: &Path, outline: &Outline, games: &[GameOutline]) -> Result<Log> {
    let first_game = &games[0];
    let blame_first_game = |error: RecordError| error.at(path, first_game.first_line.number);

    let robot_ids = roster_ids(first_game);
    let robots = roster(outline, &robot_ids).map_err(blame_first_game)?;
    let mut header = header_without_arenas(&outline.rules, robots, games);
    let mut labels = Vec::new();
    for game in games {
        let arena = find_or_add_arena(path, &outline.rules, game, &mut header.arenas)?;
        labels.push(GameLabel {
            arena: arena as u32,
            layout: None,
        });
    }

    let mut writer = Writer::new(Vec::new(), &header).map_err(|error| blame_first_game(error.into()))?;
    // The log is complete if its last game is.
    let mut closing = Closing::Complete;
    for (game, label) in games.iter().zip(labels) {
        writer.begin_game(game.number, label)?;
        let mut importer = GameImporter::new(&mut writer, &robot_ids, &outline.rules);
        importer.import(path, game)?;
        closing = if importer.is_over() {
            Closing::Complete
        } else {
            Closing::Recovered
        };
    }
    Ok(Log::from_bytes(path, writer.finish(closing)?)?)
}

/// Returns the ids of a sequence's robots, in rising order. They are those that start its first game.
fn roster_ids(first_game: &GameOutline) -> Vec<u32> {
    let mut ids = first_game.robot_ids.clone();
    ids.sort_unstable();
    ids.dedup();
    ids
}

fn roster(outline: &Outline, ids: &[u32]) -> Result<Vec<RobotEntry>, RecordError> {
    let mut robots = Vec::new();
    for &id in ids {
        let robot = outline.robots.get(&id).ok_or(RecordError::NotIntroduced { id })?;
        robots.push(robot.clone());
    }
    Ok(robots)
}

fn header_without_arenas(rules: &Rules, robots: Vec<RobotEntry>, games: &[GameOutline]) -> Header {
    let unknown_seed = 0;
    let mut header = Header::new(rules, Vec::new(), robots, unknown_seed);
    // No engine has physics version 0, which is how `Header::is_from_text` knows such a log.
    header.physics_version = 0;
    header.program_version = "RealTimeBattle".into();
    header.full_detail = true;
    header.sequence = games[0].sequence;
    header.first_game = games[0].number;
    header.last_game = games[games.len() - 1].number;
    header
}

/// Returns the index of a game's arena. One that is new is checked, and added to `arenas`.
fn find_or_add_arena(
    path: &Path,
    rules: &Rules,
    game: &GameOutline,
    arenas: &mut Vec<ArenaEntry>,
) -> Result<usize, TextLogError> {
    // The search stops just past the limit, so that a text log with very many arenas doesn't take quadratic time.
    let mut searched = arenas.iter().take(ARENAS + 1);
    if let Some(index) = searched.position(|arena| arena.text == game.arena) {
        return Ok(index);
    }
    if let Err(error) = World::new(rules.clone(), &game.arena) {
        // The arena's lines come straight after the `G` record.
        let line = game.first_line.number + error.line;
        return Err(RecordError::Arena { problem: error.problem }.at(path, line));
    }
    let index = arenas.len();
    arenas.push(ArenaEntry {
        name: format!("arena {}", index + 1),
        text: game.arena.clone(),
        ..ArenaEntry::default()
    });
    Ok(index)
}
