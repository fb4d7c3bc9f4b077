//! This module starts each robot once before a tournament, to hear its name and colours. That way it has the same
//! ones in every sequence.

use std::sync::atomic::{AtomicBool, Ordering};

use rebattle_robots::{Identity, Introduction};

use crate::live::{KillPolicy, Lineup};
use crate::sequence::identify;
use crate::{Entrant, Error, Result, Setup};

/// At most this many robots are started together, or fewer if the rules say so.
const ROBOTS_AT_ONCE: usize = 120;

/// Returns each entrant's identity. It fails with [`Error::Stopped`] if `stop` is set meanwhile.
pub(super) fn roll_call(entrants: &[Entrant], setup: &Setup, stop: &AtomicBool) -> Result<Vec<Identity>> {
    let group_size = ROBOTS_AT_ONCE.min(setup.rules.max_robots as usize);
    let mut introductions = Vec::new();
    for group in entrants.chunks(group_size) {
        introductions.extend(hear_introductions(group, setup, stop)?);
    }
    Ok(identify(entrants.iter(), introductions))
}

fn hear_introductions(group: &[Entrant], setup: &Setup, stop: &AtomicBool) -> Result<Vec<Introduction>> {
    let mut check_for_a_stop = || {
        if stop.load(Ordering::Relaxed) {
            Err(Error::Stopped)
        } else {
            Ok(())
        }
    };
    // A robot that dies of a signal may have been killed from outside, so the group is started again. If it dies so a
    // second time, that counts as its own doing.
    let mut killed_before = Vec::new();
    loop {
        let seats = group.iter().map(|entrant| entrant.player.clone().into()).collect();
        let policy = KillPolicy::HaltUnless(killed_before.clone());
        let mut lineup = Lineup::new(seats, |_| setup.seed, &setup.rules, setup.hosting.clone(), policy);
        match lineup.start_up(|_| None, &mut check_for_a_stop) {
            Ok(introductions) => {
                lineup.dismiss(&[]);
                return Ok(introductions);
            }
            Err(Error::RobotKilled { robot }) => killed_before.push(robot),
            Err(error) => return Err(error),
        }
    }
}
