//! The streams that the process was started with, and the paths that name them, such as `/dev/stdout` and `/dev/fd/3`.
//!
//! Such a path may lead to an ordinary file. Opening or replacing that file would undo a shell's `>>`, so writes go
//! through the descriptor that is already open.

pub(crate) use system::{note_inherited, open_for_writing, standard_output};

#[cfg(unix)]
mod system {
    use std::fs::{self, File};
    use std::io::{self, Write};
    use std::os::fd::{AsFd, AsRawFd, RawFd};
    use std::path::Path;
    use std::sync::OnceLock;

    use filedescriptor::FileDescriptor;

    const DESCRIPTOR_FOLDERS: [&str; 3] = ["/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"];
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;

    static INHERITED: OnceLock<Vec<RawFd>> = OnceLock::new();

    /// Call it before anything is opened. From then on, a path cannot name a descriptor of the program's own.
    pub(crate) fn note_inherited() {
        let Ok(entries) = fs::read_dir(DESCRIPTOR_FOLDERS[0]) else { return };
        let mut descriptors: Vec<RawFd> = entries.flatten().filter_map(|entry| number_in(&entry.path())).collect();
        // One of them was the listing's own, and is closed by now.
        descriptors.retain(|descriptor| FileDescriptor::dup(descriptor).is_ok());
        if uucore::signals::stdout_was_closed() {
            descriptors.retain(|descriptor| *descriptor != io::stdout().as_raw_fd());
        }
        INHERITED.set(descriptors).ok();
    }

    /// Unlike `io::stdout`, it fails if the descriptor was closed or is not open for writing. It has no buffer.
    pub(crate) fn standard_output() -> io::Result<impl Write> {
        if uucore::signals::stdout_was_closed() {
            return Err(io::Error::other("it is closed"));
        }
        Ok(File::from(io::stdout().as_fd().try_clone_to_owned()?))
    }

    /// The stream that `path` names, if it names one.
    pub(crate) fn open_for_writing(path: &Path) -> io::Result<Option<File>> {
        let Some(descriptor) = descriptor_named_by(path) else { return Ok(None) };
        if INHERITED.get().is_some_and(|inherited| !inherited.contains(&descriptor)) {
            return Err(io::Error::other(format!("descriptor {descriptor} is not open")));
        }
        let mut file = FileDescriptor::dup(&descriptor).and_then(|copy| copy.as_file()).map_err(io::Error::other)?;
        // Writing nothing shows whether it is open for writing.
        file.write(&[]).map(|_| Some(file))
    }

    /// Follows links one at a time, since the last of them would lead on to the file behind the descriptor.
    fn descriptor_named_by(path: &Path) -> Option<RawFd> {
        let descriptor_folders = DESCRIPTOR_FOLDERS.map(|folder| fs::canonicalize(folder).ok());
        let mut path = std::path::absolute(path).ok()?;
        for _ in 0..MOST_LINKS {
            let folder = fs::canonicalize(path.parent()?).ok()?;
            if descriptor_folders.iter().flatten().any(|known| *known == folder) {
                return number_in(&path);
            }
            path = folder.join(fs::read_link(&path).ok()?);
        }
        None
    }

    fn number_in(path: &Path) -> Option<RawFd> {
        path.file_name()?.to_str()?.parse().ok()
    }
}

/// No path names a descriptor here.
#[cfg(not(unix))]
mod system {
    use std::fs::File;
    use std::io::{self, Write};
    use std::path::Path;

    pub(crate) fn note_inherited() {}

    pub(crate) fn standard_output() -> io::Result<impl Write> {
        Ok(io::stdout().lock())
    }

    pub(crate) fn open_for_writing(_path: &Path) -> io::Result<Option<File>> {
        Ok(None)
    }
}
