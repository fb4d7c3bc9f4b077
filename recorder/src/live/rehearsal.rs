//! Feeding live robots what their seats received in a log, so that they can play on from some tick of it.

use rebattle_engine::{Game, HostAct, Input, Message, RobotId, State};
use rebattle_log::{GameTick, Log, Replay, Selection, StateSource, Upcoming};

use super::following::announcements;
use super::incidents::IncidentKind;
use super::lineup::Lineup;
use super::referee::KeepGoing;
use super::start::rotation_reports_asked_for;
use crate::Result;

/// In a rehearsal, each live robot is told all that its seat was told, and is started whenever that seat's robot was.
/// Its answers are dropped until the branch, which is the first tick that is played live.
pub(crate) struct Rehearsal<'a> {
    lineup: &'a mut Lineup,
    /// The rehearsal begins with this tick, and the log has no gap from there to the branch.
    first_tick: GameTick,
    branch: GameTick,
    /// There is one for each robot.
    followers: Vec<Follower>,
}

/// This is what a rehearsal remembers of one robot.
#[derive(Clone, Default)]
struct Follower {
    /// The last tick sent these, and the robot has yet to see them.
    unanswered: Vec<Message>,
    /// Its start-up asked for these.
    rotation_reports: u32,
    /// Its process has ended in this way, where the recorded robot's did not.
    exit: Option<Input>,
}

impl<'a> Rehearsal<'a> {
    /// Takes robots that have not been started.
    pub fn new(lineup: &'a mut Lineup, first_tick: GameTick, branch: GameTick) -> Rehearsal<'a> {
        Rehearsal {
            followers: vec![Follower::default(); lineup.robots().count()],
            lineup,
            first_tick,
            branch,
        }
    }

    /// Feeds the robots up to the branch, and leaves their answers for that tick in the lineup's batches.
    pub fn run(mut self, log: &Log, keep_going: KeepGoing) -> Result<()> {
        let mut replay = Replay::new(log, Selection::default(), StateSource::Engine);
        replay.seek(self.first_tick);
        let mut recorded_reports = Vec::new();
        // A game that was not recorded to its end can be taken over after its last tick, so the log may lack the branch.
        while let Some(next) = replay.peek()?.filter(|next| next.at <= self.branch) {
            keep_going()?;
            let at = next.at;
            self.take_turn_before(&next, keep_going)?;
            if at == self.first_tick {
                recorded_reports = rotation_reports_in(next.state_before);
            }
            if at == self.branch {
                self.settle(&recorded_reports);
                return Ok(());
            }
            self.drop_answers(at, next.batches());

            let frame = replay.next_frame()?.expect("a tick was peeked at");
            let game = frame.engine.expect("every tick is simulated");
            for (index, follower) in self.followers.iter_mut().enumerate() {
                follower.unanswered = game.messages(index).to_vec();
            }
            if at.tick == 0 {
                recorded_reports = rotation_reports_in(frame.state);
            }
        }
        self.take_turn(self.branch, |_| &[], keep_going)?;
        self.settle(&recorded_reports);
        Ok(())
    }

    /// Has the robots give their answers for a recorded tick.
    fn take_turn_before(&mut self, next: &Upcoming, keep_going: KeepGoing) -> Result<()> {
        let at = next.at;
        if at == self.branch {
            // The live robot is not to pay for the time that the recorded one took over this very turn.
            let mut batches = Vec::from_iter((0..self.followers.len()).map(|index| next.batches()(index).to_vec()));
            for batch in &mut batches {
                batch.retain(|input| input.act() != Some(&HostAct::Disqualified));
            }
            self.take_turn(at, |index| &batches[index], keep_going)?;
        } else {
            self.take_turn(at, next.batches(), keep_going)?;
        }
        if at == self.first_tick && at.tick > 0 {
            self.drop_answers(at, |_| &[]);
            self.announce_game_under_way(next, keep_going)?;
        }
        Ok(())
    }

    /// Gives the robots their messages, and starts any that the log starts or that a new game finds with no process.
    fn take_turn<'b>(
        &mut self,
        at: GameTick,
        recorded: impl Fn(usize) -> &'b [Input] + Copy,
        keep_going: KeepGoing,
    ) -> Result<()> {
        let stopped = if at.tick == 0 {
            self.lineup.stopped()
        } else {
            Vec::new()
        };
        let needs_a_start = |robot| at == self.first_tick || stopped.contains(&robot);
        let messages = |index: usize| &self.followers[index].unanswered[..];
        self.lineup
            .follow(at.game, messages, recorded, needs_a_start, keep_going)?;

        for robot in self.lineup.robots() {
            let batch = &self.lineup.batches()[robot.index()];
            let Some(start_up) = HostAct::start_up_in(batch) else {
                continue;
            };
            self.followers[robot.index()] = Follower {
                rotation_reports: rotation_reports_asked_for(start_up),
                ..Follower::default()
            };
            // A log shows where a robot in this process was started only if the recorded robot was started there.
            if !self.lineup.is_program(robot) && HostAct::start_up_in(recorded(robot.index())).is_none() {
                self.lineup.replace_batch(robot, Vec::new());
            }
        }
        Ok(())
    }

    /// Tells robots that have just been started what tick 0 would have told them.
    fn announce_game_under_way(&mut self, next: &Upcoming, keep_going: KeepGoing) -> Result<()> {
        let world = next.chunk.log().world(next.chunk.label().arena)?;
        let announcements = announcements(&Game::new(world, next.state_before.clone())?);
        let messages = |index: usize| &announcements[index][..];
        self.lineup
            .follow(next.at.game, messages, |_| &[], |_| false, keep_going)
    }

    /// Passes over the answers for a tick, but remembers any exit that the log does not have there.
    fn drop_answers<'b>(&mut self, at: GameTick, recorded: impl Fn(usize) -> &'b [Input]) {
        self.lineup.take_notes(at);
        for robot in self.lineup.robots() {
            if let Some(how) = HostAct::exit_in(&self.lineup.batches()[robot.index()]).cloned()
                && HostAct::exit_in(recorded(robot.index())).is_none()
            {
                if let Some(incidents) = self.lineup.incidents_of(robot) {
                    incidents.see_exit(at, IncidentKind::ExitedInRehearsal(how.to_string()));
                }
                self.followers[robot.index()].exit = Some(HostAct::Exited(how).into());
            }
        }
    }

    /// Has each robot whose process has ended forfeit at the branch, and tells on those whose options can't be obeyed.
    fn settle(&mut self, recorded_reports: &[u32]) {
        for (index, follower) in self.followers.iter().enumerate() {
            let robot = RobotId::at(index);
            if let Some(exit) = &follower.exit
                && self.lineup.stopped().contains(&robot)
            {
                self.lineup.replace_batch(robot, vec![exit.clone()]);
            }
            let is_starting_up = HostAct::start_up_in(&self.lineup.batches()[index]).is_some();
            if follower.rotation_reports != recorded_reports[index]
                && !is_starting_up
                && let Some(incidents) = self.lineup.incidents_of(robot)
            {
                incidents.add(self.branch, IncidentKind::OtherRotationReports, || None);
            }
        }
    }
}

fn rotation_reports_in(state: &State) -> Vec<u32> {
    state.robots.iter().map(|robot| robot.rotation_reports).collect()
}
