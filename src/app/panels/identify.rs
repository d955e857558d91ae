//! The identify panel: what the pattern or the selection is, kept up to date as it is edited.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use egui::{Align, Button, Label, Layout, RichText, TextureHandle, Ui};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::library::card::{self, Card};
use super::{Host, thumbnail};
use crate::analysis::{Census, GaveUp, IdentifyOptions, Identity, Verdict, identify};
use crate::app::job::Job;
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::base::number::{grouped, short};
use crate::pattern::Pattern;
use crate::session::Action;

const PROGRESS_REFRESH: Duration = Duration::from_millis(100);
/// The search shares the machine with the simulation, and gets this fraction of the memory budget.
const MEMORY_SHARE: u64 = 4;
/// "Look further" multiplies the limit by this.
const FURTHER: u64 = 1000;
const ROW_HEIGHT: f32 = 44.0;

#[derive(Default)]
pub(crate) struct Identify {
    wants_selection: bool,
    /// What `state` is about.
    subject: Option<Subject>,
    max_generations: u64,
    state: State,
}

#[derive(Clone, PartialEq)]
struct Subject {
    timeline: u64,
    selection: Option<Rect>,
}

#[derive(Default)]
enum State {
    /// The search starts as soon as there are cells for it.
    #[default]
    Due,
    Searching {
        job: Job<Identity>,
        search: IdentifyOptions,
        start: BigUint,
        done: Arc<AtomicU64>,
    },
    Found(Findings),
    Failed(Error),
}

struct Findings {
    identity: Identity,
    /// By census row.
    thumbnails: FxHashMap<usize, TextureHandle>,
    chosen: Option<usize>,
    /// The generation whose places are highlighted.
    highlighted_at: Option<BigUint>,
}

impl Identify {
    pub(crate) fn show(&mut self, ui: &mut Ui, host: &mut Host<'_>) {
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.wants_selection, false, "Whole pattern");
            ui.selectable_value(&mut self.wants_selection, true, "Selection");
        });
        ui.separator();
        let selection = host.selection().filter(|_| self.wants_selection).cloned();
        let subject = Subject { timeline: host.workbench.status().timeline_id, selection };
        if self.subject.as_ref() != Some(&subject) {
            self.subject = Some(subject.clone());
            self.restart(IdentifyOptions::DEFAULT_GENERATIONS, host);
        }
        if self.wants_selection && subject.selection.is_none() {
            ui.label(RichText::new("Drag a rectangle with the select tool (F4).").color(host.colors.faint));
            return;
        }
        self.advance(ui, host, subject.selection);

        match &mut self.state {
            State::Due => {}
            State::Searching { search, start, done, .. } => {
                let looked = done.load(Ordering::Relaxed);
                ui.label(format!("Looked at {} of {} generations", short(looked), short(search.max_generations)));
                ui.add(egui::ProgressBar::new(search.share(looked) as f32).desired_height(6.0));
                ui.ctx().request_repaint_after(PROGRESS_REFRESH);
                if ui.button("Cancel").clicked() {
                    let verdict = Verdict::Unknown { looked, reason: GaveUp::Cancelled };
                    self.state = State::Found(Findings::new(Identity { verdict, census: None, start: start.clone() }));
                }
            }
            State::Failed(error) => _ = ui.colored_label(host.colors.error, error.to_string()),
            State::Found(findings) => {
                findings.show(ui, host);
                let again = match findings.identity.verdict {
                    Verdict::Unknown { reason: GaveUp::AtLimit, .. } => Some(("Look further", FURTHER)),
                    Verdict::Unknown { reason: GaveUp::Cancelled, .. } => Some(("Look again", 1)),
                    _ => None,
                };
                if let Some((label, factor)) = again
                    && ui.button(label).clicked()
                {
                    self.restart(self.max_generations.saturating_mul(factor), host);
                    ui.ctx().request_repaint();
                }
            }
        }
    }

    fn restart(&mut self, max_generations: u64, host: &mut Host<'_>) {
        (self.max_generations, self.state) = (max_generations, State::Due);
        host.highlight(Vec::new());
    }

    fn advance(&mut self, ui: &Ui, host: &mut Host<'_>, selection: Option<Rect>) {
        match &self.state {
            // A stroke or a drag changes the subject in every frame, so wait for its end.
            State::Due if !ui.input(|input| input.pointer.any_down()) => {
                let Some(mut pattern) = self.pattern(host, selection.is_some()) else { return };
                let options = host.options().clone().with_memory(host.options().memory / MEMORY_SHARE);
                let search =
                    IdentifyOptions { max_generations: self.max_generations, ..IdentifyOptions::new(&options) };
                let (start, done) = (pattern.generation.clone(), Arc::new(AtomicU64::new(0)));
                let (settings, progress) = (search.clone(), Arc::clone(&done));
                let job = Job::start(ui.ctx(), move |control| {
                    pattern.cells = selection.map_or(pattern.cells.clone(), |rect| pattern.cells.inside(&rect));
                    identify(&pattern, &settings, control, &mut |done| progress.store(done, Ordering::Relaxed))
                });
                self.state = State::Searching { job, search, start, done };
            }
            State::Searching { job, .. } => {
                if let Some(outcome) = job.finished() {
                    self.state = outcome.map(Findings::new).map_or_else(State::Failed, State::Found);
                }
            }
            _ => {}
        }
    }

    /// The whole pattern is taken from its last edit, so that it has one answer however far it has run since.
    fn pattern(&self, host: &mut Host<'_>, is_selection: bool) -> Option<Pattern> {
        let status = host.workbench.status();
        let is_in_reach = status.generation <= &status.last_edited.generation + self.max_generations;
        if !is_selection && is_in_reach && status.clipped_at.is_none() {
            return Some(status.last_edited.clone());
        }
        host.pattern()
    }
}

