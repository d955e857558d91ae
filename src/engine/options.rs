//! The resources and settings that engines run with.

use std::fmt::Display;
use std::num::NonZero;
use std::sync::LazyLock;

use crate::error::{Error, ErrorKind};
use crate::kernel::Simd;
use crate::number;

/// The resources that an engine may use. The default is every core and half of the machine's memory.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) threads: usize,
    pub(crate) memory: u64,
    pub(crate) simd: Simd,
    /// The least size of a finite engine's board.
    pub(crate) board: Option<(u64, u64)>,
    /// The side of a classic engine's chunks.
    pub(crate) chunk: Option<u32>,
    /// The device for the `gpu` engine, where the window has one to share.
    #[cfg(feature = "graphics")]
    pub(crate) gpu: Option<crate::device::Gpu>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: std::thread::available_parallelism().map_or(1, NonZero::get),
            memory: *DEFAULT_MEMORY,
            simd: Simd::best(),
            board: None,
            chunk: None,
            #[cfg(feature = "graphics")]
            gpu: None,
        }
    }
}

impl Options {
    /// Uses at most this many threads, and at least one.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.clamp(1, crate::limits::THREADS), ..self }
    }

    /// Keeps the engine's cells and caches within this many bytes.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }
}

impl Error {
    /// `what` is the subject of "needs more than the memory budget".
    pub(crate) fn out_of_memory(what: impl Display, budget: u64) -> Self {
        let budget = number::bytes(budget);
        Self::new(ErrorKind::OutOfMemory, format!("{what} needs more than the memory budget of {budget} (--memory)"))
    }
}

/// Half of the machine's memory, or of a container's share of it.
static DEFAULT_MEMORY: LazyLock<u64> = LazyLock::new(|| {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    match system.total_memory().min(container) {
        0 => 1 << 30,
        total => total / 2,
    }
});
