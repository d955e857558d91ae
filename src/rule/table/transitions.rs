//! Reading a `@TABLE` section: its headers, variables and transitions.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::allowance::{Allowance, LOOKUP_STEPS};
use super::file::RuleSection;
use super::state_set::{StateMask, all_states};
use super::symmetry::{TableNeighborhood, TableSymmetry};
use crate::base::error::{Error, Result};
use crate::base::number::grouped;
use crate::base::text::{excerpt, is_digits, strip_prefix_ignoring_case};

/// `var` lines, so that a [`SetId`] can number their sets.
const MOST_VARIABLES: usize = 60_000;
/// Transitions, counting one for each choice of values for a line's bound variables.
const MOST_TRANSITIONS: usize = 1 << 20;

/// An index into [`TransitionTable::sets`]. The set of one state has that state's number.
pub(super) type SetId = u16;

pub(super) struct TransitionTable {
    pub states: u16,
    pub neighborhood: &'static TableNeighborhood,
    pub symmetry: TableSymmetry,
    /// No two are equal.
    pub sets: Vec<StateMask>,
    /// The first that matches decides.
    pub transitions: Vec<TableTransition>,
}

#[derive(Clone, Copy)]
pub(super) struct TableTransition {
    /// The centre, and then the neighbourhood's ring. Any further entries mean nothing.
    pub inputs: [SetId; 9],
    pub output: u8,
}

impl TransitionTable {
    pub(super) fn read(section: &RuleSection, allowance: &mut Allowance) -> Result<Self> {
        let mut reader = TableReader::default();
        for (line, text) in section.statements() {
            reader.read_line(text, allowance).map_err(|error| error.at_line(line))?;
        }
        let (states, neighborhood, symmetry) = reader.headers().map_err(|error| error.at_line(section.line))?;
        Ok(Self { states, neighborhood, symmetry, sets: reader.sets, transitions: reader.transitions })
    }
}

struct TableVariable {
    /// As listed, without repeats.
    values: Vec<u8>,
    set: SetId,
}

#[derive(Default)]
struct TableReader<'a> {
    states: Option<u16>,
    neighborhood: Option<&'static TableNeighborhood>,
    symmetry: Option<TableSymmetry>,
    variables: FxHashMap<&'a str, TableVariable>,
    definitions: usize,
    sets: Vec<StateMask>,
    set_ids: FxHashMap<StateMask, SetId>,
    transitions: Vec<TableTransition>,
}

impl<'a> TableReader<'a> {
    fn read_line(&mut self, text: &'a str, allowance: &mut Allowance) -> Result<()> {
        if let Some(value) = header_value(text, "n_states") {
            return self.set_states(value);
        }
        if let Some(value) = header_value(text, "neighborhood") {
            let neighborhood = TableNeighborhood::named(value)?;
            if self.neighborhood.replace(neighborhood).is_some_and(|old| old != neighborhood) {
                return Err(Error::invalid("the table already has another neighborhood"));
            }
            return Ok(());
        }
        if let Some(value) = header_value(text, "symmetries") {
            let neighborhood = self.neighborhood.ok_or_else(|| missing_header("neighborhood"))?;
            // As in Golly, the last such line applies to the whole table.
            self.symmetry = Some(neighborhood.symmetry(value)?);
            return Ok(());
        }
        let (states, neighborhood, _) = self.headers()?;
        match strip_prefix_ignoring_case(text, "var") {
            Some(definition) if definition.starts_with(char::is_whitespace) => {
                self.define(definition, states, allowance)
            }
            _ => self.add_transitions(text, states, neighborhood.ring.len() + 2),
        }
    }

    fn headers(&self) -> Result<(u16, &'static TableNeighborhood, TableSymmetry)> {
        Ok((
            self.states.ok_or_else(|| missing_header("n_states"))?,
            self.neighborhood.ok_or_else(|| missing_header("neighborhood"))?,
            self.symmetry.ok_or_else(|| missing_header("symmetries"))?,
        ))
    }

    fn set_states(&mut self, value: &str) -> Result<()> {
        let Ok(states @ 2..=256) = value.parse() else {
            return Err(Error::invalid(format!("n_states must be from 2 to 256, not '{}'", excerpt(value))));
        };
        match self.states.replace(states) {
            Some(old) if old != states => return Err(Error::invalid(format!("the table already has {old} states"))),
            Some(_) => {}
            None => {
                for state in all_states(states) {
                    self.set_id(StateMask::from_iter([state]));
                }
            }
        }
        Ok(())
    }

    fn set_id(&mut self, set: StateMask) -> SetId {
        *self.set_ids.entry(set).or_insert_with(|| {
            self.sets.push(set);
            (self.sets.len() - 1) as SetId
        })
    }

