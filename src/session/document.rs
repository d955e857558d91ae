//! One open pattern: its simulation, and all that the window keeps about it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use num_bigint::BigUint;

use super::action::{Action, DocumentId, Tool};
use super::autosave::Autosaver;
use super::editor::Editor;
use super::engine_cycle::EngineCycle;
use super::envelope::EnvelopeTracer;
use super::event::Event;
use super::follow::Follower;
use super::graph::PopulationGraph;
use super::labels::{self, Label, LabelCache};
use super::link::{EngineJob, PatternSource, SimulationLink, Update};
use super::preview::Previewer;
use super::records::FileRecord;
use super::recovery::Recovered;
use super::script_changes::ScriptedChanges;
use super::settling::SettleWatcher;
use super::slot;
use crate::analysis::Drift;
use crate::base::budget::Purpose;
use crate::base::error::{Error, Result};
use crate::edit::{Clip, Edit, Piece, PieceChange};
use crate::engine::{EngineKind, Options};
use crate::pattern::{Metadata, Pattern};
use crate::platform::plain::PlainData;
use crate::platform::task::{Context, Task, Tasks};
use crate::rule::{Marking, Rule};
use crate::script::{LayerScene, LayerView, StartingLayer};
use crate::sim::{
    HistoryBudget, Notice, Request, SelectionQuery, ShownFrame, Snapshot, Speed, Status, Version, Viewing,
};
use crate::source::SourceFile;
use crate::view::{Frame, ViewRequest};

/// The window reads the public parts. Only the session can change them.
pub(crate) struct Document {
    id: DocumentId,
    pub editor: Editor,
    pub graph: PopulationGraph,
    pub follower: Follower,
    pub settle_watcher: SettleWatcher,
    pub previewer: Previewer,
    pub envelope: EnvelopeTracer,
    /// `None` if nothing is stored. It is dropped before `link`, which may wait long for a busy engine.
    autosaver: Option<Autosaver>,
    link: SimulationLink,
    /// By [`Version::load`].
    records: Vec<FileRecord>,
    labels: LabelCache,
    is_closed: bool,
    overlay: bool,
    engine_cycle: EngineCycle,
    /// That of the last status, to notice when it changes.
    last_load: usize,
    /// The generation of the frame that was taken last.
    shown_generation: BigUint,
    /// Where to start running, if the go-to that is under way arrives there.
    run_start: Option<BigUint>,
    /// A view that a script has set, until the window has taken it.
    scripted_view: Option<LayerView>,
    /// The last load that was a script's. The view is the script's business then, and is not fitted.
    scripted_load: Option<usize>,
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

impl Document {
    /// `file` is the one that the link's pattern came from.
    pub(super) fn new(
        id: DocumentId,
        link: SimulationLink,
        file: Option<SourceFile>,
        autosaver: Option<Autosaver>,
    ) -> Self {
        let status = link.status();
        let mut graph = PopulationGraph::default();
        graph.note(status);
        let mut labels = LabelCache::default();
        labels.note_comments(&status.version.metadata.comments);
        Self {
            id,
            labels,
            editor: Editor::new(status.rule.clone()),
            graph,
            follower: Follower::default(),
            settle_watcher: SettleWatcher::default(),
            previewer: Previewer::default(),
            envelope: EnvelopeTracer::default(),
            records: vec![FileRecord { file, is_chosen: false, saved: Some(status.version.clone()) }],
            autosaver,
            is_closed: false,
            overlay: false,
            engine_cycle: EngineCycle::new(status.engine),
            last_load: status.version.load,
            shown_generation: status.generation.clone(),
            run_start: None,
            scripted_view: None,
            scripted_load: None,
            link,
        }
    }

    pub(crate) fn id(&self) -> DocumentId {
        self.id
    }

