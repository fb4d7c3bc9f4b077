//! Statistics as tidy rows: one record a row, and one value a column.

use rebattle_log::{GameRecord, Harm, Log};
use serde_json::{Map, Value};

use super::{Grouping, Sample, Stats, Totals};

/// Columns by name, in order. A value that is not defined is null.
pub type Row = Map<String, Value>;

/// The figures that need to know what caused what.
const BY_CAUSE: &[&str] = &[
    "kills",
    "shots",
    "hits",
    "accuracy",
    "dealt",
    "taken_shots",
    "taken_ramming",
    "taken_walls",
    "taken_mines",
    "taken_firing",
    "cookies",
    "late_turns",
];

/// Adds columns to a row.
pub(super) struct Columns(pub Row);

fn rounded(value: f64) -> Value {
    ((value * 1e4).round() / 1e4 + 0.0).into()
}

impl Columns {
    pub fn new() -> Columns {
        Columns(Row::new())
    }

    pub fn put(mut self, name: &str, value: impl Into<Value>) -> Columns {
        self.0.insert(name.to_owned(), value.into());
        self
    }

    pub fn real(self, name: &str, value: impl Into<Option<f64>>) -> Columns {
        self.put(name, value.into().map_or(Value::Null, rounded))
    }

    /// Blanks the columns of these figures, which would otherwise pass for a count of none.
    fn unknown(mut self, is_unknown: bool, figures: &[&str]) -> Columns {
        for (name, value) in self.0.iter_mut().filter(|_| is_unknown) {
            if figures.contains(&name.trim_end_matches("_mean").trim_end_matches("_ci95")) {
                *value = Value::Null;
            }
        }
        self
    }

    /// A mean, and in `_ci95` how far its interval reaches to each side.
    fn mean(self, name: &str, sample: &Sample) -> Columns {
        self.real(&format!("{name}_mean"), sample.mean())
            .real(&format!("{name}_ci95"), sample.interval())
    }

    /// The columns that a single game and many have alike. `amount` adds one that is measured in each game.
    fn figures(self, totals: &Totals, amount: fn(Columns, &str, &Sample) -> Columns) -> Columns {
        let [kills, shots, hits, cookies, late_turns] = totals.counts;
        let row = [
            ("points", &totals.points),
            ("position", &totals.position),
            ("survival", &totals.survival),
        ];
        let row = row
            .into_iter()
            .fold(self, |row, (name, sample)| amount(row, name, sample));
        let row = row
            .put("kills", kills)
            .put("shots", shots)
            .put("hits", hits)
            .real("accuracy", (shots > 0).then(|| hits as f64 / shots as f64));
        let row = amount(amount(row, "dealt", &totals.dealt), "taken", &totals.taken);
        let row = Harm::NAMES
            .iter()
            .zip(&totals.taken_by)
            .fold(row, |row, (harm, sample)| amount(row, &format!("taken_{harm}"), sample));
        row.put("cookies", cookies)
            .put("late_turns", late_turns)
            .unknown(totals.lacks_causes, BY_CAUSE)
    }
}

impl Stats {
    /// The table.
    pub fn rows(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        for (arena, duels) in &self.duels {
            let ratings = duels.ratings();
            for (name, totals) in self.standings(arena) {
                let row = match self.grouping {
                    Grouping::Arena => Columns::new().put("arena", arena.as_str()).put("robot", name),
                    Grouping::Team => Columns::new().put("team", name),
                    _ => Columns::new().put("robot", name),
                };
                let row = row
                    .put("games", totals.points.count())
                    .put("wins", totals.wins)
                    .put("draws", totals.draws);
                let row = row
                    .real("rating", ratings[name].round())
                    .real("points", totals.points.total());
                rows.push(row.figures(totals, Columns::mean).0);
            }
        }
        for (robot, rivalries) in &self.rivalries {
            for (opponent, it) in rivalries {
                let row = Columns::new()
                    .put("robot", robot.as_str())
                    .put("opponent", opponent.as_str())
                    .put("games", it.lead.count());
                let row = ["ahead", "level", "behind"]
                    .into_iter()
                    .zip(it.outcomes)
                    .fold(row, |row, (name, count)| row.put(name, count));
                let row = row
                    .mean("lead", &it.lead)
                    .mean("dealt", &it.dealt)
                    .mean("taken", &it.taken);
                let row = row.put("kills", it.kills).put("deaths", it.deaths);
                rows.push(row.unknown(it.lacks_causes, &["dealt", "taken", "kills", "deaths"]).0);
            }
        }
        rows
    }
}

/// A row for each robot of one game.
pub fn game_rows<'a>(log: &'a Log, game: &'a GameRecord) -> impl Iterator<Item = Row> + 'a {
    let (header, winners) = (
        &log.header,
        game.robots.iter().filter(|tally| tally.position == 1).count(),
    );
    header.robots.iter().zip(&game.robots).map(move |(robot, tally)| {
        let mut totals = Totals::default();
        totals.add(log, &[tally], winners);
        let row = Columns::new()
            .put("log", log.path().display().to_string())
            .put("sequence", header.sequence)
            .put("game", game.number);
        let row = row
            .put("arena", header.arenas[game.label.arena as usize].name.as_str())
            .put("robot", robot.label.as_str());
        let row = row.put("team", robot.team.as_deref()).put("wins", totals.wins);
        row.figures(&totals, |row, name, sample| row.real(name, sample.total()))
            .put("position", tally.position)
            .0
    })
}
