//! Pictures and animations of a pattern, for `render` and for the window.

mod film;

pub(crate) use film::{Animation, ExportProgress, Framing, ImageSpec, fit_target, legend};
