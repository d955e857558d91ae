//! Tables and trees, well formed and not.

use super::*;
use crate::base::error::ErrorKind;
use crate::base::random::Random;
use crate::rule::{CellShape, Diagram};
use crate::testing::rule;

/// A cell takes the state of the one to its west.
const TREE: &str = "@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=8\n\
                    1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 5\n5 6 6\n";

fn diagram(text: &str) -> Arc<Diagram> {
    read(text).unwrap_or_else(|error| panic!("{error}\n{text}")).family().diagram().unwrap()
}

/// A `@TREE` section for a two-state rule on eight neighbours.
fn tree_of(rule_text: &str) -> String {
    let levels = Diagram::of_transition(rule(rule_text).two_state().unwrap(), &[0, 2, 6, 8, 1, 3, 5, 7, 4]);
    let mut nodes = Vec::new();
    let mut first_below = 0;
    for (depth, level) in (1..).zip(levels.levels().iter().rev()) {
        let first = nodes.len() as u32;
        nodes
            .extend(level.edges.chunks(2).map(|to| format!("{depth} {} {}", first_below + to[0], first_below + to[1])));
        first_below = first;
    }
    format!("@TREE\nnum_states=2\nnum_neighbors=8\nnum_nodes={}\n{}", nodes.len(), nodes.join("\n"))
}

#[test]
fn every_way_to_write_a_transition_means_the_same() {
    let plain = diagram(&table_file(3, "vonNeumann", "none", "0,1,0,0,0,2\n0,2,0,0,0,2"));
    for lines in [
        "010002\n020002 # bare",
        "0 1\t0, 0 ,0,2,7,extra\n0 2 0 0 0 2",
        "var a={1,2}\n0,a,0,0,0,2",
        "VAR a = { 1 }\nvar a={a,2}\nvar two={2}\n0,a,0,0,0,two",
        "var 9={2,1}\nvar A={0}\nvar a={9}\nA,a,A,0,0,2",
        "010002\n020002\n@COLORS\n@TABLE\n000001",
    ] {
        assert_eq!(diagram(&table_file(3, "vonNeumann", "none", lines)), plain, "{lines}");
    }
    assert_eq!(diagram("@TABLE\n n_states: 3\nneighborhood: vonNeumann\nsymmetries:\tnone\n010002\n020002"), plain);
}

#[test]
fn an_ambiguous_match_goes_to_the_first_binding() {
    let output = |lines| diagram(&table_file(3, "oneDimensional", "reflect", lines)).next(&[0, 0, 0, 1, 0, 2, 0, 0, 0]);
    assert_eq!(output("var a={1,2}\nvar b={1,2}\n0,a,b,a"), 1);
    assert_eq!(output("var a={2,1}\nvar b={1,2}\n0,a,b,a"), 2);
}

#[test]
fn a_tree_looks_at_its_cells_in_gollys_order() {
    let shifting = diagram(TREE);
    for cell in 0..9 {
        let square = std::array::from_fn(|index| u8::from(index == cell));
        assert_eq!(shifting.next(&square), u8::from(cell == 3));
    }
    assert_eq!(diagram(&format!("{TREE}{}", table_file(3, "Moore", "none", ""))), shifting);
}

#[test]
fn hexagonal_tables_and_trees_have_hexagonal_cells() {
    let shape = |text: &str| read(text).unwrap().shape();
    assert_eq!(shape(&table_file(2, "hexagonal", "rotate6", "01100001")), CellShape::Hexagon);
    assert_eq!(shape(&tree_of("B2/S34H")), CellShape::Hexagon);
    for square in [table_file(2, "Moore", "none", ""), tree_of("B3/S23"), tree_of("B2/S3V"), TREE.to_owned()] {
        assert_eq!(shape(&square), CellShape::Square);
    }
}

