//! This module writes the records of shots, cookies and mines.
//!
//! A text log mentions such an object twice: when it appears, and when it is gone. In between, a reader moves it in a
//! straight line.

use std::collections::BTreeMap;
use std::io::{self, Write};

use rebattle_engine::math::{Vec2, vec2};
use rebattle_engine::{Item, Shot, State};

/// This is what a reader has been told of one game's shots, cookies and mines.
pub struct AnnouncedObjects {
    shots: Announcements,
    cookies: Announcements,
    mines: Announcements,
}

impl AnnouncedObjects {
    /// Begins a game, in which nothing has been announced.
    pub fn new() -> AnnouncedObjects {
        AnnouncedObjects {
            shots: Announcements::new(AnnouncedKind::Shot),
            cookies: Announcements::new(AnnouncedKind::Cookie),
            mines: Announcements::new(AnnouncedKind::Mine),
        }
    }

    /// Writes the records that bring a reader up to the end of a tick, which lasted `dt` seconds.
    pub fn update(&mut self, state: &State, dt: f64, out: &mut Vec<u8>) -> io::Result<()> {
        let shots = state.shots.iter().map(ObjectMotion::of_shot);
        let cookies = state.cookies.iter().map(ObjectMotion::of_item);
        let mines = state.mines.iter().map(ObjectMotion::of_item);
        self.shots.update(shots, dt, out)?;
        self.cookies.update(cookies, dt, out)?;
        self.mines.update(mines, dt, out)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum AnnouncedKind {
    Shot,
    Cookie,
    Mine,
}

impl AnnouncedKind {
    fn letter(self) -> char {
        match self {
            AnnouncedKind::Shot => 'S',
            AnnouncedKind::Cookie => 'C',
            AnnouncedKind::Mine => 'M',
        }
    }
}

/// This is where an object is at the end of a tick, and how it moves.
struct ObjectMotion {
    engine_id: u32,
    centre: Vec2,
    velocity: Vec2,
}

impl ObjectMotion {
    fn of_shot(shot: &Shot) -> ObjectMotion {
        ObjectMotion {
            engine_id: shot.id,
            centre: shot.centre(),
            velocity: vec2(shot.vx, shot.vy),
        }
    }

    fn of_item(item: &Item) -> ObjectMotion {
        ObjectMotion {
            engine_id: item.id,
            centre: item.centre(),
            velocity: vec2(0.0, 0.0),
        }
    }
}

/// This is what a reader was told of an object when it appeared.
struct Announcement {
    /// A text log numbers each kind of object from 0 in every game.
    id: u32,
    velocity: Vec2,
}

/// These are the objects of one kind that a reader takes to be in the arena.
struct Announcements {
    kind: AnnouncedKind,
    by_engine_id: BTreeMap<u32, Announcement>,
    next_id: u32,
}

impl Announcements {
    fn new(kind: AnnouncedKind) -> Announcements {
        Announcements {
            kind,
            by_engine_id: BTreeMap::new(),
            next_id: 0,
        }
    }

    /// Writes a record for each object that is gone, and then one for each that is new.
    fn update(&mut self, objects: impl Iterator<Item = ObjectMotion>, dt: f64, out: &mut Vec<u8>) -> io::Result<()> {
        // Every object counts as gone until it is found again.
        let mut gone = std::mem::take(&mut self.by_engine_id);
        let mut new_records = Vec::new();
        for object in objects {
            // A shot that changes course has merged, and so is a new one.
            let is_as_announced = gone
                .get(&object.engine_id)
                .is_some_and(|announcement| announcement.velocity == object.velocity);
            if is_as_announced && let Some(announcement) = gone.remove(&object.engine_id) {
                self.by_engine_id.insert(object.engine_id, announcement);
            } else {
                self.announce(&object, dt, &mut new_records)?;
            }
        }
        for announcement in gone.values() {
            writeln!(out, "D{} {} ", self.kind.letter(), announcement.id)?;
        }
        out.write_all(&new_records)
    }

    fn announce(&mut self, object: &ObjectMotion, dt: f64, out: &mut Vec<u8>) -> io::Result<()> {
        let id = self.next_id;
        let velocity = object.velocity;
        self.next_id += 1;
        self.by_engine_id
            .insert(object.engine_id, Announcement { id, velocity });

        // A reader moves a shot in the tick in which it appears, so the record gives where it was a tick earlier.
        let x = object.centre.x - velocity.x * dt;
        let y = object.centre.y - velocity.y * dt;
        write!(out, "{}{id} {x:.2} {y:.2}", self.kind.letter())?;
        if self.kind == AnnouncedKind::Shot {
            write!(out, " {:.3} {:.3}", velocity.x, velocity.y)?;
        }
        writeln!(out)
    }
}
