//! Sets of cells that are drawn over the pattern in one translucent colour.

use egui::Color32;

use crate::palette::ThemeColors;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tint {
    /// Where cells have been alive.
    PastEnvelope,
    /// Where they are going to be.
    FutureEnvelope,
    /// The cells of a selection that is no rectangle.
    Selection,
    Future,
}

impl Tint {
    /// From the lowest, and in the order of their discriminants.
    pub(crate) const ALL: [Self; 4] = [Self::PastEnvelope, Self::FutureEnvelope, Self::Selection, Self::Future];

    /// With its opacity.
    pub(super) fn color(self, colors: &ThemeColors) -> (Color32, f32) {
        match self {
            Self::PastEnvelope => (colors.sparse, 0.3),
            Self::FutureEnvelope => (colors.future, 0.13),
            Self::Selection => (colors.accent, 0.3),
            Self::Future => (colors.future, 0.62),
        }
    }
}
