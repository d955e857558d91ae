//! Makes an engine of an algorithm that knows only how to work out one generation and list its cells.

use num_bigint::BigUint;

use super::memory::MemoryLimit;
use super::tally::CellTally;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Area, MACHINE_REACH, Rect};
use crate::base::number::saturating_u64;
use crate::engine::interface::{Engine, FiniteBoard, Progress, Setup};
use crate::engine::kind::{Capabilities, EngineKind, Role};
use crate::engine::rule_support;
use crate::engine::stats::Stats;
use crate::pattern::{StateTree, TreeBuilder};
use crate::platform::control::Control;
use crate::rule::{Rule, Totalistic};
use crate::view::Canvas;

pub(super) trait Algorithm: Send + Sized + 'static {
    const NAME: &'static str;
    const CAPABILITIES: Capabilities = Capabilities::DEFAULT;

    fn load(setup: Setup<'_>, rule: Totalistic, budget: MemoryLimit) -> Result<Self>;

    /// Finishes the next generation. If it stops short, the present one is untouched, and another call carries on.
    fn step(&mut self, poller: &mut Poller<'_>) -> Result<(), Unfinished>;

    /// Reports the live cells in `area`, and perhaps others, as runs: bit n of `(x, y, bits)` is cell `(x + n, y)`.
    /// No run is empty.
    fn runs(&self, area: Area, visit: impl FnMut(i64, i64, u64));

    fn tally(&self) -> CellTally {
        let mut tally = CellTally::default();
        self.runs(EVERYWHERE, |x, y, bits| tally.add_run(x, y, bits));
        tally
    }

    /// Adds the overlay's marks.
    fn mark(&self, canvas: &mut Canvas);

    fn stats(&self) -> Stats;

    /// As [`Engine::board`].
    fn board(&self) -> Option<FiniteBoard> {
        None
    }

    /// As [`Engine::set_budget`].
    fn set_budget(&mut self, bytes: u64);

    /// As [`Engine::trim_cache`], always in place.
    fn trim_cache(&mut self) {}

    /// As [`Engine::spare_bytes`].
    fn spare_bytes(&self) -> u64 {
        0
    }

    /// As [`Engine::set_overlay`].
    fn set_overlay(&mut self, _is_on: bool) {}

    /// As [`Engine::reload`].
    fn reload(&mut self, _setup: Setup<'_>) -> Result<bool> {
        Ok(false)
    }
}

/// Why a generation was left unfinished.
pub(super) enum Unfinished {
    Paused,
    Failed(Error),
}

impl From<Error> for Unfinished {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Polls the control once enough work has been done to make reading the clock negligible.
pub(super) struct Poller<'a> {
    control: &'a Control,
    /// The estimated nanoseconds of work since the last poll.
    unpolled: usize,
}

impl Poller<'_> {
    const NANOSECONDS_PER_POLL: usize = 50_000;

    /// Counts work by a rough guess at its time. It may pause the step, so call it once that work is recorded.
    #[inline]
    pub(super) fn count_work(&mut self, nanoseconds: usize) -> Result<(), Unfinished> {
        self.unpolled += nanoseconds;
        if self.unpolled < Self::NANOSECONDS_PER_POLL {
            return Ok(());
        }
        self.unpolled = 0;
        if self.control.should_stop() { Err(Unfinished::Paused) } else { Ok(()) }
    }
}

/// An algorithm's entry in the registry.
pub(super) const fn kind<A: Algorithm>(key: char, summary: &'static str) -> EngineKind {
    let capabilities = Capabilities { role: Role::Classic, ..A::CAPABILITIES };
    EngineKind { name: A::NAME, key: Some(key), summary, runs: unbounded_life_like, capabilities, build: build::<A> }
}

const LIFE_LIKE: &str = "B/S rules on eight neighbours, without B0";

fn unbounded_life_like(rule: &Rule) -> Result<(), &'static str> {
    rule_support::unbounded(rule)?;
    if rule.life_like().is_some() { Ok(()) } else { Err(LIFE_LIKE) }
}

