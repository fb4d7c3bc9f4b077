//! The frames of one game, as a page holds them.

use std::collections::BTreeMap;
use std::io::{BufWriter, Error as IoError};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use rebattle_analyzer::chart::{Curves, read_curves};
use rebattle_analyzer::conversation::conversation;
use rebattle_engine::math::{dir, rint};
use rebattle_engine::{Command, Object, Robot};
use rebattle_log::{Frame, Log, Replay, Selection, StateSource};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::page::too_large;
use super::talk::{Talk, transcribe};
use super::track::Track;
use crate::Result;

/// The most robots, shots, cookies and mines, summed over the ticks of a game.
const GAME_SIZE: usize = 20_000_000;
/// The most bytes that the robots of a game send and receive.
const TALK_BYTES: usize = 1_000_000_000;
const CURVE_COLUMNS: usize = 500;

type Reading = fn(&Robot) -> f64;

/// What the page shows of a robot, under the names that the script knows.
const ROBOT_TRACKS: [(&str, Reading); 10] = [
    ("x", |it| it.x),
    ("y", |it| it.y),
    ("heading", |it| it.heading),
    ("cannon", |it| it.cannon),
    ("radar", |it| it.radar),
    ("speed", |it| it.velocity().length()),
    ("energy", |it| it.energy),
    ("shotEnergy", |it| it.shot_energy),
    ("points", |it| it.points),
    ("alive", |it| it.is_alive().into()),
];

/// It is sorted into tracks only as it is written. Adding to every track of every robot in each frame would miss the
/// CPU's caches.
#[derive(Clone, Default)]
struct RobotReel {
    frames: Vec<[f64; ROBOT_TRACKS.len()]>,
    transcript: String,
}

impl Serialize for RobotReel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Sorted<'a> {
            tracks: BTreeMap<&'a str, Track>,
            #[serde(flatten)]
            talk: Talk<'a>,
        }
        let track = |place: usize| Track::of(self.frames.iter().map(|frame| frame[place]));
        let tracks = ROBOT_TRACKS
            .iter()
            .enumerate()
            .map(|(place, (name, _))| (*name, track(place)))
            .collect();
        Sorted {
            tracks,
            talk: Talk::new(&self.transcript),
        }
        .serialize(serializer)
    }
}

/// A shot, a cookie or a mine, from the frame in which it appears.
#[derive(Serialize)]
struct Thing {
    kind: u8,
    first: usize,
    owner: Option<usize>,
    energy: f64,
    x: Track,
    y: Track,
}

#[derive(Default, Serialize)]
struct GameReel {
    ticks: Track,
    times: Track,
    robots: Vec<RobotReel>,
    things: Vec<Thing>,
    /// A frame and a robot, and then the ends of a line, or the centre and the radius of a circle.
    drawings: Vec<Vec<f64>>,
    curves: Vec<Value>,
    approximate: bool,
    /// For each thing in the last frame, by its kind and id: its place in `things`.
    #[serde(skip)]
    present: BTreeMap<(u8, u32), usize>,
    #[serde(skip)]
    size: usize,
}

