//! The files of Mirek's Cellebration, in which every line starts with a keyword.

use num_bigint::BigInt;
use num_integer::Integer;

use super::lines::Line;
use super::notes::Notes;
use super::place;
use super::read::Parser;
use super::runs::{Dialect, Runs};
use super::states::States;
use crate::base::error::{Error, Result};
use crate::base::geometry::Point;
use crate::base::number;
use crate::base::text::excerpt;
use crate::pattern::Cells;
use crate::rule::Rule;

#[derive(Default)]
pub(super) struct Reader {
    /// The family of rules and its line, unless it is one whose rules are survival and birth counts.
    other_game: Option<(String, u64)>,
    /// The first of `#RULE` and `#GOLLY`, and its line.
    rule: Option<(String, u64)>,
    board: Option<(u64, u64)>,
    wraps: bool,
    runs: Option<Runs>,
}

impl Reader {
    fn settle_rule(&self, notes: &mut Notes) {
        if let Some((game, line)) = &self.other_game {
            let refusal = format!("unsupported rule: Lifescope does not run MCell's '{}' rules", excerpt(game));
            return notes.set_parsed_rule(Err(Error::unsupported(refusal)), *line);
        }
        let (mut rule, line) = self.rule.clone().unwrap_or_else(|| (Rule::default().to_string(), 1));
        if let Some((width, height)) = self.board.filter(|_| !rule.contains(':')) {
            rule += &format!(":{}{width},{height}", if self.wraps { 'T' } else { 'P' });
        }
        notes.set_rule(&rule, line);
    }

    fn data(&mut self, line: Line<'_>, notes: &mut Notes) -> Result<()> {
        if self.runs.is_none() {
            self.settle_rule(notes);
            // Under a two-state rule, MCell's other states are just the ages of live cells.
            let states = notes.states()?;
            self.runs = Some(Runs::new(Dialect::MCell, if states.are_two() { States::ages() } else { states }));
        }
        match self.runs.as_mut().map(|runs| runs.feed(line)).transpose()?.flatten() {
            Some(rest) if !rest.is_empty() => Err(line.invalid("unexpected '!' in the cell data")),
            _ => Ok(()),
        }
    }
}

impl Parser for Reader {
    fn line(&mut self, line: Line<'_>, notes: &mut Notes) -> Result<()> {
        if line.is_continuation {
            return self.data(line, notes);
        }
        let (keyword, rest) = line.text.split_once(char::is_whitespace).unwrap_or((line.text, ""));
        let value = rest.trim_start();
        match keyword.to_ascii_uppercase().as_str() {
            "#L" => self.data(Line { text: value, ..line }, notes)?,
            "#D" => notes.comment(&line.text[keyword.len()..]),
            "#GAME" if self.rule.is_none() && !["life", "generations"].contains(&&*value.to_ascii_lowercase()) => {
                self.other_game = Some((value.to_owned(), line.number));
            }
            "#GOLLY" if self.rule.is_none() => (self.rule, self.other_game) = (Some((value.into(), line.number)), None),
            "#RULE" if self.rule.is_none() => self.rule = Some((value.into(), line.number)),
            "#BOARD" => {
                let invalid = |_| line.invalid(format!("'{}' is not a board such as 100x80", excerpt(value)));
                self.board = Some(number::parse_size(value).map_err(invalid)?);
            }
            "#WRAP" => self.wraps = value == "1",
            other if other.starts_with("#L") => {
                return Err(line.invalid("expected a space after #L"));
            }
            other if other.is_empty() || other.starts_with('#') => {}
            _ => return Err(line.invalid("every line of an MCell file starts with a keyword such as #L")),
        }
        Ok(())
    }

    fn finish(self: Box<Self>, notes: &mut Notes) -> Result<Cells> {
        self.settle_rule(notes);
        let rule = notes.rule()?;
        let runs = self.runs.ok_or_else(|| Error::invalid("no pattern data: there is no #L line"))?;
        let cells = Cells::from(runs.finish(notes)?);
        let (Some(grid), Some(bounds), Some(_)) = (rule.grid(), cells.bounds(), self.board) else { return Ok(cells) };
        let margin = |side: u32, used: &BigInt| (BigInt::from(side) + 1u8 - used).div_floor(&2.into());
        let margins = Point::new(margin(grid.width, &bounds.width), margin(grid.height, &bounds.height));
        notes.is_positioned = true;
        Ok(cells.moved(&(&place::corner(grid) + &margins)))
    }
}
