use std::fs;
use std::path::Path;

use super::*;
use crate::format::tests::{DRIFT, zip_of};
use crate::format::{ReadOptions, read_file};
use crate::pattern::Metadata;

fn read(path: &Path) -> Pattern {
    read_file(path, &ReadOptions::default()).unwrap().pattern
}

fn save_as(path: &Path) -> Action {
    Action::SaveAs { path: path.to_owned(), may_replace: false }
}

#[test]
fn a_pattern_is_saved_with_its_metadata_and_opened_again() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::new(picture(GLIDER));
    let metadata =
        Metadata { name: Some("My\x1b glider".into()), author: Some(" ".into()), comments: vec!["one\ntwo".into()] };
    assert!(user.act(Action::SetMetadata(metadata)).go_to(4).document().has_unsaved_edits());
    user.act(Action::Save).event(|event| (*event == Event::NeedsSavePath("My-glider.rle".into())).then_some(()));
    let path = folder.path().join("ship.rle");
    user.play([save_as(&folder.path().join("ship")), Action::Answer(Answer::Alternative)]);
    assert!(!user.says("saved").document().has_unsaved_edits());

    user.act(Action::New).shows(&Cells::default()).event(|event| (*event == Event::Opened).then_some(()));
    assert_eq!((user.document().name().as_str(), user.document().file()), ("untitled", None));
    assert_eq!(user.act(Action::OpenFile(path.clone())).shows(&at(GLIDER, 1, 1)).generation(), 4);
    let expected =
        Metadata { name: Some("My glider".into()), author: None, comments: vec!["one".into(), "two".into()] };
    assert_eq!(user.status().version.metadata, expected);
    assert_eq!(user.session.settings().recent_files, std::slice::from_ref(&path));

    user.play(drag(Button::Secondary, &[(0, 0)]).into_iter().chain([Action::Save]));
    assert_eq!(read(&path).population(), 6u8.into());
    assert!(user.act(Action::Undo).document().has_unsaved_edits());
    assert!(!user.act(Action::Redo).document().has_unsaved_edits());
}

#[test]
fn saving_over_a_file_that_holds_more_than_was_read_asks_first() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("two.rle");
    let original = "x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!\n";
    fs::write(&path, original).unwrap();
    let link = folder.path().join("link.rle");
    fs::hard_link(&path, &link).unwrap();

    let mut user = User::new(Cells::default());
    user.act(Action::OpenFile(path.clone())).draw(&[(9, 9)]);
    for save in [Action::Save, Action::SaveAs { path: link, may_replace: true }] {
        assert!(user.act(save).session.question().unwrap().text.contains("would lose"));
        user.act(Action::Answer(Answer::Cancel));
    }
    let elsewhere = Event::NeedsSavePath(folder.path().join("two-edited.rle"));
    user.play([Action::Save, Action::Answer(Answer::Accept)]).event(|event| (*event == elsewhere).then_some(()));
    assert_eq!(fs::read_to_string(&path).unwrap(), original);

    user.play([Action::Save, Action::Answer(Answer::Alternative)]);
    assert_eq!(read(&path).population(), 4u8.into());
    assert_eq!(user.draw(&[(7, 7)]).act(Action::Save).session.question(), None);
    assert_eq!(read(&path).population(), 5u8.into());
}

#[test]
fn a_file_that_fails_to_load_or_is_cancelled_leaves_the_pattern_alone() {
    let folder = tempfile::tempdir().unwrap();
    let bad = folder.path().join("bad.rle");
    fs::write(&bad, "x = 3, y = 3, rule = B9/S23\n3o!").unwrap();
    let mut user = User::new(Cells::default());
    user.draw(&[(0, 0), (1, 0)]);
    user.act(Action::OpenFile(bad)).says("bad.rle").act(Action::OpenFile("missing.rle".into())).says("no such file");
    user.session.act(Action::OpenFile("soup:512x512".into()));
    assert_eq!(user.session.loader().map(|loader| (loader.name(), loader.share_done())), Some(("soup:512x512", 0.0)));
    assert_eq!(user.act(Action::Cancel).shows(&picture("oo")).session.question(), None);
}

