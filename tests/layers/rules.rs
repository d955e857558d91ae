//! The rules. Each returns a line for every violation.

use std::collections::BTreeMap;

use petgraph::algo::tarjan_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::scan::Reference;
use crate::tree::{SourceFile, SourceTree};

pub type Rule = fn(&SourceTree) -> Vec<String>;

/// The top-level modules, lowest first. Those that share a layer do not know each other.
const LAYERS: &[&[&str]] = &[
    &["base"],
    &["platform"],
    &["rule"],
    &["pattern"],
    &["view", "kernel"],
    &["format", "edit", "palette"],
    &["engine"],
    &["render", "raster"],
    &["analysis", "bench", "library"],
    &["search"],
    &["source"],
    &["export", "api", "script"],
    &["sim"],
    &["session"],
    &["app"],
    &["cli"],
];

const MAY_USE_THE_SYSTEM: &[&str] = &["platform", "cli"];
const SYSTEM_PATHS: &[&str] = &["std::fs", "std::thread", "std::time::Instant", "memmap2"];
/// The methods of `Path` that touch the disk. Types are not known here, so any method of such a name counts.
const DISK_METHODS: &[&str] = &[
    "canonicalize",
    "exists",
    "is_dir",
    "is_file",
    "is_symlink",
    "metadata",
    "read_dir",
    "read_link",
    "symlink_metadata",
    "try_exists",
];

/// Files, and folders with a closing slash.
const MAY_BE_UNSAFE: &[&str] = &[
    "kernel/neon.rs",
    "kernel/x86/mod.rs",
    "kernel/x86/bytes.rs",
    "kernel/x86/sums_avx2.rs",
    "kernel/x86/sums_avx512.rs",
    "platform/arena.rs",
    "platform/ticker.rs",
    "platform/web/job.rs",
    "platform/web/mapping.rs",
    "platform/web/worker.rs",
    "engine/node_store/leaves.rs",
    "script/hook.rs",
];

const HIDDEN_FROM_THE_SIMULATION: &[&str] = &[
    "crate::platform::driver",
    "crate::platform::task",
    "crate::platform::threads",
    "crate::platform::storage",
    "crate::platform::device",
];

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

/// A module imports only from itself and from lower layers.
pub fn layers(tree: &SourceTree) -> Vec<String> {
    let mut violations = Vec::new();
    for file in &tree.files {
        let Some(module) = file.top_module() else { continue };
        let Some(layer) = layer_of(module) else {
            violations.push(format!("src/{}: the module `{module}` is in no layer", file.path));
            continue;
        };
        for reference in &file.contents.references {
            let Some(target) = tree.file_named_by(reference) else { continue };
            let is_allowed = match tree.files[target].top_module() {
                Some(imported) => imported == module || layer_of(imported).is_some_and(|other| other < layer),
                // The crate's root is above every layer.
                None => false,
            };
            if !is_allowed {
                violations
                    .push(format!("{}: `{reference}` is not in a layer below `{module}`", file.at(reference.line)));
            }
        }
    }
    violations
}

/// No files import each other in a circle. A violation lists the imports among the files that do.
pub fn circles(tree: &SourceTree) -> Vec<String> {
    let imports = import_graph(tree);
    let mut violations = Vec::new();
    for mut circle in tarjan_scc(&imports) {
        if circle.len() == 1 {
            continue;
        }
        circle.sort();
        let mut message = format!("a circle of {} files:", circle.len());
        for &from in &circle {
            for &to in &circle {
                let Some(edge) = imports.find_edge(from, to) else { continue };
                let reference = imports[edge];
                let location = imports[from].at(reference.line);
                message += &format!("\n    {location} imports `{reference}` from src/{}", imports[to].path);
            }
        }
        violations.push(message);
    }
    violations
}

