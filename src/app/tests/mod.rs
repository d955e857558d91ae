//! The controls, driven through egui with no window.

mod building;
mod panels;
mod states;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Key};
use glam::{DVec2, UVec2};
use winit::event::{DeviceId, ElementState, MouseButton, WindowEvent};

use super::export::Export;
use super::gui::Gui;
use super::keys;
use super::outage::Outage;
use super::start::Start;
use crate::base::geometry::Point;
use crate::engine::{Options, registry};
use crate::export::{Animation, Framing};
use crate::platform::device::{Gpu, GpuSlot};
use crate::platform::folders::Folders;
use crate::session::{Action, Session};
use crate::testing::rule;
use crate::{library, source};

struct TestWindow {
    session: Session,
    gui: Gui,
    egui: egui::Context,
    size: UVec2,
    scale: f32,
    frames: u32,
    /// The texts of the last frame, and where they are.
    texts: Vec<(String, egui::Rect)>,
}

impl TestWindow {
    fn new(pattern: &str) -> Self {
        Self::with_folders(pattern, None)
    }

    fn with_folders(pattern: &str, folders: Option<Folders>) -> Self {
        let start = Start {
            pattern: library::find(pattern).unwrap(),
            file: None,
            bundle: None,
            rule_folders: Vec::new(),
            warnings: Vec::new(),
            engine: registry::DEFAULT,
            options: Options::default(),
            folders,
            speed: Default::default(),
            is_paused: true,
            overlay: false,
            generations: None,
            view: None,
            is_embedded: false,
            is_showpiece: false,
        };
        let (session, gui) = start.open(Arc::new(|| {})).unwrap();
        let egui = egui::Context::default();
        let mut window =
            Self { session, gui, egui, size: UVec2::new(800, 600), scale: 1.0, frames: 0, texts: Vec::new() };
        window.frame(Vec::new());
        window
    }

