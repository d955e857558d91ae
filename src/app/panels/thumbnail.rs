//! Small pictures of patterns.

use std::sync::Arc;

use egui::{Color32, ColorImage, TextureHandle, TextureOptions};
use glam::{DVec2, UVec2};

use crate::base::geometry::Rect;
use crate::pattern::{Cells, Pattern};
use crate::render::{Camera, Shading, StatePalette, Theme};
use crate::rule::CellShape;
use crate::view::Frame;

/// A square picture of the occupied cells, white on transparent, to be tinted.
pub(super) fn thumbnail(ctx: &egui::Context, cells: &Cells, side_pixels: u32) -> TextureHandle {
    thumbnail_of_area(ctx, cells, &area_of(cells), side_pixels)
}

/// As [`thumbnail`], but fitted to `area`, so that the frames of an animation line up.
pub(super) fn thumbnail_of_area(ctx: &egui::Context, cells: &Cells, area: &Rect, side_pixels: u32) -> TextureHandle {
    let image = picture(cells, area, side_pixels.max(1), Shading::new, |_| Color32::WHITE);
    ctx.load_texture("thumbnail", image, TextureOptions::LINEAR)
}

/// As [`thumbnail`], but with each state in its colour.
pub(super) fn colored_thumbnail(
    ctx: &egui::Context,
    pattern: &Pattern,
    theme: Theme,
    side_pixels: u32,
) -> TextureHandle {
    ctx.load_texture("thumbnail", colored_picture(pattern, theme, side_pixels.max(1)), TextureOptions::LINEAR)
}

fn colored_picture(pattern: &Pattern, theme: Theme, side: u32) -> ColorImage {
    let palette = Arc::new(StatePalette::new(&pattern.rule));
    picture(
        &pattern.cells,
        &area_of(&pattern.cells),
        side,
        |frame| Shading::with_states(frame, &palette),
        |state| palette.color(state, theme),
    )
}

fn area_of(cells: &Cells) -> Rect {
    cells.bounds().unwrap_or_else(|| Rect::new(0, 0, 1, 1))
}

fn picture(
    cells: &Cells,
    area: &Rect,
    side: u32,
    shade: impl Fn(&Frame) -> Shading,
    color: impl Fn(u8) -> Color32,
) -> ColorImage {
    let mut image = ColorImage::filled([side as usize; 2], Color32::TRANSPARENT);
    let camera = Camera::fitted(area, UVec2::splat(side), (f64::from(side) / 6.0).max(1.0), CellShape::Square);
    let frame = Frame::of_cells(cells, None, &camera.request(false));
    let origin = camera.position_of(&frame.origin);
    let pixels = camera.pixels_across(frame.level);
    let gap = u32::from(pixels >= 4.0);
    let corner = |texel: UVec2| {
        let position = origin + texel.as_dvec2() * pixels + DVec2::splat(0.25);
        position.as_uvec2().min(UVec2::splat(side))
    };
    for (texel, opacity, state) in shade(&frame).occupied() {
        let low = corner(texel) + gap;
        let high = corner(texel + 1);
        for y in low.y..high.y {
            for x in low.x..high.x {
                image[(x as usize, y as usize)] = color(state).gamma_multiply(opacity);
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
            colored_picture(&cells.into(), Theme::Dark, 48).as_raw().chunks(4).filter(|pixel| pixel[3] > 100).count()
        };
        assert_eq!(lit(1), 2 * 7 * 7);
        assert!((2..=8).contains(&lit(1 << 50)));
    }

    #[test]
    fn each_state_has_its_colour() {
        let pattern = crate::testing::state_soup(8, 8, "345/2/4", 1);
        let palette = StatePalette::new(&pattern.rule);
        let image = colored_picture(&pattern, Theme::Light, 48);
        assert!((1..4).all(|state| image.pixels().contains(&palette.color(state, Theme::Light))));
    }
}
