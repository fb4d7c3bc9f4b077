//! This module keeps track of the finished logs that a stop would throw doubt on.
//!
//! A robot may catch a signal that is meant for the whole job, and exit as if by its own will before the signal has
//! reached the host. So a sequence in which a robot exited is played again if it ended shortly before a stop.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::{Error, Result};

/// A log stays suspect for this long after it was finished.
const SUSPECT_BEFORE_A_STOP: Duration = Duration::from_secs(3);

struct SuspectLog {
    path: PathBuf,
    finished: Instant,
}

/// These are the newest logs in which a robot exited.
#[derive(Default)]
pub(super) struct SuspectLogs {
    oldest_first: VecDeque<SuspectLog>,
}

impl SuspectLogs {
    /// Notes a log that has just been finished, and in which a robot exited.
    pub fn add(&mut self, path: &Path) {
        self.forget_old_ones();
        self.oldest_first.push_back(SuspectLog {
            path: path.to_owned(),
            finished: Instant::now(),
        });
    }

    /// Removes the logs that are still suspect from the disk, so that their sequences are played again.
    pub fn remove_files(mut self) -> Result<()> {
        self.forget_old_ones();
        for log in &self.oldest_first {
            fs::remove_file(&log.path).map_err(Error::io(&log.path))?;
        }
        Ok(())
    }

    fn forget_old_ones(&mut self) {
        while let Some(oldest) = self.oldest_first.front()
            && oldest.finished.elapsed() > SUSPECT_BEFORE_A_STOP
        {
            self.oldest_first.pop_front();
        }
    }
}