/// A node for each file, and an edge for its first reference to each other file.
fn import_graph(tree: &SourceTree) -> DiGraph<&SourceFile, &Reference> {
    let mut graph = DiGraph::new();
    let nodes: Vec<NodeIndex> = tree.files.iter().map(|file| graph.add_node(file)).collect();
    for (from, file) in tree.files.iter().enumerate() {
        for reference in &file.contents.references {
            let Some(to) = tree.file_named_by(reference) else { continue };
            if from != to && !graph.contains_edge(nodes[from], nodes[to]) {
                graph.add_edge(nodes[from], nodes[to], reference);
            }
        }
    }
    graph
}

/// A type's inherent `impl` blocks are in the file that defines it.
pub fn scattered_impls(tree: &SourceTree) -> Vec<String> {
    let mut violations = Vec::new();
    for file in &tree.files {
        for block in &file.contents.inherent_impls {
            let is_defined_here = file.contents.types.iter().any(|defined| defined.name == block.type_name);
            // `Pattern::open` and its kin are public API, yet need modules that are above their types.
            let is_api = file.path == "format/api.rs" || file.top_module() == Some("api");
            let is_public_type = ["Pattern", "PatternReader"].contains(&block.type_name.as_str());
            let is_exception = is_api && is_public_type && block.is_all_public;
            if !is_defined_here && !is_exception {
                let location = file.at(block.line);
                violations.push(format!("{location}: `impl {}` is not in the file that defines it", block.type_name));
            }
        }
    }
    violations
}

/// Only `platform` and `cli` reach files, threads and the clock directly.
pub fn system_access(tree: &SourceTree) -> Vec<String> {
    let mut violations = Vec::new();
    for file in &tree.files {
        if file.top_module().is_some_and(|module| MAY_USE_THE_SYSTEM.contains(&module)) {
            continue;
        }
        for reference in &file.contents.references {
            let is_disk_method = DISK_METHODS.iter().any(|name| reference.names(&format!("std::path::Path::{name}")));
            if is_disk_method || SYSTEM_PATHS.iter().any(|path| reference.names(path)) {
                violations.push(format!("{}: `{reference}` belongs behind `platform`", file.at(reference.line)));
            }
        }
        for call in &file.contents.calls_without_arguments {
            if DISK_METHODS.contains(&call.name.as_str()) {
                violations.push(format!("{}: `.{}()` belongs behind `platform`", file.at(call.line), call.name));
            }
        }
    }
    violations
}

/// No two structs, enums or traits have the same name, apart from each command's `Args`.
pub fn doubled_names(tree: &SourceTree) -> Vec<String> {
    let mut locations_by_name: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for file in &tree.files {
        for defined in &file.contents.types {
            let is_exception = defined.name == "Args" && file.top_module() == Some("cli");
            if !is_exception {
                locations_by_name.entry(&defined.name).or_default().push(file.at(defined.line));
            }
        }
    }
    locations_by_name
        .into_iter()
        .filter(|(_, locations)| locations.len() > 1)
        .map(|(name, locations)| format!("`{name}` is defined at {}", locations.join(" and ")))
        .collect()
}

/// Only the listed files have `unsafe` code, or lift the lint against it.
pub fn unsafe_code(tree: &SourceTree) -> Vec<String> {
    let mut violations = Vec::new();
    for file in &tree.files {
        if MAY_BE_UNSAFE.iter().any(|allowed| file.path.starts_with(allowed)) {
            continue;
        }
        for word in &file.contents.unsafe_words {
            violations.push(format!("{}: `{}` is allowed only in {MAY_BE_UNSAFE:?}", file.at(word.line), word.name));
        }
    }
    violations
}

/// The simulation starts no work and touches no files or devices, so that any kind of thread can drive it.
pub fn simulation_platform(tree: &SourceTree) -> Vec<String> {
    let mut violations = Vec::new();
    for file in tree.files.iter().filter(|file| file.top_module() == Some("sim")) {
        for reference in &file.contents.references {
            if HIDDEN_FROM_THE_SIMULATION.iter().any(|path| reference.names(path)) {
                violations.push(format!("{}: `sim` must not know `{reference}`", file.at(reference.line)));
            }
        }
    }
    violations
}
