//! The side panels, the tour and the export dialog.

use egui::Modifiers;

use super::*;
use crate::base::geometry::Rect;
use crate::pattern::{Blend, Pattern};
use crate::session::{Button, Setting, Tool};

impl TestWindow {
    fn has_words(&self, words: &str) -> bool {
        self.texts.iter().any(|(text, _)| text.contains(words))
    }

    fn until_words(&mut self, words: &str) {
        self.until(words, |window, _| window.has_words(words));
        // A new table takes a frame to find its size.
        self.frame(Vec::new());
    }

    #[track_caller]
    fn click_text(&mut self, text: &str) {
        self.click(self.find(text).unwrap_or_else(|| panic!("no {text} in {:?}", self.texts)).center());
    }

    fn strike(&mut self, keys: &[Key]) {
        for &key in keys {
            let event =
                |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
            self.frame(vec![event(true), event(false)]);
        }
        self.frame(Vec::new());
    }

    fn until_named(&mut self, name: &str) {
        self.until(name, |window, _| window.session.status().version.metadata.name.as_deref() == Some(name));
    }

    fn show_pattern(&mut self, pattern: Pattern) {
        self.session.act(Action::Open(pattern, None));
        self.until("the pattern", |window, _| window.session.has_caught_up());
    }

    fn select_cells(&mut self, rect: &Rect) {
        self.session.act(Action::PickTool(Tool::Select));
        self.session.act(Action::Press { cell: rect.top_left(), button: Button::Primary, cell_pixels: 8.0 });
        self.session.act(Action::Hover(Point::new(rect.right() - 1, rect.bottom() - 1)));
        self.session.act(Action::Release);
        self.until("the selection", |window, _| window.session.document().editor.selection() == Some(rect));
    }
}

#[test]
fn identify_shows_growth_and_a_row_opens_its_object() {
    let mut window = TestWindow::new("gosper-gun");
    window.press("I");
    window.until_words("A gun of period 30 that emits 1 glider each period.");
    window.click_text("Open");
    window.until_named("Glider");
    window.until_words("A spaceship of period 4");
}

#[test]
fn identify_follows_the_selection_and_maps_its_periods() {
    let pulsar = library::find("pulsar").unwrap();
    let glider = library::find("glider").unwrap().cells.moved(&Point::new(40, 40));
    let mut window = TestWindow::new("block");
    window.show_pattern(pulsar.cells.blended(&glider, Blend::Or).into());
    window.press("I");
    window.until_words("Already settled");

    window.select_cells(&pulsar.bounds().unwrap());
    window.until_words("An oscillator of period 3");
    for text in ["48 to 72", "42.7", "■ p3: 64", "■ stator: 24"] {
        assert!(window.find(text).is_some(), "{text}: {:?}", window.texts);
    }
    window.click_text("Whole pattern");
    window.until_words("Already settled");
}

#[test]
fn arrow_keys_walk_the_library_while_it_is_pointed_at() {
    let mut window = TestWindow::new("glider");
    window.press("L");
    assert!(!window.gui.panel_wants_key("Down"));
    window.frame(vec![Event::PointerMoved(window.find("Guns").unwrap().center())]);
    window.frame(Vec::new());
    assert!(window.gui.panel_wants_key("Down") && !window.gui.panel_wants_key("Enter"));

    // To the still lifes, into them, and to the second.
    window.strike(&[Key::ArrowDown, Key::ArrowDown, Key::ArrowRight, Key::ArrowRight, Key::ArrowDown]);
    assert!(window.gui.panel_wants_key("Enter"));
    window.strike(&[Key::Enter]);
    window.until_named("Beehive");
    assert!(!window.gui.panel_wants_key("Enter"), "the next Enter must run the pattern");
    window.strike(&[Key::ArrowLeft, Key::ArrowLeft]);
    assert!(window.find("Block").is_none() && window.find("Guns").is_some());

    window.click_text("Search");
    window.type_and_press("copperhead", Key::F20);
    window.strike(&[Key::Enter]);
    window.until_named("Copperhead");
    assert!(!window.egui.text_edit_focused());
}

#[test]
fn an_added_folder_opens_and_says_why_its_files_do_not() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("broken.rle"), "x = 1, y = 1, rule = B9\no!").unwrap();
    std::fs::write(folder.path().join("maker.lua"), "").unwrap();
    let mut window = TestWindow::new("glider");
    window.press("L");
    window.click_text("Built in");
    window.session.act(Action::Set(Setting::AddLibraryFolder(folder.path().into())));
    window.until_words("line 1: ");
    assert!(window.has_words("A script") && window.find("maker.lua").is_some() && window.find("Stamp").is_none());
    window.click_text("Remove");
    window.until("the folder to go", |window, _| window.find("broken").is_none());
}

