//! The second pass over a text log turns each game's records into ticks.

use std::collections::BTreeSet;
use std::path::Path;

use rebattle_engine::limits::TICK_MICROS;
use rebattle_engine::math::vec2;
use rebattle_engine::text::number;
use rebattle_engine::{Command, Event, EventKind, Input, Item, Life, Phase, Robot, RobotId, Rules, Shot, State};
use rebattle_log::Writer;

use super::outline::GameOutline;
use super::record::{TextRecord, numbers};
use crate::text_log::{RecordError, TextLogError, limits};

/// An importer applies one game's records to a state, and writes that state as a tick whenever the time moves on.
pub struct GameImporter<'a> {
    writer: &'a mut Writer<Vec<u8>>,
    /// These are the text log's ids of the roster's robots, in rising order.
    robot_ids: &'a [u32],
    /// This is the state at the end of the last tick that was written.
    before: State,
    /// This is the state of the tick that is being read.
    state: State,
    /// This is each robot's input for that tick, which is only what it printed.
    batches: Vec<Vec<Input>>,
    /// These are the events of that tick.
    events: Vec<Event>,
    /// This is the position in the results of the robots that have left in that tick, if any have.
    leavers_position: Option<f64>,
    /// Whether a `T` record has been read.
    has_time: bool,
    /// The robots at these indices have had their `DR` record.
    with_result: BTreeSet<usize>,
}

