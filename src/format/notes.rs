//! What a file says besides its cells: words, rule, generation and position, mostly on lines that start with `#`.

use num_bigint::{BigInt, BigUint};

use super::lines::{Line, at_line};
use super::read::Loaded;
use super::states::States;
use crate::base::error::{Error, Result};
use crate::base::geometry::Point;
use crate::base::text::{excerpt, printable, strip_prefix_ignoring_case};
use crate::base::{limits, number};
use crate::pattern::{Cells, Metadata, Pattern};
use crate::rule::Rule;

/// The LifeViewer commands that add cells.
const DRAWING_COMMANDS: [&str; 3] = ["PASTE", "RLE", "RANDOMIZE"];

#[derive(Default)]
pub(super) struct Notes {
    metadata: Metadata,
    comment_bytes: u64,
    warnings: Vec<String>,
    /// The rule as the file gives it, with its number of states.
    own_rule: Option<Result<(Rule, u16)>>,
    chosen_rule: Option<Rule>,
    /// Whether there has been an Xlife `#I file x y` line.
    has_includes: bool,
    pub generation: BigUint,
    /// From `#CXRLE Pos=x,y`.
    pub position: Option<Point>,
    /// From the latest `#P x y` or `#R x y`.
    pub block: Option<Point>,
    /// Whether the file says where its cells go, so that they should stay there on a grid that the user chose.
    pub is_positioned: bool,
}

impl Notes {
    pub(super) fn new(chosen_rule: Option<Rule>) -> Self {
        Self { chosen_rule, ..Self::default() }
    }

    /// Takes in a line that starts with `#`.
    pub(super) fn tagged(&mut self, line: Line<'_>) -> Result<()> {
        let body = &line.text[1..];
        if let Some(fields) = strip_prefix_ignoring_case(body, "CXRLE") {
            return self.extended(fields).map_err(|error| line.blame(error));
        }
        let tag = body.chars().next().unwrap_or('C');
        let rest = &body[body.len().min(tag.len_utf8())..];
        // In "#Rotated by hand", the R is not a tag.
        let is_apart = rest.chars().next().is_none_or(char::is_whitespace);
        match (tag.to_ascii_uppercase(), integer_pair(rest.trim())) {
            ('P' | 'R', Some(pair)) => self.block = Some(point(pair).map_err(|error| line.blame(error))?),
            ('P' | 'R', _) if rest.is_empty() => self.block = Some(Point::default()),
            ('P', _)
                if is_apart && rest.trim_start().starts_with(|c: char| "+-−–".contains(c) || c.is_ascii_digit()) =>
            {
                return Err(line.invalid("expected two coordinates after #P"));
            }
            ('R', _) if self.own_rule.is_none() && (is_apart || rest.parse::<Rule>().is_ok()) => {
                self.set_rule(rest, line.number);
            }
            ('I', _) if is_apart && rest.split_whitespace().nth(1).is_some_and(|x| x.parse::<i64>().is_ok()) => {
                self.has_includes = true;
                self.comment(body);
            }
            ('N', _) if is_apart => self.name(rest),
            ('O', _) if is_apart => self.author(rest),
            ('C' | 'D', _) if is_apart => self.comment(rest),
            _ => self.comment(body),
        }
        Ok(())
    }

    /// Reads `Pos=x,y Gen=n`.
    fn extended(&mut self, fields: &str) -> Result<()> {
        let fields = fields.to_ascii_lowercase();
        let value = |key: &str| {
            let rest = fields.split_once(key)?.1.trim_start().strip_prefix('=')?;
            let is_next_key = |word: &&str| word.starts_with(char::is_alphabetic);
            Some(rest.split_whitespace().take_while(|word| !is_next_key(word)).collect::<Vec<_>>().join(" "))
        };
        if let Some(position) = value("pos") {
            let pair = integer_pair(&position).ok_or_else(|| Error::invalid("expected a position such as Pos=-3,4"))?;
            self.position = Some(point(pair)?);
        }
        value("gen").map_or(Ok(()), |generation| self.set_generation(&generation))
    }

    pub(super) fn set_generation(&mut self, text: &str) -> Result<()> {
        let invalid = |_| Error::invalid(format!("'{}' is not a generation", excerpt(text.trim())));
        self.generation = number::parse_count(text).map_err(invalid)?;
        limits::check_generation(&self.generation)
    }

