//! What a file says besides its cells: metadata, rule, generation and position, mostly on lines that start with `#`.

use num_bigint::BigUint;

use super::coordinates::CoordinateText;
use super::embedded::EmbeddedRules;
use super::rules::FileRules;
use super::states::StateMap;
use crate::base::error::{Error, Result};
use crate::base::geometry::Point;
use crate::base::text::{excerpt, printable, strip_prefix_ignoring_case};
use crate::base::{limits, number};
use crate::format::input::lines::TextLine;
use crate::format::loaded::Loaded;
use crate::pattern::{Cells, Metadata, Pattern};
use crate::rule::{Family, Rule, SuppliedRule};

/// The LifeViewer commands that add cells.
const DRAWING_COMMANDS: [&str; 3] = ["PASTE", "RLE", "RANDOMIZE"];

/// Gathers all but the cells while a file is read, along with the warnings.
#[derive(Default)]
pub(crate) struct FileInfo {
    metadata: Metadata,
    comment_bytes: u64,
    warnings: Vec<String>,
    /// A phrase for each thing in the file that the pattern does not keep.
    dropped: Vec<String>,
    pub rules: FileRules,
    /// The rule files in the text that are still being read.
    pub embedded_rules: EmbeddedRules,
    /// Those that have been read.
    finished_rules: Vec<SuppliedRule>,
    /// Whether there has been an Xlife `#I file x y` line.
    has_includes: bool,
    pub generation: BigUint,
    /// Whether the text stops in the middle of a line, as a file that was cut short mostly does.
    pub lacks_last_line_end: bool,
    /// From `#CXRLE Pos=x,y`.
    pub position: Option<Point>,
    /// From the latest `#P x y` or `#R x y`.
    pub block_corner: Option<Point>,
    /// Whether the file says where its cells go, so that they should stay there on a grid that the user chose.
    pub is_positioned: bool,
}

impl FileInfo {
    pub(crate) fn new(rules: FileRules) -> Self {
        Self { rules, ..Self::default() }
    }

    /// Takes in a line that starts with `#`. Whatever is not understood is a comment.
    pub(crate) fn read_hash_line(&mut self, line: TextLine<'_>) -> Result<()> {
        let body = &line.text[1..];
        if let Some(fields) = strip_prefix_ignoring_case(body, "CXRLE") {
            return self.read_cxrle_fields(fields).map_err(|error| line.locate(error));
        }
        let mut chars = body.chars();
        let tag = chars.next().unwrap_or('C').to_ascii_uppercase();
        let rest = chars.as_str();
        if matches!(tag, 'P' | 'R')
            && let Some(coordinates) = CoordinateText::split(rest.trim())
        {
            self.block_corner = Some(coordinates.to_point().map_err(|error| line.locate(error))?);
            return Ok(());
        }

        // In "#Rotated by hand", the R is not a tag.
        let stands_alone = rest.is_empty() || rest.starts_with(char::is_whitespace);
        match tag {
            'P' | 'R' if rest.is_empty() => self.block_corner = Some(Point::default()),
            'P' if stands_alone && starts_like_a_number(rest) => {
                return Err(line.invalid("expected two coordinates after #P"));
            }
            'R' if !self.rules.has_stated() && (stands_alone || Rule::parse_built_in(rest).is_ok()) => {
                self.set_rule(rest, line.number);
            }
            'I' if stands_alone && is_xlife_include(rest) => {
                self.has_includes = true;
                self.add_comment(body);
            }
            'N' if stands_alone => self.add_name(rest),
            'O' if stands_alone => self.add_author(rest),
            'C' | 'D' if stands_alone => self.add_comment(rest),
            _ => self.add_comment(body),
        }
        Ok(())
    }

    /// Reads `Pos=x,y Gen=n`.
    fn read_cxrle_fields(&mut self, fields: &str) -> Result<()> {
        let fields = fields.to_ascii_lowercase();
        if let Some(position) = cxrle_value(&fields, "pos") {
            let Some(coordinates) = CoordinateText::split(&position) else {
                return Err(Error::invalid("expected a position such as Pos=-3,4"));
            };
            self.position = Some(coordinates.to_point()?);
        }
        if let Some(generation) = cxrle_value(&fields, "gen") {
            self.set_generation(&generation)?;
        }
        Ok(())
    }

