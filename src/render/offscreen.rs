//! Drawing the canvas with no window.
//!
//! A picture's palette depends on all its pixels, and a large picture's pixels are too many to hold. So its parts are
//! drawn twice: first to count their colours, and then a strip at a time as the file is written.

use std::collections::VecDeque;

use glam::UVec2;

use super::appearance::Appearance;
use super::camera::Camera;
use super::legend::Legend;
use super::palette::{ColorCounts, Palette};
use super::picture::Strips;
use super::regions::ShadingByRegion;
use super::renderer::Renderer;
use super::shading::Shading;
use super::target::Target;
use super::texture::{extent, new_texture};
use super::widgets::WidgetPass;
use crate::base::error::Result;
use crate::platform::control::Control;
use crate::platform::device::Gpu;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// Larger pictures are drawn in parts, to keep within any device's limits.
const PART_SIDE: u32 = 2048;
/// A picture of no more pixels than this, such as one of a 4K screen, is held whole.
const MOST_HELD_PIXELS: u32 = 2 * PART_SIDE * PART_SIDE;
/// In a smaller picture the legend would hide too much.
const LEGEND_ROOM: UVec2 = UVec2::new(560, 320);

/// Where a picture gets its cells.
pub(crate) enum PictureCells<'a> {
    Whole(&'a Shading),
    ByRegion(ShadingByRegion<'a>),
}

pub(crate) struct Offscreen {
    gpu: Gpu,
    look: Appearance,
    /// The display scale, for the legend.
    scale: f32,
    renderer: Renderer,
    widgets: Option<(egui::Context, WidgetPass)>,
}

impl Offscreen {
    pub(crate) fn new(gpu: &Gpu, look: Appearance, scale: f32) -> Result<Self> {
        gpu.guarded(|| Ok(Self { gpu: gpu.clone(), look, scale, renderer: Renderer::new(gpu, FORMAT), widgets: None }))
    }

    pub(crate) fn is_large(camera: &Camera) -> bool {
        camera.size().element_product() > MOST_HELD_PIXELS
    }

    #[cfg(test)]
    pub(crate) fn draw(
        &mut self,
        shading: &Shading,
        camera: &Camera,
        legend: Option<&Legend>,
    ) -> Result<super::picture::Picture> {
        let control = Control::default();
        super::picture::Picture::new(self.strips(PictureCells::Whole(shading), camera, legend, &control)?)
    }

    pub(crate) fn strips<'a>(
        &'a mut self,
        mut cells: PictureCells<'a>,
        camera: &'a Camera,
        legend: Option<&'a Legend>,
        control: &'a Control,
    ) -> Result<Strips<'a>> {
        let size = camera.size();
        let has_room = size.as_vec2().cmpge(LEGEND_ROOM.as_vec2() * self.scale).all();
        let legend_at = move |left: u32, top: u32| legend.filter(|_| has_room && (left, top) == (0, 0));
        let is_large = Self::is_large(camera);
        if is_large {
            self.start_afresh()?;
        }
        let mut counts = ColorCounts::default();
        let mut held = VecDeque::new();
        for top in part_starts(size.y) {
            for left in part_starts(size.x) {
                control.check()?;
                let pixels = self.part_pixels(&mut cells, &part_at(camera, left, top), legend_at(left, top))?;
                counts.add(&pixels);
                if !is_large {
                    held.push_back(pixels);
                }
            }
        }
        if is_large {
            self.start_afresh()?;
        }

        let palette = Palette::new(counts);
        let colors = palette.colors.clone();
        let strip_at = move |top: u32| {
            let width = size.x as usize;
            let mut strip = vec![0; width * (size.y - top).min(PART_SIDE) as usize];
            for left in part_starts(size.x) {
                control.check()?;
                let part = part_at(camera, left, top);
                let pixels = match held.pop_front() {
                    Some(pixels) => pixels,
                    None => self.part_pixels(&mut cells, &part, legend_at(left, top))?,
                };
                for (row, indices) in pixels.chunks_exact(part.size().x as usize).zip(strip.chunks_exact_mut(width)) {
                    palette.index(row, &mut indices[left as usize..]);
                }
            }
            Ok(strip)
        };
        Ok(Strips { size, palette: colors, indices: Box::new(part_starts(size.y).map(strip_at)) })
    }

    /// The renderer's texture only grows, and its size affects rounding. So two passes agree only if they start alike.
    fn start_afresh(&mut self) -> Result<()> {
        *self = Self::new(&self.gpu, self.look, self.scale)?;
        Ok(())
    }

    fn part_pixels(
        &mut self,
        cells: &mut PictureCells<'_>,
        part: &Camera,
        legend: Option<&Legend>,
    ) -> Result<Vec<u32>> {
        let shading = match cells {
            PictureCells::Whole(shading) => *shading,
            PictureCells::ByRegion(regions) => &regions.shade(part)?,
        };
        self.gpu.clone().guarded(|| self.draw_part(shading, part, legend))
    }

    #[cfg(browser)]
    fn draw_part(&mut self, shading: &Shading, camera: &Camera, legend: Option<&Legend>) -> Result<Vec<u32>> {
        let gpu = self.gpu.clone();
        let record = |texture: &wgpu::Texture| self.record(texture, shading, camera, legend);
        crate::platform::web::canvas::draw_and_read(&gpu, camera.size(), FORMAT, record)
    }

    #[cfg(not(browser))]
    fn draw_part(&mut self, shading: &Shading, camera: &Camera, legend: Option<&Legend>) -> Result<Vec<u32>> {
        let gpu = self.gpu.clone();
        let size = camera.size();
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let texture = new_texture(&gpu, "picture", size, FORMAT, usage);
        let mut encoder = self.record(&texture, shading, camera, legend);

        let row_bytes = size.x as usize * 4;
        let stride = (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.readback_buffer(u64::from(stride * size.y));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            extent(size),
        );
        let mut pixels = vec![0u32; size.element_product() as usize];
        gpu.read(&buffer, gpu.submit(encoder), |bytes| {
            for (row, read) in pixels.chunks_exact_mut(size.x as usize).zip(bytes.chunks_exact(stride as usize)) {
                bytemuck::cast_slice_mut(row).copy_from_slice(&read[..row_bytes]);
            }
        })?;
        Ok(pixels)
    }

    fn record(
        &mut self,
        texture: &wgpu::Texture,
        shading: &Shading,
        camera: &Camera,
        legend: Option<&Legend>,
    ) -> wgpu::CommandEncoder {
        let view = &texture.create_view(&Default::default());
        let target = Target { view, size: camera.size(), corner: UVec2::ZERO };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.renderer.set_cells(shading, camera, self.look.theme);
        self.renderer.draw(&mut encoder, &target, camera, &self.look);
        if let Some(legend) = legend {
            self.draw_legend(&mut encoder, &target, legend, shading);
        }
        encoder
    }

    fn draw_legend(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target<'_>,
        legend: &Legend,
        shading: &Shading,
    ) {
        let (ctx, widgets) =
            self.widgets.get_or_insert_with(|| (egui::Context::default(), WidgetPass::new(&self.gpu, FORMAT)));
        self.look.theme.apply(ctx);
        let points = egui::vec2(target.size.x as f32, target.size.y as f32) / self.scale;
        let canvas = egui::Rect::from_min_size(egui::Pos2::ZERO, points);
        let mut input = egui::RawInput { screen_rect: Some(canvas), ..Default::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(self.scale);
        let mut output = ctx.run_ui(input, |ui| legend.show(ui, canvas, self.look.theme.colors(), shading));
        widgets.draw(encoder, target, ctx, &mut output);
        widgets.finish(&mut output);
    }
}

fn part_starts(length: u32) -> impl Iterator<Item = u32> {
    (0..length).step_by(PART_SIDE as usize)
}

fn part_at(camera: &Camera, left: u32, top: u32) -> Camera {
    let corner = UVec2::new(left, top);
    camera.part(corner, (camera.size() - corner).min(UVec2::splat(PART_SIDE)))
}
