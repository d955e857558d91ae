//! Driving the device through rounds: list the awake tiles, step them, and exchange their edges.
//!
//! Usually a *batch* of rounds goes in one submission, with dispatches that the device sizes for itself. When even one
//! round would take too long, it goes in slices instead.

use wgpu::BufferUsages;

use super::field::Field;
use super::kernels::{self, Kernels};
use super::layout::{CORE, HALO, Params, Route, SCHEDULE_THREADS};
use super::pacer::Pacer;
use super::shard::{self, Shard};
use crate::base::error::Result;
use crate::platform::clock::Instant;

/// A batch ends while a pattern that grows at light speed is still a halo short of unclaimed ground.
const MOST_ROUNDS: usize = (CORE / HALO - 1) as usize;
/// Each round's counter is bound by itself, so they are as far apart as any device needs.
const COUNTER_WORDS: usize = 64;
pub(super) const COUNTERS_BYTES: usize = MOST_ROUNDS * COUNTER_WORDS * size_of::<u32>();

pub(super) struct Rounds {
    pub pacer: Pacer,
    /// The last round's stride, and how many tiles it stepped.
    pub last: Option<(u32, usize)>,
    bindings: Bindings,
}

/// The bind groups for a field, which last until it gains a slot or a route.
#[derive(Default)]
struct Bindings {
    capacity: usize,
    /// For each shard, and in it each round.
    schedule: Vec<Vec<wgpu::BindGroup>>,
    /// Each with the shard whose awake tiles it works through.
    step: Vec<(usize, wgpu::BindGroup)>,
    exchange: Vec<(usize, wgpu::BindGroup)>,
}

impl Rounds {
    pub(super) fn new(pacer: Pacer) -> Self {
        Self { pacer, last: None, bindings: Bindings::default() }
    }

    /// Fills the halos of a field that has just been loaded.
    pub(super) fn share_edges(&mut self, field: &Field, kernels: &Kernels, awake: &[usize]) -> Result<()> {
        self.bindings.refresh(field, kernels);
        in_slices(field, &kernels.exchange, &self.bindings.exchange, 0, awake, &mut self.pacer, false)
    }

    /// Runs from 1 to `wanted` rounds of `stride` generations, and waits for them. Returns how many.
    pub(super) fn run(&mut self, field: &mut Field, kernels: &Kernels, stride: u32, wanted: u64) -> Result<u64> {
        self.bindings.refresh(field, kernels);
        let fresh_counter: [u32; COUNTER_WORDS] = std::array::from_fn(|word| u32::from(word == 1 || word == 2));
        for shard in &field.shards {
            shard::write(&field.gpu, &shard.params, 0, &[Params { stride, ..Params::default() }]);
            shard::write(&field.gpu, &shard.counters, 0, &[fresh_counter; MOST_ROUNDS]);
        }
        // A change of stride may wake every tile.
        let expected = self.last.filter(|last| last.0 == stride).map_or(field.tile_count(), |last| last.1);
        let rounds = (self.pacer.quota() / expected.max(1)).min(wanted.min(MOST_ROUNDS as u64) as usize);
        let awake =
            if rounds == 0 { self.sliced_round(field, kernels, stride)? } else { self.batch(field, kernels, rounds)? };
        self.last = Some((stride, awake));
        Ok(rounds.max(1) as u64)
    }

    /// Returns the tiles that the last round stepped.
    fn batch(&mut self, field: &mut Field, kernels: &Kernels, rounds: usize) -> Result<usize> {
        let mut encoder = field.gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for round in 0..rounds {
            self.bindings.schedule(&mut pass, field, kernels, round);
            for (pipeline, groups) in
                [(&kernels.step, &self.bindings.step), (&kernels.exchange, &self.bindings.exchange)]
            {
                pass.set_pipeline(pipeline);
                for (shard, group) in groups {
                    pass.set_bind_group(0, group, &[]);
                    pass.dispatch_workgroups_indirect(&field.shards[*shard].counters, counter_offset(round));
                }
            }
        }
        drop(pass);

        let start = Instant::now();
        let counts = finish(field, encoder)?;
        let awake_in = |round: usize| counts.iter().map(|counts| counts[round]).sum::<usize>();
        self.pacer.record((0..rounds).map(|round| awake_in(round).max(1)).sum(), start.elapsed());
        Ok(awake_in(rounds - 1))
    }

    /// Returns the tiles that the round stepped.
    fn sliced_round(&mut self, field: &mut Field, kernels: &Kernels, stride: u32) -> Result<usize> {
        let mut encoder = field.gpu.device.create_command_encoder(&Default::default());
        self.bindings.schedule(&mut encoder.begin_compute_pass(&Default::default()), field, kernels, 0);
        let counters: Vec<_> = field.shards.iter().map(|shard| &shard.counters).collect();
        let counters = shard::finish_and_read::<u32>(&field.gpu, encoder, &counters)?;
        let awake: Vec<_> = counters.iter().step_by(MOST_ROUNDS * COUNTER_WORDS).map(|&count| count as usize).collect();

        in_slices(field, &kernels.step, &self.bindings.step, stride, &awake, &mut self.pacer, true)?;
        in_slices(field, &kernels.exchange, &self.bindings.exchange, stride, &awake, &mut self.pacer, false)?;
        finish(field, field.gpu.device.create_command_encoder(&Default::default()))?;
        Ok(awake.iter().sum())
    }
}

