//! The files in `tests/cases` are read by the integration tests; these cover each kind of quirk in general.

mod images;
mod informal;
mod reading;
mod refusals;
mod text;
mod writing;

use super::{Loaded, ReadOptions, read, read_text};
use crate::base::geometry::Point;
use crate::pattern::Cells;
use crate::testing::picture;

fn glider() -> Cells {
    picture(".o. ..o ooo")
}

fn glider_at(x: i64, y: i64) -> Cells {
    glider().moved(&Point::new(x, y))
}

#[track_caller]
fn loaded(text: &str) -> Loaded {
    read_text(text).unwrap_or_else(|error| panic!("{error} in {text:?}"))
}

fn read_in(rule: &str, text: &str) -> crate::base::error::Result<Loaded> {
    read(text.as_bytes(), &ReadOptions { rule: Some(rule), ..ReadOptions::default() })
}
