//! Run-length encoded cells, as RLE and MCell have them.

use super::lines::{Line, at_line};
use super::notes::Notes;
use super::rows::{REACH, Rows};
use super::states::{self, States};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::pattern::Tree;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Rle,
    /// Has no `b` or `o`, and its prefixes for high states are `a` to `j`.
    MCell,
}

// What the fast loop knows about a byte, beside a digit's value in the low four bits.
const DIGIT: u8 = 0x10;
const CELL: u8 = 0x20;
const ALIVE: u8 = 0x40;

const fn classes(dialect: Dialect) -> [u8; 256] {
    let mut table = [0; 256];
    let mut digit = 0;
    while digit < 10 {
        table[(b'0' + digit) as usize] = DIGIT | digit;
        digit += 1;
    }
    (table[b'.' as usize], table[b'A' as usize]) = (CELL, CELL | ALIVE);
    if matches!(dialect, Dialect::Rle) {
        (table[b'b' as usize], table[b'o' as usize]) = (CELL, CELL | ALIVE);
    }
    table
}

/// Whether a line could start RLE that has no header. A word such as "box" could, but is likelier to be prose.
pub(super) fn are_runs(text: &str) -> bool {
    let data = text.split_once('!').map_or(text, |(data, _)| data);
    let is_symbol = |c: char| c.is_ascii_digit() || c.is_whitespace() || "bo.$xyzABO".contains(c);
    let is_colored = |c: char| is_symbol(c) || matches!(c, 'A'..='X' | 'p'..='y');
    (data.chars().all(is_symbol) && data.contains(['b', 'o', 'A', 'B', 'O']))
        && (text.contains(|c: char| c.is_ascii_digit() || "$!".contains(c)) || !data.contains(['x', 'y', 'z', 'B']))
        || (data.contains('$') && data.chars().all(is_colored))
}

/// Decodes runs from lines that may break anywhere, even inside a count.
pub(super) struct Runs {
    dialect: Dialect,
    states: States,
    rows: Rows,
    count: Option<u64>,
    /// A small letter that the next capital will make into a high state.
    prefix: Option<u8>,
    /// Whether `b`, `o`, `.` or `A` has occurred, which rules out that `B` and `O` are merely capitals.
    has_plain_cells: bool,
    first_capital: Option<u8>,
    last_line: u64,
}

impl Runs {
    pub(super) fn new(dialect: Dialect, states: States) -> Self {
        let (rows, count, prefix, first_capital) = Default::default();
        Self { dialect, states, rows, count, prefix, has_plain_cells: false, first_capital, last_line: 0 }
    }

    /// The row that the data has reached, from 0.
    pub(super) fn row(&self) -> u64 {
        self.rows.row()
    }

