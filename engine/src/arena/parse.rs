//! The original's arena files.

use std::f64::consts::{PI, TAU};
use std::iter::Peekable;

use super::{Arc, Arena, Boundary, Line, Shape, Wall};
use crate::limits;
use crate::math::{Vec2, dir, min, vec2};
use crate::text::{TextError, number, quote, unknown, words};

const COMMANDS: [&str; 11] = [
    "scale",
    "angle_unit",
    "boundary",
    "inner_circle",
    "circle",
    "line",
    "arc",
    "polygon",
    "closed_polygon",
    "poly_curve",
    "exclusion_point",
];
const DEGREE: f64 = PI / 180.0;

impl Arena {
    /// Reads an arena file. Its lengths are multiplied by its own `scale` and by `arena_scale`.
    pub fn parse(text: &str, arena_scale: f64) -> Result<Arena, TextError> {
        let mut reader = Reader {
            words: words(text).peekable(),
            line: 1,
            command: "",
            arena: Arena { scale: arena_scale, ..Arena::default() },
            has_boundary: false,
            angle_unit: 1.0,
            material: (0.0, 0.0),
        };
        reader.file().map_err(|problem| TextError { line: reader.line, problem })?;
        reader.arena.walls.sort_by_key(|wall| !matches!(wall.shape, Shape::InnerCircle { .. }));
        Ok(reader.arena)
    }
}

struct Reader<Words: Iterator> {
    words: Peekable<Words>,
    line: usize,
    command: &'static str,
    arena: Arena,
    has_boundary: bool,
    angle_unit: f64,
    /// The bounce and hardness of the command being read.
    material: (f64, f64),
}

type Read<T = ()> = Result<T, String>;

impl<'a, Words: Iterator<Item = (usize, &'a str)>> Reader<Words> {
    fn file(&mut self) -> Read {
        while self.words.peek().is_some() {
            let (is_first, word) = (self.command.is_empty(), self.word("a command")?);
            if is_first && word == "!" {
                return Err("this is an \"Arenafile version 2\", a format that RealTimeBattle never released; \
                            expected an arena of version 1"
                    .into());
            }
            let known = COMMANDS.into_iter().find(|command| command.eq_ignore_ascii_case(word));
            self.command = known.ok_or_else(|| match word.parse::<f64>() {
                Ok(_) if !is_first => format!("{}: one number too many, {}", self.command, quote(word)),
                _ => unknown("arena command", word, COMMANDS),
            })?;
            self.obey(is_first).map_err(|problem| format!("{}: {problem}", self.command))?;
        }
        if self.has_boundary { Ok(()) } else { Err("expected \"boundary x0 y0 x1 y1\" in the arena".into()) }
    }

    fn obey(&mut self, is_first: bool) -> Read {
        match self.command {
            "scale" if !is_first => return Err("expected it first in the file".into()),
            "scale" => self.arena.scale *= self.number("the scale", 1e-6, limits::ARENA_SIZE)?,
            "angle_unit" => {
                self.angle_unit = match self.word("degrees or radians")?.to_ascii_lowercase().as_str() {
                    "degrees" => DEGREE,
                    "radians" => 1.0,
                    other => return Err(unknown("unit", other, ["degrees", "radians"])),
                }
            }
            "boundary" => self.boundary()?,
            "exclusion_point" if self.arena.exclusion_points.len() == limits::EXCLUSION_POINTS => {
                return Err(format!("past the limit of {} exclusion points", limits::EXCLUSION_POINTS));
            }
            "exclusion_point" => {
                let point = self.point()?;
                self.arena.exclusion_points.push(point);
            }
            _ if !self.has_boundary => return Err("expected \"boundary\" before any wall".into()),
            _ => self.wall()?,
        }
        Ok(())
    }

    fn boundary(&mut self) -> Read {
        if std::mem::replace(&mut self.has_boundary, true) {
            return Err("expected only one".into());
        }
        self.arena.boundary = Boundary { low: self.point()?, high: self.point()? };
        let size = self.arena.boundary.size();
        if min(size.x, size.y) >= 1e-6 { Ok(()) } else { Err("expected x0 < x1 and y0 < y1".into()) }
    }

    fn wall(&mut self) -> Read {
        let most = limits::WALL_COEFFICIENT;
        self.material = (self.number("the bounce", 0.0, most)?, self.number("the hardness", 0.0, most)?);
        match self.command {
            "inner_circle" | "circle" => {
                let (centre, radius) = (self.point()?, self.length("the radius")?);
                let is_solid = self.command == "circle";
                self.add(if is_solid { Shape::Disc { centre, radius } } else { Shape::InnerCircle { centre, radius } })
            }
            "arc" => {
                let (centre, inner, outer) = (self.point()?, self.length("r_in")?, self.length("r_out")?);
                if inner > outer {
                    return Err("expected r_in to be at most r_out (an arc takes no thickness)".into());
                }
                let (start, end) = (self.angle(self.angle_unit)?, self.angle(self.angle_unit)?);
                self.add(Shape::Arc(Arc::new(centre, inner, outer, start, end)))
            }
            command => {
                let half_width = self.length("the thickness")? / 2.0;
                match command {
                    "line" => {
                        let (start, end) = (self.point()?, self.point()?);
                        self.add_line(start, end, half_width)
                    }
                    "poly_curve" => self.poly_curve(half_width),
                    _ => self.polygon(half_width, command == "closed_polygon"),
                }
            }
        }
    }

