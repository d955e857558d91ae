use super::*;
use crate::analysis::tests::{GLIDER, builtin, identify_within, scene};
use crate::api::identity_json;
use crate::base::random::Random;
use crate::engine::Options;
use crate::pattern::Mirror;
use crate::testing::{picture, reference, soup};

const LIMIT: u64 = 3000;

/// Holds the quick way to the general one, and returns for how many of the patterns it had an answer.
fn check(patterns: impl IntoIterator<Item = Pattern>, limit: u64) -> usize {
    let settings =
        IdentifyOptions { max_generations: limit, ..IdentifyOptions::new(&Options::default().with_threads(1)) };
    let mut identifier = QuickIdentifier::default();
    let mut answered = 0;
    for pattern in patterns {
        let Some(quick) = identifier.try_quickly(&pattern, &settings, &Control::default()).unwrap() else { continue };
        let general = identify_within(&pattern, limit);
        let text = pattern.to_text(crate::format::Format::Rle).unwrap();
        assert_eq!(identity_json(&quick, &pattern.rule), identity_json(&general, &pattern.rule), "{text}");
        assert_eq!(quick.summary(), general.summary(), "{text}");
        answered += 1;
    }
    answered
}

fn collisions(count: usize) -> impl Iterator<Item = Pattern> {
    let mut random = Random::new(1);
    (0..count).map(move |_| {
        let mut glider = |mirrors: &[Mirror], x: i64, y: i64| {
            let cells = reference(&picture(GLIDER).into(), random.below(4)).cells;
            let turned = mirrors.iter().fold(cells, |cells, &mirror| cells.mirrored(mirror));
            (turned, x + random.below(6) as i64, y + random.below(6) as i64)
        };
        let both = [Mirror::LeftRight, Mirror::TopBottom];
        scene(&[glider(&[], 0, 0), glider(&both[..1], 14, 0), glider(&both, 14, 14)])
    })
}

#[test]
fn collisions_and_their_later_generations_are_identified_as_by_the_general_search() {
    let with_later = collisions(60).flat_map(|pattern| [reference(&pattern, 101), pattern]);
    assert!(check(with_later, LIMIT) >= 115);
}

#[test]
fn small_soups_in_other_rules_are_identified_as_by_the_general_search() {
    for rule in ["B3/S23", "B36/S125", "B3/S2-i34q", "B2/S34H", "B35/S236", "23/3/3", "345/3/4"] {
        // In some of these rules most soups explode, and are left to the general search.
        let answered = check((0..20).map(|seed| soup(5, 5, rule, seed)), LIMIT);
        assert!(answered >= 5, "{rule}: {answered}");
    }
}

#[test]
fn oscillators_and_ships_are_identified_as_by_the_general_search() {
    let names = ["block", "pulsar", "pentadecathlon", "glider", "lwss", "copperhead", "diehard"];
    let phases = names.into_iter().flat_map(|name| (0..4).map(move |phase| reference(&builtin(name), phase)));
    assert!(check(phases, LIMIT) >= 24);
}

#[test]
fn blinkers_that_meet_only_in_their_other_phase_are_not_taken_for_ash() {
    let blinker = picture("o o o");
    let pairs = (3..6).flat_map(|x| (0..4).map(move |y| (x, y)));
    assert_eq!(check(pairs.map(|(x, y)| scene(&[(blinker.clone(), 0, 0), (blinker.clone(), x, y)])), LIMIT), 12);
}

#[test]
fn the_limit_is_exact() {
    for limit in [129, 130] {
        assert_eq!(check([builtin("diehard")], limit), 1);
    }
}
