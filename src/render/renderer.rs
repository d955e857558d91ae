//! The passes that draw the canvas.

use glam::{DVec2, UVec2};
use num_integer::Integer;

use super::layer::{Instances, Layer};
use super::uniform::{Uniform, View, channels};
use super::{Camera, Shading, Theme, marks};
use crate::base::geometry::{Point, Rect};
use crate::platform::device::Gpu;

/// From this many pixels a texel, cells are drawn one by one and not filtered.
const CRISP_PIXELS: f32 = 4.0;
/// The pixels a cell between which grid lines fade in.
const GRID_PIXELS: [f32; 2] = [5.0, 14.0];

/// How the canvas is to look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Appearance {
    pub theme: Theme,
    pub grid: bool,
    /// Whether each tenth grid line is stronger.
    pub major_lines: bool,
    pub ages: bool,
    pub overlay: bool,
}

/// A texture to draw on, and the place of the canvas in it.
pub(crate) struct Target<'a> {
    pub view: &'a wgpu::TextureView,
    pub size: UVec2,
    pub corner: UVec2,
}

impl Target<'_> {
    pub(super) fn pass<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
        label: &str,
        load: wgpu::LoadOp<wgpu::Color>,
    ) -> wgpu::RenderPass<'e> {
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let attachment =
            wgpu::RenderPassColorAttachment { view: self.view, depth_slice: None, resolve_target: None, ops };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        })
    }
}

pub(crate) struct Renderer {
    gpu: Gpu,
    grid_pipeline: wgpu::RenderPipeline,
    filtered_pipeline: wgpu::RenderPipeline,
    crisp_pipeline: wgpu::RenderPipeline,
    overlay_pipeline: wgpu::RenderPipeline,
    grid: Uniform,
    surround: Uniform,
    cells: Layer,
    ghost: Layer,
    marks: Instances,
}

