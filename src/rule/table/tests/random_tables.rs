//! Compiled tables against a matcher that tries every line, binding and arrangement in turn.

use super::*;
use crate::base::random::Random;
use crate::rule::{CENTER, Square};

/// In byte order.
const NAMES: [&str; 6] = ["B", "a", "a1", "b", "c", "d"];

type Offset = (i32, i32);

/// Each neighbourhood's cells, clockwise from north, and its symmetries besides `none` and `permute`.
const NEIGHBORHOODS: &[(&str, &[Offset], &str)] = &[
    ("vonNeumann", &[(0, -1), (1, 0), (0, 1), (-1, 0)], "rotate4 rotate4reflect reflect_horizontal"),
    (
        "Moore",
        &[(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)],
        "rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal",
    ),
    ("hexagonal", &[(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)], "rotate2 rotate3 rotate6 rotate6reflect"),
    ("oneDimensional", &[(-1, 0), (1, 0)], "reflect"),
];

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    State(u8),
    Variable(usize),
}

struct NaiveTable {
    symmetry: &'static str,
    variables: Vec<Vec<u8>>,
    lines: Vec<Vec<Entry>>,
}

impl NaiveTable {
    fn random(states: u8, neighbors: usize, symmetry: &'static str, random: &mut Random) -> Self {
        let mut below = |bound: usize| random.below(bound as u64) as usize;
        let mut variables = Vec::new();
        for _ in NAMES {
            variables.push((0..1 + below(5)).map(|_| below(states.into()) as u8).collect());
        }
        let mut lines = Vec::new();
        for _ in 0..1 + below(12) {
            let mut line = Vec::new();
            for _ in 0..=neighbors {
                let is_state = below(3) == 0;
                line.push(if is_state { Entry::State(below(states.into()) as u8) } else { Entry::Variable(below(6)) });
            }
            line.push(if below(2) == 0 { line[below(line.len())] } else { Entry::State(below(states.into()) as u8) });
            lines.push(line);
        }
        Self { symmetry, variables, lines }
    }

    fn text(&self) -> String {
        let mut text = String::new();
        for (name, values) in NAMES.iter().zip(&self.variables) {
            text += &format!("var {name}={values:?}\n").replace('[', "{").replace(']', "}");
        }
        for line in &self.lines {
            let spell = |entry: &Entry| match *entry {
                Entry::State(state) => state.to_string(),
                Entry::Variable(variable) => NAMES[variable].to_owned(),
            };
            text += &(line.iter().map(spell).collect::<Vec<_>>().join(",") + "\n");
        }
        text
    }

    /// A centre and a ring that one of the lines may well match, under some symmetry or other.
    fn near_match(&self, random: &mut Random) -> (u8, Vec<u8>) {
        let mut below = |bound: usize| random.below(bound as u64) as usize;
        let line = &self.lines[below(self.lines.len())];
        let values: Vec<_> = self.variables.iter().map(|values| values[below(values.len())]).collect();
        let mut ring = Vec::new();
        for entry in &line[..line.len() - 1] {
            ring.push(match *entry {
                Entry::State(state) => state,
                Entry::Variable(variable) => values[variable],
            });
        }
        let center = ring.remove(0);
        let length = ring.len();
        match below(4) {
            0 => ring.reverse(),
            1 => ring.swap(below(length), below(length)),
            2 => ring[below(length)] = values[0],
            _ => {}
        }
        ring.rotate_left(below(length));
        (center, ring)
    }

    fn next(&self, center: u8, ring: &[u8]) -> u8 {
        let unbound = self.variables.iter().map(Vec::as_slice).collect::<Vec<_>>();
        self.lines.iter().find_map(|line| self.output(line, &unbound, NAMES.len(), center, ring)).unwrap_or(center)
    }

    /// Binds the first `left` variables where the line repeats them, with the last in the outermost loop.
    fn output(&self, line: &[Entry], values: &[&[u8]], left: usize, center: u8, ring: &[u8]) -> Option<u8> {
        if let Some(variable) = left.checked_sub(1) {
            let is_bound = line.iter().filter(|&&entry| entry == Entry::Variable(variable)).count() > 1;
            let mut choices = values[variable].chunks(if is_bound { 1 } else { usize::MAX });
            return choices.find_map(|choice| {
                let mut values = values.to_vec();
                values[variable] = choice;
                self.output(line, &values, variable, center, ring)
            });
        }
        let sets = line.iter().map(|entry| match entry {
            Entry::State(state) => std::slice::from_ref(state),
            Entry::Variable(variable) => values[*variable],
        });
        let sets: Vec<_> = sets.collect();
        (sets[0].contains(&center) && self.fits(&sets[1..=ring.len()], ring)).then(|| sets[ring.len() + 1][0])
    }

    fn fits(&self, sets: &[&[u8]], ring: &[u8]) -> bool {
        if self.symmetry == "permute" {
            return fits_in_any_order(sets, ring);
        }
        let mut rings = vec![ring.to_vec()];
        if self.symmetry.contains("reflect") {
            let mut mirrored = ring.to_vec();
            let kept = if ring.len() == 2 { 0 } else { 1 };
            mirrored[kept..].reverse();
            rings.push(mirrored);
        }
        let turns = self.symmetry.chars().find_map(|c| c.to_digit(10)).unwrap_or(1) as usize;
        rings.iter_mut().any(|ring| {
            (0..turns).any(|_| {
                ring.rotate_left(sets.len() / turns);
                sets.iter().zip(ring.iter()).all(|(set, state)| set.contains(state))
            })
        })
    }
}

fn fits_in_any_order(sets: &[&[u8]], ring: &[u8]) -> bool {
    let Some((set, other_sets)) = sets.split_first() else { return true };
    (0..ring.len()).any(|place| {
        let is_first_of_its_state = !ring[..place].contains(&ring[place]);
        is_first_of_its_state
            && set.contains(&ring[place])
            && fits_in_any_order(other_sets, &[&ring[..place], &ring[place + 1..]].concat())
    })
}

#[test]
fn a_compiled_table_gives_what_its_first_matching_transition_does() {
    let mut random = Random::new(7);
    for &(neighborhood, offsets, symmetries) in NEIGHBORHOODS {
        for symmetry in symmetries.split(' ').chain(["none", "permute"]) {
            let mut changes = 0;
            for round in 0..12 {
                let states = 2 + round % 4;
                let table = NaiveTable::random(states, offsets.len(), symmetry, &mut random);
                let text = table_file(states.into(), neighborhood, symmetry, &table.text());
                let diagram = read(&text).unwrap().family().diagram().unwrap();
                for _ in 0..100 {
                    let (center, ring) = table.near_match(&mut random);
                    let mut square: Square = [0; 9].map(|_| random.below(states.into()) as u8);
                    square[CENTER] = center;
                    for ((x, y), &state) in offsets.iter().zip(&ring) {
                        square[(4 + x + 3 * y) as usize] = state;
                    }
                    let expected = table.next(center, &ring);
                    assert_eq!(diagram.next(&square), expected, "{square:?} under\n{text}");
                    changes += usize::from(expected != center);
                }
            }
            assert!(changes > 30, "{neighborhood} {symmetry}: {changes}");
        }
    }
}
