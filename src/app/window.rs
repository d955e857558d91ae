//! The open window: routes its events, and draws its frames when they are due.

use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

#[cfg(not(browser))]
use egui_system_font_provider::SystemFontProvider;
use glam::UVec2;
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::ModifiersState;
use winit::window::{Fullscreen, Icon, Window};

use super::alarm::RedrawAlarm;
use super::chord;
use super::clipboard::PasteTarget;
use super::command::Command;
use super::gui::{Gui, WindowRequest};
use super::keys;
use super::outage::Outage;
use super::screen::Screen;
use super::script_events;
use super::start::Start;
use super::title::Title;
use crate::base::error::{Error, Result};
use crate::platform::clock::{self, Instant};
use crate::platform::device::GpuSlot;
#[cfg(browser)]
use crate::platform::web::page;
use crate::render::Target;
use crate::session::{Action, Session, Setting};
use crate::sim::Notice;

/// A screen that fails this often with no frame between is given up.
const MOST_FAILURES: u32 = 3;
/// How long to wait when the surface has no texture to give, or a new screen cannot be opened yet.
const RETRY: Duration = Duration::from_millis(50);
/// The most that the camera moves on by in one frame.
const LONGEST_CAMERA_STEP: Duration = Duration::from_millis(200);
const MONITOR_CHECK_INTERVAL: Duration = Duration::from_millis(500);
const USUAL_SIZE: LogicalSize<u32> = LogicalSize::new(1280, 720);
const LEAST_SIZE: LogicalSize<u32> = LogicalSize::new(480, 320);
/// For when the monitor's is not known.
const LARGEST_SIZE: LogicalSize<u32> = LogicalSize::new(3840, 2160);
/// A monitor that claims to be narrower than this is not believed.
const LEAST_MONITOR_WIDTH: u32 = 640;

pub(super) struct MainWindow {
    session: Session,
    gui: Gui,
    input: egui_winit::State,
    /// `None` during an outage.
    screen: Option<Screen>,
    outage: Option<Outage>,
    window: Arc<Window>,
    alarm: RedrawAlarm,
    title: Title,
    modifiers: ModifiersState,
    last_frame: Instant,
    frame_interval: Duration,
    /// When `frame_interval` was last taken from the monitor.
    monitor_checked: Instant,
    size: PhysicalSize<u32>,
    /// The size that the user has given it, in points, unless that is stored already.
    size_to_store: Option<[u32; 2]>,
    is_occluded: bool,
    failures: u32,
}

impl MainWindow {
    pub(super) fn open(event_loop: &ActiveEventLoop, mut start: Start, alarm: RedrawAlarm) -> Result<Self> {
        let window = Arc::new(create_window(event_loop)?);
        let screen = Screen::open(event_loop.owned_display_handle(), &window)?;
        start.options.gpu = Some(GpuSlot::new(&screen.gpu));
        let (session, gui) = start.open(alarm.waker())?;
        #[cfg(not(browser))]
        if let Some(size) = session.settings().window_size {
            // The new size comes as an event, unless it applies at once, and then the window reports it below.
            let _ = window.request_inner_size(size_on_monitor(event_loop, size.into()));
        }
        window.set_visible(true);
        alarm.set(Duration::ZERO);
        Ok(Self {
            session,
            gui,
            input: new_input(&window, &screen, &alarm),
            frame_interval: frame_interval(&window, &screen),
            monitor_checked: Instant::now(),
            size: window.inner_size(),
            screen: Some(screen),
            outage: None,
            window,
            alarm,
            title: Title::default(),
            modifiers: ModifiersState::empty(),
            last_frame: Instant::now(),
            size_to_store: None,
            is_occluded: false,
            failures: 0,
        })
    }

    /// Closes with no question. Returns what has become of any unsaved edits, as a clause for the user.
    pub(super) fn close_abruptly(mut self) -> Option<String> {
        self.store_size();
        self.session.rescue_edits()
    }

