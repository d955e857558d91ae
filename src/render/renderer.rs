//! The passes that draw the canvas.

use glam::{DVec2, UVec2};
use num_integer::Integer;

use super::appearance::Appearance;
use super::camera::Camera;
use super::icon_atlas::IconAtlas;
use super::instances::InstanceBuffer;
use super::layer::CellLayer;
use super::marks;
use super::pipelines::{CanvasLayouts, PipelineVariants};
use super::shading::Shading;
use super::target::Target;
use super::tint::Tint;
use super::uniform::{ViewBinding, ViewUniform, channels};
use crate::base::geometry::{Point, Rect};
use crate::palette::Theme;
use crate::platform::device::Gpu;
use crate::rule::CellShape;

/// From this many pixels a texel, cells are drawn one by one and not filtered.
const CRISP_PIXELS: f32 = 4.0;
/// The pixels a cell between which grid lines fade in.
const GRID_PIXELS: [f32; 2] = [5.0, 14.0];

pub(crate) struct Renderer {
    gpu: Gpu,
    pipelines: PipelineVariants,
    grid: ViewBinding,
    /// For the part of the target that is outside the canvas.
    surround: ViewBinding,
    cells: CellLayer,
    /// For each of [`Tint::ALL`].
    tints: [CellLayer; 4],
    floating: CellLayer,
    icons: IconAtlas,
    marks: InstanceBuffer,
}

impl Renderer {
    /// `format` is not an sRGB one: colours are written as they are.
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let layouts = CanvasLayouts {
            view: ViewBinding::layout(gpu),
            shades: CellLayer::layout(gpu),
            icons: IconAtlas::layout(gpu),
        };
        Self {
            gpu: gpu.clone(),
            grid: ViewBinding::new(gpu, &layouts.view),
            surround: ViewBinding::new(gpu, &layouts.view),
            cells: CellLayer::new(ViewBinding::new(gpu, &layouts.view), layouts.shades.clone()),
            tints: Tint::ALL.map(|_| CellLayer::new(ViewBinding::new(gpu, &layouts.view), layouts.shades.clone())),
            floating: CellLayer::new(ViewBinding::new(gpu, &layouts.view), layouts.shades.clone()),
            icons: IconAtlas::new(gpu, layouts.icons.clone()),
            marks: InstanceBuffer::default(),
            pipelines: PipelineVariants::new(gpu, format, layouts),
        }
    }

    /// Sends cells and marks to the device. They can then be drawn through any camera.
    pub(crate) fn set_cells(&mut self, shading: &Shading, camera: &Camera, theme: Theme) {
        self.cells.upload(&self.gpu, shading, camera, theme);
        let marks = marks::instances(shading, theme.colors(), camera.pixels_across(shading.level));
        self.marks = InstanceBuffer::new(&self.gpu, "marks", &marks);
    }

    /// `shading` is of plain cells.
    pub(crate) fn set_tint(&mut self, tint: Tint, shading: &Shading, camera: &Camera, theme: Theme) {
        self.tints[tint as usize].upload(&self.gpu, shading, camera, theme);
    }

    /// Likewise for a floating piece, which is drawn over the other cells.
    pub(crate) fn set_floating(&mut self, shading: &Shading, camera: &Camera, theme: Theme) {
        self.floating.upload(&self.gpu, shading, camera, theme);
    }

    /// Draws the canvas, and fills the rest of the target with the colour of the bars.
    pub(crate) fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target<'_>,
        camera: &Camera,
        look: &Appearance,
    ) {
        let colors = look.theme.colors();
        let [r, g, b, a] = channels(colors.canvas).as_dvec4().to_array();
        let mut pass = target.pass(encoder, "cells", wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }));
        self.fill_surround(&mut pass, target, camera.size(), look);
        keep_to_canvas(&mut pass, target, camera);
        let has_icons = self.prepare_icons(camera, look);
        let pipelines = self.pipelines.get(camera.shape(), self.cells.palette.is_some());
        if let Some(view) = grid_view(target, camera, look) {
            self.grid.write(&self.gpu, &view);
            pass.set_pipeline(&pipelines.grid);
            pass.set_bind_group(0, &self.grid.group, &[]);
            pass.draw(0..4, 0..1);
        }
        pass.set_bind_group(2, &self.icons.group, &[]);
        let cells = self.cells.view(target, camera, look, has_icons);
        if let Some(view) = &cells {
            self.cells.uniform.write(&self.gpu, view);
            let is_crisp = view.texel_pixels >= CRISP_PIXELS;
            self.cells.draw(&mut pass, if is_crisp { &pipelines.crisp } else { &pipelines.filtered });
        }
        self.draw_tints(&mut pass, target, camera, look);
        if let Some(mut view) = self.floating.view(target, camera, look, has_icons) {
            view.sparse = channels(colors.worked);
            view.cell = channels(colors.worked);
            view.opacity = 0.8;
            self.floating.uniform.write(&self.gpu, &view);
            self.floating.draw(&mut pass, &self.pipelines.get(camera.shape(), self.floating.palette.is_some()).crisp);
        }
        drop(pass);

        if cells.is_some() && !self.marks.is_empty() {
            let mut pass = target.pass(encoder, "overlay", wgpu::LoadOp::Load);
            keep_to_canvas(&mut pass, target, camera);
            pass.set_pipeline(&pipelines.overlay);
            pass.set_bind_group(0, &self.cells.uniform.group, &[]);
            self.marks.draw(&mut pass);
        }
    }

    fn draw_tints(&self, pass: &mut wgpu::RenderPass<'_>, target: &Target<'_>, camera: &Camera, look: &Appearance) {
        for (tint, layer) in Tint::ALL.into_iter().zip(&self.tints).filter(|(_, layer)| !layer.is_empty()) {
            let Some(mut view) = layer.view(target, camera, look, false) else { continue };
            let (color, opacity) = tint.color(look.theme.colors());
            view.sparse = channels(color);
            view.cell = channels(color);
            view.opacity = opacity;
            if tint != Tint::Future {
                // An area has no gaps between its cells.
                view.detail = 0.0;
            }
            layer.uniform.write(&self.gpu, &view);
            layer.draw(pass, &self.pipelines.get(camera.shape(), false).crisp);
        }
    }

    /// Returns whether there are icons to draw.
    fn prepare_icons(&mut self, camera: &Camera, look: &Appearance) -> bool {
        match &self.cells.palette {
            Some(palette) if look.icons => self.icons.prepare(&self.gpu, palette, look.theme, camera.pixels_across(0)),
            _ => false,
        }
    }

    /// egui could do this, but on a software driver its shader takes some twenty times as long.
    fn fill_surround(&self, pass: &mut wgpu::RenderPass<'_>, target: &Target<'_>, canvas: UVec2, look: &Appearance) {
        let whole = Target { corner: UVec2::ZERO, ..*target };
        let camera = Camera::centered(&Rect::new(0, 0, 1, 1), 0.0, target.size);
        let Some(mut view) = ViewUniform::new(&whole, &camera, look, &Point::default(), 0) else { return };
        view.background = channels(look.theme.colors().panel);
        self.surround.write(&self.gpu, &view);
        pass.set_pipeline(&self.pipelines.get(CellShape::Square, false).grid);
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
    }
}

fn keep_to_canvas(pass: &mut wgpu::RenderPass<'_>, target: &Target<'_>, camera: &Camera) {
    let corner = target.corner.min(target.size);
    let size = camera.size().min(target.size - corner);
    pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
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
