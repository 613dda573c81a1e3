//! CS367's Stack. The `stack` group calls a student's Stack and names its faults, [`teststack`]
//! tries their TestStack on faulty stacks, and [`rules`] checks how both are declared.

pub mod added_methods;
pub mod breach;
pub mod calls;
pub mod conformance;
pub mod driving;
pub mod faults;
pub mod findings;
pub mod reference;
pub mod roles;
pub mod rules;
pub mod stand_ins;
pub mod teststack;

use anyhow::Result;
use calls::ItemType;
use conformance::Scenario;
use driving::StackDriver;
use faults::Failure;
use roles::STACK;
use strum::IntoEnumIterator;

use crate::checks::kind::{Kind, Material};
use crate::checks::results::CheckResults;
use crate::checks::runs::Run;
use crate::course::Suite;
use crate::course::names::Names;
use crate::program::prerequisites::needs_class;
use crate::program::session::Session;
use crate::repair::trial::{Nearness, Trial};
use crate::result::{CheckId, Group, Verdict};
use crate::sandbox::request::Variant;
use crate::toolchain::support::Support;

/// The check that a stack stays fast and small when it holds very many items.
const EFFICIENT: &str = "efficient";

/// The kind of check that takes a student's Stack through each scenario of calls.
pub struct StackCalls {
    group: Group,
    names: Names,
}

impl StackCalls {
    /// The checks go in `group`, and use the names that `suite` gives the stack's parts.
    pub fn of(group: Group, suite: &Suite) -> Self {
        Self {
            group,
            names: suite.definition.names.clone(),
        }
    }

    fn check(&self, scenario: Scenario) -> CheckId {
        self.group.check(scenario.to_string())
    }

    /// Runs every scenario, and then the check of efficiency, which it may record as skipped.
    fn find_failures(
        &self,
        driver: &mut StackDriver<'_, '_>,
        results: &mut CheckResults,
    ) -> Result<Vec<Failure>> {
        let item_type = driver.usable_item_type()?;
        let mut failures = Vec::new();
        let mut is_slow = false;
        for scenario in Scenario::iter() {
            let calls = scenario.calls(item_type, &self.names);
            let seen = driver.perform(scenario, &calls)?;
            if scenario == Scenario::Growth {
                is_slow = seen.timed_out() || seen.ran_out_of_steps();
            }
            if let Some((verdict, fault)) = driver.failure_in(&seen, scenario, &calls)? {
                let check = self.check(scenario);
                failures.push(Failure {
                    check,
                    verdict,
                    fault,
                });
            }
        }

        let growth = self.check(Scenario::Growth);
        let check = self.group.check(EFFICIENT);
        let grows = failures.iter().all(|failure| failure.check != growth);
        // A stack that is too slow for a few thousand items would only time out again with more.
        if !is_slow {
            let seen = driver.measure(item_type, grows)?;
            if grows || driving::allocated(&seen).is_some() {
                if let Some((verdict, fault)) = driving::failure_at_size(&seen, &self.names) {
                    failures.push(Failure {
                        check,
                        verdict,
                        fault,
                    });
                }
                return Ok(failures);
            }
        }
        let skipped = Verdict::skipped(growth, "a stack that passes stack/growth");
        results.record(check, skipped);
        Ok(failures)
    }

    /// One scenario, as a test of whether an edit repairs the stack.
    fn trial(&self, scenario: Scenario) -> Trial<'_> {
        let calls = scenario.calls(ItemType::Integer, &self.names);
        Trial {
            check: Some(self.check(scenario)),
            size: calls.len(),
            is_known_to_end: false,
            run: Box::new(move |session, variant| {
                let variant = variant.clone();
                let seen = StackDriver { session, variant }.explore(&calls)?;
                Ok(
                    match driving::breach_in(&seen, scenario, &calls, &self.names) {
                        Some(_) => Nearness::Wrong,
                        None => Nearness::Right,
                    },
                )
            }),
        }
    }
}

impl Kind for StackCalls {
    fn checks(&self) -> Vec<CheckId> {
        Scenario::iter()
            .map(|scenario| self.check(scenario))
            .chain([self.group.check(EFFICIENT)])
            .collect()
    }

    fn judge(&self, session: &mut Session<'_>, results: &mut CheckResults) -> Result<()> {
        if !session.program().has(self.names.of(STACK)) {
            results.record_all(&self.checks(), &needs_class(self.names.of(STACK)));
            return Ok(());
        }
        results.record_all(&self.checks(), &Verdict::pass());
        let mut driver = StackDriver {
            session,
            variant: Variant::Original,
        };
        let failures = self.find_failures(&mut driver, results)?;
        for (id, verdict) in faults::blame(failures) {
            results.record(id, verdict);
        }
        Ok(())
    }

    fn support(&self, support: &mut Support) {
        crate::checks::calls::interpreter::add_driver(support);
        stand_ins::add_to(support, &self.names);
    }

    fn trials(&self, _: &mut Session<'_>) -> Result<Vec<Trial<'_>>> {
        Ok(Scenario::iter()
            .map(|scenario| self.trial(scenario))
            .collect())
    }

    fn runs(&self, suite: &Suite) -> Vec<Run> {
        let visible: Vec<Scenario> = Scenario::iter()
            .filter(|&scenario| suite.rubric.shows(&self.check(scenario)))
            .collect();
        if visible.is_empty() {
            return Vec::new();
        }
        vec![driving::as_run(self.group.name(), &visible, &self.names)]
    }

    fn material(&self) -> Option<&dyn Material> {
        Some(self)
    }
}

impl Material for StackCalls {
    fn self_check(&self, _: &Suite) -> Vec<(CheckId, Verdict)> {
        Scenario::iter()
            .map(|scenario| (self.check(scenario), test_own_stack(scenario)))
            .collect()
    }
}

/// The verdict on our Rust stack in `scenario`, which should be a pass. Its replies are the ones
/// that students are held to, so here they are held against those of a `Vec`.
fn test_own_stack(scenario: Scenario) -> Verdict {
    let names = Names::default();
    let calls = scenario.calls(ItemType::Integer, &names);
    let mut outcomes = Vec::new();
    for exchange in reference::with_right_replies(&calls, &names) {
        outcomes.push(exchange.reply.outcome);
    }
    let expected = reference::with_replies_of_a_vec(&calls, &names);
    match scenario.judge(&expected, &outcomes) {
        Some(breach) => Verdict::fail(faults::name(&breach), breach.message(&names)),
        None => Verdict::pass(),
    }
}
