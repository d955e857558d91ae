//! Coordinates, and the places around one.

/// A column and a row: of a cell, or of a chunk.
pub(super) type Position = (i64, i64);

/// The offsets of a 3x3 square in reading order. A *direction* is an index into it.
pub(super) const AROUND: [Position; 9] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

pub(super) const NORTH_WEST: usize = 0;
pub(super) const NORTH_EAST: usize = 2;
pub(super) const MIDDLE: usize = 4;
pub(super) const SOUTH_WEST: usize = 6;
pub(super) const SOUTH_EAST: usize = 8;

pub(super) const fn opposite(direction: usize) -> usize {
    AROUND.len() - 1 - direction
}
