//! The flags that several commands share.

use std::path::PathBuf;

use clap::builder::RangedI64ValueParser;

use crate::base::{limits, number};
use crate::engine::{EngineKind, Options, registry};
use crate::kernel::Simd;

pub(super) const PATTERN_HELP: &str = "A file, ZIP/NAME for one in a zip, - for standard input, a built-in name, an apgcode, \
     soup:WxH[:SEED], or seed:SYMMETRY:TEXT for a soup of a search";

pub(super) fn thread_count() -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=limits::THREADS as i64)
}

#[derive(clap::Args)]
pub(super) struct EngineArg {
    /// The algorithm; `lifescope engines` lists them [default: auto]
    #[arg(long, value_name = "NAME", value_parser = registry::find, help_heading = "Engine")]
    pub engine: Option<&'static EngineKind>,
}

impl EngineArg {
    pub(super) fn kind(&self) -> &'static EngineKind {
        self.engine.unwrap_or(registry::DEFAULT)
    }
}

#[derive(clap::Args)]
pub(super) struct CommonArgs {
    /// Run in this rule instead of the pattern's own, such as B36/S23 or B3/S23:T100,100
    #[arg(long, value_name = "RULE", help_heading = "Engine")]
    pub rule: Option<String>,
    /// Look for .rule files in this folder first; may be repeated
    #[arg(long = "rules", value_name = "FOLDER", help_heading = "Engine")]
    pub rule_folders: Vec<PathBuf>,
    /// Keep every state of a History or Super pattern, as the window, render and script always do
    #[arg(long, help_heading = "Engine")]
    pub keep_states: bool,
    /// Use at most N threads [default: every core]
    #[arg(long, value_name = "N", value_parser = thread_count(), help_heading = "Engine")]
    threads: Option<u32>,
    /// The memory budget, such as 512MiB [default: a third of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = number::parse_bytes, help_heading = "Engine")]
    memory: Option<u64>,
    /// The instruction set [default: the best that the processor has]
    #[arg(long, value_name = "scalar|avx2|avx512|neon", help_heading = "Engine")]
    simd: Option<Simd>,
    /// The board of single-array and neighbor-tracking [default: 500x500]
    #[arg(long, value_name = "WxH", value_parser = number::parse_size, help_heading = "Engine")]
    board: Option<(u64, u64)>,
    /// The side of the chunks of dynamic-array and chunk-memo
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=4096), help_heading = "Engine")]
    chunk: Option<u32>,
}

impl CommonArgs {
    pub(super) fn options(&self) -> Options {
        let mut options = Options { board: self.board, chunk: self.chunk, ..Options::default() };
        if let Some(threads) = self.threads {
            options.threads = threads as usize;
        }
        if let Some(memory) = self.memory {
            options.memory = memory;
        }
        if let Some(simd) = self.simd {
            options.simd = simd;
        }
        options
    }
}
