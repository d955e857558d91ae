//! Images are read a pixel to a cell, within the limits.

use std::io::Cursor;

use image::codecs::gif::GifEncoder;
use image::{Frame, ImageFormat, Rgba, RgbaImage};

use super::*;
use crate::base::error::ErrorKind;

/// A glider in black, a colour and an off-white, on white with one transparent pixel.
fn glider_image() -> RgbaImage {
    let mut image = RgbaImage::from_pixel(4, 3, Rgba([255; 4]));
    for (x, y) in [(1, 0), (2, 1), (0, 2)] {
        image.put_pixel(x, y, Rgba([0, 0, 0, 255]));
    }
    image.put_pixel(1, 2, Rgba([255, 0, 0, 255]));
    image.put_pixel(2, 2, Rgba([255, 255, 254, 255]));
    image.put_pixel(3, 0, Rgba([0; 4]));
    image
}

fn encoded(image: &RgbaImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn read_bytes(file: &[u8]) -> crate::base::error::Result<Loaded> {
    read(file, &ReadOptions::default())
}

#[test]
fn every_kind_of_image_gives_its_cells_or_says_that_it_is_damaged() {
    let mut files =
        Vec::from([ImageFormat::Png, ImageFormat::Gif, ImageFormat::Bmp].map(|f| encoded(&glider_image(), f)));
    files.push(b"P1\n# a glider\n3 3\n0 1 0\n0 0 1\n1 1 1\n".into());
    files.push(b"P4 3 3\n\x40\x20\xe0".into());
    for file in files {
        let Loaded { pattern, warnings, dropped, .. } = read_bytes(&file).unwrap();
        assert_eq!((pattern.cells, warnings, dropped.as_deref()), (glider(), vec![], Some("the image's colours")));
        let error = read_bytes(&file[..file.len() * 3 / 4]).unwrap_err();
        assert!(error.to_string().contains("a damaged image"), "{error}");
    }
}

#[test]
fn a_doubtful_image_gets_a_warning() {
    let mut animation = Vec::new();
    GifEncoder::new(&mut animation).encode_frames([glider_image(), RgbaImage::new(4, 3)].map(Frame::new)).unwrap();
    let cases: [(&[u8], &str); 3] =
        [(&animation, "first frame"), (b"P1 2 1 0 0", "no live"), (b"P1 2 1 1 1", "most of")];
    for (file, warning) in cases {
        assert!(read_bytes(file).unwrap().warnings[0].contains(warning));
    }
    assert_eq!(read_bytes(&animation).unwrap().pattern.cells, glider());
}

#[test]
fn a_vast_image_is_refused_by_its_header() {
    assert_eq!(read_bytes(b"P4 16385 1\n").unwrap_err().kind(), ErrorKind::Limit);
    let options = ReadOptions { memory: Some(64 << 20), ..ReadOptions::default() };
    assert_eq!(read(&b"P4 16384 16384\n"[..], &options).unwrap_err().kind(), ErrorKind::OutOfMemory);
}
