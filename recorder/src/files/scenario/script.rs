//! This module reads the strings of a scenario file in which each line begins with a tick: scripts and tick lengths.
//!
//! In a script, `TICK text` is what a robot says, and `TICK! act` is what its host does.

use rebattle_engine::text::{DECIMAL_COMMA, TextError, has_decimal_comma, odd_space, quote, unknown};
use rebattle_engine::{Arguments, HostAct, Input, RobotId, VERBS, limits};
use rebattle_robots::protocol::parse_commands;

use crate::files::document::TomlValue;
use crate::{ScriptedInput, TickLength};

/// These are the mistakes that such a line can have.
#[derive(Debug, thiserror::Error)]
enum ScriptProblem<'a> {
    #[error(
        "expected a tick and its length in microseconds, up to the limit of a second; found {}",
        quote(line)
    )]
    BadTickLength { line: &'a str },
    #[error("expected a tick and a command, found {}", quote(line))]
    NoTick { line: &'a str },
    #[error("{}", unknown("act", keyword, act_keywords()))]
    UnknownAct { keyword: &'a str },
    #[error("{}: {cause}", quote(command))]
    OddSpace { command: &'a str, cause: String },
    #[error("{} has a comma: {DECIMAL_COMMA}", quote(command))]
    DecimalComma { command: &'a str },
}

fn act_keywords() -> impl Iterator<Item = &'static str> {
    VERBS.iter().filter(|verb| !verb.is_protocol()).map(|verb| verb.keyword)
}

/// This is a text that has been split after its first word.
struct FirstWord<'a> {
    word: &'a str,
    rest: &'a str,
}

impl FirstWord<'_> {
    fn of(text: &str) -> FirstWord<'_> {
        let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        FirstWord {
            word,
            rest: rest.trim_start(),
        }
    }
}

/// Reads lines of the form `TICK MICROSECONDS`.
pub(super) fn read_tick_lengths(string: TomlValue) -> Result<Vec<TickLength>, TextError> {
    let mut lengths = Vec::new();
    for line in string.lines()? {
        let Some(length) = parse_tick_length(line.text) else {
            return Err(line.error(ScriptProblem::BadTickLength { line: line.text }));
        };
        lengths.push(length);
    }
    Ok(lengths)
}

fn parse_tick_length(line: &str) -> Option<TickLength> {
    let FirstWord { word, rest } = FirstWord::of(line);
    let from_tick = word.parse().ok()?;
    let micros = rest.parse().ok()?;
    if micros > limits::TICK_MICROS {
        return None;
    }
    Some(TickLength { from_tick, micros })
}

/// Reads a robot's script, in the order of its lines.
pub(super) fn read_script(string: TomlValue, robot: RobotId) -> Result<Vec<ScriptedInput>, TextError> {
    let mut script = Vec::new();
    for line in string.lines()? {
        add_line(&mut script, line.text, robot).map_err(|problem| line.error(problem))?;
    }
    // Commands on tick 0 are a robot's start-up, so they imply that its host has started it.
    let start_up = start_up_of(&script);
    let started = Input::from(HostAct::Started);
    if start_up.iter().any(|input| input.command().is_some()) && !start_up.contains(&started) {
        let implied = ScriptedInput {
            tick: 0,
            robot,
            input: started,
        };
        script.insert(0, implied);
    }
    Ok(script)
}

/// Returns a script's input for tick 0.
pub(super) fn start_up_of(script: &[ScriptedInput]) -> Vec<Input> {
    let start_up = script.iter().filter(|line| line.tick == 0);
    start_up.map(|line| line.input.clone()).collect()
}

fn add_line<'a>(script: &mut Vec<ScriptedInput>, line: &'a str, robot: RobotId) -> Result<(), ScriptProblem<'a>> {
    let FirstWord { word, rest } = FirstWord::of(line);
    let Ok(tick) = word.trim_end_matches('!').parse() else {
        return Err(ScriptProblem::NoTick { line });
    };
    let inputs = if word.ends_with('!') {
        vec![parse_act(rest)?]
    } else {
        parse_typed_commands(rest)?
    };
    for input in inputs {
        script.push(ScriptedInput { tick, robot, input });
    }
    Ok(())
}

fn parse_act(act: &str) -> Result<Input, ScriptProblem<'_>> {
    let FirstWord { word: keyword, rest } = FirstWord::of(act);
    let verb_index = VERBS
        .iter()
        .position(|verb| !verb.is_protocol() && verb.keyword.eq_ignore_ascii_case(keyword))
        .ok_or(ScriptProblem::UnknownAct { keyword })?;
    let arguments = Arguments {
        text: rest,
        ..Arguments::default()
    };
    Ok(Input::assemble(verb_index, arguments))
}

/// Reads a line as the host reads a robot's, but refuses slips of typing that the host would silently misread. Text
/// that is no command is let through, because a robot can say that too.
fn parse_typed_commands(command: &str) -> Result<Vec<Input>, ScriptProblem<'_>> {
    let FirstWord { word: keyword, rest } = FirstWord::of(command);
    // People type these lines, so the first keyword may be in any letter case.
    let verb = VERBS
        .iter()
        .find(|verb| verb.is_protocol() && verb.keyword.eq_ignore_ascii_case(keyword));
    let Some(verb) = verb else {
        return Ok(parse_as_the_host_does(keyword, rest));
    };
    // A robot's numbers end at anything that is no plain space, so the rest would silently be 0.
    if !verb.text
        && let Some(cause) = odd_space(rest)
    {
        return Err(ScriptProblem::OddSpace { command, cause });
    }
    let inputs = parse_as_the_host_does(verb.keyword, rest);
    let has_free_text = inputs
        .iter()
        .map(Input::verb)
        .any(|verb| verb.is_protocol() && verb.text);
    if has_decimal_comma(rest) && !has_free_text {
        return Err(ScriptProblem::DecimalComma { command });
    }
    Ok(inputs)
}

fn parse_as_the_host_does(keyword: &str, rest: &str) -> Vec<Input> {
    let line = format!("{keyword} {rest}\n");
    let mut commands = Vec::new();
    parse_commands(line.as_bytes(), true, &mut commands);
    commands.into_iter().map(Input::Command).collect()
}
