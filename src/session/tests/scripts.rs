//! Scripts in the window.

use super::*;
use crate::script::ScriptPrompt;

/// The script has `g` defined on its first line, and lasts as long as the folder.
fn start(user: &mut User, lua: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("test.lua");
    std::fs::write(&path, format!("local g = golly() {lua}")).unwrap();
    user.session.act(Action::RunScript(path));
    user.wait_for(|user| user.session.script().map(drop));
    folder
}

fn run<'a>(user: &'a mut User, lua: &str) -> &'a mut User {
    let _folder = start(user, lua);
    user.play([])
}

fn prompt(user: &mut User) -> ScriptPrompt {
    user.event(|event| if let Event::ScriptPrompt(prompt) = event { Some(prompt.clone()) } else { None })
}

fn names(user: &User) -> Vec<String> {
    user.session.documents().iter().map(Document::name).collect()
}

#[test]
fn the_whole_run_is_one_undo_step() {
    let mut user = User::new(picture(GLIDER));
    user.select((0, 0), (2, 2));
    let lua = "local old = g.getselrect() g.select({}) g.update() g.select(old) g.clear(0) g.select({}) for x = 1, 9 do g.setcell(x, 5, 1) g.addlayer() g.update() g.dellayer() g.update() end \
               g.setrule('B36/S23') g.select({1, 5, 9, 1})";
    run(&mut user, lua).shows(&at("ooooooooo", 1, 5));
    assert_eq!(user.status().undo.map(|change| change.label()), Some("script"));
    assert_eq!(user.editor().selection(), Some(&Rect::new(1, 5, 9, 1)));
    assert!(user.document().has_unsaved_edits());

    user.act(Action::Undo).shows(&picture(GLIDER));
    assert_eq!((user.status().undo, user.editor().selection()), (None, Some(&Rect::new(0, 0, 3, 3))));
    assert_eq!((user.status().rule.to_string(), user.document().has_unsaved_edits()), ("B3/S23".into(), false));
    user.act(Action::Redo).shows(&at("ooooooooo", 1, 5));
}

#[test]
fn a_script_that_only_runs_leaves_nothing_to_save_and_can_be_rewound() {
    let pattern = soup(16, 16, "B3/S23", 1);
    let mut user = User::new(pattern.clone());
    run(user.go_to(5), "g.run(20) g.update() g.reset() g.run(30) g.show(g.getgen())").says("30").follows_from(&pattern);
    assert!(!user.document().has_unsaved_edits());
    assert_eq!(user.go_to(12).follows_from(&pattern).generation(), 12);
}

#[test]
fn a_new_pattern_does_not_inherit_the_file() {
    let mut user =
        User::start(Launch { file: Some(PathBuf::from("mine.rle").into()), ..launch(picture(GLIDER), engine("auto")) });
    run(&mut user, "for x = 1, 3 do g.new('built') g.setcell(x, 0, 1) g.update() end").shows(&at("o", 3, 0));
    assert_eq!((names(&user), user.document().file()), (vec!["built".into()], None));
    assert!(user.document().has_unsaved_edits());
    user.act(Action::Undo).shows(&picture(GLIDER));
    assert_eq!(names(&user), ["mine.rle"]);
}

#[test]
fn edits_that_a_script_has_replaced_still_count_as_unsaved() {
    let mut user = User::new(picture(GLIDER));
    run(user.draw(&[(9, 9)]), "g.new('empty')").shows(&Cells::default());
    assert!(user.document().has_unsaved_edits());
}

#[test]
fn a_reset_reaches_back_past_edits_made_since_running() {
    let mut user = User::new(picture(GLIDER));
    user.go_to(8).draw(&[(20, 20)]);
    let edited = user.pattern();
    run(&mut user, "g.run(3)").follows_from(&edited).go_to(9).follows_from(&edited);
    run(&mut user, "g.setcell(30, 30, 1)").act(Action::Reset).shows(&picture(GLIDER));
    user.act(Action::Undo);
    assert_eq!(run(&mut user, "g.reset()").shows(&picture(GLIDER)).generation(), 0);
}

#[test]
fn layers_are_tabs_and_unsaved_ones_outlast_their_layers() {
    let mut user = User::new(picture(GLIDER));
    user.draw(&[(9, 9)]).act(Action::NewTab);
    let lua = "g.setlayer(0) g.duplicate() g.setname('copy') g.addlayer() g.setname('first') g.movelayer(2, 0) \
               g.setlayer(3) g.dellayer() g.setlayer(1) g.dellayer() g.setlayer(1)";
    run(&mut user, lua).says("stays since it has your work");
    assert_eq!(names(&user), ["first", "copy", "untitled"]);
    assert_eq!((user.document().name(), &user.status().population), ("copy".into(), &6u8.into()));
}