    pub(crate) fn labels(&self) -> &[Label] {
        self.labels.labels()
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

    pub(super) fn options(&self) -> &Options {
        self.link.options()
    }

    /// Whether the status shows the effect of every action so far.
    pub(super) fn is_up_to_date(&self) -> bool {
        self.link.is_up_to_date()
    }

    pub(super) fn knows_piece(&self) -> bool {
        self.editor.knows_piece(&self.link)
    }

    pub(super) fn knows_selection(&self) -> bool {
        self.editor.knows_selection(&self.link)
    }

    /// Whether the action depends on an answer that the simulation has yet to give.
    pub(super) fn must_wait(&self, action: &Action) -> bool {
        use Action::*;
        match action {
            _ if !self.knows_piece() => true,
            Press { .. } => {
                !self.knows_selection() && (self.editor.tool().selects() || self.editor.tool() == Tool::Flood)
            }
            ShrinkSelection | ClearInside | ClearOutside | FillAtRandom(_) | Cut | Copy | ToggleFollow
            | SetSymmetry(_) | Transform(_) | MoveSelection(_) | AdvancePiece | RewindPiece | AdvanceOutside
            | RunScript(_) | Answer(_) => !self.knows_selection(),
            // These depend on the rule, the notes or whether there are cells.
            NextEngine
            | PreviousEngine
            | PickState(_)
            | NextState
            | PreviousState
            | ToggleHistory
            | SetLabel { .. }
            | Paste(_)
            | PasteLastCopy
            | Stamp(_)
            | NewTab => !self.is_up_to_date(),
            _ => false,
        }
    }

    /// Performs an action that concerns this document alone.
    pub(super) fn perform(&mut self, action: Action, events: &mut Vec<Event>) -> Result<()> {
        let Self { editor, link, .. } = self;
        match action {
            Action::ToggleRunning => link.send(Request::ToggleRunning),
            Action::Pause => self.pause(),
            Action::Faster => link.send(Request::Faster),
            Action::Slower => link.send(Request::Slower),
            Action::SetSpeed(speed) => link.send(Request::SetSpeed(speed)),
            Action::OneGeneration => self.change(Request::OneGeneration),
            Action::OneStep => self.change(Request::OneStep),
            Action::OneGenerationBack => self.change(Request::OneGenerationBack),
            Action::Scrub(generation) => self.change(Request::Scrub(generation)),
            Action::GoTo(generation) => self.change(Request::GoTo(generation)),
            Action::RunFrom(generation) => {
                self.run_start = Some(generation.clone());
                self.change(Request::GoTo(generation));
            }
            Action::SetGeneration(generation) => editor.edit(Edit::Generation(generation), link),
            Action::Reset => self.change(Request::Reset),
            Action::ToggleStopWhenSettled => self.settle_watcher.toggle(link),
            Action::ToggleFollow => self.follower.toggle(editor.region().cloned(), link),
            Action::FillGraph => self.graph.fill(link),
            Action::TogglePreview => self.previewer.toggle(),
            Action::SetPreviewGenerations(generations) => self.previewer.set_generations(generations),
            Action::PreviewFurther => self.previewer.set_generations(self.previewer.generations() * 2),
            Action::PreviewNearer => self.previewer.set_generations(self.previewer.generations() / 2),
            Action::ToggleLanes => self.previewer.toggle_lanes(),
            Action::ToggleEnvelope => self.envelope.toggle(),

            Action::PickEngine(kind) => link.send(Request::SwitchEngine(kind)),
            Action::NextEngine => self.cycle_engine(EngineCycle::pick_next),
            Action::PreviousEngine => self.cycle_engine(EngineCycle::pick_previous),
            Action::ToggleOverlay => {
                self.overlay = !self.overlay;
                link.send(Request::SetOverlay(self.overlay));
            }

            Action::PickTool(tool) => editor.pick_tool(tool),
            Action::PickState(state) => editor.pick_state(state),
            Action::NextState => editor.step_state(1),
            Action::PreviousState => editor.step_state(-1),
            Action::SetSymmetry(kind) => editor.set_symmetry(kind),
            Action::Hover(cell) => editor.hover(cell, link),
            Action::Press { cell, button, cell_pixels } => editor.press(cell, button, cell_pixels, link, events),
            Action::Release => editor.release(link),
            Action::Cancel if editor.is_dragging() || editor.piece().is_some() => editor.cancel(link),
            Action::Cancel if link.status().going_to.is_some() => link.send(Request::CancelGoTo),
            Action::Cancel => editor.deselect(link),

            Action::SelectAll => editor.select(SelectionQuery::All, link),
            Action::SelectObject(cell) => editor.select_object(cell, link),
            Action::ShrinkSelection => {
                let region = editor.selected(link)?;
                editor.select(SelectionQuery::Shrunk(region), link);
            }
            Action::ClearInside => editor.clear(link)?,
            Action::ClearOutside => {
                let region = editor.selected(link)?;
                editor.edit(Edit::ClearOutside(region), link);
            }
            Action::FillAtRandom(density) => editor.fill_at_random(density, link)?,
            Action::MoveSelection(offset) => editor.change_piece(PieceChange::Move(offset), link)?,
            Action::Transform(how) => editor.change_piece(PieceChange::Transform(how), link)?,
            Action::AdvancePiece => editor.change_piece(PieceChange::Advance, link)?,
            Action::RewindPiece => editor.change_piece(PieceChange::Rewind, link)?,
            Action::AdvanceOutside => editor.advance_others(link)?,
            Action::PutDown => editor.put_down(link),
            Action::Stamp(pattern) => self.stamp(&pattern, events),
            Action::SetPasteMode(mode) => editor.set_paste_mode(mode),
            Action::SetRule(rule) => editor.edit(Edit::Rule(rule), link),
            Action::ToggleHistory => self.toggle_history()?,
            Action::SetMetadata(metadata) => link.send(Request::SetMetadata(metadata.cleaned())),
            Action::SetLabel { label, cell_pixels } => {
                let mut metadata = link.status().version.metadata.clone();
                labels::set(&mut metadata.comments, &label, cell_pixels);
                link.send(Request::SetMetadata(metadata));
            }
            Action::Undo => editor.reselect(Request::Undo, link),
            Action::Redo => editor.reselect(Request::Redo, link),

            // The session performs these itself.
            Action::Cut | Action::Copy | Action::CopyPattern(_) | Action::Paste(_) | Action::PasteLastCopy => {}
            Action::NewTab | Action::CloseTab | Action::ShowTab(_) | Action::NextTab | Action::PreviousTab => {}
            Action::OpenInTab(_) | Action::OpenFileInTab(_) | Action::OpenClipboard(_) => {}
            Action::New | Action::Open(..) | Action::OpenFile(_) | Action::Save | Action::SaveAs { .. } => {}
            Action::ExpectPaste | Action::Quit | Action::Answer(_) | Action::Set(_) => {}
            Action::RunScript(_) | Action::AnswerScript(_) | Action::ScriptEvent(_) => {}
        }
        Ok(())
    }

    pub(super) fn pause(&mut self) {
        self.link.send(Request::Pause);
    }

    pub(super) fn put_down_lifted(&mut self) {
        self.editor.put_down_lifted(&mut self.link);
    }

    pub(super) fn stamp(&mut self, pattern: &Pattern, events: &mut Vec<Event>) {
        match Clip::around(&pattern.cells) {
            Some(clip) => self.paste(&clip, &pattern.rule, events),
            None => events.push(Error::invalid("cannot paste: the pattern has no live cells").into()),
        }
    }

    /// Floats cells that are in `source_rule`. An empty pattern adopts that rule, and any other says if it differs.
    pub(super) fn paste(&mut self, clip: &Clip, source_rule: &Rule, events: &mut Vec<Event>) {
        self.editor.paste(clip, source_rule, &mut self.link);
        let Some(theirs) = self.rule_on_offer() else { return };
        let ours = self.status().rule.without_grid();
        let text = format!("those cells are meant for {theirs}, and the rule here stays {ours}");
        let notice = if self.status().bounds.is_none() {
            self.editor.edit(Edit::Rule(source_rule.clone()), &mut self.link);
            Notice::info(format!("the rule is now {source_rule}, which those cells are meant for"))
        } else if self.editor.piece().is_some_and(Piece::has_lost_states) {
            Notice::warning(format!("{text}, which lacks some of their states"))
        } else {
            Notice::info(text)
        };
        events.push(notice.into());
    }

    /// The rule that the floating piece came from, if it would run differently in this one or lose states.
    pub(crate) fn rule_on_offer(&self) -> Option<Rule> {
        let theirs = self.editor.piece()?.source_rule.without_grid();
        let ours = self.status().rule.without_grid();
        let is_ours_with_history = ours.lives_in_odd_states() && ours.with_marking(None).as_ref() == Ok(&theirs);
        (theirs != ours && !is_ours_with_history).then_some(theirs)
    }

    /// Starts a task on the floating piece, or else the selected cells, and the pattern that they belong to.
    pub(super) fn spawn_with_selected<T: Send + 'static>(
        &mut self,
        clears: bool,
        work: fn(Clip, Pattern) -> Result<T>,
    ) -> Result<Task<T>> {
        let Self { editor, link, .. } = self;
        if let Some(piece) = editor.piece() {
            let clip = piece.clip.clone();
            let task = link.spawn_with_snapshot(Vec::new(), move |snapshot| {
                let cells = clip.cells.clone();
                work(clip, Pattern { cells, metadata: Metadata::default(), ..snapshot.pattern })
            });
            if clears {
                editor.clear(link)?;
            }
            return Ok(task);
        }
        let region = editor.selected(link)?;
        let then = if clears { vec![Request::Edit(Edit::ClearInside(region.clone()))] } else { Vec::new() };
        Ok(link.spawn_with_snapshot(then, move |Snapshot { pattern, .. }| {
            work(Clip::cut(&pattern.cells, &region), pattern)
        }))
    }

