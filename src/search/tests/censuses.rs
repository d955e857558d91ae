//! The census is that of lifelib, and of `identify`, however it is taken.

use super::*;
use crate::analysis::{IdentifyOptions, Verdict, identify};
use crate::base::geometry::Point;
use crate::base::random::Random;
use crate::engine::{Options, registry};
use crate::format::apgcode;
use crate::pattern::{Blend, Mirror, Pattern};
use crate::search::{SoupSymmetry, run, skim};

/// The census that `identify` gives, if the pattern settles in good time.
fn identified(pattern: &Pattern) -> Option<Counts> {
    let options = Options::default().with_threads(1);
    let settings = IdentifyOptions {
        max_generations: 10_000,
        max_population: 2000,
        engine: registry::find("tiles").unwrap(),
        ..IdentifyOptions::new(&options)
    };
    let identity = identify(pattern, &settings, &Control::default(), &mut |_| {}).unwrap();
    if let Verdict::Dies { .. } = identity.verdict {
        return Some(Counts::new());
    }
    Some(identity.census?.rows.iter().map(|row| (row.apgcode.clone(), row.count() as u64)).collect())
}

/// Of words such as `xs4_33:12`.
fn recorded(census: &str) -> Counts {
    let row = |word: &str| word.split_once(':').map(|(code, count)| (code.to_owned(), count.parse().unwrap()));
    census.split(' ').filter_map(row).collect()
}

#[test]
fn a_seed_gives_the_bits_of_its_hash_in_reading_order() {
    let soup = testing::cell_set(&SoupSymmetry::default().pattern("lifescope_a0").cells);
    let first_rows: Cells = soup.into_iter().filter(|&(_, y)| y < 2).collect();
    testing::assert_same_cells(&first_rows, &testing::picture("o..oo.ooo...o.oo oo.o.ooo..o.o..."), "the first rows");
}

#[test]
fn every_symmetry_gives_the_census_of_lifelib() {
    let mut tested = Vec::new();
    for line in include_str!("../../../tests/soups/symmetries.tsv").lines() {
        let [symmetry, prefix, population, soups, census] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let search = search("B3/S23", symmetry, prefix);
        let first = search.symmetry.pattern(&format!("{prefix}0"));
        assert_eq!(first.population().to_string(), population, "{symmetry}");
        assert_eq!(counts(&haul(&search, 0..soups.parse().unwrap())), recorded(census), "{symmetry}");
        tested.push(search.symmetry);
    }
    assert!(SoupSymmetry::all().all(|symmetry| tested.contains(&symmetry)));
}

#[test]
fn hensel_and_generations_rules_give_the_census_of_lifelib() {
    for line in include_str!("../../../tests/soups/rules.tsv").lines() {
        let [rule, symmetry, first, soups, census] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let [first, soups] = [first, soups].map(|number| number.parse::<u64>().unwrap());
        let found = haul(&search(rule, symmetry, "lifescope_a"), first..first + soups);
        assert_eq!(counts(&found), recorded(census), "{rule}/{symmetry} from soup {first}");
    }
}

#[test]
fn each_soup_leaves_what_identify_says() {
    let mut random = Random::new(17);
    let symmetries: Vec<_> = SoupSymmetry::all().take(16).collect();
    let rules =
        ["B3/S23", "B36/S125", "B3/S2-i34q", "B368/S245", "B2/S34H", "B2-a/S12", "B01245/S0125", "B0123478/S01234678"];
    for rule in rules {
        let mut searcher = searcher(&search(rule, "C1", "unused"));
        let mut compared = 0;
        for _ in 0..6 {
            let symmetry = symmetries[random.below(16) as usize];
            let seed = random.bits().to_string();
            let soup = symmetry.pattern(&seed).with_rule(testing::rule(rule));
            if let Some(expected) = identified(&soup) {
                assert_eq!(
                    census_of_cells(&mut searcher, &soup.cells),
                    (expected, None),
                    "{rule} seed:{symmetry}:{seed}"
                );
                compared += 1;
            }
        }
        assert!(compared >= 3, "too few soups settle in {rule}");
    }
}

