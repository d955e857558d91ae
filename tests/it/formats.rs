//! The files in `tests/cases` and `tests/reported`, each held to its line of `expected.tsv`,
//! where `-` is a value that is not checked.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use lifescope::{Pattern, Universe};

use crate::support::lifescope;

type Case = BTreeMap<String, String>;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")
}

fn cases() -> Vec<Case> {
    cases_in(&folder())
}

fn cases_in(folder: &Path) -> Vec<Case> {
    let mut table = csv::ReaderBuilder::new().delimiter(b'\t').from_path(folder.join("expected.tsv")).unwrap();
    table.deserialize().map(Result::unwrap).collect()
}

fn readable_cases() -> Vec<(Case, Pattern)> {
    let mut readable = Vec::new();
    for case in cases().into_iter().filter(|case| case["outcome"] == "ok") {
        let loaded = Pattern::open(folder().join(&case["file"])).unwrap();
        assert_eq!(loaded.warnings, [""; 0]);
        readable.push((case, loaded.pattern));
    }
    readable
}

#[track_caller]
fn check(case: &Case, pattern: &Pattern) {
    let [left, top, width, height] =
        pattern.bounds().map(|rect| [rect.left, rect.top, rect.width, rect.height]).unwrap_or_default();
    for (column, actual) in [
        ("left", left.to_string()),
        ("top", top.to_string()),
        ("width", width.to_string()),
        ("height", height.to_string()),
        ("population", pattern.population().to_string()),
        ("generation", pattern.generation().to_string()),
        ("rule", pattern.rule().to_string()),
    ] {
        assert!(case[column] == actual || case[column] == "-", "{column} is {actual} in {case:?}");
    }
}

#[track_caller]
fn check_evolution(case: &Case, pattern: &Pattern) {
    let mut universe = Universe::new(pattern).unwrap();
    universe.advance(100u32).unwrap();
    assert_eq!(universe.population().unwrap().to_string(), case["population_after_100"], "{case:?}");
}

#[test]
fn every_file_has_its_line() {
    let names = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let files: BTreeSet<_> = names.filter(|name| name != "expected.tsv" && !name.starts_with('.')).collect();
    assert_eq!(files, cases().into_iter().map(|case| case["file"].clone()).collect());
}

#[test]
fn good_files_give_their_cells_and_evolve_as_they_should() {
    for (case, pattern) in readable_cases() {
        check(&case, &pattern);
        check_evolution(&case, &pattern);
    }
}

#[test]
fn files_as_people_have_them_give_their_cells() {
    let reported = folder().with_file_name("reported");
    for case in cases_in(&reported) {
        let pattern = Pattern::open(reported.join(&case["file"])).unwrap().pattern;
        check(&case, &pattern);
        check_evolution(&case, &pattern);
    }
}

#[test]
fn a_catagolue_address_is_a_pattern_argument() {
    for argument in ["xq4_153/b36s23", "https://catagolue.example/object/xq4_153/b36s23"] {
        let output = lifescope().args(["run", argument, "--json"]).output().unwrap();
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!([&report["rule"], &report["population"]], ["B36/S23", "5"]);
    }
}

#[test]
fn good_files_survive_being_saved() {
    let scratch = tempfile::tempdir().unwrap();
    for (case, pattern) in readable_cases() {
        let name = if pattern.population().bits() > 32 { "copy.mc.gz" } else { "copy.RLE.gz" };
        for path in [name, "copy.mc"].map(|name| scratch.path().join(name)) {
            let warnings = pattern.save(&path).unwrap();
            let has_rule_to_warn_of = ["B0", "MAP", "R"].iter().any(|start| case["rule"].starts_with(start));
            assert!(warnings.is_empty() || has_rule_to_warn_of, "{warnings:?}");
            check(&case, &Pattern::open(&path).unwrap().pattern);
        }
    }
}

#[test]
fn bad_files_are_refused_with_their_name_and_cause() {
    for case in cases().into_iter().filter(|case| case["outcome"] == "error") {
        let message = Pattern::open(folder().join(&case["file"])).unwrap_err().to_string();
        assert!(message.contains(&format!("{}: {}", case["file"], case["message"])), "{message} in {case:?}");
    }
}
