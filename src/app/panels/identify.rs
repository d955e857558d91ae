//! The identify panel: what the selection is, or else the whole pattern, kept up to date as either changes.

use std::time::Duration;

use egui::Ui;
use num_bigint::BigUint;

use super::context::PanelContext;
use super::findings::Findings;
use crate::analysis::{GaveUp, IdentifyOptions, Identity, Verdict, identify};
use crate::base::budget::Purpose;
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::base::number::short;
use crate::edit::Region;
use crate::platform::task::Task;
use crate::rule::Rule;
use crate::session::{PatternSource, Session};

const PROGRESS_REFRESH: Duration = Duration::from_millis(100);
/// "Look further" multiplies the limit by this.
const FURTHER: u64 = 1000;

#[derive(Default)]
pub(super) struct IdentifyPanel {
    ignores_selection: bool,
    /// What `stage` is about.
    subject: Option<Subject>,
    max_generations: u64,
    stage: IdentifyStage,
}

#[derive(Clone, PartialEq)]
struct Subject {
    timeline: u64,
    selection: Option<Region>,
    /// The generation at which the selection is taken. It moves on at each pause.
    generation: Option<BigUint>,
}

#[derive(Default)]
enum IdentifyStage {
    /// The search starts once the pointer is released.
    #[default]
    Due,
    /// The task's progress is the number of generations that it has looked at.
    Searching {
        task: Task<(Identity, Rule), u64>,
        start: BigUint,
    },
    Arranging(Task<Findings>),
    Found(Box<Findings>),
    Failed(Error),
}

impl IdentifyPanel {
    pub(super) fn highlights(&self) -> &[Rect] {
        match &self.stage {
            IdentifyStage::Found(findings) => findings.highlights(),
            _ => &[],
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        self.subject_row(ui, context.session);
        ui.separator();
        let subject = self.present_subject(context.session);
        if self.subject.as_ref() != Some(&subject) {
            self.subject = Some(subject.clone());
            self.restart(IdentifyOptions::DEFAULT_GENERATIONS);
        }

        // A stroke or a drag changes the subject in every frame, so wait for its end.
        let is_pointer_down = ui.input(|input| input.pointer.any_down());
        if matches!(self.stage, IdentifyStage::Due) && !is_pointer_down {
            self.start(context.session, subject.selection);
        }
        self.poll(context.session);
        self.show_stage(ui, context);
    }

    fn subject_row(&mut self, ui: &mut Ui, session: &Session) {
        let has_selection = session.document().editor.selection().is_some();
        // Each new selection is followed.
        self.ignores_selection &= has_selection;
        let is_whole = self.ignores_selection || !has_selection;
        ui.horizontal(|ui| {
            if ui.selectable_label(is_whole, "Whole pattern").clicked() {
                self.ignores_selection = true;
            }
            let button = ui.add_enabled(has_selection, egui::Button::selectable(!is_whole, "Selection"));
            if button.on_disabled_hover_text("Select something (F4), and it is identified by itself").clicked() {
                self.ignores_selection = false;
            }
        });
    }

    fn present_subject(&self, session: &Session) -> Subject {
        let status = session.status();
        let selection = session.document().editor.region().filter(|_| !self.ignores_selection).cloned();
        let generation = match &self.subject {
            _ if selection.is_none() => None,
            Some(subject) if status.is_running && subject.selection == selection => subject.generation.clone(),
            _ => Some(status.generation.clone()),
        };
        Subject { timeline: status.timeline_id, selection, generation }
    }

    fn restart(&mut self, max_generations: u64) {
        self.max_generations = max_generations;
        self.stage = IdentifyStage::Due;
    }

    fn start(&mut self, session: &mut Session, selection: Option<Region>) {
        let max_generations = self.max_generations;
        let status = session.status();
        let is_in_reach = status.generation <= &status.last_edited.generation + max_generations;
        // The whole pattern is taken from its last edit, so that it has one answer however far it has run since.
        let (source, start) = if selection.is_none() && is_in_reach && status.clipped_at.is_none() {
            (PatternSource::Given(Box::new(status.last_edited.clone())), status.last_edited.generation.clone())
        } else {
            (PatternSource::Present, status.generation.clone())
        };
        let task = session.spawn_job(Purpose::Identify, source, (selection, max_generations), |arguments, task| {
            let (mut pattern, options, (selection, max_generations)) = arguments;
            if let Some(region) = selection {
                pattern.cells = region.inside(&pattern.cells);
            }
            let options = IdentifyOptions { max_generations, ..IdentifyOptions::new(&options) };
            let identity = identify(&pattern, &options, &task.control, &mut |looked| task.report_quietly(looked))?;
            Ok((identity, pattern.rule))
        });
        self.stage = IdentifyStage::Searching { task, start };
    }

    fn poll(&mut self, session: &Session) {
        let outcome = match &self.stage {
            IdentifyStage::Searching { task, .. } => task.poll().map(|outcome| {
                let (identity, rule) = outcome?;
                Ok(IdentifyStage::Arranging(session.tasks().spawn(move |_| Ok(Findings::new(identity, &rule)))))
            }),
            IdentifyStage::Arranging(task) => task.poll().map(|outcome| Ok(IdentifyStage::Found(Box::new(outcome?)))),
            _ => None,
        };
        if let Some(outcome) = outcome {
            self.stage = outcome.unwrap_or_else(IdentifyStage::Failed);
        }
    }

    fn show_stage(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        match &mut self.stage {
            IdentifyStage::Due | IdentifyStage::Arranging(_) => {}
            IdentifyStage::Searching { task, start } => {
                let looked = task.progress().unwrap_or(0);
                let max_generations = self.max_generations;
                let options = IdentifyOptions { max_generations, ..IdentifyOptions::new(context.session.options()) };
                ui.label(format!("Looked at {} of {} generations", short(looked), short(max_generations)));
                ui.add(egui::ProgressBar::new(options.share(looked) as f32).desired_height(6.0));
                ui.ctx().request_repaint_after(PROGRESS_REFRESH);
                if ui.button("Cancel").clicked() {
                    let verdict = Verdict::Unknown { looked, reason: GaveUp::Cancelled };
                    let identity = Identity::new(verdict, start.clone());
                    self.stage =
                        IdentifyStage::Found(Box::new(Findings::new(identity, &context.session.status().rule)));
                }
            }
            IdentifyStage::Failed(error) => {
                ui.colored_label(context.colors.error, error.to_string());
            }
            IdentifyStage::Found(findings) => {
                findings.show(ui, context);
                let (label, factor) = match findings.verdict() {
                    Verdict::Unknown { reason: GaveUp::AtLimit, .. } => ("Look further", FURTHER),
                    Verdict::Unknown { reason: GaveUp::Cancelled, .. } => ("Look again", 1),
                    _ => return,
                };
                if ui.button(label).clicked() {
                    self.restart(self.max_generations.saturating_mul(factor));
                    ui.ctx().request_repaint();
                }
            }
        }
    }
}
