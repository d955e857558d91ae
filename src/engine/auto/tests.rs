use std::mem;

use super::*;
use crate::base::budget;
use crate::base::random::Random;
use crate::engine::conformance::stopped;
use crate::engine::fast_tests::start;
use crate::engine::kind::{DeviceNeeds, Role};
use crate::engine::options::Options;
use crate::engine::registry::ENGINES;
use crate::engine::{blocks, hashlife, tiles};
use crate::pattern::{Cells, Pattern};
use crate::rule::Rule;
use crate::testing::{assert_same_cells, picture, reference, soup, state_soup};

fn auto_among(registry: &[&'static EngineKind], pattern: &Pattern, options: &Options) -> Auto {
    Auto::new(
        registry,
        Setup { tree: &pattern.cells.tree, rule: &pattern.rule, is_odd: false, options, control: &Default::default() },
    )
    .unwrap()
}

/// A trillion live cells, in a tree of a few nodes.
fn vast_block() -> Pattern {
    Cells::filled(&Rect::new(0, 0, 1 << 20, 1 << 20)).into()
}

/// Simulates a minute between two engines of steady speeds. Returns the schedule and the number of switches.
fn simulate(mut leader_rate: f64, mut challenger_rate: f64, noise: f64) -> (TrialSchedule, u32) {
    let mut schedule = TrialSchedule::default();
    let mut switches = 0;
    let mut random = Random::new(1);
    let mut measure = |rate: f64| rate * (1.0 + noise * random.below(100) as f64 / 100.0);
    for _ in 0..15_000 {
        schedule.add_leader_time(SLICE, false);
        if schedule.is_challengers_turn() {
            let winning_rate = super::schedule::winning_rate(measure(leader_rate), false);
            let outcome = schedule.judge(winning_rate, measure(challenger_rate));
            if outcome != TrialOutcome::Undecided {
                schedule.end_trial();
            }
            if outcome == TrialOutcome::Won {
                mem::swap(&mut leader_rate, &mut challenger_rate);
                switches += 1;
            }
            schedule.add_trial_time(SLICE);
        }
    }
    (schedule, switches)
}

#[test]
fn the_schedule_picks_the_faster_once_and_bounds_its_trials() {
    for (leader_rate, challenger_rate, expected_switches) in [(1.0, 100.0, 1), (100.0, 1.0, 0), (1.0, 1.1, 0)] {
        let (schedule, switches) = simulate(leader_rate, challenger_rate, 0.3);
        assert_eq!(switches, expected_switches, "{leader_rate} against {challenger_rate}");
        assert!(schedule.rounds() >= 5 && schedule.share_spent() < 0.08, "{}", schedule.share_spent());
    }
    // Even measurements that are off by a factor of four bring only a few switches.
    let (_, switches) = simulate(1.0, 1.0, 3.0);
    assert!(switches <= 10);
}

#[test]
fn switching_at_any_generation_changes_nothing() {
    for rule in ["B3/S23", "B03/S23"] {
        let pattern = soup(24, 24, rule, 1);
        let mut auto = auto_among(ENGINES, &pattern, &Options::default());
        let mut generation = 0;
        for step in [3u64, 8, 1, 5, 2] {
            // The challenger starts here, falls behind, and is brought up to date when it takes over.
            let before = auto.lineup.leader.kind;
            auto.schedule = TrialSchedule::default();
            assert_eq!(auto.start_trial(&(BigUint::from(1u8) << 40), &Control::default()), Ok(TrialOutcome::Undecided));
            generation += step;
            auto.lineup.leader.run(&generation.into(), RunAs::Leader, &Control::default()).unwrap();
            auto.promote_challenger(&Control::default()).unwrap();
            assert_ne!(auto.lineup.leader.kind, before);
            assert_same_cells(&auto.snapshot().unwrap().into(), &reference(&pattern, generation).cells, rule);
        }
    }
}

#[test]
fn every_rival_in_a_multi_state_rule_gets_its_turn_and_changes_nothing() {
    let pattern = state_soup(24, 24, "345/2/4", 1);
    let mut auto = auto_among(ENGINES, &pattern, &Options::default());
    let mut leaders = vec![auto.lineup.leader.kind.name];
    for generation in [3u64, 11, 12] {
        assert_eq!(auto.start_trial(&(BigUint::from(1u8) << 40), &Control::default()), Ok(TrialOutcome::Undecided));
        auto.lineup.leader.run(&generation.into(), RunAs::Leader, &Control::default()).unwrap();
        auto.promote_challenger(&Control::default()).unwrap();
        leaders.push(auto.lineup.leader.kind.name);
        assert_same_cells(&auto.snapshot().unwrap().into(), &reference(&pattern, generation).cells, "345/2/4");
    }
    assert_eq!((leaders, auto.schedule.rounds()), (vec!["tiles", "diagram", "changes", "hashlife"], 1));
}

#[test]
fn trials_are_held_to_a_small_part_of_a_short_run() {
    let mut schedule = TrialSchedule::default();
    schedule.add_leader_time(SLICE, false);
    schedule.add_trial_time(SLICE);
    schedule.limit_to_run(0.05);
    assert!(!schedule.is_challengers_turn());
    for seconds_left in [1.0, f64::INFINITY] {
        schedule.limit_to_run(seconds_left);
        assert!(schedule.is_challengers_turn());
    }
}

#[test]
fn a_loser_takes_over_once_the_leaders_jump_is_overdue_but_not_after_it_has_ended() {
    let pattern = state_soup(200, 200, "Langtons-Loops", 1);
    let goal = BigUint::from(1u8) << 20;
    for (measured_at, successor) in [(0u8, "diagram"), (1, "hashlife")] {
        let mut auto = auto_among(ENGINES, &pattern, &Options::default());
        while auto.lineup.leader.rate_at_most().is_infinite() {
            auto.lineup.leader.run(&goal, RunAs::Leader, &stopped()).unwrap();
        }
        let generation = &auto.lineup.leader.generation + measured_at;
        let loser = |rate| Some(MeasuredRival { kind: &blocks::DIAGRAM, rate, generation: generation.clone() });
        auto.fastest_loser = loser(auto.lineup.leader.rate_at_most());
        auto.replace_overdue_leader(&Control::default()).unwrap();
        assert_eq!(auto.lineup.leader.kind.name, "hashlife");

        auto.fastest_loser = loser(5.0 * auto.lineup.leader.rate_at_most());
        auto.replace_overdue_leader(&Control::default()).unwrap();
        assert_eq!(auto.lineup.leader.kind.name, successor);
    }
}

#[test]
fn a_challenger_that_the_leader_has_left_behind_is_not_compared_with_it() {
    let pattern = state_soup(200, 200, "Langtons-Loops", 1);
    let goal = BigUint::from(1u8) << 20;
    for (leaders_generation, outcome) in [(0u16, TrialOutcome::Undecided), (8, TrialOutcome::Lost)] {
        let mut auto = auto_among(ENGINES, &pattern, &Options::default());
        let challenger =
            auto.lineup.load_challenger(&blocks::DIAGRAM, &pattern.cells.tree, &Control::default()).unwrap();
        auto.lineup.leader.run(&leaders_generation.into(), RunAs::Leader, &Control::default()).unwrap();
        auto.lineup.leader.run(&goal, RunAs::Leader, &stopped()).unwrap();
        let one_generation = BigUint::from(1u8);
        assert_eq!(auto.run_challenger(challenger, &one_generation, &goal, &stopped()), outcome);
    }
}

#[test]
fn a_methuselah_goes_to_hashlife_for_a_billion_generations() {
    let mut universe = start(&picture(".oo oo. .o.").into(), "auto", &Options::default());
    assert_eq!(universe.engine_label(), "auto (tiles)");
    universe.advance(1_000_000_000u64).unwrap();
    assert_eq!((universe.population().unwrap(), universe.engine_label()), (116u8.into(), "auto (hashlife)".into()));
}

#[test]
fn a_small_pattern_with_very_far_to_go_starts_with_jumps() {
    for (power, leader) in [(31, "tiles"), (32, "hashlife")] {
        let mut auto = auto_among(ENGINES, &picture(".oo oo. .o.").into(), &Options::default());
        auto.start_far_run_with_jumps(&(BigUint::from(1u8) << power), &Control::default()).unwrap();
        assert_eq!(auto.lineup.leader.kind.name, leader);
    }
}

#[test]
fn the_first_choice_fits_the_pattern_and_the_grid() {
    assert_eq!(start(&vast_block(), "auto", &Options::default()).engine_label(), "auto (hashlife)");
    assert_eq!(start(&soup(9, 9, "B3/S23:P9,9", 0), "auto", &Options::default()).engine_label(), "auto (dense)");
    for (rule, engine) in [
        ("/2/3", "tiles"),
        ("LifeHistory:T9,9", "tiles"),
        ("LifeHistory:K9*,9", "dense"),
        ("WireWorld", "hashlife"),
        ("WireWorld:T9,9", "diagram"),
        ("R2,C3,S4-9,B4-6", "running-sums"),
    ] {
        let universe = start(&state_soup(9, 9, rule, 0), "auto", &Options::default());
        assert_eq!(universe.engine_label(), format!("auto ({engine})"), "{rule}");
    }
}

#[test]
fn a_challenger_that_is_too_quick_to_time_has_a_rate() {
    let tree = picture(".o. ..o ooo").tree;
    let options = Options::default();
    let setup =
        Setup { tree: &tree, rule: &Rule::default(), is_odd: false, options: &options, control: &Default::default() };
    let mut challenger = TimedEngine::start(&hashlife::KIND, setup, BigUint::ZERO).unwrap();
    assert_eq!((challenger.rate_at_least(), challenger.rate_at_most()), (0.0, f64::INFINITY));
    challenger.run(&16u8.into(), RunAs::Leader, &Control::default()).unwrap();
    assert!(challenger.rate_at_least() > 0.0);
}

#[test]
fn switching_between_cancelled_odd_steps_in_a_small_budget_changes_nothing() {
    let pattern = soup(96, 96, "B3/S23", 2);
    let mut random = Random::new(2);
    let mut auto = auto_among(ENGINES, &pattern, &Options::default().with_memory(192 << 10));
    let mut expected = pattern.clone();
    for step in [37u64, 129, 63, 255, 1, 91] {
        let goal = &auto.lineup.leader.generation + step;
        while auto.lineup.leader.generation < goal {
            let control = Control::default().within(Duration::from_micros(random.below(300)));
            assert_eq!(auto.advance(&(&goal - &auto.lineup.leader.generation), &control).error, None);
        }
        expected = reference(&expected, step);
        assert_same_cells(&auto.snapshot().unwrap().into(), &expected.cells, auto.lineup.leader.kind.name);
        // As if the leader had run out of memory.
        let before = auto.lineup.leader.kind;
        auto.fall_back(budget::exceeded("the test", 0)).unwrap();
        assert_ne!(auto.lineup.leader.kind, before);
    }
}

#[test]
fn a_lower_budget_takes_the_challenger_first_and_then_the_leaders_cache() {
    let pattern = soup(64, 64, "B03/S23", 3);
    let mut auto = auto_among(&[&hashlife::KIND, &tiles::KIND], &pattern, &Options::default().with_threads(1));
    auto.start_trial(&(BigUint::from(1u8) << 40), &Control::default()).unwrap();
    auto.promote_challenger(&Control::default()).unwrap();
    auto.lineup.leader.run(&1001u32.into(), RunAs::Leader, &Control::default()).unwrap();
    let cells: Cells = auto.snapshot().unwrap().into();
    auto.schedule = TrialSchedule::default();
    auto.start_trial(&(BigUint::from(1u8) << 40), &Control::default()).unwrap();
    let with_cache = auto.lineup.leader.memory();
    assert!(auto.lineup.leader.has_cache() && auto.stats().memory > with_cache);

    auto.set_budget(with_cache);
    auto.trim_cache().unwrap();
    assert_eq!(auto.stats().memory, with_cache);

    auto.set_budget(with_cache / 2);
    auto.trim_cache().unwrap();
    assert!(auto.stats().memory <= with_cache / 2);
    // The rule alternates, so this shows that the new leader knows that its generation is odd.
    assert_eq!(auto.advance(&3u8.into(), &Control::default()).error, None);
    let expected = reference(&Pattern { cells, generation: 1001u32.into(), ..pattern }, 3);
    assert_same_cells(&auto.snapshot().unwrap().into(), &expected.cells, "after a rebuild");
}

#[cfg(feature = "graphics")]
#[test]
fn the_gpu_engine_takes_over_at_an_odd_generation_in_each_family() {
    use crate::engine::gpu;

    const NEEDS: DeviceNeeds = DeviceNeeds { least_pattern_bytes: 0, has_hardware: |_| true };
    const CARD: EngineKind =
        EngineKind { capabilities: Capabilities { device: Some(NEEDS), ..gpu::KIND.capabilities }, ..gpu::KIND };
    for rule in ["B013/S25", "B3/S2-i34q", "345/2/4"] {
        let pattern = state_soup(30, 30, rule, 4);
        let mut auto = auto_among(&[&tiles::KIND, &CARD], &pattern, &Options::default());
        auto.lineup.leader.run(&7u8.into(), RunAs::Leader, &Control::default()).unwrap();
        auto.schedule.add_leader_time(Duration::from_secs(1), false);
        auto.start_trial(&(BigUint::from(1u8) << 40), &Control::default()).unwrap();
        auto.promote_challenger(&Control::default()).unwrap();
        assert_eq!(auto.lineup.leader.kind.name, "gpu");
        auto.lineup.leader.run(&28u8.into(), RunAs::Leader, &Control::default()).unwrap();
        assert_same_cells(&auto.snapshot().unwrap().into(), &reference(&pattern, 28).cells, rule);
    }
}

/// Engines that the registry has never heard of. Each borrows its code from a real one.
mod made_up {
    use super::*;

    const FAST: Capabilities = Capabilities { role: Role::Fast, ..Capabilities::DEFAULT };

    const fn on_device(least_pattern_bytes: u64, has_hardware: fn(&Options) -> bool) -> Capabilities {
        Capabilities { device: Some(DeviceNeeds { least_pattern_bytes, has_hardware }), ..FAST }
    }

    const PACKED: EngineKind = EngineKind { name: "packed", capabilities: FAST, ..tiles::KIND };
    const SHARING: EngineKind = EngineKind { name: "sharing", ..hashlife::KIND };

    /// Those that must be passed over come first.
    pub(super) const REGISTRY: &[&EngineKind] = &[
        &EngineKind { name: "teaching", capabilities: Capabilities { role: Role::Classic, ..FAST }, ..PACKED },
        &EngineKind { name: "manual", capabilities: Capabilities::DEFAULT, ..PACKED },
        &EngineKind { name: "no-hardware", capabilities: on_device(0, |_| false), ..PACKED },
        &EngineKind { name: "huge-card", capabilities: on_device(u64::MAX, |_| panic!("looked for")), ..PACKED },
        &EngineKind { name: "card", capabilities: on_device(0, |_| true), ..PACKED },
        &EngineKind {
            name: "delegating",
            runs: rule_support::bounded,
            capabilities: Capabilities { delegates: |rule| rule.grid().is_some(), ..FAST },
            ..PACKED
        },
        &EngineKind { name: "grids", runs: rule_support::bounded, ..PACKED },
        &SHARING,
        &PACKED,
        &EngineKind { name: "streams", ..SHARING },
    ];
}

fn made_up_auto(pattern: &Pattern) -> Auto {
    auto_among(made_up::REGISTRY, pattern, &Options::default())
}

/// The challengers of the next `trials` trials, in alphabetical order.
fn challengers(auto: &mut Auto, trials: usize) -> Vec<&'static str> {
    let mut names = Vec::new();
    for _ in 0..trials {
        names.push(auto.rivals.next_challenger(&auto.lineup, &mut auto.schedule).unwrap().name);
        auto.rivals.untried.pop();
        auto.end_trial();
    }
    names.sort_unstable();
    names
}

