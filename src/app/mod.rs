//! The window: the event loop, input turned into commands, and the controls.
//!
//! It never waits for the engine. Each frame redraws the latest cells through the present camera, and a frame is
//! drawn only when something asks for one, so a paused and untouched window sleeps.

mod chooser;
mod clipboard;
mod desk;
mod export;
mod job;
mod keys;
mod mouse;
mod navigator;
mod panels;
mod scene;
mod screen;
mod shell;
#[cfg(test)]
mod tests;
mod title;
mod ui;

use std::panic;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use crate::base::error::{Error, ErrorKind, Result};
use crate::engine::{EngineKind, Options};
use crate::pattern::Pattern;
use crate::session::Folders;
use crate::sim::Speed;
use shell::{Alarm, Shell};

const WINDOWLESS: &str = "run, render, bench and identify need no display";

/// What the window opens with.
pub(crate) struct Start {
    pub pattern: Pattern,
    /// The file that the pattern came from, and the warnings from reading it.
    pub file: Option<PathBuf>,
    pub warnings: Vec<String>,
    pub engine: &'static EngineKind,
    pub options: Options,
    pub folders: Option<Folders>,
    pub speed: Speed,
    pub is_paused: bool,
    pub overlay: bool,
    /// Whether the user named no pattern, and so may want a word of welcome.
    pub is_showpiece: bool,
}

/// Opens the window, and returns when it has closed.
pub(crate) fn run(start: Start) -> Result<()> {
    let event_loop = connect()?;
    let (alarm, interrupted) = (Alarm::new(event_loop.create_proxy()), Arc::<AtomicBool>::default());
    let (wake, flag) = (alarm.wake(), Arc::clone(&interrupted));
    // Without a handler Ctrl+C ends the program at once, which loses only the edits since the last autosave.
    let _ = ctrlc::set_handler(move || {
        if flag.swap(true, Ordering::Relaxed) {
            std::process::exit(1);
        }
        wake();
    });
    let mut app = App { start: Some(start), shell: None, alarm, interrupted, outcome: Ok(()) };
    event_loop.run_app(&mut app).map_err(|_| Error::device("the connection to the display was lost"))?;
    app.outcome
}

/// winit panics at some missing libraries, and its errors hold paths from the build, so both are put in our words.
fn connect() -> Result<EventLoop<()>> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let attempt = panic::catch_unwind(EventLoop::new);
    panic::set_hook(hook);
    let display = ["WAYLAND_DISPLAY", "DISPLAY"]
        .iter()
        .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
    let cause = match (attempt, display) {
        (Ok(Ok(event_loop)), _) => return Ok(event_loop),
        (_, None) => "there is no display to open a window on (DISPLAY is not set)".to_owned(),
        (Ok(Err(error)), Some(display)) if !error.to_string().contains("librar") => {
            format!("cannot connect to the display {display}")
        }
        _ => {
            "a library that the window needs is missing: on Debian or Ubuntu, install libxkbcommon-x11-0, libxcursor1, \
              libxi6 and libx11-xcb1"
                .to_owned()
        }
    };
    Err(Error::device(format!("{cause}; {WINDOWLESS}")))
}

struct App {
    start: Option<Start>,
    shell: Option<Shell>,
    alarm: Alarm,
    interrupted: Arc<AtomicBool>,
    outcome: Result<()>,
}

impl App {
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        let has_edits = self.shell.take().is_some_and(|shell| shell.has_unsaved_edits());
        let comfort = if has_edits { "; the unsaved edits will be offered at the next start" } else { "" };
        self.outcome = Err(Error::new(error.kind(), format!("{error}{comfort}")));
        event_loop.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.start.take().map(|start| Shell::open(event_loop, start, self.alarm.clone())) {
            Some(Ok(shell)) => self.shell = Some(shell),
            Some(Err(error)) => self.fail(event_loop, error),
            None => {}
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(Err(error)) = self.shell.as_mut().map(|shell| shell.handle(event_loop, &event)) {
            self.fail(event_loop, error);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.interrupted.load(Ordering::Relaxed) && self.shell.is_some() {
            self.fail(event_loop, Error::new(ErrorKind::Interrupted, "interrupted"));
        } else if let Some(shell) = &mut self.shell {
            shell.prepare_to_wait(event_loop);
        }
    }

    /// The surface must go before the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.shell = None;
    }
}
