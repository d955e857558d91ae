//! The pictures that `lifescope render` writes.

use std::fs;
use std::io::Cursor;

use crate::support::lifescope;

#[derive(PartialEq)]
struct Image {
    width: usize,
    pixels: Vec<[u8; 4]>,
}

impl Image {
    fn new(width: usize, bytes: &[u8]) -> Self {
        Self { width, pixels: bytes.as_chunks().0.to_vec() }
    }

    fn at(&self, x: usize, y: usize) -> [u8; 4] {
        self.pixels[y * self.width + x]
    }

    fn count(&self, is_wanted: impl Fn([u8; 4]) -> bool) -> usize {
        self.pixels.iter().filter(|&&pixel| is_wanted(pixel)).count()
    }
}

fn is_bright([_, green, ..]: [u8; 4]) -> bool {
    green > 160
}

/// The file that a successful render writes.
fn render(arguments: &str, name: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    lifescope().arg("render").args(arguments.split(' ')).arg("-o").arg(&path).env_remove("DISPLAY").assert().success();
    fs::read(path).unwrap()
}

fn png(arguments: &str) -> Image {
    let mut reader = png::Decoder::new(Cursor::new(render(arguments, "out.png"))).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut bytes).unwrap().width;
    Image::new(width as usize, &bytes)
}

fn gif(arguments: &str) -> Vec<Image> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(Cursor::new(render(arguments, "out.gif"))).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    decoder.into_iter().map(Result::unwrap).map(|frame| Image::new(frame.width.into(), &frame.buffer)).collect()
}

#[test]
fn cells_are_where_the_zoom_and_centre_put_them() {
    let image = png("xq4_153 --size 70x50 --zoom 10 --center -1,1");
    let row = |y: usize| {
        (0..7).map(|x| if is_bright(image.at(10 * x + 5, 10 * y + 5)) { 'O' } else { '.' }).collect::<String>()
    };
    assert_eq!([0, 1, 2, 3, 4].map(row), [".......", "....OOO", "......O", ".....O.", "......."]);
}

#[test]
fn a_picture_is_fitted_unless_told() {
    let image = png("block --size 100x60 --theme light");
    let dark = image.count(|pixel| !is_bright(pixel));
    assert!(image.pixels.len() == 6000 && (2200..2800).contains(&dark), "{dark} dark pixels");
}

#[test]
fn a_gif_decodes_to_the_pngs_of_its_generations() {
    let view = "r-pentomino --size 120x90 --zoom 7.3 --center 0,0 --ages --overlay --engine dynamic-array --chunk 4";
    let frames = gif(&format!("{view} --gens 20 --frames 3"));
    assert!(frames.len() == 3 && frames[0] != frames[1]);
    for (frame, generation) in frames.iter().zip(20..) {
        assert!(*frame == png(&format!("{view} --gens {generation}")), "generation {generation}");
    }
}

#[test]
fn oscillators_and_followed_spaceships_loop_without_a_seam() {
    assert_eq!(gif("pulsar --size 64x64").len(), 3);
    assert_eq!(gif("glider --size 64x64 --step 2 --ages").len(), 2);
    let frames = gif("glider --size 99x80 --follow --frames 5");
    assert!(frames[4] == frames[0] && frames[1..4].iter().all(|frame| *frame != frames[0]));
}

#[test]
fn the_first_frame_of_a_loop_has_the_trails_of_the_last() {
    for view in ["pulsar --size 64x64 --ages", "glider --size 64x64 --ages --follow"] {
        let seamless = gif(view);
        let twice = gif(&format!("{view} --frames {}", 2 * seamless.len()));
        assert!(twice.chunks(seamless.len()).all(|frames| frames == seamless), "{view}");
    }
    // A gun never repeats as a whole, so its trails come from the generations that were skipped.
    let frames = gif("gosper-gun --gens 300 --step 5 --frames 7 --size 200x120 --zoom 4 --center 20,12 --ages");
    assert!(frames[0] == frames[6] && frames[0] != frames[1]);
}

#[test]
fn a_gif_of_several_strips_decodes_to_its_png() {
    let view = "soup:20x2200 --size 40x4200 --zoom 1.7";
    assert!(gif(&format!("{view} --frames 1")) == [png(view)]);
}

