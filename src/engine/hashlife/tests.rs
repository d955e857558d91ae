use std::time::Duration;

use num_bigint::{BigInt, BigUint};

use super::thrash::SPAN;
use crate::base::error::ErrorKind;
use crate::base::geometry::{Point, Rect};
use crate::base::random::Random;
use crate::engine::fast_tests::{check, count, every_path, start};
use crate::engine::{Options, Universe};
use crate::pattern::{Blend, Pattern};
use crate::platform::control::Control;
use crate::testing::{assert_same_cells, picture, reference, soup};
use crate::view::{MarkKind, ViewRequest};

/// For runs too long for the reference: `tiles` is held to it, and shares none of this engine's bookkeeping.
fn assert_agrees_with_tiles(universe: &mut Universe, pattern: &Pattern) {
    let mut tiles = start(pattern, "tiles", &Options::default());
    tiles.advance(universe.generation().clone()).unwrap();
    assert_same_cells(&universe.pattern().unwrap().cells, &tiles.pattern().unwrap().cells, &format!("{universe:?}"));
}

fn overlay_request() -> ViewRequest {
    ViewRequest { corner: Point::default(), level: 0, width: 1100, height: 64, texel_pixels: 1.0, overlay: true }
}

#[test]
fn odd_steps_follow_the_reference() {
    for engine in ["hashlife", "auto"] {
        check(&soup(70, 60, "B3/S23", 1), engine, &every_path(&[1]), &[1, 3, 64, 7, 1, 129, 16, 37, 2, 32]);
    }
}

#[test]
fn constant_collections_change_nothing() {
    let pattern = soup(96, 96, "B3/S23", 2);
    let options = [1, 3].map(|threads| Options::default().with_memory(128 << 10).with_threads(threads));
    for engine in ["hashlife", "auto"] {
        check(&pattern, engine, &options, &[127, 256, 51]);
    }
    for options in &options {
        let mut universe = start(&pattern, "hashlife", options);
        universe.advance(4096u32).unwrap();
        assert!(count(&universe, "collections") > 10, "{}", count(&universe, "collections"));
        assert!(universe.stats().memory <= 128 << 10);
        assert_agrees_with_tiles(&mut universe, &pattern);
    }
}

#[test]
fn threads_agree_through_growth_and_collection() {
    let pattern = soup(300, 300, "B3/S23", 3);
    for (threads, memory) in [(2, 1 << 30), (4, 3 << 20), (16, 4 << 20)] {
        let mut universe = start(&pattern, "hashlife", &Options::default().with_threads(threads).with_memory(memory));
        universe.advance(1024u32 + 8).unwrap();
        assert_agrees_with_tiles(&mut universe, &pattern);
    }
}

#[test]
fn cancelling_at_random_moments_loses_nothing() {
    let pattern = soup(100, 100, "B3/S23", 4);
    let mut random = Random::new(4);
    for (engine, threads, memory) in [("hashlife", 1, 1 << 30), ("hashlife", 2, 1 << 20), ("auto", 2, 2 << 20)] {
        let mut universe = start(&pattern, engine, &Options::default().with_threads(threads).with_memory(memory));
        let target = BigUint::from(5000u32);
        let mut calls = 0;
        while *universe.generation() < target {
            let control = Control::default().within(Duration::from_micros(random.below(3) * random.below(200)));
            universe.advance_toward(&target, &control).unwrap();
            calls += 1;
            if random.below(8) == 0 {
                assert_agrees_with_tiles(&mut universe, &pattern);
            }
        }
        assert!(calls > 3, "{engine} was never interrupted");
        assert_agrees_with_tiles(&mut universe, &pattern);
    }
}

/// The changes land in the middle of jumps, rehashes and collections.
#[test]
fn changing_the_budget_at_random_moments_loses_nothing() {
    const BUDGETS: [u64; 5] = [0, 64 << 10, 256 << 10, 1 << 20, 1 << 30];
    let target = BigUint::from(2048u32);
    let mut random = Random::new(6);
    for seed in 0..6 {
        let pattern = soup(200, 200, "B3/S23", seed);
        let mut universe = start(&pattern, "hashlife", &Options::default().with_threads(4));
        universe.set_overlay(true);
        for _ in 0..10 {
            let budget = BUDGETS[random.below(5) as usize];
            universe.set_budget(budget).unwrap();
            for _ in 0..random.below(20) {
                let control = Control::default().within(Duration::from_micros(random.below(200)));
                if let Err(error) = universe.advance_toward(&target, &control) {
                    assert_eq!(error.kind(), ErrorKind::OutOfMemory);
                    assert!(budget < 256 << 10, "{error}");
                }
            }
            assert!(universe.memory() <= budget.max(256 << 10), "{} of {budget}", universe.memory());
            universe.view(&overlay_request()).unwrap();
        }
        universe.set_budget(1 << 30).unwrap();
        universe.advance_toward(&target, &Control::default()).unwrap();
        assert_eq!(*universe.generation(), target);
        assert_agrees_with_tiles(&mut universe, &pattern);
    }
}

