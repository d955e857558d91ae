//! The objects of a settled pattern, counted by kind.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::Motion;
use super::apgcode::Speller;
use super::orbit::{Object, Orbits, area_of};
use super::separate::Ash;
use super::split::split;
use crate::base::error::Result;
use crate::base::geometry::{Point, Rect};
use crate::pattern::Cells;
use crate::rule::{Grid, Topology};

/// The code for cells that last only by a bounded grid's edges. Catagolue's `zz_` codes likewise spell no cells.
const HELD_BY_EDGE: &str = "zz_EDGE";

#[derive(Clone, Debug)]
pub(crate) struct Census {
    /// The commonest first.
    pub rows: Vec<CensusRow>,
    /// The generation at which the objects were found, and the cell of the plane that their positions start from.
    found: BigUint,
    anchor: Point,
    grid: Option<Grid>,
}

/// All the objects of one kind.
#[derive(Clone, Debug)]
pub(crate) struct CensusRow {
    pub apgcode: String,
    pub name: Option<&'static str>,
    /// Never empty.
    objects: Vec<Object>,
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
        match (self.name, self.motion()) {
            (Some(name), _) => name.to_owned(),
            _ if self.apgcode == HELD_BY_EDGE => "held by the grid's edge".to_owned(),
            (_, motion) if motion.moves() => format!("{} spaceship", motion.velocity()),
            (_, Motion { period: 1, .. }) => "still life".to_owned(),
            (_, Motion { period, .. }) => format!("period {period} oscillator"),
        }
    }

    /// One of them, in its phase with the fewest cells.
    pub(crate) fn sample(&self) -> Cells {
        self.objects[0].orbit.phases.iter().min_by_key(|phase| phase.len()).into_iter().flatten().copied().collect()
    }
}

impl Census {
    /// `epoch` is the generation of time 0.
    pub(super) fn take(
        ash: &Ash,
        (epoch, anchor, grid): (&BigUint, &Point, Option<Grid>),
        speller: &Speller,
        orbits: &mut Orbits<'_>,
    ) -> Result<Self> {
        let mut kinds = FxHashMap::<String, Vec<Object>>::default();
        let mut alike = FxHashMap::<_, Vec<&Object>>::default();
        ash.objects.iter().for_each(|object| alike.entry(Arc::as_ptr(&object.orbit)).or_default().push(object));
        let mut alike: Vec<_> = alike.into_values().collect();
        alike.sort_unstable_by_key(|copies| copies[0].origin);
        let mut codes = FxHashMap::default();
        for copies in alike {
            let whole = &copies[0].orbit;
            for cells in split(whole, orbits.physics, orbits.control)? {
                let Some(Object { orbit, origin }) = orbits.object(&cells, whole.motion.period)? else {
                    unreachable!("each part of a split returns when the whole does")
                };
                let code =
                    codes.entry(Arc::as_ptr(&orbit)).or_insert_with(|| speller.code(&orbit.phases, orbit.motion));
                kinds.entry(code.clone()).or_default().extend(copies.iter().map(|copy| Object {
                    orbit: Arc::clone(&orbit),
                    origin: (copy.origin.0 + origin.0, copy.origin.1 + origin.1),
                }));
            }
        }
        for cells in &ash.held_by_edge {
            kinds.entry(HELD_BY_EDGE.to_owned()).or_default().push(Object::frozen(cells.clone()));
        }
        let rows =
            kinds.into_iter().map(|(apgcode, objects)| CensusRow { name: speller.name(&apgcode), apgcode, objects });
        let mut rows: Vec<_> = rows.collect();
        rows.sort_unstable_by(|a, b| b.count().cmp(&a.count()).then_with(|| a.apgcode.cmp(&b.apgcode)));
        Ok(Self { rows, found: epoch + ash.found, anchor: anchor.clone(), grid })
    }

    pub(crate) fn total(&self) -> usize {
        self.rows.iter().map(CensusRow::count).sum()
    }

    /// A rectangle around each of a row's objects, at a generation by which the pattern has settled.
    ///
    /// Ships are left out on grids that turn them over at the edges.
    pub(crate) fn places(&self, row: &CensusRow, generation: &BigUint) -> Vec<Rect> {
        let age = BigInt::from(generation.clone()) - BigInt::from(self.found.clone());
        let place = |object: &Object| {
            let motion = object.orbit.motion;
            if !motion.moves() {
                return Some(Rect::from(object.area()));
            }
            let (laps, phase) = age.div_mod_floor(&motion.period.into());
            let area = area_of(object.cells_at(i64::try_from(phase).ok()?))?;
            let rect = Rect::from(area).moved(&Point::new(&laps * motion.dx, &laps * motion.dy));
            match self.grid {
                None => Some(rect),
                Some(grid @ Grid { topology: Topology::Torus { .. } | Topology::Plane, .. }) => {
                    // Beyond this a shifted torus would overflow in wrapping the position.
                    let [x, y] = [&rect.left, &rect.top].map(|edge| i32::try_from(edge).ok().map(i64::from));
                    let (left, top) = grid.resolve(x?, y?)?;
                    Some(Rect::new(left, top, area.width(), area.height()))
                }
                Some(_) => None,
            }
        };
        row.objects.iter().filter_map(place).map(|rect| rect.moved(&self.anchor)).collect()
    }
}
