//! A race's ranking, with each engine's work beside it and the reasons in words.

use egui::{Color32, RichText, Ui};

use crate::app::ui::widgets::from_right;
use crate::base::number;
use crate::bench::{self, Curve, Results};
use crate::render::ThemeColors;

/// In a narrower panel the work has a table of its own.
const ONE_TABLE_WIDTH: f32 = 470.0;

struct RankingColumn {
    heading: &'static str,
    meaning: &'static str,
    text: fn(&Results, &Curve<'_>) -> Option<String>,
}

const COLUMNS: [RankingColumn; 5] = [
    RankingColumn {
        heading: "Result",
        meaning: "What the engines are ranked by",
        text: |results, curve| Some(results.score(curve.run)),
    },
    RankingColumn {
        heading: "Examined",
        meaning: "The cells, dead or alive, that it worked out in its last generation",
        text: |_, curve| curve.run.work.cells.map(bench::compact),
    },
    RankingColumn {
        heading: "Lookups",
        meaning: "Its searches of a table or a cache in its last generation; for cell-list, the comparisons",
        text: |_, curve| curve.run.work.lookups.map(bench::compact),
    },
    RankingColumn {
        heading: "Hits",
        meaning: "The share of those lookups that found a remembered result",
        text: |_, curve| curve.run.work.hit_rate.map(|rate| format!("{:.0}%", (rate * 100.0).floor())),
    },
    RankingColumn {
        heading: "Memory",
        meaning: "What it held at the end",
        text: |_, curve| curve.run.samples.last().map(|sample| number::bytes(sample.memory)),
    },
];

/// The reasons wait until the race `is_over`, since each engine that finishes may change them.
pub(super) fn show(ui: &mut Ui, results: &Results, curves: &[Curve<'_>], is_over: bool, colors: &ThemeColors) {
    let (with_ranks, apart) = COLUMNS.split_at(if ui.available_width() < ONE_TABLE_WIDTH { 1 } else { COLUMNS.len() });
    egui::ScrollArea::horizontal().id_salt("ranks").show(ui, |ui| table(ui, results, curves, with_ranks, true, colors));
    let verdict = if results.agreement.dispute.is_some() { colors.error } else { colors.faint };
    ui.label(RichText::new(results.agreement.to_string()).small().color(verdict));
    if is_over && let Some(reason) = bench::why_it_won(results) {
        ui.label(reason);
    }
    if !apart.is_empty() {
        egui::ScrollArea::horizontal().id_salt("work").show(ui, |ui| table(ui, results, curves, apart, false, colors));
    }
    if let Some(reason) = bench::why_clipped_rank_last(results) {
        ui.weak(reason);
    }
    for curve in curves {
        let remarks = results.other_remarks(curve.run);
        if !remarks.is_empty() {
            ui.label(RichText::new(format!("{}: {}", curve.run.engine.name, remarks.join("; "))).small().weak());
        }
    }
}

fn table(
    ui: &mut Ui,
    results: &Results,
    curves: &[Curve<'_>],
    columns: &[RankingColumn],
    has_places: bool,
    colors: &ThemeColors,
) {
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let size = if has_places { egui::TextStyle::Body } else { egui::TextStyle::Small };
    ui.style_mut().override_text_style = Some(size);
    let grid = egui::Grid::new(("ranking", has_places)).striped(true).min_col_width(0.0).min_row_height(18.0);
    grid.spacing([if has_places { 12.0 } else { 6.0 }, 1.0]).show(ui, |ui| {
        if has_places {
            ui.label("");
        }
        ui.label("");
        for column in columns {
            from_right(ui, |ui| ui.label(RichText::new(column.heading).small().weak())).on_hover_text(column.meaning);
        }
        ui.end_row();
        for curve in curves {
            if has_places {
                ui.colored_label(color(curve, colors), tag(curve));
            }
            ui.colored_label(color(curve, colors), curve.run.engine.name).on_hover_text(curve.run.engine.summary);
            for column in columns {
                let text = (column.text)(results, curve).map_or(RichText::new("–").weak(), RichText::new);
                from_right(ui, |ui| ui.label(text));
            }
            ui.end_row();
        }
    });
}

/// What ties a curve to its row without relying on colour. A bare digit would look like the engine's key.
pub(super) fn tag(curve: &Curve<'_>) -> String {
    match (curve.place, &curve.run.ending) {
        (Some(1), _) => "1st".into(),
        (Some(2), _) => "2nd".into(),
        (Some(3), _) => "3rd".into(),
        (Some(place), _) => format!("{place}th"),
        (None, None) => "▶".into(),
        (None, Some(_)) => "×".into(),
    }
}

pub(super) fn color(curve: &Curve<'_>, colors: &ThemeColors) -> Color32 {
    colors.series[curve.series % colors.series.len()]
}
