//! The one table of commands and their keys, which also feeds the menus, the tooltips and the help.

use glam::DVec2;

use super::command::{Command, DialogKind, PanelKind, PathEntry, Prompt};
use crate::base::geometry::Point;
use crate::edit::Transform;
use crate::engine::registry;
use crate::session::{Action, Tool};
use crate::sim::Speed;

pub(super) const IS_MAC: bool = cfg!(target_os = "macos");
/// The chords that a browser keeps for itself, each with the one that a page has instead, if it needs one.
const KEPT_BY_BROWSERS: [(&str, Option<&str>); 8] = [
    ("Ctrl+T", Some("Alt+T")),
    ("Ctrl+W", Some("Alt+W")),
    ("Ctrl+N", Some("Alt+B")),
    ("Ctrl+PageDown", Some("Alt+PageDown")),
    ("Ctrl+PageUp", Some("Alt+PageUp")),
    ("Ctrl+Tab", None),
    ("Ctrl+Shift+Tab", None),
    ("Ctrl+Q", None),
];

/// Whether the keyboard is a Mac's.
pub(super) fn is_mac() -> bool {
    #[cfg(browser)]
    return crate::platform::web::page::is_mac();
    #[cfg(not(browser))]
    IS_MAC
}

pub(super) struct Binding {
    /// Chords as [`super::chord::spell`] spells them, with spaces between.
    keys: &'static str,
    pub label: &'static str,
    pub command: fn() -> Command,
}

impl Binding {
    /// The chords as this platform's users know them.
    pub(super) fn chords(&self) -> impl Iterator<Item = String> {
        self.chords_on(is_mac()).into_iter()
    }

    fn keys(&self, is_browser: bool) -> impl Iterator<Item = &'static str> + use<> {
        self.keys.split_whitespace().filter_map(move |chord| {
            let kept = KEPT_BY_BROWSERS.iter().find(|(kept, _)| is_browser && *kept == chord);
            kept.map_or(Some(chord), |&(_, replacement)| replacement)
        })
    }

    fn chords_on(&self, is_mac: bool) -> Vec<String> {
        let chords = self.keys(cfg!(browser));
        if !is_mac {
            return chords.map(str::to_owned).collect();
        }
        // Most Macs have no key that deletes forwards, and the system keeps Cmd with Space or Tab.
        let is_kept = |chord: &str| chord.starts_with("Ctrl") && (chord.ends_with("Space") || chord.ends_with("Tab"));
        chords
            .filter(|chord| !chord.ends_with("Delete") && !is_kept(chord))
            .map(|chord| chord.replace("Ctrl", "Cmd"))
            .collect()
    }

    pub(super) fn shortcut(&self) -> String {
        self.chords().next().unwrap_or_default()
    }
}

