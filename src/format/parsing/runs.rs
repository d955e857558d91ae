//! Run-length encoded cells, as RLE and MCell have them.

use super::info::FileInfo;
use super::parser::unexpected_character;
use super::states::{STATE_LETTERS, StateMap, invalid_state, state_of_letter};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::format::builders::span::MOST_SPAN;
use crate::format::builders::state_rows::StateRowBuilder;
use crate::format::input::lines::TextLine;
use crate::pattern::StateTree;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Has `b` and `o`, and its prefixes for high states are `p` to `y`.
    Rle,
    /// Has no `b` or `o`, and its prefixes for high states are `a` to `j`.
    MCell,
}

impl Dialect {
    fn first_prefix(self) -> u8 {
        match self {
            Self::Rle => b'p',
            Self::MCell => b'a',
        }
    }
}

// A byte's class is what the fast loop knows about it. Any byte of class 0 is left to the general path.
const DIGIT_VALUE: u8 = 0x0f;
const DIGIT: u8 = 0x10;
const CELL: u8 = 0x20;
const ALIVE: u8 = 0x40;

const RLE_CLASSES: [u8; 256] = byte_classes(Dialect::Rle);
const MCELL_CLASSES: [u8; 256] = byte_classes(Dialect::MCell);

const fn byte_classes(dialect: Dialect) -> [u8; 256] {
    let mut classes = [0; 256];
    let mut digit = 0;
    while digit < 10 {
        classes[(b'0' + digit) as usize] = DIGIT | digit;
        digit += 1;
    }
    classes[b'.' as usize] = CELL;
    classes[b'A' as usize] = CELL | ALIVE;
    if matches!(dialect, Dialect::Rle) {
        classes[b'b' as usize] = CELL;
        classes[b'o' as usize] = CELL | ALIVE;
    }
    classes
}

/// Whether a line could start RLE that has no header.
pub(crate) fn looks_like_runs(text: &str) -> bool {
    let data = text.split_once('!').map_or(text, |(data, _)| data);
    let is_two_state_symbol = |c: char| c.is_ascii_digit() || c.is_whitespace() || "bo.$xyzABO".contains(c);
    let is_multi_state_symbol = |c: char| is_two_state_symbol(c) || matches!(c, 'A'..='X' | 'p'..='y');
    if data.contains('$') {
        return data.chars().all(is_multi_state_symbol);
    }
    let has_cells = data.contains(['b', 'o', 'A', 'B', 'O']);
    // "box" and "Bob" are valid runs, but likelier to be prose.
    let is_a_word = data.contains(['x', 'y', 'z', 'B']) && !text.contains(|c: char| c.is_ascii_digit() || c == '!');
    data.chars().all(is_two_state_symbol) && has_cells && !is_a_word
}

/// Decodes runs from lines that may break anywhere, even inside a count.
pub(crate) struct RunDecoder {
    dialect: Dialect,
    states: StateMap,
    rows: StateRowBuilder,
    /// The digits read so far of the next run's count.
    count: Option<u64>,
    /// A small letter that the next capital will make into a high state.
    prefix: Option<u8>,
    /// The first `B` or `O` that was read as `b` or `o`. That is right only if the whole file is in capitals.
    first_capital: Option<u8>,
    /// Whether there has been a cell such as `b`, `o`, `.` or `A`, which shows that it is not.
    has_plain_cells: bool,
    last_line_number: u64,
}

impl RunDecoder {
    pub(crate) fn new(dialect: Dialect, states: StateMap) -> Self {
        Self {
            dialect,
            states,
            rows: StateRowBuilder::default(),
            count: None,
            prefix: None,
            first_capital: None,
            has_plain_cells: false,
            last_line_number: 0,
        }
    }

    /// The row that the data has reached, from 0.
    pub(crate) fn row(&self) -> u64 {
        self.rows.occupied.row()
    }

