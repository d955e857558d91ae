//! Joining leaves that come in any order into one node.

use super::leaf::Leaf;
use super::node::Node;
use super::recent::RecentNodes;

/// An occupied leaf, with the position of its top left cell.
pub(super) struct PlacedLeaf {
    pub x: i64,
    pub y: i64,
    pub node: Node,
}

/// The least level of a root that is centred on the origin and holds them all.
pub(super) fn level_around(leaves: &[PlacedLeaf]) -> u32 {
    let mut magnitudes = 0;
    for leaf in leaves {
        // `!x` is `-1 - x`, the mirror image of a negative coordinate.
        magnitudes |= leaf.x.max(!leaf.x) | leaf.y.max(!leaf.y);
    }
    i64::BITS - magnitudes.leading_zeros() + 1
}

/// The root of `level`, centred on the origin.
pub(super) fn join_leaves(mut leaves: Vec<PlacedLeaf>, level: u32) -> Node {
    // Measured from the root's corner, each bit of a position picks a half at one level.
    let half = 1i64 << (level - 1);
    for leaf in &mut leaves {
        leaf.x = leaf.x.wrapping_add(half);
        leaf.y = leaf.y.wrapping_add(half);
    }
    join(&mut leaves, level, &mut RecentNodes::default())
}

fn join(leaves: &mut [PlacedLeaf], level: u32, recent: &mut RecentNodes) -> Node {
    if leaves.is_empty() {
        return Node::EMPTY;
    }
    if level == Leaf::LEVEL {
        return std::mem::take(&mut leaves[0].node);
    }
    let bit = 1i64 << (level - 1);
    let is_west = |leaf: &PlacedLeaf| leaf.x & bit == 0;
    let (north, south) = partition(leaves, |leaf| leaf.y & bit == 0);
    let (north_west, north_east) = partition(north, is_west);
    let (south_west, south_east) = partition(south, is_west);
    let children = [north_west, north_east, south_west, south_east].map(|quadrant| join(quadrant, level - 1, recent));
    recent.branch(children)
}

/// Reorders the items, and splits them into those that go first and the rest.
fn partition<T>(items: &mut [T], goes_first: impl Fn(&T) -> bool) -> (&mut [T], &mut [T]) {
    let mut count = 0;
    for index in 0..items.len() {
        if goes_first(&items[index]) {
            items.swap(count, index);
            count += 1;
        }
    }
    items.split_at_mut(count)
}
