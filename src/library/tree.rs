//! The library as a tree of folders: the built-in patterns, the user's folders, and Golly's patterns, Lexicon and scripts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::catalog::{Category, ENTRIES};
use super::folders::{self, ListedFile};
use super::item::{LibraryItem, LibrarySource};
use super::lexicon::{self, LexiconTerm};
use super::query::Query;
use crate::base::text::printable;
use crate::platform::control::Control;

#[derive(Debug, Default)]
pub(crate) struct LibraryFolder {
    /// Unique in the tree, and the same whenever the tree is made.
    pub key: String,
    pub title: String,
    /// Set for a folder that the user has added.
    pub added_path: Option<PathBuf>,
    /// Why it lists less than it holds.
    pub problem: Option<String>,
    /// The items in it and below it.
    pub count: usize,
    folders: Vec<Arc<LibraryFolder>>,
    items: Vec<Arc<LibraryItem>>,
}

/// A line of the tree, or of a search's results.
#[derive(Clone, Debug)]
pub(crate) struct LibraryRow {
    pub depth: usize,
    pub node: LibraryNode,
}

#[derive(Clone, Debug)]
pub(crate) enum LibraryNode {
    Folder(Arc<LibraryFolder>),
    Item(Arc<LibraryItem>),
}

impl LibraryFolder {
    pub(crate) fn built_in() -> Self {
        let mut root = Self::new("built-in", "Built in");
        for category in Category::ALL {
            let mut folder = root.child(category.label());
            for (index, entry) in ENTRIES.iter().enumerate().filter(|(_, entry)| entry.category == category) {
                let keywords = [entry.name, category.label(), entry.description];
                let [title, origin, description] = [entry.title, entry.discoverer, entry.description].map(String::from);
                folder.add_item(LibraryItem::new(LibrarySource::BuiltIn(index), title, origin, description, &keywords));
            }
            root.add_folder(folder);
        }
        root
    }

    /// The user's folders, and then what there is in `golly`, the folder that Golly is installed in.
    pub(crate) fn on_disk(added: &[PathBuf], golly: Option<&Path>, control: &Control) -> Vec<Self> {
        let mut roots = Vec::new();
        for path in added {
            let title = printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy());
            let root = Self { added_path: Some(path.clone()), ..Self::new(&Self::key_of_added(path), &title) };
            roots.push(root.with_files_of(path, control));
        }
        if let Some(golly) = golly {
            let patterns = Self::new("golly", "Golly").with_files_of(&golly.join("Patterns"), control);
            let lexicon = Self::lexicon(&golly.join("Help").join("Lexicon"));
            let scripts =
                Self::new("scripts", "Golly's scripts").with_scripts_of(&golly.join("Scripts").join("Lua"), control);
            roots.extend([patterns, lexicon, scripts].into_iter().filter(|root| root.count > 0));
        }
        roots
    }

    pub(crate) fn key_of_added(path: &Path) -> String {
        format!("added {path:?}")
    }

    fn new(key: &str, title: &str) -> Self {
        Self { key: key.to_owned(), title: title.to_owned(), ..Self::default() }
    }

    fn child(&self, title: &str) -> Self {
        Self::new(&format!("{}/{title}", self.key), title)
    }

    fn add_item(&mut self, item: LibraryItem) {
        self.count += 1;
        self.items.push(Arc::new(item));
    }

    fn add_folder(&mut self, folder: Self) {
        self.count += folder.count;
        self.folders.push(Arc::new(folder));
    }

    fn with_files_of(mut self, path: &Path, control: &Control) -> Self {
        match folders::list(path, control) {
            Ok(listing) => {
                self.problem = listing.is_partial.then(|| "This folder is too large to list in full.".to_owned());
                self.add_files(&listing.files, 0, &self.title.clone());
            }
            Err(error) => self.problem = Some(error.to_string()),
        }
        self
    }

    /// Only those directly in the folder, since the ones further down are libraries for them.
    fn with_scripts_of(mut self, path: &Path, control: &Control) -> Self {
        let mut files = folders::list(path, control).unwrap_or_default().files;
        files.retain(|file| file.place.is_empty() && folders::is_script(&file.path));
        self.add_files(&files, 0, &self.title.clone());
        self
    }

    /// `files` are in order of their places, which agree in their first `depth` folders.
    fn add_files(&mut self, files: &[ListedFile], depth: usize, origin: &str) {
        for group in files.chunk_by(|a, b| a.place.get(depth) == b.place.get(depth)) {
            let Some(name) = group[0].place.get(depth) else {
                for file in group {
                    self.add_item(file_item(file, origin));
                }
                continue;
            };
            // A folder of other things would only be in the way.
            if group.iter().any(|file| file.refusal.is_none() || folders::is_script(&file.path)) {
                let mut folder = self.child(name);
                folder.add_files(group, depth + 1, &format!("{origin}/{name}"));
                self.add_folder(folder);
            }
        }
    }

    fn lexicon(path: &Path) -> Self {
        let mut root = Self::new("lexicon", "Life Lexicon");
        for (initial, terms) in lexicon::read(path) {
            let title = if initial.is_ascii_digit() { "0–9".to_owned() } else { initial.to_uppercase().to_string() };
            let mut page = root.child(&title);
            for term in terms {
                page.add_term(Arc::new(term), &root.title);
            }
            root.add_folder(page);
        }
        root
    }

    fn add_term(&mut self, term: Arc<LexiconTerm>, origin: &str) {
        let definition = term.paragraphs();
        let item =
            |source, title| LibraryItem::new(source, title, origin.to_owned(), definition.clone(), &[&definition]);
        if term.drawings.is_empty() {
            self.add_item(item(LibrarySource::Definition(Arc::clone(&term)), term.name.clone()));
        }
        for index in 0..term.drawings.len() {
            let title = if index == 0 { term.name.clone() } else { format!("{} ({})", term.name, index + 1) };
            self.add_item(item(LibrarySource::Drawing(Arc::clone(&term), index), title));
        }
    }

    fn add_rows(self: &Arc<Self>, depth: usize, open: &FxHashSet<String>, rows: &mut Vec<LibraryRow>) {
        rows.push(LibraryRow { depth, node: LibraryNode::Folder(Arc::clone(self)) });
        if !open.contains(&self.key) {
            return;
        }
        for folder in &self.folders {
            folder.add_rows(depth + 1, open, rows);
        }
        for item in &self.items {
            rows.push(LibraryRow { depth: depth + 1, node: LibraryNode::Item(Arc::clone(item)) });
        }
    }

    fn add_matches(&self, query: &Query, matches: &mut Vec<Arc<LibraryItem>>) {
        for folder in &self.folders {
            folder.add_matches(query, matches);
        }
        matches.extend(self.items.iter().filter(|item| item.matches(query)).cloned());
    }
}

