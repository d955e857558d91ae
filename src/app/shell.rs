//! The open window: routes its events, and draws its frames when they are due.

use std::sync::Arc;
use std::time::Duration;

use glam::UVec2;
use parking_lot::Mutex;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::keyboard::ModifiersState;
use winit::window::{Fullscreen, Icon, Window};

use super::Start;
use super::clipboard::Reader;
use super::desk::Desk;
use super::keys::{self, Command};
use super::screen::Screen;
use super::title::Title;
use super::ui::Controls;
use crate::base::error::{Error, Result};
use crate::engine::Options;
use crate::platform::clock::Instant;
use crate::render::Target;
use crate::session::Action;
use crate::sim::{Notice, Wake};

/// A screen that fails this often with no frame between is given up.
const MOST_FAILURES: u32 = 3;
/// How long to wait when the surface has no texture to give.
const RETRY: Duration = Duration::from_millis(50);

/// When the next frame is wanted. Any thread can set it.
#[derive(Clone)]
pub(super) struct Alarm(Arc<Mutex<(Option<Instant>, EventLoopProxy<()>)>>);

impl Alarm {
    pub(super) fn new(proxy: EventLoopProxy<()>) -> Self {
        Self(Arc::new(Mutex::new((None, proxy))))
    }

    pub(super) fn wake(&self) -> Wake {
        let alarm = self.clone();
        Arc::new(move || {
            alarm.set(Duration::ZERO);
            // There may be news to collect even if a frame is already due, as it stays while minimised.
            let _ = alarm.0.lock().1.send_event(());
        })
    }

    /// Returns whether that is sooner than it was set for.
    fn set(&self, delay: Duration) -> bool {
        let (due, time) = (&mut self.0.lock().0, Instant::now().checked_add(delay));
        let is_sooner = time.is_some() && (due.is_none() || time < *due);
        if is_sooner {
            *due = time;
        }
        is_sooner
    }
}

pub(super) struct Shell {
    desk: Desk,
    controls: Controls,
    input: egui_winit::State,
    /// `None` only while it is being replaced.
    screen: Option<Screen>,
    window: Arc<Window>,
    alarm: Alarm,
    title: Title,
    modifiers: ModifiersState,
    last_frame: Instant,
    frame_interval: Duration,
    size: PhysicalSize<u32>,
    is_occluded: bool,
    failures: u32,
}

impl Shell {
    pub(super) fn open(event_loop: &ActiveEventLoop, mut start: Start, alarm: Alarm) -> Result<Self> {
        let window = Arc::new(create_window(event_loop)?);
        let screen = Screen::open(event_loop.owned_display_handle(), &window)?;
        start.options.gpu = Some(screen.gpu.clone());
        let desk = Desk::new(start, alarm.wake())?;
        window.set_visible(true);
        alarm.set(Duration::ZERO);
        Ok(Self {
            desk,
            controls: Controls::default(),
            input: new_input(&window, &screen, &alarm),
            frame_interval: frame_interval(&window, &screen),
            size: window.inner_size(),
            screen: Some(screen),
            window,
            alarm,
            title: Title::default(),
            modifiers: ModifiersState::empty(),
            last_frame: Instant::now(),
            is_occluded: false,
            failures: 0,
        })
    }

    pub(super) fn has_unsaved_edits(&self) -> bool {
        self.desk.workbench.has_unsaved_edits()
    }

