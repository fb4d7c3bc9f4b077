//! This crate reads and writes Rebattle's replay log (`.rbl`). It uses no process, clock, chart or Unix call.
//!
//! A log is a [`Header`] and then [`Chunk`]s. Each chunk holds a state, called its keyframe, and the input and events of
//! the ticks that follow it. There are three ways to read a [`Log`]:
//!
//! - [`Log::games`] gives each game's results, and [`Log::events`] every event. They read only what is recorded, so they
//!   are quick, and right for a log of any physics version.
//! - A [`Replay`] is a cursor that gives every tick's state and messages, by simulating from the keyframes.
//! - [`Log::chunks`] gives the chunks themselves.
//!
//! A log is read from any [`Source`], and a [`Writer`] writes one to any [`Sink`].
//!
//! ```
//! use rebattle_engine::{Command, Game, Input, Rules, World};
//! use rebattle_log::{ArenaEntry, Closing, GameLabel, Header, Log, Replay, RobotEntry, Selection, StateSource, Writer};
//!
//! let rules = Rules { timeout: 1.0, ..Rules::default() };
//! let arena = ArenaEntry { text: "boundary -9 -9 9 9".into(), ..ArenaEntry::default() };
//! let (mut game, _layout) = Game::place(World::new(rules.clone(), &arena.text)?, 2, 42, None)?;
//! let robots = ["a", "b"].map(|label| RobotEntry { label: label.into(), ..RobotEntry::default() });
//!
//! let mut writer = Writer::new(Vec::new(), &Header::new(&rules, vec![arena], robots.into(), 42))?;
//! writer.begin_game(1, GameLabel::default())?;
//! writer.step(&mut game, 0, |_| &[])?;
//! let batch = [Input::from(Command::Accelerate(1.0))];
//! while !game.is_over() {
//!     writer.step(&mut game, 50_000, |_| &batch)?;
//! }
//! writer.end_game(game.state());
//! let log = Log::from_bytes("example", writer.finish(Closing::Complete)?)?;
//!
//! let mut replay = Replay::new(&log, Selection::default(), StateSource::Engine);
//! let mut last_state = None;
//! while let Some(frame) = replay.next_frame()? {
//!     last_state = Some(frame.state.clone());
//! }
//! assert_eq!(last_state.as_ref(), Some(game.state()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chunk;
mod chunks;
mod damage;
mod dealer;
mod error;
mod fingerprint;
mod format;
mod game_tick;
mod reader;
mod replay;
mod results;
mod selection;
mod sink;
mod source;
mod thousandths;
mod world_cache;
mod writer;

pub use chunk::{Chunk, StepRun};
pub use chunks::Chunks;
pub use damage::{Damage, LostPart};
pub use dealer::{Dealer, DealtGame};
pub use error::{Error, Result};
pub use fingerprint::Fingerprint;
pub use format::{
    ArenaEntry, Branch, Closing, DecodeError, EncodeError, EventList, FORMAT_VERSION, FieldEntry, FormatError,
    GameLabel, Header, HeaderError, HeaderNumber, Inputs, LoggedEvent, LoggedNote, NamedFile, Origin, PlayerEntry,
    ProgramEntry, Provenance, RecordError, Restarts, RobotEntry, RuleEntry, SectionNumber, TournamentEntry, limits,
    resembles_a_log,
};
pub use game_tick::GameTick;
pub use reader::Log;
pub use replay::{ChunkReplay, Frame, RecordedTick, Replay, StateSource, Upcoming, lines_sent_by};
pub use results::{Blows, Events, Forfeit, GamePart, GameParts, GameRecord, Games, Harm, RobotResult, TimedEvent};
pub use selection::{Moment, Selection, Span, SpanError};
pub use sink::Sink;
pub use source::{Seekable, Source};
pub use thousandths::Thousandths;
pub use writer::Writer;
