//! Finished pictures, as PNG and GIF.
//!
//! Every picture is kept within 256 colours, so that a GIF's frames are exactly the PNGs of the same generations.

use std::io::Write;

use glam::UVec2;

use super::palette::Rgba;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::number;

/// A picture that is drawn as it is written, so that it is never whole in memory.
pub(crate) struct Strips<'a> {
    pub(super) size: UVec2,
    pub(super) palette: Vec<[u8; 3]>,
    /// Whole rows from the top down, as indices into the palette.
    pub(super) indices: Box<dyn Iterator<Item = Result<Vec<u8>>> + 'a>,
}

impl Strips<'_> {
    pub(crate) fn write_png(self, out: &mut dyn Write) -> Result<()> {
        let mut encoder = png::Encoder::new(out, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_filter(png::Filter::Up);
        let mut writer = encoder.write_header().map_err(encoding_error)?;
        let mut stream = writer.stream_writer_with_size(1 << 16).map_err(encoding_error)?;
        let colors: Vec<Rgba> = self.palette.iter().map(|&[r, g, b]| [r, g, b, u8::MAX]).collect();
        for strip in self.indices {
            for row in strip?.chunks_exact(self.size.x as usize) {
                let row: Vec<_> = row.iter().map(|&index| colors[usize::from(index)]).collect();
                stream.write_all(row.as_flattened())?;
            }
        }
        stream.finish().map_err(encoding_error)?;
        writer.finish().map_err(encoding_error)
    }
}

/// A whole picture, for tests to look at.
#[cfg(test)]
#[derive(PartialEq)]
pub(crate) struct Picture {
    size: UVec2,
    palette: Vec<[u8; 3]>,
    indices: Vec<u8>,
}

#[cfg(test)]
impl Picture {
    pub(super) fn new(strips: Strips<'_>) -> Result<Self> {
        let indices = strips.indices.collect::<Result<Vec<_>>>()?.concat();
        Ok(Self { size: strips.size, palette: strips.palette, indices })
    }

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

    /// The frame is held, compressed, until it is whole, and is refused if that takes more than `most_bytes`.
    pub(crate) fn add(&mut self, picture: Strips<'_>, most_bytes: u64) -> Result<()> {
        // The bits of an index, of which GIF wants at least two, come before the data.
        let code_size = picture.palette.len().max(4).next_power_of_two().ilog2() as u8;
        let mut compressed = vec![code_size];
        let mut lzw = weezl::encode::Encoder::new(weezl::BitOrder::Lsb, code_size);
        for strip in picture.indices {
            lzw.into_stream(&mut compressed).encode(&strip?[..]).status?;
            if compressed.len() as u64 > most_bytes {
                let most = number::bytes(most_bytes);
                let cause =
                    format!("a frame needs more than {most} of memory; use a smaller size or a larger --memory");
                return Err(Error::new(ErrorKind::OutOfMemory, cause));
            }
        }
        lzw.into_stream(&mut compressed).encode_all(std::io::empty()).status?;
        let frame = gif::Frame {
            delay: self.delay,
            width: picture.size.x as u16,
            height: picture.size.y as u16,
            palette: Some(picture.palette.into_flattened()),
            buffer: compressed.into(),
            ..Default::default()
        };
        self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(encoding_error)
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
    use crate::render::palette::{ColorCounts, MOST_COLORS, Palette};

    #[test]
    fn many_colours_are_reduced_to_near_ones_and_flat_areas_stay_exact() {
        let color = |x: u32, y: u32| if y < 32 { [10, 13, 20, 255] } else { [x as u8 * 4, y as u8 * 4, 20, 255] };
        let pixels: Vec<_> = (0..64 * 64).map(|index| u32::from_ne_bytes(color(index % 64, index / 64))).collect();
        let mut counts = ColorCounts::default();
        counts.add(&pixels);
        let palette = Palette::new(counts);
        let mut indices = vec![0; pixels.len()];
        palette.index(&pixels, &mut indices);
        let picture = Picture { size: UVec2::splat(64), palette: palette.colors, indices };
        assert_eq!((picture.palette.len(), picture.pixel(5, 5).to_array()), (MOST_COLORS, color(5, 5)));
        for (x, y) in (0..64 * 64).map(|index| (index % 64, index / 64)) {
            assert!(picture.pixel(x, y).to_array().iter().zip(color(x, y)).all(|(&a, b)| a.abs_diff(b) <= 16));
        }
    }

    #[test]
    fn a_gif_frame_that_outgrows_its_memory_is_refused() {
        let noise = |strip: u32| (0..1 << 16).map(|index: u32| ((index + strip).wrapping_pow(3) >> 13) as u8).collect();
        let add = |most_bytes| {
            let size = UVec2::new(256, 1024);
            let indices = Box::new((0..4).map(|strip| Ok(noise(strip))));
            let picture = Strips { size, palette: vec![[0; 3]; MOST_COLORS], indices };
            GifWriter::new(&mut Vec::new(), size, 10)?.add(picture, most_bytes)
        };
        assert_eq!(add(1 << 20), Ok(()));
        assert_eq!(add(1 << 16).unwrap_err().kind(), ErrorKind::OutOfMemory);
    }
}
