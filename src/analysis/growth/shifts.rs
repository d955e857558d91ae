//! Guessing how far the source of a pattern's growth moves between snapshots.
//!
//! A stream looks the same under many shifts. But the first and the last place where some small patch of cells occurs
//! each move with a real thing: the source, the end of a stream, or debris.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::sorted_cells::SortedCells;
use crate::analysis::bitmap::Bitmap;
use crate::analysis::cell_rule::Cell;
use crate::base::error::Result;
use crate::pattern::Tree;
use crate::platform::control::Control;

const PATCH_RADIUS: i64 = 2;
const MOST_SHIFTS: usize = 12;

/// For each patch of occupied cells around an occupied one, the first and last place where it occurs.
pub(super) struct Landmarks(FxHashMap<u32, [Cell; 2]>);

impl Landmarks {
    /// `occupied` has the positions of `cells`.
    pub(super) fn of(cells: &SortedCells, occupied: &Tree, control: &Control) -> Result<Self> {
        let bitmap = Bitmap::of(occupied)?;
        let mut places = FxHashMap::<u32, [Cell; 2]>::default();
        for (x, y) in cells.positions() {
            control.check()?;
            let mut patch = 0;
            for dy in -PATCH_RADIUS..=PATCH_RADIUS {
                for dx in -PATCH_RADIUS..=PATCH_RADIUS {
                    patch = patch << 1 | u32::from(bitmap.contains((x + dx, y + dy)));
                }
            }
            places.entry(patch).or_insert([(x, y); 2])[1] = (x, y);
        }
        Ok(Self(places))
    }
}

/// No shift at all, and then those by which landmarks moved both times, the commonest first.
pub(super) fn likely_shifts([first, second, third]: [&Landmarks; 3], horizon: i64) -> Vec<Cell> {
    let mut votes = FxHashMap::<Cell, usize>::default();
    for (patch, places) in &first.0 {
        let (Some(later), Some(last)) = (second.0.get(patch), third.0.get(patch)) else { continue };
        for ((a, b), c) in places.iter().zip(later).zip(last) {
            let (dx, dy) = (b.0 - a.0, b.1 - a.1);
            if (dx, dy) == (c.0 - b.0, c.1 - b.1) && (1..=horizon).contains(&dx.abs().max(dy.abs())) {
                *votes.entry((dx, dy)).or_default() += 1;
            }
        }
    }
    let mut shifts: Vec<_> = votes.keys().copied().collect();
    shifts.sort_unstable_by_key(|shift| (Reverse(votes[shift]), *shift));
    shifts.insert(0, (0, 0));
    shifts.truncate(MOST_SHIFTS);
    shifts
}
