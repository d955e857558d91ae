//! Instance data on the device.

use bytemuck::Pod;
use wgpu::util::DeviceExt;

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
        let buffer = gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some(label),
            contents: bytemuck::cast_slice(instances),
            usage: wgpu::BufferUsages::VERTEX,
        });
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
