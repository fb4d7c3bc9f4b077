//! Trials measure fairness by playing: copies of one robot should score the same from every start.
//!
//! An *arrangement* is where the players start, in the units of the arena's file. Each layout gives one, and some
//! random ones are played too, to compare the layouts with.

use rayon::prelude::*;
use rebattle_analyzer::stats::{Bounds, Sample};
use rebattle_analyzer::table::TableRow;
use rebattle_engine::Starts;
use rebattle_engine::math::{Vec2, max};
use rebattle_engine::random::derive_seed;
use rebattle_host::Confinement;
use rebattle_log::{Chunk, GamePart, GameParts, Log};
use rebattle_recorder::{Entrant, Output, Sequence, Setup, StartsChoice, Venue};

use crate::Result;
use crate::layout::LayoutGroup;

/// Games are played and read back this many at a time, so that memory doesn't grow with their number.
const GAMES_AT_ONCE: u32 = 100;
/// There are as many random arrangements as layouts, but no fewer than this.
const FEWEST_RANDOM_ARRANGEMENTS: usize = 8;

/// This says how trials are played.
#[derive(Clone, Copy)]
pub struct TrialSetup<'a> {
    /// The games are played in this arena, under its rules.
    pub venue: &'a Venue,
    /// Every player is a copy of this robot.
    pub robot: &'a Entrant,
    /// This applies if the robot is a program.
    pub confinement: &'a Confinement,
    /// This many games are played from each arrangement.
    pub games: u32,
    /// The seed decides the random arrangements, and all the games.
    pub seed: u64,
}

/// These are the trials of the layouts for one number of players, ready to be played.
pub struct Trials<'a> {
    setup: TrialSetup<'a>,
    group: &'a LayoutGroup,
    /// The layouts' arrangements come first, and then the random ones.
    arrangements: Vec<Vec<Vec2>>,
}

impl<'a> Trials<'a> {
    /// Prepares the trials of some layouts, whose points are those of `starts`.
    pub fn new(setup: TrialSetup<'a>, starts: &Starts, group: &'a LayoutGroup) -> Result<Trials<'a>> {
        let mut arrangements: Vec<Vec<Vec2>> = Vec::new();
        for layout in &group.layouts {
            arrangements.push(layout.points.iter().map(|&point| starts.points[point]).collect());
        }
        let random_venue = setup.venue.clone().with_starts(&StartsChoice::Random)?;
        for index in 0..group.layouts.len().max(FEWEST_RANDOM_ARRANGEMENTS) {
            let seed = derive_seed(setup.seed, &[group.players as u64, index as u64]);
            arrangements.push(draw_arrangement(&random_venue, group.players, seed)?);
        }
        Ok(Trials {
            setup,
            group,
            arrangements,
        })
    }

    /// Returns how many arrangements will be played, with the random ones.
    pub fn arrangement_count(&self) -> usize {
        self.arrangements.len()
    }

    /// Plays the arrangements in parallel, and calls `on_played` as each is done.
    pub fn play(&self, on_played: impl Fn() + Sync) -> Result<TrialResults<'a>> {
        let play_one = |(index, arrangement): (usize, &Vec<Vec2>)| {
            let seed = self.setup.seed.wrapping_add(index as u64);
            let trial = play_arrangement(&self.setup, arrangement, seed)?;
            on_played();
            Ok(trial)
        };
        let trials: Result<Vec<Trial>> = self.arrangements.par_iter().enumerate().map(play_one).collect();
        let mut of_layouts = trials?;
        let of_random_starts = of_layouts.split_off(self.group.layouts.len());
        Ok(TrialResults {
            group: self.group,
            of_layouts,
            of_random_starts,
        })
    }
}

/// This is what came of playing [`Trials`].
#[derive(Debug)]
pub struct TrialResults<'a> {
    group: &'a LayoutGroup,
    of_layouts: Vec<Trial>,
    of_random_starts: Vec<Trial>,
}

impl TrialResults<'_> {
    /// Makes a row for each start of each layout, with the mean points scored from it. Both are numbered from 1.
    pub fn rows(&self) -> Vec<TableRow> {
        let mut rows = Vec::new();
        for (index, (layout, trial)) in self.group.layouts.iter().zip(&self.of_layouts).enumerate() {
            for (point, scores) in layout.points.iter().zip(&trial.scores_by_start) {
                let mut row = TableRow::default();
                row.push("layout", index + 1);
                row.push("point", point + 1);
                let possible_points = Bounds::Between(1.0, layout.points.len() as f64);
                row.push_mean("points", Some(scores.estimate(possible_points)));
                rows.push(row);
            }
        }
        rows
    }

    /// Returns the share of the variance in points that the start explains with the layouts, if there is any variance.
    pub fn start_share_with_layouts(&self) -> Option<f64> {
        start_share(&self.of_layouts)
    }

    /// Returns the same for random starts.
    pub fn start_share_with_random_starts(&self) -> Option<f64> {
        start_share(&self.of_random_starts)
    }
}

