//! A log as one web page that needs no server. The engine computes every frame here; the page only draws them.

use std::collections::BTreeMap;
use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use rayon::prelude::*;
use rebattle_engine::math::{Vec2, dir, max, rint};
use rebattle_engine::{Arena, Command, Object, PHYSICS_VERSION, Robot, Shape};
use rebattle_recorder::{Damage, Log};
use serde::Serialize;
use serde_json::{Value, json};

use crate::chart::{Curves, read_curves, readable};
use crate::dump::conversation;
use crate::games::each_game;
use crate::playback::{Frame, Playback, Selection, Source};
use crate::{Error, Result, safe};

/// The most robots, shots, cookies and mines, summed over the ticks: in one game, and in a page.
const GAME_SIZE: usize = 20_000_000;
const ROBOT_TICKS: (u64, u64) = (3_000_000, 20_000_000);
const CURVE_COLUMNS: usize = 500;

/// The script's modules, each after those that it imports.
const MODULES: [&str; 5] = [
    include_str!("../viewer/game.js"),
    include_str!("../viewer/arena.js"),
    include_str!("../viewer/curves.js"),
    include_str!("../viewer/panels.js"),
    include_str!("../viewer/main.js"),
];

/// Whole numbers, each stored as the change in its change, which is mostly tiny and compresses well.
#[derive(Clone, Default, Serialize)]
#[serde(transparent)]
struct Track {
    bends: Vec<i64>,
    #[serde(skip)]
    last: (i64, i64),
}

impl Track {
    /// Adds a value in thousandths. JavaScript's numbers hold sums of these exactly.
    fn push(&mut self, value: f64) {
        self.push_whole(rint(value.clamp(-1e11, 1e11) * 1000.0) as i64);
    }

    fn push_whole(&mut self, value: i64) {
        self.bends.push(value - self.last.0 - self.last.1);
        self.last = (value, value - self.last.0);
    }
}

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

#[derive(Clone, Default, Serialize)]
struct RobotReel {
    tracks: BTreeMap<&'static str, Track>,
    /// For each frame, its lines, each after a mark of who said it.
    talk: Vec<String>,
    /// The numbers taken out of the lines that it received, in millionths: by keyword, and then by their place.
    readings: BTreeMap<String, Vec<Track>>,
}

