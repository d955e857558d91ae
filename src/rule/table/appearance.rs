//! The sections of a rule file that say how its states look. A fault in them never stops the rule from running.

use super::file::{RuleFile, RuleSection};
use super::{icons, xpm};
use crate::base::text::{excerpt, printable};
use crate::rule::style::StateStyle;

pub(super) const STYLE_SECTIONS: [&str; 3] = ["NAMES", "COLORS", "ICONS"];

/// Changes `styles`, which has an entry for each state, by the first section of each kind in `files`.
pub(super) fn apply(files: &[RuleFile], styles: &mut [StateStyle]) {
    if let Some(section) = first_section(files, "NAMES") {
        apply_names(&section, styles);
    }
    if let Some(section) = first_section(files, "COLORS") {
        apply_colors(&section, styles);
    }
    if let Some(section) = first_section(files, "ICONS") {
        apply_icons(&section, styles);
    }
}

pub(super) fn first_section<'a>(files: &'a [RuleFile], name: &str) -> Option<RuleSection<'a>> {
    files.iter().flat_map(RuleFile::sections).find(|section| section.name == name)
}

fn apply_names(section: &RuleSection, styles: &mut [StateStyle]) {
    for line in section.body.lines() {
        if let Some((state, name)) = line.trim().split_once(char::is_whitespace)
            && let Some(style) = state.parse().ok().and_then(|state: usize| styles.get_mut(state))
        {
            style.name = Some(printable(&excerpt(name.trim())));
        }
    }
}

fn apply_colors(section: &RuleSection, styles: &mut [StateStyle]) {
    let rgb = |numbers: &[usize]| [0, 1, 2].map(|channel| numbers[channel].min(255) as u8);
    // A gradient covers all the live states, so only the last one shows, under the lines that follow it.
    let mut gradient = None;
    let mut colors = vec![None; styles.len()];
    for (_, text) in section.statements() {
        let numbers = leading_numbers(text);
        if numbers.len() == 6 {
            gradient = Some((rgb(&numbers), rgb(&numbers[3..])));
            colors[1..].fill(None);
        } else if numbers.len() >= 4 && numbers[0] < colors.len() {
            colors[numbers[0]] = Some(rgb(&numbers[1..]));
        }
    }
    let last_step = styles.len().saturating_sub(2).max(1);
    for (state, (style, color)) in styles.iter_mut().zip(colors).enumerate() {
        let graded = gradient.filter(|_| state > 0).map(|(from, to)| blend(from, to, state - 1, last_step));
        style.color = color.or(graded).or(style.color);
    }
}

/// Up to six. Text may follow the last without a space.
fn leading_numbers(text: &str) -> Vec<usize> {
    let end = text.find(|c: char| !c.is_ascii_digit() && !c.is_whitespace()).unwrap_or(text.len());
    text[..end].split_whitespace().take(6).map_while(|word| word.parse().ok()).collect()
}

fn blend(from: [u8; 3], to: [u8; 3], step: usize, last_step: usize) -> [u8; 3] {
    [0, 1, 2].map(|channel| {
        let sum = usize::from(from[channel]) * (last_step - step) + usize::from(to[channel]) * step;
        ((sum + last_step / 2) / last_step) as u8
    })
}

/// Takes the largest pictures that the section has or, failing that, the first set that it names.
fn apply_icons(section: &RuleSection, styles: &mut [StateStyle]) {
    let live_states = styles.len() - 1;
    let named = || section.body.lines().find_map(|line| icons::named_set(line.trim(), live_states));
    let Some(set) = xpm::largest_set(section.body, live_states).or_else(named) else { return };
    for (index, style) in styles[1..].iter_mut().enumerate() {
        style.icon = set.get(index).or(set.last()).cloned();
    }
}
