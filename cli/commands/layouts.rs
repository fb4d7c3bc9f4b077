//! `rebattle layouts` finds, judges, draws and tries start layouts.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use rebattle_analyzer::escape;
use rebattle_analyzer::table::TableRow;
use rebattle_analyzer::words::{counted, listed};
use rebattle_engine::{Rules, Starts};
use rebattle_host::Confinement;
use rebattle_layouts::{
    Choice, Families, Layout, LayoutGroup, Map, TrialSetup, Trials, choose_layouts, judge_layouts, layouts_picture,
    spread_points,
};
use rebattle_recorder::files::{BUILTIN_PREFIX, read_starts, starts_to_toml};
use rebattle_recorder::{Destination, Entrant, FileFormat, Replace, StartsChoice, Venue};

use super::Out;
use crate::arguments::RuleArguments;
use crate::confinement::ConfinementArguments;
use crate::error::{Error, Result};
use crate::status::Status;
use crate::table::{TableColumn, table};
use crate::terminal::progress_bar;
use crate::writing::{announce, claim_chart, outputs_reading};

const DEFAULT_POINTS: usize = 32;
const DEFAULT_PLAYERS: RangeInclusive<usize> = 2..=16;
const DEFAULT_ROBOT: &str = "hunter";

const MEASURES: &[TableColumn] = &[
    TableColumn::plain("players", "players"),
    TableColumn::plain("layout", "layout"),
    TableColumn::plain("spacing", "spacing"),
    TableColumn::plain("evenness", "evenness"),
    TableColumn::plain("territory", "territory"),
    TableColumn::plain("points", "points"),
];

const TRIAL_SCORES: &[TableColumn] = &[
    TableColumn::plain("layout", "layout"),
    TableColumn::plain("point", "point"),
    TableColumn::mean("points a game", "points_mean"),
];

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
    #[arg(long, value_name = "A..B", value_parser = parse_players)]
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
    #[command(flatten)]
    confinement: ConfinementArguments,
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

fn parse_players(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.parse::<u16>(), last.parse::<u16>()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first.into()..=last.into()),
        _ => Err("expected a number such as 8, or a range such as 3..16"),
    }
}

/// These are the start points to work on, and the arena that they are in, if there is one.
struct StartsInput {
    starts: Starts,
    venue: Option<Venue>,
}

/// These are the files that were asked for.
struct LayoutFiles {
    starts: Option<Destination>,
    chart: Option<Destination>,
}

impl Layouts {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        let StartsInput { starts, venue } = self.read_input()?;
        let robot = self.find_robot()?;
        let files = self.claim_files(venue.as_ref(), &robot)?;
        let confinement = self.confinement.confinement();
        let trial_setup = self.trial_setup(venue.as_ref(), &robot, &confinement)?;

        let map = Map::new(&starts, venue.as_ref().map(|venue| venue.world().clone()))?;
        let families = Families::of(&map);
        describe_graph(&map, &families, out)?;

        let groups = if self.check {
            self.judge(&map, &starts)?
        } else {
            self.search(&map, &families, out)?
        };
        let rows: Vec<TableRow> = groups.iter().flat_map(LayoutGroup::rows).collect();
        write!(out, "\n{}", table(MEASURES, &rows))?;

