//! Writing a pattern so that we, and Golly, read it back.

use std::io::{self, BufWriter, IntoInnerError, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::output::metadata::GOLLY_LINE_BYTES;
use super::output::rule_file::CarriedRules;
use super::{life106, macrocell, plaintext, rle};
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::base::limits;
use crate::pattern::{Cells, Pattern};
use crate::platform::storage;
use crate::rule::{Family, Rule};

const BUFFER_BYTES: usize = 1 << 16;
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
        let inner_name = name.strip_suffix(".gz").unwrap_or(&name);
        let is_gzipped = inner_name != name;
        let ending = inner_name.rsplit_once('.').map_or("", |(_, ending)| ending);
        match Self::ALL.into_iter().find(|format| format.endings().contains(&ending)) {
            Some(format) => Ok((format, is_gzipped)),
            None => {
                let endings = Self::ALL.map(|format| format!(".{}", format.endings()[0])).join(", ");
                let cause = format!("unknown format: end the name in one of {endings}, with .gz after it to compress");
                Err(Error::invalid(cause).at(format!("cannot write {}", path.display())))
            }
        }
    }

    /// What the user should know before relying on `pattern` in this format.
    pub(crate) fn losses(self, pattern: &Pattern) -> Vec<String> {
        let name = self.name();
        let mut warnings = Vec::new();
        if matches!(self, Self::Plaintext | Self::Life106) && pattern.rule != Rule::default() {
            warnings.push(format!("{name} has no place for the rule {}; use RLE to keep it", pattern.rule));
        }
        if !self.holds_states() && !pattern.cells.tree.is_two_state() {
            let kept = if pattern.rule.lives_in_odd_states() { "only the odd ones" } else { "all but 0" };
            warnings.push(format!("{name} has no place for cell states, so {kept} were saved as live cells"));
        }
        if pattern.bounds().is_some_and(|bounds| !self.golly_can_read(&bounds)) {
            let warning =
                format!("the pattern reaches too far for Golly to read it as {name}; macrocell (.mc) suits it");
            warnings.push(warning);
        }
        if self == Self::Macrocell && matches!(pattern.rule.family(), Family::Range(_)) {
            warnings.push("Golly cannot open a macrocell in a Larger than Life rule; use RLE".into());
        } else if self == Self::Macrocell && pattern.rule.alternates() {
            let rule = &pattern.rule;
            warnings.push(format!("Golly cannot open a macrocell in {rule}, whose background alternates; use RLE"));
        }
        if self == Self::Macrocell && CarriedRules::Supplied.file_of(&pattern.rule).is_some() {
            let name = pattern.rule.name();
            warnings.push(format!("the rule is saved too, but Golly needs its own {name}.rule to open a macrocell"));
        }
        if matches!(self, Self::Rle | Self::Macrocell) && pattern.rule.is_hexagonal_map() {
            warnings.push("Golly 3.3 reads a hexagonal MAP rule in another order, so it may run differently".into());
        }
        warnings
    }

    pub(crate) fn holds_states(self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell)
    }

    fn golly_can_read(self, bounds: &Rect) -> bool {
        match self {
            Self::Rle | Self::Life106 => {
                let side = 2 * GOLLY_REACH + 1;
                Rect::new(-GOLLY_REACH, -GOLLY_REACH, side, side).encloses(bounds)
            }
            Self::Plaintext => bounds.width < GOLLY_LINE_BYTES.into(),
            Self::Macrocell => true,
        }
    }

    /// A file that is too large for us to read back is written all the same: it may be the only copy of a long run.
    pub(crate) fn write(self, pattern: &Pattern, out: &mut dyn Write) -> Result<WrittenSize> {
        self.write_carrying(pattern, CarriedRules::Supplied, out)
    }

    fn write_carrying(self, pattern: &Pattern, carried: CarriedRules, out: &mut dyn Write) -> Result<WrittenSize> {
        let rule_file = carried.file_of(&pattern.rule);
        let mut buffered = BufWriter::with_capacity(BUFFER_BYTES, CountingWriter { out, bytes: 0, lines: 0 });
        match self {
            Self::Rle => rle::write(pattern, rule_file.as_ref(), &mut buffered)?,
            Self::Macrocell => macrocell::write(pattern, rule_file.as_ref(), &mut buffered)?,
            Self::Plaintext => plaintext::write(&live_cells_of(pattern), &mut buffered)?,
            Self::Life106 => life106::write(&live_cells_of(pattern), &mut buffered)?,
        }
        let written = buffered.into_inner().map_err(IntoInnerError::into_error)?;
        let most_lines = if self == Self::Macrocell { limits::FILE_NODES } else { limits::FILE_LINES };
        if written.bytes > limits::FILE_BYTES || written.lines > most_lines {
            return Ok(WrittenSize::TooLargeToRead);
        }
        Ok(WrittenSize::Readable)
    }
}

