//! One open pattern: its simulation, and all that the window keeps about it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use num_bigint::BigUint;

use super::autosave::Autosaver;
use super::editor::Editor;
use super::event::Event;
use super::follow::Follower;
use super::graph::PopulationGraph;
use super::link::{SimulationLink, Update};
use super::records::FileRecord;
use super::recovery::Recovered;
use super::settling::SettleWatcher;
use super::slot;
use crate::analysis::Drift;
use crate::base::error::Result;
use crate::base::text;
use crate::edit::Edit;
use crate::engine::{EngineKind, registry};
use crate::pattern::{Metadata, Pattern};
use crate::platform::task::{Task, Tasks};
use crate::rule::{Marking, Rule};
use crate::sim::{Request, ShownFrame, Status, Version, Viewing};
use crate::source::SourceFile;
use crate::view::{Frame, ViewRequest};

/// The window reads the public parts. Only the session can change them.
pub(crate) struct Document {
    pub editor: Editor,
    pub graph: PopulationGraph,
    pub follower: Follower,
    pub settle_watcher: SettleWatcher,
    /// `None` if nothing is stored. It is dropped before `link`, which may wait long for a busy engine.
    autosaver: Option<Autosaver>,
    pub(super) link: SimulationLink,
    /// By [`Version::load`].
    records: Vec<FileRecord>,
    is_closed: bool,
    overlay: bool,
    /// Where "next engine" counts from, so that one that refuses the pattern can be passed.
    last_picked: &'static EngineKind,
    /// The engine and the load in the last status, to notice when they change.
    last_engine: &'static EngineKind,
    last_load: usize,
    /// The generation of the frame that was taken last.
    shown_generation: BigUint,
}

/// A frame for the canvas.
#[derive(Debug)]
pub(crate) struct CanvasFrame {
    pub frame: Frame,
    pub rule: Rule,
    pub generation: BigUint,
    /// How far the followed spaceship has gone since the frame before. The camera must move with it.
    pub drift: Option<Drift>,
}

#[derive(Clone, Copy)]
pub(super) enum EngineOrder {
    Next,
    Previous,
}

impl Document {
    /// `file` is the one that the link's pattern came from.
    pub(super) fn new(link: SimulationLink, file: Option<SourceFile>, autosaver: Option<Autosaver>) -> Self {
        let status = link.status();
        let mut graph = PopulationGraph::default();
        graph.note(status);
        Self {
            editor: Editor::new(status.rule.clone()),
            graph,
            follower: Follower::default(),
            settle_watcher: SettleWatcher::default(),
            records: vec![FileRecord { file, is_chosen: false, saved: Some(status.version.clone()) }],
            autosaver,
            is_closed: false,
            overlay: false,
            last_picked: status.engine,
            last_engine: status.engine,
            last_load: status.version.load,
            shown_generation: status.generation.clone(),
            link,
        }
    }

    pub(crate) fn status(&self) -> &Status {
        self.link.status()
    }

    pub(crate) fn overlay(&self) -> bool {
        self.overlay
    }

    /// The pattern's own name, or else its file's.
    pub(crate) fn name(&self) -> String {
        self.record().name(&self.status().version)
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        self.record().path()
    }

    pub(crate) fn has_unsaved_edits(&self) -> bool {
        self.record().saved.as_ref() != Some(&self.status().version)
    }

    pub(super) fn record(&self) -> &FileRecord {
        &self.records[self.status().version.load]
    }

    pub(super) fn note_saved(&mut self, path: PathBuf, version: Version) {
        let load = version.load;
        self.records[load] = FileRecord { file: Some(path.into()), is_chosen: true, saved: Some(version) };
    }

    /// Sends a request that changes the cells or the generation, which ends any drag.
    pub(super) fn change(&mut self, request: Request) {
        self.editor.end_drag(&mut self.link);
        self.link.send(request);
    }

    pub(super) fn set_metadata(&mut self, typed: Metadata) {
        self.change(Request::SetMetadata(cleaned(typed)));
    }

    pub(super) fn stamp(&mut self, pattern: &Pattern, events: &mut Vec<Event>) {
        self.editor.stamp(pattern, events);
    }

    /// Any suffix counts as on.
    pub(super) fn toggle_history(&mut self) -> Result<()> {
        let rule = &self.status().rule;
        let toggled = rule.with_marking(if rule.marking().is_some() { None } else { Some(Marking::History) })?;
        self.editor.edit(Edit::Rule(toggled), &mut self.link);
        Ok(())
    }

    pub(super) fn toggle_overlay(&mut self) {
        self.overlay = !self.overlay;
        self.link.send(Request::SetOverlay(self.overlay));
    }

    /// Passes over the engines that cannot run the rule.
    pub(super) fn cycle_engine(&mut self, order: EngineOrder) {
        let mut engines = registry::ENGINES.to_vec();
        if matches!(order, EngineOrder::Previous) {
            engines.reverse();
        }
        let Some(present) = engines.iter().position(|&kind| kind == self.last_picked) else { return };
        engines.rotate_left(present + 1);
        if let Some(kind) = engines.into_iter().find(|kind| kind.check_rule(&self.status().rule).is_ok()) {
            self.last_picked = kind;
            self.link.send(Request::SwitchEngine(kind));
        }
    }

