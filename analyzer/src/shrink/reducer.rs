//! The search: which candidates are tried, and in what order.

use rebattle_recorder::Scenario;

use super::Failure;
use super::edits::{ScenarioList, ScenarioSize, Trim};
use super::tester::Tester;
use crate::Result;

/// Makes a scenario smaller for as long as some edit keeps its failure, or until the observer says to stop.
pub(super) fn reduce(scenario: Scenario, failure: Failure, tester: &mut Tester) -> Result<Scenario> {
    let mut reducer = Reducer {
        best: scenario,
        failure,
        tester,
    };
    // One edit can make room for another that failed before, so all are tried again until none helps.
    loop {
        let size_before = ScenarioSize::of(&reducer.best);
        reducer.trim_ticks(Trim::End)?;
        reducer.trim_ticks(Trim::Start)?;
        for list in ScenarioList::ALL {
            reducer.drop_items(list)?;
        }
        if ScenarioSize::of(&reducer.best) == size_before {
            return Ok(reducer.best);
        }
    }
}

struct Reducer<'a, 'b> {
    /// This is the smallest scenario so far that has the failure.
    best: Scenario,
    failure: Failure,
    tester: &'a mut Tester<'b>,
}

impl Reducer<'_, '_> {
    /// Takes off as many ticks as it can. It tries all but one, then half as many, and so on.
    fn trim_ticks(&mut self, trim: Trim) -> Result<()> {
        let mut ticks = self.spare_ticks();
        while ticks > 0 && self.keep_going() {
            let is_adopted = match trim.apply(&self.best, ticks) {
                Some(candidate) => self.adopt_if_failing(candidate)?,
                None => false,
            };
            if !is_adopted {
                ticks /= 2;
            }
            ticks = ticks.min(self.spare_ticks());
        }
        Ok(())
    }

    /// Returns the most ticks that could be taken off the best scenario, which must keep one.
    fn spare_ticks(&self) -> u32 {
        ScenarioSize::of(&self.best).ticks.saturating_sub(1)
    }

    /// Drops as many of a list's items as it can. It tries all of them, then each half, and so on down to each one.
    fn drop_items(&mut self, list: ScenarioList) -> Result<()> {
        let mut run_length = list.count_in(&self.best);
        while run_length > 1 {
            self.drop_runs(list, run_length)?;
            run_length = run_length.div_ceil(2);
        }
        self.drop_runs(list, 1)
    }

    /// Goes through a list once, and tries to drop each run of this length.
    fn drop_runs(&mut self, list: ScenarioList, run_length: usize) -> Result<()> {
        let mut start = 0;
        while start < list.count_in(&self.best) && self.keep_going() {
            let end = list.count_in(&self.best).min(start + run_length);
            let candidate = list.without(&self.best, start..end);
            // If the run is dropped, the next one moves up to where it was.
            if !self.adopt_if_failing(candidate)? {
                start += run_length;
            }
        }
        Ok(())
    }

    /// Makes the candidate the best so far if it still has the failure, and returns whether it has.
    fn adopt_if_failing(&mut self, mut candidate: Scenario) -> Result<bool> {
        if candidate.start.robots.is_empty() || self.tester.test(&mut candidate)? != Some(self.failure) {
            return Ok(false);
        }
        self.best = candidate;
        Ok(true)
    }

    fn keep_going(&mut self) -> bool {
        self.tester.observer.show_best(&self.best);
        self.tester.observer.keep_going()
    }
}
