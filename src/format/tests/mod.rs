//! The files in `tests/cases` are read by the integration tests; these cover each kind of quirk in general.

mod bundles;
mod embedded;
mod images;
mod informal;
mod mutations;
mod reading;
mod refusals;
mod states;
mod text;
mod writing;

use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

use super::{Loaded, ReadOptions, read, read_text};
use crate::base::geometry::Point;
use crate::pattern::Cells;
use crate::testing::picture;

/// A rule file of three states, in which everything moves east.
pub(crate) const DRIFT: &str = include_str!("../../../tests/rules/Drift.rule");

/// A zip archive of files, given by their names and texts.
pub(crate) fn zip_of(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        let method = if text.is_empty() { zip::CompressionMethod::Stored } else { zip::CompressionMethod::Deflated };
        archive.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn at(rows: &str, x: i64, y: i64) -> Cells {
    picture(rows).moved(&Point::new(x, y))
}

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

/// As the commands read unless they are told to keep states.
#[track_caller]
fn reduced(text: &str) -> Loaded {
    crate::Pattern::read(text.as_bytes()).unwrap_or_else(|error| panic!("{error} in {text:?}"))
}
