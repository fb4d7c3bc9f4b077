//! This module writes scenario files. It leaves out whatever a reader would take for granted.

use std::fmt::{self, Formatter};

use rebattle_engine::fields::Kind;
use rebattle_engine::{HostAct, Phase, RULES, Robot, RobotId, Rules, State, builtin_arena};
use rebattle_log::ArenaEntry;

use super::rows::StateTable;
use crate::Scenario;

impl Scenario {
    /// Returns the text of a scenario file that stands alone, and plays the same game.
    pub fn to_toml(&self) -> String {
        ScenarioToml { scenario: self }.to_string()
    }
}

/// This displays a scenario as its file.
struct ScenarioToml<'a> {
    scenario: &'a Scenario,
}

impl fmt::Display for ScenarioToml<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.write_top_keys(f)?;
        self.write_rules(f)?;
        self.write_state(f)
    }
}

impl ScenarioToml<'_> {
    fn write_top_keys(&self, f: &mut Formatter) -> fmt::Result {
        let scenario = self.scenario;
        let arena = &scenario.header.arenas[0];
        writeln!(f, "arena = {}", toml_string(&arena.name))?;
        if !is_builtin(arena) {
            writeln!(f, "arena_text = {}", toml_block(&arena.text))?;
        }
        writeln!(f, "seed = {}", scenario.start.game.seed)?;
        if scenario.header.first_game != 1 {
            writeln!(f, "number = {}", scenario.header.first_game)?;
        }
        if let Some(tick) = scenario.last_tick {
            writeln!(f, "ticks = {tick}")?;
        }
        if !scenario.tick_lengths.is_empty() {
            let mut lines = String::new();
            for length in &scenario.tick_lengths {
                lines += &format!("{} {}\n", length.from_tick, length.micros);
            }
            writeln!(f, "steps = {}", toml_block(&lines))?;
        }
        Ok(())
    }

    /// Writes the rules that differ from their defaults.
    fn write_rules(&self, f: &mut Formatter) -> fmt::Result {
        let rules = self.scenario.world.rules();
        let defaults = Rules::default();
        writeln!(f, "\n[rules]")?;
        for rule in RULES {
            if rule.get(rules) == rule.get(&defaults) {
                continue;
            }
            let shown = rule.show(rules);
            match shown.parse::<f64>() {
                Ok(number) => writeln!(f, "{} = {number:?}", rule.key)?,
                Err(_) => writeln!(f, "{} = {}", rule.key, toml_string(&shown))?,
            }
        }
        Ok(())
    }

    fn write_state(&self, f: &mut Formatter) -> fmt::Result {
        let start = self.scenario.start.snapshot();
        let usual = self.usual_state().snapshot();
        for table in StateTable::ALL {
            let schema = table.schema();
            let mut usual_rows = usual[table.index()].chunks(schema.fields.len());
            for (index, row) in start[table.index()].chunks(schema.fields.len()).enumerate() {
                if table == StateTable::Game {
                    writeln!(f, "\n[game]")?;
                } else {
                    writeln!(f, "\n[[{}s]]", schema.name)?;
                }
                let usual_row = usual_rows.next().unwrap_or(&schema.blank);
                self.write_fields(f, table, row, usual_row)?;
                if table == StateTable::Robots {
                    self.write_robot(f, RobotId::at(index))?;
                }
            }
        }
        Ok(())
    }

    /// Returns the state that a reader would make from only the seed, the teams and where the robots stand.
    fn usual_state(&self) -> State {
        let start = &self.scenario.start;
        let start_energy = self.scenario.world.rules().start_energy;
        let mut usual = State::default();
        usual.game.seed = start.game.seed;
        for robot in &start.robots {
            usual.robots.push(Robot {
                team: robot.team,
                ..Robot::new(robot.centre(), robot.heading, start_energy)
            });
        }
        usual
    }

    /// Writes the fields of a row that are not what a reader would take them to be.
    fn write_fields(&self, f: &mut Formatter, table: StateTable, row: &[u64], usual_row: &[u64]) -> fmt::Result {
        let always_written = self.always_written(table);
        for (index, field) in table.schema().fields.iter().enumerate() {
            if row[index] == usual_row[index] && !always_written.contains(&field.name.as_str()) {
                continue;
            }
            let shown = field.show(row[index]);
            match field.kind {
                Kind::Choice(_) => writeln!(f, "{} = {}", field.name, toml_string(&shown))?,
                Kind::Real | Kind::Whole(_) => writeln!(f, "{} = {shown}", field.name)?,
            }
        }
        Ok(())
    }

    /// Lists the fields that a reader either requires, or would work out from something else if they were left out.
    fn always_written(&self, table: StateTable) -> &'static [&'static str] {
        match table {
            StateTable::Game if self.scenario.start.game.phase == Phase::Ready => &["next_id"],
            StateTable::Game => &["tick", "time_us", "next_id"],
            StateTable::Robots => &["x", "y", "heading"],
            StateTable::Shots | StateTable::Cookies | StateTable::Mines => &["x", "y", "energy", "id"],
        }
    }

    /// Writes who a robot is, and its script.
    fn write_robot(&self, f: &mut Formatter, robot: RobotId) -> fmt::Result {
        let entry = &self.scenario.header.robots[robot.index()];
        writeln!(f, "name = {}", toml_string(&entry.name))?;
        if entry.label != entry.name {
            writeln!(f, "label = {}", toml_string(&entry.label))?;
        }
        if let Some(team) = &entry.team {
            writeln!(f, "team = {}", toml_string(team))?;
        }
        writeln!(f, "colour = \"{:06x}\"", entry.colour)?;
        let script = self.script_of(robot);
        if !script.is_empty() {
            writeln!(f, "script = {}", toml_block(&script))?;
        }
        Ok(())
    }

    fn script_of(&self, robot: RobotId) -> String {
        let mut script = String::new();
        let mut has_started = false;
        for line in self.scenario.script.iter().filter(|line| line.robot == robot) {
            let act = line.input.act();
            if act == Some(&HostAct::Started) {
                has_started = true;
            }
            // A robot's answer to the end of the game before has no effect, but in a file it would read as start-up.
            if line.tick == 0 && !has_started && act.is_none() {
                continue;
            }
            let act_mark = if line.input.verb().is_protocol() { "" } else { "!" };
            let text = line.input.to_string().replace('\n', " ");
            script += &format!("{}{act_mark} {text}\n", line.tick);
        }
        script
    }
}

/// Whether an arena has both the name and the words of a built-in one.
fn is_builtin(arena: &ArenaEntry) -> bool {
    builtin_arena(&arena.name).is_some_and(|builtin| builtin.text.split_whitespace().eq(arena.text.split_whitespace()))
}

fn toml_string(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// Quotes lines as a block, which is the same text without escapes wherever TOML allows that.
fn toml_block(lines: &str) -> String {
    let has_control_character = lines.contains(|character: char| character.is_control() && character != '\n');
    if has_control_character || lines.contains("'''") {
        toml_string(lines)
    } else {
        format!("'''\n{lines}'''")
    }
}
