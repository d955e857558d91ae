//! The pattern's rule, name and comments, to read and to change.

use std::fmt::Display;

use egui::{Response, TextEdit, Ui};

use super::comments::CommentsField;
use super::context::PanelContext;
use super::rule_field::RuleField;
use crate::app::ui::widgets::{big_number, row};
use crate::base::text::printable;
use crate::pattern::Metadata;
use crate::session::{Action, Document};

const LABEL_WIDTH: f32 = 52.0;

#[derive(Default)]
pub(super) struct PatternPanel {
    rule: RuleField,
    metadata: MetadataFields,
}

#[derive(Default)]
struct MetadataFields {
    /// The pattern's metadata when the fields were last filled from it.
    filled_from: Option<Metadata>,
    name: String,
    author: String,
    comments: CommentsField,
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

impl MetadataFields {
    /// Each keystroke goes to the pattern, so that closing the panel loses nothing.
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let metadata = &context.session.status().version.metadata;
        if !self.has_focus && self.filled_from.as_ref() != Some(metadata) {
            self.name = metadata.name.clone().unwrap_or_default();
            self.author = metadata.author.clone().unwrap_or_default();
            self.comments.text = metadata.comments.join("\n");
            self.filled_from = Some(metadata.clone());
        }
        let fields = [
            labelled(ui, "Name", TextEdit::singleline(&mut self.name)),
            labelled(ui, "Author", TextEdit::singleline(&mut self.author)),
            self.comments.show(ui, context.colors),
        ];
        self.has_focus = fields.iter().any(Response::has_focus);
        if fields.iter().any(Response::changed) {
            context.give(Action::SetMetadata(Metadata {
                name: Some(self.name.clone()),
                author: Some(self.author.clone()),
                comments: self.comments.text.lines().map(str::to_owned).collect(),
            }));
        }
    }
}

fn labelled(ui: &mut Ui, label: &str, field: TextEdit<'_>) -> Response {
    row(ui, |ui| {
        let label = ui.weak(label);
        ui.add_space((LABEL_WIDTH - label.rect.width()).max(0.0));
        ui.add(field.desired_width(f32::INFINITY))
    })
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
