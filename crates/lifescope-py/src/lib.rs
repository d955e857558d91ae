//! `lifescope._core`: the library's public API, as Python sees it.
//!
//! This part only converts values and errors, and keeps long work [interruptible](work). The package in `python/` gives
//! it its names, defaults and documentation, and `_core.pyi` there declares what is here.

mod errors;
mod pattern;
mod search;
mod universe;
mod work;

#[pyo3::pymodule]
mod _core {
    #[pymodule_export]
    use crate::errors::{LimitError, UnsupportedError};
    #[pymodule_export]
    use crate::pattern::{Pattern, Rule, load, read, write_file};
    #[pymodule_export]
    use crate::search::{Haul, Search};
    #[pymodule_export]
    use crate::universe::Universe;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
