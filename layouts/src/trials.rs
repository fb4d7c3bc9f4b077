//! Measuring fairness by playing: copies of one robot should score the same from every start.

use rebattle_analyzer::stats::Sample;
use rebattle_engine::Starts;
use rebattle_engine::math::{Vec2, max};
use rebattle_engine::random::derive_seed;
use rebattle_log::{GamePart, GameParts, Log};
use rebattle_recorder::{Entrant, Output, Sequence, Setup, Venue};

use crate::Result;

/// Games are played and read back this many at a time, so that memory doesn't grow with their number.
const GAMES_AT_ONCE: u32 = 100;

/// The points scored from each start of one arrangement.
pub type Trial = Vec<Sample>;

/// Plays copies of a robot from some start points, given in the units of the arena's file. Who gets which point, and
/// which way each faces, changes from game to game.
pub fn play_trial(venue: &Venue, points: &[Vec2], robot: &Entrant, games: u32, seed: u64) -> Result<Trial> {
    let (mut venue, mut trial) = (venue.clone(), vec![Sample::default(); points.len()]);
    venue.starts = Starts {
        points: points.to_vec(),
        layouts: [(points.len(), vec![(0..points.len()).collect()])].into(),
        ..Starts::default()
    };
    let (scale, rules) = (venue.world().arena().scale, venue.world().rules().clone());
    for first in (0..games).step_by(GAMES_AT_ONCE as usize) {
        let setup = Setup {
            games: GAMES_AT_ONCE.min(games - first),
            ..Setup::new(vec![venue.clone()], rules.clone(), derive_seed(seed, &[first.into()]))
        };
        let played = Sequence::new(&setup, points.iter().map(|_| robot)).play(Output::memory(), &mut || true)?;
        let (log, mut starts) = (Log::from_bytes("a trial", played.bytes)?, Vec::new());
        for part in GameParts::new(log.chunks()) {
            match part? {
                GamePart::Chunk { chunk, .. } if chunk.opens() => {
                    starts = chunk
                        .keyframe()?
                        .robots
                        .iter()
                        .filter_map(|it| points.iter().position(|point| *point * scale == it.centre()))
                        .collect();
                }
                GamePart::Chunk { .. } => {}
                GamePart::End(game) => starts
                    .iter()
                    .zip(&game.robots)
                    .for_each(|(&start, tally)| trial[start].add(tally.points)),
            }
        }
    }
    Ok(trial)
}

/// Arrangements such as random starts give, in the units of the arena's file, to compare layouts with.
pub fn random_arrangements(venue: &Venue, players: usize, count: usize, seed: u64) -> Result<Vec<Vec<Vec2>>> {
    let venue = venue.clone().with_starts(&rebattle_recorder::StartsChoice::Random)?;
    let arrange = |number: usize| {
        let game = venue.place(players, derive_seed(seed, &[players as u64, number as u64]))?;
        Ok(game
            .state()
            .robots
            .iter()
            .map(|robot| robot.centre() * (1.0 / venue.world().arena().scale))
            .collect())
    };
    (0..count).map(arrange).collect()
}

/// The share of the variance in points that the start explains, less what chance alone would show.
pub fn start_share(trials: &[Trial]) -> Option<f64> {
    let (mut between, mut within) = (0.0, 0.0);
    for trial in trials {
        let overall = trial.iter().map(Sample::mean).sum::<f64>() / trial.len() as f64;
        for start in trial {
            let variance = start.variance()?;
            between += (start.mean() - overall) * (start.mean() - overall) - variance / start.count() as f64;
            within += variance;
        }
    }
    (within + between > 0.0).then(|| max(between, 0.0) / (within + max(between, 0.0)))
}
