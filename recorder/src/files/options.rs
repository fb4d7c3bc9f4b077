//! Files of rules: our TOML, and the original's option files.

use std::path::{Path, PathBuf};

use rebattle_engine::text::{TextError, quote, unknown};
use rebattle_engine::{RULES, Rule, RuleError, Rules};

use super::document::{Read, Value, read_document};
use super::read_text;
use crate::{Error, Result};

const ROBOT_PATH: (&str, &str) = ("robot_path", "Robot search path");
const ARENA_PATH: (&str, &str) = ("arena_path", "Arena search path");

/// The rules, and where to look for robots and arenas.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The rules.
    pub rules: Rules,
    /// Folders of robots.
    pub robot_path: Vec<PathBuf>,
    /// Folders of arenas.
    pub arena_path: Vec<PathBuf>,
}

/// The original's labels for its windows, which mean nothing here.
fn is_for_the_screen(label: &str) -> bool {
    let label = label.to_ascii_lowercase();
    ["window", "colour", "directory", "fast forward"]
        .iter()
        .any(|word| label.contains(word))
}

impl Options {
    /// Sets one rule or search path by its key.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), RuleError> {
        let folders = || {
            value
                .split(':')
                .map(str::trim)
                .filter(|folder| !folder.is_empty())
                .map(PathBuf::from)
                .collect()
        };
        match key {
            _ if key.eq_ignore_ascii_case(ROBOT_PATH.0) => self.robot_path = folders(),
            _ if key.eq_ignore_ascii_case(ARENA_PATH.0) => self.arena_path = folders(),
            _ => Rule::named(key)?.set_text(&mut self.rules, value)?,
        }
        Ok(())
    }

    /// Applies a file of either kind.
    pub fn read(&mut self, path: &Path) -> Result<()> {
        self.parse(&read_text(path)?).map_err(Error::text(path))
    }

    /// Applies the text of a file. It is the original's if its first line has a colon before any equals sign.
    pub fn parse(&mut self, text: &str) -> Read<()> {
        let lines = (1..)
            .zip(text.lines().map(str::trim))
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let is_toml =
            |line: &str| line.starts_with('[') || line.split(':').next().is_some_and(|start| start.contains('='));
        if lines.clone().next().is_some_and(|(_, first)| is_toml(first)) {
            return read_document(text, |table| self.apply_table(table));
        }
        let mut seen: Vec<(&str, &str, usize)> = Vec::new();
        for (line, typed) in lines {
            let blame = |problem| TextError { line, problem };
            let (label, value) = typed
                .split_once(':')
                .ok_or_else(|| blame(format!("expected \"Label: value\", found {}", quote(typed))))?;
            let (label, value) = (label.split_whitespace().collect::<Vec<_>>().join(" "), value.trim());
            let known = RULES
                .iter()
                .map(|rule| (rule.key, rule.label))
                .chain([ROBOT_PATH, ARENA_PATH])
                .filter(|(_, it)| !it.is_empty());
            let key = match known.clone().find(|(_, known)| known.eq_ignore_ascii_case(&label)) {
                Some((key, _)) => key,
                None if is_for_the_screen(&label) => continue,
                None => return Err(blame(unknown("option", &label, known.map(|(_, label)| label)))),
            };
            match seen.iter().find(|(earlier, ..)| *earlier == key) {
                Some((_, other, first)) if *other != value => {
                    return Err(blame(format!("{label} has another value on line {first}")));
                }
                Some(_) => {}
                None => seen.push((key, value, line)),
            }
            self.set(key, value)
                .map_err(|problem| blame(format!("{label}: {problem}")))?;
        }
        Ok(())
    }

    fn apply_table(&mut self, table: Value) -> Read<()> {
        for (key, value) in table.distinct_entries()? {
            match key.as_str() {
                "rules" => self.apply_table(value)?,
                "robot_path" | "arena_path" => self
                    .set(&key, value.text()?)
                    .map_err(|problem| value.error(problem.to_string()))?,
                _ => value.set_rule(&mut self.rules)?,
            }
        }
        Ok(())
    }
}
