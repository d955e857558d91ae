//! Tiles on a torus.
//!
//! Only cells of the grid are ever stored in a core. A tile whose window reaches past an edge is an *edge tile*, and
//! also holds *ghosts*: the cells that the torus shows there. They are copied between rounds, when they change.

use std::ops::Range;

use super::core::TileCore;
use super::layout::{ALL_BANDS, BANDS, BandSet, HALO, TilePosition, core_area, places_in, span};
use crate::base::geometry::Area;
use crate::kernel::Block;
use crate::rule::{Grid, Topology};

const BAND_ROWS: usize = HALO as usize;

pub(super) struct TileTorus {
    area: Area,
    /// From the grid to each copy of it that may lie within a halo's depth.
    offsets: Vec<(i64, i64)>,
    planes: usize,
    /// By tile number.
    edges: Vec<Option<Box<EdgeTile>>>,
    edge_count: usize,
}

pub(super) struct EdgeTile {
    /// For each plane, the cells of the window that lie off the grid.
    pub ghosts: Vec<[Block; BANDS + 2]>,
    /// The cells of the core that lie on the grid.
    pub on_grid: TileCore,
    /// Where the core's cells are ghosts.
    pub copies: Vec<GhostCopy>,
}

/// A rectangle of one tile's core that shows in the window of another, or in its own.
#[derive(Clone)]
pub(super) struct GhostCopy {
    pub target: TilePosition,
    /// Of the core.
    rows: Range<usize>,
    /// Of the window, for the first of those rows.
    first_row: usize,
    /// To the left, from the core's columns to the window's.
    rotation: u32,
    /// Of the window.
    columns: u64,
}

impl TileTorus {
    /// Whether `grid` is a torus that is nowhere narrower than a halo.
    pub(super) fn holds(grid: Grid) -> bool {
        let is_wide = |side: u32| side == 0 || side >= HALO;
        matches!(grid.topology, Topology::Torus { .. }) && is_wide(grid.width) && is_wide(grid.height)
    }

    /// For a grid that it [holds](Self::holds).
    pub(super) fn new(grid: Grid, planes: usize) -> Self {
        let Topology::Torus { shift_x, shift_y } = grid.topology else { unreachable!("the grid is a torus") };
        // An unbounded side is 0, and has no shift.
        let [width, height] = [grid.width, grid.height].map(i64::from);
        let shift_x = shift_x.rem_euclid(width.max(1));
        let shift_y = shift_y.rem_euclid(height.max(1));
        let mut offsets = Vec::new();
        for across in -2..=2 {
            for down in -2..=2 {
                let offset = (across * width - down * shift_x, down * height - across * shift_y);
                if offset != (0, 0) && !offsets.contains(&offset) {
                    offsets.push(offset);
                }
            }
        }
        Self { area: grid.area(), offsets, planes, edges: Vec::new(), edge_count: 0 }
    }

    /// Whether a tile there would have any cell of the grid.
    pub(super) fn has_place(&self, place: TilePosition) -> bool {
        core_area(place).intersection(self.area).is_some()
    }

    pub(super) fn bytes(&self) -> u64 {
        let each = size_of::<EdgeTile>() + self.planes * size_of::<[Block; BANDS + 2]>() + 4 * size_of::<GhostCopy>();
        (self.edge_count * each) as u64
    }

    #[inline(always)]
    pub(super) fn edge(&self, tile: u32) -> Option<&EdgeTile> {
        self.edges.get(tile as usize)?.as_deref()
    }

    pub(super) fn edge_mut(&mut self, tile: u32) -> Option<&mut EdgeTile> {
        self.edges.get_mut(tile as usize)?.as_deref_mut()
    }

