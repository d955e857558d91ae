//! Damaged input gives a one-line error, or something that comes back the same when it is written.

use super::*;
use crate::base::error::Error;
use crate::base::random::Random;
use crate::format::{Format, to_text};
use crate::rule::Rule;

const ROUNDS: usize = 4000;
const PIECES: [&str; 36] = [
    "",
    "",
    "",
    "0",
    "1",
    "2",
    "9",
    "255",
    "99999999999999999999",
    "-",
    "..",
    ",",
    "/",
    ":",
    " ",
    "\n",
    "\r",
    "$",
    "!",
    "#",
    "@",
    "=",
    "A",
    "X",
    "p",
    "y",
    "H",
    "L",
    "N",
    "é",
    "\x1b",
    "\0",
    "History",
    ":T9,9",
    "\n@RULE Drift\n",
    "\n#@",
];

fn mutated(seed: &[u8], random: &mut Random) -> Vec<u8> {
    let mut bytes = seed.to_vec();
    for _ in 0..1 + random.below(3) {
        let start = random.below(bytes.len() as u64 + 1) as usize;
        let end = bytes.len().min(start + random.below(3) as usize);
        if random.below(3) == 0 {
            // This keeps the length, and so a zip's offsets.
            bytes[start..end].fill(random.bits() as u8);
        } else {
            bytes.splice(start..end, PIECES[random.below(PIECES.len() as u64) as usize].bytes());
        }
    }
    bytes
}

/// `check` gives the error that the bytes were refused with. Both outcomes must be common.
fn check_mutations(seeds: &[impl AsRef<[u8]>], check: impl Fn(&[u8]) -> Result<(), Error>) {
    let mut random = Random::new(14);
    for seed in seeds {
        check(seed.as_ref()).unwrap();
    }
    let mut refused = 0;
    for seed in seeds.iter().cycle().take(ROUNDS) {
        if let Err(error) = check(&mutated(seed.as_ref(), &mut random)) {
            assert!(!error.to_string().contains(char::is_control), "{error:?}");
            refused += 1;
        }
    }
    assert!((ROUNDS / 5..ROUNDS - ROUNDS / 50).contains(&refused), "{refused}");
}

fn check_pattern(bytes: &[u8]) -> Result<(), Error> {
    let pattern = read(bytes, &ReadOptions::default())?.pattern;
    let context = String::from_utf8_lossy(bytes);
    assert!(pattern.state_counts().keys().all(|&state| u16::from(state) < pattern.rule.states()), "{context:?}");
    let is_small = pattern.cells.tree.leaf_count() < 100;
    for format in if is_small { &[Format::Macrocell, Format::Rle][..] } else { &[Format::Macrocell] } {
        let copy = read_text(&to_text(&pattern, *format).unwrap());
        let copy = copy.unwrap_or_else(|error| panic!("{error} in the copy of {context:?}")).pattern;
        assert!(copy.cells == pattern.cells && copy.rule == pattern.rule, "{format:?} of {context:?}");
    }
    Ok(())
}

#[test]
fn rule_strings() {
    let seeds = Vec::from_iter(include_str!("../../../tests/rules/spellings.txt").lines());
    check_mutations(&seeds, |bytes| {
        let rule = Rule::parse_built_in(&String::from_utf8_lossy(bytes))?;
        assert_eq!(Rule::parse_built_in(&rule.to_string()), Ok(rule));
        Ok(())
    });
}

#[test]
fn files_with_states() {
    let seeds = [
        "#CXRLE Pos=-3,4 Gen=7\nx = 5, y = 2, rule = /2/256\nA.X2pA$pXqAyO!\n",
        "x = 4, y = 2, rule = LifeSuper:T9,8\nAB2F$.pAX!\n",
        "[M2]\n#R WireWorld\n1 0 3 2 1\n1 3 3 0 0\n2 1 2 0 1\n3 3 0 0 3\n",
        "#MCell 4.20\n#GAME Generations\n#RULE 345/2/40\n#BOARD 20x10\n#WRAP 1\n#L A.2B$aA3C\n",
        "#MCell 4.20\n#GAME Larger than Life\n#RULE R2,C3,M1,S3..5,B4..6,NM\n#L AB$2.A\n",
    ];
    check_mutations(&seeds, check_pattern);
}

#[test]
fn embedded_rules() {
    let rle = format!("x = 2, y = 2, rule = Drift\nAB$B!\n{DRIFT}");
    let macrocell = to_text(&loaded(&rle).pattern, Format::Macrocell).unwrap();
    let post = format!("Try it:\n[code]{DRIFT}[/code]\n[code]x = 2, y = 1, rule = Drift\nAB![/code]");
    check_mutations(&[rle, macrocell, post], check_pattern);
}

#[test]
fn zips() {
    let files = [("a/ship.rle", "x = 2, y = 1, rule = Drift\nAB!"), ("Drift.rule", DRIFT), ("notes", "")];
    check_mutations(&[zip_of(&files), zip_of(&[("blinker", "x = 3, y = 1\n3o!")])], check_pattern);
}
