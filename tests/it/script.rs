//! `lifescope script`, on scripts of our own.

use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::lifescope;

/// A folder for scripts, and beside it the one that they are run from.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        fs::create_dir(scratch.path("it's a folder")).unwrap();
        scratch
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path("it's a folder").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    fn command(&self, script: impl Into<PathBuf>) -> Command {
        let mut command = lifescope();
        command.current_dir(self.0.path()).env("HOME", self.0.path()).env("XDG_DATA_HOME", self.0.path());
        command.arg("script").arg(script.into()).arg("--json");
        command
    }

    /// The report, and standard error. The script has `g` defined on its first line.
    fn run(&self, lua: &str, arguments: &[&str]) -> (Value, String) {
        let script = self.write("main.lua", format!("local g = golly() {lua}"));
        let output = self.command(script).args(arguments).output().unwrap();
        let messages = String::from_utf8(output.stderr).unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{lua}: {messages}"));
        assert_eq!(output.status.code(), Some(report.get("error").map_or(0, |_| 1)), "{messages}");
        (report, messages)
    }

    #[track_caller]
    fn shown(&self, lua: &str, arguments: &[&str]) -> String {
        let (report, _) = self.run(lua, arguments);
        assert_eq!(report.get("error"), None);
        report["message"].as_str().unwrap().to_owned()
    }

    fn error(&self, lua: &str, arguments: &[&str]) -> String {
        self.run(lua, arguments).0["error"].as_str().unwrap_or_default().to_owned()
    }
}

#[test]
fn the_functions_answer_as_gollys_do() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts/functions.lua");
    Scratch::new().command(script).assert().success().stderr("all passed\n");
}

#[test]
fn it_reports_and_saves_the_current_layer_with_all_its_states() {
    let scratch = Scratch::new();
    let lua = "g.run(4) g.duplicate() g.setcell(9, 9, 4) print('printed', 1) io.write('written\\n')";
    let (report, messages) = scratch.run(lua, &["glider", "--rule", "LifeHistory", "-o", "out.rle"]);
    assert_eq!((&report["generation"], &report["population"]), (&"4".into(), &"5".into()));
    assert_eq!((&report["states"]["4"], messages.as_str()), (&"1".into(), "printed\t1\nwritten\n"));
    assert!(fs::read_to_string(scratch.path("out.rle")).unwrap().contains("D!"));
    assert_eq!(scratch.shown("g.show(g.getrule())", &["--rule", "HighLife"]), "B36/S23");
}

#[test]
fn answers_go_to_prompts_in_order_and_then_defaults_do() {
    let scratch = Scratch::new();
    let lua = "g.note('read this') g.show(g.getstring('a', '1') .. g.getstring('b', '2') .. g.getstring('c', '3'))";
    assert_eq!(scratch.shown(lua, &["--answer", "-5", "--answer", ""]), "-53");

    let lua = "g.show(g.savedialog('Save', '', g.getdir('app'), 'new.gif') .. '|' .. g.opendialog())";
    let expected = scratch.0.path().canonicalize().unwrap().join("new.gif");
    assert_eq!(scratch.shown(lua, &[]), format!("{}|", expected.display()));
    fs::write(expected, "the user's own").unwrap();
    assert_eq!(scratch.shown(lua, &[]), "|");

    let lua = "g.show(g.getevent() .. ',' .. g.getxy() .. ',' .. g.getevent())";
    assert_eq!(scratch.shown(lua, &["--event", "click 3 -4 left none"]), "click 3 -4 left none,3 -4,");
}

