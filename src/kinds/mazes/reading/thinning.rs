//! Bounds the work of reading a flood of debugging lines.

use std::collections::HashMap;

/// How many lines of one shape are read, and how many in all from each end.
const COPIES: usize = 3;
const AT_EACH_END: usize = 150;

/// `lines` without those that only repeat others with new numbers, and without the middle of what is
/// then left. Whatever is `needed` stays.
pub fn thinned<T: AsRef<str>>(mut lines: Vec<T>, needed: impl Fn(&str) -> bool) -> Vec<T> {
    if lines.len() <= 2 * AT_EACH_END {
        return lines;
    }
    let mut times: HashMap<String, usize> = HashMap::new();
    lines.retain(|line| {
        let seen = times
            .entry(line.as_ref().replace(|c: char| c.is_ascii_digit(), ""))
            .or_default();
        *seen += 1;
        *seen <= COPIES || needed(line.as_ref())
    });
    let middle = AT_EACH_END..lines.len().saturating_sub(AT_EACH_END);
    let kept = lines
        .into_iter()
        .enumerate()
        .filter(|(place, line)| !middle.contains(place) || needed(line.as_ref()));
    kept.map(|(_, line)| line).collect()
}
