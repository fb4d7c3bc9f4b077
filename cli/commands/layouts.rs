use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rebattle_analyzer::escape::line;
use rebattle_analyzer::words::{counted, listed};
use rebattle_engine::math::Vec2;
use rebattle_engine::{Rules, Starts};
use rebattle_layouts::{
    Families, Layout, Map, choose_layouts, layouts_picture, play_trial, random_arrangements, spread_points, start_share,
};
use rebattle_recorder::files::{BUILTIN_PREFIX, read_starts, starts_to_toml};
use rebattle_recorder::{Entrant, FileFormat, Replace, StartsChoice, Venue};
use serde_json::json;

use super::Out;
use crate::arguments::RuleArguments;
use crate::error::{Error, Result};
use crate::status::Status;
use crate::table::{row, table};
use crate::terminal::progress_bar;
use crate::writing::{announce, claim_chart, outputs_reading};

const DEFAULT_POINTS: usize = 32;

/// Find fair, unpredictable start positions for free-for-all games
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rebattle layouts pillars --points 24 --players 3..6 --plot starts.png -o pillars.starts.toml"
)]
pub struct Layouts {
    /// An arena, or a .starts.toml (in the arena beside it, if there is one)
    #[arg(value_name = "ARENA|FILE")]
    input: String,
    /// For how many players: 8, or 3..16 [default: 2 to 16, as far as the points go]
    #[arg(long, value_name = "A..B", value_parser = players)]
    players: Option<RangeInclusive<usize>>,
    /// Spread so many new points over the arena's floor [default: its own, or else 32]
    #[arg(long, value_name = "N", conflicts_with = "check")]
    points: Option<usize>,
    /// The most layouts for each number of players
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..=64))]
    count: u16,
    /// Judge the layouts that are there, and search for none
    #[arg(long, conflicts_with = "output")]
    check: bool,
    /// Draw the arena, the graph and the layouts, as SVG or PNG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Play so many games from each layout, and from as many random arrangements
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=1_000_000))]
    trials: Option<u32>,
    /// The robot whose copies play the trials [default: hunter]
    #[arg(long, requires = "trials")]
    robot: Option<String>,
    /// The seed of the trials
    #[arg(long, default_value_t = 1, requires = "trials")]
    seed: u64,
    #[command(flatten)]
    rules: RuleArguments,
    /// The .starts.toml to write
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Replace it if it exists, unless it is an input
    #[arg(long)]
    force: bool,
}

fn players(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let range = first
        .parse::<u16>()
        .ok()
        .zip(last.parse::<u16>().ok())
        .map(|(first, last)| first.into()..=last.into());
    range
        .filter(|range| !range.is_empty())
        .ok_or("expected a number such as 8, or a range such as 3..16".into())
}

fn numbers(points: &[usize]) -> String {
    Vec::from_iter(points.iter().map(|point| (point + 1).to_string())).join(" ")
}

impl Layouts {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let (mut starts, venue) = self.read()?;
        let default_robot = format!("{BUILTIN_PREFIX}hunter");
        let robot = Entrant::find(self.robot.as_ref().unwrap_or(&default_robot), &[])?;
        let inputs = match &venue {
            Some(venue) => venue.files().to_vec(),
            None => vec![self.input.clone().into()],
        };
        let inputs = inputs
            .iter()
            .chain(&self.rules.rules)
            .map(PathBuf::as_path)
            .chain(robot.file());
        let mut outputs = outputs_reading(inputs)?;
        let replace = Replace::if_forced(self.force);
        let output = self
            .output
            .as_ref()
            .map(|path| outputs.claim(path, FileFormat::Toml, replace))
            .transpose()?;
        let chart = self
            .plot
            .as_ref()
            .map(|path| claim_chart(&mut outputs, path))
            .transpose()?;
        if self.trials.is_some() && venue.is_none() {
            return Err(Error::file(
                self.input.as_ref(),
                "--trials needs an arena beside it to play in",
            ));
        }
        let map = Map::new(&starts, venue.as_ref().map(|venue| venue.world().clone()))?;
        let families = Families::of(&map);
        describe(&map, &families, out)?;

