//! Starting and stopping a search, and opening and saving its haul.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use egui::{Button, Ui};

use super::autosave::latest_hauls;
use super::gallery::Gallery;
use super::report::HaulReport;
use crate::app::command::Command;
use crate::app::panels::context::PanelContext;
use crate::app::ui::widgets::from_right;
use crate::base::budget::Purpose;
use crate::base::error::Result;
use crate::base::number::grouped;
use crate::base::text::printable;
use crate::platform::task::Task;
use crate::rule::Rule;
use crate::search::{Search, SoupSymmetry, random_prefix, rate_text};
use crate::session::{PatternSource, Session};

const ABOUT: &str = "Runs random soups in the present rule until they settle, and counts what they leave. \
                     The rarest objects come first. Click one to open it.";
/// How long a closing window waits for a search to stop and save its haul.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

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
    /// The latest autosaved hauls. `None` if the folder must be read again.
    autosaved: Option<Vec<PathBuf>>,
    listing: Option<Task<Vec<PathBuf>>>,
}

impl Drop for SearchPanel {
    fn drop(&mut self) {
        self.stop();
        // One that has reported nothing has nothing to save, and may never start.
        if let Some(task) = self.running.as_ref().filter(|task| task.progress().is_some()) {
            task.wait(LONGEST_WAIT);
        }
    }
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
        self.list_autosaved(context.session);
        let rule = searched_rule(context.session);
        let refusal = Search::new(&rule, self.symmetry, "k_").err();
        ui.horizontal(|ui| self.controls(ui, context, &rule, refusal.is_none()));
        if let Some(refusal) = refusal {
            ui.colored_label(context.colors.warning, refusal.to_string());
        }
        let Some(report) = self.report.clone() else {
            if self.running.is_some() || self.opening.is_some() {
                ui.weak("Starting…");
            } else {
                ui.weak(ABOUT);
                self.autosaved_buttons(ui, context.session);
            }
            return;
        };
        totals(ui, &report, self.running.is_some());
        if let Some(failure) = &report.save_failure {
            ui.colored_label(context.colors.warning, format!("The haul is not being saved: {failure}"));
        }
        ui.separator();
        self.gallery.show(ui, context, &report, self.running.is_some());
    }

    fn poll(&mut self) -> Result<()> {
        if let Some(task) = &self.running {
            self.report = task.progress().or(self.report.take());
            let is_cancelled = task.is_cancelled();
            let outcome = Task::take_finished(&mut self.running);
            if outcome.is_some() {
                self.autosaved = None;
            }
            match outcome {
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

    fn list_autosaved(&mut self, session: &Session) {
        if let Some(listed) = Task::take_finished(&mut self.listing) {
            self.autosaved = Some(listed.unwrap_or_default());
        }
        if self.autosaved.is_none()
            && self.listing.is_none()
            && let Some(folder) = session.haul_folder()
        {
            self.listing = Some(session.tasks().spawn(move |_| Ok(latest_hauls(&folder))));
        }
    }

    fn autosaved_buttons(&mut self, ui: &mut Ui, session: &Session) {
        let Some(paths) = self.autosaved.clone().filter(|paths| !paths.is_empty()) else { return };
        ui.separator();
        ui.weak("Earlier searches");
        for path in paths {
            let name = printable(&path.file_stem().unwrap_or_default().to_string_lossy());
            if ui.button(name).on_hover_text(printable(&path.to_string_lossy())).clicked() {
                self.open_haul(path, session);
            }
        }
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
                Some(_) => ("▶ Start anew", "This haul is of another rule or symmetry, so a new one takes its place"),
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
            let menu = menu.selected_text(self.symmetry.to_string()).show_ui(ui, |ui| {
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
                self.autosaved_buttons(ui, context.session);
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
        let folder = session.haul_folder();
        let no_cells = PatternSource::Given(Box::default());
        self.running =
            Some(session.spawn_job(Purpose::Identify, no_cells, (search, earlier, folder), |arguments, task| {
                let (_, options, (search, earlier, folder)) = arguments;
                // One core is left to the window.
                let threads = options.threads - 1;
                HaulReport::search(&search, earlier.as_deref(), folder.as_deref(), &options.with_threads(threads), task)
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
        details += &format!(", {} soups a second", rate_text(rate));
    }
    ui.add(egui::Label::new(egui::RichText::new(details).weak()).truncate());
    let unfinished: u64 = haul.unfinished().map(|(_, soups)| soups.count).sum();
    if unfinished > 0 {
        ui.weak(format!("{} exploded or never settled, and are not counted.", grouped(unfinished)));
    }
}
