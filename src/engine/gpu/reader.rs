//! Reading the cells back. The device does the counting, so the bytes read follow the screen and the number of tiles.

use wgpu::BufferUsages;

use super::buffers;
use super::field::GpuField;
use super::layout::{CORE, TexelGrid, TilePlacement, TileSummary, state};
use super::pipelines::{self, EnginePipelines};
use super::reserve::FETCH_BYTES;
use super::shard::{Shard, StoredTile};
use super::tiling::TileKey;
use crate::base::error::Result;
use crate::base::geometry::{Area, MACHINE_REACH};
use crate::engine::snapshot;
use crate::kernel::PlaneLayout;
use crate::pattern::{Leaf, StateLeaf, StateTree};
use crate::platform::control::{Control, SparsePoll};
use crate::view::{Canvas, MarkKind, StateMix};

const LEAVES_ACROSS: usize = (CORE / Leaf::SIDE) as usize;
const LEAVES_PER_TILE: usize = LEAVES_ACROSS * LEAVES_ACROSS;
/// Closer than this level, a texel's cells take less room than their count would.
const FIRST_COUNTED_LEVEL: u32 = 3;
/// From this level on, a tile lies in at most two texels each way.
const TILE_LEVEL: u32 = CORE.ilog2() + 1;
/// From this level on, a texel's count can pass 32 bits.
const FIRST_WIDE_LEVEL: u32 = 16;

/// The population and bounds of the whole field.
#[derive(Clone, Copy, Default)]
pub(super) struct Survey {
    pub population: u64,
    pub bounds: Option<Area>,
}

pub(super) struct FieldReader<'a> {
    pub field: &'a GpuField,
    pub pipelines: &'a EnginePipelines,
}