impl Renderer {
    /// `format` is not an sRGB one: colours are written as they are.
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let (camera, shades) = (Uniform::layout(gpu), Layer::layout(gpu));
        let shader = |label, source: &str| {
            let source = wgpu::ShaderSource::Wgsl([include_str!("../../shaders/camera.wgsl"), source].concat().into());
            gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
        };
        let pipeline = |module, [vertex, fragment]: [&str; 2], groups: &[_], buffers: &[_], blend| {
            let label = Some(fragment);
            let layout = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: groups, immediate_size: 0 };
            let targets = [Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })];
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label,
                layout: Some(&gpu.device.create_pipeline_layout(&layout)),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers,
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &targets,
                }),
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        };
        let instances = |size: usize, attributes| {
            [Some(wgpu::VertexBufferLayout {
                array_stride: size as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes,
            })]
        };
        let tiles = instances(size_of::<glam::Vec2>(), &wgpu::vertex_attr_array![0 => Float32x2][..]);
        let marks = instances(size_of::<marks::Instance>(), &marks::Instance::ATTRIBUTES);
        let (plain, textured) = ([Some(&camera)], [Some(&camera), Some(&shades)]);
        let over = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let grid = shader("grid", include_str!("../../shaders/grid.wgsl"));
        let cells = shader("cells", include_str!("../../shaders/cells.wgsl"));
        let overlay = shader("overlay", include_str!("../../shaders/overlay.wgsl"));
        let layer = || Layer::new(Uniform::new(gpu, &camera), shades.clone());
        Self {
            gpu: gpu.clone(),
            grid_pipeline: pipeline(&grid, ["canvas", "lines"], &plain, &[], None),
            filtered_pipeline: pipeline(&cells, ["filtered_tile", "filtered"], &textured, &tiles, None),
            crisp_pipeline: pipeline(&cells, ["crisp_tile", "crisp"], &textured, &tiles, over),
            overlay_pipeline: pipeline(&overlay, ["place", "paint"], &plain, &marks, over),
            grid: Uniform::new(gpu, &camera),
            surround: Uniform::new(gpu, &camera),
            cells: layer(),
            ghost: layer(),
            marks: Instances::default(),
        }
    }

    /// Sends cells and marks to the device. They can then be drawn through any camera.
    pub(crate) fn set_cells(&mut self, shading: &Shading, camera: &Camera, theme: Theme) {
        self.cells.upload(&self.gpu, shading, camera);
        let marks = marks::instances(shading, theme.colors(), camera.pixels_across(shading.level));
        self.marks = Instances::new(&self.gpu, "marks", &marks);
    }

    /// Likewise for the cells that hover over the others before they are pasted.
    pub(crate) fn set_ghost(&mut self, shading: &Shading, camera: &Camera) {
        self.ghost.upload(&self.gpu, shading, camera);
    }

    /// Draws the canvas, and fills the rest of the target with the colour of the bars.
    pub(crate) fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target<'_>,
        camera: &Camera,
        look: &Appearance,
    ) {
        let colors = look.theme.colors();
        let [r, g, b, a] = channels(colors.canvas).as_dvec4().to_array();
        let mut pass = target.pass(encoder, "cells", wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }));
        self.fill_surround(&mut pass, target, camera.size(), look);
        if let Some(view) = grid_view(target, camera, look) {
            self.grid.write(&self.gpu, &view);
            pass.set_pipeline(&self.grid_pipeline);
            pass.set_bind_group(0, &self.grid.group, &[]);
            pass.draw(0..4, 0..1);
        }
        let cells = self.cells.view(target, camera, look);
        if let Some(view) = &cells {
            self.cells.uniform.write(&self.gpu, view);
            let is_crisp = view.texel_pixels >= CRISP_PIXELS;
            self.cells.draw(&mut pass, if is_crisp { &self.crisp_pipeline } else { &self.filtered_pipeline });
        }
        if let Some(mut view) = self.ghost.view(target, camera, look) {
            (view.sparse, view.cell, view.opacity) = (channels(colors.worked), channels(colors.worked), 0.8);
            self.ghost.uniform.write(&self.gpu, &view);
            self.ghost.draw(&mut pass, &self.crisp_pipeline);
        }
        drop(pass);

        if cells.is_some() && !self.marks.is_empty() {
            let mut pass = target.pass(encoder, "overlay", wgpu::LoadOp::Load);
            pass.set_pipeline(&self.overlay_pipeline);
            pass.set_bind_group(0, &self.cells.uniform.group, &[]);
            self.marks.draw(&mut pass);
        }
    }

    /// egui could do this, but on a software driver its shader takes some twenty times as long.
    fn fill_surround(&self, pass: &mut wgpu::RenderPass<'_>, target: &Target<'_>, canvas: UVec2, look: &Appearance) {
        let whole = Target { corner: UVec2::ZERO, ..*target };
        let camera = Camera::centered(&Rect::new(0, 0, 1, 1), 0.0, target.size);
        let Some(mut view) = View::new(&whole, &camera, look, &Point::default(), 0) else { return };
        view.background = channels(look.theme.colors().panel);
        self.surround.write(&self.gpu, &view);
        pass.set_pipeline(&self.grid_pipeline);
        pass.set_bind_group(0, &self.surround.group, &[]);
        let (size, low, high) =
            (target.size, target.corner.min(target.size), (target.corner + canvas).min(target.size));
        let strips = [
            [0, 0, size.x, low.y],
            [0, high.y, size.x, size.y],
            [0, low.y, low.x, high.y],
            [high.x, low.y, size.x, high.y],
        ];
        for [left, top, right, bottom] in strips.into_iter().filter(|strip| strip[0] < strip[2] && strip[1] < strip[3])
        {
            pass.set_scissor_rect(left, top, right - left, bottom - top);
            pass.draw(0..4, 0..1);
        }
        pass.set_scissor_rect(0, 0, size.x, size.y);
    }
}

fn grid_view(target: &Target<'_>, camera: &Camera, look: &Appearance) -> Option<View> {
    let [faintest, strongest] = GRID_PIXELS;
    let strength = (camera.pixels_across(0) as f32 - faintest) / (strongest - faintest);
    if !look.grid || strength <= 0.0 {
        return None;
    }
    let (corner, ten) = (camera.cell_at(DVec2::ZERO), 10.into());
    let tenth = Point { x: corner.x.prev_multiple_of(&ten), y: corner.y.prev_multiple_of(&ten) };
    let mut view = View::new(target, camera, look, &tenth, 0)?;
    (view.detail, view.major) = (strength.min(1.0), f32::from(look.major_lines));
    Some(view)
}
