use std::collections::BTreeMap;

use super::catalog::{Category, Entry};
use super::*;
use crate::Universe;
use crate::analysis::{IdentifyOptions, Verdict, identify};
use crate::base::number::grouped;
use crate::engine::Options;
use crate::platform::control::Control;
use crate::platform::storage::Forbidden;
use crate::testing::{cell_states, reference};

/// A pattern, and its growth: from some generation on, the cells that it gains in each period.
const GROWTH: &[(&str, u64, u64, i64)] = &[
    ("gosper-gun", 100, 30, 5),
    ("new-gun", 200, 46, 5),
    ("b52-bomber", 300, 104, 10),
    ("simkin-gun", 300, 120, 5),
    ("puffer-1", 1500, 128, 26),
    ("puffer-train", 8000, 140, 440),
    ("blinker-puffer", 100, 8, 3),
    ("pufferfish", 100, 12, 8),
    ("space-rake", 200, 20, 5),
    ("ten-cell-growth", 2000, 288, 32),
    ("tubstretcher", 100, 4, 2),
    ("star-wars-gun", 0, 4, 6),
    ("wire-builder", 30, 6, 1),
];
/// Likewise, where the gain itself rises by the same amount in each period.
const QUADRATIC: &[(&str, u64, u64)] = &[("spacefiller", 100, 4), ("breeder", 1500, 960), ("rake-factory", 1000, 180)];
/// Those whose descriptions have tests of their own.
const TESTED_ALONE: &[&str] = &[
    "history-gun",
    "walled-acorn",
    "super-gliders",
    "glider-trap",
    "bug-gun",
    "wire-diodes",
    "wire-xor",
    "langtons-loop",
];

/// The gains in population over four periods.
fn gains(name: &str, from: u64, period: u64) -> Vec<i64> {
    let mut universe = Universe::new(&find(name).unwrap()).unwrap();
    let mut populations = Vec::new();
    for generations in [from, period, period, period, period] {
        universe.advance(generations).unwrap();
        populations.push(i64::try_from(universe.population().unwrap()).unwrap());
    }
    populations.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

fn entry(name: &str) -> &'static Entry {
    ENTRIES.iter().find(|entry| entry.name == name).unwrap()
}

#[test]
fn each_pattern_does_what_its_description_says() {
    let search = IdentifyOptions::new(&Options::default().with_threads(1));
    for entry in ENTRIES {
        let Entry { name, category, description, .. } = *entry;
        let grows = GROWTH.iter().any(|row| row.0 == name) || QUADRATIC.iter().any(|row| row.0 == name);
        if grows || TESTED_ALONE.contains(&name) {
            continue;
        }
        let verdict = identify(&entry.pattern(), &search, &Control::default(), &mut |_| {}).unwrap().verdict;
        let is_as_stated = match (category, &verdict) {
            (Category::StillLife, Verdict::Periodic { motion, .. }) => motion.period == 1,
            (_, Verdict::Periodic { motion, .. }) if motion.moves() => {
                category != Category::Oscillator && description.starts_with(&format!("{}.", motion.velocity()))
            }
            (_, Verdict::Periodic { motion, .. }) => {
                category != Category::Spaceship && description.starts_with(&format!("Period {}.", motion.period))
            }
            (Category::Methuselah, Verdict::Settles { lifespan } | Verdict::Dies { lifespan }) => {
                description.contains(&format!(" {} generations", grouped(lifespan)))
                    && description.contains("vanish") == matches!(verdict, Verdict::Dies { .. })
            }
            _ => false,
        };
        assert!(is_as_stated, "{name}: {verdict:?}");
    }
}

#[test]
fn guns_and_puffers_grow_by_the_same_amount_in_each_stated_period() {
    for &(name, from, period, gain) in GROWTH {
        assert!(entry(name).description.contains(&format!(" {period}")), "{name}");
        // Three periods at a time, so that the pulsars in a trail are met in one phase.
        assert_eq!(gains(name, from, 3 * period), [3 * gain; 4], "{name}");
    }
}

#[test]
fn puffers_fly_at_half_the_speed_of_light() {
    for entry in ENTRIES.iter().filter(|entry| entry.category == Category::Puffer) {
        let mut universe = Universe::new(&entry.pattern()).unwrap();
        universe.advance(480u32).unwrap();
        let then = universe.bounds().unwrap().unwrap();
        universe.advance(480u32).unwrap();
        let now = universe.bounds().unwrap().unwrap();
        let advances =
            [&then.left - &now.left, &then.top - &now.top, now.right() - then.right(), now.bottom() - then.bottom()];
        assert_eq!(advances.into_iter().max(), Some(240.into()), "{}", entry.name);
    }
}

#[test]
fn breeders_and_the_spacefiller_grow_quadratically() {
    for &(name, from, period) in QUADRATIC {
        let rises: Vec<_> = gains(name, from, period).windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert!(rises[0] > 0 && rises == [rises[0]; 3], "{name}: {rises:?}");
    }
}

type CellStates = BTreeMap<(i64, i64), u8>;

fn states_at(name: &str, generation: u64) -> CellStates {
    let mut universe = Universe::new(&find(name).unwrap()).unwrap();
    universe.advance(generation).unwrap();
    cell_states(&universe.pattern().unwrap().cells)
}

/// Whether all of `part` is in `whole`, once it is moved by this much.
fn holds(whole: &CellStates, part: &CellStates, (dx, dy): (i64, i64)) -> bool {
    part.iter().all(|(&(x, y), state)| whole.get(&(x + dx, y + dy)) == Some(state))
}

