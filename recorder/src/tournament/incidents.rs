//! This module gathers what robots did wrong over a whole tournament, so that the user hears of each thing once.

use std::fmt;

use crate::Incident;

/// This is a robot's first incident of one kind in a tournament. Its count covers all the sequences.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TournamentIncident {
    /// It first happened in this sequence.
    pub sequence: u32,
    /// This says what happened, and when in that sequence.
    pub incident: Incident,
}

impl fmt::Display for TournamentIncident {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} of sequence {}", self.incident, self.sequence)
    }
}

#[derive(Default)]
pub(super) struct TournamentIncidents {
    list: Vec<TournamentIncident>,
}

impl TournamentIncidents {
    /// Takes in an incident of a sequence. Sequences may come in any order.
    pub fn add(&mut self, sequence: u32, incident: Incident) {
        let known = self
            .list
            .iter_mut()
            .find(|known| known.incident.robot == incident.robot && known.incident.kind == incident.kind);
        let Some(known) = known else {
            self.list.push(TournamentIncident { sequence, incident });
            return;
        };
        let total = known.incident.count + incident.count;
        if sequence < known.sequence {
            *known = TournamentIncident { sequence, incident };
        }
        known.incident.count = total;
    }

    /// Returns the incidents, in the order in which they first happened.
    pub fn into_sorted(mut self) -> Vec<TournamentIncident> {
        self.list.sort_by_key(|known| (known.sequence, known.incident.first));
        self.list
    }
}
