//! Which cells of a grid are seen in an area that may reach over its edges.

use crate::base::geometry::Area;
use crate::rule::{Grid, Topology};

/// Cells of the grid, and where they appear.
#[derive(Clone, Copy)]
pub(super) struct GridImage {
    pub source: Area,
    /// Where the top left cell of `source` appears.
    corner: (i64, i64),
    /// Where a step across the source leads, and one down it.
    across: (i64, i64),
    down: (i64, i64),
}

impl GridImage {
    fn moved(source: Area, left: i64, top: i64) -> Self {
        Self { source, corner: (left, top), across: (1, 0), down: (0, 1) }
    }

    /// Whether it is neither turned nor mirrored.
    pub(super) fn is_upright(&self) -> bool {
        self.across == (1, 0) && self.down == (0, 1)
    }

    /// Where a cell of the source appears.
    #[inline]
    pub(super) fn place(&self, x: i64, y: i64) -> (i64, i64) {
        let (x, y) = (x - self.source.left, y - self.source.top);
        (self.corner.0 + x * self.across.0 + y * self.down.0, self.corner.1 + x * self.across.1 + y * self.down.1)
    }

    /// Where a part of the source appears.
    #[inline]
    pub(super) fn place_area(&self, part: Area) -> Area {
        spanning(self.place(part.left, part.top), self.place(part.right - 1, part.bottom - 1))
    }
}

/// Lists images that together fill `area`, but for the cells that are always dead.
///
/// On a plane or an unshifted torus the area can reach any distance beyond the grid, and otherwise one cell.
#[inline]
pub(super) fn find_images(grid: Option<Grid>, area: Area, images: &mut Vec<GridImage>) {
    images.clear();
    let Some(grid) = grid else { return images.push(GridImage::moved(area, area.left, area.top)) };
    let whole = grid.area();
    let Some(inside) = area.intersection(whole) else { return };
    if inside == area || grid.topology == Topology::Plane {
        return images.push(GridImage::moved(inside, inside.left, inside.top));
    }
    if grid.topology == (Topology::Torus { shift_x: 0, shift_y: 0 }) {
        for (top, source_top, height) in wrapped_spans(area.top, area.bottom, whole.top, whole.bottom) {
            for (left, source_left, width) in wrapped_spans(area.left, area.right, whole.left, whole.right) {
                images.push(GridImage::moved(Area::new(source_left, source_top, width, height), left, top));
            }
        }
        return;
    }

    images.push(GridImage::moved(inside, inside.left, inside.top));
    let rows = [whole.top - 1, whole.bottom].into_iter().filter(|y| (area.top..area.bottom).contains(y));
    for y in rows.clone() {
        add_line(grid, (inside.left, y), (1, 0), inside.width(), images);
    }
    for x in [whole.left - 1, whole.right].into_iter().filter(|x| (area.left..area.right).contains(x)) {
        add_line(grid, (x, inside.top), (0, 1), inside.height(), images);
        for y in rows.clone() {
            add_line(grid, (x, y), (1, 0), 1, images);
        }
    }
}

/// Cuts `start..end` where it wraps around `first..last`. Gives each part's start, its start when wrapped, and its length.
fn wrapped_spans(mut start: i64, end: i64, first: i64, last: i64) -> impl Iterator<Item = (i64, i64, i64)> {
    std::iter::from_fn(move || {
        if start == end {
            return None;
        }
        let wrapped = first + (start - first).rem_euclid(last - first);
        let length = (end - start).min(last - wrapped);
        start += length;
        Some((start - length, wrapped, length))
    })
}

/// Adds the images in a line of cells just outside one edge. It is halved until each part shows a straight line.
fn add_line(grid: Grid, start: (i64, i64), step: (i64, i64), length: i64, images: &mut Vec<GridImage>) {
    let place = |index: i64| (start.0 + index * step.0, start.1 + index * step.1);
    let source = |index: i64| {
        let (x, y) = place(index.min(length - 1));
        grid.resolve(x, y).expect("every edge is joined")
    };
    let (first, second, last) = (source(0), source(1), source(length - 1));
    let source_step = (second.0 - first.0, second.1 - first.1);
    let is_straight = source_step.0.abs() + source_step.1.abs() <= 1
        && last == (first.0 + (length - 1) * source_step.0, first.1 + (length - 1) * source_step.1);
    if !is_straight {
        add_line(grid, start, step, length / 2, images);
        return add_line(grid, place(length / 2), step, length - length / 2, images);
    }
    let (corner, along) = if first <= last { (start, step) } else { (place(length - 1), (-step.0, -step.1)) };
    // The source is one cell thick, so its other direction is never used. Any that keeps it upright will do.
    let sideways = (along.1, along.0);
    let (across, down) = if first.1 == last.1 { (along, sideways) } else { (sideways, along) };
    images.push(GridImage { source: spanning(first, last), corner, across, down });
}

/// The least area that holds two cells.
#[inline]
fn spanning(a: (i64, i64), b: (i64, i64)) -> Area {
    Area::new(a.0, a.1, 1, 1).union(Area::new(b.0, b.1, 1, 1))
}
