//! Driving the device through rounds: list the awake tiles, step them, and exchange their edges.
//!
//! Usually a *batch* of rounds goes in one submission, with dispatches that the device sizes for itself. When even one
//! round would take too long, it goes in slices instead.

use super::bindings::{RoundBindings, ShardBinding, counter_offset};
use super::buffers;
use super::field::GpuField;
use super::layout::{COUNTER_WORDS, MOST_ROUNDS, RoundParams, SCHEDULE_THREADS};
use super::pacer::SubmissionPacer;
use super::pipelines::{self, EnginePipelines};
use crate::base::error::Result;
use crate::platform::clock::Instant;

pub(super) struct RoundRunner {
    pub pacer: SubmissionPacer,
    pub last: Option<LastRound>,
    bindings: RoundBindings,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct LastRound {
    pub params: RoundParams,
    /// How many tiles it stepped.
    pub awake: usize,
}

/// A stage that takes one workgroup for each awake tile.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RoundStage {
    Step,
    Exchange,
}

impl RoundRunner {
    pub(super) fn new(pacer: SubmissionPacer) -> Self {
        Self { pacer, last: None, bindings: RoundBindings::default() }
    }

    /// Fills the halos of a field that has just been loaded, with so many `awake` tiles in each shard.
    pub(super) fn fill_halos(&mut self, field: &GpuField, pipelines: &EnginePipelines, awake: &[usize]) -> Result<()> {
        self.bindings.refresh(field, pipelines);
        self.run_in_slices(RoundStage::Exchange, field, pipelines, RoundParams::default(), awake)?;
        field.witness.submit_and_check(buffers::encoder(&field.gpu))
    }

    /// Runs from 1 to `wanted` rounds of one kind, and waits for them. Returns how many.
    pub(super) fn run(
        &mut self,
        field: &mut GpuField,
        pipelines: &EnginePipelines,
        params: RoundParams,
        wanted: u64,
    ) -> Result<u64> {
        self.bindings.refresh(field, pipelines);
        // A counter is the size of an indirect dispatch, which starts at 0 by 1 by 1 workgroups.
        let mut fresh_counter = [0u32; COUNTER_WORDS];
        fresh_counter[..3].copy_from_slice(&[0, 1, 1]);
        for shard in &field.shards {
            buffers::write(&field.gpu, &shard.params, 0, &[params]);
            buffers::write(&field.gpu, &shard.counters, 0, &[fresh_counter; MOST_ROUNDS]);
        }

        let expected_awake = match self.last {
            Some(last) if last.params == params => last.awake,
            // Another kind of round may wake every tile.
            _ => field.tile_count(),
        };
        let rounds_in_quota = self.pacer.quota() / expected_awake.max(1);
        let rounds = rounds_in_quota.min(wanted.min(MOST_ROUNDS as u64) as usize);
        let awake = if rounds == 0 {
            self.run_sliced_round(field, pipelines, params)?
        } else {
            self.run_batch(field, pipelines, rounds)?
        };
        self.last = Some(LastRound { params, awake });
        Ok(rounds.max(1) as u64)
    }

    /// Returns how many tiles the last round stepped.
    fn run_batch(&mut self, field: &mut GpuField, pipelines: &EnginePipelines, rounds: usize) -> Result<usize> {
        let encoder = field.witness.pass(|pass| {
            for round in 0..rounds {
                self.record_schedule(pass, field, pipelines, round);
                for stage in [RoundStage::Step, RoundStage::Exchange] {
                    let (pipeline, bindings) = stage.parts(pipelines, &self.bindings);
                    pass.set_pipeline(pipeline);
                    for ShardBinding { shard, group } in bindings {
                        pass.set_bind_group(0, group, &[]);
                        pass.dispatch_workgroups_indirect(&field.shards[*shard].counters, counter_offset(round));
                    }
                }
            }
        });

        let start = Instant::now();
        let awake = submit_and_update_states(field, encoder)?;
        let steps = awake[..rounds].iter().map(|&tiles| tiles.max(1)).sum();
        self.pacer.record(steps, start.elapsed());
        Ok(awake[rounds - 1])
    }

