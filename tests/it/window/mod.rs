//! The real window, under its own Xvfb, driven by xdotool and judged by its title, pixels and files.

#![cfg(target_os = "linux")]

mod desktop;
mod losses;
mod other_programs;
mod scripts;
mod soak;

use std::path::Path;
use std::time::Duration;

use desktop::{App, Desktop, Extent};
use lifescope::Pattern;

use crate::support::lifescope;

/// Two blocks, 41 cells across and 11 down in all, by which to measure the picture.
const RULER: &str = "#N Ruler\n2o$2o8$39b2o$39b2o!";

/// Where the ruler's cells are on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
struct RulerView {
    corner: [i64; 2],
    cell_pixels: i64,
}

impl RulerView {
    /// The difference of the sides is the same whatever gap is drawn between cells.
    fn of([left, top, width, height]: Extent) -> Self {
        Self { corner: [left, top], cell_pixels: (width - height + 15) / 30 }
    }

    /// Waits for the ruler to come to rest at a scale that `is_expected`.
    #[track_caller]
    fn measure(app: &mut App<'_>, what: &str, is_expected: impl Fn(Self) -> bool) -> Self {
        let look = |app: &mut App<'_>| app.at_rest().live_extent().map(Self::of).filter(|&scale| is_expected(scale));
        app.wait_for(what, |app| {
            // For a moment after a movement begins, the title still says that there is none.
            let first = look(app)?;
            std::thread::sleep(Duration::from_millis(500));
            look(app).filter(|&second| second == first)
        })
    }

    fn middle_of(self, x: i64, y: i64) -> [i64; 2] {
        [(0, x), (1, y)].map(|(axis, cell)| self.corner[axis] + cell * self.cell_pixels + self.cell_pixels / 2)
    }
}

fn open_ruler(desktop: &Desktop, display_scale: u32) -> (App<'_>, RulerView) {
    std::fs::write(desktop.documents().join("ruler.rle"), RULER).unwrap();
    let mut app = desktop.launch_scaled("ruler.rle --paused", display_scale);
    let scale = RulerView::measure(&mut app, "the ruler", |scale| scale.cell_pixels >= 4);
    (app, scale)
}

#[test]
fn keys_run_step_rewind_and_switch_and_the_title_says_so() {
    let desktop = Desktop::new();
    let mut app = desktop.launch("r-pentomino --paused --engine tiles --speed 2^10");
    assert!(app.at_rest().title().ends_with(" · tiles · gen 0 · pop 5 · 0 gen/s · 0 FPS · Lifescope"));
    app.keys("space space space").title_shows("gen 3 · pop 9 ").keys("BackSpace").title_shows("gen 2 · pop 7 ");
    app.keys("2").title_shows("hash-map · gen 2 · pop 7 ").keys("shift+e").title_shows("cell-list · gen 2 ");
    app.keys(&format!("0 Tab{}", " space".repeat(77))).title_shows("gen 1,103 · pop 116 ").title_shows("auto (");
    app.keys("minus minus Return")
        .until("a run", |app| app.generation() > Some(2000) && !app.title().contains(" 0 gen/s"));
    app.keys("ctrl+r").title_shows("gen 0 · pop 5 · 0 gen/s").keys("ctrl+q");
    assert!(app.wait_for("the end", App::exit_status).success());
    assert_eq!(app.log(), "");
}

#[test]
fn the_wheel_zooms_about_the_pointer_and_drags_and_arrows_pan() {
    let desktop = Desktop::new();
    let (mut app, fitted) = open_ruler(&desktop, 1);
    let [x, y] = fitted.corner;
    app.point(fitted.corner).input("click 5");
    let zoomed = RulerView::measure(&mut app, "a smaller ruler", |scale| scale.cell_pixels < fitted.cell_pixels);
    assert!((zoomed.corner[0] - x).abs() <= 1 && (zoomed.corner[1] - y).abs() <= 1, "{fitted:?} became {zoomed:?}");

    let moved = |dx, dy| RulerView { corner: [zoomed.corner[0] + dx, zoomed.corner[1] + dy], ..zoomed };
    RulerView::measure(app.drag(1, [600, 400], [683, 443]), "a left drag", |scale| scale == moved(83, 43));
    RulerView::measure(app.drag(2, [600, 400], [590, 380]), "a middle drag", |scale| scale == moved(73, 23));
    RulerView::measure(app.keys("Left"), "a scroll", |scale| scale.corner[0] > moved(73, 23).corner[0]);
    RulerView::measure(app.keys("f"), "a fit", |scale| scale == fitted);
}

