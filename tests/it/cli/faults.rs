//! A full disk, a closed pipe and Ctrl+C each end in a clear message, with the user's pattern intact.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use super::failure;
use crate::support::{json, lifescope};

const PROGRAM: &str = env!("CARGO_BIN_EXE_lifescope");

/// The program, started by a shell after `setup`.
pub fn after_shell(setup: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{setup} && exec \"$0\" \"$@\""), PROGRAM]);
    command
}

#[test]
fn a_disk_that_fills_up_leaves_the_old_file() {
    let scratch = tempfile::tempdir().unwrap();
    for name in ["kept.rle", "kept.mc.gz"] {
        let path = scratch.path().join(name);
        fs::write(&path, "o!").unwrap();
        let mut command = after_shell("trap '' XFSZ && ulimit -f 1");
        let output = command.args(["run", "soup:200x200", "-o"]).arg(&path).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && message.contains("cannot write") && message.contains(name));
        assert_eq!(fs::read(&path).unwrap(), b"o!");
    }
    assert_eq!(fs::read_dir(&scratch).unwrap().count(), 2);
    let message = failure(assert_cmd::Command::from(after_shell("exec >/dev/full")).args(["run", "glider"]));
    assert!(message.contains("cannot write to standard output: No space left"), "{message}");
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("kept.rle");
    fs::write(&path, "o!").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o444)).unwrap();
    assert!(failure(lifescope().args(["run", "glider", "-o"]).arg(&path)).contains("read-only"));
    assert_eq!(fs::read(&path).unwrap(), b"o!");
}

#[test]
fn a_closed_pipe_costs_only_the_report() {
    let scratch = tempfile::tempdir().unwrap();
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    for arguments in [&["run", "glider", "-o", "a.rle"][..], &["patterns"], &["engines"], &["completions", "bash"]] {
        let mut command = Command::new(PROGRAM);
        let output = command.current_dir(&scratch).args(arguments).stdout(closed()).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(output.stderr.starts_with(b"error: cannot write to standard output: Broken pipe"));
        assert_eq!(command.stdout(closed()).stderr(closed()).status().unwrap().code(), Some(1));
    }
    assert_eq!(json(&["run", scratch.path().join("a.rle").to_str().unwrap()])["population"], "5");
}

/// Sends Ctrl+C once the command has used enough processor time to be well into its run.
fn interrupted(command: &mut Command) -> Output {
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let ticks = || -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
        status.rsplit(')').next().unwrap().split_whitespace().nth(11).unwrap().parse().unwrap()
    };
    let deadline = Instant::now() + Duration::from_secs(60);
    while ticks() < 15 && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    child.wait_with_output().unwrap()
}

#[test]
fn ctrl_c_saves_a_whole_generation_but_never_over_a_file() {
    let scratch = tempfile::tempdir().unwrap();
    let path = |name: &str| scratch.path().join(name).display().to_string();
    lifescope().args(["run", "gosper-gun", "-o", &path("gun.rle")]).assert().success();
    let original = fs::read(path("gun.rle")).unwrap();
    for (input, output, saved) in [
        ("gun.rle", "later.rle", "later.rle"),
        ("gun.rle", "./gun.rle", "partial-1-gun.rle"),
        ("gosper-gun", "gun.rle", "partial-2-gun.rle"),
    ] {
        let mut command = Command::new(PROGRAM);
        command.current_dir(&scratch);
        let ended =
            interrupted(command.args(["run", input, "--gens", "1e18", "--engine", "hash-map", "--json", "-o", output]));
        let messages = String::from_utf8(ended.stderr).unwrap();
        assert!(ended.status.code() == Some(1) && messages.contains("interrupted") && messages.contains(saved));

        let report: serde_json::Value = serde_json::from_slice(&ended.stdout).unwrap();
        let expected = json(&["run", "gosper-gun", "--gens", report["generation"].as_str().unwrap()]);
        let saved = json(&["run", &path(saved)]);
        for field in ["generation", "population", "bounds"] {
            assert_eq!(saved[field], expected[field]);
        }
        assert_ne!(saved["generation"], "0");
        assert_eq!(fs::read(path("gun.rle")).unwrap(), original);
    }
}
