//! The files of a page. `docs/stored-data.md` says how they are kept.
//!
//! Those under [`STORED_FOLDER`] are in the browser's local storage. Any other lasts in memory until the page is left:
//! it has come from the user, or it is downloaded as it is written. A folder exists for as long as a file is in it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder};
use parking_lot::Mutex;
use wasm_bindgen::prelude::*;

use super::entry::EntryKind;
use crate::base::error::{Error, Result};
use crate::platform::entropy;
use crate::platform::web::page::{self, GivenFile};

pub(crate) const STORED_FOLDER: &str = "/lifescope";
pub(crate) const WORKING_FOLDER: &str = "/files";

static IN_MEMORY: Mutex<BTreeMap<PathBuf, Arc<[u8]>>> = Mutex::new(BTreeMap::new());

#[wasm_bindgen(raw_module = "./storage.js")]
extern "C" {
    #[wasm_bindgen(js_name = storedPaths)]
    fn stored_paths() -> Vec<String>;
    #[wasm_bindgen(js_name = readStored)]
    fn read_stored(path: &str) -> Option<String>;
    /// In milliseconds since 1970.
    #[wasm_bindgen(js_name = timeStored)]
    fn time_stored(path: &str) -> Option<f64>;
    #[wasm_bindgen(catch, js_name = writeStored)]
    fn write_stored(path: &str, text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(js_name = removeStored)]
    fn remove_stored(path: &str);
    #[wasm_bindgen(js_name = tryLock)]
    fn try_lock(path: &str) -> bool;
    fn unlock(path: &str);
    #[wasm_bindgen(js_name = nextRefusal)]
    async fn refusal() -> JsValue;
}

/// Keeps files from the user, and gives the path of the one to open. Any others may be the rule files that it needs.
pub(crate) fn adopt(files: &[GivenFile]) -> Option<PathBuf> {
    let mut paths = Vec::new();
    for file in files {
        let path = resolved(Path::new(&file.name()));
        IN_MEMORY.lock().insert(path.clone(), file.bytes().into());
        paths.push(path);
    }
    paths.into_iter().min_by_key(|path| path.extension().is_some_and(|ending| ending == "rule"))
}

/// A worker leaves its writes to the page, and so cannot tell when one fails. This waits for that, and says why.
pub(crate) async fn next_refusal() -> String {
    refusal().await.as_string().unwrap_or_default()
}

pub(crate) fn working_folder() -> Result<PathBuf> {
    Ok(WORKING_FOLDER.into())
}

pub(crate) fn temporary_folder() -> PathBuf {
    WORKING_FOLDER.into()
}

pub(crate) fn kind_of(path: &Path) -> EntryKind {
    let path = resolved(path);
    let files = files_within(&path);
    if files.contains(&path) {
        EntryKind::File
    } else if !files.is_empty() || path == Path::new(WORKING_FOLDER) {
        EntryKind::Folder
    } else {
        EntryKind::Missing
    }
}

pub(crate) fn is_file(path: &Path) -> bool {
    kind_of(path) == EntryKind::File
}

pub(crate) fn is_folder(path: &Path) -> bool {
    kind_of(path) == EntryKind::Folder
}

pub(crate) fn exists(path: &Path) -> bool {
    kind_of(path) != EntryKind::Missing
}

pub(crate) fn modified(path: &Path) -> Option<SystemTime> {
    Some(SystemTime::UNIX_EPOCH + Duration::from_millis(time_stored(stored_name(path)?)? as u64))
}

pub(crate) fn real_path(path: &Path) -> Option<PathBuf> {
    exists(path).then(|| resolved(path))
}

pub(crate) fn is_same_file(first: &Path, second: &Path) -> bool {
    is_file(first) && resolved(first) == resolved(second)
}

pub(crate) fn list(folder: &Path) -> Result<impl Iterator<Item = PathBuf> + use<>> {
    if !is_folder(folder) {
        return Err(not_found());
    }
    let folder = resolved(folder);
    let entry_above = |file: &PathBuf| Some(file.ancestors().find(|path| path.parent() == Some(&folder))?.to_owned());
    Ok(BTreeSet::from_iter(files_within(&folder).iter().filter_map(entry_above)).into_iter())
}

