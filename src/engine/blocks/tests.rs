use num_bigint::BigUint;

use crate::base::error::ErrorKind;
use crate::base::geometry::Point;
use crate::base::random::Random;
use crate::engine::conformance::{stopped, view_about};
use crate::engine::fast_tests::{check, count, every_path, start};
use crate::engine::{Options, Universe};
use crate::pattern::{Blend, Cells, Pattern, StateTree};
use crate::rule::{Family, Rule, RuleSources, SuppliedRule};
use crate::testing::{assert_same_cells, cell_states, picture, reference, rule, soup, state_soup};
use crate::view::MarkKind;

const SUMS: &str = "running-sums";
const DIAGRAM: &str = "diagram";
const BOSCO: &str = "R5,C0,M1,S34..58,B34..45,NM";
const SHAPES: &str = "MNC2H+X*#BDA3LG";

/// Checks every path, on one thread and on several, and that the pattern was still alive to be checked.
#[track_caller]
fn check_alive(pattern: &Pattern, engine: &str, steps: &[u64]) {
    check(pattern, engine, &every_path(&[1, 3]), steps);
    let mut universe = start(pattern, engine, &Options::default());
    universe.advance(steps.iter().sum::<u64>() - 1).unwrap();
    assert!(universe.bounds().unwrap().is_some(), "{} died out", pattern.rule);
}

/// A list of about half of the counts in `1..=largest`, in runs of up to `longest_run`.
fn random_counts(random: &mut Random, largest: u64, longest_run: u64) -> String {
    let mut runs = Vec::new();
    let mut first = 1;
    while first <= largest {
        let last = largest.min(first + random.below(longest_run));
        runs.push(format!("{first}-{last}"));
        first = last + 2 + random.below(longest_run);
    }
    runs.join(",")
}

/// A rule that tells many sums apart, so that a wrong sum shows.
fn lively_rule(random: &mut Random, range: u32, states: u16, neighborhood: &str, runs: u64) -> String {
    let text = |survival: &str, birth: &str| format!("R{range},C{states},S{survival},B{birth},N{neighborhood}");
    let parsed = rule(&text("", ""));
    let Family::Range(counts) = parsed.family() else { unreachable!() };
    let reach = parsed.reach() as i32;
    let weights = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| counts.weight(x, y).max(0) as u64));
    let largest = weights.sum::<u64>() * (0..states).map(|state| counts.value(state as u8) as u64).max().unwrap();
    let longest_run = (largest / runs).max(1);
    text(&random_counts(random, largest, longest_run), &random_counts(random, largest, longest_run))
}

fn hex_digits(random: &mut Random, count: usize) -> String {
    (0..count).map(|_| format!("{:X}", random.below(16))).collect()
}

#[test]
fn every_shape_matches_the_reference_across_seams() {
    let mut random = Random::new(1);
    for shape in SHAPES.chars() {
        // Small shapes are summed cell by cell, and larger ones from running totals, in wider words.
        for (range, states, width) in [(1, 2, 140), (3, 4, 70), (if "+X*#A3B".contains(shape) { 20 } else { 9 }, 2, 12)]
        {
            let text = lively_rule(&mut random, range, states, &shape.to_string(), 12);
            check_alive(&state_soup(width, 11, &text, range.into()), SUMS, &[1, 1]);
        }
    }
}

#[test]
fn custom_and_weighted_shapes_match_the_reference() {
    let mut random = Random::new(2);
    let neighborhoods = [
        (2, 2, format!("@{}", hex_digits(&mut random, 6))),
        (4, 3, format!("@{}L", hex_digits(&mut random, 20))),
        (1, 3, "W393952344".to_owned()),
        (1, 3, "W111111111,012".to_owned()),
        (1, 4, "W121202121,0F31H".to_owned()),
        (3, 2, format!("W{}L", hex_digits(&mut random, 49))),
        (2, 5, format!("W{}", hex_digits(&mut random, 50))),
        (3, 3, format!("W{},0F7", hex_digits(&mut random, 98))),
        // Empty space has a sum of its own here, which may give birth.
        (1, 2, "W121202121,21".to_owned()),
        (2, 2, format!("W{},25", hex_digits(&mut random, 25))),
    ];
    for (range, states, neighborhood) in neighborhoods {
        for runs in [6, 400] {
            let text = lively_rule(&mut random, range, states, &neighborhood, runs);
            check_alive(&state_soup(70, 15, &text, runs), SUMS, &[1, 2]);
        }
    }
}

