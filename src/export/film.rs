//! Pictures and animations of a running pattern, for `render` and for the window's export.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use glam::UVec2;
use num_bigint::BigUint;
use num_integer::Integer;

use crate::analysis::{self, Motion};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::geometry::{Point, Rect};
use crate::base::{limits, number};
use crate::engine::{EngineKind, Options, Stats, Universe, registry};
use crate::pattern::Pattern;
use crate::platform::control::Control;
use crate::platform::device::Gpu;
use crate::platform::storage::write_atomically;
use crate::render::{Appearance, Camera, GifWriter, Legend, Offscreen, Picture, Shading};
use crate::rule::Rule;

/// The longest period that is looked for.
const LONGEST_PERIOD: u64 = 4096;
/// A fitted pattern's cells are no larger than this.
const FIT_PIXELS: f64 = 32.0;

/// Where the camera is.
#[derive(Clone, Debug)]
pub(crate) enum Framing {
    Fixed(Camera),
    /// Whatever is not given is chosen to show every frame whole. A cell is 2^zoom pixels across.
    Fitted {
        size: UVec2,
        zoom: Option<f64>,
        center: Option<Point>,
    },
}

/// What to picture, and how.
pub(crate) struct ImageSpec {
    pub pattern: Pattern,
    pub engine: &'static EngineKind,
    pub options: Options,
    /// Generations to run before the first picture.
    pub skip: BigUint,
    pub framing: Framing,
    pub look: Appearance,
    pub legend: bool,
    /// The display scale.
    pub scale: f32,
}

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

/// How far a film has got.
#[derive(Clone)]
pub(crate) enum ExportProgress {
    Running { done: BigUint, of: BigUint },
    Drawing { done: u32, of: u32 },
}

impl Animation {
    pub(crate) const USUAL_RATE: u32 = 10;
}

impl ExportProgress {
    pub(crate) fn share(&self) -> f64 {
        match self {
            Self::Running { done, of } => crate::base::number::saturating_u64(&(done * 1000u32 / of)) as f64 / 1000.0,
            Self::Drawing { done, of } => f64::from(*done) / f64::from(*of),
        }
    }
}

impl fmt::Display for ExportProgress {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Running { done, of } => write!(out, "{} of {} generations", number::short(done), number::short(of)),
            Self::Drawing { done, of } => write!(out, "frame {done} of {of}"),
        }
    }
}

/// A film in the making.
pub(crate) struct Exporter<'a> {
    film: &'a ImageSpec,
    control: &'a Control,
    report: &'a mut dyn FnMut(ExportProgress),
    pub universe: Universe,
    gpu: Gpu,
}

impl ImageSpec {
    pub(crate) fn start<'a>(
        &'a self,
        gpu: &Gpu,
        control: &'a Control,
        report: &'a mut dyn FnMut(ExportProgress),
    ) -> Result<Exporter<'a>> {
        limits::check_generation(&(&self.pattern.generation + &self.skip))?;
        let mut universe = Universe::start(&self.pattern, self.engine, &self.options)?;
        universe.set_overlay(self.look.overlay);
        Ok(Exporter { film: self, control, report, universe, gpu: gpu.clone() })
    }
}