        if let Some(destination) = &files.starts {
            save_starts(starts.clone(), &groups, destination, out)?;
        }
        if let Some(destination) = &files.chart {
            self.save_chart(&map, &groups, destination, out)?;
        }
        if let Some(setup) = trial_setup {
            for group in &groups {
                self.play_trials(setup, &starts, group, out)?;
            }
        }
        Ok(Status::Fine)
    }

    fn input_path(&self) -> &Path {
        Path::new(&self.input)
    }

    /// Reads the start points, or spreads new ones over an arena that has none.
    fn read_input(&self) -> Result<StartsInput> {
        let Some(venue) = self.find_venue()? else {
            if self.points.is_some() {
                let problem = "--points needs an arena to spread them over";
                return Err(Error::file(self.input_path(), problem));
            }
            return Ok(StartsInput {
                starts: read_starts(self.input_path(), None)?,
                venue: None,
            });
        };
        let starts = if venue.starts.points.is_empty() && !self.check {
            Starts {
                points: spread_points(venue.world(), self.points.unwrap_or(DEFAULT_POINTS))?,
                ..Starts::default()
            }
        } else {
            venue.starts.clone()
        };
        Ok(StartsInput {
            starts,
            venue: Some(venue),
        })
    }

    /// Finds the arena that the input names, or the one beside a file of starts.
    fn find_venue(&self) -> Result<Option<Venue>> {
        let options = self.rules.over(Rules::default())?;
        // An arena's own points are not read if they are to be replaced.
        let choice = match self.points {
            Some(_) => StartsChoice::Random,
            None => StartsChoice::Own,
        };
        if let Some(stem) = self.input.strip_suffix(".starts.toml") {
            let arena = PathBuf::from(format!("{stem}.arena"));
            if arena.exists() {
                return Ok(Some(Venue::read(&arena, &options.rules, &choice)?));
            }
        }
        if self.input.ends_with(".toml") {
            return Ok(None);
        }
        let venue = Venue::find(&self.input, &options.arena_path, &options.rules, &choice)?;
        Ok(Some(venue))
    }

    fn find_robot(&self) -> Result<Entrant> {
        let default = format!("{BUILTIN_PREFIX}{DEFAULT_ROBOT}");
        let mut robot = Entrant::find(self.robot.as_ref().unwrap_or(&default), &[])?;
        self.confinement.grant_trust(std::slice::from_mut(&mut robot))?;
        Ok(robot)
    }

    fn claim_files(&self, venue: Option<&Venue>, robot: &Entrant) -> Result<LayoutFiles> {
        let mut inputs = match venue {
            Some(venue) => venue.files().to_vec(),
            None => vec![self.input_path().to_owned()],
        };
        inputs.extend(self.rules.rules.clone());
        inputs.extend(robot.files());

        let mut outputs = outputs_reading(inputs)?;
        let starts = match &self.output {
            Some(path) => Some(outputs.claim(path, FileFormat::Toml, Replace::if_forced(self.force))?),
            None => None,
        };
        let chart = match &self.plot {
            Some(path) => Some(claim_chart(&mut outputs, path)?),
            None => None,
        };
        Ok(LayoutFiles { starts, chart })
    }

    /// Returns how to play the trials, if any are wanted.
    fn trial_setup<'a>(
        &self,
        venue: Option<&'a Venue>,
        robot: &'a Entrant,
        confinement: &'a Confinement,
    ) -> Result<Option<TrialSetup<'a>>> {
        let Some(games) = self.trials else { return Ok(None) };
        let Some(venue) = venue else {
            let problem = "--trials needs an arena beside it to play in";
            return Err(Error::file(self.input_path(), problem));
        };
        Ok(Some(TrialSetup {
            venue,
            robot,
            confinement,
            games,
            seed: self.seed,
        }))
    }

    fn judge(&self, map: &Map, starts: &Starts) -> Result<Vec<LayoutGroup>> {
        let is_wanted = |players| self.players.as_ref().is_none_or(|wanted| wanted.contains(&players));
        let groups = judge_layouts(map, starts, is_wanted);
        if groups.is_empty() {
            return Err(Error::file(self.input_path(), "it has no such layouts to check"));
        }
        Ok(groups)
    }

    fn search(&self, map: &Map, families: &Families, out: &mut Out) -> Result<Vec<LayoutGroup>> {
        let (fewest, most) = self.players.clone().unwrap_or(DEFAULT_PLAYERS).into_inner();
        let usable = map.usable().len();
        // The range is cut to the number of points, but keeps its first number, so that too few points are an error.
        let last = usable.clamp(fewest, most);
        let player_counts: Vec<usize> = (fewest..=last).collect();

        let choices = choose_layouts(map, families, &player_counts, self.count.into())?;
        if self.players.is_some() && most > usable {
            writeln!(
                out,
                "no layouts for more than {usable} players: there are no more points"
            )?;
        }
        describe_proofs(&choices, out)?;
        Ok(choices.into_iter().map(LayoutGroup::from).collect())
    }

    fn save_chart(&self, map: &Map, groups: &[LayoutGroup], destination: &Destination, out: &mut Out) -> Result<()> {
        let name = self.input_path().file_name().unwrap_or_default().to_string_lossy();
        let layouts: Vec<Layout> = groups.iter().flat_map(|group| group.layouts.clone()).collect();
        layouts_picture(&name, map, &layouts)?.save(destination)?;
        announce(destination, out)
    }

    fn play_trials(&self, setup: TrialSetup, starts: &Starts, group: &LayoutGroup, out: &mut Out) -> Result<()> {
        let trials = Trials::new(setup, starts, group)?;
        out.flush()?;
        let bar = progress_bar(trials.arrangement_count() as u64, "arrangements");
        let results = trials.play(|| bar.inc(1))?;
        drop(bar);

        let robot = escape::line(self.robot.as_ref().unwrap_or(&setup.robot.stem));
        let games = counted(setup.games.into(), "game");
        writeln!(out, "\n{} copies of {robot}, {games} from each layout", group.players)?;
        write!(out, "{}", table(TRIAL_SCORES, &results.rows()))?;
        writeln!(
            out,
            "the start explains {} of the variance in points with these layouts, and {} with random starts",
            share_in_words(results.start_share_with_layouts()),
            share_in_words(results.start_share_with_random_starts())
        )?;
        Ok(())
    }
}

