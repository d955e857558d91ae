//! The time between a screen that has failed and the next.
//!
//! Direct3D 12 has one device for each adapter, and opens no other while anything still holds the lost one. So every
//! holder is told to let go, and the window carries on with its events until they have.

use std::time::Duration;

use super::gui::Gui;
use crate::base::error::Error;
use crate::platform::clock::Instant;
use crate::platform::device::{DeviceWatch, Gpu};
use crate::session::Session;

/// How long the holders have to let go, and the driver to come back.
const PATIENCE: Duration = Duration::from_secs(10);

pub(super) struct Outage {
    pub cause: Error,
    /// `None` if only the surface has failed. Work on a sound device may finish.
    lost_device: Option<DeviceWatch>,
    began: Instant,
}

impl Outage {
    pub(super) fn begin(cause: Error, gpu: &Gpu, session: &mut Session, gui: &mut Gui) -> Self {
        // This ends any race or search too.
        gui.forget_device();
        let is_lost = gpu.notice_loss().is_err();
        if is_lost {
            if let Some(slot) = &session.options().gpu {
                slot.clear();
            }
            // The engine may be paused, and would then never notice.
            session.replace_options(session.options().clone());
            for export in gui.exports.running() {
                export.cancel();
            }
        }
        Self { cause, lost_device: is_lost.then(|| gpu.watch()), began: Instant::now() }
    }

    pub(super) fn is_device_released(&self) -> bool {
        self.lost_device.as_ref().is_none_or(DeviceWatch::is_released)
    }

    pub(super) fn is_overdue(&self) -> bool {
        self.began.elapsed() > PATIENCE
    }

    /// Gives the new screen's device to the engine and to later tasks.
    pub(super) fn end(&self, gpu: &Gpu, session: &mut Session) {
        if let Some(slot) = &session.options().gpu {
            slot.fill(gpu);
        }
        if self.lost_device.is_none() {
            session.replace_options(session.options().clone());
        }
    }
}
