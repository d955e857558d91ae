//! The `gpu` engine from the command line.

use assert_cmd::Command;
use serde_json::Value;

use crate::support::{json, lifescope};

/// Runs a soup on `engine` through `command`. Returns the result as RLE, and the report.
fn run_soup(mut command: Command, engine: &str, soup: &str, rule: &str, generations: &str) -> (String, Value) {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out.rle");
    command.args(["run", soup, "--rule", rule, "--gens", generations, "--engine", engine, "--json", "-o"]).arg(&output);
    let report = serde_json::from_slice(&command.assert().success().get_output().stdout).unwrap();
    (std::fs::read_to_string(output).unwrap(), report)
}

#[test]
fn the_r_pentomino_settles_as_published_and_the_adapter_is_named() {
    let report = json(&["run", "r-pentomino", "--gens", "1103", "--engine", "gpu"]);
    assert_eq!(report["population"], "116");
    assert!(report["adapter"].as_str().is_some_and(|name| !name.is_empty()), "{report}");
}

#[test]
fn wide_soups_come_out_as_on_the_processor() {
    for rule in ["B3/S23", "B3/S23:T1001,700", "B3/S23:P1001,700"] {
        let [gpu, tiles] = ["gpu", "tiles"].map(|engine| run_soup(lifescope(), engine, "soup:1001x700", rule, "500").0);
        assert!(gpu == tiles, "the cells differ in {rule}");
    }
}

#[test]
fn every_family_comes_out_as_on_the_processor() {
    for rule in ["B3/S2-i34q", "B2/S34H:T500,300", "B013/S25:P500,300", "345/2/4", "12/2-a3/9:T500,300"] {
        let [gpu, tiles] = ["gpu", "tiles"].map(|engine| run_soup(lifescope(), engine, "soup:500x300", rule, "99").0);
        assert!(gpu == tiles, "the cells differ in {rule}");
    }
}

#[test]
fn past_the_budget_it_stops_at_a_generation_that_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out.rle");
    let mut command = lifescope();
    command.args(["run", "spacefiller", "--gens", "1e6", "--engine", "gpu", "--memory", "512KiB", "-o"]).arg(&output);
    let errors = String::from_utf8_lossy(&command.assert().code(1).get_output().stderr).into_owned();
    assert!(errors.contains("the gpu engine needs more than the memory budget of 512 KiB"), "{errors}");

    let saved = json(&["run", output.to_str().unwrap()]);
    assert_ne!(saved["generation"], "0");
    let expected = json(&["run", "spacefiller", "--gens", saved["generation"].as_str().unwrap()]);
    assert_eq!([&saved["population"], &saved["bounds"]], [&expected["population"], &expected["bounds"]]);
}

#[test]
fn without_a_driver_it_says_what_to_install() {
    let mut command = lifescope();
    // No build has this backend.
    command.env("WGPU_BACKEND", "noop").args(["run", "glider", "--engine", "gpu"]);
    let errors = String::from_utf8_lossy(&command.assert().code(1).get_output().stderr).into_owned();
    assert!(errors.contains("no graphics driver") && errors.contains("mesa-vulkan-drivers"), "{errors}");
}

#[cfg(target_os = "linux")]
#[test]
fn it_runs_on_opengl_given_libegl1_and_libgl1_mesa_dri() {
    for rule in ["B3/S23:T500,45", "12/2-a3/9:T500,45"] {
        let mut on_gl = lifescope();
        on_gl.env("WGPU_BACKEND", "gl");
        let (cells, report) = run_soup(on_gl, "gpu", "soup:500x45", rule, "250");
        assert!(report["adapter"].as_str().unwrap().ends_with("(Gl)"), "{report}");
        assert!(cells == run_soup(lifescope(), "tiles", "soup:500x45", rule, "250").0, "the cells differ in {rule}");
    }
}

/// A command that uses Mesa's software Vulkan driver, whose subgroups have a lane for each 32 bits of its vectors.
#[cfg(target_os = "linux")]
fn on_lavapipe(vector_bits: u32) -> Command {
    let mut command = lifescope();
    command.env("WGPU_BACKEND", "vulkan").env("VK_LOADER_DRIVERS_SELECT", "*lvp*");
    command.env("LP_NATIVE_VECTOR_WIDTH", vector_bits.to_string());
    command
}

#[cfg(target_os = "linux")]
#[test]
fn the_size_of_a_subgroup_makes_no_difference() {
    let (expected, _) = run_soup(lifescope(), "tiles", "soup:40x300", "B3/S23", "40");
    for vector_bits in [128, 256] {
        let (cells, report) = run_soup(on_lavapipe(vector_bits), "gpu", "soup:40x300", "B3/S23", "40");
        // The driver's name says which width it really took.
        let adapter = report["adapter"].as_str().unwrap();
        assert!(adapter.contains(&format!(", {vector_bits} bits)")), "asked for {vector_bits} bits, got {adapter}");
        assert!(cells == expected, "the cells differ on {adapter}");
    }
}
