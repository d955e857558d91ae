//! Holds every registered engine to the naive reference, and to the contract of [`super::interface::Engine`].

use num_bigint::{BigInt, BigUint};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::registry::{self, ENGINES};
use super::{EngineKind, Options, Universe};
use crate::base::error::ErrorKind;
use crate::base::geometry::{Point, Rect};
use crate::base::random::Random;
use crate::pattern::{Blend, Cells, Pattern};
use crate::platform::control::Control;
use crate::rule::{Family, Rule};
use crate::testing::{assert_same_cells, picture, reference, rule, soup, state_soup, texels};
use crate::view::{Frame, ViewRequest};

const GLIDER: &str = ".o. ..o ooo";
const FINITE: [&str; 2] = ["single-array", "neighbor-tracking"];
const LARGE_BUDGET: u64 = 256 << 20;

struct Case {
    name: &'static str,
    pattern: Pattern,
    steps: &'static [u64],
    /// The side of the classic engines' chunks.
    chunk: Option<u32>,
    /// Engines that may not refuse it.
    required: fn(&str) -> bool,
}

fn cases() -> Vec<Case> {
    let case = |name, pattern, steps| Case { name, pattern, steps, chunk: None, required: runs_life };
    let any_rule = |engine: &str| ["tiles", "hashlife", "gpu", "auto"].contains(&engine);
    let any_grid = |engine: &str| ["dense", "auto"].contains(&engine);
    let at = |rows, x: i64, y: i64| picture(rows).tree_at(&Point::new(-x, -y)).into();
    let both = |a: Cells, b: Cells| Pattern::from(a.blended(&b, Blend::Or));
    let odd = |pattern: Pattern| Pattern { generation: 7u8.into(), ..pattern };
    let far = BigInt::from(10).pow(30);
    vec![
        case("nothing", Pattern::default(), &[1, 70]),
        case("a pattern that dies", picture("o.o.o ..... oo").into(), &[1, 1, 9]),
        case("a soup over the origin", soup(37, 23, "B3/S23", 1), &[0, 1, 2, 8, 3, 16, 1, 7]),
        case("a soup across many seams", soup(150, 7, "B3/S23", 2), &[5, 8, 1]),
        case("a soup across many seams, upright", soup(7, 150, "B3/S23", 3), &[9, 4]),
        case("gliders over corners", both(at(GLIDER, -4, -4), at("ooo o.. .o.", -68, -68)), &[3, 24, 13]),
        case("ash, which lets engines sleep", both(at("ooo", -1, 0), at("oo oo", 47, 63)), &[16, 8, 1, 8, 3, 32, 1]),
        case("far from the origin", soup(12, 12, "B3/S23", 4).cells.moved(&Point::new(-&far, far)).into(), &[4, 9]),
        case("HighLife", soup(20, 20, "B36/S23", 5), &[1, 12]),
        case("Day & Night", soup(20, 20, "B3678/S34678", 6), &[9, 2]),
        case("growth at the speed of light", soup(3, 3, "B1/S012345678", 7), &[1, 17]),
        case("nothing survives", soup(9, 9, "B2/S", 8), &[11, 1]),
        case("a lone cell survives", soup(14, 14, "B45/S08", 9), &[1, 2]),
        Case { chunk: Some(1), ..case("chunks of one cell", soup(10, 10, "B3/S23", 10), &[1, 6]) },
        Case { chunk: Some(5), ..case("small chunks", soup(18, 18, "B34/S0234", 11), &[2, 9]) },
        Case {
            required: |engine| runs_life(engine) && engine != "gpu" && !FINITE.contains(&engine),
            ..case("far apart", both(at(GLIDER, -(1 << 50), 5), at("ooo", 1 << 50, -(1 << 45))), &[1, 12])
        },
        Case { required: any_rule, ..case("non-totalistic", soup(20, 20, "B3/S2-i34q", 12), &[1, 10]) },
        Case { required: any_rule, ..case("hexagonal", soup(16, 16, "B2/S34H", 13), &[9, 2]) },
        Case { required: any_rule, ..case("B0 from an odd generation", odd(soup(12, 12, "B013/S25", 14)), &[1, 8, 3]) },
        Case { required: any_grid, ..case("a torus", soup(21, 13, "B3/S23:T21,13", 15), &[1, 19]) },
        Case { required: any_grid, ..case("a bounded plane", soup(70, 9, "B3/S23:P70,9", 16), &[10, 3]) },
        Case { required: any_grid, ..case("a Klein bottle", soup(12, 10, "B3/S23:K12*,10", 17), &[2, 9]) },
    ]
}

