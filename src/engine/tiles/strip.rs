//! Stepping tiles. Their awake bands are laid end to end in a strip, which the kernel steps as a whole.
//!
//! Each run of awake bands needs one more band above it and one below, whose results are of no use. So a glider costs
//! five or six bands wherever it lies, and a column of busy tiles has almost no halo above or below.

#![allow(clippy::needless_range_loop, reason = "iterator adapters would not be compiled for the instruction set")]

use std::hint::select_unpredictable;

use super::batch::{RoundInputs, TileBatch};
use super::core::TileCore;
use super::findings::RoundFindings;
use super::layout::{BANDS, BandChanges, BandSet, CORE, span};
use super::memo::Sighting;
use super::pool::{CoreIds, hash_words};
use super::torus::EdgeTile;
use crate::kernel::{Block, KernelTask, Lanes, Logic, PlaneKernel, STRIP_BANDS, Strip, VectorTask, WindowShape};
use crate::kernel::{bands_to_window, window_to_bands};

const WINDOW_BANDS: usize = BANDS + 2;

/// A tile that is to be stepped.
pub(super) struct StripVisit {
    tile: u32,
    /// The span of its awake bands.
    first_band: u8,
    end_band: u8,
    /// Whether its first band lies right below the last band of the visit before.
    is_joined: bool,
    /// Once it is in the strip, the place there of its first awake band.
    place: u8,
}

impl StripVisit {
    #[inline(always)]
    pub(super) fn new(tile: u32, bands: BandSet, is_joined: bool) -> Self {
        let bands = span(bands);
        Self { tile, first_band: bands.start as u8, end_band: bands.end as u8, is_joined, place: 0 }
    }

    #[inline(always)]
    fn band_count(&self) -> usize {
        usize::from(self.end_band - self.first_band)
    }
}

pub(super) struct StripStepper {
    kernel: PlaneKernel<8>,
    /// For each plane, before and after the round.
    cells: Vec<Strip>,
    stepped: Vec<Strip>,
}

impl StripStepper {
    pub(super) fn new(kernel: PlaneKernel<8>) -> Self {
        let strips = vec![[Block::default(); STRIP_BANDS]; kernel.planes.len()];
        Self { kernel, cells: strips.clone(), stepped: strips }
    }

    pub(super) fn step(&mut self, batch: TileBatch<'_>, visits: &mut [StripVisit], findings: &mut RoundFindings) {
        findings.counts.stepped += visits.len() as u64;
        self.kernel.simd().run_vectors(StepVisits { stepper: self, batch, visits, findings });
    }
}

struct StepVisits<'a, 'b> {
    stepper: &'a mut StripStepper,
    batch: TileBatch<'b>,
    visits: &'a mut [StripVisit],
    findings: &'a mut RoundFindings,
}

impl VectorTask for StepVisits<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        match self.batch.inputs.cells.planes {
            1 => self.step_planes::<V>(1),
            planes => self.step_planes::<V>(planes),
        }
    }
}

impl StepVisits<'_, '_> {
    #[inline(always)]
    fn step_planes<V: Lanes>(self, planes: usize) {
        let Self { stepper: StripStepper { kernel, cells, stepped }, mut batch, mut visits, findings } = self;
        batch.inputs.cells = batch.inputs.cells.with_planes(planes);
        let inputs = batch.inputs;
        while !visits.is_empty() {
            let (taken, bands) = fill_strips::<V>(&inputs, visits, cells);
            let (in_strip, later) = visits.split_at_mut(taken);
            visits = later;

            let RoundInputs { generations, is_odd, .. } = inputs;
            if planes == 1 {
                kernel.base.run(StepStrip { cells: &cells[0], stepped: &mut stepped[0], bands, generations, is_odd });
            } else {
                step_by_windows::<V>(kernel, cells, stepped, in_strip, generations);
            }
            for visit in in_strip {
                store_core::<V>(&mut batch, visit, stepped, findings);
            }
        }
    }
}

