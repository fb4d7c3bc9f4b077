//! This module builds an [`Arena`] from the commands in one of RealTimeBattle's arena files.

use std::f64::consts::PI;

use super::error::ArenaError;
use super::layout::{Arena, Boundary};
use super::pen::Pen;
use super::scanner::{Keyword, Scanner, WallKeyword};
use super::wall::{Arc, Line, Shape, Wall};
use crate::limits;
use crate::math::{Vec2, min, vec2};
use crate::text::TextError;

// The units of angles are given in radians.
const DEGREE: f64 = PI / 180.0;
const RADIAN: f64 = 1.0;

const MAX_ANGLE: f64 = 1e6;
const MIN_SCALE: f64 = 1e-6;
const MIN_BOUNDARY_SIDE: f64 = 1e-6;

impl Arena {
    /// Reads an arena file. Its lengths are multiplied by its own `scale` and by `arena_scale`.
    pub fn parse(text: &str, arena_scale: f64) -> Result<Arena, TextError> {
        let mut parser = Parser {
            scanner: Scanner::new(text),
            arena: Arena {
                scale: arena_scale,
                ..Arena::default()
            },
            previous_keyword: None,
            has_boundary: false,
            angle_unit: RADIAN,
            material: Material::default(),
        };
        if let Err(error) = parser.read_file() {
            return Err(TextError {
                line: parser.scanner.line(),
                problem: error.to_string(),
            });
        }
        // The sort is stable, so inner circles come first and the rest keep their order.
        parser
            .arena
            .walls
            .sort_by_key(|wall| !matches!(wall.shape, Shape::InnerCircle { .. }));
        Ok(parser.arena)
    }
}

/// A material is what all the walls of one command share.
#[derive(Default)]
struct Material {
    bounce: f64,
    hardness: f64,
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    arena: Arena,
    /// This is the keyword of the last command that was read in full.
    previous_keyword: Option<Keyword>,
    has_boundary: bool,
    angle_unit: f64,
    /// This is the material of the command that is being read.
    material: Material,
}

fn in_command(keyword: Keyword, cause: ArenaError) -> ArenaError {
    ArenaError::InCommand {
        command: keyword.name(),
        cause: Box::new(cause),
    }
}

fn unknown_word(kind: &'static str, word: &str, known: &[&'static str]) -> ArenaError {
    ArenaError::UnknownWord {
        kind,
        word: word.to_owned(),
        known: known.to_vec(),
    }
}

