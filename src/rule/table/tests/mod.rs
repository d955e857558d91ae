mod appearance;
mod built_in;
mod definitions;
mod lookup;
mod random_tables;

use std::sync::Arc;

use super::{RuleSources, SuppliedRule, TableRule};
use crate::base::error::Result;
use crate::rule::{Family, Rule};

/// Rule files as a pattern supplies them, each with its name.
fn supplying(files: &[(&str, &str)]) -> RuleSources {
    let supplied =
        files.iter().map(|&(name, text)| SuppliedRule { name: name.into(), text: text.into(), first_line: 1 });
    RuleSources { supplied: supplied.collect(), folders: Vec::new() }
}

/// The rule of one file, on a grid, so that it may fill empty space.
fn read(text: &str) -> Result<Rule> {
    Rule::parse_in("Test:T8,8", &supplying(&[("Test", text)]))
}

fn table_of(rule: &Rule) -> Arc<TableRule> {
    let Family::Table(table) = rule.family() else { panic!("{rule} is no table") };
    Arc::clone(table)
}

/// A file whose table's own lines start at line 6.
fn table_file(states: u16, neighborhood: &str, symmetry: &str, lines: &str) -> String {
    format!("@RULE Test\n@TABLE\nn_states:{states}\nneighborhood:{neighborhood}\nsymmetries:{symmetry}\n{lines}\n")
}
