use glam::UVec2;

use super::*;
use crate::base::error::{ErrorKind, Result};
use crate::engine::{EngineKind, Options, Universe, memory_probe, registry};
use crate::platform::control::Control;
use crate::platform::device::Gpu;
use crate::render::{Appearance, Theme};
use crate::testing::soup;

fn options(memory: u64) -> Options {
    Options { board: Some((96, 96)), ..Options::default().with_memory(memory) }
}

/// A fitted GIF, for which a second engine looks ahead at every frame.
fn export_gif(
    engine: &'static EngineKind,
    memory: u64,
    control: &Control,
    report: &mut dyn FnMut(ExportProgress),
) -> Result<Vec<u8>> {
    let spec = ImageSpec {
        pattern: soup(96, 96, "B3/S23", 1),
        engine,
        options: options(memory),
        skip: 2u8.into(),
        framing: Framing::Fitted { size: UVec2::splat(128), zoom: None, center: None, shape: Default::default() },
        look: Appearance {
            theme: Theme::Dark,
            grid: true,
            major_lines: true,
            ages: false,
            icons: true,
            overlay: false,
        },
        legend: false,
        scale: 1.0,
    };
    let animation = Animation {
        frames: Some(4),
        seamless: false,
        step: 1u8.into(),
        frames_per_second: Animation::USUAL_RATE,
        follow: false,
        motion: None,
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("soup.gif");
    spec.start(&Gpu::windowless()?, &animation.step, control, report)?.save_gif(&animation, &path)?;
    Ok(std::fs::read(path).unwrap())
}

#[test]
fn a_budget_too_small_for_two_engines_is_kept_and_gives_the_same_gif() {
    let with_room = export_gif(&memory_probe::KIND, 1 << 30, &Control::default(), &mut |_| {}).unwrap();
    let two_engines = memory_probe::take_peak();

    let budget = two_engines * 9 / 10;
    let without_room = export_gif(&memory_probe::KIND, budget, &Control::default(), &mut |_| {}).unwrap();
    let peak = memory_probe::take_peak();
    assert!(0 < peak && peak <= budget, "{peak} bytes of {budget}");
    assert!(without_room == with_room);
}

#[test]
fn a_finite_board_that_had_to_make_room_clips_as_it_would_have() {
    let engine = registry::find("single-array").unwrap();
    let one_engine = Universe::start(&soup(96, 96, "B3/S23", 1), engine, &options(1 << 30)).unwrap().memory();
    let with_room = export_gif(engine, 1 << 30, &Control::default(), &mut |_| {}).unwrap();
    let mut runs = 0;
    let without_room = export_gif(engine, one_engine * 3 / 2, &Control::default(), &mut |progress| {
        if matches!(progress, ExportProgress::Running { done, of } if done == of) {
            runs += 1;
        }
    });
    assert!(without_room.unwrap() == with_room);
    assert_eq!(runs, 2);
}

#[test]
fn a_gif_of_quick_steps_stops_at_the_next_frame() {
    let control = Control::default();
    let mut frames_drawn = 0;
    let outcome = export_gif(&memory_probe::KIND, 1 << 30, &control, &mut |progress| {
        if let ExportProgress::Drawing { done, .. } = progress {
            frames_drawn = done;
            control.stop();
        }
    });
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Interrupted);
    assert_eq!(frames_drawn, 1);
}
