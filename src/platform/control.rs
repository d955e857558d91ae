//! Asking long work to pause.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::clock::{self, Instant};
use crate::base::error::{Error, Result};

/// Stops long work, from another thread or after a time. Clones share the stop flag. The default never stops.
///
/// The work polls it at least every few milliseconds, and then fails with an error of kind
/// [`Interrupted`](crate::ErrorKind::Interrupted).
#[derive(Clone, Debug, Default)]
pub struct Control {
    stopped: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Control {
    /// Asks everything that polls this control, or a clone, to stop.
    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }

    /// Takes back [`Self::stop`].
    pub(crate) fn resume(&self) {
        self.stopped.store(false, Ordering::Relaxed);
    }

    /// A clone that also stops once `slice` has passed.
    #[must_use]
    pub fn within(&self, slice: Duration) -> Self {
        let deadline = clock::earliest(self.deadline, Instant::now().checked_add(slice));
        Self { stopped: Arc::clone(&self.stopped), deadline }
    }

    /// A clone that stops only when it is asked to, for work that cannot be resumed in the next slice.
    pub(crate) fn without_deadline(&self) -> Self {
        Self { stopped: Arc::clone(&self.stopped), deadline: None }
    }

    /// Fails, with an error of kind `Interrupted`, if it is time to stop.
    pub(crate) fn check(&self) -> Result<()> {
        if self.should_stop() {
            return Err(Error::interrupted());
        }
        Ok(())
    }

    /// May read the clock, so poll once in tens of microseconds of work rather than for each cell.
    #[inline]
    pub(crate) fn should_stop(&self) -> bool {
        #[cfg(browser)]
        super::web::pulse::beat_if_due();
        self.stopped.load(Ordering::Relaxed) || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// Looks at a control once in many small steps, such as the nodes of a tree. Work of a few milliseconds always finishes.
pub(crate) struct SparsePoll<'a> {
    control: &'a Control,
    steps: u32,
}

impl<'a> SparsePoll<'a> {
    const STEPS: u32 = 1 << 15;

    pub(crate) fn new(control: &'a Control) -> Self {
        Self { control, steps: 0 }
    }

    /// Counts a step.
    #[inline]
    pub(crate) fn should_stop(&mut self) -> bool {
        self.steps = (self.steps + 1) % Self::STEPS;
        self.steps == 0 && self.control.should_stop()
    }

    /// Counts a step, and may fail as [`Control::check`] does.
    #[inline]
    pub(crate) fn check(&mut self) -> Result<()> {
        if self.should_stop() { Err(Error::interrupted()) } else { Ok(()) }
    }
}
