//! The window's figures that cannot be seen from outside it, for `benches/window.py`.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigInt;
use serde_json::{Value, json};

use super::{Action, Button, Event, Launch, Tool, Workbench};
use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::engine::{Options, Universe, registry};
use crate::format::ReadOptions;
use crate::platform::clock::Instant;
use crate::source;

use crate::sim::{Severity, Speed};
use crate::view::ViewRequest;

const SCREEN: [u32; 2] = [1280, 720];
const FRAME_TIME: Duration = Duration::from_millis(16);
const VIEWS_PER_LEVEL: usize = 15;

/// Takes one measurement of a pattern on an engine, on one thread, and returns it as JSON.
///
/// # Errors
/// If the measurement is not `views`, `flat-out` or `move`, or the pattern cannot be loaded or run.
pub fn measure_window(what: &str, pattern: &Path, engine: &str, seconds: f64) -> Result<String, Error> {
    let pattern = source::load_with(pattern, &ReadOptions::default())?.pattern;
    let bounds = pattern.bounds().ok_or_else(|| Error::invalid("the pattern is empty"))?;
    let options = Options::default().with_threads(1);
    let engine = registry::find(engine)?;
    let launch = Launch { pattern, file: None, engine, options, folders: None, wake: Arc::new(|| {}) };
    let figures = match what {
        "views" => views(&launch, &bounds),
        "flat-out" => flat_out(launch, &bounds, Duration::from_secs_f64(seconds)),
        "move" => select_and_move(launch, &bounds),
        _ => Err(Error::invalid(format!("there is no measurement '{what}'"))),
    };
    Ok(figures?.to_string())
}

/// The level at which the pattern fits on the screen.
fn fitted_level(bounds: &Rect) -> u32 {
    (&bounds.width / SCREEN[0]).max(&bounds.height / SCREEN[1]).bits() as u32
}

/// The largest view at a level, with a texel to each pixel, about the middle of the pattern.
fn view(bounds: &Rect, level: u32) -> ViewRequest {
    let [width, height] = SCREEN;
    let start = |first: &BigInt, cells: &BigInt, texels: u32| -> BigInt {
        first + cells / 2 - (BigInt::from(texels / 2) << level)
    };
    let corner = Point::new(start(&bounds.left, &bounds.width, width), start(&bounds.top, &bounds.height, height));
    ViewRequest { corner, level, width, height, texel_pixels: 1.0, overlay: false }
}

/// The median seconds to fill a view at each level. The cells change between views, so no cache can serve them.
fn views(launch: &Launch, bounds: &Rect) -> Result<Value> {
    let mut universe = Universe::start(&launch.pattern, launch.engine, &launch.options)?;
    let mut medians = Vec::new();
    for level in 0..=fitted_level(bounds) + 3 {
        let mut seconds = [0.0; VIEWS_PER_LEVEL];
        for time in &mut seconds {
            universe.advance(1u8)?;
            let began = Instant::now();
            std::hint::black_box(universe.view(&view(bounds, level))?);
            *time = began.elapsed().as_secs_f64();
        }
        seconds.sort_by(f64::total_cmp);
        medians.push(seconds[VIEWS_PER_LEVEL / 2]);
    }
    Ok(json!({ "seconds_by_level": medians }))
}

/// Takes frames as a window would, at no cost for drawing them, until `is_done`.
fn watch(workbench: &mut Workbench, view: &ViewRequest, is_done: impl Fn(&Workbench) -> bool) -> Result<u32> {
    let mut frames = 0;
    loop {
        for event in workbench.poll() {
            if let Event::Notice(notice) = event
                && notice.severity == Severity::Error
            {
                return Err(Error::invalid(notice.text));
            }
        }
        frames += u32::from(workbench.take_frame().is_some());
        workbench.set_view(view.clone());
        if workbench.queue.is_empty() && workbench.simulation.is_up_to_date(&workbench.status) && is_done(workbench) {
            return Ok(frames);
        }
        std::thread::sleep(FRAME_TIME);
    }
}

fn flat_out(launch: Launch, bounds: &Rect, duration: Duration) -> Result<Value> {
    let start = launch.pattern.generation.clone();
    let (mut workbench, view) = (Workbench::new(launch)?, view(bounds, fitted_level(bounds)));
    let began = Instant::now();
    workbench.act(Action::SetSpeed(Speed::FlatOut));
    workbench.act(Action::ToggleRunning);
    let frames = watch(&mut workbench, &view, |_| began.elapsed() > duration)?;
    workbench.act(Action::ToggleRunning);
    let seconds = began.elapsed().as_secs_f64();
    watch(&mut workbench, &view, |_| true)?;
    let status = workbench.status();
    Ok(json!({
        "generations": (&status.generation - start).to_string(),
        "population": status.population.to_string(),
        "seconds": seconds,
        "frames": frames,
        "stepping_seconds": status.costs.stepping.as_secs_f64(),
        "checkpoint_seconds": status.costs.checkpoints.as_secs_f64(),
        "report_seconds": status.costs.reports.as_secs_f64(),
    }))
}

/// After one generation, so that the cells have to come out of the engine, and until they are back in it.
fn select_and_move(launch: Launch, bounds: &Rect) -> Result<Value> {
    let (mut workbench, view) = (Workbench::new(launch)?, view(bounds, fitted_level(bounds)));
    workbench.act(Action::OneGeneration);
    watch(&mut workbench, &view, |workbench| workbench.status().going_to.is_none())?;
    let before = workbench.status().bounds.clone().ok_or_else(|| Error::invalid("the pattern has died"))?;
    let (grabbed, offset) = (before.top_left(), Point::new(12_345, -6_789));
    let began = Instant::now();
    let press = Action::Press { cell: grabbed.clone(), button: Button::Primary, cell_pixels: 1.0 };
    for action in
        [Action::PickTool(Tool::Select), Action::SelectAll, press, Action::Hover(&grabbed + &offset), Action::Release]
    {
        workbench.act(action);
    }
    watch(&mut workbench, &view, |_| true)?;
    let shown = began.elapsed();
    if workbench.snapshot().wait()?.0.bounds() != Some(before.moved(&offset)) {
        return Err(Error::invalid("the pattern did not move"));
    }
    Ok(json!({ "shown_seconds": shown.as_secs_f64(), "ready_seconds": began.elapsed().as_secs_f64() }))
}
