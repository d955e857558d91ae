//! Draws a [`Frame`] on the processor, as a PNG or a GIF: the window's colours in plain squares, with no graphics device.

use std::borrow::Cow;

use num_bigint::BigInt;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::geometry::{Point, Rect, clamp_coordinate};
use crate::base::limits;
use crate::palette::{StatePalette, Theme};
use crate::pattern::Cells;
use crate::platform::memory;
use crate::rule::Rule;
use crate::view::{Frame, StateMix, TILE_SIDE, ViewRequest, fit_target};

const THEME: Theme = Theme::Dark;
const LEAST_SIDE: u32 = 16;
/// Empty texels on each side of the cells.
const MARGIN: u32 = 1;
const MOST_CELL_PIXELS: u32 = 16;
/// Cells of at least this many pixels have lines between them.
const LINED_CELL_PIXELS: u32 = 6;
/// The colours from a sparse texel to a full one, in a zoomed-out picture of two states.
const TONES: u8 = 16;
/// Browsers slow down anything faster.
const MOST_FRAMES_PER_SECOND: u32 = 50;

/// Draws cells in one rule through one view. A pixel is an index into `colors`.
pub(crate) struct Rasterizer {
    request: ViewRequest,
    texel_pixels: u32,
    palette: StatePalette,
    /// The states' colours, or if `is_toned` the canvas and the tones; then that of the lines, if there is room for it.
    colors: Vec<[u8; 3]>,
    is_toned: bool,
    line: Option<u8>,
}

impl Rasterizer {
    /// Fits `bounds` into `size` pixels across and down.
    pub(crate) fn new(bounds: Option<Rect>, rule: &Rule, size: u32) -> Result<Self> {
        if !(LEAST_SIDE..=limits::IMAGE_SIDE).contains(&size) {
            return Err(Error::limit(format!(
                "a picture's size is from {LEAST_SIDE} to {} pixels",
                limits::IMAGE_SIDE
            )));
        }
        let (request, texel_pixels) = fitted_view(&fit_target(bounds, rule), size);
        let palette = StatePalette::new(rule);
        let theme = THEME.colors();
        let is_toned = request.level > 0 && !palette.is_colored();
        let mut colors = vec![theme.canvas];
        if is_toned {
            let share = |tone: u8| f32::from(tone) / f32::from(TONES - 1);
            colors.extend((0..TONES).map(|tone| theme.sparse.lerp_to_gamma(theme.cell, share(tone))));
        } else {
            colors.extend((1..rule.states()).map(|state| palette.color(state as u8, THEME)));
        }
        let line = u8::try_from(colors.len()).ok().filter(|_| request.level == 0 && texel_pixels >= LINED_CELL_PIXELS);
        colors.extend(line.map(|_| theme.line));
        let colors = colors.iter().map(|color| [color.r(), color.g(), color.b()]).collect();
        Ok(Self { request, texel_pixels, palette, colors, is_toned, line })
    }

    pub(crate) fn png(&self, cells: &Cells) -> Result<Vec<u8>> {
        let [width, height] = self.size();
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(self.colors.as_flattened());
        let mut writer = encoder.write_header().map_err(encoding_error)?;
        writer.write_image_data(&self.pixels(cells)).map_err(encoding_error)?;
        writer.finish().map_err(encoding_error)?;
        Ok(file)
    }

