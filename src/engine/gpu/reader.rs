//! Looking at the cells. The device does the counting, so what comes back follows the screen and the number of tiles.

use wgpu::BufferUsages;

use super::field::Field;
use super::kernels::{self, Kernels};
use super::layout::{CORE, Placement, Screen, Summary, state};
use super::shard::{self, Shard};
use super::tiling::Key;
use crate::base::error::Result;
use crate::base::geometry::{Area, MACHINE_REACH};
use crate::pattern::{Leaf, Tree};
use crate::view::{Canvas, MarkKind};

/// The most bytes that are fetched at once.
const FETCH_BYTES: usize = 8 << 20;
const LEAVES_ACROSS: usize = (CORE / Leaf::SIDE) as usize;
/// Closer than this level, a texel's cells take less room than their count would.
const FIRST_COUNTED_LEVEL: u32 = 3;
/// From this level on, a tile lies in at most two texels each way.
const TILE_LEVEL: u32 = CORE.ilog2() + 1;
/// From this level on, a texel's count can pass 32 bits.
const FIRST_WIDE_LEVEL: u32 = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Survey {
    pub population: u64,
    pub bounds: Option<Area>,
}

pub(super) struct Reader<'a> {
    pub field: &'a Field,
    pub kernels: &'a Kernels,
}