#[test]
fn made_up_engines_are_started_by_capability() {
    assert_eq!(made_up_auto(&soup(9, 9, "B3/S23", 0)).lineup.leader.kind.name, "packed");
    assert_eq!(made_up_auto(&vast_block()).lineup.leader.kind.name, "sharing");
    assert_eq!(made_up_auto(&soup(9, 9, "B3/S23:T9,9", 0)).lineup.leader.kind.name, "grids");
}

#[test]
fn made_up_engines_take_turns_on_trial_and_a_device_joins_a_long_run() {
    let mut auto = made_up_auto(&soup(9, 9, "B3/S23", 0));
    assert_eq!(challengers(&mut auto, 4), ["sharing", "sharing", "streams", "streams"]);
    auto.schedule.add_leader_time(Duration::from_secs(1), false);
    assert_eq!(challengers(&mut auto, 3), ["card", "sharing", "streams"]);

    auto.fall_back(budget::exceeded("the test", 0)).unwrap();
    assert_eq!(auto.lineup.leader.kind.name, "sharing");
    assert_eq!(challengers(&mut auto, 4), ["packed", "packed", "streams", "streams"]);
}

#[test]
fn a_device_does_not_wait_for_the_end_of_a_round() {
    let mut auto = made_up_auto(&soup(9, 9, "B3/S23", 0));
    assert_eq!(challengers(&mut auto, 1), ["sharing"]);
    auto.schedule.add_leader_time(Duration::from_secs(1), false);
    assert_eq!(challengers(&mut auto, 1), ["card"]);
    assert_eq!(challengers(&mut auto, 1), ["streams"]);
}

