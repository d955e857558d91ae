//! Lets a busy worker attend to the page now and then. No message reaches it until its work has ended.

use std::cell::RefCell;
use std::time::Duration;

use crate::platform::clock::Instant;

const INTERVAL: Duration = Duration::from_millis(100);

thread_local! {
    static PULSE: RefCell<Option<Pulse>> = const { RefCell::new(None) };
}

struct Pulse {
    attend: Box<dyn Fn()>,
    due: Instant,
}

/// Runs `work`, and calls `attend` a few times a second from wherever that polls a `Control`.
pub(super) fn during<T>(attend: impl Fn() + 'static, work: impl FnOnce() -> T) -> T {
    PULSE.set(Some(Pulse { attend: Box::new(attend), due: Instant::now() + INTERVAL }));
    let outcome = work();
    PULSE.set(None);
    outcome
}

pub(in crate::platform) fn beat_if_due() {
    PULSE.with_borrow_mut(|pulse| {
        if let Some(pulse) = pulse
            && Instant::now() >= pulse.due
        {
            (pulse.attend)();
            pulse.due = Instant::now() + INTERVAL;
        }
    });
}
