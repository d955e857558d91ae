//! When the next frame is wanted.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use winit::event_loop::EventLoopProxy;

use crate::platform::clock::{self, Instant};
use crate::platform::task::Wake;

/// Any thread can set it. Clones share it.
#[derive(Clone)]
pub(super) struct RedrawAlarm {
    due: Arc<Mutex<Option<Instant>>>,
    event_loop: Arc<Mutex<EventLoopProxy<()>>>,
}

impl RedrawAlarm {
    pub(super) fn new(event_loop: EventLoopProxy<()>) -> Self {
        Self { due: Arc::default(), event_loop: Arc::new(Mutex::new(event_loop)) }
    }

    pub(super) fn due(&self) -> Option<Instant> {
        *self.due.lock()
    }

    pub(super) fn clear(&self) {
        *self.due.lock() = None;
    }

    /// Asks for a frame within `delay`, from the window's own thread.
    pub(super) fn set(&self, delay: Duration) {
        let mut due = self.due.lock();
        *due = clock::earliest(*due, Instant::now().checked_add(delay));
    }

    /// The same from any thread.
    pub(super) fn set_from_anywhere(&self, delay: Duration) {
        let before = self.due();
        self.set(delay);
        if self.due() != before {
            self.wake_event_loop();
        }
    }

    pub(super) fn waker(&self) -> Wake {
        let alarm = self.clone();
        Arc::new(move || {
            alarm.set(Duration::ZERO);
            // There may be news to collect even if a frame is already due, as it stays while minimised.
            alarm.wake_event_loop();
        })
    }

    fn wake_event_loop(&self) {
        // This fails only once the window has closed.
        #[cfg(not(browser))]
        let _ = self.event_loop.lock().send_event(());
        // Sent from within the loop, the event would not bring another turn of it.
        #[cfg(browser)]
        let event_loop = self.event_loop.lock().clone();
        #[cfg(browser)]
        wasm_bindgen_futures::spawn_local(async move { _ = event_loop.send_event(()) });
    }
}
