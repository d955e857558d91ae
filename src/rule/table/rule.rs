//! A table rule, and how rule files combine to make one.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::appearance::{self, STYLE_SECTIONS};
use super::file::{RuleFile, RuleSection};
use super::{compile, tree};
use crate::base::error::Result;
use crate::rule::diagram::Diagram;
use crate::rule::neighborhood::CellShape;
use crate::rule::style::StateStyle;

/// Two are equal if they run and look alike, wherever they came from.
#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct TableRule {
    pub diagram: Arc<Diagram>,
    pub shape: CellShape,
    /// One for each state.
    pub styles: Vec<StateStyle>,
    /// One rule file that stands for all that went into it, starting with its `@RULE` line. `None` if no file had a part in it.
    pub text: Option<Arc<str>>,
    /// Whether it came with a pattern, rather than from a folder. A saved pattern must then carry it too.
    pub is_supplied: bool,
}

impl TableRule {
    /// The rule that `files[defining]` has a table or tree for. Each style section comes from the first file that has it.
    pub(super) fn from_files(name: &str, files: &[RuleFile], defining: usize) -> Result<Self> {
        let file = &files[defining];
        let section = file.definition().expect("the defining file has a table or a tree");
        let compiled = if section.name == "TABLE" { compile::table(&section) } else { tree::read(&section) };
        let (diagram, shape) = compiled.map_err(|error| error.at(&file.origin))?;
        let mut styles = vec![StateStyle::default(); diagram.states().into()];
        appearance::apply(files, &mut styles);
        Ok(Self {
            diagram: Arc::new(diagram),
            shape,
            styles,
            text: Some(combined_text(name, files, defining).into()),
            is_supplied: files.iter().any(|file| file.is_supplied),
        })
    }

    /// A built-in rule as these files would have it look. There is at least one.
    pub(super) fn restyled(&self, name: &str, files: &[RuleFile]) -> Self {
        let mut styles = self.styles.clone();
        appearance::apply(files, &mut styles);
        let is_supplied = files.iter().any(|file| file.is_supplied);
        Self { styles, text: Some(combined_text(name, files, 0).into()), is_supplied, ..self.clone() }
    }
}

impl PartialEq for TableRule {
    fn eq(&self, other: &Self) -> bool {
        self.diagram == other.diagram && self.shape == other.shape && self.styles == other.styles
    }
}

impl Eq for TableRule {}

impl Hash for TableRule {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.diagram.hash(hasher);
    }
}

/// `files[main]` under this name, with the style sections that are in effect in place of its own.
fn combined_text(name: &str, files: &[RuleFile], main: usize) -> String {
    let mut text = format!("@RULE {name}\n");
    let is_description = |section: &RuleSection| matches!(section.name, "" | "RULE");
    text.extend(files[main].sections().filter(is_description).map(|section| section.body));
    for section in files[main].sections() {
        if !is_description(&section) && !STYLE_SECTIONS.contains(&section.name) {
            section.append_to(&mut text);
        }
    }
    for section in STYLE_SECTIONS.iter().filter_map(|name| appearance::first_section(files, name)) {
        section.append_to(&mut text);
    }
    text
}
