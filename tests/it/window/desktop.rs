//! A private X display with a private home, and the program's window on it.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::support::{lifescope_with_default_signals, send_signal};

/// Only a failure waits this long.
pub const PATIENCE: Duration = Duration::from_secs(90);
/// The window's bars are no higher than this many pixels, at double scale.
const TOP_BAR_PIXELS: usize = 70;
const BOTTOM_BAR_PIXELS: usize = 130;

/// A software driver takes every core, so windows take turns.
static TURN: Mutex<()> = Mutex::new(());

pub struct Desktop {
    server: Child,
    display: String,
    home: tempfile::TempDir,
    _turn: MutexGuard<'static, ()>,
}

pub struct App<'a> {
    desktop: &'a Desktop,
    process: Child,
    window: String,
    log: tempfile::NamedTempFile,
}

/// The left, top, width and height of some pixels.
pub type Extent = [i64; 4];

impl Desktop {
    pub fn new() -> Self {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let home = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb")
            .args("-displayfd 1 -screen 0 1400x900x24 -nolisten tcp -noreset -nocursor -fbdir".split(' '))
            .arg(home.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("the window tests need Xvfb: on Debian or Ubuntu, install xvfb");
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let desktop = Self { server, display: format!(":{}", number.trim()), home, _turn: turn };
        assert!(!number.is_empty(), "Xvfb did not start");
        fs::create_dir_all(desktop.documents()).unwrap();
        desktop
    }

    /// The working folder: deep enough that stray clicks in a file dialog stay inside the home.
    pub fn documents(&self) -> PathBuf {
        self.home.path().join("one/two/three/four/five/documents")
    }

    pub fn autosaves(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.home.path().join(".local/share/lifescope/autosave")).into_iter().flatten();
        let paths = entries.map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|ending| ending == "mc")).collect()
    }

    pub fn launch(&self, arguments: &str) -> App<'_> {
        self.launch_scaled(arguments, 1)
    }

    /// With no session bus and no `PATH`, there is no system file dialog either.
    pub fn launch_scaled(&self, arguments: &str, scale: u32) -> App<'_> {
        let log = tempfile::NamedTempFile::new_in(self.home.path()).unwrap();
        let is_for_driver = |name: &str| ["LD_", "VK_", "WGPU_", "RUST_"].iter().any(|prefix| name.starts_with(prefix));
        let process = lifescope_with_default_signals(&[])
            .args(arguments.split_whitespace())
            .current_dir(self.documents())
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_for_driver)))
            .envs(["HOME", "XDG_RUNTIME_DIR", "PATH"].map(|name| (name, self.home.path())))
            .envs([("DISPLAY", self.display.as_str()), ("LANG", "C.UTF-8")])
            .env("WINIT_X11_SCALE_FACTOR", scale.to_string())
            .stderr(log.reopen().unwrap())
            .spawn()
            .unwrap();
        let search = format!("search --all --onlyvisible --pid {} --name Lifescope", process.id());
        let mut app = App { desktop: self, process, window: String::new(), log };
        app.window = app.wait_for("a window", |app| {
            assert_eq!(app.exit_status(), None, "the window did not open: {}", app.log());
            self.xdotool(&search).lines().next().map(str::to_owned)
        });
        app.focus().title_shows(" FPS · Lifescope");
        app
    }

    /// Another program on this display, in the working folder.
    pub fn tool(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.documents());
        command.envs([("DISPLAY", self.display.as_str()), ("LC_ALL", "C.UTF-8")]);
        command
    }

    /// Ends the server under its windows.
    pub fn disconnect(&self) {
        send_signal("TERM", &self.server);
    }

    fn xdotool(&self, arguments: &str) -> String {
        let output = self
            .tool("xdotool", arguments)
            .output()
            .expect("the window tests need xdotool: on Debian or Ubuntu, install xdotool");
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }
}

