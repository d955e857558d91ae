//! Saving cells that are already shaded as a PNG.

use std::path::Path;

use crate::base::error::Result;
use crate::platform::control::Control;
use crate::platform::device::Gpu;
use crate::platform::storage;
use crate::render::{Appearance, Camera, Legend, Offscreen, PictureCells, Shading};

/// `scale` is the display scale, which sizes the legend.
pub(crate) fn save_picture(
    gpu: &Gpu,
    look: Appearance,
    scale: f32,
    shading: &Shading,
    camera: &Camera,
    legend: Option<&Legend>,
    path: &Path,
) -> Result<()> {
    let mut screen = Offscreen::new(gpu, look, scale)?;
    let control = Control::default();
    let picture = screen.strips(PictureCells::Whole(shading), camera, legend, &control)?;
    storage::write_atomically(path, |out| picture.write_png(out))
}
