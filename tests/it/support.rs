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

/// The program with every signal at its default, whatever started the tests, apart from those in `ignored`.
#[cfg(target_os = "linux")]
pub fn lifescope_with_default_signals(ignored: &[&str]) -> std::process::Command {
    // By its whole path, since a window gets a `PATH` of its own.
    let mut command = std::process::Command::new("/usr/bin/env");
    command.arg("--default-signal").args(ignored.iter().map(|signal| format!("--ignore-signal={signal}")));
    command.arg(env!("CARGO_BIN_EXE_lifescope"));
    command
}

/// By its name without `SIG`.
#[cfg(target_os = "linux")]
pub fn send_signal(signal: &str, child: &std::process::Child) {
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).assert().success();
}

/// The most memory that a successful command is seen to have had.
#[cfg(target_os = "linux")]
pub fn peak_kib(folder: &std::path::Path, arguments: &str) -> u64 {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_lifescope"));
    command.current_dir(folder).args(arguments.split(' ')).stdout(std::process::Stdio::null());
    let mut child = command.spawn().unwrap();
    let mut peak = None;
    while child.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        if let Some(line) = status.lines().find(|line| line.starts_with("VmHWM:")) {
            peak = Some(line.split_whitespace().nth(1).unwrap().parse().unwrap());
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert!(child.wait().unwrap().success());
    peak.expect("the command ended before it was measured")
}