impl<'a> GameImporter<'a> {
    /// Prepares to write the ticks of the game that the writer has just begun.
    pub fn new(writer: &'a mut Writer<Vec<u8>>, robot_ids: &'a [u32], rules: &Rules) -> GameImporter<'a> {
        let unplaced = Robot::new(vec2(0.0, 0.0), 0.0, rules.start_energy);
        let state = State {
            robots: vec![unplaced; robot_ids.len()],
            ..State::default()
        };
        GameImporter {
            writer,
            robot_ids,
            before: state.clone(),
            state,
            batches: vec![Vec::new(); robot_ids.len()],
            events: Vec::new(),
            leavers_position: None,
            has_time: false,
            with_result: BTreeSet::new(),
        }
    }

    /// Writes all the game's ticks, and its end if the text log goes that far.
    pub fn import(&mut self, path: &Path, game: &GameOutline) -> Result<(), TextLogError> {
        for line in game.lines() {
            line.check(path, self.apply(line.record()))?;
        }
        self.end_tick()
            .map_err(|error| error.at(path, game.first_line.number))?;
        if self.is_over() {
            self.writer.end_game(&self.state);
        }
        Ok(())
    }

    /// Whether every robot has its result.
    pub fn is_over(&self) -> bool {
        self.with_result.len() == self.robot_ids.len()
    }

    fn apply(&mut self, record: TextRecord) -> Result<(), RecordError> {
        match record {
            TextRecord::Time(fields) => self.move_time(fields)?,
            TextRecord::Robot(fields) => self.update_robot(fields)?,
            TextRecord::Shot(fields) => self.state.shots.push(parse_shot(fields)?),
            TextRecord::Cookie(fields) => self.state.cookies.push(parse_item(fields)?),
            TextRecord::Mine(fields) => self.state.mines.push(parse_item(fields)?),
            TextRecord::Print(fields) => self.add_printed_text(fields)?,
            TextRecord::Removal(fields) => self.remove(fields)?,
            // The first pass has dealt with the others.
            _ => {}
        }
        Ok(self.state.check_limits()?)
    }

    /// Returns the robot that has this id in the text log.
    fn find_robot(&self, id: f64) -> Result<RobotId, RecordError> {
        match self.robot_ids.binary_search(&(id as u32)) {
            Ok(index) => Ok(RobotId::at(index)),
            Err(_) => Err(RecordError::NotInSequence { id }),
        }
    }

    /// Ends the tick that was being read, and begins the one that ends at the time of a `T` record.
    fn move_time(&mut self, fields: &str) -> Result<(), RecordError> {
        let [seconds] = numbers(fields)?;
        let time_us = (seconds * 1e6).round() as u64;
        let is_tick_zero = !self.has_time && time_us == 0;
        self.has_time = true;
        if is_tick_zero {
            return Ok(());
        }
        self.end_tick()?;

        let earliest_us = self.state.game.time_us;
        let latest_us = earliest_us + limits::TIME_STEP_SECONDS * 1_000_000;
        if !(earliest_us..=latest_us).contains(&time_us) {
            return Err(RecordError::BadTime {
                time_us,
                limit_seconds: limits::TIME_STEP_SECONDS,
            });
        }
        // A step that is too long for one tick is filled with ticks of the greatest length.
        let longest_tick_us = u64::from(TICK_MICROS);
        while time_us - self.state.game.time_us > longest_tick_us {
            self.state.game.time_us += longest_tick_us;
            self.end_tick()?;
        }
        self.state.game.time_us = time_us;
        Ok(())
    }

    fn update_robot(&mut self, fields: &str) -> Result<(), RecordError> {
        let [id, x, y, heading, cannon, radar, energy] = numbers(fields)?;
        let robot_id = self.find_robot(id)?;
        let is_tick_zero = self.is_tick_zero();
        let robot = &mut self.state.robots[robot_id.index()];
        if energy != robot.energy && !is_tick_zero {
            self.events.push(energy_change(robot_id, energy));
        }
        *robot = Robot {
            x,
            y,
            heading,
            cannon,
            radar,
            energy,
            ..*robot
        };
        Ok(())
    }

    fn add_printed_text(&mut self, fields: &str) -> Result<(), RecordError> {
        let (id, text) = fields.split_once(' ').unwrap_or((fields, ""));
        // An unknown robot is no mistake: those of the next sequence print as they start up, before its first `G`.
        if let Ok(robot_id) = self.find_robot(number(id)?) {
            self.batches[robot_id.index()].push(Command::Print(text.into()).into());
        }
        Ok(())
    }

    /// Applies a `D` record, whose second letter says what is removed.
    fn remove(&mut self, letter_and_fields: &str) -> Result<(), RecordError> {
        let mut characters = letter_and_fields.chars();
        let letter = characters.next();
        let fields = characters.as_str();
        let [id] = numbers(fields)?;
        let id = id as u32;
        match letter {
            Some('S') => self.state.shots.retain(|shot| shot.id != id),
            Some('C') => self.state.cookies.retain(|cookie| cookie.id != id),
            Some('M') => self.state.mines.retain(|mine| mine.id != id),
            Some('R') => self.add_result(fields)?,
            _ => return Err(RecordError::UnknownRemoval),
        }
        Ok(())
    }

    /// Applies a `DR` record. A robot in first position has survived, and any other has died. Only a robot's first
    /// such record in a game counts.
    fn add_result(&mut self, fields: &str) -> Result<(), RecordError> {
        let [id, points, position] = numbers(fields)?;
        let robot_id = self.find_robot(id)?;
        let is_first_result = self.with_result.insert(robot_id.index());
        if !is_first_result {
            return Ok(());
        }
        let has_died = position > 1.0;
        // Deaths of different positions were on different ticks, of which the log shows only the last.
        if has_died && self.leavers_position.is_some_and(|earlier| earlier != position) {
            self.end_tick()?;
        }
        self.leavers_position = Some(position);

        self.state.robots[robot_id.index()].points = points;
        let kind = if has_died {
            EventKind::Death
        } else {
            EventKind::Survival
        };
        self.events.push(Event {
            value: points,
            ..Event::new(kind, Some(robot_id))
        });
        if has_died {
            self.remove_dead_robot(robot_id);
            self.reward_living_robots();
        }
        Ok(())
    }

    fn remove_dead_robot(&mut self, robot_id: RobotId) {
        let robot = &mut self.state.robots[robot_id.index()];
        robot.life = Life::Gone;
        robot.energy = 0.0;
        self.events.push(energy_change(robot_id, 0.0));
    }

    /// Scores as the original does: a robot has a point for taking part, and one for each robot that it has outlived.
    fn reward_living_robots(&mut self) {
        let points = self.with_result.len() as f64 + 1.0;
        self.events.push(Event {
            value: points,
            ..Event::new(EventKind::Points, None)
        });
        for robot in &mut self.state.robots {
            if robot.is_alive() {
                robot.points = points;
            }
        }
    }

    /// Whether no tick has been written yet.
    fn is_tick_zero(&self) -> bool {
        self.before.game.phase == Phase::Ready
    }

    /// Writes the tick that was being read.
    fn end_tick(&mut self) -> Result<(), RecordError> {
        self.move_shots();
        if self.is_tick_zero() {
            // The robots start where their first records put them.
            self.before.robots.clone_from(&self.state.robots);
        }
        self.state.game.tick = self.before.game.next_tick();
        self.state.game.phase = Phase::Playing;
        self.writer
            .import(&self.before, &self.state, |index| &self.batches[index], &self.events)?;

        self.before.clone_from(&self.state);
        for batch in &mut self.batches {
            batch.clear();
        }
        self.events.clear();
        self.leavers_position = None;
        Ok(())
    }

    /// Moves every shot to the end of the tick, as a text log gives a shot's position only when it appears.
    fn move_shots(&mut self) {
        let dt = (self.state.game.time_us - self.before.game.time_us) as f64 / 1e6;
        for shot in &mut self.state.shots {
            shot.x += shot.vx * dt;
            shot.y += shot.vy * dt;
        }
    }
}

fn energy_change(robot_id: RobotId, energy: f64) -> Event {
    Event {
        energy,
        ..Event::new(EventKind::EnergyChange, Some(robot_id))
    }
}

fn parse_shot(fields: &str) -> Result<Shot, RecordError> {
    let [id, x, y, vx, vy] = numbers(fields)?;
    Ok(Shot {
        x,
        y,
        vx,
        vy,
        id: id as u32,
        ..Shot::default()
    })
}

/// Reads a cookie or a mine. A text log doesn't give its energy.
fn parse_item(fields: &str) -> Result<Item, RecordError> {
    let [id, x, y] = numbers(fields)?;
    Ok(Item {
        x,
        y,
        energy: 0.0,
        id: id as u32,
    })
}
