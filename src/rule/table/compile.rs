//! From a table's transitions to a decision diagram.
//!
//! Once some cells have been looked at, what a transition still asks of the others is its *remainder*: a list of sets
//! of states. A node of the diagram is the list of remainders that can still match, each with its output, in order of
//! priority. Equal lists are compiled once.
//!
//! Under `permute` a remainder is kept sorted, so it only counts how many neighbours each set still needs, and a cell
//! may use up any set that holds its state. The 8! orders are never listed.

use rustc_hash::FxHashMap;

use super::allowance::{Allowance, LOOKUP_STEPS};
use super::file::RuleSection;
use super::state_set::{StateMask, all_states};
use super::symmetry::TableSymmetry;
use super::transitions::{SetId, TransitionTable};
use crate::base::error::Result;
use crate::rule::diagram::{CENTER, Diagram, DiagramLevel};
use crate::rule::neighborhood::CellShape;

/// About what an entry of a hash table takes, with its share of the empty ones.
const ENTRY_BYTES: usize = 64;

pub(super) fn table(section: &RuleSection) -> Result<(Diagram, CellShape)> {
    let mut allowance = Allowance::default();
    let table = TransitionTable::read(section, &mut allowance)?;
    let diagram = TableCompiler::new(&table, allowance).compile().map_err(|error| error.at_line(section.line))?;
    Ok((diagram, table.neighborhood.shape))
}

struct Remainder {
    /// The ways to take in the next cell: the states that it may have, and the remainder that is then left.
    steps: Box<[(StateMask, u32)]>,
    /// Whether any states will do for the rest of the cells.
    always_matches: bool,
}

/// A remainder's number above an output's eight bits. The allowance keeps the numbers that small.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct OpenMatch(u32);

impl OpenMatch {
    fn new(remainder: u32, output: u8) -> Self {
        Self(remainder << 8 | u32::from(output))
    }

    fn remainder(self) -> usize {
        (self.0 >> 8) as usize
    }

    fn output(self) -> u8 {
        self.0 as u8
    }
}

#[derive(Default)]
struct CompiledLevel {
    by_matches: FxHashMap<Box<[OpenMatch]>, u32>,
    by_edges: FxHashMap<Box<[u32]>, u32>,
}

struct TableCompiler<'a> {
    table: &'a TransitionTable,
    allowance: Allowance,
    /// The table's, and one of all states unless it has that.
    sets: Vec<StateMask>,
    any_state: SetId,
    /// For each state, the lowest that no transition tells from it as a neighbour.
    lowest_alike: Vec<u8>,
    remainders: Vec<Remainder>,
    /// The keys are padded with [`SetId::MAX`].
    remainder_numbers: FxHashMap<[SetId; 8], u32>,
    /// For each remainder, the last list that it was put on.
    last_list: Vec<u32>,
    list_count: u32,
    /// One for each neighbour.
    levels: Vec<CompiledLevel>,
}

impl<'a> TableCompiler<'a> {
    fn new(table: &'a TransitionTable, allowance: Allowance) -> Self {
        let mut sets = table.sets.clone();
        let all = all_states(table.states).collect();
        let any_state = sets.iter().position(|set| *set == all).unwrap_or_else(|| {
            sets.push(all);
            sets.len() - 1
        });
        Self {
            table,
            allowance,
            sets,
            any_state: any_state as SetId,
            lowest_alike: lowest_alike(table),
            remainders: Vec::new(),
            remainder_numbers: FxHashMap::default(),
            last_list: Vec::new(),
            list_count: 0,
            levels: table.neighborhood.ring.iter().map(|_| CompiledLevel::default()).collect(),
        }
    }

