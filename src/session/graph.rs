//! Populations for the graph: those that were seen, and those that a fast run passed over.

use std::time::Duration;

use num_bigint::BigUint;

use super::Workbench;
use super::task::Leash;
use crate::base::error::Result;
use crate::base::number::approximately;
use crate::engine::{Options, Universe, registry};
use crate::pattern::Pattern;
use crate::platform::control::Control;
use crate::sim::Status;

/// Past twice this many samples, the older ones are thinned to about half of it.
const SAMPLES: usize = 1000;
/// Filling in takes this many samples along the timeline, or as many as it gets to in this time.
const FILLED_SAMPLES: u32 = 500;
const FILLING_TIME: Duration = Duration::from_secs(5);

/// A generation and its population.
type Sample = [f64; 2];

#[derive(Default)]
pub(super) struct Graph {
    pub samples: Vec<Sample>,
    timeline: Option<u64>,
    /// The end of the timeline when it was last filled in.
    filled_to: Option<(BigUint, Leash)>,
}

impl Workbench {
    /// In order of generation.
    pub(crate) fn population_graph(&self) -> &[Sample] {
        &self.graph.samples
    }

    /// Whether [`super::Action::FillGraph`] has something to add. It waits for a pause, so as not to slow a run.
    pub(crate) fn graph_has_gaps(&self) -> bool {
        let Status { timeline, is_running, going_to, is_timeline_clipped, .. } = &self.status;
        let widest = (4.0 * approximately(&(timeline.end() - timeline.start())) / f64::from(FILLED_SAMPLES)).max(1.0);
        !(*is_running || going_to.is_some() || *is_timeline_clipped)
            && self.graph.filled_to.as_ref().is_none_or(|(end, _)| end != timeline.end())
            && (self.graph.samples.windows(2))
                .any(|pair| pair[1][0] - pair[0][0].max(approximately(timeline.start())) > widest)
    }

    pub(super) fn fill_graph(&mut self) {
        let Status { last_edited, timeline, timeline_id, .. } = self.status.clone();
        let (end, leash) = (timeline.end().clone(), Leash::default());
        let (control, memory) = (leash.0.within(FILLING_TIME), self.options.memory / 8);
        let options = self.options.clone().with_threads(1).with_memory(memory);
        self.graph.filled_to = Some((end.clone(), leash));
        self.in_background(
            move || replay(&last_edited, &end, &options, &control),
            // A pattern that is too large for a second engine keeps the samples that were seen.
            move |workbench, samples| {
                if workbench.graph.timeline == Some(timeline_id) {
                    samples.into_iter().flatten().for_each(|sample| workbench.graph.insert(sample));
                }
            },
        );
    }
}

fn replay(start: &Pattern, end: &BigUint, options: &Options, control: &Control) -> Result<Vec<Sample>> {
    // HashLife is quickest in steps that are a power of two.
    let step = BigUint::from(1u8) << ((end - &start.generation) / FILLED_SAMPLES).bits();
    let (mut universe, mut samples) = (Universe::start(start, registry::DEFAULT, options)?, Vec::new());
    while universe.generation() < end && !control.should_stop() {
        universe.advance_toward(&(universe.generation() + &step).min(end.clone()), control)?;
        samples.push([approximately(universe.generation()), approximately(&universe.population()?)]);
    }
    Ok(samples)
}

impl Graph {
    /// Rewinding keeps the samples ahead, and an edit drops them.
    pub(super) fn note(&mut self, status: &Status) {
        let is_new = self.timeline.replace(status.timeline_id) != Some(status.timeline_id);
        self.filled_to.take_if(|_| is_new);
        let end = approximately(if is_new { &status.generation } else { status.timeline.end() });
        self.samples.truncate(self.samples.partition_point(|sample| sample[0] <= end));
        self.insert([&status.generation, &status.population].map(approximately));
    }

    fn insert(&mut self, new: Sample) {
        let index = self.samples.partition_point(|sample| sample[0] < new[0]);
        let same = usize::from(self.samples.get(index).is_some_and(|sample| sample[0] == new[0]));
        self.samples.splice(index..index + same, [new]);
        if self.samples.len() > 2 * SAMPLES {
            self.thin();
        }
    }

    fn thin(&mut self) {
        let latest = self.samples.split_off(self.samples.len() - SAMPLES);
        let least_gap = (latest[0][0] - self.samples[0][0]) / (SAMPLES / 2) as f64;
        self.samples.dedup_by(|later, earlier| later[0] - earlier[0] < least_gap);
        self.samples.extend(latest);
    }
}
