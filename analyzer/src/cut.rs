//! Making other logs, and scenarios, out of a log.

use rebattle_engine::{Game, State};
use rebattle_recorder::{Closing, Damage, Header, Log, Order, Output, Provenance, Scenario, Writer};

use crate::playback::{Playback, Selection, Source, Span};
use crate::{Error, Result, sources};

/// The most commands that a scenario is made of. Its file would be past its own limit.
const SCENARIO_COMMANDS: usize = 1_000_000;

/// Records part of a log afresh, at either detail, with its tick numbers and notes. This engine must reproduce it.
/// Returns what is missing from that part, and the new log's bytes if it is in memory.
pub fn clip(log: &Log, selection: Selection, full_detail: bool, output: Output) -> Result<(Damage, Vec<u8>)> {
    sources::need_commands(log)?;
    let selection = if selection.span == Span::default() { selection } else { selection.of_one_game(log)? };
    // A first pass refuses before anything is written.
    let play = || Playback::new(log, selection, Source::Engine).without_messages();
    let mut trial = play();
    while trial.next_frame()?.is_some() {}
    let damage = trial.finish()?;

    let mut header = Header { full_detail, ..log.header.renewed(&log.rules) };
    if let Some(game) = selection.game {
        if header.origin.kind == Provenance::PlayedFromScenario && game != header.first_game {
            header.origin.kind = Provenance::Played;
        }
        header.first_game = game;
        header.last_game = game;
    }
    if selection.game.is_some() || selection.span != Span::default() {
        header.origin.clip = true;
        header.tournament = None;
    }
    header.origin.recovered |= !damage.is_none();
    let (mut writer, mut playback) = (Writer::new(output, &header)?, play());
    let mut current: Option<Game> = None;
    while let Some((frame, opening)) = playback.next_frame()? {
        let chunk = frame.chunk;
        if let Some(state) = opening {
            // Ticks that are lost stay a gap in the new log.
            let opens = chunk.opens() || (current.is_none() && selection.game.is_some());
            writer.resume_game(chunk.game(), chunk.label().clone(), opens)?;
            current = Some(Game::new(log.world(chunk.label().arena)?, state));
        }
        let game = current.as_mut().expect("the first frame has an opening");
        writer.step(game, frame.dt_us, frame.batches())?;
        frame.notes.iter().for_each(|(_, note)| writer.note(note));
        if (chunk.closes() && frame.tick + 1 == chunk.ticks().end)
            || selection.span.last.is_reached(frame.tick, frame.time_us)
        {
            writer.end_game(game.state());
        }
    }
    let bytes = match damage.is_none() {
        true => writer.finish(damage.closing.unwrap_or(Closing::Complete))?,
        false => writer.finish_like(&damage)?,
    };
    Ok((damage, bytes))
}

/// One game of a log, or some ticks of it, as a scenario that plays the same. This engine need reproduce only the
/// ticks between the keyframe and the first one wanted. It ends where ticks are lost.
pub fn scenario_of(log: &Log, selection: Selection) -> Result<(Scenario, Damage)> {
    sources::need_commands(log)?;
    let selection = selection.of_one_game(log)?;
    let mut playback = Playback::new(log, selection, Source::Approximate).without_messages();
    let (mut scenario, mut dt_us): (Option<Scenario>, _) = (None, log.rules.tick_micros());
    while let Some((frame, opening)) = playback.next_frame()? {
        let (game, tick, is_after_keyframe) = (frame.chunk.game(), frame.tick, frame.tick > frame.chunk.ticks().start);
        let it = match (&mut scenario, opening) {
            (Some(it), None) => it,
            (None, Some(start)) => scenario.insert(blank(log, game, frame.chunk.label().arena, start)?),
            _ => break,
        };
        let is_first = it.last_tick.replace(tick).is_none();
        let mut add = |tick, dt, batch: &dyn Fn(usize) -> Vec<_>| {
            it.orders.extend(
                (0..log.header.robots.len())
                    .flat_map(|robot| batch(robot).into_iter().map(move |command| Order { tick, robot, command })),
            );
            it.steps.extend((tick > 0 && std::mem::replace(&mut dt_us, dt) != dt).then_some((tick, dt)));
        };
        add(tick, frame.dt_us, &|robot| frame.batches()(robot).to_vec());
        if let Some((fatal, dt)) = frame.chunk.steps().last().filter(|_| frame.chunk.fatal_tick() == Some(tick + 1)) {
            let inputs = frame.chunk.inputs()?;
            add(fatal, dt, &|robot| inputs.at(fatal)(robot).to_vec());
            it.last_tick = Some(fatal);
        }
        if it.orders.len() > SCENARIO_COMMANDS {
            return Err(Error::file(
                log.path(),
                format!("past the limit of {SCENARIO_COMMANDS} commands in a scenario; choose fewer --ticks"),
            ));
        }
        if is_first && is_after_keyframe && playback.is_approximate {
            return Err(Error::Departs { path: log.path().to_owned(), game, tick });
        }
    }
    let damage = playback.finish()?;
    Ok((scenario.expect("a playback that finishes has had a frame"), damage))
}

fn blank(log: &Log, game: u32, arena: u32, start: State) -> Result<Scenario> {
    let entry = log.header.arenas[arena as usize].clone();
    let arenas = vec![rebattle_recorder::ArenaEntry { points: Vec::new(), layouts: Vec::new(), ..entry }];
    let header = Header {
        arenas,
        first_game: game,
        last_game: game,
        tournament: None,
        origin: Provenance::Scenario.into(),
        ..log.header.renewed(&log.rules)
    };
    Ok(Scenario {
        header,
        world: log.world(arena)?,
        start,
        orders: Vec::new(),
        steps: Vec::new(),
        last_tick: None,
        expect: Vec::new(),
        files: vec![log.path().to_owned()],
    })
}