#[test]
fn comments_keep_their_lines_and_a_search_scrolls_to_each_match() {
    let mut pattern = library::find("block").unwrap();
    pattern.metadata.comments = (0..300).map(|line| format!("line {line}: {}", "wide ".repeat(40))).collect();
    let mut window = TestWindow::new("glider");
    window.show_pattern(pattern);
    window.press("R");
    let text_rect = |window: &TestWindow| window.texts.iter().find(|(text, _)| text.starts_with("line 0")).unwrap().1;
    let start = text_rect(&window);
    assert!(start.width() > 1000.0 && start.height() < 300.0 * 20.0, "{start:?}");

    window.click_text("Find");
    window.type_and_press("LINE 25", Key::F20);
    window.until_words("1 of 11");
    window.strike(&[Key::Enter]);
    window.until_words("2 of 11");
    window.until("the scroll", |window, _| text_rect(window).top() < start.top() - start.height() * 0.7);
    assert!(!window.session.document().has_unsaved_edits());
}

#[test]
fn the_tour_runs_each_engine_with_its_overlay_and_ends_at_a_race_that_says_why() {
    let mut window = TestWindow::new("glider");
    window.size = UVec2::new(1280, 720);
    window.press("Shift+F1");
    let mut buttons_place = None;
    let engines = ["cell-list", "hash-map", "single-array", "dynamic-array", "chunk-memo", "neighbor-tracking"];
    for (index, engine) in engines.into_iter().chain(["hashlife"; 2]).enumerate() {
        let pattern = library::find(if matches!(index, 5 | 6) { "blinker-grid" } else { "spacefiller" }).unwrap();
        window.until(engine, |window, _| {
            let status = window.session.status();
            let is_set_up = status.engine.name == engine && status.version.metadata == pattern.metadata;
            is_set_up && status.is_running && status.generation.bits() > 0 && window.session.document().overlay()
        });
        assert_eq!(window.find("End tour"), *buttons_place.get_or_insert(window.find("End tour")), "{engine}");
        window.click_text(if index == 7 { "Race them" } else { "Next" });
    }
    window.until("an ordinary engine", |window, _| window.session.status().engine == registry::DEFAULT);
    assert_eq!(window.session.status().generation.bits(), 0);

    window.show_pattern(library::find("block").unwrap());
    for text in ["seconds", "generations", "1000"] {
        window.click_text(text);
    }
    window.strike(&[Key::End, Key::Backspace, Key::Backspace]);
    window.click_text("▶ Start");
    window.until_words(" won by doing ");
    assert!(["1st", "6th", "Lookups", "250k"].iter().all(|text| window.find(text).is_some()), "{:?}", window.texts);
}

#[test]
fn a_search_shows_ships_whose_soups_open() {
    let mut window = TestWindow::new("block");
    window.press("Shift+B");
    window.click_text("▶ Start");
    window.until_words("Period 4, c/4 diagonal");
    window.click_text("■ Stop");
    window.until_words("▶ Continue");
    window.click_text("Soup");
    window.until("the soup", |window, _| window.population() > 80);
}

#[test]
fn a_search_that_the_window_closes_on_opens_in_the_next() {
    let home = tempfile::tempdir().unwrap();
    let folders = Folders { config: home.path().join("config"), data: home.path().join("data") };
    let mut window = TestWindow::with_folders("block", Some(folders.clone()));
    window.press("Shift+B");
    window.click_text("▶ Start");
    window.until_words("Period 4, c/4 diagonal");
    drop(window);

    let hauls: Vec<_> = std::fs::read_dir(folders.hauls()).unwrap().map(|entry| entry.unwrap().path()).collect();
    let [haul] = &hauls[..] else { panic!("{hauls:?}") };
    let mut window = TestWindow::with_folders("block", Some(folders));
    window.press("Shift+B");
    window.until_words("Earlier searches");
    window.click_text(haul.file_stem().unwrap().to_str().unwrap());
    window.until_words("Period 4, c/4 diagonal");
    window.until_words("▶ Continue");
}

#[test]
fn an_export_is_cropped_to_the_selection_at_the_width_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = TestWindow::new("gosper-gun");
    let gpu = Some(GpuSlot::new(&Gpu::windowless().unwrap()));
    window.session.replace_options(Options { gpu, ..Options::default() });
    window.press("Ctrl+A");
    window.until("the selection", |window, _| window.session.document().editor.selection().is_some());
    window.press("Ctrl+Shift+E");
    window.click_text("PNG");
    window.click_text("Selection");
    // The gun is 36 by 9, and the canvas 800 wide.
    window.until_words("792 × 198 pixels, 22 to a cell.");

    let selection = window.session.document().editor.selection().unwrap();
    let framing = Framing::Fixed(crate::export::cropped(selection, 110, crate::rule::CellShape::Square));
    let export = Export::framed(framing, None, &mut window.session, &window.gui.viewport);
    window.gui.exports.add(export, folder.path().join("gun"));
    window.until("the export", |window, _| window.gui.exports.is_empty());
    let file = std::io::BufReader::new(std::fs::File::open(folder.path().join("gun.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    assert_eq!(reader.info().size(), (108, 27));
    let mut pixels = vec![0; 108 * 27 * 4];
    reader.next_frame(&mut pixels).unwrap();
    let gun = library::find("gosper-gun").unwrap();
    for (x, y) in (0..36).flat_map(|x| (0..9).map(move |y| (x, y))) {
        let green = pixels[((3 * y + 1) * 108 + 3 * x + 1) * 4 + 1];
        assert_eq!(green > 128, gun.is_alive(x as i64, y as i64), "{x}, {y}");
    }
}
