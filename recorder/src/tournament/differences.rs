//! Saying how a log's tournament differs from the one that is to be played.

use std::fmt::Display;

use rebattle_engine::{PHYSICS_VERSION, RULES};
use rebattle_host::Clock;
use rebattle_log::{Header, Log, PlayerEntry};

use super::Tournament;

#[derive(Default)]
struct Differences(Vec<String>);

impl Differences {
    fn compare<T: PartialEq + Display>(&mut self, what: &str, theirs: T, ours: T) {
        if theirs != ours {
            self.0.push(format!("{what}: {theirs} there, {ours} here"));
        }
    }
}

impl Tournament {
    /// Lists what a log's header shows to be different. It shows nothing of robots that play in other sequences.
    pub(super) fn differences_from(&self, log: &Log) -> Vec<String> {
        let header = &log.header;
        let setup = &self.setup;
        let Some(theirs) = header.tournament else {
            return vec!["it is no tournament's log".into()];
        };
        let mut found = Differences::default();
        found.compare("seed", header.seed, setup.seed);
        found.compare("sequences", theirs.sequences, self.schedule.sequences);
        found.compare("robots a sequence", header.robots.len(), self.schedule.per_sequence);
        // Who plays in a sequence depends on those three.
        if found.0.is_empty() {
            self.compare_robots(header, &mut found);
        }
        found.compare("games a sequence", header.last_game, setup.games);
        for rule in RULES {
            found.compare(rule.key, rule.show(&log.rules), rule.show(&setup.rules));
        }
        if header.robots.len() == self.schedule.per_sequence {
            self.compare_arenas(header, &mut found);
        }
        found.compare("full detail", header.full_detail, setup.full_detail);
        found.compare(
            "real-time clock",
            header.realtime,
            setup.hosting.clock == Clock::Realtime,
        );
        found.compare("competition mode", header.competition, setup.hosting.competition);
        found.compare("physics version", header.physics_version, PHYSICS_VERSION);
        found.0
    }

    fn compare_arenas(&self, header: &Header, found: &mut Differences) {
        let their_names = Vec::from_iter(header.arenas.iter().map(|arena| arena.name.as_str()));
        let our_names = Vec::from_iter(self.setup.venues.iter().map(|venue| venue.name.as_str()));
        if their_names != our_names {
            found.compare("arenas", their_names.join(" "), our_names.join(" "));
            return;
        }
        for (theirs, venue) in header.arenas.iter().zip(&self.setup.venues) {
            let ours = venue.entry(self.schedule.per_sequence);
            if theirs.text != ours.text {
                found.0.push(format!("the arena {} has changed", ours.name));
            } else if *theirs != ours {
                found.0.push(format!("the arena {} has other starts", ours.name));
            }
        }
    }

    fn compare_robots(&self, header: &Header, found: &mut Differences) {
        let scheduled = self.schedule.robots_of(header.sequence, self.setup.seed);
        for ((number, theirs), entrant) in (1..).zip(&header.robots).zip(scheduled) {
            let ours = &self.versions[entrant].entry;
            match &theirs.player {
                Some(player) if name_of(player) != name_of(ours) => {
                    found.compare(&format!("robot {number}"), name_of(player), name_of(ours));
                }
                Some(player) if player != ours => found.0.push(format!("the robot {} has changed", name_of(ours))),
                _ => {}
            }
            // Equal labels are numbered in a log.
            if let Some(label) = &self.entrants[entrant].label
                && !theirs.label.starts_with(&format!("{label}("))
            {
                found.compare(&format!("robot {number}'s label"), &theirs.label, label);
            }
        }
    }
}

fn name_of(player: &PlayerEntry) -> &str {
    match player {
        PlayerEntry::BuiltIn { name } => name,
        PlayerEntry::Program { file, .. } => file,
    }
}
