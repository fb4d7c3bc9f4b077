//! `run` plays blocks of games side by side. That changes no byte of the log, and an interruption loses none of them.

use std::num::{NonZeroU32, NonZeroUsize};
use std::process::Child;
use std::sync::Arc;

use nix::sys::signal::Signal;
use rebattle_engine::{Command, Message, Rules};
use rebattle_log::{Log, Restarts};
use rebattle_recorder::{Entrant, Output, Sequence, Setup, Venue};
use rebattle_robots::Robot;

use crate::test_dir::{TestDir, kill_and_wait, send_signal, wait_until};

/// Plays with one job and with several, into `game.rbl`, and checks that all is the same.
#[track_caller]
fn assert_jobs_change_nothing(dir: &TestDir, arguments: &str) {
    let play = |jobs: u32| {
        let printed = dir.run(&format!(
            "rebattle run {arguments} --seed 5 --jobs {jobs} --force -o game.rbl"
        ));
        (printed.stdout, printed.stderr, dir.read("game.rbl"))
    };
    let with_one_job = play(1);
    for jobs in [2, 7] {
        assert!(play(jobs) == with_one_job, "{arguments} with {jobs} jobs");
    }
    dir.run("rebattle verify game.rbl");
}

#[test]
fn no_byte_of_built_in_robots_games_depends_on_the_jobs() {
    let dir = TestDir::new();
    assert_jobs_change_nothing(
        &dir,
        "hunter sniper spinner rammer forager idle --arena ring --arena yard --games 60",
    );
    assert_jobs_change_nothing(&dir, "hunter spinner --games 9 --set timeout=3 --detail full");
    assert_jobs_change_nothing(&dir, "hunter spinner --games 9 --restart-every 2");
}

#[test]
fn no_byte_of_programs_games_depends_on_the_jobs() {
    let dir = TestDir::new();
    dir.copy_c_program("player");
    let robots = "'./player fragile' './player learner' hunter";
    assert_jobs_change_nothing(&dir, &format!("{robots} --games 11 --restart-every 3 --set timeout=6"));
    dir.run("rebattle rerun game.rbl --robot learner -- ./player learner");
    dir.run("rebattle rerun game.rbl --robot hunter -- rebattle robot hunter");
    dir.run(&format!(
        "rebattle run {robots} --like game.rbl -o again.rbl && cmp game.rbl again.rbl"
    ));
}

#[test]
fn robots_that_share_a_file_play_their_blocks_in_order() {
    let dir = TestDir::new();
    let robot = "echo RobotOption 3 0\necho Name Diary\necho Colour 1 2\necho >>diary\necho Print $(wc -l <diary)\ncat >/dev/null";
    dir.write_script("diarist", robot);
    dir.run("rebattle run diarist idle --games 6 --restart-every 1 --jobs 4 --allow diary --set timeout=1 -o game.rbl");
    let counts = Vec::from_iter(dir.prints().iter().map(|print| print.text.parse::<u32>().unwrap()));
    assert_eq!(counts.len(), 6);
    assert!(counts.is_sorted_by(|earlier, later| earlier < later), "{counts:?}");
}

#[test]
fn a_program_is_started_afresh_every_so_many_games_and_otherwise_never() {
    let dir = TestDir::new();
    dir.copy_c_program("player");
    let prints = |options: &str| {
        dir.run(&format!(
            "rebattle run './player counter' idle --games 5 --seed 1 --set timeout=1 {options} --force -o game.rbl"
        ));
        Vec::from_iter(dir.prints().into_iter().map(|print| print.text))
    };
    let kept = prints("--jobs 4");
    let seed: u64 = kept[0].strip_prefix("1 ").unwrap().parse().unwrap();
    assert_eq!(kept, [1, 2, 3, 4, 5].map(|games| format!("{games} {seed}")));

    let expected =
        [(1, 0), (2, 0), (1, 2), (2, 2), (1, 4)].map(|(games, earlier)| format!("{games} {}", seed + earlier));
    assert_eq!(prints("--restart-every 2"), expected);
    dir.run("rebattle info game.rbl")
        .assert_printed("started afresh every 2 games");
}

/// This robot brakes a little harder in each game.
struct Remembering(f64);

impl Robot for Remembering {
    fn receive(&mut self, message: &Message, commands: &mut Vec<Command>) {
        if *message == Message::GameStarts {
            self.0 += 0.125;
            commands.push(Command::Brake(self.0));
        }
    }
}

#[test]
fn a_robot_of_your_own_in_the_process_keeps_its_memory_unless_it_is_restarted() {
    let rules = Rules {
        timeout: 1.0,
        ..Rules::default()
    };
    let mut setup = Setup::new(
        vec![Venue::find("ring", &[], &rules, &Default::default()).unwrap()],
        rules,
        1,
    );
    setup.games = 4;
    let own = Entrant::rust("own", Arc::new(|_| Box::new(Remembering(0.0))));
    let entrants = [own, Entrant::find("idle", &[]).unwrap()];
    let brakes = |restarts| {
        let sequence = Sequence::new(&setup, &entrants).jobs(NonZeroUsize::new(4).unwrap());
        let played = sequence
            .restarts(restarts)
            .play(Output::memory(), &mut || true)
            .unwrap();
        let log = Log::from_bytes("log", played.bytes).unwrap();
        Vec::from_iter(
            log.chunks()
                .map(|chunk| chunk.unwrap().last_state().unwrap().unwrap().robots[0].brake),
        )
    };
    assert_eq!(brakes(Restarts::Never), [0.125, 0.25, 0.375, 0.5]);
    assert_eq!(
        brakes(Restarts::Every(NonZeroU32::new(3).unwrap())),
        [0.125, 0.25, 0.375, 0.125]
    );
}

