//! Interrupts a thread at regular times, whatever it is doing, with a signal.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use signal_hook::{SigId, low_level};

use super::threads;
use crate::base::error::Result;

/// It is ignored unless it is caught, and nothing else here uses it. System calls that it interrupts are restarted.
const SIGNAL: libc::c_int = libc::SIGURG;

/// No tick is acted on once this has been dropped.
pub(crate) struct SignalTicker {
    handler: SigId,
    /// The thread that sends the signals, which ends when the channel closes.
    timer: Option<(Sender<()>, JoinHandle<()>)>,
    stays_on_its_thread: PhantomData<*const ()>,
}

impl SignalTicker {
    /// Calls `on_tick` on the present thread, once in each `interval`.
    ///
    /// # Safety
    /// `on_tick` runs in a signal handler, so it must not allocate, lock or panic. The ticker must not be leaked.
    pub(crate) unsafe fn start(interval: Duration, on_tick: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let target = present_thread();
        let handler = move || {
            if present_thread() == target {
                on_tick();
            }
        };
        // SAFETY: a handler may call `pthread_self`, and the caller vouches for `on_tick`.
        let handler = unsafe { low_level::register(SIGNAL, handler) }?;
        let mut ticker = Self { handler, timer: None, stays_on_its_thread: PhantomData };
        unblock_signal();

        let (sender, receiver) = mpsc::channel();
        let timer = threads::spawn("ticker", move || {
            while receiver.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                // SAFETY: the target is alive, since it waits for this thread when it drops the ticker.
                unsafe { libc::pthread_kill(target as libc::pthread_t, SIGNAL) };
            }
        })?;
        ticker.timer = Some((sender, timer));
        Ok(ticker)
    }
}

impl Drop for SignalTicker {
    fn drop(&mut self) {
        if let Some((sender, timer)) = self.timer.take() {
            drop(sender);
            timer.join().ok();
        }
        low_level::unregister(self.handler);
    }
}

/// As a number, since on some systems it is a pointer, which could not be sent to another thread.
fn present_thread() -> usize {
    // SAFETY: it has no requirements.
    unsafe { libc::pthread_self() as usize }
}

/// A program inherits the signals that its parent has blocked.
fn unblock_signal() {
    let mut signals = MaybeUninit::uninit();
    // SAFETY: the first call initialises the set.
    unsafe {
        libc::sigemptyset(signals.as_mut_ptr());
        libc::sigaddset(signals.as_mut_ptr(), SIGNAL);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, signals.as_ptr(), std::ptr::null_mut());
    }
}
