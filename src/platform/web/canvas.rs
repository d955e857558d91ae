//! The page's canvas, and the device that draws on it: by WebGPU, or else by WebGL2.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use glam::UVec2;
use wgpu::CurrentSurfaceTexture;

use super::page;
use crate::base::error::{Error, Result};
use crate::platform::device::Gpu;

type CanvasDevice = (Gpu, Arc<wgpu::Surface<'static>>);

thread_local! {
    static STATE: RefCell<CanvasUse> = RefCell::default();
}

#[derive(Default)]
struct CanvasUse {
    /// Until the window takes it.
    opened: Option<CanvasDevice>,
    is_opening: bool,
    surface: Weak<wgpu::Surface<'static>>,
    /// Whether the surface is configured for a picture, and not as the window left it.
    is_borrowed: bool,
}

/// Opens a device for [`take_device`].
pub(crate) async fn open_device() -> Result<()> {
    let neither = || Error::device("this browser offers neither WebGPU nor WebGL2, and Lifescope needs one of them");
    let descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    let instance = wgpu::util::new_instance_with_webgpu_detection(descriptor).await;
    let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(page::canvas())).map_err(|_| neither())?;
    let adapter = Gpu::request_adapter(&instance, Some(&surface)).await.ok_or_else(neither)?;
    let gpu = Gpu::on_adapter(adapter, |_| {}).await?;
    let surface = Arc::new(surface);
    STATE.with_borrow_mut(|state| {
        state.surface = Arc::downgrade(&surface);
        state.opened = Some((gpu, surface));
    });
    Ok(())
}

/// A page cannot wait for a device. So if none is open, this begins to open one, and fails for now.
pub(crate) fn take_device() -> Result<CanvasDevice> {
    STATE.with_borrow_mut(|state| {
        if state.opened.is_none() && !state.is_opening {
            state.is_opening = true;
            wasm_bindgen_futures::spawn_local(async {
                // The window tries again for a while, and then says that it could not.
                let _ = open_device().await;
                STATE.with_borrow_mut(|state| state.is_opening = false);
            });
        }
        state.opened.take().ok_or_else(|| Error::device("the browser gives no other"))
    })
}

/// Whether [`draw_and_read`] has used the surface since the last call.
pub(crate) fn take_borrowed() -> bool {
    STATE.with_borrow_mut(|state| std::mem::take(&mut state.is_borrowed))
}

/// The pixels that `record` draws. A page can wait for no buffer, but it can copy its canvas at once, so this draws there.
pub(crate) fn draw_and_read(
    gpu: &Gpu,
    size: UVec2,
    format: wgpu::TextureFormat,
    record: impl FnOnce(&wgpu::Texture) -> wgpu::CommandEncoder,
) -> Result<Vec<u32>> {
    let unusable = || Error::device("the canvas cannot be drawn on");
    let surface = STATE.with_borrow_mut(|state| {
        state.is_borrowed = true;
        state.surface.upgrade().ok_or_else(unusable)
    })?;
    let usual = surface.get_default_config(&gpu.adapter, size.x, size.y).ok_or_else(unusable)?;
    gpu.configure(&surface, &wgpu::SurfaceConfiguration { format, ..usual })?;
    let (CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame)) =
        surface.get_current_texture()
    else {
        return Err(unusable());
    };
    gpu.submit(record(&frame.texture));
    gpu.queue.present(frame);
    Ok(bytemuck::pod_collect_to_vec(&page::read_canvas()))
}
