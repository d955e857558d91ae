//! The files of Mirek's Cellebration, in which every line starts with a keyword.

use num_bigint::BigInt;
use num_integer::Integer;

use super::input::lines::TextLine;
use super::parsing::info::FileInfo;
use super::parsing::parser::Parser;
use super::parsing::runs::{Dialect, RunDecoder};
use super::parsing::states::{StateMap, StateMeaning};
use super::placement::grid_corner;
use crate::base::error::{Error, Result};
use crate::base::geometry::Point;
use crate::base::number;
use crate::base::text::excerpt;
use crate::pattern::Cells;
use crate::rule::{Grid, Rule};

/// The rules table of Life in which a cell that has died stays in state 2.
const HISTORY_TABLE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

/// What follows a keyword, and where.
#[derive(Clone)]
struct KeywordValue {
    text: String,
    line_number: u64,
}

#[derive(Default)]
pub(super) struct MCellParser {
    /// From `#GAME`, if it names a family whose rules are not survival and birth counts.
    unsupported_game: Option<KeywordValue>,
    /// From the first `#RULE` or `#GOLLY`.
    rule: Option<KeywordValue>,
    /// The width and height from `#BOARD`.
    board: Option<(u64, u64)>,
    wraps: bool,
    /// Present once the data has begun.
    runs: Option<RunDecoder>,
}

impl Parser for MCellParser {
    fn read_line(&mut self, line: TextLine<'_>, info: &mut FileInfo) -> Result<()> {
        if line.is_continuation {
            return self.read_data(line, info);
        }
        let (keyword, rest) = line.text.split_once(char::is_whitespace).unwrap_or((line.text, ""));
        let value = rest.trim_start();
        let kept_value = || KeywordValue { text: value.to_owned(), line_number: line.number };
        match keyword.to_ascii_uppercase().as_str() {
            "#L" => self.read_data(TextLine { text: value, ..line }, info)?,
            "#D" => info.add_comment(&line.text[keyword.len()..]),
            "#GAME" if self.rule.is_none() && !has_counting_rules(value) => self.unsupported_game = Some(kept_value()),
            "#RULE" if self.rule.is_none() && is_history_table(value) => {
                self.rule = Some(KeywordValue { text: "LifeHistory".to_owned(), line_number: line.number });
                self.unsupported_game = None;
            }
            "#RULE" if self.rule.is_none() => self.rule = Some(kept_value()),
            "#GOLLY" if self.rule.is_none() => {
                // This rule is in Golly's notation, whatever the game.
                self.rule = Some(kept_value());
                self.unsupported_game = None;
            }
            "#BOARD" => {
                let invalid = |_| line.invalid(format!("'{}' is not a board such as 100x80", excerpt(value)));
                self.board = Some(number::parse_size(value).map_err(invalid)?);
            }
            "#WRAP" => self.wraps = value == "1",
            other if other.starts_with("#L") => return Err(line.invalid("expected a space after #L")),
            "" | "#MCELL" | "#GAME" | "#RULE" | "#GOLLY" => {}
            other if other.starts_with('#') => info.note_dropped("MCell's settings"),
            _ => return Err(line.invalid("every line of an MCell file starts with a keyword such as #L")),
        }
        Ok(())
    }

    fn finish(self: Box<Self>, info: &mut FileInfo) -> Result<Cells> {
        self.report_rule(info);
        let rule = info.rule()?;
        let runs = self.runs.ok_or_else(|| Error::invalid("no pattern data: there is no #L line"))?;
        let cells = Cells::from(runs.finish(info)?);
        if self.board.is_some()
            && let Some(grid) = rule.grid()
            && let Some(bounds) = cells.bounds()
        {
            info.is_positioned = true;
            return Ok(cells.moved(&corner_on_board(&bounds.width, &bounds.height, grid)));
        }
        Ok(cells)
    }
}

impl MCellParser {
    /// Gives `info` the rule that the keywords so far amount to.
    fn report_rule(&self, info: &mut FileInfo) {
        if let Some(game) = &self.unsupported_game {
            let message = format!("unsupported rule: Lifescope does not run MCell's '{}' rules", excerpt(&game.text));
            info.rules.refuse_stated(Error::unsupported(message), game.line_number);
            return;
        }
        let life = || KeywordValue { text: Rule::default().to_string(), line_number: 1 };
        let mut rule = self.rule.clone().unwrap_or_else(life);
        if let Some((width, height)) = self.board
            && !rule.text.contains(':')
        {
            let topology = if self.wraps { 'T' } else { 'P' };
            rule.text += &format!(":{topology}{width},{height}");
        }
        info.set_rule(&rule.text, rule.line_number);
    }

    fn read_data(&mut self, line: TextLine<'_>, info: &mut FileInfo) -> Result<()> {
        let runs = match &mut self.runs {
            Some(runs) => runs,
            None => {
                self.report_rule(info);
                info.rule()?;
                // The states that the rule lacks are just the ages of live cells.
                let meaning = match (info.rules.state_meaning(), info.rules.stated_rule()) {
                    (StateMeaning::Known(_) | StateMeaning::Unchecked, Some(rule)) => StateMeaning::Aged(rule.states()),
                    (meaning, _) => meaning,
                };
                self.runs.insert(RunDecoder::new(Dialect::MCell, StateMap::new(meaning)))
            }
        };
        match runs.decode(line)? {
            Some(after_end) if !after_end.is_empty() => Err(line.invalid("unexpected '!' in the cell data")),
            _ => Ok(()),
        }
    }
}

/// A table may be padded with zeros.
fn is_history_table(table: &str) -> bool {
    table.replace(' ', "").trim_end_matches([',', '0']) == HISTORY_TABLE
}

fn has_counting_rules(game: &str) -> bool {
    ["life", "generations", "larger than life"].iter().any(|name| game.eq_ignore_ascii_case(name))
}

/// Centres a pattern of this size. A spare cell goes to the left and top margins.
fn corner_on_board(width: &BigInt, height: &BigInt, grid: Grid) -> Point {
    let margin = |side: u32, used: &BigInt| (BigInt::from(side) + 1u8 - used).div_floor(&2.into());
    &grid_corner(grid) + &Point::new(margin(grid.width, width), margin(grid.height, height))
}
