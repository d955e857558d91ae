//! Rules that go by a name and list their transitions: those in rule files, and the built-in ones.

use std::path::PathBuf;
use std::sync::Arc;

use super::diagram::Diagram;
use super::grid::Grid;
use super::style::StateStyle;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TableRule {
    pub diagram: Arc<Diagram>,
    /// One for each state.
    pub styles: Vec<StateStyle>,
    /// A rule file that defines the rule by itself, starting with its `@RULE` line. `None` if it is built in.
    pub text: Option<Arc<str>>,
    /// Whether it came with a pattern, rather than from a folder. A saved pattern must then carry it too.
    pub is_supplied: bool,
}

impl TableRule {
    /// `None` is the unbounded plane.
    pub(super) fn check_grid(&self, grid: Option<Grid>) -> Result<(), String> {
        let is_finite = grid.is_some_and(|grid| grid.width != 0 && grid.height != 0);
        if !is_finite && self.diagram.next(&[0; 9]) != 0 {
            return Err("empty space gives birth in it, so it needs a bounded grid such as :T100,100".to_owned());
        }
        Ok(())
    }
}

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
