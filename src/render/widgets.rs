//! The pass that draws egui's widgets over the canvas.

use super::target::Target;
use crate::platform::device::Gpu;

pub(crate) struct WidgetPass {
    gpu: Gpu,
    renderer: egui_wgpu::Renderer,
}

impl WidgetPass {
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        Self { gpu: gpu.clone(), renderer: egui_wgpu::Renderer::new(&gpu.device, format, options) }
    }

    /// Draws the shapes of `output`, and takes them and its textures out of it. Call it within [`Gpu::guarded`],
    /// since egui panics if the device fails it.
    pub(crate) fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target<'_>,
        ctx: &egui::Context,
        output: &mut egui::FullOutput,
    ) {
        let Gpu { device, queue, .. } = &self.gpu;
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in &deltas {
                self.renderer.update_texture(device, queue, id, delta);
            }
        }
        let meshes = ctx.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: target.size.into(),
            pixels_per_point: output.pixels_per_point,
        };
        // The panic's message would still be printed.
        if self.gpu.is_lost() {
            return;
        }
        self.renderer.update_buffers(device, queue, encoder, &meshes, &screen);
        self.renderer.render(
            &mut target.pass(encoder, "widgets", wgpu::LoadOp::Load).forget_lifetime(),
            &meshes,
            &screen,
        );
    }

    /// Frees the textures that `output` has finished with. Call it after the drawing has been submitted.
    pub(crate) fn finish(&mut self, output: &mut egui::FullOutput) {
        for id in output.textures_delta.free.drain() {
            self.renderer.free_texture(&id);
        }
    }
}
