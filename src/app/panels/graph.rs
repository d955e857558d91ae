//! The population against the generation, as the run goes.

use egui::Ui;
use egui_plot::{Line, Plot, VLine};
use num_bigint::BigUint;
use num_traits::FromPrimitive;

use super::axis::round_step;
use super::context::PanelContext;
use crate::app::ui::widgets::big_number;
use crate::base::number::{approximately, grouped};
use crate::session::Action;

#[derive(Default)]
pub(super) struct GraphPanel {
    is_logarithmic: bool,
}

/// Turns generations and populations into the plot's coordinates, and back.
#[derive(Clone, Copy)]
struct PlotScale {
    generations_per_unit: f64,
    population_per_unit: f64,
    is_logarithmic: bool,
}

impl GraphPanel {
    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        if context.session.document().graph.has_gaps(context.session.status()) {
            context.give(Action::FillGraph);
        }
        let status = context.session.status();
        let points = context.session.document().graph.points();
        let last_generation = points.last().map_or(0.0, |point| point.generation);
        let most = points.iter().map(|point| point.population).fold(0.0, f64::max);
        let least = points.iter().map(|point| point.population).fold(most, f64::min);
        ui.horizontal_wrapped(|ui| {
            ui.weak("Population");
            big_number(ui, &status.population);
            ui.weak(format!("seen from {} to {}", compact(least), compact(most)));
        });

        let scale = PlotScale {
            generations_per_unit: unit_for(last_generation),
            population_per_unit: unit_for(most),
            is_logarithmic: self.is_logarithmic,
        };
        if let Some(generation) = plot(ui, context, scale) {
            context.give(Action::Scrub(generation));
        }
        ui.checkbox(&mut self.is_logarithmic, "Logarithmic");
        ui.weak("Click the graph to rewind to that generation.");
    }
}

impl PlotScale {
    fn x(self, generation: f64) -> f64 {
        generation / self.generations_per_unit
    }

    fn y(self, population: f64) -> f64 {
        if self.is_logarithmic { population.max(1.0).log10() } else { population / self.population_per_unit }
    }

    fn generation(self, x: f64) -> f64 {
        x * self.generations_per_unit
    }

    fn population(self, y: f64) -> f64 {
        if self.is_logarithmic { 10f64.powf(y) } else { y * self.population_per_unit }
    }
}

/// The power of ten that keeps `most` to ten digits. The plot's own arithmetic overflows long before a float does.
fn unit_for(most: f64) -> f64 {
    10f64.powf((most.log10().floor() - 9.0).max(0.0))
}

/// Returns the generation that was clicked.
fn plot(ui: &mut Ui, context: &PanelContext<'_>, scale: PlotScale) -> Option<BigUint> {
    let points = context.session.document().graph.points();
    let curve: Vec<_> = points.iter().map(|point| [scale.x(point.generation), scale.y(point.population)]).collect();
    let present = scale.x(approximately(&context.session.status().generation));
    let plot = Plot::new("population")
        .height((ui.available_height() - 60.0).clamp(80.0, 320.0))
        .include_y(0.0)
        .include_y(1.0)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_y(false)
        .grid_color(context.colors.line)
        .x_grid_spacer(egui_plot::uniform_grid_spacer(|grid| {
            let (start, end) = grid.bounds;
            [round_step(((end - start) / 4.0).max(1.0)); 3]
        }))
        .label_formatter(|_| None)
        .x_axis_formatter(|mark, _| axis_label(scale.generation(mark.value)))
        .y_axis_formatter(|mark, _| axis_label(scale.population(mark.value)));
    let shown = plot.show(ui, |plot| {
        let line = Line::new("population", curve).color(context.colors.accent).allow_band(false);
        plot.add(line.width(1.2).fill(0.0).fill_alpha(0.1));
        plot.add(VLine::new("now", present).color(context.colors.faint));
        plot.pointer_coordinate()
    });
    if !shown.response.clicked() {
        return None;
    }
    Some(BigUint::from_f64(scale.generation(shown.inner?.x).round()).unwrap_or_default())
}

/// Empty for what cannot be a count: a negative number, or a small fraction.
fn axis_label(count: f64) -> String {
    let is_whole = (count - count.round()).abs() < 1e-6;
    if count >= 0.0 && (count > 9.0 || is_whole) { compact(count) } else { String::new() }
}

/// A count in few enough characters for an axis.
fn compact(count: f64) -> String {
    if count < 1e7 { grouped(format!("{:.0}", count.abs())) } else { format!("{count:.2e}").replace(".00e", "e") }
}