impl Drop for Desktop {
    /// SIGTERM lets the server remove its socket, which SIGKILL would leave behind.
    fn drop(&mut self) {
        let terminated = Command::new("kill").arg(self.server.id().to_string()).status();
        if !terminated.is_ok_and(|status| status.success()) {
            let _ = self.server.kill();
        }
        let _ = self.server.wait();
    }
}

impl App<'_> {
    /// Runs xdotool commands, in which `W` stands for this window.
    pub fn input(&mut self, commands: &str) -> &mut Self {
        let words: Vec<_> = commands.split(' ').map(|word| if word == "W" { &self.window } else { word }).collect();
        self.desktop.xdotool(&words.join(" "));
        self
    }

    pub fn focus(&mut self) -> &mut Self {
        self.input("windowraise W windowfocus W");
        self.until("the focus", |app| app.desktop.xdotool("getwindowfocus -f") == app.window)
    }

    pub fn keys(&mut self, keys: &str) -> &mut Self {
        self.input(&format!("key {keys}"))
    }

    pub fn point(&mut self, [x, y]: [i64; 2]) -> &mut Self {
        self.input(&format!("mousemove --window W {x} {y}"))
    }

    /// In one jump, with no movement between the two places.
    pub fn drag(&mut self, button: u8, from: [i64; 2], to: [i64; 2]) -> &mut Self {
        self.point(from).input(&format!("mousedown {button}")).point(to).input(&format!("mouseup {button}"))
    }

    pub fn title(&self) -> String {
        self.desktop.xdotool(&format!("getwindowname {}", self.window))
    }

    #[track_caller]
    pub fn title_shows(&mut self, text: &str) -> &mut Self {
        self.until(text, |app| app.title().contains(text))
    }

    pub fn generation(&self) -> Option<u64> {
        self.title().split(" · ").find_map(|part| part.strip_prefix("gen ")?.replace(',', "").parse().ok())
    }

    /// Waits until every movement has ended.
    #[track_caller]
    pub fn at_rest(&mut self) -> &mut Self {
        self.title_shows(" · 0 FPS")
    }

    #[track_caller]
    pub fn shows_dialog(&mut self) -> &mut Self {
        self.until("a dialog", |app| app.has_dialog())
    }

    /// Text is the only thing in the middle of the window with many shades.
    pub fn has_dialog(&self) -> bool {
        let is_central = |&(x, y, _): &(i64, i64, _)| (400..880).contains(&x) && (200..520).contains(&y);
        count_colors(self.canvas().into_iter().filter(is_central)).len() > 150
    }

    /// Pastes until a ghost shows under the pointer, since a copy takes a moment to reach the clipboard, and places it.
    #[track_caller]
    pub fn paste_at(&mut self, place: [i64; 2]) -> &mut Self {
        let is_lit =
            |&(x, y, color): &(i64, i64, [u8; 3])| [x, y] == place && color.iter().any(|&channel| channel > 90);
        self.point(place).until("a ghost", |app| app.keys("ctrl+v").canvas().iter().any(is_lit));
        self.at_rest().input("click 1")
    }

    /// The pixels that have the canvas's commonest bright colour, which is that of live cells.
    pub fn live_pixels(&self) -> Vec<[i64; 2]> {
        let is_bright = |color: &[u8; 3]| color.iter().all(|&channel| channel > 150);
        let bright: Vec<_> = self.canvas().into_iter().filter(|(.., color)| is_bright(color)).collect();
        let counts = count_colors(bright.iter().copied());
        let Some((commonest, _)) = counts.into_iter().max_by_key(|&(_, count)| count) else { return Vec::new() };
        bright.into_iter().filter(|&(.., color)| color == commonest).map(|(x, y, _)| [x, y]).collect()
    }

    /// Whether the middle of the canvas has anything that is bright in any colour.
    pub fn shows_cells(&self) -> bool {
        let is_lit = |&(x, _, color): &(i64, i64, [u8; 3])| (400..880).contains(&x) && color.iter().any(|&c| c > 150);
        self.canvas().iter().any(is_lit)
    }

    pub fn live_extent(&self) -> Option<Extent> {
        let pixels = self.live_pixels();
        let along = |axis: usize| pixels.iter().map(move |pixel| pixel[axis]);
        let left = along(0).min()?;
        let top = along(1).min()?;
        Some([left, top, along(0).max()? + 1 - left, along(1).max()? + 1 - top])
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) -> &mut Self {
        self.wait_for(what, |app| holds(app).then_some(()));
        self
    }

    #[track_caller]
    pub fn wait_for<T>(&mut self, what: &str, mut find: impl FnMut(&mut Self) -> Option<T>) -> T {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(found) = find(self) {
                return found;
            }
            let may_yet_come = Instant::now() < deadline && !self.log().contains("panicked");
            assert!(
                may_yet_come,
                "never saw {what}: '{}', cells at {:?}\n{}",
                self.title(),
                self.live_extent(),
                self.log()
            );
            std::thread::sleep(Duration::from_millis(40));
        }
    }

    pub fn exit_status(&mut self) -> Option<ExitStatus> {
        self.process.try_wait().unwrap()
    }

    /// By its name without `SIG`.
    pub fn signal(&self, name: &str) {
        send_signal(name, &self.process);
    }

    /// What the program has written to standard error.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.log.path()).unwrap()).into_owned()
    }

    /// The hundredths of a second for which the process has run.
    pub fn cpu_ticks(&self) -> u64 {
        let stat = self.process_file("stat");
        let fields_after_name: Vec<_> = stat.rsplit(") ").next().unwrap().split(' ').collect();
        let user: u64 = fields_after_name[11].parse().unwrap();
        let system: u64 = fields_after_name[12].parse().unwrap();
        user + system
    }

    /// The most memory that the process has had, or `None` if it has ended.
    pub fn peak_mebibytes(&self) -> Option<u64> {
        let status = self.process_file("status");
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
        Some(line.trim_end_matches("kB").trim().parse::<u64>().unwrap() >> 10)
    }

    fn process_file(&self, name: &str) -> String {
        fs::read_to_string(Path::new("/proc").join(self.process.id().to_string()).join(name)).unwrap_or_default()
    }

    /// The pixels between the bars, from the server's screen file. With no window manager, the window is at (0, 0).
    fn canvas(&self) -> Vec<(i64, i64, [u8; 3])> {
        let geometry = self.desktop.xdotool(&format!("getwindowgeometry --shell {}", self.window));
        let side = |name| geometry.lines().find_map(|line| line.strip_prefix(name)?.parse::<usize>().ok()).unwrap_or(0);
        let bytes = fs::read(self.desktop.home.path().join("Xvfb_screen0")).unwrap();
        // An XWD file: a header of big-endian words, a table of 12-byte colours, and rows of 4-byte pixels.
        let word = |index: usize| u32::from_be_bytes(bytes[4 * index..][..4].try_into().unwrap()) as usize;
        let rows = bytes[word(0) + 12 * word(19)..].chunks(word(12));
        let width = side("WIDTH=");
        let bottom = side("HEIGHT=").saturating_sub(BOTTOM_BAR_PIXELS);
        let mut pixels = Vec::new();
        for (y, row) in (0..).zip(rows).take(bottom).skip(TOP_BAR_PIXELS) {
            for (x, pixel) in (0..).zip(row.chunks(4)).take(width) {
                pixels.push((x, y, [pixel[0], pixel[1], pixel[2]]));
            }
        }
        pixels
    }
}

impl Drop for App<'_> {
    /// As a crash would, with no chance to tidy up.
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn count_colors(pixels: impl Iterator<Item = (i64, i64, [u8; 3])>) -> HashMap<[u8; 3], usize> {
    let mut counts = HashMap::new();
    for (.., color) in pixels {
        *counts.entry(color).or_default() += 1;
    }
    counts
}
