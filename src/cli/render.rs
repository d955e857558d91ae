//! `lifescope render`: the window's canvas as a PNG or a GIF.

use std::path::PathBuf;

use num_bigint::{BigInt, BigUint};

use super::options::{CommonArgs, EngineArg, PATTERN_HELP};
use crate::base::error::{Error, Result};
use crate::base::geometry::Point;
use crate::base::{limits, number};

const MOST_PIXELS_A_CELL: f64 = 1024.0;

#[derive(clap::Args)]
pub(super) struct Args {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    /// The picture to write: a .png, or a .gif for an animation
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Advance N generations first, such as 1000, 1e6 or 2^100
    #[arg(long, value_name = "N", default_value = "0", value_parser = number::parse_count)]
    gens: BigUint,
    /// The size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: [u32; 2],
    /// The scale, such as 8, 0.25, 1/4 or 2^-100 [default: fitted]
    #[arg(long, value_name = "PIXELS_PER_CELL", value_parser = parse_zoom)]
    zoom: Option<f64>,
    /// The cell in the middle [default: the pattern's middle]
    #[arg(long, value_name = "X,Y", value_parser = parse_center, allow_hyphen_values = true)]
    center: Option<Point>,
    /// Show what the engine did in its last step
    #[arg(long)]
    overlay: bool,
    /// Leave the overlay's legend out of the picture
    #[arg(long)]
    no_legend: bool,
    /// Leave out the grid lines
    #[arg(long)]
    no_grid: bool,
    /// Draw plain colours in place of the rule's icons
    #[arg(long)]
    no_icons: bool,
    /// Draw a hexagonal rule's cells as hexagons
    #[arg(long)]
    hexagons: bool,
    /// Colour cells by age, with fading trails
    #[arg(long)]
    ages: bool,
    /// The colours
    #[arg(long, value_name = "NAME", default_value = "dark", value_parser = ["dark", "light", "high-contrast"])]
    theme: String,
    /// The number of frames [default: one seamless loop]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::GIF_FRAMES)), help_heading = "Animation")]
    frames: Option<u32>,
    /// Generations from one frame to the next [default: 1]
    #[arg(long, value_name = "N", value_parser = parse_step, help_heading = "Animation")]
    step: Option<BigUint>,
    /// Frames a second [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=50), help_heading = "Animation")]
    fps: Option<u32>,
    /// Move the camera with a spaceship
    #[arg(long, help_heading = "Animation")]
    follow: bool,
    #[command(flatten)]
    engine: EngineArg,
    #[command(flatten)]
    common: CommonArgs,
}

#[cfg(not(feature = "graphics"))]
pub(super) fn execute(_args: Args) -> Result<()> {
    Err(super::window::needs_graphics("render"))
}

#[cfg(feature = "graphics")]
pub(super) fn execute(args: Args) -> Result<()> {
    use super::console;
    use crate::export::{Animation, ExportProgress, Framing, ImageSpec};
    use crate::platform::device::Gpu;
    use crate::render::{Appearance, Theme};
    use crate::rule::CellShape;

    let is_gif = args.is_gif().unwrap_or_else(|usage| console::exit_with_usage_error(usage));
    console::check_output(&args.output, &args.pattern)?;
    let theme = match args.theme.as_str() {
        "light" => Theme::Light,
        "high-contrast" => Theme::HighContrast,
        _ => Theme::Dark,
    };
    let pattern = super::load::pattern_with_all_states(&args.pattern, &args.common)?.pattern;
    let shape = if args.hexagons { pattern.rule.shape() } else { CellShape::Square };
    if args.hexagons && shape == CellShape::Square {
        console::warn(format_args!("{} is not a hexagonal rule, so its cells are drawn as squares", pattern.rule));
    }
    let spec = ImageSpec {
        pattern,
        engine: args.engine.kind(),
        options: args.common.options(),
        skip: args.gens,
        framing: Framing::Fitted { size: args.size.into(), zoom: args.zoom, center: args.center, shape },
        look: Appearance {
            theme,
            grid: !args.no_grid,
            major_lines: true,
            ages: args.ages,
            icons: !args.no_icons,
            overlay: args.overlay,
        },
        legend: !args.no_legend,
        scale: 1.0,
    };
    let gpu = Gpu::windowless()?;
    let control = console::interrupt();
    let progress = super::progress::ProgressDisplay::new();
    let mut report = |stage: ExportProgress| progress.set(stage.share(), || stage.to_string());
    let step = args.step.unwrap_or(BigUint::from(1u8));
    let mut exporter = spec.start(&gpu, &step, &control, &mut report)?;
    if is_gif {
        let animation = Animation {
            frames: args.frames,
            seamless: args.frames.is_none(),
            step,
            frames_per_second: args.fps.unwrap_or(Animation::USUAL_RATE),
            follow: args.follow,
            motion: None,
        };
        exporter.save_gif(&animation, &args.output)?;
    } else {
        exporter.save_png(&args.output)?;
    }
    progress.clear();

    let universe = exporter.universe()?;
    console::warn_if_clipped(universe);
    if args.overlay {
        let legend = crate::export::legend(universe.kind(), &universe.stats());
        let figures: Vec<_> = legend.figures.iter().map(|(label, value)| format!("{label} {value}")).collect();
        console::tell(format_args!("{}: {}", legend.title, figures.join(", ")));
    }
    Ok(())
}

