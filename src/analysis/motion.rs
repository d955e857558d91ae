//! A period, and how far it carries a pattern.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::base::geometry::Point;

/// After `period` generations the same cells stand `dx` to the right and `dy` lower.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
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
        let across = self.dx.unsigned_abs();
        let down = self.dy.unsigned_abs();
        let common = self.period.gcd(&across).gcd(&down);
        let far = across.max(down) / common;
        let near = across.min(down) / common;
        let period = self.period / common;
        let light = if period == 1 { "c".to_owned() } else { format!("c/{period}") };
        let cells = if far == 1 { String::new() } else { far.to_string() };
        match near {
            0 => format!("{cells}{light} orthogonal"),
            _ if near == far => format!("{cells}{light} diagonal"),
            _ => format!("({far},{near}){light}"),
        }
    }

    /// Its direction, with north at the top. An oblique one counts as diagonal.
    pub(super) fn heading(self) -> &'static str {
        match (self.dx.signum(), self.dy.signum()) {
            (0, -1) => "north",
            (1, -1) => "north-east",
            (1, 0) => "east",
            (1, 1) => "south-east",
            (0, 1) => "south",
            (-1, 1) => "south-west",
            (-1, 0) => "west",
            (-1, -1) => "north-west",
            _ => "nowhere",
        }
    }

    /// What returns in this way, without an article: `still life`, `period 2 oscillator`, `c/4 diagonal spaceship`.
    pub(super) fn label(self) -> String {
        match self.period {
            _ if self.moves() => format!("{} spaceship", self.velocity()),
            1 => "still life".to_owned(),
            period => format!("period {period} oscillator"),
        }
    }

    /// The motion of two things taken as one, if they have the same velocity and return together within
    /// `longest_period` generations.
    pub(super) fn joined(self, other: Self, longest_period: u64) -> Option<Self> {
        let period = self.period.checked_mul(other.period / self.period.gcd(&other.period))?;
        if period > longest_period {
            return None;
        }
        let joint = self.over(period);
        (joint == other.over(period)).then_some(joint)
    }

    pub(super) fn has_velocity_of(self, other: Self) -> bool {
        let scaled = |cells: i64, period: u64| i128::from(cells) * i128::from(period);
        scaled(self.dx, other.period) == scaled(other.dx, self.period)
            && scaled(self.dy, other.period) == scaled(other.dy, self.period)
    }

    /// The same velocity, stated for a shorter period, if it covers whole cells in that time.
    pub(super) fn within(self, period: u64) -> Option<Self> {
        let part = |cells: i64| (i128::from(cells) * i128::from(period) / i128::from(self.period)) as i64;
        let shorter = Self { period, dx: part(self.dx), dy: part(self.dy) };
        shorter.has_velocity_of(self).then_some(shorter)
    }

    /// The same velocity, stated for a multiple of the period.
    fn over(self, period: u64) -> Self {
        let repeats = (period / self.period) as i64;
        Self { period, dx: self.dx * repeats, dy: self.dy * repeats }
    }
}
