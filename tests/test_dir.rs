//! A temporary directory in which a test writes files and runs the program as a user would.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use rebattle_log::Log;
use serde_json::Value;

/// The root of the repository. Lines of shell have it as `$ROOT`.
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// This folder holds the programs of `tests/robots`, which are compiled on first use.
static ROBOT_PROGRAMS: LazyLock<PathBuf> = LazyLock::new(|| Path::new(env!("CARGO_TARGET_TMPDIR")).join("robots"));

/// A directory that starts empty and is removed when dropped. Lines of shell run in it with `rebattle` on their `PATH`.
pub struct TestDir {
    work: tempfile::TempDir,
    /// This holds the folders `home` and `tmp`, which those lines have as their `HOME` and `TMPDIR`.
    user: tempfile::TempDir,
}

impl TestDir {
    pub fn new() -> TestDir {
        let dir = TestDir {
            work: tempfile::tempdir().unwrap(),
            user: tempfile::tempdir().unwrap(),
        };
        fs::create_dir(dir.home()).unwrap();
        fs::create_dir(dir.temporary_folder()).unwrap();
        dir
    }

    pub fn home(&self) -> PathBuf {
        self.user.path().join("home")
    }

    pub fn temporary_folder(&self) -> PathBuf {
        self.user.path().join("tmp")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.work.path().join(name)
    }

