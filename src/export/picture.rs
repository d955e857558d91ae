//! Saving cells that are already shaded as a PNG.

use std::path::Path;

use crate::base::error::Result;
use crate::platform::device::Gpu;
use crate::platform::storage;
use crate::render::{Appearance, Camera, Legend, Offscreen, Shading};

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
    let picture = Offscreen::new(gpu, look, scale)?.draw(shading, camera, legend)?;
    storage::write_atomically(path, |out| picture.write_png(out))
}
