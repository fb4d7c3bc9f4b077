//! CPU allowances in competition mode.

use rebattle_engine::Rules;

/// How a robot stands with its allowance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Standing {
    Fine,
    /// It has so many seconds of CPU time left.
    RunningOut {
        left: f64,
    },
    Overrun,
}

/// One robot's CPU allowance. All times are seconds.
#[derive(Debug, Default)]
pub(crate) struct Allowance {
    /// Game time that the robot has been alive for.
    pub played: f64,
    /// How many extra allowances it has begun.
    extras: u64,
    /// The game time until which the present one must last. The first may go as fast as it likes.
    due: f64,
    warned: bool,
}

impl Allowance {
    pub fn charge(&mut self, cpu_used: f64, rules: &Rules) -> Standing {
        loop {
            let left = rules.cpu_start + self.extras as f64 * rules.cpu_extra - cpu_used;
            let is_early = self.played < self.due;
            if left >= 0.0 {
                let is_low = is_early && left <= (1.0 - rules.cpu_warning) * rules.cpu_extra;
                return if is_low && !std::mem::replace(&mut self.warned, true) {
                    Standing::RunningOut { left }
                } else {
                    Standing::Fine
                };
            }
            if is_early {
                return Standing::Overrun;
            }
            (self.extras, self.due, self.warned) = (self.extras + 1, self.played + rules.cpu_period, false);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Standing::*;
    use super::*;

    fn standings(steps: &[(f64, f64)]) -> Vec<Standing> {
        let mut allowance = Allowance::default();
        let charge = |&(played, cpu): &(f64, f64)| {
            allowance.played = played;
            allowance.charge(cpu, &Rules::default())
        };
        steps.iter().map(charge).collect()
    }

    #[test]
    fn an_extra_allowance_must_last_its_period() {
        assert_eq!(
            standings(&[(1.0, 4.9), (2.0, 5.1), (9.0, 7.375), (10.0, 7.4), (11.0, 7.6)]),
            [Fine, Fine, RunningOut { left: 0.125 }, Fine, Overrun]
        );
        assert_eq!(standings(&[(2.0, 5.1), (62.0, 7.4), (63.0, 7.6), (70.0, 10.1)]), [Fine, Fine, Fine, Overrun]);
    }
}
