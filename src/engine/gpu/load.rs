//! Putting a tree's cells on the device.

use rustc_hash::FxHashSet;

use super::buffers;
use super::field::GpuField;
use super::layout::{self, CORE, PLANE_WORDS, state};
use super::shard::{Shard, StoredTile};
use super::tiling::TileKey;
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::pattern::{Leaf, Node, StateTree};
use crate::platform::control::{Control, SparsePoll};
use crate::platform::device::Gpu;

/// Planes of tiles sent in one submission, which bounds the memory that the sending takes.
const PLANES_AT_ONCE: usize = 512;

/// Fills the cores of an empty field, and lists the occupied tiles as awake. Returns their number in each shard.
pub(super) fn load(field: &mut GpuField, tree: &StateTree, control: &Control) -> Result<Vec<usize>> {
    field.check_fits(tree.leaf_count() / (CORE / Leaf::SIDE).pow(2) as u64)?;
    let mut occupied = FxHashSet::default();
    let mut poll = SparsePoll::new(control);
    for (x, y, _) in tree.occupied().leaves()? {
        poll.check()?;
        let key = TileKey::containing(x, y);
        let is_new = occupied.insert(key);
        if is_new {
            field.check_fits(occupied.len() as u64)?;
            field.set_occupied(key, true);
        }
    }
    field.reserve()?;
    field.apply_claims();

    let gpu = &field.gpu;
    let planes = field.slot_shape.planes;
    let mut awake_counts = Vec::new();
    for shard in &mut field.shards {
        let tiles: Vec<_> = shard.tiles().filter(|tile| occupied.contains(&tile.key)).collect();
        for (index, batch) in tiles.chunks(PLANES_AT_ONCE / planes).enumerate() {
            // A pattern that goes in one batch is always loaded.
            if index > 0 {
                control.check()?;
            }
            upload_cells(gpu, shard, batch, tree, planes);
            field.witness.submit_and_check(buffers::encoder(gpu))?;
        }
        let slots: Vec<_> = tiles.iter().map(|tile| tile.slot).collect();
        for &slot in &slots {
            shard.known_states[slot as usize] = state::DUE | state::CHANGED | state::OCCUPIED | state::UNSURVEYED;
        }
        buffers::write(gpu, &shard.states, 0, &shard.known_states);
        buffers::write(gpu, &shard.awake, 0, &slots);
        awake_counts.push(slots.len());
    }
    Ok(awake_counts)
}

/// Sends the tree's cells for `tiles`, with one write for each run of adjacent slots.
fn upload_cells(gpu: &Gpu, shard: &Shard, tiles: &[StoredTile], tree: &StateTree, planes: usize) {
    let tile_words = planes * PLANE_WORDS;
    for run in tiles.chunk_by(|a, b| a.slot + 1 == b.slot) {
        let mut words = vec![0; run.len() * tile_words];
        for (tile, words) in run.iter().zip(words.chunks_mut(tile_words)) {
            for (plane, words) in tree.planes().zip(words.chunks_mut(PLANE_WORDS)) {
                let half = 1 << (plane.level() - 1);
                fill(words, tile.key.core(), plane.root(), Area::new(-half, -half, 2 * half, 2 * half));
            }
        }
        buffers::write(gpu, &shard.cells, run[0].slot as usize * tile_words, &words);
    }
}

/// Copies into a plane of a tile the cells that its core shares with the node that covers `square`.
fn fill(words: &mut [u32], core: Area, node: &Node, square: Area) {
    if node.is_empty() || square.intersection(core).is_none() {
        return;
    }
    if square.width() == Leaf::SIDE {
        let x = (square.left - core.left) as usize;
        let top = (square.top - core.top) as usize;
        for (y, &row) in (top..).zip(&node.leaf().0) {
            words[layout::word_index(x, y)] |= u32::from(row) << (x % 32);
        }
        return;
    }
    let half = square.width() / 2;
    for (quadrant, child) in (0..).zip(node.children()) {
        let left = square.left + quadrant % 2 * half;
        let top = square.top + quadrant / 2 * half;
        fill(words, core, child, Area::new(left, top, half, half));
    }
}