    /// Returns how many tiles the round stepped.
    fn run_sliced_round(
        &mut self,
        field: &mut GpuField,
        pipelines: &EnginePipelines,
        params: RoundParams,
    ) -> Result<usize> {
        let encoder = field.witness.pass(|pass| self.record_schedule(pass, field, pipelines, 0));
        let counters: Vec<_> = field.shards.iter().map(|shard| &shard.counters).collect();
        let words = field.witness.submit_and_read::<u32>(encoder, &counters)?;
        let awake: Vec<_> = words.chunks(MOST_ROUNDS * COUNTER_WORDS).map(|counters| counters[0] as usize).collect();

        self.run_in_slices(RoundStage::Step, field, pipelines, params, &awake)?;
        self.run_in_slices(RoundStage::Exchange, field, pipelines, params, &awake)?;
        submit_and_update_states(field, buffers::encoder(&field.gpu))?;
        Ok(awake.iter().sum())
    }

    /// Takes the tiles through one stage, a quota at a time. `awake` has their number in each shard.
    fn run_in_slices(
        &mut self,
        stage: RoundStage,
        field: &GpuField,
        pipelines: &EnginePipelines,
        params: RoundParams,
        awake: &[usize],
    ) -> Result<()> {
        let gpu = &field.gpu;
        let (pipeline, bindings) = stage.parts(pipelines, &self.bindings);
        for ShardBinding { shard, group } in bindings {
            let mut first = 0;
            while first < awake[*shard] {
                let tiles = self.pacer.quota().min(awake[*shard] - first);
                let params = RoundParams { first: first as u32, ..params };
                buffers::write(gpu, &field.shards[*shard].params, 0, &[params]);
                let encoder = field.witness.pass(|pass| pipelines::dispatch(pass, pipeline, group, tiles));
                let start = Instant::now();
                gpu.wait(gpu.submit(encoder))?;
                // The quota is in steps, and an exchange is much quicker.
                if stage == RoundStage::Step {
                    self.pacer.record(tiles, start.elapsed());
                }
                first += tiles;
            }
        }
        Ok(())
    }

    fn record_schedule(
        &self,
        pass: &mut wgpu::ComputePass<'_>,
        field: &GpuField,
        pipelines: &EnginePipelines,
        round: usize,
    ) {
        pass.set_pipeline(&pipelines.schedule);
        for (shard, groups) in field.shards.iter().zip(&self.bindings.schedule) {
            pass.set_bind_group(0, &groups[round], &[]);
            pass.dispatch_workgroups((shard.capacity() as u32).div_ceil(SCHEDULE_THREADS), 1, 1);
        }
    }
}

impl RoundStage {
    fn parts<'a>(
        self,
        pipelines: &'a EnginePipelines,
        bindings: &'a RoundBindings,
    ) -> (&'a wgpu::ComputePipeline, &'a [ShardBinding]) {
        match self {
            Self::Step => (&pipelines.step, &bindings.step),
            Self::Exchange => (&pipelines.exchange, &bindings.exchange),
        }
    }
}

/// Submits the end of a batch, and reads the tiles' states back. Returns how many tiles were awake in each round.
fn submit_and_update_states(field: &mut GpuField, encoder: wgpu::CommandEncoder) -> Result<[usize; MOST_ROUNDS]> {
    let wanted: Vec<_> = field.shards.iter().flat_map(|shard| [&shard.counters, &shard.states]).collect();
    let words = field.witness.submit_and_read::<u32>(encoder, &wanted)?;
    let mut rest = &words[..];
    let mut awake = [0; MOST_ROUNDS];
    for shard in 0..field.shards.len() {
        let (counters, after_counters) = rest.split_at(MOST_ROUNDS * COUNTER_WORDS);
        let (states, after_states) = after_counters.split_at(field.shards[shard].capacity());
        for (total, counter) in awake.iter_mut().zip(counters.chunks(COUNTER_WORDS)) {
            *total += counter[0] as usize;
        }
        field.update_states(shard, states);
        rest = after_states;
    }
    Ok(awake)
}
