//! A haul as JSON, which is the same for the commands and the library.

use serde_json::{Map, Value, json};

use crate::search::{Haul, Seed};

pub(crate) fn haul_json(haul: &Haul) -> Value {
    let seeds = |seeds: &[Seed]| Value::from_iter(seeds.iter().map(Seed::to_string));
    let (mut census, mut samples, mut unfinished) = (Map::new(), Map::new(), Map::new());
    for (code, sightings) in haul.rows() {
        census.insert(code.into(), sightings.count.into());
        samples.insert(code.into(), seeds(&sightings.samples));
    }
    for (limit, soups) in haul.unfinished() {
        unfinished.insert(limit.name().into(), json!({"soups": soups.count, "seeds": seeds(&soups.samples)}));
    }
    json!({
        "rule": haul.rule.to_string(),
        "symmetry": haul.symmetry.to_string(),
        "soups": haul.soups(),
        "objects": haul.objects(),
        "census": census,
        "samples": samples,
        "unfinished": unfinished,
    })
}
