//! The system clipboard, on a thread of its own, since another program may be slow to answer.

use std::sync::mpsc::{self, Receiver, Sender};

use crate::base::error::{Error, ErrorKind, Result};
use crate::sim::{self, Wake};

/// Who asked for the clipboard's text.
#[derive(Clone, Copy)]
pub(super) enum Reader {
    Canvas,
    TextField,
}

enum Request {
    Write(String),
    Read(Reader),
}

/// The text, unless the system has no clipboard, or why it could not be written.
type Reply = Result<(Reader, Option<String>)>;

pub(super) struct Clipboard {
    requests: Sender<Request>,
    replies: Receiver<Reply>,
}

impl Clipboard {
    pub(super) fn start(wake: Wake) -> Result<Self> {
        let ((requests, inbox), (outbox, replies)) = (mpsc::channel(), mpsc::channel());
        sim::spawn("clipboard", move || {
            // On X11 the text lasts as long as this handle does.
            let mut system = arboard::Clipboard::new();
            for request in inbox {
                let reply = match (request, &mut system) {
                    (Request::Read(reader), Ok(system)) => {
                        Some(Ok((reader, Some(system.get_text().unwrap_or_default()))))
                    }
                    (Request::Read(reader), Err(_)) => Some(Ok((reader, None))),
                    (Request::Write(text), Ok(system)) => system.set_text(text).err().map(|cause| Err(failure(&cause))),
                    (Request::Write(_), Err(cause)) => Some(Err(failure(cause))),
                };
                if reply.is_some_and(|reply| outbox.send(reply).is_ok()) {
                    wake();
                }
            }
        })?;
        Ok(Self { requests, replies })
    }

    pub(super) fn write(&self, text: String) {
        let _ = self.requests.send(Request::Write(text));
    }

    /// The text comes later, from [`Self::reply`].
    pub(super) fn read(&self, reader: Reader) {
        let _ = self.requests.send(Request::Read(reader));
    }

    pub(super) fn reply(&self) -> Option<Reply> {
        self.replies.try_recv().ok()
    }
}

fn failure(cause: &arboard::Error) -> Error {
    Error::new(ErrorKind::Io, format!("other programs will not see the copy: {cause}"))
}