#[test]
fn the_square_matches_the_reference_where_its_words_are_just_wide_enough() {
    // A solid square has the largest sum.
    let solid: Cells = (0..20 * 20).map(|n| (n % 20 - 7, n / 20 - 9)).collect();
    for text in ["R7,C0,M1,S225..225,B30..224,NM", "R8,C0,M1,S33..33,B1..20,NM", "R8,C0,S280-288,B", "R7,C3,S,B15"] {
        check_alive(&Pattern::from(solid.clone()).with_rule(rule(text)), SUMS, &[1, 1]);
    }
    // On the smallest torus a cell sees the whole grid, and one row and column twice.
    for range in [127u32, 128] {
        let side = 2 * range;
        let largest = (side + 1).pow(2);
        let torus = rule(&format!("R{range},C0,M1,S{largest}..{largest},B1..1,NM:T{side}"));
        let full = Pattern::from(Cells::filled(&torus.grid().unwrap().rect())).with_rule(torus);
        for options in every_path(&[1]) {
            let mut universe = start(&full, SUMS, &options);
            universe.advance(3u8).unwrap();
            assert_eq!(universe.population().unwrap(), BigUint::from(side * side));
        }
    }
}

#[test]
fn long_ranges_match_the_reference() {
    let few_cells: Cells = [(0, 0), (-3, 40), (57, -21)].into_iter().collect();
    for text in ["R130,C0,S2,B3", "R190,C3,S1-2,B3,NN", "R40,C0,S1,B3,NC", "R30,C0,S1,B3,NL", "R500,C0,S1,B2,N*"] {
        check_alive(&Pattern::from(few_cells.clone()).with_rule(rule(text)), SUMS, &[1]);
    }
}

#[test]
fn a_lone_cell_fills_its_whole_square_at_range_500() {
    let mut universe = start(&Pattern::from(picture("o")).with_rule(rule("R500,C0,S,B1")), SUMS, &Options::default());
    universe.advance(1u8).unwrap();
    assert_eq!(universe.population().unwrap(), BigUint::from(1001u32 * 1001 - 1));
}

#[test]
fn range_rules_match_the_reference_on_grids() {
    let mut random = Random::new(3);
    let grids = [("T6,6", 6, 6), ("T7,9", 7, 9), ("P6,7", 6, 7), ("T131,20", 131, 20), ("P21,70", 21, 70)];
    for shape in ["M", "N", "L", "G"] {
        for (grid, width, height) in grids {
            let text = format!("{}:{grid}", lively_rule(&mut random, 3, 2, shape, 20));
            check_alive(&soup(width, height, &text, width), SUMS, &[1, 3]);
        }
    }
}

#[test]
fn a_soup_crosses_the_corner_of_the_largest_torus() {
    for (text, engine) in [("R2,C3,S4-9,B4-6", SUMS), ("345/2/4", DIAGRAM)] {
        let pattern = state_soup(12, 12, &format!("{text}:T2000000000"), 1);
        let corner = Point::new(1_000_000_000 - 6, -1_000_000_000 + 6);
        check_alive(&Pattern { cells: pattern.cells.tree.shifted(&corner).into(), ..pattern }, engine, &[1, 9]);
    }
}

#[test]
fn birth_in_empty_space_starts_from_either_generation() {
    for text in
        ["R2,C0,S2-3,6-7,9,11,B0-2,5-6,13", "R2,C0,S2,5-7,24,B0-2,8-9", "R3,C0,S5-9,14-20,B0-4,9,12-19,NN:P20,70"]
    {
        for generation in [0u8, 7] {
            check_alive(&Pattern { generation: generation.into(), ..soup(14, 14, text, 4) }, SUMS, &[1, 2, 5]);
        }
    }
}

