//! The drawing shaders, compiled for one target format.

use super::marks::MarkInstance;
use crate::platform::device::Gpu;

pub(super) struct CanvasPipelines {
    /// The background, with any grid lines.
    pub grid: wgpu::RenderPipeline,
    /// Cells of a few pixels or less.
    pub filtered: wgpu::RenderPipeline,
    /// Larger cells.
    pub crisp: wgpu::RenderPipeline,
    pub overlay: wgpu::RenderPipeline,
}

/// What differs from one pipeline to another. Each draws quads as triangle strips.
struct PipelineSpec<'a> {
    shader: &'a wgpu::ShaderModule,
    vertex: &'a str,
    fragment: &'a str,
    groups: &'a [Option<&'a wgpu::BindGroupLayout>],
    instances: &'a [Option<wgpu::VertexBufferLayout<'a>>],
    blend: Option<wgpu::BlendState>,
}

impl CanvasPipelines {
    pub(super) fn new(
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        view_layout: &wgpu::BindGroupLayout,
        shades_layout: &wgpu::BindGroupLayout,
    ) -> Self {
        let over = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let grid = PipelineSpec {
            shader: &compile(gpu, "grid", include_str!("../../shaders/grid.wgsl")),
            vertex: "canvas",
            fragment: "lines",
            groups: &[Some(view_layout)],
            instances: &[],
            blend: None,
        };
        let filtered = PipelineSpec {
            shader: &compile(gpu, "cells", include_str!("../../shaders/cells.wgsl")),
            vertex: "filtered_tile",
            fragment: "filtered",
            groups: &[Some(view_layout), Some(shades_layout)],
            instances: &[Some(instance_layout::<glam::Vec2>(&wgpu::vertex_attr_array![0 => Float32x2]))],
            blend: None,
        };
        let crisp = PipelineSpec { vertex: "crisp_tile", fragment: "crisp", blend: over, ..filtered };
        let overlay = PipelineSpec {
            shader: &compile(gpu, "overlay", include_str!("../../shaders/overlay.wgsl")),
            vertex: "place",
            fragment: "paint",
            groups: &[Some(view_layout)],
            instances: &[Some(instance_layout::<MarkInstance>(&MarkInstance::ATTRIBUTES))],
            blend: over,
        };
        Self {
            grid: grid.build(gpu, format),
            filtered: filtered.build(gpu, format),
            crisp: crisp.build(gpu, format),
            overlay: overlay.build(gpu, format),
        }
    }
}

impl PipelineSpec<'_> {
    fn build(&self, gpu: &Gpu, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
        let label = Some(self.fragment);
        let layout = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: self.groups, immediate_size: 0 };
        let target = wgpu::ColorTargetState { format, blend: self.blend, write_mask: wgpu::ColorWrites::ALL };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&gpu.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module: self.shader,
                entry_point: Some(self.vertex),
                compilation_options: Default::default(),
                buffers: self.instances,
            },
            fragment: Some(wgpu::FragmentState {
                module: self.shader,
                entry_point: Some(self.fragment),
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// Puts the camera's declarations before the source.
fn compile(gpu: &Gpu, label: &str, source: &str) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Wgsl([include_str!("../../shaders/camera.wgsl"), source].concat().into());
    gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
}

fn instance_layout<T>(attributes: &[wgpu::VertexAttribute]) -> wgpu::VertexBufferLayout<'_> {
    let array_stride = size_of::<T>() as u64;
    wgpu::VertexBufferLayout { array_stride, step_mode: wgpu::VertexStepMode::Instance, attributes }
}
