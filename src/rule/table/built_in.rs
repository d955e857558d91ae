//! The table rules that need no file.

use std::sync::{Arc, OnceLock};

use super::compile;
use super::file::RuleSection;
use super::rule::TableRule;
use super::von_neumann::VonNeumannRule;
use crate::rule::diagram::Diagram;
use crate::rule::neighborhood::CellShape;
use crate::rule::style::StateStyle;

pub(in crate::rule) struct BuiltInTable {
    /// As Golly spells it, so that it reads the patterns that we save.
    pub name: &'static str,
    /// If so, no file replaces it, there or here.
    pub is_built_into_golly: bool,
    build: fn() -> (Diagram, Vec<StateStyle>),
    built: OnceLock<Arc<TableRule>>,
}

static TABLES: [BuiltInTable; 5] = [
    BuiltInTable { name: "WireWorld", is_built_into_golly: false, build: wire_world, built: OnceLock::new() },
    BuiltInTable::new("Langtons-Loops", langtons_loops),
    BuiltInTable::new("JvN29", || von_neumann(VonNeumannRule::Original)),
    BuiltInTable::new("Nobili32", || von_neumann(VonNeumannRule::Nobili)),
    BuiltInTable::new("Hutton32", || von_neumann(VonNeumannRule::Hutton)),
];

impl BuiltInTable {
    const fn new(name: &'static str, build: fn() -> (Diagram, Vec<StateStyle>)) -> Self {
        Self { name, is_built_into_golly: true, build, built: OnceLock::new() }
    }

    /// The one with exactly this name.
    pub(in crate::rule) fn named(name: &str) -> Option<&'static Self> {
        TABLES.iter().find(|table| table.name == name)
    }

    pub(in crate::rule) fn rule(&self) -> Arc<TableRule> {
        Arc::clone(self.built.get_or_init(|| {
            let (diagram, styles) = (self.build)();
            let diagram = Arc::new(diagram);
            Arc::new(TableRule { diagram, shape: CellShape::Square, styles, text: None, is_supplied: false })
        }))
    }
}

fn von_neumann(rule: VonNeumannRule) -> (Diagram, Vec<StateStyle>) {
    (rule.diagram(), rule.styles())
}

/// Brian Silverman's rule: a head becomes a tail and then wire, and wire beside one or two heads becomes a head.
fn wire_world() -> (Diagram, Vec<StateStyle>) {
    let mut table = "n_states:4\nneighborhood:Moore\nsymmetries:permute\n".to_owned();
    for index in 1..=8 {
        table += &format!("var any{index}={{0,1,2,3}}\nvar calm{index}={{0,2,3}}\n");
    }
    table += "3, 1 any1 calm1 calm2 calm3 calm4 calm5 calm6, 1
              1, any1 any2 any3 any4 any5 any6 any7 any8, 2
              2, any1 any2 any3 any4 any5 any6 any7 any8, 3";
    let live_states = [("electron head", [130, 215, 255]), ("electron tail", [60, 110, 230]), ("wire", [196, 124, 58])];
    (compiled(&table), styles(&live_states))
}

/// The changes in Christopher Langton's rule, from "Self-reproduction in cellular automata" (Physica D 10, 1984).
///
/// Each row has an old state, a new one, and the rings of four neighbours that bring the change about. A ring is read
/// clockwise from any side. Every other cell stays as it is.
const LOOP_CHANGES: &[(u8, u8, &str)] = &[
    (1, 0, "7102"),
    (2, 0, "5002 5202"),
    (3, 0, "2201"),
    (4, 0, "2011 2120 2201 5012 5202"),
    (5, 0, "2220 2221 5200"),
    (6, 0, "2120"),
    (7, 0, "2011 2120 2201 5012 7202"),
    (0, 1, "3212 4212 4221 4321 4421 6212 6251 7000 7212 7214 7221 7252 7512 7521 7621 7721"),
    (2, 1, "3202 5520 6112 7000"),
    (3, 1, "2010 4000 4200 5102"),
    (4, 1, "2220 3220"),
    (6, 1, "1000 2000 3121"),
    (7, 1, "2220 3202 5022"),
    (0, 2, "1000 1100 2001 2010 2100 3001 3202 5220 6002 6200 7002 7200"),
    (1, 2, "5211"),
    (3, 2, "2000 6200"),
    (5, 2, "2000 2020 2120 2121 3002 4212 5021 7002 7202 7212"),
    (0, 3, "6000"),
    (1, 3, "6022"),
    (2, 3, "4200 7020"),
    (1, 4, "4002 4012 4022 4112 4122 4202 4212 4222 4232 4322 6402"),
    (5, 4, "4022"),
    (0, 5, "2120 5200 5212 7251"),
    (1, 5, "5242 7252"),
    (2, 5, "7005 7205"),
    (6, 5, "2121 2221"),
    (7, 5, "5202"),
    (1, 6, "2020 6202"),
    (2, 6, "3200 3210 3220"),
    (3, 6, "7000"),
    (4, 6, "3202"),
    (1, 7, "3202 5420 5422 6242 7000 7002 7012 7022 7026 7112 7122 7202 7212 7222 7232"),
    (2, 7, "5100"),
];

fn langtons_loops() -> (Diagram, Vec<StateStyle>) {
    let mut table = "n_states:8\nneighborhood:vonNeumann\nsymmetries:rotate4\n".to_owned();
    for (old, new, rings) in LOOP_CHANGES {
        for ring in rings.split(' ') {
            table += &format!("{old}{ring}{new}\n");
        }
    }
    let live_states = [
        ("core", [70, 110, 225]),
        ("sheath", [205, 80, 70]),
        ("turn marker", [90, 200, 110]),
        ("turn signal", [245, 205, 70]),
        ("messenger", [205, 110, 225]),
        ("arm starter", [240, 150, 70]),
        ("growth signal", [90, 220, 225]),
    ];
    (compiled(&table), styles(&live_states))
}

fn compiled(table: &str) -> Diagram {
    let section = RuleSection { name: "TABLE", line: 0, body: table };
    let (diagram, _) = compile::table(&section).expect("the tests build every built-in table");
    diagram
}

/// From the names and colours of state 1 and up.
fn styles(live_states: &[(&str, [u8; 3])]) -> Vec<StateStyle> {
    let mut styles = vec![StateStyle { name: Some("empty".to_owned()), ..StateStyle::default() }];
    for &(name, color) in live_states {
        styles.push(StateStyle { color: Some(color), name: Some(name.to_owned()), icon: None });
    }
    styles
}
