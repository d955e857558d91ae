//! Draws a [`Frame`](crate::view::Frame) through a [`Camera`], in a window or off screen. Knows neither engines nor
//! windows.
//!
//! ```text
//! Frame ─opacity, state, age→ Shading ─upload→ Renderer ─grid, cells, tints, piece; overlay→ target ─read back→ Strips
//! ```

mod appearance;
mod camera;
mod hexagons;
mod icon_atlas;
mod instances;
mod layer;
mod legend;
mod marks;
mod offscreen;
mod palette;
mod picture;
mod pipelines;
mod regions;
mod renderer;
mod shading;
#[cfg(test)]
mod state_tests;
mod target;
#[cfg(test)]
mod tests;
mod texture;
mod tint;
mod uniform;
mod widgets;

pub(crate) use appearance::Appearance;
pub(crate) use camera::Camera;
pub(crate) use hexagons::hexagon_outline;
pub(crate) use legend::Legend;
pub(crate) use offscreen::{Offscreen, PictureCells};
pub(crate) use picture::GifWriter;
pub(crate) use regions::ShadingByRegion;
pub(crate) use renderer::Renderer;
pub(crate) use shading::Shading;
pub(crate) use target::Target;
pub(crate) use tint::Tint;
pub(crate) use widgets::WidgetPass;

pub(crate) use crate::palette::{StatePalette, Theme, ThemeColors};
