//! Connects to the display, and runs winit's loop until the window closes.

use std::panic;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use super::alarm::RedrawAlarm;
use super::start::Start;
use super::window::MainWindow;
use crate::base::error::{Error, Result};
use crate::platform::storage::Forbidden;
use crate::platform::task::Wake;
#[cfg(not(browser))]
use crate::platform::{arena, signals};

const WINDOWLESS: &str = "run, render, bench and identify need no display";

/// Opens the window, and returns when it has closed.
#[cfg(not(browser))]
pub(crate) fn run(start: Start) -> Result<()> {
    let _no_storage = Forbidden::on_this_thread();
    arena::limit_freed_heap();
    let event_loop = connect()?;
    let alarm = RedrawAlarm::new(event_loop.create_proxy());
    let interrupted = catch_interrupt(alarm.waker());
    let mut app = App { start: Some(start), window: None, alarm, interrupted, outcome: Ok(()) };
    event_loop.run_app(&mut app).map_err(|_| Error::device("the connection to the display was lost"))?;
    app.outcome
}

/// Opens the window on the page's canvas, and leaves the browser to run the loop.
#[cfg(browser)]
pub(crate) fn run(start: Start) -> Result<()> {
    let event_loop = new_event_loop().map_err(Error::device)?;
    let alarm = RedrawAlarm::new(event_loop.create_proxy());
    let app = App { start: Some(start), window: None, alarm, interrupted: Arc::default(), outcome: Ok(()) };
    winit::platform::web::EventLoopExtWebSys::spawn_app(event_loop, app);
    Ok(())
}

/// A flag that Ctrl+C, SIGTERM or a hang-up sets.
#[cfg(not(browser))]
fn catch_interrupt(wake: Wake) -> Arc<AtomicBool> {
    let interrupted = Arc::<AtomicBool>::default();
    let flag = Arc::clone(&interrupted);
    signals::on_stop_request(move || {
        flag.store(true, Ordering::Relaxed);
        wake();
    });
    interrupted
}

/// winit panics at some missing libraries, and its errors hold paths from the build, so both are put in our words.
fn connect() -> Result<EventLoop<()>> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let attempt = panic::catch_unwind(new_event_loop);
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

fn new_event_loop() -> Result<EventLoop<()>, EventLoopError> {
    let builder = &mut EventLoop::builder();
    // That menu would take Cmd+Q, and end the program with no question about unsaved edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
    builder.build()
}

struct App {
    /// Taken when the window opens.
    start: Option<Start>,
    window: Option<MainWindow>,
    alarm: RedrawAlarm,
    interrupted: Arc<AtomicBool>,
    outcome: Result<()>,
}

impl App {
    fn fail(&mut self, event_loop: &ActiveEventLoop, error: Error) {
        self.outcome = Err(match self.window.take().and_then(MainWindow::close_abruptly) {
            Some(fate_of_edits) => Error::new(error.kind(), format!("{error}; {fate_of_edits}")),
            None => error,
        });
        #[cfg(browser)]
        if let Err(error) = &self.outcome {
            crate::platform::web::page::show_failure(&error.to_string());
        }
        event_loop.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(start) = self.start.take() else { return };
        match MainWindow::open(event_loop, start, self.alarm.clone()) {
            Ok(window) => self.window = Some(window),
            Err(error) => self.fail(event_loop, error),
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = &mut self.window else { return };
        if let Err(error) = window.handle(event_loop, &event) {
            self.fail(event_loop, error);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(window) = &mut self.window else { return };
        if self.interrupted.load(Ordering::Relaxed) {
            self.fail(event_loop, Error::interrupted());
        } else {
            window.prepare_to_wait(event_loop);
        }
    }

    /// The surface must go before the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.window = None;
    }
}
