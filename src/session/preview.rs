//! Looking ahead of the scene, with any floating piece in it, whenever either changes.
//!
//! It keeps its lease and its copy of the pattern from one nudge to the next. Each would take a word with the
//! simulation, whose answer is collected only after the frame that is being drawn.

use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigUint;

use super::editor::Editor;
use super::link::SimulationLink;
use crate::analysis::forecast::{self, Forecast, Lane, Outcome};
use crate::base::budget::{Lease, Purpose};
use crate::base::error::Result;
use crate::edit::{Edit, Piece};
use crate::engine::Options;
use crate::pattern::{Cells, Pattern};
use crate::platform::job;
use crate::platform::task::{Context, Task};
#[cfg(not(browser))]
use crate::platform::threads;

const USUAL_GENERATIONS: u64 = 128;
/// The outcome can take a core for a long time, so it lets the picture be drawn first.
const OUTCOME_DELAY: Duration = Duration::from_millis(120);

pub(crate) struct Previewer {
    is_on: bool,
    /// Whether lanes are wanted even without the preview.
    shows_lanes: bool,
    generations: u64,
    lease: Awaited<Arc<Lease>>,
    /// The pattern as of `subject`.
    present: Awaited<Pattern>,
    subject: Option<PreviewSubject>,
    /// Whether `task` has yet to be started for `subject`.
    is_due: bool,
    task: Option<Task<Option<Outcome>, PreviewProgress>>,
    /// These stay until the next come, so that the picture does not blink at each nudge.
    forecast: Option<Arc<Forecast>>,
    lanes: Arc<[Lane]>,
    fixed_lanes: Option<Arc<FixedLanes>>,
    outcome: Option<Result<Outcome>>,
}

#[derive(Clone, PartialEq)]
struct PreviewSubject {
    load: usize,
    timeline: u64,
    piece_revision: u64,
    /// The present generation and how far to look from it. `None` asks only for lanes, which outlast a run.
    span: Option<(BigUint, u64)>,
}

#[derive(Clone, Default)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
struct PreviewProgress {
    forecast: Option<Arc<Forecast>>,
    lanes: Option<Arc<[Lane]>>,
    fixed_lanes: Option<Arc<FixedLanes>>,
}

/// The lanes of all but the piece, which a nudge leaves as they are.
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
struct FixedLanes {
    cells: Cells,
    lanes: Vec<Lane>,
}

enum Awaited<T> {
    Unasked,
    Asked(Task<T>),
    Answered(Result<T>),
}

impl<T: Clone> Awaited<T> {
    fn get(&mut self, ask: impl FnOnce() -> Task<T>) -> Option<Result<T>> {
        if matches!(self, Self::Unasked) {
            *self = Self::Asked(ask());
        }
        if let Self::Asked(task) = self {
            *self = Self::Answered(task.poll()?);
        }
        if let Self::Answered(answer) = self { Some(answer.clone()) } else { None }
    }
}

impl Default for Previewer {
    fn default() -> Self {
        Self {
            is_on: false,
            shows_lanes: false,
            generations: USUAL_GENERATIONS,
            lease: Awaited::Unasked,
            present: Awaited::Unasked,
            subject: None,
            is_due: false,
            task: None,
            forecast: None,
            lanes: Arc::default(),
            fixed_lanes: None,
            outcome: None,
        }
    }
}

impl Previewer {
    pub(crate) const MOST_GENERATIONS: u64 = 1 << 20;

    pub(crate) fn is_on(&self) -> bool {
        self.is_on
    }

    pub(crate) fn shows_lanes(&self) -> bool {
        self.shows_lanes
    }

    pub(crate) fn generations(&self) -> u64 {
        self.generations
    }

    /// There is none while the pattern runs.
    pub(crate) fn forecast(&self) -> Option<&Forecast> {
        self.forecast.as_deref()
    }

    pub(crate) fn lanes(&self) -> &[Lane] {
        &self.lanes
    }

    /// Never that of an earlier scene.
    pub(crate) fn outcome(&self) -> Option<&Result<Outcome>> {
        self.outcome.as_ref()
    }

    pub(super) fn toggle(&mut self) {
        self.is_on = !self.is_on;
    }

    pub(super) fn toggle_lanes(&mut self) {
        self.shows_lanes = !self.shows_lanes;
    }

    pub(super) fn set_generations(&mut self, generations: u64) {
        self.is_on = true;
        self.generations = generations.clamp(1, Self::MOST_GENERATIONS);
    }

    /// Gives back its memory. The next poll starts afresh.
    pub(super) fn suspend(&mut self) {
        self.change_subject(None);
    }

    pub(super) fn poll(&mut self, editor: &Editor, link: &mut SimulationLink) {
        self.collect();
        if !editor.knows_piece(link) {
            return;
        }
        let subject = self.subject_now(editor, link);
        if subject != self.subject {
            self.change_subject(subject);
        }
        if self.is_due {
            self.start(editor.piece(), link);
        }
    }

