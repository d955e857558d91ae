//! Running a pattern and drawing it, as one picture or as the frames of a GIF.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use num_bigint::BigUint;

use super::animation::{Animation, FramePlan};
use super::framing::Framing;
use super::legend::legend;
use super::progress::ExportProgress;
use super::run::{ExportRun, ExportRunSetup};
use crate::analysis::{self, Motion};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::geometry::Rect;
use crate::base::{limits, number};
use crate::engine::{EngineKind, Options, Universe};
use crate::pattern::Pattern;
use crate::platform::control::Control;
use crate::platform::device::Gpu;
use crate::platform::storage;
use crate::render::{
    Appearance, Camera, GifWriter, Legend, Offscreen, PictureCells, Shading, ShadingByRegion, StatePalette,
};

/// A picture with ages depends on this many steps before it.
const AGED_STEPS: u32 = Shading::FADE_GENERATIONS + 1;
/// What cannot be drawn in strips may take this much memory even in a smaller budget.
const LEAST_PICTURE_BYTES: u64 = 64 << 20;

/// What to picture, and how.
pub(crate) struct ImageSpec {
    pub pattern: Pattern,
    pub engine: &'static EngineKind,
    /// Its memory is for all the engines that the export runs.
    pub options: Options,
    /// Generations to run before the first picture.
    pub skip: BigUint,
    pub framing: Framing,
    pub look: Appearance,
    pub legend: bool,
    /// The display scale.
    pub scale: f32,
}

/// An export in progress, good for one file.
pub(crate) struct Exporter<'a> {
    spec: &'a ImageSpec,
    gpu: Gpu,
    palette: Arc<StatePalette>,
    control: &'a Control,
    run: ExportRun<'a>,
    /// The generation of the first picture.
    first_shown: BigUint,
    /// The last of the skipped generations are shaded step by step, to give the first picture its ages.
    lead_in: BigUint,
}

impl ImageSpec {
    /// Runs the pattern up to the first generation that the export needs to see. Frames are `step` generations apart.
    pub(crate) fn start<'a>(
        &'a self,
        gpu: &Gpu,
        step: &BigUint,
        control: &'a Control,
        report: &'a mut dyn FnMut(ExportProgress),
    ) -> Result<Exporter<'a>> {
        let first_shown = &self.pattern.generation + &self.skip;
        limits::check_generation(&first_shown)?;
        let lead_in = if self.look.ages { self.skip.clone().min(step * AGED_STEPS) } else { BigUint::ZERO };
        let setup = ExportRunSetup {
            pattern: &self.pattern,
            engine: self.engine,
            options: &self.options,
            overlay: self.look.overlay,
            first_generation: &first_shown - &lead_in,
        };
        let mut run = ExportRun::new(setup, control, report);
        run.universe()?;
        let palette = Arc::new(StatePalette::new(&self.pattern.rule));
        Ok(Exporter { spec: self, gpu: gpu.clone(), palette, control, run, first_shown, lead_in })
    }
}