fn file_item(file: &ListedFile, origin: &str) -> LibraryItem {
    let path = file.path.clone();
    let source = match file.refusal {
        None => LibrarySource::File(path),
        Some(_) if folders::is_script(&path) => LibrarySource::Script(path),
        Some(_) => LibrarySource::OtherFile(path),
    };
    LibraryItem::new(source, file.name.clone(), origin.to_owned(), file.refusal.unwrap_or_default().to_owned(), &[])
}

/// What shows of the tree when the folders with the keys in `open` are open.
pub(crate) fn tree_rows(roots: &[Arc<LibraryFolder>], open: &FxHashSet<String>) -> Vec<LibraryRow> {
    let mut rows = Vec::new();
    for root in roots {
        root.add_rows(0, open, &mut rows);
    }
    rows
}

/// The items that match, from every folder. Matching titles come first, and patterns before other things.
pub(crate) fn matching_rows(roots: &[Arc<LibraryFolder>], search: &str) -> Vec<LibraryRow> {
    let query = Query::new(search);
    let mut matches = Vec::new();
    for root in roots {
        root.add_matches(&query, &mut matches);
    }
    matches.sort_by_cached_key(|item| (query.rank(&item.title), !item.source.is_pattern()));
    matches.into_iter().map(|item| LibraryRow { depth: 0, node: LibraryNode::Item(item) }).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn titles(rows: &[LibraryRow]) -> Vec<String> {
        let title = |row: &LibraryRow| match &row.node {
            LibraryNode::Folder(folder) => format!("{}{}/{}", " ".repeat(row.depth), folder.title, folder.count),
            LibraryNode::Item(item) => format!("{}{}", " ".repeat(row.depth), item.title),
        };
        rows.iter().map(title).collect()
    }

    #[test]
    fn folders_open_one_by_one_and_a_search_looks_in_all() {
        let disk = tempfile::tempdir().unwrap();
        for (name, text) in [
            ("mine/rows.rle", "3o!"),
            ("mine/Guns/a.lua", ""),
            ("mine/Guns/p30/b.rle", "3o!"),
            ("mine/Guns-old/c.rle", "3o!"),
            ("mine/letters/d.pdf", ""),
            ("golly/Help/Lexicon/lex_r.htm", lexicon::tests::PAGE),
        ] {
            let path = disk.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let added = ["mine", "gone"].map(|name| disk.path().join(name));
        let roots = LibraryFolder::on_disk(&added, Some(&disk.path().join("golly")), &Control::default());
        let roots: Vec<_> = roots.into_iter().map(Arc::new).collect();
        assert!(roots[0].problem.is_none() && roots[1].problem.as_ref().unwrap().contains("gone"));

        let mine = LibraryFolder::key_of_added(&added[0]);
        let open = [format!("{mine}/Guns"), mine, "lexicon".to_owned()].into_iter().collect();
        assert_eq!(
            titles(&tree_rows(&roots, &open)),
            ["mine/4", " Guns/2", "  p30/1", "  a.lua", " Guns-old/1", " rows", "gone/0", "Life Lexicon/3", " R/3"]
        );
        assert_eq!(titles(&matching_rows(&roots, "ROW")), ["row", "rows", "row (2)", "row table"]);
        assert_eq!(titles(&matching_rows(&roots, "guns P30")), ["b"]);
        assert_eq!(titles(&matching_rows(&roots, "beside square")), ["row", "row (2)"]);
    }
}
