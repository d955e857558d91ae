//! Work done off the window's thread.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::Duration;

use crate::base::error::{Error, ErrorKind, Result};
use crate::platform::control::Control;
use crate::sim::{self, Wake};

const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// A thread with a result to come. Dropping it asks the thread to stop.
pub(super) struct Job<T> {
    control: Control,
    outcome: Receiver<Result<T>>,
}

impl<T: Send + 'static> Job<T> {
    /// The window is repainted when `work` ends.
    pub(super) fn start(ctx: &egui::Context, work: impl FnOnce(&Control) -> Result<T> + Send + 'static) -> Self {
        let ctx = ctx.clone();
        Self::waking(&(Arc::new(move || ctx.request_repaint()) as Wake), work)
    }

    /// For work that may outlive egui's context.
    pub(super) fn waking(wake: &Wake, work: impl FnOnce(&Control) -> Result<T> + Send + 'static) -> Self {
        let (control, (sender, outcome)) = (Control::default(), mpsc::channel());
        let (wake, polled) = (wake.clone(), control.clone());
        // If the thread cannot start, or panics, the sender is dropped and `finished` says so.
        let _ = sim::spawn("job", move || {
            let _ = sender.send(work(&polled));
            wake();
        });
        Self { control, outcome }
    }

    pub(super) fn cancel(&self) {
        self.control.stop();
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.control.should_stop()
    }

    pub(super) fn cancel_and_wait(&self) {
        self.cancel();
        let _ = self.outcome.recv_timeout(LONGEST_WAIT);
    }

    /// The outcome, once there is one.
    pub(super) fn finished(&self) -> Option<Result<T>> {
        match self.outcome.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                Some(Err(Error::new(ErrorKind::Interrupted, "a background task failed")))
            }
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.control.stop();
    }
}
