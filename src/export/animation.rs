//! Which generations an animation shows.

use num_bigint::BigUint;
use num_integer::Integer;

use crate::analysis::Motion;
use crate::base::error::{Error, Result};
use crate::base::{limits, number};

/// The longest period that is looked for.
const LONGEST_PERIOD: u64 = 4096;

/// How an animation goes on from its first picture.
pub(crate) struct Animation {
    /// The number of frames, unless `seamless` finds a loop.
    pub frames: Option<u32>,
    pub seamless: bool,
    /// Generations from one frame to the next.
    pub step: BigUint,
    pub frames_per_second: u32,
    /// Whether the camera travels with a spaceship. A seamless loop always does.
    pub follow: bool,
    /// The motion to follow, if it is already known.
    pub motion: Option<Motion>,
}

/// The frames to draw, once the pattern's motion is known.
pub(super) struct FramePlan {
    pub frames: u32,
    /// Generations from one frame to the next.
    pub step: BigUint,
    /// The motion that the camera travels with.
    pub followed: Option<Motion>,
    /// The motion of which the frames are a seamless loop.
    pub looped: Option<Motion>,
}

impl Animation {
    pub(crate) const USUAL_RATE: u32 = 10;

    /// How far to look for the pattern's motion, if it is needed and not known.
    pub(super) fn longest_period_sought(&self, has_ages: bool) -> Option<u64> {
        if self.motion.is_some() {
            return None;
        }
        if self.follow || self.seamless {
            return Some(LONGEST_PERIOD);
        }
        // If the frames happen to be a loop, the first needs the trails that the last leaves.
        let frames = self.frames.filter(|&frames| has_ages && frames > 1)?;
        Some(number::saturating_u64(&(&self.step * frames)).min(LONGEST_PERIOD))
    }

    /// `motion` is `None` if the pattern was not seen to repeat.
    pub(super) fn plan(&self, motion: Option<Motion>) -> Result<FramePlan> {
        let step = self.step.clone();
        let spaceship = motion.filter(|motion| motion.moves());
        if self.seamless
            && let Some(motion) = motion
            && let Some(frames) = loop_frames(motion, &step, 0)
        {
            return Ok(FramePlan { frames, step, followed: spaceship, looped: Some(motion) });
        }
        if self.follow && (motion.is_none() || self.frames.is_none()) {
            return Err(does_not_repeat("there is no spaceship to follow"));
        }
        let Some(frames) = self.frames else { return Err(does_not_repeat("give the number of frames (--frames)")) };
        let followed = spaceship.filter(|_| self.follow);
        let stays_in_view = followed.is_some() || spaceship.is_none();
        let looped = motion.filter(|motion| stays_in_view && &step * frames % motion.period == BigUint::ZERO);
        Ok(FramePlan { frames, step, followed, looped })
    }
}

impl FramePlan {
    pub(super) fn single_picture() -> Self {
        Self { frames: 1, step: BigUint::ZERO, followed: None, looped: None }
    }

    /// Lengthens a loop so that it is seamless at a camera's level too, if that is within the limit on frames.
    pub(super) fn close_loop_at(&mut self, level: u32) {
        if let Some(motion) = self.looped
            && let Some(frames) = loop_frames(motion, &self.step, level)
        {
            self.frames = frames;
        }
    }
}

fn does_not_repeat(advice: &str) -> Error {
    Error::invalid(format!("the pattern does not repeat within {LONGEST_PERIOD} generations, so {advice}"))
}

/// The fewest frames after which the picture repeats, if they are within the limit. Zoomed out, a spaceship must
/// also have crossed a whole number of texels, which are 2^level cells wide.
fn loop_frames(motion: Motion, step: &BigUint, level: u32) -> Option<u32> {
    let mut generations = BigUint::from(motion.period);
    if motion.moves() {
        let periods_log2 = level.saturating_sub((motion.dx | motion.dy).trailing_zeros());
        generations *= 1u64.checked_shl(periods_log2)?;
    }
    let frames = u32::try_from(&generations / generations.gcd(step)).ok()?;
    (frames <= limits::GIF_FRAMES).then_some(frames)
}