    pub(super) fn handle(&mut self, event_loop: &ActiveEventLoop, event: &WindowEvent) -> Result<()> {
        match event {
            WindowEvent::RedrawRequested => {
                self.draw().or_else(|error| self.close_screen(error))?;
                return self.reopen(event_loop);
            }
            WindowEvent::KeyboardInput { is_synthetic: true, .. } => return Ok(()),
            WindowEvent::KeyboardInput { event: key, .. } => {
                let is_ours = self.handle_key(key);
                if is_ours {
                    self.alarm.set(Duration::ZERO);
                    return Ok(());
                }
            }
            WindowEvent::Destroyed => return Err(Error::device("the window was destroyed")),
            WindowEvent::CloseRequested => self.session.act(Action::Quit),
            WindowEvent::DroppedFile(path) => self.session.act(Action::OpenFile(path.clone())),
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                self.gui.handle_mouse(event, self.input.egui_ctx(), &mut self.session);
            }
            WindowEvent::Resized(size) => self.note_size(*size),
            WindowEvent::Occluded(is_occluded) => self.is_occluded = *is_occluded,
            _ => self.gui.handle_mouse(event, self.input.egui_ctx(), &mut self.session),
        }
        let response = self.input.on_window_event(&self.window, event);
        if response.repaint {
            self.alarm.set(Duration::ZERO);
        }
        Ok(())
    }

    /// Collects the news, and sleeps until the next frame or change of title is due.
    pub(super) fn prepare_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.gui.poll(&mut self.session);
        for request in self.gui.take_window_requests() {
            match request {
                WindowRequest::Quit => {
                    self.store_size();
                    event_loop.exit();
                }
                WindowRequest::ToggleFullScreen => self.toggle_full_screen(),
                WindowRequest::PasteIntoField(text) => {
                    self.input.egui_input_mut().events.push(egui::Event::Paste(text));
                    self.alarm.set(Duration::ZERO);
                }
            }
        }
        let now = Instant::now();
        #[cfg(not(browser))]
        let set_title = |title: &str| self.window.set_title(title);
        #[cfg(browser)]
        let set_title = page::set_title;
        let mut due = self.title.refresh(self.session.document(), now, set_title);
        match self.frame_due() {
            Some(frame_due) if frame_due <= now => self.window.request_redraw(),
            frame_due => due = clock::earliest(due, frame_due),
        }
        event_loop.set_control_flow(due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn note_size(&mut self, size: PhysicalSize<u32>) {
        let has_changed = size != self.size;
        self.size = size;
        if has_changed && self.size().is_some() && self.window.fullscreen().is_none() && !self.window.is_maximized() {
            self.size_to_store = Some(size.to_logical::<u32>(self.window.scale_factor()).into());
        }
    }

    fn store_size(&mut self) {
        if let Some(size) = self.size_to_store.take() {
            self.session.act(Action::Set(Setting::WindowSize(size)));
        }
    }

    fn toggle_full_screen(&self) {
        let is_windowed = self.window.fullscreen().is_none();
        self.window.set_fullscreen(is_windowed.then_some(Fullscreen::Borderless(None)));
    }

    fn frame_due(&self) -> Option<Instant> {
        if self.is_occluded || self.size().is_none() {
            return None;
        }
        Some(self.alarm.due()?.max(self.last_frame + self.frame_interval))
    }

    /// Returns whether the key is ours and not egui's. egui gets keys only while it has a use for them, or it would
    /// keep Tab.
    fn handle_key(&mut self, key: &KeyEvent) -> bool {
        let Some(chord) = chord::spell(&key.logical_key, key.physical_key, self.modifiers, keys::is_mac()) else {
            return false;
        };
        let egui = self.input.egui_ctx();
        let is_typing = egui.text_edit_focused();
        let is_asking = self.gui.dialogs.needs_keyboard(&self.session);
        let command = keys::command(&chord);
        let is_for_script = self.session.script().is_some_and(|script| script.keeps_events())
            && !(is_typing || is_asking || matches!(command, Some(Command::Escape | Command::Act(Action::Quit))));
        if is_for_script {
            self.session.act(Action::ScriptEvent(script_events::key(&chord, key.state.is_pressed())));
        }
        match command {
            _ if !key.state.is_pressed() => return false,
            _ if is_for_script => {}
            Some(Command::Paste) if is_typing => self.gui.clipboard.read(PasteTarget::TextField),
            // These two work from a panel's text field too.
            Some(Command::Act(action @ (Action::Save | Action::Quit))) if !is_asking && !key.repeat => {
                self.session.act(action);
            }
            _ if is_typing || is_asking || self.gui.panel_wants_key(&chord) => return false,
            Some(Command::Escape) if egui.any_popup_open() => return false,
            Some(command) if !key.repeat || command.repeats() => self.gui.perform(command, &mut self.session),
            _ => {}
        }
        true
    }

    /// `None` while minimised.
    fn size(&self) -> Option<UVec2> {
        let size = UVec2::new(self.size.width, self.size.height);
        (size.min_element() > 0).then_some(size)
    }

    fn draw(&mut self) -> Result<()> {
        let Some(size) = self.size() else { return Ok(()) };
        let mut seconds = self.begin_frame().as_secs_f64();
        let Some(screen) = &mut self.screen else { return Ok(()) };
        let Some(surface) = screen.acquire(size)? else {
            self.alarm.set(RETRY);
            return Ok(());
        };
        let size = UVec2::new(surface.texture.width(), surface.texture.height());
        let Self { session, gui, input, window, .. } = self;
        gui.poll(session);
        gui.viewport.take_frame(session);

        let egui = input.egui_ctx().clone();
        let mut raw_input = input.take_egui_input(window);
        let held_back = gui.dialogs.hold_back_typing(&mut raw_input.events, &egui);
        input.egui_input_mut().events.extend(held_back);
        let mut commands = Vec::new();
        let mut output = egui.run_ui(raw_input, |ui| {
            commands.extend(gui.show(ui, session, size, seconds));
            // egui may lay out twice for one frame, and the camera must move only once.
            seconds = 0.0;
        });

        let device_health = screen.present(surface, window, |screen, encoder, view| {
            let target = Target { view, size, corner: gui.viewport.navigator.corner };
            gui.viewport.draw(session, &mut screen.renderer, encoder, &target);
            screen.widgets.draw(encoder, &target, &egui, &mut output);
        });
        screen.widgets.finish(&mut output);
        output.textures_delta.clear();

        self.finish_frame(output.platform_output, commands);
        device_health?;
        self.failures = 0;
        #[cfg(browser)]
        page::show_canvas();
        Ok(())
    }

    /// Returns the time by which the camera is to move on.
    fn begin_frame(&mut self) -> Duration {
        self.alarm.clear();
        // Wayland names the monitor only after the first frame, and no event says that it has, or that it has changed.
        if self.monitor_checked.elapsed() > MONITOR_CHECK_INTERVAL
            && let Some(screen) = &self.screen
        {
            self.frame_interval = frame_interval(&self.window, screen);
            self.monitor_checked = Instant::now();
        }
        // After a sleep, a movement starts with one frame's worth.
        let longest = if self.gui.viewport.navigator.was_moving { LONGEST_CAMERA_STEP } else { self.frame_interval };
        let elapsed = self.last_frame.elapsed().min(longest);
        self.last_frame = Instant::now();
        elapsed
    }

    fn finish_frame(&mut self, mut output: egui::PlatformOutput, commands: Vec<Command>) {
        for request in take(&mut output.commands) {
            if let egui::OutputCommand::CopyText(text) = request {
                self.gui.clipboard.write(text);
            }
        }
        self.input.handle_platform_output(&self.window, output);
        if !commands.is_empty() || self.gui.viewport.navigator.was_moving {
            self.alarm.set(Duration::ZERO);
        }
        for command in commands {
            self.gui.perform(command, &mut self.session);
        }
        self.title.count_frame(self.last_frame);
    }

    /// Gives up the screen after a lost surface or device. The pattern is safe in the simulation.
    fn close_screen(&mut self, cause: Error) -> Result<()> {
        self.failures += 1;
        if self.failures >= MOST_FAILURES {
            return Err(cause);
        }
        if let Some(screen) = self.screen.take() {
            self.outage = Some(Outage::begin(cause, &screen.gpu, &mut self.session, &mut self.gui));
        }
        Ok(())
    }

    /// Ends an outage with a new screen if it can, and otherwise comes back later.
    fn reopen(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let Some(outage) = &self.outage else { return Ok(()) };
        self.alarm.set(RETRY);
        if !outage.is_device_released() && !outage.is_overdue() {
            return Ok(());
        }
        let screen = match Screen::open(event_loop.owned_display_handle(), &self.window) {
            Ok(screen) => self.screen.insert(screen),
            Err(error) if outage.is_overdue() => return Err(Error::device(format!("{}; {error}", outage.cause))),
            Err(_) => return Ok(()),
        };
        // egui's textures went with the device, and only a new context makes them again.
        self.input = new_input(&self.window, screen, &self.alarm);
        self.gui.notify(Notice::warning(format!("{}; drawing has been restarted", outage.cause)));
        outage.end(&screen.gpu, &mut self.session);
        self.outage = None;
        self.alarm.set(Duration::ZERO);
        Ok(())
    }
}

