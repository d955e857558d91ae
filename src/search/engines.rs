//! The general engines, as the search uses them for the few soups that need them.

use num_bigint::BigUint;

use crate::base::error::Result;
use crate::base::number::saturating_u64;
use crate::engine::{EngineKind, Options, Universe, registry};
use crate::kernel::Simd;
use crate::pattern::Pattern;
use crate::platform::control::Control;

/// It is the same on every machine, so that no census depends on the machine.
const MEMORY: u64 = 256 << 20;

pub(super) struct SoupEngines {
    pub options: Options,
    /// For chaos, and for single generations.
    pub tiles: &'static EngineKind,
    pub hashlife: &'static EngineKind,
}

impl SoupEngines {
    pub(super) fn new(simd: Simd) -> Result<Self> {
        let options = Options { threads: 1, memory: MEMORY, simd, ..Options::default() };
        Ok(Self { options, tiles: registry::find("tiles")?, hashlife: registry::find("hashlife")? })
    }

    pub(super) fn start(&self, pattern: &Pattern, engine: &'static EngineKind) -> Result<SoupRun> {
        Universe::start(pattern, engine, &self.options).map(SoupRun)
    }
}

/// A soup, or a part of one, in an engine.
pub(super) struct SoupRun(Universe);

impl SoupRun {
    pub(super) fn advance(&mut self, generations: u64, control: &Control) -> Result<()> {
        let target: BigUint = self.0.generation() + generations;
        while *self.0.generation() < target {
            control.check()?;
            self.0.advance_toward(&target, control)?;
        }
        Ok(())
    }

    pub(super) fn population(&mut self) -> Result<u64> {
        Ok(saturating_u64(&self.0.population()?))
    }

    pub(super) fn pattern(&mut self) -> Result<Pattern> {
        self.0.pattern()
    }

    /// The population now, after which it moves on by one generation.
    pub(super) fn read_population(&mut self, control: &Control) -> Result<i64> {
        let population = self.population()?;
        self.advance(1, control)?;
        Ok(population as i64)
    }
}