/// The pattern as a format with only two states holds it.
fn live_cells_of(pattern: &Pattern) -> Pattern {
    let cells = Cells { tree: pattern.live_tree().into(), anchor: pattern.cells.anchor.clone() };
    Pattern { cells, ..pattern.clone() }
}

/// How a file that has been written compares with our limits for reading.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WrittenSize {
    Readable,
    TooLargeToRead,
}

/// Saves in the format that the name asks for, and returns warnings. On an error, a file already there is unharmed.
pub(crate) fn write_file(pattern: &Pattern, path: &Path) -> Result<Vec<String>> {
    write_file_carrying(pattern, CarriedRules::Supplied, path, Format::of_path(path)?)
}

/// The same, but the file opens even after the rule's own file is gone.
pub(crate) fn write_self_contained_file(pattern: &Pattern, path: &Path) -> Result<Vec<String>> {
    write_file_carrying(pattern, CarriedRules::All, path, Format::of_path(path)?)
}

/// As [`write_file`], whatever the name asks for.
pub(crate) fn write_file_as(pattern: &Pattern, path: &Path, format: Format, is_gzipped: bool) -> Result<Vec<String>> {
    write_file_carrying(pattern, CarriedRules::Supplied, path, (format, is_gzipped))
}

fn write_file_carrying(
    pattern: &Pattern,
    carried: CarriedRules,
    path: &Path,
    (format, is_gzipped): (Format, bool),
) -> Result<Vec<String>> {
    let mut size = WrittenSize::Readable;
    storage::write_atomically(path, |out| {
        if is_gzipped {
            let mut gzip = GzEncoder::new(out, Compression::default());
            size = format.write_carrying(pattern, carried, &mut gzip)?;
            gzip.try_finish()?;
        } else {
            size = format.write_carrying(pattern, carried, out)?;
        }
        Ok(())
    })?;
    let mut warnings = format.losses(pattern);
    if size == WrittenSize::TooLargeToRead {
        warnings.push("the file is whole, but larger than Lifescope's limit for reading".to_owned());
    }
    Ok(warnings)
}

pub(crate) fn to_text(pattern: &Pattern, format: Format) -> Result<String> {
    to_text_carrying(pattern, CarriedRules::Supplied, format)
}

/// The same, but the text can be read without the rule's own file.
pub(crate) fn to_self_contained_text(pattern: &Pattern, format: Format) -> Result<String> {
    to_text_carrying(pattern, CarriedRules::All, format)
}

/// An RLE of the size of `frame`, which holds all the cells.
pub(crate) fn to_framed_rle(pattern: &Pattern, frame: &Rect) -> Result<String> {
    let mut bytes = Vec::new();
    rle::write_framed(pattern, frame, &mut bytes)?;
    String::from_utf8(bytes).map_err(Error::invalid)
}

fn to_text_carrying(pattern: &Pattern, carried: CarriedRules, format: Format) -> Result<String> {
    let mut bytes = Vec::new();
    format.write_carrying(pattern, carried, &mut bytes)?;
    String::from_utf8(bytes).map_err(Error::invalid)
}

struct CountingWriter<'a> {
    out: &'a mut dyn Write,
    bytes: u64,
    lines: u64,
}

impl Write for CountingWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = self.out.write(bytes)?;
        self.bytes += length as u64;
        self.lines += memchr::memchr_iter(b'\n', &bytes[..length]).count() as u64;
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
