//! `gpu`: bit-packed tiles, stepped in compute shaders.
//!
//! The plane is cut into tiles, which exist only near live cells ([`field`]). Each is stored with a halo of its
//! neighbours' edges ([`layout`]), so a workgroup can hold it in registers for 16 generations and write it back in
//! place. A *round* ([`rounds`]) is three stages, and the host waits once for a whole batch of rounds:
//!
//! ```text
//! schedule: list the tiles that are due  →  step: advance them  →  exchange: copy changed edges, and wake the
//! (a tile that came back unchanged,                                  tiles whose halo now differs
//!  in an unchanged halo, is not)
//! ```
//!
//! The step's shader is compiled for the one rule that it runs ([`rule`]).
//!
//! It is built for large, busy fields. A small pattern cannot fill the device and pays for each dispatch, and a
//! regular one is better left to HashLife.

mod bindings;
mod buffers;
mod field;
mod layout;
mod load;
mod pacer;
mod pipelines;
mod reader;
mod reserve;
mod rounds;
mod rule;
mod shard;
#[cfg(test)]
mod tests;
mod tiling;
mod witness;

use std::sync::LazyLock;
use std::time::Duration;

use num_bigint::BigUint;

use self::field::GpuField;
use self::pacer::SubmissionPacer;
use self::pipelines::EnginePipelines;
use self::reader::{FieldReader, Survey};
use self::rounds::{LastRound, RoundRunner};
use self::rule::ShaderRule;
use self::tiling::Tiling;
use super::interface::{Engine, Progress, Setup};
use super::kind::{Capabilities, DeviceNeeds, EngineKind, Role};
use super::options::Options;
use super::stats::{Figure, Stats};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::geometry::Rect;
use crate::base::number::saturating_u64;
use crate::kernel::PlaneLayout;
use crate::pattern::StateTree;
use crate::platform::cards;
use crate::platform::control::Control;
use crate::platform::device::Gpu;
use crate::view::Canvas;

pub(crate) const KIND: EngineKind = EngineKind {
    name: "gpu",
    key: Some('9'),
    summary: "Steps bit-packed tiles on the graphics card, 16 generations at a time, and skips the settled ones.",
    runs: |rule| ShaderRule::new(rule).map(drop),
    capabilities: Capabilities {
        role: Role::Fast,
        device: Some(DeviceNeeds { least_pattern_bytes: 16 << 20, has_hardware }),
        ..Capabilities::DEFAULT
    },
    build: |setup| Ok(Box::new(GpuEngine::new(setup)?)),
};

/// How long a submission should last when a window's frames must fit in between, and when none must.
const SHARED_SUBMISSION: Duration = Duration::from_millis(5);
const OWN_SUBMISSION: Duration = Duration::from_millis(20);
/// The least tile steps in a submission: about what slow hardware does in a millisecond, and what a software driver
/// does in a few frames.
const LEAST_HARDWARE_STEPS: usize = 1024;
const LEAST_SOFTWARE_STEPS: usize = 128;

/// Whether the engine would run on a real graphics card, rather than on a software driver or on none.
fn has_hardware(options: &Options) -> bool {
    static WINDOWLESS: LazyLock<bool> =
        LazyLock::new(|| cards::may_have_card() && Gpu::windowless().is_ok_and(|gpu| gpu.is_hardware()));
    match &options.gpu {
        Some(slot) => slot.get().is_ok_and(|gpu| gpu.is_hardware()),
        None => *WINDOWLESS,
    }
}

struct GpuEngine {
    rule: ShaderRule,
    layout: PlaneLayout,
    /// The parity of the present generation.
    is_odd: bool,
    rounds: RoundRunner,
    pipelines: EnginePipelines,
    /// Dropped after those, so that nothing on the device outlives the engine's last clone of it.
    field: GpuField,
    /// Of the present generation, once it has been asked for.
    survey: Option<Survey>,
    /// A fault in the middle of a round, after which the device holds no whole generation.
    broken: Option<Error>,
}

impl GpuEngine {
    fn new(setup: Setup<'_>) -> Result<Self> {
        let rule = ShaderRule::new(setup.rule).map_err(Error::unsupported)?;
        let layout = PlaneLayout::new(setup.rule, setup.tree)?;
        let (gpu, submission) = match &setup.options.gpu {
            Some(shared) => (shared.get()?, SHARED_SUBMISSION),
            None => (Gpu::windowless()?, OWN_SUBMISSION),
        };
        let tiling = Tiling::new(setup.rule.grid());
        let pipelines = EnginePipelines::new(&gpu, &rule, tiling.has_walls())?;
        let least_steps = if gpu.is_hardware() { LEAST_HARDWARE_STEPS } else { LEAST_SOFTWARE_STEPS };
        let mut rounds = RoundRunner::new(SubmissionPacer::new(submission, least_steps));
        let mut field = GpuField::new(gpu.clone(), tiling, rule.planes(), setup.options.memory)?;
        gpu.guarded(|| {
            let awake = load::load(&mut field, setup.tree, setup.control)?;
            rounds.fill_halos(&field, &pipelines, &awake)
        })?;
        Ok(Self { rule, layout, is_odd: setup.is_odd, field, pipelines, rounds, survey: None, broken: None })
    }

