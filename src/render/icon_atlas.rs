//! A rule's icons on the device, at about the size that they are drawn.

use std::sync::Arc;

use glam::UVec2;

use super::texture::{new_sampled_texture, texture_entry, write_pixels};
use crate::palette::{StatePalette, Theme};
use crate::platform::device::Gpu;

/// Must match `ICONS_ACROSS` in `shaders/cells.wgsl`.
const ICONS_ACROSS: u32 = 16;
/// Icons are shown from this many pixels a cell.
const LEAST_PIXELS: f64 = 10.0;
/// Larger ones are stretched as they are drawn.
const LARGEST_SIDE: u32 = 63;

pub(super) struct IconAtlas {
    pub group: wgpu::BindGroup,
    layout: wgpu::BindGroupLayout,
    contents: Option<AtlasContents>,
}

struct AtlasContents {
    palette: Arc<StatePalette>,
    theme: Theme,
    side: u32,
}

impl IconAtlas {
    pub(super) fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
        let descriptor = wgpu::BindGroupLayoutDescriptor { label: Some("icons"), entries: &[texture_entry(0)] };
        gpu.device.create_bind_group_layout(&descriptor)
    }

    pub(super) fn new(gpu: &Gpu, layout: wgpu::BindGroupLayout) -> Self {
        Self { group: upload(gpu, &layout, UVec2::ONE, &[[0; 4]]), layout, contents: None }
    }

    /// Makes the icons ready for cells of that size. Returns whether there are any to draw.
    pub(super) fn prepare(&mut self, gpu: &Gpu, palette: &Arc<StatePalette>, theme: Theme, cell_pixels: f64) -> bool {
        if cell_pixels < LEAST_PIXELS || !palette.has_icons() {
            return false;
        }
        // A cell leaves one row and one column to the grid lines.
        let side = (cell_pixels.round() as u32 - 1).min(LARGEST_SIDE);
        let is_ready =
            |held: &AtlasContents| Arc::ptr_eq(&held.palette, palette) && (held.theme, held.side) == (theme, side);
        if self.contents.as_ref().is_some_and(is_ready) {
            return true;
        }
        let states = u32::from(palette.rule().states());
        let size = UVec2::new(ICONS_ACROSS, states.div_ceil(ICONS_ACROSS)) * side;
        let mut pixels = vec![[0; 4]; size.element_product() as usize];
        for state in 1..states {
            let corner = UVec2::new(state % ICONS_ACROSS, state / ICONS_ACROSS) * side;
            for (index, color) in (0..).zip(palette.picture(state as u8, theme, side).pixels()) {
                let at = corner + UVec2::new(index % side, index / side);
                pixels[(at.y * size.x + at.x) as usize] = color.to_array();
            }
        }
        self.group = upload(gpu, &self.layout, size, &pixels);
        self.contents = Some(AtlasContents { palette: Arc::clone(palette), theme, side });
        true
    }
}

fn upload(gpu: &Gpu, layout: &wgpu::BindGroupLayout, size: UVec2, pixels: &[[u8; 4]]) -> wgpu::BindGroup {
    let texture = new_sampled_texture(gpu, "icons", size, wgpu::TextureFormat::Rgba8Unorm);
    write_pixels(gpu, &texture, size, pixels);
    let view = texture.create_view(&Default::default());
    let entries = [wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) }];
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("icons"), layout, entries: &entries })
}