    fn change_subject(&mut self, subject: Option<PreviewSubject>) {
        let old = std::mem::replace(&mut self.subject, subject);
        self.task = None;
        self.outcome = None;
        self.is_due = self.subject.is_some();
        let Some((old, new)) = old.zip(self.subject.as_ref()).filter(|(old, new)| old.load == new.load) else {
            self.lease = Awaited::Unasked;
            self.present = Awaited::Unasked;
            self.lanes = Arc::default();
            self.forecast = None;
            return;
        };
        if new.span.is_none() {
            self.forecast = None;
        }
        if new.span.is_none() || (old.timeline, &old.span) != (new.timeline, &new.span) {
            self.present = Awaited::Unasked;
        }
    }

    fn start(&mut self, piece: Option<&Piece>, link: &mut SimulationLink) {
        if matches!(self.present, Awaited::Unasked) {
            // The rule may be another one now.
            self.fixed_lanes = None;
        }
        let present = self.present.get(|| link.fetch_pattern());
        let lease = self.lease.get(|| link.reserve(Purpose::Lookahead));
        let (Some(present), Some(lease), Some(subject)) = (present, lease, &self.subject) else { return };
        let generations = subject.span.as_ref().map(|(_, generations)| *generations);
        let piece = piece.cloned();
        let known = self.fixed_lanes.clone();
        let options = link.options().clone();
        self.is_due = false;
        let arguments = present.and_then(|present| {
            // The other half is for the task before, which takes a moment to stop.
            let memory = lease.clone()?.bytes() / 2;
            Ok((present, piece, known, generations, options.with_memory(memory).with_threads(1)))
        });
        let (task, starter) = link.tasks().prepare();
        job::start(starter, lease, arguments, |(present, piece, known, generations, options), task| {
            look(present, piece, known, generations, &options, task)
        });
        self.task = Some(task);
    }

    fn subject_now(&self, editor: &Editor, link: &SimulationLink) -> Option<PreviewSubject> {
        let status = link.status();
        let is_still = !status.is_running && status.going_to.is_none();
        (self.is_on || self.shows_lanes).then(|| PreviewSubject {
            load: status.version.load,
            timeline: status.timeline_id,
            piece_revision: editor.piece_revision(),
            span: (self.is_on && is_still).then(|| (status.generation.clone(), self.generations)),
        })
    }

    fn collect(&mut self) {
        let Some(task) = &self.task else { return };
        let ended = task.poll();
        let PreviewProgress { forecast, lanes, fixed_lanes } = task.progress().unwrap_or_default();
        self.fixed_lanes = fixed_lanes.or(self.fixed_lanes.take());
        if forecast.is_some() || ended.is_some() {
            self.forecast = forecast;
        }
        if lanes.is_some() || ended.is_some() {
            self.lanes = lanes.unwrap_or_default();
        }
        if let Some(outcome) = ended {
            self.outcome = outcome.transpose();
            self.task = None;
        }
    }
}

/// The quickest part comes first.
fn look(
    present: Pattern,
    piece: Option<Piece>,
    known: Option<Arc<FixedLanes>>,
    generations: Option<u64>,
    options: &Options,
    task: &Context<PreviewProgress>,
) -> Result<Option<Outcome>> {
    let mut scene = present.clone();
    let mut fixed = present.cells.clone();
    if let Some(piece) = &piece {
        fixed = piece.beneath.clone().unwrap_or(fixed);
        scene = Edit::PutDown(Box::new(piece.clone())).apply(&present, options.memory)?.pattern;
    }
    let mut progress = PreviewProgress::default();
    if let Some(generations) = generations {
        progress.forecast = Some(Arc::new(forecast::look_ahead(&scene, generations, options, &task.control)?));
    }

    // The piece and the rest are taken apart, or a lane would vanish just as a piece was being lined up on it.
    let lanes_of = |cells| forecast::lanes(&Pattern { cells, ..present.clone() }, options, &task.control);
    let fixed_lanes = match known.filter(|known| known.cells == fixed) {
        Some(known) => known,
        None => {
            task.report(progress.clone());
            Arc::new(FixedLanes { lanes: lanes_of(fixed.clone())?, cells: fixed })
        }
    };
    let mut lanes = fixed_lanes.lanes.clone();
    if let Some(piece) = piece {
        lanes.extend(lanes_of(piece.clip.cells)?);
    }
    progress.lanes = Some(lanes.into());
    progress.fixed_lanes = Some(fixed_lanes);
    task.report(progress);

    let Some(generations) = generations else { return Ok(None) };
    #[cfg(not(browser))]
    threads::sleep(OUTCOME_DELAY);
    forecast::outcome(&scene, generations, options, &task.control).map(Some)
}
