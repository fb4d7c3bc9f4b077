//! This module keeps a robot's CPU allowance in competition mode.

use rebattle_engine::Rules;

/// This says how a robot stands with its allowance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AllowanceStatus {
    Fine,
    /// The robot is due a warning, which it gets once for each extra allowance.
    RunningOut {
        seconds_left: f64,
    },
    Overrun,
}

/// This is one robot's CPU allowance. All times are in seconds.
#[derive(Debug, Default)]
pub(crate) struct Allowance {
    /// This is the game time that the robot has been alive for.
    pub time_played: f64,
    /// This counts the extra allowances that it has begun.
    extras: u64,
    /// The present allowance must last until this game time. The first may go as fast as the robot likes.
    must_last_until: f64,
    has_warned: bool,
}

impl Allowance {
    /// Judges the CPU time that the robot has used in all, and grants the extra allowances that it may have.
    pub fn charge(&mut self, cpu_used: f64, rules: &Rules) -> AllowanceStatus {
        loop {
            let seconds_left = rules.cpu_start + self.extras as f64 * rules.cpu_extra - cpu_used;
            let is_early = self.time_played < self.must_last_until;
            if seconds_left >= 0.0 {
                let is_low = seconds_left <= (1.0 - rules.cpu_warning) * rules.cpu_extra;
                if is_early && is_low && !self.has_warned {
                    self.has_warned = true;
                    return AllowanceStatus::RunningOut { seconds_left };
                }
                return AllowanceStatus::Fine;
            }
            if is_early {
                return AllowanceStatus::Overrun;
            }
            self.begin_extra(rules);
        }
    }

    fn begin_extra(&mut self, rules: &Rules) {
        self.extras += 1;
        self.must_last_until = self.time_played + rules.cpu_period;
        self.has_warned = false;
    }
}

#[cfg(test)]
mod tests {
    use super::AllowanceStatus::{Fine, Overrun, RunningOut};
    use super::*;

    fn charge_at(allowance: &mut Allowance, time_played: f64, cpu_used: f64) -> AllowanceStatus {
        allowance.time_played = time_played;
        allowance.charge(cpu_used, &Rules::default())
    }

    #[test]
    fn an_extra_allowance_that_goes_early_brings_one_warning_and_then_an_overrun() {
        let mut allowance = Allowance::default();
        assert_eq!(charge_at(&mut allowance, 1.0, 4.9), Fine);
        assert_eq!(charge_at(&mut allowance, 2.0, 5.1), Fine);
        assert_eq!(
            charge_at(&mut allowance, 9.0, 7.375),
            RunningOut { seconds_left: 0.125 }
        );
        assert_eq!(charge_at(&mut allowance, 10.0, 7.4), Fine);
        assert_eq!(charge_at(&mut allowance, 11.0, 7.6), Overrun);
    }

    #[test]
    fn an_extra_allowance_that_lasts_its_period_is_followed_by_one_that_must_too() {
        let mut allowance = Allowance::default();
        assert_eq!(charge_at(&mut allowance, 2.0, 5.1), Fine);
        assert_eq!(charge_at(&mut allowance, 62.0, 7.4), Fine);
        assert_eq!(charge_at(&mut allowance, 63.0, 7.6), Fine);
        assert_eq!(charge_at(&mut allowance, 70.0, 10.1), Overrun);
    }
}
