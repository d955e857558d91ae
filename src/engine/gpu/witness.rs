//! Proof that the device did the work that it was given.
//!
//! Metal reports a submission that it aborted as complete, and zeros read back would pass for a pattern that has died.
//! So every read brings back two words that the host knows. One submission is several command buffers there, each of
//! which can fail alone: one word is counted up by the passes, and the other is written and copied like the data.

use std::cell::Cell;

use bytemuck::Pod;
use wgpu::BufferUsages;

use super::buffers;
use super::pipelines;
use crate::base::error::{Error, Result};
use crate::platform::device::Gpu;

pub(super) struct Witness {
    pipeline: wgpu::ComputePipeline,
    group: wgpu::BindGroup,
    /// The passes that have finished since the last read, and the number of that read.
    words: wgpu::Buffer,
    /// What the words should be.
    passes: Cell<u32>,
    reads: Cell<u32>,
    gpu: Gpu,
}

impl Witness {
    pub(super) fn new(gpu: &Gpu) -> Result<Self> {
        let pipeline = gpu.compute_pipeline("witness", include_str!("../../../shaders/gpu_witness.wgsl").into())?;
        gpu.guarded(|| {
            let words = buffers::zeroed(gpu, "witness", size_of::<[u32; 2]>(), BufferUsages::STORAGE);
            let group = pipelines::bind_whole(gpu, &pipeline, &[&words]);
            Ok(Self { pipeline, group, words, passes: Cell::new(0), reads: Cell::new(0), gpu: gpu.clone() })
        })
    }

    /// Records a compute pass, which must be submitted no later than the next read.
    pub(super) fn pass(&self, record: impl FnOnce(&mut wgpu::ComputePass<'_>)) -> wgpu::CommandEncoder {
        let mut encoder = buffers::encoder(&self.gpu);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        record(&mut pass);
        pipelines::dispatch(&mut pass, &self.pipeline, &self.group, 1);
        drop(pass);
        self.passes.set(self.passes.get() + 1);
        encoder
    }

    /// Submits `encoder`, waits for it, and returns what is then in `wanted`, one after another. Fails if it, or any
    /// pass since the last read, was cut short.
    pub(super) fn submit_and_read<T: Pod>(
        &self,
        mut encoder: wgpu::CommandEncoder,
        wanted: &[&wgpu::Buffer],
    ) -> Result<Vec<T>> {
        let gpu = &self.gpu;
        // Never zero, which is what fresh memory holds.
        self.reads.set(self.reads.get() % u32::MAX + 1);
        let expected = [self.passes.take(), self.reads.get()];
        buffers::write(gpu, &self.words, 1, &[self.reads.get()]);

        let sources = [wanted, &[&self.words]].concat();
        let readback = gpu.readback_buffer(sources.iter().map(|buffer| buffer.size()).sum());
        let mut offset = 0;
        for buffer in sources {
            encoder.copy_buffer_to_buffer(buffer, 0, &readback, offset, buffer.size());
            offset += buffer.size();
        }
        let submission = gpu.submit(encoder);
        buffers::write(gpu, &self.words, 0, &[0u32]);
        gpu.read(&readback, submission, |bytes| {
            let (data, words) = bytes.split_at(bytes.len() - size_of_val(&expected));
            if words != bytemuck::bytes_of(&expected) {
                return Err(Error::device("the graphics device abandoned its work"));
            }
            Ok(bytemuck::pod_collect_to_vec(data))
        })?
    }

    /// [`Self::submit_and_read`] with nothing to read.
    pub(super) fn submit_and_check(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        self.submit_and_read::<u32>(encoder, &[]).map(drop)
    }
}
