//! Copying a huge field out of an engine, in a way that a pause can cut short.

use std::cell::Cell;
use std::ops::Range;

use super::interface::Engine;
use crate::base::error::{Error, ErrorKind, Result};
use crate::kernel::PlaneLayout;
use crate::pattern::{Blend, Leaf, StateTree, Tree};
use crate::platform::control::Control;
use crate::platform::threads;

/// Leaves that are joined between looks at the control: about ten milliseconds of work.
const PIECE_LEAVES: usize = 1 << 16;
/// Freeing a tree with more cells than this could delay a pause.
const MOST_CELLS_TO_FREE: u64 = 1 << 22;

/// The tree of an engine's bit planes. `leaves_in` gives the cells that are in any of some planes, nearby ones together.
pub(super) fn join_planes<I: Iterator<Item = (i64, i64, Leaf)>>(
    layout: &PlaneLayout,
    leaves_in: impl Fn(Range<usize>) -> I,
    control: &Control,
) -> Result<StateTree> {
    let is_cut_short = Cell::new(false);
    let tree = layout.join(|planes| {
        if is_cut_short.get() {
            return Tree::default();
        }
        let mut leaves = leaves_in(planes).peekable();
        let mut tree = Tree::from_leaves(leaves.by_ref().take(PIECE_LEAVES));
        while leaves.peek().is_some() {
            if control.should_stop() {
                is_cut_short.set(true);
                break;
            }
            tree = tree.blended(&Tree::from_leaves(leaves.by_ref().take(PIECE_LEAVES)), Blend::Or);
        }
        tree
    });
    if is_cut_short.get() {
        discard(tree);
        return Err(Error::interrupted());
    }
    Ok(tree)
}

/// The engine's cells, or `None` if they are many and `control` is stopped. The end of a slice does not count.
pub(super) fn unless_paused(engine: &mut dyn Engine, control: &Control) -> Result<Option<StateTree>> {
    match engine.snapshot_unless_stopped(&control.without_deadline()) {
        Err(error) if error.kind() == ErrorKind::Interrupted => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// Drops a copy, on another thread if it is large.
pub(super) fn discard(tree: StateTree) {
    if tree.occupied().root().population() > MOST_CELLS_TO_FREE {
        threads::drop_elsewhere(tree);
    }
}