#[test]
fn an_error_names_the_file_and_the_line() {
    let scratch = Scratch::new();
    scratch.write("helper.lua", "return function()\n golly().setcell(0, 0, 9)\nend");
    for (lua, expected) in [
        ("\nlocal x = nil + 1", "main.lua:2: attempt to perform arithmetic on a nil value"),
        ("\n\nif then", "main.lua:3: unexpected symbol near 'then'"),
        ("\ng.overlay('create 1 1')", "main.lua:2: overlay: Lifescope does not have Golly's overlay"),
        ("g.ovtable({})", "main.lua:1: ovtable: Lifescope does not have Golly's overlay"),
        ("g.run('many')", "main.lua:1: run: bad argument #1 (number expected, got string)"),
        ("g.setcell(0.5, 1, 1)", "main.lua:1: setcell: 0.5 is not an integer"),
        ("g.getcell(1)", "main.lua:1: getcell: integer expected, got nil"),
        (
            "g.getcell(1 << 60, 2.0)",
            "main.lua:1: getcell: the cell at 1152921504606846976, 2 is too far out for a script",
        ),
        ("g.putcells({0.5, 1})", "main.lua:1: putcells: bad argument #1 (0.5 is not an integer)"),
        ("g.join({1, 2, nil, 4}, {})", "main.lua:1: join: bad argument #1 (item 3 of the cell array is nil)"),
        ("pcall(os.exit, 3) error('not reached')", "the script ended with status 3"),
        ("\nerror('bare', 0)", "main.lua:2: bare"),
        ("error('\\27[2Jplain')", "main.lua:1: [2Jplain"),
        (
            "\n\n\nrequire('helper')()",
            "helper.lua:2: setcell: B3/S23 has states 0 to 1, and no 9 (called from main.lua:4)",
        ),
        ("local function f() return f() + 1 end f()", "main.lua:1: stack overflow"),
        ("local _, text = pcall(g.copy) g.continue(text .. '\\nmore')", "main.lua:1: copy: there is no selection"),
    ] {
        let error = scratch.error(lua, &[]);
        assert_eq!(error.replace(['\u{fffd}', ' '], ""), expected.replace(' ', ""), "{error}");
    }
    let missing = scratch.command("missing.lua").assert().code(1);
    assert!(String::from_utf8_lossy(&missing.get_output().stderr).contains("missing.lua"));
}

#[test]
fn an_error_keeps_the_work_and_the_file_that_was_there() {
    let scratch = Scratch::new();
    fs::write(scratch.path("out.rle"), "3o!").unwrap();
    let (report, _) = scratch.run("g.run(3) g.run(3) error('late')", &["glider", "-o", "out.rle"]);
    assert_eq!(report["generation"], "6");
    assert_eq!(fs::read_to_string(scratch.path("out.rle")).unwrap(), "3o!");
    assert!(fs::read_to_string(scratch.path("partial-1-out.rle")).unwrap().contains("Gen=6"));
}

#[test]
fn exiting_is_no_failure_and_can_be_caught() {
    let scratch = Scratch::new();
    assert_eq!(scratch.shown("g.exit('done') g.show('not reached')", &[]), "done");
    assert_eq!(scratch.shown("g.show('kept') os.exit()", &[]), "kept");
    let lua = "local _, text = xpcall(g.exit, debug.traceback) local is_stuck = not pcall(g.getpop) \
               g.continue(text) g.show(tostring(is_stuck) .. text:match('^[^\\n]*'))";
    assert_eq!(scratch.shown(lua, &[]), "trueGOLLY: ABORT SCRIPT");
}

#[test]
fn relative_paths_start_at_the_script_that_is_running() {
    let scratch = Scratch::new();
    scratch.write("blinker.rle", "3o!");
    scratch.write("parts/init.lua", "return 'a module'");
    scratch.write("inner/note.txt", "inner");
    scratch.write("inner/next.lua", "found = io.open('note.txt'):read('a')");
    scratch.write("Still.rule", "@RULE Still\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:none\n");
    let lua = "g.open('inner/next.lua') g.open('blinker.rle') g.setrule('Still') os.rename('blinker.rle', 'moved.rle') \
               g.show(table.concat({found, (require('parts')), g.getpop(), g.numstates(), table.unpack(g.getfiles('.'))}, ' '))";
    assert_eq!(
        scratch.shown(lua, &[]).replace('\\', "/"),
        "inner a module 3 3 Still.rule main.lua moved.rle inner/ parts/"
    );
    #[cfg(unix)]
    assert_eq!(scratch.shown("g.show(io.popen('cat inner/note.txt'):read('a'))", &[]), "inner");
}