    pub(crate) fn set_generation(&mut self, text: &str) -> Result<()> {
        let invalid = |_| Error::invalid(format!("'{}' is not a generation", excerpt(text.trim())));
        self.generation = number::parse_count(text).map_err(invalid)?;
        limits::check_generation(&self.generation)
    }

    pub(crate) fn set_rule(&mut self, text: &str, line_number: u64) {
        self.rules.set_stated(text, line_number);
    }

    /// The rule that the pattern will run in.
    pub(crate) fn rule(&self) -> Result<Rule> {
        self.rules.rule()
    }

    /// Lets the pattern's rule be one of the embedded rules that have been read.
    pub(crate) fn use_embedded_rules(&mut self) {
        if !self.embedded_rules.is_empty() {
            let mut rules = std::mem::take(&mut self.embedded_rules).finish();
            self.rules.supply(&rules);
            self.finished_rules.append(&mut rules);
        }
    }

    /// Whether the rule came from a folder, though `text` seems to define one where the parser did not look.
    pub(crate) fn may_miss_rule_in(&self, text: &str) -> bool {
        let is_table = self.rule().is_ok_and(|rule| matches!(rule.family(), Family::Table(_)));
        is_table && self.finished_rules.is_empty() && text.contains("@RULE")
    }

    /// What the states in the file's data become.
    pub(crate) fn state_map(&self) -> StateMap {
        StateMap::new(self.rules.state_meaning())
    }

    /// A second name is kept as a comment.
    pub(crate) fn add_name(&mut self, text: &str) {
        match self.metadata.name {
            Some(_) => self.add_comment(text),
            None => self.metadata.name = tidied(text),
        }
    }

    /// A second author is kept as a comment.
    pub(crate) fn add_author(&mut self, text: &str) {
        match self.metadata.author {
            Some(_) => self.add_comment(text),
            None => self.metadata.author = tidied(text),
        }
    }

    /// Only the first leading space is dropped, since any more may be lining up a diagram.
    pub(crate) fn add_comment(&mut self, text: &str) {
        let is_full = self.comment_bytes > limits::COMMENT_BYTES;
        self.comment_bytes += Self::comment_cost(text);
        if is_full {
            return;
        }
        let text = printable(text);
        let comment = text.strip_prefix(' ').unwrap_or(&text).trim_end();
        self.metadata.comments.push(comment.to_owned());
    }

    /// The bytes that a comment counts as, so that empty ones are not free.
    pub(crate) fn comment_cost(text: &str) -> u64 {
        (size_of::<String>() + text.len()) as u64
    }

    /// The cost of the comments so far, kept or not.
    pub(crate) fn comment_bytes(&self) -> u64 {
        self.comment_bytes
    }

    pub(crate) fn warn(&mut self, warning: impl AsRef<str>) {
        self.warnings.push(printable(warning.as_ref()));
    }

    /// Records something that a save would not write back, as a phrase that can follow "saving would lose".
    pub(crate) fn note_dropped(&mut self, what: impl AsRef<str>) {
        let what = printable(what.as_ref());
        if !self.dropped.contains(&what) {
            self.dropped.push(what);
        }
    }

    /// Checks the states that the data had against the rule, and records what was lost in converting them.
    pub(crate) fn note_states(&mut self, states: &StateMap) -> Result<()> {
        if let Some(count) = self.rules.state_limit()? {
            states.check_against(count)?;
        }
        if let Some(warning) = states.warning() {
            self.warn(warning);
        }
        if let Some(what) = states.dropped(&self.rules.stated_text()) {
            self.note_dropped(what);
        }
        Ok(())
    }

