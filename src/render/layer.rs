//! A set of cells on the device: an instance for each occupied tile, and a texture of their shades.

use bytemuck::Pod;
use glam::{DVec2, UVec2, Vec2};
use wgpu::util::DeviceExt;

use super::shading::{Shade, Shading};
use super::uniform::{Uniform, View};
use super::{Appearance, Camera, Target};
use crate::base::geometry::Point;
use crate::platform::device::Gpu;
use crate::view::TILE_SIDE;

const SIDE: u32 = TILE_SIDE as u32;
/// Tiles further than this many texels outside the canvas are not sent.
const REACH: f64 = 256.0;

/// An instance buffer.
#[derive(Default)]
pub(super) struct Instances(Option<(wgpu::Buffer, u32)>);

impl Instances {
    pub(super) fn new<T: Pod>(gpu: &Gpu, label: &str, instances: &[T]) -> Self {
        let contents = bytemuck::cast_slice(instances);
        let descriptor =
            wgpu::util::BufferInitDescriptor { label: Some(label), contents, usage: wgpu::BufferUsages::VERTEX };
        Self((!instances.is_empty()).then(|| (gpu.device.create_buffer_init(&descriptor), instances.len() as u32)))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Draws a quad for each.
    pub(super) fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some((buffer, count)) = &self.0 {
            pass.set_vertex_buffer(0, buffer.slice(..));
            pass.draw(0..4, 0..*count);
        }
    }
}

pub(super) struct Layer {
    pub uniform: Uniform,
    layout: wgpu::BindGroupLayout,
    texture: Option<(wgpu::Texture, wgpu::BindGroup)>,
    tiles: Instances,
    origin: Point,
    level: u32,
    first_texel: Vec2,
    gain: f32,
}

impl Layer {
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

    pub(super) fn new(uniform: Uniform, layout: wgpu::BindGroupLayout) -> Self {
        let (tiles, origin) = Default::default();
        Self { uniform, layout, texture: None, tiles, origin, level: 0, first_texel: Vec2::ZERO, gain: 1.0 }
    }

    /// Sends the tiles that `camera` sees, or nearly does.
    pub(super) fn upload(&mut self, gpu: &Gpu, shading: &Shading, camera: &Camera) {
        let texel_at =
            |pixel: DVec2| (pixel - camera.position_of(&shading.origin)) / camera.pixels_across(shading.level);
        let (low, high) = (texel_at(DVec2::ZERO) - REACH, texel_at(camera.size().as_dvec2()) + REACH);
        let corner = |at: [u32; 2]| UVec2::from(at) * SIDE;
        let is_near = |at| corner(at).as_dvec2().cmpge(low).all() && corner(at).as_dvec2().cmple(high).all();
        let tiles: Vec<_> = shading.tiles.iter().filter(|tile| is_near(tile.at)).collect();
        let places: Vec<_> = tiles.iter().map(|tile| UVec2::from(tile.at).as_vec2()).collect();
        (self.tiles, self.origin, self.level) =
            (Instances::new(gpu, "tiles", &places), shading.origin.clone(), shading.level);

        let corners = || tiles.iter().map(|tile| corner(tile.at));
        let Some((first, last)) = corners().reduce(UVec2::min).zip(corners().reduce(UVec2::max)) else { return };
        // One empty texel all round, for the filter to fade into.
        let size = last - first + SIDE + 2;
        (self.first_texel, self.gain) = (first.as_vec2() - 1.0, shading.gain);
        let mut image = vec![Shade::default(); size.element_product() as usize];
        for tile in tiles {
            let at = corner(tile.at) - first + 1;
            let rows = image[(at.y * size.x + at.x) as usize..].chunks_mut(size.x as usize);
            for (row, shades) in rows.zip(tile.shades.as_chunks::<TILE_SIDE>().0) {
                row[..TILE_SIDE].copy_from_slice(shades);
            }
        }
        let bytes_per_row = Some(size.x * size_of::<Shade>() as u32);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        gpu.queue.write_texture(self.texture_of(gpu, size).as_image_copy(), image.as_flattened(), layout, extent(size));
    }

    /// How the layer lies on the canvas.
    pub(super) fn view(&self, target: &Target<'_>, camera: &Camera, look: &Appearance) -> Option<View> {
        let mut view = View::new(target, camera, look, &self.origin, self.level)?;
        (view.first_texel, view.gain) = (self.first_texel, self.gain);
        if self.level == 0 {
            view.detail = ((view.texel_pixels - 4.0) / 3.0).clamp(0.0, 1.0);
        }
        Some(view)
    }

    pub(super) fn draw(&self, pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline) {
        if let Some((_, group)) = &self.texture {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.uniform.group, &[]);
            pass.set_bind_group(1, group, &[]);
            self.tiles.draw(pass);
        }
    }

    /// The texture, grown to at least `size`.
    fn texture_of(&mut self, gpu: &Gpu, size: UVec2) -> &wgpu::Texture {
        let present =
            self.texture.as_ref().map_or(UVec2::ZERO, |(texture, _)| UVec2::new(texture.width(), texture.height()));
        if size.cmpgt(present).any() {
            self.texture = None;
        }
        let (texture, _) = self.texture.get_or_insert_with(|| {
            let size = size.max(present).map(|side| side.next_multiple_of(256));
            let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
            let texture = new_texture(gpu, "shades", size, wgpu::TextureFormat::Rg8Unorm, usage);
            let linear = wgpu::FilterMode::Linear;
            let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: linear,
                min_filter: linear,
                ..Default::default()
            });
            let view = texture.create_view(&Default::default());
            let entries = [
                wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) },
                wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&sampler) },
            ];
            let descriptor =
                wgpu::BindGroupDescriptor { label: Some("shades"), layout: &self.layout, entries: &entries };
            (texture, gpu.device.create_bind_group(&descriptor))
        });
        texture
    }
}

pub(super) fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

pub(super) fn new_texture(
    gpu: &Gpu,
    label: &str,
    size: UVec2,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::Texture {
    gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some(label),
        size: extent(size),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    })
}