    /// Returns whether another is wanted.
    fn frame(&mut self, events: Vec<Event>) -> bool {
        let Self { session, gui, .. } = self;
        gui.poll(session);
        gui.viewport.take_frame(session);
        self.frames += 1;
        let points = self.size.as_vec2() / self.scale;
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points.to_array().into()));
        let time = Some(f64::from(self.frames) / 10.0);
        let mut input = egui::RawInput { screen_rect, events, time, ..Default::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(self.scale);
        let mut commands = Vec::new();
        let mut output = self.egui.run_ui(input, |ui| commands.extend(gui.show(ui, session, self.size, 0.1)));
        output.textures_delta.clear();
        self.texts.clear();
        for clipped in &output.shapes {
            if let egui::Shape::Text(text) = &clipped.shape {
                self.texts.push((text.galley.text().to_owned(), text.visual_bounding_rect()));
            }
        }
        let had_commands = !commands.is_empty();
        for command in commands {
            gui.perform(command, session);
        }
        had_commands || output.viewport_output.values().any(|viewport| viewport.repaint_delay != Duration::MAX)
    }

    /// `is_done` is also told whether another frame is wanted.
    fn until(&mut self, what: &str, is_done: impl Fn(&Self, bool) -> bool) {
        let began = Instant::now();
        loop {
            let wants_frame = self.frame(Vec::new());
            if is_done(self, wants_frame) {
                return;
            }
            assert!(began.elapsed() < Duration::from_secs(30), "still waiting for {what}");
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn press(&mut self, chord: &str) {
        self.gui.perform(keys::command(chord).unwrap(), &mut self.session);
        for _ in 0..3 {
            self.frame(Vec::new());
        }
    }

    /// Types into the open dialog, and presses Enter.
    fn answer(&mut self, text: &str) {
        self.until("the dialog's field", |window, _| window.egui.text_edit_focused());
        self.type_and_press(text, Key::Enter);
    }

    fn type_and_press(&mut self, text: &str, key: Key) {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Default::default() };
        self.frame(vec![Event::Text(text.into()), event(true), event(false)]);
        self.frame(Vec::new());
    }

    /// The frontmost of the texts that are just that.
    fn find(&self, text: &str) -> Option<egui::Rect> {
        self.texts.iter().rev().find(|(shown, _)| shown == text).map(|&(_, rect)| rect)
    }

    fn click(&mut self, pos: egui::Pos2) {
        let button = |pressed| Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        };
        for event in [Event::PointerMoved(pos), button(true), button(false)] {
            self.frame(vec![event]);
        }
        // A menu takes a frame to open, and another to find its size.
        for _ in 0..3 {
            self.frame(Vec::new());
        }
    }

    fn right_click(&mut self, pixel: DVec2) {
        self.drag(MouseButton::Right, pixel, pixel);
    }

    /// On the canvas, between two of the window's pixels.
    fn drag(&mut self, button: MouseButton, from: DVec2, to: DVec2) {
        for (pixel, state) in [(from, ElementState::Pressed), (to, ElementState::Released)] {
            self.point_at(pixel);
            let event = WindowEvent::MouseInput { device_id: DeviceId::dummy(), state, button };
            self.gui.handle_mouse(&event, &self.egui, &mut self.session);
        }
    }

    fn in_rule(pattern: &str, rule_text: &str) -> Self {
        let mut window = Self::new(pattern);
        window.session.act(Action::SetRule(rule(rule_text)));
        window.until_shown_in(rule_text);
        window
    }

    fn until_shown_in(&mut self, rule_text: &str) {
        self.until(rule_text, |window, _| {
            let shown = window.gui.viewport.scene.palette().rule();
            shown.to_string() == rule_text && *shown == window.session.status().rule && window.is_camera_still()
        });
        self.frame(Vec::new());
    }

    /// The window's pixel that is some columns and rows from a cell's top left corner.
    fn pixel_in(&self, x: i64, y: i64, within: [f64; 2]) -> DVec2 {
        let navigator = &self.gui.viewport.navigator;
        let corner = navigator.camera.position_of(&Point::new(x, y)) + navigator.corner.as_dvec2();
        corner + navigator.camera.span_of(within.into(), 0)
    }

    fn until_state(&mut self, x: i64, y: i64, state: u8) {
        self.until("the cell", |window, _| window.session.status().last_edited.state(x, y) == state);
    }

    fn enter_rule(&mut self, text: &str) {
        self.click(self.find("Presets").unwrap().left_center() - egui::vec2(40.0, 0.0));
        let modifiers = egui::Modifiers::COMMAND;
        let select_all = egui::Event::Key { key: Key::A, physical_key: None, pressed: true, repeat: false, modifiers };
        self.frame(vec![select_all]);
        self.type_and_press(text, Key::Enter);
    }

    /// Of the texts that are just that, the one that is nearest to the top of the window.
    fn topmost(&self, text: &str) -> egui::Rect {
        let rects = self.texts.iter().filter(|(shown, _)| shown == text).map(|&(_, rect)| rect);
        rects.min_by(|a, b| a.top().total_cmp(&b.top())).unwrap()
    }

    fn point_at(&mut self, pixel: DVec2) {
        let moved = WindowEvent::CursorMoved { device_id: DeviceId::dummy(), position: pixel.to_array().into() };
        self.gui.handle_mouse(&moved, &self.egui, &mut self.session);
    }

    fn export_of_canvas(&mut self, animation: Animation) -> Export {
        let framing = Framing::Fixed(self.gui.viewport.navigator.camera.clone());
        Export::framed(framing, Some(animation), &mut self.session, &self.gui.viewport)
    }

    fn population(&self) -> u32 {
        (&self.session.status().population).try_into().unwrap()
    }

    fn has_file(&self) -> bool {
        self.session.document().file().is_some()
    }

    fn is_camera_still(&self) -> bool {
        !self.gui.viewport.navigator.was_moving
    }
}