#[cfg(feature = "graphics")]
impl Args {
    /// The error is a message about wrong usage.
    fn is_gif(&self) -> Result<bool, &'static str> {
        let is_animated = self.frames.is_some() || self.step.is_some() || self.fps.is_some() || self.follow;
        let ending = self.output.extension().map(|ending| ending.to_string_lossy().to_ascii_lowercase());
        match ending.as_deref() {
            Some("gif") => Ok(true),
            Some("png") if is_animated => {
                Err("--frames, --step, --fps and --follow make a GIF: end the output in .gif")
            }
            Some("png") => Ok(false),
            // Such as /dev/stdout.
            None => Ok(is_animated),
            Some(_) => Err("the output must end in .png or .gif"),
        }
    }
}

fn parse_size(text: &str) -> Result<[u32; 2]> {
    let (width, height) = number::parse_size(text)?;
    if width.max(height) > limits::IMAGE_SIDE.into() {
        return Err(Error::limit(format!(
            "a picture's side is at most {} pixels",
            number::grouped(limits::IMAGE_SIDE)
        )));
    }
    Ok([width as u32, height as u32])
}

/// The base-2 logarithm of the pixels a cell, since the smallest scales are too small for a float.
fn parse_zoom(text: &str) -> Result<f64> {
    let number = |text: &str| text.trim().parse::<f64>().unwrap_or(f64::NAN);
    let zoom = if let Some(exponent) = text.strip_prefix("2^") {
        number(exponent)
    } else if let Some((pixels, cells)) = text.split_once('/') {
        (number(pixels) / number(cells)).log2()
    } else {
        number(text).log2()
    };
    if !(-f64::from(limits::TREE_LEVEL)..=MOST_PIXELS_A_CELL.log2()).contains(&zoom) {
        let least = limits::TREE_LEVEL;
        return Err(Error::invalid(format!(
            "'{text}' is not a scale from 2^-{least} to {MOST_PIXELS_A_CELL}, such as 8 or 0.25"
        )));
    }
    Ok(zoom)
}

fn parse_center(text: &str) -> Result<Point> {
    // A count may have commas in it, but not here.
    if let [x, y] = text.split(',').collect::<Vec<_>>()[..]
        && let Ok(x) = parse_coordinate(x)
        && let Ok(y) = parse_coordinate(y)
    {
        return Ok(Point { x, y });
    }
    Err(Error::invalid(format!("'{text}' is not a cell such as 120,-45")))
}

fn parse_coordinate(text: &str) -> Result<BigInt> {
    match text.trim().strip_prefix('-') {
        Some(digits) => Ok(-BigInt::from(number::parse_count(digits)?)),
        None => Ok(number::parse_count(text)?.into()),
    }
}

fn parse_step(text: &str) -> Result<BigUint> {
    let step = number::parse_count(text)?;
    if step == BigUint::ZERO { Err(Error::invalid("a step is at least one generation")) } else { Ok(step) }
}
