//! `run`, the listings, and what every command shares: PATTERN arguments, messages and exit status.

#[cfg(target_os = "linux")]
mod faults;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(target_os = "linux")]
mod outputs;
#[cfg(target_os = "linux")]
mod signals;
mod states;

use std::fs;

use assert_cmd::Command;
use serde_json::json;

use crate::support::{json, lifescope};

/// Standard output and standard error of a command that ends with `status`.
#[track_caller]
fn outputs(command: &mut Command, status: i32) -> (String, String) {
    let output = command.assert().code(status).get_output().clone();
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

/// The one line with which a command fails.
#[track_caller]
fn failure(command: &mut Command) -> String {
    let (result, message) = outputs(command, 1);
    assert!(result.is_empty() && message.starts_with("error: ") && message.lines().count() == 1, "{result}{message}");
    message
}

#[test]
fn the_json_report_has_the_promised_fields() {
    let mut report = json(&["run", "xq4_456", "--gens", "4", "--engine", "tiles"]);
    for field in ["load_seconds", "step_seconds"] {
        assert!(report.as_object_mut().unwrap().remove(field).unwrap().as_f64().unwrap() >= 0.0);
    }
    let bounds = json!({"left": "1", "top": "1", "width": "3", "height": "3"});
    assert_eq!(
        report,
        json!({"engine": "tiles", "rule": "B3/S23", "generation": "4", "population": "5", "states": {"1": "5"},
            "bounds": bounds})
    );
    let report = json(&["run", "diehard", "--gens", "1.3e2"]);
    assert_eq!(
        [&report["engine"], &report["population"], &report["bounds"]],
        [&json!("auto"), &json!("0"), &json!(null)]
    );
}

#[test]
fn the_plain_report_is_for_people() {
    let (report, messages) = outputs(lifescope().args(["run", "r-pentomino", "--gens", "1103"]), 0);
    assert!(report.contains("generation  1,103\npopulation  116\nbounds      501 x 525"), "{report}");
    assert_eq!(messages, "");
}

#[test]
fn a_run_carries_on_from_a_saved_generation() {
    let scratch = tempfile::tempdir().unwrap();
    let whole = json(&["run", "acorn", "--gens", "201"]);
    for name in ["a.rle", "a.mc", "a.rle.gz", "a.mc.gz"] {
        let path = scratch.path().join(name).display().to_string();
        json(&["run", "acorn", "--gens", "100", "-o", &path]);
        assert_eq!(fs::read(&path).unwrap().starts_with(b"\x1f\x8b"), name.ends_with(".gz"));
        let resumed = json(&["run", &path, "--gens", "101"]);
        for field in ["generation", "population", "bounds"] {
            assert_eq!(resumed[field], whole[field]);
        }
    }
}

#[test]
fn patterns_pass_through_pipes() {
    let (rle, _) = outputs(lifescope().args(["run", "-", "--gens", "1", "-o", "-"]).write_stdin("OOO"), 0);
    assert_eq!(rle, "#CXRLE Pos=1,-1 Gen=1\nx = 1, y = 3, rule = B3/S23\no$o$o!\n");
    assert!(failure(lifescope().args(["run", "-"]).write_stdin("o$\n?")).contains("standard input: line 2"));
}

#[test]
fn a_soup_follows_its_seed_and_fills_a_grid_of_its_size() {
    let soup = |name| outputs(lifescope().args(["run", name, "-o", "-"]), 0).0;
    assert_eq!(soup("soup:9x2"), soup("soup:9x2:1"));
    assert_ne!(soup("soup:9x2:1").lines().last(), soup("soup:9x2:2").lines().last());
    let report = json(&["run", "soup:65x40", "--rule", "Life:T65,40"]);
    assert_eq!(report["bounds"], json!({"left": "-32", "top": "-20", "width": "65", "height": "40"}));
    assert!(failure(lifescope().args(["run", "soup:66x40", "--rule", "Life:T65,40"])).contains("does not fit"));
    assert!(failure(lifescope().args(["run", "soup:64"])).contains("soup:64x64"));
}

#[test]
fn a_file_wins_over_a_built_in_name_and_a_folder_does_not() {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("glider"), "OO").unwrap();
    fs::create_dir(scratch.path().join("acorn")).unwrap();
    for (name, population) in [("glider", "population  2\n"), ("acorn", "population  7\n")] {
        assert!(outputs(lifescope().current_dir(&scratch).args(["run", name]), 0).0.contains(population));
    }
}

#[test]
fn a_missing_pattern_gets_a_hint() {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("mine.rle"), "o!").unwrap();
    for (name, hint) in [
        ("mine", "did you mean mine.rle?"),
        ("spacefiler", "did you mean the built-in pattern spacefiller?"),
        ("nothing/like/this.rle", "`lifescope patterns`"),
        (".", "a folder"),
    ] {
        let message = failure(lifescope().current_dir(&scratch).args(["run", name]));
        assert!(message.contains(name) && message.contains(hint), "{message}");
    }
}

#[test]
fn the_output_is_checked_before_a_long_run() {
    let scratch = tempfile::tempdir().unwrap();
    fs::create_dir(scratch.path().join("folder.rle")).unwrap();
    for (output, cause) in [("absent/a.rle", "cannot write"), ("folder.rle", "folder")] {
        let endless = ["run", "gosper-gun", "--engine", "hash-map", "--gens", "1e18", "-o", output];
        assert!(failure(lifescope().current_dir(&scratch).args(endless)).contains(cause));
    }
    assert_eq!(fs::read_dir(&scratch).unwrap().count(), 1);
}