    /// Changes the states that `rule` lacks as [`Pattern::with_rule`] does, with a warning.
    pub(crate) fn fit_states(&mut self, cells: Cells, rule: &Rule) -> Cells {
        // Under a rule that we do not know, all but 0 is taken as alive.
        let own_rule = self.rules.stated_rule().cloned().unwrap_or_default();
        let tree = cells.tree.map_states(|state| own_rule.state_under(rule, state));
        if tree == cells.tree {
            return cells;
        }
        let highest = rule.states() - 1;
        if own_rule.lives_in_odd_states() {
            self.warn(format!("{rule} has no states above {highest}; those became 1 if alive, and 0 if not"));
        } else if highest == 1 {
            self.warn("the file has more than two states; every state but 0 was taken as alive");
        } else {
            self.warn(format!("{rule} has no states above {highest}; those became {highest}"));
        }
        self.note_dropped(format!("the cell states above {highest}"));
        Cells { tree, ..cells }
    }

    pub(crate) fn into_loaded(mut self, cells: Cells, rule: Rule) -> Loaded {
        self.keep_unused_rules_as_comments(&rule);
        if self.comment_bytes > limits::COMMENT_BYTES {
            let kept = number::bytes(limits::COMMENT_BYTES);
            self.warn(format!("only the first {kept} of comments were kept"));
            self.note_dropped(format!("the comments past the first {kept}"));
        }
        if self.has_includes {
            self.warn("the files that #I lines include were not read, so their cells are missing");
            self.note_dropped("the #I lines that include other files");
        }
        if let Some(command) = find_drawing_command(&self.metadata.comments) {
            self.warn(format!("the LifeViewer command {command} was ignored, so the cells that it adds are missing"));
        }
        let pattern = Pattern { cells, rule, generation: self.generation, metadata: self.metadata };
        let dropped = if self.dropped.is_empty() { None } else { Some(self.dropped.join(" and ")) };
        Loaded { pattern, warnings: self.warnings, dropped, bundled: None }
    }

    fn keep_unused_rules_as_comments(&mut self, rule: &Rule) {
        let is_supplied = matches!(rule.family(), Family::Table(table) if table.is_supplied);
        for embedded in std::mem::take(&mut self.finished_rules) {
            // The rule takes in what it needs from its `-shared` file.
            if is_supplied && (embedded.name == rule.name() || embedded.name.ends_with("-shared")) {
                continue;
            }
            self.note_dropped("the rule table after the pattern");
            for line in embedded.text.lines().filter(|line| !line.is_empty()) {
                self.add_comment(line);
            }
        }
    }
}

/// A name or an author as it is kept, unless it is blank.
fn tidied(text: &str) -> Option<String> {
    let text = printable(text).trim().to_owned();
    if text.is_empty() { None } else { Some(text) }
}

/// Counts the minus signs and dashes of word processors too.
fn starts_like_a_number(text: &str) -> bool {
    text.trim_start().starts_with(|c: char| c.is_ascii_digit() || "+-−–".contains(c))
}

/// Whether what follows `#I` is a file's name and then a number.
fn is_xlife_include(text: &str) -> bool {
    text.split_whitespace().nth(1).is_some_and(|x| x.parse::<i64>().is_ok())
}

/// What stands between `key=` and the next key.
fn cxrle_value(fields: &str, key: &str) -> Option<String> {
    let (_, after_key) = fields.split_once(key)?;
    let words = after_key.trim_start().strip_prefix('=')?.split_whitespace();
    let value: Vec<&str> = words.take_while(|word| !word.starts_with(char::is_alphabetic)).collect();
    Some(value.join(" "))
}

/// The first drawing command that is inside a LifeViewer script, `[[ ... ]]`, and outside quotes.
fn find_drawing_command(comments: &[String]) -> Option<&'static str> {
    let mut is_in_script = false;
    let mut is_quoted = false;
    for word in comments.iter().flat_map(|comment| comment.split_whitespace()) {
        if word == "[[" {
            is_in_script = true;
        } else if word == "]]" {
            is_in_script = false;
            is_quoted = false;
        } else if is_in_script {
            if word.matches('"').count() % 2 == 1 {
                is_quoted = !is_quoted;
            }
            if !is_quoted && let Some(command) = DRAWING_COMMANDS.into_iter().find(|&command| command == word) {
                return Some(command);
            }
        }
    }
    None
}