fn runs_life(engine: &str) -> bool {
    ["cell-list", "hash-map", "dynamic-array", "chunk-memo", "tiles", "hashlife", "streamlife", "gpu", "auto"]
        .contains(&engine)
        || FINITE.contains(&engine)
}

/// Soups in every family of multi-state rules, on the plane and on each kind of grid.
fn state_cases() -> Vec<Case> {
    let mut cases = Vec::new();
    let soups = [
        ("/2/3", 37, 23),
        ("345/2/4", 150, 7),
        ("12/2-a3/4", 7, 150),
        ("23/3/256", 20, 20),
        ("34/2/5H", 16, 16),
        ("13/2/3V", 16, 16),
        ("LifeHistory", 70, 20),
        ("B0123478/S01234678History", 20, 20),
        ("B2/S34HSuper", 20, 20),
        ("LifeSuper", 30, 30),
        ("LifeInvestigator", 30, 30),
        ("345/2/4:T21,13", 21, 13),
        ("345/2/4:T70+3,9", 70, 9),
        ("/2/3:T0,11", 20, 11),
        ("/2/3:P70,9", 70, 9),
        ("345/2/4:K12*+1,10", 12, 10),
        ("345/2/4:C13,10", 13, 10),
        ("34/2/5H:S11", 11, 11),
        ("LifeHistory:T40,33", 40, 33),
        ("LifeSuper:P19,22", 19, 22),
        ("WireWorld", 40, 20),
        ("Langtons-Loops", 30, 30),
        ("Hutton32:T35,18", 35, 18),
        ("R5,C0,M1,S34..58,B34..45,NM", 30, 24),
        ("R3,C4,S10,12-13,15,17,B7,9,12-13,18,20:T21,18", 21, 18),
        ("R2,C5,S3-4,B2,4,6,NL", 9, 9),
        ("R2,C0,S2-3,6-7,9,11,B0-2,5-6,13,15-16", 12, 12),
        ("R3,C0,S3-5,B3,5-6,NH:P30,20", 30, 20),
    ];
    for (seed, (name, width, height)) in (0..).zip(soups) {
        let pattern = state_soup(width, height, name, seed);
        let is_plain_generations = matches!(pattern.rule.family(), Family::Generations(_)) && !name.contains(':');
        let required: fn(&str) -> bool =
            if is_plain_generations { |engine| ["gpu", "auto"].contains(&engine) } else { |engine| engine == "auto" };
        cases.push(Case { name, pattern, steps: &[0, 1, 2, 8, 3, 16, 1], chunk: None, required });
    }
    cases
}

/// A board that no case outgrows, and a budget that makes refusals quick.
fn options() -> Options {
    Options { board: Some((203, 198)), ..Options::default().with_memory(LARGE_BUDGET) }
}

/// A control under which an engine stops at every poll.
pub(super) fn stopped() -> Control {
    let control = Control::default();
    control.stop();
    control
}

/// The 256x256 texels about a cell.
pub(super) fn view_about(center: &Point, level: u32) -> ViewRequest {
    let corner = center - &Point::new(128 << level, 128 << level);
    ViewRequest { corner, level, width: 256, height: 256, texel_pixels: 8.0, overlay: true }
}

