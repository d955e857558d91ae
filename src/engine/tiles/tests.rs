use num_bigint::BigUint;

use super::field::TileDepth;
use super::memo;
use crate::base::error::ErrorKind;
use crate::base::geometry::{Point, Rect};
use crate::engine::conformance::stopped;
use crate::engine::fast_tests::{check, count, every_path, start};
use crate::engine::kind::LeafCost;
use crate::engine::{Options, Universe};
use crate::pattern::{Blend, Cells, Pattern, StateTree, Tree};
use crate::testing::{assert_same_cells, cell_states, picture, reference, rule, soup, state_soup};

const TILE_BYTES: u64 = TileDepth::ONE_PLANE.tile_bytes();

#[test]
fn soups_follow_the_reference_with_mixed_steps() {
    for seed in 0..3 {
        check(&soup(70, 60, "B3/S23", seed), "tiles", &every_path(&[1]), &[1, 8, 3, 64, 2, 4, 7, 1, 1, 160, 5, 16]);
    }
}

#[test]
fn every_thread_count_follows_the_reference() {
    // Small soups on the corners of enough tiles for the rounds to be parallel.
    let corners = (-9..9).flat_map(|column| (-9..9).map(move |row| (column * 48 - 3, row * 48 - 3)));
    let cells = corners.zip(0..).flat_map(|((left, top), seed)| {
        let cells: Vec<_> = Tree::soup(6, 6, 0.5, seed).unwrap().cells().unwrap().collect();
        cells.into_iter().map(move |(x, y)| (left + x, top + y))
    });
    check(&Cells::from_iter(cells).into(), "tiles", &every_path(&[1, 2, 3, 8]), &[8, 24, 3, 17]);
}

#[test]
fn oscillators_asleep_at_a_seam_wake_for_another_stride() {
    for offset in 44..50 {
        let blinkers = picture("ooo").blended(&picture("o o o").moved(&Point::new(-47, 9)), Blend::Or);
        let pattern = Cells::from(blinkers.tree_at(&Point::new(-offset, -offset))).into();
        check(&pattern, "tiles", &[Options::default()], &[64, 1, 64, 3, 2, 2, 6, 5, 5, 80]);
    }
}

#[test]
fn settled_tiles_sleep_and_empty_ones_are_freed() {
    let mut blinker = start(&picture("ooo").into(), "tiles", &Options::default());
    blinker.advance((BigUint::from(1u8) << 100) + 1u8).unwrap();
    assert_eq!(blinker.bounds().unwrap(), Some(Rect::new(1, -1, 1, 3)));
    blinker.advance(16u8).unwrap();
    assert_eq!(count(&blinker, "awake"), 0);

    let mut glider = start(&picture(".o. ..o ooo").into(), "tiles", &Options::default());
    glider.advance(100_000u32).unwrap();
    assert!(count(&glider, "tiles") < 40, "{} tiles", count(&glider, "tiles"));
}

#[test]
fn running_out_of_memory_leaves_a_whole_generation() {
    let pattern = soup(30, 30, "B2/S", 1);
    let mut universe = start(&pattern, "tiles", &Options::default().with_memory(9 * TILE_BYTES));
    for _ in 0..2 {
        assert_eq!(universe.advance(1000u32).unwrap_err().kind(), ErrorKind::OutOfMemory);
        let expected = reference(&pattern, universe.generation().try_into().unwrap());
        assert_same_cells(&universe.pattern().unwrap().cells, &expected.cells, "out of memory");
    }
    let huge = Pattern::from(Cells::filled(&Rect::new(0, 0, 1 << 20, 1 << 20)));
    assert!(Universe::with_engine(&huge, "tiles", &Options::default()).unwrap_err().to_string().contains("hashlife"));
}

#[test]
fn a_run_that_reaches_its_end_does_not_fail_for_want_of_the_next_round() {
    let pattern = soup(30, 30, "B2/S", 1);
    let options = Options::default().with_memory(9 * TILE_BYTES);
    let mut universe = start(&pattern, "tiles", &options);
    universe.advance(1000u32).unwrap_err();
    assert!(*universe.generation() > BigUint::ZERO);
    start(&pattern, "tiles", &options).advance(universe.generation().clone()).unwrap();
}

