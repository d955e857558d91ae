//! Drawing and filling with a symmetry.

use num_bigint::BigInt;
use num_integer::Integer;

use crate::base::geometry::{Point, Rect};
use crate::pattern::{Blend, Cells, Mirror, Tree};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(not(feature = "graphics"), allow(dead_code))]
pub(crate) enum SymmetryKind {
    #[default]
    None,
    LeftRight,
    TopBottom,
    Diagonal,
    HalfTurn,
    QuarterTurn,
    BothMirrors,
    /// All eight of a square's.
    Full,
}

impl SymmetryKind {
    /// Whether it turns rows into columns.
    fn transposes(self) -> bool {
        matches!(self, Self::Diagonal | Self::QuarterTurn | Self::Full)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Symmetry {
    pub kind: SymmetryKind,
    /// The sum of any cell and the one opposite it. Where a coordinate is odd, the centre lies between cells.
    pub doubled_centre: Point,
}

impl Symmetry {
    /// About the middle of a rectangle or, if the kind needs one, of the largest square in it.
    pub(crate) fn about(rect: &Rect, kind: SymmetryKind) -> Self {
        let Rect { left, top, width, height } = symmetric_part(rect, kind);
        Self { kind, doubled_centre: Point::new(left * 2 + width - 1, top * 2 + height - 1) }
    }

    /// The cells together with all their images.
    pub(crate) fn completed(&self, cells: &Cells) -> Cells {
        let Point { x, y } = &self.doubled_centre;
        let across = |cells: &Cells| cells.mirrored(Mirror::LeftRight).moved(&Point::new(x + 1, 0));
        let down = |cells: &Cells| cells.mirrored(Mirror::TopBottom).moved(&Point::new(0, y + 1));
        let diagonal = |cells: &Cells| cells.mirrored(Mirror::Diagonal).moved(&Point::new((x - y) / 2, (y - x) / 2));
        let half_turn = |cells: &Cells| across(&down(cells));
        let quarter_turn = |cells: &Cells| across(&diagonal(cells));
        let generators: &[&dyn Fn(&Cells) -> Cells] = match self.kind {
            SymmetryKind::None => &[],
            SymmetryKind::LeftRight => &[&across],
            SymmetryKind::TopBottom => &[&down],
            SymmetryKind::Diagonal => &[&diagonal],
            SymmetryKind::HalfTurn => &[&half_turn],
            SymmetryKind::QuarterTurn => &[&quarter_turn, &half_turn],
            SymmetryKind::BothMirrors => &[&across, &down],
            SymmetryKind::Full => &[&diagonal, &across, &down],
        };
        let mut all = cells.clone();
        for image in generators {
            all = all.blended(&image(&all), Blend::Or);
        }
        all
    }
}

/// A soup that fills `rect`, made symmetric at the same density.
pub(super) fn symmetrized(soup: Cells, rect: &Rect, kind: SymmetryKind) -> Cells {
    if kind == SymmetryKind::None {
        return soup;
    }
    let part = symmetric_part(rect, kind);
    let domain = fundamental_domain(&part.width, &part.height, kind).moved(&part.top_left());
    Symmetry::about(rect, kind).completed(&soup.blended(&domain, Blend::And))
}

fn symmetric_part(rect: &Rect, kind: SymmetryKind) -> Rect {
    if !kind.transposes() {
        return rect.clone();
    }
    let side = (&rect.width).min(&rect.height);
    Rect::new(&rect.left + (&rect.width - side) / 2, &rect.top + (&rect.height - side) / 2, side.clone(), side.clone())
}

/// One cell from each set of images, in a rectangle of that size at the origin.
fn fundamental_domain(width: &BigInt, height: &BigInt, kind: SymmetryKind) -> Cells {
    let block = |width: &BigInt, height: &BigInt| filled(&Rect::new(0, 0, width.clone(), height.clone()));
    // These halves take in any middle column or row.
    let left = (width + 1u8) / 2u8;
    let top = (height + 1u8) / 2u8;
    let above_middle = height / 2u8;
    match kind {
        SymmetryKind::None => block(width, height),
        SymmetryKind::LeftRight => block(&left, height),
        SymmetryKind::TopBottom => block(width, &top),
        SymmetryKind::BothMirrors => block(&left, &top),
        SymmetryKind::Diagonal => triangle(width),
        SymmetryKind::Full => triangle(&left),
        SymmetryKind::HalfTurn => block(width, &above_middle).blended(&block(&left, &top), Blend::Or),
        SymmetryKind::QuarterTurn if width.is_even() => block(&left, &top),
        SymmetryKind::QuarterTurn => {
            let centre = filled(&Rect::new(above_middle.clone(), above_middle.clone(), 1, 1));
            block(&left, &above_middle).blended(&centre, Blend::Or)
        }
    }
}

/// The cells of a square at the origin that are on or below its diagonal.
fn triangle(side: &BigInt) -> Cells {
    let mut cells = filled(&Rect::new(0, 0, 1, 1));
    let mut size = BigInt::from(1);
    while size < *side {
        let square = filled(&Rect::new(0, size.clone(), size.clone(), size.clone()));
        let tip = cells.moved(&Point::new(size.clone(), size.clone()));
        cells = cells.blended(&tip, Blend::Or).blended(&square, Blend::Or);
        size *= 2;
    }
    cells.inside(&Rect::new(0, 0, side.clone(), side.clone()))
}

fn filled(rect: &Rect) -> Cells {
    if rect.height == BigInt::ZERO { Cells::default() } else { Tree::filled(rect).into() }
}
