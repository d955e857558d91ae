//! The view, the options and the colours.

use std::mem::replace;

use super::registry::GollyFunctions;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::script::arguments::{Integer, LuaText, RectArray, parse_integer, spell_integer};
use crate::script::colors::{self, Rgb};
use crate::script::state::ScriptState;
use crate::script::view::LayerView;

/// In a list of colours, it stands for every state but 0.
const ALL_STATES: i64 = -1;

pub(super) fn add_to(golly: &GollyFunctions<'_>) -> mlua::Result<()> {
    golly.add("getpos", |state, separator: Option<LuaText>| {
        let Point { x, y } = view(state).center;
        Ok((spell_integer(&x, separator.as_ref()), spell_integer(&y, separator.as_ref())))
    })?;
    golly.add("setpos", |state, (x, y): (LuaText, LuaText)| {
        let moved = LayerView { center: Point::new(parse_integer(&x.0)?, parse_integer(&y.0)?), ..view(state) };
        state.layer().set_view(moved);
        Ok(())
    })?;
    golly.add("getmag", |state, ()| Ok(view(state).magnification))?;
    golly.add("setmag", |state, magnification: Integer| {
        let zoomed = view(state).with_magnification(magnification.0);
        state.layer().set_view(zoomed);
        Ok(())
    })?;
    golly.add("fit", |state, ()| fit(state))?;
    golly.add("fitsel", |state, ()| {
        let rect = state.pattern().selected()?;
        fit_to(state, &rect);
        Ok(())
    })?;
    golly.add("visrect", |state, rect: RectArray| Ok(view(state).shows(&rect.required()?, state.canvas_size)))?;
    golly.add("getview", |state, ()| {
        state.look_at_canvas();
        Ok((state.canvas_size[0], state.canvas_size[1]))
    })?;
    // A window keeps its own size, and says so at the next look.
    golly.add("setview", |state, (width, height): (Integer, Integer)| {
        state.canvas_size = [width, height].map(|side| side.0.clamp(1, u32::MAX.into()) as u32);
        Ok(())
    })?;
    golly.add("update", |state, ()| state.update())?;
    golly.add("autoupdate", |state, is_on: bool| {
        state.updates_always = is_on;
        Ok(())
    })?;

    golly.add("getoption", |state, name: LuaText| option(state, &name.0))?;
    golly.add("setoption", |state, (name, value): (LuaText, Integer)| {
        let old = option(state, &name.0)?;
        let states = state.rule().states();
        state.options.set(&name.0, value.0, states);
        Ok(old)
    })?;

    golly.add("getcolors", state_colors)?;
    golly.add("setcolors", set_state_colors)?;
    golly.add("getcolor", |state, name: LuaText| Ok(<(u8, u8, u8)>::from(*part_color(state, name.0)?)))?;
    golly.add("setcolor", |state, (name, red, green, blue): (LuaText, Integer, Integer, Integer)| {
        let color = rgb(&[red, green, blue])?;
        Ok(<(u8, u8, u8)>::from(replace(part_color(state, name.0)?, color)))
    })?;

    for name in ["overlay", "ovtable"] {
        golly
            .add(name, |_, ()| -> Result<()> { Err(Error::unsupported("Lifescope does not have Golly's overlay")) })?;
    }
    Ok(())
}

pub(super) fn fit(state: &mut ScriptState) -> Result<()> {
    let bounds = state.pattern().cells.bounds()?;
    fit_to(state, &bounds.unwrap_or_else(|| Rect::new(0, 0, 1, 1)));
    Ok(())
}

fn fit_to(state: &mut ScriptState, rect: &Rect) {
    state.look_at_canvas();
    let fitted = LayerView::fitted(rect, state.canvas_size);
    state.layer().set_view(fitted);
}

fn view(state: &mut ScriptState) -> LayerView {
    state.look_at_canvas();
    state.layer().view().clone()
}

fn option(state: &mut ScriptState, name: &str) -> Result<i64> {
    state.look_at_canvas();
    let value = state.options.get(name)?;
    // The rule may have changed since it was picked.
    Ok(if name == "drawingstate" { value.min(i64::from(state.rule().states()) - 1) } else { value })
}

/// Each state that is asked for, followed by its colour.
fn state_colors(state: &mut ScriptState, asked: Option<Integer>) -> Result<Vec<u8>> {
    let mut pattern = state.pattern();
    let only =
        asked.filter(|asked| asked.0 != ALL_STATES).map(|asked| pattern.cells.check_state(asked.0)).transpose()?;
    let mut list = Vec::new();
    for (number, &[red, green, blue]) in (0..=u8::MAX).zip(pattern.colors().iter()) {
        if only.is_none_or(|only| only == number) {
            list.extend([number, red, green, blue]);
        }
    }
    Ok(list)
}

fn set_state_colors(state: &mut ScriptState, list: Vec<Integer>) -> Result<()> {
    let mut pattern = state.pattern();
    match list.len() {
        0 => pattern.colors = None,
        6 => colors::fill_gradient(&mut pattern.colors()[1..], rgb(&list[..3])?, rgb(&list[3..])?),
        length if length % 4 == 0 => {
            for entry in list.chunks(4) {
                let color = rgb(&entry[1..])?;
                if entry[0].0 == ALL_STATES {
                    pattern.colors()[1..].fill(color);
                } else {
                    let number = pattern.cells.check_state(entry[0].0)?;
                    pattern.colors()[usize::from(number)] = color;
                }
            }
        }
        length => return Err(Error::invalid(format!("the list has {length} numbers, and needs 6 or a multiple of 4"))),
    }
    Ok(())
}

fn part_color(state: &mut ScriptState, name: String) -> Result<&mut Rgb> {
    let usual = colors::of_part(&name).ok_or_else(|| Error::invalid(format!("there is no colour '{name}'")))?;
    Ok(state.part_colors.entry(name).or_insert(usual))
}

fn rgb(channels: &[Integer]) -> Result<Rgb> {
    let channel = |index: usize| {
        let Integer(value) = channels[index];
        u8::try_from(value).map_err(|_| Error::invalid(format!("{value} is not a colour's value from 0 to 255")))
    };
    Ok([channel(0)?, channel(1)?, channel(2)?])
}
