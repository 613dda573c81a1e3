//! What the instructor should know of a run, beside its grades.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Course,
    Download,
    Partners,
    Late,
    Marks,
    /// Totals that wait on a person.
    Unfinished,
    Gradebook,
    Return,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Warning {
    pub topic: Topic,
    pub message: String,
}

impl Topic {
    pub fn warning(self, message: impl Into<String>) -> Warning {
        Warning {
            topic: self,
            message: message.into(),
        }
    }

    pub fn warnings(self, messages: impl IntoIterator<Item = String>) -> Vec<Warning> {
        messages.into_iter().map(|it| self.warning(it)).collect()
    }
}