/// Soups seldom have ships that meet, graze ash or fly in convoy, and the board has code for each.
#[test]
fn scattered_ships_and_ash_leave_what_identify_says() {
    let life = ["xq4_153", "xq4_153", "xq4_6frc", "xq4_27deee6", "xp2_7", "xs4_33", "xp15_4r4z4r4"];
    let tlife = ["xq5_27", "xq5_27", "xq4_153", "xq4_1ba4", "xs4_33", "xp4_69f"];
    let mut random = Random::new(18);
    for (rule, codes) in [("B3/S23", &life[..]), ("B3/S2-i34q", &tlife[..])] {
        let mut searcher = searcher(&search(rule, "C1", "unused"));
        let mut compared = 0;
        for case in 0..60 {
            let side = [40, 100, 250][case % 3];
            let mut cells = Cells::default();
            for _ in 0..6 {
                let mut object = apgcode::decode(codes[random.below(codes.len() as u64) as usize]).unwrap();
                for _ in 0..random.below(4) {
                    object = object
                        .mirrored([Mirror::LeftRight, Mirror::TopBottom, Mirror::Diagonal][random.below(3) as usize]);
                }
                cells = cells.blended(&object.moved(&Point::new(random.below(side), random.below(side))), Blend::Or);
            }
            let Some(expected) = identified(&Pattern::from(cells.clone()).with_rule(testing::rule(rule))) else {
                continue;
            };
            compared += 1;
            let (mut found, limit) = census_of_cells(&mut searcher, &cells);
            found.retain(|code, _| !code.starts_with("messless"));
            assert_eq!((found, limit), (expected, None), "{rule}, case {case}");
        }
        assert!(compared >= 50, "too few cases settle in {rule}");
    }
}

#[test]
fn ships_that_meet_beyond_the_board_still_collide() {
    let mut searcher = searcher(&search("B3/S23", "C1", "unused"));
    let glider = apgcode::decode("xq4_153").unwrap();
    let mut has_collided = false;
    for lane in 0..4 {
        // Both fly up, or both down, and towards each other.
        let pair = [1, -1].map(|side| {
            let other = glider.mirrored(Mirror::LeftRight).moved(&Point::new(side * (900 + lane), lane % 3));
            glider
                .moved(&Point::new(-side * 900, 0))
                .blended(&other, Blend::Or)
                .moved(&Point::new(0, 500 * (lane % 2 * 2 - 1)))
        });
        for cells in pair {
            let expected = identified(&Pattern::from(cells.clone())).unwrap();
            has_collided |= expected.get("xq4_153") != Some(&2);
            let (mut found, _) = census_of_cells(&mut searcher, &cells);
            found.retain(|code, _| !code.starts_with("messless"));
            assert_eq!(found, expected, "lane {lane}");
        }
    }
    assert!(has_collided);
}

#[test]
fn threads_instruction_sets_and_splitting_change_nothing() {
    for (rule, symmetry, soups) in [("B3/S23", "D4_+2", 40), ("B36/S125", "C1", 40), ("B3/S2-i34q", "C2_1", 12)] {
        let search = search(rule, symmetry, "split");
        let whole = haul(&search, 0..soups);
        for (simd, threads) in Simd::available().zip([3, 1, 2]) {
            let options = Options { simd, threads, ..Options::default() };
            let mut shared = Haul::new(&search);
            run(&search, 0..soups, &mut shared, &options, &Control::default(), &mut |_, _| Ok(())).unwrap();
            assert_eq!(shared, whole, "{rule}, {simd:?}");
        }

        let mut pieces = haul(&search, 9..soups);
        pieces.add(&haul(&search, 0..4)).unwrap();
        let options = Options::default();
        run(&search, 0..soups, &mut pieces, &options, &Control::default(), &mut |_, _| Ok(())).unwrap();
        assert_eq!(pieces, whole, "{rule}");
    }
}

#[test]
fn a_stopped_search_keeps_its_work_and_carries_on() {
    let search = search("B3/S23", "C1", "stop");
    let options = Options::default().with_threads(3);
    let mut partial = Haul::new(&search);
    let control = Control::default();
    let outcome = run(&search, 0..crate::search::MOST_SOUPS, &mut partial, &options, &control, &mut |haul, _| {
        if haul.soups() >= 20 {
            control.stop();
        }
        Ok(())
    });
    assert_eq!(outcome.unwrap_err().kind(), crate::ErrorKind::Interrupted);
    assert!(partial.soups() >= 20);

    let end = partial.ranges().flat_map(|(_, ranges)| ranges).last().unwrap().end + 5;
    run(&search, 0..end, &mut partial, &options, &Control::default(), &mut |_, _| Ok(())).unwrap();
    assert_eq!(partial, haul(&search, 0..end));
}

#[test]
fn skimming_passes_over_a_slow_soup() {
    // Soup 196 has a replicator, which takes seconds to name.
    let search = search("B36/S23", "C1", "lifescope_a");
    let mut skimmed = haul(&search, 0..195);
    let control = Control::default();
    let outcome =
        skim(&search, std::time::Duration::MAX, &mut skimmed, &Options::default(), &control, &mut |haul, _| {
            if haul.ranges().flat_map(|(_, ranges)| ranges).any(|range| range.end > 197) {
                control.stop();
            }
            Ok(())
        });
    assert_eq!(outcome.unwrap_err().kind(), crate::ErrorKind::Interrupted);
    assert_eq!(skimmed.missing(&search.prefix, 196..197).len(), 1);
    assert!(skimmed.soups() > 195 && skimmed.sightings("zz_REPLICATOR").is_none());
}
