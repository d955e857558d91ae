//! Each line of `tests/rules/multi-state-cases.jsonl` is a soup, with the cells that Golly 5.1b1 makes of it.

use lifescope::{ErrorKind, Format, Options, Pattern, PatternReader, Universe};
use serde::Deserialize;

use crate::support::lifescope;

#[derive(Deserialize)]
struct Case {
    rule: String,
    pattern: String,
    generations: u32,
    /// RLE with no position, and without any rule that the pattern embeds.
    after: String,
}

/// Every state, row by row, within the pattern's bounds.
fn rows(pattern: &Pattern) -> Vec<Vec<u8>> {
    let bounds = pattern.bounds().unwrap();
    let [left, top, width, height] =
        [bounds.left, bounds.top, bounds.width, bounds.height].map(|number| i64::try_from(number).unwrap());
    (top..top + height).map(|y| (left..left + width).map(|x| pattern.state(x, y)).collect()).collect()
}

fn read(text: &str) -> Pattern {
    let loaded = PatternReader::default().with_all_states().read(text.as_bytes()).unwrap();
    assert_eq!(loaded.warnings, [""; 0], "{text}");
    loaded.pattern
}

fn engine_names() -> Vec<String> {
    let listing = String::from_utf8(lifescope().arg("engines").output().unwrap().stdout).unwrap();
    let names = listing.lines().filter_map(|line| line.split_whitespace().next());
    names.map(str::to_owned).collect()
}

#[test]
fn every_engine_that_takes_a_soup_makes_of_it_what_golly_does() {
    let engines = engine_names();
    let options = Options::default().with_threads(1);
    for line in include_str!("../rules/multi-state-cases.jsonl").lines() {
        let Case { rule, pattern, generations, after } = serde_json::from_str(line).unwrap();
        let (_, cells_after) = after.split_once('\n').unwrap();
        let expected = rows(&read(&format!("x = 0, y = 0, rule = /2/256\n{cells_after}")));
        let pattern = read(&pattern);

        let mut engines_run = 0;
        for engine in &engines {
            let mut universe = match Universe::with_engine(&pattern, engine, &options) {
                Err(error) if error.kind() == ErrorKind::Unsupported && engine != "auto" => continue,
                started => started.unwrap(),
            };
            universe.advance(generations).unwrap();
            let result = universe.pattern().unwrap();
            assert_eq!(rows(&result), expected, "{rule} on {engine}");
            for format in [Format::Rle, Format::Macrocell] {
                let copy = read(&result.to_text(format).unwrap());
                assert_eq!((rows(&copy), copy.rule()), (rows(&result), result.rule()), "{rule} as {format:?}");
            }
            engines_run += 1;
        }
        assert!(engines_run >= 2, "{rule}");
    }
}
