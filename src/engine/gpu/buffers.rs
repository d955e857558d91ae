//! Making and writing device buffers.

use bytemuck::Pod;
use wgpu::BufferUsages;

use crate::platform::device::Gpu;

/// The most bytes that a shader can see of one buffer.
pub(super) fn binding_limit(gpu: &Gpu) -> usize {
    let limits = gpu.device.limits();
    usize::try_from(limits.max_storage_buffer_binding_size.min(limits.max_buffer_size)).unwrap_or(usize::MAX)
}

pub(super) fn encoder(gpu: &Gpu) -> wgpu::CommandEncoder {
    gpu.device.create_command_encoder(&Default::default())
}

/// A buffer of zeros.
pub(super) fn zeroed(gpu: &Gpu, label: &str, bytes: usize, usage: BufferUsages) -> wgpu::Buffer {
    gpu.buffer(label, bytes as u64, usage | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)
}

pub(super) fn filled<T: Pod>(gpu: &Gpu, label: &str, items: &[T], usage: BufferUsages) -> wgpu::Buffer {
    let buffer = zeroed(gpu, label, size_of_val(items), usage);
    write(gpu, &buffer, 0, items);
    buffer
}

/// Overwrites a buffer's elements from `first` on, ahead of the next submission.
pub(super) fn write<T: Pod>(gpu: &Gpu, buffer: &wgpu::Buffer, first: usize, items: &[T]) {
    gpu.queue.write_buffer(buffer, (first * size_of::<T>()) as u64, bytemuck::cast_slice(items));
}
