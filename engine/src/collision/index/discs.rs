//! This module has the index of robots, shots, cookies and mines, which is a grid of cells. A small game has one cell.

use fearless_simd::mask32x8;
use fearless_simd::prelude::*;

use super::bounds::{Circle, SLACK, Segment};
use super::cell::{Cell, CellDisc};
use super::grid::Grid;
use super::ray::Ray;
use crate::collision::object_ref::ObjectRef;
use crate::math::{Vec2, max, vec2};
use crate::message::Object;
use crate::rules::Rules;
use crate::state::{Life, State};

/// Up to this many discs, testing them all is quicker than finding the right cells.
const SINGLE_CELL_DISCS: usize = 56;
const DISCS_PER_CELL: usize = 4;
/// A grid is chosen anew after this many ticks, as the discs may have left it.
const GRID_TICKS: u32 = 128;

const KINDS: usize = Object::ALL.len();
/// This is the slot of an object that is in no cell.
const NO_SLOT: u32 = u32::MAX;
/// This is the first gap of a list that has none.
const NO_GAP: usize = usize::MAX;

/// An entry says where in the grid an object is.
#[derive(Clone, Copy, Debug)]
struct Entry<Cache> {
    cell: u32,
    slot: u32,
    cache: Cache,
}

impl<Cache: Default> Entry<Cache> {
    #[inline(always)]
    fn absent() -> Entry<Cache> {
        Entry {
            cell: 0,
            slot: NO_SLOT,
            cache: Cache::default(),
        }
    }
}

/// The disc index follows the state's lists of objects. It also keeps a `Cache` for each object on its owner's behalf,
/// because a move needs both at once.
#[derive(Clone, Debug)]
pub struct DiscIndex<Cache> {
    grid: Grid,
    cells: Vec<Cell>,
    /// For each kind of object, this has an entry for each in its list.
    entries: [Vec<Entry<Cache>>; KINDS],
    /// For each kind, this is the index of the first in its list that has been removed.
    first_gaps: [usize; KINDS],
    radii: [f64; KINDS],
    largest_radius: f64,
    /// This many discs are in the cells.
    count: usize,
    /// The grid was chosen for this many discs.
    planned_count: usize,
}

/// These methods keep the index up to date.
impl<Cache: Copy + Default> DiscIndex<Cache> {
    pub fn new(rules: &Rules, state: &State) -> DiscIndex<Cache> {
        let radii = Object::ALL.map(|kind| match kind {
            Object::Robot => rules.robot_radius,
            Object::Shot => rules.shot_radius,
            Object::Wall => 0.0,
            Object::Cookie => rules.cookie_radius,
            Object::Mine => rules.mine_radius,
        });
        let mut index = DiscIndex {
            grid: Grid::single(),
            cells: vec![Cell::empty()],
            entries: Default::default(),
            first_gaps: [NO_GAP; KINDS],
            radii,
            largest_radius: radii.into_iter().fold(0.0, max) * (1.0 + SLACK),
            count: 0,
            planned_count: 0,
        };
        index.append_all(state);
        index.regrid_if_count_drifted();
        index
    }

    fn append_all(&mut self, state: &State) {
        for robot in &state.robots {
            if robot.life == Life::Gone {
                self.entries[Object::Robot as usize].push(Entry::absent());
            } else {
                self.append(Object::Robot, robot.centre());
            }
        }
        for shot in &state.shots {
            self.append(Object::Shot, shot.centre());
        }
        for cookie in &state.cookies {
            self.append(Object::Cookie, cookie.centre());
        }
        for mine in &state.mines {
            self.append(Object::Mine, mine.centre());
        }
    }

    /// Adds the next object of its kind's list.
    pub fn push(&mut self, kind: Object, centre: Vec2) {
        self.append(kind, centre);
        self.regrid_if_count_drifted();
    }