impl GameReel {
    fn add(&mut self, frame: &Frame, before: &[Robot], shows_drawings: bool) {
        let (number, state) = (self.ticks.len(), frame.state);
        self.ticks.push(frame.tick.into());
        self.times.push(frame.seconds());
        for (index, (reel, robot)) in self.robots.iter_mut().zip(&state.robots).enumerate() {
            reel.frames.push(ROBOT_TRACKS.map(|(_, value)| value(robot)));
            transcribe(
                conversation(frame, rebattle_engine::RobotId::at(index)),
                &mut reel.transcript,
            );
            // A robot drew where it was when it last looked, which is before this tick moved it.
            let at = |angle: f64, distance: f64| before[index].centre() + dir(before[index].heading + angle) * distance;
            let drawings =
                frame.batches()(index)
                    .iter()
                    .filter(|_| shows_drawings)
                    .filter_map(|command| match *command.command()? {
                        Command::DebugLine([a, r, b, s]) => Some(vec![at(a, r).x, at(a, r).y, at(b, s).x, at(b, s).y]),
                        Command::DebugCircle([a, r, radius]) => Some(vec![at(a, r).x, at(a, r).y, radius.abs()]),
                        _ => None,
                    });
            let finite = drawings.filter(|numbers| numbers.iter().all(|it| it.abs() < 1e9));
            self.drawings.extend(finite.map(|numbers| {
                [number as f64, index as f64]
                    .into_iter()
                    .chain(numbers.into_iter().map(|it| rint(it * 100.0) / 100.0))
                    .collect()
            }));
        }
        let shots = state
            .shots
            .iter()
            .map(|it| (Object::Shot, it.id, it.centre(), it.energy, it.owner));
        let items = [(Object::Cookie, &state.cookies), (Object::Mine, &state.mines)].into_iter();
        let items =
            items.flat_map(|(kind, items)| items.iter().map(move |it| (kind, it.id, it.centre(), it.energy, None)));
        let earlier = std::mem::take(&mut self.present);
        for (kind, id, centre, energy, owner) in shots.chain(items) {
            let (key, owner, energy) = (
                (kind as u8, id),
                owner.map(|it| it.index()),
                rint(energy * 100.0) / 100.0,
            );
            // A merged shot has another energy, and so is a new thing.
            let place = earlier
                .get(&key)
                .copied()
                .filter(|&place| self.things[place].energy == energy)
                .unwrap_or_else(|| {
                    self.things.push(Thing {
                        kind: key.0,
                        first: number,
                        owner,
                        energy,
                        x: Track::default(),
                        y: Track::default(),
                    });
                    self.things.len() - 1
                });
            self.things[place].x.push(centre.x);
            self.things[place].y.push(centre.y);
            self.present.insert(key, place);
        }
        self.size += self.robots.len() + self.present.len();
    }
}

/// One game's frames as JSON, compressed and in base 64. The page unpacks only the game that it shows.
pub(super) fn game_data(log: &Log, selection: Selection) -> Result<String> {
    let mut reel = GameReel {
        robots: vec![RobotReel::default(); log.header.robots.len()],
        ..GameReel::default()
    };
    let (mut replay, mut before) = (Replay::new(log, selection, StateSource::Approximate), Vec::new());
    while let Some(frame) = replay.next_frame()? {
        reel.add(
            &frame,
            frame.opening.map_or(&before, |state| &state.robots),
            log.rules.debug_level == 5,
        );
        before.clone_from(&frame.state.robots);
        if reel.size > GAME_SIZE {
            return Err(too_large(log, format!("{GAME_SIZE} things in all the ticks of a game")));
        }
        if reel.robots.iter().map(|robot| robot.transcript.len()).sum::<usize>() > TALK_BYTES {
            return Err(too_large(log, format!("{TALK_BYTES} bytes of messages in a game")));
        }
    }
    reel.approximate = replay.has_departed();
    replay.finish()?;
    let points = |curve: &rebattle_analyzer::curve::Curve| {
        Vec::from_iter(
            curve
                .thinned(CURVE_COLUMNS)
                .into_iter()
                .flat_map(<[f64; 2]>::from)
                .map(|it| rint(it * 100.0) / 100.0),
        )
    };
    let curves = |it: &Curves| json!({ "energy": points(&it.energy), "dealt": points(&it.dealt), "score": points(&it.score), "death": it.death });
    reel.curves = read_curves(
        log,
        Selection {
            span: Default::default(),
            ..selection
        },
    )?
    .1
    .iter()
    .map(curves)
    .collect();
    let mut packer = BufWriter::with_capacity(1 << 16, GzEncoder::new(Vec::new(), Compression::default()));
    serde_json::to_writer(&mut packer, &reel).map_err(IoError::from)?;
    Ok(BASE64_STANDARD.encode(packer.into_inner().map_err(IoError::from)?.finish()?))
}
