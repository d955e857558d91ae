//! Draws a [`Frame`](crate::view::Frame) through a [`Camera`], in a window or off screen. Knows neither engines nor
//! windows.
//!
//! ```text
//! Frame ─ink and age→ Shading ─upload→ Renderer ─grid, cells, ghost; overlay→ target ─read back→ Picture
//! ```

mod camera;
mod layer;
mod legend;
mod marks;
mod offscreen;
mod picture;
mod renderer;
mod shading;
#[cfg(test)]
mod tests;
mod theme;
mod uniform;
mod widgets;

pub(crate) use camera::Camera;
pub(crate) use legend::Legend;
pub(crate) use offscreen::Offscreen;
pub(crate) use picture::{GifWriter, Picture};
pub(crate) use renderer::{Appearance, Renderer, Target};
pub(crate) use shading::Shading;
pub(crate) use theme::{Theme, ThemeColors};
pub(crate) use widgets::WidgetPass;