#[test]
fn the_picture_keeps_its_middle_through_resizing_and_hiding() {
    let desktop = Desktop::new();
    let (mut app, before) = open_ruler(&desktop, 1);
    let expected = RulerView { corner: [before.corner[0] + 50, before.corner[1] + 60], ..before };
    app.input("windowsize W 1 1 windowsize W 500 330 windowunmap W windowmap W windowsize W 1380 840");
    RulerView::measure(&mut app, "the ruler in the new middle", |scale| scale == expected);
    app.focus().keys("space").title_shows("gen 1 · pop 8 ");
}

#[test]
fn the_cell_under_the_pointer_is_drawn_at_each_display_scale() {
    for display_scale in [1, 2] {
        let desktop = Desktop::new();
        let (mut app, scale) = open_ruler(&desktop, display_scale);
        // Two pixels inside opposite corners, so that being out by more than that changes the cell.
        let inset = |[x, y]: [i64; 2], side: i64| [x, y].map(|middle| middle + side * (scale.cell_pixels / 2 - 2));
        app.drag(3, inset(scale.middle_of(5, 3), -1), inset(scale.middle_of(30, 3), 1)).title_shows("pop 34 ");
        app.until("the stroke", |app| app.live_pixels().contains(&scale.middle_of(17, 3))).keys("ctrl+s");
        let file = desktop.documents().join("ruler.rle");
        let saved = app.wait_for("a save", |_| open(&file).filter(|saved| saved.population() == 34u8.into()));
        let bounds = saved.bounds().unwrap();
        let left = i64::try_from(bounds.left).unwrap();
        let top = i64::try_from(bounds.top).unwrap();
        assert!((5..=30).all(|x| saved.is_alive(left + x, top + 3)), "at scale {display_scale}");
    }
}

#[test]
fn a_paused_window_uses_no_cpu() {
    let desktop = Desktop::new();
    let mut app = desktop.launch("");
    app.until("the showpiece running", |app| app.generation() > Some(10) && app.shows_cells());
    app.keys("Return").title_shows(" 0 gen/s");
    // A window that polled would never see a quiet second.
    app.until("two seconds without work", |app| {
        let before = app.at_rest().cpu_ticks();
        std::thread::sleep(Duration::from_secs(2));
        app.cpu_ticks() == before && app.title().contains(" · 0 FPS")
    });
}

#[test]
fn work_is_drawn_copied_pasted_rewound_and_saved_and_survives_a_kill() {
    let desktop = Desktop::new();
    let (mut app, scale) = open_ruler(&desktop, 1);
    let cell = |x, y| scale.middle_of(x, y);
    app.drag(3, cell(10, 5), cell(13, 5)).title_shows("pop 12 ");
    app.keys("F4").drag(1, cell(9, 4), cell(14, 6)).keys("ctrl+c");
    // A second window can learn of the copy only through the system clipboard.
    let mut other = desktop.launch("block --paused");
    other.paste_at([310, 290]).title_shows("pop 8 ");
    other.keys("ctrl+z").title_shows("pop 4 ").keys("ctrl+q").wait_for("the end", App::exit_status);

    app.focus().keys("F5").paste_at(cell(25, 5)).title_shows("pop 16 ");
    app.keys("space space space").title_shows("gen 3 · pop 20 ");
    app.keys("BackSpace BackSpace BackSpace").title_shows("gen 0 · pop 16 ");

    let file = desktop.documents().join("work.rle");
    app.keys("Escape ctrl+shift+l").shows_dialog().input("type work.rle").keys("Return");
    let saved = app.wait_for("the saved file", |_| open(&file));
    assert_eq!((saved.population(), saved.name()), (16u8.into(), Some("Ruler")));

    app.until("the dialog gone", |app| !app.has_dialog()).at_rest();
    app.drag(3, cell(5, 9), cell(9, 9)).title_shows("pop 21 ");
    app.until("an autosave", |_| desktop.autosaves().iter().any(|path| is_whole_autosave(path, 21)));
    drop(app);

    let mut app = desktop.launch("block --paused");
    app.shows_dialog().keys("Return").title_shows("Ruler · ").title_shows("gen 0 · pop 21 ");
    app.keys("ctrl+q").shows_dialog().keys("Return");
    assert!(app.wait_for("the end", App::exit_status).success());
    assert_eq!((open(&file).unwrap().population(), desktop.autosaves()), (21u8.into(), Vec::new()));
}

