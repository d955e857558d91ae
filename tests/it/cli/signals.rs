//! Ctrl+C, SIGTERM and a hang-up stop a command with its work saved, and leave no temporary file.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::{json, lifescope, lifescope_with_default_signals, send_signal};

const ENDLESS_RUN: &str = "--gens 1e18 --engine hash-map --json";
/// Longer than the time within which two signals count as one request.
const PAUSE: Duration = Duration::from_millis(800);

fn start(folder: &Path, ignored: &[&str], arguments: &str) -> Child {
    let mut command = lifescope_with_default_signals(ignored);
    command.args(arguments.split(' ')).current_dir(folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[track_caller]
fn wait_until(mut is_ready: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !is_ready() {
        assert!(Instant::now() < deadline, "the program never got there");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Waits until the program has used enough more processor time to be well into its work.
fn wait_for_work(child: &Child) {
    let ticks = || -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
        status.rsplit(')').next().unwrap().split_whitespace().nth(11).unwrap().parse().unwrap()
    };
    let before = ticks();
    wait_until(|| ticks() >= before + 15);
}

/// Standard output and standard error, once the program has ended with status 1.
#[track_caller]
fn stopped(child: Child) -> (Vec<u8>, String) {
    let ended = child.wait_with_output().unwrap();
    let messages = String::from_utf8(ended.stderr).unwrap();
    assert!(ended.status.code() == Some(1) && messages.contains("interrupted"), "{}: {messages}", ended.status);
    (ended.stdout, messages)
}

fn names_in(folder: &Path) -> Vec<String> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_run_saves_a_whole_generation_but_never_over_a_file() {
    let scratch = tempfile::tempdir().unwrap();
    let path = |name: &str| scratch.path().join(name).display().to_string();
    lifescope().args(["run", "gosper-gun", "-o", &path("gun.rle")]).assert().success();
    let original = fs::read(path("gun.rle")).unwrap();
    for (signal, input, output, saved) in [
        ("INT", "gun.rle", "later.rle", "later.rle"),
        ("TERM", "gun.rle", "./gun.rle", "partial-1-gun.rle"),
        ("HUP", "gosper-gun", "gun.rle", "partial-2-gun.rle"),
    ] {
        let child = start(scratch.path(), &[], &format!("run {input} {ENDLESS_RUN} -o {output}"));
        wait_for_work(&child);
        send_signal(signal, &child);
        let (report, messages) = stopped(child);
        assert!(messages.contains(saved), "{messages}");

        let report: serde_json::Value = serde_json::from_slice(&report).unwrap();
        let expected = json(&["run", "gosper-gun", "--gens", report["generation"].as_str().unwrap()]);
        let saved = json(&["run", &path(saved)]);
        for field in ["generation", "population", "bounds"] {
            assert_eq!(saved[field], expected[field]);
        }
        assert_ne!(saved["generation"], "0");
        assert_eq!(fs::read(path("gun.rle")).unwrap(), original);
    }
    assert_eq!(names_in(scratch.path()).len(), 4);
}

#[test]
fn a_race_keeps_its_samples() {
    let scratch = tempfile::tempdir().unwrap();
    let child = start(scratch.path(), &[], "bench gosper-gun --seconds 600 --engines hash-map --csv race.csv");
    wait_for_work(&child);
    send_signal("TERM", &child);
    stopped(child);
    assert_eq!(names_in(scratch.path()), ["race.csv"]);
    assert!(fs::read_to_string(scratch.path().join("race.csv")).unwrap().contains("\nhash-map,"));
}

#[test]
#[cfg(feature = "graphics")]
fn a_picture_that_is_being_written_leaves_nothing() {
    for arguments in ["render acorn --frames 10000 -o a.gif", "render glider --size 16384x4096 -o a.png"] {
        let scratch = tempfile::tempdir().unwrap();
        let child = start(scratch.path(), &[], arguments);
        // The temporary file that only tries the folder is gone before any work is done.
        wait_for_work(&child);
        wait_until(|| !names_in(scratch.path()).is_empty());
        send_signal("TERM", &child);
        stopped(child);
        assert_eq!(names_in(scratch.path()), [""; 0]);
    }
}

#[test]
fn a_hang_up_that_was_ignored_stays_ignored() {
    let scratch = tempfile::tempdir().unwrap();
    let child = start(scratch.path(), &["HUP"], &format!("run gosper-gun {ENDLESS_RUN}"));
    wait_for_work(&child);
    send_signal("HUP", &child);
    wait_for_work(&child);
    send_signal("TERM", &child);
    stopped(child);
}

/// A run that has been asked to stop, and whose save waits for a reader of the pipe `out.rle`.
fn held_in_its_save(folder: &Path, signal: &str) -> Child {
    assert!(Command::new("mkfifo").arg(folder.join("out.rle")).status().unwrap().success());
    let child = start(folder, &[], &format!("run gosper-gun {ENDLESS_RUN} -o out.rle"));
    wait_for_work(&child);
    send_signal(signal, &child);
    std::thread::sleep(PAUSE);
    child
}

#[test]
fn a_second_hang_up_does_not_cut_a_save_short() {
    let scratch = tempfile::tempdir().unwrap();
    let mut child = held_in_its_save(scratch.path(), "HUP");
    send_signal("HUP", &child);
    std::thread::sleep(PAUSE);
    assert_eq!(child.try_wait().unwrap(), None);
    assert!(fs::read_to_string(scratch.path().join("out.rle")).unwrap().ends_with("!\n"));
    stopped(child);
}

#[test]
fn a_second_ctrl_c_ends_the_program_at_once() {
    let scratch = tempfile::tempdir().unwrap();
    let mut child = held_in_its_save(scratch.path(), "INT");
    wait_until(|| {
        send_signal("INT", &child);
        child.try_wait().unwrap().is_some()
    });
    assert!(stopped(child).1.contains("stopping at once"));
}

#[test]
fn ending_at_once_removes_a_half_written_file() {
    let scratch = tempfile::tempdir().unwrap();
    let mut child = start(scratch.path(), &[], "run soup:8192x8192 -o big.rle.gz");
    let is_half_written = |name: &String| fs::metadata(scratch.path().join(name)).is_ok_and(|file| file.len() > 0);
    wait_until(|| names_in(scratch.path()).iter().any(is_half_written));
    send_signal("TERM", &child);
    // Time passes for the requests, but not for the save.
    wait_until(|| {
        send_signal("STOP", &child);
        std::thread::sleep(PAUSE);
        send_signal("TERM", &child);
        send_signal("CONT", &child);
        std::thread::sleep(Duration::from_millis(20));
        child.try_wait().unwrap().is_some()
    });
    assert!(stopped(child).1.contains("stopping at once"));
    assert_eq!(names_in(scratch.path()), [""; 0]);
}

#[test]
fn a_command_that_waits_for_its_input_just_ends() {
    let scratch = tempfile::tempdir().unwrap();
    let mut child = start(scratch.path(), &[], "run -");
    let _open_input = child.stdin.take();
    wait_until(|| fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count() > 1);
    send_signal("TERM", &child);
    assert_eq!(child.wait().unwrap().signal(), Some(15));
}

#[test]
fn a_script_is_stopped_whatever_it_is_doing() {
    let scratch = tempfile::tempdir().unwrap();
    for lua in [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "local function spin() while true do end end xpcall(spin, spin)",
        "coroutine.wrap(function() while true do end end)()",
        "coroutine.resume(coroutine.create(function() coroutine.wrap(function() while true do end end)() end)) g.getpop()",
        "coroutine.wrap(function() for _ = 1, 1e5 do end end)() ::again:: goto again",
        "while true do g.run(1) g.getpop() end",
        "g.setrule('B2/S') g.run(1000000000)",
        "pcall(function() while true do g.getpop() end end) g.continue('') g.show('tidied up')",
    ] {
        fs::write(
            scratch.path().join("s.lua"),
            format!("local g = golly() g.putcells(g.parse('2o$2o!'), -9, -9) {lua}"),
        )
        .unwrap();
        let child = start(scratch.path(), &[], "script s.lua glider --json");
        wait_for_work(&child);
        send_signal("INT", &child);
        let (report, messages) = stopped(child);
        assert!(serde_json::from_slice::<serde_json::Value>(&report).unwrap()["population"] != "5", "{lua}");
        assert_eq!(messages.contains("tidied up"), lua.contains("tidied up"));
    }
}
