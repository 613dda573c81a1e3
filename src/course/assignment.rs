//! What an assignment asks for: its search, how its sources are laid out, and its checks.

use std::sync::LazyLock;

use mazegrade::search::{AgendaRules, BacktrackingRules};
use mazegrade::{AgendaKind, Format, Maze, ParseError, Parsed, cmsc341, cs367};
use serde::Deserialize;

use super::Mode;
use crate::result::{CheckId, Group};

/// The one case that is handed over with the trailing white space that CMSC 341 warns of.
const TRAILING_CASE: &str = "trailing-white-space";

/// The two courses that mazegrade ships.
pub static BUILT_IN: LazyLock<[Assignment; 2]> = LazyLock::new(|| {
    [include_str!("cs367.toml"), include_str!("cmsc341.toml")]
        .map(|text| toml::from_str(text).expect("the built-in assignments are valid"))
});

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Assignment {
    pub name: String,
    pub search: Search,
    pub layout: Layout,
    pub detect: Signs,
    #[serde(rename = "group")]
    pub groups: Vec<GroupOfChecks>,
}

/// The search that students write, which also decides the maze format and what is printed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(from = "SearchKind")]
pub enum Search {
    Backtracking(BacktrackingRules),
    Agenda(AgendaRules),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum SearchKind {
    Backtracking,
    Agenda,
}

impl From<SearchKind> for Search {
    fn from(kind: SearchKind) -> Self {
        match kind {
            SearchKind::Backtracking => Self::Backtracking(BacktrackingRules::default()),
            SearchKind::Agenda => Self::Agenda(AgendaRules::default()),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// Classes of fixed names in no package, each compiled and graded apart.
    Classes,
    /// A program with a `main` of the student's, in any packages.
    Project,
}

/// What shows that a submission answers an assignment.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signs {
    pub classes: Vec<String>,
    pub files: Vec<String>,
    /// Words in the code. Each counts twice.
    pub words: Vec<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupOfChecks {
    pub kind: Group,
    pub checks: Vec<String>,
    /// The group's points under a format 1 rubric that does not name them.
    pub format_1_points: f64,
    /// Those of `checks` that are worth nothing under a format 1 rubric.
    #[serde(default)]
    pub since_format_2: Vec<String>,
}

impl Assignment {
    /// The id of every check in the order of the report, given those of the maze cases.
    pub fn checks(&self, cases: &[CheckId]) -> Vec<CheckId> {
        let mut ids = Vec::new();
        for group in &self.groups {
            if group.kind == Group::Mazes {
                ids.extend_from_slice(cases);
            }
            ids.extend(group.checks.iter().map(|name| group.kind.check(name)));
        }
        ids
    }

    /// The format of its maze files.
    pub fn format(&self) -> Format {
        match self.search {
            Search::Backtracking(_) => Format::Cs367,
            Search::Agenda(_) => Format::Cmsc341,
        }
    }

    /// The ways in which each maze is run.
    pub fn modes(&self) -> &'static [Mode] {
        match self.search {
            Search::Backtracking(_) => &[None],
            Search::Agenda(_) => &[Some(AgendaKind::Stack), Some(AgendaKind::Queue)],
        }
    }

    /// Whether the handout promises that a maze's edges are walls.
    pub fn walled(&self) -> bool {
        matches!(self.search, Search::Agenda(_))
    }

    /// Reads any maze that the reference can solve.
    pub fn parse(&self, text: &str) -> Result<Parsed, ParseError> {
        match self.search {
            Search::Backtracking(_) => cs367::parse(text),
            Search::Agenda(_) => cmsc341::parse(text),
        }
    }

    /// Reads a maze that it is fair to give to students.
    pub fn parse_case(&self, text: &str) -> Result<Parsed, ParseError> {
        if self.walled() {
            cmsc341::parse_walled(text)
        } else {
            self.parse(text)
        }
    }

    /// The file that a program is handed for the case called `name`.
    pub fn maze_file(&self, maze: &Maze, name: &str) -> String {
        if let Search::Backtracking(_) = self.search {
            return cs367::file_text(maze);
        }
        let clean = cmsc341::render(maze, &[]);
        if name != TRAILING_CASE {
            return clean;
        }
        // The handout allows it after the rows, and says nothing of the header.
        let after_rows = [" ", "   ", "", " \t"].into_iter().cycle();
        let mut text = String::new();
        for (line, end) in clean.lines().zip([""].into_iter().chain(after_rows)) {
            text += &format!("{line}{end}\n");
        }
        text
    }

    /// What the reference prints.
    pub fn expected(&self, maze: &Maze, agenda: Mode) -> String {
        match &self.search {
            Search::Backtracking(rules) => cs367::transcript_by(maze, rules),
            Search::Agenda(rules) => {
                let found = rules.search(maze, agenda.unwrap_or(AgendaKind::Stack));
                let path = found.expect("the reference skips repeats").path;
                cmsc341::report(maze, path.as_deref())
            }
        }
    }

    /// A small maze with a path, and its twin without one, on which a program is tried out.
    pub fn probes(&self) -> [Maze; 2] {
        let texts = match self.search {
            Search::Backtracking(_) => ["2 3\n0 0\n1 2\n  +\n+  \n", "2 3\n0 0\n1 2\n  +\n++ \n"],
            Search::Agenda(_) => [
                "5 5\n#####\n#o..#\n###.#\n#*..#\n#####\n",
                "5 5\n#####\n#o..#\n###.#\n#*#.#\n#####\n",
            ],
        };
        texts.map(|text| self.parse(text).expect("the probes are valid").maze)
    }
}
