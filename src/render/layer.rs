//! A set of cells on the device: an instance for each occupied tile, and textures of their shades and states.

use std::sync::Arc;

use glam::{DVec2, UVec2, Vec2};

use super::appearance::Appearance;
use super::camera::Camera;
use super::instances::InstanceBuffer;
use super::shading::{Shade, ShadedTile, Shading};
use super::target::Target;
use super::texture::{new_sampled_texture, texture_entry, write_pixels};
use super::uniform::{ViewBinding, ViewUniform};
use crate::base::geometry::Point;
use crate::palette::{StatePalette, Theme};
use crate::platform::device::Gpu;
use crate::view::TILE_SIDE;

/// Tiles further than this many texels outside the canvas are not sent.
pub(super) const UPLOAD_MARGIN: f64 = 256.0;

pub(super) struct CellLayer {
    pub uniform: ViewBinding,
    /// `None` if the cells are plain.
    pub palette: Option<Arc<StatePalette>>,
    layout: wgpu::BindGroupLayout,
    textures: Option<LayerTextures>,
    tiles: InstanceBuffer,
    origin: Point,
    level: u32,
    first_texel: Vec2,
    gain: f32,
}

impl CellLayer {
    pub(super) fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
        let ty = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let entries = [texture_entry(0), wgpu::BindGroupLayoutEntry { ty, ..texture_entry(1) }, texture_entry(2)];
        gpu.device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("shades"), entries: &entries })
    }

    pub(super) fn new(uniform: ViewBinding, layout: wgpu::BindGroupLayout) -> Self {
        Self {
            uniform,
            palette: None,
            layout,
            textures: None,
            tiles: InstanceBuffer::default(),
            origin: Point::default(),
            level: 0,
            first_texel: Vec2::ZERO,
            gain: 1.0,
        }
    }

    /// Sends the tiles that `camera` sees, or nearly does.
    pub(super) fn upload(&mut self, gpu: &Gpu, shading: &Shading, camera: &Camera, theme: Theme) {
        let tiles = tiles_in_view(shading, camera);
        let places: Vec<_> = tiles.iter().map(|tile| UVec2::from(tile.at).as_vec2()).collect();
        self.tiles = InstanceBuffer::new(gpu, "tiles", &places);
        self.origin = shading.origin.clone();
        self.level = shading.level;
        self.gain = shading.gain;
        self.palette = shading.palette.clone();

        let corners = tiles.iter().map(|tile| tile.corner());
        let Some(first) = corners.clone().reduce(UVec2::min) else { return };
        let last = corners.fold(first, UVec2::max);
        // One empty texel all round, for the filter to fade into.
        let size = last - first + TILE_SIDE as u32 + 2;
        self.first_texel = first.as_vec2() - 1.0;
        let textures = self.textures_of_at_least(gpu, size);
        let shades = assemble(&tiles, first, size, |tile, y, row: &mut [Shade]| {
            row.copy_from_slice(&tile.shades[y * TILE_SIDE..][..TILE_SIDE]);
        });
        write_pixels(gpu, &textures.shades, size, &shades);
        if let (Some(palette), Some(texture)) = (&shading.palette, &textures.states) {
            let colors: [_; 256] = std::array::from_fn(|state| palette.color(state as u8, theme).to_array());
            let states = assemble(&tiles, first, size, |tile, y, row| fill_states(tile, y, &colors, row));
            write_pixels(gpu, texture, size, &states);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    /// How the layer lies on the canvas.
    pub(super) fn view(
        &self,
        target: &Target<'_>,
        camera: &Camera,
        look: &Appearance,
        has_icons: bool,
    ) -> Option<ViewUniform> {
        let mut view = ViewUniform::new(target, camera, look, &self.origin, self.level)?;
        view.first_texel = self.first_texel;
        view.gain = self.gain;
        if self.level == 0 {
            view.detail = ((view.texel_pixels - 4.0) / 3.0).clamp(0.0, 1.0);
            view.icons = f32::from(has_icons);
        }
        Some(view)
    }

    pub(super) fn draw(&self, pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline) {
        if let Some(textures) = &self.textures {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.uniform.group, &[]);
            pass.set_bind_group(1, &textures.group, &[]);
            self.tiles.draw(pass);
        }
    }

    fn textures_of_at_least(&mut self, gpu: &Gpu, size: UVec2) -> &LayerTextures {
        let has_states = self.palette.is_some();
        let present = self.textures.as_ref().map_or(UVec2::ZERO, |textures| textures.size);
        let is_other_kind = self.textures.as_ref().is_some_and(|textures| textures.states.is_some() != has_states);
        if is_other_kind || size.cmpgt(present).any() {
            self.textures = None;
        }
        // Rounded up, so that a growing pattern does not need a new one for each frame.
        let grown = size.max(present).map(|side| side.next_multiple_of(256));
        self.textures.get_or_insert_with(|| LayerTextures::new(gpu, grown, has_states, &self.layout))
    }
}