    pub fn exists(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// Returns a file's size in bytes, or 0 if the file is not there yet.
    pub fn file_size(&self, name: &str) -> u64 {
        self.path(name).metadata().map_or(0, |metadata| metadata.len())
    }

    /// Writes a file, and creates any folders above it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Writes an executable shell script.
    pub fn write_script(&self, name: &str, body: &str) {
        // A child process makes the script. If this process had it open for writing while another test forked, it could
        // not be executed.
        self.write("script.txt", format!("#!/bin/sh\n{body}\n"));
        self.run(&format!("cp script.txt '{name}'"));
        fs::set_permissions(self.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// Writes `BEHAVIOUR.robot`, which runs `tests/robots/subject.c` with that behaviour, and returns its name.
    pub fn write_subject_robot(&self, behaviour: &str) -> String {
        self.write_c_robot(behaviour, "subject", behaviour)
    }

    /// Writes `NAME.robot`, which runs the program of `tests/robots/PROGRAM.c` with these arguments, and returns its name.
    pub fn write_c_robot(&self, name: &str, program: &str, arguments: &str) -> String {
        compile_robot(program);
        let name = format!("{name}.robot");
        self.write_script(&name, &format!("exec {program} {arguments}"));
        name
    }

    /// Copies the program of `tests/robots/NAME.c` into the directory, under that name.
    pub fn copy_c_program(&self, name: &str) {
        compile_robot(name);
        self.run(&format!("cp '{}' .", ROBOT_PROGRAMS.join(name).display()));
    }

    /// Whether a command is installed. If the variable `ALL_LANGUAGES` is set, as it is in `.ci/run`, it must be.
    pub fn has_command(&self, command: &str) -> bool {
        let is_installed = self.run_for_status(&format!("command -v {command}")) == Some(0);
        assert!(
            is_installed || std::env::var_os("ALL_LANGUAGES").is_none(),
            "{command} is missing"
        );
        is_installed
    }

    /// Lists what the first robot of `game.rbl` printed.
    pub fn prints(&self) -> Vec<Print> {
        let mut prints = Vec::new();
        for line in self.run("rebattle dump game.rbl --robot 1 --messages").json_lines() {
            if line["kind"] == "sent"
                && let Some(text) = line["text"].as_str().unwrap().strip_prefix("Print ")
            {
                let tick = line["tick"].as_u64().unwrap();
                prints.push(Print {
                    tick,
                    text: text.into(),
                });
            }
        }
        prints
    }

    /// Checks that the first robot of `game.rbl` printed each tick's time, as the input of the next tick.
    #[track_caller]
    pub fn assert_answers_on_time(&self, last_tick: u64) {
        let prints = self.prints();
        let found = Vec::from_iter(prints.iter().map(|print| print.tick));
        assert_eq!(found, Vec::from_iter(2..=last_tick), "{prints:?}");
        for print in prints {
            let time: f64 = print.text.split(' ').next().unwrap().parse().unwrap();
            assert_eq!(time, (print.tick - 1) as f64 / 20.0);
        }
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn read_text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn open_log(&self, name: &str) -> Log {
        Log::open(&self.path(name)).unwrap()
    }

    /// Returns the contents of every file in and below the directory, by name. Links to files are followed.
    pub fn read_all_files(&self) -> BTreeMap<String, Vec<u8>> {
        let mut files = BTreeMap::new();
        let mut folders = vec![self.work.path().to_owned()];
        while let Some(folder) = folders.pop() {
            for path in paths_in(folder) {
                if path.is_dir() {
                    folders.push(path);
                } else {
                    let name = path
                        .strip_prefix(self.work.path())
                        .unwrap()
                        .to_string_lossy()
                        .into_owned();
                    files.insert(name, fs::read(&path).unwrap_or_default());
                }
            }
        }
        files
    }

    /// Lists the files in and below the directory, in order of name.
    pub fn file_names(&self) -> Vec<String> {
        self.read_all_files().into_keys().collect()
    }

    /// Runs a line of shell, which must succeed.
    #[track_caller]
    pub fn run(&self, line: &str) -> Printed {
        self.run_expecting(0, line)
    }

    /// Runs a line of shell, which must exit with `status`.
    #[track_caller]
    pub fn run_expecting(&self, status: i32, line: &str) -> Printed {
        let output = self.shell(line).output().unwrap();
        let printed = Printed {
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
        };
        assert_eq!(
            output.status.code(),
            Some(status),
            "{line}\n{:.2000}\n{:.2000}",
            printed.stdout,
            printed.stderr
        );
        printed
    }

    /// Runs a line of shell and returns its exit status, or `None` if a signal ended it.
    pub fn run_for_status(&self, line: &str) -> Option<i32> {
        self.shell(line).output().unwrap().status.code()
    }

    /// Starts one command in the background, with its standard error piped.
    pub fn spawn(&self, line: &str) -> Child {
        self.shell(&format!("exec {line}"))
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    /// Counts the processes that work in this directory, or in a scratch folder of its user's.
    pub fn count_processes(&self) -> usize {
        let here = self.work.path().canonicalize().unwrap();
        let scratch = self.temporary_folder().canonicalize().unwrap();
        fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter(|process| {
                process
                    .path()
                    .join("cwd")
                    .read_link()
                    .is_ok_and(|cwd| cwd == here || cwd.starts_with(&scratch))
            })
            .count()
    }

    /// Returns the command that runs a line of shell here.
    pub fn shell(&self, line: &str) -> Command {
        let program_folder = Path::new(env!("CARGO_BIN_EXE_rebattle")).parent().unwrap();
        let search_path = format!(
            "{}:{}:{}",
            program_folder.display(),
            ROBOT_PROGRAMS.display(),
            std::env::var("PATH").unwrap()
        );
        let mut shell = Command::new("sh");
        shell
            .args(["-c", line])
            .current_dir(self.work.path())
            .env_remove("CI")
            .env("HOME", self.home())
            .env("TMPDIR", self.temporary_folder())
            .env("ROOT", ROOT)
            .env("PATH", search_path)
            .stdin(Stdio::null());
        shell
    }
}

/// This is the text of a robot's `Print`, and the tick whose input it was.
#[derive(Debug, PartialEq)]
pub struct Print {
    pub tick: u64,
    pub text: String,
}

/// The output of a line of shell.
#[derive(Debug)]
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Printed {
    /// Asserts that `text` is in the standard output or the standard error.
    #[track_caller]
    pub fn assert_printed(&self, text: &str) -> &Printed {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "expected {text:?} in:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// Parses the standard output as one JSON value.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Parses the standard output as a JSON array, such as a table of `stats`.
    pub fn json_rows(&self) -> Vec<Value> {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Parses each line of the standard output as a JSON value.
    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// Returns the report on the first log in the output of `verify --json`.
    pub fn first_report(&self) -> Value {
        self.json()["reports"][0].take()
    }
}

/// Asserts that a JSON object has every field of `expected`. It may have more, and 2 counts as equal to 2.0.
#[track_caller]
pub fn assert_fields(object: &Value, expected: Value) {
    for (key, wanted) in expected.as_object().unwrap() {
        let found = &object[key];
        let is_same_number = wanted.is_number() && found.as_f64() == wanted.as_f64();
        assert!(
            found == wanted || is_same_number,
            "{key}: expected {wanted} in {object}"
        );
    }
}

/// Lists a folder's entries, in no particular order.
pub fn paths_in(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

/// Waits for a condition that must come true. The time limit is long enough for a very busy machine.
#[track_caller]
pub fn wait_until(description: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "never came: {description}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

pub fn send_signal(child: &Child, signal: Signal) {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
}

/// Kills a child with `SIGKILL`, and waits until it is gone.
pub fn kill_and_wait(mut child: Child) {
    child.kill().unwrap();
    child.wait().unwrap();
}

/// Compiles `tests/robots/NAME.c`, unless that has been done since it last changed.
fn compile_robot(name: &str) {
    let source = Path::new(ROOT).join(format!("tests/robots/{name}.c"));
    let program = ROBOT_PROGRAMS.join(name);
    let changed = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    if changed(&program) > changed(&source) {
        return;
    }
    // Tests run side by side, so each builds its own copy and moves it into place.
    fs::create_dir_all(&*ROBOT_PROGRAMS).unwrap();
    let own_folder = tempfile::tempdir_in(&*ROBOT_PROGRAMS).unwrap();
    let own_copy = own_folder.path().join(name);
    let status = Command::new("cc")
        .args(["-O1", "-pthread"])
        .arg(source)
        .arg("-o")
        .arg(&own_copy)
        .status()
        .unwrap();
    assert!(status.success());
    fs::rename(own_copy, program).unwrap();
}
