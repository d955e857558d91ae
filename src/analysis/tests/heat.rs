//! Heat, populations, rotors and period maps.

use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::testing::{cell_set, cell_states, reference};

/// The heat in tenths, and the least and greatest population.
fn heat_and_populations(activity: &Activity) -> (u64, u64, u64) {
    let (least, most) = activity.populations.clone().unwrap().into_inner();
    ((activity.heat * 10.0).round() as u64, least.try_into().unwrap(), most.try_into().unwrap())
}

#[test]
fn heat_and_populations_are_the_published_ones() {
    for (name, expected) in [
        ("beacon", (20, 6, 8)),
        ("pulsar", (427, 48, 72)),
        ("pentadecathlon", (224, 12, 40)),
        ("glider", (40, 5, 5)),
        ("lwss", (110, 9, 12)),
    ] {
        assert_eq!(heat_and_populations(&identified(&builtin(name)).activity.unwrap()), expected, "{name}");
    }
}

/// Holds every figure to the reference's generations.
#[track_caller]
fn check_activity(pattern: &Pattern) {
    let identity = identified(pattern);
    let Verdict::Periodic { motion: Motion { period, .. }, .. } = identity.verdict else { panic!("{identity:?}") };
    let mut phases = Vec::new();
    let mut present = pattern.clone();
    for _ in 0..period {
        phases.push(cell_states(&present.cells));
        present = reference(&present, 1);
    }

    let mut changes = 0;
    let mut cells_by_period = BTreeMap::<u64, BTreeSet<_>>::new();
    for cell in phases.iter().flat_map(|phase| phase.keys()).collect::<BTreeSet<_>>() {
        let state = |time: u64| phases[(time % period) as usize].get(cell);
        let changes_after = |lag| (0..period).filter(|&time| state(time) != state(time + lag)).count();
        changes += changes_after(1);
        cells_by_period.entry((1..).find(|&lag| changes_after(lag) == 0).unwrap()).or_default().insert(*cell);
    }
    let populations = phases.iter().map(|phase| phase.len() as u64);
    let heat = (changes as f64 / period as f64 * 10.0).round() as u64;

    let activity = identity.activity.unwrap();
    let expected = (heat, populations.clone().min().unwrap(), populations.max().unwrap());
    assert_eq!(heat_and_populations(&activity), expected);
    let roles = activity.roles.unwrap();
    let stator = cells_by_period.get(&1).map_or(0, BTreeSet::len);
    let rotor: usize = cells_by_period.range(2..).map(|(_, cells)| cells.len()).sum();
    assert_eq!((roles.stator, roles.rotor), (stator.into(), rotor.into()));
    let map: BTreeMap<_, _> = roles.period_map.unwrap().iter().map(|(&own, cells)| (own, cell_set(cells))).collect();
    assert_eq!(map, cells_by_period);
}

#[test]
fn rotors_and_period_maps_match_the_reference() {
    let names = ["mold", "galaxy", "beacon", "pentadecathlon", "pulsar", "block"];
    let parts: Vec<_> = (0..).zip(names).map(|(index, name)| (builtin(name).cells, index * 30 - 77, 5)).collect();
    check_activity(&scene(&parts));
    check_activity(&in_rule(GLIDER, "B3/S23:T8,8"));
    // The lone cell changes state in every generation, yet is never empty.
    check_activity(&in_rule("F....AAA....AA ............AA", "LifeInvestigator"));
}

#[test]
fn a_vast_period_or_field_is_measured_without_running_through_it() {
    let names = ["gabriels-p138", "galaxy", "tumbler", "pentadecathlon", "twin-bees-shuttle", "octagon"];
    let parts: Vec<_> = (0..).zip(names).map(|(index, name)| (builtin(name).cells, index * 60, 0)).collect();
    let heat_of = |pattern: &Pattern| identified(pattern).activity.unwrap().heat;
    let separate_heats: f64 = names.iter().map(|name| heat_of(&builtin(name))).sum();
    assert!((heat_of(&scene(&parts)) - separate_heats).abs() < 1e-9);

    let activity = identified(&blinker_field(40).into()).activity.unwrap();
    let roles = activity.roles.unwrap();
    assert_eq!((activity.heat, roles.rotor, roles.stator), (2f64.powi(42), (4u64 << 40).into(), (1u64 << 40).into()));
    assert!(roles.period_map.is_none());
}