impl RobotReel {
    /// Writes a received line with a tab for each number. As text, the numbers would be most of the page.
    fn take_readings(&mut self, line: &str, talk: &mut String) {
        let (keyword, rest) = line.split_at(line.find(' ').unwrap_or(line.len()));
        let tracks = crate::stats::entry(&mut self.readings, keyword);
        talk.push_str(keyword);
        for (place, word) in rest.split(' ').skip(1).enumerate() {
            let millionths =
                word.parse().ok().filter(|value: &f64| value.abs() < 1e6).map(|value| rint(value * 1e6) as i64);
            // Only what the script will write back to the letter is taken out.
            match millionths.filter(|millionths| (*millionths as f64 / 1e6).to_string() == word) {
                Some(millionths) => {
                    tracks.resize(tracks.len().max(place + 1), Track::default());
                    tracks[place].push_whole(millionths);
                    talk.push('\t');
                }
                None => talk.extend([" ", word]),
            }
        }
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

fn mark(kind: &str) -> &'static str {
    match kind {
        "received" => "<",
        "sent" => ">",
        "stderr" => "!",
        _ => "#",
    }
}

impl GameReel {
    fn add(&mut self, frame: &Frame, before: &[Robot], shows_drawings: bool) {
        let (number, state) = (self.ticks.bends.len(), frame.state);
        self.ticks.push(frame.tick.into());
        self.times.push(frame.seconds());
        for (index, (reel, robot)) in self.robots.iter_mut().zip(&state.robots).enumerate() {
            ROBOT_TRACKS.iter().for_each(|(name, value)| reel.tracks.entry(name).or_default().push(value(robot)));
            let mut talk = String::new();
            for line in conversation(frame, index) {
                for text in line.text.lines().map(safe::line) {
                    talk.push_str(mark(line.kind));
                    if line.kind == "received" {
                        reel.take_readings(&text, &mut talk)
                    } else {
                        talk.push_str(&text)
                    }
                    talk.push('\n');
                }
            }
            self.size += 1 + talk.len() / 100;
            reel.talk.push(talk);
            // A robot drew where it was when it last looked, which is before this tick moved it.
            let at = |angle: f64, distance: f64| before[index].centre() + dir(before[index].heading + angle) * distance;
            let drawings =
                frame.batches()(index).iter().filter(|_| shows_drawings).filter_map(|command| match *command {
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
        let shots = state.shots.iter().map(|it| (Object::Shot, it.id, it.centre(), it.energy, it.owner));
        let items = [(Object::Cookie, &state.cookies), (Object::Mine, &state.mines)].into_iter();
        let items =
            items.flat_map(|(kind, items)| items.iter().map(move |it| (kind, it.id, it.centre(), it.energy, None)));
        let earlier = std::mem::take(&mut self.present);
        for (kind, id, centre, energy, owner) in shots.chain(items) {
            let (key, owner, energy) = ((kind as u8, id), owner.map(|it| it.index()), rint(energy * 100.0) / 100.0);
            // A merged shot has another energy, and so is a new thing.
            let place =
                earlier.get(&key).copied().filter(|&place| self.things[place].energy == energy).unwrap_or_else(|| {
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
        self.size += self.present.len();
    }
}

/// One game's frames as JSON, compressed and in base 64. The page unpacks only the game that it shows.
fn game_data(log: &Log, selection: Selection) -> Result<String> {
    let mut reel = GameReel { robots: vec![RobotReel::default(); log.header.robots.len()], ..GameReel::default() };
    let (mut playback, mut before) = (Playback::new(log, selection, Source::Approximate), Vec::new());
    while let Some((frame, opening)) = playback.next_frame()? {
        reel.add(&frame, opening.as_ref().map_or(&before, |state| &state.robots), log.rules.debug_level == 5);
        before.clone_from(&frame.state.robots);
        if reel.size > GAME_SIZE {
            return Err(too_large(log, format!("{GAME_SIZE} things in all the ticks of a game")));
        }
    }
    reel.approximate = playback.is_approximate;
    playback.finish()?;
    let points = |curve: &crate::curve::Curve| {
        Vec::from_iter(
            curve.thinned(CURVE_COLUMNS).into_iter().flat_map(<[f64; 2]>::from).map(|it| rint(it * 100.0) / 100.0),
        )
    };
    let curves = |it: &Curves| json!({ "energy": points(&it.energy), "dealt": points(&it.dealt), "score": points(&it.score), "death": it.death });
    reel.curves = read_curves(log, Selection { span: Default::default(), ..selection })?.1.iter().map(curves).collect();
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(&serde_json::to_vec(&reel).map_err(std::io::Error::from)?)?;
    Ok(BASE64_STANDARD.encode(packer.finish()?))
}

fn too_large(log: &Log, limit: String) -> Error {
    Error::file(
        log.path(),
        format!("too large for a page: past the limit of {limit}; choose less with --game and --ticks"),
    )
}

fn arena_data(name: &str, arena: &Arena) -> Value {
    let wall = |shape: &Shape| match shape {
        Shape::InnerCircle { centre: Vec2 { x, y }, radius } => json!({ "kind": "inner", "numbers": [x, y, radius] }),
        Shape::Disc { centre: Vec2 { x, y }, radius } => json!({ "kind": "disc", "numbers": [x, y, radius] }),
        Shape::Line(it) => {
            json!({ "kind": "line", "numbers": [it.start.x, it.start.y, it.end().x, it.end().y, 2.0 * it.half_width] })
        }
        Shape::Arc(it) => {
            json!({ "kind": "arc", "numbers": [it.centre.x, it.centre.y, max(it.middle(), 0.0), it.start, it.span, it.outer - it.inner] })
        }
    };
    let (low, high) = (arena.boundary.low, arena.boundary.high);
    json!({ "name": safe::line(name), "boundary": [low.x, low.y, high.x, high.y], "walls": Vec::from_iter(arena.walls.iter().map(|it| wall(&it.shape))) })
}

/// The page of part of a log, and what is missing from the log.
pub fn page(log: &Log, selection: Selection) -> Result<(String, Damage)> {
    let (header, rules, mut games, mut total) = (&log.header, &log.rules, Vec::new(), 0);
    let damage = each_game(log, |game| {
        let reaches = selection.span.first.is_reached(game.ticks.end.saturating_sub(1), game.time_us.end)
            && !game.ticks.is_empty();
        if reaches && selection.game.is_none_or(|wanted| wanted == game.number) {
            let size = if selection.span == Default::default() {
                game.ticks.len() as u64 * header.robots.len() as u64
            } else {
                0
            };
            total += size;
            if size > ROBOT_TICKS.0 || total > ROBOT_TICKS.1 {
                return Err(too_large(
                    log,
                    format!("{} robot-ticks in a game, or {} in all", ROBOT_TICKS.0, ROBOT_TICKS.1),
                ));
            }
            games.push((game.number, game.label.arena, (0..header.robots.len()).find(|&robot| game.is_won_by(robot))));
        }
        Ok(())
    })?;
    if games.is_empty() {
        return Err(selection.nothing_in(log, &damage));
    }
    let reels: Vec<String> = games
        .par_iter()
        .map(|(game, ..)| game_data(log, Selection { game: Some(*game), ..selection }))
        .collect::<Result<_>>()?;
    let arenas = (0..).zip(&header.arenas).map(|(place, entry)| Ok(arena_data(&entry.name, log.world(place)?.arena())));
    let colour = |colour| readable(colour).iter().fold("#".to_owned(), |text, part| format!("{text}{part:02x}"));
    let about = json!({
        "title": safe::line(&log.path().file_name().unwrap_or_default().to_string_lossy()),
        "robots": Vec::from_iter(header.robots.iter().map(|it| json!({ "label": safe::line(&it.label), "colour": colour(it.colour) }))),
        "arenas": arenas.collect::<Result<Vec<_>>>()?,
        "games": Vec::from_iter(games.iter().map(|(number, arena, winner)| json!({ "number": number, "arena": arena, "winner": winner }))),
        "radii": [rules.robot_radius, rules.shot_radius, 0.0, rules.cookie_radius, rules.mine_radius],
        "maxEnergy": max(rules.max_energy, rules.start_energy),
        "physics": [header.physics_version, PHYSICS_VERSION],
        "damage": (!damage.is_none()).then(|| damage.to_string()),
    });
    // One inline script can't import, so the modules are joined into one.
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    let script: String = lines.flat_map(|line| [line.trim_start_matches("export "), "\n"]).collect();
    let reels: String =
        reels.iter().flat_map(|reel| ["<script type=\"text/plain\" class=\"reel\">", reel, "</script>\n"]).collect();
    // With no `<` in it, no name can end the script that it is in.
    let data = format!(
        "<script type=\"application/json\" id=\"about\">{}</script>\n{reels}",
        about.to_string().replace('<', "\\u003c")
    );
    let page = include_str!("../viewer/page.html").replace("/* style.css */", include_str!("../viewer/style.css"));
    Ok((page.replace("/* main.js */", &script).replace("<!-- data -->", &data), damage))
}
