//! Making patterns from cells and from each other, and getting their cells back.

use num_bigint::{BigInt, BigUint, Sign};

use crate::base::error::{Error, Result};
use crate::base::geometry::{Point, Rect};
use crate::base::limits;
use crate::pattern::{self, Blend, Cells, Metadata, Mirror, OrderedCells, Pattern};
use crate::platform::control::Control;
use crate::rule::Rule;

impl Pattern {
    /// From `(x, y, state)`, in any order. The last state given for a cell counts.
    ///
    /// # Errors
    /// If the rule lacks a state, a position is beyond 2^2000, or the cells do not fit in memory.
    pub fn from_cells<C: Into<BigInt>>(
        cells: impl IntoIterator<Item = (C, C, u8)>,
        rule: &Rule,
    ) -> Result<Self, Error> {
        let mut refusal = Ok(());
        let placed = cells.into_iter().map(|(x, y, state)| (x.into(), y.into(), state));
        let cells = pattern::from_cell_list(placed.take_while(|(x, y, state)| {
            refusal = check_position(x, y).and_then(|()| check_state(*state, rule));
            refusal.is_ok()
        }))?;
        refusal?;
        Ok(in_rule(cells, rule))
    }

    /// From rows of `width` states, with the first cell at the origin.
    ///
    /// # Errors
    /// If the rule lacks a state, or the last row is not whole.
    pub fn from_array(states: &[u8], width: usize, rule: &Rule) -> Result<Self, Error> {
        if !states.len().is_multiple_of(width) {
            return Err(Error::invalid(format!("{} cells do not make rows of {width}", states.len())));
        }
        check_state(states.iter().copied().max().unwrap_or(0), rule)?;
        Ok(in_rule(pattern::from_array(states, width.max(1)).into(), rule))
    }

    /// The cells in any state but 0, as `(x, y, state)`, in reading order.
    ///
    /// # Errors
    /// If a list of them would not fit in memory.
    pub fn cells(&self) -> Result<impl ExactSizeIterator<Item = (BigInt, BigInt, u8)> + use<>, Error> {
        Ok(OrderedCells::of(&self.cells)?.into_cells())
    }

    /// The states in `rect`, in rows from the top.
    ///
    /// # Errors
    /// If a side is negative, or the array would not fit in memory. Nothing has then been allocated.
    pub fn to_array(&self, rect: &Rect) -> Result<Vec<u8>, Error> {
        if rect.width.sign() == Sign::Minus || rect.height.sign() == Sign::Minus {
            return Err(Error::invalid("an array's width and height cannot be negative"));
        }
        check_position(&rect.left, &rect.top)?;
        pattern::to_array(&self.cells, rect)
    }

    /// The same cells, taken to be another generation.
    ///
    /// # Errors
    /// If that is past 2^1024.
    pub fn with_generation(self, generation: impl Into<BigUint>) -> Result<Self, Error> {
        let generation = generation.into();
        limits::check_generation(&generation)?;
        Ok(Self { generation, ..self })
    }

