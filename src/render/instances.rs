//! Instance data on the device.

use bytemuck::Pod;

use crate::platform::device::Gpu;

#[derive(Default)]
pub(super) struct InstanceBuffer {
    /// `None` if there are no instances, since an empty buffer cannot be bound.
    buffer: Option<wgpu::Buffer>,
    count: u32,
}

impl InstanceBuffer {
    pub(super) fn new<T: Pod>(gpu: &Gpu, label: &str, instances: &[T]) -> Self {
        if instances.is_empty() {
            return Self::default();
        }
        // Not `create_buffer_init`, which panics if the device is lost or full.
        let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST;
        let buffer = gpu.buffer(label, size_of_val(instances) as u64, usage);
        gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(instances));
        Self { buffer: Some(buffer), count: instances.len() as u32 }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Draws a quad for each.
    pub(super) fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some(buffer) = &self.buffer {
            pass.set_vertex_buffer(0, buffer.slice(..));
            pass.draw(0..4, 0..self.count);
        }
    }
}
