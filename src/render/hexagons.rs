//! The geometry of cells that are shown as hexagons. `shaders/camera.wgsl` has the same for the device.
//!
//! The plane is sheared: each row lies half a cell to the left of the one above, and the rows are drawn closer. A
//! cell's square becomes a rhombus, and its hexagon is all that is nearer to the centre of that than to any other's.
//!
//! ```text
//!   0,0   1,0   2,0
//! 0,1   1,1   2,1
//! ```

use glam::{DVec2, IVec2, dvec2};

use crate::base::geometry::Area;

/// The distance between rows, where that between columns is 1.
pub(super) const ROW_PITCH: f64 = 0.866_025_403_784_438_6;

// A hexagon's corners, in thirds of a column and of a row from its centre.
const TOP: [i64; 2] = [-1, -2];
const UPPER_RIGHT: [i64; 2] = [1, -1];
const LOWER_RIGHT: [i64; 2] = [2, 1];
const BOTTOM: [i64; 2] = [1, 2];
const LOWER_LEFT: [i64; 2] = [-1, 1];
const UPPER_LEFT: [i64; 2] = [-2, -1];

/// From columns and rows to the picture, in widths of a cell.
pub(super) fn sheared(cells: DVec2) -> DVec2 {
    dvec2(cells.x - cells.y / 2.0, cells.y * ROW_PITCH)
}

/// The inverse of [`sheared`].
pub(super) fn unsheared(picture: DVec2) -> DVec2 {
    let rows = picture.y / ROW_PITCH;
    dvec2(picture.x + rows / 2.0, rows)
}

/// The step from a cell to the one whose hexagon holds a point of its rhombus, which is given from 0 to 1 each way.
pub(super) fn step_to_hexagon(within: DVec2) -> IVec2 {
    let offset = within - 0.5;
    let eastward = offset.x - offset.y / 2.0;
    let southward = offset.y - offset.x / 2.0;
    if eastward.abs().max(southward.abs()) <= 0.5 {
        IVec2::ZERO
    } else if eastward.abs() > southward.abs() {
        IVec2::X * eastward.signum() as i32
    } else {
        IVec2::Y * southward.signum() as i32
    }
}

/// The corners around an area's hexagons, clockwise, in columns and rows.
pub(crate) fn hexagon_outline(area: Area) -> Vec<DVec2> {
    let mut thirds = Vec::new();
    let mut add =
        |x: i64, y: i64, corners: [[i64; 2]; 2]| thirds.extend(corners.map(|[dx, dy]| [3 * x + dx, 3 * y + dy]));
    for x in area.left..area.right {
        add(x, area.top, [UPPER_LEFT, TOP]);
    }
    for y in area.top..area.bottom {
        add(area.right - 1, y, [UPPER_RIGHT, LOWER_RIGHT]);
    }
    for x in (area.left..area.right).rev() {
        add(x, area.bottom - 1, [LOWER_RIGHT, BOTTOM]);
    }
    for y in (area.top..area.bottom).rev() {
        add(area.left, y, [LOWER_LEFT, UPPER_LEFT]);
    }
    // Two of the area's corners have come twice, one of them first and last.
    thirds.dedup();
    thirds.pop();
    thirds.into_iter().map(|[x, y]| dvec2(x as f64, y as f64) / 3.0 + 0.5).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_goes_round_in_sides_of_a_hexagon() {
        for (width, height, sides) in [(1, 1, 6), (2, 1, 10), (1, 2, 10), (5, 3, 30)] {
            let corners: Vec<_> = hexagon_outline(Area::new(-2, 7, width, height)).into_iter().map(sheared).collect();
            assert_eq!(corners.len(), sides);
            for (index, corner) in corners.iter().enumerate() {
                let length = corner.distance(corners[(index + 1) % sides]);
                assert!((length - 3f64.sqrt().recip()).abs() < 1e-9, "{width}x{height}, side {index}");
            }
        }
    }
}
