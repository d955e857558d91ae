//! The gallery's moving thumbnails, made off the window's thread as their rows come into view.

use egui::TextureHandle;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::report::{Find, HaulReport};
use crate::analysis::Motion;
use crate::app::panels::thumbnail::thumbnail_of_area;
use crate::base::budget::Purpose;
use crate::base::error::Result;
use crate::base::geometry::Rect;
use crate::engine::{Options, Universe, registry};
use crate::pattern::{Cells, Pattern};
use crate::platform::control::Control;
use crate::platform::task::Task;
use crate::session::{PatternSource, Session};

/// Of a longer period, only the start is shown.
const MOST_FRAMES: u64 = 64;
/// Past this many, those out of view are forgotten.
const MOST_KEPT: usize = 64;

/// By code, white on transparent. An object that cannot be drawn has no frames.
type FramesByCode = FxHashMap<String, Vec<TextureHandle>>;

#[derive(Default)]
pub(super) struct Animations {
    ready: FramesByCode,
    loading: Option<Task<FramesByCode>>,
}

impl Animations {
    pub(super) fn frames(&self, find: &Find) -> &[TextureHandle] {
        self.ready.get(&find.code).map_or(&[], Vec::as_slice)
    }

    /// Collects what is ready, and works toward having frames `side` pixels across for each of `visible`.
    pub(super) fn update(
        &mut self,
        egui: &egui::Context,
        session: &mut Session,
        report: &HaulReport,
        visible: &[&Find],
        side: u32,
    ) {
        match Task::take_finished(&mut self.loading) {
            Some(Ok(frames)) => self.ready.extend(frames),
            // Trying again would fail again, in every frame.
            Some(Err(_)) => self.ready.extend(visible.iter().map(|find| (find.code.clone(), Vec::new()))),
            None => {}
        }
        if self.ready.len() > MOST_KEPT {
            self.ready.retain(|code, _| visible.iter().any(|find| find.code == *code));
        }
        if self.loading.is_some() {
            return;
        }
        let mut wanted = Vec::new();
        for find in visible.iter().filter(|find| !self.ready.contains_key(&find.code)) {
            let subject = match &find.description.pattern {
                Some(pattern) => Some((pattern.clone(), find.description.motion)),
                None => report.soup_of(find).map(|soup| (soup, None)),
            };
            wanted.extend(subject.map(|subject| (find.code.clone(), subject)));
        }
        if wanted.is_empty() {
            return;
        }
        let egui = egui.clone();
        let no_cells = PatternSource::Given(Box::default());
        self.loading = Some(session.spawn_with_lease(Purpose::Lookahead, no_cells, move |_, options, task| {
            let options = options.with_threads(1);
            let mut frames = FramesByCode::default();
            for (code, (pattern, motion)) in wanted {
                let phases = phases(&pattern, motion, &options, &task.control).unwrap_or_default();
                frames.insert(code, draw(&egui, &phases, side));
            }
            Ok(frames)
        }));
    }
}

/// One period, as seen by a camera that keeps pace.
fn phases(pattern: &Pattern, motion: Option<Motion>, options: &Options, control: &Control) -> Result<Vec<Cells>> {
    let mut phases = vec![pattern.cells.clone()];
    let Some(motion) = motion.filter(|motion| motion.period > 1) else { return Ok(phases) };
    let mut universe = Universe::start(pattern, registry::DEFAULT, options)?;
    for generation in (1..motion.period.min(MOST_FRAMES)).map(BigUint::from) {
        universe.run_to(&generation, control, |_| {})?;
        phases.push(universe.pattern()?.cells.moved(&-&motion.drift(&BigUint::ZERO, &generation).cells));
    }
    Ok(phases)
}

fn draw(egui: &egui::Context, phases: &[Cells], side: u32) -> Vec<TextureHandle> {
    let all_bounds: Vec<_> = phases.iter().filter_map(Cells::bounds).collect();
    let Some(area) = Rect::around(&all_bounds) else { return Vec::new() };
    phases.iter().map(|cells| thumbnail_of_area(egui, cells, &area, side)).collect()
}
