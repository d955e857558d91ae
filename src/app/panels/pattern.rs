//! The pattern's rule, name and comments, to read and to change.

use std::fmt::Display;

use egui::{Button, Key, Response, RichText, TextEdit, Ui};

use super::context::PanelContext;
use crate::app::ui::widgets::big_number;
use crate::base::error::Result;
use crate::base::text::printable;
use crate::pattern::Metadata;
use crate::rule::{PRESETS, Rule};
use crate::session::{Action, Document};

#[derive(Default)]
pub(super) struct PatternPanel {
    rule: RuleField,
    metadata: MetadataFields,
}

#[derive(Default)]
struct RuleField {
    /// The pattern's rule when the text was last filled from it.
    filled_from: Option<Rule>,
    text: String,
    /// What the text means, once it has been edited.
    typed: Option<Result<Rule>>,
}

#[derive(Default)]
struct MetadataFields {
    /// The pattern's metadata when the fields were last filled from it.
    filled_from: Option<Metadata>,
    name: String,
    author: String,
    comments: String,
    has_focus: bool,
}

impl PatternPanel {
    pub(super) fn discard_typing(&mut self) {
        self.rule = RuleField::default();
    }

    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            self.rule.show(ui, context);
            ui.separator();
            facts(ui, context.session.document());
            ui.separator();
            self.metadata.show(ui, context);
        });
    }
}

impl RuleField {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let present = context.session.status().rule.clone();
        if self.filled_from.as_ref() != Some(&present) {
            *self = Self { filled_from: Some(present.clone()), text: present.to_string(), typed: None };
        }
        let mut is_entered = false;
        ui.weak("Rule");
        ui.horizontal(|ui| {
            let field = ui.add(TextEdit::singleline(&mut self.text).desired_width(ui.available_width() - 84.0));
            if field.changed() {
                self.typed = Some(self.text.parse());
            }
            is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
                self.filled_from = None;
                ui.ctx().request_repaint();
            }
            ui.menu_button("Presets", |ui| {
                egui::ScrollArea::vertical().max_height(380.0).show(ui, |ui| self.presets(ui, context))
            });
        });
        match &self.typed {
            Some(Err(error)) => {
                ui.colored_label(context.colors.error, error.to_string());
            }
            Some(Ok(rule)) if *rule != present => {
                let run = ui.add(Button::new(format!("Run in {rule}")).selected(true).truncate());
                if run.clicked() || is_entered {
                    context.give(Action::SetRule(rule.clone()));
                }
            }
            _ => {
                ui.label(RichText::new(about(&present)).small().weak());
            }
        }
    }

    fn presets(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        for preset in PRESETS {
            let button = Button::new(preset.name).shortcut_text(preset.rule);
            if ui.add(button).on_hover_text(preset.description).clicked() {
                // Replaces what was typed, even if the preset is the rule already in force.
                self.filled_from = None;
                match preset.rule.parse() {
                    Ok(rule) => context.give(Action::SetRule(rule)),
                    Err(error) => context.give(error),
                }
            }
        }
    }
}

impl MetadataFields {
    /// Each keystroke goes to the pattern, so that closing the panel loses nothing.
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let metadata = &context.session.status().version.metadata;
        if !self.has_focus && self.filled_from.as_ref() != Some(metadata) {
            self.name = metadata.name.clone().unwrap_or_default();
            self.author = metadata.author.clone().unwrap_or_default();
            self.comments = metadata.comments.join("\n");
            self.filled_from = Some(metadata.clone());
        }
        let fields = [
            labelled(ui, "Name", TextEdit::singleline(&mut self.name)),
            labelled(ui, "Author", TextEdit::singleline(&mut self.author)),
            labelled(ui, "Comments", TextEdit::multiline(&mut self.comments).desired_rows(8)),
        ];
        self.has_focus = fields.iter().any(Response::has_focus);
        if fields.iter().any(Response::changed) {
            context.give(Action::SetMetadata(Metadata {
                name: Some(self.name.clone()),
                author: Some(self.author.clone()),
                comments: self.comments.lines().map(str::to_owned).collect(),
            }));
        }
    }
}

fn labelled(ui: &mut Ui, label: &str, field: TextEdit<'_>) -> Response {
    ui.weak(label);
    ui.add(field.desired_width(f32::INFINITY))
}

/// The rule's name and character if it is a preset, and a hint about grids if it has none.
fn about(rule: &Rule) -> String {
    let mut text = String::new();
    if let Some(preset) = PRESETS.iter().find(|preset| preset.rule.parse().as_ref() == Ok(rule)) {
        text += &format!("{}: {}. ", preset.name, preset.description);
    }
    if rule.grid().is_none() {
        text += "Add :T100,100 for a torus.";
    }
    text
}

fn facts(ui: &mut Ui, document: &Document) {
    egui::Grid::new("facts").num_columns(2).spacing([16.0, 2.0]).show(ui, |ui| {
        if let Some(bounds) = &document.status().bounds {
            pair_row(ui, "Size", &bounds.width, " × ", &bounds.height);
            pair_row(ui, "Top left", &bounds.left, ", ", &bounds.top);
        }
        ui.weak("File");
        let file = document.file().map_or("none yet".into(), |file| printable(&file.to_string_lossy()));
        ui.add(egui::Label::new(file).truncate());
        ui.end_row();
    });
}

fn pair_row(ui: &mut Ui, label: &str, first: &impl Display, separator: &str, second: &impl Display) {
    ui.weak(label);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        big_number(ui, first);
        ui.weak(separator);
        big_number(ui, second);
    });
    ui.end_row();
}
