use super::*;
use crate::base::budget::Purpose;
use crate::platform::task::Task;

const MEMORY: u64 = 16 << 20;
const HISTORY: u64 = MEMORY / 4;

fn user_with_budget(pattern: Pattern, engine_name: &str) -> User {
    let options = Options::default().with_threads(1).with_memory(MEMORY);
    User::start(Launch { options, ..launch(pattern, engine(engine_name)) })
}

/// A task that reports the size of its lease, and holds it until it is cancelled.
fn lease_holder(user: &mut User, purpose: Purpose) -> Task<(), u64> {
    user.session.spawn_with_lease(purpose, PatternSource::Present, |_, options, context| {
        context.report(options.memory);
        while !context.control.should_stop() {
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    })
}

fn hold_lease(user: &mut User, purpose: Purpose) -> (Task<(), u64>, u64) {
    let task = lease_holder(user, purpose);
    let bytes = user.wait_for(|_| task.progress());
    (task, bytes)
}

/// Goes there while tasks are under way, and returns the most that the engine was seen to hold.
fn peak_memory_going_to(user: &mut User, generation: u64) -> u64 {
    user.wait_for(|user| user.session.has_caught_up().then_some(()));
    user.session.act(Action::GoTo(generation.into()));
    let mut peak = 0;
    user.wait_for(|user| {
        peak = peak.max(user.status().stats.memory);
        (user.generation() == generation).then_some(())
    });
    peak
}

/// Runs in short steps, since the cache shrinks again each time that it is collected.
fn run_until_the_engine_holds(user: &mut User, bytes: u64) {
    while user.status().stats.memory <= bytes {
        assert!(user.generation() < 20_000, "the engine never came to hold {bytes} bytes");
        user.go_to(user.generation() + 16);
    }
}

#[test]
fn all_the_work_at_once_keeps_to_the_budget_and_the_engine_gets_its_share_back() {
    let mut user = user_with_budget(soup(256, 256, "B3/S23", 1), "hashlife");
    run_until_the_engine_holds(&mut user, MEMORY / 4);

    let (identify, identify_bytes) = hold_lease(&mut user, Purpose::Identify);
    let (race, race_bytes) = hold_lease(&mut user, Purpose::Race);
    assert_eq!([identify_bytes, race_bytes], [MEMORY / 4, MEMORY * 3 / 8]);
    let export = lease_holder(&mut user, Purpose::Export);
    let target = user.generation() + 300;
    let engine = peak_memory_going_to(&mut user, target);
    assert!(HISTORY + identify_bytes + race_bytes + engine <= MEMORY, "the engine held {engine}");

    assert_eq!(export.progress(), None, "there is no room for it yet");
    drop(race);
    assert_eq!(user.wait_for(|_| export.progress()), MEMORY * 3 / 8);

    drop((identify, export));
    user.play([]);
    run_until_the_engine_holds(&mut user, MEMORY / 4);
}

#[test]
fn a_lease_gives_way_to_cells_that_need_the_memory() {
    let mut user = user_with_budget(soup(4000, 4000, "B3/S23", 2), "tiles");
    let held = user.status().stats.memory;
    assert!(held > MEMORY / 4, "the cells take only {held}");
    let (_race, lease) = hold_lease(&mut user, Purpose::Race);
    let engine = peak_memory_going_to(&mut user, 2);
    assert!(lease > 0 && HISTORY + lease + engine <= MEMORY, "a lease of {lease} beside {engine}");
    assert_eq!(user.events, []);
}

#[test]
fn a_task_that_is_restarted_again_and_again_still_gets_its_whole_share() {
    let mut user = user_with_budget(picture(GLIDER).into(), "tiles");
    let (mut race, _) = hold_lease(&mut user, Purpose::Race);
    for _ in 0..5 {
        race.cancel();
        race = lease_holder(&mut user, Purpose::Race);
    }
    assert_eq!(user.wait_for(|_| race.progress()), MEMORY / 2);
}

#[test]
fn a_pattern_that_waits_for_leased_memory_keeps_its_engine() {
    let mut user = user_with_budget(picture(GLIDER).into(), "tiles");
    let (export, _) = hold_lease(&mut user, Purpose::Export);
    user.session.act(Action::Open(soup(4000, 4000, "B3/S23", 2), None));
    user.says("for work in the background");
    drop(export);
    user.play([]).go_to(1);
    assert_eq!((user.status().engine.name, user.generation()), ("tiles", 1));
}
