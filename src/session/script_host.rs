//! A script's end of its link to the session.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::Duration;

use parking_lot::Mutex;

use super::labels;
use crate::base::error::{Error, Result};
use crate::base::geometry::Point;
use crate::pattern::Pattern;
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::platform::task::Wake;
use crate::script::{CanvasState, ScriptHost, ScriptPrompt, ScriptScene};
use crate::sim::Notice;

/// For this long a script reads its own copy back, without waiting for the system clipboard.
const OWN_COPY_TIME: Duration = Duration::from_secs(1);

/// The script waits for the answer to each.
pub(super) enum HostRequest {
    Show(ScriptScene),
    Ask(ScriptPrompt),
    Warn(String),
    ReadClipboard,
    DoEvent(String),
}

/// What either side leaves for the other without waiting, since only the latest matters or none may be missed.
#[derive(Default)]
pub(super) struct ScriptMailbox {
    pub message: Option<Notice>,
    pub copied: Option<String>,
    pub canvas: Option<CanvasState>,
    pub pointer: Option<Point>,
    /// `None` unless keys and clicks are being kept for the script.
    pub events: Option<VecDeque<String>>,
}

pub(super) struct SessionHost {
    pub requests: Sender<HostRequest>,
    pub answers: Receiver<Option<String>>,
    pub mailbox: Arc<Mutex<ScriptMailbox>>,
    pub wake: Wake,
    pub control: Control,
    pub own_copy: Option<(String, Instant)>,
}

impl SessionHost {
    fn request(&self, request: HostRequest) -> Option<String> {
        self.requests.send(request).ok()?;
        (self.wake)();
        self.answers.recv().ok()?
    }
}

impl ScriptHost for SessionHost {
    /// This is asked often, so it is also where a script that the session has given up is stopped again.
    fn is_watching(&self) -> bool {
        let has_session = Arc::strong_count(&self.mailbox) > 1;
        if !has_session {
            self.control.stop();
        }
        has_session
    }

    fn show(&mut self, scene: ScriptScene) {
        self.request(HostRequest::Show(scene));
    }

    fn canvas(&mut self) -> Option<CanvasState> {
        self.mailbox.lock().canvas.clone()
    }

    fn pointer(&mut self) -> Option<Point> {
        self.mailbox.lock().pointer.clone()
    }

    fn set_message(&mut self, text: &str, is_error: bool) {
        let notice = if is_error { Notice::warning(text.trim()) } else { Notice::info(text.trim()) };
        let unread = self.mailbox.lock().message.replace(notice);
        if unread.is_none() {
            (self.wake)();
        }
    }

    fn warn(&mut self, text: &str) {
        self.request(HostRequest::Warn(text.to_owned()));
    }

    fn ask(&mut self, prompt: ScriptPrompt) -> Option<String> {
        // The user may well copy something before answering.
        self.own_copy = None;
        self.request(HostRequest::Ask(prompt))
    }

    fn clipboard(&mut self) -> Result<String> {
        match &self.own_copy {
            Some((text, time)) if time.elapsed() < OWN_COPY_TIME => Ok(text.clone()),
            own_copy => self
                .request(HostRequest::ReadClipboard)
                .or_else(|| Some(own_copy.as_ref()?.0.clone()))
                .ok_or_else(|| Error::invalid("the clipboard holds no text")),
        }
    }

    fn set_clipboard(&mut self, text: String) {
        self.own_copy = Some((text.clone(), Instant::now()));
        self.mailbox.lock().copied = Some(text);
        (self.wake)();
    }

    fn next_event(&mut self) -> Option<String> {
        self.mailbox.lock().events.get_or_insert_default().pop_front()
    }

    fn release_events(&mut self) {
        self.mailbox.lock().events = None;
    }

    fn do_event(&mut self, event: &str) {
        self.request(HostRequest::DoEvent(event.to_owned()));
    }

    fn as_in_layer(&self, pattern: Pattern) -> Pattern {
        labels::on_plane(pattern)
    }

    fn as_in_file(&self, pattern: Pattern) -> Pattern {
        labels::from_corner(pattern)
    }
}
