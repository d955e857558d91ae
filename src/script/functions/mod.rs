//! The functions in the table that `golly()` returns, in the groups of Golly's manual.

mod arrays;
mod clipboard;
mod control;
mod editing;
mod filing;
mod interaction;
mod layers;
mod registry;
mod viewing;

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{Lua, Table};

use super::state::ScriptState;
use registry::GollyFunctions;

pub(super) fn table(lua: &Lua, state: &Rc<RefCell<ScriptState>>) -> mlua::Result<Table> {
    let golly = GollyFunctions::new(lua, state)?;
    arrays::add_to(&golly)?;
    clipboard::add_to(&golly)?;
    control::add_to(&golly)?;
    editing::add_to(&golly)?;
    filing::add_to(&golly)?;
    interaction::add_to(&golly)?;
    layers::add_to(&golly)?;
    viewing::add_to(&golly)?;
    Ok(golly.into_table())
}