    /// Advances by at least one of the `wanted` generations, and returns by how many.
    fn advance_some(&mut self, wanted: &BigUint) -> Result<BigUint> {
        self.check()?;
        if self.field.tile_count() == 0 {
            return Ok(wanted.clone());
        }
        let params = self.rule.next_round(saturating_u64(wanted), self.is_odd);
        let stride = params.stride;
        // With every tile asleep, each further round would be the same.
        if self.rounds.last == Some(LastRound { params, awake: 0 }) {
            return Ok(wanted - wanted % stride);
        }
        self.field.reserve()?;
        self.survey = None;
        let wanted_rounds = saturating_u64(wanted) / u64::from(stride);
        let gpu = self.field.gpu.clone();
        let outcome = gpu.guarded(|| {
            self.field.apply_claims();
            self.rounds.run(&mut self.field, &self.pipelines, params, wanted_rounds)
        });
        match outcome {
            Ok(rounds) => Ok((rounds * u64::from(stride)).into()),
            Err(cause) => {
                let error = Error::device(cause);
                self.broken = Some(error.clone());
                Err(error)
            }
        }
    }

    fn check(&self) -> Result<()> {
        match &self.broken {
            Some(error) => Err(error.clone()),
            None => self.field.gpu.notice_loss(),
        }
    }

    /// If the device has no room for the reading, this gives up the reserve and tries again. So `read` must leave
    /// nothing behind when it fails.
    fn read<T>(&mut self, mut read: impl FnMut(FieldReader<'_>) -> Result<T>) -> Result<T> {
        self.check()?;
        loop {
            let reader = FieldReader { field: &self.field, pipelines: &self.pipelines };
            match self.field.gpu.guarded(|| read(reader)) {
                Err(error) if error.kind() == ErrorKind::OutOfMemory && self.field.reading_reserve.is_some() => {
                    self.field.reading_reserve = None;
                }
                outcome => return outcome,
            }
        }
    }

    fn survey(&mut self) -> Result<Survey> {
        if let Some(survey) = self.survey {
            // A lost device is an error even if the answer is known.
            self.check()?;
            return Ok(survey);
        }
        let survey = self.read(|reader| reader.survey())?;
        self.survey = Some(survey);
        Ok(survey)
    }
}

impl Engine for GpuEngine {
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress {
        let mut done = BigUint::ZERO;
        while done < *generations {
            match self.advance_some(&(generations - &done)) {
                Ok(more) => {
                    self.is_odd ^= more.bit(0);
                    done += more;
                }
                Err(error) => return Progress::failed(done, error),
            }
            if control.should_stop() {
                break;
            }
        }
        Progress::done(done)
    }

    fn snapshot(&mut self) -> Result<StateTree> {
        self.snapshot_unless_stopped(&Control::default())
    }

    fn snapshot_unless_stopped(&mut self, control: &Control) -> Result<StateTree> {
        let layout = self.layout;
        self.read(|reader| reader.snapshot(&layout, control))
    }

    fn population(&mut self) -> Result<BigUint> {
        Ok(self.survey()?.population.into())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.survey()?.bounds.map(Rect::from))
    }

    fn paint(&mut self, canvas: &mut Canvas) -> Result<()> {
        self.read(|reader| reader.paint(canvas).inspect_err(|_| canvas.clear()))
    }

    fn set_budget(&mut self, bytes: u64) {
        self.field.budget = bytes;
    }

    fn spare_bytes(&self) -> u64 {
        self.field.spare_bytes()
    }

    fn stats(&self) -> Stats {
        let tiles = self.field.tile_count() as u64;
        let awake = self.rounds.last.map_or(0, |last| last.awake as u64);
        let path = if self.pipelines.uses_subgroups { "subgroups" } else { "workgroup memory" };
        Stats {
            memory: self.field.bytes(),
            figures: vec![
                ("tiles", Figure::Count(tiles)),
                ("awake", Figure::share(awake.min(tiles), tiles)),
                ("bindings", Figure::Count(self.field.shards.len() as u64)),
                ("shader", Figure::Text(path.into())),
            ],
            adapter: Some(self.field.gpu.name()),
            ..Stats::default()
        }
    }
}
