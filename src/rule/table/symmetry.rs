//! The neighbourhoods that a table can have, and their symmetries.

use crate::base::error::{Error, Result};
use crate::base::text::excerpt;
use crate::rule::neighborhood::CellShape;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct TableNeighborhood {
    name: &'static str,
    /// The neighbours in the order that a transition lists them, as indices into a [`crate::rule::Square`].
    pub ring: &'static [usize],
    pub shape: CellShape,
    /// Besides `none` and `permute`.
    symmetries: &'static [(&'static str, TableSymmetry)],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TableSymmetry {
    /// The ring may be turned to this many evenly spaced positions, and perhaps reversed.
    Turns { count: usize, reflects: bool },
    /// The neighbours may be in any order.
    Permute,
}

const fn rotate(count: usize) -> TableSymmetry {
    TableSymmetry::Turns { count, reflects: false }
}

const fn rotate_and_reflect(count: usize) -> TableSymmetry {
    TableSymmetry::Turns { count, reflects: true }
}

const NEIGHBORHOODS: &[TableNeighborhood] = &[
    TableNeighborhood {
        name: "vonNeumann",
        ring: &[1, 5, 7, 3],
        shape: CellShape::Square,
        symmetries: &[
            ("rotate4", rotate(4)),
            ("rotate4reflect", rotate_and_reflect(4)),
            ("reflect_horizontal", rotate_and_reflect(1)),
        ],
    },
    TableNeighborhood {
        name: "Moore",
        ring: &[1, 2, 5, 8, 7, 6, 3, 0],
        shape: CellShape::Square,
        symmetries: &[
            ("rotate4", rotate(4)),
            ("rotate8", rotate(8)),
            ("rotate4reflect", rotate_and_reflect(4)),
            ("rotate8reflect", rotate_and_reflect(8)),
            ("reflect_horizontal", rotate_and_reflect(1)),
        ],
    },
    TableNeighborhood {
        name: "hexagonal",
        ring: &[1, 5, 8, 7, 3, 0],
        shape: CellShape::Hexagon,
        symmetries: &[
            ("rotate2", rotate(2)),
            ("rotate3", rotate(3)),
            ("rotate6", rotate(6)),
            ("rotate6reflect", rotate_and_reflect(6)),
        ],
    },
    // Swapping west and east is half a turn of this ring.
    TableNeighborhood {
        name: "oneDimensional",
        ring: &[3, 5],
        shape: CellShape::Square,
        symmetries: &[("reflect", rotate(2))],
    },
];

impl TableNeighborhood {
    pub(super) fn named(name: &str) -> Result<&'static Self> {
        NEIGHBORHOODS.iter().find(|known| known.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let known: Vec<_> = NEIGHBORHOODS.iter().map(|known| known.name).collect();
            Error::unsupported(format!("the neighborhood '{}' is not one of {}", excerpt(name), known.join(", ")))
        })
    }

    pub(super) fn symmetry(&self, name: &str) -> Result<TableSymmetry> {
        let all = [&[("none", rotate(1))], self.symmetries, &[("permute", TableSymmetry::Permute)]].concat();
        if let Some(&(_, symmetry)) = all.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            return Ok(symmetry);
        }
        let known: Vec<_> = all.iter().map(|&(known, _)| known).collect();
        Err(Error::invalid(format!(
            "the symmetries of {} are {}, not '{}'",
            self.name,
            known.join(", "),
            excerpt(name)
        )))
    }
}

impl TableSymmetry {
    /// The orders in which a ring of `length` neighbours may be read. `permute` has too many to list, and gives one.
    pub(super) fn orders(self, length: usize) -> Vec<Vec<usize>> {
        let Self::Turns { count, reflects } = self else { return vec![(0..length).collect()] };
        let mut orders = Vec::new();
        for shift in (0..length).step_by(length / count) {
            orders.push((0..length).map(|place| (shift + place) % length).collect());
            if reflects {
                orders.push((0..length).map(|place| (shift + length - place) % length).collect());
            }
        }
        orders
    }
}
