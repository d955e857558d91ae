//! The compute pipelines, put together from `shaders/gpu_*.wgsl`.

use super::layout;
use crate::base::error::{Error, Result};
use crate::platform::device::Gpu;
use crate::rule::Totalistic;

const TILE: &str = include_str!("../../../shaders/gpu_tile.wgsl");
const RULE: &str = include_str!("../../../shaders/gpu_rule.wgsl");
const STEP: &str = include_str!("../../../shaders/gpu_step.wgsl");
const SUBGROUP_LANES: &str = include_str!("../../../shaders/gpu_lanes_subgroup.wgsl");
const WORKGROUP_LANES: &str = include_str!("../../../shaders/gpu_lanes_workgroup.wgsl");
const READ: &str = include_str!("../../../shaders/gpu_read.wgsl");
const SCHEDULE: &[&str] = &[include_str!("../../../shaders/gpu_schedule.wgsl")];
pub(super) const EXCHANGE: &[&str] = &[include_str!("../../../shaders/gpu_exchange.wgsl")];
pub(super) const SURVEY: &[&str] = &[READ, include_str!("../../../shaders/gpu_survey.wgsl")];
const LEAVES: &[&str] = &[READ, include_str!("../../../shaders/gpu_leaves.wgsl")];
pub(super) const COUNTS: &[&str] = &[READ, include_str!("../../../shaders/gpu_counts.wgsl")];

pub(super) struct EnginePipelines {
    pub schedule: wgpu::ComputePipeline,
    pub step: wgpu::ComputePipeline,
    pub exchange: wgpu::ComputePipeline,
    pub survey: wgpu::ComputePipeline,
    pub leaves: wgpu::ComputePipeline,
    pub counts: wgpu::ComputePipeline,
    pub uses_subgroups: bool,
}

impl EnginePipelines {
    pub(super) fn new(gpu: &Gpu, rule: Totalistic, has_walls: bool) -> Result<Self> {
        check_adapter(gpu)?;
        let Totalistic { birth, survival } = rule;
        let rule_constants =
            format!("const BIRTH = {birth}u; const SURVIVAL = {survival}u; const HAS_WALLS = {has_walls};\n");
        let compile = |label, parts: &[&str]| gpu.compute_pipeline(label, source(parts));
        let step_with = |lanes| compile("step", &[&rule_constants, RULE, STEP, lanes]);
        // A driver that offers subgroups and then cannot compile them still has the other path.
        let has_subgroups = gpu.device.features().contains(wgpu::Features::SUBGROUP);
        let subgroup_step = if has_subgroups { step_with(SUBGROUP_LANES).ok() } else { None };
        let uses_subgroups = subgroup_step.is_some();
        let step = match subgroup_step {
            Some(step) => step,
            None => step_with(WORKGROUP_LANES)?,
        };
        Ok(Self {
            uses_subgroups,
            step,
            schedule: compile("schedule", SCHEDULE)?,
            exchange: compile("exchange", EXCHANGE)?,
            survey: compile("survey", SURVEY)?,
            leaves: compile("leaves", LEAVES)?,
            counts: compile("counts", COUNTS)?,
        })
    }
}

/// A whole shader: the constants, the tile's layout and `parts`.
pub(super) fn source(parts: &[&str]) -> String {
    let mut source = String::new();
    for (name, value) in layout::CONSTANTS {
        source += &format!("const {name} = {value}u;\n");
    }
    source + TILE + &parts.concat()
}

/// Gives a pipeline its buffers, in the order of its bindings.
pub(super) fn bind<'a>(
    gpu: &Gpu,
    pipeline: &wgpu::ComputePipeline,
    buffers: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(buffers).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    let layout = pipeline.get_bind_group_layout(0);
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("gpu engine"),
        layout: &layout,
        entries: &entries,
    })
}

/// [`bind`] for whole buffers.
pub(super) fn bind_whole(gpu: &Gpu, pipeline: &wgpu::ComputePipeline, buffers: &[&wgpu::Buffer]) -> wgpu::BindGroup {
    bind(gpu, pipeline, buffers.iter().map(|buffer| buffer.as_entire_binding()))
}

pub(super) fn dispatch(
    pass: &mut wgpu::ComputePass<'_>,
    pipeline: &wgpu::ComputePipeline,
    buffers: &wgpu::BindGroup,
    workgroups: usize,
) {
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, buffers, &[]);
    pass.dispatch_workgroups(workgroups as u32, 1, 1);
}

fn check_adapter(gpu: &Gpu) -> Result<()> {
    let needed = wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::INDIRECT_EXECUTION;
    let limits = gpu.device.limits();
    let is_able = gpu.adapter.get_downlevel_capabilities().flags.contains(needed)
        && limits.max_storage_buffers_per_shader_stage >= 6
        && limits.max_compute_invocations_per_workgroup >= 256;
    if is_able {
        return Ok(());
    }
    Err(Error::unsupported(format!(
        "the gpu engine needs compute shaders with 6 storage buffers and 256 threads, which {} lacks; use tiles or auto",
        gpu.name()
    )))
}
