//! What the engines ask of a rule.

use super::gates::Gates;
use super::lanes::Lanes;

/// What a rule needs to know about a row of cells, worked out once and used for the three rows that it borders.
pub(crate) type Digest<G> = [G; 3];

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
}