pub(crate) fn open(path: &Path) -> Result<(impl Read + use<>, u64)> {
    let bytes = contents(path)?.ok_or_else(not_found)?;
    let size = bytes.len() as u64;
    Ok((Cursor::new(bytes), size))
}

pub(crate) fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    Ok(contents(path)?.map(|bytes| bytes.to_vec()))
}

pub(crate) fn create_folder(_folder: &Path) -> Result<()> {
    Ok(())
}

pub(crate) fn rename(from: &Path, to: &Path) -> Result<()> {
    keep(to, &contents(from)?.ok_or_else(not_found)?)?;
    remove(from)
}

pub(crate) fn remove(file: &Path) -> Result<()> {
    match stored_name(file) {
        Some(name) => remove_stored(name),
        None => drop(IN_MEMORY.lock().remove(&resolved(file))),
    }
    Ok(())
}

pub(crate) fn write_atomically(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut bytes = Vec::new();
    let written = fill(&mut bytes).and_then(|()| keep(path, &bytes));
    written.map_err(|error| error.at(format!("cannot write {}", path.display())))?;
    if stored_name(path).is_none() {
        page::download(&path.file_name().unwrap_or_default().to_string_lossy(), bytes);
    }
    Ok(())
}

/// No write here needs a temporary file.
pub(crate) fn remove_abandoned_temporaries(_folder: &Path) {}

pub(crate) type LockedFile = LockedEntry;

/// A small file that no other page can lock until this is dropped, or its page is closed.
pub(crate) struct LockedEntry {
    path: PathBuf,
}

impl LockedEntry {
    pub(crate) fn create(folder: &Path, prefix: &str, suffix: &str) -> Result<Self> {
        let path = folder.join(format!("{prefix}{:016x}{suffix}", entropy::seed()));
        // No one else knows the name yet.
        try_lock(&path.to_string_lossy());
        let mut file = Self { path };
        file.overwrite(&[])?;
        Ok(file)
    }

    pub(crate) fn try_open(path: PathBuf) -> Option<(Self, Vec<u8>)> {
        let bytes = read(&path).ok()??;
        try_lock(&path.to_string_lossy()).then(|| (Self { path }, bytes))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn overwrite(&mut self, contents: &[u8]) -> Result<()> {
        keep(&self.path, contents)
    }

    pub(crate) fn remove(self) -> Result<()> {
        remove(&self.path)
    }
}

impl Drop for LockedEntry {
    fn drop(&mut self) {
        unlock(&self.path.to_string_lossy());
    }
}

fn resolved(path: &Path) -> PathBuf {
    Path::new(WORKING_FOLDER).join(path)
}

/// `None` for a file that belongs in memory.
fn stored_name(path: &Path) -> Option<&str> {
    path.to_str().filter(|_| path.starts_with(STORED_FOLDER))
}

/// At that path, or at any depth below it.
fn files_within(path: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = match stored_name(path) {
        Some(_) => stored_paths().into_iter().map(PathBuf::from).collect(),
        None => IN_MEMORY.lock().keys().cloned().collect(),
    };
    files.retain(|file| file.starts_with(path));
    files
}

fn contents(path: &Path) -> Result<Option<Arc<[u8]>>> {
    let Some(name) = stored_name(path) else { return Ok(IN_MEMORY.lock().get(&resolved(path)).cloned()) };
    let Some(text) = read_stored(name) else { return Ok(None) };
    let packed = BASE64_STANDARD.decode(text).map_err(io::Error::other)?;
    let mut bytes = Vec::new();
    GzDecoder::new(&packed[..]).read_to_end(&mut bytes)?;
    Ok(Some(bytes.into()))
}

fn keep(path: &Path, bytes: &[u8]) -> Result<()> {
    let Some(name) = stored_name(path) else {
        IN_MEMORY.lock().insert(resolved(path), bytes.into());
        return Ok(());
    };
    let mut packed = Vec::new();
    GzEncoder::new(bytes, Compression::default()).read_to_end(&mut packed)?;
    write_stored(name, &BASE64_STANDARD.encode(packed)).map_err(page::failure)
}

fn not_found() -> Error {
    io::Error::new(io::ErrorKind::NotFound, "no such file or folder").into()
}
