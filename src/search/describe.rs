//! What a code in a census stands for, in words and in cells.

use super::definition::analyzer_for;
use super::growth::{PATHOLOGICAL, is_linear};
use crate::analysis::{Motion, ObjectAnalyzer, cells_in};
use crate::base::error::Result;
use crate::base::number::grouped;
use crate::format::apgcode;
use crate::pattern::Pattern;
use crate::platform::control::Control;
use crate::rule::Rule;

/// A ship of a longer period is not run to find its speed.
const LONGEST_FOLLOWED_PERIOD: u64 = 1 << 13;
const LIFE_GROWTH_NAMES: [(&str, &str); 2] = [
    ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "block-laying switch engine"),
    ("yl384_1_59_7aeb1999980c43b4945fb7fcdb023326", "glider-producing switch engine"),
];

/// Whether a code is worth announcing: anything but a still life or an oscillator of period 2.
pub(crate) fn is_notable(code: &str) -> bool {
    !code.starts_with("xs") && !code.starts_with("xp2_")
}

/// Soups a second, with decimals if they are few, as in a rule that explodes.
pub(crate) fn rate_text(rate: f64) -> String {
    if rate < 10.0 { format!("{rate:.2}") } else { grouped(rate.round() as u64) }
}

#[derive(Clone, Debug)]
#[cfg_attr(browser, derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Description {
    /// Its name, or failing that its kind.
    pub label: String,
    pub motion: Option<Motion>,
    /// `None` for a code that holds no cells.
    pub pattern: Option<Pattern>,
}

/// Describes the codes of one rule.
pub(crate) struct Describer {
    rule: Rule,
    analyzer: ObjectAnalyzer,
}

impl Describer {
    pub(crate) fn new(rule: &Rule) -> Result<Self> {
        Ok(Self { rule: rule.clone(), analyzer: analyzer_for(rule)? })
    }

    /// Takes any text, since a haul may come from anywhere.
    pub(crate) fn describe(&self, code: &str) -> Description {
        let pattern = apgcode::decode_in(code, &self.rule).ok().map(|cells| {
            let mut pattern = Pattern::from(cells).with_rule(self.rule.clone());
            pattern.metadata.name = Some(self.name(code).unwrap_or(code).to_owned());
            pattern
        });
        let motion = self.motion(code, pattern.as_ref());
        let label = match (self.name(code), motion) {
            (Some(name), _) => name.to_owned(),
            (_, Some(motion)) if motion.moves() => format!("{} spaceship", motion.velocity()),
            _ => kind(code).unwrap_or_else(|| "unknown".to_owned()),
        };
        Description { label, motion, pattern }
    }

    fn name(&self, code: &str) -> Option<&'static str> {
        match LIFE_GROWTH_NAMES.iter().find(|&&(known, _)| known == code) {
            Some(&(_, name)) if self.rule == Rule::default() => Some(name),
            _ => self.analyzer.name(code),
        }
    }

    fn motion(&self, code: &str, pattern: Option<&Pattern>) -> Option<Motion> {
        if code.starts_with("xs") {
            return Some(Motion { period: 1, dx: 0, dy: 0 });
        }
        if let Some(period) = number_after(code, "xp") {
            return Some(Motion { period, dx: 0, dy: 0 });
        }
        let period = number_after(code, "xq")?.min(LONGEST_FOLLOWED_PERIOD);
        let cells = cells_in(&pattern?.cells.tree).ok()?;
        Some(self.analyzer.follow(&cells, period, &Control::default()).ok()??.motion())
    }
}

fn number_after(code: &str, start: &str) -> Option<u64> {
    let digits = code.strip_prefix(start)?.split(|symbol: char| !symbol.is_ascii_digit()).next()?;
    digits.parse().ok().filter(|&number| number > 0)
}

fn kind(code: &str) -> Option<String> {
    let times = |start: &str, unit: u64| number_after(code, start).map(|number| grouped(number.saturating_mul(unit)));
    let either = |spelled: &str, oversized: &str| times(spelled, 1).or_else(|| times(oversized, 1));
    Some(match code {
        PATHOLOGICAL => "chaos that does not grow".to_owned(),
        "zz_REPLICATOR" => "replicator".to_owned(),
        "zz_LINEAR" => "irregular linear growth".to_owned(),
        "zz_EXPLOSIVE" => "faster than linear growth".to_owned(),
        "zz_QUADRATIC" => "quadratic growth".to_owned(),
        _ if is_linear(code) => format!("linear growth of period {}", times("yl", 1)?),
        _ if code.starts_with("methuselah") => format!("soup that lasts {} generations", times("methuselah_", 1000)?),
        _ if code.starts_with("messless") => format!("soup that dies after {} generations", times("messless_", 100)?),
        _ if code.starts_with("megasized") => format!("soup that leaves {} cells", times("megasized_", 100)?),
        _ if let Some(cells) = either("xs", "ov_s") => format!("{cells}-cell still life"),
        _ if let Some(period) = either("xp", "ov_p") => format!("period {period} oscillator"),
        _ => format!("period {} spaceship", either("xq", "ov_q")?),
    })
}