    pub(super) fn spawn_with_snapshot<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(Snapshot) -> Result<T> + Send + 'static,
    ) -> Task<T> {
        self.link.spawn_with_snapshot(Vec::new(), work)
    }

    pub(super) fn spawn_with_lease<T: Send + 'static, P: Send + 'static>(
        &mut self,
        purpose: Purpose,
        source: PatternSource,
        work: impl FnOnce(Pattern, Options, &Context<P>) -> Result<T> + Send + 'static,
    ) -> Task<T, P> {
        self.link.spawn_with_lease(purpose, source, work)
    }

    pub(super) fn spawn_job<A: PlainData, T: PlainData, P: PlainData>(
        &mut self,
        purpose: Purpose,
        source: PatternSource,
        arguments: A,
        work: EngineJob<A, T, P>,
    ) -> Task<T, P> {
        self.link.spawn_job(purpose, source, arguments, work)
    }

    pub(super) fn fetch_pattern(&mut self) -> Task<Pattern> {
        self.link.fetch_pattern()
    }

    pub(super) fn replace_options(&mut self, options: Options) {
        self.link.replace_options(options);
    }

    pub(super) fn set_history_budget(&mut self, budget: HistoryBudget) {
        self.link.send(Request::SetHistoryBudget(budget));
    }

