//! The selection, and changes to the cells in it.

use std::hash::{BuildHasher, RandomState};

use super::registry::GollyFunctions;
use crate::base::error::{Error, Result};
use crate::base::geometry::Rect;
use crate::base::random::Random;
use crate::edit::{Clip, Edit, SymmetryKind, Transform};
use crate::pattern::Blend;
use crate::script::arguments::{Integer, LuaText, RectArray, is_second};
use crate::script::options::Cursor;
use crate::script::state::ScriptState;
use crate::script::view::LayerView;

const SIDES: [&str; 2] = ["inside", "outside"];

pub(super) fn add_to(golly: &GollyFunctions<'_>) -> mlua::Result<()> {
    golly.add("new", |state, title: LuaText| {
        state.pattern().clear();
        state.layer().set_name(&title.0);
        state.layer().set_view(LayerView::default());
        Ok(())
    })?;
    golly.add("select", |state, rect: RectArray| {
        let mut pattern = state.pattern();
        if let Some(rect) = &rect.0 {
            pattern.check_on_grid(rect)?;
        }
        pattern.selection = rect.0;
        Ok(())
    })?;
    golly.add("getselrect", |state, ()| Ok(RectArray(state.pattern().selection.clone())))?;
    golly.add("getrect", |state, ()| Ok(RectArray(state.pattern().cells.bounds()?)))?;
    golly.add("shrink", |state, removes_if_empty: bool| {
        let rect = state.pattern().selected()?;
        let bounds = state.cells()?.inside(&rect).bounds();
        if bounds.is_some() || removes_if_empty {
            state.pattern().selection = bounds;
        }
        Ok(())
    })?;
    golly.add("clear", |state, side: Integer| {
        let region = state.pattern().selected()?.into();
        let edit = if is_second(side, SIDES)? { Edit::ClearOutside(region) } else { Edit::ClearInside(region) };
        state.pattern().edit(&edit, 0)
    })?;
    golly.add("randfill", fill_at_random)?;
    golly.add("flip", |state, direction: Integer| {
        let is_vertical = is_second(direction, ["left to right", "top to bottom"])?;
        let rect = state.pattern().selected()?;
        transform(state, if is_vertical { Transform::FlipTopBottom } else { Transform::FlipLeftRight }, rect)
    })?;
    golly.add("rotate", |state, direction: Integer| {
        let is_anticlockwise = is_second(direction, ["clockwise", "anticlockwise"])?;
        let Rect { left, top, width, height } = state.pattern().selected()?;
        // Golly turns it about the cell at its middle, or the nearest above and to the left.
        let shift = (&width - 1) / 2 - (&height - 1) / 2;
        let turned = Rect::new(left + &shift, top - &shift, height, width);
        transform(
            state,
            if is_anticlockwise { Transform::RotateAnticlockwise } else { Transform::RotateClockwise },
            turned,
        )
    })?;
    golly.add("advance", advance)?;
    golly.add("getcursor", |state, ()| Ok(state.options.cursor().name()))?;
    golly.add("setcursor", |state, name: LuaText| Ok(state.options.set_cursor(Cursor::named(&name.0)?).name()))
}

fn fill_at_random(state: &mut ScriptState, percentage: Integer) -> Result<()> {
    if !(1..=100).contains(&percentage.0) {
        return Err(Error::invalid(format!("{} is not a percentage from 1 to 100", percentage.0)));
    }
    let rect = state.pattern().selected()?;
    let seed = RandomState::new().hash_one(());
    let density = percentage.0 as f64 / 100.0;
    let fill = Edit::Fill { region: rect.clone().into(), density, seed, state: 1, symmetry: SymmetryKind::default() };
    state.pattern().edit(&fill, state.memory.cells)?;

    let live_states = u64::from(state.rule().states() - 1);
    if live_states > 1 {
        let mut random = Random::new(!seed);
        for cell in super::arrays::array_of(state, &state.cells()?.inside(&rect))?.cells {
            state.pattern().set_state(cell.x, cell.y, 1 + random.below(live_states) as u8)?;
        }
    }
    Ok(())
}

/// The selected cells replace all that is in `destination`, which becomes the selection.
fn transform(state: &ScriptState, how: Transform, destination: Rect) -> Result<()> {
    let cells = state.cells()?;
    let mut pattern = state.pattern();
    pattern.check_on_grid(&destination)?;
    let rect = pattern.selected()?;
    let image = Clip { cells: cells.inside(&rect), rect: rect.clone() }.transformed(how);
    let image = image.cells.moved(&(&destination.top_left() - &image.rect.top_left()));
    pattern.set_cells(cells.outside(&rect).outside(&destination).blended(&image, Blend::Or))?;
    pattern.selection = Some(destination);
    Ok(())
}

/// Whatever crosses the selection's edge is lost, in each generation.
fn advance(state: &mut ScriptState, (side, generations): (Integer, Integer)) -> Result<()> {
    let is_outside = is_second(side, SIDES)?;
    let rect = state.pattern().selected()?;
    let cells = state.cells()?;
    let mut parts = [cells.inside(&rect), cells.outside(&rect)];
    for _ in 0..generations.0 {
        let moving = &mut parts[usize::from(is_outside)];
        if moving.is_empty() {
            break;
        }
        let next = state.evolve(moving.clone(), 1)?;
        *moving = if is_outside { next.outside(&rect) } else { next.inside(&rect) };
    }
    state.pattern().set_cells(parts[0].blended(&parts[1], Blend::Or))
}
