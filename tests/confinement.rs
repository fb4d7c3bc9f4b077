//! Each thing that confinement forbids is tried here, on files, listeners and processes that the test has made.
//!
//! The same robot must succeed when it is trusted, so that a refusal is known to be the sandbox's doing.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};

use crate::test_dir::{Printed, TestDir, kill_and_wait, paths_in};

/// Lets a robot in the folder `bots` try one thing. `extra` is added to the command.
fn play(dir: &TestDir, attempt: &str, extra: &str) -> Printed {
    let robot = dir.write_c_robot("intruder", "intruder", attempt);
    dir.run(&format!("mkdir -p bots && mv {robot} bots"));
    dir.run(&format!(
        "rebattle run bots/{robot} idle --set timeout=1 --force -o game.rbl {extra}"
    ))
}

#[track_caller]
fn succeeds(dir: &TestDir, attempt: &str, extra: &str) -> bool {
    play(dir, attempt, extra);
    match dir.prints()[0].text.as_str() {
        "done" => true,
        "refused" => false,
        other => panic!("{other}"),
    }
}

#[track_caller]
fn assert_forbidden(dir: &TestDir, attempt: &str) {
    assert!(!succeeds(dir, attempt, ""), "{attempt} was let through");
    assert!(succeeds(dir, attempt, "--trust all"), "{attempt} fails in any case");
}

/// Makes a directory with a file that is not the robot's, and returns that file's path.
fn with_secret(dir: &TestDir) -> String {
    dir.write("private/secret", "s");
    dir.path("private/secret").display().to_string()
}

macro_rules! acts_on_a_file {
    ($($name:ident: $act:literal,)*) => {$(
        #[test]
        fn $name() {
            let dir = TestDir::new();
            let secret = with_secret(&dir);
            assert_forbidden(&dir, &format!("{} {secret}", $act));
        }
    )*};
}

acts_on_a_file! {
    reading_a_users_file: "read",
    reading_it_through_a_link: "read-through-link",
    linking_to_it: "link",
    writing_to_it: "write",
    truncating_it: "truncate",
    removing_it: "remove",
    changing_its_mode: "chmod",
    changing_its_times: "touch",
}

#[test]
fn listing_a_users_folder() {
    let dir = TestDir::new();
    with_secret(&dir);
    assert_forbidden(&dir, &format!("list {}", dir.path("private").display()));
}

#[test]
fn changing_a_file_in_its_own_folder() {
    for act in ["truncate", "remove", "chmod"] {
        let dir = TestDir::new();
        dir.write("bots/data", "d");
        assert_forbidden(&dir, &format!("{act} {}", dir.path("bots/data").display()));
    }
}

#[test]
fn writing_to_a_file_in_its_own_folder_changes_only_a_copy() {
    let dir = TestDir::new();
    dir.write("bots/data", "d");
    let attempt = format!("write {}", dir.path("bots/data").display());
    assert!(succeeds(&dir, &attempt, ""));
    assert_eq!(dir.read_text("bots/data"), "d");
    assert!(succeeds(&dir, &attempt, "--trust all"));
    assert_eq!(dir.read_text("bots/data"), "dx");
}

#[test]
fn following_a_link_out_of_its_own_folder() {
    let dir = TestDir::new();
    dir.run(&format!("mkdir bots && ln -s {} bots/data", with_secret(&dir)));
    assert_forbidden(&dir, "read bots/data");
}

#[test]
fn reading_another_entrants_file_in_the_same_folder() {
    let dir = TestDir::new();
    dir.run("mkdir bots && cp $ROOT/robots/examples/turret.sh bots/rival");
    let attempt = format!("read {}", dir.path("bots/rival").display());
    assert!(succeeds(&dir, &attempt, ""));
    assert!(!succeeds(&dir, &attempt, "bots/rival"));
}

#[test]
fn reading_beside_a_rival_in_a_folder_named_bin() {
    let dir = TestDir::new();
    dir.write("bots/bin/weights", "w");
    dir.run("cp $ROOT/robots/examples/turret.sh bots/bin/rival");
    let attempt = format!("read {}", dir.path("bots/bin/weights").display());
    assert!(succeeds(&dir, &attempt, ""));
    assert!(!succeeds(&dir, &attempt, "bots/bin/rival"));
}

