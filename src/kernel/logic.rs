//! What the engines ask of a rule.

use super::gates::Gates;
use super::lanes::{Block, Lanes};
use super::strip::{STRIP_BANDS, Strip, bands_to_window, window_to_bands};

/// What a rule needs to know about a row of cells, worked out once and used for the three rows that it borders.
pub(crate) type Digest<G> = [G; 3];

/// The windows that [`Logic::advance_middles`] takes at once: as many as the widest register has lanes.
pub(crate) const MOST_WINDOWS: usize = 8;

/// A rule as gates that step a vector of cells at a time.
pub(crate) trait Logic {
    fn digest<G: Gates>(west: G, center: G, east: G) -> Digest<G>;

    /// The next generation of the middle eight of ten consecutive rows.
    fn next<V: Lanes>(&mut self, rows: &[Digest<V>; 10], is_odd: bool) -> [V; 8];

    /// Steps a [`window`](super::window). After n generations, the cells within n of its edge are unspecified.
    fn advance<V: Lanes>(&mut self, cells: [V; 8], generations: u32, is_odd: bool) -> [V; 8];

    /// The same, for a caller that steps again and again and so keeps the window as a column.
    #[inline(always)]
    fn advance_column<V: Lanes>(&mut self, column: &mut V::Column, generations: u32, is_odd: bool) {
        *column = V::to_column(self.advance(V::from_column(*column), generations, is_odd));
    }

    /// Steps the first `count` windows by up to 16 generations. Only the middle 32x32 cells of each are then specified.
    #[inline(always)]
    fn advance_middles<V: Lanes>(
        &mut self,
        windows: &mut [[Block; 8]; MOST_WINDOWS],
        count: usize,
        generations: u32,
        is_odd: bool,
    ) {
        for window in &mut windows[..count] {
            *window = V::to_blocks(self.advance(V::from_blocks(window), generations, is_odd));
        }
    }

    /// Writes the first `bands` of a strip, up to eight generations on, to `next`. The first and last of those bands are
    /// unspecified, as are the eight columns at each side.
    #[inline(always)]
    fn advance_strip<V: Lanes>(
        &mut self,
        cells: &Strip,
        next: &mut Strip,
        bands: usize,
        generations: u32,
        is_odd: bool,
    ) {
        for start in (0..bands - 2).step_by(6) {
            let start = start.min(STRIP_BANDS - 8);
            let window = self.advance::<V>(bands_to_window(&cells[start..]), generations, is_odd);
            next[start + 1..][..6].copy_from_slice(&window_to_bands(window)[1..7]);
        }
    }
}
