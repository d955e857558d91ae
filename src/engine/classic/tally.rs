//! The population and bounds of some cells.

use crate::base::geometry::Area;

#[derive(Clone, Copy, Default)]
pub(super) struct CellTally {
    pub population: u64,
    pub bounds: Option<Area>,
}

impl CellTally {
    /// Counts a run, as [`super::driver::Algorithm::runs`] reports it.
    #[inline]
    pub(super) fn add_run(&mut self, x: i64, y: i64, bits: u64) {
        let first = i64::from(bits.trailing_zeros());
        let last = i64::from(bits.ilog2());
        let bounds = Area::new(first, 0, last - first + 1, 1);
        self.add(x, y, Self { population: bits.count_ones().into(), bounds: Some(bounds) });
    }

    /// Counts a part whose own origin is at `(x, y)`.
    #[inline]
    pub(super) fn add(&mut self, x: i64, y: i64, part: Self) {
        self.population += part.population;
        if let Some(area) = part.bounds {
            let area = Area::new(x + area.left, y + area.top, area.width(), area.height());
            self.bounds = Some(self.bounds.map_or(area, |bounds| bounds.union(area)));
        }
    }
}