impl Exporter<'_> {
    pub(crate) fn save_png(&mut self, path: &Path) -> Result<()> {
        let camera = self.first_camera(&FramePlan::single_picture())?;
        let shading = self.first_shading(&1u8.into(), &camera)?;
        let legend = self.legend()?;
        let control = self.control;
        let mut screen = Offscreen::new(&self.gpu, self.spec.look, self.spec.scale)?;
        let picture = screen.strips(self.cells(shading.as_ref(), &camera)?, &camera, legend.as_ref(), control)?;
        storage::write_atomically(path, |out| picture.write_png(out))
    }

    pub(crate) fn save_gif(&mut self, animation: &Animation, path: &Path) -> Result<()> {
        let motion = match animation.longest_period_sought(self.spec.look.ages) {
            Some(longest_period) => self.find_motion(longest_period)?,
            None => animation.motion,
        };
        // A search that was stopped finds no motion, which must not be blamed on the pattern.
        self.control.check()?;
        let mut plan = animation.plan(motion)?;
        limits::check_generation(&(&self.first_shown + &plan.step * plan.frames))?;
        let camera = self.first_camera(&plan)?;
        if animation.seamless {
            plan.close_loop_at(camera.level());
        }

        // Every tenth line would jump back when the animation starts again.
        let major_lines = self.spec.look.major_lines && plan.followed.is_none();
        let look = Appearance { major_lines, ..self.spec.look };
        let screen = Offscreen::new(&self.gpu, look, self.spec.scale)?;
        storage::write_atomically(path, |out| self.write_frames(out, screen, &plan, &camera, animation))
    }

    /// The universe at the last generation that was drawn.
    pub(crate) fn universe(&mut self) -> Result<&mut Universe> {
        self.run.universe()
    }

    fn write_frames(
        &mut self,
        out: &mut dyn Write,
        mut screen: Offscreen,
        plan: &FramePlan,
        first_camera: &Camera,
        animation: &Animation,
    ) -> Result<()> {
        // Trails and marks come from earlier generations, so a loop is run through before it is recorded. A given
        // number of frames keeps the engine's first marks, which show its caches filling.
        let shows_history = self.spec.look.ages || (self.spec.look.overlay && animation.seamless);
        let unrecorded =
            if plan.looped.is_some() && shows_history { AGED_STEPS.next_multiple_of(plan.frames) } else { 0 };
        let total = unrecorded + plan.frames;

        let mut gif = GifWriter::new(out, first_camera.size(), animation.frames_per_second)?;
        let mut shading = self.first_shading(&plan.step, first_camera)?;
        for frame in 0..total {
            self.control.check()?;
            let mut camera = first_camera.clone();
            if let Some(motion) = plan.followed {
                let drift = motion.drift(&BigUint::ZERO, &(&plan.step * frame));
                camera.travel(&drift.cells, drift.fraction.into());
            }
            if frame > 0 {
                shading = self.next_shading(shading.as_ref(), &plan.step, &camera)?;
            }
            if frame >= unrecorded {
                let legend = self.legend()?;
                let control = self.control;
                let most_bytes = self.most_picture_bytes();
                let cells = self.cells(shading.as_ref(), &camera)?;
                gif.add(screen.strips(cells, &camera, legend.as_ref(), control)?, most_bytes)?;
            }
            self.run.report(ExportProgress::Drawing { done: frame + 1, of: total });
        }
        gif.finish()
    }

    fn legend(&mut self) -> Result<Option<Legend>> {
        if !self.spec.legend || !self.spec.look.overlay {
            return Ok(None);
        }
        let universe = self.run.universe()?;
        Ok(Some(legend(universe.kind(), &universe.stats())))
    }

    /// Steps through the lead-in, as later frames are stepped to.
    fn first_shading(&mut self, step: &BigUint, camera: &Camera) -> Result<Option<Shading>> {
        let mut shading = self.shading(None, camera)?;
        let mut left = self.lead_in.clone();
        while left != BigUint::ZERO {
            // Only the first can be short of a step.
            let generations = (&left - 1u8) % step + 1u8;
            shading = self.next_shading(shading.as_ref(), &generations, camera)?;
            left -= generations;
        }
        Ok(shading)
    }

    fn next_shading(
        &mut self,
        earlier: Option<&Shading>,
        generations: &BigUint,
        camera: &Camera,
    ) -> Result<Option<Shading>> {
        let universe = self.run.universe()?;
        let target = universe.generation() + generations;
        universe.run_to(&target, self.control, |_| {})?;
        self.shading(earlier, camera)
    }

    /// The present generation, or `None` if it can be shaded a region at a time and is large enough for that to matter.
    fn shading(&mut self, earlier: Option<&Shading>, camera: &Camera) -> Result<Option<Shading>> {
        let look = self.spec.look;
        if Offscreen::is_large(camera) && !look.ages && !look.overlay {
            return Ok(None);
        }
        let frame = self.run.universe()?.view(&camera.request(look.overlay))?;
        // Each shading is made while the one before it is still held.
        let needed = 2 * Shading::bytes_for(&frame);
        if needed > self.most_picture_bytes() {
            let cause = format!(
                "with ages or the overlay, the cells in this picture need {} of memory; use a smaller size or a \
                 larger --memory",
                number::bytes(needed)
            );
            return Err(Error::new(ErrorKind::OutOfMemory, cause));
        }
        let shading = Shading::with_states(&frame, &self.palette);
        Ok(Some(match earlier {
            Some(earlier) if look.ages => shading.after(earlier, true),
            _ => shading,
        }))
    }

    fn cells<'b>(&'b mut self, shading: Option<&'b Shading>, camera: &Camera) -> Result<PictureCells<'b>> {
        if let Some(shading) = shading {
            return Ok(PictureCells::Whole(shading));
        }
        let universe = self.run.universe()?;
        Ok(PictureCells::ByRegion(ShadingByRegion::new(camera, Arc::clone(&self.palette), |request| {
            universe.view(request)
        })?))
    }

    fn most_picture_bytes(&self) -> u64 {
        self.spec.options.memory.max(LEAST_PICTURE_BYTES)
    }

    /// The motion of the first picture's cells, if they repeat.
    fn find_motion(&mut self, longest_period: u64) -> Result<Option<Motion>> {
        self.run.look_ahead(|cells, options| {
            let mut universe = Universe::start(cells, self.spec.engine, options)?;
            universe.run_to(&self.first_shown, self.control, |_| {})?;
            let first = universe.pattern()?;
            // The search starts an engine of its own, with the same memory.
            drop(universe);
            analysis::motion(&first, longest_period, options, self.control)
        })
    }

    fn first_camera(&mut self, plan: &FramePlan) -> Result<Camera> {
        let bounds = if self.spec.framing.needs_bounds() { self.bounds_of_frames(plan)? } else { None };
        Ok(self.spec.framing.camera(bounds, &self.spec.pattern.rule))
    }

    /// Around the live cells of every frame, as a camera that follows them sees them.
    fn bounds_of_frames(&mut self, plan: &FramePlan) -> Result<Option<Rect>> {
        if plan.frames == 1 && self.lead_in == BigUint::ZERO {
            return self.run.universe()?.bounds();
        }
        self.run.look_ahead(|cells, options| {
            let mut universe = Universe::start(cells, self.spec.engine, options)?;
            let mut all: Option<Rect> = None;
            for frame in 0..plan.frames {
                self.control.check()?;
                let elapsed = &plan.step * frame;
                universe.run_to(&(&self.first_shown + &elapsed), self.control, |_| {})?;
                let Some(mut bounds) = universe.bounds()? else { continue };
                if let Some(motion) = plan.followed {
                    bounds = bounds.moved(&motion.drift(&elapsed, &BigUint::ZERO).cells);
                }
                all = Some(match all {
                    Some(earlier) => earlier.union(&bounds),
                    None => bounds,
                });
            }
            Ok(all)
        })
    }
}
