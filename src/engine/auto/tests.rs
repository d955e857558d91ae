use super::*;
use crate::base::budget;
use crate::engine::fast_tests::start;
use crate::pattern::{Cells, Pattern};
use crate::testing::{assert_same_cells, picture, reference, soup};

/// Plays out a minute of imagined time between two engines of steady speeds. Returns the referee and the switches.
fn play(mut rates: [f64; 2], noise: f64) -> (Referee, u32) {
    let (mut referee, mut switches, mut random) = (Referee::default(), 0, crate::base::random::Random::new(1));
    for _ in 0..15_000 {
        referee.led(SLICE, false);
        if referee.is_challengers_turn() {
            let measured = rates.map(|rate| rate * (1.0 + noise * random.below(100) as f64 / 100.0));
            let verdict = referee.judge(measured[0], measured[1]);
            if verdict != Verdict::Undecided {
                referee.end_trial();
            }
            if verdict == Verdict::Won {
                rates.swap(0, 1);
                switches += 1;
            }
            referee.tried(SLICE);
        }
    }
    (referee, switches)
}

#[test]
fn the_referee_picks_the_faster_once_and_bounds_its_trials() {
    for (rates, expected_switches) in [([1.0, 100.0], 1), ([100.0, 1.0], 0), ([1.0, 1.1], 0)] {
        let (referee, switches) = play(rates, 0.3);
        assert_eq!(switches, expected_switches, "{rates:?}");
        assert!(referee.trials() >= 5 && referee.share_spent() < 0.08, "{}", referee.share_spent());
    }
    // Even measurements that are off by a factor of four bring only a few switches.
    assert!(play([1.0, 1.0], 3.0).1 <= 10);
}

#[test]
fn switching_at_any_generation_changes_nothing() {
    for rule in ["B3/S23", "B03/S23"] {
        let pattern = soup(24, 24, rule, 1);
        let options = Options::default();
        let mut auto =
            Auto::new(Setup { tree: &pattern.cells.tree, rule: &pattern.rule, is_odd: false, options: &options })
                .unwrap();
        let mut generation = 0;
        for step in [3u64, 8, 1, 5, 2] {
            // The challenger starts here, falls behind, and is brought up to date when it takes over.
            let before = auto.leader.kind;
            auto.referee = Referee::default();
            assert_eq!(auto.start_trial(), Ok(Verdict::Undecided));
            generation += step;
            auto.leader.run(&generation.into(), None, &Control::default()).unwrap();
            auto.take_over().unwrap();
            assert_ne!(auto.leader.kind, before);
            assert_same_cells(&auto.snapshot().unwrap().into(), &reference(&pattern, generation).cells, rule);
        }
    }
}

#[test]
fn a_methuselah_goes_to_hashlife_for_a_trillion_generations() {
    let mut universe = start(&picture(".oo oo. .o.").into(), "auto", &Options::default());
    assert_eq!(universe.engine_label(), "auto (tiles)");
    universe.advance(1_000_000_000_000u64).unwrap();
    assert_eq!((universe.population().unwrap(), universe.engine_label()), (116u8.into(), "auto (hashlife)".into()));
}

#[test]
fn the_first_choice_fits_the_pattern_and_the_grid() {
    let vast = Pattern::from(Cells::filled(&Rect::new(0, 0, 1 << 20, 1 << 20)));
    assert_eq!(start(&vast, "auto", &Options::default()).engine_label(), "auto (hashlife)");
    assert_eq!(start(&soup(9, 9, "B3/S23:T9,9", 0), "auto", &Options::default()).engine_label(), "auto (dense)");
}

#[test]
fn a_challenger_that_is_too_quick_to_time_has_a_rate() {
    let (tree, options) = (picture(".o. ..o ooo").tree, Options::default());
    let setup = Setup { tree: &tree, rule: &Rule::default(), is_odd: false, options: &options };
    let mut challenger = Contender::start(&hashlife::KIND, setup, BigUint::ZERO).unwrap();
    assert_eq!((challenger.rate_at_least(), challenger.rate_at_best()), (0.0, f64::INFINITY));
    challenger.run(&16u8.into(), None, &Control::default()).unwrap();
    assert!(challenger.rate_at_least() > 0.0);
}

#[test]
fn switching_between_cancelled_odd_steps_in_a_small_budget_changes_nothing() {
    let (pattern, mut random) = (soup(96, 96, "B3/S23", 2), crate::base::random::Random::new(2));
    let options = Options::default().with_memory(192 << 10);
    let setup = Setup { tree: &pattern.cells.tree, rule: &pattern.rule, is_odd: false, options: &options };
    let (mut auto, mut expected) = (Auto::new(setup).unwrap(), pattern.clone());
    for step in [37u64, 129, 63, 255, 1, 91] {
        let goal = &auto.leader.generation + step;
        while auto.leader.generation < goal {
            let control = Control::default().within(Duration::from_micros(random.below(300)));
            assert_eq!(auto.advance(&(&goal - &auto.leader.generation), &control).error, None);
        }
        expected = reference(&expected, step);
        assert_same_cells(&auto.snapshot().unwrap().into(), &expected.cells, auto.leader.kind.name);
        // As if the leader had run out of memory.
        let before = auto.leader.kind;
        auto.fall_back(budget::exceeded("the test", 0)).unwrap();
        assert_ne!(auto.leader.kind, before);
    }
}