    /// It loops for ever.
    pub(crate) fn gif(&self, frames: impl Iterator<Item = Result<Cells>>, frames_per_second: u32) -> Result<Vec<u8>> {
        if !(1..=MOST_FRAMES_PER_SECOND).contains(&frames_per_second) {
            return Err(Error::limit(format!("an animation has from 1 to {MOST_FRAMES_PER_SECOND} frames a second")));
        }
        let hundredths = (100.0 / f64::from(frames_per_second)).round() as u16;
        let [width, height] = self.size().map(|side| side as u16);
        let mut encoder =
            gif::Encoder::new(Vec::new(), width, height, self.colors.as_flattened()).map_err(encoding_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(encoding_error)?;
        for cells in frames {
            memory::check_room("the animation", 2 * encoder.get_ref().len() as u64)?;
            let buffer = Cow::Owned(self.pixels(&cells?));
            let frame = gif::Frame { width, height, delay: hundredths, buffer, ..gif::Frame::default() };
            encoder.write_frame(&frame).map_err(encoding_error)?;
        }
        encoder.into_inner().map_err(encoding_error)
    }

    fn size(&self) -> [u32; 2] {
        [self.request.width, self.request.height].map(|texels| texels * self.texel_pixels)
    }

    /// In rows from the top.
    fn pixels(&self, cells: &Cells) -> Vec<u8> {
        let scale = self.texel_pixels as usize;
        let mut pixels = Vec::new();
        let mut row = Vec::new();
        for texels in self.texels(cells).chunks(self.request.width as usize) {
            row.clear();
            for &texel in texels {
                row.resize(row.len() + scale - 1, texel);
                row.push(self.line.unwrap_or(texel));
            }
            for _ in 1..scale {
                pixels.extend(&row);
            }
            if let Some(line) = self.line {
                row.fill(line);
            }
            pixels.extend(&row);
        }
        pixels
    }

    /// The colour of each texel in view, in rows from the top.
    fn texels(&self, cells: &Cells) -> Vec<u8> {
        let ViewRequest { corner, level, width, height, .. } = &self.request;
        let frame = Frame::of_cells(cells, None, &self.request);
        // The frame starts at a whole tile, at or before the corner.
        let skipped = corner - &frame.origin;
        let [first_x, first_y] = [skipped.x, skipped.y].map(|cells| clamp_coordinate(&(cells >> level)) as usize);

        let (width, height) = (*width as usize, *height as usize);
        let mut texels = vec![0; width * height];
        for (tile, (&[column, row], words)) in
            frame.tiles.iter().zip(frame.words.chunks(frame.words_per_tile())).enumerate()
        {
            for index in 0..TILE_SIDE * TILE_SIDE {
                let tone = match level {
                    0 => (words[index / TILE_SIDE] >> (index % TILE_SIDE) & 1) as u8 * u8::MAX,
                    _ => words[index / 4].to_le_bytes()[index % 4],
                };
                let x = (column as usize * TILE_SIDE + index % TILE_SIDE).wrapping_sub(first_x);
                let y = (row as usize * TILE_SIDE + index / TILE_SIDE).wrapping_sub(first_y);
                if tone > 0 && x < width && y < height {
                    let mix = frame.mixes.get(tile * TILE_SIDE * TILE_SIDE + index).copied().unwrap_or(StateMix::EMPTY);
                    texels[y * width + x] = self.color_index(tone, mix);
                }
            }
        }
        texels
    }

    fn color_index(&self, tone: u8, mix: StateMix) -> u8 {
        if self.is_toned { 1 + tone / (u8::MAX / TONES + 1) } else { self.palette.most_prominent(mix) }
    }
}

/// The closest view of all of `target` within `size` pixels, and the pixels across one of its texels.
fn fitted_view(target: &Rect, size: u32) -> (ViewRequest, u32) {
    // Zoomed out, cells that start within a texel reach one further.
    let texels = |cells: &BigInt, level: u32| (cells >> level) + 2 * MARGIN + if level > 0 { 2 } else { 0 };
    let longer_side = (&target.width).max(&target.height);
    let mut level = 0;
    while texels(longer_side, level) > size.into() {
        level += 1;
    }
    let texels = |cells: &BigInt| clamp_coordinate(&texels(cells, level)) as u32;
    let texel_pixels = (size / texels(longer_side)).min(MOST_CELL_PIXELS);

    // A thin pattern gets more margin, so that its picture can be seen.
    let place = |start: &BigInt, cells: &BigInt| {
        let length = texels(cells).max(LEAST_SIDE / texel_pixels);
        let margin = MARGIN + (length - texels(cells)) / 2;
        (start - (BigInt::from(margin) << level), length)
    };
    let (left, width) = place(&target.left, &target.width);
    let (top, height) = place(&target.top, &target.height);
    let corner = Point::new(left, top);
    (ViewRequest { corner, level, width, height, texel_pixels: texel_pixels as f32, overlay: false }, texel_pixels)
}

fn encoding_error(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, cause)
}
