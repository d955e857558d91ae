//! Past a limit, the refusal names it, and needs little memory and time. The caps turn a runaway into a failure.

use std::io::Write;
use std::process::{Command, Stdio};

use flate2::write::GzEncoder;

use super::failure;
use super::faults::after_shell;

const TRILLION_CELLS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/mc-huge-population.mc");

/// `run` with 512 MiB of address space and 30 seconds of processor time.
fn capped_run() -> Command {
    let mut command = after_shell("ulimit -v 524288 && ulimit -t 30");
    command.args(["run", "--threads", "1"]);
    command
}

#[track_caller]
fn check_refusal(arguments: &[&str], input: impl Into<Vec<u8>>, cause: &str) {
    let scratch = tempfile::tempdir().unwrap();
    let message =
        failure(assert_cmd::Command::from(capped_run()).current_dir(&scratch).args(arguments).write_stdin(input));
    assert!(message.contains(cause), "{message}");
}

/// Feeds a gzip stream that holds `start` and then `filler` for ever.
#[track_caller]
fn check_endless_gzip(start: &str, filler: &str, cause: &str) {
    let [start, filler] = [start.to_owned(), filler.repeat((1 << 20) / filler.len())].map(|text| {
        let mut member = GzEncoder::new(Vec::new(), flate2::Compression::default());
        member.write_all(text.as_bytes()).unwrap();
        member.finish().unwrap()
    });
    let mut child = capped_run().arg("-").stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(&start).unwrap();
    while input.write_all(&filler).is_ok() {}
    let output = child.wait_with_output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && message.contains(cause), "{message}");
}

#[test]
fn hashlife_stops_when_it_only_thrashes() {
    let mut command = assert_cmd::Command::from(capped_run());
    command.args(["glider", "--gens", "2^1000", "--engine", "hashlife", "--memory", "64KiB"]);
    let errors = String::from_utf8_lossy(&command.assert().code(1).get_output().stderr).into_owned();
    assert!(errors.contains("stopped at generation 0: hashlife keeps recomputing"), "{errors}");
}

#[test]
fn a_macrocell_200_000_levels_deep() {
    let nodes: String = (4..200_000).map(|level| format!("{level} {} 0 0 0\n", level - 3)).collect();
    check_refusal(&["-"], format!("[M2]\n*$\n{nodes}"), "the limit is 2048 levels");
}

#[test]
fn a_vast_soup() {
    check_refusal(&["soup:9999999x9999999"], "", "the limit is 4,294,967,296 cells");
    check_refusal(&["soup:4294967297x1"], "", "the limit is 4,294,967,296 cells");
    for soup in ["soup:65536x65536", "soup:4294967296x1"] {
        check_refusal(&[soup, "--memory", "64GiB"], "", "more than half of the 512 MiB of memory");
        check_refusal(&[soup, "--memory", "64MiB"], "", "soup needs more than the memory budget of 64 MiB");
    }
    check_refusal(&["soup:1x18446744073709551615"], "", "the limit is 4,294,967,296 cells");
}

#[test]
fn a_generation_past_the_last() {
    check_refusal(&["glider", "--gens", "2^1025"], "", "2^1024");
    check_refusal(&["-", "--gens", "2^1024"], "#CXRLE Gen=1\no!", "2^1024");
}

#[test]
fn endless_zeros() {
    check_refusal(&["/dev/zero"], "", "binary data");
    check_endless_gzip("", "\0", "binary data");
}

#[test]
fn an_endless_comment() {
    let cause = "the limit is 64 MiB of comments";
    check_endless_gzip("#C ", "a", cause);
    check_endless_gzip("", "#C a\n", cause);
    check_endless_gzip("", "#N\n", cause);
    check_endless_gzip("o!\n", "a\n", cause);
}

#[test]
fn an_endless_line_of_spaces() {
    check_endless_gzip("", " ", "the limit is 512 MiB after decompression");
}

#[test]
fn endless_blank_lines() {
    check_endless_gzip("", "\n", "the limit is 33,554,432 lines");
}

#[test]
fn endless_live_cells() {
    check_endless_gzip("x = 1, y = 1\n", "1000o", "the limit for sixteen rows");
}

#[test]
fn endless_scattered_cells() {
    check_endless_gzip("x = 1, y = 1\n", "o999999999$", "more than half of the 512 MiB of memory");
}

#[test]
fn a_trillion_cells_given_to_an_engine_that_would_expand_them() {
    for engine in ["tiles", "cell-list", "hash-map", "single-array", "dynamic-array", "neighbor-tracking", "chunk-memo"]
    {
        check_refusal(&[TRILLION_CELLS, "--engine", engine, "--gens", "1"], "", "memory budget");
    }
}

#[test]
fn a_trillion_cells_saved_in_a_format_that_would_list_them() {
    for output in ["a.rle", "a.cells", "a.lif.gz"] {
        let scratch = tempfile::tempdir().unwrap();
        let ended = capped_run().current_dir(&scratch).args([TRILLION_CELLS, "-o", output]).output().unwrap();
        assert!(ended.status.code() == Some(1) && String::from_utf8(ended.stderr).unwrap().contains("use macrocell"));
        assert_eq!(std::fs::read_dir(&scratch).unwrap().count(), 0);
    }
}

#[test]
fn a_vast_board() {
    check_refusal(&["glider", "--engine", "single-array", "--board", "9999999x9999999"], "", "--memory");
}

/// The window autosaves in this format, beside an engine that may have filled the budget.
#[test]
#[cfg(target_os = "linux")]
fn writing_a_macrocell_of_a_soup_adds_little_to_the_memory_of_running_it() {
    let folder = tempfile::tempdir().unwrap();
    let run = "run soup:3000x3000 --rule 345/34/6 --gens 9 --engine tiles --threads 1";
    let running = crate::support::peak_kib(folder.path(), run);
    let writing = crate::support::peak_kib(folder.path(), &format!("{run} -o a.mc"));
    assert!(writing < running + (30 << 10), "{running} KiB became {writing}");
}
