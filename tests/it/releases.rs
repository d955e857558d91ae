//! Holds the build to what each release answered and saved, as recorded in `tests/releases`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use lifescope::Pattern;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::support::lifescope;

/// A command and what a release printed for it. Further words and fields are allowed.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RecordedCommand {
    arguments: Vec<String>,
    #[serde(default)]
    words: Vec<String>,
    #[serde(default)]
    fields: Map<String, Value>,
}

impl RecordedCommand {
    /// A line for each way in which this build's answer differs.
    fn differences(&self) -> Vec<String> {
        assert!(!self.words.is_empty() || !self.fields.is_empty(), "nothing is recorded for {:?}", self.arguments);
        let mut command = lifescope();
        command.current_dir(tests_folder()).args(&self.arguments).timeout(Duration::from_secs(120));
        let output = command.output().unwrap();
        if !output.status.success() {
            return vec![format!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr))];
        }

        let printed = String::from_utf8(output.stdout).unwrap();
        let mut differences = Vec::new();
        for word in &self.words {
            let is_left_out_of_build = word == "gpu" && !cfg!(feature = "graphics");
            if !printed.contains(word) && !is_left_out_of_build {
                differences.push(format!("'{word}' is missing"));
            }
        }
        let report: Value = serde_json::from_str(&printed).unwrap_or_default();
        for (field, released) in &self.fields {
            match report.get(field) {
                Some(value) if value == released => {}
                Some(value) => differences.push(format!("{field} is {value}, and was {released}")),
                None => differences.push(format!("{field} is missing")),
            }
        }
        differences
    }
}

fn tests_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn releases() -> Vec<PathBuf> {
    let mut folders = entries(&tests_folder().join("releases"));
    folders.retain(|path| path.is_dir());
    assert!(!folders.is_empty(), "no release is recorded");
    folders
}

fn recorded_commands(release: &Path) -> Vec<RecordedCommand> {
    serde_json::from_slice(&fs::read(release.join("commands.json")).unwrap()).unwrap()
}

#[test]
fn released_commands_give_their_released_answers() {
    let mut failures = Vec::new();
    for release in releases() {
        for command in recorded_commands(&release) {
            for difference in command.differences() {
                failures.push(format!("lifescope {}: {difference}", command.arguments.join(" ")));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn saved_files_open_without_warnings_and_each_has_a_recorded_answer() {
    for release in releases() {
        let commands = recorded_commands(&release);
        for file in entries(&release.join("saved")) {
            assert_eq!(Pattern::open(&file).unwrap().warnings, [""; 0], "{}", file.display());
            let mut arguments = commands.iter().flat_map(|command| &command.arguments);
            assert!(arguments.any(|word| tests_folder().join(word) == file), "no command reads {}", file.display());
        }
    }
}

#[test]
fn each_released_program_is_a_test_target() {
    let manifest = include_str!("../../Cargo.toml");
    for release in releases() {
        let name = release.file_name().unwrap().to_str().unwrap();
        assert!(manifest.contains(&format!("path = \"tests/releases/{name}/program.rs\"")), "add {name} to Cargo.toml");
    }
}
