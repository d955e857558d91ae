//! The engine with byte leaves.

use std::time::Duration;

use num_bigint::{BigInt, BigUint};

use crate::base::error::ErrorKind;
use crate::base::geometry::{Point, Rect};
use crate::base::random::Random;
use crate::engine::Options;
use crate::engine::fast_tests::{check, count, every_path, start};
use crate::pattern::{Cells, Pattern, StateTree, Tree};
use crate::platform::control::Control;
use crate::testing::{assert_same_cells, picture, reference, rule, state_soup};
use crate::view::{MarkKind, ViewRequest};

#[test]
fn every_family_follows_the_reference_on_every_path() {
    let rules = ["345/2/4", "12/34/256", "LifeHistory", "LifeSuper", "B2/S34HInvestigator", "WireWorld", "JvN29"];
    for (seed, rule) in (0..).zip(rules) {
        check(&state_soup(30, 22, rule, seed), "hashlife", &every_path(&[1]), &[1, 2, 4, 16, 7]);
    }
}

#[test]
fn threads_collections_and_interruptions_change_nothing() {
    const GENERATIONS: u64 = 256;
    let pattern = state_soup(70, 70, "LifeHistory", 1);
    let expected = reference(&pattern, GENERATIONS);
    let mut random = Random::new(1);
    for (threads, memory) in [(1, 96 << 10), (3, 128 << 10), (4, 1 << 30)] {
        let mut universe = start(&pattern, "hashlife", &Options::default().with_threads(threads).with_memory(memory));
        while *universe.generation() < GENERATIONS.into() {
            let control = Control::default().within(Duration::from_micros(random.below(3000)));
            universe.advance_toward(&GENERATIONS.into(), &control).unwrap();
            // Counts that are cached now must not outlive their nodes.
            assert_eq!(universe.population().unwrap(), universe.pattern().unwrap().population());
        }
        assert_eq!(count(&universe, "collections") > 0, memory < 1 << 20, "{memory} bytes");
        assert!(universe.memory() <= memory);
        assert_same_cells(&universe.pattern().unwrap().cells, &expected.cells, &format!("{universe:?}"));
        assert_eq!(universe.population().unwrap(), expected.population());
    }
}

#[test]
fn a_pattern_that_outgrows_the_budget_stops_at_a_whole_generation() {
    let pattern = state_soup(16, 16, "/2/3", 2);
    let mut universe = start(&pattern, "hashlife", &Options::default().with_memory(64 << 10));
    assert_eq!(universe.advance(1u64 << 40).unwrap_err().kind(), ErrorKind::OutOfMemory);
    let reached = u64::try_from(universe.generation()).unwrap();
    assert!(reached > 20, "{universe:?}");
    assert_same_cells(&universe.pattern().unwrap().cells, &reference(&pattern, reached).cells, "out of memory");
}

#[test]
fn a_glider_leaves_a_trail_of_any_length_and_only_its_live_cells_count() {
    let glider = Pattern::from(picture(".o. ..o ooo")).with_rule(rule("LifeHistory"));
    let trail = |generations| reference(&glider, generations).state_counts()[&2].clone();
    let per_period = trail(12) - trail(8);
    let periods = BigUint::from(1u8) << 1021;

    let mut universe = start(&glider, "hashlife", &Options::default());
    universe.advance(&periods * 4u8).unwrap();
    assert_eq!(universe.population().unwrap(), 5u8.into());
    let end = universe.pattern().unwrap();
    assert_eq!(end.state_counts()[&2], trail(8) + (periods - 2u8) * per_period);
    assert_eq!(start(&end, "hashlife", &Options::default()).bounds().unwrap(), end.bounds());
}

#[test]
fn populations_of_odd_states_are_exact_at_every_size() {
    // 434 x 151 and 257 x 255 are the largest count that a branch can cache, and the next.
    let huge: BigInt = BigInt::from(1) << 100;
    for (width, height) in [(434.into(), 151), (257.into(), 255), (huge, 1000)] {
        let area = Tree::filled(&Rect::new(0, 0, width, height));
        for (state, expected) in [(3, area.population()), (4, BigUint::ZERO)] {
            let cells = Cells::from(StateTree::uniform(area.clone(), state));
            let mut universe =
                start(&Pattern::from(cells).with_rule(rule("LifeHistory")), "hashlife", &Options::default());
            for _ in 0..2 {
                assert_eq!(universe.population().unwrap(), expected);
            }
        }
    }
}

#[test]
fn marks_tell_remembered_nodes_from_computed_ones() {
    let still_wire = (20..26).map(|x| (x, 20, 3));
    let live_wire = (100..108).map(|x| (x, 20, if x == 100 { 1 } else { 3 }));
    let cells = Cells::from(StateTree::from_iter(still_wire.chain(live_wire)));
    let mut universe = start(&Pattern::from(cells).with_rule(rule("WireWorld")), "hashlife", &Options::default());
    let request =
        ViewRequest { corner: Point::default(), level: 0, width: 128, height: 64, texel_pixels: 8.0, overlay: true };
    for expected in [[MarkKind::Miss, MarkKind::Miss], [MarkKind::Hit, MarkKind::Miss]] {
        universe.advance(1u8).unwrap();
        let marks: Vec<_> =
            universe.view(&request).unwrap().marks.iter().map(|mark| (mark.edges[0], mark.kind)).collect();
        assert_eq!(marks, [(16.0, expected[0]), (96.0, expected[1])]);
    }
}
