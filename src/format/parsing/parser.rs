//! What each format implements in order to be read.

use super::info::FileInfo;
use crate::base::error::{Error, Result};
use crate::format::input::lines::TextLine;
use crate::pattern::Cells;

/// Is given every line, starting with the one that revealed the format. All but the cells goes into `info`.
pub(crate) trait Parser {
    fn read_line(&mut self, line: TextLine<'_>, info: &mut FileInfo) -> Result<()>;

    fn finish(self: Box<Self>, info: &mut FileInfo) -> Result<Cells>;
}

pub(crate) fn unexpected_character(symbol: char) -> Error {
    Error::invalid(format!("unexpected character {symbol:?} in the cell data"))
}
