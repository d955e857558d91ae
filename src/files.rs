//! Saving without risk to what is already there.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::error::{Error, ErrorKind, Result};

const TEMPORARY_PREFIX: &str = ".lifescope-";

/// Fills a temporary file beside `path` and renames it, so that a failure leaves the old file whole.
pub(crate) fn write_atomically(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    replace(path, fill).map_err(|error| error.at(format!("cannot write {}", path.display())))
}

/// Finds out whether `path` can be saved to, before long work that would otherwise be lost.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    let outcome = match fs::metadata(path) {
        Ok(old) if old.is_dir() => Err(Error::invalid("it is a folder")),
        Ok(old) if !old.is_file() => Ok(()),
        _ => temporary_for(path).map(drop),
    };
    outcome.map_err(|error| error.at(format!("cannot write {}", path.display())))
}

/// Removes the temporary files that killed processes have left in one of our own folders.
pub(crate) fn remove_litter(folder: &Path) {
    const ABANDONED_AFTER: Duration = Duration::from_secs(3600);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
        if entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX) && age > Some(ABANDONED_AFTER) {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// A new file, and the name that it is to take.
fn temporary_for(path: &Path) -> Result<(NamedTempFile, PathBuf)> {
    // Follow a link, so that it still points at the saved file afterwards.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    // Renaming would get around the protection.
    if fs::metadata(&target).is_ok_and(|old| old.permissions().readonly()) {
        return Err(Error::new(ErrorKind::Io, "the file is read-only"));
    }
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Opened by us so that it gets a new file's usual permissions, and errors do not name it.
    let temporary = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder, |name| File::create_new(name))?;
    Ok((temporary, target))
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device has no contents to protect, and must not be renamed over.
        return write_through(&File::create(path)?, fill);
    }
    let (temporary, target) = temporary_for(path)?;
    write_through(temporary.as_file(), fill)?;
    if let Some(old) = existing {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.as_file().sync_all()?;
    temporary.persist(&target).map_err(|failure| Error::from(failure.error))?;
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
    fn only_old_temporary_files_are_litter() {
        let folder = tempfile::tempdir().unwrap();
        let files = [(".lifescope-old", 2, false), (".lifescope-new", 0, true), ("edits.mc", 2, true)];
        for (name, hours, _) in files {
            let modified = std::time::SystemTime::now() - Duration::from_secs(3600 * hours);
            File::create(folder.path().join(name)).unwrap().set_modified(modified).unwrap();
        }
        remove_litter(folder.path());
        files.iter().for_each(|(name, _, stays)| assert_eq!(folder.path().join(name).exists(), *stays, "{name}"));
    }

    #[test]
    fn a_failed_save_leaves_the_old_file_and_no_litter() {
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
