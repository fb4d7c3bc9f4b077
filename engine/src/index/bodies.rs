//! The index of robots, shots, cookies and mines: a grid of cells. A small game has a single cell.

use fearless_simd::mask32x8;
use fearless_simd::prelude::*;

use super::cell::{Cell, Lane, Ray};
use super::grid::Grid;
use super::{Area, Body, SLACK};
use crate::leeway::Flight;
use crate::math::{Vec2, max, min, vec2};
use crate::message::Object;

/// Up to this many bodies, testing them all is quicker than finding the right cells.
const SINGLE_CELL: usize = 56;
const BODIES_PER_CELL: usize = 4;
/// A grid is chosen anew after this many ticks, as the bodies may have left it.
const GRID_TICKS: u32 = 128;

/// What the index knows of a body, beside its lane.
#[derive(Clone, Copy, Debug)]
struct Entry {
    cell: u32,
    place: u32,
    /// Only a shot has one.
    flight: Flight,
}

/// The entry of a body that is in no cell.
const ABSENT: Entry = Entry {
    cell: 0,
    place: u32::MAX,
    flight: Flight::UNKNOWN,
};

#[derive(Clone, Debug)]
pub(crate) struct Bodies {
    grid: Grid,
    cells: Vec<Cell>,
    /// For each kind of object, an entry for each in its list.
    entries: [Vec<Entry>; 5],
    /// For each kind, the first in its list that has been removed, or else a number past its end.
    first_gaps: [usize; 5],
    radii: [f64; 5],
    largest_radius: f64,
    count: usize,
    /// The number of bodies for which the grid was chosen.
    planned: usize,
}

/// Keeping it up to date.
impl Bodies {
    /// Takes the bodies in the order of their lists. One with no centre has left the arena.
    pub fn new(radii: [f64; 5], all: impl Iterator<Item = (Object, Option<Vec2>)>) -> Bodies {
        let mut bodies = Bodies {
            grid: Grid::single(),
            cells: vec![Cell::empty()],
            entries: Default::default(),
            first_gaps: [usize::MAX; 5],
            radii,
            largest_radius: radii.into_iter().fold(0.0, max) * (1.0 + SLACK),
            count: 0,
            planned: 0,
        };
        all.for_each(|(kind, centre)| bodies.append(kind, centre));
        bodies.follow_count();
        bodies
    }

    #[inline(always)]
    pub fn radius(&self, kind: Object) -> f64 {
        self.radii[kind as usize]
    }

    #[inline(always)]
    fn entry(&mut self, body: Body) -> &mut Entry {
        &mut self.entries[body.kind() as usize][body.index()]
    }

    #[inline(always)]
    pub fn flight(&mut self, shot: Body) -> &mut Flight {
        &mut self.entry(shot).flight
    }

    #[inline(always)]
    pub fn contains(&self, body: Body) -> bool {
        self.entries[body.kind() as usize][body.index()].place != ABSENT.place
    }

    /// Adds the next of its kind's list.
    pub fn push(&mut self, kind: Object, centre: Vec2) {
        self.append(kind, Some(centre));
        self.follow_count();
    }

    #[inline(always)]
    fn append(&mut self, kind: Object, centre: Option<Vec2>) {
        let (entries, radius) = (
            &mut self.entries[kind as usize],
            self.radii[kind as usize] * (1.0 + SLACK),
        );
        let body = Body::new(kind, entries.len());
        entries.push(ABSENT);
        if let Some(Vec2 { x, y }) = centre {
            self.insert(Lane {
                x: x as f32,
                y: y as f32,
                radius: radius as f32,
                body,
            });
            self.count += 1;
        }
    }

    /// Takes a body out. It keeps its place in its list until [`Bodies::close_up`].
    pub fn remove(&mut self, body: Body) {
        self.take(body);
        *self.entry(body) = ABSENT;
        self.count -= 1;
        self.follow_count();
        self.first_gaps[body.kind() as usize] = self.first_gaps[body.kind() as usize].min(body.index());
    }