impl Exporter<'_> {
    pub(crate) fn still(&mut self) -> Result<Picture> {
        let lead_in = self.lead_in()?;
        let camera = self.camera(&lead_in, 1, &BigUint::ZERO, None)?;
        let shading = self.approach(&lead_in, &camera)?;
        let legend = self.legend();
        Offscreen::new(&self.gpu, self.film.look, self.film.scale)?.draw(&shading, &camera, legend.as_ref())
    }

    pub(crate) fn save_gif(&mut self, reel: &Animation, path: &Path) -> Result<()> {
        let lead_in = self.lead_in()?;
        let motion = match reel.motion {
            None if reel.follow || reel.seamless => {
                let first = self.rehearsal(&lead_in)?.pattern()?;
                analysis::motion(&first, LONGEST_PERIOD, &self.film.options, self.control)?
            }
            known => known,
        };
        check(self.control)?;
        let looped = motion.filter(|_| reel.seamless).and_then(|motion| loop_frames(motion, &reel.step, 0));
        let Some(mut frames) = looped.or(reel.frames).filter(|_| motion.is_some() || !reel.follow) else {
            let advice = if reel.follow {
                "so there is no spaceship to follow"
            } else {
                "so give the number of frames (--frames)"
            };
            return Err(Error::invalid(format!(
                "the pattern does not repeat within {LONGEST_PERIOD} generations, {advice}"
            )));
        };
        limits::check_generation(&(self.universe.generation() + &lead_in + &reel.step * frames))?;
        let travel = motion.filter(|motion| motion.moves() && (reel.follow || looped.is_some()));
        let start = self.camera(&lead_in, frames, &reel.step, travel)?;
        let (mut look, mut unseen) = (self.film.look, 0);
        look.major_lines &= travel.is_none();
        if let Some(motion) = motion.filter(|_| looped.is_some()) {
            frames = loop_frames(motion, &reel.step, start.level()).unwrap_or(frames);
            // Trails and marks come from earlier generations, so whole loops are run first.
            if look.ages || look.overlay {
                unseen = (Shading::MEMORY as u32 + 1).next_multiple_of(frames);
            }
        }

        let mut screen = Offscreen::new(&self.gpu, look, self.film.scale)?;
        write_atomically(path, |out| {
            let mut gif = GifWriter::new(out, start.size(), reel.frames_per_second)?;
            let (mut shading, mut camera) = (self.approach(&lead_in, &start)?, start.clone());
            for frame in 0..unseen + frames {
                if frame > 0 {
                    camera.clone_from(&start);
                    if let Some(motion) = travel {
                        let drift = motion.drift(&BigUint::ZERO, &(&reel.step * frame));
                        camera.travel(&drift.cells, drift.fraction.into());
                    }
                    shading = self.step(&shading, &reel.step, &camera)?;
                }
                if frame >= unseen {
                    gif.add(screen.draw(&shading, &camera, self.legend().as_ref())?)?;
                }
                (self.report)(ExportProgress::Drawing { done: frame + 1, of: unseen + frames });
            }
            gif.finish()
        })
    }

    fn legend(&self) -> Option<Legend> {
        let is_shown = self.film.legend && self.film.look.overlay;
        is_shown.then(|| legend(self.universe.kind(), &self.universe.stats()))
    }

    /// Runs up to the first picture, or with ages to the few generations before it that it shows. Returns how many
    /// are left.
    fn lead_in(&mut self) -> Result<BigUint> {
        let left = self.film.skip.clone().min(if self.film.look.ages { Shading::MEMORY + 1 } else { 0 }.into());
        let target = self.universe.generation() + &self.film.skip - &left;
        while *self.universe.generation() < target {
            self.universe.advance_toward(&target, &self.control.within(Duration::from_millis(100)))?;
            check(self.control)?;
            (self.report)(ExportProgress::Running {
                done: self.universe.generation() - &self.film.pattern.generation,
                of: self.film.skip.clone(),
            });
        }
        Ok(left)
    }

    fn approach(&mut self, generations: &BigUint, camera: &Camera) -> Result<Shading> {
        let first = Shading::new(&self.universe.view(&camera.request(self.film.look.overlay))?);
        (0..crate::base::number::saturating_u64(generations))
            .try_fold(first, |shading, _| self.step(&shading, &1u8.into(), camera))
    }

    fn step(&mut self, earlier: &Shading, generations: &BigUint, camera: &Camera) -> Result<Shading> {
        advance(&mut self.universe, generations, self.control)?;
        let frame = self.universe.view(&camera.request(self.film.look.overlay))?;
        Ok(if self.film.look.ages { Shading::after(earlier, &frame, true) } else { Shading::new(&frame) })
    }

    /// A second universe, some generations on, in which to see what is coming.
    fn rehearsal(&mut self, generations: &BigUint) -> Result<Universe> {
        let mut universe = Universe::start(&self.universe.pattern()?, self.film.engine, &self.film.options)?;
        advance(&mut universe, generations, self.control).map(|()| universe)
    }

    /// The camera for the first of some frames, which comes after `lead_in` generations.
    fn camera(&mut self, lead_in: &BigUint, frames: u32, step: &BigUint, travel: Option<Motion>) -> Result<Camera> {
        let (size, zoom, center) = match &self.film.framing {
            Framing::Fixed(camera) => return Ok(camera.clone()),
            Framing::Fitted { size, zoom, center } => (*size, *zoom, center),
        };
        let mut seen = None;
        if frames == 1 && *lead_in == BigUint::ZERO {
            seen = self.universe.bounds()?;
        } else if zoom.is_none() || center.is_none() {
            let mut universe = self.rehearsal(lead_in)?;
            for frame in 0..frames {
                if frame > 0 {
                    advance(&mut universe, step, self.control)?;
                }
                let offset = travel.map(|ship| ship.drift(&(step * frame), &BigUint::ZERO).cells).unwrap_or_default();
                seen = Rect::around(seen.iter().chain(&universe.bounds()?.map(|bounds| bounds.moved(&offset))));
            }
        }
        let mut subject = fit_target(seen, &self.film.pattern.rule);
        if let Some(center) = center {
            let opposite = Rect::new(
                &center.x * 2 + 1 - subject.right(),
                &center.y * 2 + 1 - subject.bottom(),
                subject.width.clone(),
                subject.height.clone(),
            );
            subject = Rect::around([&subject, &opposite]).unwrap_or(subject);
        }
        Ok(match zoom {
            Some(zoom) => Camera::centered(&subject, zoom, size),
            None => Camera::fitted(&subject, size, FIT_PIXELS),
        })
    }
}

