//! The objects of a settled pattern, counted by kind.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::apgcode::ApgcodeEncoder;
use super::cell_rule::{area_of, tree_of};
use super::motion::Motion;
use super::orbit::{Object, OrbitFinder};
use super::separate::Ash;
use super::split::split;
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};
use crate::base::text::StaticText;
use crate::pattern::Cells;
use crate::rule::{Grid, Topology};

/// The code for cells that last only by a bounded grid's edges. Catagolue's `zz_` codes likewise encode no cells.
const HELD_BY_EDGE: &str = "zz_EDGE";

#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Census {
    /// The commonest first.
    pub rows: Vec<CensusRow>,
    /// The generation at which the objects were found, and the cell of the plane that their positions start from.
    pub(super) found: BigUint,
    anchor: Point,
    grid: Option<Grid>,
}

/// All the objects of one kind.
#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct CensusRow {
    pub apgcode: String,
    #[cfg_attr(browser, serde(deserialize_with = "crate::platform::web::wire::with_static_text"))]
    pub name: Option<StaticText>,
    /// Never empty.
    pub(super) objects: Vec<Object>,
}

impl CensusRow {
    pub(crate) fn count(&self) -> usize {
        self.objects.len()
    }

    /// The motion of one of them.
    pub(crate) fn motion(&self) -> Motion {
        self.objects[0].orbit.motion
    }

    /// Its name, or failing that its kind.
    pub(crate) fn label(&self) -> String {
        match self.name {
            Some(name) => name.to_owned(),
            None if self.apgcode == HELD_BY_EDGE => "held by the grid's edge".to_owned(),
            None => self.motion().label(),
        }
    }

    /// One of them, in its phase with the fewest cells.
    #[cfg_attr(not(feature = "graphics"), allow(dead_code))]
    pub(crate) fn sample(&self) -> Cells {
        match self.objects[0].orbit.phases.iter().min_by_key(|phase| phase.len()) {
            Some(phase) => tree_of(phase.iter().copied()).into(),
            None => Cells::default(),
        }
    }
}

impl Census {
    /// `found` is the generation at which the ash was found, and `anchor` the cell that its positions start from.
    pub(super) fn take(
        ash: &Ash,
        found: BigUint,
        anchor: Point,
        grid: Option<Grid>,
        encoder: &ApgcodeEncoder,
        finder: &mut OrbitFinder<'_>,
    ) -> Result<Self> {
        let mut objects_by_code = FxHashMap::<String, Vec<Object>>::default();
        let mut codes_by_orbit = FxHashMap::default();
        for copies in group_by_orbit(&ash.objects) {
            let whole = &copies[0].orbit;
            for cells in split(whole, finder.rule, finder.control)? {
                let Some(part) = finder.object(&cells, whole.motion.period)? else {
                    unreachable!("each part of a split returns when the whole does")
                };
                let code = codes_by_orbit
                    .entry(Arc::as_ptr(&part.orbit))
                    .or_insert_with(|| encoder.code(&part.orbit.phases, part.orbit.motion));
                let objects = objects_by_code.entry(code.clone()).or_default();
                for copy in &copies {
                    let origin = (copy.origin.0 + part.origin.0, copy.origin.1 + part.origin.1);
                    objects.push(Object { orbit: Arc::clone(&part.orbit), origin });
                }
            }
        }
        for cells in &ash.held_by_edge {
            objects_by_code.entry(HELD_BY_EDGE.to_owned()).or_default().push(Object::motionless(cells.clone()));
        }

        let mut rows = Vec::new();
        for (apgcode, objects) in objects_by_code {
            rows.push(CensusRow { name: encoder.name(&apgcode), apgcode, objects });
        }
        sort_rows(&mut rows);
        Ok(Self { rows, found, anchor, grid })
    }

    #[cfg_attr(not(feature = "graphics"), allow(dead_code))]
    pub(crate) fn total(&self) -> usize {
        self.rows.iter().map(CensusRow::count).sum()
    }

    /// A rectangle around each of a row's objects, at a generation by which the pattern has settled.
    ///
    /// Ships are left out on grids that turn them over at the edges.
    #[cfg_attr(not(feature = "graphics"), allow(dead_code))]
    pub(crate) fn places(&self, row: &CensusRow, generation: &BigUint) -> Vec<Rect> {
        let age = BigInt::from(generation.clone()) - BigInt::from(self.found.clone());
        let places = row.objects.iter().filter_map(|object| self.place(object, &age));
        places.map(|rect| rect.moved(&self.anchor)).collect()
    }

    /// Around an object `age` generations after it was found, relative to the anchor.
    fn place(&self, object: &Object, age: &BigInt) -> Option<Rect> {
        let motion = object.orbit.motion;
        if !motion.moves() {
            return Some(Rect::from(object.area()));
        }
        let (periods, phase) = age.div_mod_floor(&motion.period.into());
        let area = area_of(object.cells_at(i64::try_from(phase).ok()?).map(|(cell, _)| cell))?;
        let rect = Rect::from(area).moved(&Point::new(&periods * motion.dx, &periods * motion.dy));
        match self.grid {
            None => Some(rect),
            Some(grid @ Grid { topology: Topology::Torus { .. } | Topology::Plane, .. }) => {
                // Beyond 32 bits, a shifted torus would overflow in wrapping the position.
                let x = i32::try_from(&rect.left).ok()?;
                let y = i32::try_from(&rect.top).ok()?;
                let (left, top) = grid.resolve(x.into(), y.into())?;
                Some(Rect::new(left, top, area.width(), area.height()))
            }
            Some(_) => None,
        }
    }
}

/// The commonest first, and then by code.
pub(super) fn sort_rows(rows: &mut [CensusRow]) {
    rows.sort_unstable_by(|a, b| b.count().cmp(&a.count()).then_with(|| a.apgcode.cmp(&b.apgcode)));
}

/// The objects that share each orbit, in an order that does not depend on addresses.
fn group_by_orbit(objects: &[Object]) -> Vec<Vec<&Object>> {
    let mut by_orbit = FxHashMap::<_, Vec<&Object>>::default();
    for object in objects {
        by_orbit.entry(Arc::as_ptr(&object.orbit)).or_default().push(object);
    }
    let mut groups: Vec<_> = by_orbit.into_values().collect();
    groups.sort_unstable_by_key(|copies| copies[0].origin);
    groups
}
