//! Running the library's work without the GIL, so that Ctrl+C still raises `KeyboardInterrupt` at once.
//!
//! Python runs its signal handlers only when its main thread asks. So long work goes to a thread of its own, while the
//! caller waits and asks. Starting a thread costs more than most small jobs do, so those are first tried in place.

use std::sync::LazyLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use lifescope::{Control, Error, ErrorKind, Options};
use pyo3::prelude::*;

use crate::errors::exception;

/// How long work runs in place, and how long the caller waits between looks for a signal.
const SLICE: Duration = Duration::from_millis(15);
/// Room for a recursion over the deepest quadtree. Only the pages that are touched cost memory.
const STACK_BYTES: usize = 32 << 20;

/// Finding the number of cores reads several files, so it is done once.
static DEFAULT_OPTIONS: LazyLock<Options> = LazyLock::new(Options::default);

pub(crate) fn options(threads: Option<usize>, memory: Option<u64>) -> Options {
    let mut options = DEFAULT_OPTIONS.clone();
    if let Some(threads) = threads {
        options = options.with_threads(threads);
    }
    if let Some(bytes) = memory {
        options = options.with_memory(bytes);
    }
    options
}

/// If the job `is_small`, it is tried in place. When that runs out of time it is called again, on a thread.
pub(crate) fn run<T: Send + 'static>(
    py: Python<'_>,
    is_small: bool,
    mut job: impl FnMut(&Control) -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    if is_small {
        match py.detach(|| job(&Control::default().within(SLICE))) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            outcome => return outcome.map_err(exception),
        }
    }
    run_on_thread(py, job, || Ok(()))
}

/// Calls `on_wait` from time to time. If that or a signal handler raises, the job is told to stop and left to end alone.
pub(crate) fn run_on_thread<T: Send + 'static>(
    py: Python<'_>,
    job: impl FnOnce(&Control) -> Result<T, Error> + Send + 'static,
    mut on_wait: impl FnMut() -> PyResult<()>,
) -> PyResult<T> {
    let stop = StopOnDrop(Control::default());
    let control = stop.0.clone();
    let (sender, mut receiver) = mpsc::channel();
    let builder = thread::Builder::new().name("lifescope".into()).stack_size(STACK_BYTES);
    let worker = builder.spawn(move || sender.send(job(&control)).is_ok())?;
    loop {
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(SLICE)) {
            Ok(outcome) => return outcome.map_err(exception),
            Err(RecvTimeoutError::Timeout) => {
                py.check_signals()?;
                on_wait()?;
            }
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(worker.join().expect_err("only a panic ends the job without an outcome"))
            }
        }
    }
}

struct StopOnDrop(Control);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}
