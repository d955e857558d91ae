//! `lifescope search`: a census of what random soups leave.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::haul_report::{self, HaulOutput, left_as_it_is};
use super::progress::ProgressDisplay;
use super::{console, options};
use crate::api::haul_json;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::number::{self, grouped, saturating_u64};
use crate::engine::Options;
use crate::kernel::Simd;
use crate::platform::clock::Instant;
use crate::platform::storage::{self, EntryKind};
use crate::rule::Rule;
use crate::search::{self, Describer, Haul, MOST_SOUPS, SaveSchedule, Search, SoupSymmetry};

/// Without a terminal to show a bar on, as in a job's log, progress is a line this often.
const LOG_INTERVAL: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub(super) struct Args {
    /// How many soups to run, such as 100000 or 1e9
    #[arg(long, value_name = "N", value_parser = parse_soup_count)]
    soups: u64,
    /// Any two-state or Generations rule on the 3x3 neighbourhood, such as B36/S23, b3s2-i34q or 12/34/3
    #[arg(long, value_name = "RULE", default_value = "B3/S23", value_parser = str::parse::<Rule>)]
    rule: Rule,
    /// One of apgsearch's twenty, such as C1, C4_4, D2_+1, D8_1 or 1x256
    #[arg(long, value_name = "NAME", default_value = "C1", value_parser = str::parse::<SoupSymmetry>)]
    symmetry: SoupSymmetry,
    /// A soup's seed is this and then its number [default: that of the haul, or else a random one]
    #[arg(long, value_name = "TEXT", value_parser = parse_prefix)]
    prefix: Option<String>,
    /// The number of the first soup
    #[arg(long, value_name = "N", default_value = "0", value_parser = parse_soup_count)]
    first: u64,
    /// Save the haul here as the search goes, and carry on from it if it exists; - prints it
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the census as JSON
    #[arg(long)]
    json: bool,
    /// Use at most N threads [default: every core]
    #[arg(long, value_name = "N", value_parser = options::thread_count())]
    threads: Option<u32>,
    /// The instruction set [default: the best that the processor has]
    #[arg(long, value_name = "scalar|avx2|avx512|neon")]
    simd: Option<Simd>,
}

fn parse_soup_count(text: &str) -> Result<u64> {
    match saturating_u64(&number::parse_count(text)?) {
        count @ ..=MOST_SOUPS => Ok(count),
        _ => Err(Error::limit("soups are numbered below 2^53")),
    }
}

fn parse_prefix(text: &str) -> Result<String> {
    search::check_prefix(text)?;
    Ok(text.to_owned())
}

pub(super) fn execute(args: Args) -> Result<()> {
    let soups = args.first..args.first + args.soups;
    if soups.end > MOST_SOUPS {
        console::exit_with_usage_error("--first and --soups go too far: soups are numbered below 2^53");
    }
    let output = HaulOutput::new(args.output.as_deref(), args.json)?;
    let (search, mut haul) = resume_or_begin(&args, output.file(), &soups)?;
    let mut options = Options::default();
    options.threads = args.threads.map_or(options.threads, |threads| threads as usize);
    options.simd = args.simd.unwrap_or(options.simd);

    let control = console::interrupt();
    let mut monitor = SearchMonitor::new(&haul, args.soups, output.file())?;
    let outcome = search::run(&search, soups, &mut haul, &options, &control, &mut |haul, new_codes| {
        monitor.announce(haul, new_codes);
        monitor.show_progress(haul);
        monitor.save_if_due(haul)
    });
    let seconds = monitor.started.elapsed().as_secs_f64();
    let rate = monitor.rate(&haul);
    drop(monitor);

    let saved = output.save(&haul);
    let outcome = outcome.map_err(|error| match output.file() {
        Some(path) if error.kind() == ErrorKind::Interrupted && saved.is_ok() => {
            Error::new(error.kind(), format!("interrupted; the same command carries on from {}", path.display()))
        }
        _ => error,
    });
    let printed = if args.json {
        let mut report = haul_json(&haul);
        report["prefix"] = (*search.prefix).into();
        report["first"] = args.first.into();
        report["seconds"] = seconds.into();
        if let Err(error) = &outcome {
            report["error"] = error.to_string().into();
        }
        console::print(report)
    } else if output.replaces_report() {
        Ok(())
    } else {
        let time = format!("{seconds:.1} s, at {} soups a second", search::rate_text(rate));
        console::print(haul_report::text(&haul, &[("prefix", search.prefix.to_string()), ("time", time)])?)
    };
    // A save that stopped the search has most likely failed again, and need not be reported twice.
    let saved = if saved == outcome { Ok(()) } else { saved };
    console::last_failure([saved, printed, outcome])
}