#[test]
fn a_soup_that_thins_out_matches_the_reference() {
    check_alive(&soup(90, 70, "R2,C0,M1,S7..12,B8..9,NM", 5), SUMS, &[1, 30, 60]);
    check_alive(&soup(90, 70, "LifeHistory", 5), DIAGRAM, &[1, 30, 60]);
}

#[test]
fn diagrams_match_the_reference_on_every_grid() {
    let filled = |grid_name: &str| {
        let text = format!("1345/2/4:{grid_name}");
        let grid = rule(&text).grid().unwrap();
        state_soup(grid.width.into(), grid.height.into(), &text, 6)
    };
    for name in "T1,1 T2,3 K2*,2 K2*+1,1 C2,2 S2 T2+1,2 K4*+1,3 S3".split(' ') {
        check(&filled(name), DIAGRAM, &every_path(&[1]), &[1, 1, 3]);
    }
    for name in "T70,9 P70,9 T70+3,9 T9,70-31 T128+64,5 K70*,9 K70*+1,9 K9,70*+1 C70,9 C9,70 S67".split(' ') {
        check_alive(&filled(name), DIAGRAM, &[1, 2, 9]);
    }
    for text in ["/2/3:T0,11", "/2/3:P11,0"] {
        check_alive(&state_soup(11, 11, text, 7), DIAGRAM, &[1, 70]);
    }
}

#[test]
fn a_small_pattern_wakes_the_far_side_of_each_join() {
    for name in ["T150+40,140", "K150*+1,140", "K150,140*", "C150,140", "S140"] {
        let moving = rule(&format!("/2/3:{name}"));
        let area = moving.grid().unwrap().area();
        let northward = picture("AA BB").moved(&Point::new(area.left + 9, area.top + 2));
        let eastward = picture("BA BA").moved(&Point::new(area.right - 4, area.bottom - 30));
        let cells = northward.blended(&eastward, Blend::Or).tree_at(&Point::default());
        check_alive(&Pattern::from(Cells::from(cells)).with_rule(moving), DIAGRAM, &[3, 8]);
    }
}

/// Empty space turns to 1, 2 and back to 0, unless a 2 lies to the north.
fn filling_rule(grid: &str) -> Rule {
    let text = "@RULE Filling\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n\
                var a={0,1,2}\nvar b=a\nvar c=a\nvar d=a\n0,2,b,c,d,2\n0,a,b,c,d,1\n1,a,b,c,d,2\n2,a,b,c,d,0\n";
    let supplied = vec![SuppliedRule { name: "Filling".into(), text: text.into(), first_line: 1 }];
    Rule::parse_in(&format!("Filling:{grid}"), &RuleSources { supplied, ..RuleSources::default() }).unwrap()
}

#[test]
fn a_table_may_fill_empty_space_on_a_grid() {
    for grid in ["P150,70", "T70,150", "K70*,9"] {
        for cells in [Cells::default(), picture("B.A .B.")] {
            check_alive(&Pattern::from(cells).with_rule(filling_rule(grid)), DIAGRAM, &[1, 1, 1, 5]);
        }
    }
    let huge = Pattern::default().with_rule(filling_rule("T2000000000"));
    let refusal = Universe::with_engine(&huge, DIAGRAM, &Options::default()).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::OutOfMemory);
}

#[test]
fn ash_sleeps_and_keeps_its_phase_over_any_number_of_generations() {
    let ash = picture("ooo").blended(&picture("oo oo").moved(&Point::new(500, 63)), Blend::Or);
    for (text, engine) in [("1,3,3,3,4", SUMS), ("LifeHistory", DIAGRAM)] {
        let pattern = Pattern::from(ash.clone()).with_rule(rule(text));
        let mut universe = start(&pattern, engine, &Options::default());
        universe.advance((BigUint::from(1u8) << 200) + 1u8).unwrap();
        assert_same_cells(&universe.pattern().unwrap().cells, &reference(&pattern, 5).cells, text);
        assert_eq!(count(&universe, "awake"), 0);
        universe.advance(1u8).unwrap();
        assert_same_cells(&universe.pattern().unwrap().cells, &reference(&pattern, 6).cells, text);
    }
}

