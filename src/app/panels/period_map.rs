//! An oscillator's cells, coloured by their own periods.

use std::collections::BTreeMap;

use egui::{Color32, ColorImage, RichText, TextureHandle, TextureOptions, Ui};
use num_bigint::BigUint;

use crate::base::geometry::Rect;
use crate::base::number::grouped;
use crate::pattern::Cells;
use crate::render::ThemeColors;

/// A larger oscillator has several cells in each square of the map.
const MOST_SQUARES: u64 = 512;
/// In points.
const MOST_HEIGHT: f32 = 200.0;
const MOST_SQUARE_SIDE: f32 = 14.0;
/// The theme's series without its greys, which would look like the stator. The longest period takes the first.
const SERIES_ORDER: [usize; 10] = [0, 4, 1, 3, 12, 2, 5, 7, 11, 9];

pub(super) struct PeriodMap {
    /// Each with its number of cells, the shortest first.
    periods: Vec<(u64, BigUint)>,
    size: [usize; 2],
    /// Row by row, the place in `periods` of the longest period in each square.
    squares: Vec<Option<usize>>,
    /// With the pixels across a square, and the canvas colour of the theme that it was made in.
    texture: Option<(TextureHandle, usize, Color32)>,
}

impl PeriodMap {
    /// It visits every cell, so it is no work for the window's thread. `None` if the cells are too far apart.
    pub(super) fn new(cells_by_period: &BTreeMap<u64, Cells>) -> Option<Self> {
        let all_bounds: Vec<_> = cells_by_period.values().filter_map(Cells::bounds).collect();
        let bounds = Rect::around(&all_bounds)?;
        let extent = [u64::try_from(&bounds.width).ok()?, u64::try_from(&bounds.height).ok()?];
        let cells_across = extent[0].max(extent[1]).div_ceil(MOST_SQUARES);
        let size = extent.map(|cells| cells.div_ceil(cells_across) as usize);
        let mut map = Self { periods: Vec::new(), size, squares: vec![None; size[0] * size[1]], texture: None };
        for (index, (&period, cells)) in cells_by_period.iter().enumerate() {
            map.periods.push((period, cells.population()));
            let corner = &bounds.top_left() - &cells.anchor;
            let (left, top) = (i64::try_from(&corner.x).ok()?, i64::try_from(&corner.y).ok()?);
            for (x, y) in cells.tree.occupied().cells().ok()? {
                let [column, row] = [x.abs_diff(left), y.abs_diff(top)].map(|offset| (offset / cells_across) as usize);
                map.squares[row * size[0] + column] = Some(index);
            }
        }
        Some(map)
    }

    pub(super) fn show(&mut self, ui: &mut Ui, colors: &ThemeColors) {
        let [columns, rows] = self.size.map(|squares| squares as f32);
        let side = ((ui.available_width() - 16.0) / columns).min(MOST_HEIGHT / rows).clamp(0.01, MOST_SQUARE_SIDE);
        let pixels = (side * ui.pixels_per_point()) as usize;
        let points = if pixels == 0 { side } else { pixels as f32 / ui.pixels_per_point() };
        let texture = match &self.texture {
            Some((texture, made_pixels, canvas)) if (*made_pixels, *canvas) == (pixels, colors.canvas) => {
                texture.clone()
            }
            _ => ui.ctx().load_texture("period map", self.image(pixels.max(1), colors), TextureOptions::LINEAR),
        };
        egui::Frame::new().fill(colors.canvas).corner_radius(4).inner_margin(8).show(ui, |ui| {
            let size = egui::vec2(columns, rows) * points;
            ui.vertical_centered(|ui| ui.add(egui::Image::new(&texture).fit_to_exact_size(size)));
        });
        self.texture = Some((texture, pixels, colors.canvas));

        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().interact_size.y = 0.0;
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for (index, (period, cells)) in self.periods.iter().enumerate().rev() {
                let name = if *period == 1 { "stator".to_owned() } else { format!("p{period}") };
                ui.label(
                    RichText::new(format!("■ {name}: {}", grouped(cells))).small().color(self.color(index, colors)),
                );
            }
        });
    }

    fn color(&self, index: usize, colors: &ThemeColors) -> Color32 {
        let (period, _) = self.periods[index];
        let from_longest = self.periods.len() - 1 - index;
        if period == 1 { colors.faint } else { colors.series[SERIES_ORDER[from_longest % SERIES_ORDER.len()]] }
    }

    fn image(&self, pixels: usize, colors: &ThemeColors) -> ColorImage {
        let mut image = ColorImage::filled(self.size.map(|squares| squares * pixels), Color32::TRANSPARENT);
        let filled = if pixels >= 4 { pixels - 1 } else { pixels };
        for (place, square) in self.squares.iter().enumerate() {
            let Some(index) = *square else { continue };
            let (left, top) = (place % self.size[0] * pixels, place / self.size[0] * pixels);
            for y in top..top + filled {
                for x in left..left + filled {
                    image[(x, y)] = self.color(index, colors);
                }
            }
        }
        image
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::Point;
    use crate::testing::picture;

    #[test]
    fn each_square_has_the_longest_period_in_it_wherever_the_cells_are() {
        let far = Point::new(1u128 << 100, -7);
        let blinker = [(1, picture("... .o.").moved(&far)), (2, picture(".o. o.o .o.").moved(&far))];
        let map = PeriodMap::new(&blinker.into()).unwrap();
        let (stator, rotor) = (Some(0), Some(1));
        assert_eq!(map.squares, [None, rotor, None, rotor, stator, rotor, None, rotor, None]);

        let wide = [(1, [(0, 0), (1023, 0)].into_iter().collect()), (3, [(1, 1)].into_iter().collect())];
        let map = PeriodMap::new(&wide.into()).unwrap();
        assert_eq!((map.size, map.squares[0], map.squares[511]), ([512, 1], rotor, stator));
    }
}
