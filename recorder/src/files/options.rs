//! This module reads files of rules, which are either our TOML or the original's option files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rebattle_engine::text::{TextError, quote, unknown};
use rebattle_engine::{RULES, Rule, RuleError, Rules};

use super::disk::read_text;
use super::document::{TomlEntry, TomlValue, error_on_line, read_document};
use crate::{Error, Result};

/// An option has these two names.
#[derive(Clone, Copy)]
struct OptionName {
    /// This is its name in TOML and in settings.
    key: &'static str,
    /// This is its name in the original's files.
    label: &'static str,
}

const ROBOT_PATH: OptionName = OptionName {
    key: "robot_path",
    label: "Robot search path",
};
const ARENA_PATH: OptionName = OptionName {
    key: "arena_path",
    label: "Arena search path",
};

/// The original's options with these words in their labels are for its windows and its temporary folder, and mean
/// nothing here.
const IGNORED_LABEL_WORDS: [&str; 4] = ["window", "colour", "directory", "fast forward"];

/// These are the mistakes that a line of the original's option file can have.
#[derive(Debug, thiserror::Error)]
enum OptionProblem {
    #[error("expected \"Label: value\", found {}", quote(typed))]
    NoColon { typed: String },
    #[error("{}", unknown("option", label, original_options().map(|option| option.label)))]
    UnknownLabel { label: String },
    #[error("{label} has another value on line {first_line}")]
    Contradiction { label: String, first_line: usize },
    #[error("{label}: {cause}")]
    BadValue { label: String, cause: RuleError },
}

/// This is where a file first gave an option, which it may repeat only with the same value.
struct FirstMention<'a> {
    value: &'a str,
    line: usize,
}

/// Options are the rules, and where to look for robots and arenas.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// Games are played under these rules.
    pub rules: Rules,
    /// Robots are looked for in these folders.
    pub robot_path: Vec<PathBuf>,
    /// Arenas are looked for in these folders.
    pub arena_path: Vec<PathBuf>,
}

impl Options {
    /// Sets one rule or search path by its key.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), RuleError> {
        if key.eq_ignore_ascii_case(ROBOT_PATH.key) {
            self.robot_path = split_search_path(value);
        } else if key.eq_ignore_ascii_case(ARENA_PATH.key) {
            self.arena_path = split_search_path(value);
        } else {
            Rule::named(key)?.set_text(&mut self.rules, value)?;
        }
        Ok(())
    }

    /// Applies a file of either kind.
    pub fn read(&mut self, path: &Path) -> Result<()> {
        self.parse(&read_text(path)?).map_err(Error::text(path))
    }

    /// Applies the text of a file. It is the original's if its first line has a colon before any equals sign.
    pub fn parse(&mut self, text: &str) -> Result<(), TextError> {
        if is_toml(text) {
            return read_document(text, |table| self.apply_table(table));
        }
        let mut first_mentions = BTreeMap::new();
        for (line, typed) in (1..).zip(text.lines().map(str::trim)) {
            if !is_blank_or_comment(typed) {
                self.apply_original_line(typed, line, &mut first_mentions)
                    .map_err(|problem| error_on_line(line, problem))?;
            }
        }
        Ok(())
    }

    fn apply_table(&mut self, table: TomlValue) -> Result<(), TextError> {
        for TomlEntry { key, value } in table.distinct_entries()? {
            if key == "rules" {
                self.apply_table(value)?;
            } else if key == ROBOT_PATH.key || key == ARENA_PATH.key {
                self.set(&key, value.text()?).map_err(|problem| value.error(problem))?;
            } else {
                value.set_rule(&mut self.rules)?;
            }
        }
        Ok(())
    }

    /// Applies a line of the form `Label: value`. `first_mentions` holds what earlier lines gave, by the options' keys.
    fn apply_original_line<'a>(
        &mut self,
        typed: &'a str,
        line: usize,
        first_mentions: &mut BTreeMap<&'static str, FirstMention<'a>>,
    ) -> Result<(), OptionProblem> {
        let Some((label, value)) = typed.split_once(':') else {
            let typed = typed.to_owned();
            return Err(OptionProblem::NoColon { typed });
        };
        let label = Vec::from_iter(label.split_whitespace()).join(" ");
        let value = value.trim();
        let Some(option) = original_options().find(|option| option.label.eq_ignore_ascii_case(&label)) else {
            if is_ignored(&label) {
                return Ok(());
            }
            return Err(OptionProblem::UnknownLabel { label });
        };
        let first = first_mentions.entry(option.key).or_insert(FirstMention { value, line });
        if first.value != value {
            let first_line = first.line;
            return Err(OptionProblem::Contradiction { label, first_line });
        }
        self.set(option.key, value)
            .map_err(|cause| OptionProblem::BadValue { label, cause })
    }
}

/// Lists the options that the original has too.
fn original_options() -> impl Iterator<Item = OptionName> {
    let rules = RULES.iter().map(|rule| OptionName {
        key: rule.key,
        label: rule.label,
    });
    rules
        .filter(|option| !option.label.is_empty())
        .chain([ROBOT_PATH, ARENA_PATH])
}

fn is_ignored(label: &str) -> bool {
    let label = label.to_ascii_lowercase();
    IGNORED_LABEL_WORDS.iter().any(|word| label.contains(word))
}

fn is_blank_or_comment(line: &str) -> bool {
    line.is_empty() || line.starts_with('#')
}

fn is_toml(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim);
    let Some(first) = lines.find(|line| !is_blank_or_comment(line)) else {
        return false;
    };
    let before_any_colon = first.split(':').next().unwrap_or_default();
    first.starts_with('[') || before_any_colon.contains('=')
}

/// Reads a list of folders with colons between them.
fn split_search_path(text: &str) -> Vec<PathBuf> {
    let folders = text.split(':').map(str::trim);
    folders.filter(|folder| !folder.is_empty()).map(PathBuf::from).collect()
}
