//! Checks the structure of `src/`: its layers, its imports and its names. Test code is exempt.
//!
//! The source is parsed, not compiled, so the code of every feature and platform is checked in any build.

mod examples;
mod rules;
mod scan;
mod tree;

use std::fs;
use std::path::Path;

use tree::SourceTree;

fn enforce(rule: rules::Rule) {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let tree = SourceTree::load(&|path| fs::read_to_string(src.join(path)).ok());
    let violations = rule(&tree);
    assert!(violations.is_empty(), "{} to fix:\n{}\n", violations.len(), violations.join("\n"));
}

#[test]
fn modules_import_only_from_lower_layers() {
    enforce(rules::layers);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    enforce(rules::circles);
}

#[test]
fn methods_are_in_the_file_that_defines_their_type() {
    enforce(rules::scattered_impls);
}

#[test]
fn files_threads_and_clocks_are_reached_through_platform() {
    enforce(rules::system_access);
}

#[test]
fn no_two_types_have_the_same_name() {
    enforce(rules::doubled_names);
}

#[test]
fn unsafe_code_stays_in_the_listed_files() {
    enforce(rules::unsafe_code);
}

#[test]
fn the_simulation_knows_no_platform() {
    enforce(rules::simulation_platform);
}