#[test]
fn a_made_up_engine_that_jumps_wins_a_long_run() {
    let mut auto = made_up_auto(&picture(".o. ..o ooo").into());
    let progress = auto.advance(&4_000_000_000u64.into(), &Control::default().within(Duration::from_secs(60)));
    assert_eq!(progress.generations, 4_000_000_000u64.into());
    assert!(auto.lineup.leader.kind.capabilities.jumps, "{}", auto.lineup.leader.kind.name);
}

#[test]
fn a_specialist_is_tried_first_once_the_cells_suit_it_and_otherwise_never() {
    const SPECIALIST: EngineKind = EngineKind {
        name: "specialist",
        capabilities: Capabilities { suits: Some(|setup| setup.tree.leaf_count() > 9), ..hashlife::KIND.capabilities },
        ..hashlife::KIND
    };
    let far = BigUint::from(1u8) << 40;
    for (side, expected) in [(9, ["hashlife"; 4]), (90, ["specialist", "hashlife", "hashlife", "specialist"])] {
        let pattern = soup(side, side, "B3/S23", 0);
        let mut auto = auto_among(&[&SPECIALIST, &tiles::KIND, &hashlife::KIND], &pattern, &Options::default());
        for name in expected {
            while auto.lineup.challenger.is_none() {
                auto.schedule.add_leader_time(Duration::from_secs(1), false);
                auto.start_trial(&far, &Control::default()).unwrap();
            }
            assert_eq!(auto.lineup.challenger.as_ref().unwrap().kind.name, name);
            auto.end_trial();
        }
    }
}

#[test]
fn time_is_lent_to_a_trial_only_in_a_long_run_and_only_once() {
    let second = Duration::from_secs(1);
    for (seconds_left, outcome) in [(1.0, TrialOutcome::Lost), (100.0, TrialOutcome::Undecided)] {
        let mut schedule = TrialSchedule::default();
        for outcome in [outcome, TrialOutcome::Lost] {
            schedule.add_trial_time(Duration::ZERO);
            schedule.lend(second, seconds_left);
            schedule.add_trial_time(second / 2);
            assert_eq!(schedule.judge(1.0, 0.0), outcome);
            schedule.end_trial();
        }
    }
}
