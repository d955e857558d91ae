//! Reading lines that are in one of the formats, from the first to the last.

use super::detect::FormatDetector;
use super::lines::TextLine;
use crate::base::error::{Error, Result};
use crate::base::{limits, number};
use crate::format::parsing::info::FileInfo;
use crate::format::parsing::parser::Parser;
use crate::pattern::Cells;

/// Gives each line to the detector until it finds the format, and from then on to that format's parser.
#[derive(Default)]
pub(crate) struct FormatReader {
    detector: FormatDetector,
    parser: Option<Box<dyn Parser>>,
    is_in_comment: bool,
    /// The cost of the lines that are tagged as comments, whether or not they are kept as such.
    tagged_bytes: u64,
}

impl FormatReader {
    #[inline]
    pub(crate) fn read_line(&mut self, line: TextLine<'_>, info: &mut FileInfo) -> Result<()> {
        if !line.is_continuation {
            let is_mcell_data = line.text.starts_with("#L ");
            self.is_in_comment = line.text.starts_with(['#', '!']) && !is_mcell_data;
        }
        if self.is_in_comment && !line.text.starts_with("#P ") {
            self.tagged_bytes += FileInfo::comment_cost(line.text);
        }
        if self.tagged_bytes.max(info.comment_bytes()) > limits::SKIPPED_COMMENT_BYTES {
            let most = number::bytes(limits::SKIPPED_COMMENT_BYTES);
            return Err(Error::limit(format!("the file is too large: the limit is {most} of comments")));
        }
        // The later pieces of a very long comment lack its tag, so a parser would take them for data.
        if line.is_continuation && self.is_in_comment {
            info.add_comment(line.text);
            return Ok(());
        }
        if self.parser.is_none() {
            self.parser = self.detector.examine(line, info)?;
        }
        match &mut self.parser {
            Some(parser) => parser.read_line(line, info),
            None => Ok(()),
        }
    }

    /// Whether the format has named itself, with an RLE header or a signature.
    #[inline]
    pub(crate) fn has_signature(&self) -> bool {
        self.detector.has_signature
    }

    pub(crate) fn finish(self, info: &mut FileInfo) -> Result<Cells> {
        match self.parser {
            Some(parser) => parser.finish(info),
            None => self.detector.finish()?.finish(info),
        }
    }
}
