//! This module puts a comparison into words.

use std::fmt::{self, Display, Formatter};

use rebattle_engine::{Event, Input};
use rebattle_log::{Header, LoggedEvent};

use super::comparison::{Comparison, Departure};
use super::difference::{Difference, GAME_TABLE, ROBOT_TABLE};
use super::measure::UNMEASURABLE;
use super::one_step::{FieldErrors, OneStep};
use crate::escape;
use crate::words::{counted, listed};

/// At most this many differences, or lines of context, are shown together. JSON has them all.
const MOST_LINES: usize = 12;

/// Describes an event, with its numbers rounded as a log keeps them.
pub(super) fn event_in_words(header: &Header, event: &Event) -> String {
    let mut text = event.kind.name().to_owned();
    if let Some(robot) = event.robot {
        text += &format!(" {}", header.robots[robot.index()].label);
    }
    if let Some(by) = event.by {
        text += &format!(" by {}", header.robots[by.index()].label);
    }
    if event.kind.has_value() {
        text += &format!(", value {}", LoggedEvent::rounded(event.value));
    }
    if event.kind.changes_energy() {
        text += &format!(", energy {:.3}", LoggedEvent::rounded(event.energy));
    }
    text
}

/// Lists one robot's input for one tick.
pub(crate) fn batch_in_words(batch: &[Input]) -> String {
    let inputs: Vec<String> = batch.iter().map(Input::to_string).collect();
    inputs.join("; ")
}

/// Writes indented lines, which are meant to follow a heading.
impl Display for Comparison {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        if let Some(departure) = &self.departure {
            write_departure(formatter, departure, self.sides)?;
        }
        if let Some(one_step) = &self.one_step {
            write!(formatter, "{one_step}")?;
        }
        Ok(())
    }
}

fn write_departure(formatter: &mut Formatter, departure: &Departure, sides: [&str; 2]) -> fmt::Result {
    let Departure { game, tick, time, .. } = departure;
    writeln!(formatter, "  first departs in game {game} at tick {tick} ({time} s)")?;
    write_differences(formatter, "on that tick", &departure.differences, sides)?;

    // The last lines are the nearest to the departure.
    let first_shown = departure.context.len().saturating_sub(MOST_LINES);
    let context = &departure.context[first_shown..];
    write_section(formatter, "commands and events up to it", context)?;

    let Some(keyframe_tick) = departure.keyframe_tick else {
        return Ok(());
    };
    let title = format!("at the next keyframe, tick {keyframe_tick}");
    if departure.keyframe_differences.is_empty() {
        let remark = "no field differs, so look to messages, events, or the list of fields";
        writeln!(formatter, "  {title}: {remark}")
    } else {
        write_differences(formatter, &title, &departure.keyframe_differences, sides)
    }
}

fn write_differences(
    formatter: &mut Formatter,
    title: &str,
    differences: &[Difference],
    sides: [&str; 2],
) -> fmt::Result {
    let lines: Vec<String> = differences
        .iter()
        .map(|difference| difference_in_words(difference, sides))
        .collect();
    write_section(formatter, title, &lines)
}

/// Writes a title and the first few lines under it, or nothing if there are no lines.
fn write_section(formatter: &mut Formatter, title: &str, lines: &[String]) -> fmt::Result {
    if lines.is_empty() {
        return Ok(());
    }
    writeln!(formatter, "  {title}:")?;
    for line in lines.iter().take(MOST_LINES) {
        writeln!(formatter, "    {}", escape::line(line))?;
    }
    if lines.len() > MOST_LINES {
        writeln!(formatter, "    and {} more", lines.len() - MOST_LINES)?;
    }
    Ok(())
}

fn difference_in_words(difference: &Difference, [old_side, new_side]: [&str; 2]) -> String {
    let mut text = format!(
        "{} {}: {old_side} {}, {new_side} {}",
        difference.thing, difference.field, difference.old, difference.new
    );
    if difference.error.is_finite() {
        text += &format!(" (off {})", error_in_words(difference.error));
    }
    text
}

fn error_in_words(error: f64) -> String {
    match error {
        0.0 => "in the last digit".into(),
        UNMEASURABLE => "in kind".into(),
        _ => format!("by {error:.1e}"),
    }
}

/// Writes a table of the fields that differ, and then the events that go with them.
impl Display for OneStep {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        write!(formatter, "  one step at a time, ")?;
        if self.ticks_differing == 0 {
            return writeln!(formatter, "no field, message or event differs: only the digests do");
        }
        let ticks = counted(self.ticks, "tick");
        writeln!(formatter, "{} of {ticks} differ:", self.ticks_differing)?;
        write_field_table(formatter, &self.fields)?;
        for group in grouped_by_events(&self.fields) {
            writeln!(formatter, "  {group}")?;
        }
        Ok(())
    }
}

fn write_field_table(formatter: &mut Formatter, fields: &[FieldErrors]) -> fmt::Result {
    let width = fields.iter().map(|field| field_name(field).len()).max().unwrap_or(0);
    for field in fields {
        let name = field_name(field);
        let ticks = counted(field.ticks, "tick");
        let error = error_in_words(field.worst.error);
        let thing = escape::line(&field.worst.thing);
        let place = format!("game {}, tick {}, {thing}", field.game, field.tick);
        writeln!(formatter, "    {name:width$}  {ticks:>12}, at worst {error}: {place}")?;
    }
    Ok(())
}

/// Names a field. Those of shots, cookies and mines have their table's name in front.
fn field_name(field: &FieldErrors) -> String {
    match field.worst.table {
        GAME_TABLE | ROBOT_TABLE => field.worst.field.to_owned(),
        table => format!("{table} {}", field.worst.field),
    }
}

/// These fields differ only with the same kinds of event, so one sentence tells of them all.
struct FieldGroup<'a> {
    only_with: &'a [&'static str],
    names: Vec<String>,
}

fn grouped_by_events(fields: &[FieldErrors]) -> Vec<FieldGroup<'_>> {
    let mut groups: Vec<FieldGroup> = Vec::new();
    for field in fields {
        match groups.iter_mut().find(|group| group.only_with == field.only_with) {
            Some(group) => group.names.push(field_name(field)),
            None => groups.push(FieldGroup {
                only_with: &field.only_with,
                names: vec![field_name(field)],
            }),
        }
    }
    groups
}

impl Display for FieldGroup<'_> {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        // One name can be a plural, as "events" is.
        let is_singular = matches!(&self.names[..], [name] if !name.ends_with('s'));
        let verb = if is_singular { "differs" } else { "differ" };
        write!(formatter, "{} {verb}, ", listed(&self.names, "and"))?;
        if self.only_with.is_empty() {
            write!(formatter, "with or without an event")
        } else {
            write!(formatter, "only on ticks with a {}", listed(self.only_with, "or"))
        }
    }
}