#[test]
fn leaving_unsaved_edits_asks_first() {
    for leave in [Action::New, Action::Open(picture("o").into(), None), Action::OpenFile("glider".into()), Action::Quit]
    {
        let folder = tempfile::tempdir().unwrap();
        let has_left =
            |user: &mut User| take(&mut user.events).iter().any(|event| matches!(event, Event::Opened | Event::Quit));
        let asked = || {
            let mut user = User::new(Cells::default());
            // In one burst, so that the stroke is still on its way when the question is due.
            user.play(drag(Button::Secondary, &[(0, 0), (2, 0)]).into_iter().chain([leave.clone()]));
            assert_eq!(user.session.question().unwrap().text, "Save the changes to untitled?");
            user
        };
        assert!(!has_left(asked().act(Action::Cancel).shows(&picture("ooo"))));
        assert!(has_left(asked().act(Action::Answer(Answer::Discard))));

        let path = folder.path().join("kept.rle");
        let accept = Action::Answer(Answer::Accept);
        assert!(has_left(asked().play([accept.clone(), save_as(&path)])));
        assert_eq!(read(&path).cells, picture("ooo"));
        let unwritable = save_as(&path.join("under-a-file.rle"));
        assert!(!has_left(asked().play([accept.clone(), unwritable]).says("cannot write")));
        let dismissed = [accept, Action::Answer(Answer::Cancel), save_as(&folder.path().join("later.rle"))];
        assert!(!has_left(asked().play(dismissed).says("saved")));
    }
}

#[test]
fn a_later_generation_does_not_replace_edits_or_their_file_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("brief.rle");
    let mut user = User::new(Cells::default());
    let accept = || Action::Answer(Answer::Accept);
    user.draw(&[(0, 0), (1, 0)]).go_to(5).act(Action::Quit).act(accept()).act(save_as(&path));
    assert!(user.session.question().unwrap().text.contains("at generation 0, or as it has run since, to generation 5"));
    user.act(accept()).event(|event| (*event == Event::Quit).then_some(()));
    assert_eq!(read(&path).cells, picture("oo"));

    let mut user = User::new(Cells::default());
    user.act(Action::OpenFile(path.clone())).go_to(5).act(Action::Save).act(Action::Cancel);
    assert_eq!(read(&path).cells, picture("oo"));
    let copy = folder.path().join("later.rle");
    user.act(save_as(&copy)).says("saved");
    assert_eq!(read(&copy).generation, 5u8.into());
}

#[test]
fn running_alone_needs_no_saving() {
    let mut user = User::new(picture(GLIDER));
    user.go_to(9).act(Action::Quit).event(|event| (*event == Event::Quit).then_some(()));
}

#[test]
fn another_file_is_replaced_only_when_the_user_agrees() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("theirs.rle");
    fs::write(&path, "o!").unwrap();
    let mut user = User::new(picture(GLIDER));
    // A dialog's consent is to the name as typed, and not to the one with an ending added.
    for action in [save_as(&path), Action::SaveAs { path: path.with_extension(""), may_replace: true }] {
        assert!(user.act(action).session.question().unwrap().text.contains("theirs.rle already exists"));
        user.act(Action::Cancel);
    }
    assert_eq!(read(&path).cells, picture("o"));
    user.play([save_as(&path), Action::Answer(Answer::Accept)]);
    assert_eq!(read(&path).cells, picture(GLIDER));
}

#[test]
fn saving_does_not_write_over_an_opened_file_in_a_poorer_format() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.lif");
    fs::write(&path, "#Life 1.05\n#D Life 1.06 has no place for this.\n#P 0 0\n***\n").unwrap();
    let mut user = User::new(Cells::default());
    user.act(Action::OpenFile(path.clone())).draw(&[(5, 5)]).act(Action::Save);
    user.event(|event| (*event == Event::NeedsSavePath(path.with_extension("rle"))).then_some(()));
    user.play([save_as(&path), Action::Answer(Answer::Accept)]).draw(&[(7, 7)]).act(Action::Save);
    assert_eq!(read(&path).population(), 5u8.into());
}

