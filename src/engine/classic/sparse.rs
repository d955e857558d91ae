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

use super::budget::{Budget, list_bytes};
use super::{AROUND, Position};
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::engine::stats::{Figure, Stats};
use crate::pattern::Tree;
use crate::rule::Totalistic;
use crate::view::{Canvas, MarkKind};

/// The bit of a window for the cell at this offset from its middle.
pub(super) const fn window_bit(dx: i64, dy: i64) -> u32 {
    1 << ((dy + 2) * 5 + dx + 2)
}

/// The 3x3 cells in the middle of a window.
const NEIGHBORHOOD: u32 = 0b00000_01110_01110_01110_00000;

pub(super) struct LiveCells {
    rule: Totalistic,
    budget: Budget,
    /// The memory that the engine needs, beside these lists, to search so many cells.
    search_bytes: fn(usize) -> u64,
    pub cells: Vec<Position>,
    /// How many of `cells` have had their turn.
    done: usize,
    next: Vec<Position>,
    is_recording: bool,
    this_step: Record,
    last_step: Record,
}

#[derive(Default)]
struct Record {
    live: u64,
    examined: u64,
    /// The examined cells, while the overlay is on and the budget has room.
    marks: Vec<Position>,
}

impl LiveCells {
    pub(super) fn load(tree: &Tree, rule: Totalistic, budget: Budget, search_bytes: fn(usize) -> u64) -> Result<Self> {
        let population = tree.root().population();
        let two_lists = population.saturating_mul(2 * size_of::<Position>() as u64);
        budget.admit(two_lists)?;
        budget.admit(two_lists.saturating_add(search_bytes(population as usize)))?;
        let mut cells = Vec::new();
        cells.try_reserve_exact(population as usize).map_err(|_| budget.refusal("this pattern"))?;
        cells.extend(tree.cells()?);
        let (this_step, last_step) = Default::default();
        Ok(Self {
            rule,
            budget,
            search_bytes,
            cells,
            done: 0,
            next: Vec::new(),
            is_recording: false,
            this_step,
            last_step,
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
            let (itself, current) = (window_bit(dx, dy), window_bit(0, 0));
            let neighbors = window & NEIGHBORHOOD.rotate_left((dy * 5 + dx) as u32) & !itself;
            let is_alive = window & itself != 0;
            let is_ours = if is_alive { itself == current } else { neighbors & (current - 1) == 0 };
            if is_ours {
                self.note((x + dx, y + dy));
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
        self.cells.iter().for_each(|&(x, y)| visit(x, y, 1));
    }

    pub(super) fn set_overlay(&mut self, is_on: bool) {
        self.is_recording = is_on;
        if !is_on {
            self.drop_marks();
        }
    }

    pub(super) fn mark(&self, canvas: &mut Canvas) {
        self.last_step.marks.iter().for_each(|&(x, y)| canvas.mark(Area::new(x, y, 1, 1), MarkKind::Examined));
    }

    /// `searches` names the engine's unit of search, and `each` gives how many one of so many live cells takes.
    pub(super) fn stats(&self, searches: &'static str, each: fn(u64) -> u64) -> Stats {
        let Record { live, examined, .. } = self.last_step;
        let figures = vec![
            ("cells examined", Figure::Count(examined)),
            (searches, Figure::Count(live.saturating_mul(each(live)))),
        ];
        Stats { memory: self.bytes(), figures, ..Stats::default() }
    }

    #[inline]
    fn note(&mut self, cell: Position) {
        self.this_step.examined += 1;
        if self.is_recording {
            let marks = &self.this_step.marks;
            if marks.len() < marks.capacity() || self.bytes() + list_bytes(marks).max(64) <= self.budget.bytes {
                self.this_step.marks.push(cell);
            }
        }
    }

    /// Lengthens the next list by an eighth. The overlay gives way before the pattern does.
    #[cold]
    fn grow(&mut self) -> Result<()> {
        let longer = self.next.capacity() + self.next.capacity() / 8 + 2 * AROUND.len();
        let more_search = (self.search_bytes)(longer).saturating_sub(self.most_search_bytes());
        let more = ((longer - self.next.capacity()) * size_of::<Position>()) as u64 + more_search;
        if self.bytes() + more > self.budget.bytes {
            self.drop_marks();
        }
        self.budget.allow(self.bytes() + more)?;
        self.next.reserve_exact(longer - self.next.len());
        Ok(())
    }

    fn drop_marks(&mut self) {
        (self.this_step.marks, self.last_step.marks) = Default::default();
    }

    fn most_search_bytes(&self) -> u64 {
        (self.search_bytes)(self.cells.capacity().max(self.next.capacity()))
    }

    fn bytes(&self) -> u64 {
        let lists = [&self.cells, &self.next, &self.this_step.marks, &self.last_step.marks];
        lists.map(list_bytes).iter().sum::<u64>() + self.most_search_bytes()
    }
}
