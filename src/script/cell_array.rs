//! Golly's lists of cells.
//!
//! In Lua, a *one-state* array has an x and a y for each cell. A *multi-state* one has a state too, and is told from the other
//! by its odd length, for which it may end in a 0.

use mlua::{FromLua, IntoLua, Lua, Value};

use super::arguments::{Integer, integer_table, whole, wrong_type};
use super::cells::with_machine_anchor;
use super::leaf_field::LeafField;
use crate::base::budget;
use crate::base::error::{Error, Result};
use crate::base::geometry::Area;
use crate::pattern::Cells;

const STATE_LETTERS: i64 = 24;
/// A cell takes this much here and in Lua together.
const CELL_BYTES: u64 = 72;

/// A state is checked only when it meets a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ArrayCell {
    pub x: i64,
    pub y: i64,
    pub state: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct CellArray {
    pub cells: Vec<ArrayCell>,
    pub is_multi_state: bool,
}

/// Takes `(x, y)` to `(x0 + axx x + axy y, y0 + ayx x + ayy y)`.
#[derive(Clone, Copy)]
pub(super) struct AffineMap {
    /// `[x0, axx, axy]`, and `[y0, ayx, ayy]`.
    rows: [[i64; 3]; 2],
}

impl AffineMap {
    /// From `x0, y0, axx, axy, ayx, ayy`. What is missing is taken from the identity.
    pub(super) fn new(given: [Option<Integer>; 6]) -> Self {
        let or = |index: usize, usual: i64| given[index].map_or(usual, |value| value.0);
        Self { rows: [[or(0, 0), or(2, 1), or(3, 0)], [or(1, 0), or(4, 0), or(5, 1)]] }
    }

    fn image(&self, cell: ArrayCell) -> Option<ArrayCell> {
        let [x, y] = self.rows.map(|[offset, across, down]| {
            cell.x.checked_mul(across)?.checked_add(cell.y.checked_mul(down)?)?.checked_add(offset)
        });
        Some(ArrayCell { x: x?, y: y?, ..cell })
    }
}

impl CellArray {
    /// In reading order, as scripts expect. Fails if the array would take more than `memory`.
    pub(super) fn of(cells: &Cells, is_multi_state: bool, memory: u64) -> Result<Self> {
        check_count(u64::try_from(cells.population()).unwrap_or(u64::MAX), memory)?;
        let (Cells { tree, .. }, (left, top)) = with_machine_anchor(cells);
        let mut cells: Vec<_> = if tree.is_two_state() {
            tree.occupied().cells()?.map(|(x, y)| ArrayCell { x: left + x, y: top + y, state: 1 }).collect()
        } else {
            tree.cells()?.map(|(x, y, state)| ArrayCell { x: left + x, y: top + y, state: state.into() }).collect()
        };
        cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
        Ok(Self { cells, is_multi_state })
    }

    /// The same for the part of a field that is in `area`.
    pub(super) fn of_field(field: &LeafField, area: Area, memory: u64) -> Result<Self> {
        let mut cells = Vec::with_capacity(field.population() as usize);
        for (left, top, leaf) in field.placed_leaves() {
            let placed = leaf.cells().map(|(x, y)| ArrayCell { x: left + x, y: top + y, state: 1 });
            cells.extend(placed.filter(|cell| area.contains(cell.x, cell.y)));
        }
        check_count(cells.len() as u64, memory)?;
        cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
        Ok(Self { cells, is_multi_state: false })
    }

    /// Reads the cells of an RLE, or a picture in `.` and `*`. Unlike a file, the text has no rule to limit its states.
    pub(super) fn parse(text: &str, memory: u64) -> Result<Self> {
        let is_header = |line: &&str| line.starts_with('#') || (line.starts_with('x') && line.contains('='));
        let lines = Vec::from_iter(text.lines().map(str::trim).filter(|line| !is_header(line)));
        let stars = lines.iter().map(|line| line.matches('*').count() as u64).sum();
        check_count(stars, memory)?;
        if stars > 0 { Ok(parse_picture(&lines)) } else { parse_runs(&lines, memory) }
    }

