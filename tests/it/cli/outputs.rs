//! An output that is one of the program's own streams, or its input, loses nothing that was there.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use assert_cmd::Command;

use super::faults::after_shell;
use super::{failure, outputs};
use crate::support::{json, lifescope};

const RACE: &str = "bench glider --gens 8 --engines tiles";
const CSV_HEADER: &str = "engine,seconds,generation,population";
/// A blinker, and a marked cell that is not alive.
const MARKED: &str = "x = 3, y = 3, rule = LifeHistory\n3A2$D!\n";

fn redirected(folder: &Path, redirection: &str, arguments: &str) -> Command {
    let mut command = Command::from(after_shell(&format!("exec {redirection}")));
    command.current_dir(folder).args(arguments.split(' '));
    command
}

#[test]
fn a_stream_is_written_through_by_any_of_its_names() {
    let scratch = tempfile::tempdir().unwrap();
    let log = scratch.path().join("log");
    symlink("/dev/fd/5", scratch.path().join("link.rle")).unwrap();
    symlink("link.rle", scratch.path().join("link.svg")).unwrap();
    let mut cases = vec![
        (">>log", format!("{RACE} --csv /dev/stdout"), CSV_HEADER),
        (">>log", format!("{RACE} --csv -"), CSV_HEADER),
        ("2>>log", format!("{RACE} --csv /dev/stderr"), CSV_HEADER),
        ("3>>log", format!("{RACE} --csv /dev/fd/3"), CSV_HEADER),
        ("7>>log", format!("{RACE} --csv /proc/self/fd/7"), CSV_HEADER),
        ("5>>log", format!("{RACE} --plot link.svg"), "<svg"),
        ("5>>log", "run glider -o link.rle".to_owned(), "#"),
    ];
    if cfg!(feature = "graphics") {
        cases.push((">>log", "render glider --size 8x8 --frames 1 -o /dev/stdout".to_owned(), "GIF89a"));
    }
    for (redirection, arguments, start) in cases {
        fs::write(&log, "earlier\n").unwrap();
        redirected(scratch.path(), redirection, &arguments).assert().success();
        assert!(fs::read(&log).unwrap().starts_with(format!("earlier\n{start}").as_bytes()), "{arguments}");
    }
}

#[test]
fn what_follows_in_a_stream_does_not_overwrite_an_output() {
    let scratch = tempfile::tempdir().unwrap();
    redirected(scratch.path(), ">log 3>&1", &format!("{RACE} --csv /dev/fd/3")).assert().success();
    let log = fs::read_to_string(scratch.path().join("log")).unwrap();
    assert!(log.starts_with(CSV_HEADER) && log.contains("\ntiles,") && log.contains("gen/s"), "{log}");
}

#[test]
fn a_descriptor_that_cannot_be_written_is_refused() {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("log"), "earlier").unwrap();
    for (redirection, cause) in [("3>&-", "descriptor 3 is not open"), ("3<log", "Bad file descriptor")] {
        let message = failure(&mut redirected(scratch.path(), redirection, &format!("{RACE} --csv /dev/fd/3")));
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(fs::read(scratch.path().join("log")).unwrap(), b"earlier");
}

#[test]
fn printed_samples_have_standard_output_to_themselves() {
    let (samples, table) = outputs(lifescope().args(RACE.split(' ')).args(["--csv", "-"]), 0);
    assert!(samples.starts_with(CSV_HEADER) && samples.lines().skip(1).all(|row| row.starts_with("tiles,")));
    assert!(table.contains("gen/s") && table.lines().count() > 3, "{table}");
}

#[test]
fn a_file_that_holds_more_than_was_read_is_kept_and_the_result_goes_beside_it() {
    for (input, output) in [
        ("a.rle", "a.rle"),
        ("a.rle", "./a.rle"),
        ("a.rle", "soft.rle"),
        ("soft.rle", "a.rle"),
        ("a.rle", "hard.rle"),
        ("-", "a.rle"),
        ("/dev/stdin", "a.rle"),
    ] {
        let scratch = tempfile::tempdir().unwrap();
        let path = |name: &str| scratch.path().join(name);
        fs::write(path("a.rle"), MARKED).unwrap();
        symlink("a.rle", path("soft.rle")).unwrap();
        fs::hard_link(path("a.rle"), path("hard.rle")).unwrap();

        let mut command = redirected(scratch.path(), "<a.rle", &format!("run {input} --gens 5 -o {output}"));
        let (report, messages) = outputs(&mut command, 1);
        let beside = format!("result-1-{}", output.trim_start_matches("./"));
        assert!(report.contains("population  3"), "{report}");
        assert!(messages.contains("was kept as it is") && messages.contains(&beside), "{messages}");
        for name in ["a.rle", "soft.rle", "hard.rle"] {
            assert_eq!(fs::read_to_string(path(name)).unwrap(), MARKED);
        }
        assert_eq!(json(&["run", path(&beside).to_str().unwrap()])["generation"], "5");
    }
}

#[test]
fn any_other_file_is_replaced_as_asked() {
    let scratch = tempfile::tempdir().unwrap();
    let copy = scratch.path().join("copy.rle");
    fs::write(scratch.path().join("a.rle"), MARKED).unwrap();
    fs::write(&copy, MARKED).unwrap();
    for input in ["a.rle", "copy.rle"] {
        lifescope().current_dir(&scratch).args(["run", input, "--gens", "5", "-o", "copy.rle"]).assert().success();
    }
    assert_eq!(json(&["run", copy.to_str().unwrap()])["generation"], "10");
}

#[test]
fn samples_never_replace_the_pattern() {
    let scratch = tempfile::tempdir().unwrap();
    let path = scratch.path().join("a.rle");
    fs::write(&path, "3o!").unwrap();
    fs::hard_link(&path, scratch.path().join("hard.csv")).unwrap();
    for arguments in ["bench a.rle --gens 1 --csv hard.csv", "bench - --gens 1 --csv a.rle"] {
        assert!(failure(&mut redirected(scratch.path(), "<a.rle", arguments)).contains("the pattern itself"));
    }
    assert_eq!(fs::read(path).unwrap(), b"3o!");
}
