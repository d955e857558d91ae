//! A race's curves.

use egui::RichText;
use egui_plot::{GridMark, Line, LineStyle, Plot, PlotBounds, Points, Text};

use super::axis::round_step;
use super::ranking::{color, tag};
use crate::bench::{Chart, ChartAxis};
use crate::render::ThemeColors;

/// The plot takes what the ranking leaves of the panel, within these heights.
const LEAST_HEIGHT: f32 = 190.0;
const MOST_HEIGHT: f32 = 480.0;
const RANKING_HEIGHT: f32 = 270.0;
/// In points.
const TAG_SIZE: [f32; 2] = [24.0, 13.0];
/// About what the axes' labels take of the plot.
const LABEL_ROOM: [f32; 2] = [50.0, 20.0];

pub(super) fn show(ui: &mut egui::Ui, chart: &Chart<'_>, colors: &ThemeColors) {
    let scale = if chart.generations.is_log || chart.seconds.is_log { ", logarithmic" } else { "" };
    ui.label(RichText::new(format!("Generations against seconds{scale}")).small().color(colors.faint));
    plot(ui, chart, colors);
}

fn plot(ui: &mut egui::Ui, chart: &Chart<'_>, colors: &ThemeColors) {
    let across = &chart.seconds;
    let up = &chart.generations;
    let room = ui.clip_rect().bottom() - ui.cursor().top() - RANKING_HEIGHT;
    let size = [ui.available_width(), room.clamp(LEAST_HEIGHT, MOST_HEIGHT)];
    let [tag_width, tag_height] =
        [0, 1].map(|axis| f64::from(TAG_SIZE[axis] / (size[axis] - LABEL_ROOM[axis]).max(99.0)));
    let plot = Plot::new("race")
        .height(size[1])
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
        let tag_size = [across.span() * tag_width * 1.25, up.span() * tag_height];
        let corner = [across.range.end + 1.3 * tag_size[0], up.range.end + tag_size[1]];
        plot.set_plot_bounds(PlotBounds::from_min_max([across.range.start, up.range.start], corner));
        let mut tags: Vec<[f64; 2]> = Vec::new();
        // From the lowest, so that tags that must move up stay in order.
        for curve in chart.curves.iter().rev() {
            let name = curve.run.engine.name;
            let color = color(curve, colors);
            let line = |points: &[[f64; 2]]| Line::new(name, points.to_vec()).color(color).allow_band(false);
            plot.line(line(&curve.solid).width(1.5));
            plot.line(line(&curve.dotted).width(1.2).style(LineStyle::Dotted { spacing: 5.0 }));
            let Some(&end) = curve.dotted.last().or(curve.solid.last()) else { continue };
            plot.points(Points::new(name, end).color(color).radius(2.5));
            let at = free_place(end, tag_size, &tags, up);
            tags.push(at);
            plot.text(Text::new(name, at.into(), RichText::new(tag(curve)).small()).color(color));
        }
    });
}

/// The place beside a curve's end, and nearest to its height, that none of the other tags covers.
fn free_place(end: [f64; 2], [width, height]: [f64; 2], tags: &[[f64; 2]], up: &ChartAxis) -> [f64; 2] {
    let x = end[0] + 0.6 * width;
    let (bottom, top) = (up.range.start + height / 2.0, up.range.end + height / 2.0);
    let wanted = end[1].max(bottom);
    let is_free =
        |y: f64| tags.iter().all(|[tag_x, tag_y]| (tag_x - x).abs() > width || (tag_y - y).abs() > 0.9 * height);
    let mut heights = (0..64).flat_map(|step| [1.0, -1.0].map(|sign| wanted + sign * f64::from(step) * height / 4.0));
    [x, heights.find(|&y| (bottom..=top).contains(&y) && is_free(y)).unwrap_or(wanted)]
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
