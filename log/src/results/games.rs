//! Going through the games of a log.

use super::record::GameRecord;
use crate::{Chunk, Chunks, Damage, LoggedEvent, Result};

/// A game comes as one part for each of its chunks, and then one for its results.
pub enum GamePart<'a> {
    /// This is the game's next chunk.
    Chunk {
        /// This is the chunk itself.
        chunk: Chunk<'a>,
        /// These are its events.
        events: Vec<LoggedEvent>,
    },
    /// The game has no more chunks, and these are its results.
    End(GameRecord),
}

/// This iterates over the parts of some chunks' games. It is for callers that need more than the results.
pub struct GameParts<'a> {
    chunks: Chunks<'a>,
    current: Option<GameRecord>,
    /// This chunk showed that the last game had ended, and has yet to be given.
    waiting: Option<Chunk<'a>>,
}

impl<'a> GameParts<'a> {
    /// Begins at the first of these chunks.
    pub fn new(chunks: Chunks<'a>) -> GameParts<'a> {
        GameParts {
            chunks,
            current: None,
            waiting: None,
        }
    }

    /// Returns what has been found missing so far.
    pub fn damage(&self) -> &Damage {
        self.chunks.damage()
    }

    fn next_part(&mut self) -> Result<Option<GamePart<'a>>> {
        let next_chunk = match self.waiting.take() {
            Some(chunk) => Some(chunk),
            None => self.chunks.next().transpose()?,
        };
        let Some(chunk) = next_chunk else {
            return Ok(self.current.take().map(GamePart::End));
        };
        if let Some(ended) = self.current.take_if(|game| game.number != chunk.game()) {
            self.waiting = Some(chunk);
            return Ok(Some(GamePart::End(ended)));
        }
        let events = chunk.events()?;
        let game = match &mut self.current {
            Some(game) => game,
            None => self.current.insert(GameRecord::begin(&chunk)?),
        };
        game.add(&chunk, &events)?;
        Ok(Some(GamePart::Chunk { chunk, events }))
    }
}

impl<'a> Iterator for GameParts<'a> {
    type Item = Result<GamePart<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_part().transpose()
    }
}

/// This iterates over the results of some chunks' games.
pub struct Games<'a>(GameParts<'a>);

impl<'a> Games<'a> {
    /// Begins at the first of these chunks.
    pub fn new(chunks: Chunks<'a>) -> Games<'a> {
        Games(GameParts::new(chunks))
    }

    /// Returns what has been found missing so far.
    pub fn damage(&self) -> &Damage {
        self.0.damage()
    }
}

impl Iterator for Games<'_> {
    type Item = Result<GameRecord>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.0.next()? {
                Ok(GamePart::Chunk { .. }) => {}
                Ok(GamePart::End(game)) => return Some(Ok(game)),
                Err(error) => return Some(Err(error)),
            }
        }
    }
}