#[test]
fn warnings_go_to_standard_error() {
    let scratch = tempfile::tempdir().unwrap();
    for output in ["a.cells", "a.lif"] {
        let arguments = ["run", "glider", "--rule", "HighLife", "-o", output];
        let (_, warning) = outputs(lifescope().current_dir(&scratch).args(arguments), 0);
        assert!(warning.starts_with("warning: ") && warning.contains("no place for the rule B36/S23"), "{warning}");
    }
    let arguments = ["run", "glider", "--gens", "100", "--engine", "single-array", "--board", "10x10", "--json"];
    let (report, warning) = outputs(lifescope().args(arguments), 0);
    let generation = serde_json::from_str::<serde_json::Value>(&report).unwrap()["clipped_at"].take();
    assert!(warning.contains(&format!("from generation {} the result differs", generation.as_str().unwrap())));
}

#[test]
fn control_characters_in_a_file_never_reach_the_terminal() {
    for text in ["x = 1, y = 1, rule = \x1b]0;owned\x07\no!", "0 0\n\x1b[2J", "#N \x1b[2J\n#C \u{9b}2J\no!"] {
        let output = lifescope().args(["run", "-", "-o", "-"]).write_stdin(text).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!said.is_empty() && !said.contains(|c: char| c.is_control() && c != '\n'), "{said:?}");
    }
}

#[test]
fn a_run_can_stop_when_the_pattern_settles() {
    let report = json(&["run", "r-pentomino", "--stop-when-settled"]);
    assert_eq!([&report["generation"], &report["settled"]], [&json!("1103"), &json!(true)]);
    let report = json(&["run", "r-pentomino", "--stop-when-settled", "--gens", "50"]);
    assert_eq!([&report["generation"], &report["settled"]], [&json!("50"), &json!(false)]);
}

#[test]
fn running_out_of_memory_leaves_a_whole_generation_that_is_reported_and_saved() {
    let scratch = tempfile::tempdir().unwrap();
    let arguments = ["run", "spacefiller", "--gens", "1e9", "--engine", "hash-map", "--memory", "1MiB", "-o", "a.rle"];
    let (report, messages) = outputs(lifescope().current_dir(&scratch).args(arguments).arg("--json"), 1);
    assert!(messages.contains("error: stopped at generation") && messages.contains("--memory"), "{messages}");
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    let expected = json(&["run", "spacefiller", "--gens", report["generation"].as_str().unwrap()]);
    let saved = json(&["run", scratch.path().join("a.rle").to_str().unwrap()]);
    for field in ["generation", "population", "bounds"] {
        assert_eq!([&report[field], &saved[field]], [&expected[field]; 2]);
    }
}

#[test]
fn wrong_usage_has_status_2() {
    for (arguments, cause) in [
        (&["run"][..], "<PATTERN>"),
        (&["run", "glider", "--gens", "many"], "whole number"),
        (&["run", "glider", "--engine", "fastest"], "hashlife"),
        (&["run", "glider", "--rule", "B9/S"], "neighbour count 9"),
        (&["run", "glider", "--memory", "lots"], "512MiB"),
        (&["run", "glider", "--threads", "0"], "--threads"),
        (&["run", "glider", "--json", "-o", "-"], "standard output"),
    ] {
        let (_, message) = outputs(lifescope().args(arguments), 2);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn listings_have_one_a_line_with_the_name_first() {
    for (command, expected) in [("engines", ["cell-list", "auto"]), ("patterns", ["glider", "blinker-grid"])] {
        let (listing, _) = outputs(lifescope().arg(command), 0);
        let names: Vec<_> = listing.lines().map(|line| line.split_once("  ").unwrap().0).collect();
        assert!(expected.iter().all(|name| names.contains(name)), "{names:?}");
    }
}

#[test]
fn completions_know_the_flags_and_the_engines() {
    for shell in ["bash", "zsh", "fish"] {
        let (script, _) = outputs(lifescope().args(["completions", shell]), 0);
        assert!(script.contains("stop-when-settled") && script.contains("neighbor-tracking"), "{shell}");
    }
}

#[test]
fn a_result_that_outgrows_its_format_is_kept_as_macrocell() {
    let scratch = tempfile::tempdir().unwrap();
    let arguments = ["run", "spacefiller", "--gens", "2^20", "--engine", "hashlife", "-o", "a.rle"];
    let (_, messages) = outputs(lifescope().current_dir(&scratch).args(arguments), 1);
    assert!(messages.contains("saved generation 1,048,576 as a.rle.mc"), "{messages}");
    assert_eq!(json(&["run", scratch.path().join("a.rle.mc").to_str().unwrap()])["generation"], "1048576");
}

#[test]
fn misplaced_words_and_outputs_are_explained() {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("a.rle"), "3o!").unwrap();
    for (arguments, status, cause) in [
        ("indentify glider", 2, "must be the first argument"),
        ("--engine tiles run glider", 2, "must be the first argument"),
        ("run glider -o a.txt", 2, ".rle, .mc"),
        ("bench a.rle --gens 1 --csv ./a.rle", 1, "the pattern itself"),
    ] {
        let (_, messages) = outputs(lifescope().current_dir(&scratch).args(arguments.split(' ')), status);
        assert!(messages.contains(cause), "{arguments}: {messages}");
    }
    assert_eq!(fs::read(scratch.path().join("a.rle")).unwrap(), b"3o!");
}