    pub(super) fn transformed(mut self, map: &AffineMap) -> Result<Self> {
        for cell in &mut self.cells {
            *cell = map.image(*cell).ok_or_else(|| Error::limit("a cell would move past the largest integer"))?;
        }
        Ok(self)
    }
}

fn check_count(cells: u64, memory: u64) -> Result<()> {
    if cells > memory / CELL_BYTES {
        return Err(budget::exceeded("a cell array of that size", memory));
    }
    Ok(())
}

/// As in Golly, a line with no cells is no row.
fn parse_picture(lines: &[&str]) -> CellArray {
    let mut cells = Vec::new();
    for (y, line) in (0..).zip(lines.iter().filter(|line| line.contains(['.', '*']))) {
        for (x, symbol) in (0..).zip(line.matches(['.', '*'])) {
            if symbol == "*" {
                cells.push(ArrayCell { x, y, state: 1 });
            }
        }
    }
    CellArray { cells, is_multi_state: false }
}

/// As in Golly, other characters are passed over.
fn parse_runs(lines: &[&str], memory: u64) -> Result<CellArray> {
    let too_far = || Error::limit("a run is too long");
    let mut array = CellArray::default();
    let [mut x, mut y, mut count, mut prefix] = [0i64; 4];
    let mut symbols = lines.iter().flat_map(|line| line.bytes()).take_while(|&symbol| symbol != b'!').peekable();
    while let Some(symbol) = symbols.next() {
        let run = count.max(1);
        let state = match symbol {
            b'0'..=b'9' => {
                let longer = count.checked_mul(10).and_then(|tens| tens.checked_add(i64::from(symbol - b'0')));
                count = longer.ok_or_else(too_far)?;
                continue;
            }
            b'p'..=b'y' if matches!(symbols.peek(), Some(b'A'..=b'X')) => {
                prefix = i64::from(symbol - b'p') + 1;
                continue;
            }
            b'$' => {
                y = y.checked_add(run).ok_or_else(too_far)?;
                [x, count, prefix] = [0; 3];
                continue;
            }
            b'b' | b'.' => 0,
            b'o'..=b'y' => 1,
            b'A'..=b'X' => prefix * STATE_LETTERS + i64::from(symbol - b'A') + 1,
            _ => continue,
        };
        array.is_multi_state |= !matches!(symbol, b'b' | b'o');
        let end = x.checked_add(run).ok_or_else(too_far)?;
        if state != 0 {
            check_count(array.cells.len() as u64 + run as u64, memory)?;
            array.cells.extend((x..end).map(|x| ArrayCell { x, y, state }));
        }
        [x, count, prefix] = [end, 0, 0];
    }
    Ok(array)
}

impl FromLua for CellArray {
    fn from_lua(value: Value, _: &Lua) -> mlua::Result<Self> {
        let Value::Table(table) = value else { return Err(wrong_type("cell array", &value)) };
        let length = table.raw_len();
        let mut numbers = Vec::with_capacity(length);
        table.for_each_value(|number: f64| {
            numbers.push(whole(number).map_err(mlua::Error::runtime)?);
            Ok(())
        })?;
        if numbers.len() < length {
            return Err(mlua::Error::runtime(format!("item {} of the cell array is nil", numbers.len() + 1)));
        }
        let is_multi_state = numbers.len() % 2 == 1;
        let cell = |numbers: &[i64]| ArrayCell { x: numbers[0], y: numbers[1], state: *numbers.get(2).unwrap_or(&1) };
        let cells = numbers.chunks_exact(if is_multi_state { 3 } else { 2 }).map(cell).collect();
        Ok(Self { cells, is_multi_state })
    }
}

impl IntoLua for CellArray {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        let width = if self.is_multi_state { 3 } else { 2 };
        let mut numbers = Vec::with_capacity(width * self.cells.len() + 1);
        for ArrayCell { x, y, state } in self.cells {
            numbers.extend_from_slice(&[x, y, state][..width]);
        }
        if self.is_multi_state && !numbers.is_empty() && numbers.len() % 2 == 0 {
            numbers.push(0);
        }
        integer_table(lua, &numbers)
    }
}