    #[inline(always)]
    fn insert(&mut self, lane: Lane) {
        let cell = if self.cells.len() == 1 {
            0
        } else {
            self.grid.cell(lane.centre())
        };
        let (place, entry) = (self.cells[cell].push(lane), self.entry(lane.body));
        (entry.cell, entry.place) = (cell as u32, place as u32);
    }

    /// Takes a body out of its cell, whose last takes its place.
    #[inline(always)]
    fn take(&mut self, body: Body) -> Lane {
        let Entry { cell, place, .. } = *self.entry(body);
        let last = self.cells[cell as usize].pop().expect("a body is in its cell");
        if last.body == body {
            return last;
        }
        self.entry(last.body).place = place;
        self.cells[cell as usize].replace(place as usize, last)
    }

    /// Chooses another grid if the number of bodies has drifted far from what this one was chosen for.
    #[inline(always)]
    fn follow_count(&mut self) {
        let (fewer, more) = (self.count.min(self.planned), self.count.max(self.planned));
        if more > SINGLE_CELL && 2 * more > 3 * fewer {
            self.regrid();
        }
    }

    /// Chooses another grid now and then.
    #[inline(always)]
    pub fn follow_time(&mut self, tick: u32) {
        if self.count > SINGLE_CELL && tick.is_multiple_of(GRID_TICKS) {
            self.regrid();
        }
    }

    #[cold]
    #[inline(never)]
    fn regrid(&mut self) {
        let lanes = Vec::from_iter(self.cells.iter_mut().flat_map(|cell| std::iter::from_fn(|| cell.pop())));
        self.planned = self.count;
        self.grid = match self.count {
            ..=SINGLE_CELL => Grid::single(),
            count => Grid::over(
                lanes.iter().map(Lane::centre),
                self.largest_radius,
                count / BODIES_PER_CELL,
            ),
        };
        self.cells.resize(self.grid.cells(), Cell::empty());
        lanes.into_iter().for_each(|lane| self.insert(lane));
    }

    #[inline(always)]
    pub fn move_to<S: Simd>(&mut self, simd: S, body: Body, centre: Vec2) {
        let Entry { cell, place, .. } = *self.entry(body);
        match &mut self.cells[..] {
            [only] => only.move_to(simd, place as usize, body, centre),
            cells if self.grid.cell(centre) == cell as usize => {
                cells[cell as usize].move_to(simd, place as usize, body, centre)
            }
            _ => self.change_cell(body, centre),
        }
    }

    #[inline(never)]
    fn change_cell(&mut self, body: Body, centre: Vec2) {
        let lane = self.take(body);
        self.insert(Lane {
            x: centre.x as f32,
            y: centre.y as f32,
            ..lane
        });
    }

    /// Moves a body to `end`, and says so, if no other may reach into the area of its way. Most moves come near
    /// nothing, which is much quicker to rule out than to look for what they touch.
    #[inline(always)]
    pub fn glide<S: Simd>(&mut self, simd: S, body: Body, way: Area, end: Vec2) -> bool {
        let is_free = !self.any_near(simd, way, body);
        if is_free {
            self.move_to(simd, body, end);
        }
        is_free
    }

    /// Drops the removed bodies from `list`, and renumbers the others to match.
    #[inline(always)]
    pub fn close_up<T: Copy>(&mut self, kind: Object, list: &mut Vec<T>) {
        let first_gap = std::mem::replace(&mut self.first_gaps[kind as usize], usize::MAX);
        if first_gap == usize::MAX {
            return;
        }
        let (entries, cells, rows) = (
            &mut self.entries[kind as usize][..list.len()],
            &mut self.cells[..],
            &mut list[..],
        );
        let mut kept = first_gap;
        for index in first_gap..rows.len() {
            let Entry { cell, place, .. } = entries[index];
            if place != ABSENT.place {
                (rows[kept], entries[kept]) = (rows[index], entries[index]);
                cells[cell as usize].renumber(place as usize, Body::new(kind, kept));
                kept += 1;
            }
        }
        list.truncate(kept);
        self.entries[kind as usize].truncate(kept);
    }
}

