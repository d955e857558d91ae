//! Starting and stopping a search, and opening and saving its haul.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Button, Ui};

use super::gallery::Gallery;
use super::report::HaulReport;
use crate::app::command::Command;
use crate::app::panels::context::PanelContext;
use crate::app::ui::widgets::from_right;
use crate::base::budget::Purpose;
use crate::base::error::Result;
use crate::base::number::grouped;
use crate::platform::task::Task;
use crate::rule::Rule;
use crate::search::{Search, SoupSymmetry, random_prefix};
use crate::session::{PatternSource, Session};

const ABOUT: &str = "Runs random soups in the present rule until they settle, and counts what they leave. \
                     The rarest objects come first. Click one to open it.";

#[derive(Default)]
pub(in crate::app::panels) struct SearchPanel {
    symmetry: SoupSymmetry,
    /// Of the seeds that were added to the haul here. An opened haul's own may still be in use on another machine.
    prefix: Option<String>,
    /// Its progress is the haul so far. Once cancelled, it still gives all that it has found.
    running: Option<Task<Arc<HaulReport>, Arc<HaulReport>>>,
    opening: Option<Task<Arc<HaulReport>>>,
    report: Option<Arc<HaulReport>>,
    gallery: Gallery,
}

impl SearchPanel {
    pub(in crate::app::panels) fn stop(&self) {
        if let Some(task) = &self.running {
            task.cancel();
        }
    }

    /// Drops the textures, and keeps the haul.
    pub(in crate::app::panels) fn forget_device(&mut self) {
        self.stop();
        self.gallery.clear();
    }

    pub(in crate::app::panels) fn open_haul(&mut self, path: PathBuf, session: &Session) {
        self.stop();
        self.opening = Some(session.tasks().spawn(move |task| HaulReport::load(&path, &task.control)));
    }

    pub(in crate::app::panels) fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        if let Err(error) = self.poll() {
            context.give(error);
        }
        let rule = searched_rule(context.session);
        let refusal = Search::new(&rule, self.symmetry, "k_").err();
        ui.horizontal(|ui| self.controls(ui, context, &rule, refusal.is_none()));
        if let Some(refusal) = refusal {
            ui.colored_label(context.colors.warning, refusal.to_string());
        }
        let Some(report) = self.report.clone() else {
            ui.weak(if self.running.is_some() || self.opening.is_some() { "Starting…" } else { ABOUT });
            return;
        };
        totals(ui, &report, self.running.is_some());
        ui.separator();
        self.gallery.show(ui, context, &report, self.running.is_some());
    }

    fn poll(&mut self) -> Result<()> {
        if let Some(task) = &self.running {
            self.report = task.progress().or(self.report.take());
            let is_cancelled = task.is_cancelled();
            match Task::take_finished(&mut self.running) {
                Some(Ok(report)) => self.report = Some(report),
                Some(Err(error)) if !is_cancelled => return Err(error),
                _ => {}
            }
        }
        if let Some(opened) = Task::take_finished(&mut self.opening) {
            let report = opened?;
            self.running = None;
            self.prefix = None;
            self.symmetry = report.haul.symmetry;
            self.report = Some(report);
            self.gallery.clear();
        }
        Ok(())
    }

    /// The haul on show, if more soups of this rule and the chosen symmetry can be added to it.
    fn resumable(&self, rule: &Rule) -> Option<Arc<HaulReport>> {
        self.report.clone().filter(|report| report.haul.check_kind(rule, self.symmetry).is_ok())
    }

    fn controls(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>, rule: &Rule, can_search: bool) {
        if self.running.is_some() {
            if ui.button("■ Stop").clicked() {
                self.stop();
            }
        } else {
            let (label, tip) = match &self.report {
                _ if self.resumable(rule).is_some() => ("▶ Continue", "Add more soups to this haul"),
                Some(_) => {
                    ("▶ Start anew", "This haul is of another rule or symmetry, and goes. To keep it, save it first")
                }
                None => ("▶ Start", "Search until stopped"),
            };
            if ui.add_enabled(can_search, Button::new(label)).on_hover_text(tip).clicked() {
                if let Err(error) = self.start(rule, context.session) {
                    context.give(error);
                }
                ui.ctx().request_repaint();
            }
        }
        ui.add_enabled_ui(self.running.is_none(), |ui| {
            let menu = egui::ComboBox::from_id_salt("symmetry").width(72.0).height(400.0);
            let menu = menu.selected_text(self.symmetry.name()).show_ui(ui, |ui| {
                for symmetry in SoupSymmetry::all() {
                    ui.selectable_value(&mut self.symmetry, symmetry, symmetry.name());
                }
            });
            menu.response.on_hover_text("The soups' symmetry. C1 has none; symmetric soups make larger objects");
        });
        from_right(ui, |ui| {
            ui.menu_button("Haul", |ui| {
                if ui.button("Open…").clicked() {
                    context.give(Command::OpenHaul);
                }
                if ui.add_enabled(self.report.is_some(), Button::new("Save…")).clicked()
                    && let Some(report) = &self.report
                {
                    context.give(Command::ExportHaul(Arc::clone(&report.haul)));
                }
            });
        });
    }

    fn start(&mut self, rule: &Rule, session: &mut Session) -> Result<()> {
        let earlier = self.resumable(rule);
        if earlier.is_none() {
            self.prefix = None;
            self.report = None;
            self.gallery.clear();
        }
        let search = Search::new(rule, self.symmetry, self.prefix.get_or_insert_with(random_prefix))?;
        let no_cells = PatternSource::Given(Box::default());
        self.running = Some(session.spawn_with_lease(Purpose::Identify, no_cells, move |_, options, task| {
            // One core is left to the window.
            let threads = options.threads - 1;
            HaulReport::search(&search, earlier.as_deref(), &options.with_threads(threads), task)
        }));
        Ok(())
    }
}

/// Soups run on the plane, and marks make no difference to them.
fn searched_rule(session: &Session) -> Rule {
    let rule = session.status().rule.without_grid();
    rule.with_marking(None).unwrap_or(rule)
}

fn totals(ui: &mut Ui, report: &HaulReport, is_running: bool) {
    let haul = &report.haul;
    let soups = format!("{} soup{}", grouped(haul.soups()), if haul.soups() == 1 { "" } else { "s" });
    ui.add(egui::Label::new(format!("{soups} of {}, {}", haul.rule, haul.symmetry)).truncate());
    let mut details = format!("{} objects", grouped(haul.objects()));
    if let Some(rate) = report.rate.filter(|_| is_running) {
        details += &format!(", {} soups a second", grouped(rate.round()));
    }
    ui.add(egui::Label::new(egui::RichText::new(details).weak()).truncate());
    let unfinished: u64 = haul.unfinished().map(|(_, soups)| soups.count).sum();
    if unfinished > 0 {
        ui.weak(format!("{} exploded or never settled, and are not counted.", grouped(unfinished)));
    }
}
