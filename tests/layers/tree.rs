//! The crate's files, found by following `mod` lines from `lib.rs`.

use crate::scan::{Contents, Reference, scan};

/// Gives the text of a file under `src/`, if there is one.
pub type ReadFile<'a> = &'a dyn Fn(&str) -> Option<String>;

pub struct SourceFile {
    /// Relative to `src/`.
    pub path: String,
    /// The module's full path, from `crate`.
    module: Vec<String>,
    pub contents: Contents,
}

impl SourceFile {
    /// `None` for `lib.rs`.
    pub fn top_module(&self) -> Option<&str> {
        self.module.get(1).map(String::as_str)
    }

    /// A line's location, for a message.
    pub fn at(&self, line: usize) -> String {
        format!("src/{}:{line}", self.path)
    }
}

pub struct SourceTree {
    pub files: Vec<SourceFile>,
}

impl SourceTree {
    pub fn load(read: ReadFile) -> Self {
        let mut files = Vec::new();
        let mut pending = vec![vec!["crate".to_owned()]];
        while let Some(module) = pending.pop() {
            let (path, text) = find_module(&module, read);
            let contents = scan(&text, &module).unwrap_or_else(|error| panic!("src/{path}: {error}"));
            pending.extend(contents.child_files.iter().cloned());
            files.push(SourceFile { path, module, contents });
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Self { files }
    }

    /// The index of the file of the innermost module on the path. `None` for a path into another crate.
    pub fn file_named_by(&self, reference: &Reference) -> Option<usize> {
        (0..self.files.len())
            .filter(|&index| reference.segments.starts_with(&self.files[index].module))
            .max_by_key(|&index| self.files[index].module.len())
    }
}

/// The path and the text of a module's file.
fn find_module(module: &[String], read: ReadFile) -> (String, String) {
    let stem = module[1..].join("/");
    let candidates =
        if stem.is_empty() { vec!["lib.rs".to_owned()] } else { vec![format!("{stem}.rs"), format!("{stem}/mod.rs")] };
    for path in candidates {
        if let Some(text) = read(&path) {
            return (path, text);
        }
    }
    panic!("`{}` has no file", module.join("::"));
}