    /// Reads `name = {1, 2, other}`.
    fn define(&mut self, definition: &'a str, states: u16, allowance: &mut Allowance) -> Result<()> {
        self.definitions += 1;
        if self.definitions > MOST_VARIABLES {
            return Err(Error::limit(format!("a table is limited to {} variables", grouped(MOST_VARIABLES))));
        }
        let mut words = definition.split(|c: char| c.is_whitespace() || "={,}".contains(c)).filter(|w| !w.is_empty());
        let name = words.next();
        let mut values = Vec::new();
        let mut set = StateMask::default();
        for word in words {
            let listed = match self.variables.get(word) {
                Some(variable) => &variable.values[..],
                None => &[parse_state(word, states)?],
            };
            allowance.spend_steps(LOOKUP_STEPS + listed.len())?;
            for &state in listed {
                if !set.contains(state) {
                    set.insert(state);
                    values.push(state);
                }
            }
        }
        let Some(name) = name.filter(|_| !values.is_empty()) else {
            return Err(Error::invalid("expected a variable such as 'var a={0,1}'"));
        };
        let set = self.set_id(set);
        self.variables.insert(name, TableVariable { values, set });
        Ok(())
    }

    /// The first `count` entries of a transition.
    fn entries(&self, text: &'a str, states: u16, count: usize) -> Result<Vec<&'a str>> {
        let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
        let mut entries: Vec<_> = words.take(count).collect();
        let may_be_bare = states <= 10 && self.variables.is_empty() && !text.contains(',');
        if let Some(&digits) = entries.first()
            && may_be_bare
            && is_digits(digits)
            && (digits.len() >= count || entries.len() == 1)
        {
            entries = (0..count.min(digits.len())).map(|index| &digits[index..=index]).collect();
        }
        if entries.len() < count {
            return Err(Error::invalid(format!("a transition needs {count} entries, but this has {}", entries.len())));
        }
        Ok(entries)
    }

    /// Adds a transition for each choice of values for the line's bound variables.
    fn add_transitions(&mut self, text: &'a str, states: u16, count: usize) -> Result<()> {
        let entries = self.entries(text, states, count)?;
        let mut sets = Vec::new();
        // Sorted by name, since the first changes fastest.
        let mut bound: BTreeMap<&str, BoundVariable> = BTreeMap::new();
        for (place, &entry) in entries.iter().enumerate() {
            let Some(variable) = self.variables.get(entry) else {
                sets.push(parse_state(entry, states)?.into());
                continue;
            };
            sets.push(variable.set);
            if entries.iter().filter(|&&other| other == entry).count() > 1 {
                bound
                    .entry(entry)
                    .or_insert(BoundVariable { values: &variable.values, places: vec![] })
                    .places
                    .push(place);
            } else if place == count - 1 && variable.values.len() > 1 {
                return Err(Error::invalid(format!("the output '{}' is not among the inputs", excerpt(entry))));
            }
        }

        let choices = bound.values().fold(1usize, |product, binding| product.saturating_mul(binding.values.len()));
        if choices > MOST_TRANSITIONS - self.transitions.len() {
            let most = grouped(MOST_TRANSITIONS);
            return Err(Error::limit(format!(
                "with its bound variables expanded, a table is limited to {most} transitions"
            )));
        }
        for mut choice in 0..choices {
            for BoundVariable { values, places } in bound.values() {
                for &place in places {
                    sets[place] = values[choice % values.len()].into();
                }
                choice /= values.len();
            }
            let mut inputs = [0; 9];
            inputs[..count - 1].copy_from_slice(&sets[..count - 1]);
            self.transitions.push(TableTransition { inputs, output: sets[count - 1] as u8 });
        }
        Ok(())
    }
}

/// A variable that occurs more than once in a line, and so has one value throughout it.
struct BoundVariable<'a> {
    values: &'a [u8],
    places: Vec<usize>,
}

/// The word after `name:`.
fn header_value<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let value = strip_prefix_ignoring_case(text, name)?.trim_start().strip_prefix(':')?;
    Some(value.split_whitespace().next().unwrap_or(""))
}

fn missing_header(name: &str) -> Error {
    Error::invalid(format!("the table must first have a line '{name}:'"))
}

fn parse_state(word: &str, states: u16) -> Result<u8> {
    match word.parse::<u8>() {
        Ok(state) if u16::from(state) < states => Ok(state),
        _ if is_digits(word) => {
            Err(Error::invalid(format!("there is no state {}: the last is {}", excerpt(word), states - 1)))
        }
        _ => Err(Error::invalid(format!("'{}' is neither a state nor a variable", excerpt(word)))),
    }
}