    /// A lifted selection is put down, so that no edit is out of sight and unrecorded.
    pub(super) fn go_behind(&mut self) {
        self.editor.end_drag(&mut self.link);
        self.put_down_lifted();
        self.previewer.suspend();
        self.link.go_behind();
    }

    pub(super) fn come_to_front(&mut self) {
        self.link.come_to_front();
    }

    /// Replaces the pattern with an empty one to draw in.
    pub(super) fn start_afresh(&mut self, rule: Rule) {
        self.editor.pick_tool(Tool::Draw);
        self.open(Pattern::default().with_rule(rule), None);
    }

    pub(super) fn forget_undo(&mut self) {
        self.link.send(Request::ForgetUndo);
    }

    /// Replaces the pattern, as a step that can be undone.
    pub(super) fn open(&mut self, pattern: Pattern, file: Option<SourceFile>) {
        // The pencil that an empty tab starts with would deface the pattern at the first attempt to pan.
        if self.status().bounds.is_none() && !pattern.cells.is_empty() && self.editor.tool() == Tool::Draw {
            self.editor.pick_tool(Tool::Pan);
        }
        let pattern = labels::on_plane(pattern);
        let saved = Version::unedited(&pattern, self.records.len());
        self.load(pattern, FileRecord { file, is_chosen: false, saved: Some(saved) });
    }

    /// Recovered edits are still unsaved.
    pub(super) fn recover(&mut self, recovered: Recovered) {
        self.load(
            labels::on_plane(recovered.pattern),
            FileRecord { file: recovered.slot.file(), is_chosen: false, saved: None },
        );
        // Undoing this load would drop the only copy of the edits.
        self.forget_undo();
        if let Some(autosaver) = &mut self.autosaver {
            autosaver.adopt(recovered.slot);
        }
    }

