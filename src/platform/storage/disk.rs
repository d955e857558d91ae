//! The system's own files and folders.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use tempfile::NamedTempFile;

use super::entry::EntryKind;
use super::guard::assert_allowed;
use crate::base::error::{Error, ErrorKind, Result};
use crate::platform::streams;

const TEMPORARY_PREFIX: &str = ".lifescope-";

/// The temporary files that are being written.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Where relative paths start.
#[cfg(feature = "graphics")]
pub(crate) fn working_folder() -> Result<PathBuf> {
    Ok(std::env::current_dir()?)
}

pub(crate) fn temporary_folder() -> PathBuf {
    std::env::temp_dir()
}

pub(crate) fn kind_of(path: &Path) -> EntryKind {
    assert_allowed();
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => EntryKind::File,
        Ok(metadata) if metadata.is_dir() => EntryKind::Folder,
        Ok(_) => EntryKind::Stream,
        Err(error) if error.kind() == io::ErrorKind::NotFound => EntryKind::Missing,
        Err(_) => EntryKind::Unknown,
    }
}

pub(crate) fn is_file(path: &Path) -> bool {
    kind_of(path) == EntryKind::File
}

pub(crate) fn is_folder(path: &Path) -> bool {
    kind_of(path) == EntryKind::Folder
}

pub(crate) fn exists(path: &Path) -> bool {
    !matches!(kind_of(path), EntryKind::Missing | EntryKind::Unknown)
}

pub(crate) fn modified(path: &Path) -> Option<SystemTime> {
    assert_allowed();
    fs::metadata(path).ok()?.modified().ok()
}

/// The path with its links resolved, if it exists.
pub(crate) fn real_path(path: &Path) -> Option<PathBuf> {
    assert_allowed();
    fs::canonicalize(path).ok()
}

/// Whether both lead to one ordinary file, by whatever names and links.
pub(crate) fn is_same_file(first: &Path, second: &Path) -> bool {
    // The comparison opens them, which for a pipe could block.
    is_file(first) && is_file(second) && same_file::is_same_file(first, second).unwrap_or(false)
}

/// Whether `path` leads to an ordinary file from which standard input comes.
pub(crate) fn is_behind_standard_input(path: &Path) -> bool {
    if !is_file(path) {
        return false;
    }
    match (same_file::Handle::from_path(path), same_file::Handle::stdin()) {
        (Ok(file), Ok(input)) => file == input,
        _ => false,
    }
}

/// The paths in a folder, in no order, leaving out any that cannot be read.
pub(crate) fn list(folder: &Path) -> Result<impl Iterator<Item = PathBuf> + use<>> {
    assert_allowed();
    Ok(fs::read_dir(folder)?.flatten().map(|entry| entry.path()))
}

/// A file's bytes as a stream, and their number, which is 0 where it is not known.
pub(crate) fn open(path: &Path) -> Result<(impl Read + use<>, u64)> {
    assert_allowed();
    let file = File::open(path)?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    Ok((file, size))
}

/// All of a small file, or `None` if there is no such file.
pub(crate) fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    assert_allowed();
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// Makes the folder, and those above it, where they are missing.
pub(crate) fn create_folder(folder: &Path) -> Result<()> {
    assert_allowed();
    Ok(fs::create_dir_all(folder)?)
}

pub(crate) fn rename(from: &Path, to: &Path) -> Result<()> {
    assert_allowed();
    Ok(fs::rename(from, to)?)
}

pub(crate) fn remove(file: &Path) -> Result<()> {
    assert_allowed();
    Ok(fs::remove_file(file)?)
}

/// A small file that no other process can lock until this is dropped, or its process ends in any way.
pub(crate) struct LockedFile {
    path: PathBuf,
    file: File,
}

impl LockedFile {
    /// A new file in `folder`, with random characters in the middle of its name.
    pub(crate) fn create(folder: &Path, prefix: &str, suffix: &str) -> Result<Self> {
        create_folder(folder)?;
        let unique = tempfile::Builder::new().prefix(prefix).suffix(suffix).tempfile_in(folder)?;
        let (file, path) = unique.keep().map_err(|failure| failure.error)?;
        file.lock()?;
        Ok(Self { path, file })
    }

    /// The file and its contents, unless it is locked already or cannot be read.
    pub(crate) fn try_open(path: PathBuf) -> Option<(Self, Vec<u8>)> {
        assert_allowed();
        let mut file = File::options().read(true).write(true).open(&path).ok()?;
        file.try_lock().ok()?;
        let mut contents = Vec::new();
        file.read_to_end(&mut contents).ok()?;
        Some((Self { path, file }, contents))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Writes in place, since a file renamed over this one would not be locked.
    pub(crate) fn overwrite(&mut self, contents: &[u8]) -> Result<()> {
        assert_allowed();
        self.file.set_len(0)?;
        self.file.rewind()?;
        Ok(self.file.write_all(contents)?)
    }

    pub(crate) fn remove(self) -> Result<()> {
        drop(self.file);
        remove(&self.path)
    }
}

/// Fills a temporary file beside `path` and renames it, so that a failure leaves the old file whole.
///
/// A pipe, a device or one of the process's own streams is written through instead.
pub(crate) fn write_atomically(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    assert_allowed();
    replace(path, fill).map_err(|error| error.at(format!("cannot write {}", path.display())))
}

/// Finds out whether `path` can be saved to, before long work that would otherwise be lost.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    try_writing(path).map_err(|error| error.at(format!("cannot write {}", path.display())))
}

