//! Cards in the canvas's corner: messages that fade, and the progress of long work.

use std::mem::take;
use std::time::Duration;

use egui::{Align2, Label, Response, Ui, vec2};

use super::canvas::LEGEND_ROOM;
use super::icons;
use super::widgets::{floating_frame, from_left, from_right, row};
use crate::app::appearance;
use crate::app::command::Command;
use crate::app::export::Exports;
use crate::base::number;
use crate::engine::registry;
use crate::platform::clock::Instant;
#[cfg(browser)]
use crate::platform::web::page::write_error_line;
use crate::render::ThemeColors;
use crate::session::{Action, Session, file_name};
use crate::sim::{Notice, Severity};

const MOST_SHOWN: usize = 4;
const WIDTH: f32 = 300.0;
const BELOW_PREVIEW_BAR: f32 = 54.0;
/// Work that is over sooner than this shows no progress.
const PROGRESS_DELAY: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(in crate::app) struct Notices {
    shown: Vec<ShownNotice>,
    busy_since: Option<Instant>,
}

struct ShownNotice {
    notice: Notice,
    /// Set when it is first drawn, and again after the pointer has been over it.
    expiry: Option<Instant>,
}

impl Notices {
    /// Warnings and errors also go to standard error or the browser's console, where they outlast their cards.
    pub(in crate::app) fn add(&mut self, notice: Notice) {
        match self.shown.iter().position(|shown| shown.notice == notice) {
            Some(repeated) => {
                self.shown.remove(repeated);
            }
            None => log(&notice),
        }
        if self.shown.len() == MOST_SHOWN {
            self.shown.remove(0);
        }
        self.shown.push(ShownNotice { notice, expiry: None });
    }

    pub(in crate::app) fn show(
        &mut self,
        egui: &egui::Context,
        canvas: egui::Rect,
        session: &Session,
        exports: &Exports,
        commands: &mut Vec<Command>,
    ) {
        let is_busy = session.loader().is_some()
            || session.script().is_some()
            || session.status().going_to.is_some()
            || !exports.is_empty();
        let shows_progress = self.is_progress_due(egui, is_busy);
        self.expire(egui);
        if self.shown.is_empty() && !shows_progress {
            return;
        }
        let legend_width = if session.document().overlay() { LEGEND_ROOM.x - 20.0 } else { 0.0 };
        let width = WIDTH.min(canvas.width() - legend_width - 44.0).max(100.0);
        let style = CardStyle { width, colors: appearance::colors(session) };
        let top = if session.document().previewer.is_on() { BELOW_PREVIEW_BAR } else { 10.0 };
        egui::Area::new(egui::Id::unique("notices"))
            .pivot(Align2::RIGHT_TOP)
            .fixed_pos(canvas.right_top() + vec2(-10.0, top))
            .fade_in(false)
            .show(egui, |ui| {
                if shows_progress {
                    show_progress(ui, style, session, exports, commands);
                }
                self.show_messages(ui, style);
            });
    }

    fn is_progress_due(&mut self, egui: &egui::Context, is_busy: bool) -> bool {
        if !is_busy {
            self.busy_since = None;
            return false;
        }
        let busy_for = self.busy_since.get_or_insert_with(Instant::now).elapsed();
        if busy_for < PROGRESS_DELAY {
            egui.request_repaint_after(PROGRESS_DELAY - busy_for);
        }
        busy_for >= PROGRESS_DELAY
    }

    /// Drops the notices whose time is up, and asks for a frame for when the next one's is.
    fn expire(&mut self, egui: &egui::Context) {
        let now = Instant::now();
        for mut shown in take(&mut self.shown) {
            let expiry = *shown.expiry.get_or_insert(now + reading_time(&shown.notice));
            if expiry > now {
                egui.request_repaint_after(expiry - now);
                self.shown.push(shown);
            }
        }
    }

    /// A click dismisses one.
    fn show_messages(&mut self, ui: &mut Ui, style: CardStyle) {
        for mut shown in take(&mut self.shown) {
            let card = style.message(ui, &shown.notice);
            if card.hovered() {
                shown.expiry = None;
            }
            if !card.clicked() {
                self.shown.push(shown);
            }
        }
    }
}

