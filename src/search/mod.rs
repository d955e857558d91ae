//! The soup search: running random soups until they settle, and counting what they leave.
//!
//! A [`Search`] names a rule, a [symmetry](soup) and a prefix for seeds. A [`Searcher`] turns a range of its soups into
//! a [`Haul`], as a plain function: no cache, thread or instruction set changes the answer, so hauls of any ranges add
//! up to the haul of the whole. [`runner`] shares a range out among threads, and [`haul_text`] stores the result.
//!
//! ```text
//! seed ─soup→ board ─settles→ clusters ─catalog→ codes ─┬→ haul
//!               └─too wide, long or busy→ hard_soup ────┘
//! ```
//!
//! Nearly every soup ends on the [`board`]. It steps only the [`pending`] blocks of a [`grid`], a [`round`] of eight
//! generations at a time, and moves lone [`ships`] by arithmetic. The ash is cut into [`clusters`], and the [`catalog`]
//! analyses each [`shape`] once. Any other soup, and every one in a Generations rule, is a [`hard_soup`], for `identify`
//! to finish and [`growth`] to name. Life also has [`records`] of whole soups.

mod board;
mod cache;
mod catalog;
mod clusters;
mod definition;
mod describe;
mod engines;
mod grid;
mod growth;
mod hard_soup;
mod haul;
mod haul_text;
mod pending;
mod ranges;
mod records;
mod round;
mod runner;
mod save_schedule;
mod searcher;
mod shape;
mod ships;
mod soup;
#[cfg(test)]
mod tests;

pub(crate) use definition::{MOST_SOUPS, Search, check_prefix, random_prefix};
pub(crate) use describe::{Describer, Description, is_notable, rate_text};
pub(crate) use haul::{Haul, Seed};
pub(crate) use haul_text::{catagolue_name, is_haul, load_haul, read_haul, save_haul, write_haul};
pub(crate) use runner::{run, skim};
pub(crate) use save_schedule::SaveSchedule;
pub(crate) use soup::SoupSymmetry;
