//! Running the program.

use assert_cmd::Command;

pub fn lifescope() -> Command {
    Command::new(env!("CARGO_BIN_EXE_lifescope"))
}

/// The JSON that a successful command prints, given its arguments without `--json`.
pub fn json(arguments: &[&str]) -> serde_json::Value {
    let run = lifescope().args(arguments).arg("--json").assert().success();
    serde_json::from_slice(&run.get_output().stdout).unwrap()
}
