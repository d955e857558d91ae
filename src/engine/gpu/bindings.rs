//! The bind groups that give each stage of a round its buffers.

use wgpu::BufferUsages;

use super::buffers;
use super::field::GpuField;
use super::layout::{COUNTER_WORDS, MOST_ROUNDS, ShardRoute};
use super::pipelines::{self, EnginePipelines};
use super::shard::Shard;
use crate::platform::device::Gpu;

/// They last until the field gains a slot or a route.
#[derive(Default)]
pub(super) struct RoundBindings {
    /// The field's capacity when they were made.
    capacity: usize,
    /// For each shard, and in it each round.
    pub schedule: Vec<Vec<wgpu::BindGroup>>,
    pub step: Vec<ShardBinding>,
    pub exchange: Vec<ShardBinding>,
}

/// The buffers for a dispatch over one shard's awake tiles.
pub(super) struct ShardBinding {
    pub shard: usize,
    pub group: wgpu::BindGroup,
}

impl RoundBindings {
    /// Makes them anew if the field has grown.
    pub(super) fn refresh(&mut self, field: &GpuField, pipelines: &EnginePipelines) {
        if self.capacity == field.capacity() && self.exchange.len() == field.routes.len() {
            return;
        }
        *self = Self { capacity: field.capacity(), ..Self::default() };
        let gpu = &field.gpu;
        for (index, shard) in field.shards.iter().enumerate() {
            let rounds = (0..MOST_ROUNDS).map(|round| bind_schedule(gpu, &pipelines.schedule, shard, round));
            self.schedule.push(rounds.collect());
            let buffers = [&shard.params, &shard.cells, &shard.states, &shard.on_grid, &shard.awake];
            self.step.push(ShardBinding { shard: index, group: pipelines::bind_whole(gpu, &pipelines.step, &buffers) });
        }
        let placeholder = || buffers::zeroed(gpu, "placeholder", size_of::<u32>(), BufferUsages::STORAGE);
        let placeholders = [placeholder(), placeholder()];
        for &(sender, receiver) in &field.routes {
            let group = bind_exchange(field, &pipelines.exchange, sender, receiver, &placeholders);
            self.exchange.push(ShardBinding { shard: sender, group });
        }
    }
}

/// Where a round's counter is in [`Shard::counters`], in bytes.
pub(super) fn counter_offset(round: usize) -> u64 {
    (round * COUNTER_WORDS * size_of::<u32>()) as u64
}

fn bind_schedule(gpu: &Gpu, pipeline: &wgpu::ComputePipeline, shard: &Shard, round: usize) -> wgpu::BindGroup {
    let counter = wgpu::BufferBinding {
        buffer: &shard.counters,
        offset: counter_offset(round),
        size: wgpu::BufferSize::new(size_of::<u32>() as u64),
    };
    let buffers = [
        shard.params.as_entire_binding(),
        shard.states.as_entire_binding(),
        shard.awake.as_entire_binding(),
        wgpu::BindingResource::Buffer(counter),
    ];
    pipelines::bind(gpu, pipeline, buffers)
}

/// A buffer may be bound for writing only once in a dispatch, so within one shard `placeholders` stand for the
/// receiver's cells and states.
fn bind_exchange(
    field: &GpuField,
    pipeline: &wgpu::ComputePipeline,
    sender: usize,
    receiver: usize,
    placeholders: &[wgpu::Buffer; 2],
) -> wgpu::BindGroup {
    let near = &field.shards[sender];
    let far = &field.shards[receiver];
    let is_local = sender == receiver;
    let links_per_tile = field.slot_shape.links as u32;
    let route = ShardRoute { shard: receiver as u32, is_local: is_local.into(), links_per_tile, padding: 0 };
    let route = buffers::filled(&field.gpu, "route", &[route], BufferUsages::UNIFORM);
    let [far_cells, far_states] = if is_local { placeholders.each_ref() } else { [&far.cells, &far.states] };
    let buffers = [&near.params, &route, &near.links, &near.awake, &near.cells, &near.states, far_cells, far_states];
    pipelines::bind_whole(&field.gpu, pipeline, &buffers)
}
