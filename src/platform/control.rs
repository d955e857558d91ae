//! Asking long work to pause.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::clock::{self, Instant};
use crate::base::error::{Error, ErrorKind, Result};

/// Polled by long work, at least every few milliseconds. Clones share the stop flag. The default never stops.
#[derive(Clone, Debug, Default)]
pub(crate) struct Control {
    stopped: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Control {
    /// Asks everything that polls this control, or a clone, to stop.
    pub(crate) fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }

    /// Takes back [`Self::stop`].
    pub(crate) fn resume(&self) {
        self.stopped.store(false, Ordering::Relaxed);
    }

    /// A clone that also stops once `slice` has passed.
    pub(crate) fn within(&self, slice: Duration) -> Self {
        let deadline = clock::earliest(self.deadline, Instant::now().checked_add(slice));
        Self { stopped: Arc::clone(&self.stopped), deadline }
    }

    /// Fails, with an error of kind `Interrupted`, if it is time to stop.
    pub(crate) fn check(&self) -> Result<()> {
        if self.should_stop() {
            return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
        }
        Ok(())
    }

    /// May read the clock, so poll once in tens of microseconds of work rather than for each cell.
    pub(crate) fn should_stop(&self) -> bool {
        self.stopped.load(Ordering::Relaxed) || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
