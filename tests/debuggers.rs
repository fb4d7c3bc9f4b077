//! The manual's recipes for pdb and gdb, typed at a pseudo-terminal. A debugger that is not installed is passed over.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::sync::{Arc, Mutex};

use nix::pty::openpty;

use crate::test_dir::{TestDir, paths_in, wait_until};

const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";

/// This is a command that runs at a terminal of its own.
struct Terminal {
    command: Child,
    keyboard: File,
    /// The terminal has shown this since the last text that was awaited.
    screen: Arc<Mutex<String>>,
}

impl Terminal {
    fn open(dir: &TestDir, line: &str) -> Terminal {
        let pty = openpty(None, None).unwrap();
        let mut shell = dir.shell(&format!("TERM=dumb exec setsid --ctty {line}"));
        shell.stdin(pty.slave.try_clone().unwrap());
        shell.stdout(pty.slave.try_clone().unwrap());
        let command = shell.stderr(pty.slave).spawn().unwrap();

        let mut output = File::from(pty.master.try_clone().unwrap());
        let screen = Arc::new(Mutex::new(String::new()));
        let shown = screen.clone();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = output.read(&mut bytes) {
                let text = String::from_utf8_lossy(&bytes[..count]);
                // This is seen only if the test fails.
                print!("{text}");
                shown.lock().unwrap().push_str(&text);
            }
        });
        Terminal {
            command,
            keyboard: pty.master.into(),
            screen,
        }
    }

    /// Waits until some text is shown, and returns what came before it.
    #[track_caller]
    fn await_text(&mut self, text: &str) -> String {
        wait_until(text, || self.screen.lock().unwrap().contains(text));
        let mut screen = self.screen.lock().unwrap();
        let (before, after) = screen.split_once(text).unwrap();
        let before = before.to_owned();
        *screen = after.to_owned();
        before
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// Types a command, and checks what is shown before the next prompt.
    #[track_caller]
    fn ask(&mut self, command: &str, expected: &str, prompt: &str) {
        self.press(&format!("{command}\n"));
        let answer = self.await_text(prompt);
        assert!(answer.contains(expected), "{command}: {answer}");
    }

    fn exit_status(mut self) -> Option<i32> {
        self.command.wait().unwrap().code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        _ = self.command.kill();
        _ = self.command.wait();
    }
}

const PDB: &str = "(Pdb) ";
const PYTHON_ROBOT: &str = r#"import random, sys, time
print("RobotOption 3 0", flush=True)
games = 0
for line in sys.stdin:
    words = line.split()
    if words[0] == "Initialize":
        print("Name Snake\nColour 1 2")
    if words[0] == "GameStarts":
        games += 1
    if words[0] == "Info":
        now = float(words[1])
        print("Accelerate", random.random(), "\nPrint", round(time.monotonic(), 2))
        pass  # An edit goes here.
    sys.stdout.flush()
"#;

/// Makes `bot.py` and `game.rbl`, which has two of its games. Then puts a statement in the robot.
fn dir_with_python_robot(statement: &str) -> Option<TestDir> {
    let dir = TestDir::new();
    if !dir.has_command("python3") {
        return None;
    }
    dir.write("bot.py", PYTHON_ROBOT);
    dir.run("rebattle run 'python3 bot.py' idle --games 2 --set timeout=3 --seed 1 -o game.rbl");
    dir.write("bot.py", PYTHON_ROBOT.replace("pass", statement));
    Some(dir)
}

fn rerun_in_pdb(dir: &TestDir, options: &str) -> Terminal {
    Terminal::open(
        dir,
        &format!("rebattle rerun game.rbl --robot 1 --pdb {options} -- python3 bot.py"),
    )
}

#[test]
fn pdb_steps_a_confined_robot_at_the_chosen_tick_and_changes_nothing() {
    let Some(dir) = dir_with_python_robot("pass") else {
        return;
    };
    let mut terminal = rerun_in_pdb(&dir, "--game 2 --pause-at 41");
    terminal.await_text("paused before game 2, tick 41");
    assert!(terminal.await_text(PDB).contains("-> words = line.split()"));
    terminal.ask("p games, now, line.split()[0]", "(2, 1.95, 'Radar')", PDB);
    terminal.ask("next", "-> if words[0] == \"Initialize\":", PDB);
    terminal.ask("tbreak bot.py:12", "bot.py:12", PDB);
    terminal.ask("continue", "-> print(\"Accelerate\"", PDB);
    terminal.ask("interact", "not available", PDB);
    terminal.press("clear\n");
    terminal.await_text("Clear all breaks? ");
    terminal.ask("y", "", PDB);
    terminal.ask("print(now)", "2.0", PDB);
    terminal.ask("import socket; socket.socket()", "PermissionError", PDB);
    terminal.ask("print(chr(27) + '[2J')", r"\u{1b}[2J", PDB);
    terminal.press("continue\n");
    terminal.await_text("no difference in 120 ticks");
    assert_eq!(terminal.exit_status(), Some(0));
}

