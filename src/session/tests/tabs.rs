//! Several patterns at once, and the clipboard between them.

use super::*;
use crate::pattern::Metadata;
use crate::testing::rule;

const POST: &str =
    "Look what I found:\r\n\r\nCode: Select all\r\n#N Found\r\nx = 3, y = 1, rule = B36/S23\r\n3o!\r\n\r\nEnjoy!";

fn named(name: &str, rows: &str) -> Pattern {
    Pattern { metadata: Metadata { name: Some(name.into()), ..Metadata::default() }, ..picture(rows).into() }
}

fn names(user: &User) -> Vec<String> {
    user.session.documents().iter().map(Document::name).collect()
}

#[test]
fn each_tab_has_its_own_cells_history_and_selection() {
    let mut user = User::new(named("First", GLIDER));
    user.go_to(4).play([Action::SelectAll, Action::Copy, Action::NewTab, Action::PasteLastCopy]);
    assert_eq!((user.status().undo, user.editor().selection()), (None, None));
    user.drag(Button::Primary, &[(1, 1)]).shows(&picture(GLIDER));
    assert_eq!(user.act(Action::NextTab).editor().selection(), Some(&Rect::new(1, 1, 3, 3)));
    user.act(Action::Undo).shows(&picture(GLIDER));
    user.play([Action::PreviousTab, Action::Undo]).shows(&Cells::default());

    user.act(Action::OpenInTab(named("Third", "o"))).play([Action::PreviousTab, Action::CloseTab]);
    assert_eq!((names(&user), user.document().name()), (vec!["First".into(), "Third".into()], "Third".into()));
    user.play([Action::CloseTab, Action::CloseTab]).shows(&Cells::default());
    assert_eq!(names(&user), ["untitled"]);
}

#[test]
fn a_file_opened_for_parts_is_not_drawn_on_or_saved_beside_by_accident() {
    let mut user = User::new(named("Mine", "o"));
    user.play([Action::NewTab, Action::Open(picture(GLIDER).into(), Some(PathBuf::from("/parts/all.rle").into()))]);
    assert_eq!(user.editor().tool(), Tool::Pan);
    assert_eq!(user.act(Action::NextTab).session.suggested_path(), PathBuf::from("Mine.rle"));
}

#[test]
fn closing_and_quitting_ask_about_each_tab_with_unsaved_edits() {
    let mut user = User::new(named("First", "o"));
    user.draw(&[(1, 1)]).act(Action::OpenInTab(named("Second", "o"))).draw(&[(2, 2)]);
    let asks_about = |user: &mut User, name| assert!(user.session.question().unwrap().text.contains(name));
    asks_about(user.act(Action::CloseTab), "Second");
    asks_about(user.play([Action::Cancel, Action::NewTab, Action::Quit]), "First");
    asks_about(user.act(Action::Answer(Answer::Discard)), "Second");
    assert!(!user.events.contains(&Event::Quit));
    assert!(user.act(Action::Answer(Answer::Discard)).events.contains(&Event::Quit));
}

#[test]
fn after_a_crash_every_tab_is_offered_back_and_a_closed_one_is_not() {
    let home = tempfile::tempdir().unwrap();
    let folders = Some(Folders { config: home.path().join("config"), data: home.path().join("data") });
    let open = || User::start(Launch { folders: folders.clone(), ..launch(Cells::default(), registry::DEFAULT) });
    let mut crashing = open();
    for name in ["One", "Closed", "Two"] {
        crashing.act(Action::OpenInTab(named(name, "o"))).draw(&[(1, 0)]);
    }
    crashing.play([Action::PreviousTab, Action::CloseTab, Action::Answer(Answer::Discard)]);
    drop(crashing);

    let mut user = open();
    let question = user.session.question().unwrap().text;
    assert!(question.contains("One") && question.contains("Two") && !question.contains("Closed"), "{question}");
    user.act(Action::Answer(Answer::Accept));
    assert_eq!(user.session.documents().len(), 2);
    for _ in 0..2 {
        assert!(user.act(Action::NextTab).shows(&picture("oo")).document().has_unsaved_edits());
    }
}

#[test]
fn tabs_share_one_budget_and_a_run_waits_while_its_tab_is_behind() {
    const MEMORY: u64 = 4 << 20;
    let options = Options::default().with_threads(1).with_memory(MEMORY);
    let start = soup(256, 256, "B3/S23", 7);
    let mut user = User::start(Launch { options, ..launch(start.clone(), engine("tiles")) });
    for _ in 0..3 {
        for _ in 0..30 {
            user.act(Action::OneGeneration);
        }
        user.act(Action::OpenInTab(start.clone()));
    }
    let statuses = Vec::from_iter(user.session.documents().iter().map(Document::status));
    let history: u64 = statuses.iter().map(|status| status.history_memory).sum();
    assert!((MEMORY / 16..=MEMORY / 4).contains(&history), "{history}");
    assert!(statuses[..3].iter().all(|status| status.stats.memory == 0));

    user.play([Action::ToggleRunning, Action::NextTab]);
    let left_at = user.session.documents()[3].status().generation.clone();
    user.go_to(40).follows_from(&start);
    assert_eq!(user.session.documents()[3].status().generation, left_at);
    user.act(Action::PreviousTab).until(|status| status.generation > left_at);
}

#[test]
fn the_clipboard_opens_in_a_new_tab_with_its_rule_and_name() {
    let mut user = User::new(picture("o"));
    user.act(Action::OpenClipboard(Ok("no pattern here".into()))).says("cannot open the clipboard");
    user.act(Action::OpenClipboard(Ok(POST.into()))).shows(&picture("ooo"));
    assert_eq!((names(&user), &user.status().rule), (vec!["untitled".into(), "Found".into()], &rule("B36/S23")));
}

#[test]
fn an_empty_tab_adopts_a_pastes_rule_and_any_other_offers_it() {
    let mut user = User::new(Cells::default());
    user.act(Action::Paste(Ok(POST.into()))).says("the rule is now B36/S23");
    assert_eq!((&user.status().rule, user.document().rule_on_offer()), (&rule("B36/S23"), None));
    assert_eq!(user.act(Action::Paste(Ok("3o!".into()))).status().rule, rule("B36/S23"), "bare cells name no rule");

    let mut user = User::new(picture("o"));
    user.act(Action::Paste(Ok(POST.into()))).says("the rule here stays B3/S23");
    let offered = user.document().rule_on_offer().unwrap();
    assert!(user.act(Action::SetRule(offered)).editor().piece().is_some());
    assert_eq!(user.document().rule_on_offer(), None);
}

#[test]
fn only_a_copy_of_the_whole_pattern_keeps_its_notes() {
    let mut user = User::new(named("Pair", "o.o"));
    assert!(user.play([Action::SelectAll, Action::Copy]).copied().contains("#N Pair"));
    assert!(!user.select((0, 0), (1, 0)).act(Action::Copy).copied().contains("Pair"));
    let other = named("Other", "oo").with_rule(rule("B2/S"));
    assert_eq!(user.act(Action::CopyPattern(other)).copied(), "#N Other\nx = 2, y = 1, rule = B2/S\n2o!\n");
}
