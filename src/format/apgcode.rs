//! Catagolue's names for objects, such as `xq4_153`, whose second part is the cells in extended Wechsler format.
//!
//! The cells are cut into strips five rows high, and each column of a strip is a digit in base 32. `w`, `x` and `y`
//! stand for runs of empty columns, and `z` starts the next strip.
//!
//! A code in a Generations rule has further *layers*, each after a `_` and all measured from one corner. The first has
//! the live cells, the second the dying ones, and the rest the bits of how many more generations each of those stays.

use rustc_hash::FxHashMap;

use super::builders::rows::RowBuilder;
use super::input::lines::TextLine;
use super::parsing::info::FileInfo;
use super::parsing::parser::Parser;
use crate::base::error::{Error, Result};
use crate::base::text::{excerpt, is_digits, strip_prefix_ignoring_case};
use crate::pattern::{Cells, StateTree, Tree};
use crate::rule::{Family, Rule};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP_ROWS: i64 = 5;
/// The empty columns that `y0` stands for.
const LEAST_Y_GAP: i64 = 4;
/// The empty columns that `yz` stands for.
const MOST_Y_GAP: i64 = 39;
/// A rule of 256 states needs this many.
const MOST_LAYERS: usize = 10;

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

/// As [`decode_in`], for a two-state code.
#[cfg(test)]
pub(crate) fn decode(code: &str) -> Result<Cells> {
    decode_in(code, &Rule::default())
}

/// The cells of an apgcode, with the first column of the first strip at the origin. Only a code of several layers
/// depends on the rule.
pub(crate) fn decode_in(code: &str, rule: &Rule) -> Result<Cells> {
    let code = code.to_ascii_lowercase();
    let digits = match code.split_once('_') {
        Some((prefix, digits)) if prefix.starts_with('x') => digits,
        _ => {
            let kind = code.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
            return Err(Error::unsupported(format!("this kind of apgcode ({kind}) does not encode cells")));
        }
    };
    let invalid = |cause| Error::invalid(format!("invalid apgcode '{}': {cause}", excerpt(&code)));
    let mut layers = Vec::new();
    for layer in digits.split('_') {
        if layers.len() == 1 && !matches!(rule.family(), Family::Generations(_)) {
            return Err(Error::unsupported(
                "this apgcode has several layers, so it is of a multi-state object; give its Generations rule",
            ));
        }
        if layers.len() == MOST_LAYERS {
            return Err(invalid("it has too many layers".to_owned()));
        }
        layers.push(build_layer(&parse_strips(layer).map_err(invalid)?)?);
    }
    if let [live] = &layers[..] {
        return Ok(live.clone().into());
    }

    let mut bits_by_cell = FxHashMap::<_, u16>::default();
    for (bit, layer) in layers.iter().enumerate() {
        for cell in layer.cells()? {
            *bits_by_cell.entry(cell).or_default() |= 1 << bit;
        }
    }
    let mut cells = Vec::new();
    for ((x, y), bits) in bits_by_cell {
        let Some(state) = (1..rule.states()).find(|&state| layer_bits(state as u8, rule.states()) == bits) else {
            return Err(invalid(format!("its layers spell a state that {rule} lacks")));
        };
        cells.push((x, y, state as u8));
    }
    Ok(StateTree::from_iter(cells).into())
}

/// The layers that a cell is in, in a Generations rule of so many states.
fn layer_bits(state: u8, states: u16) -> u16 {
    if state == 1 { 1 } else { 2 | (states - 1 - u16::from(state)) << 2 }
}

fn build_layer(strips: &[Vec<StripColumn>]) -> Result<Tree> {
    let mut rows = RowBuilder::default();
    for strip in strips {
        for row in 0..STRIP_ROWS {
            for column in strip {
                rows.add_run(column.gap_before, false)?;
                rows.add_run(1, column.cells >> row & 1 == 1)?;
            }
            rows.move_down(1)?;
        }
    }
    rows.finish()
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

/// The part of an apgcode after its class, for distinct cells in the orientation given and wherever they lie.
pub(crate) fn wechsler(cells: &[((i64, i64), u8)], states: u16) -> String {
    let left = cells.iter().map(|&((x, _), _)| x).min().unwrap_or_default();
    let top = cells.iter().map(|&((_, y), _)| y).min().unwrap_or_default();
    let used_layers = cells.iter().fold(1, |bits, &(_, state)| bits | layer_bits(state, states));
    let mut code = String::new();
    for layer in 0..=used_layers.ilog2() {
        if layer > 0 {
            code.push('_');
        }
        let in_layer = cells.iter().filter(|&&(_, state)| layer_bits(state, states) >> layer & 1 == 1);
        push_layer(&mut code, in_layer.map(|&((x, y), _)| (x - left, y - top)));
    }
    code
}

fn push_layer(code: &mut String, cells: impl Iterator<Item = (i64, i64)>) {
    let place = |(x, y)| StripCell { strip: y / STRIP_ROWS, x, row: y % STRIP_ROWS };
    let mut cells: Vec<StripCell> = cells.map(place).collect();
    cells.sort_unstable();
    if cells.is_empty() {
        code.push('0');
    }

    let mut strip = 0;
    let mut next_x = 0;
    for column in cells.chunk_by(|a, b| a.strip == b.strip && a.x == b.x) {
        let first = column[0];
        while strip < first.strip {
            code.push('z');
            strip += 1;
            next_x = 0;
        }
        push_gap(code, first.x - next_x);
        let digit = column.iter().fold(0, |digit, cell| digit | 1 << cell.row);
        code.push(DIGITS[digit].into());
        next_x = first.x + 1;
    }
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
        // A rule that is not known gets its own error or warning later.
        let cells = decode_in(code, &info.rule().unwrap_or_default()).map_err(|error| line.locate(error))?;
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
