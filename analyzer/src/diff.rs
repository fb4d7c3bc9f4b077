//! Where two logs depart.

use std::collections::BTreeSet;
use std::fmt;

use rebattle_engine::Input;
use rebattle_log::{Frame, Header, Log, Replay, Selection, StateSource};
use serde::Serialize;

use crate::Result;
use crate::compare::{Comparer, Comparison, Context, Departure, Difference, Outcome, Overlay};
use crate::escape::line;

/// How two logs differ. Their notes are ignored.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Diff {
    /// What differs in their headers and bears on their games.
    pub header: Vec<String>,
    /// What differs only in how they were recorded.
    pub recording: Vec<String>,
    /// Their first differing input or state.
    pub comparison: Comparison,
    /// Whether some states had to be simulated by an engine that doesn't reproduce them.
    pub approximate: bool,
    /// What is missing from the files.
    pub damage: Vec<String>,
}

impl Diff {
    /// Whether anything that bears on the games differs.
    pub fn differs(&self) -> bool {
        !self.header.is_empty() || self.comparison.departure.is_some()
    }
}

type Facts = Vec<(String, String)>;

fn game_facts(header: &Header) -> Facts {
    let mut facts = vec![
        ("physics version".into(), header.physics_version.to_string()),
        ("seed".into(), header.seed.to_string()),
        ("sequence".into(), header.sequence.to_string()),
        ("games".into(), format!("{}..{}", header.first_game, header.last_game)),
    ];
    facts.extend(
        header
            .rules
            .iter()
            .map(|rebattle_log::RuleEntry { key, value }| (format!("rule {key}"), value.to_string())),
    );
    for (number, robot) in (1..).zip(&header.robots) {
        let team = robot
            .team
            .as_ref()
            .map_or(String::new(), |team| format!(", team {team}"));
        facts.push((
            format!("robot {number}"),
            format!("{} ({}, {:06x}{team})", robot.label, robot.name, robot.colour),
        ));
    }
    for (number, arena) in (1..).zip(&header.arenas) {
        facts.push((format!("arena {number}"), arena.name.clone()));
        facts.extend(
            (1..)
                .zip(arena.text.lines())
                .map(|(line, text)| (format!("arena {number}, command {line}"), text.into())),
        );
        facts.push((
            format!("arena {number}, start layouts"),
            format!("{} on {} points", arena.layouts.len(), arena.points.len()),
        ));
    }
    facts
}

fn recording_facts(header: &Header) -> Facts {
    let choice = |name: &str, is: bool, yes: &str, no: &str| (name.to_owned(), if is { yes } else { no }.to_owned());
    vec![
        ("program version".into(), header.program_version.clone()),
        ("origin".into(), header.origin.to_string()),
        choice("detail", header.full_detail, "full", "compact"),
        choice("clock", header.realtime, "realtime", "lockstep"),
        choice("competition", header.competition, "on", "off"),
    ]
}

fn unlike(logs: [&Log; 2], facts: fn(&Header) -> Facts) -> Vec<String> {
    let lists = logs.map(|log| facts(&log.header));
    let maps = lists
        .each_ref()
        .map(|list| std::collections::BTreeMap::from_iter(list.iter().map(|(name, value)| (name, value.as_str()))));
    let (mut seen, names) = (BTreeSet::new(), lists.iter().flatten().map(|(name, _)| name));
    let values = names.filter(|name| seen.insert(*name)).map(|name| {
        (
            name,
            maps.each_ref().map(|map| map.get(name).copied().unwrap_or("none")),
        )
    });
    values
        .filter(|(_, [a, b])| a != b)
        .map(|(name, [a, b])| format!("{name}: A {a}, B {b}"))
        .collect()
}

fn of_the_game(field: &'static str, old: impl ToString, new: impl ToString) -> Difference {
    Difference {
        table: "game",
        thing: "game".into(),
        field,
        old: old.to_string(),
        new: new.to_string(),
        error: f64::INFINITY,
    }
}

