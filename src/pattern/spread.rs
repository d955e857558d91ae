//! Working cell by cell on patterns that lie beyond machine coordinates, or are spread wider than those reach.

use std::cmp::Ordering;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::blend::Blend;
use super::cells::Cells;
use super::node::Node;
use super::state_leaf::StateLeaf;
use super::state_tree::StateTree;
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect, clamp_coordinate};
use crate::base::number::short;
use crate::platform::memory;

/// Cells that span at most 2 to this power leave room for arithmetic on their positions.
const MACHINE_SPAN_LOG2: u32 = 56;
/// What a listed cell is taken to cost: as a pair of big integers in a list, here or in another language.
const LISTED_CELL_BYTES: u64 = 160;

fn fits_machine(length: &BigInt) -> bool {
    length.bits() <= MACHINE_SPAN_LOG2.into()
}

/// The same cells. If they are close together but far from their anchor, the anchor moves to them.
pub(crate) fn near_anchor(cells: &Cells) -> Cells {
    if cells.tree.level() > MACHINE_SPAN_LOG2 + 1
        && let Some(bounds) = cells.bounds()
        && fits_machine(&bounds.width)
        && fits_machine(&bounds.height)
    {
        let anchor = bounds.top_left();
        return Cells { tree: cells.tree_at(&anchor), anchor };
    }
    cells.clone()
}

/// Cuts cells into groups whose trees can be listed, with at least `gap` empty rows or columns between any two.
///
/// Fails if there are too many cells to list. `gap` is at most 2^22, so that there is always room for one.
pub(super) fn listable_groups(cells: &Cells, gap: u64) -> Result<Vec<Cells>> {
    let count = cells.tree.occupied().root().population();
    let what = format_args!("a list of {} cells", short(cells.population()));
    memory::check_room(what, count.saturating_mul(LISTED_CELL_BYTES))?;

    let mut groups = Vec::new();
    let mut pending = vec![cells.clone()];
    while let Some(cells) = pending.pop() {
        let Some(bounds) = cells.bounds() else { continue };
        if fits_machine(&bounds.width) && fits_machine(&bounds.height) {
            groups.push(near_anchor(&cells));
            continue;
        }
        let first_part = |length: BigInt| {
            if bounds.width > bounds.height {
                Rect { width: length, ..bounds.clone() }
            } else {
                Rect { height: length, ..bounds.clone() }
            }
        };
        let count_in = |length: BigInt| cells.inside(&first_part(length)).population();
        let mut cut = (&bounds.width).max(&bounds.height) / 2u8;
        while count_in(cut.clone()) != count_in(&cut + gap) {
            cut += gap;
        }
        let part = first_part(cut);
        pending.extend([cells.outside(&part), cells.inside(&part)]);
    }
    Ok(groups)
}

/// Every occupied cell, in reading order.
pub(crate) struct OrderedCells {
    anchors: Vec<Point>,
    cells: Vec<ListedCell>,
}

/// Its position counts from the anchor of its group.
struct ListedCell {
    x: i64,
    y: i64,
    group: u32,
    state: u8,
}

impl OrderedCells {
    /// Fails if the list would not fit in memory.
    pub(crate) fn of(cells: &Cells) -> Result<Self> {
        let mut anchors = Vec::new();
        let mut listed = Vec::new();
        for (group, Cells { tree, anchor }) in (0..).zip(listable_groups(cells, 0)?) {
            listed.extend(tree.cells()?.map(|(x, y, state)| ListedCell { x, y, group, state }));
            anchors.push(anchor);
        }
        listed.sort_unstable_by(|a, b| reading_order(a, b, &anchors));
        Ok(Self { anchors, cells: listed })
    }

    pub(crate) fn into_cells(self) -> impl ExactSizeIterator<Item = (BigInt, BigInt, u8)> {
        self.cells.into_iter().map(move |cell| {
            let anchor = &self.anchors[cell.group as usize];
            (&anchor.x + cell.x, &anchor.y + cell.y, cell.state)
        })
    }
}

fn reading_order(a: &ListedCell, b: &ListedCell, anchors: &[Point]) -> Ordering {
    if a.group == b.group {
        return (a.y, a.x).cmp(&(b.y, b.x));
    }
    let on_plane = |cell: &ListedCell| {
        let anchor = &anchors[cell.group as usize];
        (&anchor.y + cell.y, &anchor.x + cell.x)
    };
    on_plane(a).cmp(&on_plane(b))
}

/// From `(x, y, state)` in any order. The last state given for a cell counts.
pub(crate) fn from_cell_list(cells: impl IntoIterator<Item = (BigInt, BigInt, u8)>) -> Result<Cells> {
    // The plane is cut into vast squares, and nearly always every cell is in the one around the origin.
    let mut squares = FxHashMap::<Point, FxHashMap<(i64, i64), StateLeaf>>::default();
    let mut leaf_count = 0;
    for (x, y, state) in cells {
        let (anchor_x, x) = split_coordinate(x);
        let (anchor_y, y) = split_coordinate(y);
        let leaves = squares.entry(Point { x: anchor_x, y: anchor_y }).or_default();
        let known = leaves.len();
        leaves.entry((x & !15, y & !15)).or_default().0[(y & 15) as usize][(x & 15) as usize] = state;
        if leaves.len() > known {
            leaf_count += 1;
            memory::check_pattern(leaf_count * 2 * (size_of::<StateLeaf>() as u64 + Node::BYTES))?;
        }
    }
    let mut all = Cells::default();
    for (anchor, leaves) in squares {
        let tree = StateTree::from_leaves(leaves.into_iter().map(|((x, y), leaf)| (x, y, leaf)));
        all = all.blended(&Cells { tree, anchor }, Blend::Or);
    }
    Ok(all)
}

/// The middle of the vast square that a coordinate lies in, and its distance from there.
fn split_coordinate(coordinate: BigInt) -> (BigInt, i64) {
    const HALF_SIDE: i64 = 1 << (MACHINE_SPAN_LOG2 - 1);
    if let Ok(near) = i64::try_from(&coordinate)
        && (-HALF_SIDE..HALF_SIDE).contains(&near)
    {
        return (BigInt::ZERO, near);
    }
    let middle = (&coordinate + HALF_SIDE) >> MACHINE_SPAN_LOG2 << MACHINE_SPAN_LOG2;
    let offset = clamp_coordinate(&(coordinate - &middle));
    (middle, offset)
}
