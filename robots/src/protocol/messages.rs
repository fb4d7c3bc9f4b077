//! This module writes messages to robots as text, and reads them back.

use std::io::Write;

use rebattle_engine::{Message, Object, Warning};

use super::reading::{self, round};

/// A radar that sees nothing reports this in place of an object's number.
const NO_OBJECT: f64 = -1.0;
/// Every message ends with this.
const LINE_END: &str = " \n";
/// Most lines fit in this many bytes.
const USUAL_LINE_BYTES: usize = 48;

/// Appends a message as a robot receives it: each word followed by one space, then a newline.
pub fn write_message(message: &Message, text: &mut Vec<u8>) {
    // Whole numbers here have fewer than seven digits, so `%g` writes them as `%d` does.
    let (keyword, numbers): (&str, &[f64]) = match *message {
        Message::Initialize { first } => ("Initialize", &[first.into()]),
        Message::YourName(_) => ("YourName", &[]),
        Message::YourColour(_) => ("YourColour", &[]),
        Message::GameStarts => ("GameStarts", &[]),
        Message::GameOption { option, value } => ("GameOption", &[option.into(), value]),
        Message::RobotsLeft(count) => ("RobotsLeft", &[count.into()]),
        Message::RotationReached { parts } => ("RotationReached", &[parts.into()]),
        Message::Radar {
            distance,
            object,
            angle,
        } => ("Radar", &[distance, object.map_or(NO_OBJECT, object_number), angle]),
        Message::RobotInfo { energy, teammate } => ("RobotInfo", &[energy, teammate.into()]),
        Message::Coordinates { x, y, heading } => ("Coordinates", &[x, y, heading]),
        Message::Info { time, speed, cannon } => ("Info", &[time, speed, cannon]),
        Message::Collision { object, angle } => ("Collision", &[object_number(object), angle]),
        Message::Energy(level) => ("Energy", &[level]),
        Message::Warning { kind, .. } => ("Warning", &[(kind as u8).into()]),
        Message::Dead => ("Dead", &[]),
        Message::GameFinishes => ("GameFinishes", &[]),
        Message::ExitRobot => ("ExitRobot", &[]),
    };
    text.extend(keyword.as_bytes());
    text.push(b' ');
    for &number in numbers {
        reading::write(number, text);
        text.push(b' ');
    }
    // Writing to a vector can't fail.
    _ = match message {
        Message::YourName(words) | Message::Warning { text: words, .. } => write!(text, "{words} "),
        Message::YourColour(colour) => write!(text, "{colour:x} "),
        _ => Ok(()),
    };
    text.push(b'\n');
}

fn object_number(object: Object) -> f64 {
    f64::from(object as u8)
}

fn numbered_object(number: f64) -> Option<Object> {
    let index = usize::try_from(number as i64).ok()?;
    Object::ALL.get(index).copied()
}

/// Returns a message as a line for people, without the last space and the newline.
pub fn message_line(message: &Message) -> String {
    let mut text = Vec::with_capacity(USUAL_LINE_BYTES);
    write_message(message, &mut text);
    String::from_utf8_lossy(&text[..text.len() - LINE_END.len()]).into_owned()
}

/// Reads one line from a host, and returns its message if it holds one.
pub fn parse_message(line: &str) -> Option<Message> {
    let line = line.trim();
    let (keyword, rest) = line.split_once(' ').unwrap_or((line, ""));
    let mut words = rest.split_whitespace();
    let mut number = || words.next()?.parse::<f64>().ok();
    let message = match keyword {
        "Initialize" => Message::Initialize {
            first: number()? == 1.0,
        },
        "YourName" => Message::YourName(rest.into()),
        "YourColour" => Message::YourColour(u32::from_str_radix(rest, 16).ok()?),
        "GameStarts" => Message::GameStarts,
        "GameOption" => Message::GameOption {
            option: number()? as u32,
            value: number()?,
        },
        "RobotsLeft" => Message::RobotsLeft(number()? as u32),
        "RotationReached" => Message::RotationReached {
            parts: number()? as i32,
        },
        "Radar" => Message::Radar {
            distance: number()?,
            object: numbered_object(number()?),
            angle: number()?,
        },
        "RobotInfo" => Message::RobotInfo {
            energy: number()?,
            teammate: number()? == 1.0,
        },
        "Coordinates" => Message::Coordinates {
            x: number()?,
            y: number()?,
            heading: number()?,
        },
        "Info" => Message::Info {
            time: number()?,
            speed: number()?,
            cannon: number()?,
        },
        "Collision" => Message::Collision {
            object: numbered_object(number()?)?,
            angle: number()?,
        },
        "Energy" => Message::Energy(number()?),
        "Warning" => {
            let kind = *Warning::ALL.get(number()? as usize)?;
            let (_, text) = rest.split_once(' ')?;
            Message::Warning {
                kind,
                text: text.into(),
            }
        }
        "Dead" => Message::Dead,
        "GameFinishes" => Message::GameFinishes,
        "ExitRobot" => Message::ExitRobot,
        _ => return None,
    };
    Some(message)
}