/// Lays out as many of the visits as fit. Returns how many, and the bands that they take.
#[inline(always)]
fn fill_strips<V: Lanes>(inputs: &RoundInputs<'_>, visits: &mut [StripVisit], strips: &mut [Strip]) -> (usize, usize) {
    let mut taken = 0;
    // Where the band above the visit's first awake one goes.
    let mut start = 0;
    let mut is_joined = false;
    loop {
        let visit = &mut visits[taken];
        visit.place = start as u8 + 1;
        let tile = visit.tile;
        let first_band = usize::from(visit.first_band);
        let end = start + visit.band_count() + 2;
        let reaches_bottom = usize::from(visit.end_band) == BANDS;
        let [north_west, north, north_east, west, east, south_west, south, south_east] = inputs.links[tile as usize];

        if first_band == 0 && !is_joined {
            let above = TileRow::new(inputs, tile, [north_west, north, north_east]);
            for plane in 0..inputs.cells.planes {
                strips[plane][start].0 = above.band::<V>(plane, BANDS - 1, 0).words();
            }
        }
        let level = TileRow::new(inputs, tile, [west, tile, east]);
        for plane in 0..inputs.cells.planes {
            // Writing every band is quicker than a loop of varying length. Those that are not needed are written over.
            let strip = &mut strips[plane][start..][..WINDOW_BANDS];
            for band in 0..BANDS {
                strip[(band + 1).saturating_sub(first_band)].0 = level.band::<V>(plane, band, band + 1).words();
            }
        }

        taken += 1;
        let is_last = taken == visits.len() || end + WINDOW_BANDS > STRIP_BANDS;
        is_joined = !is_last && visits[taken].is_joined;
        if reaches_bottom && !is_joined {
            let below = TileRow::new(inputs, tile, [south_west, south, south_east]);
            for plane in 0..inputs.cells.planes {
                strips[plane][end - 1].0 = below.band::<V>(plane, 0, BANDS + 1).words();
            }
        }
        if is_last {
            return (taken, end);
        }
        // Joined visits are each other's halo.
        start = if is_joined { end - 2 } else { end };
    }
}

/// Three tiles side by side, which make up some bands of one tile's window.
struct TileRow<'a> {
    cores: [&'a [TileCore]; 3],
    edge: Option<&'a EdgeTile>,
}

impl<'a> TileRow<'a> {
    #[inline(always)]
    fn new(inputs: &RoundInputs<'a>, window_of: u32, [west, middle, east]: [u32; 3]) -> Self {
        let cells = &inputs.cells;
        Self { cores: [cells.of(west), cells.of(middle), cells.of(east)], edge: inputs.edge(window_of) }
    }

    /// A band of the middle tile, with the nearest columns of the other two and any ghosts.
    #[inline(always)]
    fn band<V: Lanes>(&self, plane: usize, band: usize, band_of_window: usize) -> V {
        let [west, middle, east] = self.cores;
        let west = V::load(&west[plane].0[band].0).shift_right(CORE as u32);
        let east = V::load(&east[plane].0[band].0).shift_left(CORE as u32);
        let cells = V::load(&middle[plane].0[band].0).or(west).or(east);
        match self.edge {
            Some(edge) => cells.or(V::load(&edge.ghosts[plane][band_of_window].0)),
            None => cells,
        }
    }
}

