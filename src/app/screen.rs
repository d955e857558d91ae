//! The window's surface, and what draws on it.

use std::sync::Arc;

use glam::UVec2;
use wgpu::CurrentSurfaceTexture;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use crate::base::error::{Error, Result};
use crate::platform::device::Gpu;
#[cfg(browser)]
use crate::platform::web::canvas;
use crate::render::{Renderer, WidgetPass};

pub(super) struct Screen {
    pub gpu: Gpu,
    pub renderer: Renderer,
    pub widgets: WidgetPass,
    surface: Arc<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
}

impl Screen {
    #[cfg_attr(browser, allow(unused_variables, reason = "a page has one canvas"))]
    pub(super) fn open(display: OwnedDisplayHandle, window: &Arc<Window>) -> Result<Self> {
        #[cfg(not(browser))]
        let (gpu, surface) = Gpu::for_window(display, Arc::clone(window))?;
        #[cfg(browser)]
        let (gpu, surface) = canvas::take_device()?;
        let unusable = || Error::device(format!("{} cannot draw on this display", gpu.name()));
        let format = egui_wgpu::preferred_framebuffer_format(&surface.get_capabilities(&gpu.adapter).formats)
            .map_err(|_| unusable())?;
        let usual = surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(unusable)?;
        let config = wgpu::SurfaceConfiguration { format, present_mode: wgpu::PresentMode::AutoVsync, ..usual };
        let (renderer, widgets) = gpu.guarded(|| Ok((Renderer::new(&gpu, format), WidgetPass::new(&gpu, format))))?;
        Ok(Self { gpu, renderer, widgets, surface, config, is_configured: false })
    }

    /// The texture for the next frame, or `None` if this frame must be skipped. After an error, open a new screen.
    pub(super) fn acquire(&mut self, size: UVec2) -> Result<Option<wgpu::SurfaceTexture>> {
        self.gpu.check()?;
        #[cfg(browser)]
        if canvas::take_borrowed() {
            self.is_configured = false;
        }
        let size = size.min(UVec2::splat(self.gpu.device.limits().max_texture_dimension_2d));
        if !self.is_configured || size != UVec2::new(self.config.width, self.config.height) {
            self.config.width = size.x;
            self.config.height = size.y;
            self.gpu.configure(&self.surface, &self.config)?;
        }
        let current = self.surface.get_current_texture();
        self.is_configured = !matches!(current, CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Suboptimal(_));
        match current {
            CurrentSurfaceTexture::Success(texture) | CurrentSurfaceTexture::Suboptimal(texture) => Ok(Some(texture)),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded | CurrentSurfaceTexture::Outdated => {
                Ok(None)
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                // A lost device is the better explanation.
                self.gpu.check()?;
                Err(Error::device("the window's surface was lost"))
            }
        }
    }

    /// Draws a frame with `record`, and shows it. After an error, open a new screen.
    pub(super) fn present(
        &mut self,
        frame: wgpu::SurfaceTexture,
        window: &Window,
        record: impl FnOnce(&mut Self, &mut wgpu::CommandEncoder, &wgpu::TextureView),
    ) -> Result<()> {
        let gpu = self.gpu.clone();
        let texture = frame.texture.clone();
        let drawn = gpu.guarded(|| {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            record(self, &mut encoder, &texture.create_view(&Default::default()));
            gpu.submit(encoder);
            Ok(())
        });
        if drawn.is_ok() {
            window.pre_present_notify();
            gpu.queue.present(frame);
        } else {
            drop(frame);
        }
        // A lost device leaves the frame with the surface, and Vulkan's surface panics if it is dropped with one.
        texture.destroy();
        drawn?;
        gpu.check()
    }
}