    /// A fault in the rule is reported only if the rule comes to be used.
    pub(super) fn set_rule(&mut self, text: &str, line: u64) {
        self.set_parsed_rule(Rule::parse_with_states(text), line);
    }

    pub(super) fn set_parsed_rule(&mut self, rule: Result<(Rule, u16)>, line: u64) {
        self.own_rule = Some(rule.map_err(|error| at_line(line, error)));
    }

    /// The rule that the pattern will run in.
    pub(super) fn rule(&self) -> Result<Rule> {
        match (&self.chosen_rule, self.own_rule.clone()) {
            (Some(rule), _) => Ok(rule.clone()),
            (None, own) => own.map_or(Ok(Rule::default()), |own| Ok(own?.0)),
        }
    }

    /// What the states in the file's data mean.
    pub(super) fn states(&self) -> Result<States> {
        self.rule()?;
        Ok(self.own_rule.as_ref().map_or(States::new(Some(2)), |own| States::new(own.as_ref().ok().map(|own| own.1))))
    }

    pub(super) fn name(&mut self, text: &str) {
        self.first_or_comment(text, |metadata| &mut metadata.name);
    }

    pub(super) fn author(&mut self, text: &str) {
        self.first_or_comment(text, |metadata| &mut metadata.author);
    }

    fn first_or_comment(&mut self, text: &str, field: impl Fn(&mut Metadata) -> &mut Option<String>) {
        match field(&mut self.metadata) {
            Some(_) => self.comment(text),
            empty => *empty = Some(printable(text).trim().to_owned()).filter(|text| !text.is_empty()),
        }
    }

    /// One leading space parts a comment from its tag. Any more may be lining up a diagram.
    pub(super) fn comment(&mut self, text: &str) {
        if self.comment_bytes <= limits::COMMENT_BYTES {
            self.comment_bytes += (size_of::<String>() + text.len()) as u64;
            let text = printable(text);
            self.metadata.comments.push(text.strip_prefix(' ').unwrap_or(&text).trim_end().to_owned());
        }
    }

    pub(super) fn warn(&mut self, warning: impl AsRef<str>) {
        self.warnings.push(printable(warning.as_ref()));
    }

    pub(super) fn into_loaded(mut self, cells: Cells, rule: Rule) -> Loaded {
        if self.comment_bytes > limits::COMMENT_BYTES {
            self.warn(format!("only the first {} of comments were kept", number::bytes(limits::COMMENT_BYTES)));
        }
        if self.has_includes {
            self.warn("the files that #I lines include were not read, so their cells are missing");
        }
        if let Some(command) = drawing_command(&self.metadata.comments) {
            self.warn(format!("the LifeViewer command {command} was ignored, so the cells that it adds are missing"));
        }
        let pattern = Pattern { cells, rule, generation: self.generation, metadata: self.metadata };
        Loaded { pattern, warnings: self.warnings }
    }
}

fn drawing_command(comments: &[String]) -> Option<&'static str> {
    let (mut is_in_script, mut is_quoted) = (false, false);
    comments.iter().flat_map(|comment| comment.split_whitespace()).find_map(|word| {
        is_in_script = word == "[[" || (is_in_script && word != "]]");
        is_quoted = is_in_script && is_quoted != (word.matches('"').count() % 2 == 1);
        DRAWING_COMMANDS.into_iter().find(|&command| is_in_script && !is_quoted && word == command)
    })
}

/// The two integers that make up `text`, parted by white space, a comma or a semicolon.
pub(super) fn integer_pair(text: &str) -> Option<[&str; 2]> {
    let is_integer = |word: &str| {
        let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    };
    let (x, y) = text.split_once([' ', '\t', ',', ';'])?;
    let y = y.trim_start_matches([' ', '\t', ',', ';']);
    (is_integer(x) && is_integer(y)).then_some([x, y])
}

/// A position, from [`integer_pair`].
pub(super) fn point([x, y]: [&str; 2]) -> Result<Point> {
    let coordinate = |text: &str| {
        let value = (text.len() <= limits::POSITION_LOG2 as usize).then(|| text.parse::<BigInt>().ok()).flatten();
        value
            .filter(|value| value.bits() <= limits::POSITION_LOG2.into())
            .ok_or_else(|| Error::limit(format!("a coordinate is too large: the limit is 2^{}", limits::POSITION_LOG2)))
    };
    Ok(Point { x: coordinate(x)?, y: coordinate(y)? })
}