    /// Replaces the pattern, as a step that can be undone.
    pub(super) fn open(&mut self, pattern: Pattern, file: Option<SourceFile>) {
        let saved = Version::unedited(&pattern, self.records.len());
        self.load(pattern, FileRecord { file, is_chosen: false, saved: Some(saved) });
    }

    /// Recovered edits are still unsaved.
    pub(super) fn recover(&mut self, recovered: Recovered) {
        self.load(recovered.pattern, FileRecord { file: recovered.slot.file(), is_chosen: false, saved: None });
        // Undoing this load would drop the only copy of the edits.
        self.link.send(Request::ForgetUndo);
        if let Some(autosaver) = &mut self.autosaver {
            autosaver.adopt(recovered.slot);
        }
    }

    /// The user has left for good, so any edits are not to be offered back.
    pub(super) fn close(&mut self) {
        self.is_closed = true;
    }

    pub(super) fn set_view(&mut self, view: ViewRequest) {
        self.editor.note_view(&view);
        self.link.set_view(Viewing { view, generation: self.shown_generation.clone() });
    }

    pub(super) fn take_frame(&mut self) -> Option<CanvasFrame> {
        let ShownFrame { frame, rule, generation } = self.link.take_frame()?;
        let drift = self.follower.motion().map(|motion| motion.drift(&self.shown_generation, &generation));
        self.shown_generation = generation.clone();
        Some(CanvasFrame { frame, rule, generation, drift })
    }

    /// Takes in what the simulation and the document's tasks have done.
    pub(super) fn poll(&mut self, events: &mut Vec<Event>) {
        for update in self.link.poll() {
            match update {
                Update::Notice(notice) => events.push(notice.into()),
                Update::Selection(rect) => self.editor.note_answered_selection(rect),
                Update::Status => self.note_status(events),
            }
        }
        self.editor.poll();
        self.graph.poll();
        self.follower.poll(&mut self.link, events);
        self.settle_watcher.poll(self.editor.is_dragging(), &mut self.link, events);
    }

    /// Gives the autosaver the unsaved edits, or tells it that there are none.
    pub(super) fn autosave(&mut self, events: &mut Vec<Event>) {
        let needs_keeping = self.has_unsaved_edits() && !self.is_closed;
        let file = self.record().file.clone();
        let Some(autosaver) = &mut self.autosaver else { return };
        let status = self.link.status();
        if needs_keeping {
            if !autosaver.holds(&status.version) {
                autosaver.keep(status.version.clone(), status.last_edited.clone(), file);
            }
        } else if self.is_closed || self.link.is_up_to_date() {
            autosaver.clear();
        }
        autosaver.poll(events);
    }

    /// Blocks until any unsaved edits are on disk, and says where they are.
    pub(super) fn rescue_edits(&mut self, tasks: &Tasks) -> Option<String> {
        if !self.has_unsaved_edits() || self.is_closed {
            return None;
        }
        let file = self.record().file.clone();
        let status = self.link.status();
        if let Some(autosaver) = &mut self.autosaver {
            // Written afresh, since an earlier write may have failed.
            autosaver.keep(status.version.clone(), status.last_edited.clone(), file);
            if autosaver.flush().is_ok() {
                return Some("the unsaved edits will be offered at the next start".to_owned());
            }
        }
        let pattern = status.last_edited.clone();
        let writing: Task<PathBuf> = tasks.spawn(move |_| slot::write_to_temporary_folder(&pattern));
        Some(match writing.wait(Duration::MAX)? {
            Ok(path) => format!("the unsaved edits could not be autosaved, so they are in {}", path.display()),
            Err(error) => format!("the unsaved edits could not be autosaved, and are lost: {error}"),
        })
    }

    fn load(&mut self, pattern: Pattern, record: FileRecord) {
        self.change(Request::Open { pattern: Box::new(pattern), load: self.records.len() });
        self.records.push(record);
        self.editor.deselect(&mut self.link);
    }

    fn note_status(&mut self, events: &mut Vec<Event>) {
        let engine = self.status().engine;
        if engine != self.last_engine {
            self.last_engine = engine;
            self.last_picked = engine;
        }
        let load = self.status().version.load;
        if load != self.last_load {
            self.last_load = load;
            self.follower.stop(&mut self.link);
            self.graph = PopulationGraph::default();
            events.push(Event::Opened);
        }
        self.editor.note_rule(&self.link.status().rule);
        self.graph.note(self.link.status());
    }
}

/// Metadata as a pattern may hold it: single lines, and no empty name or author.
fn cleaned(typed: Metadata) -> Metadata {
    let line = |field: Option<String>| {
        let line = text::printable(field?.trim());
        (!line.is_empty()).then_some(line)
    };
    let comment_lines = typed.comments.iter().flat_map(|comment| comment.split('\n'));
    let comments = comment_lines.map(|comment| text::printable(comment.trim_end())).collect();
    Metadata { name: line(typed.name), author: line(typed.author), comments }
}
