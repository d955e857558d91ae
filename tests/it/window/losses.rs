//! Edits outlast the ways in which a window is closed from outside.

use super::desktop::{App, Desktop};
use super::is_whole_autosave;

/// Gives the pattern a ninth cell. It returns as soon as the title shows that, which is before an autosave is due.
fn edited_window(desktop: &Desktop) -> App<'_> {
    let mut app = desktop.launch("pond --paused");
    app.at_rest().point([100, 200]).input("click 3").title_shows("pop 9 ");
    app
}

fn has_autosaved(desktop: &Desktop) -> bool {
    desktop.autosaves().iter().any(|path| is_whole_autosave(path, 9))
}

#[test]
fn a_signal_to_stop_flushes_the_autosave() {
    for signal in ["INT", "TERM", "HUP"] {
        let desktop = Desktop::new();
        let mut app = edited_window(&desktop);
        app.signal(signal);
        assert_eq!(app.wait_for("the end", App::exit_status).code(), Some(1), "{signal}");
        assert!(has_autosaved(&desktop) && app.log().contains("will be offered"), "{signal}: {}", app.log());
    }
}

#[test]
fn a_lost_display_flushes_the_autosave() {
    let desktop = Desktop::new();
    let mut app = edited_window(&desktop);
    desktop.disconnect();
    assert!(!app.wait_for("the end", App::exit_status).success());
    assert!(has_autosaved(&desktop), "{}", app.log());
}
