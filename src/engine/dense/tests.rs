use num_bigint::BigUint;

use crate::base::error::ErrorKind;
use crate::base::geometry::Point;
use crate::base::random::Random;
use crate::engine::conformance::stopped;
use crate::engine::fast_tests::{STATE_RULES, check, every_path, figure, random_rule, start};
use crate::engine::{Figure, Options, Universe};
use crate::pattern::{Blend, Cells, Pattern};
use crate::testing::{assert_same_cells, picture, reference, rule, soup, state_soup};

/// One of ten kinds of grid, with its width and height.
fn random_grid(random: &mut Random, kind: u64, most_height: u64) -> (String, u64, u64) {
    let width = 2 + 2 * random.below(40);
    let height = 1 + random.below(most_height);
    let grids = [
        format!("P{width},{height}"),
        format!("T{width},{height}"),
        format!("T{width}+1,{height}"),
        format!("T{width},{height}-3"),
        format!("K{width}*,{height}"),
        format!("K{width}*+1,{height}"),
        format!("K{width},{height}*"),
        format!("C{width},{height}"),
        format!("T0,{height}"),
        format!("S{height}"),
    ];
    let grid = grids[kind as usize % grids.len()].clone();
    let width = if grid.starts_with('S') { height } else { width };
    (grid, width, height)
}

#[test]
fn random_rules_and_grids_follow_the_reference() {
    let mut random = Random::new(3);
    for seed in 0..60 {
        let (grid, width, height) = random_grid(&mut random, seed, 20);
        let pattern = soup(width, height, &format!("{}:{grid}", random_rule(&mut random)), seed);
        check(&pattern, "dense", &every_path(&[1]), &[1, 2, 9]);
    }
}

#[test]
fn rows_that_end_at_a_word_or_a_vector_wrap() {
    for width in [1, 63, 64, 65, 511, 512, 513] {
        check(&soup(width, 9, &format!("B3/S23:T{width},9"), width), "dense", &every_path(&[1]), &[1, 6]);
    }
}

#[test]
fn a_glider_crosses_large_grids_that_are_held_in_part() {
    let grids =
        ["T0,300", "T700,0", "T2000000000,400", "P900,600", "T800+9,600", "K600,900*", "K600*,900", "C900,700", "S600"];
    for grid in grids {
        let pattern = Pattern::from(picture(".o. ..o ooo")).with_rule(format!("B3/S23:{grid}").parse().unwrap());
        check(&pattern, "dense", &[Options::default()], &[700, 1101]);
    }
}

#[test]
fn threads_share_a_large_grid() {
    let mut pattern = soup(20, 1500, "B3/S23:T1500,1500", 1);
    pattern.cells = pattern.cells.moved(&Point::new(-740, 0)).blended(&soup(1500, 4, "B3/S23", 2).cells, Blend::Or);
    check(&pattern, "dense", &[2, 3].map(|threads| Options::default().with_threads(threads)), &[1, 4]);
}

#[test]
fn a_grid_past_the_budget_is_refused() {
    let corners = picture("o").moved(&Point::new(-999_999_999, -999_999_999)).blended(&picture("o"), Blend::Or);
    let pattern = Pattern::from(corners).with_rule("B3/S23:T2000000000".parse().unwrap());
    assert_eq!(
        Universe::with_engine(&pattern, "dense", &Options::default()).unwrap_err().kind(),
        ErrorKind::OutOfMemory
    );
}

#[test]
fn every_grid_joins_all_the_planes_that_matter() {
    let mut random = Random::new(4);
    for (seed, rule) in (0..110).zip(STATE_RULES.iter().cycle()) {
        let (grid, width, height) = random_grid(&mut random, seed + seed / 22, 40);
        check(&state_soup(width, height, &format!("{rule}:{grid}"), seed), "dense", &every_path(&[1]), &[1, 2, 5]);
    }
}

#[test]
fn patches_meet_at_every_seam() {
    for (width, height) in [(511, 3), (512, 2), (513, 1), (1030, 4), (3, 31), (2, 32), (1, 33), (4, 65), (520, 34)] {
        for rule in ["345/2/4", "B25/S234Super"] {
            let pattern = state_soup(width, height, &format!("{rule}:T{width},{height}"), width);
            check(&pattern, "dense", &every_path(&[1]), &[1, 3]);
        }
    }
}

