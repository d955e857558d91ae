//! The cells around the centre that a 3x3 rule looks at.

use super::diagram::CENTER;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Neighborhood {
    Moore,
    /// Without the north-east and south-west cells.
    Hexagonal,
    VonNeumann,
}

/// The tiling that a rule's square cells stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum CellShape {
    #[default]
    Square,
    /// Each row lies half a cell to the left of the one above it.
    Hexagon,
}

impl Neighborhood {
    /// The neighbours, numbered as in [`crate::rule::Transition`].
    pub(crate) fn mask(self) -> usize {
        match self {
            Self::Moore => 0b111_101_111,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
        }
    }

    /// The centre and then the neighbours, as indices into a [`super::Square`].
    pub(crate) fn inputs(self) -> Vec<usize> {
        let mut inputs = vec![CENTER];
        inputs.extend((0..9).filter(|index| self.mask() >> (8 - index) & 1 == 1));
        inputs
    }

    pub(super) fn shape(self) -> CellShape {
        if self == Self::Hexagonal { CellShape::Hexagon } else { CellShape::Square }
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
