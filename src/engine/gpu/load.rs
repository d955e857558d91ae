//! Putting a tree's cells on the device.

use rustc_hash::FxHashSet;

use super::field::Field;
use super::layout::{self, CORE, TILE_WORDS, state};
use super::shard;
use super::tiling::Key;
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::pattern::{Leaf, Node, Tree};

/// Tiles sent in one submission, which bounds the memory that the sending takes.
const TILES_AT_ONCE: usize = 512;

/// Fills the cores of an empty field, and lists the occupied tiles as awake. Returns their number in each shard.
pub(super) fn load(field: &mut Field, tree: &Tree) -> Result<Vec<usize>> {
    field.check_fits(tree.leaf_count() / (CORE / Leaf::SIDE).pow(2) as u64)?;
    let mut occupied = FxHashSet::default();
    for (x, y, _) in tree.leaves()? {
        if occupied.insert(Key::containing(x, y)) {
            field.check_fits(occupied.len() as u64)?;
            field.set_occupied(Key::containing(x, y), true);
        }
    }
    field.reserve()?;
    field.settle();

    let (gpu, half) = (&field.gpu, 1 << (tree.level() - 1));
    let mut awake_counts = Vec::new();
    for shard in &mut field.shards {
        let tiles: Vec<_> = shard.tiles().filter(|(_, key, _)| occupied.contains(key)).collect();
        for batch in tiles.chunks(TILES_AT_ONCE) {
            for run in batch.chunk_by(|a, b| a.0 + 1 == b.0) {
                let mut words = vec![0; run.len() * TILE_WORDS];
                for (&(slot, key, _), words) in run.iter().zip(words.chunks_mut(TILE_WORDS)) {
                    fill(words, key.core(), tree.root(), Area::new(-half, -half, 2 * half, 2 * half));
                    shard.known_states[slot as usize] =
                        state::DUE | state::CHANGED | state::OCCUPIED | state::UNSURVEYED;
                }
                shard::write(gpu, &shard.cells, run[0].0 as usize * TILE_WORDS, &words);
            }
            gpu.wait(gpu.submit(gpu.device.create_command_encoder(&Default::default())))?;
        }
        let slots: Vec<_> = tiles.iter().map(|&(slot, ..)| slot).collect();
        shard::write(gpu, &shard.states, 0, &shard.known_states);
        shard::write(gpu, &shard.awake, 0, &slots);
        awake_counts.push(slots.len());
    }
    Ok(awake_counts)
}

/// Copies into a tile the cells that its core shares with the node that covers `square`.
fn fill(words: &mut [u32], core: Area, node: &Node, square: Area) {
    if node.is_empty() || square.intersection(core).is_none() {
        return;
    }
    if square.width() == Leaf::SIDE {
        let (x, top) = ((square.left - core.left) as usize, (square.top - core.top) as usize);
        for (y, &row) in (top..).zip(&node.leaf().0) {
            words[layout::word_index(x, y)] |= u32::from(row) << (x % 32);
        }
        return;
    }
    let half = square.width() / 2;
    for (quadrant, child) in (0..).zip(node.children()) {
        let (left, top) = (square.left + quadrant % 2 * half, square.top + quadrant / 2 * half);
        fill(words, core, child, Area::new(left, top, half, half));
    }
}
