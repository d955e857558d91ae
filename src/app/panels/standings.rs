//! A race's curves and ranking.

use egui::{Color32, RichText};
use egui_plot::{GridMark, Line, LineStyle, Plot, PlotBounds, Points, Text};

use super::axis::round_step;
use crate::app::ui::widgets::from_right;
use crate::bench::{Chart, ChartAxis, Curve, Results};
use crate::render::ThemeColors;

/// The plot takes what the ranking leaves of the panel, within these heights.
const LEAST_PLOT_HEIGHT: f32 = 170.0;
const MOST_PLOT_HEIGHT: f32 = 340.0;
const RANKING_HEIGHT: f32 = 230.0;

pub(super) fn show(ui: &mut egui::Ui, results: &Results, colors: &ThemeColors) {
    let chart = Chart::new(results);
    let scale = if chart.generations.is_log || chart.seconds.is_log { ", logarithmic" } else { "" };
    ui.label(RichText::new(format!("Generations against seconds{scale}")).small().color(colors.faint));
    plot(ui, &chart, colors);
    ui.add_space(4.0);
    for curve in &chart.curves {
        ui.horizontal(|ui| {
            let colored = |text: &str| RichText::new(text).color(color(curve, colors));
            ui.add_sized([16.0, ui.available_height()], egui::Label::new(colored(&tag(curve))));
            ui.label(colored(curve.run.engine.name));
            from_right(ui, |ui| ui.label(results.score(curve.run)));
        });
        let remarks = results.remarks(curve.run);
        if !remarks.is_empty() {
            ui.add_space(-ui.spacing().item_spacing.y - 2.0);
            ui.label(RichText::new(remarks.join("; ")).small().color(colors.faint));
        }
    }
    let verdict = if results.agreement.dispute.is_some() { colors.error } else { colors.faint };
    ui.label(RichText::new(results.agreement.to_string()).small().color(verdict));
}

fn plot(ui: &mut egui::Ui, chart: &Chart<'_>, colors: &ThemeColors) {
    let across = &chart.seconds;
    let up = &chart.generations;
    let room = ui.clip_rect().bottom() - ui.cursor().top() - RANKING_HEIGHT;
    let plot = Plot::new("race")
        .height(room.clamp(LEAST_PLOT_HEIGHT, MOST_PLOT_HEIGHT))
        .sense(egui::Sense::hover())
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_axis_zoom_drag(false)
        .show_x(false)
        .show_y(false)
        .grid_color(colors.faint.gamma_multiply(0.25))
        .x_grid_spacer(|_| grid(across, 4.0))
        .y_grid_spacer(|_| grid(up, 6.0))
        .x_axis_formatter(|mark, _| across.label(mark.value))
        .y_axis_formatter(|mark, _| up.label(mark.value));
    plot.show(ui, |plot| {
        // Room for the tags at the curves' ends.
        let corner = [across.range.end + across.span() * 0.12, up.range.end + up.span() * 0.08];
        plot.set_plot_bounds(PlotBounds::from_min_max([across.range.start, up.range.start], corner));
        let tag_size = [across.span() * 0.04, up.span() * 0.07];
        let mut tags: Vec<[f64; 2]> = Vec::new();
        for curve in &chart.curves {
            let name = curve.run.engine.name;
            let color = color(curve, colors);
            let line = |points: &[[f64; 2]]| Line::new(name, points.to_vec()).color(color).allow_band(false);
            plot.line(line(&curve.solid).width(1.5));
            plot.line(line(&curve.dotted).width(1.2).style(LineStyle::Dotted { spacing: 5.0 }));
            let Some(&end) = curve.dotted.last().or(curve.solid.last()) else { continue };
            plot.points(Points::new(name, end).color(color).radius(2.5));
            let at = free_place(end, tag_size, &tags);
            tags.push(at);
            plot.text(Text::new(name, at.into(), RichText::new(tag(curve)).small()).color(color));
        }
    });
}

/// The first place to the right of a curve's end that none of the other tags covers.
fn free_place(end: [f64; 2], tag_size: [f64; 2], tags: &[[f64; 2]]) -> [f64; 2] {
    let [width, height] = tag_size;
    let [mut x, y] = end;
    x += width;
    while tags.iter().any(|[tag_x, tag_y]| (tag_x - x).abs() < 0.9 * width && (tag_y - y).abs() < 0.9 * height) {
        x += width;
    }
    [x, y]
}

/// Up to about `most` round positions, which on a logarithmic axis are whole powers.
fn grid(axis: &ChartAxis, most: f64) -> Vec<GridMark> {
    let span = axis.span();
    let least = if axis.is_log { (span / most).max(1.0) } else { span / most };
    let step = round_step(least);
    let multiples = (axis.range.start / step).ceil() as i32..=(axis.range.end / step + 1e-9) as i32;
    // The plot fades lines that it takes to be close together.
    multiples.map(|multiple| GridMark { value: f64::from(multiple) * step, step_size: 2.0 * span }).collect()
}

/// What ties a curve to its row without relying on colour.
fn tag(curve: &Curve<'_>) -> String {
    match (curve.place, &curve.run.ending) {
        (Some(place), _) => place.to_string(),
        (None, None) => "▶".into(),
        (None, Some(_)) => "×".into(),
    }
}

fn color(curve: &Curve<'_>, colors: &ThemeColors) -> Color32 {
    colors.series[curve.series % colors.series.len()]
}
