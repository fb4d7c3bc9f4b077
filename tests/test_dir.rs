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

/// The path of `tests/robots/subject.c` once compiled, which happens on first use.
static SUBJECT_PROGRAM: LazyLock<PathBuf> = LazyLock::new(compile_subject);

/// A directory that starts empty and is removed when dropped. Lines of shell run in it with `rebattle` on their `PATH`.
pub struct TestDir(tempfile::TempDir);

impl TestDir {
    pub fn new() -> TestDir {
        TestDir(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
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
        let name = format!("{behaviour}.robot");
        self.write_script(&name, &format!("exec '{}' {behaviour}", SUBJECT_PROGRAM.display()));
        name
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
        let mut folders = vec![self.0.path().to_owned()];
        while let Some(folder) = folders.pop() {
            for path in paths_in(folder) {
                if path.is_dir() {
                    folders.push(path);
                } else {
                    let name = path.strip_prefix(self.0.path()).unwrap().to_string_lossy().into_owned();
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

    /// Counts the processes whose working directory this is.
    pub fn count_processes(&self) -> usize {
        let here = self.0.path().canonicalize().unwrap();
        fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter(|process| process.path().join("cwd").read_link().is_ok_and(|cwd| cwd == here))
            .count()
    }

    fn shell(&self, line: &str) -> Command {
        let program_folder = Path::new(env!("CARGO_BIN_EXE_rebattle")).parent().unwrap();
        let search_path = format!("{}:{}", program_folder.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell
            .args(["-c", line])
            .current_dir(self.0.path())
            .env_remove("CI")
            .env("HOME", self.0.path())
            .env("ROOT", ROOT)
            .env("PATH", search_path)
            .stdin(Stdio::null());
        shell
    }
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

fn compile_subject() -> PathBuf {
    // Test processes may run side by side, so each builds its own copy and moves it into place.
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("subject");
    let own_copy = program.with_extension(std::process::id().to_string());
    let status = Command::new("cc")
        .args(["-O1", "-pthread", &format!("{ROOT}/tests/robots/subject.c"), "-o"])
        .arg(&own_copy)
        .status()
        .unwrap();
    assert!(status.success());
    fs::rename(own_copy, &program).unwrap();
    program
}