fn check(control: &Control) -> Result<()> {
    if control.should_stop() { Err(Error::new(ErrorKind::Interrupted, "interrupted")) } else { Ok(()) }
}

fn advance(universe: &mut Universe, generations: &BigUint, control: &Control) -> Result<()> {
    let target = universe.generation() + generations;
    while *universe.generation() < target {
        universe.advance_toward(&target, control)?;
        check(control)?;
    }
    Ok(())
}

/// The fewest frames after which the picture repeats, if they are within the limit. Zoomed out, a spaceship must
/// also have crossed a whole number of texels.
fn loop_frames(motion: Motion, step: &BigUint, level: u32) -> Option<u32> {
    let periods = 1u64.checked_shl(level.saturating_sub((motion.dx | motion.dy).trailing_zeros()))?;
    let generations = BigUint::from(motion.period) * if motion.moves() { periods } else { 1 };
    u32::try_from(&generations / generations.gcd(step)).ok().filter(|&frames| frames <= limits::GIF_FRAMES)
}

/// What "fit" shows: the live cells, with the whole of a bounded grid unless it would dwarf them.
pub(crate) fn fit_target(bounds: Option<Rect>, rule: &Rule) -> Rect {
    let grid = rule.grid().filter(|grid| grid.width > 0 && grid.height > 0).map(|grid| Rect::from(grid.area()));
    let extent = |rect: &Rect| (&rect.width).max(&rect.height).clone();
    match (bounds, grid) {
        (Some(bounds), Some(grid)) if extent(&grid) > extent(&bounds) * 4 + 200 => bounds,
        (bounds, grid) => grid.or(bounds).unwrap_or_else(|| Rect::new(-24, -16, 48, 32)),
    }
}

/// What the overlay's legend says of an engine.
pub(crate) fn legend(kind: &EngineKind, stats: &Stats) -> Legend {
    let working = stats.choice.and_then(|name| registry::find(name).ok());
    let figures = stats.figures.iter().map(|(label, figure)| (*label, figure.to_string()));
    Legend {
        title: working.map_or_else(|| kind.name.to_owned(), |working| format!("{} ({})", kind.name, working.name)),
        summary: working.unwrap_or(kind).summary,
        figures: figures.chain([("memory", number::bytes(stats.memory))]).collect(),
    }
}
