//! A chart as an SVG or PNG file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::chart::{Chart, ChartAxis, Curve};
use super::results::Results;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::platform::storage;

const WIDTH: i32 = 1000;
const HEIGHT: i32 = 580;
const LEGEND_WIDTH: i32 = 310;
/// Plotters has whole pixels and hard edges, so everything is drawn this many times too large and then shrunk.
const SCALE: i32 = 3;
const FONT: &str = "sans-serif";

const BACKGROUND: RGBColor = RGBColor(0x12, 0x16, 0x1d);
const GRID: RGBColor = RGBColor(0x29, 0x30, 0x3b);
const FAINT: RGBColor = RGBColor(0x9b, 0xa5, 0xb4);
const TEXT: RGBColor = RGBColor(0xec, 0xef, 0xf4);
/// The dark theme's colours, mostly from Okabe and Ito's colour-blind-safe set. No reading depends on colour alone:
/// each curve ends in its number in the legend.
const SERIES: [u32; 11] =
    [0xee6677, 0xe69f00, 0xf0e442, 0x2fbf95, 0x56b4e9, 0xcc79a7, 0xffffff, 0x8c8cff, 0xbbcc33, 0xd9772e, 0x9aa5b8];

/// A file's name that is known to end in a format that can be written.
#[derive(Clone, Debug)]
pub(crate) struct PlotFile {
    path: PathBuf,
    is_svg: bool,
}

