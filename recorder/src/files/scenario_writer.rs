//! Writing scenario files.

use std::fmt::Write;

use rebattle_engine::fields::{Kind, TABLES};
use rebattle_engine::math::Vec2;
use rebattle_engine::{HostAct, Phase, RULES, Robot, Rules, State, builtin_arena};

use crate::{Scenario, ScriptedInput, TickLength};

fn string(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// Lines as a block, which is the same text without escapes wherever TOML allows that.
fn block(lines: &str) -> String {
    let is_plain = !lines.contains("'''") && !lines.contains(|it: char| it.is_control() && it != '\n');
    if is_plain {
        format!("'''\n{lines}'''")
    } else {
        string(lines)
    }
}

impl Scenario {
    /// The text of a scenario file that stands alone, and plays the same game.
    pub fn to_toml(&self) -> String {
        let (header, rules, arena) = (&self.header, self.world.rules(), &self.header.arenas[0]);
        let mut text = format!("arena = {}\n", string(&arena.name));
        let mut put = |key: &str, value: String| _ = writeln!(text, "{key} = {value}");
        if builtin_arena(&arena.name).is_none_or(|it| !it.text.split_whitespace().eq(arena.text.split_whitespace())) {
            put("arena_text", block(&arena.text));
        }
        put("seed", self.start.game.seed.to_string());
        if header.first_game != 1 {
            put("number", header.first_game.to_string());
        }
        self.last_tick
            .into_iter()
            .for_each(|tick| put("ticks", tick.to_string()));
        if !self.tick_lengths.is_empty() {
            put(
                "steps",
                block(
                    &self
                        .tick_lengths
                        .iter()
                        .map(|TickLength { from_tick, micros }| format!("{from_tick} {micros}\n"))
                        .collect::<String>(),
                ),
            );
        }
        text += "\n[rules]\n";
        for rule in RULES
            .iter()
            .filter(|rule| rule.get(rules) != rule.get(&Rules::default()))
        {
            let value = rule.show(rules);
            _ = writeln!(
                text,
                "{} = {}",
                rule.key,
                value
                    .parse()
                    .map_or(string(&value), |number: f64| format!("{number:?}"))
            );
        }
        self.write_state(&mut text);
        text
    }

    /// Writes the fields that are not what a reader would take them to be.
    fn write_state(&self, text: &mut String) {
        let mut usual = State {
            robots: self.start.robots.clone(),
            ..State::default()
        };
        usual.game.seed = self.start.game.seed;
        for robot in &mut usual.robots {
            *robot = Robot {
                team: robot.team,
                ..Robot::new(
                    Vec2 { x: robot.x, y: robot.y },
                    robot.heading,
                    self.world.rules().start_energy,
                )
            };
        }
        let is_under_way = self.start.game.phase != Phase::Ready;
        let always: [&[&str]; 3] = [
            if is_under_way {
                &["tick", "time_us", "next_id"]
            } else {
                &["next_id"]
            },
            &["x", "y", "heading"],
            &["x", "y", "energy", "id"],
        ];
        for (place, ((table, words), usual)) in TABLES
            .iter()
            .zip(self.start.snapshot())
            .zip(usual.snapshot())
            .enumerate()
        {
            for (row, words) in words.chunks(table.fields.len()).enumerate() {
                _ = if place == 0 {
                    writeln!(text, "\n[game]")
                } else {
                    writeln!(text, "\n[[{}s]]", table.name)
                };
                let usual = usual.chunks(table.fields.len()).nth(row).unwrap_or(&table.blank);
                for ((field, &word), &usual) in table.fields.iter().zip(words).zip(usual) {
                    if word != usual || always[place.min(2)].contains(&field.name.as_str()) {
                        let value = field.show(word);
                        _ = writeln!(
                            text,
                            "{} = {}",
                            field.name,
                            if matches!(field.kind, Kind::Choice(_)) {
                                string(&value)
                            } else {
                                value
                            }
                        );
                    }
                }
                if table.name == "robot" {
                    self.write_robot(row, text);
                }
            }
        }
    }

    fn write_robot(&self, robot: usize, text: &mut String) {
        let entry = &self.header.robots[robot];
        let (label, colour) = (
            Some(&entry.label).filter(|label| **label != entry.name),
            format!("{:06x}", entry.colour),
        );
        for (key, value) in [
            ("name", Some(&entry.name)),
            ("label", label),
            ("team", entry.team.as_ref()),
            ("colour", Some(&colour)),
        ] {
            value
                .into_iter()
                .for_each(|value| _ = writeln!(text, "{key} = {}", string(value)));
        }
        let (mut script, mut has_started) = (String::new(), false);
        for ScriptedInput { tick, input, .. } in self.script.iter().filter(|line| line.robot.index() == robot) {
            has_started |= input.act() == Some(&HostAct::Started);
            // A robot's answer to the end of the game before has no effect, but in a file it would read as start-up.
            if *tick > 0 || has_started || input.act().is_some() {
                let line = input.to_string().replace('\n', " ");
                _ = writeln!(
                    script,
                    "{tick}{} {line}",
                    if input.verb().is_protocol() { "" } else { "!" }
                );
            }
        }
        if !script.is_empty() {
            _ = writeln!(text, "script = {}", block(&script));
        }
    }
}
