//! Makes an engine of an algorithm that knows only how to work out one generation and list its cells.

use num_bigint::BigUint;

use super::budget::Budget;
use super::census::Census;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Area, MACHINE_REACH, Rect};
use crate::base::number::saturating_u64;
use crate::engine::interface::{Engine, Progress, Setup};
use crate::engine::kind::{Capabilities, EngineKind, Role};
use crate::engine::rule_support;
use crate::engine::stats::Stats;
use crate::pattern::{Tree, TreeBuilder};
use crate::platform::control::Control;
use crate::rule::{Rule, Totalistic};
use crate::view::Canvas;

pub(super) trait Algorithm: Send + Sized + 'static {
    const NAME: &'static str;
    const CAPABILITIES: Capabilities = Capabilities::DEFAULT;

    fn load(setup: Setup<'_>, rule: Totalistic, budget: Budget) -> Result<Self>;

    /// Finishes the next generation. After a halt the present one is untouched, and another call carries on.
    fn step(&mut self, pace: &mut Pace<'_>) -> Result<(), Halt>;

    /// Reports the live cells in `area`, and perhaps others, as runs: bit n of `(x, y, bits)` is cell `(x + n, y)`.
    /// No run is empty.
    fn runs(&self, area: Area, visit: impl FnMut(i64, i64, u64));

    fn census(&self) -> Census {
        let mut census = Census::default();
        self.runs(EVERYWHERE, |x, y, bits| census.add_run(x, y, bits));
        census
    }

    /// Adds the overlay's marks.
    fn mark(&self, canvas: &mut Canvas);

    fn stats(&self) -> Stats;

    /// As [`Engine::set_overlay`].
    fn set_overlay(&mut self, _is_on: bool) {}

    /// As [`Engine::reload`].
    fn reload(&mut self, _setup: Setup<'_>) -> Result<bool> {
        Ok(false)
    }
}

/// Why a generation was left unfinished.
pub(super) enum Halt {
    Paused,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Polls the control once enough work has been done to make reading the clock negligible.
pub(super) struct Pace<'a> {
    control: &'a Control,
    unpolled: usize,
}

impl Pace<'_> {
    const NANOSECONDS_A_POLL: usize = 50_000;

    /// Notes work that is done and recorded, by a rough guess at its time.
    #[inline]
    pub(super) fn spend(&mut self, nanoseconds: usize) -> Result<(), Halt> {
        self.unpolled += nanoseconds;
        if self.unpolled < Self::NANOSECONDS_A_POLL {
            return Ok(());
        }
        self.unpolled = 0;
        if self.control.should_stop() { Err(Halt::Paused) } else { Ok(()) }
    }
}

/// An algorithm's entry in the registry.
pub(super) const fn kind<A: Algorithm>(key: char, summary: &'static str) -> EngineKind {
    EngineKind {
        name: A::NAME,
        key: Some(key),
        summary,
        runs,
        capabilities: Capabilities { role: Role::Classic, ..A::CAPABILITIES },
        build: build::<A>,
    }
}

const LIFE_LIKE: &str = "B/S rules on eight neighbours, without B0";

fn runs(rule: &Rule) -> Result<(), &'static str> {
    rule_support::unbounded(rule)?;
    rule.life_like().map(drop).ok_or(LIFE_LIKE)
}

fn build<A: Algorithm>(setup: Setup<'_>) -> Result<Box<dyn Engine>> {
    let rule = setup.rule.life_like().ok_or_else(|| Error::unsupported(format!("{} runs {LIFE_LIKE}", A::NAME)))?;
    let algorithm = A::load(setup, rule, Budget { engine: A::NAME, bytes: setup.options.memory })?;
    Ok(Box::new(Driver { algorithm, census: None }))
}

const EVERYWHERE: Area = Area::new(-MACHINE_REACH, -MACHINE_REACH, 2 * MACHINE_REACH, 2 * MACHINE_REACH);

struct Driver<A> {
    algorithm: A,
    /// The present population and bounds, once asked for: a long generation is asked many times.
    census: Option<Census>,
}

impl<A: Algorithm> Driver<A> {
    fn census(&mut self) -> Census {
        *self.census.get_or_insert_with(|| self.algorithm.census())
    }
}

impl<A: Algorithm> Engine for Driver<A> {
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress {
        let mut pace = Pace { control, unpolled: 0 };
        let mut done = 0u64;
        let outcome = (0..saturating_u64(generations)).try_for_each(|_| {
            self.algorithm.step(&mut pace)?;
            self.census = None;
            done += 1;
            // Even an empty generation takes time.
            pace.spend(20)
        });
        match outcome {
            Ok(()) | Err(Halt::Paused) => Progress::done(done),
            Err(Halt::Failed(error)) => Progress::failed(done, error),
        }
    }

    fn snapshot(&mut self) -> Result<Tree> {
        let mut builder = TreeBuilder::default();
        self.algorithm.runs(EVERYWHERE, |x, y, bits| builder.set_bits(x, y, bits));
        Ok(builder.finish())
    }

    fn population(&mut self) -> Result<BigUint> {
        Ok(self.census().population.into())
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.census().bounds.map(Rect::from))
    }

    fn paint(&mut self, canvas: &mut Canvas) -> Result<()> {
        let level = canvas.level().min(MACHINE_REACH.ilog2() + 1);
        self.algorithm.runs(canvas.cells(), |x, y, mut bits| {
            // One texel's worth of the run at a time.
            while bits != 0 {
                let texel = (x + i64::from(bits.trailing_zeros())) >> level;
                let beyond = u64::MAX.unbounded_shl((((texel + 1) << level) - x).min(64) as u32);
                canvas.add_count(texel, y >> level, (bits & !beyond).count_ones().into());
                bits &= beyond;
            }
        });
        if canvas.wants_marks() {
            self.algorithm.mark(canvas);
        }
        Ok(())
    }

    fn stats(&self) -> Stats {
        self.algorithm.stats()
    }

    fn set_overlay(&mut self, is_on: bool) {
        self.algorithm.set_overlay(is_on);
    }

    fn reload(&mut self, setup: Setup<'_>) -> Result<bool> {
        self.census = None;
        self.algorithm.reload(setup)
    }
}
