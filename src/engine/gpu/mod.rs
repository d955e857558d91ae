//! `gpu`: bit-packed tiles, stepped in compute shaders.
//!
//! The plane is cut into tiles, which exist only near live cells ([`field`]). Each is stored with a halo of its
//! neighbours' edges ([`layout`]), so a workgroup can hold it in registers for 16 generations and write it back in
//! place. A *round* ([`rounds`]) is three stages, and the host looks in once for a batch of them:
//!
//! ```text
//! schedule: list the tiles that are due  →  step: advance them  →  exchange: copy changed edges, and wake the
//! (a tile that came back unchanged,                                  tiles whose halo now differs
//!  in an unchanged halo, is not)
//! ```
//!
//! It is built for large, busy fields. A small pattern cannot fill the device and pays for each dispatch, and a
//! regular one is better left to HashLife.

mod field;
mod kernels;
mod layout;
mod load;
mod pacer;
mod reader;
mod rounds;
mod shard;
#[cfg(test)]
mod tests;
mod tiling;

use std::sync::LazyLock;
use std::time::Duration;

use num_bigint::BigUint;

use self::field::Field;
use self::kernels::Kernels;
use self::pacer::Pacer;
use self::reader::{Reader, Survey};
use self::rounds::Rounds;
use self::tiling::Tiling;
use super::interface::{Engine, Progress, Setup};
use super::kind::{Capabilities, DeviceNeeds, EngineKind, Role};
use super::options::Options;
use super::stats::{Figure, Stats};
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::base::number::saturating_u64;
use crate::pattern::Tree;
use crate::platform::control::Control;
use crate::platform::device::Gpu;
use crate::rule::{Rule, Topology, Totalistic};
use crate::view::Canvas;

pub(crate) const KIND: EngineKind = EngineKind {
    name: "gpu",
    key: Some('9'),
    summary: "Steps bit-packed tiles on the graphics card, 16 generations at a time, and skips the settled ones.",
    runs: |rule| counts_of(rule).map(drop),
    capabilities: Capabilities {
        role: Role::Fast,
        device: Some(DeviceNeeds { least_pattern_bytes: 16 << 20, has_hardware }),
        ..Capabilities::DEFAULT
    },
    build: |setup| Ok(Box::new(GpuEngine::new(setup)?)),
};

/// The generations in a round, unless fewer are asked for.
const FULL_STRIDE: u32 = layout::HALO as u32;
/// How long a submission should last when a window's frames must fit in between, and when none must.
const SHARED_SUBMISSION: Duration = Duration::from_millis(5);
const OWN_SUBMISSION: Duration = Duration::from_millis(20);

/// Whether the engine would run on a real graphics card, rather than on a software driver or on none.
pub(crate) fn has_hardware(options: &Options) -> bool {
    static WINDOWLESS: LazyLock<bool> = LazyLock::new(|| Gpu::windowless().is_ok_and(|gpu| gpu.is_hardware()));
    options.gpu.as_ref().map_or_else(|| *WINDOWLESS, |gpu| gpu.is_hardware() && !gpu.is_lost())
}

/// The rule's birth and survival counts, or what the engine runs instead.
fn counts_of(rule: &Rule) -> Result<Totalistic, &'static str> {
    let counts = rule.life_like().ok_or("B/S rules without B0")?;
    match rule.grid().map(|grid| grid.topology) {
        None | Some(Topology::Plane | Topology::Torus { shift_x: 0, shift_y: 0 }) => Ok(counts),
        Some(_) => Err("on the plane and the unshifted torus"),
    }
}

struct GpuEngine {
    field: Field,
    kernels: Kernels,
    rounds: Rounds,
    /// Of the present generation, once it has been asked for.
    survey: Option<Survey>,
    /// A fault in the middle of a round, after which the device holds no whole generation.
    broken: Option<Error>,
}

impl GpuEngine {
    fn new(setup: Setup<'_>) -> Result<Self> {
        let counts = counts_of(setup.rule).map_err(Error::unsupported)?;
        let (gpu, submission) = match setup.options.gpu.as_ref().filter(|gpu| !gpu.is_lost()) {
            Some(shared) => (shared.clone(), SHARED_SUBMISSION),
            None => (Gpu::windowless()?, OWN_SUBMISSION),
        };
        let tiling = Tiling::new(setup.rule.grid());
        let kernels = Kernels::new(&gpu, counts, tiling.has_walls())?;
        // About what the slowest device of each kind does in a millisecond, or in a few frames.
        let mut rounds = Rounds::new(Pacer::new(submission, if gpu.is_hardware() { 1024 } else { 128 }));
        let mut field = Field::new(gpu.clone(), tiling, setup.options.memory);
        gpu.guarded(|| {
            let awake = load::load(&mut field, setup.tree)?;
            rounds.share_edges(&field, &kernels, &awake)
        })?;
        Ok(Self { field, kernels, rounds, survey: None, broken: None })
    }

    /// Advances by at least one of the `wanted` generations, and returns by how many.
    fn advance_some(&mut self, wanted: &BigUint) -> Result<BigUint> {
        self.check()?;
        if self.field.tile_count() == 0 {
            return Ok(wanted.clone());
        }
        let stride = saturating_u64(wanted).min(FULL_STRIDE.into()) as u32;
        // With every tile asleep, each further round would be the same.
        if self.rounds.last == Some((stride, 0)) {
            return Ok(wanted - wanted % stride);
        }
        self.field.reserve()?;
        self.survey = None;
        let rounds = self.field.gpu.clone().guarded(|| {
            self.field.settle();
            self.rounds.run(&mut self.field, &self.kernels, stride, saturating_u64(wanted) / u64::from(stride))
        });
        let rounds = rounds.map_err(|error| self.broken.insert(Error::device(error)).clone())?;
        Ok((rounds * u64::from(stride)).into())
    }

    fn check(&self) -> Result<()> {
        self.broken.clone().map_or_else(|| self.field.gpu.notice_loss(), Err)
    }

    fn read<T>(&self, read: impl FnOnce(Reader<'_>) -> Result<T>) -> Result<T> {
        self.check()?;
        self.field.gpu.guarded(|| read(Reader { field: &self.field, kernels: &self.kernels }))
    }

    fn survey(&mut self) -> Result<Survey> {
        let survey = self.read(|reader| self.survey.map_or_else(|| reader.survey(), Ok))?;
        Ok(*self.survey.insert(survey))
    }
}

impl Engine for GpuEngine {
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress {
        let mut done = BigUint::ZERO;
        while done < *generations {
            match self.advance_some(&(generations - &done)) {
                Ok(more) => done += more,
                Err(error) => return Progress::failed(done, error),
            }
            if control.should_stop() {
                break;
            }
        }
        Progress::done(done)
    }

    fn snapshot(&mut self) -> Result<Tree> {
        self.read(|reader| reader.snapshot())
    }

    fn population(&mut self) -> Result<BigUint> {
        Ok(self.survey()?.population.into())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.survey()?.bounds.map(Rect::from))
    }

    fn paint(&mut self, canvas: &mut Canvas) -> Result<()> {
        self.read(|reader| reader.paint(canvas))
    }

    fn set_budget(&mut self, bytes: u64) {
        self.field.budget = bytes;
    }

    fn spare_bytes(&self) -> u64 {
        self.field.spare_bytes()
    }

    fn stats(&self) -> Stats {
        let tiles = self.field.tile_count() as u64;
        let awake = self.rounds.last.map_or(0, |(_, awake)| awake as u64);
        let path = if self.kernels.uses_subgroups { "subgroups" } else { "workgroup memory" };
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
