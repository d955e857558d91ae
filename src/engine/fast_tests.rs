//! What the tests of the bit-parallel engines share, and those that all of them must pass.

use super::conformance::stopped;
use super::interface::Setup;
use super::{Figure, Options, Universe, registry};
use crate::base::error::ErrorKind;
use crate::base::random::Random;
use crate::kernel::Simd;
use crate::pattern::{Pattern, StateTree};
use crate::rule::Marking;
use crate::testing::{assert_same_cells, cell_states, reference, soup, state_soup};

pub(super) fn start(pattern: &Pattern, engine: &str, options: &Options) -> Universe {
    Universe::with_engine(pattern, engine, options).unwrap()
}

/// A figure from the engine's legend.
pub(super) fn figure(universe: &Universe, label: &str) -> Figure {
    universe.stats().figures.into_iter().find(|figure| figure.0 == label).unwrap().1
}

pub(super) fn count(universe: &Universe, label: &str) -> u64 {
    match figure(universe, label) {
        Figure::Count(count) => count,
        other => panic!("{label} is {other:?}"),
    }
}

/// Holds an engine to the reference after each of `steps`, under each of `options`.
pub(super) fn check(pattern: &Pattern, engine: &str, options: &[Options], steps: &[u64]) {
    let mut universes: Vec<_> = options.iter().map(|options| start(pattern, engine, options)).collect();
    let mut expected = pattern.clone();
    for &step in steps {
        expected = reference(&expected, step);
        for (universe, options) in universes.iter_mut().zip(options) {
            universe.advance(step).unwrap();
            let Options { simd, threads, .. } = options;
            let context = format!("{universe:?} on {} with {threads} threads", simd.name());
            assert_same_cells(&universe.pattern().unwrap().cells, &expected.cells, &context);
            assert_eq!(universe.population().unwrap(), expected.population(), "{context}");
            assert_eq!(universe.bounds().unwrap(), expected.bounds(), "{context}");
        }
    }
}

pub(super) fn every_path(threads: &[usize]) -> Vec<Options> {
    let options = |simd| threads.iter().map(move |&threads| Options { simd, threads, ..Options::default() });
    Simd::available().flat_map(options).collect()
}

/// A rule from any family, with or without B0.
pub(super) fn random_rule(random: &mut Random) -> String {
    const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let family = random.below(5) as usize;
    if family == 4 {
        let data: String = (0..85).map(|_| char::from(BASE64[(random.bits() & random.bits()) as usize % 64])).collect();
        return format!("MAP{data}A");
    }
    let (most, suffix) = [(8, ""), (6, "H"), (4, "V"), (8, "")][family];
    let has_letters = family == 3;
    let birth = random_counts(random, most, has_letters);
    let survival = random_counts(random, most, has_letters);
    format!("B{birth}/S{survival}{suffix}")
}

/// About a third of the counts up to `most`.
fn random_counts(random: &mut Random, most: u32, has_letters: bool) -> String {
    let mut text = String::new();
    for count in 0..=most {
        if random.below(3) == 0 {
            text += &count.to_string();
            if has_letters && (2..=6).contains(&count) {
                text += ["", "ak", "-ci", "en"][random.below(4) as usize];
            }
        }
    }
    text
}

/// Rules on bit planes, with each number of planes, each neighbourhood and each way of stepping the base rule.
pub(super) const STATE_RULES: [&str; 22] = [
    "/2/3",
    "345/2/4",
    "23/3/5",
    "345/3/6",
    "12/2-a/9",
    "34/2/10H",
    "012478/36/18",
    "1/12/34V",
    "2/13/100",
    "23/2/130",
    "2/23/256",
    "LifeHistory",
    "B2-a3/S12History",
    "B2/S34HHistory",
    "B0123478/S01234678History",
    "LifeSuper",
    "B25/S234Super",
    "B2/S123HSuper",
    "B13/S012VSuper",
    "LifeInvestigator",
    "B2e3/S23-aInvestigator",
    "B2/S13VInvestigator",
];

/// A [`state_soup`] in which states above 1 are kept only if `keeps` says so of their column, and are otherwise 1.
pub(super) fn filtered_soup(size: [u64; 2], rule: &str, seed: u64, keeps: impl Fn(i64, u8) -> bool) -> Pattern {
    let soup = state_soup(size[0], size[1], rule, seed);
    let filtered = |((x, y), state)| (x, y, if keeps(x, state) { state } else { 1 });
    Pattern { cells: StateTree::from_iter(cell_states(&soup.cells).into_iter().map(filtered)).into(), ..soup }
}

/// `tiles` on the unbounded plane, and `dense` on a torus of the soup's size.
fn check_both([width, height]: [u64; 2], rule: &str, steps: &[u64], make: impl Fn(&str) -> Pattern) {
    check(&make(rule), "tiles", &every_path(&[1]), steps);
    check(&make(&format!("{rule}:T{width},{height}")), "dense", &every_path(&[1]), steps);
}

