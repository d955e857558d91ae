//! Looking at Lua's stack: for errors that say where they arose, and for the little of `debug` that scripts get.

use std::borrow::Cow;
use std::path::Path;

use mlua::debug::Debug;
use mlua::{Lua, Table, Value};

use super::arguments::LuaText;
use super::stop::STOP_ERROR;

/// The prelude's name as a chunk. Its lines mean nothing to a script's author.
pub(super) const PRELUDE: &str = "=prelude";
/// No more of a deep recursion is searched for a line to blame.
const MOST_LEVELS: usize = 200;

/// A line of Lua that is running.
struct SourceLine {
    /// The chunk's name, which for a file is `@` and its path.
    chunk: String,
    /// That name as Lua's own errors have it.
    short_name: String,
    line: usize,
}

impl SourceLine {
    fn of(frame: &Debug<'_>) -> Option<Self> {
        let source = frame.source();
        let chunk = source.source?.into_owned();
        let short_name = source.short_src?.into_owned();
        (chunk != PRELUDE).then_some(Self { chunk, short_name, line: frame.current_line()? })
    }

    /// The innermost first.
    fn all(lua: &Lua) -> impl Iterator<Item = Self> {
        (0..MOST_LEVELS).map_while(|level| lua.inspect_stack(level, Self::of)).flatten()
    }

    fn prefix(&self) -> String {
        format!("{}:{}: ", self.short_name, self.line)
    }
}

pub(super) fn file_name(path: &str) -> String {
    Path::new(path).file_name().map_or_else(|| path.to_owned(), |name| name.to_string_lossy().into_owned())
}

/// A message that starts with a path and a line, with only the file's name in the place of the path.
pub(super) fn without_folders(message: &str) -> String {
    match message.split_once(".lua:") {
        Some((path, rest)) => format!("{}.lua:{rest}", file_name(path)),
        None => message.to_owned(),
    }
}

/// The message alone, without mlua's wrapping.
pub(super) fn root_cause(error: &mlua::Error) -> String {
    match error {
        mlua::Error::CallbackError { cause, .. } | mlua::Error::WithContext { cause, .. } => root_cause(cause),
        mlua::Error::BadArgument { pos, cause, .. } => format!("bad argument #{pos} ({})", root_cause(cause)),
        mlua::Error::RuntimeError(message)
        | mlua::Error::MemoryError(message)
        | mlua::Error::SyntaxError { message, .. } => message.clone(),
        other => other.to_string(),
    }
}

/// An error from Rust as Lua's own functions would have raised it. Call it before the stack has unwound.
pub(super) fn as_text(lua: &Lua, error: Value) -> mlua::Result<Value> {
    let Value::Error(error) = error else { return Ok(error) };
    let mut text = root_cause(&error);
    // The function that failed is just below this one, or below the prelude's handler too.
    let native_name =
        |frame: &Debug<'_>| frame.names().name.filter(|_| frame.source().what == "C").map(Cow::into_owned);
    if text.starts_with("bad argument")
        && let Some(name) = (1..=2).find_map(|level| lua.inspect_stack(level, native_name)?)
    {
        text = format!("{name}: {text}");
    }
    let has_place = matches!(&*error, mlua::Error::CallbackError { cause, .. } if matches!(**cause, mlua::Error::SyntaxError { .. }));
    if text != STOP_ERROR
        && !has_place
        && let Some(line) = SourceLine::all(lua).next()
    {
        text.insert_str(0, &line.prefix());
    }
    Ok(Value::String(lua.create_string(text)?))
}

/// An error that ends the script, with its place, and the line of the `main` chunk that led there.
pub(super) fn as_report(lua: &Lua, error: Value, main: &str) -> mlua::Result<String> {
    let text = match as_text(lua, error)? {
        Value::String(text) => text.to_string_lossy(),
        other => other.to_string()?,
    };
    // What Lua's library says of a bad argument is blamed on the prelude, if that has passed it on.
    let text = text.strip_prefix("prelude:").and_then(|rest| rest.split_once(": ")).map_or(&*text, |(_, cause)| cause);
    let lines = Vec::from_iter(SourceLine::all(lua));
    let blamed = lines.iter().find(|line| text.starts_with(&line.prefix()));
    let Some(line) = blamed.or(lines.first()) else { return Ok(without_folders(text)) };
    let cause = text.strip_prefix(&line.prefix()).unwrap_or(text);
    let mut report = format!("{}:{}: {cause}", file_name(&line.short_name), line.line);
    if line.chunk != main
        && let Some(caller) = lines.iter().find(|line| line.chunk == main)
    {
        report += &format!(" (called from {}:{})", file_name(&caller.short_name), caller.line);
    }
    Ok(report)
}

/// `debug.traceback`, for the running coroutine.
pub(super) fn traceback(lua: &Lua, (message, level): (Value, Option<usize>)) -> mlua::Result<Value> {
    let message = match message {
        Value::Nil => None,
        Value::String(_) | Value::Integer(_) | Value::Number(_) => Some(lua.convert::<LuaText>(message)?.0),
        other => return Ok(other),
    };
    Ok(Value::String(lua.traceback(message.as_deref(), level.unwrap_or(1))?))
}

/// `debug.getinfo`, for a level of the stack.
pub(super) fn describe(lua: &Lua, level: Value) -> mlua::Result<Option<Table>> {
    let level =
        level.as_usize().ok_or_else(|| mlua::Error::runtime("debug.getinfo takes only a level of the stack"))?;
    let describe = |frame: &Debug<'_>| {
        let source = frame.source();
        let info = lua.create_table()?;
        info.set("source", source.source)?;
        info.set("short_src", source.short_src)?;
        info.set("what", source.what)?;
        info.set("linedefined", source.line_defined)?;
        info.set("currentline", frame.current_line())?;
        info.set("name", frame.names().name)?;
        Ok(info)
    };
    lua.inspect_stack(level, describe).transpose()
}
