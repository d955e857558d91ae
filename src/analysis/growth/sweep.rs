//! Whether a rectangle that moves for ever can touch another.

use crate::analysis::cell_rule::Cell;
use crate::base::geometry::Area;

/// All that a rectangle covers as it goes any distance forward in each of two directions, which may be the same.
///
/// That region is convex, so it is kept as the half-planes that bound it.
pub(super) struct Sweep {
    /// Each is a normal, and the least product that it has with any cell of the region.
    half_planes: Vec<(Cell, i128)>,
}

impl Sweep {
    pub(super) fn new(start: Area, directions: [Cell; 2]) -> Self {
        let mut normals = vec![(1, 0), (-1, 0), (0, 1), (0, -1)];
        for (dx, dy) in directions {
            normals.extend([(dy, -dx), (-dy, dx)]);
        }
        normals.retain(|&normal| directions.iter().all(|&direction| dot(normal, direction) >= 0));
        let least = |(x, y): Cell| -greatest_product((-x, -y), start);
        Self { half_planes: normals.into_iter().map(|normal| (normal, least(normal))).collect() }
    }

    pub(super) fn touches(&self, area: Area) -> bool {
        self.half_planes.iter().all(|&(normal, least)| greatest_product(normal, area) >= least)
    }
}

pub(super) fn dot(a: Cell, b: Cell) -> i128 {
    i128::from(a.0) * i128::from(b.0) + i128::from(a.1) * i128::from(b.1)
}

/// The greatest product of `normal` with a cell of `area`.
fn greatest_product(normal: Cell, area: Area) -> i128 {
    let x = if normal.0 > 0 { area.right - 1 } else { area.left };
    let y = if normal.1 > 0 { area.bottom - 1 } else { area.top };
    dot(normal, (x, y))
}
