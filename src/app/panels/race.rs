//! The performance tester as a panel: the engines race on the present cells, on a thread of their own.

mod standings;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::Host;
use crate::app::job::Job;
use crate::base::error::Result;
use crate::bench::{self, Goal, PlotFile, Results};
use crate::engine::registry::ENGINES;
use crate::platform::clock::Instant;

/// Drawing takes processor time from the race, so the curves grow no more often than this.
const REFRESH: Duration = Duration::from_millis(100);

pub(crate) struct Race {
    /// For each engine of the registry, whether it takes part.
    chosen: Vec<bool>,
    is_timed: bool,
    seconds: f64,
    generations: String,
    /// A race that was asked for, until the simulation hands over its cells.
    wanted: Option<Goal>,
    heat: Option<Heat>,
}

impl Default for Race {
    fn default() -> Self {
        // The six classic engines, whose differences are the ones to learn from.
        let chosen = ENGINES.iter().map(|kind| matches!(kind.key, Some('1'..='6'))).collect();
        Self { chosen, is_timed: true, seconds: 2.0, generations: "1000".into(), wanted: None, heat: None }
    }
}

impl Race {
    pub(crate) fn show(&mut self, ui: &mut egui::Ui, host: &mut Host<'_>) {
        self.start_when_ready(ui.ctx(), host);
        if let Some(Err(error)) = self.heat.as_mut().and_then(Heat::outcome) {
            host.notify(error);
        }
        let results = self.heat.as_ref().and_then(Heat::results);
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.add_enabled_ui(!self.is_busy(), |ui| self.settings(ui));
            self.buttons(ui, host, results.as_ref());
            ui.add_space(4.0);
            match &results {
                Some(results) => standings::show(ui, results, host.colors),
                None => {
                    let about = "The engines take turns on the present cells, while the pattern itself is paused.";
                    ui.colored_label(host.colors.faint, about);
                }
            }
        });
    }

    pub(crate) fn cancel(&mut self) {
        self.wanted = None;
        self.heat.iter_mut().for_each(Heat::cancel);
    }

    fn is_busy(&self) -> bool {
        self.wanted.is_some() || self.heat.as_ref().is_some_and(|heat| heat.job.is_some())
    }

    fn goal(&self) -> Result<Goal> {
        if self.is_timed {
            Ok(Goal::Time(Duration::from_secs_f64(self.seconds)))
        } else {
            Goal::parse_generations(&self.generations).map(Goal::Generations)
        }
    }

    fn settings(&mut self, ui: &mut egui::Ui) {
        let count = self.chosen.iter().filter(|&&is_chosen| is_chosen).count();
        ui.horizontal(|ui| {
            let close = egui::PopupCloseBehavior::CloseOnClickOutside;
            let engines = egui::ComboBox::from_id_salt("engines").close_behavior(close).width(0.0).height(400.0);
            engines.selected_text(format!("{count} engine{}", if count == 1 { "" } else { "s" })).show_ui(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                for (kind, is_chosen) in ENGINES.iter().zip(&mut self.chosen) {
                    ui.checkbox(is_chosen, kind.name).on_hover_text(kind.summary);
                }
            });
            ui.label("for");
            if self.is_timed {
                ui.add(egui::DragValue::new(&mut self.seconds).range(0.1..=3600.0).speed(0.1).max_decimals(1));
            } else {
                ui.add(egui::TextEdit::singleline(&mut self.generations).desired_width(44.0))
                    .on_hover_text("Such as 1000, 1e6 or 2^100");
            }
            let unit = |is_timed| if is_timed { "seconds" } else { "generations" };
            egui::ComboBox::from_id_salt("unit").width(0.0).selected_text(unit(self.is_timed)).show_ui(ui, |ui| {
                for is_timed in [true, false] {
                    ui.selectable_value(&mut self.is_timed, is_timed, unit(is_timed));
                }
            });
        });
    }

    fn buttons(&mut self, ui: &mut egui::Ui, host: &mut Host<'_>, results: Option<&Arc<Results>>) {
        let goal = self.goal();
        ui.horizontal(|ui| {
            if self.is_busy() {
                if ui.button("Cancel").clicked() {
                    self.cancel();
                }
                let share =
                    self.heat.as_ref().zip(results).map_or(0.0, |(heat, results)| results.progress(heat.engines));
                ui.add(egui::ProgressBar::new(share as f32).desired_height(8.0).fill(host.colors.accent));
                return;
            }
            let start = ui.add_enabled(goal.is_ok() && self.chosen.contains(&true), egui::Button::new("▶ Start"));
            if start.clicked() {
                host.pause();
                self.wanted = goal.clone().ok();
                ui.ctx().request_repaint();
            }
            let Some(results) = results.cloned() else { return };
            if ui.button("Export CSV…").clicked() {
                let results = Arc::clone(&results);
                host.save_as("Export the samples", "race.csv", move |path| results.save_csv(path));
            }
            if ui.button("Save plot…").on_hover_text("As SVG or PNG").clicked() {
                host.save_as("Save the plot", "race.svg", move |path| PlotFile::new(path.into())?.save(&results));
            }
        });
        if let Err(error) = goal {
            ui.colored_label(host.colors.error, error.to_string());
        }
    }

    fn start_when_ready(&mut self, ctx: &egui::Context, host: &mut Host<'_>) {
        let Some(goal) = self.wanted.clone() else { return };
        let Some(pattern) = host.pattern() else { return };
        let engines = ENGINES.iter().zip(&self.chosen).filter(|(_, is_chosen)| **is_chosen).map(|(&kind, _)| kind);
        let race = bench::Race { pattern, engines: engines.collect(), goal, options: host.options().clone() };
        (self.heat, self.wanted) = (Some(Heat::start(ctx, race)), None);
    }
}

