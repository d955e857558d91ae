//! The colours of the themes and of each rule's states, for pictures with a graphics device and without one.

mod legibility;
mod state_defaults;
mod state_palette;
mod theme;

#[cfg(all(test, feature = "graphics"))]
pub(crate) use legibility::contrast;
pub(crate) use state_palette::StatePalette;
pub(crate) use theme::{Theme, ThemeColors};
