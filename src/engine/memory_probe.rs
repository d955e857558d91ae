//! An engine for tests that measures how much memory all its instances on one thread hold together.

use std::cell::Cell;

use num_bigint::BigUint;

use super::interface::{Engine, Progress, Setup};
use super::kind::EngineKind;
use super::registry;
use super::stats::Stats;
use crate::base::error::Result;
use crate::base::geometry::Rect;
use crate::pattern::StateTree;
use crate::platform::control::Control;
use crate::view::Canvas;

/// `hash-map`, measured.
pub(crate) static KIND: EngineKind = EngineKind { name: "memory-probe", build, ..*registry::DEFAULT };

thread_local! {
    static HELD: Cell<u64> = const { Cell::new(0) };
    static PEAK: Cell<u64> = const { Cell::new(0) };
}

/// The most bytes that were held at once since the last call.
pub(crate) fn take_peak() -> u64 {
    PEAK.take()
}

struct MemoryProbe {
    inner: Box<dyn Engine>,
    counted: u64,
}

fn build(setup: Setup<'_>) -> Result<Box<dyn Engine>> {
    let mut probe = MemoryProbe { inner: registry::find("hash-map")?.start(setup)?, counted: 0 };
    probe.count(probe.inner.stats().memory);
    Ok(Box::new(probe))
}

impl MemoryProbe {
    fn count(&mut self, bytes: u64) {
        HELD.set(HELD.get() - self.counted + bytes);
        PEAK.set(PEAK.get().max(HELD.get()));
        self.counted = bytes;
    }
}

impl Drop for MemoryProbe {
    fn drop(&mut self) {
        self.count(0);
    }
}

impl Engine for MemoryProbe {
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress {
        let progress = self.inner.advance(generations, control);
        self.count(self.inner.stats().memory);
        progress
    }

    fn snapshot(&mut self) -> Result<StateTree> {
        self.inner.snapshot()
    }

    fn population(&mut self) -> Result<BigUint> {
        self.inner.population()
    }

    fn bounds(&mut self) -> Result<Option<Rect>> {
        self.inner.bounds()
    }

    fn paint(&mut self, canvas: &mut Canvas) -> Result<()> {
        self.inner.paint(canvas)
    }

    fn stats(&self) -> Stats {
        self.inner.stats()
    }

    fn set_overlay(&mut self, is_on: bool) {
        self.inner.set_overlay(is_on);
    }

    fn set_budget(&mut self, bytes: u64) {
        self.inner.set_budget(bytes);
    }
}
