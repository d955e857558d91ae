//! The cells around the centre that a rule looks at.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Neighborhood {
    Moore,
    /// Without the north-east and south-west cells.
    Hexagonal,
    VonNeumann,
}

impl Neighborhood {
    /// The neighbours, numbered as in [`crate::rule::Transition`].
    pub(super) fn mask(self) -> usize {
        match self {
            Self::Moore => 0b111_101_111,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
        }
    }

    /// What ends the canonical spelling of a rule that is given as counts.
    pub(super) fn suffix(self) -> &'static str {
        match self {
            Self::Moore => "",
            Self::Hexagonal => "H",
            Self::VonNeumann => "V",
        }
    }
}
