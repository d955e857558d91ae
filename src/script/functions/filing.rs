//! Files, folders, and the dialogs that choose them.

use std::path::{MAIN_SEPARATOR, Path};

use super::arrays::cells_of;
use super::registry::GollyFunctions;
use super::viewing;
use crate::base::error::{Error, Result};
use crate::format::{self, Format};
use crate::pattern::{Cells, Pattern};
use crate::platform::storage;
use crate::script::arguments::{LuaText, text_or};
use crate::script::cell_array::CellArray;
use crate::script::directories::as_prefix;
use crate::script::host::ScriptPrompt;
use crate::script::state::ScriptState;
use crate::source::SourceFile;

/// A title, the types of file, a folder and a file's name.
type DialogArguments = (Option<LuaText>, Option<LuaText>, Option<LuaText>, Option<LuaText>);

pub(super) fn add_to(golly: &GollyFunctions<'_>) -> mlua::Result<()> {
    golly.add("open", |state, name: LuaText| open(state, &state.path(&name.0)))?;
    golly.add("help", |state, name: LuaText| {
        point_to_document(state, &state.path(&name.0));
        Ok(())
    })?;
    golly.add("save", save)?;
    golly.add("load", |state, name: LuaText| {
        let Pattern { cells, rule, .. } = state.read_file(&state.path(&name.0))?.pattern;
        CellArray::of(&at_origin(&cells), rule.states() > 2, state.memory.lua)
    })?;
    golly.add("store", |state, (array, name): (CellArray, LuaText)| {
        let pattern = Pattern { cells: cells_of(state, &array)?, rule: state.rule(), ..Pattern::default() };
        write(state, pattern, &state.path(&name.0), Format::Rle, false).map(drop)
    })?;
    golly.add("getpath", |state, ()| {
        Ok(state.pattern().file.as_ref().map(|file| file.path.clone()).unwrap_or_default())
    })?;
    golly.add("getinfo", comments)?;

    golly.add("getdir", |state, name: LuaText| Ok(as_prefix(&state.directories.get(&name.0)?)))?;
    golly.add("setdir", |state, (name, folder): (LuaText, LuaText)| {
        let folder = state.path(&folder.0);
        state.directories.set(&name.0, folder)
    })?;
    golly.add("getfiles", |state, folder: LuaText| list(&state.path(&folder.0)))?;

    golly.add("opendialog", |state, (title, types, folder, name): DialogArguments| {
        let folder = state.path(&text_or(folder, ""));
        if text_or(types, "") == "dir" {
            let chosen = state.ask(ScriptPrompt::Folder { title: text_or(title, "Choose a folder"), folder })?;
            return Ok(chosen.map(|folder| as_prefix(Path::new(&folder))).unwrap_or_default());
        }
        let prompt = ScriptPrompt::OpenFile { title: text_or(title, "Choose a file"), folder, name: text_or(name, "") };
        Ok(state.ask(prompt)?.unwrap_or_default())
    })?;
    golly.add("savedialog", |state, (title, _, folder, name): DialogArguments| {
        let folder = state.path(&text_or(folder, ""));
        let prompt = ScriptPrompt::SaveFile { title: text_or(title, "Save as"), folder, name: text_or(name, "") };
        Ok(state.ask(prompt)?.unwrap_or_default())
    })
}

/// The prelude sees to a Lua script.
fn open(state: &mut ScriptState, path: &Path) -> Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    if matches!(ending, "py" | "pl") {
        state.host.warn(&format!("{} was not run, since it is not in Lua", path.display()));
        return Ok(());
    }
    let is_document = matches!(ending, "htm" | "html" | "txt" | "doc") || name.contains("readme");
    if is_document && storage::is_file(path) {
        point_to_document(state, path);
        return Ok(());
    }
    let loaded = state.read_file(path)?;
    let file = SourceFile::of(path, &loaded);
    state.pattern().open(state.host.as_in_layer(loaded.pattern), file);
    state.layer().name_after_file(path);
    viewing::fit(state)
}

fn point_to_document(state: &mut ScriptState, path: &Path) {
    state.directories.keep(path);
    state.host.warn(&format!("the script has something for you to read in {}", path.display()));
}

/// Returns warnings. With the option `savexrle` off, an RLE has no line for the position and the generation.
fn write(
    state: &ScriptState,
    mut pattern: Pattern,
    path: &Path,
    format: Format,
    is_gzipped: bool,
) -> Result<Vec<String>> {
    if format == Format::Rle && pattern.rule.grid().is_none() && state.options.get("savexrle")? == 0 {
        pattern = Pattern { cells: at_origin(&pattern.cells), generation: Default::default(), ..pattern };
    }
    format::write_file_as(&pattern, path, format, is_gzipped)
}

fn at_origin(cells: &Cells) -> Cells {
    cells.moved(&-&cells.bounds().map(|bounds| bounds.top_left()).unwrap_or_default())
}

fn save(state: &mut ScriptState, (name, kind): (LuaText, LuaText)) -> Result<()> {
    let (format, is_gzipped) = match kind.0.to_ascii_lowercase().as_str() {
        "rle" => (Format::Rle, false),
        "rle.gz" => (Format::Rle, true),
        "mc" => (Format::Macrocell, false),
        "mc.gz" => (Format::Macrocell, true),
        other => return Err(Error::invalid(format!("'{other}' is not rle, rle.gz, mc or mc.gz"))),
    };
    let path = state.path(&name.0);
    let pattern = state.host.as_in_file(state.pattern().cells.pattern()?.clone());
    let warnings = write(state, pattern, &path, format, is_gzipped)?;
    state.warn_of(&warnings);
    state.layer().name_after_file(&path);
    state.pattern().file = Some(path.into());
    Ok(())
}

/// As they would stand in an RLE.
fn comments(state: &mut ScriptState, (): ()) -> Result<String> {
    let metadata = state.host.as_in_file(state.pattern().cells.pattern()?.clone()).metadata;
    let mut lines = Vec::from_iter(metadata.name.map(|name| format!("#N {name}\n")));
    lines.extend(metadata.author.map(|author| format!("#O {author}\n")));
    lines.extend(metadata.comments.iter().map(|comment| format!("#C {comment}\n")));
    Ok(lines.concat())
}

/// Files first, and then folders, which end in a separator.
fn list(folder: &Path) -> Result<Vec<String>> {
    let mut entries = Vec::new();
    for path in storage::list(folder).map_err(|error| error.at(folder.display()))? {
        entries.push((storage::is_folder(&path), path.file_name().unwrap_or_default().to_string_lossy().into_owned()));
    }
    entries.sort();
    let spell = |(is_folder, name)| if is_folder { format!("{name}{MAIN_SEPARATOR}") } else { name };
    Ok(entries.into_iter().map(spell).collect())
}