impl FieldReader<'_> {
    pub(super) fn survey(&self) -> Result<Survey> {
        let mut survey = Survey::default();
        for shard in &self.field.shards {
            let own = [&shard.states, &shard.summaries];
            let encoder = self.record(&self.pipelines.survey, shard, &own, shard.capacity());
            let summaries = self.field.witness.submit_and_read::<TileSummary>(encoder, &[&shard.summaries])?;
            for tile in occupied(shard, None) {
                let core = tile.key.core();
                let summary = summaries[tile.slot as usize];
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

    /// As [`Engine::snapshot_unless_stopped`](crate::engine::Engine::snapshot_unless_stopped).
    pub(super) fn snapshot(&self, layout: &PlaneLayout, control: &Control) -> Result<StateTree> {
        let mut poll = SparsePoll::new(control);
        let mut planes = vec![Vec::new(); self.planes()];
        self.leaves(None, |x, y, leaves| {
            for (plane, leaf) in planes.iter_mut().zip(leaves) {
                if !leaf.is_empty() {
                    plane.push((x, y, *leaf));
                }
            }
            poll.check()
        })?;
        // It asks for one plane of the age, or for the union of all planes, which here is the first.
        snapshot::join_planes(layout, |wanted| planes[wanted.start].iter().copied(), control)
    }

    pub(super) fn paint(&self, canvas: &mut Canvas) -> Result<()> {
        if canvas.wants_marks() {
            for tile in self.field.shards.iter().flat_map(Shard::tiles) {
                let kind = if tile.state & state::AWAKE == 0 { MarkKind::Asleep } else { MarkKind::Awake };
                canvas.mark(self.field.tiling.owned(tile.key), kind);
            }
        }
        if canvas.level() >= FIRST_COUNTED_LEVEL {
            return self.paint_texels(canvas);
        }
        self.leaves(Some(canvas.cells()), |x, y, planes| {
            match planes {
                [leaf] => canvas.add_leaf(x, y, leaf),
                _ => canvas.add_state_leaf(x, y, &StateLeaf::from_planes(planes)),
            }
            Ok(())
        })
    }

    /// Visits each occupied leaf of the tiles that meet `within`, with its top left cell and all its planes.
    fn leaves(&self, within: Option<Area>, mut visit: impl FnMut(i64, i64, &[Leaf]) -> Result<()>) -> Result<()> {
        let tile_leaves = LEAVES_PER_TILE * self.planes();
        let tiles_at_once = self.fetch_bytes() / (tile_leaves * size_of::<Leaf>());
        for shard in &self.field.shards {
            let tiles: Vec<_> = occupied(shard, within).collect();
            for tiles in tiles.chunks(tiles_at_once) {
                let leaves = self.fetch_leaves(shard, tiles)?;
                for (tile, leaves) in tiles.iter().zip(leaves.chunks(tile_leaves)) {
                    let core = tile.key.core();
                    let stacks = leaves.chunks(self.planes()).enumerate();
                    for (index, planes) in stacks.filter(|(_, planes)| !planes[0].is_empty()) {
                        let x = core.left + (index % LEAVES_ACROSS) as i64 * Leaf::SIDE;
                        let y = core.top + (index / LEAVES_ACROSS) as i64 * Leaf::SIDE;
                        visit(x, y, planes)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Every plane of every leaf of each of `tiles`, in reading order.
    fn fetch_leaves(&self, shard: &Shard, tiles: &[StoredTile]) -> Result<Vec<Leaf>> {
        let gpu = &self.field.gpu;
        let slots: Vec<_> = tiles.iter().map(|tile| tile.slot).collect();
        let slots = buffers::filled(gpu, "slots", &slots, BufferUsages::STORAGE);
        let bytes = tiles.len() * LEAVES_PER_TILE * self.planes() * size_of::<Leaf>();
        let output = buffers::zeroed(gpu, "leaves", bytes, BufferUsages::STORAGE);
        let encoder = self.record(&self.pipelines.leaves, shard, &[&slots, &output], tiles.len());
        self.field.witness.submit_and_read(encoder, &[&output])
    }

    fn paint_texels(&self, canvas: &mut Canvas) -> Result<()> {
        // Every level past the reach of machine coordinates sorts cells into the same four texels.
        let level = canvas.level().min(MACHINE_REACH.ilog2() + 1);
        let tiles = self.field.shards.iter().flat_map(|shard| occupied(shard, Some(canvas.cells())));
        let covered = tiles.map(|tile| texels_of(tile.key, level)).reduce(Area::union);
        let Some(shown) = covered.and_then(|covered| covered.intersection(canvas.texels())) else { return Ok(()) };

        let most_words = if self.pipelines.states.is_some() { 2 } else { count_words(level) };
        let most_texels = (self.fetch_bytes() / size_of::<u32>() / most_words) as i64;
        let rows = (most_texels / shown.width()).max(1);
        for top in (shown.top..shown.bottom).step_by(rows as usize) {
            let band = Area { top, bottom: shown.bottom.min(top + rows), ..shown };
            self.sum_up(&self.pipelines.counts, count_words(level), band, level, |x, y, [low, high]| {
                canvas.add_count(x, y, u64::from(high) << 32 | u64::from(low));
            })?;
            if let Some(states) = &self.pipelines.states {
                self.sum_up(states, 2, band, level, |x, y, [low_states, highest]| {
                    canvas.add_mix(x, y, StateMix::new(low_states, highest as u8));
                })?;
            }
        }
        Ok(())
    }

    /// Runs a stage that is built on `gpu_texels.wgsl` and writes one or two words for each of `texels`. Visits those
    /// that are occupied.
    fn sum_up(
        &self,
        pipeline: &wgpu::ComputePipeline,
        words: usize,
        texels: Area,
        level: u32,
        mut visit: impl FnMut(i64, i64, [u32; 2]),
    ) -> Result<()> {
        let gpu = &self.field.gpu;
        let size = [texels.width() as u32, texels.height() as u32];
        let grid = TexelGrid { size, shift: level.min(TILE_LEVEL), padding: 0 };
        let grid = buffers::filled(gpu, "texel grid", &[grid], BufferUsages::UNIFORM);
        let texel_count = (texels.width() * texels.height()) as usize;
        let results = buffers::zeroed(gpu, "texels", texel_count * words * size_of::<u32>(), BufferUsages::STORAGE);

        for shard in &self.field.shards {
            let placements: Vec<_> = occupied(shard, None).filter_map(|tile| place(tile, texels, level)).collect();
            if !placements.is_empty() {
                let listed = buffers::filled(gpu, "placements", &placements, BufferUsages::STORAGE);
                // A submission for each shard keeps them short.
                gpu.submit(self.record(pipeline, shard, &[&grid, &listed, &results], placements.len()));
            }
        }
        let results = self.field.witness.submit_and_read::<u32>(buffers::encoder(gpu), &[&results])?;
        let (first_words, second_words) = results.split_at(texel_count);
        for (index, &first) in first_words.iter().enumerate() {
            let words = [first, second_words.get(index).copied().unwrap_or(0)];
            if words != [0, 0] {
                visit(texels.left + index as i64 % texels.width(), texels.top + index as i64 / texels.width(), words);
            }
        }
        Ok(())
    }

    /// Records a stage that is built on `gpu_read.wgsl`, given its own buffers.
    fn record(
        &self,
        pipeline: &wgpu::ComputePipeline,
        shard: &Shard,
        own: &[&wgpu::Buffer],
        tiles: usize,
    ) -> wgpu::CommandEncoder {
        let gpu = &self.field.gpu;
        let bound = [&[&shard.cells, &shard.on_grid], own].concat();
        let group = pipelines::bind_whole(gpu, pipeline, &bound);
        self.field.witness.pass(|pass| pipelines::dispatch(pass, pipeline, &group, tiles))
    }

    fn planes(&self) -> usize {
        self.field.slot_shape.planes
    }

    fn fetch_bytes(&self) -> usize {
        FETCH_BYTES.min(buffers::binding_limit(&self.field.gpu))
    }
}

/// A shard's occupied tiles: all of them, or those that meet `within`.
fn occupied(shard: &Shard, within: Option<Area>) -> impl Iterator<Item = StoredTile> {
    let is_within = move |key: TileKey| within.is_none_or(|area| area.intersection(key.core()).is_some());
    shard.tiles().filter(move |tile| tile.state & state::OCCUPIED != 0 && is_within(tile.key))
}

/// Where a tile lies among `texels`, if it meets them.
fn place(tile: StoredTile, texels: Area, level: u32) -> Option<TilePlacement> {
    let own = texels_of(tile.key, level);
    own.intersection(texels)?;
    let core = tile.key.core();
    Some(TilePlacement {
        texel: [(own.left - texels.left) as i32, (own.top - texels.top) as i32],
        phase: [phase(core.left, level), phase(core.top, level)],
        slot: tile.slot,
        padding: 0,
    })
}

/// How far `cell` is into its texel, as the shader sees it. There a texel is no wider than at [`TILE_LEVEL`], which
/// gives the same counts as long as the next texel starts at the same distance, or beyond the tile.
fn phase(cell: i64, level: u32) -> u32 {
    let side = 1 << level;
    let side_in_shader = 1 << level.min(TILE_LEVEL);
    let to_next_texel = side - cell.rem_euclid(side);
    (side_in_shader - to_next_texel.min(side_in_shader)) as u32
}

fn texels_of(key: TileKey, level: u32) -> Area {
    let Area { left, top, right, bottom } = key.core();
    Area {
        left: left >> level,
        top: top >> level,
        right: ((right - 1) >> level) + 1,
        bottom: ((bottom - 1) >> level) + 1,
    }
}

/// The 32-bit words in a texel's count.
fn count_words(level: u32) -> usize {
    if level < FIRST_WIDE_LEVEL { 1 } else { 2 }
}
