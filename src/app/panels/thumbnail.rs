//! Small pictures of patterns.

use egui::{Color32, ColorImage, TextureHandle, TextureOptions};
use glam::{DVec2, UVec2};

use crate::pattern::Cells;
use crate::render::{Camera, Shading};
use crate::view::Frame;

/// A square picture, white on transparent, to be tinted.
pub(super) fn thumbnail(ctx: &egui::Context, cells: &Cells, side_pixels: u32) -> TextureHandle {
    ctx.load_texture("thumbnail", picture(cells, side_pixels.max(1)), TextureOptions::LINEAR)
}

fn picture(cells: &Cells, side: u32) -> ColorImage {
    let mut image = ColorImage::filled([side as usize; 2], Color32::TRANSPARENT);
    let Some(bounds) = cells.bounds() else { return image };
    let camera = Camera::fitted(&bounds, UVec2::splat(side), (f64::from(side) / 6.0).max(1.0));
    let frame = Frame::of_cells(cells, None, &camera.request(false));
    let origin = camera.position_of(&frame.origin);
    let pixels = camera.pixels_across(frame.level);
    let gap = u32::from(pixels >= 4.0);
    let corner = |texel: UVec2| {
        let position = origin + texel.as_dvec2() * pixels + DVec2::splat(0.25);
        position.as_uvec2().min(UVec2::splat(side))
    };
    for (texel, ink) in Shading::new(&frame).inked() {
        let low = corner(texel) + gap;
        let high = corner(texel + 1);
        for y in low.y..high.y {
            for x in low.x..high.x {
                image[(x as usize, y as usize)] = Color32::WHITE.gamma_multiply(ink);
            }
        }
    }
    image
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Tree;

    #[test]
    fn cells_show_at_any_distance_apart() {
        let lit = |far: i64| {
            let cells = Cells::from([(0, 0), (far, 1)].into_iter().collect::<Tree>());
            picture(&cells, 48).as_raw().chunks(4).filter(|pixel| pixel[3] > 100).count()
        };
        assert_eq!(lit(1), 2 * 7 * 7);
        assert!((2..=8).contains(&lit(1 << 50)));
    }
}