    #[inline(always)]
    fn append(&mut self, kind: Object, centre: Vec2) {
        let entries = &mut self.entries[kind as usize];
        let object = ObjectRef::new(kind, entries.len());
        entries.push(Entry::absent());
        self.put_in_cell(CellDisc {
            x: centre.x as f32,
            y: centre.y as f32,
            radius: (self.radius(kind) * (1.0 + SLACK)) as f32,
            object,
        });
        self.count += 1;
    }

    /// Takes an object out and resets its cache. It keeps its index in its list until [`DiscIndex::compact`].
    pub fn remove(&mut self, object: ObjectRef) {
        self.take_from_cell(object);
        *self.entry(object) = Entry::absent();
        self.count -= 1;
        self.regrid_if_count_drifted();
        let first_gap = &mut self.first_gaps[object.kind() as usize];
        *first_gap = object.index().min(*first_gap);
    }

    #[inline(always)]
    pub fn move_to<S: Simd>(&mut self, simd: S, object: ObjectRef, centre: Vec2) {
        let entry = self.entry(object);
        let cell = entry.cell as usize;
        let slot = entry.slot as usize;
        match &mut self.cells[..] {
            [only] => only.move_to(simd, slot, object, centre),
            cells if self.grid.cell(centre) == cell => cells[cell].move_to(simd, slot, object, centre),
            _ => self.move_to_other_cell(object, centre),
        }
    }

    #[inline(never)]
    fn move_to_other_cell(&mut self, object: ObjectRef, centre: Vec2) {
        let disc = self.take_from_cell(object);
        self.put_in_cell(CellDisc {
            x: centre.x as f32,
            y: centre.y as f32,
            ..disc
        });
    }

    /// Drops the removed objects from `list`, and renumbers the others to match.
    #[inline(always)]
    pub fn compact<Row: Copy>(&mut self, kind: Object, list: &mut Vec<Row>) {
        let first_gap = std::mem::replace(&mut self.first_gaps[kind as usize], NO_GAP);
        if first_gap == NO_GAP {
            return;
        }
        let entries = &mut self.entries[kind as usize][..list.len()];
        let cells = &mut self.cells[..];
        let rows = &mut list[..];
        let mut kept = first_gap;
        for index in first_gap..rows.len() {
            let Entry { cell, slot, .. } = entries[index];
            if slot != NO_SLOT {
                rows[kept] = rows[index];
                entries[kept] = entries[index];
                cells[cell as usize].renumber(slot as usize, ObjectRef::new(kind, kept));
                kept += 1;
            }
        }
        list.truncate(kept);
        self.entries[kind as usize].truncate(kept);
    }

    #[inline(always)]
    pub fn cache(&mut self, object: ObjectRef) -> &mut Cache {
        &mut self.entry(object).cache
    }

    #[inline(always)]
    fn entry(&mut self, object: ObjectRef) -> &mut Entry<Cache> {
        &mut self.entries[object.kind() as usize][object.index()]
    }

    #[inline(always)]
    fn put_in_cell(&mut self, disc: CellDisc) {
        let cell = if self.cells.len() == 1 {
            0
        } else {
            self.grid.cell(disc.centre())
        };
        let slot = self.cells[cell].push(disc);
        let entry = self.entry(disc.object);
        entry.cell = cell as u32;
        entry.slot = slot as u32;
    }

    /// Takes an object out of its cell. The cell's last disc fills the slot.
    #[inline(always)]
    fn take_from_cell(&mut self, object: ObjectRef) -> CellDisc {
        let Entry { cell, slot, .. } = *self.entry(object);
        let last = self.cells[cell as usize].pop().expect("the object is in its cell");
        if last.object == object {
            return last;
        }
        self.entry(last.object).slot = slot;
        self.cells[cell as usize].replace(slot as usize, last)
    }