fn build<A: Algorithm>(setup: Setup<'_>) -> Result<Box<dyn Engine>> {
    let rule = setup.rule.life_like().ok_or_else(|| Error::unsupported(format!("{} runs {LIFE_LIKE}", A::NAME)))?;
    let algorithm = A::load(setup, rule, MemoryLimit { engine: A::NAME, bytes: setup.options.memory })?;
    Ok(Box::new(ClassicEngine { algorithm, tally: None }))
}

const EVERYWHERE: Area = Area::new(-MACHINE_REACH, -MACHINE_REACH, 2 * MACHINE_REACH, 2 * MACHINE_REACH);

/// Even a generation without cells takes about this long.
const GENERATION_NANOSECONDS: usize = 20;

struct ClassicEngine<A> {
    algorithm: A,
    /// The present population and bounds, kept because the window asks many times during a long generation.
    tally: Option<CellTally>,
}

impl<A: Algorithm> ClassicEngine<A> {
    fn tally(&mut self) -> CellTally {
        *self.tally.get_or_insert_with(|| self.algorithm.tally())
    }

    /// Steps until `done` has reached `generations`.
    fn run(&mut self, generations: u64, done: &mut u64, control: &Control) -> Result<(), Unfinished> {
        let mut poller = Poller { control, unpolled: 0 };
        while *done < generations {
            self.algorithm.step(&mut poller)?;
            self.tally = None;
            *done += 1;
            poller.count_work(GENERATION_NANOSECONDS)?;
        }
        Ok(())
    }
}

impl<A: Algorithm> Engine for ClassicEngine<A> {
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress {
        let mut done = 0;
        match self.run(saturating_u64(generations), &mut done, control) {
            Ok(()) | Err(Unfinished::Paused) => Progress::done(done),
            Err(Unfinished::Failed(error)) => Progress::failed(done, error),
        }
    }

    fn snapshot(&mut self) -> Result<StateTree> {
        let mut builder = TreeBuilder::default();
        self.algorithm.runs(EVERYWHERE, |x, y, bits| builder.set_bits(x, y, bits));
        Ok(builder.finish().into())
    }

    fn population(&mut self) -> Result<BigUint> {
        Ok(self.tally().population.into())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.tally().bounds.map(Rect::from))
    }

    fn paint(&mut self, canvas: &mut Canvas) -> Result<()> {
        // Every level past the reach of machine coordinates sorts cells into the same four texels.
        let level = canvas.level().min(MACHINE_REACH.ilog2() + 1);
        self.algorithm.runs(canvas.cells(), |x, y, bits| paint_run(canvas, level, x, y, bits));
        if canvas.wants_marks() {
            self.algorithm.mark(canvas);
        }
        Ok(())
    }

    fn stats(&self) -> Stats {
        self.algorithm.stats()
    }

    fn board(&self) -> Option<FiniteBoard> {
        self.algorithm.board()
    }

    fn set_budget(&mut self, bytes: u64) {
        self.algorithm.set_budget(bytes);
    }

    fn trim_cache(&mut self) -> Result<bool> {
        self.algorithm.trim_cache();
        Ok(true)
    }

    fn spare_bytes(&self) -> u64 {
        self.algorithm.spare_bytes()
    }

    fn set_overlay(&mut self, is_on: bool) {
        self.algorithm.set_overlay(is_on);
    }

    fn reload(&mut self, setup: Setup<'_>) -> Result<bool> {
        self.tally = None;
        self.algorithm.reload(setup)
    }
}

/// Adds a run's cells to the texels of `level` that they lie in, one texel at a time.
#[inline]
fn paint_run(canvas: &mut Canvas, level: u32, x: i64, y: i64, mut bits: u64) {
    while bits != 0 {
        let texel = (x + i64::from(bits.trailing_zeros())) >> level;
        let next_texel_start = (texel + 1) << level;
        let beyond = u64::MAX.unbounded_shl((next_texel_start - x).min(64) as u32);
        canvas.add_count(texel, y >> level, (bits & !beyond).count_ones().into());
        bits &= beyond;
    }
}