/// A glider flying each way.
fn gliders() -> Cells {
    let places = [(".o. ..o ooo", 9, 0), ("ooo o.. .o.", -20, -9), (".o. o.. ooo", -30, 14), ("ooo ..o .o.", 21, -17)];
    let add =
        |all: Cells, (rows, x, y): (&str, i64, i64)| all.blended(&picture(rows).moved(&Point::new(x, y)), Blend::Or);
    places.into_iter().fold(Cells::default(), add)
}

#[test]
fn ships_wake_sleeping_patches_across_seams_and_joins() {
    let grids =
        ["T1100,70", "T600+250,70", "T540,100-40", "K1100*,70", "K530,100*", "C530,70", "S140", "P530,90", "T0,70"];
    for grid in grids {
        let area = rule(&format!("B3/S23:{grid}")).grid().unwrap().area();
        // Near the right edge, which on most of these is just past a seam.
        let cells = gliders().moved(&Point::new(area.right.min(1000) - 45, 0));
        let pattern = Pattern { rule: rule(&format!("LifeHistory:{grid}")), ..cells.into() };
        check(&pattern, "dense", &[Options::default()], &[150, 151]);
    }
    // These fly at the speed of light, and so along the margin of a board that is held in part.
    for (grid, rows) in [("T1100,100", "BA BA"), ("K600,900*", "AB AB"), ("S600", "AA BB"), ("C700,600", "BB AA")] {
        let pattern = Pattern { rule: rule(&format!("/2/3:{grid}")), ..picture(rows).into() };
        check(&pattern, "dense", &[Options::default()], &[700, 801]);
    }
}

#[test]
fn a_settled_grid_sleeps_through_any_number_of_generations() {
    let pattern = Pattern { rule: rule("LifeHistory:T200,200"), ..picture("CAE").into() };
    let mut universe = start(&pattern, "dense", &Options::default());
    for (generations, like) in [((BigUint::from(1u8) << 100) + 1u8, 5), (2u8.into(), 5), (7u8.into(), 6)] {
        universe.advance(generations).unwrap();
        assert_same_cells(&universe.pattern().unwrap().cells, &reference(&pattern, like).cells, "a blinker");
    }
    assert_eq!(figure(&universe, "asleep"), Figure::Share(1.0));
}

#[test]
fn threads_share_patches_and_stop_at_a_whole_generation() {
    let column = state_soup(6, 1200, "345/2/4:T1100,1200", 1);
    let row = state_soup(1100, 3, "345/2/4", 2).cells;
    let pattern = Pattern { cells: column.cells.blended(&row, Blend::Or), ..column };
    check(&pattern, "dense", &every_path(&[1, 3]), &[1, 6]);

    let mut universe = start(&pattern, "dense", &Options::default().with_threads(2));
    universe.advance_toward(&1000u32.into(), &stopped()).unwrap();
    let reached = u64::try_from(universe.generation()).unwrap();
    assert!((1..10).contains(&reached), "stopped at {reached}");
    assert_same_cells(&universe.pattern().unwrap().cells, &reference(&pattern, reached).cells, "stopped");
}

#[test]
fn a_growing_board_of_several_planes_keeps_to_the_budget() {
    let pattern = Pattern { rule: rule("/2/3:T0,9000"), ..picture("AB..BA AB..BA").into() };
    let budget = 3 * start(&pattern, "dense", &Options::default()).memory();
    let mut universe = start(&pattern, "dense", &Options::default().with_memory(budget));
    assert_eq!(universe.advance(10_000u32).unwrap_err().kind(), ErrorKind::OutOfMemory);
    assert!(universe.memory() <= budget);
    universe.set_budget(1 << 30).unwrap();
    universe.advance(5u8).unwrap();
    let expected = reference(&pattern, universe.generation().try_into().unwrap());
    assert_same_cells(&universe.pattern().unwrap().cells, &expected.cells, "out of memory");
}
