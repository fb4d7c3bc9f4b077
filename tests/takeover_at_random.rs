//! Unchanged robots that take over at any tick of any game play the recorded game to its end, bit for bit.

use proptest::prelude::*;
use proptest::sample::{Index, subsequence};
use proptest::test_runner::RngSeed;
use rebattle_engine::fields::Snapshot;
use rebattle_engine::{Input, RobotId};
use rebattle_log::{Log, Replay, Selection, StateSource};

use crate::test_dir::TestDir;

/// Each case has all of these: a built-in robot, one with an unseeded generator, and one that learns from earlier games.
const ALWAYS: [&str; 3] = ["hunter", "'./player gambler'", "'./player learner'"];
const SOMETIMES: [&str; 3] = ["forager", "'./player fragile'", "'rebattle robot sniper'"];
const GAMES: u32 = 4;

/// This is all that a log says of one tick.
#[derive(Debug, PartialEq)]
struct Tick {
    /// The state is compared as bits.
    state: Snapshot,
    digest: u64,
    batches: Vec<Vec<Input>>,
}

fn ticks_of(log: &Log, game: u32) -> Vec<Tick> {
    let mut replay = Replay::new(log, Selection::game(game), StateSource::Engine);
    let mut ticks = Vec::new();
    while let Some(frame) = replay.next_frame().unwrap() {
        let robots = (0..log.header.robots.len()).map(RobotId::at);
        ticks.push(Tick {
            state: frame.state.snapshot(),
            digest: frame.digest,
            batches: robots.map(|robot| frame.batch(robot).to_vec()).collect(),
        });
    }
    ticks
}

fn robots() -> impl Strategy<Value = Vec<&'static str>> {
    let with_others = |others: Vec<&'static str>| [&ALWAYS[..], &others].concat();
    subsequence(SOMETIMES.to_vec(), 0..=3)
        .prop_map(with_others)
        .prop_shuffle()
}

/// Chooses one of a game's ticks. The first two are special to the host, so they come up often.
fn choose_tick(ticks: usize, choice: Index, prefers_the_start: bool) -> usize {
    choice.index(if prefers_the_start { 2 } else { ticks })
}

fn fixed_cases() -> ProptestConfig {
    ProptestConfig {
        cases: 32,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(fixed_cases())]

    #[test]
    fn unchanged_robots_play_the_recorded_game(
        seed in 0..1_000_000_u64,
        mut robots in robots(),
        restarts in prop::sample::select(vec!["", "--restart-every 1", "--restart-every 2"]),
        game in 1..=GAMES,
        choice in any::<Index>(),
        prefers_the_start in prop::bool::weighted(0.25),
    ) {
        let dir = TestDir::new();
        dir.copy_c_program("player");
        let options = format!("--games {GAMES} --seed {seed} --set timeout=8 --arena ring --arena pillars {restarts}");
        dir.run(&format!("rebattle run {} {options} -o first.rbl", robots.join(" ")));
        let recorded = ticks_of(&dir.open_log("first.rbl"), game);
        let tick = choose_tick(recorded.len(), choice, prefers_the_start);

        robots.reverse();
        dir.run(&format!("rebattle run {} --like first.rbl --game {game} --at {tick} -o again.rbl", robots.join(" ")))
            .assert_printed("the game goes as recorded: ");
        let again = ticks_of(&dir.open_log("again.rbl"), game);
        prop_assert_eq!(again.len(), recorded.len());
        prop_assert_eq!(again.iter().zip(&recorded).position(|(new, old)| new != old), None);
        dir.run("rebattle verify again.rbl && rebattle diff first.rbl again.rbl");
    }
}
