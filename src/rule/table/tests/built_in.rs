use flate2::Crc;

use super::*;
use crate::rule::Diagram;
use crate::testing::rule;

/// The CRC-32 of a four-neighbour rule's results, nesting centre, east, north, west and south.
fn checksum(diagram: &Diagram) -> u32 {
    assert_eq!(Vec::from_iter(diagram.levels().iter().map(|level| level.input)), [4, 5, 1, 3, 7]);
    let mut results = vec![0];
    for level in &diagram.levels()[..4] {
        let nodes: Vec<_> = level.edges.chunks(diagram.states().into()).collect();
        results = results.iter().flat_map(|&node| nodes[node as usize]).copied().collect();
    }
    let last: Vec<u8> = diagram.levels()[4].edges.iter().map(|&state| state as u8).collect();
    let rows: Vec<_> = last.chunks(diagram.states().into()).collect();
    let mut crc = Crc::new();
    crc.update(&Vec::from_iter(results.iter().map(|&node| rows[node as usize])).concat());
    crc.sum()
}

#[test]
fn von_neumanns_rules_have_their_checksums() {
    let checksums = ["JvN29", "Nobili32", "Hutton32"].map(|name| checksum(&table_of(&rule(name)).diagram));
    assert_eq!(checksums, [0x12b3_e675, 0x3711_5988, 0xffc2_9df5]);
}

#[test]
fn wire_world_is_as_silverman_defined_it() {
    let diagram = rule("WireWorld").family().diagram().unwrap();
    for cells in 0..1 << 18 {
        let square = std::array::from_fn(|index| (cells >> (2 * index) & 3) as u8);
        let heads = square.iter().filter(|&&state| state == 1).count();
        let of_wire = if matches!(heads, 1 | 2) { 1 } else { 3 };
        assert_eq!(diagram.next(&square), [0, 2, 3, of_wire][usize::from(square[4])]);
    }
}

#[test]
fn a_built_in_table_is_built_once_and_styles_every_state() {
    for name in ["WireWorld", "Langtons-Loops", "JvN29", "Nobili32", "Hutton32"] {
        let table = table_of(&rule(name));
        assert!(Arc::ptr_eq(&table, &table_of(&rule(name))) && table.text.is_none());
        assert_eq!(table.styles.len(), usize::from(table.diagram.states()));
        assert!(table.styles[1..].iter().all(|style| style.color.is_some() && style.name.is_some()), "{name}");
    }
}

/// The checksum is of the rule as Golly runs it, nesting centre, north, east, south and west.
#[test]
fn langtons_rule_has_its_checksum() {
    let diagram = rule("Langtons-Loops").family().diagram().unwrap();
    let mut crc = Crc::new();
    for cells in 0..1 << 15 {
        let [center, north, east, south, west] = [12, 9, 6, 3, 0].map(|shift| (cells >> shift & 7) as u8);
        crc.update(&[diagram.next(&[0, north, 0, west, center, east, 0, south, 0])]);
    }
    assert_eq!(crc.sum(), 0xa242_a615);
}
