//! Looking past the marks of a History or Super pattern, whose trail would keep even a glider from ever returning.

use crate::base::error::Result;
use crate::pattern::Pattern;

/// The state that kills the live cells beside it.
const WALL: u8 = 6;

/// The live cells under the base rule, if the pattern has marks and none of them can affect a live cell.
pub(super) fn without_marks(pattern: &Pattern) -> Result<Option<Pattern>> {
    if !pattern.rule.lives_in_odd_states() || pattern.state_counts().contains_key(&WALL) {
        return Ok(None);
    }
    Ok(Some(pattern.clone().with_rule(pattern.rule.with_marking(None)?)))
}