#[test]
fn cells_that_exceed_a_lowered_budget_stay_while_the_cache_goes() {
    let pattern = soup(1000, 1000, "B3/S23", 7);
    let mut universe = start(&pattern, "hashlife", &Options::default());
    universe.advance(255u8).unwrap();
    let held = universe.memory();
    universe.set_budget(64 << 10).unwrap();
    assert!((64 << 10..held / 4).contains(&universe.memory()), "{} after {held}", universe.memory());
    assert_eq!(universe.advance(1u8).unwrap_err().kind(), ErrorKind::OutOfMemory);

    universe.set_budget(1 << 30).unwrap();
    universe.advance(65u8).unwrap();
    assert_agrees_with_tiles(&mut universe, &pattern);
}

#[test]
fn a_budget_raised_during_a_collection_counts_at_once() {
    let pattern = soup(440, 440, "B3/S23", 8);
    let stopped = Control::default();
    stopped.stop();
    // Each stopped call does one slice of work, so this raises the budget after each slice in turn.
    for slices in 1..12 {
        let mut universe = start(&pattern, "hashlife", &Options::default().with_threads(1));
        universe.set_budget(0).unwrap();
        for _ in 0..slices {
            if let Err(error) = universe.advance_toward(&1u8.into(), &stopped) {
                assert_eq!(error.kind(), ErrorKind::OutOfMemory);
            }
        }
        universe.set_budget(1 << 30).unwrap();
        universe.advance(1u8).unwrap();
    }
}

#[test]
fn a_spacefiller_keeps_to_its_formula_at_2_to_the_200() {
    // Max's population at generation t, a multiple of 4, is (t^2 + 38t + 780) / 4.
    let formula = |t: &BigUint| (t * t + t * 38u8 + 780u32) / 4u8;
    let spacefiller = crate::library::find("spacefiller").unwrap();
    assert_eq!(reference(&spacefiller, 100).population(), formula(&100u8.into()));
    for engine in ["hashlife", "auto"] {
        let mut universe = start(&spacefiller, engine, &Options::default());
        universe.advance(BigUint::from(1u8) << 200).unwrap();
        assert_eq!(universe.population().unwrap(), formula(universe.generation()));
        assert_eq!(universe.pattern().unwrap().population(), formula(universe.generation()));
    }
}