    /// Decodes a line. If it holds the closing `!`, returns what follows.
    pub(super) fn feed<'a>(&mut self, line: Line<'a>) -> Result<Option<&'a str>> {
        let (text, mut at) = (line.text, 0);
        if !text.is_empty() {
            self.last_line = line.number;
        }
        loop {
            if self.prefix.is_none() {
                at += self.short_runs(&text.as_bytes()[at..]);
            }
            if let Some(capital) = self.first_capital.filter(|_| self.has_plain_cells) {
                return Err(line.blame(states::not_in_rule((capital - b'@').into(), 2)));
            }
            let Some(symbol) = text[at..].chars().next() else { return Ok(None) };
            at += symbol.len_utf8();
            self.symbol(symbol).map_err(|error| line.blame(error))?;
            if symbol == '!' {
                return Ok(Some(&text[at..]));
            }
        }
    }

    pub(super) fn finish(mut self, notes: &mut Notes) -> Result<Tree> {
        let last_line = self.last_line;
        self.end_prefix().map_err(|error| at_line(last_line, error))?;
        if self.count.is_some() {
            return Err(at_line(last_line, Error::invalid("the data ends after a run count, so it was cut short")));
        }
        self.states.report(notes);
        self.rows.finish()
    }

    /// Takes the digits and two-state runs that stay within the cursor's word, and returns how many bytes they were.
    ///
    /// Nearly all of a large file goes through here. In a soup the next symbol cannot be predicted, so nothing
    /// branches on it.
    fn short_runs(&mut self, bytes: &[u8]) -> usize {
        const RLE: [u8; 256] = classes(Dialect::Rle);
        const MCELL: [u8; 256] = classes(Dialect::MCell);
        if self.count.is_some() {
            return 0;
        }
        let classes = if self.dialect == Dialect::Rle { &RLE } else { &MCELL };
        let (mut word, mut filled) = (self.rows.word, self.rows.filled);
        let (mut count, mut seen, mut taken) = (0u64, 0, 0);
        for &byte in bytes {
            let class = classes[usize::from(byte)];
            let all_if = |flag: u8| u64::from(class & flag != 0).wrapping_neg();
            let length = count.max(1) & all_if(CELL);
            let next_count = (count * 10 + u64::from(class & 15)) & all_if(DIGIT);
            // Both are 0 for any other symbol, and for a count that starts with 0.
            if (length + next_count).wrapping_sub(1) >= 63 - filled {
                break;
            }
            word |= (((1 << length) - 1) << filled) & all_if(ALIVE);
            (filled, count, seen, taken) = (filled + length, next_count, seen | class, taken + 1);
        }
        (self.rows.word, self.rows.filled, self.count) = (word, filled, (count > 0).then_some(count));
        self.has_plain_cells |= seen & CELL != 0;
        taken
    }

    fn symbol(&mut self, symbol: char) -> Result<()> {
        if symbol.is_whitespace() {
            return Ok(());
        }
        if !matches!(symbol, 'A'..='X') {
            self.end_prefix()?;
        }
        match (symbol, self.dialect) {
            ('0'..='9', _) => {
                let count = self.count.unwrap_or(0) * 10 + u64::from(symbol as u8 - b'0');
                if count > REACH {
                    return Err(Error::limit(format!(
                        "a run count is too large: the limit is 2^{}",
                        limits::SPAN_LOG2
                    )));
                }
                self.count = Some(count);
            }
            ('$', _) => self.take_count().and_then(|count| self.rows.down(count))?,
            ('!', _) => self.count = None,
            ('.', _) | ('b' | 'o' | 'z', Dialect::Rle) => self.plain_run(matches!(symbol, 'o' | 'z'))?,
            ('p'..='y', Dialect::Rle) | ('a'..='j', Dialect::MCell) => self.prefix = Some(symbol as u8),
            ('A', _) if self.prefix.is_none() => self.plain_run(true)?,
            ('B' | 'O', _) if self.prefix.is_none() && self.states.are_two() => {
                self.first_capital.get_or_insert(symbol as u8);
                self.run(symbol == 'O')?;
            }
            ('A'..='X', _) => {
                let first_prefix = if self.dialect == Dialect::Rle { b'p' } else { b'a' };
                let high = self.prefix.take().map_or(0, |prefix| u64::from(prefix - first_prefix) + 1);
                let is_alive = self.states.is_alive(24 * high + u64::from(symbol as u8 - b'@'))?;
                self.run(is_alive)?;
            }
            _ => return Err(unexpected(symbol)),
        }
        Ok(())
    }

    /// With no capital after them, `x` and `y` are highlighted live cells.
    fn end_prefix(&mut self) -> Result<()> {
        match self.prefix.take() {
            None => Ok(()),
            Some(b'x' | b'y') => self.plain_run(true),
            Some(letter) => Err(unexpected(letter.into())),
        }
    }

    fn plain_run(&mut self, is_alive: bool) -> Result<()> {
        self.has_plain_cells = true;
        self.run(is_alive)
    }

    fn run(&mut self, is_alive: bool) -> Result<()> {
        let length = self.take_count()?;
        self.rows.run(length, is_alive)
    }

    fn take_count(&mut self) -> Result<u64> {
        match self.count.take() {
            Some(0) => Err(Error::invalid("a run count is 0, which programs disagree about")),
            count => Ok(count.unwrap_or(1)),
        }
    }
}

pub(super) fn unexpected(symbol: char) -> Error {
    Error::invalid(format!("unexpected character {symbol:?} in the cell data"))
}
