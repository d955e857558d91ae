//! Alan Hensel's letters, which name the arrangements of a number of neighbours up to rotation and reflection.
//!
//! A set of arrangements is a `u16` in which bit n stands for the nth letter of that count, in alphabetical order.

use std::sync::LazyLock;

use crate::rule::transition::Transition;

const NW: usize = 256;
const N: usize = 128;
const NE: usize = 64;
const W: usize = 32;
const E: usize = 8;
const SW: usize = 4;
const S: usize = 2;
const SE: usize = 1;
const CLOCKWISE: [usize; 8] = [N, NE, E, SE, S, SW, W, NW];
const ALL_NEIGHBORS: usize = N | NE | E | SE | S | SW | W | NW;

/// One example of each letter, for up to four neighbours. Those for five to seven are the complements.
#[rustfmt::skip]
const EXAMPLES: [&[(char, usize)]; 5] = [
    &[],
    &[('c', NE), ('e', N)],
    &[('a', N | NE), ('c', NE | SE), ('e', N | E), ('i', N | S), ('k', N | SE), ('n', NE | SW)],
    &[
        ('a', N | NE | E), ('c', NE | SE | SW), ('e', N | E | S), ('i', N | NE | NW), ('j', N | NE | W),
        ('k', N | E | SW), ('n', N | NE | SE), ('q', N | NE | SW), ('r', N | NE | S), ('y', N | SE | SW),
    ],
    &[
        ('a', N | NE | E | SE), ('c', NE | SE | SW | NW), ('e', N | E | S | W), ('i', N | NE | SE | S),
        ('j', N | NE | S | W), ('k', N | NE | SE | W), ('n', N | NE | SE | NW), ('q', N | NE | E | SW),
        ('r', N | NE | E | S), ('t', N | NE | S | NW), ('w', N | NE | SW | W), ('y', N | NE | SE | SW),
        ('z', N | NE | S | SW),
    ],
];

/// The letters for `count` neighbours, each after its bit.
fn letters(count: usize) -> impl Iterator<Item = (u16, char)> {
    EXAMPLES[count.min(8 - count)].iter().enumerate().map(|(index, &(letter, _))| (1 << index, letter))
}

/// The set that holds just the arrangement of these neighbours.
pub(super) fn arrangement(neighbors: usize) -> u16 {
    static ARRANGEMENTS: LazyLock<[u16; Transition::NEIGHBORHOODS]> = LazyLock::new(arrangement_table);
    ARRANGEMENTS[neighbors]
}

fn arrangement_table() -> [u16; Transition::NEIGHBORHOODS] {
    // No neighbours and all eight have one arrangement each, with no letter.
    let mut sets = [1; Transition::NEIGHBORHOODS];
    for (count, examples) in EXAMPLES.iter().enumerate() {
        for (index, &(_, example)) in examples.iter().enumerate() {
            for neighbors in rotations_and_reflections(example) {
                sets[neighbors] = 1 << index;
                if count < 4 {
                    sets[ALL_NEIGHBORS ^ neighbors] = 1 << index;
                }
            }
        }
    }
    sets
}

fn rotations_and_reflections(neighbors: usize) -> [usize; 8] {
    let mut results = [0; 8];
    for place in (0..8).filter(|&place| neighbors & CLOCKWISE[place] != 0) {
        for quarter_turns in 0..4 {
            results[quarter_turns] |= CLOCKWISE[(2 * quarter_turns + place) % 8];
            results[4 + quarter_turns] |= CLOCKWISE[(2 * quarter_turns + 8 - place) % 8];
        }
    }
    results
}

/// Reads what follows a count: `ak` for only those, `-ak` for all the others.
pub(super) fn parse(count: usize, text: &str) -> Result<u16, String> {
    let listed = text.strip_prefix('-').unwrap_or(text);
    // As in Golly, a bare minus leaves nothing out.
    if listed.is_empty() {
        return Ok(u16::MAX);
    }
    let mut set = 0;
    for typed in listed.chars() {
        if matches!(typed, 'h' | 'v') {
            return Err(format!("'{typed}' names a neighbourhood, and goes at the very end, as in 34/2/4H"));
        }
        let Some((bit, _)) = letters(count).find(|&(_, letter)| letter == typed) else {
            return Err(format!("'{typed}' is not one of the letters for {count} neighbours"));
        };
        set |= bit;
    }
    if text.starts_with('-') {
        let all: u16 = letters(count).map(|(bit, _)| bit).sum();
        return Ok(all & !set);
    }
    Ok(set)
}

/// The shorter spelling of a set that is not empty; nothing for a full one.
pub(super) fn spell(count: usize, set: u16) -> String {
    let mut included = String::new();
    let mut excluded = String::new();
    for (bit, letter) in letters(count) {
        if set & bit != 0 {
            included.push(letter);
        } else {
            excluded.push(letter);
        }
    }
    if excluded.is_empty() {
        String::new()
    } else if excluded.len() + 1 < included.len() {
        format!("-{excluded}")
    } else {
        included
    }
}