#[track_caller]
fn assert_holds(universe: &mut Universe, expected: &Pattern, context: &str) {
    let context = format!("{context}, generation {}", expected.generation);
    assert_eq!(universe.generation(), &expected.generation, "{context}");
    assert_same_cells(&universe.pattern().unwrap().cells, &expected.cells, &context);
    assert_eq!(universe.population().unwrap(), expected.population(), "{context}");
    assert_eq!(universe.bounds().unwrap(), expected.bounds(), "{context}");
    assert_eq!(universe.clipped_at(), None, "{context}");
}

fn assert_paints(universe: &mut Universe, expected: &Pattern, context: &str) {
    let center = expected.bounds().map_or_else(Point::default, |bounds| bounds.top_left());
    for level in [0, 2, 7] {
        let request = view_about(&center, level);
        let actual = universe.view(&request).unwrap();
        let expected = Frame::of_cells(&expected.cells, None, &request);
        assert_eq!(
            (&actual.origin, texels(&actual)),
            (&expected.origin, texels(&expected)),
            "{context}, level {level}"
        );
        assert_eq!(actual.higher_states(), expected.higher_states(), "{context}, level {level}");
    }
}

/// The start and the pattern after each step. The reference works near the origin, so it is given the bare tree.
fn expectations(case: &Case) -> Vec<Pattern> {
    let anchor = &case.pattern.cells.anchor;
    let mut bare = Pattern { cells: case.pattern.cells.tree.clone().into(), ..case.pattern.clone() };
    let mut expected = vec![case.pattern.clone()];
    for &step in case.steps {
        bare = reference(&bare, step);
        expected.push(Pattern { cells: bare.cells.moved(anchor), ..bare.clone() });
    }
    expected
}

fn check(kind: &'static EngineKind, case: &Case, expected: &[Pattern]) {
    let context = format!("{} on {}", kind.name, case.name);
    let options = Options { chunk: case.chunk, ..options() };
    let mut universe = match Universe::start(&case.pattern, kind, &options) {
        Ok(universe) => universe,
        Err(refusal) => {
            assert!(!(case.required)(kind.name), "{context}: {refusal}");
            let message = refusal.to_string();
            let named = ENGINES.iter().filter(|other| other.name != kind.name && message.contains(other.name));
            let able = named.filter(|other| Universe::start(&case.pattern, other, &options).is_ok());
            assert!(able.count() > 0, "{context}: names no engine that can: {message}");
            return;
        }
    };
    for pattern in expected {
        universe.advance(&pattern.generation - universe.generation()).unwrap();
        assert_holds(&mut universe, pattern, &context);
    }
    let last = &expected[expected.len() - 1];
    assert_paints(&mut universe, last, &context);

    // Again from the start, in one step that is stopped at every poll, with the overlay recording.
    let context = format!("{context}, reloaded");
    universe.set_overlay(true);
    universe.load(&case.pattern).unwrap();
    assert_holds(&mut universe, &case.pattern, &context);
    for calls in 0.. {
        assert!(calls < 100_000, "{context}: makes no progress between polls");
        universe.advance_toward(&last.generation, &stopped()).unwrap();
        if *universe.generation() == last.generation {
            break;
        }
    }
    assert_holds(&mut universe, last, &context);
    assert_paints(&mut universe, last, &context);
}

#[test]
fn every_engine_matches_the_reference() {
    for case in cases() {
        let expected = expectations(&case);
        for kind in ENGINES {
            check(kind, &case, &expected);
        }
    }
}

#[test]
fn every_engine_matches_the_reference_in_multi_state_rules() {
    for case in state_cases() {
        let expected = expectations(&case);
        for kind in ENGINES {
            check(kind, &case, &expected);
        }
    }
}

