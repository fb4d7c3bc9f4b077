//! This module finds what robots printed, which both the text log and the message file show.

use rebattle_engine::{Command, RobotId};
use rebattle_log::Frame;
use rebattle_robots::NoteKind;

/// This is the text of one `Print` or `Debug` command.
pub struct PrintedText<'a> {
    pub robot: RobotId,
    pub text: &'a str,
}

/// Gives what robots printed in a tick, in the order of the roster.
pub fn printed_during<'a>(frame: &Frame<'a>) -> impl Iterator<Item = PrintedText<'a>> {
    let robots = (0..frame.state.robots.len()).map(RobotId::at);
    robots.flat_map(|robot| printed_by(frame, robot))
}

fn printed_by<'a>(frame: &Frame<'a>, robot: RobotId) -> impl Iterator<Item = PrintedText<'a>> {
    frame.batch(robot).iter().filter_map(move |input| {
        let text = match input.command()? {
            Command::Print(text) => text,
            Command::Debug(text) if shows_debug_text(frame) => text,
            _ => return None,
        };
        Some(PrintedText { robot, text })
    })
}

/// Gives what robots printed after a tick that was the last of their sequence.
pub fn printed_after<'a>(frame: &Frame<'a>) -> impl Iterator<Item = PrintedText<'a>> {
    let farewells = frame.notes().filter(|note| note.kind == NoteKind::Farewell);
    farewells.filter_map(|note| {
        // A farewell is a whole `Print` or `Debug` command.
        let (keyword, text) = note.text.split_once(' ').unwrap_or((&note.text, ""));
        if keyword == "Print" || shows_debug_text(frame) {
            Some(PrintedText {
                robot: note.robot,
                text,
            })
        } else {
            None
        }
    })
}

/// As in the original, `Debug` text is shown only in debug mode.
fn shows_debug_text(frame: &Frame) -> bool {
    frame.chunk.log().rules.debug_level > 0
}