    fn compile(mut self) -> Result<Diagram> {
        let table = self.table;
        let ring = table.neighborhood.ring;
        let by_center = self.expand_symmetries()?;
        let anything = self.remainder(&vec![self.any_state; ring.len()])?;
        let mut edges = Vec::new();
        for center in all_states(table.states) {
            self.allowance.spend_steps(by_center.len())?;
            let mut matches = Vec::new();
            for (_, variants) in by_center.iter().filter(|(set, _)| self.sets[usize::from(*set)].contains(center)) {
                matches.extend_from_slice(variants);
            }
            // A cell that no transition matches stays as it is.
            matches.push(OpenMatch::new(anything, center));
            edges.push(self.node(0, &mut matches)?);
        }

        let mut levels = vec![DiagramLevel { input: CENTER, edges }];
        for (level, &input) in self.levels.into_iter().zip(ring) {
            let mut nodes = Vec::from_iter(level.by_edges);
            nodes.sort_unstable_by_key(|&(_, number)| number);
            levels.push(DiagramLevel { input, edges: nodes.into_iter().flat_map(|(edges, _)| edges).collect() });
        }
        Ok(Diagram::reduced(table.states, levels))
    }

    /// The transitions in every order that the symmetry allows, in runs that ask the same of the centre.
    fn expand_symmetries(&mut self) -> Result<Vec<(SetId, Vec<OpenMatch>)>> {
        let table = self.table;
        let orders = table.symmetry.orders(table.neighborhood.ring.len());
        let mut runs = Vec::new();
        let mut neighbors = Vec::new();
        for run in table.transitions.chunk_by(|first, second| first.inputs[0] == second.inputs[0]) {
            // They are held here, and again in the list for one centre.
            self.allowance.spend_bytes(ENTRY_BYTES + 2 * run.len() * orders.len() * size_of::<OpenMatch>())?;
            let mut variants = Vec::with_capacity(run.len() * orders.len());
            for transition in run {
                for order in &orders {
                    neighbors.clear();
                    neighbors.extend(order.iter().map(|&place| transition.inputs[1 + place]));
                    if table.symmetry == TableSymmetry::Permute {
                        neighbors.sort_unstable();
                    }
                    variants.push(OpenMatch::new(self.remainder(&neighbors)?, transition.output));
                }
            }
            runs.push((run[0].inputs[0], variants));
        }
        Ok(runs)
    }

    /// The number of the remainder that asks for these sets.
    fn remainder(&mut self, sets: &[SetId]) -> Result<u32> {
        self.allowance.spend_steps(2 * LOOKUP_STEPS)?;
        let mut key = [SetId::MAX; 8];
        key[..sets.len()].copy_from_slice(sets);
        if let Some(&number) = self.remainder_numbers.get(&key) {
            return Ok(number);
        }
        let mut steps = Vec::new();
        if self.table.symmetry == TableSymmetry::Permute {
            for place in (0..sets.len()).filter(|&place| place == 0 || sets[place] != sets[place - 1]) {
                let rest = [&sets[..place], &sets[place + 1..]].concat();
                steps.push((self.states_best_taken_by(sets[place], sets), self.remainder(&rest)?));
            }
        } else if let Some((&first, rest)) = sets.split_first() {
            steps.push((self.sets[usize::from(first)], self.remainder(rest)?));
        }
        self.allowance.spend_bytes(ENTRY_BYTES + size_of::<Remainder>() + size_of_val(&steps[..]))?;
        let number = self.remainders.len() as u32;
        let always_matches = sets.iter().all(|&set| set == self.any_state);
        self.remainders.push(Remainder { steps: steps.into(), always_matches });
        self.last_list.push(0);
        self.remainder_numbers.insert(key, number);
        Ok(number)
    }

    /// The states of `set` that none of its subsets among `sets` holds. Using up the subset instead never loses a match.
    fn states_best_taken_by(&self, set: SetId, sets: &[SetId]) -> StateMask {
        let whole = self.sets[usize::from(set)];
        let others = sets.iter().filter(|&&other| other != set).map(|&other| self.sets[usize::from(other)]);
        others.filter(|other| other.is_subset_of(whole)).fold(whole, StateMask::without)
    }

