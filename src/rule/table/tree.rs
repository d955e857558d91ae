//! Reading a `@TREE` section, which is a decision diagram already: a line for each node, from the leaves up.

use super::file::RuleSection;
use crate::base::error::{Error, Result};
use crate::base::text::excerpt;
use crate::rule::diagram::{Diagram, DiagramSource};
use crate::rule::neighborhood::CellShape;

/// The cells that a tree looks at, from its root down, as indices into a [`crate::rule::Square`].
const FOUR_NEIGHBORS: &[usize] = &[1, 3, 5, 7, 4];
const EIGHT_NEIGHBORS: &[usize] = &[0, 2, 6, 8, 1, 3, 5, 7, 4];

pub(super) fn read(section: &RuleSection) -> Result<(Diagram, CellShape)> {
    let mut tree = RuleTree::default();
    for (line, text) in section.statements() {
        let outcome = match text.split_once('=') {
            Some((name, value)) => tree.set_header(name.trim(), value.trim()),
            None => tree.add_node(text),
        };
        outcome.map_err(|error| error.at_line(line))?;
    }
    let (states, inputs) = tree.check_complete().map_err(|error| error.at_line(section.line))?;
    let diagram = Diagram::new(states as u16, inputs, &tree);
    // A tree has no word for hexagons: it just ignores the north-east and south-west corners.
    let is_hexagonal = [0, 2, 6, 8].map(|corner| diagram.depends_on(corner)) == [true, false, false, true];
    Ok((diagram, if is_hexagonal { CellShape::Hexagon } else { CellShape::Square }))
}

#[derive(Default)]
struct RuleTree {
    states: Option<usize>,
    inputs: Option<&'static [usize]>,
    node_count: Option<usize>,
    /// For each node, 1 if its children are states, and otherwise one more than theirs.
    depths: Vec<u8>,
    /// At `node * states + state`.
    children: Vec<u32>,
}

impl RuleTree {
    fn set_header(&mut self, name: &str, value: &str) -> Result<()> {
        if !self.depths.is_empty() {
            return Err(Error::invalid("the tree's headers must come before its nodes"));
        }
        match (name, parse_number(value)?) {
            ("num_states", states @ 2..=256) => self.states = Some(states),
            ("num_states", _) => return Err(Error::invalid("num_states must be from 2 to 256")),
            ("num_neighbors", 4) => self.inputs = Some(FOUR_NEIGHBORS),
            ("num_neighbors", 8) => self.inputs = Some(EIGHT_NEIGHBORS),
            ("num_neighbors", _) => return Err(Error::invalid("num_neighbors must be 4 or 8")),
            ("num_nodes", count) => self.node_count = Some(count),
            _ => return Err(Error::invalid(format!("a tree has no header '{}'", excerpt(name)))),
        }
        Ok(())
    }

    /// The number of states, the cells that are looked at, and the number of nodes.
    fn headers(&self) -> Result<(usize, &'static [usize], usize)> {
        let missing = |name| Error::invalid(format!("the tree must first have a line '{name}='"));
        Ok((
            self.states.ok_or_else(|| missing("num_states"))?,
            self.inputs.ok_or_else(|| missing("num_neighbors"))?,
            self.node_count.ok_or_else(|| missing("num_nodes"))?,
        ))
    }

    fn add_node(&mut self, text: &str) -> Result<()> {
        let (states, inputs, _) = self.headers()?;
        let numbers = text.split_whitespace().take(states + 2).map(parse_number).collect::<Result<Vec<_>>>()?;
        if numbers.len() != states + 1 {
            return Err(Error::invalid(format!("a node needs its depth and {states} more numbers")));
        }
        let depth = numbers[0];
        if !(1..=inputs.len()).contains(&depth) {
            return Err(Error::invalid(format!("a node's depth must be from 1 to {}", inputs.len())));
        }
        for &child in &numbers[1..] {
            if depth == 1 && child >= states {
                return Err(Error::invalid(format!("there is no state {child}: the last is {}", states - 1)));
            }
            if depth > 1 && self.depths.get(child) != Some(&(depth as u8 - 1)) {
                return Err(Error::invalid(format!("there is no earlier node {child} of depth {}", depth - 1)));
            }
            self.children.push(child as u32);
        }
        self.depths.push(depth as u8);
        Ok(())
    }

    fn check_complete(&self) -> Result<(usize, &'static [usize])> {
        let (states, inputs, node_count) = self.headers()?;
        if self.depths.len() != node_count {
            return Err(Error::invalid(format!("num_nodes is {node_count}, but the tree has {}", self.depths.len())));
        }
        if self.depths.last() != Some(&(inputs.len() as u8)) {
            return Err(Error::invalid(format!("the tree must end with its root, a node of depth {}", inputs.len())));
        }
        Ok((states, inputs))
    }
}

impl DiagramSource for RuleTree {
    /// A node or, at the end, a state.
    type Summary = u32;

    fn start(&self) -> u32 {
        self.depths.len() as u32 - 1
    }

    fn add(&self, &node: &u32, _level: usize, state: u8) -> u32 {
        self.children[node as usize * self.states.unwrap_or(0) + usize::from(state)]
    }

    fn finish(&self, &state: &u32) -> u8 {
        state as u8
    }
}

fn parse_number(word: &str) -> Result<usize> {
    word.parse().map_err(|_| Error::invalid(format!("expected a number, not '{}'", excerpt(word))))
}
