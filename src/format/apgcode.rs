//! Catagolue's names for objects, such as `xq4_153`, whose second part is the cells in extended Wechsler format.
//!
//! The cells are cut into strips five rows high, and each column of a strip is a digit in base 32. `w`, `x` and `y`
//! stand for runs of empty columns, and `z` starts the next strip.

use super::builders::rows::RowBuilder;
use super::input::lines::TextLine;
use super::parsing::info::FileInfo;
use super::parsing::parser::Parser;
use crate::base::error::{Error, Result};
use crate::base::text::{excerpt, is_digits, strip_prefix_ignoring_case};
use crate::pattern::Cells;
use crate::rule::Rule;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP_ROWS: i64 = 5;
/// The empty columns that `y0` stands for.
const LEAST_Y_GAP: i64 = 4;
/// The empty columns that `yz` stands for.
const MOST_Y_GAP: i64 = 39;

/// Whether `text` starts like an apgcode, even one of the kinds that hold no cells.
pub(crate) fn is_apgcode(text: &str) -> bool {
    let Some((prefix, _)) = text.split_once('_') else { return text == "PATHOLOGICAL" };
    let is_numbered = |kind: &&str| strip_prefix_ignoring_case(prefix, kind).is_some_and(is_digits);
    matches!(prefix, "zz" | "ov") || ["xs", "xp", "xq", "yl"].iter().any(is_numbered)
}

/// The `xq4_153/b3s23` or `xq4_153` that `text` is, or that ends it as an address on Catagolue.
pub(crate) fn find_in_address(text: &str) -> Option<&str> {
    let path = text.rsplit_once("object/").map_or(text, |(_, path)| path);
    let path = path.split(['?', '#', ')', ']', '"']).next()?.trim_end_matches('/');
    let code = path.split('/').next()?;
    let is_one_word = code.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    // With a dot it would be the name of a file.
    (is_apgcode(code) && is_one_word && !path.contains('.')).then_some(path)
}

/// The cells of an apgcode, with the first column of the first strip at the origin.
pub(crate) fn decode(code: &str) -> Result<Cells> {
    let code = code.to_ascii_lowercase();
    let digits = match code.split_once('_') {
        Some((prefix, digits)) if prefix.starts_with('x') => digits,
        _ => {
            let kind = code.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
            return Err(Error::unsupported(format!("this kind of apgcode ({kind}) does not encode cells")));
        }
    };
    if digits.contains('_') {
        return Err(Error::unsupported("this apgcode has several layers, so it is of a multi-state object"));
    }
    let strips = parse_strips(digits)
        .map_err(|cause| Error::invalid(format!("invalid apgcode '{}': {cause}", excerpt(&code))))?;

    let mut rows = RowBuilder::default();
    for strip in &strips {
        for row in 0..STRIP_ROWS {
            for column in strip {
                rows.add_run(column.gap_before, false)?;
                rows.add_run(1, column.cells >> row & 1 == 1)?;
            }
            rows.move_down(1)?;
        }
    }
    Ok(rows.finish()?.into())
}

/// An occupied column of a strip.
struct StripColumn {
    /// The empty columns between it and the one before.
    gap_before: u64,
    /// The top cell is bit 0.
    cells: u32,
}

fn parse_strips(digits: &str) -> Result<Vec<Vec<StripColumn>>, String> {
    if digits.is_empty() {
        return Err("there are no cells after the '_'".into());
    }
    let value_of = |symbol: char| symbol.to_digit(36).ok_or_else(|| format!("unexpected {symbol:?}"));
    let mut strips = Vec::new();
    let mut strip = Vec::new();
    let mut gap = 0;
    let mut symbols = digits.chars();
    while let Some(symbol) = symbols.next() {
        match symbol {
            '0' => gap += 1,
            'w' => gap += 2,
            'x' => gap += 3,
            'y' => {
                let length = symbols.next().ok_or("it ends after a 'y'")?;
                gap += LEAST_Y_GAP as u64 + u64::from(value_of(length)?);
            }
            'z' => {
                strips.push(strip);
                strip = Vec::new();
                gap = 0;
            }
            _ => {
                strip.push(StripColumn { gap_before: gap, cells: value_of(symbol)? });
                gap = 0;
            }
        }
    }
    strips.push(strip);
    Ok(strips)
}

