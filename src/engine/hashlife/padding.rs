//! Adding empty space around a tree, and taking it away.

use super::batch::{grandchildren, quad};
use super::halves::{halves, join};
use super::leaf::QuadLeaf;
use super::root::Root;
use crate::engine::node_store::{Interner, NodeId, StoreFull};

const EMPTY: NodeId = NodeId::EMPTY;

pub(super) fn padded<L: QuadLeaf, const SHARED: bool>(
    interner: &mut Interner<'_, L, SHARED>,
    root: Root,
    level: u32,
) -> Result<Root, StoreFull> {
    let mut both = halves(interner.nodes(), root.id);
    for half in &mut both {
        for _ in root.level..level {
            let [nw, ne, sw, se] = interner.nodes().branch(*half).children();
            let keys = [
                [EMPTY, EMPTY, EMPTY, nw],
                [EMPTY, EMPTY, ne, EMPTY],
                [EMPTY, sw, EMPTY, EMPTY],
                [se, EMPTY, EMPTY, EMPTY],
            ];
            let mut quadrants = [EMPTY; 4];
            interner.intern_all(&keys, &mut quadrants)?;
            *half = interner.intern(&quadrants)?;
        }
    }
    Ok(Root { id: join(interner, both)?, level })
}

/// Takes the central half for as long as that holds every cell.
pub(super) fn without_padding<L: QuadLeaf, const SHARED: bool>(
    interner: &mut Interner<'_, L, SHARED>,
    root: Root,
) -> Result<Root, StoreFull> {
    const BORDER: [usize; 12] = [0, 1, 2, 3, 4, 7, 8, 11, 12, 13, 14, 15];
    let nodes = interner.nodes();
    let mut both = halves(nodes, root.id);
    let mut level = root.level;
    while level > Root::least_level(L::LEVEL) {
        let grids = both.map(|half| grandchildren(nodes, nodes.branch(half).children()));
        if grids.iter().any(|grid| BORDER.iter().any(|&at| !grid[at].is_empty())) {
            break;
        }
        for (half, grid) in both.iter_mut().zip(&grids) {
            *half = interner.intern(&quad(grid, 1, 1))?;
        }
        level -= 1;
    }
    Ok(Root { id: join(interner, both)?, level })
}
