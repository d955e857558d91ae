//! Populations for the graph: those that were seen, and those that a fast run passed over.

use std::time::Duration;

use num_bigint::BigUint;

use super::link::{PatternSource, SimulationLink};
use crate::base::budget::Purpose;
use crate::base::error::Result;
use crate::base::number::approximately;
use crate::engine::{Options, Universe, registry};
use crate::pattern::Pattern;
use crate::platform::control::Control;
use crate::platform::task::Task;
use crate::sim::Status;

/// Past twice this many points, the older ones are thinned to about half of it.
const POINTS: usize = 1000;
/// Filling in takes this many points along the timeline, or as many as it gets to in this time.
const FILLED_POINTS: u32 = 500;
const FILLING_TIME: Duration = Duration::from_secs(5);
/// A gap is worth filling if it is this many times the spacing that filling would give.
const GAP_SPACINGS: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct GraphPoint {
    pub generation: f64,
    pub population: f64,
}

impl GraphPoint {
    fn new(generation: &BigUint, population: &BigUint) -> Self {
        Self { generation: approximately(generation), population: approximately(population) }
    }
}

#[derive(Default)]
pub(crate) struct PopulationGraph {
    points: Vec<GraphPoint>,
    timeline: Option<u64>,
    /// The end of the timeline when it was last filled in.
    filled_to: Option<BigUint>,
    filling: Option<Task<Vec<GraphPoint>>>,
}

impl PopulationGraph {
    /// In order of generation.
    pub(crate) fn points(&self) -> &[GraphPoint] {
        &self.points
    }

    /// Whether `Action::FillGraph` has something to add. It waits for a pause, so as not to slow a run.
    pub(crate) fn has_gaps(&self, status: &Status) -> bool {
        let timeline = &status.timeline;
        let is_moving = status.is_running || status.going_to.is_some();
        if is_moving || status.is_timeline_clipped || self.filled_to.as_ref() == Some(timeline.end()) {
            return false;
        }
        let start = approximately(timeline.start());
        let spacing = approximately(&(timeline.end() - timeline.start())) / f64::from(FILLED_POINTS);
        let widest = (GAP_SPACINGS * spacing).max(1.0);
        self.points.windows(2).any(|pair| pair[1].generation - pair[0].generation.max(start) > widest)
    }

    /// Rewinding keeps the points ahead, and an edit drops them.
    pub(super) fn note(&mut self, status: &Status) {
        let mut end = status.timeline.end();
        if self.timeline != Some(status.timeline_id) {
            self.timeline = Some(status.timeline_id);
            self.filled_to = None;
            self.filling = None;
            end = &status.generation;
        }
        let end = approximately(end);
        self.points.truncate(self.points.partition_point(|point| point.generation <= end));
        self.insert(GraphPoint::new(&status.generation, &status.population));
    }

    pub(super) fn fill(&mut self, link: &mut SimulationLink) {
        let end = link.status().timeline.end().clone();
        self.filled_to = Some(end.clone());
        let source = PatternSource::Given(Box::new(link.status().last_edited.clone()));
        self.filling = Some(link.spawn_job(Purpose::Graph, source, end, |(start, options, end), context| {
            replay(&start, &end, &options.with_threads(1), &context.control.within(FILLING_TIME))
        }));
    }

    pub(super) fn poll(&mut self) {
        // A pattern that is too large for a second engine keeps the points that were seen.
        if let Some(Ok(points)) = Task::take_finished(&mut self.filling) {
            for point in points {
                self.insert(point);
            }
        }
    }

    fn insert(&mut self, new: GraphPoint) {
        match self.points.binary_search_by(|point| point.generation.total_cmp(&new.generation)) {
            Ok(index) => self.points[index] = new,
            Err(index) => self.points.insert(index, new),
        }
        if self.points.len() > 2 * POINTS {
            self.thin();
        }
    }

    fn thin(&mut self) {
        let latest = self.points.split_off(self.points.len() - POINTS);
        let least_gap = (latest[0].generation - self.points[0].generation) / (POINTS / 2) as f64;
        self.points.dedup_by(|later, earlier| later.generation - earlier.generation < least_gap);
        self.points.extend(latest);
    }
}

fn replay(start: &Pattern, end: &BigUint, options: &Options, control: &Control) -> Result<Vec<GraphPoint>> {
    // HashLife is quickest in steps that are a power of two.
    let step = BigUint::from(1u8) << ((end - &start.generation) / FILLED_POINTS).bits();
    let mut universe = Universe::start(start, registry::DEFAULT, options)?;
    let mut points = Vec::new();
    while universe.generation() < end && !control.should_stop() {
        let target = (universe.generation() + &step).min(end.clone());
        universe.advance_toward(&target, control)?;
        let population = universe.population()?;
        points.push(GraphPoint::new(universe.generation(), &population));
    }
    Ok(points)
}
