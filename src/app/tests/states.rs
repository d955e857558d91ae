//! The controls for states, rules and hexagons, driven through egui with no window.

use super::*;
use crate::base::geometry::Rect;
use crate::format::tests::zip_of;
use crate::rule::CellShape;

#[test]
fn a_state_is_picked_by_name_by_key_and_from_under_the_pointer() {
    let mut window = TestWindow::in_rule("block", "LifeHistory");
    window.click(window.topmost("1").center());
    window.click(window.find("4  marked dead").unwrap().center());
    let marked = window.pixel_in(4, 0, [0.5, 0.5]);
    window.right_click(marked);
    window.until_state(4, 0, 4);
    window.until("the state under the pointer", |window, _| window.find("4  marked dead").is_some());

    window.press(".");
    window.right_click(window.pixel_in(5, 0, [0.5, 0.5]));
    window.until_state(5, 0, 5);
    window.point_at(marked);
    window.press("K");
    window.until("the pick", |window, _| window.session.document().editor.state() == 4);
}

#[test]
fn all_of_256_states_can_be_picked_in_a_small_window() {
    let mut window = TestWindow::in_rule("block", "/2/256");
    window.click(window.topmost("1").center());
    // The table's last row is just above its caption, and its last column is the sixteenth.
    let caption = window.find("State 1  alive").unwrap();
    assert!(window.find("State under the pointer").unwrap().bottom() < 600.0);
    window.click(caption.left_top() + egui::vec2(15.5 * 21.0, -18.0));
    window.until("the last state", |window, _| window.session.document().editor.state() == 255);
}

#[test]
fn the_rule_box_keeps_history_and_finds_a_rule_file_beside_the_pattern() {
    let folder = tempfile::tempdir().unwrap();
    let table = "@RULE Beside\n@TABLE\nn_states:5\nneighborhood:Moore\nsymmetries:none\n";
    std::fs::write(folder.path().join("Beside.rule"), table).unwrap();
    std::fs::write(folder.path().join("row.rle"), "3o!").unwrap();
    let mut window = TestWindow::new("block");
    window.session.act(Action::OpenFile(folder.path().join("row.rle")));
    window.until("the file", |window, _| window.has_file());
    window.press("R");
    for text in ["LifeHistory", "Beside", "R2,C3,S1,B2"] {
        window.enter_rule(text);
        window.until_shown_in(text);
    }
    window.enter_rule("Nowhere");
    window.until("the error", |window, _| window.texts.iter().any(|(text, _)| text.contains("Nowhere.rule")));
}

#[test]
fn drawing_and_selecting_in_the_tip_of_a_hexagon_take_that_hexagon() {
    let mut window = TestWindow::in_rule("block", "B2/S34H");
    window.click(window.find("show hexagons").unwrap().center());
    window.until("the hexagons", |window, _| {
        window.gui.viewport.navigator.camera.shape() == CellShape::Hexagon && window.is_camera_still()
    });
    // Above the cell's own row.
    window.right_click(window.pixel_in(5, -3, [0.22, -0.06]));
    window.until_state(5, -3, 1);
    assert_eq!(window.population(), 5);

    window.press("F4");
    window.drag(MouseButton::Left, window.pixel_in(-2, -4, [0.22, -0.06]), window.pixel_in(3, 2, [0.78, 1.06]));
    window.until("the selection", |window, _| {
        window.session.document().editor.selection() == Some(&Rect::new(-2, -4, 6, 7))
    });

    window.session.act(Action::SetRule(rule("B3/S23")));
    window.until("squares", |window, _| window.gui.viewport.navigator.camera.shape() == CellShape::Square);
}

#[test]
fn the_pattern_that_is_chosen_from_a_bundle_is_opened() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rows.zip");
    std::fs::write(&path, zip_of(&[("one.rle", "o!"), ("pair.rle", "2o!"), ("three.rle", "3o!")])).unwrap();
    let mut window = TestWindow::new("block");
    window.session.act(Action::OpenFile(path.clone()));
    window.until("the list", |window, wants_frame| window.find("three.rle").is_some() && !wants_frame);
    window.click(window.find("three.rle").unwrap().center());
    window.until("the clicked pattern", |window, _| window.population() == 3);

    window.session.act(Action::OpenFile(path));
    window.until("the list", |window, wants_frame| window.find("one.rle").is_some() && !wants_frame);
    window.type_and_press("", Key::ArrowDown);
    window.type_and_press("", Key::Enter);
    window.until("the entered pattern", |window, _| window.population() == 2);
}

#[test]
fn a_preset_is_put_in_force_from_its_menu() {
    let mut window = TestWindow::new("block");
    window.press("R");
    for text in ["Presets", "Tables", "WireWorld"] {
        window.click(window.find(text).unwrap().center());
    }
    window.until_shown_in("WireWorld");
}

#[test]
fn the_menu_reaches_the_engines_that_have_no_key_and_the_legend_describes_them() {
    for (rule_text, name) in [("WireWorld", "changes"), ("WireWorld", "diagram"), ("R2,C3,S1,B2", "running-sums")] {
        let mut window = TestWindow::in_rule("block", rule_text);
        window.press("O");
        // The engine's button is in the bottom right corner.
        window.click(egui::pos2(730.0, 563.0));
        window.click(window.find(name).unwrap().center());
        window.press("Space");
        let summary = registry::find(name).unwrap().summary;
        window.until(name, |window, _| {
            let status = window.session.status();
            status.engine.name == name && status.generation == 1u8.into() && window.find(summary).is_some()
        });
    }
}

#[test]
fn the_panels_identify_and_race_a_pattern_with_states() {
    let shows = |window: &TestWindow, words: &str| window.texts.iter().any(|(text, _)| text.contains(words));
    let mut window = TestWindow::new("block");
    // An electron in a loop of six cells.
    let cells = crate::testing::picture(".BA. C..C .CC.");
    window.session.act(Action::Open(crate::Pattern { cells, rule: rule("WireWorld"), ..Default::default() }, None));
    window.until_shown_in("WireWorld");
    window.press("I");
    window.until("the period", |window, _| shows(window, "period 6"));

    window.press("B");
    for text in ["seconds", "generations", "▶ Start"] {
        window.click(window.find(text).unwrap().center());
    }
    window.until("the standings", |window, _| window.find("▶ Start").is_some() && shows(window, "agree"));
    assert!(window.find("changes").is_some() && window.find("hashlife").is_some());
}
