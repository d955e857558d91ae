//! The graphics device to measure.

use crate::base::error::Result;
use crate::engine::{EngineKind, Options, registry};

pub(super) struct GraphicsCard {
    pub engine: &'static EngineKind,
    pub name: String,
    pub is_hardware: bool,
    /// As any command would use it.
    pub options: Options,
    /// The same with its subgroups turned off, if it has them, which takes the engine down its other shader path.
    pub without_subgroups: Option<Options>,
}

impl GraphicsCard {
    #[cfg(feature = "graphics")]
    pub(super) fn find(options: &Options) -> Result<Self> {
        use crate::platform::device::{Gpu, GpuSlot};

        let gpu = Gpu::windowless()?;
        let mut without_subgroups = None;
        if gpu.device.features().contains(wgpu::Features::SUBGROUP) {
            let plain = Gpu::restricted(|wanted| wanted.required_features = wgpu::Features::empty())?;
            without_subgroups = Some(Options { gpu: Some(GpuSlot::new(&plain)), ..options.clone() });
        }
        Ok(Self {
            engine: registry::find("gpu")?,
            name: gpu.name(),
            is_hardware: gpu.is_hardware(),
            options: options.clone(),
            without_subgroups,
        })
    }

    #[cfg(not(feature = "graphics"))]
    pub(super) fn find(_options: &Options) -> Result<Self> {
        Err(registry::find("gpu").expect_err("only a build with graphics has that engine"))
    }
}
