//! Step 1: obeying commands.

use crate::command::Command;
use crate::event::{Event, EventKind};
use crate::game::Game;
use crate::input::{HostAct, InputRef};
use crate::limits;
use crate::message::{Message, Warning};
use crate::state::Phase;

/// Real robots read a warning's text into 80 bytes.
const WARNING_BYTES: usize = 60;

type Obeyed<'a> = Result<(), (Warning, &'a str)>;

impl Game {
    /// Applies one robot's commands. One that dies of its own shot finishes its batch.
    #[inline(always)]
    pub(crate) fn obey<'a>(&mut self, robot: usize, batch: impl Iterator<Item = InputRef<'a>>) {
        if !self.state.robots[robot].is_alive() {
            return;
        }
        let (in_game, mut starting_up, mut warnings) = (self.state.game.phase == Phase::Playing, false, 0);
        for input in batch {
            let obeyed = match input {
                InputRef::Command(command) if in_game => self.drive(robot, command),
                InputRef::Command(command) if starting_up => self.prepare(robot, command),
                // The robot could not know that the last game was over when it answered the radar, so it gets no warning.
                InputRef::Command(_) => Ok(()),
                InputRef::Act(act) => {
                    starting_up |= matches!(act, HostAct::Started);
                    self.apply_act(robot, act);
                    Ok(())
                }
            };
            if let Err((kind, text)) = obeyed
                && warnings < limits::WARNINGS
            {
                warnings += 1;
                self.warn(robot, kind, text);
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn warn(&mut self, robot: usize, kind: Warning, text: &str) {
        self.output.send(
            robot,
            Message::Warning {
                kind,
                text: text[..text.floor_char_boundary(WARNING_BYTES)].into(),
            },
        );
    }

    /// A command during the game.
    #[inline(always)]
    fn drive<'a>(&mut self, index: usize, command: &'a Command) -> Obeyed<'a> {
        let (rules, robot) = (self.world.rules(), &mut self.state.robots[index]);
        let finite = |numbers: &[f64]| match numbers.iter().all(|number| number.is_finite()) {
            true => Ok(()),
            false => Err((Warning::UnknownMessage, command.verb().keyword)),
        };
        match *command {
            Command::Accelerate(amount) => {
                finite(&[amount])?;
                robot.acceleration = amount.clamp(rules.min_acceleration, rules.max_acceleration);
            }
            Command::Brake(share) | Command::Break(share) => {
                finite(&[share])?;
                robot.brake = share.clamp(0.0, 1.0);
                if matches!(command, Command::Break(_)) {
                    return Err((Warning::ObsoleteKeyword, "Break"));
                }
            }
            Command::Rotate { parts, speed } => {
                finite(&[speed])?;
                robot.rotate(rules, parts, speed);
            }
            Command::RotateAmount { parts, speed, angle } => {
                finite(&[speed, angle])?;
                robot.rotate_amount(rules, parts, speed, angle);
            }
            Command::RotateTo { parts, speed, angle } => {
                finite(&[speed, angle])?;
                robot.rotate_to(rules, parts, speed, angle);
            }
            Command::Sweep {
                parts,
                speed,
                low,
                high,
            } => {
                finite(&[speed, low, high])?;
                robot.sweep(rules, parts, speed, low, high);
            }
            Command::Shoot(energy) => {
                finite(&[energy])?;
                self.shoot(index, energy);
            }
            Command::DebugLine(_) | Command::DebugCircle(_) if rules.debug_level == 5 => {
                finite(&command.disassemble().1.reals)?;
            }
            _ => return at_any_time(command),
        }
        Ok(())
    }

    /// Obeys a command that a new process sends on tick 0.
    #[cold]
    #[inline(never)]
    fn prepare<'a>(&mut self, index: usize, command: &'a Command) -> Obeyed<'a> {
        let robot = &mut self.state.robots[index];
        match *command {
            Command::RobotOption { option: 1, value } => robot.rotation_reports = value.clamp(0, 2) as u32,
            Command::RobotOption { option: 0 | 2 | 3, .. } | Command::Name(_) | Command::Colour { .. } => {}
            Command::RobotOption { .. } => return Err((Warning::UnknownOption, "RobotOption")),
            _ => return at_any_time(command),
        }
        Ok(())
    }

    #[cold]
    #[inline(never)]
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
}

#[cold]
#[inline(never)]
fn at_any_time(command: &Command) -> Obeyed<'_> {
    match command {
        Command::Print(_) | Command::Debug(_) => Ok(()),
        Command::Unknown(line) => Err((Warning::UnknownMessage, line.split_whitespace().next().unwrap_or("?"))),
        _ => Err((Warning::WrongMoment, command.verb().keyword)),
    }
}
