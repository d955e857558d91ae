//! A drawing or a table in two symbols: telling it from prose, and which symbol is alive.

use std::ops::Range;

use super::markup::BareLine;
use super::rows::{FittedRows, RowLayout, SymbolPair};
use crate::base::error::{Error, Result};
use crate::format::builders::rows::RowBuilder;
use crate::format::parsing::info::FileInfo;
use crate::pattern::Cells;

/// What people draw dead cells with. Of two of these, the earlier is the dead one.
const DEAD_SYMBOLS: &str = " .·․∙⋅・_-–—,'~:0b□◻▫☐⬜○◯◦⚪░⬛";
/// The letters and punctuation that are drawn on blank space. Others, such as `}` or `=`, line up by chance.
const SOLID_SYMBOLS: &str = "#*@+%&OoXx01";

/// The lines that a drawing takes up, and its cells.
pub(super) fn find(lines: &[BareLine], info: &mut FileInfo) -> Result<Option<(Range<usize>, Cells)>> {
    let Some(fitted) = FittedRows::of(lines) else { return Ok(None) };
    let drawings = group_rows(lines, &fitted);
    let Some(drawing) = drawings.iter().find(|drawing| drawing.is_convincing(lines)) else { return Ok(None) };
    let [dead, live] = drawing.dead_and_live(info)?;

    // To take a part of a drawing for the whole would be a misreading.
    drawing.check_neighbors(lines, live)?;
    for other in &drawings {
        if other.lines != drawing.lines && other.count(live) > 1 {
            let [first, second] = [drawing.first_number, other.first_number];
            let message = format!("there is a picture on line {first} and another on line {second}; keep only one");
            return Err(Error::invalid(message));
        }
    }
    if fitted.layout.is_table() && drawing.width() == 2 && live.is_ascii_digit() {
        return Err(drawing.invalid("two columns of numbers could be cells or coordinates"));
    }
    if dead != ' ' && !drawing.is_rectangle() && (fitted.layout.is_table() || drawing.has_uneven_dead_ends(dead)) {
        // Rows of dots that were typed by hand are often uneven, but a few short ones may be a list: I., II., III.
        if dead != '.' || drawing.is_amid_prose(lines) && drawing.width() < 5 {
            return Err(drawing.invalid("the rows differ in length, so this may not be a picture"));
        }
    }
    Ok(Some((drawing.lines.clone(), drawing.cells(live, info)?)))
}

/// Rows that follow each other, with at most blank lines between them.
struct Drawing<'a> {
    lines: Range<usize>,
    first_number: u64,
    /// An empty row is empty here. Only where the dead cells are blank is the indentation kept.
    rows: Vec<&'a str>,
    symbols: SymbolPair,
    is_indented: bool,
}

fn group_rows<'a>(lines: &[BareLine], fitted: &'a FittedRows) -> Vec<Drawing<'a>> {
    let mut drawings: Vec<Drawing<'a>> = Vec::new();
    let mut is_open = false;
    let mut empty_rows = 0;
    for (index, (line, row)) in lines.iter().zip(&fitted.rows).enumerate() {
        // Blank lines are no rows of a table, and nor is the line that Markdown draws under the first.
        let is_ruling = fitted.layout == RowLayout::Delimited('|') && line.text.contains("--");
        if fitted.layout.is_table() && line.is_blank() || is_ruling {
            continue;
        }
        let Some(row) = row else {
            is_open = false;
            continue;
        };
        if row.is_empty() {
            empty_rows += 1;
            continue;
        }
        let row = if fitted.symbols[0] == ' ' { row } else { row.trim_start() };
        match drawings.last_mut() {
            Some(drawing) if is_open && lines[drawing.lines.start].section == line.section => {
                drawing.rows.extend(std::iter::repeat_n("", empty_rows));
                drawing.rows.push(row);
                drawing.lines.end = index + 1;
            }
            _ => drawings.push(Drawing {
                lines: index..index + 1,
                first_number: line.number,
                rows: vec![row],
                symbols: fitted.symbols,
                is_indented: line.text.starts_with(char::is_whitespace),
            }),
        }
        is_open = true;
        empty_rows = 0;
    }
    drawings
}

