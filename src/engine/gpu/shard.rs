//! As many tiles as fit in one storage binding, and the making and reading of buffers.

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::layout::{Link, OnGrid, Params, Summary, TILE_WORDS};
use super::rounds::COUNTERS_BYTES;
use super::tiling::Key;
use crate::base::error::Result;
use crate::platform::device::Gpu;

/// One dispatch must be able to give every tile a workgroup, and a [`Link`] to name its slot.
const MOST_TILES: usize = 1 << 15;
pub(super) const TILE_BYTES: usize = TILE_WORDS * size_of::<u32>();
/// A tile's entries in the host's tables, with their slack.
const HOST_BYTES: usize = 160;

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
    pub keys: Vec<Option<Key>>,
    /// `states` as of the last batch.
    pub known_states: Vec<u32>,
}

impl Shard {
    /// The memory that a slot takes, on the device and the host together.
    pub(super) fn slot_bytes(links_per_tile: usize) -> u64 {
        let tables = links_per_tile * size_of::<Link>() + size_of::<(OnGrid, Summary, [u32; 2])>();
        (TILE_BYTES + tables + HOST_BYTES) as u64
    }

    pub(super) fn most_slots(gpu: &Gpu, links_per_tile: usize) -> usize {
        (binding_limit(gpu) / TILE_BYTES.max(links_per_tile * size_of::<Link>())).clamp(1, MOST_TILES)
    }

    /// A shard of `capacity` slots, which start with those of `smaller`.
    pub(super) fn new(gpu: &Gpu, capacity: usize, links_per_tile: usize, smaller: Option<&Self>) -> Result<Self> {
        let per_slot = |label, bytes: usize| buffer(gpu, label, bytes * capacity, BufferUsages::STORAGE);
        let mut shard = gpu.guarded(|| {
            Ok(Self {
                cells: per_slot("cells", TILE_BYTES),
                states: per_slot("states", size_of::<u32>()),
                on_grid: per_slot("on grid", size_of::<OnGrid>()),
                links: per_slot("links", links_per_tile * size_of::<Link>()),
                summaries: per_slot("summaries", size_of::<Summary>()),
                awake: per_slot("awake", size_of::<u32>()),
                counters: buffer(gpu, "counters", COUNTERS_BYTES, BufferUsages::STORAGE | BufferUsages::INDIRECT),
                params: buffer(gpu, "params", size_of::<Params>(), BufferUsages::UNIFORM),
                keys: smaller.map_or_else(Vec::new, |old| old.keys.clone()),
                known_states: smaller.map_or_else(Vec::new, |old| old.known_states.clone()),
            })
        })?;
        shard.keys.resize(capacity, None);
        shard.known_states.resize(capacity, 0);
        if let Some(smaller) = smaller {
            gpu.guarded(|| {
                let mut encoder = gpu.device.create_command_encoder(&Default::default());
                for (old, new) in smaller.lasting().into_iter().zip(shard.lasting()) {
                    encoder.copy_buffer_to_buffer(old, 0, new, 0, old.size());
                }
                gpu.wait(gpu.submit(encoder))
            })?;
        }
        Ok(shard)
    }

    pub(super) fn capacity(&self) -> usize {
        self.keys.len()
    }

    /// Each tile's slot, place and state.
    pub(super) fn tiles(&self) -> impl Iterator<Item = (u32, Key, u32)> {
        (0..).zip(&self.keys).zip(&self.known_states).filter_map(|((slot, &key), &state)| Some((slot, key?, state)))
    }

    /// The buffers whose contents outlive a batch.
    fn lasting(&self) -> [&wgpu::Buffer; 5] {
        [&self.cells, &self.states, &self.on_grid, &self.links, &self.summaries]
    }
}

/// The most bytes that a shader can see of one buffer.
pub(super) fn binding_limit(gpu: &Gpu) -> usize {
    let limits = gpu.device.limits();
    usize::try_from(limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)).unwrap_or(usize::MAX)
}

/// A buffer of zeros.
pub(super) fn buffer(gpu: &Gpu, label: &str, bytes: usize, usage: BufferUsages) -> wgpu::Buffer {
    let usage = usage | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
    let descriptor =
        wgpu::BufferDescriptor { label: Some(label), size: bytes as u64, usage, mapped_at_creation: false };
    gpu.device.create_buffer(&descriptor)
}

pub(super) fn buffer_of<T: Pod>(gpu: &Gpu, label: &str, items: &[T], usage: BufferUsages) -> wgpu::Buffer {
    let buffer = buffer(gpu, label, size_of_val(items), usage);
    write(gpu, &buffer, 0, items);
    buffer
}

/// Overwrites a buffer's elements from `first` on, ahead of the next submission.
pub(super) fn write<T: Pod>(gpu: &Gpu, buffer: &wgpu::Buffer, first: usize, items: &[T]) {
    gpu.queue.write_buffer(buffer, (first * size_of::<T>()) as u64, bytemuck::cast_slice(items));
}

/// Submits `encoder`, waits for it, and returns what is then in `buffers`, one after another.
pub(super) fn finish_and_read<T: Pod>(
    gpu: &Gpu,
    mut encoder: wgpu::CommandEncoder,
    buffers: &[&wgpu::Buffer],
) -> Result<Vec<T>> {
    let readback = gpu.readback_buffer(buffers.iter().map(|buffer| buffer.size()).sum());
    let mut offset = 0;
    for buffer in buffers {
        encoder.copy_buffer_to_buffer(buffer, 0, &readback, offset, buffer.size());
        offset += buffer.size();
    }
    gpu.read(&readback, gpu.submit(encoder), bytemuck::pod_collect_to_vec)
}
