//! The graphics device, shared by the renderer and the `gpu` engine.

/// An open device. Clones share it.
#[derive(Clone, Debug)]
pub(crate) struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}
