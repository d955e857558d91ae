//! Each code that is not an ordinary apgcode, and each limit, from cells that really lead to it.

use base64::Engine;

use super::*;
use crate::base::geometry::Point;
use crate::format::apgcode;
use crate::library;
use crate::pattern::{Blend, Pattern};
use crate::search::Describer;
use crate::search::engines::SoupEngines;
use crate::search::growth::power_code;

const BLOCK_LAYING: &str = "yl144_1_16_afb5f3db909e60548f086e22ee3353ac";
const GLIDER_PRODUCING: &str = "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326";

fn census(rule: &str, cells: &Cells) -> (Counts, Option<SoupLimit>) {
    census_of_cells(&mut searcher(&search(rule, "C1", "unused")), cells)
}

fn only(code: &str, count: u64) -> (Counts, Option<SoupLimit>) {
    (Counts::from([(code.to_owned(), count)]), None)
}

fn built_in(name: &str) -> Cells {
    library::find(name).unwrap().cells
}

/// Wolfram's one-dimensional rule of that number, in each row.
fn in_each_row(number: u8) -> String {
    let mut table = [0u8; 64];
    for cells in 0..512 {
        table[cells / 8] |= (number >> (cells >> 3 & 7) & 1) << (7 - cells % 8);
    }
    format!("MAP{}", base64::engine::general_purpose::STANDARD_NO_PAD.encode(table))
}

fn line(length: i64) -> Cells {
    (0..length).map(|x| (x, 0)).collect()
}

#[test]
fn each_switch_engine_is_counted_and_its_debris_is_not() {
    assert_eq!(counts(&haul(&search("B3/S23", "C1", "lifescope_a"), 8798..8799)), only(GLIDER_PRODUCING, 1).0);
    let engine = built_in("ten-cell-growth");
    let beacon = apgcode::decode("xp2_318c").unwrap().moved(&Point::new(-200, 200));
    let all = engine.blended(&engine.moved(&Point::new(400, -400)), Blend::Or).blended(&beacon, Blend::Or);
    assert_eq!(census("B3/S23", &all), only(BLOCK_LAYING, 2));
}

#[test]
fn other_growth_is_classed_by_its_power() {
    let engines = SoupEngines::new(Simd::best()).unwrap();
    for (rule, cells, code) in [
        ("B3/S23", built_in("b-heptomino"), "PATHOLOGICAL"),
        (&in_each_row(90), line(1), "zz_REPLICATOR"),
        ("B3/S23", built_in("gosper-gun"), "zz_LINEAR"),
        ("B1357/S1357", line(1), "zz_EXPLOSIVE"),
        ("B3/S23", built_in("spacefiller"), "zz_QUADRATIC"),
    ] {
        let mut run = engines.start(&Pattern::from(cells).with_rule(testing::rule(rule)), engines.hashlife).unwrap();
        // The fit expects a pattern of about this age.
        run.advance(4096, &Control::default()).unwrap();
        assert_eq!(power_code(run, &Control::default()).unwrap(), Some(code));
    }
}

#[test]
fn a_soup_that_grows_in_another_way_has_only_that_code() {
    assert_eq!(counts(&haul(&search("B1357/S1357", "C1", "t"), 0..1)), only("zz_EXPLOSIVE", 1).0);
    assert_eq!(counts(&haul(&search("B12345678/S012345678", "C1", "t"), 0..1)), only("zz_QUADRATIC", 1).0);
}

#[test]
fn objects_too_large_to_spell_have_only_their_class() {
    let barge = |length: i64| (0..length).flat_map(|step| [(step + 1, step), (step, step + 1)]).collect::<Cells>();
    assert_eq!(census("B3/S23", &barge(198)), only("ov_s396", 1));
    assert!(census("B3/S23", &barge(197)).0.into_keys().all(|code| code.starts_with("xs394_")));

    // Rule 240 moves every cell to the right.
    assert_eq!(census(&in_each_row(240), &line(1281)), only("ov_q1", 1));
    assert_eq!(census(&in_each_row(240), &line(1280)), only(&format!("xq1_{}", "1".repeat(1280)), 1));

    // A barber pole.
    let mut pole = vec![(0, 0), (1, 0), (0, 1), (204, 203), (203, 204), (204, 204)];
    pole.extend((1..=101).flat_map(|step| [(2 * step, 2 * step - 1), (2 * step, 2 * step + 1)]));
    assert_eq!(census("B3/S23", &pole.into_iter().collect()), only("ov_p2", 1));
}

#[test]
fn life_has_records_of_whole_soups() {
    assert_eq!(census("B3/S23", &built_in("lidka")).0["methuselah_29k"], 1);

    let blocks =
        |count: i64| (0..4 * count).map(|cell| (cell / 4 % 30 * 5 + cell % 2, cell / 120 * 5 + cell / 2 % 2)).collect();
    assert_eq!(census("B3/S23", &blocks(749)), only("xs4_33", 749));
    assert_eq!(census("B3/S23", &blocks(774)).0["megasized_30h"], 1);
    assert_eq!(census("B36/S23", &blocks(774)), only("xs4_33", 774));

    // The glider takes four generations for each cell of the way, and then both vanish.
    let glider_and_block = |distance: i64| {
        let block = testing::picture("oo oo").moved(&Point::new(distance, distance));
        testing::picture(".o. ..o ooo").blended(&block, Blend::Or)
    };
    assert_eq!(census("B3/S23", &glider_and_block(165)), only("messless_6h", 1));
    assert_eq!(census("B3/S23", &glider_and_block(115)), (Counts::new(), None));
}

#[test]
fn a_soup_that_explodes_is_listed_by_seed() {
    let exploded = haul(&search("B2/S", "C1", "t"), 4..6);
    let (limit, soups) = exploded.unfinished().next().unwrap();
    assert_eq!((limit, soups.count, soups.samples[1].to_string()), (SoupLimit::Population, 2, "t5".to_owned()));
    assert_eq!((exploded.soups(), exploded.objects()), (2, 0));
}

#[test]
fn a_soup_that_never_settles_is_listed_by_seed() {
    let boiling = haul(&search("B45678/S2345", "C1", "t"), 0..1);
    let (limit, soups) = boiling.unfinished().next().unwrap();
    assert_eq!((limit, soups.samples[0].to_string()), (SoupLimit::Generations, "t0".to_owned()));
    assert_eq!(counts(&boiling), only("PATHOLOGICAL", 1).0);
}

#[test]
fn every_code_has_a_description() {
    let describer = Describer::new(&testing::rule("B3/S23")).unwrap();
    for (code, label, has_cells) in [
        ("xq4_153", "glider", true),
        ("xs20_3lkkl3z32w23", "20-cell still life", true),
        ("ov_p1200", "period 1,200 oscillator", false),
        ("ov_q4", "period 4 spaceship", false),
        (BLOCK_LAYING, "block-laying switch engine", false),
        ("yl30_1_5_0", "linear growth of period 30", false),
        ("methuselah_29k", "soup that lasts 29,000 generations", false),
        ("xq0_y", "unknown", false),
    ] {
        let description = describer.describe(code);
        assert_eq!((description.label.as_str(), description.pattern.is_some()), (label, has_cells));
    }
}