#[cfg(not(browser))]
fn create_window(event_loop: &ActiveEventLoop) -> Result<Window> {
    let attributes = Window::default_attributes()
        .with_title("Lifescope")
        .with_window_icon(icon())
        .with_inner_size(size_on_monitor(event_loop, USUAL_SIZE))
        .with_min_inner_size(LEAST_SIZE)
        .with_visible(false);
    // The name ties the window to its desktop entry, on Wayland too.
    #[cfg(all(unix, not(target_vendor = "apple")))]
    let attributes = winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "lifescope", "lifescope");
    event_loop.create_window(attributes).map_err(|_| Error::device("the display refused to open a window"))
}

/// The page's style sheet sizes the canvas, and its script says which events the browser keeps.
#[cfg(browser)]
fn create_window(event_loop: &ActiveEventLoop) -> Result<Window> {
    use winit::platform::web::WindowAttributesExtWebSys;

    let attributes = Window::default_attributes().with_canvas(Some(page::canvas())).with_prevent_default(false);
    // Taking the keyboard would scroll a page to the player that it embeds.
    event_loop
        .create_window(attributes.with_active(false))
        .map_err(|_| Error::device("the page's canvas cannot be used"))
}

/// As much of a size as the monitor has room for.
fn size_on_monitor(event_loop: &ActiveEventLoop, wanted: LogicalSize<u32>) -> LogicalSize<u32> {
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let room = monitor.map(|monitor| monitor.size().to_logical::<u32>(monitor.scale_factor()));
    let room = room.filter(|room| room.width >= LEAST_MONITOR_WIDTH).unwrap_or(LARGEST_SIZE);
    LogicalSize::new(
        wanted.width.max(LEAST_SIZE.width).min(room.width),
        wanted.height.max(LEAST_SIZE.height).min(room.height),
    )
}

