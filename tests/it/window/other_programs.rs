//! The window among other programs: their clipboard and their keyboard layouts.

use std::process::Stdio;

use lifescope::{Format, Pattern};

use super::desktop::{App, Desktop};

/// Its RLE is longer than the 16 MiB that one X11 message can hold.
const SIDE: usize = 4400;

/// Single cells between single gaps, which take a character each.
fn stripes() -> Pattern {
    format!("{}!", format!("{}$", "ob".repeat(SIDE / 2)).repeat(SIDE)).parse().unwrap()
}

#[test]
fn a_long_text_crosses_the_clipboard_both_ways() {
    let desktop = Desktop::new();
    let text = stripes().to_text(Format::Rle).unwrap();
    assert!(text.len() > 17 << 20);
    let file = desktop.documents().join("long.rle");
    std::fs::write(&file, &text).unwrap();
    let read_clipboard = || desktop.tool("xclip", "-selection clipboard -out").output().unwrap().stdout;
    let mut owner = desktop.tool("xclip", "-selection clipboard -quiet long.rle");
    let mut owner = owner.stderr(Stdio::null()).spawn().expect("on Debian or Ubuntu, install xclip");

    let mut app = desktop.launch("block --paused --engine hashlife");
    app.until("xclip's text", |_| read_clipboard().len() == text.len());
    // One paste must do, so it is only the click that is repeated.
    app.keys("ctrl+n").title_shows("pop 0 ").keys("F5").point([300, 300]).keys("ctrl+v");
    app.until("the paste", |app| !app.input("click 1").title().contains("pop 0 "));
    app.title_shows("pop 9,680,000 ");
    owner.kill().unwrap();
    owner.wait().unwrap();

    app.keys("ctrl+a ctrl+c");
    let copied = app.wait_for("the copy", |_| Some(read_clipboard()).filter(|copied| !copied.is_empty()));
    assert!(copied == text.as_bytes(), "{} bytes in place of {}", copied.len(), text.len());
    assert_eq!(app.log(), "");
}

#[test]
fn keys_work_under_layouts_of_other_scripts() {
    // X11's codes for the keys that a US keyboard labels so.
    const Q: u32 = 24;
    const LEFT_BRACKET: u32 = 34;
    const CONTROL: u32 = 37;
    for layout in ["ru", "gr", "il"] {
        let desktop = Desktop::new();
        let status = desktop.tool("setxkbmap", layout).status().expect("on Debian or Ubuntu, install x11-xkb-utils");
        assert!(status.success());
        let mut app = desktop.launch("block --paused");
        let fitted = app.wait_for("the block", |app| app.at_rest().live_extent());
        app.keys(&LEFT_BRACKET.to_string());
        app.until("a zoom", |app| app.live_extent().is_some_and(|extent| extent != fitted));
        app.input(&format!("keydown {CONTROL} key {Q} keyup {CONTROL}"));
        assert!(app.wait_for("the end", App::exit_status).success(), "{layout}");
    }
}
