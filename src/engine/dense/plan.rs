//! How much of a grid to hold for a pattern.

use crate::base::geometry::Area;
use crate::rule::{Axis, Grid, Topology};

/// The least empty cells kept around a pattern that does not fill its grid.
const LEAST_MARGIN: i64 = 128;

pub(super) struct BoardPlan {
    pub area: Area,
    /// Generations before the pattern could reach a side of the area that is not the grid's own.
    pub safe_for: u64,
}

impl BoardPlan {
    /// The part of `grid` to hold for a pattern within `bounds`.
    pub(super) fn new(grid: Grid, bounds: Option<Area>) -> Self {
        let whole = grid.area();
        let bounds = bounds.unwrap_or(Area::new(0, 0, 1, 1));
        let across = margin(bounds.width());
        let down = margin(bounds.height());
        let wanted = Area {
            left: bounds.left - across,
            right: bounds.right + across,
            top: bounds.top - down,
            bottom: bounds.bottom + down,
        };
        if grid.topology == Topology::Plane {
            let area = wanted.intersection(whole).unwrap_or(whole);
            return Self { area, safe_for: if area == whole { u64::MAX } else { across.min(down) as u64 } };
        }

        // Reaching a joined edge brings in the far edge, and where the join shifts or twists, the whole grid.
        let mut all_columns = wanted.left <= whole.left || wanted.right >= whole.right;
        let mut all_rows = wanted.top <= whole.top || wanted.bottom >= whole.bottom;
        all_columns |= all_rows && join_moves_along(grid.topology, Axis::X);
        all_rows |= all_columns && join_moves_along(grid.topology, Axis::Y);

        let mut plan = Self { area: whole, safe_for: u64::MAX };
        if !all_columns {
            plan.area.left = wanted.left;
            plan.area.right = wanted.right;
            plan.safe_for = across as u64;
        }
        if !all_rows {
            plan.area.top = wanted.top;
            plan.area.bottom = wanted.bottom;
            plan.safe_for = plan.safe_for.min(down as u64);
        }
        plan
    }
}

/// It grows with the pattern, so that rebuilding takes a small share of the time.
fn margin(pattern_side: i64) -> i64 {
    LEAST_MARGIN + pattern_side / 8
}

/// Whether a cell that crosses one of the two edges along `axis` comes back elsewhere along that axis.
fn join_moves_along(topology: Topology, axis: Axis) -> bool {
    match topology {
        Topology::Plane => false,
        Topology::Torus { shift_x, .. } if axis == Axis::X => shift_x != 0,
        Topology::Torus { shift_y, .. } => shift_y != 0,
        Topology::Klein { reversed, .. } => reversed == axis,
        Topology::CrossSurface | Topology::Sphere => true,
    }
}