impl Findings {
    fn new(identity: Identity) -> Self {
        Self { identity, thumbnails: FxHashMap::default(), chosen: None, highlighted_at: None }
    }

    fn show(&mut self, ui: &mut Ui, host: &mut Host<'_>) {
        if let Verdict::Periodic { name: Some(name), .. } = self.identity.verdict {
            ui.label(RichText::new(capitalized(name)).heading().color(host.colors.accent));
        }
        ui.label(RichText::new(self.identity.summary() + ".").color(host.colors.text));
        let Some(settled) = self.identity.settled_at() else { return };
        if let Verdict::Periodic { motion, apgcode, .. } = &self.identity.verdict {
            code_line(ui, apgcode);
            let follow = Button::selectable(host.workbench.following().is_some(), "Follow with the camera");
            if motion.moves() && ui.add(follow.frame_when_inactive(true)).clicked() {
                host.act(Action::ToggleFollow);
            }
        }
        let present = host.workbench.status().generation.clone();
        if settled > self.identity.start && ui.button(format!("Go to generation {}", short(&settled))).clicked() {
            host.act(Action::GoTo(settled.clone()));
        }
        let Some(census) = self.identity.parts() else { return };

        ui.separator();
        let hint = match self.chosen {
            Some(_) if present < settled => "Outlined where they will be.",
            Some(_) => "Outlined on the canvas.",
            None => "Choose a row to outline them.",
        };
        let objects = if census.total() == 1 { "object" } else { "objects" };
        ui.label(RichText::new(format!("{} {objects}. {hint}", grouped(census.total()))).color(host.colors.faint));
        if let Some(clicked) = rows(ui, host, census, &mut self.thumbnails, self.chosen) {
            (self.chosen, self.highlighted_at) = (Some(clicked).filter(|_| self.chosen != Some(clicked)), None);
            host.highlight(Vec::new());
            ui.ctx().request_repaint();
        }
        if let Some(row) = self.chosen.map(|index| &census.rows[index]) {
            let generation = if row.motion().moves() { present.max(settled) } else { settled };
            if self.highlighted_at.as_ref() != Some(&generation) {
                let places = census.places(row, &generation);
                if self.highlighted_at.is_none() {
                    Rect::around(&places).into_iter().for_each(|rect| host.bring_into_view(rect));
                }
                host.highlight(places);
                self.highlighted_at = Some(generation);
            }
        }
    }
}

/// A code, cut to the panel's width, with a button that copies all of it.
fn code_line(ui: &mut Ui, apgcode: &str) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Copy").on_hover_text("Copy the apgcode").clicked() {
                ui.ctx().copy_text(apgcode.to_owned());
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(RichText::new(apgcode).monospace()).truncate().show_tooltip_when_elided(false));
            });
        });
    });
}

/// The census as a list. Gives the row that was clicked.
fn rows(
    ui: &mut Ui,
    host: &Host<'_>,
    census: &Census,
    thumbnails: &mut FxHashMap<usize, TextureHandle>,
    chosen: Option<usize>,
) -> Option<usize> {
    let mut clicked = None;
    card::list(ui, "census", ROW_HEIGHT, census.rows.len(), |ui, visible| {
        thumbnails.retain(|index, _| visible.contains(index));
        for index in visible {
            let row = &census.rows[index];
            let side = card::picture_pixels(ui, ROW_HEIGHT);
            let picture = thumbnails.entry(index).or_insert_with(|| thumbnail(ui.ctx(), &row.sample(), side));
            let (title, is_chosen) = (capitalized(&row.label()), chosen == Some(index));
            let card = Card { height: ROW_HEIGHT, picture: Some(picture), title: &title, is_chosen };
            let count = |ui: &mut Ui| _ = ui.label(RichText::new(grouped(row.count())).color(host.colors.accent));
            let code = |ui: &mut Ui| {
                card::text(ui, RichText::new(&row.apgcode).monospace().small().color(host.colors.faint), 1)
            };
            if card.show(ui, host, count, code).clicked() {
                clicked = Some(index);
            }
        }
    });
    clicked
}

/// Leaves `x66` and `c/4` as they are.
fn capitalized(name: &str) -> String {
    let is_word = name.chars().take(2).all(|c| c.is_ascii_lowercase());
    if is_word { name[..1].to_ascii_uppercase() + &name[1..] } else { name.to_owned() }
}
