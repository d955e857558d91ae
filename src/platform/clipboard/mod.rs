//! The system clipboard. Every call can block for as long as another program takes to answer.

#[cfg(target_os = "linux")]
mod x11;

use std::fmt::Display;

use crate::base::error::{Error, ErrorKind, Result};

/// On Linux, a copy lasts for as long as this does.
pub(crate) struct ClipboardConnection {
    system: arboard::Clipboard,
    /// arboard gives up a long paste on X11 at the first 10 ms of silence, and cannot send a long copy at all.
    #[cfg(target_os = "linux")]
    x11: Option<x11::X11Clipboard>,
}

impl ClipboardConnection {
    pub(crate) fn open() -> Result<Self> {
        Ok(Self {
            system: arboard::Clipboard::new().map_err(failure)?,
            #[cfg(target_os = "linux")]
            x11: x11::X11Clipboard::open_unless_on_wayland().map_err(failure)?,
        })
    }

    /// Empty if the clipboard is, or holds something other than text.
    pub(crate) fn read(&mut self) -> Result<String> {
        #[cfg(target_os = "linux")]
        if let Some(x11) = &self.x11 {
            return x11.read().map_err(failure);
        }
        match self.system.get_text() {
            Err(arboard::Error::ContentNotAvailable) => Ok(String::new()),
            outcome => outcome.map_err(failure),
        }
    }

    pub(crate) fn write(&mut self, text: String) -> Result<()> {
        #[cfg(target_os = "linux")]
        if let Some(x11) = &self.x11
            && x11.needs_several_messages(&text)
        {
            return x11.write(text).map_err(failure);
        }
        self.system.set_text(text).map_err(failure)
    }
}

fn failure(cause: impl Display) -> Error {
    Error::new(ErrorKind::Io, cause)
}