#[test]
fn soups_of_every_state_follow_the_reference_on_bit_planes() {
    for (seed, rule) in (0..).zip(STATE_RULES) {
        check_both([60, 36], rule, &[1, 8, 3, 17], |rule| state_soup(60, 36, rule, seed));
    }
}

#[test]
fn random_base_rules_follow_the_reference_on_bit_planes() {
    let mut random = Random::new(12);
    let mut checked = 0;
    while checked < 24 {
        let base = random_rule(&mut random);
        if crate::testing::rule(&base).two_state().unwrap().next(0) {
            continue;
        }
        let (counts, neighborhood) = match base.strip_suffix(['H', 'V']) {
            Some(counts) => base.split_at(counts.len()),
            None => (base.as_str(), ""),
        };
        let rule = match checked % 4 {
            0 => format!("{counts}/{}{neighborhood}", 3 + random.below(12)),
            marking => format!("{base}{}", Marking::ALL[marking - 1].suffix()),
        };
        let seed = random.bits();
        check_both([20, 14], &rule, &[1, 9], |rule| state_soup(20, 14, rule, seed));
        checked += 1;
    }
}

#[test]
fn a_pattern_with_few_of_its_rules_states_gets_the_planes_that_it_will_need() {
    for rule in ["LifeHistory", "LifeSuper", "LifeInvestigator"] {
        for only in 1..crate::testing::rule(rule).states() as u8 {
            check_both([24, 16], rule, &[1, 10], |rule| filtered_soup([24, 16], rule, 3, |_, state| state == only));
        }
    }
}

#[test]
fn special_states_spread_into_regions_that_had_none() {
    for rule in ["B36/S234History", "B34/S234Super", "B34/S234Investigator"] {
        // Coloured cells breed true only where they have no plain neighbours.
        let soup = |rule: &str| filtered_soup([600, 8], rule, 4, |x, _| (205..212).contains(&x) || x < -280);
        check_both([600, 40], rule, &[8, 16, 5], soup);
    }
}

#[test]
fn newborns_in_super_take_the_colors_of_any_parents() {
    let colors = [1, 3, 5, 7, 9, 11, 13, 15, 21, 25];
    let mut cells = Vec::new();
    for index in 0..colors.len().pow(3) {
        let [left, top] = [index % 32 * 5, index / 32 * 4].map(|start| start as i64 - 80);
        for (x, digit) in (left..).zip([index % 10, index / 10 % 10, index / 100]) {
            cells.push((x, top, colors[digit]));
        }
    }
    let blinkers = Pattern { cells: StateTree::from_iter(cells).into(), ..Pattern::default() };
    check_both([170, 170], "LifeSuper", &[1, 2], |rule| Pattern {
        rule: crate::testing::rule(rule),
        ..blinkers.clone()
    });
}

#[test]
fn cells_age_through_all_256_states() {
    check_both([8, 8], "/3/256", &[250, 3, 1, 1, 1, 8], |rule| soup(8, 8, rule, 1));
}

#[test]
fn random_rules_follow_the_reference_on_every_path() {
    let mut random = Random::new(11);
    for seed in 0..30 {
        let mut pattern = soup(20, 14, &random_rule(&mut random), seed);
        pattern.generation = (seed % 2).into();
        for engine in ["tiles", "hashlife", "auto"] {
            check(&pattern, engine, &every_path(&[1]), &[1, 16, 3, 2]);
        }
    }
}

#[test]
fn methuselahs_end_as_published() {
    for engine in ["tiles", "hashlife", "auto"] {
        for (rows, lifespan, population) in [(".oo oo. .o.", 1103u32, 116u32), (".o..... ...o... oo..ooo", 5206, 633)] {
            let mut universe = start(&crate::testing::picture(rows).into(), engine, &Options::default());
            universe.advance(lifespan).unwrap();
            assert_eq!(universe.population().unwrap(), population.into(), "{engine}");
        }
    }
}

#[test]
fn a_pause_cuts_short_only_a_huge_copy_into_or_out_of_an_engine() {
    for (engine, rule) in [("tiles", "B3/S23"), ("hashlife", "B3/S23"), ("dense", "B3/S23:P9000"), ("auto", "B3/S23")] {
        for (side, is_huge) in [(300, false), (5600, true)] {
            let pattern = soup(side, side, rule, 1);
            let mut universe = start(&pattern, engine, &Options::default());
            let copied = universe.pattern_unless_stopped(&stopped());
            assert_eq!(copied.err().map(|error| error.kind()), is_huge.then_some(ErrorKind::Interrupted), "{engine}");
            let cells = universe.pattern().unwrap().cells;
            assert!(cells == pattern.cells, "{engine}");
            let tree = &cells.tree;

            let setup =
                Setup { tree, rule: &pattern.rule, is_odd: false, options: &Options::default(), control: &stopped() };
            let loaded = registry::find(engine).unwrap().start(setup);
            assert_eq!(loaded.err().map(|error| error.kind()), is_huge.then_some(ErrorKind::Interrupted), "{engine}");
        }
    }
}