    /// Chooses another grid if the number of discs is far from the one that this grid was chosen for.
    #[inline(always)]
    fn regrid_if_count_drifted(&mut self) {
        let fewer = self.count.min(self.planned_count);
        let more = self.count.max(self.planned_count);
        if more > SINGLE_CELL_DISCS && 2 * more > 3 * fewer {
            self.regrid();
        }
    }

    /// Chooses another grid every [`GRID_TICKS`].
    #[inline(always)]
    pub fn regrid_if_due(&mut self, tick: u32) {
        if self.count > SINGLE_CELL_DISCS && tick.is_multiple_of(GRID_TICKS) {
            self.regrid();
        }
    }

    #[cold]
    #[inline(never)]
    fn regrid(&mut self) {
        let mut discs = Vec::with_capacity(self.count);
        for cell in &mut self.cells {
            while let Some(disc) = cell.pop() {
                discs.push(disc);
            }
        }
        self.planned_count = self.count;
        self.grid = if self.count <= SINGLE_CELL_DISCS {
            Grid::single()
        } else {
            let centres = discs.iter().map(CellDisc::centre);
            Grid::over(centres, self.largest_radius, self.count / DISCS_PER_CELL)
        };
        self.cells.resize(self.grid.cells(), Cell::empty());
        for disc in discs {
            self.put_in_cell(disc);
        }
    }
}

/// These methods answer queries.
impl<Cache> DiscIndex<Cache> {
    #[inline(always)]
    pub fn radius(&self, kind: Object) -> f64 {
        self.radii[kind as usize]
    }

    /// Returns whether the object is still in the arena.
    #[inline(always)]
    pub fn contains(&self, object: ObjectRef) -> bool {
        self.entries[object.kind() as usize][object.index()].slot != NO_SLOT
    }

    /// Returns whether any disc but `except` may reach into a circle. That is much quicker than visiting them.
    #[inline(always)]
    pub fn any_near<S: Simd>(&self, simd: S, circle: Circle, except: ObjectRef) -> bool {
        let mut found = mask32x8::splat(simd, false);
        self.cells_near(
            circle,
            #[inline(always)]
            |cell| cell.mark_near(simd, circle, except, &mut found),
        );
        found.any_true()
    }

    /// Visits every disc but `except` that may reach into a circle.
    #[inline(always)]
    pub fn near<S: Simd>(&self, simd: S, circle: Circle, except: ObjectRef, mut visit: impl FnMut(ObjectRef)) {
        self.cells_near(
            circle,
            #[inline(always)]
            |cell| cell.near(simd, circle, except, &mut visit),
        );
    }

    /// Visits every disc but `except` that a point may meet on a path, roughly from near to far. `visit` returns the
    /// length of the path that is still of interest.
    #[inline(always)]
    pub fn along<S: Simd>(&self, simd: S, path: Segment, except: ObjectRef, mut visit: impl FnMut(ObjectRef) -> f64) {
        let mut ray = Ray {
            from: path.from,
            direction: path.direction,
            range: path.length as f32,
            slack: SLACK * (path.from.taxicab() + self.largest_radius),
        };
        if let [only] = &self.cells[..] {
            only.along(simd, &mut ray, except, &mut visit);
            return;
        }
        ray.walk(
            &self.grid,
            self.largest_radius,
            #[inline(always)]
            |cell, ray| self.cells[cell].along(simd, ray, except, &mut visit),
        );
    }

    /// Visits each cell that may hold a disc which reaches into a circle.
    #[inline(always)]
    fn cells_near(&self, circle: Circle, mut visit: impl FnMut(&Cell)) {
        if let [only] = &self.cells[..] {
            visit(only);
            return;
        }
        let reach = circle.radius + self.largest_radius;
        let low = circle.centre - vec2(reach, reach);
        let high = circle.centre + vec2(reach, reach);
        let columns = self.grid.x.cells_between(low.x, high.x);
        for row in self.grid.y.cells_between(low.y, high.y) {
            for cell in &self.cells[row * self.grid.x.cells..][columns.clone()] {
                visit(cell);
            }
        }
    }
}
