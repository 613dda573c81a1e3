//! A folder of cases: for each assignment its mazes, their expected text and its rubric.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use itertools::Itertools;
use mazegrade::{AgendaKind, Maze, Position};
use walkdir::WalkDir;

use super::assignment::BUILT_IN;
use super::rubric::Rubric;
use super::{Assignment, EMBEDDED, RUBRIC_FILE, generate};
use crate::files;
use crate::result::{CheckId, Group};
use crate::text::{lines, some_of};

/// The agenda that a case is run with, in an assignment that has them.
pub type Mode = Option<AgendaKind>;

type Files = BTreeMap<String, Vec<u8>>;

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
        match self.agenda {
            Some(agenda) => format!("{}.{agenda}", self.name),
            None => self.name.clone(),
        }
    }

    pub fn id(&self) -> CheckId {
        Group::Mazes.check(self.stem())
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
    /// A maze of over 100 cells each way, if the assignment lists it among its checks.
    pub large_case: Option<Case>,
    pub rubric: Rubric,
    pub warnings: Vec<String>,
    /// Whether the user named this assignment.
    pub named_by_user: bool,
}

/// The suites in `folder`, or the embedded ones; only that of `wanted`, if it is given.
pub fn load(folder: Option<&Path>, wanted: Option<&str>) -> Result<Vec<Suite>> {
    let mut suites = Vec::new();
    for assignment in BUILT_IN.iter() {
        if wanted.is_some_and(|name| name != assignment.name) {
            continue;
        }
        let (home, files) = match folder {
            Some(folder) => {
                let home = home_of(folder, &assignment.name)?;
                let files = read_folder(&home)?;
                (home, files)
            }
            None => (
                PathBuf::from(&assignment.name),
                embedded_files(&assignment.name),
            ),
        };
        if !files.is_empty() {
            let mut suite = Suite::new(assignment.clone(), home, files)?;
            suite.named_by_user = wanted.is_some();
            suites.push(suite);
        }
    }
    let layout = BUILT_IN
        .iter()
        .map(|it| format!("{}/NAME.maze", it.name))
        .join(" or ");
    if let Some(folder) = folder {
        refuse_strays(folder, &layout)?;
    }
    suites.retain(|suite| !suite.cases.is_empty());
    let of = wanted.map_or_else(String::new, |name| format!(" for {name}"));
    let place = folder.unwrap_or(Path::new("the embedded cases")).display();
    ensure!(
        !suites.is_empty(),
        "no case{of} found in {place}: a case is {layout}"
    );
    Ok(suites)
}

/// `folder` may be the folder of all cases, or one assignment's own.
fn home_of(folder: &Path, assignment: &str) -> Result<PathBuf> {
    ensure!(
        folder.is_dir(),
        "{} is not a folder of cases",
        folder.display()
    );
    let is_own = folder.canonicalize()?.ends_with(assignment) && !folder.join(assignment).is_dir();
    Ok(if is_own {
        folder.to_owned()
    } else {
        folder.join(assignment)
    })
}

/// The paths under `folder` that are not hidden.
fn walk(folder: &Path) -> impl Iterator<Item = Result<walkdir::DirEntry, walkdir::Error>> + use<> {
    let walk = WalkDir::new(folder)
        .follow_links(true)
        .min_depth(1)
        .sort_by_file_name();
    walk.into_iter()
        .filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
}

/// A maze outside the assignments' folders would otherwise be passed over in silence.
fn refuse_strays(folder: &Path, layout: &str) -> Result<()> {
    let mut homes = Vec::new();
    for assignment in BUILT_IN.iter() {
        homes.push(home_of(folder, &assignment.name)?);
    }
    for entry in walk(folder).flatten() {
        let path = entry.path();
        let is_maze = path
            .extension()
            .is_some_and(|extension| extension == "maze");
        if is_maze && !homes.iter().any(|home| path.starts_with(home)) {
            bail!(
                "{} is in no assignment's folder: a case is {layout}",
                path.display()
            );
        }
    }
    Ok(())
}

fn read_folder(home: &Path) -> Result<Files> {
    let mut found = Files::new();
    if !home.is_dir() {
        return Ok(found);
    }
    for entry in walk(home) {
        let entry = entry?;
        let name = entry
            .path()
            .strip_prefix(home)?
            .to_string_lossy()
            .into_owned();
        if name.ends_with(".maze") || name.ends_with(".expected") || name == RUBRIC_FILE {
            found.insert(name, files::read(entry.path())?);
        }
    }
    Ok(found)
}

