//! A comparison in words.

use std::fmt;

use super::{Comparison, Difference, FieldErrors, OneStep};
use crate::escape::line;
use crate::words::{counted, listed};

/// How many differences, or lines of context, are shown. JSON has them all.
const SHOWN: usize = 12;

fn size(error: f64) -> String {
    match error {
        0.0 => "in the last digit".into(),
        f64::INFINITY => "in kind".into(),
        _ => format!("by {error:.1e}"),
    }
}

fn section(f: &mut fmt::Formatter, title: &str, lines: impl ExactSizeIterator<Item = String>) -> fmt::Result {
    let count = lines.len();
    if count > 0 {
        writeln!(f, "  {title}:")?;
    }
    lines
        .take(SHOWN)
        .try_for_each(|text| writeln!(f, "    {}", line(&text)))?;
    if count > SHOWN {
        writeln!(f, "    and {} more", count - SHOWN)
    } else {
        Ok(())
    }
}

impl Comparison {
    fn values(
        &self,
        Difference {
            thing,
            field,
            old,
            new,
            error,
            ..
        }: &Difference,
    ) -> String {
        let ([first, second], by) = (
            self.sides,
            if error.is_finite() {
                format!(" (off {})", size(*error))
            } else {
                String::new()
            },
        );
        format!("{thing} {field}: {first} {old}, {second} {new}{by}")
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(departure) = &self.departure {
            writeln!(
                f,
                "  first departs in game {} at tick {} ({} s)",
                departure.game, departure.tick, departure.time
            )?;
            section(
                f,
                "on that tick",
                departure.differences.iter().map(|it| self.values(it)),
            )?;
            let skipped = departure.context.len().saturating_sub(SHOWN);
            section(
                f,
                "commands and events up to it",
                departure.context[skipped..].iter().cloned(),
            )?;
            if let Some(tick) = departure.keyframe_tick {
                let title = format!("at the next keyframe, tick {tick}");
                section(
                    f,
                    &title,
                    departure.keyframe_differences.iter().map(|it| self.values(it)),
                )?;
                if departure.keyframe_differences.is_empty() {
                    writeln!(
                        f,
                        "  {title}: no field differs, so look to messages, events, or the list of fields"
                    )?;
                }
            }
        }
        self.one_step.iter().try_for_each(|one_step| one_step.fmt(f))
    }
}

impl FieldErrors {
    fn name(&self) -> String {
        match self.worst.table {
            "game" | "robot" => self.worst.field.to_owned(),
            table => format!("{table} {}", self.worst.field),
        }
    }
}

impl fmt::Display for OneStep {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.ticks_differing == 0 {
            return writeln!(
                f,
                "  one step at a time, no field, message or event differs: only the digests do"
            );
        }
        writeln!(
            f,
            "  one step at a time, {} of {} differ:",
            self.ticks_differing,
            counted(self.ticks, "tick")
        )?;
        let width = self.fields.iter().map(|field| field.name().len()).max().unwrap_or(0);
        for field in &self.fields {
            let FieldErrors {
                ticks,
                worst,
                game,
                tick,
                ..
            } = field;
            let (name, ticks, size) = (field.name(), counted(*ticks, "tick"), size(worst.error));
            writeln!(
                f,
                "    {name:width$}  {ticks:>12}, at worst {size}: game {game}, tick {tick}, {}",
                line(&worst.thing)
            )?;
        }
        let mut stories: Vec<(&[&str], Vec<String>)> = Vec::new();
        for field in &self.fields {
            match stories.iter_mut().find(|(events, _)| *events == field.only_with) {
                Some((_, names)) => names.push(field.name()),
                None => stories.push((&field.only_with, vec![field.name()])),
            }
        }
        for (events, names) in stories {
            let when = if events.is_empty() {
                "with or without an event".into()
            } else {
                format!("only on ticks with a {}", listed(events, "or"))
            };
            let verb = if names.len() == 1 && !names[0].ends_with('s') {
                "differs"
            } else {
                "differ"
            };
            writeln!(f, "  {} {verb}, {when}", listed(&names, "and"))?;
        }
        Ok(())
    }
}
