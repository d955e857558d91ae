//! Finding the rule files that go by a name.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::Arc;

use super::built_in::BuiltInTable;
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
    /// Only these can change a built-in table or replace a preset, so with none, reading its name touches no storage.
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

    /// The rule, if one of the folders that were named for this pattern has its table or tree.
    pub(in crate::rule) fn in_given_folders(&self) -> Result<Option<TableRule>> {
        for path in files_named(self.name, &self.sources.folders) {
            if RuleFile::read(&path)?.definition().is_some() {
                return self.in_folders();
            }
        }
        Ok(None)
    }

    /// What any files of this name make of a built-in table, and what that is called. Golly's folders are not searched.
    pub(in crate::rule) fn change_built_in(&self, built_in: &BuiltInTable) -> Result<Option<(&str, TableRule)>> {
        // Any other spelling is ours alone, so to the file's author it was just a name.
        let is_replaceable = !(built_in.is_built_into_golly && self.name.eq_ignore_ascii_case(built_in.name));
        let in_folders = files_named(self.name, &self.sources.folders).map(|path| RuleFile::read(&path));
        let mut files = Vec::new();
        for file in self.supplied_file(self.name)?.map(Ok).into_iter().chain(in_folders) {
            let file = file?;
            let is_defining = is_replaceable && file.definition().is_some();
            files.push(file);
            if is_defining {
                return Ok(Some((self.name, self.assemble(files)?)));
            }
        }
        Ok((!files.is_empty()).then(|| (built_in.name, built_in.rule().restyled(built_in.name, &files))))
    }

    /// The rule of the first file that has a table or tree. The files before it restyle it.
    pub(in crate::rule) fn in_folders(&self) -> Result<Option<TableRule>> {
        let mut files = Vec::from_iter(self.supplied_file(self.name)?);
        for path in files_named(self.name, self.folders()) {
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
            None => files_named(&name, self.folders()).next().map(|path| RuleFile::read(&path)).transpose(),
        }
    }

    fn supplied_file(&self, name: &str) -> Result<Option<RuleFile>> {
        let wanted = file_name(name);
        let found = self.sources.supplied.iter().find(|rule| file_name(&rule.name) == wanted);
        found.map(|rule| RuleFile::supplied(name, &rule.text, rule.first_line)).transpose()
    }

    fn folders(&self) -> &[PathBuf] {
        self.folders.get_or_init(|| {
            let mut all = Vec::new();
            for folder in self.sources.folders.iter().cloned().chain(folders::rule_folders()) {
                if !all.contains(&folder) {
                    all.push(folder);
                }
            }
            all
        })
    }
}

/// The rule's files, in the order of their folders.
fn files_named(rule_name: &str, folders: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    let file_name = file_name(rule_name);
    folders.iter().map(move |folder| folder.join(&file_name)).filter(|path| storage::is_file(path))
}

/// It has no separator and is never `..`, so it cannot lead out of a folder.
fn file_name(rule_name: &str) -> String {
    format!("{}.rule", rule_name.replace(['/', '\\'], "_"))
}
