//! One assignment's cases: its mazes, their expected text, its rubric and the instructor's code.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;
use mazegrade::{AgendaKind, Maze, Position};

use super::assignment::GroupOfChecks;
use super::folder::{Files, Role, embedded_files, role};
use super::rubric::Rubric;
use super::{ASSIGNMENT_FILE, Assignment, MODEL, PROVIDED, RUBRIC_FILE, TESTS};
use crate::kinds::mazes::generate;
use crate::result::{CheckId, Group};
use crate::text::pattern;

/// The agenda that a case is run with, in an assignment that has them.
pub type Mode = Option<AgendaKind>;

fn stem(name: &str, agenda: Mode) -> String {
    match agenda {
        Some(agenda) => format!("{name}.{agenda}"),
        None => name.to_owned(),
    }
}

/// A case of an opaque assignment: a file that we do not read, and the text that it should give.
#[derive(Debug, Clone)]
pub struct TextCase {
    /// The input's path in its assignment's folder.
    pub file: String,
    pub input: String,
    pub agenda: Mode,
    pub expected: Option<String>,
}

impl TextCase {
    fn stem(&self) -> String {
        let without_extension = std::path::Path::new(&self.file).with_extension("");
        stem(&without_extension.to_string_lossy(), self.agenda)
    }

    pub fn id(&self) -> CheckId {
        Group::MAZES.check(self.stem())
    }

    pub fn expected_file(&self) -> String {
        format!("{}.expected", self.stem())
    }
}

#[derive(Debug, Clone)]
pub struct Case {
    /// The maze's path in its assignment's folder, without `.maze`.
    pub name: String,
    pub maze: Maze,
    pub agenda: Mode,
    /// `None` if the case has not been blessed.
    pub expected: Option<String>,
    pub generated: bool,
}

impl Case {
    /// A case that has no files, and expects what the reference prints.
    pub fn made_up(assignment: &Assignment, name: &str, maze: &Maze, agenda: Mode) -> Self {
        Self {
            name: name.to_owned(),
            maze: maze.clone(),
            agenda,
            expected: Some(assignment.expected(maze, agenda)),
            generated: true,
        }
    }

    fn stem(&self) -> String {
        stem(&self.name, self.agenda)
    }

    pub fn id(&self) -> CheckId {
        Group::MAZES.check(self.stem())
    }

    pub fn expected_file(&self) -> String {
        format!("{}.expected", self.stem())
    }
}

/// One assignment's cases.
pub struct Suite {
    pub assignment: Assignment,
    /// Where the files are. For the embedded ones, it is only a name for messages.
    folder: PathBuf,
    pub files: Files,
    pub cases: Vec<Case>,
    /// An opaque assignment has these in their place.
    pub text_cases: Vec<TextCase>,
    /// A maze of over 100 cells each way, if the assignment lists it among its checks.
    pub large_case: Option<Case>,
    pub tests: Vec<crate::kinds::junit::listing::Test>,
    pub rubric: Rubric,
    pub warnings: Vec<String>,
    /// Whether the user named this assignment.
    pub named_by_user: bool,
}

/// The mazes that are shipped for `assignment`. Among them, they tell every modelled mistake apart.
pub fn embedded_mazes(assignment: &Assignment) -> Vec<Maze> {
    let mut mazes = Vec::new();
    for (name, bytes) in embedded_files(&assignment.based_on) {
        if !name.ends_with(".maze") {
            continue;
        }
        let base =
            crate::course::built_in(&assignment.based_on).expect("it is based on a shipped one");
        let maze = base
            .parse(&mazegrade::decode(&bytes))
            .expect("the shipped mazes are valid")
            .maze;
        let needs_walls = assignment.walled() && !base.walled();
        let (rows, cols) = (maze.rows(), maze.cols());
        mazes.extend(generate::framed(
            rows,
            cols,
            maze.start(),
            maze.goal(),
            needs_walls,
            |at| !maze.is_open(at),
        ));
    }
    mazes
}

/// Its path is short and far from the first row and column, so that only the size can be a trouble.
fn large_case(assignment: &Assignment) -> Option<Case> {
    let (rows, cols) = (103, 111);
    let (start, goal) = (
        Position::new(rows - 1, cols - 6),
        Position::new(rows - 5, cols - 1),
    );
    let is_open = |at: Position| {
        (at.row == start.row && at.col >= start.col) || (at.col == goal.col && at.row >= goal.row)
    };
    let maze = generate::framed(rows, cols, start, goal, true, |at| !is_open(at))?;
    let case = Case::made_up(
        assignment,
        "over-100-each-way",
        &maze,
        Some(AgendaKind::Queue),
    );
    assignment.checks(&[]).contains(&case.id()).then_some(case)
}