#[test]
fn nothing_holds_a_lost_device_when_the_next_is_opened() {
    let folder = tempfile::tempdir().unwrap();
    let gpu = Gpu::separate().unwrap();
    let mut window = TestWindow::new("acorn");
    window.session.replace_options(Options { gpu: Some(GpuSlot::new(&gpu)), ..Options::default() });
    // The holders: a paused engine, a search, an export that runs, and one that still needs its path.
    for key in ["9", "Space", "Space", "I"] {
        window.press(key);
    }
    window.until("two steps on the device", |window, _| {
        let status = window.session.status();
        status.engine.name == "gpu" && status.generation == 2u8.into()
    });
    let animation = Animation {
        frames: Some(5000),
        seamless: false,
        step: 1u8.into(),
        frames_per_second: 10,
        follow: false,
        motion: None,
    };
    let animation = window.export_of_canvas(animation);
    window.gui.exports.add(animation, folder.path().join("long.gif"));
    window.until("the export", |window, _| {
        window.gui.exports.running().iter().any(|export| export.status().progress.is_some())
    });
    let picture = Export::picture(&window.session, &window.gui.viewport);
    let population = window.population();

    gpu.device.destroy();
    window.until("the loss", |_, _| gpu.notice_loss().is_err());
    let cause = crate::base::error::Error::device("lost");
    let outage = Outage::begin(cause, &gpu, &mut window.session, &mut window.gui);
    assert!(!outage.is_device_released());
    drop(gpu);
    window.until("the device to be let go", |_, _| outage.is_device_released());

    outage.end(&Gpu::separate().unwrap(), &mut window.session);
    window.until("another engine", |window, _| window.session.status().engine.name != "gpu");
    assert_eq!(window.population(), population);
    window.press("9");
    window.until("the new device", |window, _| window.session.status().engine.name == "gpu");
    window.gui.exports.add(picture, folder.path().join("picture.png"));
    window.until("the picture", |window, _| window.gui.exports.is_empty());
    assert!(folder.path().join("picture.png").exists());
}

#[test]
fn every_panel_and_dialog_comes_to_rest_in_a_window_of_any_size() {
    let mut window = TestWindow::new("glider");
    window.press("Ctrl+A");
    window.press("O");
    for chord in ["L", "R", "I", "P", "B", "H", "Ctrl+G", "Ctrl+Shift+E"] {
        window.press(chord);
        for size in [[1, 1], [200, 90], [800, 600]] {
            window.size = size.into();
            window.frame(Vec::new());
        }
        window.until(chord, |_, wants_frame| !wants_frame);
        let canvas = window.gui.viewport.navigator.camera.size();
        assert!((380..=500).contains(&canvas.x) && canvas.y == 515, "{chord}: {canvas}");
    }
}

#[test]
fn a_click_draws_the_cell_under_it_at_any_display_scale_and_nothing_through_a_bar() {
    for scale in [1.0, 1.25, 2.0] {
        let mut window = TestWindow::new("block");
        window.scale = scale;
        window.size = (window.size.as_vec2() * scale).as_uvec2();
        window.press("F");
        window.until("the fit", |window, _| window.is_camera_still());
        window.right_click(DVec2::new(400.0, 10.0) * f64::from(scale));
        // The block is in the middle of the canvas, which starts 32 points down, at 20 points a cell.
        window.right_click(DVec2::new(400.0 + 41.0, 32.0 + 257.5 - 2.0) * f64::from(scale));
        window.until("the cell", |window, _| window.session.document().has_unsaved_edits());
        let pattern = &window.session.status().last_edited;
        assert!(pattern.is_alive(3, 0) && window.population() == 5, "scale {scale}");
    }
}

#[test]
fn typed_paths_save_and_open_and_replacing_a_file_takes_a_second_yes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.rle");
    std::fs::write(&path, "3o!").unwrap();
    let population = |path: &Path| source::load_with(path, &Default::default()).unwrap().pattern.population();

    let mut window = TestWindow::new("glider");
    window.press("Ctrl+Shift+L");
    window.answer(path.to_str().unwrap());
    window.until("the check", |window, _| window.session.tasks().is_idle());
    assert!(window.gui.dialogs.needs_keyboard(&window.session) && population(&path) == 3u8.into());
    window.answer("");
    window.until("the save", |window, _| window.has_file());
    assert_eq!(population(&path), 5u8.into());

    let mut window = TestWindow::new("block");
    window.press("Ctrl+L");
    window.answer(path.to_str().unwrap());
    window.until("the load", |window, _| window.has_file());
    window.press("Ctrl+G");
    window.answer("2^70");
    window.until("the generation", |window, _| window.session.status().generation.bits() == 71);
    assert_eq!(window.population(), 5);
}

