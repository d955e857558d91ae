//! The neighbourhoods of range rules.

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum RangeShape {
    Moore,
    VonNeumann,
    /// Nearer than the range and a half.
    Circular,
    /// No further than the range.
    Euclidean,
    Hexagonal,
    Cross,
    Saltire,
    Star,
    Hash,
    Checkerboard,
    AlignedCheckerboard,
    Asterisk,
    Tripod,
    Triangular,
    Gaussian,
    /// The weight of each cell of the square, in reading order.
    Listed(Vec<i8>),
}

impl RangeShape {
    /// The shape that a capital letter or a symbol stands for after `N`.
    pub(crate) fn named(letter: char) -> Option<Self> {
        Some(match letter {
            'M' => Self::Moore,
            'N' => Self::VonNeumann,
            'C' => Self::Circular,
            '2' => Self::Euclidean,
            'H' => Self::Hexagonal,
            '+' => Self::Cross,
            'X' => Self::Saltire,
            '*' => Self::Star,
            '#' => Self::Hash,
            'B' => Self::Checkerboard,
            'D' => Self::AlignedCheckerboard,
            'A' => Self::Asterisk,
            '3' => Self::Tripod,
            'L' => Self::Triangular,
            'G' => Self::Gaussian,
            _ => return None,
        })
    }

    pub(crate) fn largest_range(&self) -> u32 {
        match self {
            Self::Gaussian => 50,
            Self::Triangular => 250,
            _ => 500,
        }
    }

    pub(super) fn reach(&self, range: u32) -> u32 {
        if *self == Self::Triangular { 2 * range } else { range }
    }

    /// The weight of the cell that lies `x` to the right and `y` below. Only `Gaussian` and `Listed` weigh the centre.
    pub(super) fn weight(&self, range: u32, x: i32, y: i32) -> i32 {
        let r = range as i32;
        if x.unsigned_abs() > self.reach(range) || y.abs() > r {
            return 0;
        }
        let is_on_axis = x == 0 || y == 0;
        let is_on_diagonal = x.abs() == y.abs();
        let is_inside = match self {
            Self::Gaussian => return (r + 1 - x.abs()) * (r + 1 - y.abs()),
            Self::Listed(weights) => return weights[((y + r) * (2 * r + 1) + x + r) as usize].into(),
            Self::Moore => true,
            Self::VonNeumann => x.abs() + y.abs() <= r,
            Self::Circular => x * x + y * y <= r * r + r,
            Self::Euclidean => x * x + y * y <= r * r,
            Self::Hexagonal => (x - y).abs() <= r,
            Self::Cross => is_on_axis,
            Self::Saltire => is_on_diagonal,
            Self::Star => is_on_axis || is_on_diagonal,
            Self::Hash => x.abs() == 1 || y.abs() == 1,
            Self::Checkerboard => (x + y) % 2 != 0,
            Self::AlignedCheckerboard => (x + y) % 2 == 0,
            Self::Asterisk => is_on_axis || x == y,
            Self::Tripod => (x == 0 && y < 0) || (y == 0 && x < 0) || (x == y && x > 0),
            Self::Triangular if y >= 0 => x.abs() <= 2 * r - y,
            Self::Triangular => x.abs() <= 2 * r + 1 + y,
        };
        (is_inside && (x, y) != (0, 0)).into()
    }

    /// The sum of the negative weights, and that of the positive ones.
    pub(super) fn total_weights(&self, range: u32) -> (i64, i64) {
        let reach = self.reach(range) as i32;
        let (mut negative, mut positive) = (0, 0);
        for y in -reach..=reach {
            for x in -reach..=reach {
                let weight = i64::from(self.weight(range, x, y));
                negative += weight.min(0);
                positive += weight.max(0);
            }
        }
        (negative, positive)
    }
}
