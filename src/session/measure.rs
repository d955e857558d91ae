//! The window's figures that cannot be seen from outside it, for `benches/window.py`.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigInt;
use serde_json::{Value, json};

use super::action::{Action, Button, Tool};
use super::dispatch::{Launch, Session};
use super::event::Event;
use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::engine::{Options, Universe, registry};
use crate::format::ReadOptions;
use crate::platform::clock::Instant;
use crate::platform::{task, threads};
use crate::sim::{Severity, Speed};
use crate::source;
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
    let launch =
        Launch { pattern, file: None, rule_folders: Vec::new(), engine, options, folders: None, wake: Arc::new(|| {}) };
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

/// A session that is polled and shown as a window would, at no cost for drawing.
struct HeadlessWindow {
    session: Session,
    view: ViewRequest,
    frames: u32,
}

impl HeadlessWindow {
    fn open(launch: Launch, bounds: &Rect) -> Result<Self> {
        Ok(Self { session: Session::start(launch)?, view: view(bounds, fitted_level(bounds)), frames: 0 })
    }

    fn draw(&mut self) -> Result<()> {
        for event in self.session.poll() {
            if let Event::Notice(notice) = event
                && notice.severity == Severity::Error
            {
                return Err(Error::invalid(notice.text));
            }
        }
        if self.session.take_frame().is_some() {
            self.frames += 1;
        }
        self.session.set_view(self.view.clone());
        Ok(())
    }

    /// Draws until the actions so far have taken effect, and `is_done`.
    fn draw_until(&mut self, is_done: impl Fn(&Session) -> bool) -> Result<()> {
        self.draw()?;
        while !(self.session.has_caught_up() && is_done(&self.session)) {
            threads::sleep(FRAME_TIME);
            self.draw()?;
        }
        Ok(())
    }
}

fn flat_out(launch: Launch, bounds: &Rect, duration: Duration) -> Result<Value> {
    let start = launch.pattern.generation.clone();
    let mut window = HeadlessWindow::open(launch, bounds)?;
    let began = Instant::now();
    window.session.act(Action::SetSpeed(Speed::FlatOut));
    window.session.act(Action::ToggleRunning);
    window.draw_until(|_| began.elapsed() > duration)?;
    window.session.act(Action::ToggleRunning);
    let seconds = began.elapsed().as_secs_f64();
    let frames = window.frames;
    window.draw_until(|_| true)?;
    let status = window.session.status();
    Ok(json!({
        "generations": (&status.generation - start).to_string(),
        "population": status.population.to_string(),
        "seconds": seconds,
        "frames": frames,
        "stepping_seconds": status.time_spent.stepping.as_secs_f64(),
        "checkpoint_seconds": status.time_spent.checkpoints.as_secs_f64(),
        "report_seconds": status.time_spent.reports.as_secs_f64(),
    }))
}

/// After one generation, so that the cells have to come out of the engine, and until they are back in it.
fn select_and_move(launch: Launch, bounds: &Rect) -> Result<Value> {
    let mut window = HeadlessWindow::open(launch, bounds)?;
    window.session.act(Action::OneGeneration);
    window.draw_until(|session| session.status().going_to.is_none())?;
    let before = window.session.status().bounds.clone().ok_or_else(|| Error::invalid("the pattern has died"))?;
    let grabbed = before.top_left();
    let offset = Point::new(12_345, -6_789);

    let began = Instant::now();
    window.session.act(Action::PickTool(Tool::Select));
    window.session.act(Action::SelectAll);
    window.session.act(Action::Press { cell: grabbed.clone(), button: Button::Primary, cell_pixels: 1.0 });
    window.session.act(Action::Hover(&grabbed + &offset));
    window.session.act(Action::Release);
    window.session.act(Action::PutDown);
    window.draw_until(|_| true)?;
    let shown = began.elapsed();

    let snapshot = window.session.snapshot();
    window.draw_until(|_| true)?;
    let moved = snapshot.wait(Duration::MAX).ok_or_else(task::fault)??;
    if moved.bounds() != Some(before.moved(&offset)) {
        return Err(Error::invalid("the pattern did not move"));
    }
    Ok(json!({ "shown_seconds": shown.as_secs_f64(), "ready_seconds": began.elapsed().as_secs_f64() }))
}
