//! Populations as they were seen, for the graph.

use crate::sim::{Status, approximately};

/// Past twice this many samples, the older ones are thinned to about half of it.
const SAMPLES: usize = 1000;

#[derive(Default)]
pub(super) struct Graph {
    samples: Vec<[f64; 2]>,
    timeline: Option<u64>,
}

impl Graph {
    pub(super) fn samples(&self) -> &[[f64; 2]] {
        &self.samples
    }

    /// Rewinding keeps the samples ahead, and an edit drops them.
    pub(super) fn note(&mut self, status: &Status) {
        let [generation, population] = [&status.generation, &status.population].map(approximately);
        let index = self.samples.partition_point(|sample| sample[0] < generation);
        if self.timeline.replace(status.timeline_id) != Some(status.timeline_id) {
            self.samples.truncate(index);
        }
        let same = usize::from(self.samples.get(index).is_some_and(|sample| sample[0] == generation));
        self.samples.splice(index..index + same, [[generation, population]]);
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
