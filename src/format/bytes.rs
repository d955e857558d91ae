//! From a file's bytes to a stream of 8-bit text: gzip and UTF-16 are undone here, within the limit on size.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::read::MultiGzDecoder;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{limits, number};
use crate::platform::control::Control;

type Stream<'a> = Box<dyn Read + 'a>;

/// Browsers sometimes compress a `.gz` file again as they save it.
const GZIP_LAYERS: usize = 2;

/// The text in `source`. `on_progress` hears how many bytes of the source have been read.
pub(super) fn open<'a>(
    source: impl Read + 'a,
    control: &'a Control,
    on_progress: &'a dyn Fn(u64),
) -> Result<impl BufRead + 'a> {
    let (mut start, mut stream) = peek(Box::new(Metered { source, total: 0, control, on_progress }))?;
    for _ in 0..GZIP_LAYERS {
        if start.starts_with(b"\x1f\x8b") {
            let source = Gzip(MultiGzDecoder::new(stream));
            (start, stream) = peek(Box::new(Metered { source, total: 0, control, on_progress: &|_| () }))?;
        }
    }
    let utf16 = |source, unit| Box::new(Utf16 { source, unit, raw: Vec::new(), decoded: Cursor::default() });
    let text: Stream<'a> = match start[..] {
        [b'P', b'K', 3 | 5, 4 | 6] => {
            return Err(Error::unsupported("this is a zip archive: unpack it and open the pattern inside"));
        }
        // Without a byte order mark, the zero halves of ASCII characters give UTF-16 away.
        [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0] => utf16(stream, u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..0x80] => utf16(stream, u16::from_be_bytes),
        _ => stream,
    };
    Ok(BufReader::with_capacity(1 << 16, text))
}

/// The error that one of this module's readers sent through `io::Read`, or else the system's.
pub(super) fn recover(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(Error::from)
}

/// The first four bytes, and the stream with them put back.
fn peek(mut stream: Stream<'_>) -> Result<(Vec<u8>, Stream<'_>)> {
    let mut start = Vec::new();
    stream.by_ref().take(4).read_to_end(&mut start).map_err(recover)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(stream))))
}

/// Counts bytes against the limit, and stops when asked to.
struct Metered<'a, R> {
    source: R,
    total: u64,
    control: &'a Control,
    on_progress: &'a dyn Fn(u64),
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = loop {
            if self.control.should_stop() {
                return Err(io::Error::other(Error::new(ErrorKind::Interrupted, "reading was interrupted")));
            }
            match self.source.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                outcome => break outcome?,
            }
        };
        self.total += length as u64;
        if self.total > limits::FILE_BYTES {
            let most = number::bytes(limits::FILE_BYTES);
            let message = format!("the file is too large: the limit is {most} after decompression");
            return Err(io::Error::other(Error::limit(message)));
        }
        (self.on_progress)(self.total);
        Ok(length)
    }
}

/// Says in plain words what is wrong with a gzip stream.
struct Gzip<'a>(MultiGzDecoder<Stream<'a>>);

impl Read for Gzip<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other(Error::invalid("the gzip data ends early")),
            io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
                io::Error::other(Error::invalid(format!("the gzip data is damaged: {error}")))
            }
            _ => error,
        })
    }
}

/// Turns UTF-16 into UTF-8.
struct Utf16<'a> {
    source: Stream<'a>,
    unit: fn([u8; 2]) -> u16,
    raw: Vec<u8>,
    decoded: Cursor<String>,
}

impl Read for Utf16<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.decoded.fill_buf()?.is_empty() {
            let is_at_end = self.source.by_ref().take(1 << 16).read_to_end(&mut self.raw)? < 1 << 16;
            let mut units: Vec<u16> = self.raw.as_chunks().0.iter().copied().map(self.unit).collect();
            // The first half of a surrogate pair waits for the second.
            units.pop_if(|last| !is_at_end && (0xd800..0xdc00).contains(last));
            self.raw.drain(..2 * units.len());
            self.decoded = Cursor::new(String::from_utf16_lossy(&units));
        }
        self.decoded.read(buffer)
    }
}