/// A live cell's place in the code. The fields are in the order that the code lists cells in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct StripCell {
    strip: i64,
    x: i64,
    row: i64,
}

/// The part of an apgcode after the `_`, for distinct cells in the orientation given and wherever they lie.
pub(crate) fn wechsler(cells: &[(i64, i64)]) -> String {
    let Some(left) = cells.iter().map(|&(x, _)| x).min() else { return "0".into() };
    let top = cells.iter().map(|&(_, y)| y).min().unwrap_or_default();
    let place =
        |&(x, y): &(i64, i64)| StripCell { strip: (y - top) / STRIP_ROWS, x: x - left, row: (y - top) % STRIP_ROWS };
    let mut cells: Vec<StripCell> = cells.iter().map(place).collect();
    cells.sort_unstable();

    let mut code = String::new();
    let mut strip = 0;
    let mut next_x = 0;
    for column in cells.chunk_by(|a, b| a.strip == b.strip && a.x == b.x) {
        let first = column[0];
        while strip < first.strip {
            code.push('z');
            strip += 1;
            next_x = 0;
        }
        push_gap(&mut code, first.x - next_x);
        let digit = column.iter().fold(0, |digit, cell| digit | 1 << cell.row);
        code.push(DIGITS[digit].into());
        next_x = first.x + 1;
    }
    code
}

fn push_gap(code: &mut String, mut columns: i64) {
    while columns >= LEAST_Y_GAP {
        let part = columns.min(MOST_Y_GAP);
        code.push('y');
        code.push(DIGITS[(part - LEAST_Y_GAP) as usize].into());
        columns -= part;
    }
    match columns {
        1 => code.push('0'),
        2 => code.push('w'),
        3 => code.push('x'),
        _ => {}
    }
}

/// Reads a file that holds one apgcode, and perhaps a slash and its rule.
#[derive(Default)]
pub(super) struct ApgcodeParser {
    cells: Option<Cells>,
}

impl Parser for ApgcodeParser {
    fn read_line(&mut self, line: TextLine<'_>, info: &mut FileInfo) -> Result<()> {
        if line.text.is_empty() {
            return Ok(());
        }
        if line.text.starts_with('#') {
            return info.read_hash_line(line);
        }
        if self.cells.is_some() {
            return Err(line.invalid("there is more after the apgcode"));
        }
        let (code, rule) = line.text.trim_end_matches('/').split_once('/').unwrap_or((line.text, ""));
        if !rule.is_empty() {
            // A rule may have a slash of its own, and a symmetry may follow it.
            let first_part = rule.split('/').next().unwrap_or(rule);
            let is_catagolue_style = first_part.contains(['s', 'S']) && Rule::parse_built_in(rule).is_err();
            info.set_rule(if is_catagolue_style { first_part } else { rule }, line.number);
        }
        let cells = decode(code).map_err(|error| line.locate(error))?;
        let population = cells.population().to_string();
        if let Some(claimed) = claimed_population(code)
            && claimed != population
        {
            info.warn(format!("the apgcode claims {} cells but holds {population}", excerpt(claimed)));
        }
        info.add_name(code);
        self.cells = Some(cells);
        Ok(())
    }

    fn finish(self: Box<Self>, _info: &mut FileInfo) -> Result<Cells> {
        Ok(self.cells.unwrap_or_default())
    }
}

/// The number in a still life's code, such as the 4 of `xs4_33`.
fn claimed_population(code: &str) -> Option<&str> {
    strip_prefix_ignoring_case(code, "xs")?.split('_').next()
}