/// Starts a run of two blocks of three games, in which game 2 never ends. Waits until the others can be read.
fn start_run_that_stalls(dir: &TestDir) -> Child {
    // Only the first process is greeted with `Initialize 1`. It then waits for a pipe that nobody writes to.
    let robot = r#"echo RobotOption 3 0 RobotOption 2 -100
        while read -r message first _; do
            case "$message $first" in
            "Initialize 1") echo Name Staller; echo Colour 1 2; is_first=1 ;;
            "GameStarts ") games=$((games + 1)) ;;
            "Info 0.5") [ "$is_first$games" = 12 ] && read -r _ <silent ;;
            "EndTurn ") echo EndTurn ;;
            esac
        done"#;
    dir.write_script("staller", robot);
    dir.run("mkfifo silent");
    let recorder = dir.spawn(
        "rebattle run staller idle --trust all --games 6 --restart-every 3 --jobs 2 --set timeout=1 -o game.rbl",
    );
    wait_until("the games after the stalled one are saved", || {
        dir.run_for_status("rebattle dump game.rbl.part --game 6 --ticks 20 | grep -q tick") == Some(0)
            && dir.run_for_status("rebattle dump game.rbl.part --game 2 --ticks 10 | grep -q tick") == Some(0)
    });
    recorder
}

fn finished_games(dir: &TestDir, log: &str) -> Vec<u32> {
    let log = dir.open_log(log);
    let games = log.games().map(Result::unwrap);
    games.filter(|game| game.is_whole()).map(|game| game.number).collect()
}

#[test]
fn a_killed_run_keeps_the_games_that_were_finished_out_of_order() {
    let dir = TestDir::new();
    kill_and_wait(start_run_that_stalls(&dir));
    dir.run_expecting(3, "rebattle verify game.rbl.part")
        .assert_printed("from game 2, tick 11 to the end of game 3")
        .assert_printed("what is left verifies");
    assert_eq!(finished_games(&dir, "game.rbl.part"), [1, 4, 5, 6]);

    dir.run_expecting(3, "rebattle convert game.rbl.part -o kept.rbl");
    assert_eq!(finished_games(&dir, "kept.rbl"), [1, 4, 5, 6]);
}

#[test]
fn a_stopped_run_keeps_them_too_and_is_not_damaged() {
    let dir = TestDir::new();
    let mut recorder = start_run_that_stalls(&dir);
    send_signal(&recorder, Signal::SIGINT);
    assert_eq!(recorder.wait().unwrap().code(), Some(130));
    dir.run("rebattle verify game.rbl && rebattle info game.rbl")
        .assert_printed("stopped early");
    assert_eq!(finished_games(&dir, "game.rbl"), [1, 4, 5, 6]);
    dir.run_expecting(2, "rebattle dump game.rbl --game 3")
        .assert_printed("none of those ticks");
    dir.run("rebattle convert game.rbl --detail full -o full.rbl && rebattle verify full.rbl");
}

#[test]
fn a_robot_whose_file_changes_stops_the_run_at_its_next_start() {
    let dir = TestDir::new();
    dir.write_script(
        "vandal",
        "echo RobotOption 3 0\necho Name Vandal\necho Colour 1 2\necho >>vandal\ncat >/dev/null",
    );
    dir.run_expecting(
        2,
        "rebattle run vandal idle --trust all --games 4 --restart-every 2 --set timeout=1 -o game.rbl",
    )
    .assert_printed("vandal: the robot's file has changed");
    assert_eq!(finished_games(&dir, "game.rbl"), [1, 2]);
    dir.run("rebattle verify game.rbl");
}

#[test]
fn only_a_run_that_restarts_would_speed_up_is_due_the_hint() {
    let rules = Rules::default();
    let mut setup = Setup::new(
        vec![Venue::find("ring", &[], &rules, &Default::default()).unwrap()],
        rules,
        1,
    );
    setup.games = 50;
    let would_gain = |robot: &str, jobs: usize, restarts| {
        let entrants = [robot, "idle"].map(|name| Entrant::find(name, &[]).unwrap());
        let sequence = Sequence::new(&setup, &entrants).jobs(NonZeroUsize::new(jobs).unwrap());
        sequence.restarts(restarts).would_gain_from_restarts()
    };
    assert!(would_gain("sh bot", 2, Restarts::Never));
    assert!(!would_gain("sh bot", 1, Restarts::Never));
    assert!(!would_gain("sh bot", 2, Restarts::Every(NonZeroU32::MIN)));
    assert!(!would_gain("hunter", 2, Restarts::Never));
}
