//! A full disk, a limit on file sizes and a closed pipe each end in a clear message, with the user's pattern intact.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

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
        let mut command = after_shell("ulimit -f 1");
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

#[test]
fn help_that_cannot_be_printed_is_a_failure() {
    for arguments in [&["--help"][..], &["--version"], &["run", "-h"], &["help", "bench"]] {
        let message = failure(assert_cmd::Command::from(after_shell("exec >/dev/full")).args(arguments));
        assert!(message.contains("cannot write to standard output: No space left"), "{message}");
    }
}

#[test]
fn standard_output_that_is_not_open_for_writing_is_a_failure() {
    for arguments in [&["run", "glider"][..], &["--help"]] {
        let message = failure(assert_cmd::Command::from(after_shell("exec 1</dev/null")).args(arguments));
        assert!(message.contains("cannot write to standard output: Bad file descriptor"), "{message}");
    }
}

#[test]
fn standard_output_that_was_closed_is_a_failure() {
    for (setup, arguments) in [("exec >&-", &["run", "glider"][..]), ("exec <&- >&-", &["--help"])] {
        let message = failure(assert_cmd::Command::from(after_shell(setup)).args(arguments));
        assert!(message.contains("cannot write to standard output: it is closed"), "{message}");
    }
    let through_a_path = ["bench", "glider", "--gens", "4", "--engines", "tiles", "--csv", "/dev/stdout"];
    let message = failure(assert_cmd::Command::from(after_shell("exec >&-")).args(through_a_path));
    assert!(message.contains("descriptor 1 is not open"), "{message}");
    // Python's and Node's way to discard output looks just like Rust's stand-in for a closed one.
    assert_cmd::Command::from(after_shell("exec 1<>/dev/null")).args(["run", "glider"]).assert().success();
}
