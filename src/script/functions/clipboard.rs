//! Cutting, copying and pasting, all by way of the clipboard's text.

use super::arrays::{self, PutMode};
use super::registry::GollyFunctions;
use crate::base::budget;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::edit::Clip;
use crate::format::{self, ReadOptions};
use crate::pattern::{Blend, Cells, Pattern};
use crate::script::arguments::{Integer, LuaText};
use crate::script::cell_array::CellArray;
use crate::script::state::ScriptState;

/// About one for each cell.
const MOST_RLE_BYTES_A_LEAF: u64 = 256;

pub(super) fn add_to(golly: &GollyFunctions<'_>) -> mlua::Result<()> {
    golly.add("copy", |state, ()| copy(state))?;
    golly.add("cut", |state, ()| {
        copy(state)?;
        let rect = state.pattern().selected()?;
        let rest = state.cells()?.outside(&rect);
        state.pattern().set_cells(rest)
    })?;
    golly.add("paste", |state, (x, y, mode): (Integer, Integer, LuaText)| {
        paste(state, &Point::new(x.0, y.0), PutMode::named(&mode.0)?)
    })?;
    golly.add("getclip", |state, ()| {
        let (Clip { cells, rect }, is_multi_state) = read(state)?;
        let size = rect.clamped();
        Ok((size.width(), size.height(), CellArray::of(&cells, is_multi_state, state.memory.lua)?))
    })?;
    golly.add("getclipstr", |state, ()| Ok(state.host.clipboard().unwrap_or_default()))?;
    golly.add("setclipstr", |state, text: LuaText| {
        state.host.set_clipboard(text.0);
        Ok(())
    })
}

fn copy(state: &mut ScriptState) -> Result<()> {
    let rect = state.pattern().selected()?;
    let copied =
        Pattern { cells: state.cells()?.inside(&rect), rule: state.rule().without_grid(), ..Pattern::default() };
    if copied.cells.tree.leaf_count() > state.memory.lua / MOST_RLE_BYTES_A_LEAF {
        return Err(budget::exceeded("the text of so large a selection", state.memory.lua));
    }
    state.host.set_clipboard(format::to_framed_rle(&copied, &rect)?);
    Ok(())
}

/// With its top left corner at the origin, and whether its rule has more than two states.
fn read(state: &mut ScriptState) -> Result<(Clip, bool)> {
    let text = state.host.clipboard()?;
    if text.trim().is_empty() {
        return Err(Error::invalid("the clipboard holds no text"));
    }
    let rule = state.rule();
    let read =
        |options: ReadOptions<'_>| format::read(text.as_bytes(), &ReadOptions { present_rule: Some(&rule), ..options });
    let pattern = state.with_read_options(read).map_err(|error| error.at("the clipboard"))?.pattern;
    let rect = match (stated_frame(&text), pattern.bounds()) {
        (Some(frame), Some(bounds)) if !frame.encloses(&bounds) => bounds,
        (Some(rect), _) | (None, Some(rect)) => rect,
        (None, None) => Rect::new(0, 0, 0, 0),
    };
    let to_origin = -&rect.top_left();
    Ok((Clip { cells: pattern.cells, rect }.moved(&to_origin), pattern.rule.states() > 2))
}

/// The rectangle that an RLE's header or a picture's rows give, which counts empty margins too.
fn stated_frame(text: &str) -> Option<Rect> {
    let lines = Vec::from_iter(text.lines().map(str::trim));
    let Some(header) = lines.iter().find(|line| line.starts_with('x') && line.contains('=')) else {
        let is_row = |line: &&&str| !line.is_empty() && line.chars().all(|symbol| ".*O".contains(symbol));
        let widths = Vec::from_iter(lines.iter().filter(is_row).map(|row| row.len()));
        return Some(Rect::new(0, 0, *widths.iter().max()?, widths.len()));
    };
    let mut sides = header.split(',').map(|field| field.split_once('=')?.1.trim().parse::<u64>().ok());
    let corner = stated_corner(&lines).unwrap_or_default();
    Some(Rect::new(corner.x, corner.y, sides.next()??, sides.next()??))
}

fn stated_corner(lines: &[&str]) -> Option<Point> {
    let fields = lines.iter().find_map(|line| line.strip_prefix("#CXRLE"))?;
    let (x, y) = fields.split_whitespace().find_map(|field| field.strip_prefix("Pos="))?.split_once(',')?;
    Some(Point::new(x.parse::<i64>().ok()?, y.parse::<i64>().ok()?))
}

fn paste(state: &mut ScriptState, corner: &Point, mode: PutMode) -> Result<()> {
    let Clip { mut cells, rect } = read(state)?.0.moved(corner);
    let rule = state.rule();
    cells.tree = cells.tree.map_states(|state| state.min((rule.states() - 1) as u8));
    let old = state.cells()?;
    let new = match mode {
        PutMode::Or => old.blended(&cells, Blend::Or),
        PutMode::Copy => old.outside(&rect).blended(&cells, Blend::Or),
        PutMode::And => {
            let differences = old.tree.differences(&cells.tree_at(&old.anchor));
            let unequal = Cells { tree: differences.into(), anchor: old.anchor.clone() };
            old.blended(&unequal.inside(&rect), Blend::Subtract)
        }
        PutMode::Xor => {
            let on_grid = cells.inside(&state.pattern().cells.area().into());
            return arrays::put(state, &arrays::array_of(state, &on_grid)?, mode);
        }
        PutMode::Not => return Err(Error::invalid("'not' is a mode of putcells alone")),
    };
    state.pattern().set_cells(new)
}
