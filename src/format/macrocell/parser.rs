//! Reading macrocell, and telling whether it was cut short.

use super::conventions::{OUR_SIGNATURE, RULE_PIECE_TAG, RULE_TAG, anchor};
use super::nodes::NumberedNodes;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::text::{starts_with_ignoring_case, strip_prefix_ignoring_case};
use crate::format::input::lines::TextLine;
use crate::format::parsing::embedded::rule_name;
use crate::format::parsing::info::FileInfo;
use crate::format::parsing::parser::Parser;
use crate::format::parsing::states::StateMap;
use crate::format::parsing::timeline::RecordedFrames;
use crate::pattern::{Cells, Tree};

#[derive(Default)]
pub(crate) struct MacrocellParser {
    nodes: NumberedNodes,
    /// Present once the data has begun.
    states: Option<StateMap>,
    has_timeline: bool,
    frames: Option<RecordedFrames>,
    signature: String,
    has_rule_line: bool,
}

impl Parser for MacrocellParser {
    fn read_line(&mut self, line: TextLine<'_>, info: &mut FileInfo) -> Result<()> {
        if line.text.starts_with('#') {
            return self.read_hash_line(line, info);
        }
        if self.states.is_none() && starts_with_ignoring_case(line.text, "[M2]") {
            self.signature = line.text.to_owned();
            return Ok(());
        }
        if line.text.is_empty() {
            return Ok(());
        }
        let states = match &mut self.states {
            Some(states) => states,
            None => {
                info.use_embedded_rules();
                info.rule()?;
                self.states.insert(info.state_map())
            }
        };
        self.nodes.add_line(line, states).map_err(|error| line.locate(error))
    }

    fn finish(self: Box<Self>, info: &mut FileInfo) -> Result<Cells> {
        info.use_embedded_rules();
        info.is_positioned = true;
        if let Some(sign) = self.sign_of_truncation(info) {
            if self.is_ours() {
                return Err(Error::invalid(format!("the file is cut short: {sign}")));
            }
            info.warn(format!("{sign}, so the file may be cut short"));
        }
        if let Some(frames) = &self.frames {
            info.generation = frames.generation_of(self.nodes.count() as u64, &info.generation);
            limits::check_generation(&info.generation)?;
        }
        let Some(states) = &self.states else { return Ok(Cells::default()) };
        info.note_states(states)?;
        if self.has_timeline {
            info.warn("the file holds a timeline, of which only the last frame was read");
            info.note_dropped("the other frames of the timeline");
        } else if self.nodes.has_unused() {
            info.note_dropped("the nodes that are not part of the last one");
        }
        Ok(Cells { tree: self.nodes.into_tree(), anchor: anchor() })
    }
}

impl MacrocellParser {
    fn read_hash_line(&mut self, line: TextLine<'_>, info: &mut FileInfo) -> Result<()> {
        if let Some(generation) = strip_prefix_ignoring_case(line.text, "#G")
            && generation.trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '-')
        {
            info.set_generation(generation).map_err(|error| line.locate(error))
        } else if let Some(fields) = line.text.strip_prefix("#FRAME") {
            self.has_timeline = true;
            if let Some(fields) = fields.strip_prefix('S') {
                self.frames = RecordedFrames::parse(fields);
            } else if let Some(frames) = &mut self.frames {
                frames.add_frame(fields);
            }
            Ok(())
        } else if let Some(rule_line) = line_of_rule(line)
            && (!info.embedded_rules.is_empty() || rule_name(rule_line.text).is_some())
        {
            info.embedded_rules.add_line(rule_line)
        } else {
            self.has_rule_line |= starts_with_ignoring_case(line.text, "#R");
            info.read_hash_line(line)
        }
    }

    /// Whether Lifescope wrote the file, or it is no more than the start of our signature.
    fn is_ours(&self) -> bool {
        let is_bare = self.nodes.count() == 0 && !self.has_rule_line;
        self.signature.starts_with(OUR_SIGNATURE) || is_bare && OUR_SIGNATURE.starts_with(&self.signature)
    }

    fn sign_of_truncation(&self, info: &FileInfo) -> Option<String> {
        let count = self.nodes.count();
        let is_ours = self.is_ours();
        let stated_count = self.signature.strip_suffix(" nodes").and_then(|text| text.rsplit(' ').next()?.parse().ok());
        let stated_count: Option<usize> = stated_count.filter(|_| is_ours);
        if let Some(stated) = stated_count
            && count < stated
        {
            return Some(format!("it has {count} of its {stated} nodes"));
        }
        let Some(root_level) = self.nodes.root_level() else {
            let lacks_our_rule = self.signature.starts_with(OUR_SIGNATURE) && !self.has_rule_line;
            let stops_early = lacks_our_rule || stated_count.is_none() && info.lacks_last_line_end;
            return stops_early.then(|| "it ends before the first node".to_owned());
        };
        let sign = if self.has_timeline {
            return None;
        } else if self.nodes.has_unused() {
            "some nodes are not part of the last one"
        } else if is_ours && root_level < Tree::LEAST_LEVEL {
            "the last node is too small to be the root"
        } else if info.lacks_last_line_end && self.nodes.could_last_line_go_on() {
            "the last line may lack its end"
        } else {
            return None;
        };
        Some(sign.to_owned())
    }
}

/// What a line holds of a rule file, if it has that tag.
fn line_of_rule(line: TextLine<'_>) -> Option<TextLine<'_>> {
    let is_continuation = line.text.starts_with(RULE_PIECE_TAG);
    let tagged = line.text.strip_prefix(if is_continuation { RULE_PIECE_TAG } else { RULE_TAG })?;
    Some(TextLine { text: tagged.strip_prefix(' ').unwrap_or(tagged), is_continuation, ..line })
}
