use super::*;
use crate::base::budget::Purpose;
use crate::platform::task::Task;

const MEMORY: u64 = 16 << 20;
const HISTORY: u64 = MEMORY / 4;

fn user_with_budget(pattern: Pattern, engine_name: &str) -> User {
    let options = Options::default().with_threads(1).with_memory(MEMORY);
    User::start(Launch { options, ..launch(pattern, engine(engine_name)) })
}

/// A task that holds its lease until it is cancelled, and the size of that lease.
fn hold_lease(user: &mut User, purpose: Purpose) -> (Task<(), u64>, u64) {
    let task = user.session.spawn_with_lease(purpose, PatternSource::Present, |_, options, context| {
        context.report(options.memory);
        while !context.control.should_stop() {
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    });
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

    let purposes = [Purpose::Identify, Purpose::Race, Purpose::Export, Purpose::Graph, Purpose::Lookahead];
    let (tasks, leases): (Vec<_>, Vec<_>) = purposes.into_iter().map(|purpose| hold_lease(&mut user, purpose)).unzip();
    assert_eq!(leases, [MEMORY / 4, MEMORY * 3 / 8, 0, 0, 0]);
    let target = user.generation() + 300;
    let engine = peak_memory_going_to(&mut user, target);
    assert!(HISTORY + leases.iter().sum::<u64>() + engine <= MEMORY, "the engine held {engine}");

    drop(tasks);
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