/// Asking it.
impl Bodies {
    /// Visits each cell that may hold a body which reaches into an area.
    #[inline(always)]
    fn cells_near(&self, Area { middle, reach }: Area, mut visit: impl FnMut(&Cell)) {
        if let [only] = &self.cells[..] {
            return visit(only);
        }
        let reach = vec2(reach + self.largest_radius, reach + self.largest_radius);
        let (columns, rows) = self.grid.span(middle - reach, middle + reach);
        for row in rows {
            for cell in &self.cells[row * self.grid.x.cells..][columns.clone()] {
                visit(cell);
            }
        }
    }

    /// Whether any body but `except` may reach into an area.
    #[inline(always)]
    fn any_near<S: Simd>(&self, simd: S, area: Area, except: Body) -> bool {
        let mut any = mask32x8::splat(simd, false);
        self.cells_near(
            area,
            #[inline(always)]
            |cell| cell.mark_near(simd, area, except, &mut any),
        );
        any.any_true()
    }

    /// Visits those bodies.
    #[inline(always)]
    pub fn near<S: Simd>(&self, simd: S, area: Area, except: Body, mut visit: impl FnMut(Body)) {
        self.cells_near(
            area,
            #[inline(always)]
            |cell| cell.near(simd, area, except, &mut visit),
        );
    }

    /// Visits every body but `except` that a ray may meet within `range`, roughly from near to far.
    /// `direction` is a unit vector. `visit` returns the range that is still of interest.
    #[inline(always)]
    pub fn along<S: Simd>(
        &self,
        simd: S,
        from: Vec2,
        direction: Vec2,
        range: f64,
        except: Body,
        mut visit: impl FnMut(Body) -> f64,
    ) {
        let slack = SLACK * (from.taxicab() + self.largest_radius);
        let mut ray = Ray {
            from,
            direction,
            range: range as f32,
            slack,
        };
        if let [only] = &self.cells[..] {
            return only.along(simd, &mut ray, except, &mut visit);
        }

        // Take strips of cells across the axis on which the ray moves most, and in each the cells that it passes.
        let ((major, start, pace, stride), (minor, side, drift, side_stride)) = {
            let (x, y) = (
                (&self.grid.x, from.x, direction.x, 1),
                (&self.grid.y, from.y, direction.y, self.grid.x.cells),
            );
            if direction.x.abs() >= direction.y.abs() {
                (x, y)
            } else {
                (y, x)
            }
        };
        let margin = self.largest_radius + slack + self.grid.slack;
        let (forwards, per_step) = (pace > 0.0, 1.0 / pace.abs());
        let (mut strip, last) = if forwards {
            (major.cell(start - margin), major.cells - 1)
        } else {
            (major.cell(start + margin), 0)
        };
        let mut enters = 0.0;
        loop {
            let ahead = if forwards {
                major.edge(strip + 1) - start
            } else {
                start - major.edge(strip)
            };
            let range = f64::from(ray.range);
            let leaves = if strip == last {
                range
            } else {
                min((ahead + margin) * per_step, range)
            };
            let (ends, spread) = ((side + drift * enters, side + drift * leaves), margin + SLACK * leaves);
            for across in minor.cell(min(ends.0, ends.1) - spread)..minor.cell(max(ends.0, ends.1) + spread) + 1 {
                self.cells[strip * stride + across * side_stride].along(simd, &mut ray, except, &mut visit);
            }
            enters = max((ahead - margin) * per_step, 0.0);
            if strip == last || enters > ray.range.into() {
                return;
            }
            strip = if forwards { strip + 1 } else { strip - 1 };
        }
    }
}