fn try_writing(path: &Path) -> Result<()> {
    if streams::open_for_writing(path)?.is_some() {
        return Ok(());
    }
    match kind_of(path) {
        EntryKind::Folder => Err(Error::invalid("it is a folder")),
        EntryKind::Stream => Ok(()),
        _ => temporary_for(path).map(drop),
    }
}

/// Removes the temporary files that killed processes have left in one of our own folders.
pub(crate) fn remove_abandoned_temporaries(folder: &Path) {
    const ABANDONED_AFTER: Duration = Duration::from_secs(3600);
    let Ok(paths) = list(folder) else { return };
    for path in paths {
        let is_ours = path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(TEMPORARY_PREFIX));
        let age = modified(&path).and_then(|time| time.elapsed().ok());
        if is_ours && age > Some(ABANDONED_AFTER) {
            // The next launch tries again.
            let _ = remove(&path);
        }
    }
}

/// Removes the files that are being written, for a process about to end. Any later write waits for that end.
pub(in crate::platform) fn abandon_writes() {
    let unfinished = UNFINISHED.lock();
    for path in unfinished.iter() {
        fs::remove_file(path).ok();
    }
    std::mem::forget(unfinished);
}

/// Keeps a path in [`UNFINISHED`] while it lives.
struct UnfinishedEntry(PathBuf);

impl Drop for UnfinishedEntry {
    fn drop(&mut self) {
        UNFINISHED.lock().retain(|path| *path != self.0);
    }
}

/// A new file, which is removed unless it takes the name `target`.
struct Temporary {
    file: NamedTempFile,
    target: PathBuf,
    _entry: UnfinishedEntry,
}

fn temporary_for(path: &Path) -> Result<Temporary> {
    // Follow a link, so that it still points at the saved file afterwards.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    // Renaming would get around the protection.
    if fs::metadata(&target).is_ok_and(|old| old.permissions().readonly()) {
        return Err(Error::new(ErrorKind::Io, "the file is read-only"));
    }
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut unfinished = UNFINISHED.lock();
    // Opened by us so that it gets a new file's usual permissions, and errors do not name it.
    let file = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, |name| File::create_new(name))?;
    let name = file.path().to_owned();
    unfinished.push(name.clone());
    Ok(Temporary { file, target, _entry: UnfinishedEntry(name) })
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    if let Some(stream) = streams::open_for_writing(path)? {
        return write_through(&stream, fill);
    }
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device has no contents to protect, and must not be renamed over.
        return write_through(&File::create(path)?, fill);
    }
    let temporary = temporary_for(path)?;
    write_through(temporary.file.as_file(), fill)?;
    if let Some(old) = existing {
        temporary.file.as_file().set_permissions(old.permissions())?;
    }
    temporary.file.as_file().sync_all()?;
    temporary.file.persist(&temporary.target).map_err(|failure| Error::from(failure.error))?;
    Ok(())
}

fn write_through(file: &File, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut writer = BufWriter::new(file);
    fill(&mut writer)?;
    Ok(writer.flush()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(debug_assertions)]
    #[should_panic = "must leave storage to a task"]
    fn a_forbidden_thread_is_caught() {
        let _forbidden = crate::platform::storage::Forbidden::on_this_thread();
        exists(Path::new("."));
    }

    #[test]
    fn only_old_temporary_files_are_removed() {
        let folder = tempfile::tempdir().unwrap();
        let files = [(".lifescope-old", 2, false), (".lifescope-new", 0, true), ("edits.mc", 2, true)];
        for (name, hours, _) in files {
            let modified = std::time::SystemTime::now() - Duration::from_secs(3600 * hours);
            File::create(folder.path().join(name)).unwrap().set_modified(modified).unwrap();
        }
        remove_abandoned_temporaries(folder.path());
        for (name, _, stays) in files {
            assert_eq!(folder.path().join(name).exists(), stays, "{name}");
        }
    }

    #[test]
    fn a_failed_save_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept.rle");
        write_atomically(&path, |out| Ok(out.write_all(b"old")?)).unwrap();
        let error = write_atomically(&path, |out| {
            out.write_all(b"new")?;
            Err(std::io::Error::from(std::io::ErrorKind::StorageFull).into())
        });
        assert!(error.unwrap_err().to_string().contains("kept.rle"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