/// What differs on a tick: its input if that does, and else its outcome.
fn differences(comparer: &Comparer, a: &Frame, b: &Frame) -> Vec<Difference> {
    let show = |batch: &[Input]| format!("{:?}", Vec::from_iter(batch.iter().map(Input::to_string)).join("; "));
    let robots = (0..a.state.robots.len())
        .map(|robot| (robot, a.batches()(robot), b.batches()(robot)))
        .filter(|(_, a, b)| a != b);
    let commands = robots.map(|(robot, a, b)| Difference {
        table: "robot",
        thing: comparer.robot(robot),
        ..of_the_game("commands", show(a), show(b))
    });
    let mut found: Vec<_> = (a.dt_us != b.dt_us)
        .then(|| of_the_game("dt_us", a.dt_us, b.dt_us))
        .into_iter()
        .chain(commands)
        .collect();
    let digests = [a, b].map(|frame| frame.chunk.digest(frame.tick));
    let recorded = |frame: &Frame| Vec::from_iter(frame.events.iter().map(|event| event.event()));
    // Equal digests of simulated ticks vouch for the messages, which would be slow to write out.
    if digests[0] != digests[1]
        || a.engine.is_none()
        || b.engine.is_none()
        || a.state != b.state
        || a.events != b.events
    {
        let outcome = |frame| Outcome {
            events: recorded(frame),
            ..Outcome::of_frame(frame)
        };
        found.extend(comparer.outcomes(&outcome(a), &outcome(b)));
    }
    if found.is_empty() && digests[0] != digests[1] && comparer.logs.iter().all(|log| !log.header.is_from_text()) {
        found.push(of_the_game(
            "digest",
            format!("{:04x}", digests[0]),
            format!("{:04x}", digests[1]),
        ));
    }
    found
}

/// Compares two logs.
pub fn diff(a: &Log, b: &Log) -> Result<Diff> {
    let (logs, comparison) = (
        [a, b],
        Comparison {
            sides: ["A", "B"],
            ..Comparison::default()
        },
    );
    let mut diff = Diff {
        header: unlike(logs, game_facts),
        recording: unlike(logs, recording_facts),
        comparison,
        ..Diff::default()
    };
    for log in logs {
        let damage = log.chunks().into_damage()?;
        diff.damage
            .extend((!damage.is_none()).then(|| format!("{}: {damage}", log.path().display())));
    }
    if a.header.robots.len() != b.header.robots.len() {
        return Ok(diff);
    }
    let mut replays = logs.map(|log| Replay::new(log, Selection::default(), StateSource::Approximate));
    let (comparer, mut context, Comparison { departure, overlay, .. }) =
        (Comparer { logs }, Context::default(), &mut diff.comparison);
    loop {
        let [next_a, next_b] = [0, 1].map(|side| replays[side].peek().map(|next| next.map(|next| next.at)));
        let (next_a, next_b) = (next_a?, next_b?);
        let Some(next) = next_a
            .into_iter()
            .chain(next_b)
            .min()
            .filter(|next| departure.as_ref().is_none_or(|it| it.game == next.game))
        else {
            break;
        };
        let [first, second] = &mut replays;
        let a = if next_a == Some(next) {
            first.next_frame()?
        } else {
            None
        };
        let b = if next_b == Some(next) {
            second.next_frame()?
        } else {
            None
        };
        if overlay.game != next.game {
            (*overlay, context) = (Overlay::new(&logs[0].header, next.game), Context::default());
        }
        let (frame, found) = match (&a, &b) {
            (Some(a), Some(b)) => {
                overlay.add_states(a.seconds(), a.state, b.state);
                (
                    a,
                    if departure.is_none() {
                        differences(&comparer, a, b)
                    } else {
                        Vec::new()
                    },
                )
            }
            // A tick that is lost to damage is no difference.
            _ if !diff.damage.is_empty() => continue,
            (Some(only), None) => (only, vec![of_the_game("this tick", "present", "absent")]),
            (None, Some(only)) => (only, vec![of_the_game("this tick", "absent", "present")]),
            (None, None) => break,
        };
        if departure.is_none() {
            context.add_frame(logs[usize::from(a.is_none())], frame);
            *departure = (!found.is_empty()).then(|| Departure::at(frame, found, &context));
        }
    }
    diff.approximate = replays.iter().any(|replay| replay.has_departed());
    Ok(diff)
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const SHOWN: usize = 30;
        let same = if self.damage.is_empty() {
            "the logs hold the same games"
        } else {
            "the logs agree on the ticks that both still have"
        };
        writeln!(f, "{}", if self.differs() { "the logs differ" } else { same })?;
        self.damage
            .iter()
            .chain(self.header.iter().take(SHOWN))
            .chain(&self.recording)
            .try_for_each(|text| writeln!(f, "  {}", line(text)))?;
        if self.header.len() > SHOWN {
            writeln!(f, "  and {} more in the header", self.header.len() - SHOWN)?;
        }
        if self.approximate {
            writeln!(
                f,
                "  this engine does not reproduce both logs, so states between keyframes are approximate"
            )?;
        }
        self.comparison.fmt(f)
    }
}
