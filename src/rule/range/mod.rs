//! Larger than Life and HROT: rules that count the live cells within a range.

use super::grid::Grid;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RangeRule {
    /// From 2 to 256. Cells age as in Generations.
    pub states: u16,
    /// How far a cell's neighbours lie from it, at most, along either axis.
    pub reach: u32,
    /// Whether the stored cells change by one rule in even generations and by another in odd ones, as under B0.
    pub alternates: bool,
}

impl RangeRule {
    /// The grid that the rule runs on when this one is asked for.
    pub(super) fn fit_grid(&self, grid: Grid) -> Result<Grid, String> {
        Ok(grid)
    }
}
