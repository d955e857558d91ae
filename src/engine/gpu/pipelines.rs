//! The compute pipelines, put together from `shaders/gpu_*.wgsl`.

use super::layout;
use super::rule::ShaderRule;
use crate::base::error::{Error, Result};
use crate::platform::device::Gpu;

macro_rules! shader {
    ($name:literal) => {
        include_str!(concat!("../../../shaders/gpu_", $name, ".wgsl"))
    };
}

/// Only the step ever has strips of another height.
const EIGHT_ROW_STRIPS: &str = shader!("rows_8");
const SCHEDULE: &[&str] = &[EIGHT_ROW_STRIPS, shader!("schedule")];
pub(super) const EXCHANGE: &[&str] = &[EIGHT_ROW_STRIPS, shader!("exchange")];
pub(super) const SURVEY: &[&str] = &[EIGHT_ROW_STRIPS, shader!("read"), shader!("survey")];
const LEAVES: &[&str] = &[EIGHT_ROW_STRIPS, shader!("read"), shader!("leaves")];
pub(super) const COUNTS: &[&str] = &[EIGHT_ROW_STRIPS, shader!("read"), shader!("texels"), shader!("counts")];
const STATES: &[&str] = &[EIGHT_ROW_STRIPS, shader!("read"), shader!("texels"), shader!("states")];

pub(super) struct EnginePipelines {
    pub schedule: wgpu::ComputePipeline,
    pub step: wgpu::ComputePipeline,
    pub exchange: wgpu::ComputePipeline,
    pub survey: wgpu::ComputePipeline,
    pub leaves: wgpu::ComputePipeline,
    pub counts: wgpu::ComputePipeline,
    /// Only for a rule with more than two states.
    pub states: Option<wgpu::ComputePipeline>,
    pub uses_subgroups: bool,
}

impl EnginePipelines {
    pub(super) fn new(gpu: &Gpu, rule: &ShaderRule, has_walls: bool) -> Result<Self> {
        check_adapter(gpu)?;
        let compile = |label, parts: &[&str]| gpu.compute_pipeline(label, source(parts, rule.planes()));
        let step_with = |subgroups| gpu.compute_pipeline("step", step_source(rule, has_walls, subgroups));
        // A driver that offers subgroups and then cannot compile them still has the other path.
        let has_subgroups = gpu.device.features().contains(wgpu::Features::SUBGROUP);
        let subgroup_step = if has_subgroups { step_with(true).ok() } else { None };
        let uses_subgroups = subgroup_step.is_some();
        let step = match subgroup_step {
            Some(step) => step,
            None => step_with(false)?,
        };
        Ok(Self {
            uses_subgroups,
            step,
            schedule: compile("schedule", SCHEDULE)?,
            exchange: compile("exchange", EXCHANGE)?,
            survey: compile("survey", SURVEY)?,
            leaves: compile("leaves", LEAVES)?,
            counts: compile("counts", COUNTS)?,
            states: if rule.planes() > 1 { Some(compile("states", STATES)?) } else { None },
        })
    }
}

fn step_source(rule: &ShaderRule, has_walls: bool, uses_subgroups: bool) -> String {
    let strips = match rule.strip_rows() {
        2 => shader!("rows_2"),
        4 => shader!("rows_4"),
        _ => EIGHT_ROW_STRIPS,
    };
    let walls = format!("const HAS_WALLS = {has_walls};\n");
    let lanes = if uses_subgroups { shader!("lanes_subgroup") } else { shader!("lanes_workgroup") };
    source(&[strips, &walls, &rule.source(), shader!("stack"), shader!("step"), lanes], rule.planes())
}

/// A whole shader: the constants, the tile's layout and `parts`. A line with a `$` is repeated for each plane after the
/// first, with the number of its bit of the age.
pub(super) fn source(parts: &[&str], planes: usize) -> String {
    let mut source = format!("const PLANES = {planes}u;\n");
    for (name, value) in layout::CONSTANTS {
        source += &format!("const {name} = {value}u;\n");
    }
    for line in (shader!("tile").to_owned() + &parts.concat()).split_inclusive('\n') {
        if line.contains('$') {
            source.extend((0..planes - 1).map(|bit| line.replace('$', &bit.to_string())));
        } else {
            source += line;
        }
    }
    source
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
