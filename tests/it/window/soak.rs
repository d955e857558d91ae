//! Seeded random keys, clicks, drags and resizes, watching for a panic, a hang, or memory past the budget.
//!
//! `LIFESCOPE_SOAK_SECONDS` sets the length, and `LIFESCOPE_SOAK_SEED` the seed.

use std::time::{Duration, Instant};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::desktop::{App, Desktop, PATIENCE};

const BUDGET_MEBIBYTES: u64 = 64;
/// For what is outside the budget and still bounded: larger surfaces, glyphs, pipelines and thumbnails.
const SLACK_MEBIBYTES: u64 = 192;
const INPUTS_A_ROUND: u32 = 25;

/// They share the time. Among them are marks (by a key), dying states, hexagons, icons and a wide neighbourhood.
const RULES: [&str; 4] = ["B3/S23", "345/34/6H", "JvN29", "R5,C3,M1,S34..58,B34..45,NM"];

const KEYS: &str = "Return Return Return space Tab BackSpace BackSpace plus plus minus m shift+m ctrl+r shift+s e shift+e \
    0 1 2 3 4 5 6 7 8 9 bracketleft bracketright Left Right Up Down f shift+f t o g a h F2 F3 F4 F4 F5 ctrl+z ctrl+z \
    ctrl+y ctrl+x ctrl+c ctrl+v ctrl+a Escape s Delete shift+Delete ctrl+5 greater less x y shift+Left shift+Down \
    l r i p b shift+h shift+h period comma k shift+i shift+g \
    shift+Right shift+Up ctrl+space ctrl+space q shift+space d ctrl+t ctrl+w ctrl+Tab ctrl+Tab ctrl+shift+o v v shift+v u \
    braceleft braceright F6 F7 F8 F9 ctrl+b shift+j alt+Left shift+F1";

/// A key that opens a dialog, and what to type there. Should the dialog not come, these keys do no harm.
const PROMPTS: [[&str; 2]; 3] = [["j", "4 0 comma minus 7"], ["shift+Tab", "3 0"], ["ctrl+shift+g", "0"]];

struct RandomInput {
    random: TestRng,
    size: [u32; 2],
}

impl RandomInput {
    fn below(&mut self, bound: u32) -> u32 {
        self.random.next_u32() % bound
    }

    fn place(&mut self) -> [i64; 2] {
        self.size.map(|side| self.below(side).into())
    }

    fn send(&mut self, app: &mut App<'_>) {
        match self.below(23) {
            0 => {
                self.size = [480 + self.below(900), 320 + self.below(560)];
                app.input(&format!("windowsize W {} {}", self.size[0], self.size[1]));
            }
            1 | 2 => {
                app.point(self.place());
                let clicks = 1 + self.below(4);
                let wheel_button = 4 + self.below(2);
                app.input(&format!("click --repeat {clicks} --delay 5 {wheel_button}"));
            }
            3..=6 => {
                let button = 1 + self.below(3) as u8;
                app.drag(button, self.place(), self.place());
            }
            7 | 8 => {
                app.point(self.place()).input("click 1");
            }
            // A menu and one of its items. Escape then closes any file dialog before keys can spell a path in it.
            9 => {
                let x = i64::from(self.below(380));
                let y = i64::from(40 + self.below(300));
                app.point([x, 16]).input("click 1").point([x + 20, y]).input("click 1");
                app.keys("--delay 60 Escape Escape");
            }
            10 => {
                app.point(self.place()).input("click --repeat 2 --delay 20 1");
            }
            11 => {
                let [key, text] = PROMPTS[self.below(PROMPTS.len() as u32) as usize];
                app.keys(&format!("--delay 60 {key} {text} Return"));
            }
            12 => {
                app.keys("n").point(self.place()).input("click 1").keys("--delay 60 z Return F4");
            }
            _ => {
                let keys: Vec<_> = KEYS.split_whitespace().collect();
                app.keys(keys[self.below(keys.len() as u32) as usize]);
            }
        }
    }
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} is not a number")))
}

