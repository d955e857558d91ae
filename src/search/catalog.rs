//! What each shape is made of, worked out once, and the codes that apgsearch gives to objects.

use rustc_hash::FxHashMap;

use super::cache::BoundedCache;
use super::definition::analyzer_for;
use super::grid::Cell;
use super::shape::ClusterShape;
use crate::analysis::{ObjectAnalyzer, Periodic, StateCell, cells_in, moved, positions};
use crate::base::error::Result;
use crate::base::geometry::Area;
use crate::format::apgcode;
use crate::platform::control::Control;
use crate::rule::Rule;

/// apgsearch spells no phase whose bounds, with a margin of one cell, hold more cells than this.
const MOST_SPELLED_AREA: i64 = 40_000;
const LONGEST_SPELLING: usize = 1280;
const CLUSTER_CACHE_BYTES: usize = 2 << 20;
const OBJECT_CACHE_BYTES: usize = 2 << 20;

/// A code's number in a catalog.
pub(super) type CodeId = u32;

/// The objects of one soup, each as often as it occurs.
#[derive(Default)]
pub(super) struct SoupObjects {
    pub codes: Vec<CodeId>,
    /// They never have more cells than this between them.
    pub most_cells: usize,
}

impl SoupObjects {
    pub(super) fn clear(&mut self) {
        self.codes.clear();
        self.most_cells = 0;
    }

    #[inline]
    pub(super) fn add(&mut self, group: &GroupContents) {
        for &code in &group.codes {
            self.codes.push(code);
        }
        self.most_cells += group.most_cells;
    }
}

/// The objects of a periodic group of cells.
pub(super) struct GroupContents {
    codes: Box<[CodeId]>,
    most_cells: usize,
    /// `None` if it moves.
    stationary_period: Option<u64>,
}

pub(super) struct ObjectCatalog {
    pub analyzer: ObjectAnalyzer,
    /// Of the latest soup.
    pub found: SoupObjects,
    rule: Rule,
    codes: Vec<String>,
    ids: FxHashMap<String, CodeId>,
    /// By a shape's rows.
    clusters: BoundedCache<Box<[u64]>, GroupContents>,
    /// By an object's sorted cells, relative to the first.
    objects: BoundedCache<Vec<StateCell>, CodeId>,
}

impl ObjectCatalog {
    pub(super) fn new(rule: &Rule) -> Result<Self> {
        Ok(Self {
            analyzer: analyzer_for(rule)?,
            found: SoupObjects::default(),
            rule: rule.clone(),
            codes: Vec::new(),
            ids: FxHashMap::default(),
            clusters: BoundedCache::new(CLUSTER_CACHE_BYTES),
            objects: BoundedCache::new(OBJECT_CACHE_BYTES),
        })
    }

    pub(super) fn code(&self, id: CodeId) -> &str {
        &self.codes[id as usize]
    }

    /// Adds a code that spells no cells to [`Self::found`].
    pub(super) fn add_code(&mut self, code: &str) {
        let id = self.id(code);
        self.found.codes.push(id);
    }

    fn id(&mut self, code: &str) -> CodeId {
        if let Some(&id) = self.ids.get(code) {
            return id;
        }
        let id = self.codes.len() as CodeId;
        self.codes.push(code.to_owned());
        self.ids.insert(code.to_owned(), id);
        id
    }

    /// Adds a cluster's objects to [`Self::found`], if alone it returns to its place within `generations`. Returns
    /// whether it does.
    #[inline]
    pub(super) fn add_stationary(
        &mut self,
        cluster: &ClusterShape,
        generations: u64,
        control: &Control,
    ) -> Result<bool> {
        let contents = match self.clusters.get(cluster.rows()) {
            Some(contents) => contents,
            None => {
                let Some(group) = self.analyzer.follow(&cluster.cells(), generations, control)? else {
                    return Ok(false);
                };
                let contents = self.contents(&group, control)?;
                self.clusters.insert(cluster.rows().into(), contents, size_of_val(cluster.rows()))
            }
        };
        self.found.add(contents);
        Ok(contents.stationary_period.is_some_and(|period| period <= generations))
    }

    pub(super) fn contents(&mut self, group: &Periodic, control: &Control) -> Result<GroupContents> {
        let motion = group.motion();
        let mut codes = Vec::new();
        for part in self.analyzer.split(group, control)? {
            codes.push(self.object_id(&part, motion.period, control)?);
        }
        Ok(GroupContents {
            codes: codes.into(),
            most_cells: group.phases().iter().map(Vec::len).max().unwrap_or(0),
            stationary_period: (!motion.moves()).then_some(motion.period),
        })
    }

    /// The code that apgsearch has for an object that `identify` calls `code`. They differ only for very large ones.
    pub(super) fn id_of_identified(&mut self, code: &str, period: u64, control: &Control) -> Result<CodeId> {
        if self.ids.contains_key(code) || !code.starts_with('x') {
            return Ok(self.id(code));
        }
        let cells = cells_in(&apgcode::decode_in(code, &self.rule)?.tree)?;
        if code.len() <= LONGEST_SPELLING && is_spelled(&cells) {
            return Ok(self.id(code));
        }
        self.object_id(&cells, period, control)
    }

    /// Of cells that are one object, and return within `period` generations.
    fn object_id(&mut self, cells: &[StateCell], period: u64, control: &Control) -> Result<CodeId> {
        let shape = relative_to_first(cells);
        if let Some(&id) = self.objects.get(&shape) {
            return Ok(id);
        }
        let Some(object) = self.analyzer.follow(&shape, period, control)? else {
            unreachable!("each object returns when the group that it is part of does")
        };
        let id = self.id(&self.code_of(&object));
        // An oscillator of a long period is costly to name, and seldom turns up twice in the same phase.
        for phase in object.phases().iter().step_by(self.analyzer.phase_step()) {
            self.objects.insert(relative_to_first(phase), id, size_of_val(&phase[..]));
        }
        Ok(id)
    }

    fn code_of(&self, object: &Periodic) -> String {
        let motion = object.motion();
        let phases = object.phases().iter().step_by(self.analyzer.phase_step());
        let codes = phases.filter(|phase| is_spelled(phase)).map(|phase| self.analyzer.code_of_phase(phase, motion));
        let is_short = |code: &String| {
            code.split_once('_').is_some_and(|(class, spelling)| class != "ov" && spelling.len() <= LONGEST_SPELLING)
        };
        match codes.filter(is_short).min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))) {
            Some(code) => code,
            None if motion.moves() => format!("ov_q{}", motion.period),
            None if motion.period > 1 => format!("ov_p{}", motion.period),
            None => format!("ov_s{}", object.phases()[0].len()),
        }
    }
}

pub(super) fn bounds_of(cells: impl IntoIterator<Item = Cell>) -> Area {
    cells.into_iter().map(|(x, y)| Area::new(x, y, 1, 1)).reduce(Area::union).unwrap_or(Area::new(0, 0, 0, 0))
}

pub(super) fn relative_to_first(cells: &[StateCell]) -> Vec<StateCell> {
    let (first_x, first_y) = positions(cells).min().unwrap_or_default();
    let mut shape: Vec<_> = cells.iter().map(|&cell| moved(cell, (-first_x, -first_y))).collect();
    shape.sort_unstable();
    shape
}

fn is_spelled(phase: &[StateCell]) -> bool {
    let with_margin = bounds_of(positions(phase)).grown(1);
    with_margin.width() * with_margin.height() <= MOST_SPELLED_AREA
}
