//! Cells as an array with a byte for each, in rows from the top.

use super::cells::Cells;
use super::leaf::Leaf;
use super::spread::near_anchor;
use super::state_leaf::StateLeaf;
use super::state_tree::StateTree;
use crate::base::error::Result;
use crate::base::geometry::{Area, Rect, clamp_coordinate};
use crate::base::number::{saturating_u64, short};
use crate::platform::memory;

const SIDE: usize = Leaf::SIDE as usize;

/// The first cell goes to the origin. `states` has whole rows, and `width` is not 0.
pub(crate) fn from_array(states: &[u8], width: usize) -> StateTree {
    let bands = states.chunks(width.saturating_mul(SIDE)).zip((0..).step_by(SIDE));
    StateTree::from_leaves(bands.flat_map(|(band, top)| {
        (0..width).step_by(SIDE).map(move |left| (left as i64, top, leaf_in_band(band, width, left)))
    }))
}

fn leaf_in_band(band: &[u8], width: usize, left: usize) -> StateLeaf {
    let columns = SIDE.min(width - left);
    let mut leaf = StateLeaf::EMPTY;
    for (leaf_row, row) in leaf.0.iter_mut().zip(band.chunks(width)) {
        leaf_row[..columns].copy_from_slice(&row[left..left + columns]);
    }
    leaf
}

/// The states in `rect`, whose sides are not negative. An array too large for memory is refused before it is made.
pub(crate) fn to_array(cells: &Cells, rect: &Rect) -> Result<Vec<u8>> {
    let length = saturating_u64((&rect.width * &rect.height).magnitude());
    memory::check_room(format_args!("an array of {} by {} cells", short(&rect.width), short(&rect.height)), length)?;
    let mut states = vec![0; length as usize];
    // The other side of an empty array may be longer than any tree is deep.
    if states.is_empty() {
        return Ok(states);
    }

    let Cells { tree, anchor } = near_anchor(&cells.inside(rect));
    let origin = &anchor - &rect.top_left();
    let array = Area::new(0, 0, clamp_coordinate(&rect.width), clamp_coordinate(&rect.height));
    let (origin_x, origin_y) = (clamp_coordinate(&origin.x), clamp_coordinate(&origin.y));
    for (x, y, leaf) in tree.leaves()? {
        let square = Area::new(origin_x + x, origin_y + y, Leaf::SIDE, Leaf::SIDE);
        let Some(part) = square.intersection(array) else { continue };
        let columns = (part.left - square.left) as usize..(part.right - square.left) as usize;
        for row in part.top..part.bottom {
            let start = (row * array.width() + part.left) as usize;
            let source = &leaf.0[(row - square.top) as usize][columns.clone()];
            states[start..start + source.len()].copy_from_slice(source);
        }
    }
    Ok(states)
}
