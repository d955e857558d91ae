//! A script's questions and notes.

use egui::text::{CCursor, CCursorRange};
use egui::{Label, RichText, ScrollArea, TextEdit, Ui};

use super::modal::{self, Choice, Decision};
use crate::base::text::printable;
use crate::render::ThemeColors;

const WIDTH: f32 = 440.0;
const MOST_LINES: usize = 500;

pub(super) struct ScriptDialog {
    title: String,
    text: String,
    form: ScriptForm,
}

pub(super) enum ScriptForm {
    /// With the text in the field.
    Field {
        entry: String,
        is_new: bool,
    },
    Note {
        is_warning: bool,
        can_cancel: bool,
    },
    SaveChanges,
}

impl ScriptDialog {
    pub(super) fn new(title: &str, text: &str, form: ScriptForm) -> Self {
        let lines = Vec::from_iter(text.lines().take(MOST_LINES).map(printable));
        Self { title: printable(title), text: lines.join("\n"), form }
    }

    pub(super) fn show(&mut self, egui: &egui::Context, colors: &ThemeColors) -> Decision<String> {
        modal::show(egui, &self.title, WIDTH, |ui| {
            let mut text = RichText::new(&self.text);
            if matches!(self.form, ScriptForm::Note { is_warning: true, .. }) {
                text = text.color(colors.warning);
            }
            let most_height = egui.content_rect().height() * 0.6;
            ScrollArea::vertical().max_height(most_height).show(ui, |ui| ui.add(Label::new(text).wrap()));
            self.form.show(ui)
        })
    }
}

impl ScriptForm {
    fn show(&mut self, ui: &mut Ui) -> Decision<String> {
        let (choice, answer) = match self {
            Self::Field { entry, is_new } => {
                show_field(ui, entry, is_new);
                (modal::confirm_or_cancel(ui, "OK"), entry.clone())
            }
            Self::Note { can_cancel: true, .. } => (modal::confirm_or_cancel(ui, "OK"), String::new()),
            Self::Note { .. } => (modal::buttons(ui, &[(Choice::Confirm, "OK")]), String::new()),
            Self::SaveChanges => {
                let answer = modal::buttons(ui, &[("yes", "Save"), ("no", "Don't save"), ("cancel", "Cancel")]);
                (answer.map(|_| Choice::Confirm), answer.unwrap_or_default().to_owned())
            }
        };
        match choice {
            Some(Choice::Confirm) => Decision::Made(answer),
            Some(Choice::Cancel) => Decision::Cancelled,
            None => Decision::Pending,
        }
    }
}

/// The script's suggestion starts selected, so that typing replaces it.
fn show_field(ui: &mut Ui, entry: &mut String, is_new: &mut bool) {
    let mut field = TextEdit::singleline(entry).desired_width(f32::INFINITY).show(ui);
    if !field.response.has_focus() {
        field.response.request_focus();
    } else if *is_new {
        *is_new = false;
        let all = CCursorRange::two(CCursor::new(0), CCursor::new(entry.chars().count()));
        field.state.cursor.set_char_range(Some(all));
        field.state.store(ui.ctx(), field.response.id);
    }
}
