//! A set of cells on the device: an instance for each occupied tile, and a texture of their shades.

use glam::{DVec2, UVec2, Vec2};

use super::appearance::Appearance;
use super::camera::Camera;
use super::instances::InstanceBuffer;
use super::shading::{Shade, ShadedTile, Shading};
use super::target::Target;
use super::texture::{extent, new_texture};
use super::uniform::{ViewBinding, ViewUniform};
use crate::base::geometry::Point;
use crate::platform::device::Gpu;
use crate::view::TILE_SIDE;

/// Tiles further than this many texels outside the canvas are not sent.
pub(super) const UPLOAD_MARGIN: f64 = 256.0;

pub(super) struct CellLayer {
    pub uniform: ViewBinding,
    layout: wgpu::BindGroupLayout,
    texture: Option<ShadeTexture>,
    tiles: InstanceBuffer,
    origin: Point,
    level: u32,
    first_texel: Vec2,
    gain: f32,
}

impl CellLayer {
    pub(super) fn layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
        let entry = |binding, ty| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty,
            count: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let entries = [entry(0, texture), entry(1, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering))];
        gpu.device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("shades"), entries: &entries })
    }

    pub(super) fn new(uniform: ViewBinding, layout: wgpu::BindGroupLayout) -> Self {
        Self {
            uniform,
            layout,
            texture: None,
            tiles: InstanceBuffer::default(),
            origin: Point::default(),
            level: 0,
            first_texel: Vec2::ZERO,
            gain: 1.0,
        }
    }

    /// Sends the tiles that `camera` sees, or nearly does.
    pub(super) fn upload(&mut self, gpu: &Gpu, shading: &Shading, camera: &Camera) {
        let tiles = tiles_in_view(shading, camera);
        let places: Vec<_> = tiles.iter().map(|tile| UVec2::from(tile.at).as_vec2()).collect();
        self.tiles = InstanceBuffer::new(gpu, "tiles", &places);
        self.origin = shading.origin.clone();
        self.level = shading.level;
        self.gain = shading.gain;

        let corners = tiles.iter().map(|tile| tile.corner());
        let Some(first) = corners.clone().reduce(UVec2::min) else { return };
        let last = corners.fold(first, UVec2::max);
        // One empty texel all round, for the filter to fade into.
        let size = last - first + TILE_SIDE as u32 + 2;
        self.first_texel = first.as_vec2() - 1.0;
        let mut image = vec![Shade::default(); size.element_product() as usize];
        for tile in tiles {
            let at = tile.corner() - first + 1;
            let rows = image[(at.y * size.x + at.x) as usize..].chunks_mut(size.x as usize);
            for (row, shades) in rows.zip(tile.shades.as_chunks::<TILE_SIDE>().0) {
                row[..TILE_SIDE].copy_from_slice(shades);
            }
        }
        let bytes_per_row = Some(size.x * size_of::<Shade>() as u32);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        let texture = self.texture_of_at_least(gpu, size);
        gpu.queue.write_texture(texture.as_image_copy(), image.as_flattened(), layout, extent(size));
    }

    /// How the layer lies on the canvas.
    pub(super) fn view(&self, target: &Target<'_>, camera: &Camera, look: &Appearance) -> Option<ViewUniform> {
        let mut view = ViewUniform::new(target, camera, look, &self.origin, self.level)?;
        view.first_texel = self.first_texel;
        view.gain = self.gain;
        if self.level == 0 {
            view.detail = ((view.texel_pixels - 4.0) / 3.0).clamp(0.0, 1.0);
        }
        Some(view)
    }

    pub(super) fn draw(&self, pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline) {
        if let Some(texture) = &self.texture {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.uniform.group, &[]);
            pass.set_bind_group(1, &texture.group, &[]);
            self.tiles.draw(pass);
        }
    }

    fn texture_of_at_least(&mut self, gpu: &Gpu, size: UVec2) -> &wgpu::Texture {
        let present = self.texture.as_ref().map_or(UVec2::ZERO, |texture| texture.size);
        if size.cmpgt(present).any() {
            self.texture = None;
        }
        // Rounded up, so that a growing pattern does not need a new one for each frame.
        let grown = size.max(present).map(|side| side.next_multiple_of(256));
        &self.texture.get_or_insert_with(|| ShadeTexture::new(gpu, grown, &self.layout)).texture
    }
}

fn tiles_in_view<'a>(shading: &'a Shading, camera: &Camera) -> Vec<&'a ShadedTile> {
    let texel_at = |pixel: DVec2| (pixel - camera.position_of(&shading.origin)) / camera.pixels_across(shading.level);
    let low = texel_at(DVec2::ZERO) - UPLOAD_MARGIN;
    let high = texel_at(camera.size().as_dvec2()) + UPLOAD_MARGIN;
    let is_in_view = |corner: DVec2| corner.cmpge(low).all() && corner.cmple(high).all();
    shading.tiles.iter().filter(|tile| is_in_view(tile.corner().as_dvec2())).collect()
}

struct ShadeTexture {
    size: UVec2,
    texture: wgpu::Texture,
    group: wgpu::BindGroup,
}

impl ShadeTexture {
    fn new(gpu: &Gpu, size: UVec2, layout: &wgpu::BindGroupLayout) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let texture = new_texture(gpu, "shades", size, wgpu::TextureFormat::Rg8Unorm, usage);
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let view = texture.create_view(&Default::default());
        let entries = [
            wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) },
            wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&sampler) },
        ];
        let descriptor = wgpu::BindGroupDescriptor { label: Some("shades"), layout, entries: &entries };
        Self { size, group: gpu.device.create_bind_group(&descriptor), texture }
    }
}