#[test]
fn history_is_turned_on_and_states_are_drawn_picked_run_and_saved() {
    let desktop = Desktop::new();
    let (mut app, scale) = open_ruler(&desktop, 1);
    let cell = |x, y| scale.middle_of(x, y);
    // A blinker in state 3, and one more cell in the state that is picked from it.
    app.keys("shift+h period period").drag(3, cell(10, 5), cell(12, 5)).title_shows("pop 11 ");
    app.until("the stroke", |app| app.live_pixels().contains(&cell(11, 5)));
    app.keys("comma").point(cell(11, 5)).at_rest().keys("k").drag(1, cell(20, 5), cell(20, 5)).title_shows("pop 12 ");
    app.keys("space").title_shows("gen 1 · pop 11 ").keys("BackSpace").title_shows("gen 0 ").keys("ctrl+s");
    let file = desktop.documents().join("ruler.rle");
    let read = |_: &mut App<'_>| std::fs::read_to_string(&file).ok().filter(|text| text.contains("LifeHistory"));
    let saved = app.wait_for("a save", read);
    assert!(saved.contains("10.3C7.C"), "{saved}");
}

#[test]
fn a_piece_is_nudged_across_cells_advanced_and_opened_in_another_tab() {
    let desktop = Desktop::new();
    let (mut app, scale) = open_ruler(&desktop, 1);
    let cell = |x, y| scale.middle_of(x, y);
    app.drag(3, cell(5, 0), cell(8, 0)).title_shows("pop 12 ").keys("F4").drag(1, cell(5, 0), cell(8, 0));
    // Through the first block, and then on by itself into a bar of two by three.
    app.keys(&format!("{}ctrl+space Escape", "shift+Left ".repeat(12))).title_shows("gen 0 · pop 14 ");
    let read_clipboard = || desktop.tool("xclip", "-selection clipboard -out").output().unwrap().stdout;
    app.keys("ctrl+c").until("the copy", |_| !read_clipboard().is_empty());
    app.keys("ctrl+shift+o").title_shows("pop 6 ").keys("ctrl+w").title_shows("Ruler");
    app.keys("ctrl+t").title_shows("pop 0 ").keys("ctrl+Tab ctrl+z").title_shows("pop 12 ");
}

#[test]
fn the_window_opens_at_the_size_that_it_was_left() {
    let desktop = Desktop::new();
    let (mut app, before) = open_ruler(&desktop, 1);
    app.input("windowsize W 1380 840");
    let resized = RulerView::measure(&mut app, "the ruler in the new middle", |scale| scale != before);
    assert!(app.keys("ctrl+q").wait_for("the end", App::exit_status).success());
    assert_eq!(open_ruler(&desktop, 1).1, resized);
}

#[test]
fn a_missing_display_gets_one_line_that_says_what_needs_none() {
    let run = lifescope().env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET").assert();
    let message = String::from_utf8_lossy(&run.code(1).get_output().stderr).into_owned();
    assert_eq!(message.lines().count(), 1, "{message}");
    assert!(message.contains("no display") && message.contains("render"), "{message}");
}

/// Whether it has that many cells, and the note that is written beside it.
fn is_whole_autosave(path: &Path, population: u32) -> bool {
    let has_cells = open(path).is_some_and(|pattern| pattern.population() == population.into());
    has_cells && std::fs::metadata(path.with_extension("json")).is_ok_and(|note| note.len() > 0)
}

fn open(path: &Path) -> Option<Pattern> {
    Some(Pattern::open(path).ok()?.pattern)
}
