//! How much memory there is.

use std::fmt::Display;
use std::sync::LazyLock;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::number;

/// The machine's memory, or the less that a control group or `ulimit -v` allows.
#[cfg(not(browser))]
static AVAILABLE: LazyLock<u64> = LazyLock::new(|| {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let total = match system.total_memory() {
        0 => 3 << 30,
        total => total,
    };
    #[cfg(target_os = "linux")]
    let total = total.min(super::cgroup::memory_limit().unwrap_or(u64::MAX));
    #[cfg(target_os = "linux")]
    let total = total.min(rlimit::Resource::AS.get_soft().unwrap_or(u64::MAX));
    total
});

/// WebAssembly addresses 4 GiB, and cannot use all of it. A browser that does not tell is more often a phone's.
#[cfg(browser)]
static AVAILABLE: LazyLock<u64> = LazyLock::new(|| {
    let gibibytes = super::web::page::device_memory().unwrap_or(2.0).min(3.0);
    (gibibytes * f64::from(1 << 30)) as u64
});

/// A third, since saving or switching engines makes a copy of the cells beside an engine that may be full.
pub(crate) fn default_budget() -> u64 {
    *AVAILABLE / 3
}

/// Refuses a pattern that is being read or made, before the system would end the process for it.
pub(crate) fn check_pattern(bytes: u64) -> Result<()> {
    check_room("the pattern", bytes)
}

/// The same for anything else that is about to be allocated.
pub(crate) fn check_room(what: impl Display, bytes: u64) -> Result<()> {
    if bytes > *AVAILABLE / 2 {
        let available = number::bytes(*AVAILABLE);
        let cause = format!("{what} is too large: it needs more than half of the {available} of memory here");
        return Err(Error::new(ErrorKind::OutOfMemory, cause));
    }
    Ok(())
}