#[derive(Clone, Copy)]
struct CardStyle {
    width: f32,
    colors: &'static ThemeColors,
}

impl CardStyle {
    fn message(self, ui: &mut Ui, notice: &Notice) -> Response {
        let color = match notice.severity {
            Severity::Info => self.colors.accent,
            Severity::Warning => self.colors.warning,
            Severity::Error => self.colors.error,
        };
        let frame = floating_frame(ui).inner_margin(9).stroke((1.0, color.gamma_multiply(0.7)));
        let card = frame.show(ui, |ui| {
            ui.set_width(self.width);
            ui.add(Label::new(as_sentence(&notice.text)).wrap());
        });
        card.response.interact(egui::Sense::click())
    }

    /// Returns its cancel button.
    fn progress(self, ui: &mut Ui, text: String, share: f64) -> Response {
        self.cancellable(ui, text, |ui| {
            ui.add(egui::ProgressBar::new(share as f32).desired_height(5.0).fill(self.colors.accent));
        })
    }

    /// Returns its cancel button.
    fn cancellable(self, ui: &mut Ui, title: String, body: impl FnOnce(&mut Ui)) -> Response {
        let card = floating_frame(ui).inner_margin(9).show(ui, |ui| {
            ui.set_width(self.width);
            let cancel = row(ui, |ui| {
                from_right(ui, |ui| {
                    let cancel = icons::CLOSE.button(ui, false).on_hover_text("Cancel");
                    from_left(ui, |ui| ui.add(Label::new(title).truncate()));
                    cancel
                })
            });
            body(ui);
            cancel
        });
        card.inner
    }
}

fn show_progress(ui: &mut Ui, style: CardStyle, session: &Session, exports: &Exports, commands: &mut Vec<Command>) {
    let cancel = match (session.loader(), &session.status().going_to) {
        (Some(loader), _) => Some(style.progress(ui, format!("Opening {}", loader.name()), loader.share_done())),
        (None, Some(going)) => {
            let label = format!("Going to generation {}", number::short(&going.target));
            Some(style.progress(ui, label, going.share_done))
        }
        (None, None) => session.script().map(|script| {
            style.cancellable(ui, format!("Running {}", script.name()), |ui| {
                let (text, color) = match script.message() {
                    Some(Notice { severity: Severity::Info, text }) => (text.as_str(), ui.visuals().text_color()),
                    Some(Notice { text, .. }) => (text.as_str(), style.colors.warning),
                    None => ("Escape stops it.", style.colors.faint),
                };
                ui.add(Label::new(egui::RichText::new(text).color(color)).wrap());
            })
        }),
    };
    if cancel.is_some_and(|button| button.clicked()) {
        commands.push(Action::Cancel.into());
    }
    for export in exports.running() {
        let status = export.status();
        let name = file_name(&status.path);
        let cancel = match status.progress {
            Some(progress) => style.progress(ui, format!("{name}: {progress}"), progress.share()),
            None => style.progress(ui, format!("Writing {name}"), 0.0),
        };
        if cancel.clicked() {
            export.cancel();
        }
    }
}

fn log(notice: &Notice) {
    let kind = match notice.severity {
        Severity::Info => return,
        Severity::Warning => "warning",
        Severity::Error => "error",
    };
    write_error_line(&format!("{kind}: {}", notice.text));
}

#[cfg(not(browser))]
fn write_error_line(line: &str) {
    use std::io::Write;

    // A closed standard error is no reason to disturb the window.
    let _ = writeln!(std::io::stderr(), "{line}");
}

fn reading_time(notice: &Notice) -> Duration {
    let least = if notice.severity == Severity::Info { 2000 } else { 7000 };
    Duration::from_millis(least + 60 * notice.text.len() as u64)
}

/// Messages are written for the command line, where they follow "error:". A name that opens one keeps its case.
fn as_sentence(text: &str) -> String {
    let word = text.split(' ').next().unwrap_or_default();
    let is_plain = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_name = registry::find(word).is_ok();
    if is_plain && !is_name { text[..1].to_ascii_uppercase() + &text[1..] } else { text.to_owned() }
}
