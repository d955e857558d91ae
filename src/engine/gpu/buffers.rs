//! Making, writing and reading device buffers.

use bytemuck::Pod;
use wgpu::BufferUsages;

use crate::base::error::Result;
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
    let usage = usage | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
    let descriptor =
        wgpu::BufferDescriptor { label: Some(label), size: bytes as u64, usage, mapped_at_creation: false };
    gpu.device.create_buffer(&descriptor)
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

/// Submits `encoder`, waits for it, and returns what is then in `buffers`, one after another.
pub(super) fn submit_and_read<T: Pod>(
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
