use std::time::Duration;

use super::card::GraphicsCard;
use super::families::FAMILIES;
use super::report::HardwareReport;
use super::threads::ThreadWorkload;
use super::time_share::TimeShare;
use super::{auto, exactness, run, speed, threads};
use crate::base::budget;
use crate::base::error::{Error, ErrorKind};
use crate::engine::{EngineKind, Options, Setup, registry};
use crate::platform::control::Control;
use crate::testing::rule;

/// Runs B/S rules as if they were HighLife.
static WRONG_RULE: EngineKind = EngineKind {
    name: "wrong",
    build: |setup| {
        let rule = rule("B36/S23").with_grid(setup.rule.grid())?;
        registry::find("tiles")?.start(Setup { rule: &rule, ..setup })
    },
    ..*registry::DEFAULT
};

fn card_with(engine: &'static EngineKind) -> GraphicsCard {
    GraphicsCard {
        engine,
        name: String::new(),
        is_hardware: false,
        options: Options::default(),
        without_subgroups: None,
    }
}

fn no_limit() -> TimeShare {
    TimeShare::new(&Control::default(), Duration::MAX)
}

fn life_on(card: &GraphicsCard, time: &TimeShare) -> HardwareReport {
    let mut report = HardwareReport::new(&card.options);
    exactness::check(card, &FAMILIES[..1], time, &mut report);
    speed::measure(card, &FAMILIES[..1], 512, time, &mut report);
    report
}

#[test]
fn an_exact_engine_passes_and_is_timed() {
    let report = life_on(&card_with(registry::DEFAULT), &no_limit());
    assert!(report.faults.is_empty() && report.notes.is_empty(), "{}", report.closing_text());
    assert!(report.exactness_text().contains("Life    3 of 3"), "{}", report.exactness_text());
    assert!(report.speed_text().contains("Life    512x512        1,024"), "{}", report.speed_text());
}

#[test]
fn a_wrong_engine_fails_each_check_and_is_given_no_speed() {
    let report = life_on(&card_with(&WRONG_RULE), &no_limit());
    assert!(report.exactness_text().contains("0 of 3") && report.speed.is_empty());
    assert_eq!(report.faults.len(), 4);
    assert!(report.faults[3].ends_with("has the wrong cells at generation 1056."), "{:?}", report.faults);
}

/// `auto` starts on `tiles`, so it has moved at once to a card whose engine has that name.
#[test]
fn the_run_that_auto_moved_is_repeated_and_compared() {
    static MISNAMED: EngineKind = EngineKind { name: "tiles", ..WRONG_RULE };
    for (engine, is_exact) in [(registry::find("tiles").unwrap(), true), (&MISNAMED, false)] {
        let mut report = HardwareReport::new(&Options::default());
        auto::watch(&card_with(engine), 128, &no_limit(), &mut report);
        assert_eq!((report.auto.is_some(), report.faults.is_empty()), (is_exact, is_exact), "{:?}", report.faults);
    }
}

#[test]
fn with_no_time_everything_is_left_out_and_nothing_is_a_fault() {
    let report = life_on(&card_with(&WRONG_RULE), &TimeShare::new(&Control::default(), Duration::ZERO));
    assert!(report.exactness.is_empty() && report.speed.is_empty() && report.faults.is_empty());
    assert!(
        report.notes[0].starts_with("3 checks") && report.notes[1].contains("too little time"),
        "{:?}",
        report.notes
    );
}

#[test]
fn a_shortage_keeps_the_last_size_and_a_fault_keeps_none() {
    let failing_at_64 = |error: Error| move |side| if side < 64 { Ok(side) } else { Err(error.clone()) };
    let largest = run::at_largest_side(8..=256, &no_limit(), failing_at_64(budget::exceeded("it", 1))).unwrap();
    assert_eq!((largest.result, largest.shortage.unwrap().kind()), (32, ErrorKind::OutOfMemory));
    assert!(run::at_largest_side(8..=256, &no_limit(), failing_at_64(Error::device("lost"))).is_err());
    let whole = run::at_largest_side(8..=32, &no_limit(), failing_at_64(Error::device("lost"))).unwrap();
    assert_eq!((whole.result, whole.shortage), (32, None));
}

#[test]
fn threads_are_timed_in_powers_of_two_and_then_all() {
    assert_eq!([1, 2, 16].map(threads::thread_counts), [&[1][..], &[1, 2], &[1, 2, 4, 8, 16]]);
    let options = Options::default().with_threads(3);
    let mut report = HardwareReport::new(&options);
    let workload = ThreadWorkload { engine: "hashlife", side: 512, generations: 16 };
    threads::measure(&options, &[workload], &no_limit(), &mut report);
    let timed: Vec<_> = report.scaling.iter().map(|timing| (timing.side, timing.threads)).collect();
    assert_eq!((timed, report.faults.len()), (vec![(512, 1), (512, 2), (512, 3)], 0));
}

#[test]
fn every_familys_soup_stays_busy() {
    for family in FAMILIES {
        let mut universe = run::on_processor(&run::torus_soup(256, family.rule).unwrap(), &Options::default()).unwrap();
        universe.advance(family.timed_generations.unwrap_or(48)).unwrap();
        let before = universe.pattern().unwrap().cells;
        universe.advance(16u8).unwrap();
        let changed = universe.pattern().unwrap().cells.tree.differences(&before.tree).population();
        assert!(changed > 200u32.into(), "only {changed} cells change in {}", family.name);
    }
}