#[test]
fn a_glider_leaves_no_blocks_behind_and_is_all_that_is_awake() {
    let cells = picture(".o. ..o ooo").blended(&picture("oo oo").moved(&Point::new(-100, 10)), Blend::Or);
    let mut universe = start(&Pattern::from(cells).with_rule(rule("1,3,3,3,4")), SUMS, &Options::default());
    universe.advance(40u8).unwrap();
    let marks = universe.view(&view_about(&Point::default(), 0)).unwrap().marks;
    let marked = |kind| marks.iter().filter(|mark| mark.kind == kind).count();
    assert!(marked(MarkKind::Awake) == 1 && marked(MarkKind::Asleep) >= 1, "{marks:?}");

    universe.advance(20_000u32).unwrap();
    assert!(count(&universe, "blocks") < 20, "{}", count(&universe, "blocks"));
}

#[test]
fn a_long_generation_can_be_stopped_and_resumed_on_any_number_of_threads() {
    let life = soup(1400, 1400, "B3/S23", 8);
    let mut exact = start(&life, "tiles", &Options::default());
    exact.advance(2u8).unwrap();
    let expected = exact.pattern().unwrap().cells;
    for (text, engine) in [("R1,C0,S2-3,B3,N@FF", SUMS), ("R1,C0,S4,6,B6,NW222202222", SUMS), ("LifeHistory", DIAGRAM)]
    {
        for threads in [1, 2] {
            let pattern = life.clone().with_rule(rule(text));
            let mut universe = start(&pattern, engine, &Options::default().with_threads(threads));
            universe.advance_toward(&2u8.into(), &stopped()).unwrap();
            assert_eq!(*universe.generation(), BigUint::ZERO, "{text}");
            assert_same_cells(&universe.pattern().unwrap().cells, &life.cells, text);
            while *universe.generation() < 2u8.into() {
                universe.advance_toward(&2u8.into(), &stopped()).unwrap();
            }
            let live = universe.pattern().unwrap().cells.tree_at(&Point::default()).odd_states();
            assert_same_cells(&StateTree::from(live).into(), &expected, text);
        }
    }
}

#[test]
fn memory_runs_out_at_a_whole_generation_and_a_larger_budget_carries_on() {
    for (text, engine) in [("R3,C3,S,B1,N+", SUMS), ("/1/3V", DIAGRAM)] {
        let pattern = Pattern::from(picture("o")).with_rule(rule(text));
        let budget = 128 << 10;
        let mut universe = start(&pattern, engine, &Options::default().with_memory(budget));
        assert_eq!(universe.advance(1000u32).unwrap_err().kind(), ErrorKind::OutOfMemory, "{text}");
        assert!(universe.memory() <= budget);
        let expected = reference(&pattern, u64::try_from(universe.generation()).unwrap());
        assert!(cell_states(&expected.cells).len() > 100, "{text}");
        assert_same_cells(&universe.pattern().unwrap().cells, &expected.cells, text);

        universe.set_budget(1 << 30).unwrap();
        universe.advance(3u8).unwrap();
        assert_same_cells(&universe.pattern().unwrap().cells, &reference(&expected, 3).cells, text);
    }
}

#[test]
fn a_lower_budget_takes_back_the_blocks_of_cells_that_have_died() {
    let lone_cells: Cells = (0..400).map(|n| (n % 20 * 100, n / 20 * 100)).collect();
    let mut universe = start(&Pattern::from(lone_cells).with_rule(rule(BOSCO)), SUMS, &Options::default());
    universe.advance(5u8).unwrap();
    let lowered = universe.memory() / 10;
    universe.set_budget(lowered).unwrap();
    assert!(universe.memory() <= lowered);
}
