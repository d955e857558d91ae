//! Device memory that is held only so that nothing else takes it.

use wgpu::BufferUsages;

use crate::base::error::Result;
use crate::platform::device::Gpu;

/// The most bytes that are fetched at once.
pub(super) const FETCH_BYTES: usize = 8 << 20;
/// A fetch, with the lists that go with it.
const RESERVE_BYTES: u64 = (FETCH_BYTES + FETCH_BYTES / 2) as u64;

/// Dropping it makes room for one fetch.
pub(super) struct MemoryReserve {
    /// Shaders write to one kind of memory, and the host reads from another.
    _buffers: [wgpu::Buffer; 2],
}

impl MemoryReserve {
    pub(super) fn new(gpu: &Gpu) -> Result<Self> {
        gpu.guarded(|| {
            let storage = gpu.buffer("reserve", RESERVE_BYTES, BufferUsages::STORAGE);
            Ok(Self { _buffers: [storage, gpu.readback_buffer(RESERVE_BYTES)] })
        })
    }
}
