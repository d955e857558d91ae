mod censuses;
mod hauls;
mod special_codes;

use std::collections::BTreeMap;
use std::ops::Range;

use super::hard_soup::SoupLimit;
use super::searcher::Searcher;
use super::soup::SoupRow;
use super::{Haul, Search};
use crate::kernel::Simd;
use crate::pattern::Cells;
use crate::platform::control::Control;
use crate::testing;

type Counts = BTreeMap<String, u64>;

fn search(rule: &str, symmetry: &str, prefix: &str) -> Search {
    Search::new(&testing::rule(rule), symmetry.parse().unwrap(), prefix).unwrap()
}

fn searcher(search: &Search) -> Searcher {
    Searcher::new(search, Simd::best()).unwrap()
}

fn haul(search: &Search, soups: Range<u64>) -> Haul {
    searcher(search).census(soups, &Control::default()).unwrap()
}

fn counts(haul: &Haul) -> Counts {
    haul.rows().into_iter().map(|(code, sightings)| (code.to_owned(), sightings.count)).collect()
}

/// What a search makes of any cells, as if they were a soup.
fn census_of_cells(searcher: &mut Searcher, cells: &Cells) -> (Counts, Option<SoupLimit>) {
    let rows: Vec<_> = testing::cell_set(cells).into_iter().map(|(x, y)| SoupRow { x, y, cells: 1 }).collect();
    let limit = searcher.run_soup(&rows, &Control::default()).unwrap();
    let mut counts = Counts::new();
    for code in searcher.found() {
        *counts.entry(code.to_owned()).or_default() += 1;
    }
    (counts, limit)
}
