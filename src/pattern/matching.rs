//! Finding the connected parts of a pattern, and the copies of one pattern in another. Both go cell by cell.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::Cells;
use super::spread::{listable_groups, near_anchor};
use super::state_leaf::StateLeaf;
use super::state_tree::StateTree;
use crate::base::error::{Error, Result};
use crate::base::geometry::Point;
use crate::platform::control::Control;
use crate::platform::memory;

/// The greatest distance that joins cells, and the widest margin around a sought pattern.
const MOST_REACH: u32 = 500;
const LARGEST_SOUGHT_SIDE: u32 = 1 << 20;

type CellPosition = (i64, i64);

/// The parts in which cells are linked by steps of at most `distance` across and down, in the reading order of their
/// first cells.
pub(crate) fn components(cells: &Cells, distance: u32, control: &Control) -> Result<Vec<Cells>> {
    check_reach("distance", distance)?;
    let mut parts = Vec::new();
    for Cells { tree, anchor } in listable_groups(cells, distance.into())? {
        let mut unvisited = StateLookup::of(&tree)?;
        for (x, y, _) in tree.cells()? {
            let Some(state) = unvisited.take((x, y)) else { continue };
            let mut part = vec![(x, y, state)];
            let mut visited = 0;
            while let Some(&(x, y, _)) = part.get(visited) {
                control.check()?;
                visited += 1;
                for near in square_around((x, y), distance) {
                    if let Some(state) = unvisited.take(near) {
                        part.push((near.0, near.1, state));
                    }
                }
            }
            // A tree about its own first cell is shallow, wherever the part is.
            let (top, left) = part.iter().map(|&(x, y, _)| (y, x)).min().unwrap_or_default();
            let tree = part.into_iter().map(|(x, y, state)| (x - left, y - top, state)).collect();
            parts.push(Cells { tree, anchor: &anchor + &Point::new(left, top) });
        }
    }
    parts.sort_unstable_by(|a, b| (&a.anchor.y, &a.anchor.x).cmp(&(&b.anchor.y, &b.anchor.x)));
    Ok(parts)
}

/// The offsets, in reading order, by which `sought` can move onto the same states in `cells`, with no other cell within
/// `margin` of its own.
pub(crate) fn find(cells: &Cells, sought: &Cells, margin: u32, control: &Control) -> Result<Vec<Point>> {
    check_reach("margin", margin)?;
    let Some(bounds) = sought.bounds() else { return Err(Error::invalid("the pattern to find is empty")) };
    if bounds.width.max(bounds.height) > LARGEST_SOUGHT_SIDE.into() {
        return Err(Error::limit("the pattern to find may be at most 2^20 cells across"));
    }
    let sought = near_anchor(sought);
    let expected = expected_states(&sought, margin, control)?;
    let (first_x, first_y, _) = expected[0];

    let mut offsets = Vec::new();
    for Cells { tree, anchor } in listable_groups(cells, (LARGEST_SOUGHT_SIDE + margin).into())? {
        let states = StateLookup::of(&tree)?;
        let between_anchors = &anchor - &sought.anchor;
        for (x, y, _) in tree.cells()? {
            control.check()?;
            let (dx, dy) = (x - first_x, y - first_y);
            if expected.iter().all(|&(x, y, state)| states.get((x + dx, y + dy)) == state) {
                offsets.push(&between_anchors + &Point::new(dx, dy));
            }
        }
    }
    offsets.sort_unstable_by(|a, b| (&a.y, &a.x).cmp(&(&b.y, &b.x)));
    Ok(offsets)
}

/// The cells that a copy has, and then the empty ones around them.
fn expected_states(sought: &Cells, margin: u32, control: &Control) -> Result<Vec<(i64, i64, u8)>> {
    const BYTES_PER_CELL: u64 = 100;
    let check_room = |cells: u64| memory::check_room("the pattern to find", cells.saturating_mul(BYTES_PER_CELL));
    check_room(sought.tree.occupied().root().population())?;
    let mut expected: Vec<_> = sought.tree.cells()?.collect();
    let mut listed: FxHashSet<_> = expected.iter().map(|&(x, y, _)| (x, y)).collect();
    for (x, y, _) in sought.tree.cells()? {
        control.check()?;
        check_room(expected.len() as u64)?;
        for near in square_around((x, y), margin) {
            if listed.insert(near) {
                expected.push((near.0, near.1, 0));
            }
        }
    }
    Ok(expected)
}

fn check_reach(name: &str, reach: u32) -> Result<()> {
    if reach > MOST_REACH {
        return Err(Error::limit(format!("the {name} may be at most {MOST_REACH} cells")));
    }
    Ok(())
}

fn square_around((x, y): CellPosition, reach: u32) -> impl Iterator<Item = CellPosition> {
    let reach = i64::from(reach);
    (y - reach..=y + reach).flat_map(move |y| (x - reach..=x + reach).map(move |x| (x, y)))
}

/// States that are quick to look up one by one.
struct StateLookup {
    /// By the position of the top left cell.
    leaves: FxHashMap<CellPosition, StateLeaf>,
}

impl StateLookup {
    fn of(tree: &StateTree) -> Result<Self> {
        memory::check_pattern(tree.leaf_count().saturating_mul(2 * size_of::<StateLeaf>() as u64))?;
        Ok(Self { leaves: tree.leaves()?.map(|(x, y, leaf)| ((x, y), leaf)).collect() })
    }

    fn get(&self, (x, y): CellPosition) -> u8 {
        self.leaves.get(&(x & !15, y & !15)).map_or(0, |leaf| leaf.0[(y & 15) as usize][(x & 15) as usize])
    }

    /// Empties a cell, and returns its state if it had one.
    fn take(&mut self, (x, y): CellPosition) -> Option<u8> {
        let leaf = self.leaves.get_mut(&(x & !15, y & !15))?;
        let state = std::mem::take(&mut leaf.0[(y & 15) as usize][(x & 15) as usize]);
        (state != 0).then_some(state)
    }
}
