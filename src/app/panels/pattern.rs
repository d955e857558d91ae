//! The pattern's rule, name and comments, to read and to change.

use egui::{Key, Response, RichText, TextEdit, Ui};

use super::{Host, big_number};
use crate::base::error::Result;
use crate::pattern::Metadata;
use crate::rule::{PRESETS, Rule};
use crate::session::Action;

#[derive(Default)]
pub(super) struct Properties {
    /// The pattern's rule when the field was last filled from it.
    rule: Option<Rule>,
    rule_text: String,
    /// What the field's text means, once it has been edited.
    typed_rule: Option<Result<Rule>>,
    /// Likewise the pattern's words, and the fields for the name, author and comments.
    metadata: Option<Metadata>,
    words: [String; 3],
    is_typing_words: bool,
}

impl Properties {
    pub(super) fn show(&mut self, ui: &mut Ui, host: &mut Host<'_>) {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            self.rule(ui, host);
            ui.separator();
            facts(ui, host);
            ui.separator();
            self.words(ui, host);
        });
    }

    fn rule(&mut self, ui: &mut Ui, host: &Host<'_>) {
        let present = &host.workbench.status().rule;
        if self.rule.as_ref() != Some(present) {
            (self.rule, self.rule_text, self.typed_rule) = (Some(present.clone()), present.to_string(), None);
        }
        let mut is_entered = false;
        ui.weak("Rule");
        ui.horizontal(|ui| {
            let field = ui.add(TextEdit::singleline(&mut self.rule_text).desired_width(ui.available_width() - 84.0));
            if field.changed() {
                self.typed_rule = Some(self.rule_text.parse());
            }
            is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            ui.menu_button("Presets", |ui| {
                egui::ScrollArea::vertical().max_height(380.0).show(ui, |ui| self.presets(ui, host))
            });
        });
        match &self.typed_rule {
            Some(Err(error)) => _ = ui.colored_label(host.colors.error, error.to_string()),
            Some(Ok(rule)) if rule != present => {
                if ui.add(egui::Button::new(format!("Run in {rule}")).selected(true).truncate()).clicked() || is_entered
                {
                    host.act(Action::SetRule(rule.clone()));
                }
            }
            _ => {
                let preset = PRESETS.iter().find(|preset| preset.rule.parse().as_ref() == Ok(present));
                let about =
                    preset.map(|preset| format!("{}: {}. ", preset.name, preset.description)).unwrap_or_default();
                let hint = if present.grid().is_none() { "Add :T100,100 for a torus." } else { "" };
                ui.label(RichText::new(about + hint).small().weak());
            }
        }
    }

    fn presets(&mut self, ui: &mut Ui, host: &Host<'_>) {
        for preset in PRESETS {
            let button = egui::Button::new(preset.name).shortcut_text(preset.rule);
            if ui.add(button).on_hover_text(preset.description).clicked() {
                // What was typed gives way, also to the rule that is already in force.
                self.rule = None;
                preset.rule.parse().map_or_else(|error| host.notify(error), |rule| host.act(Action::SetRule(rule)));
            }
        }
    }

    /// Each keystroke goes to the pattern, so nothing typed is ever left in a field alone.
    fn words(&mut self, ui: &mut Ui, host: &Host<'_>) {
        let metadata = &host.workbench.status().sheet.metadata;
        if !self.is_typing_words && self.metadata.as_ref() != Some(metadata) {
            self.words = [
                metadata.name.clone().unwrap_or_default(),
                metadata.author.clone().unwrap_or_default(),
                metadata.comments.join("\n"),
            ];
            self.metadata = Some(metadata.clone());
        }
        let mut field = |label: &str, edit: TextEdit<'_>| -> Response {
            ui.weak(label);
            ui.add(edit.desired_width(f32::INFINITY))
        };
        let [name, author, comments] = &mut self.words;
        let fields = [
            field("Name", TextEdit::singleline(name)),
            field("Author", TextEdit::singleline(author)),
            field("Comments", TextEdit::multiline(comments).desired_rows(8)),
        ];
        self.is_typing_words = fields.iter().any(Response::has_focus);
        if fields.iter().any(Response::changed) {
            let comments = comments.lines().map(str::to_owned).collect();
            host.act(Action::SetMetadata(Metadata {
                name: Some(name.clone()),
                author: Some(author.clone()),
                comments,
            }));
        }
    }
}

fn facts(ui: &mut Ui, host: &Host<'_>) {
    let status = host.workbench.status();
    egui::Grid::new("facts").num_columns(2).spacing([16.0, 2.0]).show(ui, |ui| {
        let mut pair = |label: &str, first, between: &str, second| {
            ui.weak(label);
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                (big_number(ui, first), ui.weak(between), big_number(ui, second))
            });
            ui.end_row();
        };
        if let Some(bounds) = &status.bounds {
            pair("Size", &bounds.width, " × ", &bounds.height);
            pair("Top left", &bounds.left, ", ", &bounds.top);
        }
        ui.weak("File");
        let file = host
            .workbench
            .file()
            .map_or("none yet".into(), |file| crate::base::text::printable(&file.to_string_lossy()));
        ui.add(egui::Label::new(file).truncate());
        ui.end_row();
    });
}