    fn polygon(&mut self, half_width: f64, closed: bool) -> Read {
        let count = self.number("the number of vertices", 1.0, limits::WALLS as f64)?;
        if count.fract() != 0.0 {
            return Err(format!("the number of vertices is {count}, expected a whole number"));
        }
        let first = self.point()?;
        self.add(Shape::Disc { centre: first, radius: half_width })?;
        let mut last = first;
        for _ in 1..count as usize {
            let next = self.point()?;
            self.add_line(last, next, half_width)?;
            self.add(Shape::Disc { centre: next, radius: half_width })?;
            last = next;
        }
        if closed { self.add_line(last, first, half_width) } else { Ok(()) }
    }

    fn poly_curve(&mut self, half_width: f64) -> Read {
        let first = self.point()?;
        let (mut pen, mut heading) = (first, self.point()?.unit());
        if heading == Vec2::default() {
            return Err("the pen's direction is 0 0, expected one that points somewhere".into());
        }
        let turned = |vector: Vec2, angle: f64| vector * dir(angle).x + vector.perp() * dir(angle).y;
        self.add(Shape::Disc { centre: pen, radius: half_width })?;
        loop {
            match self.word("a pen step (L, A, T, C or Q)")?.to_ascii_uppercase().as_str() {
                "L" => {
                    let next = pen + heading * self.coordinate("the length")?;
                    self.add_line(pen, next, half_width)?;
                    pen = next;
                }
                "A" => {
                    let (angle, radius) = (self.angle(self.angle_unit)?, self.length("the radius")?);
                    let outwards = if angle > 0.0 { heading.perp() } else { -heading.perp() };
                    let (centre, bearing) = (pen - outwards * radius, outwards.bearing());
                    let start = if angle > 0.0 { bearing - angle } else { bearing };
                    let end = start + min(angle.abs(), 2.0 * TAU);
                    self.add(Shape::Arc(Arc::new(centre, radius - half_width, radius + half_width, start, end)))?;
                    (pen, heading) = (centre + turned(outwards, -angle) * radius, turned(heading, -angle));
                }
                "T" => {
                    heading = turned(heading, -self.angle(DEGREE)?);
                    continue;
                }
                "C" => return self.add_line(pen, first, half_width),
                "Q" => return Ok(()),
                other => return Err(unknown("pen step", other, ["L", "A", "T", "C", "Q"])),
            }
            self.add(Shape::Disc { centre: pen, radius: half_width })?;
        }
    }

    fn add_line(&mut self, start: Vec2, end: Vec2, half_width: f64) -> Read {
        let (along, length) = ((end - start).unit(), (end - start).length());
        if length == 0.0 { Ok(()) } else { self.add(Shape::Line(Line { start, along, length, half_width })) }
    }

    fn add(&mut self, shape: Shape) -> Read {
        if self.arena.walls.len() == limits::WALLS {
            return Err(format!("past the limit of {} walls", limits::WALLS));
        }
        self.arena.walls.push(Wall { shape, bounce: self.material.0, hardness: self.material.1 });
        Ok(())
    }

    fn word(&mut self, what: &str) -> Read<&'a str> {
        let (line, word) = self.words.next().ok_or_else(|| format!("expected {what}, but the file ends"))?;
        self.line = line;
        Ok(word)
    }

    fn number(&mut self, what: &str, low: f64, high: f64) -> Read<f64> {
        let (line, word) = (self.line, self.word(what)?);
        if COMMANDS.iter().any(|command| command.eq_ignore_ascii_case(word)) {
            self.line = line;
            return Err(format!("expected {what} before the next command"));
        }
        let value = number(word).map_err(|problem| format!("{what}: {problem}"))?;
        if (low..=high).contains(&value) {
            Ok(value)
        } else {
            Err(format!("{what} is {word}, past its limits of {low} to {high}"))
        }
    }

    fn coordinate(&mut self, what: &str) -> Read<f64> {
        let most = limits::ARENA_SIZE / self.arena.scale;
        Ok(self.number(what, -most, most)? * self.arena.scale)
    }

    fn length(&mut self, what: &str) -> Read<f64> {
        Ok(self.number(what, 0.0, limits::ARENA_SIZE / self.arena.scale)? * self.arena.scale)
    }

    fn point(&mut self) -> Read<Vec2> {
        Ok(vec2(self.coordinate("x")?, self.coordinate("y")?))
    }

    fn angle(&mut self, unit: f64) -> Read<f64> {
        Ok(self.number("an angle", -1e6, 1e6)? * unit)
    }
}
