//! What tests share: the naive reference, and ways to look at cells and frames.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::base::geometry::Point;
use crate::pattern::{Cells, Pattern, Tree};
use crate::view::{Frame, TILE_SIDE};

/// The pattern `generations` later, straight from the rule's definition. Every engine is held to this.
pub(crate) fn reference(pattern: &Pattern, generations: u64) -> Pattern {
    let around = |(x, y): (i64, i64)| (0..9).map(move |index| (x + index % 3 - 1, y + index / 3 - 1));
    let resolve = |(x, y)| pattern.rule.grid().map_or(Some((x, y)), |grid| grid.resolve(x, y));
    let phases = pattern.rule.phases();
    let mut live: FxHashSet<_> = cell_set(&pattern.cells).into_iter().collect();
    for generation in 0..generations {
        let transition = phases[(usize::from(pattern.generation.bit(0)) + generation as usize) % 2];
        let is_alive = |cell| resolve(cell).is_some_and(|cell| live.contains(&cell));
        let neighborhood = |cell| around(cell).fold(0, |cells, near| cells << 1 | usize::from(is_alive(near)));
        let candidates: FxHashSet<_> = live.iter().flat_map(|&cell| around(cell)).filter_map(resolve).collect();
        live = candidates.into_iter().filter(|&cell| transition.next(neighborhood(cell))).collect();
    }
    Pattern { cells: live.into_iter().collect(), generation: &pattern.generation + generations, ..pattern.clone() }
}

pub(crate) fn cell_set(cells: &Cells) -> BTreeSet<(i64, i64)> {
    cells.tree_at(&Point::default()).cells().unwrap().collect()
}

/// Cells from rows of `.` and `o`, apart by white space, with the first at the origin.
pub(crate) fn picture(rows: &str) -> Cells {
    let row_cells = |(y, row): (i64, &str)| {
        (0..).zip(row.bytes()).filter(|&(_, c)| c == b'o').map(|(x, _)| (x, y)).collect::<Vec<_>>()
    };
    (0..).zip(rows.split_whitespace()).flat_map(row_cells).collect()
}

/// A half-full soup about the origin, so that it lies across every engine's seams.
pub(crate) fn soup(width: u64, height: u64, rule: &str, seed: u64) -> Pattern {
    let corner = Point::new(-(width as i64 / 2), -(height as i64 / 2));
    let tree = Tree::soup(width, height, 0.5, seed).unwrap().shifted(&corner);
    Pattern::from(Cells::from(tree)).with_rule(rule.parse().unwrap())
}

/// Fails with a drawing of the region around the first difference.
#[track_caller]
pub(crate) fn assert_same_cells(actual: &Cells, expected: &Cells, context: &str) {
    if actual == expected {
        return;
    }
    let (actual, expected) = (cell_set(actual), cell_set(expected));
    let &(left, top) = actual.symmetric_difference(&expected).next().unwrap();
    let symbol =
        |cell| [['.', '-'], ['+', 'o']][usize::from(actual.contains(&cell))][usize::from(expected.contains(&cell))];
    let rows: Vec<String> =
        (top - 8..top + 9).map(|y| (left - 8..left + 33).map(|x| symbol((x, y))).collect()).collect();
    panic!("{context}: cells differ at ({left}, {top}); + is extra, - is missing\n{}", rows.join("\n"));
}

/// A frame's occupied texels, counted from its origin, with their tones. A live cell at level 0 is 255.
pub(crate) fn texels(frame: &Frame) -> BTreeMap<(i64, i64), u8> {
    let mut found = BTreeMap::new();
    for (&[column, row], words) in frame.tiles.iter().zip(frame.words.chunks(frame.words_per_tile())) {
        for index in 0..TILE_SIDE * TILE_SIDE {
            let (x, y) = (index % TILE_SIDE, index / TILE_SIDE);
            let tone = if frame.level == 0 {
                (words[y] >> x & 1) as u8 * 255
            } else {
                words[index / 4].to_le_bytes()[index % 4]
            };
            if tone > 0 {
                found.insert(((column as usize * TILE_SIDE + x) as i64, (row as usize * TILE_SIDE + y) as i64), tone);
            }
        }
    }
    found
}
