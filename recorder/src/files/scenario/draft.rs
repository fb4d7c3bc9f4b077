//! This module turns what a scenario file says into a [`Scenario`], once its rules are settled.

use std::path::{Path, PathBuf};

use rebattle_engine::{BUILTIN_ARENAS, State, builtin_arena};
use rebattle_log::{Header, RobotEntry};
use rebattle_robots::{Applicant, settle_identities};

use super::error::ScenarioError;
use super::reader::{NamedArena, ScenarioFile};
use super::start::start_state;
use crate::files::disk::read_text;
use crate::files::document::{error_on_line, read_document};
use crate::files::names::BUILTIN_PREFIX;
use crate::files::options::Options;
use crate::files::venue::{StartsChoice, Venue};
use crate::{Error, Result, Scenario};

impl Scenario {
    /// Reads a scenario file. `adjust` may change its rules.
    pub fn read(path: &Path, adjust: impl FnOnce(&mut Options) -> Result<()>) -> Result<Scenario> {
        Scenario::parse(path, &read_text(path)?, adjust)
    }

    /// Does as [`Scenario::read`], from the file's text.
    pub fn parse(path: &Path, text: &str, adjust: impl FnOnce(&mut Options) -> Result<()>) -> Result<Scenario> {
        let mut draft = ScenarioDraft::parse(path, text)?;
        adjust(draft.options_mut())?;
        draft.finish()
    }
}

/// This is a scenario file that has been read, and whose rules can still be changed.
pub struct ScenarioDraft {
    path: PathBuf,
    file: ScenarioFile,
}

impl ScenarioDraft {
    /// Reads a scenario file, but not yet its arena.
    pub fn read(path: &Path) -> Result<ScenarioDraft> {
        ScenarioDraft::parse(path, &read_text(path)?)
    }

    fn parse(path: &Path, text: &str) -> Result<ScenarioDraft> {
        let file = read_document(text, ScenarioFile::read).map_err(Error::text(path))?;
        Ok(ScenarioDraft {
            path: path.to_owned(),
            file,
        })
    }

    /// Returns the rules and the search paths, for changing.
    pub fn options_mut(&mut self) -> &mut Options {
        &mut self.file.options
    }

    /// Reads the arena, and makes the scenario.
    pub fn finish(self) -> Result<Scenario> {
        let venue = self.venue()?;
        let roster = self.roster();
        let start = self.start(&venue, &roster)?;
        self.check_no_tick_is_before(start.game.next_tick())?;

        let ScenarioDraft { path, mut file } = self;
        file.script.sort_by_key(|line| line.tick);
        file.tick_lengths.sort_by_key(|length| length.from_tick);
        // A scenario's robots never start on a layout, so its log records none.
        let arenas = vec![venue.entry(0)];
        let mut header = Header::new(&file.options.rules, arenas, roster, file.seed);
        header.first_game = file.game_number.unwrap_or(1);
        header.last_game = header.first_game;
        let mut files = vec![path];
        files.extend_from_slice(venue.files());
        Ok(Scenario {
            header,
            world: venue.world().clone(),
            start,
            script: file.script,
            tick_lengths: file.tick_lengths,
            last_tick: file.last_tick,
            expect: file.expect,
            files,
        })
    }

    fn venue(&self) -> Result<Venue> {
        let default = NamedArena {
            name: format!("{BUILTIN_PREFIX}{}", BUILTIN_ARENAS[0].name),
            line: 1,
        };
        let arena = self.file.arena.as_ref().unwrap_or(&default);
        if let Some(text) = &self.file.arena_text {
            let parsed = Venue::parse(Path::new("its arena_text"), text, &self.file.options.rules);
            let mut venue = parsed.map_err(|cause| self.arena_error(cause))?;
            venue.name = arena.name.trim_start_matches(BUILTIN_PREFIX).to_owned();
            return Ok(venue);
        }
        match self.find_venue(&arena.name) {
            Err(Error::Name(cause)) => Err(Error::text(&self.path)(error_on_line(arena.line, cause))),
            found => found,
        }
    }

    /// Finds an arena by its name. A file beside the scenario goes before one in the current folder.
    fn find_venue(&self, name: &str) -> Result<Venue> {
        let rules = &self.file.options.rules;
        let beside = self.path.with_file_name(name);
        if builtin_arena(name).is_none() && beside.is_file() {
            return Venue::read(&beside, rules, &StartsChoice::Random);
        }
        let folder = beside.with_file_name("");
        Venue::find(name, &[folder], rules, &StartsChoice::Random)
    }

    /// Settles who the robots are. Those without a name are called `robot1`, `robot2` and so on.
    fn roster(&self) -> Vec<RobotEntry> {
        let robots = &self.file.robots;
        let default_names = Vec::from_iter((1..=robots.len()).map(|number| format!("robot{number}")));
        let mut applicants = Vec::new();
        for (robot, default_name) in robots.iter().zip(&default_names) {
            applicants.push(Applicant {
                introduction: robot.introduction.clone(),
                label: robot.label.as_deref(),
                default_name,
            });
        }
        let identities = settle_identities(applicants);
        identities.into_iter().map(RobotEntry::from).collect()
    }

    fn start(&self, venue: &Venue, roster: &[RobotEntry]) -> Result<State> {
        let placed = if self.file.state.places_robots() {
            State::default()
        } else {
            let game = venue.place(roster.len(), self.file.seed);
            game.map_err(|cause| self.arena_error(cause))?.state().clone()
        };
        start_state(&self.file, placed, roster).map_err(|cause| self.error(cause))
    }

    fn check_no_tick_is_before(&self, first_tick: u32) -> Result<()> {
        let scripted_ticks = self.file.script.iter().map(|line| line.tick);
        for tick in scripted_ticks.chain(self.file.last_tick) {
            if tick < first_tick {
                return Err(self.error(ScenarioError::TickBeforeStart { tick, first_tick }));
            }
        }
        Ok(())
    }

    fn error(&self, cause: ScenarioError) -> Error {
        Error::Scenario {
            path: self.path.clone(),
            cause,
        }
    }

    fn arena_error(&self, cause: Error) -> Error {
        Error::InScenario {
            path: self.path.clone(),
            cause: Box::new(cause),
        }
    }
}
