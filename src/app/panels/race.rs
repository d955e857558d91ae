//! The performance tester as a panel: the engines race on the present cells, in a task.

use std::sync::Arc;
use std::time::Duration;

use egui::Ui;

use super::context::PanelContext;
use super::{race_plot, ranking};
use crate::app::command::Command;
use crate::base::budget::Purpose;
use crate::base::error::Result;
use crate::bench::{Chart, Goal, Race, Results};
use crate::engine::EngineKind;
use crate::engine::registry::ENGINES;
use crate::platform::clock::Instant;
use crate::platform::task::Task;
use crate::rule::Rule;
use crate::session::{Action, PatternSource, Session};

/// Drawing takes processor time from the race, so the curves grow no more often than this.
const REFRESH: Duration = Duration::from_millis(100);
/// In a narrower panel the buttons go below the settings.
const ONE_ROW_WIDTH: f32 = 470.0;

pub(super) struct RacePanel {
    /// For each engine of the registry, whether it takes part.
    chosen: Vec<bool>,
    /// For each, whether it runs the rule. The choice starts afresh when this changes.
    able: Vec<bool>,
    is_timed: bool,
    seconds: f64,
    generations: String,
    /// Its progress is the results so far. Once cancelled, it still gives what it has measured.
    running: Option<Task<Arc<Results>, Arc<Results>>>,
    entrants: usize,
    results: Option<Arc<Results>>,
}

impl Default for RacePanel {
    fn default() -> Self {
        Self {
            chosen: Vec::new(),
            able: Vec::new(),
            is_timed: true,
            seconds: 2.0,
            generations: "1000".into(),
            running: None,
            entrants: 0,
            results: None,
        }
    }
}

