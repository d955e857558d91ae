//! From a file's bytes to an image, a zip archive or 8-bit text: gzip and UTF-16 are undone here, within the limit on size.

use std::io::{self, BufReader, Cursor, Read};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use image::ImageFormat;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::text::is_digits;
use crate::base::{limits, number};
use crate::platform::control::Control;

type ByteStream<'a> = Box<dyn Read + 'a>;

const BUFFER_BYTES: usize = 1 << 16;
/// Enough to recognise gzip, zip, UTF-16 and images, of which a PBM may have comments before its size.
const SIGNATURE_BYTES: u64 = 1024;
const GZIP_SIGNATURE: &[u8] = b"\x1f\x8b";
/// Browsers sometimes compress a `.gz` file again as they save it.
const GZIP_LAYERS: usize = 2;

pub(crate) enum DecodedInput<'a> {
    Text(BufReader<ByteStream<'a>>),
    Image(ByteStream<'a>, ImageFormat),
    Zip(ByteStream<'a>),
}

/// What `source` holds. `on_progress` is told how many bytes of the source have been read.
pub(crate) fn decode<'a>(
    source: impl Read + 'a,
    control: &'a Control,
    on_progress: &'a dyn Fn(u64),
) -> Result<DecodedInput<'a>> {
    let mut input = PeekedStream::new(MeteredReader { source, total: 0, control, on_progress })?;
    for _ in 0..GZIP_LAYERS {
        if input.signature.starts_with(GZIP_SIGNATURE) {
            let source = GzipReader(MultiGzDecoder::new(input.stream));
            input = PeekedStream::new(MeteredReader { source, total: 0, control, on_progress: &|_| () })?;
        }
    }
    if is_zip(&input.signature) {
        return Ok(DecodedInput::Zip(input.stream));
    }
    if input.signature.starts_with(b"\xff\xd8\xff") {
        return Err(Error::unsupported("this is a JPEG image, which blurs cells: use PNG, GIF, BMP or PBM"));
    }
    if let Some(format) = image_format(&input.signature) {
        return Ok(DecodedInput::Image(input.stream, format));
    }
    let text = match utf16_encoding(&input.signature) {
        Some(encoding) => {
            // The decoder's first read is of three bytes, so a buffer keeps the reads below it even.
            let code_units = BufReader::new(WithoutOddByte(input.stream));
            Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(code_units))
        }
        None => input.stream,
    };
    Ok(DecodedInput::Text(BufReader::with_capacity(BUFFER_BYTES, text)))
}

/// Converts an error from [`decode`]'s reader, which wraps our own errors in `io::Error`.
pub(crate) fn stream_error(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(Error::from)
}

pub(crate) fn interrupted() -> Error {
    Error::new(ErrorKind::Interrupted, "reading was interrupted")
}

/// Text can start with `BM` or `P2` too, so those need more of their header.
fn image_format(signature: &[u8]) -> Option<ImageFormat> {
    let format = image::guess_format(signature).ok()?;
    let is_image = match format {
        ImageFormat::Png | ImageFormat::Gif => true,
        ImageFormat::Bmp => signature.iter().take(18).any(|&byte| byte == 0),
        ImageFormat::Pnm => {
            let header = String::from_utf8_lossy(signature);
            let uncommented = header.split(['\n', '\r']).filter_map(|line| line.split('#').next());
            let words: Vec<&str> = uncommented.flat_map(str::split_whitespace).take(3).collect();
            matches!(words[..], [magic, width, height] if magic.len() == 2 && is_digits(width) && is_digits(height))
        }
        _ => false,
    };
    is_image.then_some(format)
}

fn is_zip(signature: &[u8]) -> bool {
    matches!(signature, [b'P', b'K', 3 | 5, 4 | 6, ..])
}

/// UTF-16 starts with a byte order mark or, lacking one, with two ASCII characters and their zero halves.
fn utf16_encoding(signature: &[u8]) -> Option<&'static Encoding> {
    match signature {
        [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..0x80, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// A whole stream, and a copy of its first bytes.
struct PeekedStream<'a> {
    signature: Vec<u8>,
    stream: ByteStream<'a>,
}

impl<'a> PeekedStream<'a> {
    fn new(mut source: impl Read + 'a) -> Result<Self> {
        let mut signature = Vec::new();
        source.by_ref().take(SIGNATURE_BYTES).read_to_end(&mut signature).map_err(stream_error)?;
        let stream = Box::new(Cursor::new(signature.clone()).chain(source));
        Ok(Self { signature, stream })
    }
}

/// Counts bytes against the limit, and stops when asked to.
struct MeteredReader<'a, R> {
    source: R,
    total: u64,
    control: &'a Control,
    on_progress: &'a dyn Fn(u64),
}

impl<R: Read> Read for MeteredReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = loop {
            if self.control.should_stop() {
                return Err(io::Error::other(interrupted()));
            }
            match self.source.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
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

/// Decompresses, and says in plain words what is wrong with a damaged stream.
struct GzipReader<'a>(MultiGzDecoder<ByteStream<'a>>);

impl Read for GzipReader<'_> {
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

/// Drops a lone last byte, such as a newline that an 8-bit tool has appended to UTF-16. The decoder would turn it into
/// U+FFFD, which is an error in cell data. Each read needs room for two bytes.
struct WithoutOddByte<'a>(ByteStream<'a>);

impl Read for WithoutOddByte<'_> {
    fn read(&mut self, mut buffer: &mut [u8]) -> io::Result<usize> {
        let even_capacity = buffer.len() as u64 & !1;
        let length = io::copy(&mut self.0.by_ref().take(even_capacity), &mut buffer)?;
        Ok(length as usize & !1)
    }
}
