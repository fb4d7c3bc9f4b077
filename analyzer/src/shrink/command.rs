//! Running the user's command on a log.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::{Failure, ShrinkObserver};
use crate::Result;

/// In a word of the command, this stands for the log.
const PLACEHOLDER: &str = "{}";

// The pause between looks at a running command grows from the first of these to the second.
const FIRST_PAUSE: Duration = Duration::from_micros(200);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

pub(super) fn has_placeholder(words: &[OsString]) -> bool {
    words.iter().any(|word| word.to_string_lossy().contains(PLACEHOLDER))
}

/// Runs the command on a log, and returns how it fails. A run that the observer cuts short counts as no failure.
pub(super) fn run_on(log: &Path, words: &[OsString], observer: &mut dyn ShrinkObserver) -> Result<Option<Failure>> {
    let mut child = spawn(log, words)?;
    let mut pause = FIRST_PAUSE;
    while observer.keep_going() {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(None),
            Some(status) => return Ok(Some(Failure::Status(status))),
            None => std::thread::sleep(pause),
        }
        pause = (pause * 5 / 4).min(LONGEST_PAUSE);
    }
    // The command may have ended since the last look, which is no error.
    _ = rebattle_host::kill_process_group(child.id() as i32);
    child.wait()?;
    Ok(None)
}

/// Starts the command in a process group of its own, so that whatever it starts can be killed with it.
fn spawn(log: &Path, words: &[OsString]) -> Result<Child> {
    let (program, arguments) = words.split_first().expect("some word has the placeholder");
    let child = Command::new(fill_in(program, log))
        .args(arguments.iter().map(|argument| fill_in(argument, log)))
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()
        .map_err(rebattle_recorder::Error::io(program.as_ref()))?;
    Ok(child)
}

/// Returns a word with the log's path in place of each placeholder. A word that is not UTF-8 is left as it is.
fn fill_in(word: &OsString, log: &Path) -> OsString {
    match word.to_str() {
        Some(text) => text.replace(PLACEHOLDER, &log.to_string_lossy()).into(),
        None => word.clone(),
    }
}
