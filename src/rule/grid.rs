//! Bounded grids, and how their edges are joined.

use crate::base::geometry::{Area, MACHINE_REACH, Rect};

/// A finite universe centred on the origin. A side of 0 is unbounded, on a plane or an unshifted torus only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Grid {
    pub width: u32,
    pub height: u32,
    pub topology: Topology,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Axis {
    X,
    Y,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Topology {
    /// Cells outside stay dead.
    Plane,
    /// Crossing the bottom edge adds `shift_x`, and crossing the right edge `shift_y`. At most one is not 0.
    Torus { shift_x: i64, shift_y: i64 },
    /// The pair of edges that run along `reversed` are joined in reverse, and then moved by one if `shifted`.
    Klein { reversed: Axis, shifted: bool },
    /// Both pairs of edges are joined in reverse.
    CrossSurface,
    /// The top is joined to the left, and the bottom to the right.
    Sphere,
}

impl Grid {
    /// The grid's cells. An unbounded side spans the whole machine range.
    pub(crate) fn area(self) -> Area {
        let length = |side: u32| if side == 0 { 2 * MACHINE_REACH } else { i64::from(side) };
        let width = length(self.width);
        let height = length(self.height);
        Area::new(-(width / 2), -(height / 2), width, height)
    }

    pub(crate) fn rect(self) -> Rect {
        self.area().into()
    }

    /// Whether cells with these bounds all lie on the grid. `None` stands for no cells.
    pub(crate) fn contains(self, bounds: Option<&Rect>) -> bool {
        bounds.is_none_or(|bounds| self.rect().encloses(bounds))
    }

    /// The cell that stands at `(x, y)`, which is on the grid or one step outside it. `None` is always dead.
    pub(crate) fn resolve(self, x: i64, y: i64) -> Option<(i64, i64)> {
        let area = self.area();
        let width = area.width();
        let height = area.height();
        // The position measured from the grid's top left cell.
        let u = x - area.left;
        let v = y - area.top;
        // Each is -1, 0 or 1: which edge was crossed.
        let across = u.div_euclid(width);
        let down = v.div_euclid(height);
        let (u, v) = match self.topology {
            _ if across == 0 && down == 0 => (u, v),
            Topology::Plane => return None,
            Topology::Torus { shift_x, shift_y } => (u + down * shift_x, v + across * shift_y),
            Topology::Klein { reversed: Axis::X, shifted } if down != 0 => (width - 1 - i64::from(shifted) - u, v),
            Topology::Klein { reversed: Axis::Y, shifted } if across != 0 => (u, height - 1 - i64::from(shifted) - v),
            Topology::Klein { .. } => (u, v),
            // Past a corner lies the corner cell itself.
            Topology::CrossSurface | Topology::Sphere if across != 0 && down != 0 => (u - across, v - down),
            Topology::CrossSurface if down != 0 => (width - 1 - u, v),
            Topology::CrossSurface => (u, height - 1 - v),
            Topology::Sphere => (v - down, u - across),
        };
        Some((area.left + u.rem_euclid(width), area.top + v.rem_euclid(height)))
    }
}
