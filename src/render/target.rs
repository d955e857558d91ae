//! What a pass draws on.

use glam::UVec2;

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