#[test]
fn a_save_that_loses_the_rule_is_seen_before_quitting() {
    let folder = tempfile::tempdir().unwrap();
    let mut user = User::new(picture(GLIDER));
    user.play([Action::SetRule("B36/S23".parse().unwrap()), Action::Quit]).act(Action::Answer(Answer::Accept));
    user.act(save_as(&folder.path().join("plain.cells"))).says("no place for the rule");
    assert!(!user.events.contains(&Event::Quit));
}

#[test]
fn undoing_a_load_brings_back_the_file_and_its_unsaved_edits() {
    let mut user = User::start(Launch {
        file: Some(PathBuf::from("/patterns/first.rle").into()),
        ..launch(picture("o"), engine("tiles"))
    });
    user.draw(&[(1, 0)]).act(Action::OpenFile("glider".into())).act(Action::Answer(Answer::Discard));
    assert_eq!((user.document().file(), user.document().has_unsaved_edits()), (None, false));
    user.act(Action::Undo).shows(&picture("oo"));
    assert_eq!((user.document().name().as_str(), user.document().has_unsaved_edits()), ("first.rle", true));
}

#[test]
fn history_is_opened_and_saved_with_its_states() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("marked.rle");
    fs::write(&path, "x = 3, y = 2, rule = LifeHistory\n3A$3D!\n").unwrap();
    let mut user = User::start(launch(Cells::default(), registry::DEFAULT));
    user.act(Action::OpenFile(path.clone())).draw(&[(0, 2)]).act(Action::Save).says("saved");
    assert_eq!(read(&path).cells, picture("AAA DDD A"));
}

#[test]
fn a_zip_offers_its_patterns_and_is_never_saved_over() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("zipped.rle");
    let archive = zip_of(&[("a/ship.rle", "x = 2, y = 1, rule = Drift\nAB!"), ("b.rle", "o!"), ("Drift.rule", DRIFT)]);
    fs::write(&path, &archive).unwrap();
    let mut user = User::start(launch(Cells::default(), registry::DEFAULT));
    let choice = user.act(Action::OpenFile(path.clone())).event(|event| match event {
        Event::ChoosePattern(choice) => Some(choice.clone()),
        _ => None,
    });
    user.act(Action::OpenFile(choice.path_of(&choice.names[0]))).draw(&[(2, 0)]).shows(&picture("ABA"));

    let beside = folder.path().join("ship.rle");
    user.act(Action::Save).event(|event| (*event == Event::NeedsSavePath(beside.clone())).then_some(()));
    user.act(save_as(&beside)).says("saved");
    assert_eq!((read(&beside).cells, fs::read(&path).unwrap()), (picture("ABA"), archive));
}

#[test]
fn a_copy_takes_its_states_and_its_rule_to_another_window() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("Drift.rule"), DRIFT).unwrap();
    let mut user =
        User::start(Launch { rule_folders: vec![folder.path().into()], ..launch(Cells::default(), registry::DEFAULT) });
    let elsewhere = tempfile::NamedTempFile::new().unwrap();
    fs::write(&elsewhere, "x = 2, y = 1, rule = Drift\nAB!").unwrap();
    user.act(Action::OpenFile(elsewhere.path().into())).play([Action::SelectAll, Action::Copy]);
    let text = user.copied();
    let copied = crate::format::read_text(&text).unwrap().pattern;
    assert_eq!((&copied.cells, copied.rule.states()), (&picture("AB"), 3));

    // The other window has the rule only from the copy, so a text may name it, carry it, or leave it out.
    for text in [&text, "x = 2, y = 1, rule = Drift\nAB!", "AB!"] {
        let mut other = User::start(launch(Pattern::default().with_rule(copied.rule.clone()), registry::DEFAULT));
        let place = drag(Button::Primary, &[(1, 0)]);
        other.play([Action::Paste(Ok(text.into()))].into_iter().chain(place));
        assert_eq!(other.pattern().state_counts(), copied.state_counts());
        assert_eq!(other.events, []);
    }
}