/// An image of `size` in which the texel `first` is at (1, 1). `fill` is given each row of each tile.
fn assemble<T: Copy + Default>(
    tiles: &[&ShadedTile],
    first: UVec2,
    size: UVec2,
    fill: impl Fn(&ShadedTile, usize, &mut [T]),
) -> Vec<T> {
    let mut image = vec![T::default(); size.element_product() as usize];
    for tile in tiles {
        let at = tile.corner() - first + 1;
        let rows = image[(at.y * size.x + at.x) as usize..].chunks_mut(size.x as usize);
        for (y, row) in rows.take(TILE_SIDE).enumerate() {
            fill(tile, y, &mut row[..TILE_SIDE]);
        }
    }
    image
}

/// A row of the texture of states, which `shaders/cells.wgsl` describes.
fn fill_states(tile: &ShadedTile, y: usize, colors: &[[u8; 4]; 256], row: &mut [[u8; 4]]) {
    let Some(states) = tile.states.get(y * TILE_SIDE..) else { return };
    for (pixel, (&state, &[squared_ink, _])) in row.iter_mut().zip(states.iter().zip(&tile.shades[y * TILE_SIDE..])) {
        let weighted = |channel: u8| ((u16::from(channel) * u16::from(squared_ink) + 127) / 255) as u8;
        let [r, g, b, _] = colors[usize::from(state)];
        *pixel = [weighted(r), weighted(g), weighted(b), state];
    }
}

fn tiles_in_view<'a>(shading: &'a Shading, camera: &Camera) -> Vec<&'a ShadedTile> {
    let [least, greatest] = camera.texels_in_view(&shading.origin, shading.level);
    let low = least - UPLOAD_MARGIN;
    let high = greatest + UPLOAD_MARGIN;
    let is_in_view = |corner: DVec2| corner.cmpge(low).all() && corner.cmple(high).all();
    shading.tiles.iter().filter(|tile| is_in_view(tile.corner().as_dvec2())).collect()
}

struct LayerTextures {
    size: UVec2,
    shades: wgpu::Texture,
    states: Option<wgpu::Texture>,
    group: wgpu::BindGroup,
}

impl LayerTextures {
    fn new(gpu: &Gpu, size: UVec2, has_states: bool, layout: &wgpu::BindGroupLayout) -> Self {
        let shades = new_sampled_texture(gpu, "shades", size, wgpu::TextureFormat::Rg8Unorm);
        let states = has_states.then(|| new_sampled_texture(gpu, "states", size, wgpu::TextureFormat::Rgba8Unorm));
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let shades_view = shades.create_view(&Default::default());
        // Something must be bound, though the shaders for plain cells never read it.
        let states_view = states.as_ref().unwrap_or(&shades).create_view(&Default::default());
        let entries = [
            wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&shades_view) },
            wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&sampler) },
            wgpu::BindGroupEntry { binding: 2, resource: wgpu::BindingResource::TextureView(&states_view) },
        ];
        let descriptor = wgpu::BindGroupDescriptor { label: Some("shades"), layout, entries: &entries };
        Self { size, group: gpu.device.create_bind_group(&descriptor), shades, states }
    }
}
