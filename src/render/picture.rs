//! Finished pictures, as PNG and GIF.
//!
//! Every picture is kept within 256 colours, so that a GIF's frames are exactly the PNGs of the same generations.

use std::cmp::Reverse;
use std::io::Write;

use glam::UVec2;
use rustc_hash::FxHashMap;

use crate::base::error::{Error, ErrorKind, Result};

const MOST_COLORS: usize = 256;

type Rgba = [u8; 4];

#[derive(PartialEq)]
pub(crate) struct Picture {
    size: UVec2,
    palette: Vec<[u8; 3]>,
    indices: Vec<u8>,
}

impl Picture {
    pub(super) fn new(size: UVec2, pixels: Vec<Rgba>) -> Self {
        let pixels: &[u32] = &bytemuck::pod_collect_to_vec(&pixels);
        let runs = || pixels.chunk_by(|a, b| a == b);
        let mut counts = FxHashMap::<u32, usize>::default();
        runs().for_each(|run| *counts.entry(run[0]).or_default() += run.len());
        let groups = group_colors(counts.into_iter().map(|(color, count)| (color.to_ne_bytes(), count)).collect());

        let members = groups
            .iter()
            .zip(0..=u8::MAX)
            .flat_map(|(group, index)| group.iter().map(move |(color, _)| (u32::from_ne_bytes(*color), index)));
        let index_of: FxHashMap<_, _> = members.collect();
        let mut indices = Vec::with_capacity(pixels.len());
        runs().for_each(|run| indices.resize(indices.len() + run.len(), index_of[&run[0]]));
        // A group's commonest colour stands for it, which keeps flat areas exact.
        let commonest = groups.iter().filter_map(|group| group.iter().max_by_key(|&&(color, count)| (count, color)));
        Self { size, palette: commonest.map(|&([r, g, b, _], _)| [r, g, b]).collect(), indices }
    }

    pub(crate) fn write_png(&self, out: &mut dyn Write) -> Result<()> {
        let mut encoder = png::Encoder::new(out, self.size.x, self.size.y);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_filter(png::Filter::Up);
        let mut writer = encoder.write_header().map_err(failure)?;
        let mut stream = writer.stream_writer_with_size(1 << 16).map_err(failure)?;
        let colors: Vec<Rgba> = self.palette.iter().map(|&[r, g, b]| [r, g, b, u8::MAX]).collect();
        for row in self.indices.chunks_exact(self.size.x as usize) {
            stream.write_all(row.iter().map(|&index| colors[usize::from(index)]).collect::<Vec<_>>().as_flattened())?;
        }
        stream.finish().map_err(failure)?;
        writer.finish().map_err(failure)
    }

    #[cfg(test)]
    pub(crate) fn pixel(&self, x: u32, y: u32) -> egui::Color32 {
        let [r, g, b] = self.palette[usize::from(self.indices[(y * self.size.x + x) as usize])];
        egui::Color32::from_rgb(r, g, b)
    }
}

/// Splits counted colours into at most [`MOST_COLORS`] groups of like ones, by halving the widest again and again.
fn group_colors(mut colors: Vec<(Rgba, usize)>) -> Vec<Vec<(Rgba, usize)>> {
    colors.sort_unstable();
    if colors.len() <= MOST_COLORS {
        return colors.into_iter().map(|color| vec![color]).collect();
    }
    let measured = |group: Vec<(Rgba, usize)>| {
        let spread = |channel: usize| {
            let (least, most) = group
                .iter()
                .fold((u8::MAX, 0), |(least, most), (color, _)| (color[channel].min(least), color[channel].max(most)));
            (most - least, channel, least.midpoint(most))
        };
        let (width, channel, middle) = spread(0).max(spread(1)).max(spread(2));
        let pixels: usize = group.iter().map(|(_, count)| count).sum();
        (usize::from(width) * (1 + pixels.ilog2() as usize), channel, middle, group)
    };
    let mut groups = vec![measured(colors)];
    while groups.len() < MOST_COLORS {
        groups.sort_by_key(|&(weight, ..)| Reverse(weight));
        if groups[0].0 == 0 {
            break;
        }
        let (_, channel, middle, group) = groups.swap_remove(0);
        let (low, high) = group.into_iter().partition(|(color, _)| color[channel] <= middle);
        groups.extend([measured(low), measured(high)]);
    }
    groups.into_iter().map(|(.., group)| group).collect()
}

/// Writes pictures of one size as a GIF that loops for ever.
pub(crate) struct GifWriter<'a> {
    encoder: gif::Encoder<&'a mut dyn Write>,
    /// Hundredths of a second a frame.
    delay: u16,
}

impl<'a> GifWriter<'a> {
    pub(crate) fn new(out: &'a mut dyn Write, size: UVec2, frames_per_second: u32) -> Result<Self> {
        let mut encoder = gif::Encoder::new(out, size.x as u16, size.y as u16, &[]).map_err(failure)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failure)?;
        // Browsers slow down anything shorter than two hundredths.
        Ok(Self { encoder, delay: (100.0 / f64::from(frames_per_second)).round().max(2.0) as u16 })
    }

    pub(crate) fn add(&mut self, picture: Picture) -> Result<()> {
        let (width, height) = (picture.size.x as u16, picture.size.y as u16);
        let frame =
            gif::Frame::from_palette_pixels(width, height, picture.indices, picture.palette.into_flattened(), None);
        self.encoder.write_frame(&gif::Frame { delay: self.delay, ..frame }).map_err(failure)
    }

    pub(crate) fn finish(self) -> Result<()> {
        self.encoder.into_inner().map(drop).map_err(failure)
    }
}

fn failure(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, cause)
}

#[cfg(test)]
mod tests {
    use super::*;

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