#[test]
fn pdb_stops_at_the_robots_own_breakpoints() {
    for statement in [
        "now == 1.5 and breakpoint()",
        "now == 1.5 and __import__('pdb').set_trace()",
    ] {
        let Some(dir) = dir_with_python_robot(statement) else {
            return;
        };
        let mut terminal = rerun_in_pdb(&dir, "");
        for game in [1, 2] {
            terminal.await_text(PDB);
            terminal.ask("p games, now", &format!("({game}, 1.5)"), PDB);
            terminal.press("c\n");
        }
        terminal.await_text("no difference in 120 ticks");

        dir.run_expecting(1, "rebattle rerun game.rbl --robot 1 -- python3 bot.py")
            .assert_printed("add --pdb");
    }
}

#[test]
fn pdb_stops_where_the_robot_crashes() {
    let Some(dir) = dir_with_python_robot("1 / (now - 2.5)") else {
        return;
    };
    let mut terminal = rerun_in_pdb(&dir, "");
    assert!(terminal.await_text(PDB).contains("ZeroDivisionError"));
    terminal.ask("p now", "2.5", PDB);
    terminal.press("c\n");
    terminal.await_text("exited with status 1 in game 1 at tick 51");
    assert_eq!(terminal.exit_status(), Some(1));
}

#[test]
fn pdb_works_for_a_trusted_robot_too() {
    let Some(dir) = dir_with_python_robot("pass") else {
        return;
    };
    let mut terminal = rerun_in_pdb(&dir, "--trust all --game 1 --pause-at 21");
    terminal.await_text(PDB);
    terminal.ask("tbreak 12", "bot.py:12", PDB);
    terminal.ask("continue", "-> print(", PDB);
    terminal.ask("p now", "1.0", PDB);
    terminal.press("q\n");
    terminal.await_text("the answers first differ");
}

#[test]
fn leaving_pdb_ends_the_rerun_and_leaves_nothing_behind() {
    let Some(dir) = dir_with_python_robot("pass") else {
        return;
    };
    for (keys, status) in [("quit\n", 0), (CTRL_D, 0), (CTRL_C, 130)] {
        let mut terminal = rerun_in_pdb(&dir, "--game 1 --pause-at 21");
        terminal.await_text(PDB);
        terminal.press(keys);
        terminal.await_text("no difference in 20 ticks");
        assert_eq!(terminal.exit_status(), Some(status));
        assert_eq!(dir.count_processes(), 0);
        assert!(paths_in(dir.temporary_folder()).is_empty());
    }
}

#[test]
fn gdb_steps_a_confined_robot_at_the_chosen_tick_and_changes_nothing() {
    const GDB: &str = "(gdb) ";

    let dir = TestDir::new();
    if !dir.has_command("gdb") {
        return;
    }
    dir.run("cc -g -o player $ROOT/tests/robots/player.c");
    dir.run("rebattle run './player gambler' idle --games 2 --set timeout=3 --seed 1 -o game.rbl");
    let mut rerun = Terminal::open(
        &dir,
        "rebattle rerun game.rbl --robot 1 --game 2 --pause-at 41 -- ./player gambler",
    );
    rerun.await_text("attach with `");
    let attach = rerun.await_text("`");

    let mut gdb = Terminal::open(&dir, &format!("{attach} -q -nx -iex 'set debuginfod enabled off'"));
    gdb.await_text(GDB);
    gdb.ask("tbreak answer_radar", "Temporary breakpoint 1", GDB);
    gdb.ask("continue", "Temporary breakpoint 1, answer_radar", GDB);
    // The robot has had 60 readings in game 1, and 39 before the one that it answers on tick 41.
    gdb.ask("print readings", "= 99", GDB);
    gdb.ask("next", "sightings += object == 0;", GDB);
    gdb.ask("print readings", "= 100", GDB);
    gdb.ask("detach", "detached", GDB);
    gdb.press("quit\n");

    rerun.await_text("no difference in 120 ticks");
    assert_eq!(rerun.exit_status(), Some(0));
}