impl PlotFile {
    pub(crate) fn new(path: PathBuf) -> Result<Self> {
        match path.extension().and_then(|ending| ending.to_str()).map(str::to_ascii_lowercase).as_deref() {
            Some("svg") => Ok(Self { path, is_svg: true }),
            Some("png") => Ok(Self { path, is_svg: false }),
            _ => Err(Error::invalid("a plot's name must end in .svg or .png")),
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn save(&self, results: &Results) -> Result<()> {
        plotters::style::register_font(FONT, FontStyle::Normal, epaint_default_fonts::UBUNTU_LIGHT)
            .map_err(|_| Error::invalid("the built-in font cannot be read"))?;
        let write = if self.is_svg { write_svg } else { write_png };
        storage::write_atomically(&self.path, |out| write(results, out))
    }
}

const DRAWN_SIZE: (u32, u32) = ((WIDTH * SCALE) as u32, (HEIGHT * SCALE) as u32);

fn write_svg(results: &Results, out: &mut dyn Write) -> Result<()> {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, DRAWN_SIZE).into_drawing_area();
    draw(Page { area, text_drop: 0 }, results).map_err(io::Error::other)?;
    let size = |scale| format!(r#"width="{}" height="{}""#, WIDTH * scale, HEIGHT * scale);
    Ok(out.write_all(svg.replacen(&size(SCALE), &size(1), 1).as_bytes())?)
}

fn write_png(results: &Results, out: &mut dyn Write) -> Result<()> {
    let mut large = vec![0; DRAWN_SIZE.0 as usize * DRAWN_SIZE.1 as usize * 3];
    let area = BitMapBackend::with_buffer(&mut large, DRAWN_SIZE).into_drawing_area();
    draw(Page { area, text_drop: 2 * SCALE }, results).map_err(io::Error::other)?;
    let mut encoder = png::Encoder::new(out, DRAWN_SIZE.0 / 2, DRAWN_SIZE.1 / 2);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header().map_err(io::Error::other)?;
    writer.write_image_data(&halved(&large, DRAWN_SIZE.0 as usize)).map_err(io::Error::other)?;
    Ok(writer.finish().map_err(io::Error::other)?)
}

/// An RGB image at half its width and height, each pixel the mean of four.
fn halved(image: &[u8], width: usize) -> Vec<u8> {
    let (pixels, _) = image.as_chunks::<3>();
    let mut halved = Vec::with_capacity(image.len() / 4);
    for two_rows in pixels.chunks(2 * width) {
        let (upper, lower) = two_rows.split_at(width);
        for (upper, lower) in upper.chunks(2).zip(lower.chunks(2)) {
            for channel in 0..3 {
                let mean = |pair: &[[u8; 3]]| pair[0][channel].midpoint(pair[1][channel]);
                halved.push(mean(upper).midpoint(mean(lower)));
            }
        }
    }
    halved
}

type Drawn<B> = std::result::Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

struct Page<B: DrawingBackend> {
    area: DrawingArea<B, Shift>,
    /// The bitmap backend centres text a little too high.
    text_drop: i32,
}

impl<B: DrawingBackend> Page<B> {
    fn write(&self, label: &str, size: i32, color: RGBColor, anchor: HPos, (x, y): (i32, i32)) -> Drawn<B> {
        let style = (FONT, size * SCALE).into_font().color(&color).pos(Pos::new(anchor, VPos::Center));
        self.area.draw_text(label, &style, (x, y + self.text_drop))
    }
}

fn draw<B: DrawingBackend>(page: Page<B>, results: &Results) -> Drawn<B> {
    let chart = Chart::new(results);
    page.area.fill(&BACKGROUND)?;
    page.write(&shortened(&results.subject, 70), 25, TEXT, HPos::Left, at(24, 28))?;
    page.write(&format!("Lifescope: {}", results.task()), 17, FAINT, HPos::Left, at(24, 54))?;

    let mut plot = ChartBuilder::on(&page.area)
        .margin_top(86 * SCALE)
        .margin_right((LEGEND_WIDTH + 34) * SCALE)
        .margin_left(14 * SCALE)
        .margin_bottom(14 * SCALE)
        .x_label_area_size(46 * SCALE)
        .y_label_area_size(82 * SCALE)
        .build_cartesian_2d(chart.seconds.range.clone(), chart.generations.range.clone())?;
    // A logarithmic axis is labelled only at whole powers.
    let labels = |axis: &ChartAxis| if axis.is_log { (axis.span() + 1.0).min(11.0) as usize } else { 8 };
    let title =
        |name: &str, axis: &ChartAxis| if axis.is_log { format!("{name} (logarithmic)") } else { name.to_owned() };
    plot.configure_mesh()
        .max_light_lines(0)
        .bold_line_style(GRID.stroke_width(SCALE as u32))
        .axis_style(TRANSPARENT)
        .set_all_tick_mark_size(4 * SCALE)
        .label_style((FONT, 16 * SCALE, &FAINT))
        .x_labels(labels(&chart.seconds))
        .y_labels(labels(&chart.generations))
        .x_label_formatter(&|&position| chart.seconds.label(position))
        .y_label_formatter(&|&position| chart.generations.label(position))
        .x_desc(title("seconds", &chart.seconds))
        .y_desc(title("generations", &chart.generations))
        .draw()?;

    let pixels = |points: &[[f64; 2]]| Vec::from_iter(points.iter().map(|&[x, y]| plot.backend_coord(&(x, y))));
    for curve in chart.curves.iter().rev() {
        draw_line(&page, curve, pixels(&curve.solid), pixels(&curve.dotted))?;
    }
    let mut badges: Vec<(i32, i32)> = Vec::new();
    for curve in &chart.curves {
        if let Some(&[x, y]) = curve.dotted.last().or(curve.solid.last()) {
            let mut end = plot.backend_coord(&(x, y));
            while badges.iter().any(|other| (other.0 - end.0).abs().max((other.1 - end.1).abs()) < 17 * SCALE) {
                end.0 += SCALE;
            }
            badges.push(end);
            draw_badge(&page, curve, end)?;
        }
    }
    draw_legend(&page, &chart, results)?;
    page.area.present()
}

fn draw_legend<B: DrawingBackend>(page: &Page<B>, chart: &Chart<'_>, results: &Results) -> Drawn<B> {
    let left = WIDTH - LEGEND_WIDTH + 30;
    let spacing = (480 / chart.curves.len().max(1) as i32).min(52);
    for (row, curve) in (0..).zip(&chart.curves) {
        let y = 96 + row * spacing;
        draw_badge(page, curve, at(left, y))?;
        page.write(curve.run.engine.name, 18, TEXT, HPos::Left, at(left + 18, y))?;
        page.write(&results.score(curve.run), 16, TEXT, HPos::Right, at(WIDTH - 16, y))?;
        let remarks = shortened(&results.remarks(curve.run).join("; "), 44);
        page.write(&remarks, 14, FAINT, HPos::Left, at(left + 18, y + 18))?;
    }
    Ok(())
}

fn draw_line<B: DrawingBackend>(
    page: &Page<B>,
    curve: &Curve<'_>,
    solid: Vec<(i32, i32)>,
    dotted: Vec<(i32, i32)>,
) -> Drawn<B> {
    let color = color(curve);
    // Piece by piece, since plotters draws spikes at a thick line's sharp bends.
    for piece in solid.windows(2) {
        page.area.draw(&PathElement::new(piece, color.stroke_width(2 * SCALE as u32)))?;
    }
    let mut to_next_dot = 0.0;
    for piece in dotted.windows(2) {
        let [from, to] = [piece[0], piece[1]].map(|(x, y)| glam::ivec2(x, y).as_vec2());
        while to_next_dot < from.distance(to) {
            let dot = from.move_towards(to, to_next_dot).round().as_ivec2();
            page.area.draw(&Circle::new((dot.x, dot.y), 3 * SCALE / 2, color.filled()))?;
            to_next_dot += 7.0 * SCALE as f32;
        }
        to_next_dot -= from.distance(to);
    }
    Ok(())
}

/// A ring with the engine's place, or a cross if it did not finish.
fn draw_badge<B: DrawingBackend>(page: &Page<B>, curve: &Curve<'_>, center: (i32, i32)) -> Drawn<B> {
    page.area.draw(&Circle::new(center, 9 * SCALE, color(curve).filled()))?;
    page.area.draw(&Circle::new(center, 15 * SCALE / 2, BACKGROUND.filled()))?;
    let label = curve.place.map_or("×".to_owned(), |place| place.to_string());
    page.write(&label, 13, TEXT, HPos::Center, center)
}

fn color(curve: &Curve<'_>) -> RGBColor {
    let [_, red, green, blue] = SERIES[curve.series % SERIES.len()].to_be_bytes();
    RGBColor(red, green, blue)
}

/// A position in the finished picture, as drawn.
fn at(x: i32, y: i32) -> (i32, i32) {
    (x * SCALE, y * SCALE)
}

/// At most `most` characters, all of which XML allows.
fn shortened(label: &str, most: usize) -> String {
    let label = text::printable(label).replace(['\u{fffe}', '\u{ffff}'], "");
    if label.chars().count() <= most { label } else { label.chars().take(most - 1).chain(['…']).collect() }
}
