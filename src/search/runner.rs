//! Sharing a search out among threads.
//!
//! Each thread takes the next few soups whenever it is free, and its batch is added to the haul as soon as it is done.
//! So one slow soup holds up nothing else, and a stopped search leaves a haul with a few gaps, which the next run fills.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::mpsc;
use std::time::Duration;

use parking_lot::Mutex;

use super::definition::{MOST_SOUPS, Search};
use super::haul::Haul;
use super::searcher::Searcher;
use crate::base::error::Result;
use crate::engine::Options;
use crate::platform::clock::Instant;
use crate::platform::control::Control;
use crate::platform::threads::LazyPool;

/// A batch that takes less is followed by one twice its size, and one that takes over twice as long by one half its size.
const BATCH_TIME: Duration = Duration::from_millis(15);

/// Adds to `haul` those of `soups` that it lacks, on `options.threads` threads.
///
/// `on_progress` is called on this thread after each batch, with the codes that are new. If it fails or `control` stops
/// the search, `haul` keeps all that was finished.
pub(crate) fn run(
    search: &Search,
    soups: Range<u64>,
    haul: &mut Haul,
    options: &Options,
    control: &Control,
    on_progress: &mut dyn FnMut(&Haul, &[String]) -> Result<()>,
) -> Result<()> {
    haul.check_kind(&search.rule, search.symmetry)?;
    let missing = haul.missing(&search.prefix, soups.clone());
    let soups_left: u64 = missing.iter().map(|range| range.end - range.start).sum();
    let threads = soups_left.min(options.threads as u64);
    let queue = SoupQueue { missing: Mutex::new(missing.into()), threads };
    let mut add = |batch: Haul| {
        let new_codes = haul.add(&batch)?;
        on_progress(haul, &new_codes)
    };

    match LazyPool::new(threads as usize).get() {
        None => work(search, &queue, options, control, &mut add)?,
        Some(pool) => pool.in_place_scope(|scope| {
            let (sender, receiver) = mpsc::sync_channel(64 * threads as usize);
            for _ in 0..threads {
                let (sender, queue) = (sender.clone(), &queue);
                scope.spawn(move |_| {
                    // Nobody listens after a failure, and by then the queue is empty.
                    let mut send = |batch| {
                        sender.send(Ok(batch)).ok();
                        Ok(())
                    };
                    if let Err(error) = work(search, queue, options, control, &mut send) {
                        sender.send(Err(error)).ok();
                    }
                });
            }
            drop(sender);
            let outcome = receiver.iter().try_for_each(|batch| add(batch?));
            queue.missing.lock().clear();
            outcome
        })?,
    }
    if haul.missing(&search.prefix, soups).is_empty() { Ok(()) } else { control.check() }
}

/// Adds to `haul` what this thread finds in `time`, and leaves a gap for each slow soup.
///
/// One hard soup can take seconds, so this gives a first view of a rule far sooner than [`run`] does.
pub(crate) fn skim(
    search: &Search,
    time: Duration,
    haul: &mut Haul,
    options: &Options,
    control: &Control,
    on_progress: &mut dyn FnMut(&Haul, &[String]) -> Result<()>,
) -> Result<()> {
    const SLOW_SOUP: Duration = Duration::from_millis(60);

    let mut searcher = Searcher::new(search, options.simd)?;
    let mut soups = haul.missing(&search.prefix, 0..MOST_SOUPS).into_iter().flatten();
    let skimming = control.within(time);
    while !skimming.should_stop()
        && let Some(number) = soups.next()
    {
        let new_codes = haul.add(&searcher.census(number..number + 1, &skimming.within(SLOW_SOUP))?)?;
        on_progress(haul, &new_codes)?;
    }
    control.check()
}

fn work(
    search: &Search,
    queue: &SoupQueue,
    options: &Options,
    control: &Control,
    deliver: &mut dyn FnMut(Haul) -> Result<()>,
) -> Result<()> {
    let mut searcher = Searcher::new(search, options.simd)?;
    let mut size = 1;
    while !control.should_stop()
        && let Some(soups) = queue.take(size)
    {
        let taken = soups.end - soups.start;
        let started = Instant::now();
        let batch = searcher.census(soups, control)?;
        size = match started.elapsed() {
            time if time < BATCH_TIME => 2 * taken,
            time if time < 2 * BATCH_TIME => taken,
            _ => taken.div_ceil(2),
        };
        deliver(batch)?;
    }
    Ok(())
}

/// The soups that no thread has taken yet.
struct SoupQueue {
    missing: Mutex<VecDeque<Range<u64>>>,
    threads: u64,
}

impl SoupQueue {
    /// At most `most` soups, and fewer near the end, so that all threads finish together.
    fn take(&self, most: u64) -> Option<Range<u64>> {
        let mut missing = self.missing.lock();
        let next = missing.pop_front()?;
        let end = next.start + most.min((next.end - next.start).div_ceil(self.threads));
        if end < next.end {
            missing.push_front(end..next.end);
        }
        Some(next.start..end)
    }
}