/// Defines a constant for each binding, and [`SECTIONS`].
macro_rules! table {
    ($($section:literal { $($(#[$only:meta])? $name:ident: $keys:literal, $label:literal => $command:expr;)* })*) => {
        $($($(#[$only])? pub(super) const $name: Binding = Binding { keys: $keys, label: $label, command: || $command.into() };)*)*
        pub(super) const SECTIONS: &[(&str, &[Binding])] = &[$(($section, &[$($(#[$only])? $name),*])),*];
    };
}

/// The share of the canvas that an arrow key pans by.
const SCROLL: f64 = 0.125;

table! {
    "Run" {
        RUN: "Enter", "Run or pause" => Action::ToggleRunning;
        NEXT: "Space", "One generation" => Action::OneGeneration;
        STEP: "Tab", "One step" => Action::OneStep;
        BACK: "Backspace", "One generation back" => Action::OneGenerationBack;
        FASTER: "+ =", "Faster" => Action::Faster;
        SLOWER: "- _", "Slower" => Action::Slower;
        FLAT_OUT: "M", "Run flat out" => Action::SetSpeed(Speed::FlatOut);
        DOUBLING: "Shift+M", "Keep doubling the step" => Action::SetSpeed(Speed::Doubling);
        RESET: "Ctrl+R", "Reset" => Action::Reset;
        GO_TO: "Ctrl+G", "Go to generation…" => Command::ToggleDialog(DialogKind::Prompt(Prompt::GoTo));
        SET_GENERATION: "Ctrl+Shift+G", "Set generation…" => Command::ToggleDialog(DialogKind::Prompt(Prompt::SetGeneration));
        STEP_SIZE: "Shift+Tab", "Step size…" => Command::ToggleDialog(DialogKind::Prompt(Prompt::StepSize));
        SETTLE: "Shift+S", "Stop when settled" => Action::ToggleStopWhenSettled;
        NEXT_ENGINE: "E", "Next engine" => Action::NextEngine;
        PREVIOUS_ENGINE: "Shift+E", "Previous engine" => Action::PreviousEngine;
    }
    "View" {
        ZOOM_IN: "]", "Zoom in" => Command::Zoom(1.0);
        ZOOM_OUT: "[", "Zoom out" => Command::Zoom(-1.0);
        LEFT: "Left", "Pan" => Command::Scroll(DVec2::NEG_X * SCROLL);
        RIGHT: "Right", "Pan" => Command::Scroll(DVec2::X * SCROLL);
        UP: "Up", "Pan" => Command::Scroll(DVec2::NEG_Y * SCROLL);
        DOWN: "Down", "Pan" => Command::Scroll(DVec2::Y * SCROLL);
        FIT: "F", "Fit" => Command::Fit;
        KEEP_FITTING: "Shift+F", "Keep fitting" => Command::KeepFitting;
        GO_TO_CELL: "J", "Go to a cell…" => Command::ToggleDialog(DialogKind::Prompt(Prompt::GoToCell));
        PREVIOUS_VIEW: "Alt+Left", "Previous view" => Command::PreviousView;
        ADD_BOOKMARK: "Ctrl+B", "Bookmark this view" => Command::AddBookmark;
        NEXT_BOOKMARK: "Shift+J", "Next bookmark" => Command::NextBookmark;
        FOLLOW: "T", "Follow the spaceship" => Action::ToggleFollow;
        OVERLAY: "O", "Engine overlay" => Action::ToggleOverlay;
        GRID: "G", "Grid lines" => Command::ToggleGrid;
        AGES: "A", "Ages and trails" => Command::ToggleAges;
        ICONS: "Shift+I", "Icons" => Command::ToggleIcons;
        HEXAGONS: "Shift+G", "Hexagons" => Command::ToggleHexagons;
        FULL_SCREEN: "F11", "Full screen" => Command::ToggleFullScreen;
        HELP: "H F1 ?", "Help" => Command::ToggleDialog(DialogKind::Help);
    }
    "Future and past" {
        PREVIEW: "V", "Preview" => Action::TogglePreview;
        PREVIEW_FURTHER: "}", "Look twice as far" => Action::PreviewFurther;
        PREVIEW_NEARER: "{", "Look half as far" => Action::PreviewNearer;
        LANES: "Shift+V", "Lanes of ships" => Action::ToggleLanes;
        ENVELOPE: "U", "Lasting envelope" => Action::ToggleEnvelope;
    }
    "Tools" {
        DRAW: "F2", "Draw" => Action::PickTool(Tool::Draw);
        ERASE: "F3", "Erase" => Action::PickTool(Tool::Erase);
        SELECT: "F4", "Select" => Action::PickTool(Tool::Select);
        PAN: "F5", "Pan" => Action::PickTool(Tool::Pan);
        LASSO: "F6", "Lasso" => Action::PickTool(Tool::Lasso);
        LINE: "F7", "Line" => Action::PickTool(Tool::Line);
        RECTANGLE: "F8", "Rectangle" => Action::PickTool(Tool::Rectangle);
        FLOOD: "F9", "Flood fill" => Action::PickTool(Tool::Flood);
        LABEL: "N", "Label" => Action::PickTool(Tool::Label);
    }
    "Edit" {
        UNDO: "Ctrl+Z", "Undo" => Action::Undo;
        REDO: "Ctrl+Y Ctrl+Shift+Z", "Redo" => Action::Redo;
        CUT: "Ctrl+X", "Cut" => Action::Cut;
        COPY: "Ctrl+C", "Copy" => Action::Copy;
        PASTE: "Ctrl+V", "Paste" => Command::Paste;
        CANCEL: "Escape", "Cancel or deselect" => Command::Escape;
    }
    "States" {
        NEXT_STATE: ".", "Next state" => Action::NextState;
        PREVIOUS_STATE: ",", "Previous state" => Action::PreviousState;
        PICK_STATE: "K", "State under the pointer" => Command::PickPointedState;
        HISTORY: "Shift+H", "History" => Action::ToggleHistory;
    }
    "Selection" {
        SELECT_ALL: "Ctrl+A", "Select all" => Action::SelectAll;
        SHRINK: "S", "Shrink to fit" => Action::ShrinkSelection;
        CLEAR: "Delete Ctrl+Backspace", "Clear" => Action::ClearInside;
        CLEAR_OUTSIDE: "Shift+Delete Ctrl+Shift+Backspace", "Clear outside" => Action::ClearOutside;
        FILL: "Ctrl+5", "Fill at random" => Command::Fill;
    }
    "Selection or floating piece" {
        TURN_RIGHT: ">", "Rotate clockwise" => Action::Transform(Transform::RotateClockwise);
        TURN_LEFT: "<", "Rotate anticlockwise" => Action::Transform(Transform::RotateAnticlockwise);
        FLIP_ACROSS: "X", "Flip left to right" => Action::Transform(Transform::FlipLeftRight);
        FLIP_DOWN: "Y", "Flip top to bottom" => Action::Transform(Transform::FlipTopBottom);
        NUDGE_LEFT: "Shift+Left", "Nudge" => Action::MoveSelection(Point::new(-1, 0));
        NUDGE_RIGHT: "Shift+Right", "Nudge" => Action::MoveSelection(Point::new(1, 0));
        NUDGE_UP: "Shift+Up", "Nudge" => Action::MoveSelection(Point::new(0, -1));
        NUDGE_DOWN: "Shift+Down", "Nudge" => Action::MoveSelection(Point::new(0, 1));
        ADVANCE_PIECE: "Ctrl+Space W", "Advance it" => Action::AdvancePiece;
        REWIND_PIECE: "Q Ctrl+Shift+Space", "Rewind it" => Action::RewindPiece;
        ADVANCE_OUTSIDE: "Shift+Space", "Advance all else" => Action::AdvanceOutside;
        PUT_DOWN: "D", "Put it down" => Action::PutDown;
    }
    "Tabs" {
        NEW_TAB: "Ctrl+T", "New tab" => Action::NewTab;
        CLOSE_TAB: "Ctrl+W", "Close tab" => Action::CloseTab;
        NEXT_TAB: "Ctrl+Tab Ctrl+PageDown", "Next tab" => Action::NextTab;
        PREVIOUS_TAB: "Ctrl+PageUp Ctrl+Shift+Tab", "Previous tab" => Action::PreviousTab;
        OPEN_CLIPBOARD: "Ctrl+Shift+O", "Open clipboard" => Command::OpenClipboard;
    }
    "File" {
        NEW: "Ctrl+N", "New" => Action::New;
        OPEN: "Ctrl+O", "Open…" => Command::Open(PathEntry::SystemDialog);
        OPEN_TYPED: "Ctrl+L", "Open by path…" => Command::Open(PathEntry::Typed);
        SAVE: "Ctrl+S", "Save" => Action::Save;
        SAVE_AS: "Ctrl+Shift+S", "Save as…" => Command::SaveAs(PathEntry::SystemDialog);
        SAVE_TYPED: "Ctrl+Shift+L", "Save by path…" => Command::SaveAs(PathEntry::Typed);
        #[cfg(browser)]
        COPY_LINK: "Ctrl+K", "Copy link" => Command::CopyLink;
        PICTURE: "Ctrl+E", "Export PNG…" => Command::ExportPicture;
        ANIMATION: "Ctrl+Shift+E", "Export GIF or crop…" => Command::ToggleDialog(DialogKind::Export);
        RUN_SCRIPT: "Ctrl+Shift+R", "Run script…" => Command::RunScript;
        QUIT: "Ctrl+Q", "Quit" => Action::Quit;
    }
    "Panels" {
        LIBRARY: "L", "Library" => Command::TogglePanel(PanelKind::Library);
        PATTERN: "R", "Rule, name and comments" => Command::TogglePanel(PanelKind::Pattern);
        IDENTIFY: "I", "Identify" => Command::TogglePanel(PanelKind::Identify);
        GRAPH: "P", "Population graph" => Command::TogglePanel(PanelKind::Graph);
        RACE: "B", "Race the engines" => Command::TogglePanel(PanelKind::Race);
        SEARCH: "Shift+B", "Search soups" => Command::TogglePanel(PanelKind::Search);
        TOUR: "Shift+F1", "Tour of the engines" => Command::StartTour;
    }
}

pub(super) fn all_chords() -> impl Iterator<Item = &'static str> {
    SECTIONS.iter().flat_map(|(_, bindings)| *bindings).flat_map(|binding| binding.keys.split_whitespace())
}

pub(super) fn command(chord: &str) -> Option<Command> {
    let mut bindings = SECTIONS.iter().flat_map(|(_, bindings)| *bindings);
    if let Some(binding) = bindings.find(|binding| binding.keys(cfg!(browser)).any(|key| key == chord)) {
        return Some((binding.command)());
    }
    let digit = chord.parse().ok()?;
    let engine = registry::ENGINES.iter().find(|kind| kind.key == Some(digit))?;
    Some(Action::PickEngine(engine).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_chord_has_two_meanings_and_the_promised_ones_have_one() {
        let mut chords = Vec::from_iter(all_chords());
        chords.sort_unstable();
        assert_eq!(chords.windows(2).find(|pair| pair[0] == pair[1]), None);
        let promised = "[ ] Left Right Up Down F Shift+F Enter Space Tab Backspace + - Ctrl+R 0 1 2 3 4 5 6 7 8 9 E Shift+E \
                        O G H F1 F11 F2 F4 F5 Ctrl+N Ctrl+O Ctrl+S Ctrl+Z Ctrl+Y Ctrl+X Ctrl+C Ctrl+V Ctrl+A Ctrl+Q Delete < > X Y \
                        Ctrl+Space Shift+Space Shift+Right Escape Ctrl+T Ctrl+W Ctrl+Tab Ctrl+Shift+O";
        assert_eq!(promised.split(' ').find(|chord| command(chord).is_none()), None);
    }

    #[test]
    fn in_a_browser_every_command_but_quit_has_a_key_of_its_own() {
        let bindings = || SECTIONS.iter().flat_map(|(_, bindings)| *bindings);
        let keyless = bindings().filter(|binding| binding.keys(true).next().is_none());
        assert_eq!(Vec::from_iter(keyless.map(|binding| binding.label)), ["Quit"]);
        let mut chords = Vec::from_iter(bindings().flat_map(|binding| binding.keys(true)));
        chords.sort_unstable();
        assert_eq!(chords.windows(2).find(|pair| pair[0] == pair[1]), None);
    }

    #[test]
    fn a_mac_is_shown_only_keys_that_it_has() {
        assert_eq!(CLEAR.chords_on(true), ["Cmd+Backspace"]);
        assert_eq!(CLEAR.chords_on(false), ["Delete", "Ctrl+Backspace"]);
        let mut bindings = SECTIONS.iter().flat_map(|(_, bindings)| *bindings);
        assert!(bindings.all(|binding| !binding.chords_on(true).is_empty()));
    }
}