fn icon() -> Option<Icon> {
    let png = std::io::Cursor::new(include_bytes!("../../assets/lifescope.png"));
    let mut reader = png::Decoder::new(png).read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let info = reader.next_frame(&mut pixels).ok()?;
    Icon::from_rgba(pixels, info.width, info.height).ok()
}

fn new_egui() -> egui::Context {
    let egui = egui::Context::default();
    // The built-in fonts have no Chinese, Japanese or Korean, among others.
    #[cfg(not(browser))]
    egui.add_font_provider(Arc::new(SystemFontProvider::new()));
    #[cfg(browser)]
    prepare_for_page(&egui);
    egui.options_mut(|options| {
        options.zoom_with_keyboard = false;
        options.quit_shortcuts.clear();
        // A drag on the canvas is no click, and a text field would keep the keyboard through it.
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
    });
    egui
}

#[cfg(browser)]
fn prepare_for_page(egui: &egui::Context) {
    use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};

    if keys::is_mac() {
        egui.set_os(egui::os::OperatingSystem::Mac);
    }
    // Of egui's two fonts of symbols, the controls need only this. The other would add 0.3 MB to the download.
    let symbols = egui::FontData::from_static(epaint_default_fonts::EMOJI_ICON);
    let fallback = InsertFontFamily { family: egui::FontFamily::Proportional, priority: FontPriority::Lowest };
    egui.add_font(FontInsert::new("symbols", symbols, vec![fallback]));
}

fn new_input(window: &Window, screen: &Screen, alarm: &RedrawAlarm) -> egui_winit::State {
    let ctx = new_egui();
    let alarm = alarm.clone();
    ctx.set_request_repaint_callback(move |request| alarm.set_from_anywhere(request.delay));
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

    #[test]
    fn chinese_japanese_and_korean_have_glyphs() {
        let mut output = super::new_egui().run_ui(Default::default(), |ui| {
            for text in ["滑翔机", "グライダー", "글라이더"] {
                let has_glyphs = ui.fonts_mut(|fonts| fonts.has_glyphs(&egui::FontId::default(), text));
                assert!(has_glyphs, "no font has {text}: on Debian or Ubuntu, install fonts-wqy-microhei");
            }
        });
        output.textures_delta.clear();
    }
}
