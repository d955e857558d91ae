//! An engine for tests that measures how much memory all its instances on one thread hold together.

use std::cell::Cell;

use super::intercepted::intercepted;
use super::interface::{Engine, Setup};
use super::kind::EngineKind;
use super::registry;
use crate::base::error::Result;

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

/// One engine's part of `HELD`.
struct MemoryProbe {
    counted: u64,
}

fn build(setup: Setup<'_>) -> Result<Box<dyn Engine>> {
    let inner = registry::find("hash-map")?.start(setup)?;
    let mut probe = MemoryProbe { counted: 0 };
    probe.count(inner.stats().memory);
    Ok(intercepted(inner, move |inner, generations, control| {
        let progress = inner.advance(generations, control);
        probe.count(inner.stats().memory);
        progress
    }))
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
