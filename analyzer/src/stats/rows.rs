//! This module lays statistics out as rows, and so decides the names and the order of their columns.
//!
//! A text log doesn't say what caused what. Where one was counted, the figures that depend on causes are left missing,
//! since they would otherwise pass for a count of none.

use rebattle_log::{GameRecord, Harm, Log};

use super::estimate::{Bounds, Interval};
use super::leaderboard::{Leaderboard, SideKind, Standing};
use super::rating::Rating;
use super::rivalry::Rivalry;
use super::sample::Sample;
use super::totals::{Totals, count_winners};
use crate::info::arena_name;
use crate::table::{TableRow, rounded};

/// This says how a row gives an amount that is measured in each game.
#[derive(Clone, Copy)]
enum AmountAs {
    /// The row is about one game, and gives the amount itself.
    Total,
    /// The row is about many games, and gives their mean and its interval.
    Mean(Bounds),
}

/// Makes a row for each side of a leaderboard, best first. Each row begins with the cells of `group`.
pub(super) fn standing_rows(leaderboard: &Leaderboard, kind: SideKind, group: &TableRow) -> Vec<TableRow> {
    let name_column = match kind {
        SideKind::Robot => "robot",
        SideKind::Team => "team",
    };
    let ratings = leaderboard.ratings();
    let mut rows = Vec::new();
    for Standing { name, totals } in leaderboard.standings() {
        let extremes = totals.extremes;
        let mut row = group.clone();
        row.push(name_column, name);
        row.push("games", totals.points.count());
        row.push("wins", totals.wins);
        row.push("draws", totals.draws);
        push_rating(&mut row, ratings[name]);
        row.push("points", rounded(totals.points.total()));
        row.push_mean("points", Some(totals.points_estimate()));
        push_mean(&mut row, "position", Some(&totals.position), extremes.position());
        push_mean(&mut row, "survival", Some(&totals.survival), extremes.survival());
        push_combat(&mut row, totals, AmountAs::Mean(extremes.energy()));
        rows.push(row);
    }
    rows
}

/// Ratings and their intervals are whole numbers.
fn push_rating(row: &mut TableRow, rating: Rating) {
    let value = rating.value.round();
    let reach = rating.reach.ceil();
    row.push("rating", rounded(value));
    row.push_last("rating_ci95", reach);
    let interval = Interval {
        low: value - reach,
        high: value + reach,
    };
    row.push_ends("rating", Some(interval));
}

/// Makes a row for each robot of one game.
pub fn game_rows<'a>(log: &'a Log, game: &'a GameRecord) -> impl Iterator<Item = TableRow> + 'a {
    let winners = count_winners(game);
    let results = game.robots.iter().zip(game.placings());
    log.header
        .robots
        .iter()
        .zip(results)
        .map(move |(robot, (result, placing))| {
            let mut totals = Totals::default();
            totals.add(log, &[result], winners);

            let mut row = TableRow::default();
            row.push("log", log.path().display().to_string());
            row.push("sequence", log.header.sequence);
            row.push("game", game.number);
            row.push("arena", arena_name(log, game));
            row.push("robot", robot.label.as_str());
            row.push("team", robot.team.as_deref());
            row.push("wins", totals.wins);
            row.push("points", rounded(totals.points.total()));
            row.push("position", result.position);
            row.push("survival", rounded(totals.survival.total()));
            push_combat(&mut row, &totals, AmountAs::Total);
            row.push("placing", rounded(placing));
            row
        })
}

/// Adds the columns that a single game and many have alike.
fn push_combat(row: &mut TableRow, totals: &Totals, form: AmountAs) {
    let with_causes = if totals.lacks_causes { None } else { Some(totals) };
    row.push("kills", with_causes.map(|totals| totals.kills));
    row.push("shots", with_causes.map(|totals| totals.shots));
    row.push("hits", with_causes.map(|totals| totals.hits));
    row.push("accuracy", with_causes.and_then(Totals::accuracy).map(rounded));
    push_amount(row, "dealt", with_causes.map(|totals| &totals.dealt), form);
    push_amount(row, "taken", Some(&totals.taken), form);
    for (harm, sample) in totals.taken_by.iter().enumerate() {
        // All losses in a text log are put down to other causes.
        let is_known = !totals.lacks_causes || harm == Harm::Other as usize;
        let sample = if is_known { Some(sample) } else { None };
        push_amount(row, &format!("taken_{}", Harm::NAMES[harm]), sample, form);
    }
    row.push("cookies", with_causes.map(|totals| totals.cookies));
    row.push("late_turns", with_causes.map(|totals| totals.late_turns));
    row.push(
        "forfeits",
        with_causes.map(|totals| totals.crashes + totals.disqualifications),
    );
    row.push("crashes", with_causes.map(|totals| totals.crashes));
    row.push("disqualifications", with_causes.map(|totals| totals.disqualifications));
}

/// Makes the row of one robot against one opponent.
pub(super) fn rivalry_row(robot: &str, opponent: &str, rivalry: &Rivalry) -> TableRow {
    let extremes = rivalry.extremes;
    let mut row = TableRow::default();
    row.push("robot", robot);
    row.push("opponent", opponent);
    row.push("games", rivalry.lead.count());
    row.push("ahead", rivalry.ahead);
    row.push("level", rivalry.level);
    row.push("behind", rivalry.behind);
    push_mean(&mut row, "lead", Some(&rivalry.lead), extremes.lead());

    let with_causes = if rivalry.lacks_causes { None } else { Some(rivalry) };
    push_mean(
        &mut row,
        "dealt",
        with_causes.map(|rivalry| &rivalry.dealt),
        extremes.energy(),
    );
    push_mean(
        &mut row,
        "taken",
        with_causes.map(|rivalry| &rivalry.taken),
        extremes.energy(),
    );
    row.push("kills", with_causes.map(|rivalry| rivalry.kills));
    row.push("deaths", with_causes.map(|rivalry| rivalry.deaths));
    row
}

fn push_amount(row: &mut TableRow, figure: &str, sample: Option<&Sample>, form: AmountAs) {
    match form {
        AmountAs::Total => row.push(figure, sample.map(Sample::total).map(rounded)),
        AmountAs::Mean(bounds) => push_mean(row, figure, sample, bounds),
    }
}

fn push_mean(row: &mut TableRow, figure: &str, sample: Option<&Sample>, bounds: Bounds) {
    row.push_mean(figure, sample.map(|sample| sample.estimate(bounds)));
}
