//! This module holds a log's header against the tournament that is to be played, to say how they differ.

use std::fmt::Display;

use rebattle_engine::{PHYSICS_VERSION, RULES};
use rebattle_host::Clock;
use rebattle_log::{Header, Log, PlayerEntry};

use super::Tournament;
use super::difference::{TournamentDifference, TournamentSetting as Setting};
use crate::files::RECORDED;

/// Lists what a log's header shows to be different. It shows nothing of robots that play in other sequences.
pub(super) fn differences(log: &Log, tournament: &Tournament) -> Vec<TournamentDifference> {
    let header = &log.header;
    let Some(recorded) = header.tournament else {
        return vec![TournamentDifference::NoTournament];
    };
    if log.format_version == 1 && tournament.schedule.leftovers() > 0 {
        return vec![TournamentDifference::OldDraw];
    }
    let setup = &tournament.setup;
    let schedule = tournament.schedule;
    let mut found = FoundDifferences::default();
    found.compare(Setting::Seed, header.seed, setup.seed);
    found.compare(Setting::Sequences, recorded.sequences, schedule.sequences);
    found.compare(Setting::RobotsPerSequence, header.robots.len(), schedule.per_sequence);
    // Who plays in a sequence depends on those three.
    if found.list.is_empty() {
        found.compare_robots(header, tournament);
    }
    found.compare(Setting::GamesPerSequence, header.last_game, setup.games);
    for rule in RULES {
        found.compare(Setting::Rule(rule.key), rule.show(&log.rules), rule.show(&setup.rules));
    }
    // A header has only the layouts for its own number of robots.
    if header.robots.len() == schedule.per_sequence {
        found.compare_arenas(header, tournament);
    }
    let is_realtime = setup.hosting.clock == Clock::Realtime;
    found.compare(Setting::FullDetail, header.full_detail, setup.full_detail);
    found.compare(Setting::RealtimeClock, header.realtime, is_realtime);
    found.compare(Setting::Competition, header.competition, setup.hosting.competition);
    found.compare(Setting::PhysicsVersion, header.physics_version, PHYSICS_VERSION);
    found.list
}

#[derive(Default)]
struct FoundDifferences {
    list: Vec<TournamentDifference>,
}

impl FoundDifferences {
    fn compare<T: PartialEq + Display>(&mut self, setting: Setting, there: T, here: T) {
        if there != here {
            self.list.push(TournamentDifference::Setting {
                setting,
                there: there.to_string(),
                here: here.to_string(),
            });
        }
    }

    fn compare_arenas(&mut self, header: &Header, tournament: &Tournament) {
        let venues = &tournament.setup.venues;
        let names_there = Vec::from_iter(header.arenas.iter().map(|arena| arena.name.as_str()));
        let names_here = Vec::from_iter(venues.iter().map(|venue| venue.name.as_str()));
        if names_there != names_here {
            self.compare(Setting::Arenas, names_there.join(" "), names_here.join(" "));
            return;
        }
        for (there, venue) in header.arenas.iter().zip(venues) {
            let here = venue.entry(tournament.schedule.per_sequence);
            if there.text != here.text {
                self.list.push(TournamentDifference::ArenaText { name: here.name });
            } else if *there != here {
                self.list.push(TournamentDifference::ArenaStarts { name: here.name });
            }
        }
    }

    fn compare_robots(&mut self, header: &Header, tournament: &Tournament) {
        let scheduled = tournament.draw.robots_of(header.sequence);
        for (index, (recorded, entrant)) in header.robots.iter().zip(scheduled).enumerate() {
            let number = index + 1;
            if let Some(player) = &recorded.player {
                self.compare_players(number, player, &tournament.versions[entrant].entry);
            }
            // Equal labels are numbered in a log.
            if let Some(label) = &tournament.entrants[entrant].label
                && !recorded.label.starts_with(&format!("{label}("))
            {
                self.compare(Setting::Label(number), &recorded.label, label);
            }
        }
    }

    fn compare_players(&mut self, number: usize, there: &PlayerEntry, here: &PlayerEntry) {
        if name_of(there) != name_of(here) {
            self.compare(Setting::Robot(number), name_of(there), name_of(here));
        } else if is_trusted(there) != is_trusted(here) {
            self.compare(Setting::Trust(number), is_trusted(there), is_trusted(here));
        } else if there != here {
            let name = name_of(here);
            self.list.push(TournamentDifference::RobotVersion { name });
        }
    }
}

fn name_of(player: &PlayerEntry) -> String {
    match player {
        PlayerEntry::BuiltIn { name } => name.clone(),
        PlayerEntry::Program(program) => program.command_line(),
        PlayerEntry::Recorded => RECORDED.to_owned(),
    }
}

fn is_trusted(player: &PlayerEntry) -> bool {
    matches!(player, PlayerEntry::Program(program) if !program.is_confined)
}