fn embedded_files(assignment: &str) -> Files {
    let mut found = Files::new();
    for (path, bytes) in files::embedded(&EMBEDDED) {
        if let Some(name) = path.strip_prefix(&format!("{assignment}/")) {
            found.insert(name.to_owned(), bytes.to_vec());
        }
    }
    found
}

/// The mazes that are shipped for `assignment`. Among them, they tell every modelled mistake apart.
pub fn embedded_mazes(assignment: &Assignment) -> Vec<Maze> {
    let mut mazes = Vec::new();
    for (name, bytes) in embedded_files(&assignment.name) {
        if name.ends_with(".maze") {
            let parsed = assignment.parse(&mazegrade::decode(&bytes));
            mazes.push(parsed.expect("the shipped mazes are valid").maze);
        }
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

impl Suite {
    fn new(assignment: Assignment, folder: PathBuf, files: Files) -> Result<Self> {
        let in_rubric = format!("in {}", folder.join(RUBRIC_FILE).display());
        let text = files.get(RUBRIC_FILE).map(|bytes| mazegrade::decode(bytes));
        let rubric = Rubric::read(&assignment, text.as_deref()).context(in_rubric.clone())?;
        let mut suite = Self {
            large_case: large_case(&assignment),
            assignment,
            folder,
            files,
            cases: Vec::new(),
            rubric,
            warnings: Vec::new(),
            named_by_user: false,
        };
        suite.read_cases()?;
        suite.reseed(suite.rubric.generated.seed);
        let ids = suite.check_ids();
        if let Some(twice) = ids.iter().duplicates().next() {
            bail!(
                "two checks in {} would be called {twice}: rename the maze",
                suite.folder.display()
            );
        }
        suite.rubric.validate(&ids).context(in_rubric)?;
        Ok(suite)
    }

    fn read_cases(&mut self) -> Result<()> {
        for (file, bytes) in &self.files {
            let Some(name) = file.strip_suffix(".maze") else {
                continue;
            };
            let path = self.folder.join(file);
            let parsed = self.assignment.parse_case(&mazegrade::decode(bytes));
            let parsed = parsed.map_err(|error| anyhow!("{}:{error}", path.display()))?;
            for warning in &parsed.warnings {
                self.warnings.push(format!("{}: {warning}", path.display()));
            }
            for &agenda in self.assignment.modes() {
                let mut case = Case {
                    name: name.to_owned(),
                    maze: parsed.maze.clone(),
                    agenda,
                    expected: None,
                    generated: false,
                };
                let expected = self.files.get(&case.expected_file());
                case.expected = expected.map(|bytes| mazegrade::decode(bytes).into_owned());
                self.cases.push(case);
            }
        }
        let claimed: HashSet<String> = self.cases.iter().map(Case::expected_file).collect();
        for file in self.files.keys() {
            if file.ends_with(".expected") && !claimed.contains(file) {
                let path = self.folder.join(file);
                self.warnings.push(format!(
                    "{} is orphaned: it belongs to no maze",
                    path.display()
                ));
            }
        }
        Ok(())
    }

    /// Replaces the generated cases with those of `seed`.
    pub fn reseed(&mut self, seed: u64) {
        self.rubric.generated.seed = seed;
        self.cases.retain(|case| !case.generated);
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
        self.cases.iter().map(Case::id).collect()
    }

    /// Every check of a Java submission, in the order of the report.
    pub fn check_ids(&self) -> Vec<CheckId> {
        self.assignment.checks(&self.case_ids())
    }

    /// The cases that have files.
    pub fn stored(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| !case.generated)
    }

    /// A file of this suite, as the user would name it.
    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }

    pub fn is_blessed(&self, case: &Case) -> bool {
        let right = self.assignment.expected(&case.maze, case.agenda);
        case.expected
            .as_deref()
            .is_some_and(|expected| lines(expected) == lines(&right))
    }

    /// Refuses to grade by a case whose expected text is missing or is not the reference's.
    pub fn require_blessed(&self) -> Result<()> {
        let mut stale = Vec::new();
        for case in self.stored() {
            if !self.is_blessed(case) {
                stale.push(self.path(&case.expected_file()).display().to_string());
            }
        }
        ensure!(
            stale.is_empty(),
            "expected text is missing or out of date: {}. Run with --bless first",
            some_of(&stale)
        );
        Ok(())
    }
}
