//! This module has step 1 of a tick, in which commands are obeyed.

use super::parts::Parts;
use super::simulation::Simulation;
use crate::collision::Collisions;
use crate::command::Command;
use crate::event::{Event, EventKind};
use crate::input::{BatchEntry, HostAct};
use crate::limits;
use crate::message::{Message, Warning};
use crate::state::Phase;

/// A warning's text is cut to this length, because real robots read it into 80 bytes.
const WARNING_BYTES: usize = 60;
/// Robots may draw only at this `debug_level`.
const DRAWING_DEBUG_LEVEL: u32 = 5;
/// This `RobotOption` says which rotations are reported.
const ROTATION_REPORTS_OPTION: i32 = 1;

/// A mistake is something about a command that its robot is warned of.
struct Mistake<'a> {
    kind: Warning,
    text: &'a str,
}

impl Mistake<'_> {
    /// Returns a mistake whose text is the command's keyword.
    fn in_command(kind: Warning, command: &Command) -> Mistake<'static> {
        let text = command.verb().keyword;
        Mistake { kind, text }
    }
}

impl<C: Collisions + ?Sized> Simulation<C> {
    /// Obeys each living robot's batch, in the acting order. `batches` takes a robot's index.
    pub fn obey_batches<'a, Entry: BatchEntry + 'a>(&mut self, batches: impl Fn(usize) -> &'a [Entry]) {
        if self.state.game.phase == Phase::Over {
            return;
        }
        for rank in 0..self.acting.len() {
            let robot = self.acting[rank];
            let batch = batches(robot);
            if !batch.is_empty() && self.state.robots[robot].is_alive() {
                self.obey_batch(robot, batch);
            }
        }
    }

    /// Obeys one robot's batch. A robot that dies of its own shot still finishes its batch.
    #[inline(always)]
    fn obey_batch(&mut self, robot: usize, batch: &[impl BatchEntry]) {
        let is_playing = self.state.game.phase == Phase::Playing;
        let mut is_starting_up = false;
        let mut warnings = 0;
        for input in batch {
            let Some(command) = input.as_command() else {
                if let Some(act) = input.as_act() {
                    is_starting_up |= matches!(act, HostAct::Started);
                    self.apply_act(robot, act);
                }
                continue;
            };
            let outcome = if is_playing {
                self.obey_in_game(robot, command)
            } else if is_starting_up {
                self.obey_at_start_up(robot, command)
            } else {
                // The robot could not know that the last game was over when it answered the radar, so it gets no
                // warning.
                Ok(())
            };
            if let Err(mistake) = outcome
                && warnings < limits::WARNINGS
            {
                warnings += 1;
                self.warn(robot, mistake);
            }
        }
    }

    #[inline(always)]
    fn obey_in_game<'a>(&mut self, index: usize, command: &'a Command) -> Result<(), Mistake<'a>> {
        let rules = self.world.rules();
        let robot = &mut self.state.robots[index];
        match *command {
            Command::Accelerate(acceleration) => {
                require_finite(command, [acceleration])?;
                robot.acceleration = acceleration.clamp(rules.min_acceleration, rules.max_acceleration);
            }
            Command::Brake(brake) | Command::Break(brake) => {
                require_finite(command, [brake])?;
                robot.brake = brake.clamp(0.0, 1.0);
                if matches!(command, Command::Break(_)) {
                    return Err(Mistake::in_command(Warning::ObsoleteKeyword, command));
                }
            }
            Command::Rotate { parts, speed } => {
                require_finite(command, [speed])?;
                robot.rotate(rules, Parts::from_mask(parts), speed);
            }
            Command::RotateAmount { parts, speed, angle } => {
                require_finite(command, [speed, angle])?;
                robot.rotate_amount(rules, Parts::from_mask(parts), speed, angle);
            }
            Command::RotateTo { parts, speed, angle } => {
                require_finite(command, [speed, angle])?;
                robot.rotate_to(rules, Parts::from_mask(parts), speed, angle);
            }
            Command::Sweep {
                parts,
                speed,
                low,
                high,
            } => {
                require_finite(command, [speed, low, high])?;
                robot.sweep(rules, Parts::from_mask(parts), speed, low, high);
            }
            Command::Shoot(energy) => {
                require_finite(command, [energy])?;
                self.shoot(index, energy);
            }
            Command::DebugLine(numbers) if rules.debug_level == DRAWING_DEBUG_LEVEL => {
                require_finite(command, numbers)?
            }
            Command::DebugCircle(numbers) if rules.debug_level == DRAWING_DEBUG_LEVEL => {
                require_finite(command, numbers)?
            }
            _ => obey_at_any_time(command)?,
        }
        Ok(())
    }

    /// Obeys a command that a new process sends on tick 0.
    #[cold]
    fn obey_at_start_up<'a>(&mut self, robot: usize, command: &'a Command) -> Result<(), Mistake<'a>> {
        match *command {
            Command::RobotOption {
                option: ROTATION_REPORTS_OPTION,
                value,
            } => {
                self.state.robots[robot].rotation_reports = value.clamp(0, 2) as u32;
                Ok(())
            }
            // These concern the host, and not the game.
            Command::RobotOption { option: 0 | 2 | 3, .. } | Command::Name(_) | Command::Colour { .. } => Ok(()),
            Command::RobotOption { .. } => Err(Mistake::in_command(Warning::UnknownOption, command)),
            _ => obey_at_any_time(command),
        }
    }

    #[cold]
    fn apply_act(&mut self, robot: usize, act: &HostAct) {
        match act {
            HostAct::Started if self.state.game.phase == Phase::Ready => self.state.robots[robot].rotation_reports = 0,
            HostAct::Started | HostAct::Sent(_) => {}
            HostAct::Exited(_) | HostAct::Disqualified => {
                self.change_energy(Event::of(EventKind::Forfeit, robot), -self.state.robots[robot].energy);
            }
            HostAct::Late => self.output.record(Event::of(EventKind::LateTurn, robot)),
        }
    }

    #[cold]
    fn warn(&mut self, robot: usize, mistake: Mistake) {
        let Mistake { kind, text } = mistake;
        let text = text[..text.floor_char_boundary(WARNING_BYTES)].into();
        self.output.send(robot, Message::Warning { kind, text });
    }
}

/// Accepts the commands that are never out of place, and finds the mistake in any other.
fn obey_at_any_time(command: &Command) -> Result<(), Mistake<'_>> {
    match command {
        Command::Print(_) | Command::Debug(_) => Ok(()),
        Command::Unknown(line) => Err(Mistake {
            kind: Warning::UnknownMessage,
            text: line.split_whitespace().next().unwrap_or("?"),
        }),
        _ => Err(Mistake::in_command(Warning::WrongMoment, command)),
    }
}

/// Refuses a command if any of its numbers is infinite or NaN.
fn require_finite<const N: usize>(command: &Command, numbers: [f64; N]) -> Result<(), Mistake<'static>> {
    if numbers.iter().all(|number| number.is_finite()) {
        Ok(())
    } else {
        Err(Mistake::in_command(Warning::UnknownMessage, command))
    }
}
