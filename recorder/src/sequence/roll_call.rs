//! This module starts each robot once before play, to hear its name and colours. That way it has the same ones in every
//! sequence of a tournament, and can be given its own seat in a rematch.

use rebattle_robots::{Applicant, Identity, Introduction, settle_identities};

use crate::live::{KillPolicy, Lineup, check_for_a_stop};
use crate::{Entrant, Error, Result, Setup};

/// At most this many robots are started together, or fewer if the rules say so.
const ROBOTS_AT_ONCE: usize = 120;

/// Returns each entrant's identity. It fails with [`Error::Stopped`] if `keep_going` returns false.
pub(crate) fn roll_call(
    entrants: &[Entrant],
    setup: &Setup,
    keep_going: &mut dyn FnMut() -> bool,
) -> Result<Vec<Identity>> {
    let group_size = ROBOTS_AT_ONCE.min(setup.rules.max_robots as usize);
    let mut introductions = Vec::new();
    for group in entrants.chunks(group_size) {
        introductions.extend(hear_introductions(group, setup, keep_going)?);
    }
    Ok(identify(entrants.iter(), introductions))
}

fn hear_introductions(
    group: &[Entrant],
    setup: &Setup,
    keep_going: &mut dyn FnMut() -> bool,
) -> Result<Vec<Introduction>> {
    // A robot that dies of a signal may have been killed from outside, so the group is started again. If it dies so a
    // second time, that counts as its own doing.
    let mut killed_before = Vec::new();
    loop {
        let seats = group.iter().map(|entrant| entrant.player.clone().into()).collect();
        let policy = KillPolicy::HaltUnless(killed_before.clone());
        let mut lineup = Lineup::new(seats, |_| setup.seed, &setup.rules, setup.hosting.clone(), policy);
        match lineup.start_up(1, |_| None, &mut || check_for_a_stop(keep_going)) {
            Ok(introductions) => {
                lineup.dismiss(&[]);
                return Ok(introductions);
            }
            Err(Error::RobotKilled { robot }) => killed_before.push(robot),
            Err(error) => return Err(error),
        }
    }
}

/// Settles who the entrants are, from their labels and from what they said of themselves.
pub(super) fn identify<'a>(
    entrants: impl Iterator<Item = &'a Entrant>,
    introductions: Vec<Introduction>,
) -> Vec<Identity> {
    let mut applicants = Vec::new();
    for (entrant, introduction) in entrants.zip(introductions) {
        applicants.push(Applicant {
            introduction,
            label: entrant.label.as_deref(),
            default_name: &entrant.stem,
        });
    }
    settle_identities(applicants)
}
