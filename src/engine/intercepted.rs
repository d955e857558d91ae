//! A real engine, for tests that watch or spoil its steps.

use num_bigint::BigUint;

use super::interface::{Engine, Progress};
use super::stats::Stats;
use crate::base::error::Result;
use crate::base::geometry::Rect;
use crate::pattern::StateTree;
use crate::platform::control::Control;
use crate::view::Canvas;

struct Intercepted<F> {
    inner: Box<dyn Engine>,
    advance: F,
}

/// `inner`, with `advance` called in place of its own.
pub(crate) fn intercepted(
    inner: Box<dyn Engine>,
    advance: impl FnMut(&mut dyn Engine, &BigUint, &Control) -> Progress + Send + 'static,
) -> Box<dyn Engine> {
    Box::new(Intercepted { inner, advance })
}

impl<F: FnMut(&mut dyn Engine, &BigUint, &Control) -> Progress + Send> Engine for Intercepted<F> {
    fn advance(&mut self, generations: &BigUint, control: &Control) -> Progress {
        (self.advance)(&mut *self.inner, generations, control)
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
