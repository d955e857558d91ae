//! The drawing shaders, compiled for one target format.

use std::cell::OnceCell;

use super::marks::MarkInstance;
use crate::platform::device::Gpu;
use crate::rule::CellShape;

/// The shaders come in variants, so that plain square cells pay nothing for states or hexagons. Each of the others is
/// compiled when it is first needed.
pub(super) struct PipelineVariants {
    gpu: Gpu,
    format: wgpu::TextureFormat,
    layouts: CanvasLayouts,
    /// By whether cells are hexagons, and then whether they have states.
    variants: [[OnceCell<CanvasPipelines>; 2]; 2],
}

pub(super) struct CanvasLayouts {
    pub view: wgpu::BindGroupLayout,
    pub shades: wgpu::BindGroupLayout,
    pub icons: wgpu::BindGroupLayout,
}

impl PipelineVariants {
    pub(super) fn new(gpu: &Gpu, format: wgpu::TextureFormat, layouts: CanvasLayouts) -> Self {
        let pipelines = Self { gpu: gpu.clone(), format, layouts, variants: Default::default() };
        // A device that cannot draw at all is found out here.
        pipelines.get(CellShape::Square, false);
        pipelines
    }

    pub(super) fn get(&self, shape: CellShape, has_states: bool) -> &CanvasPipelines {
        let is_hexagonal = shape == CellShape::Hexagon;
        self.variants[usize::from(is_hexagonal)][usize::from(has_states)].get_or_init(|| {
            let constants = format!("const HEXAGONAL = {is_hexagonal};\nconst HAS_STATES = {has_states};\n");
            CanvasPipelines::new(&self.gpu, self.format, &self.layouts, &constants)
        })
    }
}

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
    fn new(gpu: &Gpu, format: wgpu::TextureFormat, layouts: &CanvasLayouts, constants: &str) -> Self {
        let over = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let grid = PipelineSpec {
            shader: &compile(gpu, "grid", constants, include_str!("../../shaders/grid.wgsl")),
            vertex: "canvas",
            fragment: "lines",
            groups: &[Some(&layouts.view)],
            instances: &[],
            blend: None,
        };
        let filtered = PipelineSpec {
            shader: &compile(gpu, "cells", constants, include_str!("../../shaders/cells.wgsl")),
            vertex: "filtered_tile",
            fragment: "filtered",
            groups: &[Some(&layouts.view), Some(&layouts.shades), Some(&layouts.icons)],
            instances: &[Some(instance_layout::<glam::Vec2>(&wgpu::vertex_attr_array![0 => Float32x2]))],
            blend: None,
        };
        let crisp = PipelineSpec { vertex: "crisp_tile", fragment: "crisp", blend: over, ..filtered };
        let overlay = PipelineSpec {
            shader: &compile(gpu, "overlay", constants, include_str!("../../shaders/overlay.wgsl")),
            vertex: "place",
            fragment: "paint",
            groups: &[Some(&layouts.view)],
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

/// Puts the variant's constants and the camera's declarations before the source.
fn compile(gpu: &Gpu, label: &str, constants: &str, source: &str) -> wgpu::ShaderModule {
    let source =
        wgpu::ShaderSource::Wgsl([constants, include_str!("../../shaders/camera.wgsl"), source].concat().into());
    gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
}

fn instance_layout<T>(attributes: &[wgpu::VertexAttribute]) -> wgpu::VertexBufferLayout<'_> {
    let array_stride = size_of::<T>() as u64;
    wgpu::VertexBufferLayout { array_stride, step_mode: wgpu::VertexStepMode::Instance, attributes }
}