/// One race, running or over. Dropping it stops the race.
struct Heat {
    job: Option<Job<()>>,
    engines: usize,
    latest: Arc<Mutex<Option<Arc<Results>>>>,
}

impl Heat {
    fn start(ctx: &egui::Context, race: bench::Race) -> Self {
        let (engines, latest) = (race.engines.len(), Arc::new(Mutex::new(None)));
        let (mailbox, window) = (Arc::clone(&latest), ctx.clone());
        let job = Job::start(ctx, move |control| {
            let publish = |results| *mailbox.lock() = Some(Arc::new(results));
            let mut due = Instant::now();
            publish(race.run(control, |results| {
                if Instant::now() >= due {
                    publish(results.clone());
                    window.request_repaint();
                    due = Instant::now() + REFRESH;
                }
            }));
            Ok(())
        });
        Self { job: Some(job), engines, latest }
    }

    fn results(&self) -> Option<Arc<Results>> {
        self.latest.lock().clone()
    }

    /// How the thread ended, once, when it has.
    fn outcome(&mut self) -> Option<Result<()>> {
        let outcome = self.job.as_ref()?.finished()?;
        self.job = None;
        Some(outcome)
    }

    /// The thread still publishes what it had measured.
    fn cancel(&mut self) {
        self.job = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::Ending;
    use crate::engine::Options;
    use crate::testing::picture;

    #[test]
    fn results_grow_while_the_race_runs_and_outlast_a_cancel() {
        let goal = Goal::Time(Duration::from_secs(3600));
        let race = bench::Race {
            pattern: picture("ooo").into(),
            engines: ENGINES[..2].to_vec(),
            goal,
            options: Options::default(),
        };
        let wait_for = |heat: &Heat, is_done: fn(&bench::EngineRun) -> bool| {
            let began = Instant::now();
            while !heat.results().is_some_and(|results| is_done(&results.runs[0])) {
                assert!(began.elapsed().as_secs() < 60, "the race's thread is silent");
                std::thread::sleep(Duration::from_millis(5));
            }
        };
        let mut heat = Heat::start(&egui::Context::default(), race);
        wait_for(&heat, |run| run.samples.len() > 1);
        assert!(heat.outcome().is_none());
        heat.cancel();
        wait_for(&heat, |run| run.ending == Some(Ending::Cancelled) && run.samples.len() > 1);
    }
}
