//! The settings that change how the canvas is drawn.

use crate::palette::Theme;

/// How the canvas is to look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Appearance {
    pub theme: Theme,
    pub grid: bool,
    /// Whether each tenth grid line is stronger.
    pub major_lines: bool,
    pub ages: bool,
    /// Whether a rule's icons are shown close up.
    pub icons: bool,
    pub overlay: bool,
}
