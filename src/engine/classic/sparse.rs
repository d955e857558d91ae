//! What `cell-list` and `hash-map` share: the live coordinates, and the method that turns them into the next.
//!
//! Only a live cell or one of its neighbours can be alive next. Those nine cells depend on the 5x5 *window* about the
//! live one, so an engine's whole task is to find out which cells of that window are alive.
//!
//! ```text
//! . . . . .
//! . x x x .     o  the live cell
//! . x o x .     x  examined with it
//! . x x x .     .  needed for their counts
//! . . . . .
//! ```
//!
//! A dead cell may lie beside several live ones. It is examined only with the first of them in reading order, so no
//! cell is born twice and nothing has to be searched for repeats.

use std::mem;

use super::memory::{MemoryLimit, list_bytes};
use super::position::{AROUND, Position};
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::engine::stats::{Figure, Stats, Work};
use crate::pattern::Tree;
use crate::rule::Totalistic;
use crate::view::{Canvas, MarkKind};

/// The bit of a window for the cell at this offset from its middle.
pub(super) const fn window_bit(dx: i64, dy: i64) -> u32 {
    1 << ((dy + 2) * 5 + dx + 2)
}

/// The 3x3 cells in the middle of a window.
const NEIGHBORHOOD: u32 = 0b00000_01110_01110_01110_00000;
/// The middle cell of a window, and the cells before it in reading order.
const CURRENT: u32 = window_bit(0, 0);
const BEFORE_CURRENT: u32 = CURRENT - 1;

pub(super) struct LiveCells {
    rule: Totalistic,
    pub budget: MemoryLimit,
    /// The memory that the engine needs, beside these lists, to search so many cells.
    search_bytes: fn(usize) -> u64,
    pub cells: Vec<Position>,
    /// How many of `cells` have had their turn.
    done: usize,
    next: Vec<Position>,
    is_recording: bool,
    this_step: StepRecord,
    last_step: StepRecord,
}

/// What a step did, for the overlay and its legend.
#[derive(Default)]
struct StepRecord {
    live: u64,
    examined: u64,
    /// The examined cells, while the overlay is on and the budget has room.
    marks: Vec<Position>,
}

impl LiveCells {
    pub(super) fn load(
        tree: &Tree,
        rule: Totalistic,
        budget: MemoryLimit,
        search_bytes: fn(usize) -> u64,
    ) -> Result<Self> {
        let population = tree.root().population();
        let two_lists = population.saturating_mul(2 * size_of::<Position>() as u64);
        // Checked first by itself, since `search_bytes` could overflow on a vast population.
        budget.check_load(two_lists)?;
        budget.check_load(two_lists.saturating_add(search_bytes(population as usize)))?;
        let mut cells = Vec::new();
        cells.try_reserve_exact(population as usize).map_err(|_| budget.refusal("this pattern"))?;
        cells.extend(tree.cells()?);
        Ok(Self {
            rule,
            budget,
            search_bytes,
            cells,
            done: 0,
            next: Vec::new(),
            is_recording: false,
            this_step: StepRecord::default(),
            last_step: StepRecord::default(),
        })
    }

    /// The live cell whose turn it is.
    pub(super) fn current(&self) -> Option<Position> {
        self.cells.get(self.done).copied()
    }

    /// Applies the rule to the current cell and its share of the dead ones around it, and moves on.
    #[inline]
    pub(super) fn examine(&mut self, window: u32) -> Result<()> {
        if self.next.capacity() - self.next.len() < AROUND.len() {
            self.grow()?;
        }
        let (x, y) = self.cells[self.done];
        for (dx, dy) in AROUND {
            let itself = window_bit(dx, dy);
            // A negative shift wraps round to a rotation to the right.
            let neighborhood = NEIGHBORHOOD.rotate_left((dy * 5 + dx) as u32);
            let neighbors = window & neighborhood & !itself;
            let is_alive = window & itself != 0;
            let is_ours = if is_alive { itself == CURRENT } else { neighbors & BEFORE_CURRENT == 0 };
            if is_ours {
                self.record_examined((x + dx, y + dy));
                if self.rule.next(is_alive, neighbors.count_ones()) {
                    self.next.push((x + dx, y + dy));
                }
            }
        }
        self.done += 1;
        Ok(())
    }

    /// Makes the next generation the present one, once every cell has had its turn.
    pub(super) fn finish(&mut self) {
        self.this_step.live = self.cells.len() as u64;
        self.last_step = mem::take(&mut self.this_step);
        mem::swap(&mut self.cells, &mut self.next);
        self.next.clear();
        self.done = 0;
    }

    pub(super) fn runs(&self, mut visit: impl FnMut(i64, i64, u64)) {
        for &(x, y) in &self.cells {
            visit(x, y, 1);
        }
    }

    pub(super) fn set_overlay(&mut self, is_on: bool) {
        self.is_recording = is_on;
        if !is_on {
            self.drop_marks();
        }
    }

    pub(super) fn mark(&self, canvas: &mut Canvas) {
        for &(x, y) in &self.last_step.marks {
            canvas.mark(Area::new(x, y, 1, 1), MarkKind::Examined);
        }
    }

    /// `searches` names the engine's unit of search. Given the population, `per_cell` says how many each cell takes.
    pub(super) fn stats(&self, searches: &'static str, per_cell: fn(u64) -> u64) -> Stats {
        let StepRecord { live, examined, .. } = self.last_step;
        let lookups = live.saturating_mul(per_cell(live));
        let figures = vec![("cells examined", Figure::Count(examined)), (searches, Figure::Count(lookups))];
        let work = Work { lookups: Some(lookups as f64), ..Work::of_cells(examined) };
        Stats { memory: self.bytes(), figures, work, ..Stats::default() }
    }

    #[inline]
    fn record_examined(&mut self, cell: Position) {
        self.this_step.examined += 1;
        if self.is_recording {
            let marks = &self.this_step.marks;
            // A full list doubles, and an empty one starts with four entries.
            let growth = list_bytes(marks).max(4 * size_of::<Position>() as u64);
            if marks.len() < marks.capacity() || self.bytes() + growth <= self.budget.bytes {
                self.this_step.marks.push(cell);
            }
        }
    }

    /// Lengthens the next list by an eighth. If memory is short, the overlay's marks are dropped first.
    #[cold]
    fn grow(&mut self) -> Result<()> {
        let longer = self.next.capacity() + self.next.capacity() / 8 + 2 * AROUND.len();
        let more_search = (self.search_bytes)(longer).saturating_sub(self.most_search_bytes());
        let more = ((longer - self.next.capacity()) * size_of::<Position>()) as u64 + more_search;
        if self.bytes() + more > self.budget.bytes {
            self.drop_marks();
        }
        self.budget.check_step(self.bytes() + more)?;
        self.next.reserve_exact(longer - self.next.len());
        Ok(())
    }

    pub(super) fn drop_marks(&mut self) {
        self.this_step.marks = Vec::new();
        self.last_step.marks = Vec::new();
    }

    /// What the lists hold beyond two generations of the present size.
    pub(super) fn spare_bytes(&self) -> u64 {
        let needed = 2 * size_of_val(&self.cells[..]) as u64 + (self.search_bytes)(self.cells.len());
        self.bytes().saturating_sub(needed)
    }

    fn most_search_bytes(&self) -> u64 {
        (self.search_bytes)(self.cells.capacity().max(self.next.capacity()))
    }

    fn bytes(&self) -> u64 {
        let lists = [&self.cells, &self.next, &self.this_step.marks, &self.last_step.marks];
        lists.into_iter().map(list_bytes).sum::<u64>() + self.most_search_bytes()
    }
}