/// Pulsars on the seams, so that no tile sleeps and every window recurs.
fn pulsars() -> Cells {
    let pulsar = crate::library::find("pulsar").unwrap().cells;
    let places = (0..16).map(|index| Point::new(index % 4 * 48 + 41, index / 4 * 48 + 43));
    let field = places.fold(Cells::default(), |field, place| field.blended(&pulsar.moved(&place), Blend::Or));
    field.tree_at(&Point::default()).into()
}

#[test]
fn recalled_windows_follow_the_reference() {
    for rule in ["B3/S23", "B38/S238", "B37e/S23"] {
        let pattern = Pattern { rule: rule.parse().unwrap(), ..pulsars().into() };
        assert_same_cells(&reference(&pattern, 3).cells, &pattern.cells, rule);
        for options in every_path(&[1]) {
            let mut universe = start(&pattern, "tiles", &options);
            universe.advance(3 * 2000 + 1u32).unwrap();
            assert!(universe.stats().memory > memo::BYTES, "the memo was never asked");
            assert_same_cells(&universe.pattern().unwrap().cells, &reference(&pattern, 1).cells, rule);
        }
    }
}

#[test]
fn the_memo_tells_odd_generations_from_even_ones() {
    let pattern = soup(200, 200, "B03/S23", 1);
    let start_in = |bytes| start(&pattern, "tiles", &Options::default().with_threads(1).with_memory(bytes));
    let mut with_memo = start_in(1 << 30);
    let mut without = start_in(4 << 20);
    for step in [1201u32, 401, 401] {
        with_memo.advance(step).unwrap();
        without.advance(step).unwrap();
        assert_same_cells(&with_memo.pattern().unwrap().cells, &without.pattern().unwrap().cells, "B0");
    }
    assert_eq!(with_memo.memory(), without.memory() + memo::BYTES);
}

#[test]
fn the_memo_goes_with_a_small_budget_and_comes_back_with_a_large_one() {
    let mut universe = start(&pulsars().into(), "tiles", &Options::default().with_threads(1));
    for (budget, has_memo) in [(1 << 30, true), (memo::BYTES, false), (1 << 30, true)] {
        universe.set_budget(budget).unwrap();
        assert!(universe.memory() <= budget);
        universe.advance(6000u32).unwrap();
        assert_eq!(universe.memory() > memo::BYTES, has_memo, "in {budget} bytes");
        assert_same_cells(&universe.pattern().unwrap().cells, &pulsars(), "pulsars");
    }
}

#[test]
fn the_declared_cost_of_a_leaf_is_its_share_of_a_tile() {
    assert_eq!(super::KIND.capabilities.leaf_cost, LeafCost::Bytes(TILE_BYTES / 9));
}

/// Small soups of every state, on the corners of enough tiles for the rounds to be parallel.
fn soups_on_corners(rule_text: &str) -> Pattern {
    let mut cells = Vec::new();
    for index in 0..15 * 15 {
        let soup = cell_states(&state_soup(5, 5, rule_text, index as u64).cells);
        cells.extend(soup.into_iter().map(|((x, y), state)| (x + index % 15 * 48 - 336, y + index / 15 * 48, state)));
    }
    Pattern { cells: StateTree::from_iter(cells).into(), rule: rule(rule_text), ..Pattern::default() }
}

#[test]
fn threads_share_tiles_of_several_planes() {
    for rule in ["345/2/4", "LifeHistory", "LifeSuper", "LifeInvestigator"] {
        check(&soups_on_corners(rule), "tiles", &every_path(&[1, 3]), &[8, 11]);
    }
    // A trail has no rims, so the arrays are divided at different places.
    let trails = soups_on_corners("23/3/4");
    check(&Pattern { rule: rule("LifeHistory"), ..trails }, "tiles", &every_path(&[1, 3]), &[8, 11]);
}

