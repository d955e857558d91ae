use super::*;
use crate::base::random::Random;
use crate::testing::{definition, rule};

#[test]
fn a_diagram_gives_what_its_rule_defines() {
    let mut random = Random::new(1);
    let rules = [
        "/2/3",
        "345/2/256",
        "12/2-a3/4",
        "34/2/4H",
        "13/2/3V",
        "LifeHistory",
        "LifeSuper",
        "B2-a/S12Super",
        "B2/S34HSuper",
        "LifeInvestigator",
        "B13/S012VInvestigator",
        "B0123478/S01234678History",
    ];
    for text in rules {
        let rule = rule(text);
        let diagram = rule.family().diagram().unwrap();
        let defined = definition(rule.family(), false);
        for _ in 0..20_000 {
            // A few states at a time, so that neighbours often agree.
            let mut any = || random.below(rule.states().into()) as u8;
            let states = [0, 0, 1, any(), any(), any()];
            let square = [0; 9].map(|_| states[random.below(6) as usize]);
            assert_eq!(diagram.next(&square), defined(&square), "{text} on {square:?}");
        }
    }
}

#[test]
fn equal_nodes_of_a_diagram_are_merged() {
    let life = Diagram::of_transition(Totalistic::LIFE.into(), &Neighborhood::Moore.inputs());
    let nodes: Vec<_> = life.levels().iter().map(|level| level.edges.len() / 2).collect();
    assert_eq!(nodes, [1, 2, 4, 6, 7, 8, 8, 6, 4]);
}

#[test]
fn a_suffix_can_be_added_changed_and_taken_off() {
    let marked = |text, marking| rule(text).with_marking(marking).map(|rule| rule.to_string());
    assert_eq!(marked("B3/S23:T9,8", Some(Marking::History)).unwrap(), "LifeHistory:T9,8");
    assert_eq!(marked("LifeHistory", Some(Marking::Super)).unwrap(), "LifeSuper");
    assert_eq!(marked("B36/S23Investigator", None).unwrap(), "B36/S23");
    assert!(marked("/2/3", Some(Marking::History)).unwrap_err().to_string().contains("two-state"));
    assert!(marked("B03/S23", Some(Marking::History)).unwrap_err().to_string().contains("B0"));
}
