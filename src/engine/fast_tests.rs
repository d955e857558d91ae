//! What the tests of the bit-parallel engines share, and those that all of them must pass.

use super::{Figure, Options, Universe};
use crate::base::random::Random;
use crate::kernel::Simd;
use crate::pattern::Pattern;
use crate::testing::{assert_same_cells, reference, soup};

pub(super) fn start(pattern: &Pattern, engine: &str, options: &Options) -> Universe {
    Universe::with_engine(pattern, engine, options).unwrap()
}

/// A figure from the engine's legend.
pub(super) fn figure(universe: &Universe, label: &str) -> Figure {
    universe.stats().figures.into_iter().find(|figure| figure.0 == label).unwrap().1
}

pub(super) fn count(universe: &Universe, label: &str) -> u64 {
    match figure(universe, label) {
        Figure::Count(count) => count,
        other => panic!("{label} is {other:?}"),
    }
}

/// Holds an engine to the reference after each of `steps`, under each of `options`.
pub(super) fn check(pattern: &Pattern, engine: &str, options: &[Options], steps: &[u64]) {
    let mut universes: Vec<_> = options.iter().map(|options| start(pattern, engine, options)).collect();
    let mut expected = pattern.clone();
    for &step in steps {
        expected = reference(&expected, step);
        for (universe, options) in universes.iter_mut().zip(options) {
            universe.advance(step).unwrap();
            let Options { simd, threads, .. } = options;
            let context = format!("{universe:?} on {} with {threads} threads", simd.name());
            assert_same_cells(&universe.pattern().unwrap().cells, &expected.cells, &context);
            assert_eq!(universe.population().unwrap(), expected.population(), "{context}");
            assert_eq!(universe.bounds().unwrap(), expected.bounds(), "{context}");
        }
    }
}

pub(super) fn every_path(threads: &[usize]) -> Vec<Options> {
    let options = |simd| threads.iter().map(move |&threads| Options { simd, threads, ..Options::default() });
    Simd::available().flat_map(options).collect()
}

/// A rule from any family, with or without B0.
pub(super) fn random_rule(random: &mut Random) -> String {
    const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let family = random.below(5) as usize;
    if family == 4 {
        let data: String = (0..85).map(|_| char::from(BASE64[(random.bits() & random.bits()) as usize % 64])).collect();
        return format!("MAP{data}A");
    }
    let (most, suffix) = [(8, ""), (6, "H"), (4, "V"), (8, "")][family];
    let has_letters = family == 3;
    let birth = random_counts(random, most, has_letters);
    let survival = random_counts(random, most, has_letters);
    format!("B{birth}/S{survival}{suffix}")
}

/// About a third of the counts up to `most`.
fn random_counts(random: &mut Random, most: u32, has_letters: bool) -> String {
    let mut text = String::new();
    for count in 0..=most {
        if random.below(3) == 0 {
            text += &count.to_string();
            if has_letters && (2..=6).contains(&count) {
                text += ["", "ak", "-ci", "en"][random.below(4) as usize];
            }
        }
    }
    text
}

#[test]
fn random_rules_follow_the_reference_on_every_path() {
    let mut random = Random::new(11);
    for seed in 0..30 {
        let mut pattern = soup(20, 14, &random_rule(&mut random), seed);
        pattern.generation = (seed % 2).into();
        for engine in ["tiles", "hashlife", "auto"] {
            check(&pattern, engine, &every_path(&[1]), &[1, 16, 3, 2]);
        }
    }
}

#[test]
fn methuselahs_end_as_published() {
    for engine in ["tiles", "hashlife", "auto"] {
        for (rows, lifespan, population) in [(".oo oo. .o.", 1103u32, 116u32), (".o..... ...o... oo..ooo", 5206, 633)] {
            let mut universe = start(&crate::testing::picture(rows).into(), engine, &Options::default());
            universe.advance(lifespan).unwrap();
            assert_eq!(universe.population().unwrap(), population.into(), "{engine}");
        }
    }
}
