//! The system clipboard, used in tasks, since another program may be slow to answer.

use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;

use crate::base::error::{Error, ErrorKind, Result};
use crate::platform::task::{TaskQueue, Tasks};

type Connection = Mutex<Result<arboard::Clipboard, arboard::Error>>;

/// Who asked for the clipboard's text.
#[derive(Clone, Copy)]
pub(super) enum PasteTarget {
    Canvas,
    TextField,
}

pub(super) enum ClipboardReply {
    Written,
    /// The text is `None` if the system has no clipboard.
    Read {
        target: PasteTarget,
        text: Option<String>,
    },
}

pub(super) struct SystemClipboard {
    /// The first task opens it. On X11 a copy lasts as long as this does.
    connection: Arc<LazyLock<Connection>>,
    queue: TaskQueue<ClipboardReply>,
}

impl SystemClipboard {
    pub(super) fn new(tasks: &Tasks) -> Self {
        let connect: fn() -> Connection = || Mutex::new(arboard::Clipboard::new());
        Self { connection: Arc::new(LazyLock::new(connect)), queue: TaskQueue::new(tasks) }
    }

    pub(super) fn write(&mut self, text: String) {
        let connection = Arc::clone(&self.connection);
        self.queue.push(move || {
            let mut connection = connection.lock();
            let system = connection.as_mut().map_err(|cause| write_failure(cause))?;
            system.set_text(text).map_err(|cause| write_failure(&cause))?;
            Ok(ClipboardReply::Written)
        });
    }

    /// The text comes later, from [`Self::poll`].
    pub(super) fn read(&mut self, target: PasteTarget) {
        let connection = Arc::clone(&self.connection);
        self.queue.push(move || {
            let text = match &mut *connection.lock() {
                Ok(system) => Some(system.get_text().unwrap_or_default()),
                Err(_) => None,
            };
            Ok(ClipboardReply::Read { target, text })
        });
    }

    pub(super) fn poll(&mut self) -> Option<Result<ClipboardReply>> {
        self.queue.poll()
    }
}

fn write_failure(cause: &arboard::Error) -> Error {
    Error::new(ErrorKind::Io, format!("other programs will not see the copy: {cause}"))
}