#[test]
fn a_stopped_run_on_planes_shows_a_whole_generation() {
    let pattern = soups_on_corners("23/3/5");
    for options in every_path(&[1, 2]) {
        let mut universe = start(&pattern, "tiles", &options);
        universe.advance_toward(&1000u32.into(), &stopped()).unwrap();
        let reached = u64::try_from(universe.generation()).unwrap();
        assert!((1..100).contains(&reached), "stopped at {reached}");
        universe.advance(3u8).unwrap();
        assert_same_cells(&universe.pattern().unwrap().cells, &reference(&pattern, reached + 3).cells, "stopped");
    }
}

#[test]
fn tiles_of_several_planes_keep_to_the_budget_and_go_on_when_it_is_raised() {
    for rule in ["/2/3", "B2/SHistory", "B12/S1Super"] {
        let pattern = soup(30, 30, rule, 1);
        let budget = start(&pattern, "tiles", &Options::default()).memory() * 9 / 4;
        let mut universe = start(&pattern, "tiles", &Options::default().with_memory(budget));
        assert_eq!(universe.advance(1000u32).unwrap_err().kind(), ErrorKind::OutOfMemory);
        assert!(universe.memory() <= budget);
        let expected = reference(&pattern, universe.generation().try_into().unwrap());
        assert_same_cells(&universe.pattern().unwrap().cells, &expected.cells, rule);

        universe.set_budget(1 << 20).unwrap();
        universe.advance(9u8).unwrap();
        assert_same_cells(&universe.pattern().unwrap().cells, &reference(&expected, 9).cells, rule);
    }
}

#[test]
fn trails_and_marks_sleep_and_dying_cells_do_not() {
    for (rule_text, rows) in [("LifeHistory", "CAE...F"), ("LifeSuper", "IMA...X"), ("LifeInvestigator", "ooo...J")] {
        let pattern = Pattern { rule: rule(rule_text), ..picture(rows).into() };
        let mut universe = start(&pattern, "tiles", &Options::default());
        universe.advance((BigUint::from(1u8) << 100) + 1u8).unwrap();
        assert_same_cells(&universe.pattern().unwrap().cells, &reference(&pattern, 17).cells, rule_text);
    }
    let mut dying = start(&Pattern { rule: rule("/2/100"), ..picture("B").into() }, "tiles", &Options::default());
    dying.advance(96u8).unwrap();
    assert_eq!(dying.pattern().unwrap().state(0, 0), 98);
    dying.advance(32u8).unwrap();
    assert_eq!(count(&dying, "tiles"), 0);
}

#[test]
fn recalled_windows_of_several_planes_follow_the_reference() {
    // The live cells are the same in every tile, so only the other planes tell the windows apart.
    let marks = (0..16).map(|index| (index % 4 * 48 + 20, index / 4 * 48 + 20, [2, 4, 6, 10][index as usize % 4]));
    for rule_text in ["LifeHistory", "LifeSuper", "LifeInvestigator"] {
        let marks = StateTree::from_iter(marks.clone().filter(|&(_, _, state)| state < rule(rule_text).states() as u8));
        let pattern = Pattern { rule: rule(rule_text), ..pulsars().blended(&marks.into(), Blend::Or).into() };
        let expected = reference(&pattern, 6 + 1);
        for options in every_path(&[1]) {
            let mut universe = start(&pattern, "tiles", &options);
            universe.advance(6 * 400 + 1u32).unwrap();
            assert!(universe.stats().memory > memo::BYTES, "the memo was never asked");
            assert_same_cells(&universe.pattern().unwrap().cells, &expected.cells, rule_text);
        }
    }
}

#[test]
fn the_memo_changes_nothing_in_a_long_run_of_generations() {
    for rule in ["/2/3", "345/2/4", "345/26/5"] {
        let start_in =
            |bytes| start(&soup(40, 40, rule, 1), "tiles", &Options::default().with_threads(1).with_memory(bytes));
        let mut universes = [start_in(1 << 30), start_in(7 << 20)];
        for universe in &mut universes {
            universe.advance(803u32).unwrap();
        }
        let [with_memo, without] = &mut universes;
        assert_eq!(with_memo.memory(), without.memory() + memo::BYTES, "{rule}");
        assert_same_cells(&with_memo.pattern().unwrap().cells, &without.pattern().unwrap().cells, rule);
    }
}