impl RacePanel {
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        if let Err(error) = self.poll() {
            context.give(error);
        }
        self.suit(&context.session.status().rule);
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let is_wide = ui.available_width() >= ONE_ROW_WIDTH;
            if !is_wide {
                ui.horizontal(|ui| self.settings(ui, &context.session.status().rule));
            }
            ui.horizontal(|ui| {
                if is_wide {
                    self.settings(ui, &context.session.status().rule);
                }
                if self.is_racing() {
                    self.progress(ui, context);
                } else {
                    self.buttons(ui, context, self.goal().ok());
                }
            });
            if let Err(error) = self.goal() {
                ui.colored_label(context.colors.error, error.to_string());
            }
            ui.add_space(4.0);
            match &self.results {
                Some(results) => {
                    let chart = Chart::new(results);
                    race_plot::show(ui, &chart, context.colors);
                    ranking::show(ui, results, &chart.curves, !self.is_racing(), context.colors);
                }
                None => {
                    let about = "The engines take turns on the present cells, while the pattern itself is paused. \
                                 Then their work is set side by side, to show why one won.";
                    ui.colored_label(context.colors.faint, about);
                }
            }
        });
    }

    pub(super) fn cancel(&self) {
        if let Some(task) = &self.running {
            task.cancel();
        }
    }

    fn suit(&mut self, rule: &Rule) {
        let able: Vec<_> = ENGINES.iter().map(|kind| kind.check_rule(rule).is_ok()).collect();
        if able == self.able {
            return;
        }
        // The differences between the classic engines are the ones to learn from, where they run the rule.
        let classic: Vec<_> = ENGINES.iter().zip(&able).map(|(kind, &is_able)| is_able && kind.is_classic()).collect();
        self.chosen = if classic.contains(&true) { classic } else { able.clone() };
        self.able = able;
    }

    fn is_racing(&self) -> bool {
        self.running.as_ref().is_some_and(|task| !task.is_cancelled())
    }

    fn goal(&self) -> Result<Goal> {
        if self.is_timed {
            Ok(Goal::Time(Duration::from_secs_f64(self.seconds)))
        } else {
            Goal::parse_generations(&self.generations).map(Goal::Generations)
        }
    }

    fn chosen_engines(&self) -> Vec<&'static EngineKind> {
        ENGINES.iter().zip(&self.chosen).filter(|(_, is_chosen)| **is_chosen).map(|(&kind, _)| kind).collect()
    }

    fn start(&mut self, goal: Goal, session: &mut Session) {
        if session.status().is_running {
            session.act(Action::Pause);
        }
        let engines = self.chosen_engines();
        self.entrants = engines.len();
        self.results = None;
        self.running =
            Some(session.spawn_job(Purpose::Race, PatternSource::Present, (engines, goal), |arguments, task| {
                let (pattern, options, (engines, goal)) = arguments;
                let mut report_due = Instant::now();
                let results = Race { pattern, engines, goal, options }.run(&task.control, |results| {
                    if Instant::now() >= report_due {
                        task.report(Arc::new(results.clone()));
                        report_due = Instant::now() + REFRESH;
                    }
                });
                Ok(Arc::new(results))
            }));
    }

    fn poll(&mut self) -> Result<()> {
        let Some(task) = &self.running else { return Ok(()) };
        self.results = task.progress();
        let is_cancelled = task.is_cancelled();
        match Task::take_finished(&mut self.running) {
            Some(Ok(results)) => self.results = Some(results),
            Some(Err(error)) if !is_cancelled => return Err(error),
            _ => {}
        }
        Ok(())
    }

    fn settings(&mut self, ui: &mut Ui, rule: &Rule) {
        let count = self.chosen_engines().len();
        ui.add_enabled_ui(!self.is_racing(), |ui| {
            let close = egui::PopupCloseBehavior::CloseOnClickOutside;
            let engines = egui::ComboBox::from_id_salt("engines").close_behavior(close).width(0.0).height(400.0);
            engines.selected_text(format!("{count} engine{}", if count == 1 { "" } else { "s" })).show_ui(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                for (kind, is_chosen) in ENGINES.iter().zip(&mut self.chosen) {
                    let refusal = kind.check_rule(rule).err();
                    ui.add_enabled(refusal.is_none(), egui::Checkbox::new(is_chosen, kind.name))
                        .on_hover_text(kind.summary)
                        .on_disabled_hover_text(format!("It runs only {}.", refusal.unwrap_or_default()));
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

    fn progress(&self, ui: &mut Ui, context: &PanelContext<'_>) {
        if ui.button("Cancel").clicked() {
            self.cancel();
        }
        let share = self.results.as_ref().map_or(0.0, |results| results.progress(self.entrants));
        ui.add(egui::ProgressBar::new(share as f32).desired_height(8.0).fill(context.colors.accent));
    }

    /// `goal` is `None` if what is typed for it makes no sense.
    fn buttons(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>, goal: Option<Goal>) {
        let start = ui.add_enabled(goal.is_some() && self.chosen.contains(&true), egui::Button::new("▶ Start"));
        if start.clicked()
            && let Some(goal) = goal
        {
            self.start(goal, context.session);
            ui.ctx().request_repaint();
        }
        let Some(results) = &self.results else { return };
        ui.menu_button("Save", |ui| {
            if ui.button("Samples as CSV…").clicked() {
                context.give(Command::ExportRaceSamples(Arc::clone(results)));
            }
            if ui.button("Plot as SVG or PNG…").clicked() {
                context.give(Command::ExportRacePlot(Arc::clone(results)));
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::{Ending, EngineRun};
    use crate::engine::{Options, registry};
    use crate::session::Launch;
    use crate::testing::picture;

    #[test]
    fn the_entrants_are_engines_that_run_the_rule() {
        let mut panel = RacePanel::default();
        for (text, are_classic) in [("B3/S23", true), ("WireWorld", false), ("B36/S23", true)] {
            let rule = crate::testing::rule(text);
            panel.suit(&rule);
            let entrants = panel.chosen_engines();
            assert!(entrants.len() > 1, "{text}");
            assert!(entrants.iter().all(|kind| kind.check_rule(&rule).is_ok() && kind.is_classic() == are_classic));
        }
    }

    #[test]
    fn results_grow_while_the_race_runs_and_outlast_a_cancel() {
        let launch = Launch {
            pattern: picture("ooo").into(),
            file: None,
            rule_folders: Vec::new(),
            engine: registry::DEFAULT,
            options: Options::default(),
            folders: None,
            wake: Arc::new(|| {}),
        };
        let mut session = Session::start(launch).unwrap();
        session.act(Action::ToggleRunning);
        while !session.has_caught_up() {
            session.poll();
        }
        let mut panel = RacePanel::default();
        panel.suit(&Rule::default());
        panel.start(Goal::Time(Duration::from_secs(3600)), &mut session);

        let mut wait_for = |panel: &mut RacePanel, is_done: fn(&EngineRun) -> bool| {
            let began = Instant::now();
            while !panel.results.as_ref().is_some_and(|results| is_done(&results.runs[0])) {
                assert!(began.elapsed().as_secs() < 60, "the race's task is silent");
                std::thread::sleep(Duration::from_millis(5));
                session.poll();
                panel.poll().unwrap();
            }
        };
        wait_for(&mut panel, |run| run.samples.len() > 1);
        assert!(panel.is_racing());
        panel.cancel();
        wait_for(&mut panel, |run| run.ending == Some(Ending::Cancelled) && run.samples.len() > 1);
        assert!(!session.status().is_running);
    }
}