/// Gives `assignment` a check for each JUnit test among `files`, after its mazes.
fn add_junit_group(
    assignment: &mut Assignment,
    folder: &Path,
    files: &Files,
) -> Result<Vec<crate::kinds::junit::listing::Test>> {
    let mut sources = Vec::new();
    for (name, bytes) in files {
        if let Some((TESTS, file)) = name.split_once('/')
            && file.ends_with(".java")
            && assignment.has_settings
        {
            sources.push((file, mazegrade::decode(bytes).into_owned()));
        }
    }
    let tests = crate::kinds::junit::listing::tests(&sources);
    if let Some((file, _)) = sources.first() {
        ensure!(
            !tests.is_empty(),
            "{} would be ignored: no method in {TESTS}/ is marked @Test",
            folder.join(TESTS).join(file).display()
        );
        let mazes = assignment
            .groups
            .iter()
            .position(|it| it.kind == Group::MAZES);
        let group = GroupOfChecks {
            kind: Group::JUNIT,
            checks: tests
                .iter()
                .map(crate::kinds::junit::listing::Test::name)
                .collect(),
        };
        assignment
            .groups
            .insert(mazes.map_or(0, |it| it + 1), group);
    }
    Ok(tests)
}

impl Suite {
    pub fn new(mut assignment: Assignment, folder: PathBuf, files: Files) -> Result<Self> {
        // The large maze is one of ours, and is run with a queue.
        if assignment.opaque
            || (assignment.modes().len() == 1 && assignment.format() == mazegrade::Format::Cmsc341)
        {
            for group in assignment
                .groups
                .iter_mut()
                .filter(|group| group.kind == Group::MAZES)
            {
                group.checks.clear();
            }
        }
        let tests = add_junit_group(&mut assignment, &folder, &files)?;
        let in_rubric = format!("in {}", folder.join(RUBRIC_FILE).display());
        let text = files.get(RUBRIC_FILE).map(|bytes| mazegrade::decode(bytes));
        let rubric =
            Rubric::read(&assignment, &text.unwrap_or_default()).context(in_rubric.clone())?;
        let mut suite = Self {
            large_case: large_case(&assignment),
            assignment,
            folder,
            files,
            cases: Vec::new(),
            text_cases: Vec::new(),
            tests,
            rubric,
            warnings: Vec::new(),
            named_by_user: false,
        };
        suite.name_ignored_files()?;
        suite.assignment.is_own |= suite.has_model();
        suite.rubric.implied.hidden_tests = suite.tests_in_hiding();
        suite.read_cases()?;
        suite.reseed(suite.rubric.generated.seed);
        let ids = suite.assignment.checks(&suite.case_ids());
        if let Some(twice) = ids.iter().duplicates().next() {
            bail!(
                "two checks in {} would be called {twice}: rename one",
                suite.folder.display()
            );
        }
        if !suite.case_ids().is_empty() {
            suite.rubric.validate(&ids).context(in_rubric)?;
        }
        Ok(suite)
    }

    /// A file that was put here to be used, and would not be, must not go unnoticed. It stops the
    /// run beside an assignment.toml, or if it may be the rubric.
    fn name_ignored_files(&mut self) -> Result<()> {
        let assignment = &self.assignment;
        let is_ignored = |name: &&String| role(assignment, name) == Role::Unknown;
        for name in self.files.keys().filter(is_ignored) {
            let path = self.folder.join(name);
            let is_code = name.ends_with(".java") || name.ends_with(".jar");
            let cause = if is_code && !assignment.has_settings {
                format!(
                    "code is used only beside an {ASSIGNMENT_FILE}, in {MODEL}/, {PROVIDED}/ or {TESTS}/"
                )
            } else if is_code {
                format!("code belongs in {MODEL}/, {PROVIDED}/ or {TESTS}/")
            } else if name.starts_with(PROVIDED) || name.starts_with(TESTS) {
                "only .java and .jar files are used there".to_owned()
            } else {
                format!(
                    "a case ends in .maze, and the settings are {ASSIGNMENT_FILE} and {RUBRIC_FILE}"
                )
            };
            let may_be_the_rubric = !self.files.contains_key(RUBRIC_FILE)
                && pattern!(r"(?i)rubric|\.toml").is_match(name);
            ensure!(
                !assignment.has_settings && !may_be_the_rubric,
                "{} would be ignored: {cause}",
                path.display()
            );
            self.warnings
                .push(format!("{} is ignored: {cause}", path.display()));
        }
        self.files
            .retain(|name, _| role(assignment, name) != Role::Unknown);
        Ok(())
    }

