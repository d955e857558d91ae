use num_bigint::BigUint;

use super::field::tile_bytes;
use crate::base::error::ErrorKind;
use crate::base::geometry::{Point, Rect};
use crate::base::random::Random;
use crate::engine::conformance::stopped;
use crate::engine::fast_tests::{check, count, every_path, figure, start};
use crate::engine::kind::LeafCost;
use crate::engine::{Figure, Options, Universe};
use crate::pattern::{Blend, Cells, Pattern, StateTree, Tree};
use crate::testing::{assert_same_cells, cell_states, picture, reference, rule, soup, state_soup};

const TILE_BYTES: u64 = tile_bytes(1);
/// Too little for the memo.
const SMALL_BUDGET: u64 = 7 << 20;

/// The share of the last round's visits that the memo answered.
fn recalled(universe: &Universe) -> f64 {
    let Figure::Share(share) = figure(universe, "recalled") else { panic!("it is a share") };
    share
}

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

fn on_seams(object: &Cells) -> Cells {
    let places = (0..16).map(|index| Point::new(index % 4 * 48 + 41, index / 4 * 48 + 43));
    let field = places.fold(Cells::default(), |field, place| field.blended(&object.moved(&place), Blend::Or));
    field.tree_at(&Point::default()).into()
}

/// No tile sleeps, and every window recurs.
fn pulsars() -> Cells {
    on_seams(&crate::library::find("pulsar").unwrap().cells)
}

#[test]
fn recalled_windows_follow_the_reference() {
    for rule in ["B3/S23", "B38/S238", "B37e/S23"] {
        let pattern = Pattern { rule: rule.parse().unwrap(), ..pulsars().into() };
        assert_same_cells(&reference(&pattern, 3).cells, &pattern.cells, rule);
        for options in every_path(&[1]) {
            let mut universe = start(&pattern, "tiles", &options);
            universe.advance(3 * 800u32).unwrap();
            assert_eq!(recalled(&universe), 1.0);
            universe.advance(1u8).unwrap();
            assert_same_cells(&universe.pattern().unwrap().cells, &reference(&pattern, 1).cells, rule);
        }
    }
}

/// Holds a run with the memo to one without it, after each of `steps`. Returns the largest share that was recalled.
fn check_memo(pattern: &Pattern, threads: usize, steps: &[u32]) -> f64 {
    let mut with_memo = start(pattern, "tiles", &Options::default().with_threads(threads));
    let mut without = start(pattern, "tiles", &Options::default().with_threads(1).with_memory(SMALL_BUDGET));
    let mut most_recalled = 0.0f64;
    for &step in steps {
        with_memo.advance(step).unwrap();
        without.advance(step).unwrap();
        assert_eq!(recalled(&without), 0.0);
        most_recalled = most_recalled.max(recalled(&with_memo));
        let context = format!("{with_memo:?}");
        assert_same_cells(&with_memo.pattern().unwrap().cells, &without.pattern().unwrap().cells, &context);
    }
    most_recalled
}

#[test]
fn the_memo_serves_a_rule_that_alternates() {
    // Day & Night with every other generation inverted, and one of its oscillators of period 5.
    let cells = on_seams(&crate::format::apgcode::decode("xp5_c7vuuozx1").unwrap());
    let pattern = Pattern { rule: rule("B01245/S0125"), ..cells.into() };
    assert_eq!(check_memo(&pattern, 1, &[2400, 1, 2400, 3, 400]), 1.0);
}

#[test]
fn the_memo_changes_nothing_where_ships_fly_into_chaos() {
    let gun = crate::library::find("gosper-gun").unwrap().cells;
    let guns = (0..40).map(|index| gun.moved(&Point::new(index * 96 - 2000, -150)));
    let cells = guns.fold(soup(4000, 16, "B3/S23", 2).cells, |cells, gun| cells.blended(&gun, Blend::Or));
    for threads in [1, 3] {
        let share = check_memo(&cells.clone().into(), threads, &[600, 5, 200, 200]);
        assert!(share > 0.1, "{share}");
    }
}

#[test]
fn the_memo_goes_with_a_small_budget_and_comes_back_with_a_large_one() {
    let mut universe = start(&pulsars().into(), "tiles", &Options::default().with_threads(1));
    for (budget, share) in [(1 << 30, 1.0), (100 * TILE_BYTES, 0.0), (1 << 30, 1.0)] {
        universe.set_budget(budget).unwrap();
        assert!(universe.memory() <= budget);
        universe.advance(2400u32).unwrap();
        assert_eq!(recalled(&universe), share, "in {budget} bytes");
        assert_same_cells(&universe.pattern().unwrap().cells, &pulsars(), "pulsars");
    }
}

#[test]
fn a_memo_that_fills_its_share_of_the_budget_starts_afresh() {
    // Each soup is there many times, so all its windows recur within a round, but never later.
    let chaos = soup(144, 144, "B34/S34", 1);
    let copies = (0..17).map(|index| chaos.cells.moved(&Point::new(index * 960, 0)));
    let pattern =
        Pattern { cells: copies.fold(Cells::default(), |cells, copy| cells.blended(&copy, Blend::Or)), ..chaos };
    let budget = 9 << 20;
    let mut universe = start(&pattern, "tiles", &Options::default().with_threads(1).with_memory(budget));
    let mut sizes = Vec::new();
    for _ in 0..50 {
        universe.advance(8u8).unwrap();
        sizes.push(universe.memory() - count(&universe, "tiles") * TILE_BYTES);
    }
    assert!(sizes.iter().all(|&bytes| bytes <= budget / 8), "{sizes:?}");
    assert!(sizes.windows(2).any(|pair| pair[1] < pair[0] / 2), "{sizes:?}");
    let mut without = start(&pattern, "tiles", &Options::default().with_memory(SMALL_BUDGET));
    without.advance(400u32).unwrap();
    assert_same_cells(&universe.pattern().unwrap().cells, &without.pattern().unwrap().cells, "twins");
}

