//! How the processor's engines gain from threads.

use super::report::{HardwareReport, ThreadTiming};
use super::run::{self, LargestRun};
use super::time_share::TimeShare;
use crate::base::error::Result;
use crate::engine::{Options, Universe};
use crate::pattern::Pattern;

const LEAST_SIDE: u64 = 256;

/// A Life soup on the unbounded plane.
pub(super) struct ThreadWorkload {
    pub engine: &'static str,
    pub side: u64,
    pub generations: u64,
}

/// Each takes some seconds on one thread.
pub(super) const WORKLOADS: &[ThreadWorkload] = &[
    ThreadWorkload { engine: "tiles", side: 16_384, generations: 1024 },
    ThreadWorkload { engine: "hashlife", side: 4096, generations: 4096 },
];

/// A workload at one size, with the cells that `tiles` makes of it on one thread.
struct SolvedSoup {
    side: u64,
    start: Pattern,
    end: Pattern,
}

pub(super) fn measure(options: &Options, workloads: &[ThreadWorkload], time: &TimeShare, report: &mut HardwareReport) {
    for (index, workload) in workloads.iter().enumerate() {
        if let Err(error) = measure_workload(options, workload, &time.one_of(workloads.len() - index), report) {
            report.add_error(format!("The rest of the timings of {}", workload.engine), &error);
        }
    }
}

/// The powers of two below `most`, and then that.
pub(super) fn thread_counts(most: usize) -> Vec<usize> {
    (0..usize::BITS).map(|power| 1 << power).take_while(|&threads| threads < most).chain([most]).collect()
}

fn measure_workload(
    options: &Options,
    workload: &ThreadWorkload,
    time: &TimeShare,
    report: &mut HardwareReport,
) -> Result<()> {
    let counts = thread_counts(options.threads);
    // More threads may be no quicker, so one thread gets only an equal part of the time.
    let sizing = time.one_of(counts.len());
    let on_one_thread = |side| {
        let start = run::soup(side, side, "B3/S23")?;
        let mut reference = run::on_processor(&start, &options.clone().with_threads(1))?;
        run::advance(&mut reference, workload.generations, &sizing)?;
        let soup = SolvedSoup { side, start, end: reference.pattern()? };
        drop(reference);
        let timing = time_soup(workload, &soup, options, 1, &sizing)?;
        Ok((soup, timing))
    };
    let LargestRun { result: (soup, first), shortage } =
        run::at_largest_side(LEAST_SIDE..=workload.side, &sizing, on_one_thread)?;
    if let Some(cause) = shortage {
        report.add_scaling_down(format!("The soup for {}", workload.engine), workload.side, soup.side, &cause);
    }
    report.scaling.push(first);
    for &threads in &counts[1..] {
        report.scaling.push(time_soup(workload, &soup, options, threads, time)?);
    }
    Ok(())
}

fn time_soup(
    workload: &ThreadWorkload,
    soup: &SolvedSoup,
    options: &Options,
    threads: usize,
    time: &TimeShare,
) -> Result<ThreadTiming> {
    time.control.check()?;
    let ThreadWorkload { engine, generations, .. } = *workload;
    let mut universe = Universe::with_engine(&soup.start, engine, &options.clone().with_threads(threads))?;
    let seconds = run::advance(&mut universe, generations, time)?;
    run::compare(&mut universe, &soup.end)?;
    Ok(ThreadTiming { engine, side: soup.side, generations, threads, seconds })
}
