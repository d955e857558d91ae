//! Zip archives.

use std::fs;
use std::path::Path;

use super::*;
use crate::base::error::{ErrorKind, Result};
use crate::base::limits;
use crate::format::{choice_in, read_file};
use crate::platform::control::Control;

const SHIP: &str = "x = 2, y = 1, rule = Drift\nAB!";

fn read_bytes(archive: &[u8]) -> Result<Loaded> {
    read(archive, &ReadOptions::default())
}

fn open(path: &Path) -> Result<Loaded> {
    read_file(path, &ReadOptions::default())
}

/// Changes the size that the archive's directory gives for its last file.
fn with_claimed_size(mut archive: Vec<u8>, size: u32) -> Vec<u8> {
    let record = memchr::memmem::rfind(&archive, b"PK\x01\x02").unwrap();
    archive[record + 24..][..4].copy_from_slice(&size.to_le_bytes());
    archive
}

#[test]
fn the_only_pattern_opens_with_its_rule_from_any_folder() {
    let rule = DRIFT.replace('\n', "\r");
    let clutter = [("__MACOSX/ship.rle", "?"), ("a/.hidden.rle", "?"), ("../up.rle", "?"), ("go.lua", "?")];
    for name in ["demo/Ship.RLE", "demo\\ship.txt"] {
        let archive = zip_of(&[&clutter[..], &[(name, SHIP), ("rules/Drift.rule", &rule), ("README", "Hi.")]].concat());
        let Loaded { pattern, dropped, .. } = read_bytes(&archive).unwrap();
        assert_eq!((pattern.cells, pattern.rule.states()), (picture("AB"), 3));
        assert!(dropped.unwrap().contains("zip"));
    }
}

#[test]
fn one_of_several_patterns_is_chosen_by_its_path() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("misnamed.rle");
    let wider = DRIFT.replace("n_states:3", "n_states:5");
    let files = [("b/ship.rle", SHIP), ("/a/ship.rle", SHIP), ("a/Drift.rule", DRIFT), ("b/Drift.rule", &wider)];
    fs::write(&path, zip_of(&files)).unwrap();
    assert!(open(&path).unwrap_err().to_string().contains("holds 2 patterns"));

    let choice = choice_in(&path, &Control::default()).unwrap();
    assert_eq!(choice.names, ["a/ship.rle", "b/ship.rle"]);
    let states = choice.names.iter().map(|name| open(&choice.path_of(name)).unwrap().pattern.rule.states());
    assert_eq!(Vec::from_iter(states), [3, 5]);
    assert!(open(&path.join("c.rle")).unwrap_err().to_string().contains("no such file"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

    fs::write(&path, "o!").unwrap();
    assert!(open(&path.join("a.rle")).unwrap_err().to_string().contains("no zip archive"));
}

#[test]
fn an_archive_that_gives_no_pattern_says_why() {
    let whole = zip_of(&[("a.rle", &"3o$".repeat(1000))]);
    for (archive, cause) in [
        (zip_of(&[("make.lua", "x = 1, y = 1")]), "only scripts"),
        (zip_of(&[("Drift.rule", DRIFT)]), "only rules"),
        (zip_of(&[]), "holds no pattern"),
        (zip_of(&[("in/a.rle", "x = 1, y = 1\n?!")]), "in/a.rle: line 2"),
        (zip_of(&[("a.rle", "PK\x03\x04")]), "inside another"),
        (whole[..whole.len() - 30].to_vec(), "damaged"),
        (with_claimed_size(whole, 100), "damaged"),
    ] {
        let error = read_bytes(&archive).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_archive_past_a_limit_is_refused_before_it_is_expanded() {
    let names: Vec<String> = (0..=limits::ZIP_ENTRIES).map(|number| number.to_string()).collect();
    let crowd: Vec<(&str, &str)> = names.iter().map(|name| (name.as_str(), "")).collect();
    for (archive, limit) in [
        (with_claimed_size(zip_of(&[("a.rle", "o!"), ("padding", "0")]), 1 << 30), "512 MiB when expanded"),
        (with_claimed_size(zip_of(&[("a.rle", "o!"), ("A.rule", "0")]), 1 << 26), "32 MiB"),
        (zip_of(&crowd), "20,000 entries"),
    ] {
        let error = read_bytes(&archive).unwrap_err();
        assert!(error.kind() == ErrorKind::Limit && error.to_string().contains(limit), "{error}");
    }
}
