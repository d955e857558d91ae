//! Hauls as values and as text.

use super::*;
use crate::base::error::Result;
use crate::search::haul::{Seed, Sightings};
use crate::search::{read_haul, write_haul};

const STORED: &str = include_str!("../../../tests/soups/format-1.haul");

fn text(haul: &Haul) -> String {
    let mut bytes = Vec::new();
    write_haul(haul, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn read(text: &str) -> Result<Haul> {
    read_haul(text.as_bytes())
}

#[test]
fn a_haul_of_format_1_is_read_and_written_as_it_was() {
    let life = search("B3/S23", "C1", "lifescope_a");
    assert_eq!(read(STORED).unwrap(), haul(&life, 0..3));
    assert_eq!(text(&haul(&life, 0..3)).split_once('\n').unwrap().1, STORED.split_once('\n').unwrap().1);
}

#[test]
fn gaps_prefixes_and_unfinished_soups_survive_the_text() {
    let map = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
    for rule in ["B3/S2-i34q", "B2/S34H", "23/3/4", map] {
        let mut merged = haul(&search(rule, "D2_+1", "b:é"), 0..2);
        merged.add(&haul(&search(rule, "D2_+1", "a"), 5..6)).unwrap();
        merged.add(&haul(&search(rule, "D2_+1", "a"), 8..9)).unwrap();
        let seed = Seed { prefix: "a".into(), number: 8 };
        merged.add_unfinished(SoupLimit::Population, &Sightings { count: 1, samples: vec![seed] });
        assert_eq!(read(&text(&merged)).unwrap(), merged, "{rule}");
    }
}

#[test]
fn rules_are_spelled_as_catagolue_has_them() {
    for (rule, name) in
        [("B36/S23", "b36s23"), ("/2/3", "g3b2s"), ("2-a3/2c/12", "g12b2cs2-a3"), ("34/2/4H", "g4b2s34h")]
    {
        assert!(text(&Haul::new(&search(rule, "C1", "a"))).contains(&format!("@RULE {name}\n")), "{rule}");
    }
}

#[test]
fn a_haul_reads_the_same_however_it_was_saved() {
    let expected = read(STORED).unwrap();
    for variant in [
        STORED.replace('\n', "\r\n"),
        STORED.replace('\n', "\r"),
        STORED.replace('\n', " \t\n\n  "),
        STORED.replace(' ', "\u{a0}"),
        STORED.trim_end().to_owned(),
        format!("\u{feff}{STORED}"),
    ] {
        assert_eq!(read(&variant).unwrap(), expected, "{variant:?}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{STORED}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read_haul(&utf16[..]).unwrap(), expected);
}

#[test]
fn a_haul_that_is_cut_short_anywhere_is_refused() {
    for length in 0..STORED.trim_end().len() {
        assert!(read(&STORED[..length]).is_err(), "{}", &STORED[..length]);
    }
}

#[test]
fn a_damaged_haul_is_refused_with_the_cause() {
    for (old, new, cause) in [
        ("@FORMAT 1", "@FORMAT 2", "needs a newer Lifescope"),
        ("@NUM_SOUPS 3", "@NUM_SOUPS 4", "line 6: @NUM_SOUPS is 4, but the haul lists 3"),
        ("@NUM_SOUPS 3", "@NUM_SOUPS 99999999999999999999", "is not a whole number"),
        ("TABLE\n", "TABLE\nxs1_1 1\n", "@NUM_OBJECTS is"),
        ("TABLE\n", "TABLE\nxs4_33 0\n", "xs4_33 is listed twice"),
        ("TABLE\n", "TABLE\n<b> 0\n", "is not an object's code"),
        ("@RULE b3s23", "@RULE b9s23", "line 4"),
        ("@RULE b3s23\n", "", "no @RULE line"),
        ("@SYMMETRY C1", "@SYMMETRY G1", "'G1' is not a symmetry"),
        ("@END", &format!("@END\n{STORED}"), "a second haul starts here"),
    ] {
        let error = read(&STORED.replace(old, new)).unwrap_err().to_string();
        assert!(error.contains(cause), "{new}: {error}");
    }
}

#[test]
fn a_haul_of_apgsearch_has_the_soups_from_zero() {
    let theirs = "ok a1b2 c3\n@VERSION v5.43-ll2.5.6\n@MD5 0\n@ROOT k_abc\n@RULE b3s23\n@SYMMETRY C1\n@NUM_SOUPS 100\n\
                  @NUM_OBJECTS 7\n\n@CENSUS TABLE\nxs4_33 5\nxp2_7 2\n\n@SAMPLE_SOUPIDS\nxs4_33 9 3\nxp2_7 4\n";
    let haul = read(theirs).unwrap();
    assert_eq!(haul.missing("k_abc", 50..200), vec![100..200]);
    assert_eq!(haul.sightings("xs4_33").unwrap().samples[0].to_string(), "k_abc3");
    assert!(read(&theirs[..theirs.find("xp2_7").unwrap()]).is_err());
}

#[test]
fn hauls_that_overlap_or_differ_are_not_added() {
    let before = haul(&search("B3/S23", "C1", "run"), 10..16);
    for (rule, symmetry, prefix, soups, cause) in [
        ("B3/S23", "C1", "run", 15..17, Some("run15 would be counted twice")),
        ("B3/S23", "C1", "run1", 5..7, Some("run15 would be counted twice")),
        ("B36/S23", "C1", "run", 0..1, Some("its rule is B36/S23, not B3/S23")),
        ("B3/S23", "iC1", "run", 0..1, Some("its symmetry is iC1, not C1")),
        ("B3/S23", "C1", "run", 16..17, None),
        ("B3/S23", "C1", "run1", 6..12, None),
        ("B3/S23", "C1", "run0", 10..11, None),
    ] {
        let other = haul(&search(rule, symmetry, prefix), soups);
        let mut sum = before.clone();
        let outcome = sum.add(&other);
        assert_eq!(outcome.is_ok(), other.clone().add(&before).is_ok());
        match cause {
            Some(cause) => assert!(outcome.unwrap_err().to_string().contains(cause) && sum == before, "{cause}"),
            None => assert_eq!(sum.soups(), before.soups() + other.soups()),
        }
    }
}
