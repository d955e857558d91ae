//! The camera uniform.

use bytemuck::{Pod, Zeroable};
use egui::Color32;
use glam::{DVec2, Mat4, Vec2, Vec4};

use super::appearance::Appearance;
use super::camera::Camera;
use super::target::Target;
use crate::base::geometry::Point;
use crate::platform::device::Gpu;

/// Must match `View` in `shaders/camera.wgsl`, which explains the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ViewUniform {
    pixels_to_clip: Mat4,
    bounds: Vec4,
    origin: Vec2,
    pub first_texel: Vec2,
    pub texel_pixels: f32,
    pub detail: f32,
    pub opacity: f32,
    pub major: f32,
    pub gain: f32,
    pub icons: f32,
    padding: [f32; 2],
    pub background: Vec4,
    pub sparse: Vec4,
    pub cell: Vec4,
    young: Vec4,
    trail: Vec4,
    line: Vec4,
}

impl ViewUniform {
    /// For texels of `level` that start at the cell `corner`. `None` if they are too far, large or small to draw, as
    /// those of a stale frame can be.
    pub(super) fn new(
        target: &Target<'_>,
        camera: &Camera,
        look: &Appearance,
        corner: &Point,
        level: u32,
    ) -> Option<Self> {
        let origin = camera.origin_of(corner, level);
        let texel_pixels = camera.pixels_across(level);
        if !(origin.abs().cmplt(DVec2::splat(1e7)).all() && (1e-3..1e5).contains(&texel_pixels)) {
            return None;
        }
        let colors = look.theme.colors();
        let size = target.size.as_vec2();
        let low = target.corner.as_vec2();
        let high = (target.corner + camera.size()).as_vec2();
        let cell = if look.ages { colors.old } else { colors.cell };
        // Grey under the overlay, so that only its marks are coloured.
        let sparse = if look.overlay { colors.faint } else { colors.sparse };
        Some(Self {
            pixels_to_clip: glam::camera::rh::proj::directx::orthographic(0.0, size.x, size.y, 0.0, -1.0, 1.0),
            bounds: Vec4::new(low.x, low.y, high.x, high.y),
            origin: origin.as_vec2() + low,
            first_texel: Vec2::ZERO,
            texel_pixels: texel_pixels as f32,
            detail: 0.0,
            opacity: 1.0,
            major: 0.0,
            gain: 1.0,
            icons: 0.0,
            padding: [0.0; 2],
            background: channels(colors.canvas),
            sparse: channels(sparse),
            cell: channels(cell),
            young: channels(colors.young),
            trail: channels(colors.trail),
            line: channels(colors.line),
        })
    }
}

pub(super) fn channels(color: Color32) -> Vec4 {
    color.to_normalized_gamma_f32().into()
}

/// A [`ViewUniform`] on the device.
pub(super) struct ViewBinding {
    buffer: wgpu::Buffer,
    pub group: wgpu::BindGroup,
}

impl ViewBinding {
    /// A shader whose `View` outgrows ours is refused when its pipeline is made.
    pub(super) fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
        let min_binding_size = wgpu::BufferSize::new(size_of::<ViewUniform>() as u64);
        let ty = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size,
        };
        let entry = wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::VERTEX, ty, count: None };
        gpu.device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("camera"), entries: &[entry] })
    }

    pub(super) fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> Self {
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("camera"),
            size: size_of::<ViewUniform>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let entries = [wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }];
        let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("camera"),
            layout,
            entries: &entries,
        });
        Self { buffer, group }
    }

    pub(super) fn write(&self, gpu: &Gpu, view: &ViewUniform) {
        gpu.queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(view));
    }
}
