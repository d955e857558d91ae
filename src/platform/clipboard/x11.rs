//! Text of any length to and from X11's clipboard, which passes long text in pieces.
//!
//! `x11_clipboard` sends the pieces. They are received here, since its own reader sleeps 50 ms before each, and a
//! long text has thousands.

use std::time::Duration;

use x11_clipboard::{Clipboard, Context};
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{Atom, AtomEnum, ConnectionExt, GetPropertyReply, Property};

use crate::base::{limits, number};
use crate::platform::clock::Instant;
use crate::platform::threads;

/// A program that sends nothing for this long is given up.
const LONGEST_SILENCE: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_micros(200);
/// More than the header of any message.
const HEADER_BYTES: usize = 64;

type X11Result<T> = Result<T, Box<dyn std::error::Error>>;

pub(super) struct X11Clipboard(Clipboard);

impl X11Clipboard {
    pub(super) fn open_unless_on_wayland() -> X11Result<Option<Self>> {
        if std::env::var_os("WAYLAND_DISPLAY").is_some_and(|name| !name.is_empty()) {
            return Ok(None);
        }
        Ok(Some(Self(Clipboard::new()?)))
    }

    pub(super) fn needs_several_messages(&self, text: &str) -> bool {
        text.len() + HEADER_BYTES > self.0.setter.connection.maximum_request_bytes()
    }

    pub(super) fn write(&self, text: String) -> X11Result<()> {
        let atoms = &self.0.setter.atoms;
        Ok(self.0.store(atoms.clipboard, atoms.utf8_string, text)?)
    }

    pub(super) fn read(&self) -> X11Result<String> {
        // A connection of its own, so that no late piece of a paste that was given up can join this one.
        let reader = Context::new(None)?;
        if let Some(bytes) = receive(&reader, reader.atoms.utf8_string)? {
            return Ok(String::from_utf8_lossy(&bytes).into_owned());
        }
        let latin1 = receive(&reader, reader.atoms.string)?.unwrap_or_default();
        Ok(encoding_rs::mem::decode_latin1(&latin1).into_owned())
    }
}

/// `None` if the clipboard has nothing in that format.
fn receive(reader: &Context, format: Atom) -> X11Result<Option<Vec<u8>>> {
    let Context { connection, window, atoms, .. } = reader;
    connection.convert_selection(*window, atoms.clipboard, format, atoms.property, x11rb::CURRENT_TIME)?.check()?;
    loop {
        match next_event(reader)? {
            Event::SelectionNotify(answer) if answer.property == x11rb::NONE => return Ok(None),
            Event::SelectionNotify(_) => break,
            _ => {}
        }
    }
    let first = take_property(reader)?;
    if first.type_ == atoms.incr {
        return receive_pieces(reader).map(Some);
    }
    // Some programs answer every request with whatever they have, such as a picture.
    Ok((first.type_ == format).then_some(first.value))
}

/// Taking each piece asks for the next, and an empty one ends them.
fn receive_pieces(reader: &Context) -> X11Result<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        let Event::PropertyNotify(change) = next_event(reader)? else { continue };
        if change.atom != reader.atoms.property || change.state != Property::NEW_VALUE {
            continue;
        }
        let piece = take_property(reader)?.value;
        if piece.is_empty() {
            return Ok(bytes);
        }
        bytes.extend(piece);
        if bytes.len() as u64 > limits::FILE_BYTES {
            return Err(format!("it holds more than {}", number::bytes(limits::FILE_BYTES)).into());
        }
    }
}

fn take_property(reader: &Context) -> X11Result<GetPropertyReply> {
    let Context { connection, window, atoms, .. } = reader;
    Ok(connection.get_property(true, *window, atoms.property, AtomEnum::ANY, 0, u32::MAX / 4)?.reply()?)
}

fn next_event(reader: &Context) -> X11Result<Event> {
    let began = Instant::now();
    loop {
        if let Some(event) = reader.connection.poll_for_event()? {
            return Ok(event);
        }
        if began.elapsed() > LONGEST_SILENCE {
            return Err("the program that made the copy does not answer".into());
        }
        threads::sleep(POLL_INTERVAL);
    }
}
