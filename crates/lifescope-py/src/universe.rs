//! A pattern that stays in its engine.

use std::sync::{Arc, Mutex, PoisonError};

use lifescope::{BigUint, Control, Error, binding};
use pyo3::prelude::*;

use crate::pattern::{Bounds, Pattern, SMALL_JUMP_BITS, bounds_of};
use crate::work;

/// Up to this many live cells, making a pattern of them takes no time.
const SMALL_POPULATION: u32 = 1 << 14;

/// Python's threads take turns, and so does a job that was interrupted and has not yet stopped.
#[pyclass(frozen, module = "lifescope._core")]
pub(crate) struct Universe(Arc<Mutex<lifescope::Universe>>);

impl Universe {
    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        is_small: bool,
        mut job: impl FnMut(&mut lifescope::Universe, &Control) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let is_free = self.0.try_lock().is_ok();
        let universe = Arc::clone(&self.0);
        work::run(py, is_small && is_free, move |control| {
            job(&mut universe.lock().unwrap_or_else(PoisonError::into_inner), control)
        })
    }
}

#[pymethods]
impl Universe {
    #[new]
    fn new(
        py: Python<'_>,
        pattern: &Pattern,
        engine: String,
        threads: Option<usize>,
        memory: Option<u64>,
    ) -> PyResult<Self> {
        let start = Arc::clone(&pattern.0);
        work::run(py, pattern.is_small(), move |_| {
            let universe = lifescope::Universe::with_engine(&start, &engine, &work::options(threads, memory))?;
            Ok(Self(Arc::new(Mutex::new(universe))))
        })
    }

    /// Gives the generation, if any, at which a finite engine's board clipped the pattern.
    fn advance(&self, py: Python<'_>, generations: BigUint) -> PyResult<Option<BigUint>> {
        let is_small = generations.bits() <= SMALL_JUMP_BITS;
        let mut left = generations;
        self.run(py, is_small, move |universe, control| {
            // Another thread may advance it between two calls of this job, so each call counts from where it is.
            let target = universe.generation() + &left;
            let outcome = universe.advance_to(&target, control);
            left = target - universe.generation();
            outcome?;
            Ok(binding::clipped_at(universe))
        })
    }

    fn load(&self, py: Python<'_>, pattern: &Pattern) -> PyResult<()> {
        let next = Arc::clone(&pattern.0);
        self.run(py, pattern.is_small(), move |universe, _| binding::reload(universe, &next))
    }

    fn generation(&self, py: Python<'_>) -> PyResult<BigUint> {
        self.run(py, true, |universe, _| Ok(universe.generation().clone()))
    }

    fn population(&self, py: Python<'_>) -> PyResult<BigUint> {
        self.run(py, true, |universe, _| universe.population())
    }

    fn bounds(&self, py: Python<'_>) -> PyResult<Option<Bounds>> {
        self.run(py, true, |universe, _| Ok(universe.bounds()?.map(bounds_of)))
    }

    fn pattern(&self, py: Python<'_>) -> PyResult<Pattern> {
        let is_small = self.population(py)? <= SMALL_POPULATION.into();
        self.run(py, is_small, |universe, _| universe.pattern().map(Pattern::from))
    }
}