/// Writes a visit's next core, and wakes what its changes reach.
#[inline(always)]
fn store_core<V: Lanes>(batch: &mut TileBatch<'_>, visit: &StripVisit, strips: &[Strip], findings: &mut RoundFindings) {
    let RoundInputs { cells, links, memo, .. } = batch.inputs;
    let tile = visit.tile;
    let at = tile as usize - batch.first;
    let edge = batch.inputs.edge(tile);
    let kept = if let Some(edge) = edge { &edge.on_grid } else { &TileCore::FULL };
    let old_planes = cells.of(tile);

    // Each byte gets a bit for each band, which says that those eight cells of the band's row have stayed the same.
    let mut same = V::splat(!0);
    for plane in 0..cells.planes {
        let next = &mut batch.next.cores[at * cells.planes + plane];
        let mut same_in_plane = V::splat(0);
        for band in 0..BANDS {
            let old = &old_planes[plane].0[band];
            let offset = band.wrapping_sub(visit.first_band.into());
            let stepped = &strips[plane][offset.wrapping_add(visit.place.into()) % STRIP_BANDS];
            let new = V::load(&select_unpredictable(offset < visit.band_count(), stepped, old).0);
            let new = new.and(V::load(&kept.0[band].0));
            same_in_plane = same_in_plane.shift_in_equal(new, V::load(&old.0));
            next.0[band].0 = new.words();
        }
        same = same.and(same_in_plane);
    }
    let changes = band_changes(same.words());

    batch.next.ids[at] = *select_unpredictable(changes.anywhere == 0, &cells.ids[tile as usize], &CoreIds::UNKNOWN);
    findings.wake(tile, &links[tile as usize], changes);
    findings.counts.stepped_bands += visit.band_count() as u64;
    if edge.is_some() && changes.anywhere != 0 {
        findings.changed_edges.push((tile, changes.anywhere));
    }
    if edge.is_none() && memo.is_some_and(|memo| memo.watches(tile)) {
        let hash = hash_cells::<V>(&batch.next.cores[at * cells.planes..][..cells.planes]);
        findings.sightings.push(Sighting { tile, changes, hash });
    }
}

/// Quicker than the pool's hash, and weaker, since a mistaken sighting costs only time.
#[inline(always)]
fn hash_cells<V: Lanes>(planes: &[TileCore]) -> u64 {
    let mut folded = V::splat(0);
    for plane in planes {
        for band in 0..BANDS {
            folded = folded.rotate_left(13).add(V::load(&plane.0[band].0));
        }
    }
    hash_words(&folded.words(), u64::MAX)
}

/// `same` has a word for each row of a band. The top six bits of each byte are the bands in which it has not changed.
#[inline(always)]
fn band_changes(same: [u64; 8]) -> BandChanges {
    const { assert!(BANDS == 6 && CORE == 48, "the masks and shifts are for six bands in the six middle bytes") };
    let mut in_every_row = u64::MAX;
    for row in 0..8 {
        in_every_row &= same[row];
    }
    let by_column = !in_every_row >> 2 & 0x3f3f_3f3f_3f3f_3f3f;
    let mut anywhere = by_column | by_column >> 32;
    anywhere |= anywhere >> 16;
    anywhere |= anywhere >> 8;
    BandChanges { anywhere: anywhere as u8, west: (by_column >> 8) as u8, east: (by_column >> 48) as u8 }
}

struct StepStrip<'a> {
    cells: &'a Strip,
    stepped: &'a mut Strip,
    bands: usize,
    generations: u32,
    is_odd: bool,
}

impl KernelTask for StepStrip<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes, L: Logic>(self, logic: &mut L) {
        logic.advance_strip::<V>(self.cells, self.stepped, self.bands, self.generations, self.is_odd);
    }
}

/// Several planes are stepped a window at a time, to stay in the first-level cache. Each starts just above an awake band.
#[inline(always)]
fn step_by_windows<V: Lanes>(
    kernel: &mut PlaneKernel<8>,
    cells: &[Strip],
    stepped: &mut [Strip],
    visits: &[StripVisit],
    generations: u32,
) {
    let mut awake = 0u64;
    for visit in visits {
        awake |= ((1 << visit.band_count()) - 1) << visit.place;
    }
    while awake != 0 {
        let start = (awake.trailing_zeros() as usize - 1).min(STRIP_BANDS - WINDOW_BANDS);
        for plane in 0..cells.len() {
            kernel.planes[plane] = V::to_blocks(bands_to_window(&cells[plane][start..]));
        }
        kernel.advance(WindowShape, generations);
        for plane in 0..cells.len() {
            let bands = window_to_bands(V::from_blocks(&kernel.planes[plane]));
            stepped[plane][start + 1..][..BANDS].copy_from_slice(&bands[1..=BANDS]);
        }
        awake &= u64::MAX << (start + 1 + BANDS);
    }
}