    pub(super) fn handle(&mut self, event_loop: &ActiveEventLoop, event: &WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => return self.draw().or_else(|error| self.reopen(event_loop, error)),
            WindowEvent::KeyboardInput { is_synthetic: true, .. } => return Ok(()),
            WindowEvent::KeyboardInput { event: key, .. } if self.take_key(key) => {
                self.alarm.set(Duration::ZERO);
                return Ok(());
            }
            WindowEvent::Destroyed => return Err(Error::device("the window was destroyed")),
            WindowEvent::CloseRequested => self.desk.perform(Action::Quit.into()),
            WindowEvent::DroppedFile(path) => self.desk.perform(Action::OpenFile(path.clone()).into()),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Resized(size) => self.size = *size,
            WindowEvent::Occluded(is_occluded) => self.is_occluded = *is_occluded,
            WindowEvent::Moved(_) => {
                self.screen.iter().for_each(|screen| self.frame_interval = frame_interval(&self.window, screen))
            }
            _ => self.desk.use_mouse(event, self.input.egui_ctx()),
        }
        if self.input.on_window_event(&self.window, event).repaint {
            self.alarm.set(Duration::ZERO);
        }
        Ok(())
    }

    /// Collects the news, and sleeps until the next frame or change of title is due.
    pub(super) fn prepare_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.desk.collect_news(&mut self.input.egui_input_mut().events);
        if self.desk.has_quit {
            return event_loop.exit();
        }
        if std::mem::take(&mut self.desk.toggles_full_screen) {
            self.window.set_fullscreen(self.window.fullscreen().xor(Some(Fullscreen::Borderless(None))));
        }
        let now = Instant::now();
        let title_due = self.title.refresh(&self.desk.workbench, now, |title| self.window.set_title(title));
        let wanted = self.alarm.0.lock().0.filter(|_| !self.is_occluded && self.size().is_some());
        let mut frame_due = wanted.map(|due| due.max(self.last_frame + self.frame_interval));
        if frame_due.take_if(|due| *due <= now).is_some() {
            self.window.request_redraw();
        }
        let due = [title_due, frame_due].into_iter().flatten().min();
        event_loop.set_control_flow(due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// Whether the key is ours and not egui's. egui gets keys only while it has a use for them, or it would keep Tab.
    fn take_key(&mut self, key: &KeyEvent) -> bool {
        let Some(chord) =
            keys::chord(&key.logical_key, key.physical_key, self.modifiers).filter(|_| key.state.is_pressed())
        else {
            return false;
        };
        let (ctx, command) = (self.input.egui_ctx(), keys::command(&chord));
        let (is_typing, is_asking) = (ctx.text_edit_focused(), self.desk.is_asking());
        match command {
            Some(Command::Paste) if is_typing => self.desk.clipboard.read(Reader::TextField),
            Some(command @ Command::Act(Action::Save | Action::Quit)) if !is_asking && !key.repeat => {
                self.desk.perform(command)
            }
            _ if is_typing || is_asking => return false,
            Some(Command::Escape) if ctx.any_popup_open() => return false,
            Some(command) if !key.repeat || command.repeats() => self.desk.perform(command),
            _ => {}
        }
        true
    }

    /// `None` while minimised.
    fn size(&self) -> Option<UVec2> {
        Some(UVec2::new(self.size.width, self.size.height)).filter(|size| size.min_element() > 0)
    }

    fn draw(&mut self) -> Result<()> {
        let Some((size, screen)) = self.size().zip(self.screen.as_mut()) else { return Ok(()) };
        self.alarm.0.lock().0 = None;
        // After a sleep, a movement starts with one frame's worth.
        let seconds =
            self.last_frame.elapsed().min(if self.desk.navigator.was_moving { RETRY * 4 } else { self.frame_interval });
        self.last_frame = Instant::now();
        let Some(surface) = screen.acquire(size)? else {
            self.alarm.set(RETRY);
            return Ok(());
        };

        let (desk, ctx) = (&mut self.desk, self.input.egui_ctx().clone());
        let (shown, mut seconds) = (desk.workbench.take_frame(), seconds.as_secs_f64());
        // Status and frame are published together, so this keeps them in step.
        desk.collect_news(&mut self.input.egui_input_mut().events);
        shown.into_iter().for_each(|shown| desk.show(shown));
        let size = UVec2::new(surface.texture.width(), surface.texture.height());
        let mut input = self.input.take_egui_input(&self.window);
        // What is typed at a dialog that is still opening waits for its field.
        desk.field_due.take_if(|due| ctx.text_edit_focused() || *due < Instant::now());
        if desk.field_due.is_some() {
            let is_typing = |event: &mut egui::Event| matches!(event, egui::Event::Key { .. } | egui::Event::Text(_));
            self.input.egui_input_mut().events.extend(input.events.extract_if(.., is_typing));
            ctx.request_repaint();
        }
        let mut output = ctx.run_ui(input, |ui| self.controls.show(ui, desk, size, std::mem::take(&mut seconds)));

        let view = surface.texture.create_view(&Default::default());
        let target = Target { view: &view, size, corner: desk.canvas_corner };
        let mut encoder = screen.gpu.device.create_command_encoder(&Default::default());
        desk.draw_canvas(&mut screen.renderer, &mut encoder, &target);
        screen.widgets.draw(&mut encoder, &target, &ctx, &mut output);
        screen.gpu.submit(encoder);
        screen.widgets.finish(&mut output);
        self.window.pre_present_notify();
        screen.gpu.queue.present(surface);

        for command in std::mem::take(&mut output.platform_output.commands) {
            if let egui::OutputCommand::CopyText(text) = command {
                desk.clipboard.write(text);
            }
        }
        self.input.handle_platform_output(&self.window, output.platform_output);
        if desk.perform_orders() || desk.navigator.was_moving {
            self.alarm.set(Duration::ZERO);
        }
        self.title.count_frame(self.last_frame);
        screen.gpu.check().map(|()| self.failures = 0)
    }

    /// Starts afresh on the display after a lost surface or device. The pattern is on the simulation's thread.
    fn reopen(&mut self, event_loop: &ActiveEventLoop, cause: Error) -> Result<()> {
        self.failures += 1;
        if self.failures >= MOST_FAILURES {
            return Err(cause);
        }
        self.screen = None;
        let screen = self.screen.insert(Screen::open(event_loop.owned_display_handle(), &self.window)?);
        // egui's textures went with the device, and only a new context makes them again.
        (self.input, self.controls) = (new_input(&self.window, screen, &self.alarm), Controls::default());
        let options = Options { gpu: Some(screen.gpu.clone()), ..self.desk.workbench.options().clone() };
        self.desk.workbench.set_options(options);
        self.desk.scene.forget_device();
        self.desk.notices.add(Notice::warning(format!("{cause}; drawing has been restarted")));
        self.alarm.set(Duration::ZERO);
        Ok(())
    }
}