impl Parser<'_> {
    fn read_file(&mut self) -> Result<(), ArenaError> {
        while self.scanner.has_more() {
            let keyword = self.read_keyword()?;
            self.read_command(keyword).map_err(|cause| in_command(keyword, cause))?;
            self.previous_keyword = Some(keyword);
        }
        if !self.has_boundary {
            return Err(ArenaError::NoBoundary);
        }
        Ok(())
    }

    fn read_keyword(&mut self) -> Result<Keyword, ArenaError> {
        let word = self.scanner.word("a command")?;
        if let Some(keyword) = Keyword::named(word) {
            return Ok(keyword);
        }
        match self.previous_keyword {
            None if word == "!" => Err(ArenaError::VersionTwo),
            Some(previous) if word.parse::<f64>().is_ok() => {
                Err(in_command(previous, ArenaError::ExtraNumber { word: word.to_owned() }))
            }
            _ => Err(unknown_word("arena command", word, &Keyword::ALL.map(Keyword::name))),
        }
    }

    fn read_command(&mut self, keyword: Keyword) -> Result<(), ArenaError> {
        match keyword {
            Keyword::Scale => self.read_scale(),
            Keyword::AngleUnit => self.read_angle_unit(),
            Keyword::Boundary => self.read_boundary(),
            Keyword::ExclusionPoint => self.read_exclusion_point(),
            Keyword::Wall(keyword) => self.read_wall(keyword),
        }
    }

    fn read_scale(&mut self) -> Result<(), ArenaError> {
        if self.previous_keyword.is_some() {
            return Err(ArenaError::ScaleNotFirst);
        }
        self.arena.scale *= self.scanner.number("the scale", MIN_SCALE, limits::ARENA_SIZE)?;
        Ok(())
    }

    fn read_angle_unit(&mut self) -> Result<(), ArenaError> {
        let unit = self.scanner.word("degrees or radians")?.to_ascii_lowercase();
        self.angle_unit = match unit.as_str() {
            "degrees" => DEGREE,
            "radians" => RADIAN,
            other => return Err(unknown_word("unit", other, &["degrees", "radians"])),
        };
        Ok(())
    }

    fn read_boundary(&mut self) -> Result<(), ArenaError> {
        if self.has_boundary {
            return Err(ArenaError::SecondBoundary);
        }
        self.has_boundary = true;
        self.arena.boundary = Boundary {
            low: self.read_point()?,
            high: self.read_point()?,
        };
        let size = self.arena.boundary.size();
        if min(size.x, size.y) >= MIN_BOUNDARY_SIDE {
            Ok(())
        } else {
            Err(ArenaError::EmptyBoundary)
        }
    }

    fn read_exclusion_point(&mut self) -> Result<(), ArenaError> {
        if self.arena.exclusion_points.len() == limits::EXCLUSION_POINTS {
            return Err(ArenaError::TooManyExclusionPoints);
        }
        let point = self.read_point()?;
        self.arena.exclusion_points.push(point);
        Ok(())
    }

    fn read_wall(&mut self, keyword: WallKeyword) -> Result<(), ArenaError> {
        if !self.has_boundary {
            return Err(ArenaError::WallBeforeBoundary);
        }
        self.material = Material {
            bounce: self.scanner.number("the bounce", 0.0, limits::WALL_COEFFICIENT)?,
            hardness: self.scanner.number("the hardness", 0.0, limits::WALL_COEFFICIENT)?,
        };
        match keyword {
            WallKeyword::InnerCircle => {
                let centre = self.read_point()?;
                let radius = self.read_length("the radius")?;
                self.add_wall(Shape::InnerCircle { centre, radius })
            }
            WallKeyword::Circle => {
                let centre = self.read_point()?;
                let radius = self.read_length("the radius")?;
                self.add_disc(centre, radius)
            }
            WallKeyword::Line => self.read_line(),
            WallKeyword::Arc => self.read_arc(),
            WallKeyword::Polygon | WallKeyword::ClosedPolygon => self.read_polygon(keyword),
            WallKeyword::PolyCurve => self.read_poly_curve(),
        }
    }

    fn read_line(&mut self) -> Result<(), ArenaError> {
        let half_width = self.read_half_width()?;
        let start = self.read_point()?;
        let end = self.read_point()?;
        self.add_line(start, end, half_width)
    }

    fn read_arc(&mut self) -> Result<(), ArenaError> {
        let centre = self.read_point()?;
        let inner = self.read_length("r_in")?;
        let outer = self.read_length("r_out")?;
        if inner > outer {
            return Err(ArenaError::ArcInsideOut);
        }
        let start = self.read_angle(self.angle_unit)?;
        let end = self.read_angle(self.angle_unit)?;
        self.add_wall(Shape::Arc(Arc::new(centre, inner, outer, start, end)))
    }

    /// Reads a chain of lines. Lines have no end caps, so each vertex gets a disc.
    fn read_polygon(&mut self, keyword: WallKeyword) -> Result<(), ArenaError> {
        let half_width = self.read_half_width()?;
        let count = self
            .scanner
            .number("the number of vertices", 1.0, limits::WALLS as f64)?;
        if count.fract() != 0.0 {
            return Err(ArenaError::FractionalVertexCount { count });
        }
        let first = self.read_point()?;
        self.add_disc(first, half_width)?;
        let mut last = first;
        for _ in 1..count as usize {
            let next = self.read_point()?;
            self.add_line(last, next, half_width)?;
            self.add_disc(next, half_width)?;
            last = next;
        }
        if keyword == WallKeyword::ClosedPolygon {
            self.add_line(last, first, half_width)?;
        }
        Ok(())
    }

    /// Reads the steps of a pen: line, arc and turn, until one closes the curve or quits it.
    fn read_poly_curve(&mut self) -> Result<(), ArenaError> {
        let half_width = self.read_half_width()?;
        let first = self.read_point()?;
        let mut pen = Pen {
            position: first,
            heading: self.read_point()?.unit(),
        };
        if pen.heading == Vec2::default() {
            return Err(ArenaError::NoPenDirection);
        }
        self.add_disc(first, half_width)?;
        loop {
            let step = self.scanner.word("a pen step (L, A, T, C or Q)")?.to_ascii_uppercase();
            match step.as_str() {
                "L" => self.read_pen_line(&mut pen, half_width)?,
                "A" => self.read_pen_arc(&mut pen, half_width)?,
                // This angle is in degrees, whatever the file's unit is.
                "T" => pen.rotate(self.read_angle(DEGREE)?),
                "C" => return self.add_line(pen.position, first, half_width),
                "Q" => return Ok(()),
                other => return Err(unknown_word("pen step", other, &["L", "A", "T", "C", "Q"])),
            }
        }
    }

    fn read_pen_line(&mut self, pen: &mut Pen, half_width: f64) -> Result<(), ArenaError> {
        let start = pen.position;
        pen.advance(self.read_coordinate("the length")?);
        self.add_line(start, pen.position, half_width)?;
        self.add_disc(pen.position, half_width)
    }

    fn read_pen_arc(&mut self, pen: &mut Pen, half_width: f64) -> Result<(), ArenaError> {
        let angle = self.read_angle(self.angle_unit)?;
        let radius = self.read_length("the radius")?;
        self.add_wall(Shape::Arc(pen.draw_arc(angle, radius, half_width)))?;
        self.add_disc(pen.position, half_width)
    }

    /// Adds a line, unless its ends are the same point.
    fn add_line(&mut self, start: Vec2, end: Vec2, half_width: f64) -> Result<(), ArenaError> {
        let length = (end - start).length();
        if length == 0.0 {
            return Ok(());
        }
        let along = (end - start).unit();
        self.add_wall(Shape::Line(Line {
            start,
            along,
            length,
            half_width,
        }))
    }

    fn add_disc(&mut self, centre: Vec2, radius: f64) -> Result<(), ArenaError> {
        self.add_wall(Shape::Disc { centre, radius })
    }

    fn add_wall(&mut self, shape: Shape) -> Result<(), ArenaError> {
        if self.arena.walls.len() == limits::WALLS {
            return Err(ArenaError::TooManyWalls);
        }
        let Material { bounce, hardness } = self.material;
        self.arena.walls.push(Wall {
            shape,
            bounce,
            hardness,
        });
        Ok(())
    }

    /// Reads a distance that may be negative, and scales it.
    fn read_coordinate(&mut self, what: &'static str) -> Result<f64, ArenaError> {
        let limit = limits::ARENA_SIZE / self.arena.scale;
        Ok(self.scanner.number(what, -limit, limit)? * self.arena.scale)
    }

    /// Reads a distance that may not be negative, and scales it.
    fn read_length(&mut self, what: &'static str) -> Result<f64, ArenaError> {
        let limit = limits::ARENA_SIZE / self.arena.scale;
        Ok(self.scanner.number(what, 0.0, limit)? * self.arena.scale)
    }

    fn read_half_width(&mut self) -> Result<f64, ArenaError> {
        Ok(self.read_length("the thickness")? / 2.0)
    }

    fn read_point(&mut self) -> Result<Vec2, ArenaError> {
        Ok(vec2(self.read_coordinate("x")?, self.read_coordinate("y")?))
    }

    /// Reads an angle in the given unit, and returns it in radians.
    fn read_angle(&mut self, unit: f64) -> Result<f64, ArenaError> {
        Ok(self.scanner.number("an angle", -MAX_ANGLE, MAX_ANGLE)? * unit)
    }
}
