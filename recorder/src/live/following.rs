//! Doing to live robots what a host did to recorded ones, between two ticks of a log.

use rebattle_engine::{Game, HostAct, Input, Message, Robot, RobotId};
use rebattle_host::{Greeting, Host, HostError};
use rebattle_robots::protocol::parse_message;

/// Returns the seed of a robot that is started for a game. A robot that adds one to it after each game, as the built-in
/// ones do, plays each game the same wherever it was started.
pub(super) fn seed_in_game(first_seed: u64, game: u32) -> u64 {
    first_seed.wrapping_add(u64::from(game) - 1)
}

/// This is what the host did to one robot in a turn, apart from giving it the tick's messages.
pub(super) struct RecordedTurn {
    robot: RobotId,
    /// The host sent these messages of its own.
    told: Vec<Message>,
    is_disqualified: bool,
    /// The host then started the robot afresh with this.
    pub greeting: Option<Greeting>,
}

impl RecordedTurn {
    /// Reads a turn from the robot's batch for the tick that follows it, which is a tick of `game`.
    pub fn of(robot: RobotId, batch: &[Input], first_seed: u64, game: u32) -> RecordedTurn {
        let start_up = HostAct::start_up_in(batch);
        let turn = &batch[..batch.len() - start_up.map_or(0, <[Input]>::len)];
        RecordedTurn {
            robot,
            told: sent_by_the_host(turn),
            is_disqualified: turn.contains(&HostAct::Disqualified.into()),
            greeting: start_up.map(|start_up| Greeting {
                robot,
                seed: seed_in_game(first_seed, game),
                messages: sent_by_the_host(start_up),
            }),
        }
    }
}

/// Takes robots through their recorded turns, with the last tick's messages. Their answers are left in the batches.
pub(super) fn follow_turn<'a>(
    host: &mut Host,
    turns: Vec<RecordedTurn>,
    messages: impl Fn(usize) -> &'a [Message],
    keep_going: &mut dyn FnMut() -> bool,
) -> Result<(), HostError> {
    host.clear_batches();
    for turn in &turns {
        for message in &turn.told {
            host.tell(turn.robot, message);
        }
        if turn.is_disqualified {
            host.stop(turn.robot);
        }
    }
    host.take_turns(messages, keep_going)?;
    let greetings = Vec::from_iter(turns.into_iter().filter_map(|turn| turn.greeting));
    if !greetings.is_empty() {
        host.start(&greetings, keep_going)?;
    }
    Ok(())
}

/// Returns what each robot that joins a game under way is told. The living get what tick 0 told them.
pub(super) fn announcements(game: &Game) -> Vec<Vec<Message>> {
    let announcement_for = |robot: &Robot| game.announcement().filter(|_| robot.is_alive()).collect();
    game.state().robots.iter().map(announcement_for).collect()
}

fn sent_by_the_host(batch: &[Input]) -> Vec<Message> {
    let mut messages = Vec::new();
    for input in batch {
        if let Input::Act(HostAct::Sent(line)) = input {
            messages.extend(parse_message(line));
        }
    }
    messages
}
