//! What tests share: the naive reference, and ways to look at cells and frames.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::base::geometry::Point;
use crate::pattern::{Cells, Pattern, Tree};
use crate::rule::{Grid, Transition};
use crate::view::{Frame, TILE_SIDE};

/// The pattern `generations` later, straight from the rule's definition. Every engine is compared with this.
pub(crate) fn reference(pattern: &Pattern, generations: u64) -> Pattern {
    let phases = pattern.rule.phases();
    let first_phase = usize::from(pattern.generation.bit(0));
    let mut live: FxHashSet<_> = cell_set(&pattern.cells).into_iter().collect();
    for generation in 0..generations as usize {
        live = next_generation(&live, phases[(first_phase + generation) % 2], pattern.rule.grid());
    }
    Pattern { cells: live.into_iter().collect(), generation: &pattern.generation + generations, ..pattern.clone() }
}

fn next_generation(live: &FxHashSet<(i64, i64)>, transition: Transition, grid: Option<Grid>) -> FxHashSet<(i64, i64)> {
    let resolve = |(x, y)| match grid {
        Some(grid) => grid.resolve(x, y),
        None => Some((x, y)),
    };
    let mut candidates = FxHashSet::default();
    for &cell in live {
        candidates.extend(neighborhood_of(cell).filter_map(resolve));
    }
    let mut next = FxHashSet::default();
    for cell in candidates {
        let mut neighborhood = 0;
        for position in neighborhood_of(cell) {
            let is_alive = resolve(position).is_some_and(|near| live.contains(&near));
            neighborhood = neighborhood << 1 | usize::from(is_alive);
        }
        if transition.next(neighborhood) {
            next.insert(cell);
        }
    }
    next
}

/// The 3x3 positions about a cell, in reading order.
fn neighborhood_of((x, y): (i64, i64)) -> impl Iterator<Item = (i64, i64)> {
    (0..9).map(move |index| (x + index % 3 - 1, y + index / 3 - 1))
}

pub(crate) fn cell_set(cells: &Cells) -> BTreeSet<(i64, i64)> {
    cells.tree_at(&Point::default()).cells().unwrap().collect()
}

/// Cells from rows of `.` and `o`, separated by white space, with the first at the origin.
pub(crate) fn picture(rows: &str) -> Cells {
    let mut cells = Vec::new();
    for (y, row) in rows.split_whitespace().enumerate() {
        for (x, _) in row.match_indices('o') {
            cells.push((x as i64, y as i64));
        }
    }
    cells.into_iter().collect()
}

/// A half-full soup about the origin, so that it crosses the edges of every engine's chunks and tiles.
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
    let actual = cell_set(actual);
    let expected = cell_set(expected);
    let &(left, top) = actual.symmetric_difference(&expected).next().unwrap();
    let mut drawing = String::new();
    for y in top - 8..top + 9 {
        drawing.push('\n');
        for x in left - 8..left + 33 {
            drawing.push(match (actual.contains(&(x, y)), expected.contains(&(x, y))) {
                (true, true) => 'o',
                (true, false) => '+',
                (false, true) => '-',
                (false, false) => '.',
            });
        }
    }
    panic!("{context}: cells differ at ({left}, {top}); + is extra, - is missing{drawing}");
}

/// A frame's occupied texels, counted from its origin, with their tones. A live cell at level 0 is 255.
pub(crate) fn texels(frame: &Frame) -> BTreeMap<(i64, i64), u8> {
    let mut found = BTreeMap::new();
    for (&[column, row], words) in frame.tiles.iter().zip(frame.words.chunks(frame.words_per_tile())) {
        for index in 0..TILE_SIDE * TILE_SIDE {
            let x = index % TILE_SIDE;
            let y = index / TILE_SIDE;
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