/// Writes a file of starts with the new layouts. Those for other numbers of players are kept.
fn save_starts(mut starts: Starts, groups: &[LayoutGroup], destination: &Destination, out: &mut Out) -> Result<()> {
    for group in groups {
        group.store_in(&mut starts);
    }
    // The file may be standard output, where it must come after the table.
    out.flush()?;
    destination.write_bytes(starts_to_toml(&starts).as_bytes())?;
    announce(destination, out)
}

fn describe_graph(map: &Map, families: &Families, out: &mut Out) -> Result<()> {
    let points = counted(map.places().len() as u64, "point");
    let usable = map.usable().len();
    let edges = counted(map.neighbours().len() as u64, "edge");
    writeln!(out, "{points}, {usable} usable; the neighbour graph has {edges}")?;

    let independent_sets = sizes_in_words(families.independent_sets.as_deref());
    writeln!(out, "maximal independent sets by size: {independent_sets}")?;
    let cliques = sizes_in_words(families.cliques.as_deref());
    writeln!(out, "maximal cliques by size: {cliques}")?;
    Ok(())
}

/// Says whether the first layouts are proved to be the widest.
fn describe_proofs(choices: &[Choice], out: &mut Out) -> Result<()> {
    let unproved: Vec<String> = choices
        .iter()
        .filter(|choice| !choice.is_proved)
        .map(|choice| choice.players.to_string())
        .collect();
    if unproved.is_empty() {
        writeln!(out, "each first layout has the widest possible spacing")?;
    } else {
        writeln!(
            out,
            "each first layout is the widest found; not proved the widest possible for {} players",
            listed(&unproved, "and")
        )?;
    }
    Ok(())
}

fn sizes_in_words(sets: Option<&[Vec<usize>]>) -> String {
    let Some(sets) = sets else {
        return "not enumerated, as there could be too many".to_owned();
    };
    let counts: Vec<String> = Families::count_by_size(sets)
        .iter()
        .map(|(size, count)| format!("{size}: {count}"))
        .collect();
    counts.join(", ")
}

fn share_in_words(share: Option<f64>) -> String {
    match share {
        Some(share) => format!("{:.1}%", 100.0 * share),
        None => "none".to_owned(),
    }
}
