//! The `structure` group: applies each of the assignment's rules to the compiled classes.

use anyhow::{Context, Result};

use super::compile::{Compiled, needs_class};
use super::results::CheckResults;
use crate::judge::structure::{Test, rule};
use crate::result::{Group, Verdict};

pub fn check(compiled: &Compiled, results: &mut CheckResults<'_>) -> Result<()> {
    let classes = &compiled.classes;
    for id in results.checks_of(Group::Structure) {
        let rule = rule(&id.name).with_context(|| format!("{id} is not a known rule"))?;
        let verdict = match rule.test {
            Test::Class(name, test) => match classes.get(name) {
                Some(class) => Verdict::unless(rule.finding, test(class, classes)),
                None => needs_class(name),
            },
            Test::Program(test) => {
                compiled.unless_broken(Verdict::unless(rule.finding, test(classes)))
            }
        };
        results.record(id, verdict);
    }
    Ok(())
}