    /// Takes note of a new tile, which has no ghosts yet.
    pub(super) fn add(&mut self, tile: u32, place: TilePosition) {
        let core = core_area(place);
        let window = core.grown(HALO.into());
        if window.intersection(self.area) == Some(window) {
            return;
        }
        let cells = core.intersection(self.area).expect("tiles are made only on the grid");
        let mut on_grid = TileCore::EMPTY;
        on_grid.rows_mut()[rows_of(cells, core)].fill(columns_of(cells, window));
        let ghosts = vec![[Block::default(); BANDS + 2]; self.planes];
        let edge = EdgeTile { ghosts, on_grid, copies: self.copies_of(cells, core) };
        self.edges.resize_with(self.edges.len().max(tile as usize + 1), || None);
        self.edges[tile as usize] = Some(Box::new(edge));
        self.edge_count += 1;
    }

    pub(super) fn remove(&mut self, tile: u32) {
        if self.edge(tile).is_some() {
            self.edges[tile as usize] = None;
            self.edge_count -= 1;
        }
    }

    /// Where `cells`, which are part of `core`, show as ghosts.
    fn copies_of(&self, cells: Area, core: Area) -> Vec<GhostCopy> {
        let mut copies = Vec::new();
        for &(dx, dy) in &self.offsets {
            let moved = |area: Area| Area::new(area.left + dx, area.top + dy, area.width(), area.height());
            let Some(image) = moved(cells).intersection(self.area.grown(HALO.into())) else { continue };
            for target in places_in(image.grown(HALO.into())).filter(|&place| self.has_place(place)) {
                let window = core_area(target).grown(HALO.into());
                let Some(seen) = image.intersection(window) else { continue };
                copies.push(GhostCopy {
                    target,
                    rows: rows_of(seen, moved(core)),
                    first_row: rows_of(seen, window).start,
                    rotation: (moved(core).left - core_area(target).left).rem_euclid(64) as u32,
                    columns: columns_of(seen, window),
                });
            }
        }
        copies
    }
}

impl EdgeTile {
    pub(super) fn has_live_ghosts(&self) -> bool {
        self.ghosts.as_flattened().iter().any(|band| *band != Block::default())
    }
}

impl GhostCopy {
    /// The part of it that comes from the span of `bands`, if there is any.
    pub(super) fn within(&self, bands: BandSet) -> Option<Self> {
        let bands = span(bands);
        let rows = self.rows.start.max(bands.start * BAND_ROWS)..self.rows.end.min(bands.end * BAND_ROWS);
        let first_row = self.first_row + rows.start - self.rows.start;
        (!rows.is_empty()).then_some(Self { rows, first_row, ..*self })
    }

    pub(super) fn has_live_cells(&self, source: &[TileCore]) -> bool {
        let mut rows = source.iter().flat_map(|plane| &plane.rows()[self.rows.clone()]);
        rows.any(|row| row.rotate_left(self.rotation) & self.columns != 0)
    }

    /// Copies the cells, and returns the target's bands that must wake.
    pub(super) fn apply(&self, source: &[TileCore], target: &mut EdgeTile) -> BandSet {
        let mut changed = 0;
        for (plane, ghosts) in source.iter().zip(&mut target.ghosts) {
            let ghosts = &mut bytemuck::cast_slice_mut::<_, u64>(ghosts)[self.first_row..];
            for (ghosts, cells) in ghosts.iter_mut().zip(&plane.rows()[self.rows.clone()]) {
                let changes = (cells.rotate_left(self.rotation) ^ *ghosts) & self.columns;
                *ghosts ^= changes;
                changed |= changes;
            }
        }
        if changed == 0 {
            return 0;
        }
        // Band b of the window is band b - 1 of the core, and so reaches those from b - 2 to b.
        let first = (self.first_row / BAND_ROWS).saturating_sub(2);
        let last = (self.first_row + self.rows.len() - 1) / BAND_ROWS;
        (BandSet::MAX << first) & (BandSet::MAX >> (7 - last)) & ALL_BANDS
    }
}

/// The rows of `part`, counted from the top of `whole`.
fn rows_of(part: Area, whole: Area) -> Range<usize> {
    (part.top - whole.top) as usize..(part.bottom - whole.top) as usize
}

/// The columns of `part`, as bits of a row of `window`.
fn columns_of(part: Area, window: Area) -> u64 {
    u64::MAX >> (64 - part.width()) << (part.left - window.left)
}