    fn read_cases(&mut self) -> Result<()> {
        let text = |name: &str| {
            self.files
                .get(name)
                .map(|bytes| mazegrade::decode(bytes).into_owned())
        };
        for file in self
            .files
            .keys()
            .filter(|name| role(&self.assignment, name) == Role::Case)
        {
            let input = text(file).unwrap_or_default();
            if self.assignment.opaque {
                for &agenda in self.assignment.modes() {
                    let mut case = TextCase {
                        file: file.clone(),
                        input: input.clone(),
                        agenda,
                        expected: None,
                    };
                    case.expected = text(&case.expected_file());
                    self.text_cases.push(case);
                }
                continue;
            }
            let path = self.folder.join(file);
            let parsed = self
                .assignment
                .parse_case(&input)
                .map_err(|error| anyhow!("{}:{error}", path.display()))?;
            for warning in &parsed.warnings {
                self.warnings.push(format!("{}: {warning}", path.display()));
            }
            for &agenda in self.assignment.modes() {
                let name = file.strip_suffix(".maze").unwrap_or(file).to_owned();
                let expected = text(&format!("{}.expected", stem(&name, agenda)));
                self.cases.push(Case {
                    name,
                    maze: parsed.maze.clone(),
                    agenda,
                    expected,
                    generated: false,
                });
            }
        }
        let visible = self
            .text_cases
            .iter()
            .filter(|case| !self.rubric.hides(&case.id()));
        if let Some(case) = visible.min_by_key(|case| case.input.len()) {
            self.assignment.sample_input.clone_from(&case.input);
        }

        let mut claimed: HashSet<String> = self.cases.iter().map(Case::expected_file).collect();
        claimed.extend(self.text_cases.iter().map(TextCase::expected_file));
        for file in self.files.keys() {
            if role(&self.assignment, file) == Role::Expected && !claimed.contains(file) {
                let path = self.folder.join(file);
                self.warnings.push(format!(
                    "{} is orphaned: it belongs to no maze",
                    path.display()
                ));
            }
        }
        Ok(())
    }

    /// The files under one of the instructor's folders, such as [`MODEL`], by their paths in it.
    pub fn files_in<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = (&'a str, &'a [u8])> {
        self.files
            .iter()
            .filter(|_| self.assignment.has_settings)
            .filter_map(move |(name, bytes)| {
                Some((
                    name.strip_prefix(folder)?.strip_prefix('/')?,
                    bytes.as_slice(),
                ))
            })
    }

    pub fn has_model(&self) -> bool {
        self.files_in(MODEL).next().is_some()
    }

    /// Replaces the generated cases with those of `seed`.
    pub fn reseed(&mut self, seed: u64) {
        self.rubric.generated.seed = seed;
        self.cases.retain(|case| !case.generated);
        if self.assignment.opaque {
            return;
        }
        let mazes = generate::mazes(seed, self.assignment.walled());
        for (name, maze) in mazes.take(self.rubric.generated.count) {
            let name = format!("{}-{name}", generate::PREFIX);
            for &agenda in self.assignment.modes() {
                self.cases
                    .push(Case::made_up(&self.assignment, &name, &maze, agenda));
            }
        }
    }

    pub fn case_ids(&self) -> Vec<CheckId> {
        let texts = self.text_cases.iter().map(TextCase::id);
        self.cases.iter().map(Case::id).chain(texts).collect()
    }

    /// Every check of each group that is run on a Java submission, in the order of the report.
    pub fn check_ids(&self) -> Vec<CheckId> {
        let mut ids = self.assignment.checks(&self.case_ids());
        ids.retain(|id| !self.rubric.drops_group(id.group));
        ids
    }

    /// All that a mark may be given for. One on a group that has lost its points counts for nothing.
    pub fn markable_ids(&self) -> Vec<CheckId> {
        let manual = self
            .rubric
            .manual
            .keys()
            .map(|name| Group::MANUAL.check(name));
        let ids = self.assignment.checks(&self.case_ids());
        ids.into_iter().chain(manual).collect()
    }

    /// The cases that have files.
    pub fn stored(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| !case.generated)
    }

    /// A file of this suite, as the user would name it.
    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }
}
