//! Finding the rule files that go by a name.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::Arc;

use super::file::RuleFile;
use super::rule::TableRule;
use crate::base::error::{Error, Result};
use crate::platform::{folders, storage};

/// With its ending, a longer name would not fit in most file systems.
const LONGEST_NAME: usize = 240;

/// Where to look for a rule file, before the user's rule folder and an installed Golly's.
#[derive(Clone, Debug, Default)]
pub(crate) struct RuleSources {
    /// Those that came with a pattern, embedded or in a zip. They are tried first.
    pub supplied: Vec<SuppliedRule>,
    pub folders: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub(crate) struct SuppliedRule {
    /// Without `.rule`.
    pub name: String,
    pub text: Arc<str>,
    /// The number of its first line in the file that it came from, for errors.
    pub first_line: u64,
}

/// The search for one rule. It touches storage only when it has to.
pub(in crate::rule) struct RuleSearch<'a> {
    name: &'a str,
    sources: &'a RuleSources,
    folders: OnceCell<Vec<PathBuf>>,
}

impl<'a> RuleSearch<'a> {
    /// `None` if no file can have that name.
    pub(in crate::rule) fn new(name: &'a str, sources: &'a RuleSources) -> Option<Self> {
        // On Windows, a colon would name a drive or a stream.
        let is_usable =
            (1..=LONGEST_NAME).contains(&name.len()) && !name.contains(|c: char| c.is_control() || c == ':');
        is_usable.then(|| Self { name, sources, folders: OnceCell::new() })
    }

    /// The rule, if the pattern came with its table or tree.
    pub(in crate::rule) fn supplied(&self) -> Result<Option<TableRule>> {
        match self.supplied_file(self.name)? {
            Some(file) if file.definition().is_some() => self.assemble(vec![file]).map(Some),
            _ => Ok(None),
        }
    }

    /// A built-in rule, in the style of any file of its name that came with the pattern.
    pub(in crate::rule) fn restyle(&self, rule: Arc<TableRule>, canonical_name: &str) -> Result<Arc<TableRule>> {
        Ok(match self.supplied_file(self.name)? {
            Some(file) => Arc::new(rule.restyled(canonical_name, &[file])),
            None => rule,
        })
    }

    /// The rule of the first file that has a table or tree. The files before it restyle it.
    pub(in crate::rule) fn in_folders(&self) -> Result<Option<TableRule>> {
        let mut files = Vec::from_iter(self.supplied_file(self.name)?);
        for path in self.paths(self.name) {
            let file = RuleFile::read(&path)?;
            let is_defining = file.definition().is_some();
            files.push(file);
            if is_defining {
                return self.assemble(files).map(Some);
            }
        }
        match files.first() {
            Some(file) => Err(Error::unsupported(format!(
                "{}: it has no @TABLE or @TREE, and no other {} has one",
                file.origin,
                self.places()
            ))),
            None => Ok(None),
        }
    }

    /// What was looked for, and where, such as `Foo.rule in /a or /b`.
    pub(in crate::rule) fn places(&self) -> String {
        let folders: Vec<_> = self.folders().iter().map(|folder| folder.display().to_string()).collect();
        match folders.split_last() {
            None => file_name(self.name),
            Some((only, [])) => format!("{} in {only}", file_name(self.name)),
            Some((last, others)) => format!("{} in {} or {last}", file_name(self.name), others.join(", ")),
        }
    }

    /// The last of `files` defines the rule.
    fn assemble(&self, mut files: Vec<RuleFile>) -> Result<TableRule> {
        let defining = files.len() - 1;
        files.extend(self.shared_file()?);
        TableRule::from_files(self.name, &files, defining)
    }

    /// `Prefix-shared.rule`, which styles all the rules whose names differ only after the last hyphen.
    fn shared_file(&self) -> Result<Option<RuleFile>> {
        let Some((prefix, _)) = self.name.rsplit_once('-') else { return Ok(None) };
        let name = format!("{prefix}-shared");
        match self.supplied_file(&name)? {
            Some(file) => Ok(Some(file)),
            None => self.paths(&name).next().map(|path| RuleFile::read(&path)).transpose(),
        }
    }

    fn supplied_file(&self, name: &str) -> Result<Option<RuleFile>> {
        let wanted = file_name(name);
        let found = self.sources.supplied.iter().find(|rule| file_name(&rule.name) == wanted);
        found.map(|rule| RuleFile::supplied(name, &rule.text, rule.first_line)).transpose()
    }

    /// The files of that name, in the order of their folders.
    fn paths(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        let file_name = file_name(name);
        self.folders().iter().map(move |folder| folder.join(&file_name)).filter(|path| storage::is_file(path))
    }

    fn folders(&self) -> &[PathBuf] {
        self.folders.get_or_init(|| {
            let mut all = Vec::new();
            for folder in self.sources.folders.iter().cloned().chain(folders::rule_folders()) {
                // The parent of a bare file name is the empty path.
                let folder = if folder.as_os_str().is_empty() { PathBuf::from(".") } else { folder };
                if !all.contains(&folder) {
                    all.push(folder);
                }
            }
            all
        })
    }
}

/// It has no separator and is never `..`, so it cannot lead out of a folder.
fn file_name(rule_name: &str) -> String {
    format!("{}.rule", rule_name.replace(['/', '\\'], "_"))
}
