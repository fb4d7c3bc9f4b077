//! This module lets the user talk to pdb inside a Python robot, confined or not.
//!
//! The robot never gets the user's terminal, with which it could type commands as the user. It gets a folder instead.
//! There, `sitecustomize.py` has pdb append to the file `output`, and read from the named pipe `commands`.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use nix::sys::stat::Mode;

use crate::temporary::ScratchFolder;

/// This signal makes the robot stop at its next line. Any other program ignores it.
pub(crate) const PAUSE_SIGNAL: i32 = nix::libc::SIGURG;
/// At the end of the output, this asks for a line.
const REQUEST: char = '\0';

/// A console is where the user talks to a debugger.
pub trait Console: Send {
    /// Shows what the debugger has written. The text comes from the robot, so it must be escaped.
    fn show(&mut self, text: &str);
    /// Waits for the user's next line, and returns it without its end. `None` means that the user has left.
    fn read_line(&mut self) -> Option<String>;
}

/// This connects a console to pdb, in every process that one robot has.
pub(crate) struct PdbLink {
    folder: ScratchFolder,
    output: File,
    commands: File,
    console: Box<dyn Console>,
}

impl PdbLink {
    pub fn new(console: Box<dyn Console>) -> io::Result<PdbLink> {
        let folder = ScratchFolder::new()?;
        fs::write(folder.path().join("sitecustomize.py"), include_str!("sitecustomize.py"))?;
        let output = File::create_new(output_file(folder.path()))?;
        let pipe = folder.path().join("commands");
        nix::unistd::mkfifo(&pipe, Mode::S_IRUSR | Mode::S_IWUSR)?;
        // With both ends held here, opening the pipe never waits. A robot that doesn't read can't hold the host up.
        let mut options = File::options();
        options.read(true).write(true).custom_flags(nix::libc::O_NONBLOCK);
        Ok(PdbLink {
            commands: options.open(pipe)?,
            folder,
            output,
            console,
        })
    }

    /// Returns the folder that the robot must be given.
    pub fn folder(&self) -> io::Result<PathBuf> {
        self.folder.path().canonicalize()
    }

    /// Shows what pdb has written and, if it asks for a line, waits for the user's. Returns whether pdb has been given
    /// one, so that the robot has more to do.
    pub fn attend(&mut self) -> io::Result<bool> {
        let mut bytes = Vec::new();
        self.output.read_to_end(&mut bytes)?;
        if bytes.is_empty() {
            return Ok(false);
        }
        let text = String::from_utf8_lossy(&bytes);
        self.console.show(text.trim_end_matches(REQUEST));
        if text.ends_with(REQUEST)
            && let Some(line) = self.console.read_line()
        {
            self.commands.write_all(format!("{line}\n").as_bytes())?;
            return Ok(true);
        }
        Ok(false)
    }
}

/// Returns the one file in a link's folder that the robot may write to.
pub(crate) fn output_file(folder: &Path) -> PathBuf {
    folder.join("output")
}

/// Returns the value of `PYTHONPATH` with which Python finds a link's `sitecustomize.py` first.
pub(crate) fn python_path(folder: &Path) -> OsString {
    let mut path = OsString::from(folder);
    if let Some(users_path) = std::env::var_os("PYTHONPATH").filter(|path| !path.is_empty()) {
        path.push(":");
        path.push(users_path);
    }
    path
}
