//! The population against the generation, as the run goes.

use egui::Ui;
use egui_plot::{Line, Plot, VLine};
use num_bigint::BigUint;
use num_traits::FromPrimitive;

use super::{Host, big_number};
use crate::base::number::approximately;
use crate::session::Action;

#[derive(Default)]
pub(super) struct Graph {
    is_logarithmic: bool,
}

impl Graph {
    pub(super) fn show(&mut self, ui: &mut Ui, host: &mut Host<'_>) {
        if host.workbench.graph_has_gaps() {
            host.act(Action::FillGraph);
        }
        let (status, samples) = (host.workbench.status(), host.workbench.population_graph());
        let most = |axis: usize| samples.iter().map(|sample| sample[axis]).fold(0.0, f64::max);
        let least = samples.iter().map(|sample| sample[1]).fold(most(1), f64::min);
        ui.horizontal_wrapped(|ui| {
            ui.weak("Population");
            big_number(ui, &status.population);
            ui.weak(format!("seen from {} to {}", compact(least), compact(most(1))));
        });

        // The plot's own arithmetic overflows long before a float does.
        let [across, up] = [0, 1].map(|axis| 10f64.powf((most(axis).log10().floor() - 9.0).max(0.0)));
        let is_logarithmic = self.is_logarithmic;
        let height = |population: f64| if is_logarithmic { population.max(1.0).log10() } else { population / up };
        let population = move |height: f64| if is_logarithmic { 10f64.powf(height) } else { height * up };
        let points: Vec<_> =
            samples.iter().map(|&[generation, population]| [generation / across, height(population)]).collect();
        let tick = |value: f64| {
            if value >= 0.0 && (value > 9.0 || (value - value.round()).abs() < 1e-6) {
                compact(value)
            } else {
                String::new()
            }
        };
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
            .grid_color(host.colors.line)
            .x_grid_spacer(egui_plot::uniform_grid_spacer(|grid| {
                [round_step(((grid.bounds.1 - grid.bounds.0) / 4.0).max(1.0)); 3]
            }))
            .label_formatter(|_| None)
            .x_axis_formatter(|mark, _| tick(mark.value * across))
            .y_axis_formatter(|mark, _| tick(population(mark.value)));
        let shown = plot.show(ui, |plot| {
            plot.add(
                Line::new("population", points)
                    .color(host.colors.accent)
                    .allow_band(false)
                    .width(1.2)
                    .fill(0.0)
                    .fill_alpha(0.1),
            );
            plot.add(VLine::new("now", approximately(&status.generation) / across).color(host.colors.faint));
            plot.pointer_coordinate()
        });
        if let Some(point) = shown.inner.filter(|_| shown.response.clicked()) {
            host.act(Action::Scrub(BigUint::from_f64((point.x * across).round()).unwrap_or_default()));
        }
        ui.checkbox(&mut self.is_logarithmic, "Logarithmic");
        ui.weak("Click the graph to rewind to that generation.");
    }
}

/// The first of 1, 2, 5, 10, 20 and so on that reaches `least`, as the spacing of an axis's labels.
pub(super) fn round_step(least: f64) -> f64 {
    let decade = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|digit| digit * decade >= least).unwrap_or(10.0) * decade
}

/// A count in few enough characters for an axis.
fn compact(count: f64) -> String {
    if count < 1e7 {
        crate::base::number::grouped(format!("{:.0}", count.abs()))
    } else {
        format!("{count:.2e}").replace(".00e", "e")
    }
}