#[test]
fn an_exported_animation_starts_with_the_exported_picture() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = TestWindow::new("pulsar");
    window
        .session
        .replace_options(Options { gpu: Some(GpuSlot::new(&Gpu::windowless().unwrap())), ..Options::default() });
    window.size = UVec2::new(480, 185);
    window.press("F");
    window.until("the cells", |window, _| {
        window.is_camera_still() && window.gui.viewport.scene.shading().occupied().count() == 48
    });
    let animation = Animation {
        frames: None,
        seamless: true,
        step: 1u8.into(),
        frames_per_second: 10,
        follow: false,
        motion: None,
    };
    let picture = Export::picture(&window.session, &window.gui.viewport);
    let animation = window.export_of_canvas(animation);
    for export in [picture, animation] {
        window.gui.exports.add(export, folder.path().join("out"));
    }
    window.until("the exports", |window, _| window.gui.exports.is_empty());

    let open = |name| std::io::BufReader::new(std::fs::File::open(folder.path().join(name)).unwrap());
    let mut pixels = vec![0; 480 * 100 * 4];
    png::Decoder::new(open("out.png")).read_info().unwrap().next_frame(&mut pixels).unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames: Vec<_> = options.read_info(open("out.gif")).unwrap().into_iter().map(Result::unwrap).collect();
    assert!(frames.len() == 3 && *frames[0].buffer == pixels && frames[1].buffer != frames[0].buffer);
}

#[test]
fn the_density_slider_leaves_its_menu_open_and_an_item_closes_it() {
    for title in ["Edit", "More"] {
        let mut window = TestWindow::new("glider");
        window.press("Ctrl+A");
        window.until("the edit bar", |window, wants_frame| window.find("More").is_some() && !wants_frame);
        window.click(window.find(title).unwrap().center());
        window.click(window.find("Density").unwrap().right_center() + egui::vec2(30.0, 0.0));
        assert!(window.find("Density").is_some() && window.find("50%").is_none(), "{title}");
        window.click(window.find("Shrink to fit").unwrap().center());
        assert_eq!(window.find("Density"), None, "{title}");
    }
}

#[test]
fn the_edit_bar_hides_no_row_of_a_fitted_pattern() {
    let mut window = TestWindow::new("pulsar");
    for height in (320..480).step_by(10) {
        window.size.y = height;
        window.press("Ctrl+A");
        window.press("F");
        window.until("the bar", |window, _| window.is_camera_still() && window.find("More").is_some());
        let navigator = &window.gui.viewport.navigator;
        let bounds = window.session.status().bounds.clone().unwrap();
        let foot = navigator.camera.position_of(&Point::new(bounds.right(), bounds.bottom())).y;
        let bar = window.egui.memory(|memory| memory.area_rect(egui::Id::unique("edit bar"))).unwrap();
        assert!(foot + f64::from(navigator.corner.y) <= f64::from(bar.top()), "in a window {height} high");
    }
}

#[test]
fn a_rejected_rule_is_forgotten_at_escape_and_with_its_pattern() {
    for (key, then) in [(Key::Escape, None), (Key::Enter, Some("Escape")), (Key::Enter, Some("Ctrl+N"))] {
        let mut window = TestWindow::new("glider");
        window.press("R");
        let field = window.find("Presets").unwrap().left_center() - egui::vec2(40.0, 0.0);
        window.click(field);
        window.frame(vec![Event::Text("9".into())]);
        assert!(window.find("B3/S239").is_some());
        window.type_and_press("", key);
        if let Some(chord) = then {
            assert!(window.find("B3/S239").is_some());
            window.press(chord);
        }
        window.until("the rule in force", |window, _| window.find("B3/S239").is_none());
    }
}