#[test]
fn the_canvas_is_live_and_prompts_and_events_reach_the_script() {
    let mut user = User::new(Cells::default());
    let lua = "g.setcell(0, 0, 1) local x = g.getstring('Where?', '2') g.setcell(x, 0, 1) \
               local event repeat event = g.getevent() g.show('waiting') until event ~= '' g.show(event)";
    let _folder = start(&mut user, lua);
    assert!(matches!(prompt(&mut user), ScriptPrompt::Text { initial, .. } if initial == "2"));
    assert_eq!(user.status().population, 1u8.into());
    user.session.act(Action::AnswerScript(Some("3".into())));
    user.until(|status| status.population == 2u8.into());

    user.session.act(Action::OneGeneration);
    user.says("must wait for test.lua");
    user.wait_for(|user| user.session.script().unwrap().keeps_events().then_some(()));
    user.act(Action::ScriptEvent("key a none".into())).says("key a none").shows(&picture("o..o"));
    assert_eq!(user.act(Action::OneGeneration).generation(), 1);
}

#[test]
fn escape_and_errors_keep_what_has_been_done() {
    let mut user = User::new(Cells::default());
    let _folder = start(&mut user, "g.setcell(0, 0, 1) while true do end");
    user.until(|status| status.population == 1u8.into());
    user.act(Action::Cancel).says("stopped test.lua").shows(&picture("o"));
    run(&mut user, "g.setcell(1, 0, 1)\ng.nonsense()").says("test.lua:2:").shows(&picture("oo"));

    let _folder = start(&mut user, "g.note('Go on?') g.setcell(2, 0, 1)");
    prompt(&mut user);
    user.act(Action::AnswerScript(None)).shows(&picture("oo"));
}

#[test]
fn a_second_escape_ends_a_script_that_carries_on() {
    let mut user = User::new(Cells::default());
    let lua = "for x = 1, 9 do pcall(function() g.setcell(x, 0, 1) while true do end end) g.continue('') end";
    let _folder = start(&mut user, lua);
    for population in [1u8, 2] {
        user.until(|status| status.population == population.into());
        user.session.act(Action::Cancel);
    }
    user.says("stopped test.lua").shows(&at("oo", 1, 0));
}

#[test]
fn a_script_shares_the_clipboard() {
    let mut user = User::new(Cells::default());
    let _folder = start(&mut user, "g.paste(0, 0, 'or') g.select({0, 0, 4, 1}) g.copy() g.paste(0, 2, 'or')");
    user.event(|event| (*event == Event::ScriptNeedsClipboard).then_some(()));
    user.act(Action::AnswerScript(Some("3o!".into()))).shows(&picture("ooo ... ooo"));
    assert_eq!(user.copied(), "x = 4, y = 1, rule = B3/S23\n3o!\n");
}

#[test]
fn a_script_saves_labels_from_the_patterns_corner() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let label_in = |name: &str| {
        let saved = std::fs::read_to_string(path(name)).unwrap();
        saved.lines().find(|line| line.contains("LABEL")).unwrap().to_owned()
    };
    std::fs::write(path("first.rle"), "#CXRLE Pos=10,20\n#C [[ LABEL 1 2 8 \"here\" ]]\nx = 2, y = 2\n2o$2o!").unwrap();
    let mut user = User::new(Cells::default());
    user.act(Action::OpenFile(path("first.rle")));
    let labels = user.document().labels().to_vec();
    assert_eq!(labels[0].cell, Point::new(11, 22));

    let lua = format!("g.save([[{}]], 'rle') g.show(g.getinfo())", path("second.rle").display());
    run(&mut user, &lua).says("LABEL 1 2 8");
    assert_eq!(label_in("second.rle"), "#C [[ LABEL 1 2 8 \"here\" ]]");

    // The script opens the file itself, and moves the corner.
    let [second, third] = ["second.rle", "third.rle"].map(|name| path(name).display().to_string());
    run(&mut user, &format!("g.open([[{second}]]) g.setcell(5, 5, 1) g.save([[{third}]], 'rle')"));
    assert_eq!(label_in("third.rle"), "#C [[ LABEL 6 17 8 \"here\" ]]");
    assert_eq!(user.document().labels(), labels);
}

#[test]
fn opening_a_script_does_not_run_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("script.LUA");
    std::fs::write(&path, "golly().setcell(9, 9, 1)").unwrap();
    User::new(picture(GLIDER)).act(Action::OpenFile(path)).says("Run script").shows(&picture(GLIDER));
}
