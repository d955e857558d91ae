//! Pictures of patterns, drawn without a graphics device.

use num_bigint::BigUint;
use num_integer::Integer;

use crate::analysis::{self, Motion};
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::base::limits;
use crate::engine::{Options, Universe};
use crate::pattern::{Cells, Pattern};
use crate::platform::control::Control;
use crate::raster::Rasterizer;

/// The longest period that an animation is looped over, and the frames that it has if there is none.
const LONGEST_LOOP: u64 = 256;
const USUAL_FRAMES: u32 = 100;

/// A PNG of the whole pattern in the window's colours, at most `size` pixels across and down.
///
/// # Errors
/// If `size` is not from 16 to 16,384.
pub fn to_png(pattern: &Pattern, size: u32) -> Result<Vec<u8>, Error> {
    Rasterizer::new(pattern.bounds(), &pattern.rule, size)?.png(&pattern.cells)
}

/// A GIF of the pattern running, with `step` generations from one frame to the next, drawn as by [`to_png`].
///
/// Without a number of `frames`, a pattern with a period of up to 256 makes a seamless loop, which follows a
/// spaceship, and any other gets 100 frames.
///
/// # Errors
/// If `step` is 0, there are not 1 to 10,000 frames or 1 to 50 of them a second, `size` is out of range, the pattern
/// cannot be run that far, or `control` stops it.
pub fn to_gif(
    pattern: &Pattern,
    frames: Option<u32>,
    step: BigUint,
    frames_per_second: u32,
    size: u32,
    control: &Control,
) -> Result<Vec<u8>, Error> {
    if step == BigUint::ZERO {
        return Err(Error::invalid("the step must be at least one generation"));
    }
    if frames.is_some_and(|frames| !(1..=limits::GIF_FRAMES).contains(&frames)) {
        return Err(Error::limit("an animation has from 1 to 10,000 frames"));
    }
    let mut shown = GifFrames { pattern, frames: frames.unwrap_or(USUAL_FRAMES), step, followed: None, control };
    if frames.is_none()
        && let Some(motion) = analysis::motion(pattern, LONGEST_LOOP, &Options::default(), control)?
    {
        shown.loop_over(motion);
    }

    // The pattern runs twice, since the view must hold every frame, and all of them might not fit in memory.
    let mut bounds: Option<Rect> = None;
    for frame in shown.frames()? {
        bounds = bounds.into_iter().chain(frame?.bounds()).reduce(|a, b| a.union(&b));
    }
    let rasterizer = Rasterizer::new(bounds, &pattern.rule, size)?;
    rasterizer.gif(shown.frames()?, frames_per_second)
}

/// The generations that an animation shows.
struct GifFrames<'a> {
    pattern: &'a Pattern,
    frames: u32,
    step: BigUint,
    /// The motion that is taken out, so that a spaceship stays in view.
    followed: Option<Motion>,
    control: &'a Control,
}

impl GifFrames<'_> {
    fn loop_over(&mut self, motion: Motion) {
        let period = BigUint::from(motion.period);
        self.frames = u32::try_from(&period / period.gcd(&self.step)).unwrap_or(self.frames);
        self.followed = Some(motion);
    }

    fn frames(&self) -> Result<impl Iterator<Item = Result<Cells>>> {
        let mut universe = Universe::new(self.pattern)?;
        let first = &self.pattern.generation;
        Ok((0..self.frames).map(move |frame| {
            self.control.check()?;
            universe.advance_to(&(first + &self.step * frame), self.control)?;
            let cells = universe.pattern()?.cells;
            Ok(match self.followed {
                Some(motion) => cells.moved(&-&motion.drift(first, universe.generation()).cells),
                None => cells,
            })
        }))
    }
}
