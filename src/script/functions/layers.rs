//! Adding, ordering and naming layers.

use super::registry::GollyFunctions;
use crate::base::error::{Error, Result};
use crate::script::arguments::{Integer, LuaText};
use crate::script::state::ScriptState;

pub(super) fn add_to(golly: &GollyFunctions<'_>) -> mlua::Result<()> {
    golly.add("clone", |state, ()| state.add_layer(|current, id| Ok(current.cloned(id))))?;
    golly.add("duplicate", |state, ()| duplicate(state))?;
    golly.add("addlayer", |state, ()| {
        let index = duplicate(state)?;
        state.pattern().clear();
        state.layer().set_name("untitled");
        Ok(index)
    })?;
    golly.add("dellayer", |state, ()| {
        if state.layers.len() == 1 {
            return Err(Error::invalid("there is only one layer"));
        }
        state.layers.remove(state.current);
        state.current = state.current.saturating_sub(1);
        Ok(())
    })?;
    golly.add("movelayer", |state, (from, to): (Integer, Integer)| {
        let from = place(state, Some(from))?;
        state.current = place(state, Some(to))?;
        let layer = state.layers.remove(from);
        state.layers.insert(state.current, layer);
        Ok(())
    })?;
    golly.add("setlayer", |state, index: Integer| {
        state.current = place(state, Some(index))?;
        Ok(())
    })?;
    golly.add("getlayer", |state, ()| Ok(state.current))?;
    golly.add("numlayers", |state, ()| Ok(state.layers.len()))?;
    golly.add("maxlayers", |state, ()| Ok(state.most_layers))?;
    golly.add("getname", |state, index: Option<Integer>| Ok(state.layers[place(state, index)?].name().to_owned()))?;
    golly.add("setname", |state, (name, index): (LuaText, Option<Integer>)| {
        let place = place(state, index)?;
        state.layers[place].set_name(&name.0);
        Ok(())
    })
}

fn duplicate(state: &mut ScriptState) -> Result<usize> {
    let budget = state.cell_budget.clone();
    state.add_layer(|current, id| current.duplicated(id, &budget))
}

/// With no index, the current layer's.
fn place(state: &ScriptState, index: Option<Integer>) -> Result<usize> {
    let Some(Integer(index)) = index else { return Ok(state.current) };
    let place = usize::try_from(index).ok().filter(|&place| place < state.layers.len());
    place.ok_or_else(|| Error::invalid(format!("there is no layer {index}; the last is {}", state.layers.len() - 1)))
}
