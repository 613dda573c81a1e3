//! What a report shows to back a verdict up.

use serde::{Deserialize, Serialize};

use super::observation::CompileError;
use crate::text::{excerpt, without_identity_hashes};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Evidence {
    Text {
        title: String,
        text: String,
    },
    Diff {
        lines: Vec<DiffLine>,
    },
    Compiler {
        errors: Vec<CompileError>,
    },
    /// The maze twice, in rows of `#`, `.`, `o`, `*` and `+`, and the last cell that both share.
    Paths {
        expected: Vec<String>,
        actual: Vec<String>,
        fork: Option<(usize, usize)>,
    },
    /// A small maze on which the program makes the same mistake.
    Smallest {
        maze: String,
        command: String,
        message: String,
        evidence: Vec<Evidence>,
    },
}

impl Evidence {
    /// The first `lines` lines of something that a program printed, unless it printed nothing.
    pub fn output(title: &str, text: &str, lines: usize) -> Option<Self> {
        let text = without_identity_hashes(&excerpt(text, lines));
        (!text.is_empty()).then(|| Self::Text {
            title: title.to_owned(),
            text,
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Both,
    Expected,
    Actual,
    /// Stands for lines that are left out.
    Fold,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DiffLine {
    pub side: Side,
    /// The line in pieces. Every second piece, from the second, is where the sides differ.
    pub pieces: Vec<String>,
}
