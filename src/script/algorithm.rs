//! Golly's algorithms. A script can name one, and that picks a rule and a step as in Golly, but never the engine.

use crate::base::error::{Error, Result};
use crate::rule::{Family, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GollyAlgorithm {
    QuickLife,
    HashLife,
    Generations,
    LargerThanLife,
    Jvn,
    RuleLoader,
    /// Only in Golly 4 and later.
    Super,
}

impl GollyAlgorithm {
    /// In the order of Golly's menu, in which they are also tried for a rule.
    pub(super) const LISTED: [Self; 6] =
        [Self::QuickLife, Self::HashLife, Self::Generations, Self::LargerThanLife, Self::Jvn, Self::RuleLoader];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::QuickLife => "QuickLife",
            Self::HashLife => "HashLife",
            Self::Generations => "Generations",
            Self::LargerThanLife => "Larger than Life",
            Self::Jvn => "JvN",
            Self::RuleLoader => "RuleLoader",
            Self::Super => "Super",
        }
    }

    pub(super) fn named(name: &str) -> Result<Self> {
        if matches!(name, "RuleTable" | "RuleTree") {
            return Ok(Self::RuleLoader);
        }
        let mut all = Self::LISTED.into_iter().chain([Self::Super]);
        all.find(|algorithm| algorithm.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::invalid(format!("'{name}' is not one of {}", Self::LISTED.map(Self::name).join(", ")))
        })
    }

    /// This one if it runs the rule, and else the first that does.
    pub(super) fn or_one_for(self, rule: &Rule) -> Self {
        let mut candidates = [self].into_iter().chain(Self::LISTED);
        candidates.find(|algorithm| algorithm.runs(rule)).unwrap_or(Self::RuleLoader)
    }

    pub(super) fn runs(self, rule: &Rule) -> bool {
        match (self, rule.family()) {
            (Self::QuickLife | Self::HashLife, Family::TwoState(_))
            | (Self::Generations, Family::Generations(_))
            | (Self::LargerThanLife, Family::Range(_))
            | (Self::Super | Self::RuleLoader, Family::Marked(_))
            | (Self::RuleLoader, Family::Table(_)) => true,
            (Self::RuleLoader, Family::TwoState(_)) => rule.name() == Rule::default().name(),
            (Self::Jvn, Family::Table(_)) => ["JvN29", "Nobili32", "Hutton32"].contains(&rule.name()),
            _ => false,
        }
    }

    /// What takes the place of a rule that it cannot run.
    pub(super) fn usual_rule(self) -> &'static str {
        match self {
            Self::QuickLife | Self::HashLife | Self::RuleLoader => "B3/S23",
            Self::Generations => "12/34/3",
            Self::LargerThanLife => "R1,C0,M0,S2..3,B3..3,NM",
            Self::Jvn => "JvN29",
            Self::Super => "LifeSuper",
        }
    }

    pub(super) fn usual_base(self) -> u32 {
        if matches!(self, Self::QuickLife | Self::LargerThanLife) { 10 } else { 8 }
    }
}