    /// Pauses, and gives the document as a layer, whose `present` is still to come from the task.
    pub(super) fn begin_script(&mut self) -> (StartingLayer, Task<Pattern>) {
        self.editor.cancel(&mut self.link);
        self.pause();
        self.hold();
        let status = self.status();
        let named = Pattern { metadata: status.version.metadata.clone(), ..status.origin.clone() };
        let layer = StartingLayer {
            is_edited_since_start: status.is_edited_since_origin,
            selection: self.editor.selection().cloned(),
            step: status.step.clone(),
            ..StartingLayer::new(named, self.record().file.clone())
        };
        (layer, self.fetch_pattern())
    }

    /// Keeps each of a script's scenes from being loaded into the engine.
    pub(super) fn hold(&mut self) {
        self.link.send(Request::Hold(true));
    }

    pub(super) fn end_script(&mut self) {
        self.link.send(Request::Hold(false));
    }

    pub(super) fn show_scripted(&mut self, layer: LayerScene, changes: &mut ScriptedChanges) {
        if let Some(scene) = layer.pattern {
            changes.show(scene, &mut self.records, &self.editor, &mut self.link);
            self.scripted_load = changes.load().or(self.scripted_load);
        }
        if let Some(selection) = layer.selection {
            self.editor.set_selection(selection, &mut self.link);
        }
        if let Some(step) = layer.step {
            self.link.send(Request::SetSpeed(Speed::of_step(&step)));
        }
        if layer.view.is_some() {
            self.scripted_view = layer.view;
        }
    }

    pub(super) fn take_scripted_view(&mut self) -> Option<LayerView> {
        self.scripted_view.take()
    }

    /// Whether the present pattern was opened by a script, which has chosen the view.
    pub(crate) fn is_load_scripted(&self) -> bool {
        self.scripted_load == Some(self.status().version.load)
    }

    /// The user has left for good, so any edits are not to be offered back.
    pub(super) fn close(&mut self) {
        self.is_closed = true;
    }

    pub(super) fn set_view(&mut self, view: ViewRequest) {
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
                Update::Selection(region) => self.editor.note_answered_selection(region),
                Update::Piece(piece) => self.editor.note_answered_piece(*piece),
                Update::Status => self.note_status(events),
            }
        }
        self.graph.poll();
        self.follower.poll(&mut self.link, events);
        self.settle_watcher.poll(self.editor.is_dragging(), &mut self.link, events);
    }

    /// Keeps up what is drawn over the cells. It comes after a batch of actions, so that it starts once for them all.
    pub(super) fn update_previews(&mut self, events: &mut Vec<Event>) {
        self.previewer.poll(&self.editor, &mut self.link);
        self.envelope.poll(&mut self.link, events);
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

    /// Sends a request that changes the cells or the generation, which ends any drag.
    fn change(&mut self, request: Request) {
        self.editor.end_drag(&mut self.link);
        self.link.send(request);
    }

    /// Any suffix counts as on.
    fn toggle_history(&mut self) -> Result<()> {
        let rule = &self.status().rule;
        let toggled = rule.with_marking(if rule.marking().is_some() { None } else { Some(Marking::History) })?;
        self.editor.edit(Edit::Rule(toggled), &mut self.link);
        Ok(())
    }

    fn cycle_engine(&mut self, pick: fn(&mut EngineCycle, &Rule) -> Option<&'static EngineKind>) {
        if let Some(kind) = pick(&mut self.engine_cycle, &self.link.status().rule) {
            self.link.send(Request::SwitchEngine(kind));
        }
    }

    fn load(&mut self, pattern: Pattern, record: FileRecord) {
        self.change(Request::Open { pattern: Box::new(pattern), load: self.records.len() });
        self.records.push(record);
        self.editor.deselect(&mut self.link);
    }

    fn note_status(&mut self, events: &mut Vec<Event>) {
        self.engine_cycle.note_running(self.link.status().engine);
        let load = self.status().version.load;
        if load != self.last_load {
            self.last_load = load;
            self.follower.stop(&mut self.link);
            self.graph = PopulationGraph::default();
            if self.link.is_in_front() {
                events.push(Event::Opened);
            }
        }
        self.labels.note_comments(&self.link.status().version.metadata.comments);
        self.editor.note_rule(&self.link.status().rule);
        self.graph.note(self.link.status());
        let has_stopped = self.link.is_up_to_date() && self.link.status().going_to.is_none();
        if has_stopped && self.run_start.take().is_some_and(|start| start == self.link.status().generation) {
            self.link.send(Request::ToggleRunning);
        }
    }
}
