//! Finished pictures, as PNG and GIF.
//!
//! Every picture is kept within 256 colours, so that a GIF's frames are exactly the PNGs of the same generations.

use std::io::Write;

use glam::UVec2;

use super::palette::{Rgba, quantize};
use crate::base::error::{Error, ErrorKind, Result};

#[derive(PartialEq)]
pub(crate) struct Picture {
    size: UVec2,
    palette: Vec<[u8; 3]>,
    indices: Vec<u8>,
}

impl Picture {
    pub(super) fn new(size: UVec2, pixels: Vec<Rgba>) -> Self {
        let (palette, indices) = quantize(&pixels);
        Self { size, palette, indices }
    }

    pub(crate) fn write_png(&self, out: &mut dyn Write) -> Result<()> {
        let mut encoder = png::Encoder::new(out, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_filter(png::Filter::Up);
        let mut writer = encoder.write_header().map_err(encoding_error)?;
        let mut stream = writer.stream_writer_with_size(1 << 16).map_err(encoding_error)?;
        let colors: Vec<Rgba> = self.palette.iter().map(|&[r, g, b]| [r, g, b, u8::MAX]).collect();
        for row in self.indices.chunks_exact(self.size.x as usize) {
            let row: Vec<_> = row.iter().map(|&index| colors[usize::from(index)]).collect();
            stream.write_all(row.as_flattened())?;
        }
        stream.finish().map_err(encoding_error)?;
        writer.finish().map_err(encoding_error)
    }

    #[cfg(test)]
    pub(crate) fn pixel(&self, x: u32, y: u32) -> egui::Color32 {
        let [r, g, b] = self.palette[usize::from(self.indices[(y * self.size.x + x) as usize])];
        egui::Color32::from_rgb(r, g, b)
    }
}

/// Writes pictures of one size as a GIF that loops for ever.
pub(crate) struct GifWriter<'a> {
    encoder: gif::Encoder<&'a mut dyn Write>,
    /// Hundredths of a second a frame.
    delay: u16,
}

impl<'a> GifWriter<'a> {
    pub(crate) fn new(out: &'a mut dyn Write, size: UVec2, frames_per_second: u32) -> Result<Self> {
        let mut encoder = gif::Encoder::new(out, size.x as u16, size.y as u16, &[]).map_err(encoding_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(encoding_error)?;
        // Browsers slow down anything shorter than two hundredths.
        Ok(Self { encoder, delay: (100.0 / f64::from(frames_per_second)).round().max(2.0) as u16 })
    }

    pub(crate) fn add(&mut self, picture: Picture) -> Result<()> {
        let width = picture.size.x as u16;
        let height = picture.size.y as u16;
        let frame =
            gif::Frame::from_palette_pixels(width, height, picture.indices, picture.palette.into_flattened(), None);
        self.encoder.write_frame(&gif::Frame { delay: self.delay, ..frame }).map_err(encoding_error)
    }

    pub(crate) fn finish(self) -> Result<()> {
        self.encoder.into_inner().map(drop).map_err(encoding_error)
    }
}

fn encoding_error(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, cause)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::palette::MOST_COLORS;

    #[test]
    fn many_colours_are_reduced_to_near_ones_and_flat_areas_stay_exact() {
        let color = |x: u32, y: u32| if y < 32 { [10, 13, 20, 255] } else { [x as u8 * 4, y as u8 * 4, 20, 255] };
        let pixels = (0..64 * 64).map(|index| color(index % 64, index / 64)).collect();
        let picture = Picture::new(UVec2::splat(64), pixels);
        assert_eq!((picture.palette.len(), picture.pixel(5, 5).to_array()), (MOST_COLORS, color(5, 5)));
        for (x, y) in (0..64 * 64).map(|index| (index % 64, index / 64)) {
            assert!(picture.pixel(x, y).to_array().iter().zip(color(x, y)).all(|(&a, b)| a.abs_diff(b) <= 16));
        }
    }
}