    /// Decodes a line. If it holds the closing `!`, returns what follows.
    pub(crate) fn decode<'a>(&mut self, line: TextLine<'a>) -> Result<Option<&'a str>> {
        let text = line.text;
        if !text.is_empty() {
            self.last_line_number = line.number;
        }
        let mut offset = 0;
        loop {
            if self.prefix.is_none() && self.count.is_none() {
                offset += self.read_short_runs(&text.as_bytes()[offset..]);
            }
            if let Some(capital) = self.first_capital
                && self.has_plain_cells
            {
                return Err(line.locate(invalid_state(state_of_letter(capital), 2)));
            }
            let Some(symbol) = text[offset..].chars().next() else { return Ok(None) };
            offset += symbol.len_utf8();
            self.read_symbol(symbol).map_err(|error| line.locate(error))?;
            if symbol == '!' {
                return Ok(Some(&text[offset..]));
            }
        }
    }

    pub(crate) fn finish(mut self, info: &mut FileInfo) -> Result<StateTree> {
        let last_line = self.last_line_number;
        self.end_prefix().map_err(|error| error.at_line(last_line))?;
        if self.count.is_some() {
            return Err(Error::invalid("the data ends after a run count, so it was cut short").at_line(last_line));
        }
        info.note_states(&self.states)?;
        self.rows.finish()
    }

    /// Reads the digits and two-state runs that stay within the builder's word, and returns how many bytes they were.
    ///
    /// Nearly all of a large file goes through here. In a soup the next symbol cannot be predicted, so masks take the
    /// place of branches.
    fn read_short_runs(&mut self, bytes: &[u8]) -> usize {
        let classes = if self.dialect == Dialect::Rle { &RLE_CLASSES } else { &MCELL_CLASSES };
        let mut word = self.rows.occupied.word;
        let mut filled = self.rows.occupied.filled;
        let mut count = 0u64;
        let mut classes_seen = 0;
        let mut bytes_read = 0;
        for &byte in bytes {
            let class = classes[usize::from(byte)];
            let mask_if = |flag: u8| u64::from(class & flag != 0).wrapping_neg();
            let length = count.max(1) & mask_if(CELL);
            let next_count = (count * 10 + u64::from(class & DIGIT_VALUE)) & mask_if(DIGIT);
            // One comparison finds both a run that would fill the word and a sum of 0, which wraps around. The sum is
            // 0 for any other symbol, and for a count that starts with 0.
            if (length + next_count).wrapping_sub(1) >= 63 - filled {
                break;
            }
            word |= (((1 << length) - 1) << filled) & mask_if(ALIVE);
            filled += length;
            count = next_count;
            classes_seen |= class;
            bytes_read += 1;
        }
        self.rows.occupied.word = word;
        self.rows.occupied.filled = filled;
        self.count = (count > 0).then_some(count);
        self.has_plain_cells |= classes_seen & CELL != 0;
        bytes_read
    }

    fn read_symbol(&mut self, symbol: char) -> Result<()> {
        if symbol.is_whitespace() {
            return Ok(());
        }
        if matches!(symbol, 'A'..='X') {
            return self.read_capital(symbol as u8);
        }
        self.end_prefix()?;
        match (symbol, self.dialect) {
            ('0'..='9', _) => self.read_digit(symbol as u8 - b'0')?,
            ('$', _) => {
                let count = self.take_count()?;
                self.rows.occupied.move_down(count)?;
            }
            ('!', _) => self.count = None,
            ('.', _) | ('b', Dialect::Rle) => self.add_plain_run(false)?,
            ('o' | 'z', Dialect::Rle) => self.add_plain_run(true)?,
            ('p'..='y', Dialect::Rle) | ('a'..='j', Dialect::MCell) => self.prefix = Some(symbol as u8),
            _ => return Err(unexpected_character(symbol)),
        }
        Ok(())
    }

    fn read_digit(&mut self, digit: u8) -> Result<()> {
        let count = self.count.unwrap_or(0) * 10 + u64::from(digit);
        if count > MOST_SPAN {
            return Err(Error::limit(format!("a run count is too large: the limit is 2^{}", limits::SPAN_LOG2)));
        }
        self.count = Some(count);
        Ok(())
    }

    fn read_capital(&mut self, capital: u8) -> Result<()> {
        let mut state = state_of_letter(capital);
        if let Some(prefix) = self.prefix.take() {
            state += STATE_LETTERS * (u64::from(prefix - self.dialect.first_prefix()) + 1);
        } else if capital == b'A' {
            return self.add_plain_run(true);
        } else if matches!(capital, b'B' | b'O') && self.states.has_two_states() {
            self.first_capital.get_or_insert(capital);
            return self.add_run((capital == b'O').into());
        }
        let state = self.states.convert(state, self.last_line_number)?;
        self.add_run(state)
    }

    /// Deals with a prefix that no capital follows. Alone, `x` and `y` are highlighted live cells, and in a
    /// multi-state rule any prefix of RLE is state 1.
    fn end_prefix(&mut self) -> Result<()> {
        match self.prefix.take() {
            None => Ok(()),
            Some(b'x' | b'y') => self.add_plain_run(true),
            Some(b'p'..=b'w') if !self.states.has_two_states() => self.add_plain_run(true),
            Some(letter) => Err(unexpected_character(letter.into())),
        }
    }

    fn add_plain_run(&mut self, is_alive: bool) -> Result<()> {
        self.has_plain_cells = true;
        self.add_run(is_alive.into())
    }

    fn add_run(&mut self, state: u8) -> Result<()> {
        let length = self.take_count()?;
        self.rows.add_run(length, state)
    }

    fn take_count(&mut self) -> Result<u64> {
        match self.count.take() {
            Some(0) => Err(Error::invalid("a run count is 0, which programs disagree about")),
            Some(count) => Ok(count),
            None => Ok(1),
        }
    }
}