impl Reader<'_> {
    pub(super) fn survey(&self) -> Result<Survey> {
        let mut survey = Survey::default();
        for shard in &self.field.shards {
            let mut encoder = self.encoder();
            self.dispatch(
                &mut encoder,
                &self.kernels.survey,
                shard,
                &[&shard.states, &shard.summaries],
                shard.capacity(),
            );
            let summaries = shard::finish_and_read::<Summary>(&self.field.gpu, encoder, &[&shard.summaries])?;
            for (slot, key) in occupied(shard, None) {
                let (core, summary) = (key.core(), summaries[slot as usize]);
                let [left, top, right, bottom] = summary.extents.map(i64::from);
                let bounds = Area {
                    left: core.right - left,
                    top: core.bottom - top,
                    right: core.left + right,
                    bottom: core.top + bottom,
                };
                survey.population += u64::from(summary.population);
                survey.bounds = Some(survey.bounds.map_or(bounds, |so_far| so_far.union(bounds)));
            }
        }
        Ok(survey)
    }

    pub(super) fn snapshot(&self) -> Result<Tree> {
        let mut leaves = Vec::new();
        self.leaves(None, |x, y, leaf| leaves.push((x, y, *leaf)))?;
        Ok(Tree::from_leaves(leaves))
    }

    pub(super) fn paint(&self, canvas: &mut Canvas) -> Result<()> {
        if canvas.wants_marks() {
            for (_, key, flags) in self.field.shards.iter().flat_map(Shard::tiles) {
                let kind = if flags & state::AWAKE == 0 { MarkKind::Asleep } else { MarkKind::Awake };
                canvas.mark(self.field.tiling.owned(key), kind);
            }
        }
        if canvas.level() < FIRST_COUNTED_LEVEL {
            self.leaves(Some(canvas.cells()), |x, y, leaf| canvas.add_leaf(x, y, leaf))
        } else {
            self.paint_counts(canvas)
        }
    }

    /// Hands over each occupied leaf of the tiles that meet `within`, with its top left cell.
    fn leaves(&self, within: Option<Area>, mut take: impl FnMut(i64, i64, &Leaf)) -> Result<()> {
        let gpu = &self.field.gpu;
        let tile_bytes = LEAVES_ACROSS * LEAVES_ACROSS * size_of::<Leaf>();
        for shard in &self.field.shards {
            for tiles in occupied(shard, within).collect::<Vec<_>>().chunks(self.fetch_bytes() / tile_bytes) {
                let slots: Vec<_> = tiles.iter().map(|&(slot, _)| slot).collect();
                let slots = shard::buffer_of(gpu, "slots", &slots, BufferUsages::STORAGE);
                let output = shard::buffer(gpu, "leaves", tiles.len() * tile_bytes, BufferUsages::STORAGE);
                let mut encoder = self.encoder();
                self.dispatch(&mut encoder, &self.kernels.leaves, shard, &[&slots, &output], tiles.len());
                let leaves = shard::finish_and_read::<Leaf>(gpu, encoder, &[&output])?;
                for ((_, key), leaves) in tiles.iter().zip(leaves.chunks(LEAVES_ACROSS * LEAVES_ACROSS)) {
                    for (index, leaf) in leaves.iter().enumerate().filter(|(_, leaf)| !leaf.is_empty()) {
                        let [x, y] =
                            [index % LEAVES_ACROSS, index / LEAVES_ACROSS].map(|leaves| leaves as i64 * Leaf::SIDE);
                        take(key.core().left + x, key.core().top + y, leaf);
                    }
                }
            }
        }
        Ok(())
    }

    fn paint_counts(&self, canvas: &mut Canvas) -> Result<()> {
        // Every level past the reach of machine coordinates sorts cells into the same four texels.
        let level = canvas.level().min(MACHINE_REACH.ilog2() + 1);
        let tiles = self.field.shards.iter().flat_map(|shard| occupied(shard, Some(canvas.cells())));
        let covered = tiles.map(|(_, key)| texels_of(key, level)).reduce(Area::union);
        let Some(screen) = covered.and_then(|covered| covered.intersection(canvas.texels())) else { return Ok(()) };

        let most_texels = (self.fetch_bytes() / size_of::<u32>() / count_words(level)) as i64;
        let rows = (most_texels / screen.width()).max(1);
        for top in (screen.top..screen.bottom).step_by(rows as usize) {
            let band = Area { top, bottom: screen.bottom.min(top + rows), ..screen };
            let counts = self.count(band, level)?;
            let (low, high) = counts.split_at((band.width() * band.height()) as usize);
            for (index, &low) in low.iter().enumerate() {
                let count = u64::from(low) | u64::from(high.get(index).copied().unwrap_or(0)) << 32;
                if count != 0 {
                    canvas.add_count(band.left + index as i64 % band.width(), top + index as i64 / band.width(), count);
                }
            }
        }
        Ok(())
    }

    /// The live cells in each of `texels`, laid out as `gpu_counts.wgsl` says.
    fn count(&self, texels: Area, level: u32) -> Result<Vec<u32>> {
        let gpu = &self.field.gpu;
        let shift = level.min(TILE_LEVEL);
        let screen = Screen { size: [texels.width() as u32, texels.height() as u32], shift, padding: 0 };
        let screen = shard::buffer_of(gpu, "screen", &[screen], BufferUsages::UNIFORM);
        let words = (texels.width() * texels.height()) as usize * count_words(level);
        let counts = shard::buffer(gpu, "counts", words * size_of::<u32>(), BufferUsages::STORAGE);

        // Only the distance to the next texel matters, and only if it is less than a tile.
        let phase = |cell: i64| ((1 << shift) - ((1 << level) - cell.rem_euclid(1 << level)).min(1 << shift)) as u32;
        let place = |(slot, key): (u32, Key)| {
            let own = texels_of(key, level);
            own.intersection(texels).map(|_| Placement {
                texel: [(own.left - texels.left) as i32, (own.top - texels.top) as i32],
                phase: [key.core().left, key.core().top].map(phase),
                slot,
                padding: 0,
            })
        };
        let mut encoder = self.encoder();
        for shard in &self.field.shards {
            let placements: Vec<_> = occupied(shard, None).filter_map(place).collect();
            if !placements.is_empty() {
                let listed = shard::buffer_of(gpu, "placements", &placements, BufferUsages::STORAGE);
                // A submission for each shard keeps them short.
                gpu.submit(std::mem::replace(&mut encoder, self.encoder()));
                self.dispatch(
                    &mut encoder,
                    &self.kernels.counts,
                    shard,
                    &[&screen, &listed, &counts],
                    placements.len(),
                );
            }
        }
        shard::finish_and_read(gpu, encoder, &[&counts])
    }

    /// Records a stage built on `gpu_read.wgsl`, given its own buffers.
    fn dispatch(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pipeline: &wgpu::ComputePipeline,
        shard: &Shard,
        own: &[&wgpu::Buffer],
        tiles: usize,
    ) {
        let buffers = [&[&shard.cells, &shard.on_grid], own].concat();
        kernels::dispatch(encoder, pipeline, &kernels::bind_whole(&self.field.gpu, pipeline, &buffers), tiles);
    }

    fn encoder(&self) -> wgpu::CommandEncoder {
        self.field.gpu.device.create_command_encoder(&Default::default())
    }

    fn fetch_bytes(&self) -> usize {
        FETCH_BYTES.min(shard::binding_limit(&self.field.gpu))
    }
}

/// The slots and places of a shard's occupied tiles, all of them or those that meet `within`.
fn occupied(shard: &Shard, within: Option<Area>) -> impl Iterator<Item = (u32, Key)> {
    let is_within = move |key: Key| within.is_none_or(|area| area.intersection(key.core()).is_some());
    shard
        .tiles()
        .filter(move |&(_, key, flags)| flags & state::OCCUPIED != 0 && is_within(key))
        .map(|(slot, key, _)| (slot, key))
}

fn texels_of(key: Key, level: u32) -> Area {
    let Area { left, top, right, bottom } = key.core();
    Area {
        left: left >> level,
        top: top >> level,
        right: ((right - 1) >> level) + 1,
        bottom: ((bottom - 1) >> level) + 1,
    }
}

fn count_words(level: u32) -> usize {
    if level < FIRST_WIDE_LEVEL { 1 } else { 2 }
}
