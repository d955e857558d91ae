//! Tabs, pieces, labels and views, driven through egui with no window.

use super::*;
use crate::base::geometry::Rect;

fn middle_cell(window: &mut TestWindow) -> Point {
    window.until("the camera", |window, _| window.is_camera_still());
    let camera = &window.gui.viewport.navigator.camera;
    camera.cell_at(camera.middle())
}

#[test]
fn an_object_is_selected_dragged_and_put_down_by_mouse_alone() {
    let mut window = TestWindow::new("glider");
    let on_it = window.pixel_in(1, 1, [0.5, 0.5]);
    for _ in 0..2 {
        window.drag(MouseButton::Left, on_it, on_it);
    }
    window.until("the selection", |window, _| window.session.document().editor.selection().is_some());
    window.drag(MouseButton::Left, on_it, window.pixel_in(6, 1, [0.5, 0.5]));
    window.until("the bar", |window, wants_frame| window.find("Put down").is_some() && !wants_frame);
    assert!(!window.session.document().has_unsaved_edits());
    window.click(window.find("Put down").unwrap().center());
    window.until("the move", |window, _| window.session.status().bounds == Some(Rect::new(5, 0, 3, 3)));
}

#[test]
fn each_tab_keeps_its_camera_and_views_can_be_gone_back_to() {
    let mut window = TestWindow::new("block");
    let home = middle_cell(&mut window);
    window.press("J");
    window.answer("1000, -70");
    assert_eq!(middle_cell(&mut window), Point::new(1000, -70));
    window.press("Ctrl+B");

    window.session.act(Action::OpenInTab(library::find("pulsar").unwrap()));
    window.until("the second tab", |window, wants_frame| window.find("Pulsar").is_some() && !wants_frame);
    assert_eq!(middle_cell(&mut window), Point::new(6, 6));
    window.click(window.find("Block").unwrap().center());
    assert_eq!(middle_cell(&mut window), Point::new(1000, -70));

    window.press("Alt+Left");
    assert_eq!(middle_cell(&mut window), home);
    window.press("Shift+J");
    assert_eq!(middle_cell(&mut window), Point::new(1000, -70));
}

#[test]
fn a_label_is_written_and_reworded_with_the_label_tool() {
    let mut window = TestWindow::new("block");
    window.press("N");
    for (x, typed, shown) in [(5, "in", "in"), (6, "put", "input")] {
        let place = window.pixel_in(x, 3, [0.5, 0.5]);
        window.drag(MouseButton::Left, place, place);
        window.answer(typed);
        window.until(shown, |window, wants_frame| window.find(shown).is_some() && !wants_frame);
    }
    assert_eq!(window.session.document().labels().len(), 1);
}

#[test]
fn with_no_selection_a_symmetry_is_about_the_middle_of_the_canvas() {
    let mut window = TestWindow::new("pulsar");
    for text in ["Tools", "Half turn"] {
        window.click(window.find(text).unwrap().center());
    }
    window.right_click(window.pixel_in(-2, 0, [0.5, 0.5]));
    window.until_state(14, 12, 1);
}
