//! Waiting for robots, and deciding whether what came of it may go into a game. Only a robot's own act is a forfeit.

use std::time::{Duration, Instant};

use rebattle_engine::RobotId;
use rebattle_host::{Host, HostError};

use crate::{Error, Result};

/// A service manager signals the processes of a job one by one, and may reach the host this long after a robot.
const STOP_DELAY: Duration = Duration::from_millis(500);
/// This is the time between two looks for a stop during that delay.
const STOP_POLL: Duration = Duration::from_millis(5);

/// This is called often while robots are waited for. It does what can't wait, such as saving the log, and fails with
/// [`Error::Stopped`] if play is to stop.
pub(crate) type KeepGoing<'a> = &'a mut dyn FnMut() -> Result<()>;

/// Asks a caller's `keep_going`, and fails with [`Error::Stopped`] if play is to stop.
pub(crate) fn check_for_a_stop(keep_going: &mut dyn FnMut() -> bool) -> Result<()> {
    if keep_going() { Ok(()) } else { Err(Error::Stopped) }
}

/// This says what is done when a robot dies of a signal that someone else may have sent.
#[derive(Clone, Debug)]
pub(crate) enum KillPolicy {
    /// The robot forfeits, unless the host is told to stop at about the same time.
    Forfeit,
    /// Play halts with [`Error::RobotKilled`], so that the sequence can be played again. The listed robots have died
    /// so before, and are taken to kill themselves: they forfeit.
    HaltUnless(Vec<RobotId>),
}

/// A referee holds the host, and is the one way to wait for its robots.
pub(super) struct Referee {
    pub host: Host,
    /// Whether any robot's process has ended.
    pub has_seen_an_exit: bool,
    halts_on_a_kill: bool,
    self_killers: Vec<RobotId>,
}

impl Referee {
    pub fn new(host: Host, policy: KillPolicy) -> Referee {
        let mut referee = Referee {
            host,
            has_seen_an_exit: false,
            halts_on_a_kill: false,
            self_killers: Vec::new(),
        };
        if let KillPolicy::HaltUnless(self_killers) = policy {
            referee.halts_on_a_kill = true;
            referee.self_killers = self_killers;
        }
        referee
    }

    /// Has the host wait for robots. The host's batches may be played only if this succeeds.
    #[inline]
    pub fn wait<T>(
        &mut self,
        keep_going: KeepGoing,
        wait: impl FnOnce(&mut Host, &mut dyn FnMut() -> bool) -> Result<T, HostError>,
    ) -> Result<T> {
        let mut halt = None;
        let outcome = wait(&mut self.host, &mut || {
            if halt.is_none() {
                halt = keep_going().err();
            }
            halt.is_none()
        });
        if let Some(halt) = halt {
            return Err(halt);
        }
        let answer = outcome?;
        if !self.host.exits().is_empty() {
            self.judge_exits(keep_going)?;
        }
        Ok(answer)
    }

    #[cold]
    fn judge_exits(&mut self, keep_going: KeepGoing) -> Result<()> {
        self.has_seen_an_exit = true;
        // Whatever stops the host may have reached the robots too.
        keep_going()?;
        let mut stop_is_awaited_until = Instant::now();
        for exit in self.host.exits() {
            if exit.may_be_from_outside && !self.self_killers.contains(&exit.robot) {
                if self.halts_on_a_kill {
                    return Err(Error::RobotKilled { robot: exit.robot });
                }
                self.self_killers.push(exit.robot);
                stop_is_awaited_until = Instant::now() + STOP_DELAY;
            }
        }
        while Instant::now() < stop_is_awaited_until {
            std::thread::sleep(STOP_POLL);
            keep_going()?;
        }
        Ok(())
    }
}