#[test]
fn the_history_gun_keeps_its_marks_and_leaves_a_trail() {
    let [start, later, a_period_later] = [0, 150, 180].map(|generation| states_at("history-gun", generation));
    assert!(later == a_period_later && holds(&later, &start, (0, 0)));
    assert!(start.values().any(|&state| state == 3));
    assert!((10..20).all(|row| later.iter().any(|(&(_, y), &state)| y == row && state == 2)));
}

#[test]
fn the_walled_acorn_reaches_its_walls_and_stays_within_them() {
    let later = states_at("walled-acorn", 2000);
    assert!(later.keys().all(|(x, y)| (0..=60).contains(x) && (0..=40).contains(y)));
    assert!(later.keys().any(|(x, y)| matches!(x, 1 | 59) && (1..40).contains(y)));
    assert!(later.values().any(|&state| state == 1));
}

#[test]
fn the_coloured_gliders_keep_their_colours() {
    let [start, later] = [0, 40].map(|generation| states_at("super-gliders", generation));
    assert!(later.len() == start.len() && holds(&later, &start, (10, 10)));
    assert_eq!(find("super-gliders").unwrap().state_counts().len(), 3);
}

#[test]
fn the_trap_leaves_nothing_of_the_glider() {
    assert_eq!(states_at("glider-trap", 20).len(), 6);
    assert_eq!(Vec::from_iter(states_at("glider-trap", 60).into_values()), [3]);
}

#[test]
fn the_bug_gun_makes_a_bug_in_each_period() {
    let gun = states_at("bug-gun", 0);
    for periods in 1..=3 {
        let later = states_at("bug-gun", 166 * periods);
        assert!(holds(&later, &gun, (0, 0)));
        // A bug has from 62 to 68 cells.
        assert_eq!((later.len() - gun.len()) as u64 / 62, periods);
    }
}

/// Whether an electron's head is at each of these cells, for 72 generations of a circuit that has warmed up.
fn heads<const N: usize>(name: &str, cells: [(i64, i64); N]) -> Vec<[bool; N]> {
    let mut pattern = reference(&find(name).unwrap(), 72);
    let mut heads = Vec::new();
    for _ in 0..72 {
        let states = cell_states(&pattern.cells);
        heads.push(cells.map(|cell| states[&cell] == 1));
        pattern = reference(&pattern, 1);
    }
    heads
}

#[test]
fn one_diode_passes_every_electron_and_the_other_none() {
    let heads = heads("wire-diodes", [(7, 1), (17, 1), (7, 6), (17, 6)]);
    let counts = [0, 1, 2, 3].map(|probe| heads.iter().filter(|heads| heads[probe]).count());
    assert!(counts[0] > 0 && counts == [counts[0], counts[0], counts[0], 0], "{counts:?}");
}

#[test]
fn the_gate_fires_when_just_one_clock_does() {
    // The clocks' far sides, and the end of the output.
    let heads = heads("wire-xor", [(3, 1), (0, 7), (23, 4)]);
    let times = |probe: usize| Vec::from_iter((0..72).filter(|&time| heads[time][probe]));
    assert_eq!([times(0).len(), times(1).len()], [72 / 12, 72 / 18]);
    // Each clock's electron takes half a turn to reach its wire, and then 14 generations to reach the end.
    let arrives = |probe: usize, half_turn: usize, time: usize| heads[(time + 72 - half_turn - 14) % 72][probe];
    let inputs = Vec::from_iter((0..72).map(|time| (arrives(0, 6, time), arrives(1, 9, time))));
    assert!(inputs.contains(&(true, true)));
    assert_eq!(times(2), Vec::from_iter((0..72).filter(|&time| inputs[time].0 != inputs[time].1)));
}

#[test]
fn langtons_loop_copies_itself_and_so_does_the_copy() {
    let start = states_at("langtons-loop", 0);
    assert!(holds(&states_at("langtons-loop", 151), &start, (11, 0)));
    assert!(holds(&states_at("langtons-loop", 302), &start, (22, 0)));
}

#[test]
fn the_blinker_grid_fits_the_classic_board_in_both_phases() {
    let bounds = find("blinker-grid").unwrap().bounds().unwrap();
    assert!(bounds.width.max(bounds.height) < 496.into());
    assert_eq!(find("blinker-grid").unwrap().population(), (3 * 8100u32).into());
}

#[test]
fn every_file_is_built_in_and_is_found_by_name() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/patterns")).unwrap();
    assert_eq!(files.count(), ENTRIES.len());
    // The window's thread opens them.
    let _forbidden = Forbidden::on_this_thread();
    for entry in ENTRIES {
        assert_eq!(find(entry.name).unwrap().metadata.author.as_deref(), Some(entry.discoverer));
    }
    assert_eq!(find("R Pentomino").unwrap().population(), 5u8.into());
    assert!(find(SHOWPIECE).is_some() && find("glide").is_none());
}

#[test]
fn a_search_needs_every_word_somewhere() {
    let names = |text| {
        let rows = matching_rows(&[LibraryFolder::built_in().into()], text);
        let name = |row: &LibraryRow| match &row.node {
            LibraryNode::Item(item) if let LibrarySource::BuiltIn(index) = item.source => ENTRIES[index].name,
            other => panic!("{other:?}"),
        };
        rows.iter().map(name).collect::<Vec<_>>()
    };
    assert_eq!(names("GOSPER guns 46"), ["new-gun"]);
    assert_eq!(names("koks"), ["galaxy"]);
    assert_eq!(names("c/7 diag"), ["lobster"]);
    assert_eq!(names(" ").len(), ENTRIES.len());
}
