//! The small edits that might fix a bug, each with how often that kind of edit is the fix.

mod expressions;
pub mod fix;
mod statements;

pub use fix::Fix;
use fix::Fixes;
use itertools::Itertools;

use super::outline::Outline;
use super::tokens::tokens;

/// Every fix for `source`, the likeliest first. `others` are the rest of the program.
pub fn for_source(source: &str, outline: &Outline, others: &[&str]) -> Vec<Fix> {
    let own = tokens(source);
    let mut fixes = Fixes {
        source,
        found: Vec::new(),
    };
    let known = expressions::Declared::in_program(&own, others);
    expressions::offer(&mut fixes, &own, outline, &known);
    statements::offer(&mut fixes, &own, outline, &known);
    let mut found = fixes.found;
    found.retain(|fix| fix.text != source);
    found.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood));
    found
        .into_iter()
        .unique_by(|fix| fix.text.clone())
        .collect()
}