    /// The node for these matches at the neighbour numbered `level` or, past the last, the output.
    fn node(&mut self, level: usize, matches: &mut Vec<OpenMatch>) -> Result<u32> {
        if level == self.levels.len() {
            return Ok(matches[0].output().into());
        }
        self.allowance.spend_steps(LOOKUP_STEPS + 4 * matches.len())?;
        self.simplify(matches);
        if let Some(&number) = self.levels[level].by_matches.get(&matches[..]) {
            return Ok(number);
        }
        self.allowance.spend_bytes(ENTRY_BYTES + size_of_val(&matches[..]))?;
        self.allowance.spend_steps(4 * LOOKUP_STEPS + usize::from(self.table.states))?;

        let mut edges = Vec::with_capacity(self.table.states.into());
        let mut next = Vec::new();
        for state in all_states(self.table.states) {
            let alike = self.lowest_alike[usize::from(state)];
            if alike < state {
                edges.push(edges[usize::from(alike)]);
            } else {
                self.take_in(state, matches, &mut next)?;
                edges.push(self.node(level + 1, &mut next)?);
            }
        }

        let level = &mut self.levels[level];
        let count = level.by_edges.len() as u32;
        let edge_bytes = size_of_val(&edges[..]);
        let number = *level.by_edges.entry(edges.into()).or_insert(count);
        level.by_matches.insert(matches[..].into(), number);
        if number == count {
            self.allowance.spend_bytes(ENTRY_BYTES + 2 * edge_bytes)?;
        }
        Ok(number)
    }

    /// Fills `next` with what is left of `matches` once the next cell is found to be in `state`.
    fn take_in(&mut self, state: u8, matches: &[OpenMatch], next: &mut Vec<OpenMatch>) -> Result<()> {
        next.clear();
        let mut tried = 0;
        for open in matches {
            let steps = &self.remainders[open.remainder()].steps;
            tried += steps.len();
            for (states, rest) in steps {
                if states.contains(state) {
                    next.push(OpenMatch::new(*rest, open.output()));
                }
            }
        }
        self.allowance.spend_steps(tried)
    }

    /// Drops the matches that can never decide, and orders the rest, so that lists with one meaning tend to be equal.
    fn simplify(&mut self, matches: &mut Vec<OpenMatch>) {
        let certain = matches.iter().position(|open| self.remainders[open.remainder()].always_matches);
        let certain = certain.expect("every list ends with the match that leaves the cell as it is");
        let fallback = matches[certain];
        matches.truncate(certain);

        // Of two with the same remainder, the first always wins.
        self.list_count += 1;
        matches.retain(|open| {
            let last_list = &mut self.last_list[open.remainder()];
            let is_first = *last_list != self.list_count;
            *last_list = self.list_count;
            is_first
        });

        while matches.last().is_some_and(|open| open.output() == fallback.output()) {
            matches.pop();
        }
        for run in matches.chunk_by_mut(|first, second| first.output() == second.output()) {
            run.sort_unstable();
        }
        matches.push(fallback);
    }
}

/// For each state, the lowest that is in just the same sets of neighbours.
fn lowest_alike(table: &TransitionTable) -> Vec<u8> {
    let mut is_used = vec![false; table.sets.len()];
    for transition in &table.transitions {
        for &set in &transition.inputs[1..=table.neighborhood.ring.len()] {
            is_used[usize::from(set)] = true;
        }
    }
    let mut lowest = vec![0; table.states.into()];
    for (set, _) in table.sets.iter().zip(is_used).filter(|&(_, is_used)| is_used) {
        // Each class splits into its states outside the set and those inside.
        let mut lowest_of_part = [[None; 2]; 256];
        for (state, class) in all_states(table.states).zip(&mut lowest) {
            *class = *lowest_of_part[usize::from(*class)][usize::from(set.contains(state))].get_or_insert(state);
        }
    }
    lowest
}
