use crate::base::error::ErrorKind;
use crate::base::geometry::Point;
use crate::base::random::Random;
use crate::engine::fast_tests::{check, every_path, random_rule};
use crate::engine::{Options, Universe};
use crate::pattern::{Blend, Pattern};
use crate::testing::{picture, soup};

#[test]
fn random_rules_and_grids_follow_the_reference() {
    let mut random = Random::new(3);
    for seed in 0..60 {
        let width = 2 + 2 * random.below(40);
        let height = 1 + random.below(20);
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
        let grid = &grids[seed as usize % grids.len()];
        let width = if grid.starts_with('S') { height } else { width };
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
    assert_eq!(Universe::new(&pattern).unwrap_err().kind(), ErrorKind::OutOfMemory);
}
