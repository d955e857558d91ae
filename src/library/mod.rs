//! Patterns to start from: the built-in classics, and the files in users' folders.

use crate::pattern::Pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Category {
    Spaceship,
}

impl Category {
    pub(crate) fn label(self) -> &'static str {
        "Spaceships"
    }
}

/// A built-in pattern.
pub(crate) struct Entry {
    pub name: &'static str,
    pub category: Category,
    /// One line.
    pub description: &'static str,
    /// Who found it, and when.
    pub discoverer: &'static str,
}

pub(crate) const ENTRIES: &[Entry] = &[Entry {
    name: "glider",
    category: Category::Spaceship,
    description: "The smallest spaceship.",
    discoverer: "Richard Guy, 1969",
}];

/// What the window runs when it is given no pattern.
pub(crate) const SHOWPIECE: &str = "glider";

/// The built-in pattern of that name.
pub(crate) fn find(name: &str) -> Option<Pattern> {
    let cells: crate::pattern::Cells = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].into_iter().collect();
    (name == "glider").then(|| cells.into())
}
