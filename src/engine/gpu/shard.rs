//! As many tiles as fit in one storage binding.

use wgpu::BufferUsages;

use super::buffers;
use super::layout::{COUNTERS_BYTES, HaloLink, OnGrid, PLANE_BYTES, RoundParams, TileSummary};
use super::tiling::TileKey;
use super::witness::Witness;
use crate::base::error::Result;
use crate::platform::device::Gpu;

/// One dispatch must be able to give every tile a workgroup, and a [`HaloLink`] to name its slot.
const MOST_TILES: usize = 1 << 15;
/// A shard grows by being copied, which should be brief.
const MOST_BYTES: usize = MOST_TILES * PLANE_BYTES;
/// A tile's entries in the host's tables, with their slack.
const HOST_BYTES: usize = 160;

/// What each of a field's slots has room for.
#[derive(Clone, Copy)]
pub(super) struct SlotShape {
    pub planes: usize,
    pub links: usize,
}

impl SlotShape {
    /// The memory that a slot takes, on the device and the host together.
    pub(super) fn bytes(self) -> u64 {
        let tables = self.link_bytes() + size_of::<(OnGrid, TileSummary, [u32; 2])>();
        (self.cell_bytes() + tables + HOST_BYTES) as u64
    }

    pub(super) fn most_in_shard(self, gpu: &Gpu) -> usize {
        let largest_element = self.cell_bytes().max(self.link_bytes());
        (buffers::binding_limit(gpu).min(MOST_BYTES) / largest_element).clamp(1, MOST_TILES)
    }

    fn cell_bytes(self) -> usize {
        self.planes * PLANE_BYTES
    }

    fn link_bytes(self) -> usize {
        self.links * size_of::<HaloLink>()
    }
}

/// Device buffers with an element for each *slot*, and what the host knows of the tiles in them.
pub(super) struct Shard {
    pub cells: wgpu::Buffer,
    pub states: wgpu::Buffer,
    pub on_grid: wgpu::Buffer,
    pub links: wgpu::Buffer,
    pub summaries: wgpu::Buffer,
    /// The slots that the present round steps.
    pub awake: wgpu::Buffer,
    /// How many those are in each round of a batch, as the arguments of indirect dispatches.
    pub counters: wgpu::Buffer,
    pub params: wgpu::Buffer,
    /// The tile in each slot.
    pub keys: Vec<Option<TileKey>>,
    /// `states` as of the last batch.
    pub known_states: Vec<u32>,
}

/// A tile in a shard.
#[derive(Clone, Copy)]
pub(super) struct StoredTile {
    pub slot: u32,
    pub key: TileKey,
    /// As of the last batch.
    pub state: u32,
}

impl Shard {
    /// A shard of `capacity` slots, which start with those of `smaller`.
    pub(super) fn new(
        gpu: &Gpu,
        witness: &Witness,
        capacity: usize,
        shape: SlotShape,
        smaller: Option<&Self>,
    ) -> Result<Self> {
        let per_slot = |label, bytes: usize| buffers::zeroed(gpu, label, bytes * capacity, BufferUsages::STORAGE);
        let mut shard = gpu.guarded(|| {
            Ok(Self {
                cells: per_slot("cells", shape.cell_bytes()),
                states: per_slot("states", size_of::<u32>()),
                on_grid: per_slot("on grid", size_of::<OnGrid>()),
                links: per_slot("links", shape.link_bytes()),
                summaries: per_slot("summaries", size_of::<TileSummary>()),
                awake: per_slot("awake", size_of::<u32>()),
                counters: buffers::zeroed(
                    gpu,
                    "counters",
                    COUNTERS_BYTES,
                    BufferUsages::STORAGE | BufferUsages::INDIRECT,
                ),
                params: buffers::zeroed(gpu, "params", size_of::<RoundParams>(), BufferUsages::UNIFORM),
                keys: vec![None; capacity],
                known_states: vec![0; capacity],
            })
        })?;
        if let Some(smaller) = smaller {
            shard.keys[..smaller.capacity()].copy_from_slice(&smaller.keys);
            shard.known_states[..smaller.capacity()].copy_from_slice(&smaller.known_states);
            gpu.guarded(|| {
                let mut encoder = buffers::encoder(gpu);
                for (old, new) in smaller.lasting().into_iter().zip(shard.lasting()) {
                    encoder.copy_buffer_to_buffer(old, 0, new, 0, old.size());
                }
                witness.submit_and_check(encoder)
            })?;
        }
        Ok(shard)
    }

    pub(super) fn capacity(&self) -> usize {
        self.keys.len()
    }

    pub(super) fn tiles(&self) -> impl Iterator<Item = StoredTile> {
        let slots = (0..).zip(&self.keys);
        slots.filter_map(|(slot, &key)| Some(StoredTile { slot, key: key?, state: self.known_states[slot as usize] }))
    }

    /// The buffers whose contents outlive a batch.
    fn lasting(&self) -> [&wgpu::Buffer; 5] {
        [&self.cells, &self.states, &self.on_grid, &self.links, &self.summaries]
    }
}