fn create_window(event_loop: &ActiveEventLoop) -> Result<Window> {
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let room = monitor
        .map(|monitor| monitor.size().to_logical::<u32>(monitor.scale_factor()))
        .filter(|room| room.width >= 640);
    let size = room.map_or((1280, 720), |room| (room.width.min(1280), room.height.min(720)));
    let attributes = Window::default_attributes()
        .with_title("Lifescope")
        .with_window_icon(icon())
        .with_inner_size(LogicalSize::<u32>::from(size))
        .with_min_inner_size(LogicalSize::new(480, 320))
        .with_visible(false);
    // The name ties the window to its desktop entry, on Wayland too.
    #[cfg(all(unix, not(target_vendor = "apple")))]
    let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "lifescope", "lifescope");
    event_loop.create_window(attributes).map_err(|_| Error::device("the display refused to open a window"))
}

fn icon() -> Option<Icon> {
    let png = std::io::Cursor::new(include_bytes!("../../assets/lifescope.png"));
    let mut reader = png::Decoder::new(png).read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let info = reader.next_frame(&mut pixels).ok()?;
    Icon::from_rgba(pixels, info.width, info.height).ok()
}

fn new_input(window: &Window, screen: &Screen, alarm: &Alarm) -> egui_winit::State {
    let (ctx, alarm) = (egui::Context::default(), alarm.clone());
    ctx.options_mut(|options| {
        (options.zoom_with_keyboard, options.quit_shortcuts) = (false, Vec::new());
        // A drag on the canvas is no click, and a text field would keep the keyboard through it.
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
    });
    ctx.set_request_repaint_callback(move |request| {
        if alarm.set(request.delay) {
            let _ = alarm.0.lock().1.send_event(());
        }
    });
    let most_side = screen.gpu.device.limits().max_texture_dimension_2d as usize;
    egui_winit::State::new(
        ctx,
        egui::ViewportId::ROOT,
        window,
        Some(window.scale_factor() as f32),
        None,
        Some(most_side),
    )
}

/// The least time between frames, for drivers that do not wait for the display. Those that do are left to it.
fn frame_interval(window: &Window, screen: &Screen) -> Duration {
    let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    let period = Duration::from_secs(1000) / millihertz.filter(|&rate| rate >= 24_000).unwrap_or(60_000);
    if screen.gpu.is_hardware() { period * 3 / 4 } else { period }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_icon_decodes() {
        assert!(super::icon().is_some());
    }
}