/// Takes the awake tiles through one stage, a quota at a time. `is_timed` teaches the pacer what that took.
fn in_slices(
    field: &Field,
    pipeline: &wgpu::ComputePipeline,
    groups: &[(usize, wgpu::BindGroup)],
    stride: u32,
    awake: &[usize],
    pacer: &mut Pacer,
    is_timed: bool,
) -> Result<()> {
    let gpu = &field.gpu;
    for (shard, group) in groups {
        let mut first = 0;
        while first < awake[*shard] {
            let tiles = pacer.quota().min(awake[*shard] - first);
            let params = Params { stride, first: first as u32, ..Params::default() };
            shard::write(gpu, &field.shards[*shard].params, 0, &[params]);
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            kernels::dispatch(&mut encoder, pipeline, group, tiles);
            let start = Instant::now();
            gpu.wait(gpu.submit(encoder))?;
            if is_timed {
                pacer.record(tiles, start.elapsed());
            }
            first += tiles;
        }
    }
    Ok(())
}

/// Submits the end of a batch and learns the tiles' states. Returns the awake tiles of each shard in each round.
fn finish(field: &mut Field, encoder: wgpu::CommandEncoder) -> Result<Vec<[usize; MOST_ROUNDS]>> {
    let buffers: Vec<_> = field.shards.iter().flat_map(|shard| [&shard.counters, &shard.states]).collect();
    let words = shard::finish_and_read::<u32>(&field.gpu, encoder, &buffers)?;
    let mut rest = &words[..];
    let mut counts = Vec::new();
    for index in 0..field.shards.len() {
        let (counters, after) = rest.split_at(MOST_ROUNDS * COUNTER_WORDS);
        let (states, after) = after.split_at(field.shards[index].capacity());
        field.learn_states(index, states);
        counts.push(std::array::from_fn(|round| counters[round * COUNTER_WORDS] as usize));
        rest = after;
    }
    Ok(counts)
}

fn counter_offset(round: usize) -> u64 {
    (round * COUNTER_WORDS * size_of::<u32>()) as u64
}

impl Bindings {
    fn refresh(&mut self, field: &Field, kernels: &Kernels) {
        if self.capacity == field.capacity() && self.exchange.len() == field.routes.len() {
            return;
        }
        let gpu = &field.gpu;
        let schedule = |shard: &Shard, round| {
            let size = wgpu::BufferSize::new(size_of::<u32>() as u64);
            let counter = wgpu::BufferBinding { buffer: &shard.counters, offset: counter_offset(round), size };
            let whole = [&shard.params, &shard.states, &shard.awake].map(wgpu::Buffer::as_entire_binding);
            kernels::bind(gpu, &kernels.schedule, whole.into_iter().chain([wgpu::BindingResource::Buffer(counter)]))
        };
        let step = |shard: &Shard| {
            let buffers = [&shard.params, &shard.cells, &shard.states, &shard.on_grid, &shard.awake];
            kernels::bind_whole(gpu, &kernels.step, &buffers)
        };
        // A buffer may be bound for writing only once in a dispatch.
        let placeholders = [(); 2].map(|()| shard::buffer(gpu, "placeholder", size_of::<u32>(), BufferUsages::STORAGE));
        let exchange = |&(sender, receiver): &(usize, usize)| {
            let (near, far, is_local) = (&field.shards[sender], &field.shards[receiver], sender == receiver);
            let links_per_tile = field.links_per_tile as u32;
            let route = Route { shard: receiver as u32, is_local: is_local.into(), links_per_tile, padding: 0 };
            let route = shard::buffer_of(gpu, "route", &[route], BufferUsages::UNIFORM);
            let [far_cells, far_states] = if is_local { placeholders.each_ref() } else { [&far.cells, &far.states] };
            let buffers =
                [&near.params, &route, &near.links, &near.awake, &near.cells, &near.states, far_cells, far_states];
            (sender, kernels::bind_whole(gpu, &kernels.exchange, &buffers))
        };
        *self = Self {
            capacity: field.capacity(),
            schedule: field
                .shards
                .iter()
                .map(|shard| (0..MOST_ROUNDS).map(|round| schedule(shard, round)).collect())
                .collect(),
            step: field.shards.iter().map(step).enumerate().collect(),
            exchange: field.routes.iter().map(exchange).collect(),
        };
    }

    fn schedule(&self, pass: &mut wgpu::ComputePass<'_>, field: &Field, kernels: &Kernels, round: usize) {
        pass.set_pipeline(&kernels.schedule);
        for (shard, groups) in field.shards.iter().zip(&self.schedule) {
            pass.set_bind_group(0, &groups[round], &[]);
            pass.dispatch_workgroups((shard.capacity() as u32).div_ceil(SCHEDULE_THREADS), 1, 1);
        }
    }
}
