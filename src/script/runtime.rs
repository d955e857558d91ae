//! Sets up Lua, and runs a script in it.

use std::cell::RefCell;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, Table, Value};

use super::arguments::LuaText;
use super::directories::as_prefix;
use super::functions;
use super::hook::ScriptHook;
use super::host::{ScriptHost, ScriptSetup};
use super::stack::{self, PRELUDE};
use super::state::ScriptState;
use super::stop::STOP_ERROR;
use crate::base::budget;
use crate::base::error::{Error, Result};
use crate::platform::{folders, storage};

/// All that Lua says when it passes its limit.
const OUT_OF_MEMORY: &str = "not enough memory";

/// Runs a script to its end. Whatever the outcome, the host is then shown the last scene.
///
/// An error names the file and the line. If the user has stopped the script, it is of kind `Interrupted`.
pub(crate) fn run(setup: ScriptSetup, host: Box<dyn ScriptHost>) -> Result<()> {
    let script = std::path::absolute(&setup.script)?;
    let prints_to_standard_error = setup.prints_to_standard_error;
    let state = Rc::new(RefCell::new(ScriptState::new(setup, host)));
    let outcome = run_in_lua(&script, &state, prints_to_standard_error);
    let failure = outcome.unwrap_or_else(|error| Some(stack::root_cause(&error)));

    let mut state = state.borrow_mut();
    let last_runs = state.finish_runs();
    state.show()?;
    // A caught error may have had a traceback added.
    let deferred =
        state.deferred_error.take().map(|text| stack::without_folders(text.lines().next().unwrap_or_default()));
    let mut failures = [failure, deferred].into_iter().flatten();
    match failures.find(|text| !text.contains(STOP_ERROR)) {
        Some(text) if text.ends_with(OUT_OF_MEMORY) => {
            Err(budget::exceeded("the script's data", state.memory.lua).at(stack::file_name(&script.to_string_lossy())))
        }
        Some(text) => Err(Error::invalid(text)),
        None if state.stop.is_interrupted() => Err(Error::interrupted()),
        None => last_runs,
    }
}

/// Returns the script's error, if it has one.
fn run_in_lua(
    script: &Path,
    state: &Rc<RefCell<ScriptState>>,
    prints_to_standard_error: bool,
) -> mlua::Result<Option<String>> {
    let lua = Lua::new();
    let native = native_table(&lua, script, state)?;
    native.set("prints_to_standard_error", prints_to_standard_error)?;
    let hook = ScriptHook::new(state);
    let own = Rc::clone(&hook);
    native.set("count_instructions", lua.create_function(move |lua, ()| own.count_instructions(lua))?)?;
    let run_file: Function = lua.load(include_str!("prelude.lua")).set_name(PRELUDE).call(native)?;
    lua.set_memory_limit(usize::try_from(state.borrow().memory.lua).unwrap_or(usize::MAX).max(1))?;

    let (has_succeeded, failure): (bool, Option<LuaText>) = hook.watch(&lua, || run_file.call(script))?;
    Ok((!has_succeeded).then(|| failure.unwrap_or_default().0))
}

/// What the prelude builds on.
fn native_table(lua: &Lua, script: &Path, state: &Rc<RefCell<ScriptState>>) -> mlua::Result<Table> {
    let native = lua.create_table()?;
    native.set("golly", functions::table(lua, state)?)?;
    native.set("stop_error", STOP_ERROR)?;
    native.set("library", folders::installed_golly().map(|golly| as_prefix(&golly.join("Scripts").join("Lua"))))?;

    native.set("as_text", lua.create_function(stack::as_text)?)?;
    let main = format!("@{}", script.display());
    native.set("as_report", lua.create_function(move |lua, error: Value| stack::as_report(lua, error, &main))?)?;
    native.set("traceback", lua.create_function(stack::traceback)?)?;
    native.set("getinfo", lua.create_function(stack::describe)?)?;

    let stop = Rc::clone(&state.borrow().stop);
    native.set("is_stop_forced", lua.create_function(move |_, ()| Ok(stop.is_forced()))?)?;
    let own = Rc::clone(state);
    native.set("resolve", lua.create_function(move |_, path: PathBuf| Ok(own.borrow().folder.join(path)))?)?;
    let own = Rc::clone(state);
    native.set("folder", lua.create_function(move |_, ()| Ok(own.borrow().folder.clone()))?)?;
    let own = Rc::clone(state);
    let enter = move |_: &Lua, script: PathBuf| {
        Ok(std::mem::replace(&mut own.borrow_mut().folder, script.parent().unwrap_or(&script).to_owned()))
    };
    native.set("enter", lua.create_function(enter)?)?;
    let own = Rc::clone(state);
    let leave = move |_: &Lua, folder: PathBuf| {
        own.borrow_mut().folder = folder;
        Ok(())
    };
    native.set("leave", lua.create_function(leave)?)?;
    let own = Rc::clone(state);
    let quit = move |_: &Lua, status: i64| -> mlua::Result<()> {
        let mut state = own.borrow_mut();
        if status != 0 {
            state.deferred_error = Some(format!("the script ended with status {status}"));
        }
        Err(state.stop.quit())
    };
    native.set("quit", lua.create_function(quit)?)?;
    let memory = state.borrow().memory.lua;
    native.set("load", lua.create_function(move |lua, path: PathBuf| load(lua, &path, memory))?)?;
    Ok(native)
}

fn load(lua: &Lua, path: &Path, most_bytes: u64) -> mlua::Result<Function> {
    let mut source = read_source(path, most_bytes).map_err(|error| mlua::Error::runtime(error.at(path.display())))?;
    if source.starts_with(b"#") {
        // A first line such as `#!/usr/bin/lua`.
        source.splice(..0, *b"--");
    }
    lua.load(source).set_name(format!("@{}", path.display())).set_mode(ChunkMode::Text).into_function()
}

fn read_source(path: &Path, most_bytes: u64) -> Result<Vec<u8>> {
    let (file, _) = storage::open(path)?;
    let mut source = Vec::new();
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    text.take(most_bytes).read_to_end(&mut source)?;
    if source.len() as u64 == most_bytes {
        return Err(budget::exceeded("a script of that size", most_bytes));
    }
    Ok(source)
}
