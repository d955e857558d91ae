//! Describing proved growth as a gun, a puffer or a rake.
//!
//! The proof holds in any frame in which all the streams stand still, and for a lone stream that is either of its ends.
//! The frame is the source's if every stream consists of objects that move with its far end.

use std::collections::BTreeMap;

use super::proof::{Front, distinct_steps};
use super::sorted_cells::SortedCells;
use super::stream::{Stream, StreamObjects};
use super::summary::{Emitted, Emitter};
use crate::analysis::apgcode::ApgcodeEncoder;
use crate::analysis::cell_rule::CellRule;
use crate::analysis::census::Census;
use crate::analysis::motion::Motion;
use crate::analysis::orbit::OrbitFinder;
use crate::analysis::primes::prime_factors;
use crate::analysis::recurrence;
use crate::analysis::run::{AnalysisRun, is_flipping};
use crate::analysis::separate::Ash;
use crate::base::error::Result;
use crate::base::geometry::Point;
use crate::engine::Options;
use crate::pattern::{Blend, Cells, Pattern, StateTree};

/// The longest period of a stream's contents in a rule without objects.
const LONGEST_SAMPLE_PERIOD: u64 = 1024;

/// A proof, and what it was made from.
pub(super) struct ProvedGrowth<'a> {
    /// The pattern that was given.
    pub given: &'a Pattern,
    /// The first snapshot, and its cells about the run's anchor.
    pub snapshot: &'a Pattern,
    pub cells: &'a SortedCells,
    /// How the proof's frame moves in a lag.
    pub frame: Motion,
    pub horizon: i64,
    pub fronts: Vec<Front>,
}

impl ProvedGrowth<'_> {
    /// `None` unless the frame is that of the only source. It leaves `run` anywhere within a lag of the snapshot.
    pub(super) fn emitter(
        &self,
        run: &mut AnalysisRun<'_>,
        rule: Option<&CellRule>,
        options: &Options,
    ) -> Result<Option<Emitter>> {
        let mut streams = Vec::new();
        for step in distinct_steps(&self.fronts) {
            streams.extend(Stream::behind(&self.fronts, step, self.frame, self.given.rule.family()));
        }
        let mut contents = Vec::new();
        for stream in &streams {
            if let Some(rule) = rule {
                let Some(objects) = stream.objects(&mut OrbitFinder::new(rule, run.control))? else { return Ok(None) };
                contents.push((stream, objects));
            } else if !self.moves_with_fronts(stream, run, options)? {
                return Ok(None);
            }
        }

        let do_streams_repeat = |motion| contents.iter().all(|(_, objects)| objects.repeats_with(motion));
        let motion =
            self.least(self.frame, |motion| Ok(do_streams_repeat(motion) && self.repeats_with(motion, run)?))?;
        let mut emitter = Emitter {
            motion,
            stream_period: None,
            emits: None,
            emits_only_ships: streams.iter().all(|stream| stream.motion.moves()),
            is_running_at_start: self.is_running_at_start(motion, run)?,
        };
        if let Some(rule) = rule {
            let Some(emits) = self.emits(&contents, motion.period, &mut OrbitFinder::new(rule, run.control))? else {
                return Ok(None);
            };
            emitter.emits = Some(emits);
            emitter.stream_period = Some(self.least(motion, |motion| Ok(do_streams_repeat(motion)))?.period);
        }
        Ok(Some(emitter))
    }

    /// Whether a length of the stream, run alone, is a pattern that returns at the velocity of its fronts.
    fn moves_with_fronts(&self, stream: &Stream, run: &AnalysisRun<'_>, options: &Options) -> Result<bool> {
        let tree: StateTree = stream.sample().iter().map(|((x, y), state)| (x, y, state)).collect();
        let sample = Pattern { cells: Cells { tree, anchor: run.anchor.clone() }, ..self.snapshot.clone() };
        let found = recurrence::motion(&sample, self.frame.period.min(LONGEST_SAMPLE_PERIOD), options, run.control)?;
        run.control.check()?;
        Ok(found.is_some_and(|motion| motion.has_velocity_of(stream.motion)))
    }

    /// The shortest part of `motion` for which `repeats` still holds.
    fn least(&self, mut motion: Motion, mut repeats: impl FnMut(Motion) -> Result<bool>) -> Result<Motion> {
        let rule = &self.given.rule;
        for factor in prime_factors(motion.period) {
            if let Some(shorter) = motion.within(motion.period / factor)
                && (shorter.period % 2 == 0 || !rule.alternates())
                && !is_flipping(rule.family(), (shorter.dx, shorter.dy))
                && repeats(shorter)?
            {
                motion = shorter;
            }
        }
        Ok(motion)
    }

    /// Whether everything but the fronts returns in this way.
    fn repeats_with(&self, motion: Motion, run: &mut AnalysisRun<'_>) -> Result<bool> {
        run.load(self.snapshot)?;
        run.advance_to(run.now() + motion.period)?;
        let later = SortedCells::of(&run.states()?)?;
        let change = self.cells.xor(&later.moved_back((motion.dx, motion.dy)));
        let is_at_front = |(x, y)| self.fronts.iter().any(|front| front.area.grown(self.horizon).contains(x, y));
        Ok(change.positions().all(is_at_front))
    }

    fn is_running_at_start(&self, motion: Motion, run: &mut AnalysisRun<'_>) -> Result<bool> {
        run.load(self.snapshot)?;
        let periods = (run.now() - run.first).div_ceil(motion.period);
        run.advance_to(run.first + periods * motion.period)?;
        let expected = self.given.cells.moved(&Point::new(motion.dx * periods as i64, motion.dy * periods as i64));
        Ok(expected.blended(&run.pattern()?.cells, Blend::Subtract).is_empty())
    }

    fn emits(
        &self,
        contents: &[(&Stream, StreamObjects)],
        period: u64,
        finder: &mut OrbitFinder<'_>,
    ) -> Result<Option<Vec<Emitted>>> {
        let encoder = ApgcodeEncoder::new(&self.given.rule, finder.rule);
        let mut by_code = BTreeMap::<String, Emitted>::new();
        for (stream, objects) in contents {
            let ash = Ash { objects: objects.objects.clone(), ..Ash::default() };
            let census =
                Census::take(&ash, self.snapshot.generation.clone(), Point::default(), None, &encoder, finder)?;
            for row in &census.rows {
                let Some(count) = stream.added_in(period, row.count(), objects) else { return Ok(None) };
                let none =
                    || Emitted { apgcode: row.apgcode.clone(), label: row.label(), count: 0, streams: Vec::new() };
                let emitted = by_code.entry(row.apgcode.clone()).or_insert_with(none);
                emitted.count += count;
                emitted.streams.push(stream.motion);
            }
        }
        let mut emits: Vec<_> = by_code.into_values().collect();
        emits.sort_by_key(|emitted| std::cmp::Reverse(emitted.count));
        Ok(Some(emits))
    }
}
