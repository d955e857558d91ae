//! Golly's options and cursors. All can be set and read back, and the window follows the few that it has too.

use std::collections::BTreeMap;
use std::mem::{replace, take};
use std::ops::RangeInclusive;

use crate::base::error::{Error, Result};

/// With some that only older scripts use.
const OFF_AT_FIRST: &str = "autofit fullscreen hyperspeed showallstates showexact showhashinfo showicons showlayerbar \
    showoverlay showtimeline hashing showpatterns showscripts smartscale stacklayers swapcolors switchlayers syncviews tilelayers";
const ON_AT_FIRST: &str = "restoreview savexrle showboldlines showeditbar showfiles showgrid showpopulation \
    showprogress showscrollbars showstatusbar showtoolbar synccursors";
const NUMBERS: [(&str, i64, RangeInclusive<i64>); 5] = [
    ("boldspacing", 10, 2..=1000),
    ("maxdelay", 2000, 0..=5000),
    ("mindelay", 250, 0..=5000),
    ("opacity", 50, 1..=100),
    ("showbuttons", 1, 0..=4),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cursor {
    Draw,
    Pick,
    Select,
    Move,
    ZoomIn,
    ZoomOut,
}

impl Cursor {
    const ALL: [Self; 6] = [Self::Draw, Self::Pick, Self::Select, Self::Move, Self::ZoomIn, Self::ZoomOut];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Draw => "Draw",
            Self::Pick => "Pick",
            Self::Select => "Select",
            Self::Move => "Move",
            Self::ZoomIn => "Zoom In",
            Self::ZoomOut => "Zoom Out",
        }
    }

    pub(super) fn named(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|cursor| cursor.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::invalid(format!("'{name}' is not one of {}", Self::ALL.map(Self::name).join(", "))))
    }
}

/// What a script has set since the last scene.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct WindowChanges {
    pub cursor: Option<Cursor>,
    pub drawing_state: Option<u8>,
    pub shows_grid: Option<bool>,
    pub keeps_fitting: Option<bool>,
}

pub(super) struct ScriptOptions {
    values: BTreeMap<&'static str, (i64, RangeInclusive<i64>)>,
    cursor: Cursor,
    drawing_state: u8,
    changes: WindowChanges,
}

impl ScriptOptions {
    /// `window` is how the window stands, as far as there is one.
    pub(super) fn new(window: &WindowChanges) -> Self {
        let mut values = BTreeMap::from(NUMBERS.map(|(name, value, range)| (name, (value, range))));
        values.extend(OFF_AT_FIRST.split_whitespace().map(|name| (name, (0, 0..=1))));
        values.extend(ON_AT_FIRST.split_whitespace().map(|name| (name, (1, 0..=1))));
        if let Some(shows_grid) = window.shows_grid {
            values.insert("showgrid", (shows_grid.into(), 0..=1));
        }
        Self {
            values,
            cursor: window.cursor.unwrap_or(Cursor::Draw),
            drawing_state: window.drawing_state.unwrap_or(1),
            changes: WindowChanges::default(),
        }
    }

    pub(super) fn get(&self, name: &str) -> Result<i64> {
        match self.values.get(name) {
            Some(&(value, _)) => Ok(value),
            None if name == "drawingstate" => Ok(self.drawing_state.into()),
            None => Err(Error::invalid(format!("there is no option '{name}'"))),
        }
    }

    /// A value out of range becomes the nearest that is in it. `states` is how many the rule has.
    pub(super) fn set(&mut self, name: &str, value: i64, states: u16) {
        if let Some((old, range)) = self.values.get_mut(name) {
            *old = value.clamp(*range.start(), *range.end());
        }
        match name {
            "drawingstate" => {
                self.drawing_state = value.clamp(0, i64::from(states) - 1) as u8;
                self.changes.drawing_state = Some(self.drawing_state);
            }
            "showgrid" => self.changes.shows_grid = Some(value > 0),
            "autofit" => self.changes.keeps_fitting = Some(value > 0),
            _ => {}
        }
    }

    /// The user's choice, which holds unless the script has made one that the window has yet to see.
    pub(super) fn note_drawing_state(&mut self, state: u8) {
        if self.changes.drawing_state.is_none() {
            self.drawing_state = state;
        }
    }

    pub(super) fn cursor(&self) -> Cursor {
        self.cursor
    }

    /// Returns the old one.
    pub(super) fn set_cursor(&mut self, cursor: Cursor) -> Cursor {
        self.changes.cursor = Some(cursor);
        replace(&mut self.cursor, cursor)
    }

    pub(super) fn has_changes(&self) -> bool {
        self.changes != WindowChanges::default()
    }

    pub(super) fn take_changes(&mut self) -> WindowChanges {
        take(&mut self.changes)
    }
}
