//! Cards in the canvas's corner: messages that fade, and the progress of long work.

use std::io::Write;
use std::time::Duration;

use egui::{Align2, Label, RichText, Ui, vec2};

use super::{card, from_right, icons, row};
use crate::app::desk::Desk;
use crate::base::number;
use crate::base::text::printable;
use crate::platform::clock::Instant;
use crate::session::Action;
use crate::sim::{Notice, Severity};

const MOST_SHOWN: usize = 4;
const WIDTH: f32 = 300.0;
/// Work that is over sooner than this shows no progress.
const PATIENCE: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(in crate::app) struct Notices {
    /// Each with the time at which it goes, once it has been shown.
    shown: Vec<(Notice, Option<Instant>)>,
    busy_since: Option<Instant>,
}

impl Notices {
    /// Warnings and errors also go to standard error, where they outlast their cards.
    pub(in crate::app) fn add(&mut self, notice: Notice) {
        let count = self.shown.len();
        self.shown.retain(|(old, _)| *old != notice);
        if notice.severity != Severity::Info && self.shown.len() == count {
            let kind = if notice.severity == Severity::Error { "error" } else { "warning" };
            let _ = writeln!(std::io::stderr(), "{kind}: {}", notice.text);
        }
        self.shown.drain(..self.shown.len().saturating_sub(MOST_SHOWN - 1));
        self.shown.push((notice, None));
    }
}

/// Long enough to read it.
fn lifetime(notice: &Notice) -> Duration {
    let least = if notice.severity == Severity::Info { 2000 } else { 7000 };
    Duration::from_millis(least + 60 * notice.text.len() as u64)
}

pub(super) fn show(ctx: &egui::Context, desk: &mut Desk, canvas: egui::Rect) {
    let (now, colors, workbench) = (Instant::now(), desk.colors(), &desk.workbench);
    let is_busy = workbench.loading().is_some() || workbench.status().going_to.is_some() || !desk.exports.is_empty();
    let notices = &mut desk.notices;
    notices.busy_since = notices.busy_since.or(Some(now)).filter(|_| is_busy);
    notices.shown.retain_mut(|(notice, end)| *end.get_or_insert(now + lifetime(notice)) > now);
    let progress_due = notices.busy_since.map(|since| since + PATIENCE);
    let changes = notices.shown.iter().filter_map(|(_, end)| *end).chain(progress_due);
    changes.filter(|&time| time > now).for_each(|time| ctx.request_repaint_after(time - now));
    let shows_progress = progress_due.is_some_and(|due| due <= now);
    if notices.shown.is_empty() && !shows_progress {
        return;
    }

    let area = egui::Area::new(egui::Id::unique("notices"))
        .pivot(Align2::RIGHT_TOP)
        .fixed_pos(canvas.right_top() + vec2(-10.0, 10.0));
    area.fade_in(false).show(ctx, |ui| {
        let legend = if desk.workbench.overlay() { super::canvas::LEGEND_ROOM.x - 20.0 } else { 0.0 };
        let width = WIDTH.min(canvas.width() - legend - 44.0).max(100.0);
        if shows_progress {
            progress(ui, desk, width);
        }
        desk.notices.shown.retain_mut(|(notice, end)| {
            let color = match notice.severity {
                Severity::Info => colors.accent,
                Severity::Warning => colors.warning,
                Severity::Error => colors.error,
            };
            let frame = card(ui).inner_margin(9).stroke((1.0, color.gamma_multiply(0.7)));
            let shown = frame.show(ui, |ui| {
                ui.set_width(width);
                ui.add(Label::new(sentence(&notice.text)).wrap());
            });
            let response = shown.response.interact(egui::Sense::click());
            if response.hovered() {
                *end = None;
            }
            !response.clicked()
        });
    });
}

/// Messages are written for the command line, where they follow "error:". A name that opens one keeps its case.
fn sentence(text: &str) -> String {
    let word = text.split(' ').next().unwrap_or_default();
    let is_plain = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_name = crate::engine::registry::find(word).is_ok();
    if is_plain && !is_name { text[..1].to_ascii_uppercase() + &text[1..] } else { text.to_owned() }
}

fn progress(ui: &mut Ui, desk: &Desk, width: f32) {
    let mut is_cancelled = |text: String, share: f64| {
        let mut is_clicked = false;
        card(ui).inner_margin(9).show(ui, |ui| {
            ui.set_width(width);
            row(ui, |ui| {
                from_right(ui, |ui| {
                    is_clicked = icons::CLOSE.button(ui, false).on_hover_text("Cancel").clicked();
                    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                        ui.add(Label::new(RichText::new(text)).truncate())
                    });
                });
            });
            ui.add(egui::ProgressBar::new(share as f32).desired_height(5.0).fill(desk.colors().accent));
        });
        is_clicked
    };
    let loading = desk.workbench.loading().map(|(name, share)| (format!("Opening {name}"), share));
    let going = desk.workbench.status().going_to.as_ref();
    let going = going.map(|(goal, share)| (format!("Going to generation {}", number::short(goal)), *share));
    if loading.or(going).is_some_and(|(text, share)| is_cancelled(text, share)) {
        desk.order(Action::Cancel);
    }
    for export in &desk.exports {
        let name = printable(&export.path.file_name().unwrap_or_default().to_string_lossy());
        let stage = export.stage.lock().clone();
        let (text, share) =
            stage.map_or((format!("Writing {name}"), 0.0), |stage| (format!("{name}: {stage}"), stage.share()));
        if is_cancelled(text, share) {
            export.cancel();
        }
    }
}
