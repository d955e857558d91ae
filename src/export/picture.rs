//! Saving cells that are already shaded as a PNG.

use std::path::Path;
use std::sync::Arc;

use crate::base::error::Result;
use crate::platform::control::Control;
use crate::platform::device::Gpu;
use crate::platform::storage;
use crate::render::{Appearance, Camera, Legend, Offscreen, PictureCells, Shading};

/// A canvas as it was shown, with its ages and marks.
pub(crate) struct ShadedPicture {
    pub look: Appearance,
    /// The display scale, which sizes the legend.
    pub scale: f32,
    pub shading: Arc<Shading>,
    pub camera: Camera,
    pub legend: Option<Legend>,
}

impl ShadedPicture {
    pub(crate) fn save_png(&self, gpu: &Gpu, path: &Path, control: &Control) -> Result<()> {
        let mut screen = Offscreen::new(gpu, self.look, self.scale)?;
        let picture = screen.strips(PictureCells::Whole(&self.shading), &self.camera, self.legend.as_ref(), control)?;
        storage::write_atomically(path, |out| picture.write_png(out))
    }
}
