//! Images, a pixel to a cell. As in Golly, every pixel is alive that is neither pure white nor transparent.

use std::io::{Cursor, Read};

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::{AnimationDecoder, GenericImageView, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, Rgba};

use super::builders::rows::RowBuilder;
use super::input::decode::{interrupted, stream_error};
use super::parsing::info::FileInfo;
use crate::base::error::{Error, Result};
use crate::base::{budget, limits};
use crate::pattern::Cells;
use crate::platform::control::Control;
use crate::platform::memory;

/// Reads an image whose file and pixels together fit in `budget` bytes.
pub(super) fn read(
    source: impl Read,
    format: ImageFormat,
    budget: u64,
    control: &Control,
    info: &mut FileInfo,
) -> Result<Cells> {
    let budget = budget.min(memory::default_budget());
    let mut file = Vec::new();
    source.take(budget).read_to_end(&mut file).map_err(stream_error)?;
    if file.len() as u64 == budget {
        return Err(budget::exceeded("the image", budget));
    }
    let mut decoder_limits = Limits::no_limits();
    decoder_limits.max_alloc = Some(budget - file.len() as u64);
    let describe = |error| match error {
        ImageError::Limits(_) => budget::exceeded("the image", budget),
        ImageError::Unsupported(cause) => Error::unsupported(format!("this kind of image is not supported: {cause}")),
        cause => Error::invalid(format!("not a pattern file: this is binary data, or a damaged image: {cause}")),
    };
    let open = || {
        let mut reader = ImageReader::with_format(Cursor::new(&file), format);
        reader.limits(decoder_limits.clone());
        reader
    };

    let (width, height) = open().into_dimensions().map_err(describe)?;
    if width.max(height) > limits::IMAGE_SIDE {
        let most = limits::IMAGE_SIDE;
        return Err(Error::limit(format!("a {width}x{height} image is too large: the limit is {most} pixels a side")));
    }
    if is_animated(&file, format, decoder_limits.clone()).map_err(describe)? {
        info.warn("the image is animated, and only its first frame was read");
        info.note_dropped("the other frames");
    }
    let image = open().decode().map_err(describe)?;
    info.note_dropped("the image's colours");

    let mut rows = RowBuilder::default();
    for y in 0..height {
        if control.should_stop() {
            return Err(interrupted());
        }
        for x in 0..width {
            let Rgba([red, green, blue, alpha]) = image.get_pixel(x, y);
            rows.add_run(1, alpha > 0 && [red, green, blue] != [u8::MAX; 3])?;
        }
        rows.move_down(1)?;
    }
    let cells = Cells::from(rows.finish()?);
    if cells.is_empty() {
        info.warn("the image has no live cells: every pixel is white or transparent");
    } else if cells.population() * 4u8 > (3 * width * height).into() {
        info.warn("most of the image was taken as alive, since only white and transparent pixels are dead");
    }
    Ok(cells)
}

fn is_animated(file: &[u8], format: ImageFormat, limits: Limits) -> Result<bool, ImageError> {
    match format {
        ImageFormat::Png => PngDecoder::with_limits(Cursor::new(file), limits)?.is_apng(),
        ImageFormat::Gif => {
            let mut decoder = GifDecoder::new(Cursor::new(file))?;
            decoder.set_limits(limits)?;
            Ok(decoder.into_frames().nth(1).transpose()?.is_some())
        }
        _ => Ok(false),
    }
}
