//! What the engines ask of a rule.

use super::{Gates, Lanes, window};

/// What a rule needs to know about a row of cells, worked out once and used for the three rows that it borders.
pub(crate) type Digest<G> = [G; 3];

/// A rule as gates that step a vector of cells at a time.
pub(crate) trait Logic: Sized {
    fn digest<G: Gates>(west: G, center: G, east: G) -> Digest<G>;

    /// The next generation of the middle eight of ten consecutive rows.
    fn next<V: Lanes>(&mut self, rows: &[Digest<V>; 10], is_odd: bool) -> [V; 8];

    /// Steps a [`window`]. Each generation leaves one more ring of cells, from the outside in, with no meaning.
    #[inline(always)]
    fn advance<V: Lanes>(&mut self, mut cells: [V; 8], generations: u32, is_odd: bool) -> [V; 8] {
        for generation in 0..generations {
            let mut rows = [[cells[0]; 3]; 10];
            for vector in 0..8 {
                rows[vector + 1] = window::digest::<V, Self>(cells[vector]);
            }
            [rows[0], rows[9]] = window::outer_rows(rows[1], rows[8]);
            cells = self.next(&rows, is_odd ^ (generation % 2 == 1));
        }
        cells
    }
}