/// Whether keys still reach the simulation, and its answers the title. A frozen title can show one of the two
/// generations that are asked for, but not both.
fn is_responsive(app: &mut App<'_>, patience: Duration) -> bool {
    // The first reset goes back only to the last edit.
    reaches_generation(app, "ctrl+r ctrl+r", 0, patience) && reaches_generation(app, "ctrl+r space", 1, patience)
}

/// Presses the keys until the title shows the run paused at that generation.
fn reaches_generation(app: &mut App<'_>, keys: &str, generation: u64, patience: Duration) -> bool {
    let deadline = Instant::now() + patience;
    let mut next_press = Instant::now();
    while Instant::now() < deadline && app.exit_status().is_none() {
        if Instant::now() >= next_press {
            // Escape closes whatever has the keyboard, and 0 picks `auto`, which runs every rule.
            app.keys(&format!("--delay 60 Escape Escape Escape Escape 0 {keys}"));
            next_press = Instant::now() + Duration::from_secs(5);
        }
        if app.generation() == Some(generation) && app.title().contains(" 0 gen/s") {
            return true;
        }
        std::thread::sleep(Duration::from_millis(40));
    }
    false
}

#[test]
fn a_frozen_window_counts_as_hung_whatever_it_last_said() {
    let desktop = Desktop::new();
    let mut app = desktop.launch("glider --paused --board 9000x9000 --memory 64MiB");
    assert!(is_responsive(&mut app, PATIENCE));
    app.keys("ctrl+r").title_shows("gen 0 ").keys("3").until("a refusal", |app| app.log().contains("memory budget"));
    app.signal("STOP");
    assert!(!is_responsive(&mut app, Duration::from_secs(2)));
}

#[test]
fn random_input_brings_no_panic_no_hang_and_no_growth_past_the_budget() {
    let seconds = setting("LIFESCOPE_SOAK_SECONDS", 8);
    let seed = setting("LIFESCOPE_SOAK_SEED", 1);
    let random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
    let mut input = RandomInput { random, size: [1280, 720] };
    for rule in RULES {
        // A desktop of its own has no autosaves. A recovered pattern would not reset to generation 0, and pass for a hang.
        let desktop = Desktop::new();
        let end = Instant::now() + Duration::from_secs(seconds) / RULES.len() as u32;
        soak(&desktop, &mut input, &format!("soup:200x200:{seed} --rule {rule}"), end);
    }
}

fn soak(desktop: &Desktop, input: &mut RandomInput, pattern: &str, end: Instant) {
    let mut inputs = 0;
    while Instant::now() < end {
        let mut app = desktop.launch(&format!("{pattern} --memory {BUDGET_MEBIBYTES}MiB"));
        let at_start = app.until("the soup", |app| app.shows_cells()).peak_mebibytes().unwrap();
        loop {
            for _ in 0..INPUTS_A_ROUND {
                input.send(&mut app);
            }
            inputs += INPUTS_A_ROUND;
            let has_answered = is_responsive(&mut app, PATIENCE);
            let log = app.log();
            assert!(!log.contains("panicked"), "{log}");
            // A menu may have quit the program.
            if let Some(status) = app.exit_status() {
                assert!(status.success(), "{status}\n{log}");
                break;
            }
            assert!(has_answered, "the window hangs after {inputs} inputs: {}\n{log}", app.title());

            let peak = app.peak_mebibytes().unwrap();
            println!("{pattern}, {inputs} inputs: {peak} MiB at the most, from {at_start}; {}", app.title());
            assert!(peak <= at_start + BUDGET_MEBIBYTES + SLACK_MEBIBYTES, "{at_start} MiB grew to {peak}\n{log}");
            if Instant::now() >= end {
                break;
            }
            // Undoes the resets, and runs on.
            app.keys("ctrl+z ctrl+z Return");
        }
    }
}
