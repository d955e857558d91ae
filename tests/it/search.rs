//! `search`, `merge` and `seed:` patterns.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{json, lifescope};

type Counts = BTreeMap<String, i64>;

fn words(text: &str) -> Vec<&str> {
    text.split(' ').collect()
}

fn census(report: &Value) -> Counts {
    serde_json::from_value(report["census"].clone()).unwrap()
}

fn recorded(name: &str) -> Counts {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/soups").join(name)).unwrap();
    let row = |line: &str| line.split_once('\t').map(|(code, count)| (code.to_owned(), count.parse().unwrap()));
    text.lines().filter_map(row).collect()
}

/// Standard output and standard error of a command that runs in `folder` and ends with `status`.
#[track_caller]
fn run_in(folder: &Path, arguments: &str, status: i32) -> (String, String) {
    let ended = lifescope().current_dir(folder).args(words(arguments)).assert().code(status).get_output().clone();
    (String::from_utf8(ended.stdout).unwrap(), String::from_utf8(ended.stderr).unwrap())
}

#[test]
fn the_census_of_fifty_thousand_soups_is_the_exact_one() {
    let report = json(&words("search --soups 50000 --prefix lifescope_a"));
    assert_eq!(census(&report), recorded("exact_b3s23_C1_lifescope_a_50000.tsv"));
}

#[test]
fn where_apgsearch_miscounts_no_soup_the_census_is_the_same() {
    let report = json(&words("search --soups 20000 --prefix lifescope_a --symmetry D8_1"));
    assert_eq!(census(&report), recorded("b3s23_D8_1_lifescope_a_20000.tsv"));
}

#[test]
fn the_report_has_the_promised_fields_and_its_seeds_open() {
    let mut report =
        json(&words("search --soups 1 --first 17 --symmetry d8_1 --prefix lifescope_a --rule LifeHistory"));
    let identified = json(&["identify", "seed:D8_1:lifescope_a17"]);
    assert_eq!(census(&report), census(&identified));
    let fields = report.as_object_mut().unwrap();
    assert!(fields.remove("seconds").unwrap().as_f64().unwrap() > 0.0);
    let samples = fields.remove("samples").unwrap();
    assert!(census(&identified).keys().all(|code| samples[code] == json!(["lifescope_a17"])));
    fields.remove("census");
    let objects: i64 = census(&identified).values().sum();
    let expected = json!({"rule": "B3/S23", "symmetry": "D8_1", "soups": 1, "objects": objects, "unfinished": {},
        "prefix": "lifescope_a", "first": 17});
    assert_eq!(report, expected);
}

#[test]
fn finds_are_announced_and_named_and_explosions_are_listed() {
    let (table, messages) = run_in(Path::new("."), "search --soups 20 --prefix lifescope_a --rule b3s2-i34q", 0);
    assert!(messages.contains("found c/5 orthogonal spaceship (xq5_27) in seed:C1:lifescope_a"), "{messages}");
    assert!(table.contains("4-cell still life") && table.contains("soups     20\n"), "{table}");

    let (table, _) = run_in(Path::new("."), "search --soups 2 --prefix boom --rule B2/S", 0);
    assert!(
        table.contains("2 soups grew too large or chaotic to follow:\n  seed:C1:boom0\n  seed:C1:boom1"),
        "{table}"
    );
}

#[test]
fn what_cannot_be_searched_is_refused_with_the_cause() {
    for (arguments, status, cause) in [
        ("run xq1_03_3", 1, "give its Generations rule"),
        ("run xq1_3_3 --rule /2/3", 1, "a state that /2/3 lacks"),
        ("search --soups 1 --rule WireWorld", 1, "only two-state rules"),
        ("search --soups 1 --rule B3/S23:T20,20", 1, "unbounded plane"),
        ("search --soups 1 --symmetry D3", 2, "'D3' is not a symmetry"),
        ("search --soups 1 --prefix a\tb", 2, "is not a prefix"),
        ("search --soups 2^53 --first 1", 2, "below 2^53"),
        ("search --soups 1 -o - --json", 2, "both need standard output"),
        ("run seed:C1", 1, "needs a symmetry and a seed"),
        ("merge Cargo.toml", 1, "Cargo.toml: this is not a haul"),
    ] {
        let (_, message) = run_in(Path::new(env!("CARGO_MANIFEST_DIR")), arguments, status);
        assert!(message.contains(cause), "{arguments}: {message}");
    }
}

