//! Writing a pattern so that we, and Golly, read it back.

use std::io::{self, BufWriter, IntoInnerError, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::spans::Spans;
use super::{coordinates, macrocell, picture, rle};
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::base::limits;
use crate::base::text::printable;
use crate::pattern::{Metadata, Pattern};
use crate::platform::storage;
use crate::rule::Rule;

/// Golly reads what passes this many bytes of a line as a new line.
const GOLLY_LINE_BYTES: usize = 20_000;
/// Golly reads cells one by one only this far from the origin.
const GOLLY_REACH: i64 = 1_000_000_000;

/// A file format that patterns can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding (`.rle`), the usual choice. It keeps everything about a pattern.
    Rle,
    /// A quadtree (`.mc`). It keeps everything, and suits patterns of any size.
    Macrocell,
    /// A picture in `.` and `O` (`.cells`). It loses the rule, the generation and the position.
    Plaintext,
    /// A list of coordinates (`.lif`). It keeps only the cells and their position.
    Life106,
}

impl Format {
    pub(crate) const ALL: [Self; 4] = [Self::Rle, Self::Macrocell, Self::Plaintext, Self::Life106];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Rle => "RLE",
            Self::Macrocell => "macrocell",
            Self::Plaintext => "plaintext",
            Self::Life106 => "Life 1.06",
        }
    }

    /// Without the dot, the usual one first. Any may be followed by `.gz`.
    pub(crate) fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Rle => &["rle"],
            Self::Macrocell => &["mc"],
            Self::Plaintext => &["cells"],
            Self::Life106 => &["lif", "life"],
        }
    }

    /// The format that a file's name asks for, and whether it asks for gzip.
    pub(crate) fn of_path(path: &Path) -> Result<(Self, bool)> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let inner = name.strip_suffix(".gz").unwrap_or(&name);
        let ending = inner.rsplit_once('.').map_or("", |(_, ending)| ending);
        let format = Self::ALL.into_iter().find(|format| format.endings().contains(&ending)).ok_or_else(|| {
            let endings = Self::ALL.map(|format| format!(".{}", format.endings()[0])).join(", ");
            let cause = format!("unknown format: end the name in one of {endings}, with .gz after it to compress");
            Error::invalid(cause).at(format!("cannot write {}", path.display()))
        })?;
        Ok((format, inner != name))
    }

    /// What the user should know before relying on `pattern` in this format.
    pub(crate) fn losses(self, pattern: &Pattern) -> Vec<String> {
        let name = self.name();
        let mut warnings = Vec::new();
        if matches!(self, Self::Plaintext | Self::Life106) && pattern.rule != Rule::default() {
            warnings.push(format!("{name} has no place for the rule {}; use RLE to keep it", pattern.rule));
        }
        let reach = Rect::new(-GOLLY_REACH, -GOLLY_REACH, 2 * GOLLY_REACH + 1, 2 * GOLLY_REACH + 1);
        let is_beyond_golly = pattern.bounds().is_some_and(|bounds| match self {
            Self::Rle | Self::Life106 => !reach.encloses(&bounds),
            Self::Plaintext => bounds.width >= GOLLY_LINE_BYTES.into(),
            Self::Macrocell => false,
        });
        if is_beyond_golly {
            warnings
                .push(format!("the pattern reaches too far for Golly to read it as {name}; macrocell (.mc) suits it"));
        }
        warnings
    }

    /// Returns whether the file is too large for us to read back. It is written all the same, since it may be the
    /// only copy of a long run.
    pub(crate) fn write(self, pattern: &Pattern, out: &mut dyn Write) -> Result<bool> {
        let mut out = BufWriter::with_capacity(1 << 16, Counted { out, bytes: 0, lines: 0 });
        match self {
            Self::Rle => rle::write(pattern, &Spans::new(&pattern.cells)?, &mut out),
            Self::Macrocell => macrocell::write(pattern, &mut out),
            Self::Plaintext => picture::write_plaintext(pattern, &Spans::new(&pattern.cells)?, &mut out),
            Self::Life106 => coordinates::write(pattern, &Spans::new(&pattern.cells)?, &mut out),
        }?;
        let Counted { bytes, lines, .. } = out.into_inner().map_err(IntoInnerError::into_error)?;
        let most_lines = if self == Self::Macrocell { limits::FILE_NODES } else { limits::FILE_LINES };
        Ok(bytes > limits::FILE_BYTES || lines > most_lines)
    }
}

/// Saves in the format that the name asks for, and returns warnings. On an error, a file already there is unharmed.
pub(crate) fn write_file(pattern: &Pattern, path: &Path) -> Result<Vec<String>> {
    let (format, is_gzipped) = Format::of_path(path)?;
    let mut is_oversized = false;
    storage::write_atomically(path, |out| {
        if is_gzipped {
            let mut gzip = GzEncoder::new(out, Compression::default());
            is_oversized = format.write(pattern, &mut gzip)?;
            gzip.try_finish()?;
        } else {
            is_oversized = format.write(pattern, out)?;
        }
        Ok(())
    })?;
    let mut warnings = format.losses(pattern);
    warnings.extend(is_oversized.then(|| "the file is whole, but larger than Lifescope's limit for reading".into()));
    Ok(warnings)
}

pub(crate) fn to_text(pattern: &Pattern, format: Format) -> Result<String> {
    let mut bytes = Vec::new();
    format.write(pattern, &mut bytes)?;
    String::from_utf8(bytes).map_err(Error::invalid)
}

/// Writes the name, the author and the comments, each line after its tag, so that none can be taken for data.
pub(super) fn write_words(metadata: &Metadata, [name, author, comment]: [&str; 3], out: &mut dyn Write) -> Result<()> {
    let headings = [(name, &metadata.name), (author, &metadata.author)].into_iter();
    let headings = headings.filter_map(|(tag, text)| Some((tag, text.as_ref()?)));
    for (tag, text) in headings.chain(metadata.comments.iter().map(|text| (comment, text))) {
        let mut rest = &*printable(text);
        loop {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(GOLLY_LINE_BYTES / 2));
            writeln!(out, "{}", format!("{tag}{piece}").trim_end())?;
            if rest.is_empty() {
                break;
            }
        }
    }
    Ok(())
}

struct Counted<'a> {
    out: &'a mut dyn Write,
    bytes: u64,
    lines: u64,
}

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = self.out.write(bytes)?;
        self.bytes += length as u64;
        self.lines += bytes[..length].iter().filter(|&&byte| byte == b'\n').count() as u64;
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