/// A trial holds the points that were scored from each start of one arrangement.
#[derive(Debug)]
struct Trial {
    scores_by_start: Vec<Sample>,
}

/// Returns where a venue puts the players of a game with this seed.
fn draw_arrangement(venue: &Venue, players: usize, seed: u64) -> Result<Vec<Vec2>> {
    let game = venue.place(players, seed)?;
    let to_file_units = 1.0 / venue.world().arena().scale;
    let robots = game.state().robots.iter();
    Ok(robots.map(|robot| robot.centre() * to_file_units).collect())
}

/// Plays all the games of one arrangement. Who gets which start, and which way each faces, changes from game to game.
fn play_arrangement(trial_setup: &TrialSetup, arrangement: &[Vec2], seed: u64) -> Result<Trial> {
    let venue = venue_with_only(trial_setup.venue, arrangement);
    let world = venue.world();
    let places: Vec<Vec2> = arrangement.iter().map(|&point| point * world.arena().scale).collect();
    let mut trial = Trial {
        scores_by_start: vec![Sample::default(); arrangement.len()],
    };
    for games_played in (0..trial_setup.games).step_by(GAMES_AT_ONCE as usize) {
        let batch_seed = derive_seed(seed, &[games_played.into()]);
        let mut setup = Setup {
            games: GAMES_AT_ONCE.min(trial_setup.games - games_played),
            ..Setup::new(vec![venue.clone()], world.rules().clone(), batch_seed)
        };
        setup.hosting.confinement = trial_setup.confinement.clone();
        let copies = std::iter::repeat_n(trial_setup.robot, arrangement.len());
        let played = Sequence::new(&setup, copies).play(Output::memory(), &mut || true)?;
        add_scores(&mut trial, &Log::from_bytes("a trial", played.bytes)?, &places)?;
    }
    Ok(trial)
}

/// Returns a copy of a venue whose only layout is this arrangement.
fn venue_with_only(venue: &Venue, arrangement: &[Vec2]) -> Venue {
    let players = arrangement.len();
    let mut venue = venue.clone();
    venue.starts = Starts {
        points: arrangement.to_vec(),
        ..Starts::default()
    };
    venue.starts.layouts.insert(players, vec![(0..players).collect()]);
    venue
}

/// Credits each robot's points in each game of a log to the place that it started from.
fn add_scores(trial: &mut Trial, log: &Log, places: &[Vec2]) -> Result<()> {
    let mut start_of_robot = Vec::new();
    for part in GameParts::new(log.chunks()) {
        match part? {
            GamePart::Chunk { chunk, .. } => {
                if chunk.opens() {
                    start_of_robot = starts_taken(&chunk, places)?;
                }
            }
            GamePart::End(game) => {
                for (&start, result) in start_of_robot.iter().zip(&game.robots) {
                    trial.scores_by_start[start].add(result.points);
                }
            }
        }
    }
    Ok(())
}

/// Returns for each robot the index of the place that it is on as a game opens.
fn starts_taken(first_chunk: &Chunk, places: &[Vec2]) -> Result<Vec<usize>> {
    let state = first_chunk.keyframe()?;
    let centres = state.robots.iter().map(|robot| robot.centre());
    let starts = centres.filter_map(|centre| places.iter().position(|&place| place == centre));
    Ok(starts.collect())
}

/// Returns the share of the variance in points that the start explains, less what chance alone would show.
fn start_share(trials: &[Trial]) -> Option<f64> {
    let mut between_starts = 0.0;
    let mut within_starts = 0.0;
    for trial in trials {
        let starts = &trial.scores_by_start;
        let overall_mean = starts.iter().map(Sample::mean).sum::<f64>() / starts.len() as f64;
        for scores in starts {
            let variance = scores.variance()?;
            let advantage = scores.mean() - overall_mean;
            let by_chance = variance / scores.count() as f64;
            between_starts += advantage * advantage - by_chance;
            within_starts += variance;
        }
    }
    if within_starts + between_starts > 0.0 {
        let explained = max(between_starts, 0.0);
        Some(explained / (within_starts + explained))
    } else {
        None
    }
}
