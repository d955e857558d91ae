//! Catagolue's names for objects, such as `xq4_153`, whose second part is the cells in extended Wechsler format.
//!
//! The cells are cut into strips five rows high, and each column of a strip is a digit in base 32. `w`, `x` and `y`
//! stand for runs of empty columns, and `z` starts the next strip.

use super::lines::Line;
use super::notes::Notes;
use super::read::Parser;
use super::rows::Rows;
use crate::base::error::{Error, Result};
use crate::base::text::{excerpt, strip_prefix_ignoring_case};
use crate::pattern::Cells;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP_ROWS: i64 = 5;
/// The empty columns that `y0` and `yz` stand for.
const GAPS: std::ops::RangeInclusive<i64> = 4..=39;

/// Whether `text` starts like an apgcode, even one of the kinds that hold no cells.
pub(crate) fn is_apgcode(text: &str) -> bool {
    let is_numbered = |kind: &str| {
        let (letters, number) = kind.split_at_checked(2).unwrap_or_default();
        let is_known = ["xs", "xp", "xq", "yl"].iter().any(|known| letters.eq_ignore_ascii_case(known));
        is_known && !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())
    };
    text == "PATHOLOGICAL"
        || text.split_once('_').is_some_and(|(kind, _)| matches!(kind, "zz" | "ov") || is_numbered(kind))
}

/// The cells of an apgcode, with the first column of the first strip at the origin.
pub(crate) fn decode(code: &str) -> Result<Cells> {
    let code = code.to_ascii_lowercase();
    let invalid = |cause: &str| Error::invalid(format!("invalid apgcode '{}': {cause}", excerpt(&code)));
    let Some((_, digits)) = code.split_once('_').filter(|_| code.starts_with('x')) else {
        let kind = code.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        return Err(Error::unsupported(format!("this kind of apgcode ({kind}) does not encode cells")));
    };
    if digits.contains('_') {
        return Err(Error::unsupported("this apgcode has several layers, so it is of a multi-state object"));
    }
    if digits.is_empty() {
        return Err(invalid("there are no cells after the '_'"));
    }
    let mut strips = vec![Vec::new()];
    let mut symbols = digits.chars().map(|c| c.to_digit(36).ok_or_else(|| invalid(&format!("unexpected {c:?}"))));
    let mut gap = 0;
    while let Some(symbol) = symbols.next().transpose()? {
        match symbol {
            0 => gap += 1,
            32 | 33 => gap += u64::from(symbol - 30),
            34 => gap += 4 + u64::from(symbols.next().ok_or_else(|| invalid("it ends after a 'y'"))??),
            35 => {
                strips.push(Vec::new());
                gap = 0;
            }
            column => strips.last_mut().into_iter().for_each(|strip| strip.push((std::mem::take(&mut gap), column))),
        }
    }
    let mut rows = Rows::default();
    for (strip, row) in strips.iter().flat_map(|strip| (0..STRIP_ROWS).map(move |row| (strip, row))) {
        for &(gap, column) in strip {
            rows.run(gap, false)?;
            rows.run(1, column >> row & 1 == 1)?;
        }
        rows.down(1)?;
    }
    Ok(rows.finish()?.into())
}

/// The part of an apgcode after the `_`, for distinct cells in the orientation given and wherever they lie.
pub(crate) fn wechsler(cells: &[(i64, i64)]) -> String {
    let Some((left, top)) = cells.iter().copied().reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))) else {
        return "0".into();
    };
    let mut bits: Vec<_> =
        cells.iter().map(|&(x, y)| ((y - top) / STRIP_ROWS, x - left, 1 << ((y - top) % STRIP_ROWS))).collect();
    bits.sort_unstable();
    let mut code = String::new();
    let (mut present_strip, mut next_x) = (0, 0);
    for column in bits.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (strip, x, _) = column[0];
        let mut gap = if strip == present_strip { x - next_x } else { x };
        code.extend((present_strip..strip).map(|_| 'z'));
        while gap >= *GAPS.start() {
            let part = gap.min(*GAPS.end());
            code.extend(['y', DIGITS[(part - GAPS.start()) as usize].into()]);
            gap -= part;
        }
        code += ["", "0", "w", "x"][gap as usize];
        code.push(DIGITS[column.iter().fold(0, |digit, &(.., bit)| digit | bit)].into());
        (present_strip, next_x) = (strip, x + 1);
    }
    code
}

#[derive(Default)]
pub(super) struct Reader(Option<Cells>);

impl Parser for Reader {
    fn line(&mut self, line: Line<'_>, notes: &mut Notes) -> Result<()> {
        match line.text {
            "" => Ok(()),
            text if text.starts_with('#') => notes.tagged(line),
            _ if self.0.is_some() => Err(line.invalid("there is more after the apgcode")),
            code => {
                let cells = decode(code).map_err(|error| line.blame(error))?;
                let population = cells.population().to_string();
                let claimed = strip_prefix_ignoring_case(code, "xs").and_then(|rest| rest.split('_').next());
                if let Some(claimed) = claimed.filter(|&claimed| claimed != population) {
                    notes.warn(format!("the apgcode claims {} cells but holds {population}", excerpt(claimed)));
                }
                notes.name(code);
                self.0 = Some(cells);
                Ok(())
            }
        }
    }

    fn finish(self: Box<Self>, _notes: &mut Notes) -> Result<Cells> {
        Ok(self.0.unwrap_or_default())
    }
}