#[test]
fn the_declared_cost_of_a_leaf_is_a_little_over_its_share_of_a_tile() {
    let LeafCost::Bytes(each) = super::KIND.capabilities.leaf_cost else { panic!("tiles shares no leaves") };
    assert!((TILE_BYTES..TILE_BYTES * 3 / 2).contains(&(9 * each)));
}

#[test]
fn a_long_round_can_be_stopped_part_way_and_then_finished_or_dropped() {
    let glider = picture(".o. ..o ooo");
    let cells: Vec<_> = glider.tree.occupied().cells().unwrap().collect();
    let places = (0..70 * 70).map(|index| (index % 70 * 48 + 20, index / 70 * 48 + 40));
    let field = places.flat_map(|(left, top)| cells.iter().map(move |(x, y)| (left + x, top + y)));
    let pattern = Pattern::from(Cells::from_iter(field));
    for generations in [4u32, 16] {
        let mut universe = start(&pattern, "tiles", &Options::default().with_threads(1));
        universe.advance_toward(&1000u32.into(), &stopped()).unwrap();
        assert_eq!(*universe.generation(), BigUint::ZERO);
        assert_same_cells(&universe.pattern().unwrap().cells, &pattern.cells, "stopped");
        universe.advance(generations).unwrap();
        let expected = pattern.cells.moved(&Point::new(generations / 4, generations / 4));
        assert_same_cells(&universe.pattern().unwrap().cells, &expected, "resumed");
    }
}

#[test]
fn tori_of_any_size_and_shift_follow_the_reference() {
    let mut random = Random::new(3);
    for seed in 0..24 {
        let [width, height] = [(); 2].map(|()| 8 + random.below(if seed % 2 == 0 { 20 } else { 110 }));
        let shift = random.below(250) as i64 - 125;
        let grid = match seed % 3 {
            0 => format!("T{width},{height}"),
            1 => format!("T{width}{shift:+},{height}"),
            _ => format!("T{width},{height}{shift:+}"),
        };
        let base = ["B3/S23", "B2-a3/S12", "B013/S23", "345/2/4", "LifeHistory"][seed as usize % 5];
        let pattern = state_soup(width, height, &format!("{base}:{grid}"), seed);
        assert_eq!(start(&pattern, "tiles", &Options::default()).engine_label(), "tiles");
        check(&pattern, "tiles", &every_path(&[1]), &[16, 1, 3, 8]);
    }
}

#[test]
fn a_ship_crosses_the_edges_of_a_sleeping_torus() {
    for grid in ["T96,96", "T100,145", "T112+50,96", "T97,150-31", "T0,60", "T200,0"] {
        for ship in [".o. ..o ooo", "ooo o.. .o.", ".o..o o.... o...o oooo."] {
            let pattern = Pattern { rule: rule(&format!("B3/S23:{grid}")), ..picture(ship).into() };
            let mut tiles = start(&pattern, "tiles", &Options::default());
            let mut dense = start(&pattern, "dense", &Options::default());
            for _ in 0..6 {
                tiles.advance(200u8).unwrap();
                dense.advance(200u8).unwrap();
                assert_same_cells(&tiles.pattern().unwrap().cells, &dense.pattern().unwrap().cells, grid);
            }
            assert!(count(&tiles, "awake") <= 9, "{grid}");
        }
    }
}

#[test]
fn threads_share_a_torus() {
    let pattern = soup(800, 700, "B3/S23:T800+3,700", 1);
    let mut dense = start(&pattern, "dense", &Options::default());
    let mut tiles = start(&pattern, "tiles", &Options::default().with_threads(3));
    dense.advance(43u8).unwrap();
    tiles.advance(43u8).unwrap();
    assert_same_cells(&tiles.pattern().unwrap().cells, &dense.pattern().unwrap().cells, "torus");
}

#[test]
fn other_grids_and_a_torus_that_fits_only_when_packed_go_to_dense() {
    for (grid, budget) in [("T7,20", 1 << 30), ("P20", 1 << 30), ("K20*,20", 1 << 30), ("T2000", 3 << 19)] {
        let pattern = soup(6, 6, &format!("B3/S23:{grid}"), 1);
        assert_eq!(start(&pattern, "tiles", &Options::default().with_memory(budget)).engine_label(), "tiles (dense)");
    }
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
    // A trail cannot affect a neighbour.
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
            universe.advance(6 * 400u32).unwrap();
            assert_eq!(recalled(&universe), 1.0);
            universe.advance(1u8).unwrap();
            assert_same_cells(&universe.pattern().unwrap().cells, &expected.cells, rule_text);
        }
    }
}

#[test]
fn the_memo_changes_nothing_in_a_long_run_of_generations() {
    for rule in ["/2/3", "345/2/4", "345/26/5"] {
        assert!(check_memo(&soup(40, 40, rule, 1), 1, &[800, 3]) > 0.0, "{rule}");
    }
}
