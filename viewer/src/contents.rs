//! Finding the games that a page will show, and refusing too many ticks before any is replayed.

use rebattle_engine::RobotId;
use rebattle_log::{Chunk, Damage, GamePart, GameParts, Log, Selection};

use crate::{Error, PageLimit, Result};

/// One game may have at most this many robots, summed over its ticks.
const MOST_ROBOT_TICKS_PER_GAME: u64 = 3_000_000;
/// All the games of a page may have at most this many.
const MOST_ROBOT_TICKS_PER_PAGE: u64 = 20_000_000;

/// This says what a page will hold.
pub struct PageContents {
    /// There is at least one game, and each has some selected ticks.
    pub games: Vec<ListedGame>,
    /// This is missing from the whole log, whatever part of it is selected.
    pub damage: Damage,
}

/// This is a game's entry in the page's list of games.
pub struct ListedGame {
    pub number: u32,
    /// This is the index of its arena in the log's header.
    pub arena: u32,
    pub winner: Option<RobotId>,
}

pub fn read_contents(log: &Log, selection: Selection) -> Result<PageContents> {
    let mut games = Vec::new();
    let mut robot_ticks_of_game = 0;
    let mut robot_ticks_of_page = 0;
    let mut parts = GameParts::new(log.chunks());
    for part in parts.by_ref() {
        match part? {
            GamePart::Chunk { chunk, .. } => {
                let robot_ticks = selected_ticks(&chunk, selection) * log.header.robots.len() as u64;
                robot_ticks_of_game += robot_ticks;
                robot_ticks_of_page += robot_ticks;
                if robot_ticks_of_game > MOST_ROBOT_TICKS_PER_GAME || robot_ticks_of_page > MOST_ROBOT_TICKS_PER_PAGE {
                    return Err(too_many_robot_ticks(log));
                }
            }
            GamePart::End(game) => {
                if robot_ticks_of_game > 0 {
                    games.push(ListedGame {
                        number: game.number,
                        arena: game.label.arena,
                        winner: game.winner(),
                    });
                }
                robot_ticks_of_game = 0;
            }
        }
    }

    let damage = parts.damage().clone();
    if games.is_empty() {
        return Err(selection.nothing_in(log, &damage).into());
    }
    Ok(PageContents { games, damage })
}

fn selected_ticks(chunk: &Chunk, selection: Selection) -> u64 {
    if selection.game.is_some_and(|game| game != chunk.game()) {
        return 0;
    }
    selection.span.ticks_in(chunk).len() as u64
}

fn too_many_robot_ticks(log: &Log) -> Error {
    let limit = PageLimit::RobotTicks {
        per_game: MOST_ROBOT_TICKS_PER_GAME,
        per_page: MOST_ROBOT_TICKS_PER_PAGE,
    };
    Error::too_large(log, limit)
}
