//! A script in the real window.

use super::{Desktop, RulerView, open_ruler};

const SCRIPT: &str = "
    local g = golly()
    g.setname(g.getstring('A name?', 'to be replaced'))
    g.getevent()
    g.update()
    while true do
        local event = g.getevent()
        local x, y = event:match('^click (%S+) (%S+) left none')
        if x then
            g.setcell(x, y, 1)
            g.setname(x .. ',' .. y)
        elseif event == 'key z shift' then
            g.setmag(g.getmag() - 2)
            g.setname('zoomed')
        end
        g.update()
    end";

#[test]
fn a_script_asks_takes_clicks_and_keys_and_is_stopped_and_undone() {
    let desktop = Desktop::new();
    let (mut app, scale) = open_ruler(&desktop, 1);
    std::fs::write(desktop.documents().join("s.lua"), SCRIPT).unwrap();
    app.keys("ctrl+shift+r").shows_dialog().keys("s period l u a Return");
    app.until("the prompt", |app| app.has_dialog() && app.title().contains(" 0 FPS"));
    app.keys("n e w Return").title_shows("new · ");
    app.point(scale.middle_of(20, 4)).input("click 1").title_shows("20,4 · ").title_shows("pop 9 ");
    // Escape stops the script at once, whatever keys it has yet to read.
    app.keys("shift+z").title_shows("zoomed · ").keys("Escape");
    RulerView::measure(&mut app, "a smaller ruler", |smaller| smaller.cell_pixels < scale.cell_pixels / 2);
    app.keys("ctrl+z").title_shows("pop 8 ");
    assert_eq!(app.log(), "");
}
