//! These tests check that a robot's process lives as long as its host, on whatever thread, and no longer.
#![cfg(target_os = "linux")]

use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{self, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use nix::sys::prctl;
use rebattle_engine::{Command, Input, Message, RobotId, Rules};
use rebattle_host::{Greeting, Host, Hosting, Player, Program};

/// This robot shoots when a game starts. It stays on after the end of its input, so that only a signal ends it soon.
const ROBOT_SCRIPT: &str = r#"
echo "RobotOption 3 0"
while read -r message _; do
    case "$message" in
    Initialize) echo "Name Script" ;;
    GameStarts) echo "Shoot 5" ;;
    esac
done
exec sleep 60
"#;

/// This variable tells a copy of the test program to be the host that is killed.
const HOST_VARIABLE: &str = "REBATTLE_TEST_BE_HOST";
const ROBOT_ID_PREFIX: &str = "robot process: ";

fn start_host() -> Host {
    let program = Program::new("sh", vec!["-c".into(), ROBOT_SCRIPT.into()]);
    let mut host = Host::new(&[Player::Program(program)], &Rules::default(), Hosting::default());
    let greeting = Greeting {
        robot: RobotId::at(0),
        seed: 1,
        messages: vec![Message::Initialize { first: true }],
    };
    host.start(&[greeting], &mut || true).unwrap();
    host.clear_batches();
    host
}

/// Starts a host on another thread, and returns it once the kernel is done with that thread.
fn start_host_on_a_thread_that_ends() -> Host {
    let starter = thread::spawn(|| (start_host(), nix::unistd::gettid()));
    let (host, thread_id) = starter.join().unwrap();
    // A join returns before the kernel has signalled the thread's children.
    wait_until(|| !Path::new(&format!("/proc/self/task/{thread_id}")).exists());
    host
}

fn take_first_turn(host: &mut Host) {
    host.take_turns(|_| &[Message::GameStarts], &mut || true).unwrap();
}

fn robot_process(host: &mut Host) -> i32 {
    host.process_id(RobotId::at(0)).unwrap()
}

fn is_alive(process: i32) -> bool {
    fs::read_to_string(format!("/proc/{process}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(20);
    while !condition() {
        assert!(Instant::now() < deadline, "timed out");
        thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn a_robot_outlives_the_thread_that_started_it() {
    let mut host = start_host_on_a_thread_that_ends();
    take_first_turn(&mut host);
    assert_eq!(host.exits(), []);
    assert_eq!(host.batches()[0], [Input::Command(Command::Shoot(5.0))]);
}

#[test]
fn the_thread_that_waits_gets_a_short_timer_slack() {
    prctl::set_timerslack(50_000).unwrap();
    let mut host = start_host_on_a_thread_that_ends();
    take_first_turn(&mut host);
    assert_eq!(prctl::get_timerslack(), Ok(1000));
}

#[test]
fn a_robot_dies_when_its_host_is_dropped() {
    let mut host = start_host_on_a_thread_that_ends();
    let robot = robot_process(&mut host);
    assert!(is_alive(robot));
    drop(host);
    assert!(!is_alive(robot));
}

#[test]
fn a_robot_dies_when_the_hosts_process_is_killed() {
    if env::var_os(HOST_VARIABLE).is_some() {
        be_a_host_until_killed();
        return;
    }
    let mut host = process::Command::new(env::current_exe().unwrap())
        .args([
            "--exact",
            "a_robot_dies_when_the_hosts_process_is_killed",
            "--nocapture",
        ])
        .env(HOST_VARIABLE, "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let robot = read_robot_process(host.stdout.as_mut().unwrap());
    assert!(is_alive(robot));
    host.kill().unwrap();
    host.wait().unwrap();
    wait_until(|| !is_alive(robot));
}

fn be_a_host_until_killed() {
    let mut host = start_host_on_a_thread_that_ends();
    println!("{ROBOT_ID_PREFIX}{}", robot_process(&mut host));
    // This also returns if the test fails before it can kill this process.
    io::stdin().read_line(&mut String::new()).unwrap();
}

fn read_robot_process(output: impl io::Read) -> i32 {
    for line in BufReader::new(output).lines() {
        if let Some((_, id)) = line.unwrap().split_once(ROBOT_ID_PREFIX) {
            return id.parse().unwrap();
        }
    }
    panic!("the host did not start its robot");
}
