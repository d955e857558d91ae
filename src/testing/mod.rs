//! What tests share: the naive reference, and ways to look at cells and frames.

mod range;
mod reference;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use reference::{definition, reference};

use crate::base::geometry::Point;
use crate::base::random::Random;
use crate::pattern::{Cells, Pattern, StateTree, Tree};
use crate::rule::Rule;
use crate::view::{Frame, TILE_SIDE};

/// Any rule, with all its states.
#[track_caller]
pub(crate) fn rule(text: &str) -> Rule {
    Rule::parse_keeping_states(text).unwrap()
}

/// The occupied cells.
pub(crate) fn cell_set(cells: &Cells) -> BTreeSet<(i64, i64)> {
    cell_states(cells).into_keys().collect()
}

pub(crate) fn cell_states(cells: &Cells) -> BTreeMap<(i64, i64), u8> {
    cells.tree_at(&Point::default()).cells().unwrap().map(|(x, y, state)| ((x, y), state)).collect()
}

/// Cells from rows that are separated by white space, with the first at the origin. `.` is state 0, `o` is 1, and `A` to
/// `X` are 1 to 24.
pub(crate) fn picture(rows: &str) -> Cells {
    let mut cells = Vec::new();
    for (y, row) in rows.split_whitespace().enumerate() {
        for (x, symbol) in row.bytes().enumerate() {
            let state = match symbol {
                b'o' => 1,
                b'A'..=b'X' => symbol - b'A' + 1,
                _ => 0,
            };
            cells.push((x as i64, y as i64, state));
        }
    }
    StateTree::from_iter(cells).into()
}

/// A half-full soup of state 1 about the origin, so that it crosses the edges of every engine's chunks and tiles.
pub(crate) fn soup(width: u64, height: u64, rule_text: &str, seed: u64) -> Pattern {
    let corner = Point::new(-(width as i64 / 2), -(height as i64 / 2));
    let tree = Tree::soup(width, height, 0.5, seed).unwrap().shifted(&corner);
    Pattern::from(Cells::from(tree)).with_rule(rule(rule_text))
}

/// A [`soup`] in which half of the occupied cells are in any of the rule's states.
pub(crate) fn state_soup(width: u64, height: u64, rule_text: &str, seed: u64) -> Pattern {
    let plain = soup(width, height, rule_text, seed);
    let mut random = Random::new(!seed);
    let mut cells = Vec::new();
    for (x, y) in cell_set(&plain.cells) {
        let any_state = 1 + random.below(u64::from(plain.rule.states()) - 1) as u8;
        cells.push((x, y, if random.below(2) == 0 { 1 } else { any_state }));
    }
    Pattern { cells: StateTree::from_iter(cells).into(), ..plain }
}

/// Fails with a drawing of the region around the first difference.
#[track_caller]
pub(crate) fn assert_same_cells(actual: &Cells, expected: &Cells, context: &str) {
    if actual == expected {
        return;
    }
    let actual = cell_states(actual);
    let expected = cell_states(expected);
    let differs = |cell: &&(i64, i64)| actual.get(cell) != expected.get(cell);
    let &(left, top) = actual.keys().chain(expected.keys()).filter(differs).min().unwrap();
    let mut drawing = String::new();
    for y in top - 8..top + 9 {
        drawing.push('\n');
        for x in left - 8..left + 33 {
            drawing.push(match (actual.get(&(x, y)), expected.get(&(x, y))) {
                (Some(actual), Some(expected)) if actual == expected => 'o',
                (Some(_), Some(_)) => '?',
                (Some(_), None) => '+',
                (None, Some(_)) => '-',
                (None, None) => '.',
            });
        }
    }
    let [found, wanted] = [actual, expected].map(|states| states.get(&(left, top)).copied().unwrap_or(0));
    panic!(
        "{context}: ({left}, {top}) is {found}, not {wanted}; + is extra, - is missing, ? is in another state{drawing}"
    );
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
