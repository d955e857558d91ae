//! The controls, driven through egui with no window.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Event, Key};
use glam::{DVec2, UVec2};
use winit::event::{DeviceId, ElementState, MouseButton, WindowEvent};

use super::Start;
use super::desk::{Desk, Purpose};
use super::keys;
use super::ui::Controls;
use crate::engine::{Options, registry};
use crate::export::Animation;
use crate::platform::device::Gpu;
use crate::{library, source};

struct Session {
    desk: Desk,
    controls: Controls,
    ctx: egui::Context,
    size: UVec2,
    scale: f32,
    frames: u32,
}

impl Session {
    fn new(pattern: &str) -> Self {
        let start = Start {
            pattern: library::find(pattern).unwrap(),
            file: None,
            warnings: Vec::new(),
            engine: registry::DEFAULT,
            options: Options::default(),
            folders: None,
            speed: Default::default(),
            is_paused: true,
            overlay: false,
            is_showpiece: false,
        };
        let (desk, (controls, ctx)) = (Desk::new(start, Arc::new(|| {})).unwrap(), Default::default());
        let mut session = Self { desk, controls, ctx, size: UVec2::new(800, 600), scale: 1.0, frames: 0 };
        session.frame(Vec::new());
        session
    }

    /// Returns whether egui wants another.
    fn frame(&mut self, mut events: Vec<Event>) -> bool {
        self.desk.collect_news(&mut events);
        self.desk.workbench.take_frame().into_iter().for_each(|shown| self.desk.show(shown));
        self.frames += 1;
        let screen_rect =
            Some(egui::Rect::from_min_size(egui::Pos2::ZERO, (self.size.as_vec2() / self.scale).to_array().into()));
        let mut input =
            egui::RawInput { screen_rect, events, time: Some(f64::from(self.frames) / 10.0), ..Default::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(self.scale);
        let mut output = self.ctx.run_ui(input, |ui| self.controls.show(ui, &mut self.desk, self.size, 0.1));
        output.textures_delta.clear();
        self.desk.workbench.set_view(self.desk.navigator.camera.request(false));
        self.desk.perform_orders()
            || output.viewport_output.values().any(|viewport| viewport.repaint_delay != Duration::MAX)
    }

    fn until(&mut self, what: &str, is_done: impl Fn(&Desk, bool) -> bool) {
        let began = Instant::now();
        while {
            let wants_frame = self.frame(Vec::new());
            !is_done(&self.desk, wants_frame)
        } {
            assert!(began.elapsed() < Duration::from_secs(30), "still waiting for {what}");
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn press(&mut self, chord: &str) {
        self.desk.perform(keys::command(chord).unwrap());
        (0..3).for_each(|_| _ = self.frame(Vec::new()));
    }

    /// Types into the open dialog, and presses Enter.
    fn answer(&mut self, text: &str) {
        let enter = |pressed| Event::Key {
            key: Key::Enter,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Default::default(),
        };
        self.frame(vec![Event::Text(text.into()), enter(true), enter(false)]);
        self.frame(Vec::new());
    }

    fn right_click(&mut self, pixel: DVec2) {
        let device_id = DeviceId::dummy();
        let button = |state| WindowEvent::MouseInput { device_id, state, button: MouseButton::Right };
        let moved = WindowEvent::CursorMoved { device_id, position: pixel.to_array().into() };
        for event in [moved, button(ElementState::Pressed), button(ElementState::Released)] {
            self.desk.use_mouse(&event, &self.ctx);
        }
    }

    fn population(&self) -> u32 {
        (&self.desk.workbench.status().population).try_into().unwrap()
    }
}

#[test]
fn every_panel_and_dialog_comes_to_rest_in_a_window_of_any_size() {
    let mut session = Session::new("glider");
    session.press("Ctrl+A");
    session.press("O");
    for chord in ["L", "R", "I", "P", "B", "H", "Ctrl+G", "Ctrl+Shift+E"] {
        session.press(chord);
        for size in [[1, 1], [200, 90], [800, 600]] {
            session.size = size.into();
            session.frame(Vec::new());
        }
        session.until(chord, |_, wants_frame| !wants_frame);
        let canvas = session.desk.navigator.camera.size();
        assert!((380..=500).contains(&canvas.x) && canvas.y == 515, "{chord}: {canvas}");
    }
}

#[test]
fn a_click_draws_the_cell_under_it_at_any_display_scale_and_nothing_through_a_bar() {
    for scale in [1.0, 1.25, 2.0] {
        let mut session = Session::new("block");
        (session.scale, session.size) = (scale, (session.size.as_vec2() * scale).as_uvec2());
        session.press("F");
        session.until("the fit", |desk, _| !desk.navigator.was_moving);
        session.right_click(DVec2::new(400.0, 10.0) * f64::from(scale));
        // The block is in the middle of the canvas, which starts 32 points down, at 20 points a cell.
        session.right_click(DVec2::new(400.0 + 41.0, 32.0 + 257.5 - 2.0) * f64::from(scale));
        session.until("the cell", |desk, _| desk.workbench.has_unsaved_edits());
        let pattern = &session.desk.workbench.status().last_edited;
        assert!(pattern.is_alive(3, 0) && session.population() == 5, "scale {scale}");
    }
}

#[test]
fn typed_paths_save_and_open_and_replacing_a_file_takes_a_second_yes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.rle");
    std::fs::write(&path, "3o!").unwrap();
    let population = |path: &Path| source::load_with(path, &Default::default()).unwrap().pattern.population();

    let mut session = Session::new("glider");
    session.press("Ctrl+Shift+L");
    session.answer(path.to_str().unwrap());
    assert!(session.desk.chooser.is_some() && population(&path) == 3u8.into());
    session.answer("");
    session.until("the save", |desk, _| desk.workbench.file().is_some());
    assert_eq!(population(&path), 5u8.into());

    let mut session = Session::new("block");
    session.press("Ctrl+L");
    session.answer(path.to_str().unwrap());
    session.until("the load", |desk, _| desk.workbench.file().is_some());
    session.press("Ctrl+G");
    session.answer("2^70");
    session.until("the generation", |desk, _| desk.workbench.status().generation.bits() == 71);
    assert_eq!(session.population(), 5);
}

#[test]
fn an_exported_animation_starts_with_the_exported_picture() {
    let (folder, mut session) = (tempfile::tempdir().unwrap(), Session::new("pulsar"));
    session.desk.workbench.set_options(Options { gpu: Some(Gpu::windowless().unwrap()), ..Options::default() });
    session.size = UVec2::new(200, 185);
    session.press("F");
    session.until("the cells", |desk, _| !desk.navigator.was_moving && desk.scene.shading.inked().count() == 48);
    let reel = Animation {
        frames: None,
        seamless: true,
        step: 1u8.into(),
        frames_per_second: 10,
        follow: false,
        motion: None,
    };
    for export in [session.desk.picture(), session.desk.animation(reel)] {
        session.desk.use_path(Purpose::Export(export), Some(folder.path().join("out")));
    }
    session.until("the exports", |desk, _| desk.exports.is_empty());

    let open = |name| std::io::BufReader::new(std::fs::File::open(folder.path().join(name)).unwrap());
    let mut pixels = vec![0; 200 * 100 * 4];
    png::Decoder::new(open("out.png")).read_info().unwrap().next_frame(&mut pixels).unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames: Vec<_> = options.read_info(open("out.gif")).unwrap().into_iter().map(Result::unwrap).collect();
    assert!(frames.len() == 3 && *frames[0].buffer == pixels && frames[1].buffer != frames[0].buffer);
}
