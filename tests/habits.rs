//! Each way in which published robots wait for their input must give its answers on the very next tick.

use crate::test_dir::{Printed, TestDir, wait_until};

/// Plays 20 ticks, and checks that the answer to each one's `Info` is the input of the next, and of no other.
pub fn play_on_time(dir: &TestDir, arguments: &str) -> Printed {
    let printed = dir.run(&format!(
        "rebattle run {arguments} --set timeout=1 --seed 1 --force -o game.rbl"
    ));
    dir.assert_answers_on_time(20);
    dir.run("rebattle verify game.rbl");
    printed
}

macro_rules! habits {
    ($($name:ident: $way:literal,)*) => {$(
        #[test]
        fn $name() {
            let dir = TestDir::new();
            let robot = dir.write_subject_robot($way);
            assert_eq!(play_on_time(&dir, &format!("{robot} idle")).stderr, "");
            dir.run(&format!("rebattle rerun game.rbl --robot 1 -- ./{robot}"));
        }
    )*};
}

habits! {
    a_blocking_read: "blocking",
    a_read_of_one_byte_at_a_time: "byte-by-byte",
    exiting_if_its_pipes_do_not_block: "checks-its-pipes",
    select: "select",
    select_with_a_timeout: "select-with-timeout",
    an_event_loop: "event-loop",
    a_signal_handler: "signal",
    a_handler_that_is_installed_late: "late-handler",
    sleeping_inside_the_handler: "sleeps-in-handler",
    a_signalfd: "signalfd",
    sigwait_on_a_second_thread: "sigwait",
    sigio: "sigio",
    reader_and_worker_threads: "threads",
    a_monitor_thread_that_sleeps: "monitor-thread",
    a_sleep_after_each_line: "sleeps-after-each-line",
    polling_with_sleeps: "polls",
    a_busy_loop: "busy-loop",
    spinning_on_the_count_of_ready_bytes: "spins-on-ready",
    spinning_on_the_clock: "waits-on-the-clock",
    thinking_for_longer_than_a_tick: "thinks",
    stopping_itself: "stops-itself",
    ending_its_own_turns: "ends-turns",
}

#[test]
fn a_robot_that_spins_outside_its_handler_is_on_time_and_reruns() {
    let dir = TestDir::new();
    let robot = dir.write_subject_robot("spins-in-main");
    play_on_time(&dir, &format!("{robot} idle")).assert_printed("Subject spins outside its signal handler");
    dir.run(&format!("rebattle rerun game.rbl --robot 1 -- ./{robot}"));
}

#[test]
fn a_robot_that_reads_too_little_falls_behind_in_the_same_way_each_time() {
    let dir = TestDir::new();
    let robot = dir.write_subject_robot("short-read");
    let printed = dir.run(&format!(
        "rebattle run {robot} idle --set timeout=30 --seed 1 -o game.rbl"
    ));
    printed.assert_printed("Subject does not read all its input");
    dir.run(&format!("rebattle rerun game.rbl --robot 1 -- ./{robot}"));
}

#[test]
fn commands_need_no_newline() {
    let dir = TestDir::new();
    let robot = dir.write_subject_robot("no-newline");
    dir.run(&format!("rebattle run {robot} idle --set timeout=1 -o game.rbl"));
    let tick = dir.run("rebattle dump game.rbl --ticks 20").json();
    assert_eq!(tick["robots"][0]["sent"], serde_json::json!(["Accelerate 0.95"]));
}

#[test]
fn a_signal_reaches_the_robot_behind_a_shell_wrapper() {
    let dir = TestDir::new();
    dir.write_subject_robot("signal");
    dir.write_script("wrapper", "./signal.robot\nexit");
    play_on_time(&dir, "wrapper idle");
}

#[test]
fn a_pipeline_is_one_robot() {
    let dir = TestDir::new();
    dir.write_subject_robot("blocking");
    dir.write_script("wrapper", "echo RobotOption 3 0\ncat | ./blocking.robot | cat");
    play_on_time(&dir, "wrapper idle");
    wait_until("no process is left", || dir.count_processes() == 0);
}

#[test]
fn team_mates_that_talk_over_a_fifo_are_heard_in_the_same_tick() {
    let dir = TestDir::new();
    dir.run("mkfifo team.fifo");
    let hearer = dir.write_subject_robot("hearer-fifo");
    let talker = dir.write_subject_robot("talker-fifo");
    play_on_time(&dir, &format!("{hearer} {talker} --allow team.fifo"));
}

#[test]
fn team_mates_that_race_for_a_socket_repeat() {
    let dir = TestDir::new();
    let hearer = dir.write_subject_robot("hearer-socket");
    let talker = dir.write_subject_robot("talker-socket");
    let mut logs = Vec::new();
    for _ in 0..3 {
        dir.run("rm -f team.socket");
        let printed = play_on_time(&dir, &format!("{hearer} {talker} --allow team.socket"));
        assert_eq!(printed.stderr, "");
        logs.push(dir.read("game.rbl"));
    }
    assert!(logs.iter().all(|log| *log == logs[0]));
}

/// Builds `old`, a 32-bit program that only exits.
fn build_32_bit_program(dir: &TestDir) {
    dir.write(
        "old.s",
        ".globl _start\n_start: movl $1, %eax; xorl %ebx, %ebx; int $0x80\n",
    );
    dir.run("cc -m32 -nostdlib -static -o old old.s");
}

#[test]
fn a_32_bit_program_is_refused_by_name() {
    let dir = TestDir::new();
    build_32_bit_program(&dir);
    let printed = dir.run_expecting(2, "rebattle run ./old idle -o game.rbl");
    printed
        .assert_printed("./old is a 32-bit program")
        .assert_printed("--trust");
}

#[test]
fn a_32_bit_program_behind_a_wrapper_is_refused_by_name() {
    let dir = TestDir::new();
    build_32_bit_program(&dir);
    dir.write_script("wrapper", "./old\nsleep 100");
    dir.run_expecting(2, "rebattle run wrapper idle -o game.rbl")
        .assert_printed("/old is a 32-bit program");
}
