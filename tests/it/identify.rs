//! `lifescope identify`, against published facts.

use serde_json::json;

use crate::support::{json, lifescope};

fn text(arguments: &[&str]) -> String {
    String::from_utf8(lifescope().args(arguments).assert().success().get_output().stdout.clone()).unwrap()
}

#[test]
fn each_kind_has_its_fields() {
    for (pattern, expected) in [
        ("block", json!({"kind": "still-life", "period": 1, "dx": 0, "dy": 0, "apgcode": "xs4_33", "name": "block"})),
        ("pulsar", json!({"kind": "oscillator", "period": 3})),
        ("pentadecathlon", json!({"kind": "oscillator", "period": 15, "apgcode": "xp15_4r4z4r4"})),
        ("glider", json!({"kind": "spaceship", "period": 4, "dx": 1, "dy": 1, "apgcode": "xq4_153"})),
        ("xq4_6frc", json!({"velocity": "c/2 orthogonal", "apgcode": "xq4_6frc", "name": "lightweight spaceship"})),
        ("copperhead", json!({"kind": "spaceship", "period": 10, "velocity": "c/10 orthogonal"})),
        ("sir-robin", json!({"kind": "spaceship", "period": 6, "velocity": "(2,1)c/6"})),
        ("diehard", json!({"kind": "dies", "lifespan": 130})),
        ("r-pentomino", json!({"kind": "settles", "lifespan": 1103})),
        ("lidka", json!({"kind": "settles", "lifespan": 29055})),
    ] {
        let report = json(&["identify", pattern]);
        for (field, value) in expected.as_object().unwrap() {
            assert_eq!(&report[field], value, "{pattern}: {report}");
        }
    }
}

#[test]
fn growth_is_unknown_with_a_reason_and_a_description() {
    for (pattern, growth) in [
        ("gosper-gun", json!({"kind": "gun", "period": 30, "dx": 0, "dy": 0, "emits": {"xq4_153": 1}})),
        ("blinker-puffer", json!({"kind": "puffer", "period": 8, "dx": -4, "dy": 0, "emits": {"xp2_7": 1}})),
        ("space-rake", json!({"kind": "rake", "period": 20, "dx": 10, "dy": 0, "emits": {"xq4_153": 1}})),
        ("tubstretcher", json!(null)),
    ] {
        let report = json(&["identify", pattern]);
        assert_eq!([&report["kind"], &report["reason"]], ["unknown", "growth"], "{pattern}");
        assert_eq!(report["growth"], growth, "{pattern}");
        assert!(report["generations"].as_u64().unwrap() > 0, "{pattern}");
    }
}

#[test]
fn oscillators_and_spaceships_have_heat_and_a_range_of_populations() {
    let fields = |pattern| {
        let report = json(&["identify", pattern]);
        json!(["heat", "min_population", "max_population", "rotor", "stator", "cell_periods"].map(|name| &report[name]))
    };
    assert_eq!(fields("blinker"), json!([4.0, "3", "3", "4", "1", {"1": "1", "2": "4"}]));
    assert_eq!(fields("lwss"), json!([11.0, "9", "12", null, null, null]));
    assert_eq!(json(&["identify", "block"]).get("heat"), None);
}

#[test]
fn the_census_maps_codes_to_counts() {
    let census = json!({
        "xp2_7": 41, "xs4_33": 34, "xs6_696": 30, "xq4_153": 13, "xs5_253": 8,
        "xs7_2596": 5, "xs6_356": 3, "xs6_25a4": 2, "xs8_6996": 2, "xs8_69ic": 1,
    });
    let expected = json!({"kind": "settles", "lifespan": 5206, "census": census, "rule": "B3/S23"});
    assert_eq!(json(&["identify", "acorn"]), expected);
}

#[test]
fn at_its_limit_it_says_how_far_it_looked() {
    let expected = json!({"kind": "unknown", "generations": 2000, "reason": "max-gens", "rule": "B3/S23"});
    assert_eq!(json(&["identify", "acorn", "--max-gens", "2e3"]), expected);
    assert_eq!(text(&["identify", "acorn", "--max-gens", "5000"]), "Unknown: not seen to settle by generation 5,000\n");
    assert_eq!(json(&["identify", "acorn", "--max-gens", "2^100"])["lifespan"], 5206);
    lifescope().args(["identify", "acorn", "--max-gens", "soon"]).assert().code(2);
}

#[test]
fn the_report_reads_as_text() {
    assert_eq!(
        text(&["identify", "glider"]),
        "A spaceship of period 4, moving at c/4 diagonal\nname     glider\napgcode  xq4_153\n\
         moves    (1, 1) each period\ncells    5\nheat     4.0\n"
    );
    assert!(text(&["identify", "pulsar"]).ends_with("cells    48 to 72\nheat     42.7\nrotor    64\nstator   24\n"));
    assert_eq!(
        text(&["identify", "gosper-gun"]),
        "A gun of period 30 that emits 1 glider each period\n\ncount  object  apgcode\n    1  glider  xq4_153\n"
    );
    assert_eq!(
        text(&["identify", "b-heptomino"]),
        "Settles at generation 148\n\ncount  object  apgcode\n    3  block   xs4_33\n    2  glider  xq4_153\n    1  ship    xs6_356\n"
    );
}

#[test]
fn the_rule_and_the_engine_can_be_chosen() {
    let report = json(&["identify", "glider", "--rule", "HighLife"]);
    assert_eq!((&report["apgcode"], report.get("name")), (&json!("xq4_153"), None));
    for engine in ["hash-map", "tiles", "hashlife"] {
        assert_eq!(json(&["identify", "pi-heptomino", "--engine", engine])["lifespan"], 173, "{engine}");
    }
}

#[test]
fn a_finite_board_that_changes_the_outcome_is_an_error() {
    let refusal =
        lifescope().args(["identify", "r-pentomino", "--engine", "single-array", "--board", "40x40"]).assert().code(1);
    assert!(String::from_utf8_lossy(&refusal.get_output().stderr).contains("edge of the board"));
}

#[test]
fn a_search_that_lacks_memory_does_not_blame_its_limit() {
    let ended = lifescope().args("identify acorn --memory 150KiB --max-gens 8000 --json".split(' ')).assert().code(1);
    let report: serde_json::Value = serde_json::from_slice(&ended.get_output().stdout).unwrap();
    assert_eq!([&report["kind"], &report["reason"]], ["unknown", "memory"]);
}
