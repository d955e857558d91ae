//! The resources and settings that engines run with.

use crate::kernel::Simd;
use crate::platform::{memory, threads};

/// The resources that an engine may use. The default is every core and a third of the machine's memory.
#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub struct Options {
    pub(crate) threads: usize,
    pub(crate) memory: u64,
    #[cfg_attr(browser, serde(skip, default = "Simd::best"))]
    pub(crate) simd: Simd,
    /// The least size of a finite engine's board.
    pub(crate) board: Option<(u64, u64)>,
    /// The side of a classic engine's chunks.
    pub(crate) chunk: Option<u32>,
    /// The device for the `gpu` engine, where the window has one to share.
    #[cfg(feature = "graphics")]
    #[cfg_attr(browser, serde(skip))]
    pub(crate) gpu: Option<crate::platform::device::GpuSlot>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: threads::available(),
            memory: memory::default_budget(),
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
        Self { threads: threads.clamp(1, crate::base::limits::THREADS), ..self }
    }

    /// Keeps the engine's cells and caches within this many bytes.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }
}
