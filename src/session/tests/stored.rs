use std::fs;
use std::path::Path;

use super::*;
use crate::format::tests::DRIFT;
use crate::pattern::Metadata;

/// As the first release wrote them. Every later release must read these.
const SETTINGS_V1: &str = r#"{"version": 1, "theme": "high-contrast", "age_colors": true, "grid": false,
    "library_folders": ["/patterns"], "recent_files": ["/patterns/gun.rle"]}"#;
const AUTOSAVE_V1: [(&str, &str); 2] = [
    ("edits-a1b2c3.json", r#"{"version":1,"name":"Ship","file":"/patterns/ship.rle"}"#),
    ("edits-a1b2c3.mc", "[M2] (lifescope)\n#R B36/S23\n#G 7\n#N Ship\n.*$..*$***$\n4 0 0 0 1\n"),
];

fn folders(home: &Path) -> Folders {
    Folders { config: home.join("config"), data: home.join("data") }
}

fn open(home: &Path) -> User {
    User::start(Launch { folders: Some(folders(home)), ..launch(Cells::default(), registry::DEFAULT) })
}

fn store(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn autosave_count(home: &Path) -> usize {
    let entries = fs::read_dir(folders(home).autosaves()).into_iter().flatten();
    entries.filter(|entry| entry.as_ref().unwrap().path().extension().is_some_and(|ending| ending == "mc")).count()
}

/// The version in the note of the only autosave.
fn autosave_version(home: &Path) -> serde_json::Value {
    let mut paths = fs::read_dir(folders(home).autosaves()).unwrap().map(|entry| entry.unwrap().path());
    let note = fs::read(paths.find(|path| path.extension().unwrap() == "json").unwrap()).unwrap();
    serde_json::from_slice::<serde_json::Value>(&note).unwrap()["version"].take()
}

#[test]
fn settings_outlive_the_window_and_two_windows_keep_each_others() {
    let home = tempfile::tempdir().unwrap();
    let (mut first, mut second) = (open(home.path()), open(home.path()));
    first.play([Setting::Theme(ThemeName::Light), Setting::AddLibraryFolder("/a".into())].map(Action::Set));
    second.play(
        [Setting::Grid(false), Setting::AgeColors(true), Setting::AddLibraryFolder("/b".into())].map(Action::Set),
    );
    first.act(Action::Set(Setting::RemoveLibraryFolder("/a".into())));
    second.play([Setting::Icons(false), Setting::Hexagons(true)].map(Action::Set));
    let settings = open(home.path()).session.settings().clone();
    assert_eq!((settings.icons, settings.hexagons), (false, true));
    assert_eq!((settings.theme, settings.grid, settings.age_colors), (ThemeName::Light, false, true));
    assert_eq!(settings.library_folders, [Path::new("/b")]);
}

#[test]
fn version_1_settings_are_read_and_unknown_fields_kept() {
    let home = tempfile::tempdir().unwrap();
    let path = folders(home.path()).settings();
    store(&path, &SETTINGS_V1.replacen('{', r#"{"sound": "on", "#, 1));
    let mut user = open(home.path());
    let settings = user.act(Action::Set(Setting::Grid(false))).session.settings().clone();
    assert_eq!((settings.theme, settings.grid, settings.age_colors), (ThemeName::HighContrast, false, true));
    assert_eq!((settings.icons, settings.hexagons), (true, false));
    assert_eq!(
        [settings.library_folders, settings.recent_files],
        [["/patterns"], ["/patterns/gun.rle"]].map(|paths| paths.map(PathBuf::from))
    );
    assert!(user.events.is_empty() && fs::read_to_string(path).unwrap().contains(r#""sound": "on""#));
}

#[test]
fn damaged_or_newer_settings_are_set_aside_with_a_warning() {
    let home = tempfile::tempdir().unwrap();
    let path = folders(home.path()).settings();
    let cases = [
        ("{\"vers", "damaged"),
        ("[]", "damaged"),
        (r#"{"version":1,"grid":3}"#, "damaged"),
        (r#"{"version":2}"#, "newer"),
    ];
    for (number, (text, fault)) in (1..).zip(cases) {
        store(&path, text);
        assert_eq!(open(home.path()).says(fault).session.settings(), &settings::Settings::default());
        assert_eq!(fs::read_to_string(path.with_file_name(format!("settings.unused-{number}.json"))).unwrap(), text);
    }
}

#[test]
fn folders_that_cannot_be_written_are_reported_and_work_goes_on() {
    let home = tempfile::NamedTempFile::new().unwrap();
    let mut user = open(home.path());
    user.act(Action::Set(Setting::Grid(false))).says("settings will not be kept");
    assert!(!user.draw(&[(0, 0)]).says("cannot autosave").shows(&picture("o")).session.settings().grid);
}

#[test]
fn an_abrupt_close_says_truly_where_the_edits_are() {
    let home = tempfile::tempdir().unwrap();
    let mut user = open(home.path());
    assert_eq!(user.session.rescue_edits(), None);
    assert!(user.draw(&[(0, 0)]).session.rescue_edits().unwrap().contains("will be offered"));

    let no_folder = tempfile::NamedTempFile::new().unwrap();
    let fate = open(no_folder.path()).draw(&[(0, 0)]).says("cannot autosave").session.rescue_edits().unwrap();
    let (_, rescued) = fate.split_once("could not be autosaved, so they are in ").unwrap();
    assert_eq!(Pattern::open(rescued).unwrap().pattern.cells, picture("o"));
    fs::remove_file(rescued).unwrap();
}

#[test]
fn edits_are_offered_back_whole_until_they_are_saved_or_discarded() {
    let home = tempfile::tempdir().unwrap();
    let mut crashing = open(home.path());
    let metadata = Metadata { name: Some("Wire".into()), author: Some("Ann".into()), comments: vec!["A note.".into()] };
    crashing.go_to(3).play([Action::SetRule("B36/S23".parse().unwrap()), Action::SetMetadata(metadata)]);
    let edited = crashing.draw(&[(-70, 41), (-60, 45)]).pattern();
    drop(crashing);

    assert!(open(home.path()).act(Action::Cancel).session.question().is_none());
    // Recovered edits are still unsaved, so they survive a second crash.
    for _ in 0..2 {
        let mut user = open(home.path());
        assert!(user.session.question().unwrap().text.contains("Wire"));
        let recovered = user.act(Action::Answer(Answer::Accept)).shows(&edited.cells).pattern();
        assert_eq!(
            (&recovered.rule, &recovered.generation, &recovered.metadata),
            (&edited.rule, &edited.generation, &edited.metadata)
        );
        assert!(user.act(Action::Undo).shows(&edited.cells).document().has_unsaved_edits());
    }
    let save = Action::SaveAs { path: home.path().join("wire.rle"), may_replace: false };
    open(home.path()).act(Action::Answer(Answer::Accept)).act(save);
    open(home.path()).draw(&[(0, 0)]).act(Action::Quit).act(Action::Answer(Answer::Discard));
    assert_eq!(fs::read_dir(folders(home.path()).autosaves()).unwrap().count(), 0);
}

#[test]
fn edits_reach_the_disk_when_the_window_hangs_or_closes_at_once() {
    for hangs in [true, false] {
        let home = tempfile::tempdir().unwrap();
        let mut user = open(home.path());
        for action in drag(Button::Secondary, &[(0, 0)]) {
            user.session.act(action);
        }
        user.wait_for(|user| user.document().has_unsaved_edits().then_some(()));
        let began = Instant::now();
        while hangs && autosave_count(home.path()) == 0 {
            assert!(began.elapsed() < PATIENCE, "nothing is written unless the session is polled");
            std::thread::sleep(Duration::from_millis(10));
        }
        drop(user);
        open(home.path()).act(Action::Answer(Answer::Accept)).shows(&picture("o"));
    }
}

#[test]
fn a_living_windows_edits_are_not_offered_and_abandoned_ones_go_to_one_window() {
    let home = tempfile::tempdir().unwrap();
    let mut living = open(home.path());
    living.draw(&[(0, 0)]);
    living.wait_for(|_| (autosave_count(home.path()) > 0).then_some(()));
    let mut crashing = open(home.path());
    assert_eq!(crashing.draw(&[(5, 5)]).session.question(), None);
    drop(crashing);

    let (mut first, second) = (open(home.path()), open(home.path()));
    assert!(first.session.question().is_some() && second.session.question().is_none());
    assert_eq!(first.act(Action::Answer(Answer::Discard)).session.question(), None);
    drop(living);
    open(home.path()).act(Action::Answer(Answer::Accept)).shows(&picture("o"));
}

#[test]
fn a_version_1_autosave_is_recovered_and_a_newer_one_left_alone() {
    let home = tempfile::tempdir().unwrap();
    let folder = folders(home.path()).autosaves();
    for (name, text) in AUTOSAVE_V1 {
        store(&folder.join(name), &text.replace(r#""version":1"#, r#""version":3"#));
    }
    assert_eq!((open(home.path()).session.question(), autosave_count(home.path())), (None, 1));
    for (name, text) in AUTOSAVE_V1 {
        store(&folder.join(name), text);
    }
    let mut user = open(home.path());
    assert_eq!(user.act(Action::Answer(Answer::Accept)).shows(&at(GLIDER, 0, 1)).generation(), 7);
    assert_eq!(
        (user.document().name().as_str(), user.document().file()),
        ("Ship", Some(Path::new("/patterns/ship.rle")))
    );
}

#[test]
fn what_the_first_release_stored_opens_whole() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases/029a5d6/home");
    let home = tempfile::tempdir().unwrap();
    let copy = |from: &str, to: PathBuf| store(&to, &fs::read_to_string(stored.join(from)).unwrap());
    copy("CONFIG/lifescope/settings.json", folders(home.path()).settings());
    for name in ["edits-9wAswY.json", "edits-9wAswY.mc"] {
        copy(&format!("DATA/lifescope/autosave/{name}"), folders(home.path()).autosaves().join(name));
    }

    let mut user = open(home.path());
    let settings = user.session.settings();
    assert_eq!((settings.theme, settings.age_colors, settings.grid), (ThemeName::Dark, true, false));
    assert!(user.session.question().unwrap().text.contains("Acorn"));
    let recovered = user.act(Action::Answer(Answer::Accept)).pattern();
    assert_eq!(
        recovered.to_text(crate::Format::Rle).unwrap(),
        "#CXRLE Pos=0,-38 Gen=3\n#N Acorn\n#O Charles Corderman, 1971\n\
         #C Seven cells that grow to 633 and settle after 5,206 generations.\n\
         x = 42, y = 42, rule = B36/S23\n41bo38$2bobo$2ob3o$3b2obo$4b2o!\n"
    );
    assert!(user.document().has_unsaved_edits() && user.events == [Event::Opened]);
}

#[test]
fn an_autosave_keeps_states_and_opens_after_its_rule_file_is_gone() {
    let home = tempfile::tempdir().unwrap();
    let [ship, rule] = ["ship.rle", "Drift.rule"].map(|name| home.path().join(name));
    store(&ship, "x = 2, y = 1, rule = Drift\nAB!");
    store(&rule, DRIFT);
    open(home.path()).act(Action::OpenFile(ship.clone())).draw(&[(2, 0)]);
    fs::remove_file(rule).unwrap();
    assert_eq!(autosave_version(home.path()), 2);

    let mut user = open(home.path());
    user.act(Action::Answer(Answer::Accept)).shows(&picture("ABA")).act(Action::Save).says("saved");
    assert_eq!(Pattern::open(ship).unwrap().pattern.cells, picture("ABA"));
    user.go_to(2).shows(&picture("..ABA"));
}

#[test]
fn recovered_edits_still_ask_before_costing_their_file_anything() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("two.rle");
    store(&path, "x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!\n");
    open(home.path()).act(Action::OpenFile(path.clone())).draw(&[(9, 9)]);
    assert_eq!(autosave_version(home.path()), 1);
    let mut user = open(home.path());
    let question = user.act(Action::Answer(Answer::Accept)).act(Action::Save).session.question().unwrap();
    assert!(question.text.contains("the patterns after the first"));

    // The first release did not record what it had dropped.
    let home = tempfile::tempdir().unwrap();
    let quoted_path = serde_json::to_string(&path).unwrap();
    for (name, text) in AUTOSAVE_V1 {
        store(&folders(home.path()).autosaves().join(name), &text.replace(r#""/patterns/ship.rle""#, &quoted_path));
    }
    let mut user = open(home.path());
    let question = user.act(Action::Answer(Answer::Accept)).act(Action::Save).session.question().unwrap();
    assert!(question.text.contains("would lose"));
}
