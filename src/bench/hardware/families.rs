//! A rule for each kind of shader that the `gpu` engine makes. Soups stay busy in all of them for as long as they run.

pub(super) struct RuleFamily {
    pub name: &'static str,
    pub rule: &'static str,
    /// For how many generations its speed is measured, if it is.
    pub timed_generations: Option<u64>,
}

const fn timed(name: &'static str, rule: &'static str, generations: u64) -> RuleFamily {
    RuleFamily { name, rule, timed_generations: Some(generations) }
}

const fn untimed(name: &'static str, rule: &'static str) -> RuleFamily {
    RuleFamily { name, rule, timed_generations: None }
}

/// Random, and so with no symmetry and about the largest circuit.
const MAP: &str = "MAPV6VtPPz5pE3HFmkazauhuKkSZGVDxpd6WkOsJ1PPEBcxIgcRE70SBTarzmZmmaWMCRr/6mqHFEr/cerMUkRy/Q";

/// The first is the one that matters most.
pub(super) const FAMILIES: &[RuleFamily] = &[
    timed("Life", "B3/S23", 1024),
    timed("B/S", "B34/S34", 256),
    timed("B0", "B017/S1", 256),
    timed("hexagonal", "B24/S35H", 256),
    timed("Hensel", "B2-a3/S234ik", 256),
    timed("MAP", MAP, 256),
    timed("Generations", "345/2/4", 256),
    untimed("von Neumann", "B13/S012V"),
    untimed("Hensel with B0", "B02ce3/S12-a4"),
    untimed("Generations, 3 states", "/2/3"),
    untimed("Generations, Hensel", "12/2-a3/9"),
    untimed("Generations, 256 states", "2/23/256"),
];
