//! Proving from three snapshots that a pattern changes in the same way in every later lag.
//!
//! Seen from its source, a gun or puffer is the same after a lag, streams and all, except at a few *fronts*: the far end
//! of each stream, and any debris that is flying off or being left behind.
//!
//! ```text
//! one snapshot    source  *  *  *  *  *  *
//! the next        source  *  *  *  *  *  *  *  *
//! the change                                *  *     a front, which moves one step in each lag
//! ```
//!
//! A cell depends only on those within a *horizon*, the distance that light goes in a lag. So the next change lies within
//! one horizon of this one, and is decided by the cells within two: a front's *surroundings*. If each front has the same
//! surroundings in every lag as in the first, it takes the same step every time, and nothing else ever changes.
//!
//! They are the same if the front's path is clear of whatever does not repeat in the front's own frame. Such cells are
//! either in the snapshots, or put there later by a front of another velocity. Both kinds lie in regions with straight
//! sides, so arithmetic checks the whole path, however far it goes. The proof needs no objects, and knows no rule.

use super::sorted_cells::SortedCells;
use super::sweep::Sweep;
use crate::analysis::cell_rule::Cell;
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::platform::control::Control;

/// Bounds the work, which is the fronts times the cells.
const MOST_FRONTS: usize = 1024;

/// A part of the change between snapshots that moves as one. It is more than two horizons from any other.
pub(super) struct Front {
    /// Between the first two snapshots.
    pub change: SortedCells,
    pub area: Area,
    /// How far it moves from the source in each lag.
    pub step: Cell,
}

/// The fronts, if they alone change for ever in a frame that moves by `shift` between snapshots.
///
/// The caller must check that the rule is the same after the lag, the shift and each step.
pub(super) fn prove(
    snapshots: [&SortedCells; 3],
    shift: Cell,
    horizon: i64,
    control: &Control,
) -> Result<Option<Vec<Front>>> {
    let first = snapshots[0];
    let second = snapshots[1].moved_back(shift);
    let third = snapshots[2].moved_back((2 * shift.0, 2 * shift.1));
    control.check()?;
    let Some(fronts) = find_fronts(&first.xor(&second), &second.xor(&third), shift, horizon, control)? else {
        return Ok(None);
    };
    for step in distinct_steps(&fronts) {
        control.check()?;
        let mismatch = first.xor(&second.moved_back(step));
        if !are_paths_clear(&fronts, step, &mismatch, horizon, control)? {
            return Ok(None);
        }
    }
    Ok(Some(fronts))
}

pub(super) fn distinct_steps(fronts: &[Front]) -> Vec<Cell> {
    let mut steps: Vec<_> = fronts.iter().map(|front| front.step).collect();
    steps.sort_unstable();
    steps.dedup();
    steps
}

/// `change` in parts, if `next_change` is exactly those parts, each moved.
fn find_fronts(
    change: &SortedCells,
    next_change: &SortedCells,
    shift: Cell,
    horizon: i64,
    control: &Control,
) -> Result<Option<Vec<Front>>> {
    if change.len() != next_change.len() {
        return Ok(None);
    }
    let Some(areas) = clusters(change, 2 * horizon, control)? else { return Ok(None) };
    let mut fronts = Vec::new();
    for area in areas {
        control.check()?;
        let before = change.inside(area);
        let after = next_change.inside(moved(area, (-shift.0, -shift.1)).grown(horizon));
        let Some(next_area) = after.area() else { return Ok(None) };
        let step = (next_area.left - area.left, next_area.top - area.top);
        if before.moved(step) != after {
            return Ok(None);
        }
        fronts.push(Front { change: before, area, step });
    }
    Ok(Some(fronts))
}

/// Tight areas that hold all the cells, each more than `gap` from the others. `None` if there are too many.
fn clusters(cells: &SortedCells, gap: i64, control: &Control) -> Result<Option<Vec<Area>>> {
    let mut areas = Vec::<Area>::new();
    for (x, y) in cells.positions() {
        control.check()?;
        let mut area = Area::new(x, y, 1, 1);
        while let Some(near) = areas.iter().rposition(|other| other.grown(gap).intersection(area).is_some()) {
            area = area.union(areas.swap_remove(near));
        }
        areas.push(area);
        if areas.len() > MOST_FRONTS {
            return Ok(None);
        }
    }
    Ok(Some(areas))
}

/// Whether the fronts that move by `step` keep their surroundings for ever.
///
/// `mismatch` is the change between the first two snapshots in the frame of those fronts. From one lag to the next it
/// stays where it is by the source, and each front of another velocity adds to it.
fn are_paths_clear(
    fronts: &[Front],
    step: Cell,
    mismatch: &SortedCells,
    horizon: i64,
    control: &Control,
) -> Result<bool> {
    let (own, others): (Vec<_>, Vec<_>) = fronts.iter().partition(|front| front.step == step);
    let surroundings: Vec<_> = own.iter().map(|front| front.area.grown(2 * horizon)).collect();

    let mut moving_mismatch = Vec::new();
    for other in others {
        control.check()?;
        let relative_step = (other.step.0 - step.0, other.step.1 - step.1);
        let area = other.area.union(moved(other.area, relative_step));
        let added = other.change.xor(&other.change.moved(relative_step));
        let nearby = mismatch.inside(area);
        // Debris only carries its mismatch along, and so does a stream that repeats in this frame too. Any other
        // stream leaves its mismatch behind, at rest by the source.
        let sweep = if added == nearby.xor(&nearby.moved(other.step)) {
            moving_mismatch.extend(nearby.iter());
            Sweep::new(area, [relative_step; 2])
        } else {
            Sweep::new(area, [relative_step, (-step.0, -step.1)])
        };
        if surroundings.iter().any(|&area| sweep.touches(area)) {
            return Ok(false);
        }
    }

    let resting_mismatch = mismatch.xor(&SortedCells::xor_of(moving_mismatch));
    for area in surroundings {
        control.check()?;
        let path = Sweep::new(area, [step; 2]);
        if resting_mismatch.positions().any(|(x, y)| path.touches(Area::new(x, y, 1, 1))) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn moved(area: Area, (dx, dy): Cell) -> Area {
    Area::new(area.left + dx, area.top + dy, area.width(), area.height())
}
