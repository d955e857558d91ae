//! What all of Golly's functions do before and after their own work.

use std::cell::RefCell;
use std::rc::Rc;

use mlua::{FromLuaMulti, IntoLuaMulti, Lua, Table};

use crate::base::error::Result;
use crate::script::state::ScriptState;

pub(super) struct GollyFunctions<'a> {
    lua: &'a Lua,
    state: &'a Rc<RefCell<ScriptState>>,
    table: Table,
}

impl<'a> GollyFunctions<'a> {
    pub(super) fn new(lua: &'a Lua, state: &'a Rc<RefCell<ScriptState>>) -> mlua::Result<Self> {
        Ok(Self { lua, state, table: lua.create_table()? })
    }

    pub(super) fn into_table(self) -> Table {
        self.table
    }

    /// The function fails at once if the script is stopping, and otherwise finds every earlier run finished.
    pub(super) fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &'static str,
        work: impl Fn(&mut ScriptState, A) -> Result<R> + 'static,
    ) -> mlua::Result<()> {
        self.add_unchecked(name, move |state, arguments| {
            state.stop.check()?;
            state.finish_runs()?;
            let result = work(state, arguments)?;
            if state.updates_always {
                state.update()?;
            }
            Ok(result)
        })
    }

    /// An error of kind `Interrupted` stops the script.
    pub(super) fn add_unchecked<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &'static str,
        work: impl Fn(&mut ScriptState, A) -> Result<R> + 'static,
    ) -> mlua::Result<()> {
        let state = Rc::clone(self.state);
        let function = self.lua.create_function(move |_, arguments| {
            let state = &mut *state.borrow_mut();
            work(state, arguments).map_err(|error| state.stop.lua_error(error.at(name)))
        })?;
        self.table.set(name, function)
    }
}
