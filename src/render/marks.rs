//! The overlay's marks as instances.

use bytemuck::{Pod, Zeroable};
use egui::Color32;
use rustc_hash::FxHashMap;

use super::shading::Shading;
use crate::palette::ThemeColors;
use crate::view::{Mark, MarkKind, TILE_SIDE};

/// The digits 1 to 8, a hexadecimal digit to a row of four dots.
const DIGITS: [u32; 8] = [0x2622227, 0x691248f, 0xe11611e, 0x999f111, 0xf8e1196, 0x688e996, 0xf112244, 0x6996996];
/// Cells smaller than this many pixels show their counts as a tint alone.
const DIGIT_PIXELS: f64 = 10.0;

/// Must match `Mark` in `shaders/overlay.wgsl`, which explains the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MarkInstance {
    edges: [f32; 4],
    fill: [u8; 4],
    stroke: [u8; 4],
    digit: u32,
    outset: f32,
}

impl MarkInstance {
    pub(super) const ATTRIBUTES: [wgpu::VertexAttribute; 5] =
        wgpu::vertex_attr_array![0 => Float32x4, 1 => Unorm8x4, 2 => Unorm8x4, 3 => Uint32, 4 => Float32];

    fn new(edges: [f32; 4], fill: Color32, stroke: Color32) -> Self {
        Self { edges, fill: fill.to_array(), stroke: stroke.to_array(), digit: 0, outset: 0.0 }
    }
}

pub(super) fn instances(shading: &Shading, colors: &ThemeColors, texel_pixels: f64) -> Vec<MarkInstance> {
    let tiles: FxHashMap<_, _> = shading.tiles.iter().map(|tile| (tile.at, tile)).collect();
    let is_alive = |x: usize, y: usize| {
        let tile = tiles.get(&[x, y].map(|texel| (texel / TILE_SIDE) as u32));
        tile.is_some_and(|tile| tile.shades[y % TILE_SIDE * TILE_SIDE + x % TILE_SIDE][0] > 0)
    };
    let mut instances = Vec::with_capacity(shading.marks.len());
    for &Mark { edges, kind, coverage } in &shading.marks {
        let (color, tint) = colors.mark(kind);
        let [left, top, right, bottom] = edges;
        let tinted = |share: f32| MarkInstance::new(edges, color.gamma_multiply(tint * share), Color32::TRANSPARENT);
        match (kind, coverage) {
            (MarkKind::BoardEdge | MarkKind::GridEdge, _) => {
                let sides = [
                    [left, top, right, top],
                    [left, bottom, right, bottom],
                    [left, top, left, bottom],
                    [right, top, right, bottom],
                ];
                instances.extend(sides.map(|edges| MarkInstance { edges, outset: 1.0, ..tinted(1.0) }));
            }
            (MarkKind::Count(count @ 1..=8), _) if texel_pixels >= DIGIT_PIXELS => {
                let digit_color = if is_alive(left as usize, top as usize) { colors.canvas } else { color };
                instances.push(MarkInstance {
                    stroke: digit_color.to_array(),
                    digit: DIGITS[usize::from(count) - 1],
                    ..tinted(0.6)
                });
            }
            (MarkKind::Count(_), _) => instances.push(tinted(1.5)),
            (_, Some(coverage)) => instances.push(tinted(0.8 + 0.6 * coverage.sqrt())),
            (_, None) => {
                // Outlines fade on small marks and tints on large ones, where each would be most of the picture.
                let pixels = (right - left) * texel_pixels as f32;
                let strength = (pixels / 40.0).clamp(0.25, 1.0);
                let fill = (120.0 / pixels).sqrt().clamp(0.5, 1.0);
                instances.push(MarkInstance::new(
                    edges,
                    color.gamma_multiply(tint * fill),
                    color.gamma_multiply(2.2 * tint * strength),
                ));
            }
        }
    }
    instances
}
