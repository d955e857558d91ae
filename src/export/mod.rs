//! Pictures and animations of a pattern, for `render` and for the window.
//!
//! An [`ImageSpec`] starts an [`exporter`], which steps the pattern in a [`run`], places the camera by its
//! [`Framing`] and draws off screen. All the engines of one export keep within its `options.memory` together.

mod animation;
mod crop;
mod exporter;
mod framing;
mod legend;
mod picture;
mod progress;
mod run;
#[cfg(test)]
mod tests;

pub(crate) use animation::Animation;
pub(crate) use crop::{cropped, resized};
pub(crate) use exporter::ImageSpec;
pub(crate) use framing::Framing;
pub(crate) use legend::legend;
pub(crate) use picture::ShadedPicture;
pub(crate) use progress::ExportProgress;

pub(crate) use crate::view::fit_target;