/// Calls `receive` with the message as it would be after a trip through a pipe.
#[inline(always)]
pub fn rounded(message: &Message, mut receive: impl FnMut(&Message)) {
    match *message {
        Message::GameOption { option, value } => receive(&Message::GameOption {
            option,
            value: round(value),
        }),
        Message::Radar {
            distance,
            object,
            angle,
        } => {
            receive(&Message::Radar {
                distance: round(distance),
                object,
                angle: round(angle),
            });
        }
        Message::RobotInfo { energy, teammate } => receive(&Message::RobotInfo {
            energy: round(energy),
            teammate,
        }),
        Message::Coordinates { x, y, heading } => {
            receive(&Message::Coordinates {
                x: round(x),
                y: round(y),
                heading: round(heading),
            });
        }
        Message::Info { time, speed, cannon } => {
            receive(&Message::Info {
                time: round(time),
                speed: round(speed),
                cannon: round(cannon),
            });
        }
        Message::Collision { object, angle } => receive(&Message::Collision {
            object,
            angle: round(angle),
        }),
        // `Energy` needs no rounding: a living robot's own level is a whole number of at most five digits.
        _ => receive(message),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_message_reads_back_as_its_rounded_self() {
        let long = 1.234_567_89;
        let cases = [
            (Message::Initialize { first: true }, "Initialize 1 \n"),
            (Message::YourName("Ada Two".into()), "YourName Ada Two \n"),
            (Message::YourColour(0xee2299), "YourColour ee2299 \n"),
            (Message::GameStarts, "GameStarts \n"),
            (
                Message::GameOption {
                    option: 12,
                    value: long,
                },
                "GameOption 12 1.23457 \n",
            ),
            (Message::RobotsLeft(120), "RobotsLeft 120 \n"),
            (Message::RotationReached { parts: 6 }, "RotationReached 6 \n"),
            (
                Message::Radar {
                    distance: 1e10,
                    object: None,
                    angle: -long,
                },
                "Radar 1e+10 -1 -1.23457 \n",
            ),
            (
                Message::RobotInfo {
                    energy: -0.0,
                    teammate: true,
                },
                "RobotInfo -0 1 \n",
            ),
            (
                Message::Coordinates {
                    x: long,
                    y: 0.0,
                    heading: 2.0,
                },
                "Coordinates 1.23457 0 2 \n",
            ),
            (
                Message::Info {
                    time: 0.05,
                    speed: long,
                    cannon: 1e-7,
                },
                "Info 0.05 1.23457 1e-07 \n",
            ),
            (
                Message::Collision {
                    object: Object::Mine,
                    angle: long,
                },
                "Collision 4 1.23457 \n",
            ),
            (Message::Energy(90.0), "Energy 90 \n"),
            (
                Message::Warning {
                    kind: Warning::NoColour,
                    text: "a b".into(),
                },
                "Warning 6 a b \n",
            ),
            (Message::Dead, "Dead \n"),
            (Message::GameFinishes, "GameFinishes \n"),
            (Message::ExitRobot, "ExitRobot \n"),
        ];
        for (message, line) in cases {
            let mut text = Vec::new();
            write_message(&message, &mut text);
            assert_eq!(text, line.as_bytes());
            rounded(&message, |rounded| {
                assert_eq!(parse_message(line).as_ref(), Some(rounded))
            });
        }
    }
}
