//! Running a pattern and drawing it, as one picture or as the frames of a GIF.

use std::io::Write;
use std::path::Path;

use num_bigint::BigUint;

use super::animation::{Animation, FramePlan, LONGEST_PERIOD};
use super::framing::Framing;
use super::legend::legend;
use super::picture::save_picture;
use super::progress::ExportProgress;
use super::run::{ExportRun, ExportRunSetup};
use crate::analysis::{self, Motion};
use crate::base::error::Result;
use crate::base::geometry::Rect;
use crate::base::limits;
use crate::engine::{EngineKind, Options, Universe};
use crate::pattern::Pattern;
use crate::platform::control::Control;
use crate::platform::device::Gpu;
use crate::platform::storage;
use crate::render::{Appearance, Camera, GifWriter, Legend, Offscreen, Shading};

/// A picture with ages depends on this many generations before its own.
const AGED_GENERATIONS: u32 = Shading::FADE_GENERATIONS + 1;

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
    control: &'a Control,
    run: ExportRun<'a>,
    /// The generation of the first picture.
    first_shown: BigUint,
    /// The last of the skipped generations are shaded one by one, to give the first picture its ages.
    lead_in: u32,
}

impl ImageSpec {
    /// Runs the pattern up to the first generation that the export needs to see.
    pub(crate) fn start<'a>(
        &'a self,
        gpu: &Gpu,
        control: &'a Control,
        report: &'a mut dyn FnMut(ExportProgress),
    ) -> Result<Exporter<'a>> {
        let first_shown = &self.pattern.generation + &self.skip;
        limits::check_generation(&first_shown)?;
        let skipped = u32::try_from(&self.skip).unwrap_or(u32::MAX);
        let lead_in = if self.look.ages { skipped.min(AGED_GENERATIONS) } else { 0 };
        let setup = ExportRunSetup {
            pattern: &self.pattern,
            engine: self.engine,
            options: &self.options,
            overlay: self.look.overlay,
            first_generation: &first_shown - lead_in,
        };
        let mut run = ExportRun::new(setup, control, report);
        run.universe()?;
        Ok(Exporter { spec: self, gpu: gpu.clone(), control, run, first_shown, lead_in })
    }
}

impl Exporter<'_> {
    pub(crate) fn save_png(&mut self, path: &Path) -> Result<()> {
        let camera = self.first_camera(&FramePlan::single_picture())?;
        let shading = self.first_shading(&camera)?;
        let legend = self.legend()?;
        self.control.check()?;
        save_picture(&self.gpu, self.spec.look, self.spec.scale, &shading, &camera, legend.as_ref(), path)
    }

    pub(crate) fn save_gif(&mut self, animation: &Animation, path: &Path) -> Result<()> {
        let motion = if animation.needs_motion_search() { self.find_motion()? } else { animation.motion };
        // A search that was stopped finds no motion, which must not be blamed on the pattern.
        self.control.check()?;
        let mut plan = animation.plan(motion)?;
        limits::check_generation(&(&self.first_shown + &plan.step * plan.frames))?;
        let camera = self.first_camera(&plan)?;
        plan.close_loop_at(camera.level());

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
        // Trails and marks come from earlier generations, so a seamless loop is run through before it is recorded.
        let shows_history = self.spec.look.ages || self.spec.look.overlay;
        let unrecorded =
            if plan.looped.is_some() && shows_history { AGED_GENERATIONS.next_multiple_of(plan.frames) } else { 0 };
        let total = unrecorded + plan.frames;

        let mut gif = GifWriter::new(out, first_camera.size(), animation.frames_per_second)?;
        let mut shading = self.first_shading(first_camera)?;
        for frame in 0..total {
            self.control.check()?;
            let mut camera = first_camera.clone();
            if let Some(motion) = plan.followed {
                let drift = motion.drift(&BigUint::ZERO, &(&plan.step * frame));
                camera.travel(&drift.cells, drift.fraction.into());
            }
            if frame > 0 {
                shading = self.next_shading(&shading, &plan.step, &camera)?;
            }
            if frame >= unrecorded {
                gif.add(screen.draw(&shading, &camera, self.legend()?.as_ref())?)?;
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

    /// Steps through the lead-in.
    fn first_shading(&mut self, camera: &Camera) -> Result<Shading> {
        let frame = self.run.universe()?.view(&camera.request(self.spec.look.overlay))?;
        let mut shading = Shading::new(&frame);
        for _ in 0..self.lead_in {
            shading = self.next_shading(&shading, &1u8.into(), camera)?;
        }
        Ok(shading)
    }

    fn next_shading(&mut self, earlier: &Shading, generations: &BigUint, camera: &Camera) -> Result<Shading> {
        let universe = self.run.universe()?;
        let target = universe.generation() + generations;
        universe.run_to(&target, self.control, |_| {})?;
        let frame = universe.view(&camera.request(self.spec.look.overlay))?;
        Ok(if self.spec.look.ages { Shading::after(earlier, &frame, true) } else { Shading::new(&frame) })
    }

    /// The motion of the first picture's cells, if they repeat.
    fn find_motion(&mut self) -> Result<Option<Motion>> {
        self.run.look_ahead(|cells, options| {
            let mut universe = Universe::start(cells, self.spec.engine, options)?;
            universe.run_to(&self.first_shown, self.control, |_| {})?;
            let first = universe.pattern()?;
            // The search starts an engine of its own, with the same memory.
            drop(universe);
            analysis::motion(&first, LONGEST_PERIOD, options, self.control)
        })
    }

    fn first_camera(&mut self, plan: &FramePlan) -> Result<Camera> {
        let bounds = if self.spec.framing.needs_bounds() { self.bounds_of_frames(plan)? } else { None };
        Ok(self.spec.framing.camera(bounds, &self.spec.pattern.rule))
    }

    /// Around the live cells of every frame, as a camera that follows them sees them.
    fn bounds_of_frames(&mut self, plan: &FramePlan) -> Result<Option<Rect>> {
        if plan.frames == 1 && self.lead_in == 0 {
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
