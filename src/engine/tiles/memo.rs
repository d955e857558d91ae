//! Decides which windows are worth a place in the [table](super::window_table): those that keep coming back.
//!
//! Sleep does nothing for a spaceship, a gun or a period-3 oscillator, but each shows its tiles the same few windows
//! over and over. With the cores in the [pool](super::pool), a window is nine ids and its outcome is one more, so a
//! tile is recalled without reading or writing a cell.
//!
//! Learning a window costs a few times as much as stepping it. So one is learnt only if its outcome has been seen
//! before, only while enough recur, and only as fast as recalls pay for it.

use super::cells::BufferRole;
use super::field::TileField;
use super::layout::BandChanges;
use super::window_table::{WindowOutcome, WindowTable};
use crate::base::error::Result;

const SIGHTING_SLOTS: usize = 1 << 15;
/// The memo takes at most one part in this many of the budget, and is not used if that is less than the second figure.
const BUDGET_DIVISOR: u64 = 8;
const LEAST_BYTES: u64 = 1 << 20;
const MOST_WINDOWS: usize = 1 << 18;

/// The visits between decisions on whether to learn. It does if one in `WORTHWHILE` was to a window that recurs.
const SAMPLE: u64 = 1024;
const WORTHWHILE: u64 = 8;
/// While it does not, it watches one tile in this many. They change every few samples, to reach those of a small pattern.
const PROBE_SPACING: u32 = 8;
const SAMPLES_PER_PROBE: u32 = 4;

/// Credit is counted in the time of about one search of the pool, which is also less than a recall saves.
const NEW_CORE_COST: usize = 4;
const STEPS_PER_CREDIT: u64 = 8;
/// A window is of use only once its neighbours and all its phases are known too. So learning that has run out of credit
/// waits until it has this much again, which is also what it starts with.
const FULL_CREDIT: usize = 1 << 18;
/// A window has nine cores, and its outcome is one more.
const MOST_NEW_CORES: usize = 10;

/// A watched tile that a round has stepped.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub tile: u32,
    pub changes: BandChanges,
    /// Of its new cells.
    pub hash: u64,
}

/// The visits of a round.
#[derive(Clone, Copy, Default)]
pub(super) struct VisitCounts {
    pub recalled: u64,
    pub stepped: u64,
    pub stepped_bands: u64,
}

pub(super) struct WindowMemo {
    table: WindowTable,
    /// Parts of the hashes of recent outcomes, two to a slot. Made after the first sample, which most runs never finish.
    sightings: Vec<[u16; 2]>,
    is_learning: bool,
    credit: usize,
    is_saving: bool,
    samples: u32,
    /// In the present sample: all visits, those that were stepped, and an estimate of those to windows that recur.
    visits: u64,
    steps: u64,
    recurrences: u64,
}

impl WindowMemo {
    pub(super) fn new() -> Self {
        Self {
            table: WindowTable::default(),
            sightings: Vec::new(),
            is_learning: false,
            credit: FULL_CREDIT,
            is_saving: false,
            samples: 0,
            visits: 0,
            steps: 0,
            recurrences: 0,
        }
    }

    /// With the field's pool.
    pub(super) fn bytes(&self, field: &TileField) -> u64 {
        self.table.bytes() + size_of_val(&*self.sightings) as u64 + field.cells.pool().bytes()
    }

    pub(super) fn table(&self) -> &WindowTable {
        &self.table
    }

    /// Whether stepping this tile should leave a [`Sighting`].
    #[inline(always)]
    pub(super) fn watches(&self, tile: u32) -> bool {
        let is_probe = tile % PROBE_SPACING == self.samples / SAMPLES_PER_PROBE % PROBE_SPACING;
        !self.sightings.is_empty() && (self.is_learning || is_probe)
    }

    /// Learns from a whole round, which began at a generation of this parity and is now the field's present.
    pub(super) fn learn(
        &mut self,
        field: &mut TileField,
        sightings: &mut Vec<Sighting>,
        counts: VisitCounts,
        is_odd: bool,
    ) -> Result<()> {
        let mut recurring = 0;
        for index in 0..sightings.len() {
            let is_seen = self.sight(sightings[index].hash);
            sightings[recurring] = sightings[index];
            recurring += usize::from(is_seen);
        }
        sightings.truncate(recurring);
        let tiles_per_sighting = if self.is_learning { 1 } else { u64::from(PROBE_SPACING) };
        // A tile that has not changed may only have been woken by chaos nearby.
        let changed = sightings.iter().filter(|sighting| sighting.changes.anywhere != 0).count();
        self.recurrences += counts.recalled + changed as u64 * tiles_per_sighting;
        self.visits += counts.recalled + counts.stepped;
        self.steps += counts.stepped;
        self.credit = FULL_CREDIT.min(self.credit + counts.recalled as usize);

        if self.is_learning && !sightings.is_empty() {
            let has_room = self.learn_windows(field, sightings, is_odd)?;
            if !has_room {
                self.forget(field)?;
            }
        }
        if self.visits >= SAMPLE {
            self.end_sample(field);
        }
        Ok(())
    }

