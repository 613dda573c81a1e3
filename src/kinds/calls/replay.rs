//! Makes calls on a class through CallsDriver.java, and holds its replies against the model's.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, bail};
use itertools::Itertools;

use crate::kinds::compared::script::name_in;
use crate::kinds::compared::snapshot::{CallReply, Exchange, ModelClass, NEW};
use crate::program::limits::LimitTier;
use crate::program::session::Session;
use crate::result::Symptom;
use crate::result::ending::{Failure, abnormal_exit};
use crate::run::jvm::Request;

/// The result of a call on which the model crashed by accident, and of one that the class does not have.
const ACCIDENT: &str = "?";
const ABSENT: &str = "!";

pub struct Caller<'c> {
    pub class: &'c ModelClass,
    pub classpath: Vec<PathBuf>,
    /// The student's own name for each method that they have misnamed.
    pub renamed: BTreeMap<String, String>,
    pub is_model: bool,
}

/// The replies to some sequences, as far as the run got.
pub struct Replay {
    pub replies: Vec<Vec<CallReply>>,
    /// For each call in turn.
    pub steps: Vec<f64>,
    /// Why it ended before the last.
    pub failure: Option<Failure>,
}

impl<'c> Caller<'c> {
    pub fn of_model(class: &'c ModelClass, classpath: Vec<PathBuf>) -> Self {
        Self {
            class,
            classpath,
            renamed: BTreeMap::new(),
            is_model: true,
        }
    }

    pub fn run(
        &self,
        session: &mut Session<'_>,
        sequences: &[Vec<String>],
        tier: LimitTier,
    ) -> Result<Replay> {
        let own = |name: &str| {
            self.renamed
                .get(name)
                .map_or(name, String::as_str)
                .to_owned()
        };
        let mut script = String::new();
        for calls in sequences {
            script += "\n";
            for call in calls {
                script += &call.replacen(name_in(call), &own(name_in(call)), 1);
                script += "\n";
            }
        }
        let arguments = [
            "calls.txt".to_owned(),
            self.class.name.clone(),
            self.is_model.to_string(),
        ];
        let request = Request {
            main: "mazegrade.CallsDriver".to_owned(),
            arguments: arguments
                .into_iter()
                .chain(self.class.any_order.iter().map(|it| own(it)))
                .collect(),
            classpath: self.classpath.clone(),
            size: Some(
                sequences
                    .iter()
                    .map(|it| it.len() * (4 + it.len() / 8))
                    .sum(),
            ),
            files: vec![("calls.txt".to_owned(), script.into())],
            ..Request::default()
        };
        let seen = session.observe(&request, tier)?;
        let lines = seen
            .stdout
            .lines()
            .filter_map(|line| line.split('\t').collect_tuple::<(_, _, _)>())
            .collect_vec();
        let mut rest = lines
            .iter()
            .map(|it| CallReply(it.0.to_owned(), it.1.to_owned()));
        let replies = sequences
            .iter()
            .map(|calls| rest.by_ref().take(calls.len()).collect_vec())
            .collect_vec();
        let ended = || {
            Failure::new(
                Symptom::WRONG_TEXT,
                "the program ended; look for System.exit",
            )
        };
        let failure = (lines.len() < sequences.iter().map(Vec::len).sum())
            .then(|| abnormal_exit(&seen).unwrap_or_else(ended));
        Ok(Replay {
            replies,
            steps: lines.iter().map(|it| it.2.parse().unwrap_or(0.0)).collect(),
            failure,
        })
    }

