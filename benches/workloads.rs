//! These are the workloads behind `docs/performance.md`. The items that they count are ticks, except in `crowd`, where
//! they are robots and shots summed over the ticks.

use divan::Bencher;
use divan::counter::ItemsCount;
use rebattle_analyzer::verify::{Checks, verify_log};
use rebattle_engine::Rules;
use rebattle_log::{Log, Replay, Selection, StateSource};
use rebattle_recorder::{Entrant, Output, Sequence, Setup, StartsChoice, Venue};

/// The seats are filled with these built-in robots in turn.
const FIGHTERS: [&str; 4] = ["hunter", "sniper", "spinner", "rammer"];
/// An arena keeps its own size for up to this many robots. For more it grows, so that they are no more crowded.
const ROBOTS_AT_OWN_SIZE: usize = 16;
const SEED: u64 = 1;

fn main() {
    // The figures are for one core.
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread()
        .build_global()
        .expect("no thread has started");
    divan::main();
}

/// A workload is a sequence of games between fighting robots.
struct Workload {
    arena: &'static str,
    robots: usize,
    games: u32,
    /// A game lasts at most this many seconds.
    timeout: f64,
}

impl Workload {
    /// Makes a workload of games that are played to their end. The more robots there are, the fewer games.
    fn full_games(arena: &'static str, robots: usize) -> Workload {
        Workload {
            arena,
            robots,
            games: 400 / robots as u32,
            timeout: 120.0,
        }
    }

    fn record(&self) -> Log {
        let area_scale = self.robots.max(ROBOTS_AT_OWN_SIZE) as f64 / ROBOTS_AT_OWN_SIZE as f64;
        let rules = Rules {
            arena_scale: area_scale.sqrt(),
            timeout: self.timeout,
            ..Rules::default()
        };
        let venue = Venue::find(self.arena, &[], &rules, &StartsChoice::Random).expect("the arena is built in");
        let entrants = self.entrants();
        let setup = Setup {
            games: self.games,
            ..Setup::new(vec![venue], rules, SEED)
        };
        let played = Sequence::new(&setup, &entrants)
            .play(Output::memory(), &mut || true)
            .expect("the games are played");
        Log::from_bytes(self.arena, played.bytes).expect("the log opens")
    }

    fn entrants(&self) -> Vec<Entrant> {
        let names = FIGHTERS.into_iter().cycle().take(self.robots);
        names
            .map(|name| Entrant::find(name, &[]).expect("the robot is built in"))
            .collect()
    }
}

fn count_ticks(log: &Log) -> ItemsCount {
    let report = verify_log(log, &Checks::default()).expect("the log verifies");
    ItemsCount::new(report.ticks)
}

/// Sums the living robots and the shots over all ticks.
fn count_robots_and_shots(log: &Log) -> ItemsCount {
    let mut replay = Replay::new(log, Selection::default(), StateSource::Engine);
    let mut count = 0;
    while let Some(frame) = replay.next_frame().expect("the log plays") {
        count += frame.state.robots.iter().filter(|robot| robot.is_alive()).count();
        count += frame.state.shots.len();
    }
    ItemsCount::new(count)
}

#[divan::bench(args = [2, 4, 16, 120], sample_count = 20)]
fn play_and_record(bencher: Bencher, robots: usize) {
    let workload = Workload::full_games("ring", robots);
    let ticks = count_ticks(&workload.record());
    bencher.counter(ticks).bench(|| workload.record());
}

#[divan::bench(args = [2, 4, 16, 120], sample_count = 20)]
fn verify(bencher: Bencher, robots: usize) {
    let log = Workload::full_games("pillars", robots).record();
    bencher
        .counter(count_ticks(&log))
        .bench_local(|| verify_log(&log, &Checks::default()));
}

/// These games last ten seconds, in which few robots die, so that the density stays the same.
#[divan::bench(args = [16, 120, 1000], sample_count = 10)]
fn crowd(bencher: Bencher, robots: usize) {
    let workload = Workload {
        arena: "coast",
        robots,
        games: 2000 / robots as u32,
        timeout: 10.0,
    };
    let log = workload.record();
    bencher
        .counter(count_robots_and_shots(&log))
        .bench_local(|| verify_log(&log, &Checks::default()));
}

#[divan::bench(sample_count = 20)]
fn statistics(bencher: Bencher) {
    let workload = Workload {
        games: 1000,
        ..Workload::full_games("ring", 4)
    };
    let log = workload.record();
    bencher.counter(count_ticks(&log)).bench_local(|| log.games().count());
}
