//! A period, and how far it carries a pattern.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::run::Run;
use crate::base::error::{ErrorKind, Result};
use crate::base::geometry::Point;
use crate::engine::{Options, registry};
use crate::pattern::Pattern;
use crate::platform::control::Control;

/// After `period` generations the same cells stand `dx` to the right and `dy` lower.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Motion {
    pub period: u64,
    pub dx: i64,
    pub dy: i64,
}

/// A distance in whole cells, plus a fraction of a cell from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Drift {
    pub cells: Point,
    pub fraction: [f64; 2],
}

impl Motion {
    pub(super) const STILL: Self = Self { period: 1, dx: 0, dy: 0 };

    pub(crate) fn moves(self) -> bool {
        (self.dx, self.dy) != (0, 0)
    }

    /// How far it carries a pattern between two generations, as if it moved evenly.
    pub(crate) fn drift(self, from: &BigUint, to: &BigUint) -> Drift {
        let generations = BigInt::from(to.clone()) - BigInt::from(from.clone());
        let along = |cells_per_period: i64| {
            let (whole, rest) = (&generations * cells_per_period).div_mod_floor(&self.period.into());
            (whole, rest.to_f64().unwrap_or(0.0) / self.period as f64)
        };
        let (x, x_fraction) = along(self.dx);
        let (y, y_fraction) = along(self.dy);
        Drift { cells: Point { x, y }, fraction: [x_fraction, y_fraction] }
    }

    /// In lowest terms: `c/4 diagonal`, `2c/7 orthogonal` or `(2,1)c/6`.
    pub(crate) fn velocity(self) -> String {
        let (x, y) = (self.dx.unsigned_abs(), self.dy.unsigned_abs());
        let common = self.period.gcd(&x).gcd(&y);
        let (far, near, period) = (x.max(y) / common, x.min(y) / common, self.period / common);
        let light = if period == 1 { "c".to_owned() } else { format!("c/{period}") };
        let cells = if far == 1 { String::new() } else { far.to_string() };
        match near {
            0 => format!("{cells}{light} orthogonal"),
            _ if near == far => format!("{cells}{light} diagonal"),
            _ => format!("({far},{near}){light}"),
        }
    }

    /// The motion of two things taken as one, if they keep pace and return together within `most` generations.
    pub(super) fn joined(self, other: Self, most: u64) -> Option<Self> {
        let period = self.period.checked_mul(other.period / self.period.gcd(&other.period)).filter(|&p| p <= most)?;
        let stretched = |motion: Self| {
            let laps = (period / motion.period) as i64;
            Self { period, dx: motion.dx * laps, dy: motion.dy * laps }
        };
        Some(stretched(self)).filter(|&joint| joint == stretched(other))
    }
}

/// The first return of the pattern's present cells, if it comes within `max_generations` and before a stop.
pub(crate) fn motion(
    pattern: &Pattern,
    max_generations: u64,
    options: &Options,
    control: &Control,
) -> Result<Option<Motion>> {
    if pattern.cells.is_empty() {
        return Ok(Some(Motion::STILL));
    }
    let mut no_progress = |_| {};
    match Run::start(pattern, registry::DEFAULT, options, control, &mut no_progress)?.watch(max_generations, None) {
        Err(error) if error.kind() == ErrorKind::Interrupted => Ok(None),
        watched => Ok(watched?.recurrence),
    }
}