#[test]
fn a_script_as_editors_save_it_runs_the_same() {
    let scratch = Scratch::new();
    let lua = "#!/usr/bin/lua\r\ngolly().show('é')\r\nerror('here')\r\n";
    let utf16 = [0xfeff].into_iter().chain(lua.encode_utf16()).flat_map(u16::to_le_bytes);
    for bytes in [lua.into(), format!("\u{feff}{lua}").into_bytes(), utf16.collect()] {
        let script = scratch.write("saved.lua", bytes);
        scratch.command(script).assert().code(1).stderr("é\nerror: saved.lua:3: here\n");
    }
}

#[test]
fn it_keeps_to_the_memory_budget() {
    let scratch = Scratch::new();
    for lua in [
        "local all = {} for index = 1, 1e9 do all[index] = {index} end",
        "local all = {} while true do all[#all + 1] = g.parse('5000o') end",
        "g.parse('999999999o')",
        "g.parse(('*'):rep(2000000))",
        "for layer = 1, 9 do g.addlayer() g.select({0, 0, 1500, 1500}) g.randfill(50) end",
        "g.select({0, 0, 2000, 2000}) g.randfill(50) g.getcells(g.getrect())",
        "for index = 1, 1e9 do g.setcell(index * 97, index % 1000 * 89, 1) end",
        "g.setrule('B2/S') g.putcells(g.parse('2o$obo')) g.run(1000000)",
    ] {
        let script = scratch.write("main.lua", format!("local g = golly() {lua}"));
        let run = scratch.command(script).args(["--memory", "16MiB", "--engine", "tiles"]).assert().code(1);
        let messages = String::from_utf8_lossy(&run.get_output().stderr);
        assert!(messages.contains("main.lua") && messages.contains("memory budget"), "{lua}: {messages}");
    }
}

/// Cells are set, read and run in a seeded order, beside a plain Life in Lua.
#[test]
fn edits_and_runs_in_any_order_follow_a_plain_model() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scripts/model.lua");
    for arguments in [&[][..], &["--memory", "1MiB"], &["--engine", "hashlife"], &["glider"]] {
        Scratch::new().command(script).args(arguments).assert().success().stderr("all passed\n");
    }
}

/// A named engine does every run itself, while `auto` leaves the short ones to the script's own field.
#[test]
fn short_runs_give_what_an_engine_gives() {
    let scratch = Scratch::new();
    fs::write(scratch.path("moved.rle"), "#CXRLE Pos=-7,5\nx = 3, y = 3\nb2o$2o$bo!").unwrap();
    let lua = format!("g.run(2) {}", include_str!("../scripts/short_runs.lua"));
    let digest = scratch.shown(&lua, &["moved.rle"]);
    assert!(digest.parse::<u64>().is_ok(), "{digest}");
    assert_eq!(digest, scratch.shown(&lua, &["moved.rle", "--engine", "tiles"]));
}

#[test]
fn coroutines_pass_values_and_errors() {
    let lua = "local next_sum = coroutine.wrap(function(a, b) error(coroutine.yield(a + b), 0) end) \
               local sum, _, failure = next_sum(1, 2), pcall(next_sum, 'late') \
               local _, yielded = coroutine.resume(coroutine.create(coroutine.yield), 'early') \
               g.show(table.concat({sum, failure, yielded, tostring(pcall(coroutine.create, 1))}, ' '))";
    assert_eq!(Scratch::new().shown(lua, &[]), "3 late early false");
}