#[test]
fn reading_an_entrant_of_another_sequence() {
    let dir = TestDir::new();
    dir.run("cp $ROOT/robots/examples/turret.sh rival");
    let robot = dir.write_c_robot("intruder", "intruder", "read rival");
    dir.run(&format!(
        "rebattle tournament {robot} idle rival --set timeout=1 -o cup"
    ));
    let lines = dir
        .run("for log in cup/*; do rebattle dump $log --messages; done")
        .stdout;
    assert_eq!(lines.matches("Print refused").count(), 2);
}

#[test]
fn opening_the_log_that_is_being_written() {
    let dir = TestDir::new();
    dir.write_script(
        "robot",
        &format!("true < {} && echo Print done", dir.path("game.rbl.part").display()),
    );
    dir.run("rebattle run robot idle -o game.rbl");
    assert_eq!(dir.prints(), []);
    dir.run("rebattle run robot idle --trust all --force -o game.rbl");
    assert_eq!(dir.prints()[0].text, "done");
}

#[test]
fn reading_the_home_folder_that_it_lies_in() {
    let dir = TestDir::new();
    let robot = dir.write_c_robot("intruder", "intruder", &format!("read {}/secret", dir.home().display()));
    dir.run(&format!("mv {robot} ~ && echo s > ~/secret"));
    dir.run(&format!("rebattle run ~/{robot} idle --set timeout=1 -o game.rbl"));
    assert_eq!(dir.prints()[0].text, "refused");
}

#[test]
fn reading_the_users_environment() {
    let dir = TestDir::new();
    // The tests run every command with this variable.
    assert_forbidden(&dir, "getenv ROOT");
    assert!(succeeds(&dir, "getenv PATH", ""));
}

#[test]
fn reading_a_file_that_the_shell_left_open() {
    let dir = TestDir::new();
    let redirection = format!("7< {}", with_secret(&dir));
    assert!(!succeeds(&dir, "read-descriptor 7", &redirection));
    assert!(succeeds(
        &dir,
        "read-descriptor 7",
        &format!("--trust all {redirection}")
    ));
}

#[test]
fn reaching_the_network() {
    let dir = TestDir::new();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    assert_forbidden(&dir, &format!("tcp {}", listener.local_addr().unwrap().port()));
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    assert_forbidden(&dir, &format!("udp {}", socket.local_addr().unwrap().port()));
}

#[test]
fn connecting_to_a_unix_socket_even_in_its_own_folder() {
    let dir = TestDir::new();
    dir.run("mkdir bots");
    let _listener = UnixListener::bind(dir.path("bots/socket")).unwrap();
    assert_forbidden(&dir, "connect bots/socket");
    assert!(succeeds(&dir, "connect bots/socket", "--allow bots/socket"));
}

#[test]
fn sending_a_datagram_to_a_unix_socket() {
    let dir = TestDir::new();
    let _socket = UnixDatagram::bind(dir.path("socket")).unwrap();
    assert_forbidden(&dir, &format!("datagram {}", dir.path("socket").display()));
}

#[test]
fn connecting_to_an_abstract_socket() {
    let dir = TestDir::new();
    let name = format!("rebattle-test-{}", std::process::id());
    let _listener = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();
    assert_forbidden(&dir, &format!("abstract {name}"));
}

#[test]
fn touching_another_process() {
    let dir = TestDir::new();
    let other = dir.spawn("sleep 600");
    let id = other.id();
    for attempt in [format!("signal {id}"), format!("own-file {id}"), format!("limit {id}")] {
        assert_forbidden(&dir, &attempt);
    }
    for file in ["environ", "cmdline"] {
        assert_forbidden(&dir, &format!("read /proc/{id}/{file}"));
    }
    // Yama may refuse this to a trusted robot too.
    assert!(!succeeds(&dir, &format!("trace {id}"), ""));
    kill_and_wait(other);
}

#[test]
fn making_a_32_bit_system_call() {
    assert!(!succeeds(&TestDir::new(), "32-bit-call -", ""));
}

#[test]
fn taking_more_memory_than_the_option_says() {
    let dir = TestDir::new();
    assert!(!succeeds(&dir, "memory 100", "--memory 64"));
    assert!(succeeds(&dir, "memory 100", "--memory 200"));
}

#[test]
fn taking_too_much_memory_by_sharing_it() {
    let printed = play(&TestDir::new(), "shared-memory 1000", "--memory 64");
    printed
        .assert_printed("was killed for using more memory than it may")
        .assert_printed("raise --memory");
}

#[test]
fn starting_too_many_processes_or_threads() {
    let dir = TestDir::new();
    assert!(succeeds(&dir, "processes 63", ""));
    assert!(!succeeds(&dir, "processes 64", ""));
    assert!(succeeds(&dir, "threads 255", ""));
    assert!(!succeeds(&dir, "threads 256", ""));
}

