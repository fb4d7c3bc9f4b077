//! The workloads behind `docs/performance.md`. Items are ticks, except in `crowd`, where they are robots and shots
//! summed over the ticks.

use divan::Bencher;
use divan::counter::ItemsCount;
use rebattle_analyzer::verify::{Checks, verify_log};
use rebattle_engine::Rules;
use rebattle_log::{Log, Replay, Selection, StateSource};
use rebattle_recorder::{Entrant, Output, Sequence, Setup, StartsChoice, Venue};

fn main() {
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread()
        .build_global()
        .expect("no thread has started");
    divan::main();
}

/// Plays fighting robots on an arena that grows with their number, so that they are always as crowded as 16 are.
fn record(arena: &str, robots: usize, games: u32, timeout: f64) -> Log {
    let rules = Rules {
        arena_scale: (robots.max(16) as f64 / 16.0).sqrt(),
        timeout,
        ..Rules::default()
    };
    let venue = Venue::find(arena, &[], &rules, &StartsChoice::Random).expect("a built-in arena");
    let names = ["hunter", "sniper", "spinner", "rammer"]
        .into_iter()
        .cycle()
        .take(robots);
    let entrants: Vec<Entrant> = names
        .map(|name| Entrant::find(name, &[]).expect("a built-in robot"))
        .collect();
    let setup = Setup {
        games,
        ..Setup::new(vec![venue], rules, 1)
    };
    let played = Sequence::new(&setup, &entrants)
        .play(Output::memory(), &mut || true)
        .expect("the games are played");
    Log::from_bytes(arena, played.bytes).expect("the log opens")
}

fn ticks(log: &Log) -> ItemsCount {
    ItemsCount::new(verify_log(log, &Checks::default()).expect("the log verifies").ticks)
}

#[divan::bench(args = [2, 4, 16, 120], sample_count = 20)]
fn play_and_record(bencher: Bencher, robots: usize) {
    let play = || record("ring", robots, 400 / robots as u32, 120.0);
    bencher.counter(ticks(&play())).bench(play);
}

#[divan::bench(args = [2, 4, 16, 120], sample_count = 20)]
fn verify(bencher: Bencher, robots: usize) {
    let log = record("pillars", robots, 400 / robots as u32, 120.0);
    bencher
        .counter(ticks(&log))
        .bench_local(|| verify_log(&log, &Checks::default()));
}

/// Ten seconds, in which few robots die, so that the density stays the same.
#[divan::bench(args = [16, 120, 1000], sample_count = 10)]
fn crowd(bencher: Bencher, robots: usize) {
    let log = record("coast", robots, 2000 / robots as u32, 10.0);
    let (mut replay, mut things) = (Replay::new(&log, Selection::default(), StateSource::Engine), 0);
    while let Some(frame) = replay.next_frame().expect("the log plays") {
        things += frame.state.robots.iter().filter(|robot| robot.is_alive()).count() + frame.state.shots.len();
    }
    bencher
        .counter(ItemsCount::new(things))
        .bench_local(|| verify_log(&log, &Checks::default()));
}

#[divan::bench(sample_count = 20)]
fn statistics(bencher: Bencher) {
    let log = record("ring", 4, 1000, 120.0);
    bencher.counter(ticks(&log)).bench_local(|| log.games().count());
}
