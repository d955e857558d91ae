//! The passes that draw the canvas.

use glam::{DVec2, UVec2};
use num_integer::Integer;

use super::appearance::Appearance;
use super::camera::Camera;
use super::instances::InstanceBuffer;
use super::layer::CellLayer;
use super::marks;
use super::pipelines::CanvasPipelines;
use super::shading::Shading;
use super::target::Target;
use super::theme::Theme;
use super::uniform::{ViewBinding, ViewUniform, channels};
use crate::base::geometry::{Point, Rect};
use crate::platform::device::Gpu;

/// From this many pixels a texel, cells are drawn one by one and not filtered.
const CRISP_PIXELS: f32 = 4.0;
/// The pixels a cell between which grid lines fade in.
const GRID_PIXELS: [f32; 2] = [5.0, 14.0];

pub(crate) struct Renderer {
    gpu: Gpu,
    pipelines: CanvasPipelines,
    grid: ViewBinding,
    /// For the part of the target that is outside the canvas.
    surround: ViewBinding,
    cells: CellLayer,
    ghost: CellLayer,
    marks: InstanceBuffer,
}

impl Renderer {
    /// `format` is not an sRGB one: colours are written as they are.
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let view_layout = ViewBinding::layout(gpu);
        let shades_layout = CellLayer::layout(gpu);
        Self {
            gpu: gpu.clone(),
            pipelines: CanvasPipelines::new(gpu, format, &view_layout, &shades_layout),
            grid: ViewBinding::new(gpu, &view_layout),
            surround: ViewBinding::new(gpu, &view_layout),
            cells: CellLayer::new(ViewBinding::new(gpu, &view_layout), shades_layout.clone()),
            ghost: CellLayer::new(ViewBinding::new(gpu, &view_layout), shades_layout),
            marks: InstanceBuffer::default(),
        }
    }

    /// Sends cells and marks to the device. They can then be drawn through any camera.
    pub(crate) fn set_cells(&mut self, shading: &Shading, camera: &Camera, theme: Theme) {
        self.cells.upload(&self.gpu, shading, camera);
        let marks = marks::instances(shading, theme.colors(), camera.pixels_across(shading.level));
        self.marks = InstanceBuffer::new(&self.gpu, "marks", &marks);
    }

    /// Likewise for the preview of a paste, which is drawn over the other cells.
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
            pass.set_pipeline(&self.pipelines.grid);
            pass.set_bind_group(0, &self.grid.group, &[]);
            pass.draw(0..4, 0..1);
        }
        let cells = self.cells.view(target, camera, look);
        if let Some(view) = &cells {
            self.cells.uniform.write(&self.gpu, view);
            let is_crisp = view.texel_pixels >= CRISP_PIXELS;
            self.cells.draw(&mut pass, if is_crisp { &self.pipelines.crisp } else { &self.pipelines.filtered });
        }
        if let Some(mut view) = self.ghost.view(target, camera, look) {
            view.sparse = channels(colors.worked);
            view.cell = channels(colors.worked);
            view.opacity = 0.8;
            self.ghost.uniform.write(&self.gpu, &view);
            self.ghost.draw(&mut pass, &self.pipelines.crisp);
        }
        drop(pass);

        if cells.is_some() && !self.marks.is_empty() {
            let mut pass = target.pass(encoder, "overlay", wgpu::LoadOp::Load);
            pass.set_pipeline(&self.pipelines.overlay);
            pass.set_bind_group(0, &self.cells.uniform.group, &[]);
            self.marks.draw(&mut pass);
        }
    }

    /// egui could do this, but on a software driver its shader takes some twenty times as long.
    fn fill_surround(&self, pass: &mut wgpu::RenderPass<'_>, target: &Target<'_>, canvas: UVec2, look: &Appearance) {
        let whole = Target { corner: UVec2::ZERO, ..*target };
        let camera = Camera::centered(&Rect::new(0, 0, 1, 1), 0.0, target.size);
        let Some(mut view) = ViewUniform::new(&whole, &camera, look, &Point::default(), 0) else { return };
        view.background = channels(look.theme.colors().panel);
        self.surround.write(&self.gpu, &view);
        pass.set_pipeline(&self.pipelines.grid);
        pass.set_bind_group(0, &self.surround.group, &[]);
        let size = target.size;
        let low = target.corner.min(size);
        let high = (target.corner + canvas).min(size);
        let strips = [
            [0, 0, size.x, low.y],
            [0, high.y, size.x, size.y],
            [0, low.y, low.x, high.y],
            [high.x, low.y, size.x, high.y],
        ];
        for [left, top, right, bottom] in strips {
            if left < right && top < bottom {
                pass.set_scissor_rect(left, top, right - left, bottom - top);
                pass.draw(0..4, 0..1);
            }
        }
        pass.set_scissor_rect(0, 0, size.x, size.y);
    }
}

fn grid_view(target: &Target<'_>, camera: &Camera, look: &Appearance) -> Option<ViewUniform> {
    let [faintest, strongest] = GRID_PIXELS;
    let strength = (camera.pixels_across(0) as f32 - faintest) / (strongest - faintest);
    if !look.grid || strength <= 0.0 {
        return None;
    }
    let corner = camera.cell_at(DVec2::ZERO);
    let ten = 10.into();
    let tenth = Point { x: corner.x.prev_multiple_of(&ten), y: corner.y.prev_multiple_of(&ten) };
    let mut view = ViewUniform::new(target, camera, look, &tenth, 0)?;
    view.detail = strength.min(1.0);
    view.major = f32::from(look.major_lines);
    Some(view)
}