#[test]
fn a_glider_reaches_the_last_generation_and_no_further() {
    let mut universe = start(&picture(".o. ..o ooo").into(), "hashlife", &Options::default());
    universe.advance(BigUint::from(1u8) << 1024).unwrap();
    let corner: BigInt = BigInt::from(1) << 1022;
    // Shrinking copies the tree, at its full depth.
    universe.set_budget(128 << 10).unwrap();
    assert!(universe.memory() <= 128 << 10);
    assert_eq!(universe.bounds().unwrap(), Some(Rect::new(corner.clone(), corner, 3, 3)));
    assert_eq!(universe.advance(1u8).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_pattern_that_outgrows_the_budget_stops_at_a_whole_generation() {
    let pattern = soup(16, 16, "B2/S", 5);
    for engine in ["hashlife", "auto"] {
        let mut universe = start(&pattern, engine, &Options::default().with_memory(128 << 10));
        assert_eq!(universe.advance(1u64 << 40).unwrap_err().kind(), ErrorKind::OutOfMemory);
        assert!(*universe.generation() > 50u8.into(), "{universe:?}");
        assert_agrees_with_tiles(&mut universe, &pattern);
    }
    let too_large =
        Universe::with_engine(&soup(2000, 2000, "B3/S23", 0), "hashlife", &Options::default().with_memory(128 << 10));
    assert_eq!(too_large.unwrap_err().kind(), ErrorKind::OutOfMemory);
}

/// The glider's jump fills the store before it has any result. The spacefiller's gets on, but far too slowly.
#[test]
fn a_run_that_would_thrash_for_ever_stops_at_a_whole_generation() {
    for (name, power) in [("glider", 1000), ("spacefiller", 100)] {
        let pattern = crate::library::find(name).unwrap();
        let mut universe = start(&pattern, "hashlife", &Options::default().with_memory(64 << 10).with_threads(1));
        let goal = BigUint::from(1u8) << power;
        let error = loop {
            assert!(count(&universe, "collections") < 10 * u64::from(SPAN), "{name} is still thrashing");
            if let Err(error) = universe.advance_toward(&goal, &Control::default().within(Duration::from_millis(20))) {
                break error;
            }
        };
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
        assert!(error.to_string().contains("keeps recomputing"), "{error}");

        let mut roomy = start(&pattern, "hashlife", &Options::default());
        roomy.advance(universe.generation().clone()).unwrap();
        assert_eq!(universe.bounds().unwrap(), roomy.bounds().unwrap());
        universe.set_budget(1 << 30).unwrap();
        for universe in [&mut universe, &mut roomy] {
            universe.advance_toward(&goal, &Control::default()).unwrap();
        }
        assert_eq!(universe.population().unwrap(), roomy.population().unwrap());
    }
}

#[test]
fn a_run_that_thrashes_but_can_end_is_left_to_end() {
    let acorn = crate::library::find("acorn").unwrap();
    let mut universe = start(&acorn, "hashlife", &Options::default().with_memory(64 << 10).with_threads(1));
    universe.advance(1u32 << 20).unwrap();
    assert!(count(&universe, "collections") > 3 * u64::from(SPAN), "{}", count(&universe, "collections"));
    assert_eq!(universe.population().unwrap(), 633u32.into());
}

#[test]
fn auto_stops_too_when_no_other_engine_has_room() {
    let pattern = crate::library::find("spacefiller").unwrap();
    let mut universe = start(&pattern, "auto", &Options::default().with_memory(64 << 10).with_threads(1));
    let error = universe.advance_toward(&(1u128 << 100).into(), &Control::default().within(Duration::from_secs(120)));
    assert!(error.unwrap_err().to_string().contains("keeps recomputing"));
}

#[test]
fn auto_carries_on_in_an_engine_that_has_room() {
    let pulsar = crate::library::find("pulsar").unwrap();
    let mut universe = start(&pulsar, "auto", &Options::default().with_memory(64 << 10).with_threads(1));
    let goal = BigUint::from(1u8) << 1000;
    let mut has_jumped = false;
    while !(has_jumped && universe.stats().choice == Some("tiles")) {
        universe.advance_toward(&goal, &Control::default().within(Duration::from_millis(2))).unwrap();
        has_jumped |= universe.generation().bits() > 32;
    }
    let phase = u64::try_from(universe.generation() % 3u8).unwrap();
    assert_same_cells(&universe.pattern().unwrap().cells, &reference(&pulsar, phase).cells, "after the change");
}

#[test]
fn marks_tell_remembered_nodes_from_computed_ones() {
    let acorn = picture(".o..... ...o... oo..ooo").moved(&Point::new(990, 30));
    let pattern = Pattern::from(crate::pattern::Cells::from(
        picture("oo oo").moved(&Point::new(30, 30)).blended(&acorn, Blend::Or).tree_at(&Point::default()),
    ));
    let mut universe = start(&pattern, "hashlife", &Options::default());
    let request = overlay_request();
    for expected in [[MarkKind::Miss, MarkKind::Miss], [MarkKind::Hit, MarkKind::Miss]] {
        universe.advance(1u8).unwrap();
        let marks: Vec<_> =
            universe.view(&request).unwrap().marks.iter().map(|mark| (mark.edges[0], mark.kind)).collect();
        assert_eq!(marks, [(0.0, expected[0]), (960.0, expected[1])]);
    }
}

#[test]
fn a_pattern_that_fits_only_by_itself_can_replace_another() {
    let [first, second] = [1, 2].map(|seed| soup(640, 640, "B3/S23", seed));
    let mut universe = start(&first, "hashlife", &Options::default().with_memory(128 << 10));
    universe.load(&second).unwrap();
    assert_same_cells(&universe.pattern().unwrap().cells, &second.cells, "loaded");
}
