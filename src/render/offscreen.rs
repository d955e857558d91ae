//! Drawing the canvas with no window.

use glam::UVec2;

use super::appearance::Appearance;
use super::camera::Camera;
use super::legend::Legend;
use super::picture::Picture;
use super::renderer::Renderer;
use super::shading::Shading;
use super::target::Target;
use super::texture::{extent, new_texture};
use super::widgets::WidgetPass;
use crate::base::error::Result;
use crate::platform::device::Gpu;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// Larger pictures are drawn in parts, to keep within any device's limits.
const PART_SIDE: u32 = 2048;
/// In a smaller picture the legend would hide too much.
const LEGEND_ROOM: UVec2 = UVec2::new(560, 320);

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

    pub(crate) fn draw(&mut self, shading: &Shading, camera: &Camera, legend: Option<&Legend>) -> Result<Picture> {
        let size = camera.size();
        let has_room = size.as_vec2().cmpge(LEGEND_ROOM.as_vec2() * self.scale).all();
        let width = size.x as usize;
        let mut pixels = vec![[0; 4]; width * size.y as usize];
        for top in (0..size.y).step_by(PART_SIDE as usize) {
            for left in (0..size.x).step_by(PART_SIDE as usize) {
                let corner = UVec2::new(left, top);
                let part = camera.part(corner, (size - corner).min(UVec2::splat(PART_SIDE)));
                let rows = pixels[top as usize * width + left as usize..].chunks_mut(width);
                let legend = if has_room && corner == UVec2::ZERO { legend } else { None };
                self.gpu.clone().guarded(|| self.draw_part(shading, &part, legend, rows))?;
            }
        }
        Ok(Picture::new(size, pixels))
    }

    fn draw_part<'a>(
        &mut self,
        shading: &Shading,
        camera: &Camera,
        legend: Option<&Legend>,
        rows: impl Iterator<Item = &'a mut [[u8; 4]]>,
    ) -> Result<()> {
        let gpu = self.gpu.clone();
        let size = camera.size();
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let texture = new_texture(&gpu, "picture", size, FORMAT, usage);
        let target = Target { view: &texture.create_view(&Default::default()), size, corner: UVec2::ZERO };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.renderer.set_cells(shading, camera, self.look.theme);
        self.renderer.draw(&mut encoder, &target, camera, &self.look);
        if let Some(legend) = legend {
            self.draw_legend(&mut encoder, &target, legend, shading);
        }

        let row_bytes = size.x as usize * 4;
        let stride = (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.readback_buffer(u64::from(stride * size.y));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            extent(size),
        );
        gpu.read(&buffer, gpu.submit(encoder), |bytes| {
            for (row, read) in rows.zip(bytes.chunks_exact(stride as usize)) {
                row.as_flattened_mut()[..row_bytes].copy_from_slice(&read[..row_bytes]);
            }
        })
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
