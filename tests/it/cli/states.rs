//! `--keep-states`, `--rules`, zip archives and the `states` of a report.

use std::fs;
use std::io::Write;
use std::path::Path;

use lifescope::{Pattern, PatternReader};
use serde_json::json;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::outputs;
use crate::support::{json, lifescope};

const DRIFT: &str = include_str!("../../rules/Drift.rule");
const MARKED: &str = "x = 3, y = 2, rule = LifeHistory\nCAA$D!\n";
const SHIP: &str = "x = 2, y = 1, rule = Drift\nAB!\n";

fn store(folder: &Path, name: &str, text: &str) -> String {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    path.display().to_string()
}

#[test]
fn history_is_reduced_unless_its_states_are_kept() {
    let scratch = tempfile::tempdir().unwrap();
    let path = store(scratch.path(), "marked.rle", MARKED);
    let fields = |arguments: &[&str]| {
        let report = json(&[&["run", &path], arguments].concat());
        json!([report["rule"], report["population"], report["states"]])
    };
    assert_eq!(fields(&[]), json!(["B3/S23", "3", {"1": "3"}]));
    assert_eq!(fields(&["--rule", "B36/S23History"]), json!(["B36/S23", "3", {"1": "3"}]));
    assert_eq!(fields(&["--keep-states"]), json!(["LifeHistory", "3", {"1": "2", "3": "1", "4": "1"}]));
    assert_eq!(json(&["identify", &path])["rule"], "B3/S23");
    let (report, _) = outputs(lifescope().args(["run", &path, "--keep-states"]), 0);
    assert!(report.contains("population  3\nstates      1: 2; 3: 1; 4: 1\n"), "{report}");
    assert_eq!(json(&["run", "diehard", "--gens", "130"])["states"], json!({}));
}

#[test]
fn states_are_never_lost_by_saving_over_the_file_that_has_them() {
    let scratch = tempfile::tempdir().unwrap();
    for (name, flag) in [("a.rle", "--json"), ("b.lif", "--keep-states"), ("c.rle", "--rule=/2/3")] {
        let path = store(scratch.path(), name, MARKED);
        let (_, messages) = outputs(lifescope().args(["run", &path, "-o", &path, flag]), 1);
        assert!(messages.contains("was kept as it is"), "{messages}");
        assert_eq!(fs::read_to_string(&path).unwrap(), MARKED);
    }
    let path = store(scratch.path(), "d.rle", MARKED);
    json(&["run", &path, "--keep-states", "--gens", "1", "-o", &path]);
    assert!(fs::read_to_string(&path).unwrap().contains("rule = LifeHistory"));
}

#[test]
fn rules_are_sought_in_the_given_folders_and_then_beside_the_pattern() {
    let scratch = tempfile::tempdir().unwrap();
    let ship = store(scratch.path(), "patterns/ship.rle", SHIP);
    let (_, message) = outputs(lifescope().args(["run", &ship]), 1);
    assert!(message.contains("Drift.rule") && message.contains("patterns"), "{message}");

    store(scratch.path(), "patterns/Drift.rule", DRIFT);
    store(scratch.path(), "west/Drift.rule", &DRIFT.replace("w,w", "w,e"));
    let [top, west] = ["", "west"].map(|name| scratch.path().join(name).display().to_string());
    let left = |arguments: &[&str]| json(&[&["run", "--gens", "5"], arguments].concat())["bounds"]["left"].clone();
    assert_eq!(left(&[&ship]), "5");
    assert_eq!(left(&[&ship, "--rules", &top, "--rules", &west]), "-5");
    assert_eq!(left(&["block", "--rule", "Drift", "--rules", &west]), "-5");

    assert_eq!(Pattern::open(&ship).unwrap().pattern.state(1, 0), 2);
    let reader = PatternReader::default().with_rule_folder(&west);
    assert_eq!(reader.read(SHIP.as_bytes()).unwrap().pattern.rule(), &reader.rule("Drift").unwrap());
}

#[test]
fn a_bad_rule_or_folder_is_wrong_usage() {
    let scratch = tempfile::tempdir().unwrap();
    let ship = store(scratch.path(), "ship.rle", &format!("{SHIP}{DRIFT}"));
    assert_eq!(json(&["run", &ship, "--rule", "Drift:T9,9"])["rule"], "Drift:T9,9");
    for (flag, value) in [("--rule", "B9"), ("--rule", "Draft"), ("--rules", "no-such-folder")] {
        let (_, message) = outputs(lifescope().args(["run", &ship, flag, value]), 2);
        assert!(message.starts_with(&format!("error: invalid value '{value}' for '{flag} <")), "{message}");
    }
}

#[test]
fn a_zips_patterns_are_listed_and_it_is_never_written_over() {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("zipped.rle");
    let mut archive = ZipWriter::new(fs::File::create(&path).unwrap());
    for (name, text) in [("one.rle", SHIP), ("two.rle", "3o!"), ("Drift.rule", DRIFT)] {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap();
    let original = fs::read(&path).unwrap();

    let (_, messages) = outputs(lifescope().arg("run").arg(&path), 1);
    let listed: Vec<&str> = messages.lines().filter(|line| !line.starts_with("error: ")).collect();
    assert_eq!(listed, ["one.rle", "two.rle"].map(|name| path.join(name).display().to_string()));
    let (printed, _) = outputs(lifescope().args(["run", listed[0], "-o", "-"]), 0);
    assert_eq!(printed, format!("{SHIP}{DRIFT}"));
    outputs(lifescope().args(["run", listed[0], "-o"]).arg(&path), 1);
    assert_eq!(fs::read(&path).unwrap(), original);
}

#[test]
fn a_chosen_history_rule_gives_the_live_cells_of_a_file_that_names_no_rule() {
    let output = lifescope().args(["run", "-", "--rule", "LifeHistory", "-o", "-"]).write_stdin(".A$2.C$3AB!").output();
    assert!(String::from_utf8(output.unwrap().stdout).unwrap().ends_with("rule = B3/S23\nbo$2bo$3o!\n"));
}