#[test]
fn a_rule_that_fills_empty_space_needs_a_finite_grid() {
    let sources = supplying(&[("Test", &table_file(2, "vonNeumann", "none", "000001"))]);
    assert!(Rule::parse_in("Test:P5,5", &sources).unwrap().family().fills_empty_space());
    for text in ["Test", "Test:T0,0", "Test:T5,0"] {
        assert!(Rule::parse_in(text, &sources).unwrap_err().to_string().contains("bounded grid"));
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    let table = |lines| table_file(3, "vonNeumann", "none", lines);
    let faults = [
        (table("0,1,0,0,2"), "line 6: a transition needs 6 entries, but this has 5"),
        (table("01002"), "line 6: a transition needs 6 entries, but this has 5"),
        (table("var a={1}\n010002"), "line 7: a transition needs 6"),
        (table("\n# note\n0,3,0,0,0,1"), "line 8: there is no state 3"),
        (table("var a={1}\n0,A,0,0,0,1"), "line 7: 'A' is neither"),
        (table("var a={1,b}"), "line 6: 'b' is neither"),
        (table("var a={}"), "line 6: expected a variable"),
        (table("var a={1,2}\n0,1,0,0,0,a"), "line 7: the output 'a'"),
        (table("n_states:4"), "line 6: the table already has 3"),
        (table("neighborhood:Moore"), "line 6: the table already has another"),
        (table_file(257, "Moore", "none", ""), "line 3: n_states must be from 2 to 256"),
        (table_file(2, "Margolus", "none", ""), "line 4: the neighborhood 'Margolus'"),
        (table_file(2, "vonNeumann", "rotate8", ""), "line 5: the symmetries of vonNeumann"),
        ("@TABLE\nn_states:2\nsymmetries:none".into(), "line 3: the table must first have a line 'neighborhood:'"),
        ("\n@TABLE\nn_states:2\nneighborhood:Moore".into(), "line 2: the table must first have a line 'symmetries:'"),
        (TREE.replace("states=2", "states=1"), "line 2: num_states"),
        (TREE.replace("neighbors=4", "neighbors=6"), "line 3: num_neighbors"),
        (TREE.replace("num_nodes=8\n", ""), "line 4: the tree must first have a line 'num_nodes='"),
        (TREE.replace("nodes=8", "nodes=9"), "line 1: num_nodes is 9, but the tree has 8"),
        (TREE.replace("1 1 1", "1 1 2"), "line 6: there is no state 2"),
        (TREE.replace("2 1 1", "2 1"), "line 8: a node needs"),
        (TREE.replace("3 2 2", "3 2 0"), "line 9: there is no earlier node 0 of depth 2"),
        (TREE.replace("5 6 6", "5 6 7"), "line 12: there is no earlier node 7"),
        (TREE.replace("5 6 6", "4 4 4"), "line 1: the tree must end with its root"),
    ];
    for (text, fault) in faults {
        let message = read(&text).unwrap_err().to_string();
        assert!(message.contains(&format!("rule Test: {fault}")), "{message}");
    }
}

/// Variables `a` to `h`, each of all these states.
fn variables(states: std::ops::Range<u16>) -> String {
    let values = states.map(|state| state.to_string()).collect::<Vec<_>>().join(",");
    ('a'..='h').map(|name| format!("var {name}={{{values}}}\n")).collect()
}

#[test]
fn permute_costs_no_more_than_counting() {
    let ageing: String = (2..=255).map(|state| format!("{state},a,b,c,d,e,f,g,h,{}\n", (state + 1) % 256)).collect();
    let others: String = ('i'..='n').map(|name| format!("var {name}={{0,a}}\n")).collect();
    let lines =
        format!("{}{others}{}0,1,1,i,j,k,l,m,n,1\n1,a,b,c,d,e,f,g,h,2\n{ageing}", variables(2..256), variables(0..256));
    let compiled = diagram(&table_file(256, "Moore", "permute", &lines));
    let generations = rule("/2/256").family().diagram().unwrap();
    let mut random = Random::new(3);
    for _ in 0..5000 {
        let square = [0; 9].map(|_| [0, 0, 1, random.bits() as u8][random.below(4) as usize]);
        assert_eq!(compiled.next(&square), generations.next(&square), "{square:?}");
    }
}

#[test]
fn a_table_that_would_expand_past_the_limits_is_refused() {
    let vast = [
        (table_file(256, "Moore", "none", &(variables(0..256) + "a,a,b,b,c,c,d,d,0,1")), "line 14: with its bound"),
        (table_file(2, "Moore", "none", &"var a={0}\n".repeat(60_001)), "60,000 variables"),
        (table_file(256, "Moore", "rotate8", &(variables(0..256) + "0,a,c,b,d,a,e,b,f,a")), "too complex"),
        (format!("@TABLE\n{}", " ".repeat(1 << 25)), "32"),
        (format!("@TABLE{}", "\n".repeat(1 << 22)), "2,097,152 lines"),
    ];
    for (text, cause) in vast {
        let error = read(&text).unwrap_err();
        assert!(error.kind() == ErrorKind::Limit && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_mutated_file_gives_a_rule_that_its_text_defines_or_one_line() {
    let styles = format!(
        "@NAMES\n1 one\n@COLORS\n1 2 3 4\n0 0 0 9 9 9\n@ICONS\nXPM\n\"7 7 2 1\"\n\". c #000000\"\n\"A c #FF00FF\"\n{}",
        "\"..AAA..\"\n".repeat(7)
    );
    let table = table_file(4, "hexagonal", "permute", "var a={0,1}\nvar b={a,3}\n0,a,b,1,0,2,a,a\nb 1 1 a 0 0 0 b");
    let seeds = [table + &styles, TREE.to_owned() + &styles, table_file(3, "Moore", "rotate8", "0120000002")];
    let pieces =
        ["", "", "0", "1", "255", "99999999999999999999", "-", ",", " ", "\n", "\r", "@", "#", "\"", "é", "a", "="];
    let mut random = Random::new(11);
    let mut accepted = 0;
    for round in 0..3000 {
        let mut text = seeds[round % seeds.len()].clone();
        for _ in 0..1 + random.below(3) {
            let start = text.floor_char_boundary(random.below(text.len() as u64) as usize);
            let end = text.ceil_char_boundary(start + random.below(3) as usize);
            text.replace_range(start..end, pieces[random.below(pieces.len() as u64) as usize]);
        }
        match read(&text) {
            Ok(rule) => {
                assert_eq!(read(table_of(&rule).text.as_deref().unwrap()).unwrap(), rule, "{text}");
                accepted += 1;
            }
            Err(error) => assert!(error.to_string().starts_with("rule Test: "), "{error}"),
        }
    }
    assert!((300..2700).contains(&accepted), "{accepted}");
}
