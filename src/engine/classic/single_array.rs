//! `single-array`: one fixed rectangle with a byte for each cell, scanned whole.
//!
//! A cell's neighbours are at fixed distances in memory, so nothing is searched for and nothing is hashed. The cost
//! follows the board's area whatever is on it: it wins where the board is full and busy, and wastes nearly all of its
//! work on a lone glider. Outside the board every cell is dead, so what reaches the edge is damaged.

use super::board::{BAND_NANOSECONDS, ByteBoard};
use super::bytes::{ByteRule, count_neighbors};
use super::driver::{self, Algorithm, Poller, Unfinished};
use super::memory::MemoryLimit;
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::engine::interface::{FiniteBoard, Setup};
use crate::engine::kind::{Capabilities, EngineKind};
use crate::engine::stats::Stats;
use crate::rule::Totalistic;
use crate::view::Canvas;

pub(crate) const KIND: EngineKind = driver::kind::<SingleArray>(
    '3',
    "Counts the neighbours of every cell of one fixed board, outside which everything is dead.",
);

/// The present generation and the next.
const ARRAYS: u64 = 2;

struct SingleArray {
    rule: ByteRule,
    board: ByteBoard,
    bands_done: usize,
}

impl Algorithm for SingleArray {
    const NAME: &'static str = "single-array";
    const CAPABILITIES: Capabilities = Capabilities { has_finite_board: true, ..Capabilities::DEFAULT };

    fn load(setup: Setup<'_>, rule: Totalistic, budget: MemoryLimit) -> Result<Self> {
        Ok(Self { rule: ByteRule::new(rule), board: ByteBoard::load(setup, ARRAYS, budget)?, bands_done: 0 })
    }

    fn step(&mut self, poller: &mut Poller<'_>) -> Result<(), Unfinished> {
        let board = &mut self.board;
        while let Some(band) = board.band(self.bands_done) {
            let next = &mut board.next[band.clone()];
            count_neighbors(&board.cells, board.stride, band.start, next);
            self.rule.apply(&board.cells[band], next);
            self.bands_done += 1;
            poller.count_work(BAND_NANOSECONDS)?;
        }
        board.clear_guard_ring();
        board.finish();
        self.bands_done = 0;
        Ok(())
    }

    fn runs(&self, area: Area, visit: impl FnMut(i64, i64, u64)) {
        self.board.runs(area, visit);
    }

    fn mark(&self, canvas: &mut Canvas) {
        self.board.mark(canvas);
    }

    fn stats(&self) -> Stats {
        self.board.stats()
    }

    fn board(&self) -> Option<FiniteBoard> {
        Some(self.board.describe())
    }

    fn set_budget(&mut self, bytes: u64) {
        self.board.budget.bytes = bytes;
    }

    fn reload(&mut self, setup: Setup<'_>) -> Result<bool> {
        self.board.reload(setup)?;
        self.bands_done = 0;
        Ok(true)
    }
}
