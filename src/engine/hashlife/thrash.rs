//! Notices a run that does little but compute again what its collections drop.
//!
//! Every collection may leave room, and the run still never end: without its remembered results, a jump takes time in
//! proportion to its length. A chaotic stretch looks the same for a while, so the judgement is slow, and goes by
//! counts alone. It compares *spans* of many collections, by the generations that each covered.

use std::mem::take;

use num_bigint::BigUint;

/// The collections in a span. Unit tests take fewer, since their kernel is slow.
pub(super) const SPAN: u32 = if cfg!(test) { 256 } else { 4096 };
/// A run is hopeless if it needs more than 2 to this power spans. In the smallest stores that is hours.
const HOPELESS_POWER: u32 = 16;

#[derive(Default)]
pub(super) struct ThrashWatch {
    /// In the present span, as are the generations.
    collections: u32,
    /// Those of finished jumps.
    generations: BigUint,
    /// The last span, unless it gave hope.
    hopeless: Option<SpanWork>,
}

/// How much a span got done.
#[derive(PartialEq, PartialOrd)]
struct SpanWork {
    generations: BigUint,
    level: u32,
}

/// Where a run stands at the end of a span.
pub(super) struct RunPosition {
    pub generations_left: BigUint,
    /// Of the jump that is under way.
    pub power: u32,
    pub root_level: u32,
    /// The highest level at which results were finished during the span.
    pub finished_level: u32,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Thrashing {
    /// Too many generations are left for this pace.
    InTime,
    /// The jump gets through too little of the tree.
    InSpace,
}

impl ThrashWatch {
    pub(super) fn count_jump(&mut self, power: u32) {
        self.generations += BigUint::from(1u8) << power;
    }

    /// Returns whether that ends a span, which is then to be judged.
    pub(super) fn count_collection(&mut self) -> bool {
        self.collections += 1;
        self.collections >= SPAN
    }

    /// Starts the next span. A run thrashes if two in a row are hopeless, and the second is no better.
    pub(super) fn judge_span(&mut self, run: &RunPosition) -> Option<Thrashing> {
        let Self { mut generations, hopeless: before, .. } = take(self);
        let has_finished_jump = generations != BigUint::ZERO;
        // The result of a node of level k is up to 2^(k-2) generations ahead.
        if let Some(reach) = run.finished_level.checked_sub(2) {
            generations += BigUint::from(1u8) << reach.min(run.power);
        }
        let thrashing = if run.generations_left > &generations << HOPELESS_POWER {
            Thrashing::InTime
        } else if !has_finished_jump && run.root_level > run.finished_level + HOPELESS_POWER {
            Thrashing::InSpace
        } else {
            return None;
        };
        let work = SpanWork { generations, level: run.finished_level };
        if before.is_some_and(|before| work <= before) {
            return Some(thrashing);
        }
        self.hopeless = Some(work);
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The verdicts on spans that reach `levels`, within one jump that is the whole run.
    fn verdicts(power: u32, root_level: u32, levels: [u32; 3]) -> [Option<Thrashing>; 3] {
        let mut watch = ThrashWatch::default();
        levels.map(|finished_level| {
            let generations_left = BigUint::from(1u8) << power;
            watch.judge_span(&RunPosition { generations_left, power, root_level, finished_level })
        })
    }

    #[test]
    fn only_a_run_that_is_far_from_its_end_and_not_speeding_up_thrashes() {
        assert_eq!(verdicts(60, 8, [62, 20, 20]), [None, None, Some(Thrashing::InTime)]);
        assert_eq!(verdicts(0, 8, [7, 0, 0]), [None, None, Some(Thrashing::InTime)]);
        assert_eq!(verdicts(3, 90, [20, 21, 20]), [None, None, Some(Thrashing::InSpace)]);
        assert_eq!(verdicts(60, 8, [20, 21, 22]), [None, None, None], "it speeds up");
        assert_eq!(verdicts(30, 8, [20, 20, 20]), [None, None, None], "it is slow, but will end");
    }
}