impl Drawing<'_> {
    fn count(&self, symbol: char) -> usize {
        self.rows.iter().map(|row| row.chars().filter(|&c| c == symbol).count()).sum()
    }

    fn widths(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().map(|row| row.chars().count()).filter(|&width| width > 0)
    }

    fn width(&self) -> usize {
        self.widths().max().unwrap_or(0)
    }

    fn is_rectangle(&self) -> bool {
        self.widths().min() == self.widths().max()
    }

    /// Rows of different lengths make sense only if they stop at their last live cell, unlike 10, 100 and 1000.
    fn has_uneven_dead_ends(&self, dead: char) -> bool {
        self.rows.iter().any(|row| row.ends_with(dead) && row.contains(|symbol| symbol != dead))
    }

    fn is_amid_prose(&self, lines: &[BareLine]) -> bool {
        let mut others = lines[..self.lines.start].iter().chain(&lines[self.lines.end..]);
        others.any(|line| !line.is_blank() && !line.is_comment())
    }

    fn invalid(&self, cause: &str) -> Error {
        Error::invalid(format!("line {}: {cause}", self.first_number))
    }

    /// Whether this is more than the short words and the rulings that prose has.
    fn is_convincing(&self, lines: &[BareLine]) -> bool {
        let [first, second] = self.symbols;
        let Some([dead, live]) = by_custom(self.symbols) else {
            return self.is_rectangle() && self.width() >= 3 && self.widths().count() >= 3;
        };
        let is_solid = SOLID_SYMBOLS.contains(live) || !live.is_ascii() && !live.is_alphanumeric();
        let is_ruling = DEAD_SYMBOLS.contains(live) && !is_solid || live == '=';
        if is_ruling || dead == ' ' && !is_solid || self.width() < 2 {
            return false;
        }
        let live_cells = self.count(live);
        let has_both = self.count(first) > 0 && self.count(second) > 0;
        let has_adjacent_rows = self.rows.windows(2).any(|pair| !pair[0].is_empty() && !pair[1].is_empty());
        let has_rows = has_adjacent_rows || has_both && self.widths().count() > 1 && self.is_rectangle();
        // One row is enough with nothing around it, or set off as the Life Lexicon does it.
        if self.is_amid_prose(lines) {
            live_cells >= 3
                && (has_rows || self.is_indented && "*O".contains(live) && !self.rows[0].trim().contains(' '))
        } else {
            live_cells >= 1 && has_rows || live_cells >= 2 && has_both && dead != ' ' && is_solid
        }
    }

    /// Custom decides or, failing that, the rarer symbol is alive. A choice that could go either way is announced.
    fn dead_and_live(&self, info: &mut FileInfo) -> Result<SymbolPair> {
        let [dead, live] = match by_custom(self.symbols) {
            Some([dead, live]) if dead == ' ' || !DEAD_SYMBOLS.contains(live) => return Ok([dead, live]),
            Some(symbols) => symbols,
            None => {
                let [first, second] = self.symbols;
                let [dead, live] = if self.count(first) > self.count(second) { self.symbols } else { [second, first] };
                if self.count(live) == 0 || 3 * self.count(live) > 2 * self.count(dead) {
                    let cause = format!("either {first:?} or {second:?} could be alive; write the dead cells as '.'");
                    return Err(self.invalid(&cause));
                }
                [dead, live]
            }
        };
        info.warn(format!("{live:?} was taken as alive and {dead:?} as dead"));
        Ok([dead, live])
    }

    /// Refuses a line next to the drawing that is mostly in its symbols or has a whole row in it. That is likelier a
    /// bad row than prose.
    fn check_neighbors(&self, lines: &[BareLine], live: char) -> Result<()> {
        let row_width = self.width().max(3);
        let above = lines[..self.lines.start].iter().rfind(|line| !line.is_blank());
        let below = lines[self.lines.end..].iter().find(|line| !line.is_blank());
        for line in above.into_iter().chain(below) {
            let text = line.text.trim_start();
            let is_tagged = line.is_comment() && !text.starts_with(self.symbols);
            if is_tagged && (text.starts_with('!') || text.contains(' ')) {
                continue;
            }
            let marks: Vec<char> = text.chars().filter(|&c| !c.is_whitespace() && !",;|[]{}\"".contains(c)).collect();
            let (own, strays): (Vec<char>, Vec<char>) = marks.iter().partition(|c| self.symbols.contains(c));
            let mut stretches = marks.split(|c| !self.symbols.contains(c));
            let has_row = stretches.any(|stretch| stretch.len() >= row_width && stretch.contains(&live));
            let is_cell = |field: &&str| field.trim().parse().is_ok_and(|symbol: char| self.symbols.contains(&symbol));
            let has_fields = 2 * text.split([',', ';', '\t']).filter(is_cell).count() > row_width;
            if !has_row && !has_fields && (own.len() < 2 || own.len() < strays.len()) {
                continue;
            }
            let [first, second] = self.symbols;
            let cause = match strays.first() {
                Some(stray) => format!("unexpected character {stray:?} in a picture of {first:?} and {second:?}"),
                None => format!("this row is not laid out like those from line {}", self.first_number),
            };
            return Err(line.as_line().invalid(cause));
        }
        Ok(())
    }

    fn cells(&self, live: char, info: &mut FileInfo) -> Result<Cells> {
        // Where dead cells are written out an empty row would be too, so these blank lines come from copying.
        let is_double_spaced = self.symbols[0] != ' '
            && self.rows.len() > 3
            && self.is_rectangle()
            && self.rows.iter().skip(1).step_by(2).all(|row| row.is_empty());
        if is_double_spaced {
            info.warn("the blank line after every row was ignored");
        }
        let mut builder = RowBuilder::default();
        for row in self.rows.iter().step_by(if is_double_spaced { 2 } else { 1 }) {
            for symbol in row.chars() {
                builder.add_run(1, symbol == live)?;
            }
            builder.move_down(1)?;
        }
        Ok(builder.finish()?.into())
    }
}

/// The dead symbol and the live one, if either is customary for dead cells.
fn by_custom([first, second]: SymbolPair) -> Option<SymbolPair> {
    let dead = DEAD_SYMBOLS.chars().find(|&symbol| symbol == first || symbol == second)?;
    Some(if dead == first { [first, second] } else { [second, first] })
}
