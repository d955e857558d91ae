//! Making cell arrays, and moving them in and out of the pattern.

use super::registry::GollyFunctions;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::pattern::{Cells, StateTree};
use crate::script::arguments::{Integer, LuaText, QuickInteger, RectArray, integer, text_or};
use crate::script::cell_array::{AffineMap, ArrayCell, CellArray};
use crate::script::state::ScriptState;

type Term = Option<Integer>;

/// The start and the multiplier of Golly's hash. Scripts keep tables of its values.
const HASH_SEED: i32 = 31_415_962;
const HASH_FACTOR: i32 = 1_000_003;

/// Listing all of so small a pattern is quicker than cutting a part out of its tree.
const FEW_LEAVES: u64 = 16;
const NEAR_LEVEL: u32 = 32;

/// How a listed cell meets the one that is there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PutMode {
    Or,
    Copy,
    Xor,
    And,
    Not,
}

impl PutMode {
    pub(super) fn named(name: &str) -> Result<Self> {
        match name.to_ascii_lowercase().as_str() {
            "or" => Ok(Self::Or),
            "copy" => Ok(Self::Copy),
            "xor" => Ok(Self::Xor),
            "and" => Ok(Self::And),
            "not" => Ok(Self::Not),
            _ => Err(Error::invalid(format!("'{name}' is not or, copy, xor, and or not"))),
        }
    }
}

pub(super) fn add_to(golly: &GollyFunctions<'_>) -> mlua::Result<()> {
    golly.add(
        "parse",
        |state, (text, x0, y0, axx, axy, ayx, ayy): (LuaText, Term, Term, Term, Term, Term, Term)| {
            CellArray::parse(&text.0, state.memory.lua)?.transformed(&AffineMap::new([x0, y0, axx, axy, ayx, ayy]))
        },
    )?;
    golly.add(
        "transform",
        |_, (array, x0, y0, axx, axy, ayx, ayy): (CellArray, Integer, Integer, Term, Term, Term, Term)| {
            array.transformed(&AffineMap::new([Some(x0), Some(y0), axx, axy, ayx, ayy]))
        },
    )?;
    golly.add("join", |_, (mut first, second): (CellArray, CellArray)| {
        first.cells.extend(second.cells);
        first.is_multi_state |= second.is_multi_state;
        Ok(first)
    })?;
    golly.add("evolve", |state, (array, generations): (CellArray, Integer)| {
        let generations = u64::try_from(generations.0).map_err(|_| Error::invalid("the generations are negative"))?;
        let evolved = state.evolve(cells_of(state, &array)?, generations)?;
        array_of(state, &evolved)
    })?;
    golly.add("putcells", |state, given: (CellArray, Term, Term, Term, Term, Term, Term, Option<LuaText>)| {
        let (array, x0, y0, axx, axy, ayx, ayy, mode) = given;
        let array = array.transformed(&AffineMap::new([x0, y0, axx, axy, ayx, ayy]))?;
        put(state, &array, PutMode::named(&text_or(mode, "or"))?)
    })?;
    golly.add("getcells", |state, rect: RectArray| match rect.0 {
        Some(rect) => array_in(state, &rect),
        None => Ok(CellArray::default()),
    })?;
    golly.add("hash", |state, rect: RectArray| hash(state, &rect.required()?))?;
    golly.add("setcell", |state, (x, y, new): (QuickInteger, QuickInteger, QuickInteger)| {
        let mut pattern = state.pattern();
        let new = pattern.cells.check_state(integer(new)?)?;
        pattern.set_state(integer(x)?, integer(y)?, new)
    })?;
    golly.add("getcell", |state, (x, y): (QuickInteger, QuickInteger)| {
        state.pattern().cells.state(integer(x)?, integer(y)?)
    })
}

/// In the form that suits the current rule.
pub(super) fn array_of(state: &ScriptState, cells: &Cells) -> Result<CellArray> {
    CellArray::of(cells, state.pattern().cells.rule().states() > 2, state.memory.lua)
}

/// Fails unless the cells could be in the current layer.
pub(super) fn cells_of(state: &ScriptState, array: &CellArray) -> Result<Cells> {
    let pattern = state.pattern();
    let mut cells = Vec::with_capacity(array.cells.len());
    for &ArrayCell { x, y, state } in &array.cells {
        pattern.cells.check_place(x, y)?;
        cells.push((x, y, pattern.cells.check_state(state)?));
    }
    if array.is_multi_state {
        Ok(StateTree::from_iter(cells).into())
    } else {
        Ok(cells.into_iter().map(|(x, y, _)| (x, y)).collect())
    }
}

pub(super) fn put(state: &ScriptState, array: &CellArray, mode: PutMode) -> Result<()> {
    let mut pattern = state.pattern();
    let highest = (pattern.cells.rule().states() - 1) as u8;
    for &ArrayCell { x, y, state } in &array.cells {
        let listed = pattern.cells.check_state(state)?;
        let old = pattern.cells.state(x, y)?;
        let new = match mode {
            PutMode::Or if listed == 0 => old,
            PutMode::Or | PutMode::Copy => listed,
            PutMode::Xor if listed ^ old > highest => old,
            PutMode::Xor => listed ^ old,
            PutMode::And if listed == old => old,
            PutMode::Not if array.is_multi_state => highest - listed,
            PutMode::And | PutMode::Not => 0,
        };
        pattern.set_state(x, y, new)?;
    }
    Ok(())
}

fn array_in(state: &ScriptState, rect: &Rect) -> Result<CellArray> {
    state.pattern().check_on_grid(rect)?;
    if let Some(field) = state.pattern().cells.field() {
        return CellArray::of_field(field, rect.clamped(), state.memory.lua);
    }
    let cells = state.cells()?;
    if cells.tree.leaf_count() > FEW_LEAVES || cells.tree.level() > NEAR_LEVEL || cells.anchor != Point::default() {
        return array_of(state, &cells.inside(rect));
    }
    let mut array = array_of(state, &cells)?;
    let area = rect.clamped();
    array.cells.retain(|cell| area.contains(cell.x, cell.y));
    Ok(array)
}

fn hash(state: &ScriptState, rect: &Rect) -> Result<i32> {
    let array = array_in(state, rect)?;
    let corner = rect.clamped();
    let mix = |hash: i32, value: i64| hash.wrapping_mul(HASH_FACTOR) ^ value as i32;
    let mut hash = HASH_SEED;
    for cell in array.cells {
        hash = mix(mix(hash, cell.y - corner.top), cell.x - corner.left);
        if array.is_multi_state {
            hash = mix(hash, cell.state);
        }
    }
    Ok(hash)
}
