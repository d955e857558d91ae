use super::*;
use crate::base::error::Error;
use crate::engine::intercepted::intercepted;
use crate::engine::{Capabilities, Engine, Progress, Setup};
use crate::platform::control::Control;
use crate::sim::Speed;

const LAST_GOOD_GENERATION: u32 = 20;

/// `tiles`, until it has run the last good generation.
fn faulty(setup: Setup<'_>, fault: fn(&Control) -> Progress) -> Result<Box<dyn Engine>> {
    let mut remaining = BigUint::from(LAST_GOOD_GENERATION);
    Ok(intercepted(engine("tiles").start(setup)?, move |inner, generations, control| {
        if remaining == BigUint::ZERO {
            return fault(control);
        }
        let progress = inner.advance(generations.min(&remaining), control);
        remaining -= &progress.generations;
        progress
    }))
}

const PANICS: EngineKind = EngineKind {
    name: "faulty",
    key: None,
    summary: "",
    runs: |_| Ok(()),
    capabilities: Capabilities::DEFAULT,
    build: |setup| faulty(setup, |_| panic!("an index was out of bounds")),
};
const LOSES_DEVICE: EngineKind = EngineKind {
    build: |setup| faulty(setup, |_| Progress::failed(0u8, Error::device("the device was lost"))),
    ..PANICS
};
const NEVER_FINISHES: EngineKind = EngineKind {
    build: |setup| {
        faulty(setup, |control| {
            while !control.should_stop() {
                std::thread::sleep(Duration::from_millis(1));
            }
            Progress::done(0u8)
        })
    },
    ..PANICS
};

#[test]
fn after_a_panic_or_a_lost_device_the_run_carries_on_with_its_edits() {
    for (kind, cause) in [(&PANICS, "an index was out of bounds"), (&LOSES_DEVICE, "the device was lost")] {
        let mut user = User::start(launch(soup(10, 10, "B3/S23", 3), kind));
        let edited = user.draw(&[(0, 0), (7, 2)]).pattern();
        user.play([Action::SetSpeed(Speed::Paced(500)), Action::ToggleRunning]);
        let text = user.event(|event| if let Event::Notice(notice) = event { Some(notice.text.clone()) } else { None });
        assert!(
            text.contains(cause) && text.contains("carrying on from generation") && text.ends_with("tiles"),
            "{text}"
        );
        user.until(|status| status.generation > (2 * LAST_GOOD_GENERATION).into());
        assert!(user.act(Action::ToggleRunning).follows_from(&edited).document().has_unsaved_edits());
    }
}

#[cfg(feature = "graphics")]
#[test]
fn a_destroyed_graphics_device_hands_over_to_the_cpu() {
    let (gpu, start) = (crate::platform::device::Gpu::separate().unwrap(), soup(10, 10, "B3/S23", 4));
    let options = Options { gpu: Some(crate::platform::device::GpuSlot::new(&gpu)), ..Options::default() };
    let mut user = User::start(Launch { options, ..launch(start.clone(), engine("gpu")) });
    assert_eq!(user.go_to(9).act(Action::OneGenerationBack).follows_from(&start).generation(), 8);
    user.act(Action::ToggleRunning).until(|status| status.generation > 10u8.into());
    gpu.device.destroy();
    user.says("carrying on").until(|status| status.engine.name == "tiles" && status.generation > 14u8.into());
    user.act(Action::ToggleRunning).follows_from(&start);
    user.session.replace_options(Options::default());
    user.go_to(40).follows_from(&start);
}

#[test]
fn views_pause_and_switches_are_answered_in_the_middle_of_an_endless_generation() {
    let start = Pattern::from(picture(GLIDER));
    let mut user = User::start(launch(start.clone(), &NEVER_FINISHES));
    user.play([Action::SetSpeed(Speed::FlatOut), Action::ToggleRunning]);
    user.until(|status| status.generation == LAST_GOOD_GENERATION.into());
    for (corner, has_cells) in [(900, false), (0, true), (-900, false)] {
        user.session.set_view(view(corner, corner));
        user.frame_where(|shown| shown.frame.tiles.is_empty() != has_cells);
    }
    assert!(!user.act(Action::ToggleRunning).status().is_running);
    user.session.act(Action::OneGeneration);
    assert_eq!(user.act(Action::PickEngine(engine("tiles"))).follows_from(&start).generation(), 21);
}

#[test]
fn running_out_of_memory_pauses_at_a_whole_generation() {
    let start = Pattern::from(picture("oo")).with_rule("B1/S012345678".parse().unwrap());
    let options = Options::default().with_threads(1).with_memory(128 << 10);
    let mut user = User::start(Launch { options, ..launch(start.clone(), engine("tiles")) });
    user.play([Action::SetSpeed(Speed::FlatOut), Action::ToggleRunning]).says("32 KiB more is kept");
    user.until(|status| !status.is_running);
    let mut unlimited = crate::Universe::with_engine(&start, "tiles", &Options::default()).unwrap();
    unlimited.advance(user.generation()).unwrap();
    assert!(user.shows(&unlimited.pattern().unwrap().cells).generation() > 0);
}

#[test]
fn a_pattern_that_no_engine_has_room_for_can_be_seen_and_undone() {
    let options = Options::default().with_memory(64 << 10);
    let mut user = User::start(Launch { options, ..launch(picture(GLIDER), engine("tiles")) });
    user.act(Action::Open(soup(2000, 2000, "B3/S23", 5), None)).says("memory budget");
    user.session.set_view(view(0, 0));
    user.frame_where(|shown| live_cells_in(shown).population() > 1000u32.into());
    user.act(Action::Undo).go_to(4).shows(&at(GLIDER, 1, 1));
}
