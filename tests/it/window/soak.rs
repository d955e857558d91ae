//! Seeded random keys, clicks, drags and resizes, watching for a panic, a hang, or memory past the budget.
//!
//! `LIFESCOPE_SOAK_SECONDS` sets the length, and `LIFESCOPE_SOAK_SEED` the seed.

use std::time::{Duration, Instant};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::desktop::{App, Desktop};

const BUDGET_MEBIBYTES: u64 = 64;
/// For what is outside the budget and still bounded: larger surfaces, glyphs, pipelines and thumbnails.
const SLACK_MEBIBYTES: u64 = 192;
const INPUTS_A_ROUND: u32 = 25;

const KEYS: &str = "Return Return Return space Tab BackSpace BackSpace plus plus minus m shift+m ctrl+r shift+s e shift+e \
    0 1 2 3 4 5 6 7 8 9 bracketleft bracketright Left Right Up Down f shift+f t o g a h F2 F3 F4 F4 F5 ctrl+z ctrl+z \
    ctrl+y ctrl+x ctrl+c ctrl+v ctrl+a Escape s Delete shift+Delete ctrl+5 greater less x y shift+Left shift+Down \
    l r i p b";

struct Monkey {
    random: TestRng,
    size: [u32; 2],
}

impl Monkey {
    fn below(&mut self, bound: u32) -> u32 {
        self.random.next_u32() % bound
    }

    fn place(&mut self) -> [i64; 2] {
        self.size.map(|side| self.below(side).into())
    }

    fn meddle(&mut self, app: &mut App<'_>) {
        match self.below(20) {
            0 => {
                self.size = [480 + self.below(900), 320 + self.below(560)];
                app.input(&format!("windowsize W {} {}", self.size[0], self.size[1]))
            }
            1 | 2 => app.point(self.place()).input(&format!(
                "click --repeat {} --delay 5 {}",
                1 + self.below(4),
                4 + self.below(2)
            )),
            3..=6 => app.drag(1 + self.below(3) as u8, self.place(), self.place()),
            7 | 8 => app.point(self.place()).input("click 1"),
            // A menu and one of its items. Escape then closes any file dialog before keys can spell a path in it.
            9 => {
                let x = i64::from(self.below(330));
                app.point([x, 16]).input("click 1").point([x + 20, (40 + self.below(300)).into()]).input("click 1");
                app.keys("--delay 60 Escape Escape")
            }
            _ => {
                let keys: Vec<_> = KEYS.split_whitespace().collect();
                app.keys(keys[self.below(keys.len() as u32) as usize])
            }
        };
    }
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} is not a number")))
}

/// Checks that keys still reach the simulation and its answers the title, unless a menu has quit the program.
fn check_pulse(app: &mut App<'_>) {
    for (keys, is_at_start) in [("ctrl+r ctrl+r", true), ("ctrl+r space", false)] {
        let mut pressed: Option<Instant> = None;
        app.until(keys, |app| {
            if pressed.is_none_or(|time| time.elapsed() > Duration::from_secs(5)) {
                app.keys(&format!("--delay 60 Escape Escape Escape 0 {keys}"));
                pressed = Some(Instant::now());
            }
            let is_out_of_memory = app.log().lines().last().is_some_and(|line| line.contains("memory budget"));
            let has_answered = app.title().contains(" 0 gen/s") && (app.generation() == Some(0)) == is_at_start;
            has_answered || (is_out_of_memory && !is_at_start) || app.exit_status().is_some()
        });
    }
    // Back to where the monkey was.
    app.keys("ctrl+z ctrl+z Return");
}

#[test]
fn random_input_brings_no_panic_no_hang_and_no_growth_past_the_budget() {
    let (seconds, seed) = (setting("LIFESCOPE_SOAK_SECONDS", 8), setting("LIFESCOPE_SOAK_SEED", 1));
    let random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
    let (desktop, mut monkey) = (Desktop::new(), Monkey { random, size: [1280, 720] });
    let (end, mut inputs) = (Instant::now() + Duration::from_secs(seconds), 0);
    while Instant::now() < end {
        let mut app = desktop.launch(&format!("soup:200x200:{seed} --memory {BUDGET_MEBIBYTES}MiB"));
        let at_start = app.until("the soup", |app| app.live_extent().is_some()).peak_mebibytes().unwrap();
        loop {
            (0..INPUTS_A_ROUND).for_each(|_| monkey.meddle(&mut app));
            inputs += INPUTS_A_ROUND;
            check_pulse(&mut app);
            let (log, peak) = (app.log(), app.peak_mebibytes().unwrap_or(0));
            println!("seed {seed}, {inputs} inputs: {peak} MiB at the most, from {at_start}; {}", app.title());
            assert!(!log.contains("panicked") && app.exit_status().is_none_or(|status| status.success()), "{log}");
            assert!(peak <= at_start + BUDGET_MEBIBYTES + SLACK_MEBIBYTES, "{at_start} MiB grew to {peak}\n{log}");
            if Instant::now() >= end || app.exit_status().is_some() {
                break;
            }
        }
    }
}