/// The engines that run Life on the unbounded plane, or on a board in it.
fn life_engines() -> impl Iterator<Item = &'static EngineKind> {
    ENGINES.iter().copied().filter(|kind| kind.check_rule(&Rule::default()).is_ok())
}

#[test]
fn a_stopped_engine_shows_a_whole_generation_and_can_be_given_other_cells() {
    let first = soup(90, 40, "B3/S23", 1);
    let second = soup(30, 50, "B3/S23", 2);
    let mut history = vec![first.clone()];
    for generation in 0..12 {
        history.push(reference(&history[generation], 1));
    }
    let second_later = reference(&second, 5);
    for kind in life_engines() {
        let mut universe = Universe::start(&first, kind, &options()).unwrap();
        for _ in 0..5 {
            universe.advance_toward(&12u8.into(), &stopped()).unwrap();
            let reached = usize::try_from(universe.generation()).unwrap();
            assert_holds(&mut universe, &history[reached], kind.name);
        }
        universe.load(&second).unwrap();
        universe.advance(5u8).unwrap();
        assert_holds(&mut universe, &second_later, kind.name);
    }
}

fn switched(universe: &mut Universe, kind: &'static EngineKind) -> Universe {
    Universe::start(&universe.pattern().unwrap(), kind, &options()).unwrap()
}