    /// Frees all that it holds.
    pub(super) fn forget(&mut self, field: &mut TileField) -> Result<()> {
        if field.cells.pool().len() > 0 {
            field.cells.empty_pool()?;
        }
        self.table = WindowTable::default();
        self.sightings = Vec::new();
        self.is_learning = false;
        Ok(())
    }

    /// Notes an outcome, and returns whether it has been seen lately.
    fn sight(&mut self, hash: u64) -> bool {
        // The memo may have been forgotten since the tile was watched.
        let Some(slot) = self.sightings.get_mut(hash as usize % SIGHTING_SLOTS) else { return false };
        let fingerprint = (hash >> 48) as u16;
        let is_seen = slot.contains(&fingerprint);
        if !is_seen {
            *slot = [fingerprint, slot[0]];
        }
        is_seen
    }

    fn end_sample(&mut self, field: &TileField) {
        if self.sightings.is_empty() && allowance(field) >= LEAST_BYTES {
            self.sightings = vec![[0; 2]; SIGHTING_SLOTS];
        }
        self.is_saving &= self.credit < FULL_CREDIT;
        let is_worthwhile = self.recurrences * WORTHWHILE >= self.visits;
        self.is_learning = is_worthwhile && !self.is_saving && !self.sightings.is_empty();
        self.credit = FULL_CREDIT.min(self.credit + (self.steps / STEPS_PER_CREDIT) as usize);
        self.samples = self.samples.wrapping_add(1);
        self.visits = 0;
        self.steps = 0;
        self.recurrences = 0;
    }

    /// Learns as many windows as it has credit for. Returns false if it runs out of room.
    fn learn_windows(&mut self, field: &mut TileField, recurring: &[Sighting], is_odd: bool) -> Result<bool> {
        // A table can double when it next grows.
        let most_bytes = allowance(field) / 2;
        let has_room = |memo: &Self, field: &TileField| {
            field.cells.pool().room() >= MOST_NEW_CORES
                && memo.table.len() < MOST_WINDOWS
                && memo.bytes(field) <= most_bytes
        };

        // Their own cores go first, since these tiles are mostly each other's neighbours.
        let mut affordable = 0;
        while affordable < recurring.len() && !self.is_saving {
            if !has_room(self, field) {
                return Ok(false);
            }
            self.intern(field, recurring[affordable].tile, BufferRole::Previous)?;
            self.intern(field, recurring[affordable].tile, BufferRole::Present)?;
            affordable += 1;
        }
        for sighting in &recurring[..affordable] {
            if !has_room(self, field) {
                return Ok(false);
            }
            self.learn_window(field, sighting, is_odd)?;
        }
        Ok(true)
    }

    /// For a tile whose own core is in the pool.
    fn learn_window(&mut self, field: &mut TileField, sighting: &Sighting, is_odd: bool) -> Result<()> {
        let Sighting { tile, changes, .. } = *sighting;
        let neighbors = field.links[tile as usize];
        let [previous, present] = [BufferRole::Previous, BufferRole::Present].map(|role| field.cells.reader(role));
        // A neighbour that is changing and does not recur would have other ids next time.
        let is_steady = |tile: u32| previous.ids[tile as usize].is_known() || previous.of(tile) == present.of(tile);
        if !neighbors.into_iter().all(is_steady) {
            return Ok(());
        }
        let outcome = WindowOutcome { ids: present.ids[tile as usize], changes };
        for neighbor in neighbors {
            self.intern(field, neighbor, BufferRole::Previous)?;
        }
        self.table.insert(field.cells.reader(BufferRole::Previous).ids, tile, &neighbors, is_odd, outcome);
        Ok(())
    }

    /// Moves a tile's cells into the pool, and pays for that.
    fn intern(&mut self, field: &mut TileField, tile: u32, role: BufferRole) -> Result<()> {
        if field.cells.reader(role).ids[tile as usize].is_known() {
            return Ok(());
        }
        let cores_before = field.cells.pool().len();
        field.cells.intern(tile, role)?;
        let new_cores = field.cells.pool().len() - cores_before;
        self.credit = self.credit.saturating_sub(1 + NEW_CORE_COST * new_cores);
        self.is_saving |= self.credit == 0;
        Ok(())
    }
}

/// The bytes that the memo may hold.
fn allowance(field: &TileField) -> u64 {
    field.budget.saturating_sub(field.bytes()).min(field.budget / BUDGET_DIVISOR)
}