#[test]
fn a_large_picture_with_too_many_aged_cells_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "render soup:5000x5000 --size 5000x5000 --zoom 1 --ages --memory 64MiB -o a.png";
    let run = lifescope().current_dir(&folder).args(arguments.split(' ')).assert().code(1);
    assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("a smaller size or a larger --memory"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

/// Held whole, its pixels alone would take 512 MiB.
#[test]
#[cfg(target_os = "linux")]
fn a_large_picture_takes_less_memory_than_its_pixels() {
    let folder = tempfile::tempdir().unwrap();
    let peak_kib = crate::support::peak_kib(folder.path(), "render glider --size 8192x16384 --memory 64MiB -o a.png");
    assert!(peak_kib < 400 << 10, "{peak_kib} KiB");
}

#[test]
fn the_overlay_shows_misses_that_turn_into_hits() {
    let [first, later] =
        [1, 9].map(|gens| png(&format!("blinker --size 200x200 --zoom 4 --overlay --engine chunk-memo --gens {gens}")));
    let is_orange = |[red, _, blue, _]: [u8; 4]| red.saturating_sub(blue) > 20;
    let is_blue = |pixel @ [red, _, blue, _]: [u8; 4]| blue.saturating_sub(red) > 20 && !is_bright(pixel);
    assert!(first.count(is_orange) > 1000 && later.count(is_orange) == 0 && later.count(is_blue) > 1000);
    assert_eq!([first.count(is_bright), later.count(is_bright)], [3 * 16; 2]);
}

#[test]
fn the_legend_is_in_the_corner_of_a_large_picture() {
    let view = "block --size 600x320 --zoom 2 --overlay --engine hash-map";
    let with = png(view);
    let without = png(&format!("{view} --no-legend"));
    assert!(with.count(is_bright) > without.count(is_bright) + 50);
    assert!(with.at(15, 30) != without.at(15, 30) && with.at(500, 300) == without.at(500, 300));
}

#[test]
fn mistakes_are_named_and_write_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, status, cause) in [
        ("glider -o a.jpg", 2, ".png or .gif"),
        ("glider -o -", 2, "needs a file name"),
        ("glider -o a.png --frames 3", 2, ".gif"),
        ("glider -o a.png --size 99999x1", 2, "16,384"),
        ("glider -o a.png --zoom 0", 2, "not a scale"),
        ("glider -o a.png --zoom nan", 2, "not a scale"),
        ("glider -o a.png --center 1,2,3", 2, "not a cell"),
        ("glider -o a.gif --step 0", 2, "at least one"),
        ("glider -o a.png --gens 2^2000", 1, "last generation"),
        ("glider -o missing/a.png --size 8x8", 1, "missing/a.png"),
        ("r-pentomino -o a.gif", 1, "--frames"),
    ] {
        let run = lifescope().current_dir(&folder).arg("render").args(arguments.split(' ')).assert().code(status);
        let message = String::from_utf8_lossy(&run.get_output().stderr);
        assert!(message.contains(cause), "{arguments}: {message}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

/// Renders a pattern's text, ten pixels to a cell, with the cell (2, 0) in the middle.
fn png_of(text: &str, arguments: &str) -> Image {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pattern.rle");
    fs::write(&path, format!("#CXRLE Pos=0,0\n{text}")).unwrap();
    png(format!("{} --size 50x50 --zoom 10 --center 2,0 --no-grid {arguments}", path.display()).trim())
}

#[test]
fn every_state_of_a_history_file_is_drawn_in_a_colour_of_its_own() {
    for theme in ["dark", "light", "high-contrast"] {
        let image = png_of("x = 5, y = 1, rule = LifeHistory\nABCDE!", &format!("--theme {theme}"));
        let colors: std::collections::BTreeSet<_> = (0..5).map(|x| image.at(10 * x + 5, 25)).collect();
        assert!(colors.len() == 5 && !colors.contains(&image.at(0, 0)), "{theme}: {colors:?}");
    }
}

#[test]
fn among_hexagons_a_row_lies_half_a_cell_left_of_the_one_above() {
    let text = "x = 3, y = 3, rule = B2/S34H\n2bo2$2bo!";
    let [squares, hexagons] = ["", "--hexagons"].map(|flag| png_of(text, flag));
    let lit = |image: &Image| [(25, 25), (25, 44), (15, 42)].map(|(x, y)| is_bright(image.at(x, y)));
    assert_eq!([lit(&squares), lit(&hexagons)], [[true, true, false], [true, false, true]]);
}

#[test]
fn a_gif_of_states_has_the_pixels_of_its_pngs() {
    let view = "soup:40x40:1 --rule 345/2/9 --size 90x70 --zoom 1.7 --center 20,20";
    let frames = gif(&format!("{view} --frames 2 --step 6"));
    assert!(frames[1] == png(&format!("{view} --gens 6")));
    assert!(frames[1].count(|[red, green, blue, _]| red > 240 && green > 60 && blue < 40) > 50, "no dying cells");
}