    /// The model's exchanges, without its accidents. A sequence ends where an object cannot be made.
    pub fn record(
        &self,
        session: &mut Session<'_>,
        sequences: &[Vec<String>],
    ) -> Result<Vec<Vec<Exchange>>> {
        let replay = self.run(session, sequences, LimitTier::Heavy)?;
        if let Some(failure) = replay.failure {
            let stuck = sequences
                .iter()
                .zip(&replay.replies)
                .find_map(|(calls, replies)| calls.get(replies.len()));
            let call = stuck.map_or("", |it| name_in(it));
            bail!(
                "the model's {}.{call} does not return ({}). Write `skip = [\"{call}\"]` for it",
                self.class.name,
                failure.message
            );
        }
        let exchanges = |(calls, replies): (&Vec<String>, Vec<CallReply>)| {
            let all = calls
                .iter()
                .cloned()
                .zip(replies)
                .map(|(call, reply)| Exchange(call, reply));
            let made = all.take_while_inclusive(|it| name_in(&it.0) != NEW || it.1.0.is_empty());
            made.filter(|it| it.1.0 != ACCIDENT && it.1.0 != ABSENT)
                .collect()
        };
        Ok(sequences
            .iter()
            .zip(replay.replies)
            .map(exchanges)
            .collect())
    }

    fn agrees(&self, Exchange(call, expected): &Exchange, reply: &CallReply) -> bool {
        let prints = || {
            self.class
                .members
                .iter()
                .any(|it| it.name == name_in(call) && it.prints)
        };
        let is_same = match (
            expected.0.strip_prefix("throws "),
            reply.0.strip_prefix("throws "),
        ) {
            (Some(wanted), Some(thrown)) => thrown
                .split(' ')
                .any(|it| Some(it) == wanted.split(' ').next()),
            // Where the model returns nothing, a student may return what they like.
            (None, None) if expected.0.is_empty() => true,
            _ => expected.0 == reply.0,
        };
        is_same && (expected.1 == reply.1 || !prints())
    }

    /// How many of `exchanges` the `replies` agree with, and whether the next is a wrong reply. It is
    /// not if the class lacks that method: nothing after it can be judged.
    pub fn compare(&self, exchanges: &[Exchange], replies: &[CallReply]) -> (usize, bool) {
        let agreed = exchanges
            .iter()
            .zip(replies)
            .take_while(|(exchange, reply)| reply.0 != ABSENT && self.agrees(exchange, reply))
            .count();
        (
            agreed,
            agreed < exchanges.len() && replies.get(agreed).is_some_and(|it| it.0 != ABSENT),
        )
    }

    /// The first of `sequences` that gets a wrong reply, up to that reply.
    pub fn first_wrong(
        &self,
        session: &mut Session<'_>,
        sequences: &[Vec<Exchange>],
        tier: LimitTier,
    ) -> Result<Result<Option<Mismatch>, Failure>> {
        let replay = self.run(session, &calls_of(sequences), tier)?;
        for (exchanges, replies) in sequences.iter().zip(&replay.replies) {
            if let (place, true) = self.compare(exchanges, replies) {
                return Ok(Ok(Some(Mismatch {
                    exchanges: exchanges[..=place].to_vec(),
                    reply: Ok(replies[place].clone()),
                })));
            }
        }
        Ok(replay.failure.map_or(Ok(None), Err))
    }
}

/// Calls whose last is answered wrongly, or not at all.
#[derive(Clone)]
pub struct Mismatch {
    pub exchanges: Vec<Exchange>,
    pub reply: Result<CallReply, Failure>,
}

impl Mismatch {
    pub fn last(&self) -> &Exchange {
        &self.exchanges[self.exchanges.len() - 1]
    }

    pub fn method(&self) -> &str {
        name_in(&self.last().0)
    }
}

pub fn calls_of(sequences: &[Vec<Exchange>]) -> Vec<Vec<String>> {
    sequences
        .iter()
        .map(|exchanges| exchanges.iter().map(|it| it.0.clone()).collect())
        .collect()
}

impl fmt::Display for CallReply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (
            self.0.strip_prefix("throws "),
            self.0.as_str(),
            self.1.as_str(),
        ) {
            (Some(thrown), ..) => {
                write!(f, "throws {}", thrown.split(' ').next().unwrap_or_default())
            }
            (_, "", "") => f.write_str("returns normally"),
            (_, "", printed) => write!(f, "prints \"{printed}\""),
            (_, result, "") => write!(f, "returns {result}"),
            (_, result, printed) => write!(f, "returns {result} and prints \"{printed}\""),
        }
    }
}