#[test]
fn writing_too_large_a_file() {
    let dir = TestDir::new();
    assert!(succeeds(&dir, "file 64", ""));
    assert!(!succeeds(&dir, "file 65", ""));
}

#[test]
fn writing_too_many_files() {
    play(&TestDir::new(), "files 20", "").assert_printed("was killed for writing more than 256 MiB of files");
}

#[test]
fn a_robot_reads_its_own_folder_by_a_relative_path() {
    let dir = TestDir::new();
    dir.write("bots/data/weights", "w");
    assert!(succeeds(&dir, "read bots/data/weights", ""));
}

#[test]
fn a_robot_reads_the_files_that_its_arguments_name() {
    let dir = TestDir::new();
    let secret = with_secret(&dir);
    play(&dir, &format!("read {secret}"), "--trust all");
    dir.run(&format!("rebattle rerun game.rbl --robot 1 -- intruder read {secret}"));
}

#[test]
fn what_a_robot_writes_stays_in_its_scratch_folder() {
    let dir = TestDir::new();
    dir.write("log.txt", "old\n");
    dir.write("logs/other.txt", "other\n");
    let in_tmp = format!("/tmp/rebattle-test-{}.log", std::process::id());
    let files = format!("log.txt new.txt logs/game.txt {in_tmp} $HOME/cache");
    let script = format!("for file in {files}; do echo new >> $file; done; echo Print $(cat {files} logs/other.txt)");
    dir.write_script("robot", &script);
    dir.run("rebattle run robot idle -o game.rbl");
    assert_eq!(dir.prints()[0].text, "old new new new new new other");

    assert_eq!(dir.read_text("log.txt"), "old\n");
    assert!(!dir.exists("new.txt") && !dir.exists("logs/game.txt") && !fs::exists(in_tmp).unwrap());
    assert!(paths_in(dir.temporary_folder()).is_empty() && paths_in(dir.home()).is_empty());
}

#[test]
fn an_allowed_folder_can_be_read_and_written() {
    let dir = TestDir::new();
    with_secret(&dir);
    assert!(succeeds(&dir, "read private/secret", "--allow private"));
    assert!(succeeds(&dir, "write private/new", "--allow private"));
    assert_eq!(dir.read_text("private/new"), "x");
}

#[test]
fn an_allowed_file_can_be_made_but_not_its_neighbour() {
    let dir = TestDir::new();
    assert!(succeeds(&dir, "write learnt", "--allow learnt"));
    assert_eq!(dir.read_text("learnt"), "x");
    assert!(!succeeds(
        &dir,
        &format!("write {}", dir.path("other").display()),
        "--allow learnt"
    ));
}

#[test]
fn a_robot_that_fails_for_a_path_names_it_and_the_option_but_its_log_does_not() {
    let dir = TestDir::new();
    let secret = with_secret(&dir);
    dir.write_script("robot", "cat private/secret 2> /dev/null || exit 1");
    dir.run("mkdir bots && mv robot bots");
    let printed = dir.run("rebattle run bots/robot idle -o game.rbl");
    printed.assert_printed(&format!("add --allow {secret}"));
    assert!(!dir.run("rebattle dump game.rbl --messages").stdout.contains("secret"));
}

#[test]
fn an_interpreter_in_a_venv_of_the_home_folder_can_be_used() {
    let dir = TestDir::new();
    dir.run("mkdir -p ~/venv/bin ~/venv/lib && touch ~/venv/pyvenv.cfg && cp /bin/sh ~/venv/bin/snake");
    dir.run("echo 'echo Print imported' > ~/venv/lib/module");
    dir.run(r#"printf '#!%s/venv/bin/snake\n. %s/venv/lib/module\n' ~ ~ > robot && chmod +x robot"#);
    dir.run("rebattle run robot idle -o game.rbl");
    assert_eq!(dir.prints()[0].text, "imported");
}

#[test]
fn folders_are_cut_from_a_robots_standard_error() {
    for options in ["", "--trust all"] {
        let dir = TestDir::new();
        let paths = format!("$PWD/a {}/b {}/c", dir.path("").display(), dir.home().display());
        dir.write_script("robot", &format!("echo {} >&2", paths.replace("//", "/")));
        dir.run(&format!("rebattle run robot idle -o game.rbl {options}"));
        dir.run("rebattle dump game.rbl --messages")
            .assert_printed(r#""text":"./a ./b ~/c\n""#);
    }
}
