//! What the window opens with.

use std::path::PathBuf;

use num_bigint::BigUint;

use super::gui::Gui;
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::engine::{EngineKind, Options};
use crate::pattern::Pattern;
use crate::platform::folders::Folders;
use crate::platform::task::Wake;
use crate::session::{Action, Launch, Session, Setting};
use crate::sim::{Notice, Speed};
use crate::source::SourceFile;

pub(crate) struct Start {
    pub pattern: Pattern,
    /// The file that the pattern came from, and the warnings from reading it.
    pub file: Option<SourceFile>,
    pub warnings: Vec<String>,
    /// A zip archive with several patterns, to offer once the window is open.
    pub bundle: Option<PathBuf>,
    pub rule_folders: Vec<PathBuf>,
    pub engine: &'static EngineKind,
    pub options: Options,
    pub folders: Option<Folders>,
    pub speed: Speed,
    pub is_paused: bool,
    pub overlay: bool,
    /// How far to advance first.
    pub generations: Option<BigUint>,
    /// The cell in the middle, and a cell's width as a power of two points. Otherwise the pattern is fitted.
    pub view: Option<(Point, f64)>,
    /// Whether it is a small player, with no menus.
    pub is_embedded: bool,
    /// Whether the user named no pattern, and so may want a word of welcome.
    pub is_showpiece: bool,
}

impl Start {
    pub(super) fn open(self, wake: Wake) -> Result<(Session, Gui)> {
        let Self { pattern, file, rule_folders, engine, options, folders, .. } = self;
        let mut session = Session::start(Launch { pattern, file, rule_folders, engine, options, folders, wake })?;
        session.act(Action::SetSpeed(self.speed));
        if self.overlay {
            session.act(Action::ToggleOverlay);
        }
        let first_generation = self.generations.map(|generations| &session.status().generation + generations);
        let is_advanced = first_generation.is_some();
        match first_generation {
            Some(generation) if self.is_paused => session.act(Action::GoTo(generation)),
            Some(generation) => session.act(Action::RunFrom(generation)),
            None if self.is_paused => {}
            None => session.act(Action::ToggleRunning),
        }
        if let Some(bundle) = self.bundle {
            session.act(Action::OpenFile(bundle));
        }

        let mut gui = Gui::new(&session);
        gui.is_embedded = self.is_embedded;
        gui.viewport.navigator.keeps_fitting = is_advanced && self.view.is_none();
        gui.viewport.first_view = self.view;
        for warning in self.warnings {
            gui.notify(Notice::warning(warning));
        }
        if self.is_showpiece {
            gui.viewport.navigator.keeps_fitting = true;
            gui.viewport.has_caption = true;
            if session.is_first_launch() {
                session.act(Action::Set(Setting::AgeColors(true)));
            }
        }
        Ok((session, gui))
    }
}