/// The search that the arguments ask for, and what `file` already has of it.
fn resume_or_begin(args: &Args, file: Option<&Path>, soups: &Range<u64>) -> Result<(Search, Haul)> {
    let prefix = args.prefix.clone().unwrap_or_else(search::random_prefix);
    let search = Search::new(&args.rule, args.symmetry, &prefix)?;
    let has_contents =
        |path: &&Path| storage::kind_of(path) == EntryKind::File && path.metadata().is_ok_and(|file| file.len() > 0);
    let Some(path) = file.filter(has_contents) else {
        let haul = Haul::new(&search);
        return Ok((search, haul));
    };

    let haul = search::load_haul(path).map_err(left_as_it_is)?;
    let search = Search::new(&args.rule, args.symmetry, args.prefix.as_deref().unwrap_or(haul.prefix()))?;
    check_is_part(&haul, &search, soups).map_err(|error| left_as_it_is(error.at(path.display())))?;
    console::tell(format_args!("carrying on from {}, which has {} soups", path.display(), grouped(haul.soups())));
    Ok((search, haul))
}

/// Fails unless finishing the haul would give the census of exactly those soups.
fn check_is_part(haul: &Haul, search: &Search, soups: &Range<u64>) -> Result<()> {
    haul.check_kind(&search.rule, search.symmetry)?;
    for (prefix, ranges) in haul.ranges() {
        if *prefix != *search.prefix {
            return Err(Error::invalid(format!("it has the prefix {prefix}, not {}", search.prefix)));
        }
        if let Some(range) = ranges.iter().find(|range| range.start < soups.start || range.end > soups.end) {
            let (first, last) = (grouped(range.start), grouped(range.end - 1));
            return Err(Error::invalid(format!(
                "it has soups {first} to {last}, more than --first and --soups ask for"
            )));
        }
    }
    Ok(())
}

/// Shows and saves a search as it goes.
struct SearchMonitor<'a> {
    display: ProgressDisplay,
    describer: Describer,
    file: Option<&'a Path>,
    soups_wanted: u64,
    soups_at_start: u64,
    has_announced_limit: bool,
    started: Instant,
    saves: SaveSchedule,
    next_log: Instant,
}

impl<'a> SearchMonitor<'a> {
    fn new(haul: &Haul, soups_wanted: u64, file: Option<&'a Path>) -> Result<Self> {
        // From here on the file holds the prefix, however soon the program is killed.
        if let Some(path) = file {
            search::save_haul(haul, path)?;
        }
        let started = Instant::now();
        Ok(Self {
            display: ProgressDisplay::new(),
            describer: Describer::new(&haul.rule)?,
            file,
            soups_wanted,
            soups_at_start: haul.soups(),
            has_announced_limit: false,
            started,
            saves: SaveSchedule::new(),
            next_log: started + LOG_INTERVAL,
        })
    }

    /// Soups a second.
    fn rate(&self, haul: &Haul) -> f64 {
        (haul.soups() - self.soups_at_start) as f64 / self.started.elapsed().as_secs_f64().max(1e-6)
    }

    fn announce(&mut self, haul: &Haul, new_codes: &[String]) {
        for code in new_codes.iter().filter(|code| search::is_notable(code)) {
            if let Some(seed) = haul.sightings(code).and_then(|sightings| sightings.samples.first()) {
                let label = self.describer.describe(code).label;
                self.display.tell(format_args!("found {label} ({code}) in seed:{}:{seed}", haul.symmetry));
            }
        }
        if !self.has_announced_limit
            && let Some((limit, soups)) = haul.unfinished().next()
            && let Some(seed) = soups.samples.first()
        {
            self.has_announced_limit = true;
            let explanation = limit.explanation();
            self.display.tell(format_args!("seed:{}:{seed} {explanation}; such soups are left out", haul.symmetry));
        }
    }

    fn show_progress(&mut self, haul: &Haul) {
        let summary = || {
            format!(
                "{} soups, {} a second, {} objects",
                grouped(haul.soups()),
                search::rate_text(self.rate(haul)),
                grouped(haul.objects())
            )
        };
        self.display.set(haul.soups() as f64 / self.soups_wanted as f64, summary);
        if !self.display.is_visible() && Instant::now() >= self.next_log {
            console::tell(summary());
            self.next_log = Instant::now() + LOG_INTERVAL;
        }
    }

    fn save_if_due(&mut self, haul: &Haul) -> Result<()> {
        let Some(path) = self.file else { return Ok(()) };
        self.saves.run_if_due(|| search::save_haul(haul, path)).unwrap_or(Ok(()))
    }
}