#[test]
fn switching_engines_in_mid_run_changes_nothing() {
    let engines: Vec<_> = life_engines().collect();
    let legs = prop::collection::vec((0..engines.len(), 0..7u64, any::<bool>()), 1..8);
    let rules = prop::sample::select(vec!["B3/S23", "B36/S23", "B3678/S34678"]);
    let config = Config { cases: 24, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&(1..40u64, 1..30u64, rules, any::<u64>(), legs), |(width, height, rule, seed, legs)| {
        let mut expected = soup(width, height, rule, seed);
        let mut universe = Universe::start(&expected, registry::DEFAULT, &options()).unwrap();
        for (engine, generations, is_cut_short) in legs {
            universe = switched(&mut universe, engines[engine]);
            let control = if is_cut_short { stopped() } else { Control::default() };
            universe.advance_toward(&(&expected.generation + generations), &control).unwrap();
            expected = reference(&expected, u64::try_from(universe.generation() - &expected.generation).unwrap());
            assert_holds(&mut universe, &expected, engines[engine].name);
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_glider_becomes_a_block_in_a_boards_corner_and_escapes_elsewhere() {
    let glider = Pattern::from(picture(GLIDER));
    for kind in life_engines() {
        let mut universe = Universe::start(&glider, kind, &Options { board: Some((21, 21)), ..options() }).unwrap();
        universe.advance(400u32).unwrap();
        let is_finite = FINITE.contains(&kind.name);
        let expected = if is_finite {
            picture("oo oo").moved(&Point::new(10, 10))
        } else {
            picture(GLIDER).moved(&Point::new(100, 100))
        };
        assert_same_cells(&universe.pattern().unwrap().cells, &expected, kind.name);
        assert_eq!(universe.clipped_at().is_some(), is_finite, "{}", kind.name);
        assert_eq!(kind.capabilities.has_finite_board, is_finite, "{}", kind.name);
        assert_eq!(universe.board(), is_finite.then(|| Rect::new(-9, -9, 21, 21)), "{}", kind.name);
    }
}

#[test]
fn a_trillion_cells_are_refused_unexpanded_by_all_but_the_hashing_engines() {
    let full = Pattern::from(Cells::filled(&Rect::new(0, 0, 1 << 20, 1 << 20)));
    for kind in life_engines().filter(|kind| !["hashlife", "streamlife", "auto"].contains(&kind.name)) {
        let refusal = Universe::start(&full, kind, &Options::default()).expect_err(kind.name);
        assert!(matches!(refusal.kind(), ErrorKind::OutOfMemory | ErrorKind::Limit), "{}: {refusal}", kind.name);
    }
    let mut universe = Universe::with_engine(&full, "hashlife", &Options::default()).unwrap();
    // The corners survive, and a cell is born beside all of each side but its ends.
    universe.advance(1u8).unwrap();
    assert_eq!(universe.population().unwrap(), BigUint::from(4u32 + 4 * ((1 << 20) - 2)));
}

/// In the Replicator rule, lone cells spread at the speed of light.
#[test]
fn memory_runs_out_at_a_whole_generation_and_a_larger_budget_carries_on() {
    let seeds: Cells = (0..16).map(|n| (n % 4 * 1000, n / 4 * 1000)).collect();
    let pattern = Pattern::from(seeds).with_rule("B1357/S1357".parse().unwrap());
    for kind in life_engines().filter(|kind| !FINITE.contains(&kind.name)) {
        // The smallest power of two that the engine starts in, so that it soon runs out.
        let start = |budget| Some((Universe::start(&pattern, kind, &options().with_memory(budget)).ok()?, budget));
        let (mut universe, budget) = (10..30).find_map(|power| start(1 << power)).expect(kind.name);
        let mut failure = None;
        while failure.is_none() && *universe.generation() < 300u32.into() {
            failure = universe.advance(1u8).err();
            assert!(universe.memory() <= budget, "{} is over its budget of {budget}", kind.name);
        }
        match failure {
            Some(failure) => assert_eq!(failure.kind(), ErrorKind::OutOfMemory, "{}: {failure}", kind.name),
            // These share the copies, or hold one rectangle that the copies do not outgrow.
            None => {
                assert!(["hashlife", "streamlife", "auto", "gpu"].contains(&kind.name), "{} never ran out", kind.name)
            }
        }
        let mut unhindered = Universe::with_engine(&pattern, "hashlife", &options()).unwrap();
        unhindered.advance(universe.generation().clone()).unwrap();
        assert_holds(&mut universe, &unhindered.pattern().unwrap(), kind.name);

        universe.set_budget(LARGE_BUDGET).unwrap();
        universe.advance(2u8).expect(kind.name);
        unhindered.advance(2u8).unwrap();
        assert_holds(&mut universe, &unhindered.pattern().unwrap(), kind.name);
    }
}

/// A soup in each of a few multi-state rules, for each engine that runs it.
fn engines_with_states() -> Vec<(&'static EngineKind, Pattern)> {
    let mut pairs = Vec::new();
    for name in ["345/2/4", "LifeHistory:T50,40", "WireWorld", "R2,C3,S4-9,B4-6"] {
        let pattern = state_soup(40, 30, name, 1);
        let able = ENGINES.iter().filter(|kind| kind.check_rule(&pattern.rule).is_ok());
        pairs.extend(able.map(|&kind| (kind, pattern.clone())));
    }
    pairs
}

#[test]
fn states_survive_a_switch_to_any_engine_in_mid_step() {
    for (first, pattern) in engines_with_states() {
        let mut universe = Universe::start(&pattern, first, &options()).unwrap();
        let mut expected = pattern;
        for next in ENGINES.iter().filter(|kind| kind.check_rule(&expected.rule).is_ok()).collect::<Vec<_>>() {
            universe.advance_toward(&(&expected.generation + 3u8), &stopped()).unwrap();
            universe = switched(&mut universe, next);
            expected = reference(&expected, u64::try_from(universe.generation() - &expected.generation).unwrap());
            assert_holds(&mut universe, &expected, &format!("{} to {}", first.name, next.name));
        }
    }
}

/// `pattern` under Life, or else under the nearest rule that the engine runs.
fn in_life_for(kind: &EngineKind, pattern: &Pattern) -> Pattern {
    let nearest = ["B3/S23", "B3/S23:T9000,9000", "23/3/3", "R1,C0,M0,S2..3,B3..3,NM"];
    let runnable = nearest.into_iter().map(rule).find(|rule| kind.check_rule(rule).is_ok());
    pattern.clone().with_rule(runnable.expect(kind.name))
}

#[test]
fn a_budget_of_nothing_loses_no_cells_even_in_mid_step_and_can_be_raised_again() {
    let in_life = ENGINES.iter().map(|&kind| (kind, in_life_for(kind, &soup(60, 40, "B3/S23", 1))));
    for (kind, pattern) in in_life.chain(engines_with_states()) {
        let mut universe = Universe::start(&pattern, kind, &options()).unwrap();
        universe.set_overlay(true);
        universe.advance(7u8).unwrap();
        universe.advance_toward(&40u8.into(), &stopped()).unwrap();
        let board = universe.board();
        let held = universe.memory();

        universe.set_budget(0).expect(kind.name);
        assert!(universe.memory() <= held, "{}", kind.name);
        assert_eq!(universe.board(), board, "{}", kind.name);
        // An engine may go on in the memory that it has.
        if let Err(error) = universe.advance(3u8) {
            assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{}: {error}", kind.name);
        }
        let expected = reference(&pattern, u64::try_from(universe.generation()).unwrap());
        assert_holds(&mut universe, &expected, kind.name);

        universe.set_budget(LARGE_BUDGET).unwrap();
        universe.advance(21u8).expect(kind.name);
        assert_holds(&mut universe, &reference(&expected, 21), kind.name);
    }
}

#[test]
fn a_lower_budget_drops_a_cache_and_a_higher_one_lets_it_grow_again() {
    let pattern = soup(64, 64, "B3/S23", 2);
    let mut exact = Universe::with_engine(&pattern, "tiles", &options()).unwrap();
    let mut expected = Vec::new();
    for _ in 0..3 {
        exact.advance(501u32).unwrap();
        expected.push(exact.pattern().unwrap());
    }
    // Whether `auto` holds a cache depends on its timings, so its own tests cover it.
    for kind in life_engines().filter(|&kind| kind.capabilities.has_cache && kind != registry::DEFAULT) {
        let mut universe = Universe::start(&pattern, kind, &options()).unwrap();
        universe.advance(501u32).unwrap();
        let lowered = universe.memory() / 2;
        universe.set_budget(lowered).unwrap();
        assert!(universe.memory() <= lowered, "{} holds {} of {lowered}", kind.name, universe.memory());
        assert_holds(&mut universe, &expected[0], kind.name);

        universe.advance(501u32).unwrap();
        assert!(universe.memory() <= lowered, "{} grew to {} of {lowered}", kind.name, universe.memory());
        assert_holds(&mut universe, &expected[1], kind.name);

        universe.set_budget(LARGE_BUDGET).unwrap();
        universe.advance(501u32).unwrap();
        assert!(universe.memory() > lowered, "{} stayed within {lowered}", kind.name);
        assert_holds(&mut universe, &expected[2], kind.name);
    }
}

#[test]
fn a_lower_budget_takes_back_the_room_of_cells_that_have_died() {
    let mut random = Random::new(3);
    let mut lone_cells = Vec::new();
    for _ in 0..2000 {
        lone_cells.push((random.below(3000) as i64 - 1500, random.below(3000) as i64 - 1500));
    }
    let pattern = Pattern::from(Cells::from_iter(lone_cells).blended(&picture(GLIDER), Blend::Or));
    for kind in ENGINES.iter().filter(|kind| !kind.capabilities.has_finite_board) {
        let pattern = in_life_for(kind, &pattern);
        let mut universe = Universe::start(&pattern, kind, &options()).unwrap();
        universe.advance(97u8).unwrap();
        let lowered = universe.memory() / 2;
        universe.set_budget(lowered).unwrap();
        assert!(universe.memory() <= lowered, "{} holds {} of {lowered}", kind.name, universe.memory());
        universe.advance(3u8).expect(kind.name);
        assert_holds(&mut universe, &reference(&pattern, 100), kind.name);
    }
}
