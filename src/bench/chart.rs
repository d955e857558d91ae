//! Results as curves of generation against time, for a plot file or the window to draw.

use std::ops::Range;

use num_bigint::BigUint;

use super::engine_run::{EngineRun, SAMPLE_INTERVAL};
use super::figures::to_float;
use super::goal::Goal;
use super::results::Results;
use crate::base::number;
use crate::engine::registry::ENGINES;

/// An axis is logarithmic once the engines end further apart than this ratio.
const FAR_APART: f64 = 30.0;
/// A curve that ends this many powers of ten above the next would flatten all the others, so it leaves the chart.
const OUTLIER_DECADES: f64 = 9.0;
/// Curves are thinned to about this many evenly spaced points, after the early ones that a logarithm spreads out.
const POINTS: usize = 300;
/// The shortest piece of a curve, as a share of the chart.
const LEAST_STEP: f64 = 0.01;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ChartAxis {
    /// Whether positions are the values' logarithms to base ten.
    pub is_log: bool,
    pub range: Range<f64>,
}

impl ChartAxis {
    /// The value at a position, in few characters.
    pub(crate) fn label(&self, position: f64) -> String {
        let value = if self.is_log { 10f64.powf(position) } else { position };
        match value {
            ..1000.0 => ((value * 1e6).round() / 1e6).to_string(),
            ..999_999.5 => number::grouped(value.round()),
            _ if self.is_log => format!("1e{position:.0}"),
            _ => format!("{:e}", value.round()),
        }
    }

    pub(crate) fn span(&self) -> f64 {
        self.range.end - self.range.start
    }

    fn position(&self, value: f64) -> f64 {
        if self.is_log { value.log10() } else { value }
    }
}

pub(crate) struct Curve<'a> {
    pub run: &'a EngineRun,
    pub place: Option<usize>,
    /// Which colour to take, the same for an engine in every race.
    pub series: usize,
    /// Positions on the axes, while the engine's cells are the unbounded plane's.
    pub solid: Vec<[f64; 2]>,
    /// From where a finite board touched its edge.
    pub dotted: Vec<[f64; 2]>,
}

pub(crate) struct Chart<'a> {
    pub seconds: ChartAxis,
    pub generations: ChartAxis,
    /// One for each engine, best first.
    pub curves: Vec<Curve<'a>>,
}

impl<'a> Chart<'a> {
    pub(crate) fn new(results: &'a Results) -> Self {
        let ranking = results.ranking();
        let tracks: Vec<_> = ranking.iter().map(|(_, run)| track(run, &results.start)).collect();
        let ends: Vec<[f64; 2]> =
            tracks.iter().filter_map(|track| track.last().copied()).filter(|end| end[1] > 0.0).collect();
        let seconds = time_axis(results, &sorted(ends.iter().map(|end| end[0])));
        let generations = generation_axis(&sorted(ends.iter().map(|end| end[1])), seconds.is_log);

        let mut chart = Self { seconds, generations, curves: Vec::new() };
        for ((place, run), track) in ranking.into_iter().zip(tracks) {
            let edge = run.clipped_at.as_ref().map_or(f64::INFINITY, |first| to_float(&(first - &results.start)));
            let (solid, dotted) = split(&track, edge);
            let series = ENGINES.iter().position(|&kind| kind == run.engine).unwrap_or(0);
            chart.curves.push(Curve { run, place, series, solid: chart.placed(&solid), dotted: chart.placed(&dotted) });
        }
        chart
    }

    /// The points as positions on the axes, as far as they are on the chart.
    fn placed(&self, points: &[[f64; 2]]) -> Vec<[f64; 2]> {
        let across = &self.seconds;
        let up = &self.generations;
        let positions = points.iter().map(|&[x, y]| [across.position(x), up.position(y)]);
        // A logarithmic axis has no place for 0. Its corner stands in for a curve that is off the chart at once.
        let mut shown: Vec<_> = positions.filter(|&[x, y]| x >= across.range.start && y >= up.range.start).collect();
        if shown.first().is_some_and(|first| first[1] > up.range.end) {
            shown.insert(0, [across.range.start, up.range.start]);
        }
        let (mut line, _) = split(&shown, up.range.end);
        // Points crowded together only make a line ragged.
        let end = line.last().copied();
        line.dedup_by(|point, kept| {
            let distance = (point[0] - kept[0]) / across.span() + (point[1] - kept[1]) / up.span();
            distance < LEAST_STEP && Some(*point) != end
        });
        line
    }
}

/// `times` are those at which the curves end, in order.
fn time_axis(results: &Results, times: &[f64]) -> ChartAxis {
    let longest = results.runs.iter().map(EngineRun::seconds).fold(1e-6, f64::max);
    match results.goal {
        Goal::Time(time) => ChartAxis { is_log: false, range: 0.0..longest.max(time.as_secs_f64()) },
        Goal::Generations(_) if are_far_apart(times) => {
            let shortest = times[0].min(SAMPLE_INTERVAL.as_secs_f64());
            ChartAxis { is_log: true, range: shortest.log10().floor()..longest.log10().ceil() }
        }
        Goal::Generations(_) => ChartAxis { is_log: false, range: 0.0..longest * 1.03 },
    }
}

/// `distances` are the generations at which the curves end, in order.
fn generation_axis(distances: &[f64], is_time_log: bool) -> ChartAxis {
    let gap_to_outlier = distances.windows(2).find(|pair| (pair[1] / pair[0]).log10() > OUTLIER_DECADES);
    let furthest = match gap_to_outlier {
        Some(pair) => (pair[0] * 10.0).min(f64::MAX),
        None => distances.last().copied().unwrap_or(1.0),
    };
    if is_time_log || are_far_apart(distances) || furthest > 1e12 {
        ChartAxis { is_log: true, range: 0.0..(furthest.log10() + 0.05).ceil() }
    } else {
        ChartAxis { is_log: false, range: 0.0..furthest * 1.05 }
    }
}

fn are_far_apart(sorted: &[f64]) -> bool {
    sorted.last().is_some_and(|last| last / sorted[0] > FAR_APART)
}

/// A run's seconds and generations advanced, thinned. A sample from the middle of a generation or a jump shows nothing
/// new, so it is kept only if it is the last.
fn track(run: &EngineRun, start: &BigUint) -> Vec<[f64; 2]> {
    let samples = &run.samples;
    let mut points = Vec::new();
    let mut last_kept = 0;
    for (index, sample) in samples.iter().enumerate() {
        let is_due = index - last_kept > (samples.len() / POINTS).min(index / 16);
        let has_advanced = sample.generation != samples[last_kept].generation;
        if index == 0 || index + 1 == samples.len() || (is_due && has_advanced) {
            points.push([sample.seconds, to_float(&(&sample.generation - start))]);
            last_kept = index;
        }
    }
    points
}

/// A rising line's parts below and above a height. Both include the point at which it crosses.
fn split(points: &[[f64; 2]], height: f64) -> (Vec<[f64; 2]>, Vec<[f64; 2]>) {
    let mut below = points.to_vec();
    let mut above = below.split_off(points.partition_point(|point| point[1] < height));
    if let Some(&[x0, y0]) = below.last()
        && let Some(&[x1, y1]) = above.first()
    {
        let crossing = [x0 + (x1 - x0) * ((height - y0) / (y1 - y0)), height];
        below.push(crossing);
        above.insert(0, crossing);
    }
    (below, above)
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values
}