#[test]
fn merged_ranges_are_the_whole_search() {
    let scratch = tempfile::tempdir().unwrap();
    let run = |arguments: &str, status| run_in(scratch.path(), arguments, status);
    let contents = |name: &str| fs::read_to_string(scratch.path().join(name)).unwrap();
    run("search --prefix m --soups 60 -o a", 0);
    run("search --prefix m --first 60 --soups 40 -o b", 0);
    run("search --prefix m --first 99 --soups 5 -o c", 0);
    let (whole, _) = run("search --prefix m --soups 100 -o -", 0);
    for _ in 0..2 {
        run("merge b a -o sum", 0);
        assert_eq!(contents("sum"), whole);
    }

    assert!(run("merge a b c", 1).1.contains("cannot add c to b: the soups overlap: m99"));
    assert!(run("merge a c -o sum", 1).1.contains("would be lost"));
    for (other, cause) in [
        ("--soups 100 --rule B36/S23", "its rule is B3/S23"),
        ("--soups 100 --symmetry C2_1", "its symmetry is C1"),
        ("--soups 100 --prefix n", "it has the prefix m"),
        ("--soups 50", "it has soups 0 to 99"),
    ] {
        assert!(run(&format!("search {other} -o sum"), 1).1.contains(cause), "{other}");
    }
    assert_eq!(contents("sum"), whole);

    // A longer search carries on from a shorter one.
    run("search --soups 100 -o a", 0);
    assert_eq!(contents("a"), whole);
    fs::write(scratch.path().join("notes"), "mine").unwrap();
    assert!(run("search --soups 1 -o notes", 1).1.contains("left as it is"));
    assert_eq!(contents("notes"), "mine");
    let newer = whole.replace("@FORMAT 1", "@FORMAT 2");
    fs::write(scratch.path().join("newer"), &newer).unwrap();
    assert!(run("merge a -o newer", 1).1.contains("needs a newer Lifescope; it was left as it is"));
    assert_eq!(contents("newer"), newer);
}

#[test]
#[cfg(target_os = "linux")]
fn a_search_that_is_stopped_in_any_way_carries_on_to_the_same_haul() {
    use std::process::Stdio;
    use std::time::{Duration, Instant};

    use crate::support::{lifescope_with_default_signals, send_signal};

    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("haul");
    let field = |key: &str| {
        let text = fs::read_to_string(&path).unwrap_or_default();
        text.lines().find_map(|line| line.strip_prefix(key).map(str::to_owned))
    };
    let saved_soups = || field("@NUM_SOUPS ").map_or(0, |soups| soups.parse::<u64>().unwrap());
    for signal in ["INT", "KILL", "TERM"] {
        let before = saved_soups();
        let mut command = lifescope_with_default_signals(&[]);
        command.current_dir(&scratch).args(words("search --soups 1e12 --threads 2 -o haul"));
        let child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let deadline = Instant::now() + Duration::from_secs(120);
        while saved_soups() == before && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
        }
        send_signal(signal, &child);
        let ended = child.wait_with_output().unwrap();
        let messages = String::from_utf8(ended.stderr).unwrap();
        assert!(saved_soups() > before, "{messages}");
        assert!(signal == "KILL" || (ended.status.code() == Some(1) && messages.contains("carries on from haul")));
    }

    let last: u64 = field("@SOUPS ").unwrap().rsplit('-').next().unwrap().parse().unwrap();
    run_in(scratch.path(), &format!("search --soups {} -o haul", last + 10), 0);
    let unbroken = format!("search --soups {} --prefix {} -o -", last + 10, field("@ROOT ").unwrap());
    assert_eq!(fs::read_to_string(&path).unwrap(), run_in(scratch.path(), &unbroken, 0).0);
}