        let groups = if self.check {
            self.judge(&map, &starts)?
        } else {
            self.search(&map, &families, out)?
        };
        let rows = groups.iter().flat_map(|group| (1..).zip(group)).map(|(number, Layout { points, spacing, evenness, territory }): (u32, _)| {
            row(json!({ "players": points.len(), "layout": number, "spacing": spacing, "evenness": evenness, "territory": territory, "points": numbers(points) }))
        });
        let columns = &[
            ("players", "players"),
            ("layout", "layout"),
            ("spacing", "spacing"),
            ("evenness", "evenness"),
            ("territory", "territory"),
            ("points", "points"),
        ];
        write!(out, "\n{}", table(columns, &Vec::from_iter(rows)))?;

        if let Some(output) = &output {
            starts.layouts.extend(groups.iter().map(|group| {
                (
                    group[0].points.len(),
                    group.iter().map(|layout| layout.points.clone()).collect(),
                )
            }));
            out.flush()?;
            output.write_bytes(starts_to_toml(&starts).as_bytes())?;
            announce(output, out)?;
        }
        if let Some(chart) = &chart {
            layouts_picture(
                &Path::new(&self.input).file_name().unwrap_or_default().to_string_lossy(),
                &map,
                &groups.concat(),
            )?
            .save(chart)?;
            announce(chart, out)?;
        }
        if let (Some(games), Some(venue)) = (self.trials, &venue) {
            groups
                .iter()
                .try_for_each(|group| self.play(venue, &starts, group, &robot, games, out))?;
        }
        Ok(Status::Fine)
    }

    fn read(&self) -> Result<(Starts, Option<Venue>)> {
        let options = self.rules.over(Rules::default())?;
        let (file, beside) = (
            Path::new(&self.input),
            self.input
                .strip_suffix(".starts.toml")
                .map(|stem| PathBuf::from(format!("{stem}.arena"))),
        );
        let own = if self.points.is_some() {
            StartsChoice::Random
        } else {
            StartsChoice::Own
        };
        let venue = match beside.filter(|arena| arena.exists()) {
            Some(arena) => Venue::read(&arena, &options.rules, &own)?,
            None if !self.input.ends_with(".toml") => {
                Venue::find(&self.input, &options.arena_path, &options.rules, &own)?
            }
            None if self.points.is_some() => {
                return Err(Error::file(file, "--points needs an arena to spread them over"));
            }
            None => return Ok((read_starts(file, None)?, None)),
        };
        let starts = match venue.starts.points.is_empty() && !self.check {
            true => Starts {
                points: spread_points(venue.world(), self.points.unwrap_or(DEFAULT_POINTS))?,
                ..Starts::default()
            },
            false => venue.starts.clone(),
        };
        Ok((starts, Some(venue)))
    }

    fn judge(&self, map: &Map, starts: &Starts) -> Result<Vec<Vec<Layout>>> {
        let wanted = starts.layouts.iter().filter(|(players, layouts)| {
            **players > 1 && !layouts.is_empty() && self.players.as_ref().is_none_or(|it| it.contains(players))
        });
        let groups: Vec<Vec<Layout>> = wanted
            .map(|(_, layouts)| layouts.iter().map(|points| map.judge(points)).collect())
            .collect();
        if groups.is_empty() {
            Err(Error::file(self.input.as_ref(), "it has no such layouts to check"))
        } else {
            Ok(groups)
        }
    }

    fn search(&self, map: &Map, families: &Families, out: &mut Out) -> Result<Vec<Vec<Layout>>> {
        let (wanted, usable) = (self.players.clone().unwrap_or(2..=16), map.usable().len());
        let players: Vec<usize> = wanted
            .clone()
            .filter(|players| *players <= usable || players == wanted.start())
            .collect();
        let choices = choose_layouts(map, families, &players, self.count.into())?;
        if self.players.is_some() && *wanted.end() > usable {
            writeln!(
                out,
                "no layouts for more than {usable} players: there are no more points"
            )?;
        }
        let unproved: Vec<String> = players
            .iter()
            .zip(&choices)
            .filter(|(_, choice)| !choice.is_proved)
            .map(|(players, _)| players.to_string())
            .collect();
        match &unproved[..] {
            [] => writeln!(out, "each first layout has the widest possible spacing")?,
            counts => writeln!(
                out,
                "each first layout is the widest found; not proved the widest possible for {} players",
                listed(counts, "and")
            )?,
        }
        Ok(choices.into_iter().map(|choice| choice.layouts).collect())
    }

    fn play(
        &self,
        venue: &Venue,
        starts: &Starts,
        layouts: &[Layout],
        robot: &Entrant,
        games: u32,
        out: &mut Out,
    ) -> Result<()> {
        let players = layouts[0].points.len();
        let mut arrangements: Vec<Vec<Vec2>> = layouts
            .iter()
            .map(|layout| layout.points.iter().map(|&point| starts.points[point]).collect())
            .collect();
        arrangements.extend(random_arrangements(venue, players, layouts.len().max(8), self.seed)?);
        out.flush()?;
        let bar = progress_bar(arrangements.len() as u64, "arrangements");
        let play = |(number, points): (usize, &Vec<Vec2>)| {
            play_trial(venue, points, robot, games, self.seed.wrapping_add(number as u64)).inspect(|_| bar.inc(1))
        };
        let trials: Vec<_> = arrangements
            .par_iter()
            .enumerate()
            .map(play)
            .collect::<Result<_, _>>()?;
        drop(bar);

        let rows = (1..).zip(layouts).zip(&trials).flat_map(|((number, layout), trial): ((u32, _), _)| {
            let starts = layout.points.iter().zip(trial);
            starts.map(move |(point, it)| row(json!({ "layout": number, "point": point + 1, "points_mean": it.mean(), "points_ci95": it.interval() })))
        });
        writeln!(
            out,
            "\n{players} copies of {}, {} from each layout",
            line(self.robot.as_ref().unwrap_or(&robot.stem)),
            counted(games.into(), "game")
        )?;
        write!(
            out,
            "{}",
            table(
                &[
                    ("layout", "layout"),
                    ("point", "point"),
                    ("points a game", "points_mean")
                ],
                &Vec::from_iter(rows)
            )
        )?;
        let [laid_out, random] = <[_; 2]>::from(trials.split_at(layouts.len()))
            .map(|trials| start_share(trials).map_or("none".into(), |share| format!("{:.1}%", 100.0 * share)));
        Ok(writeln!(
            out,
            "the start explains {laid_out} of the variance in points with these layouts, and {random} with random starts"
        )?)
    }
}

fn describe(map: &Map, families: &Families, out: &mut Out) -> Result<()> {
    let (points, edges) = (
        counted(map.places().len() as u64, "point"),
        counted(map.neighbours().len() as u64, "edge"),
    );
    writeln!(
        out,
        "{points}, {} usable; the neighbour graph has {edges}",
        map.usable().len()
    )?;
    for (name, sets) in [
        ("independent sets", &families.independent_sets),
        ("cliques", &families.cliques),
    ] {
        let sizes = |sets: &Vec<_>| {
            Vec::from_iter(
                Families::sizes(sets)
                    .iter()
                    .map(|(size, count)| format!("{size}: {count}")),
            )
            .join(", ")
        };
        writeln!(
            out,
            "maximal {name} by size: {}",
            sets.as_ref()
                .map_or("not enumerated, as there could be too many".into(), sizes)
        )?;
    }
    Ok(())
}
