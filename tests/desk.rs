//! An empty folder with the program on its `PATH`.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use rebattle_log::Log;
use serde_json::Value;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Desk(tempfile::TempDir);

/// What a command printed.
#[derive(Debug)]
pub struct Printed {
    pub out: String,
    pub err: String,
}

impl Printed {
    #[track_caller]
    pub fn says(&self, text: &str) -> &Printed {
        assert!(
            self.out.contains(text) || self.err.contains(text),
            "expected {text:?} in:\n{}\n{}",
            self.out,
            self.err
        );
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

static SUBJECT: LazyLock<PathBuf> = LazyLock::new(|| {
    // Test processes may run side by side, so each builds its own and moves it into place.
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("subject");
    let own = program.with_extension(std::process::id().to_string());
    assert!(
        Command::new("cc")
            .args(["-O1", "-pthread", &format!("{ROOT}/tests/robots/subject.c"), "-o"])
            .arg(&own)
            .status()
            .unwrap()
            .success()
    );
    std::fs::rename(own, &program).unwrap();
    program
});

impl Desk {
    pub fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn log(&self, name: &str) -> Log {
        Log::open(&self.path(name)).unwrap()
    }

    /// Returns every file in and below the folder, with its contents. Links to files are followed.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let mut files = BTreeMap::new();
        let mut folders = vec![self.0.path().to_owned()];
        while let Some(folder) = folders.pop() {
            for entry in std::fs::read_dir(folder).unwrap() {
                let path = entry.unwrap().path();
                if path.is_dir() {
                    folders.push(path);
                } else {
                    let name = path.strip_prefix(self.0.path()).unwrap().to_string_lossy().into_owned();
                    files.insert(name, std::fs::read(&path).unwrap_or_default());
                }
            }
        }
        files
    }

    /// Lists the names of the files in and below the folder.
    pub fn names(&self) -> Vec<String> {
        self.files().into_keys().collect()
    }

    /// Writes a shell script. A shell does the writing: a file that this process had open while another test forked
    /// could not be executed.
    pub fn script(&self, name: &str, body: &str) {
        self.write("script.txt", format!("#!/bin/sh\n{body}\n"));
        self.ok(&format!("cp script.txt '{name}'"));
        std::fs::set_permissions(self.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }

    /// Makes `WAY.robot`, which is `tests/robots/subject.c` behaving in that way.
    pub fn subject(&self, way: &str) -> String {
        self.script(&format!("{way}.robot"), &format!("exec '{}' {way}", SUBJECT.display()));
        format!("{way}.robot")
    }

    fn shell(&self, line: &str) -> Command {
        let (mut shell, program) = (Command::new("sh"), Path::new(env!("CARGO_BIN_EXE_rebattle")));
        shell
            .args(["-c", line])
            .current_dir(self.0.path())
            .env_remove("CI")
            .env("HOME", self.0.path())
            .env("ROOT", ROOT);
        shell
            .env(
                "PATH",
                format!(
                    "{}:{}",
                    program.with_file_name("").display(),
                    std::env::var("PATH").unwrap()
                ),
            )
            .stdin(Stdio::null());
        shell
    }

    /// Runs a line of shell, which must end with this status.
    #[track_caller]
    pub fn exits(&self, status: i32, line: &str) -> Printed {
        let output = self.shell(line).output().unwrap();
        let printed = Printed {
            out: String::from_utf8_lossy(&output.stdout).into(),
            err: String::from_utf8_lossy(&output.stderr).into(),
        };
        assert_eq!(
            output.status.code(),
            Some(status),
            "{line}\n{:.2000}\n{:.2000}",
            printed.out,
            printed.err
        );
        printed
    }

    /// Runs a line of shell, and returns its exit status, whatever that is.
    pub fn status_of(&self, line: &str) -> Option<i32> {
        self.shell(line).output().unwrap().status.code()
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Printed {
        self.exits(0, line)
    }

    /// Starts a command in the background.
    pub fn start(&self, line: &str) -> Child {
        self.shell(&format!("exec {line}"))
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    /// How many processes work in this folder.
    pub fn processes(&self) -> usize {
        let here = self.0.path().canonicalize().unwrap();
        std::fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter(|entry| entry.path().join("cwd").read_link().is_ok_and(|it| it == here))
            .count()
    }
}

/// Waits for something that must come, however busy the machine is.
#[track_caller]
pub fn eventually(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(60), "never came: {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

pub fn signal(child: &Child, signal: nix::sys::signal::Signal) {
    nix::sys::signal::kill(nix::unistd::Pid::from_raw(child.id() as i32), signal).unwrap();
}
