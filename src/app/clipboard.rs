//! The system clipboard, used in tasks, since another program may be slow to answer.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::base::error::Result;
#[cfg(not(browser))]
use crate::platform::clipboard::ClipboardConnection;
use crate::platform::task::{TaskQueue, Tasks};
#[cfg(browser)]
use crate::platform::web::page;

/// Who asked for the clipboard's text.
#[derive(Clone, Copy)]
pub(super) enum PasteTarget {
    Canvas,
    NewTab,
    TextField,
    Script,
}

pub(super) enum ClipboardReply {
    Written,
    Read {
        target: PasteTarget,
        text: Result<String>,
        /// How many copies had been made when it was asked for.
        copies: u64,
    },
}

pub(super) struct SystemClipboard {
    /// `None` until a task has opened it.
    #[cfg(not(browser))]
    connection: Arc<Mutex<Option<ClipboardConnection>>>,
    queue: TaskQueue<ClipboardReply>,
    copies: u64,
}

impl SystemClipboard {
    pub(super) fn new(tasks: &Tasks) -> Self {
        Self {
            #[cfg(not(browser))]
            connection: Arc::default(),
            queue: TaskQueue::new(tasks),
            copies: 0,
        }
    }

    #[cfg(not(browser))]
    pub(super) fn write(&mut self, text: String) {
        self.copies += 1;
        let connection = Arc::clone(&self.connection);
        self.queue.push(move || {
            let outcome = connected(&mut connection.lock()).and_then(|clipboard| clipboard.write(text));
            outcome.map_err(|error| error.at("other programs will not see the copy"))?;
            Ok(ClipboardReply::Written)
        });
    }

    /// The text comes later, from [`Self::poll`].
    #[cfg(not(browser))]
    pub(super) fn read(&mut self, target: PasteTarget) {
        let connection = Arc::clone(&self.connection);
        let copies = self.copies;
        self.queue.push(move || {
            let text = connected(&mut connection.lock()).and_then(ClipboardConnection::read);
            Ok(ClipboardReply::Read {
                target,
                text: text.map_err(|error| error.at("cannot read the clipboard")),
                copies,
            })
        });
    }

    #[cfg(browser)]
    pub(super) fn write(&mut self, text: String) {
        self.copies += 1;
        self.queue.push_async(async move {
            page::write_clipboard(&text).await.map_err(|error| error.at("other programs will not see the copy"))?;
            Ok(ClipboardReply::Written)
        });
    }

    #[cfg(browser)]
    pub(super) fn read(&mut self, target: PasteTarget) {
        let copies = self.copies;
        self.queue.push_async(async move {
            let text = page::read_clipboard().await.map_err(|error| error.at("cannot read the clipboard"));
            Ok(ClipboardReply::Read { target, text, copies })
        });
    }

    pub(super) fn poll(&mut self) -> Option<Result<ClipboardReply>> {
        loop {
            match self.queue.poll()? {
                // A copy takes a moment, so a paste straight after it can have read what was there before.
                Ok(ClipboardReply::Read { target, copies, .. }) if copies != self.copies => self.read(target),
                reply => return Some(reply),
            }
        }
    }
}

#[cfg(not(browser))]
fn connected(connection: &mut Option<ClipboardConnection>) -> Result<&mut ClipboardConnection> {
    match connection {
        Some(open) => Ok(open),
        None => Ok(connection.insert(ClipboardConnection::open()?)),
    }
}
