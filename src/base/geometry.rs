//! Positions and rectangles on the plane. x grows to the right and y downward.

use std::ops::{Add, Neg, Sub};

use num_bigint::{BigInt, Sign};

/// A cell's position, or an offset between two.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Point {
    pub x: BigInt,
    pub y: BigInt,
}

impl Point {
    pub(crate) fn new(x: impl Into<BigInt>, y: impl Into<BigInt>) -> Self {
        Self { x: x.into(), y: y.into() }
    }
}

impl Add for &Point {
    type Output = Point;
    fn add(self, other: Self) -> Point {
        Point::new(&self.x + &other.x, &self.y + &other.y)
    }
}

impl Sub for &Point {
    type Output = Point;
    fn sub(self, other: Self) -> Point {
        Point::new(&self.x - &other.x, &self.y - &other.y)
    }
}

impl Neg for &Point {
    type Output = Point;
    fn neg(self) -> Point {
        Point::new(-&self.x, -&self.y)
    }
}

/// A rectangle of cells, of any size. x grows to the right and y downward.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Rect {
    /// The first column.
    pub left: BigInt,
    /// The first row.
    pub top: BigInt,
    /// The number of columns.
    pub width: BigInt,
    /// The number of rows.
    pub height: BigInt,
}

impl Rect {
    /// It holds no cells unless both its width and its height are positive.
    pub fn new(
        left: impl Into<BigInt>,
        top: impl Into<BigInt>,
        width: impl Into<BigInt>,
        height: impl Into<BigInt>,
    ) -> Self {
        Self { left: left.into(), top: top.into(), width: width.into(), height: height.into() }
    }

    pub(crate) fn top_left(&self) -> Point {
        Point::new(self.left.clone(), self.top.clone())
    }

    /// The first column past the rectangle.
    pub(crate) fn right(&self) -> BigInt {
        &self.left + &self.width
    }

    /// The first row past the rectangle.
    pub(crate) fn bottom(&self) -> BigInt {
        &self.top + &self.height
    }

    pub(crate) fn moved(&self, offset: &Point) -> Self {
        Self::new(&self.left + &offset.x, &self.top + &offset.y, self.width.clone(), self.height.clone())
    }

    pub(crate) fn encloses(&self, other: &Self) -> bool {
        self.left <= other.left
            && self.top <= other.top
            && other.right() <= self.right()
            && other.bottom() <= self.bottom()
    }

    pub(crate) fn contains(&self, cell: &Point) -> bool {
        self.left <= cell.x && cell.x < self.right() && self.top <= cell.y && cell.y < self.bottom()
    }

    /// The smallest rectangle around both.
    pub(crate) fn union(&self, other: &Self) -> Self {
        let left = (&self.left).min(&other.left);
        let top = (&self.top).min(&other.top);
        let right = self.right().max(other.right());
        let bottom = self.bottom().max(other.bottom());
        Self::new(left.clone(), top.clone(), right - left, bottom - top)
    }

    /// The smallest rectangle around these, if there are any.
    #[cfg(feature = "graphics")]
    pub(crate) fn around<'a>(rects: impl IntoIterator<Item = &'a Self>) -> Option<Self> {
        let mut rects = rects.into_iter();
        let first = rects.next()?.clone();
        Some(rects.fold(first, |around, rect| around.union(rect)))
    }

    /// The part of the rectangle that is within machine range.
    pub(crate) fn clamped(&self) -> Area {
        Area {
            left: clamp_coordinate(&self.left),
            top: clamp_coordinate(&self.top),
            right: clamp_coordinate(&self.right()),
            bottom: clamp_coordinate(&self.bottom()),
        }
    }
}

/// Machine coordinates stay within this distance of the origin, so their sums and differences never overflow.
pub(crate) const MACHINE_REACH: i64 = 1 << 61;

pub(crate) fn clamp_coordinate(value: &BigInt) -> i64 {
    match i64::try_from(value) {
        Ok(value) => value.clamp(-MACHINE_REACH, MACHINE_REACH),
        Err(_) if value.sign() == Sign::Minus => -MACHINE_REACH,
        Err(_) => MACHINE_REACH,
    }
}

/// A rectangle in machine integers, for hot loops. `right` and `bottom` are just outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Area {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Area {
    pub(crate) const fn new(left: i64, top: i64, width: i64, height: i64) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub(crate) fn width(self) -> i64 {
        self.right - self.left
    }

    pub(crate) fn height(self) -> i64 {
        self.bottom - self.top
    }

    pub(crate) fn contains(self, x: i64, y: i64) -> bool {
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&y)
    }

    /// The cells in both, if there are any.
    pub(crate) fn intersection(self, other: Self) -> Option<Self> {
        let left = self.left.max(other.left);
        let top = self.top.max(other.top);
        let right = self.right.min(other.right);
        let bottom = self.bottom.min(other.bottom);
        (left < right && top < bottom).then_some(Self { left, top, right, bottom })
    }

    /// The smallest area around both.
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// The area with `margin` more cells on every side.
    pub(crate) fn grown(self, margin: i64) -> Self {
        Self::new(self.left - margin, self.top - margin, self.width() + 2 * margin, self.height() + 2 * margin)
    }
}

impl From<Area> for Rect {
    fn from(area: Area) -> Self {
        Self::new(area.left, area.top, area.width(), area.height())
    }
}