    /// Moved `dx` cells to the right and `dy` down.
    ///
    /// # Errors
    /// If that takes it beyond 2^2000.
    pub fn shifted(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Result<Self, Error> {
        let cells = self.cells.moved(&Point::new(dx, dy));
        check_position(&cells.anchor.x, &cells.anchor.y)?;
        Ok(Self { cells, ..self.clone() })
    }

    /// Turned or flipped about the cell at the origin: `[[a, b], [c, d]]` takes `(x, y)` to `(ax + by, cx + dy)`.
    /// States stay as they are, even in a rule where they stand for directions.
    ///
    /// # Errors
    /// If the matrix is not one of the eight symmetries of a square.
    pub fn transformed(&self, matrix: [[i8; 2]; 2]) -> Result<Self, Error> {
        let (mut cells, across, down) = match matrix {
            [[across @ (-1 | 1), 0], [0, down @ (-1 | 1)]] => (self.cells.clone(), across, down),
            [[0, across @ (-1 | 1)], [down @ (-1 | 1), 0]] => (self.cells.mirrored(Mirror::Diagonal), across, down),
            _ => return Err(Error::invalid(format!("{matrix:?} is neither a turn nor a flip"))),
        };
        // A mirror stands between two cells, and the step after it brings the origin back.
        if across < 0 {
            cells = cells.mirrored(Mirror::LeftRight).moved(&Point::new(1, 0));
        }
        if down < 0 {
            cells = cells.mirrored(Mirror::TopBottom).moved(&Point::new(0, 1));
        }
        Ok(Self { cells, ..self.clone() })
    }

    /// The cells in `rect`, where they are.
    #[must_use]
    pub fn cropped(&self, rect: &Rect) -> Self {
        let Some(bounds) = self.bounds() else { return self.with_cells(Cells::default()) };
        // Cut down to the bounds, a rectangle of any size needs no deeper a tree than the cells do.
        let left = (&rect.left).max(&bounds.left);
        let top = (&rect.top).max(&bounds.top);
        let width = rect.right().min(bounds.right()) - left;
        let height = rect.bottom().min(bounds.bottom()) - top;
        if width.sign() != Sign::Plus || height.sign() != Sign::Plus {
            return self.with_cells(Cells::default());
        }
        self.with_cells(self.cells.inside(&Rect::new(left.clone(), top.clone(), width, height)))
    }

    /// The cells of both, combined. The result has this pattern's generation, and no name.
    ///
    /// # Errors
    /// If their rules differ, or the background flashes and only one is an odd generation.
    pub fn blended(&self, other: &Self, blend: Blend) -> Result<Self, Error> {
        check_comparable(self, other)?;
        Ok(self.with_cells(self.cells.blended(&other.cells, blend)))
    }

    /// The parts in which cells are linked by steps of at most `distance` across and down, in the reading order of
    /// their first cells. With 1, those are the cells that touch. A bounded grid's joined edges link nothing.
    ///
    /// # Errors
    /// If `distance` is over 500, a list of the cells would not fit in memory, or `control` stops it.
    pub fn components(&self, distance: u32, control: &Control) -> Result<Vec<Self>, Error> {
        let parts = pattern::components(&self.cells, distance, control)?;
        Ok(parts.into_iter().map(|part| self.with_cells(part)).collect())
    }

    /// Each `(dx, dy)`, in reading order, by which `part` can be shifted onto the same states in this pattern, with no
    /// other cell within `margin` of its own.
    ///
    /// # Errors
    /// As for [`Self::components`] and [`Self::blended`], or if `part` is empty or over 2^20 cells across.
    pub fn find(&self, part: &Self, margin: u32, control: &Control) -> Result<Vec<(BigInt, BigInt)>, Error> {
        check_comparable(self, part)?;
        let offsets = pattern::find(&self.cells, &part.cells, margin, control)?;
        Ok(offsets.into_iter().map(|Point { x, y }| (x, y)).collect())
    }
}

fn in_rule(cells: Cells, rule: &Rule) -> Pattern {
    Pattern { cells, rule: rule.clone(), generation: BigUint::ZERO, metadata: Metadata::default() }
}

fn check_state(state: u8, rule: &Rule) -> Result<()> {
    if u16::from(state) >= rule.states() {
        return Err(Error::invalid(format!("{rule} has no state {state}: its highest is {}", rule.states() - 1)));
    }
    Ok(())
}

fn check_position(x: &BigInt, y: &BigInt) -> Result<()> {
    if x.bits().max(y.bits()) > limits::POSITION_LOG2.into() {
        return Err(Error::limit(format!("positions must be within 2^{} of the origin", limits::POSITION_LOG2)));
    }
    Ok(())
}

fn check_comparable(first: &Pattern, second: &Pattern) -> Result<()> {
    if first.rule != second.rule {
        return Err(Error::invalid(format!("the patterns are in different rules: {} and {}", first.rule, second.rule)));
    }
    if first.is_in_odd_phase() != second.is_in_odd_phase() {
        let rule = &first.rule;
        return Err(Error::invalid(format!(
            "the background of {rule} flashes, so odd and even generations do not mix"
        )));
    }
    Ok(())
}
