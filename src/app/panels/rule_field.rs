//! The box in which a rule is typed, with its menu of presets.

use egui::{Button, Key, RichText, TextEdit, Ui};

use super::context::PanelContext;
use crate::base::error::Result;
use crate::platform::task::Task;
use crate::rule::{PRESETS, Rule};
use crate::session::{Action, Session};

#[derive(Default)]
pub(super) struct RuleField {
    /// The pattern's rule when the text was last filled from it.
    filled_from: Option<Rule>,
    text: String,
    /// What the text means, once it has been edited and any search has ended.
    typed: Option<Result<Rule>>,
    /// The search for a rule file of that name. The window's own thread may not touch storage.
    search: Option<Task<Rule>>,
    /// Whether Enter has been pressed, and waits for the search.
    is_entered: bool,
}

impl RuleField {
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let present = context.session.status().rule.clone();
        if self.filled_from.as_ref() != Some(&present) {
            *self = Self { filled_from: Some(present.clone()), text: present.to_string(), ..Self::default() };
        }
        if let Some(found) = Task::take_finished(&mut self.search) {
            self.typed = Some(found);
        }
        ui.weak("Rule");
        ui.horizontal(|ui| {
            let field = ui.add(TextEdit::singleline(&mut self.text).desired_width(ui.available_width() - 84.0));
            if field.changed() {
                self.interpret(context.session);
            }
            self.is_entered |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
                self.filled_from = None;
                ui.ctx().request_repaint();
            }
            ui.menu_button("Presets", |ui| {
                for group in PRESETS.chunk_by(|a, b| a.group == b.group).map(|presets| presets[0].group) {
                    ui.menu_button(group, |ui| {
                        egui::ScrollArea::vertical().max_height(380.0).show(ui, |ui| self.presets(ui, context, group))
                    });
                }
            });
        });
        self.show_meaning(ui, context, &present);
        self.is_entered &= self.search.is_some();
    }

    fn interpret(&mut self, session: &Session) {
        self.is_entered = false;
        self.search = None;
        let built_in = Rule::parse_built_in(&self.text);
        if built_in.is_ok() || !Rule::needs_lookup(&self.text) {
            self.typed = Some(built_in);
            return;
        }
        let text = self.text.clone();
        let sources = session.rule_sources();
        self.typed = None;
        self.search = Some(session.tasks().spawn(move |_| Rule::parse_in(&text, &sources)));
    }

    fn show_meaning(&self, ui: &mut Ui, context: &mut PanelContext<'_>, present: &Rule) {
        match &self.typed {
            Some(Err(error)) => {
                ui.colored_label(context.colors.error, error.to_string());
            }
            Some(Ok(rule)) if rule != present => {
                let run = ui.add(Button::new(format!("Run in {rule}")).selected(true).truncate());
                if run.clicked() || self.is_entered {
                    context.give(Action::SetRule(rule.clone()));
                }
            }
            _ if self.search.is_some() => {
                ui.weak("Looking for a rule file…");
            }
            _ => {
                ui.label(RichText::new(about(present)).small().weak());
            }
        }
    }

    fn presets(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>, group: &str) {
        for preset in PRESETS.iter().filter(|preset| preset.group == group) {
            let spelling = if preset.rule == preset.name { "" } else { preset.rule };
            let button = Button::new(preset.name).shortcut_text(spelling);
            if ui.add(button).on_hover_text(preset.description).clicked() {
                // Replaces what was typed, even if the preset is the rule already in force.
                self.filled_from = None;
                match Rule::parse_built_in(preset.rule) {
                    Ok(rule) => context.give(Action::SetRule(rule)),
                    Err(error) => context.give(error),
                }
            }
        }
    }
}

/// The rule's name and character if it is a preset, its states, and a hint about grids if it has none.
fn about(rule: &Rule) -> String {
    let mut text = String::new();
    if let Some(preset) = PRESETS.iter().find(|preset| preset.rule == rule.name()) {
        text += &format!("{}: {}. ", preset.name, preset.description);
    }
    if rule.states() > 2 {
        text += &format!("It has {} states. ", rule.states());
    }
    if rule.grid().is_none() {
        text += "Add :T100,100 for a torus.";
    }
    text
}
