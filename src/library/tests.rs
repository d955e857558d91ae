use super::catalog::Entry;
use super::*;
use crate::Universe;
use crate::analysis::{IdentifyOptions, Verdict, identify};
use crate::base::number::grouped;
use crate::engine::Options;
use crate::platform::control::Control;

/// A pattern, and its growth: from some generation on, the cells that it gains in each period.
const GROWTH: &[(&str, u64, u64, i64)] = &[
    ("gosper-gun", 100, 30, 5),
    ("new-gun", 200, 46, 5),
    ("b52-bomber", 300, 104, 10),
    ("simkin-gun", 300, 120, 5),
    ("puffer-1", 1500, 128, 26),
    ("puffer-train", 8000, 140, 440),
    ("blinker-puffer", 100, 8, 3),
    ("pufferfish", 100, 12, 8),
    ("space-rake", 200, 20, 5),
    ("ten-cell-growth", 2000, 288, 32),
    ("tubstretcher", 100, 4, 2),
];
/// Likewise, where the gain itself rises by the same amount in each period.
const QUADRATIC: &[(&str, u64, u64)] = &[("spacefiller", 100, 4), ("breeder", 1500, 960), ("rake-factory", 1000, 180)];

/// The gains in population over four periods.
fn gains(name: &str, from: u64, period: u64) -> Vec<i64> {
    let mut universe = Universe::new(&find(name).unwrap()).unwrap();
    let mut populations = Vec::new();
    for generations in [from, period, period, period, period] {
        universe.advance(generations).unwrap();
        populations.push(i64::try_from(universe.population().unwrap()).unwrap());
    }
    populations.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

fn entry(name: &str) -> &'static Entry {
    ENTRIES.iter().find(|entry| entry.name == name).unwrap()
}

#[test]
fn each_pattern_does_what_its_description_says() {
    let search = IdentifyOptions::new(&Options::default().with_threads(1));
    for entry in ENTRIES {
        let Entry { name, category, description, .. } = *entry;
        if matches!(category, Category::Gun | Category::Puffer | Category::Growth) {
            assert!(GROWTH.iter().any(|row| row.0 == name) || QUADRATIC.iter().any(|row| row.0 == name), "{name}");
            continue;
        }
        let verdict = identify(&entry.pattern(), &search, &Control::default(), &mut |_| {}).unwrap().verdict;
        let is_as_stated = match (category, &verdict) {
            (Category::StillLife, Verdict::Periodic { motion, .. }) => motion.period == 1,
            (Category::Oscillator, Verdict::Periodic { motion, .. }) => {
                !motion.moves() && description.starts_with(&format!("Period {}.", motion.period))
            }
            (Category::Spaceship, Verdict::Periodic { motion, .. }) => {
                description.starts_with(&format!("{}.", motion.velocity()))
            }
            (Category::Methuselah, Verdict::Settles { lifespan } | Verdict::Dies { lifespan }) => {
                description.contains(&format!(" {} generations", grouped(lifespan)))
                    && description.contains("vanish") == matches!(verdict, Verdict::Dies { .. })
            }
            _ => false,
        };
        assert!(is_as_stated, "{name}: {verdict:?}");
    }
}

#[test]
fn guns_and_puffers_grow_by_the_same_amount_in_each_stated_period() {
    for &(name, from, period, gain) in GROWTH {
        assert!(entry(name).description.contains(&format!(" {period}")), "{name}");
        // Three periods at a time, so that the pulsars in a trail are met in one phase.
        assert_eq!(gains(name, from, 3 * period), [3 * gain; 4], "{name}");
    }
}

#[test]
fn puffers_fly_at_half_the_speed_of_light() {
    for entry in ENTRIES.iter().filter(|entry| entry.category == Category::Puffer) {
        let mut universe = Universe::new(&entry.pattern()).unwrap();
        universe.advance(480u32).unwrap();
        let then = universe.bounds().unwrap().unwrap();
        universe.advance(480u32).unwrap();
        let now = universe.bounds().unwrap().unwrap();
        let advances =
            [&then.left - &now.left, &then.top - &now.top, now.right() - then.right(), now.bottom() - then.bottom()];
        assert_eq!(advances.into_iter().max(), Some(240.into()), "{}", entry.name);
    }
}

#[test]
fn breeders_and_the_spacefiller_grow_quadratically() {
    for &(name, from, period) in QUADRATIC {
        let rises: Vec<_> = gains(name, from, period).windows(2).map(|pair| pair[1] - pair[0]).collect();
        assert!(rises[0] > 0 && rises == [rises[0]; 3], "{name}: {rises:?}");
    }
}

#[test]
fn the_blinker_grid_fits_the_classic_board_in_both_phases() {
    let bounds = find("blinker-grid").unwrap().bounds().unwrap();
    assert!(bounds.width.max(bounds.height) < 496.into());
    assert_eq!(find("blinker-grid").unwrap().population(), (3 * 8100u32).into());
}

#[test]
fn every_file_is_built_in_and_is_found_by_name() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/patterns")).unwrap();
    assert_eq!(files.count(), ENTRIES.len());
    for entry in ENTRIES {
        assert_eq!(find(entry.name).unwrap().metadata.author.as_deref(), Some(entry.discoverer));
    }
    assert_eq!(find("R Pentomino").unwrap().population(), 5u8.into());
    assert!(find(SHOWPIECE).is_some() && find("glide").is_none());
}

#[test]
fn a_search_needs_every_word_somewhere() {
    let names = |text| {
        let query = Query::new(text);
        ENTRIES.iter().filter(|entry| entry.matches(&query)).map(|entry| entry.name).collect::<Vec<_>>()
    };
    assert_eq!(names("GOSPER guns 46"), ["new-gun"]);
    assert_eq!(names("koks"), ["galaxy"]);
    assert_eq!(names("c/7 diag"), ["lobster"]);
    assert_eq!(names(" ").len(), ENTRIES.len());
}
