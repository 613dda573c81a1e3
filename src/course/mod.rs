//! A folder of cases: for each assignment its mazes, their expected text and its rubric.

pub mod generate;
pub mod rubric;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use include_dir::{Dir, include_dir};
use mazegrade::{AgendaKind, Maze};
use walkdir::WalkDir;

use crate::checks::{self, Assignment};
use crate::files;
use crate::text::{lines, some_of};
use rubric::Rubric;

pub static EMBEDDED: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/cases");
pub const RUBRIC_FILE: &str = "rubric.toml";

/// The agenda that a case is run with, in an assignment that has them.
pub type Mode = Option<AgendaKind>;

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
    fn stem(&self) -> String {
        self.agenda.map_or_else(
            || self.name.clone(),
            |agenda| format!("{}.{agenda}", self.name),
        )
    }

    pub fn id(&self) -> String {
        format!("mazes/{}", self.stem())
    }

    pub fn expected_file(&self) -> String {
        format!("{}.expected", self.stem())
    }
}

/// One assignment's cases.
pub struct Suite {
    pub assignment: &'static dyn Assignment,
    /// Where the files are, unless they are embedded.
    pub folder: Option<PathBuf>,
    pub files: BTreeMap<String, Vec<u8>>,
    pub cases: Vec<Case>,
    pub rubric: Rubric,
    pub warnings: Vec<String>,
    /// Whether the user named this assignment.
    pub named_by_user: bool,
}

/// The suites in `folder`, or the embedded ones; only that of `wanted`, if it is given.
pub fn load(folder: Option<&Path>, wanted: Option<&str>) -> Result<Vec<Suite>> {
    let mut suites = Vec::new();
    for assignment in checks::ALL
        .into_iter()
        .filter(|it| wanted.is_none_or(|name| name == it.name()))
    {
        let home = folder
            .map(|folder| home_of(folder, assignment.name()))
            .transpose()?;
        let files = match &home {
            Some(home) => read_folder(home)?,
            None => embedded_files(assignment.name()),
        };
        if !files.is_empty() {
            suites.push(Suite {
                named_by_user: wanted.is_some(),
                ..Suite::new(assignment, home, files)?
            });
        }
    }
    let layout = checks::ALL
        .map(|it| format!("{}/NAME.maze", it.name()))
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
    let own = folder.canonicalize()?.ends_with(assignment) && !folder.join(assignment).is_dir();
    Ok(if own {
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
    let homes = checks::ALL
        .iter()
        .map(|it| home_of(folder, it.name()))
        .collect::<Result<Vec<PathBuf>>>()?;
    let stray = walk(folder)
        .flatten()
        .map(walkdir::DirEntry::into_path)
        .find(|path| {
            path.extension()
                .is_some_and(|extension| extension == "maze")
                && !homes.iter().any(|home| path.starts_with(home))
        });
    stray.map_or(Ok(()), |path| {
        bail!(
            "{} is in no assignment's folder: a case is {layout}",
            path.display()
        )
    })
}

fn read_folder(home: &Path) -> Result<BTreeMap<String, Vec<u8>>> {
    let mut found = BTreeMap::new();
    for entry in home.is_dir().then(|| walk(home)).into_iter().flatten() {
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

pub fn embedded_files(assignment: &str) -> BTreeMap<String, Vec<u8>> {
    let own = |(path, bytes): (String, &[u8])| {
        Some((
            path.strip_prefix(assignment)?[1..].to_owned(),
            bytes.to_vec(),
        ))
    };
    files::embedded(&EMBEDDED)
        .into_iter()
        .filter_map(own)
        .collect()
}

impl Suite {
    fn new(
        assignment: &'static dyn Assignment,
        folder: Option<PathBuf>,
        files: BTreeMap<String, Vec<u8>>,
    ) -> Result<Self> {
        let place = |name: &str| {
            folder
                .as_deref()
                .unwrap_or(Path::new(assignment.name()))
                .join(name)
        };
        let text = |name: &str| {
            files
                .get(name)
                .map(|bytes| mazegrade::decode(bytes).into_owned())
        };
        let (mut cases, mut warnings) = (Vec::new(), Vec::new());
        for (file, bytes) in &files {
            let Some(name) = file.strip_suffix(".maze") else {
                continue;
            };
            let parsed = assignment.parse_case(&mazegrade::decode(bytes));
            let parsed = parsed.map_err(|error| anyhow!("{}:{error}", place(file).display()))?;
            warnings.extend(
                parsed
                    .warnings
                    .iter()
                    .map(|warning| format!("{}: {warning}", place(file).display())),
            );
            for &agenda in assignment.modes() {
                let case = Case {
                    name: name.to_owned(),
                    maze: parsed.maze.clone(),
                    agenda,
                    expected: None,
                    generated: false,
                };
                cases.push(Case {
                    expected: text(&case.expected_file()),
                    ..case
                });
            }
        }
        let claimed: std::collections::HashSet<String> =
            cases.iter().map(Case::expected_file).collect();
        for file in files
            .keys()
            .filter(|&file| file.ends_with(".expected") && !claimed.contains(file))
        {
            warnings.push(format!(
                "{} is orphaned: it belongs to no maze",
                place(file).display()
            ));
        }

        let in_rubric = || format!("in {}", place(RUBRIC_FILE).display());
        let rubric = Rubric::read(assignment.name(), text(RUBRIC_FILE).as_deref())
            .with_context(in_rubric)?;
        let mut suite = Self {
            assignment,
            folder: folder.clone(),
            files: BTreeMap::new(),
            cases,
            rubric,
            warnings,
            named_by_user: false,
        };
        suite.reseed(suite.rubric.generated.seed);
        let ids = suite.check_ids();
        let mut seen = std::collections::HashSet::new();
        if let Some(twice) = ids.iter().find(|&id| !seen.insert(id)) {
            bail!(
                "two checks in {} would be called {twice}: rename the maze",
                place("").display()
            );
        }
        suite.rubric.validate(&ids).with_context(in_rubric)?;
        Ok(Self { files, ..suite })
    }

    /// Replaces the generated cases with those of `seed`.
    pub fn reseed(&mut self, seed: u64) {
        self.rubric.generated.seed = seed;
        self.cases.retain(|case| !case.generated);
        for (name, maze) in
            generate::mazes(seed, self.assignment.walled()).take(self.rubric.generated.count)
        {
            self.cases
                .extend(self.assignment.modes().iter().map(|&agenda| Case {
                    name: format!("{}-{name}", generate::PREFIX),
                    expected: Some(self.assignment.expected(&maze, agenda)),
                    maze: maze.clone(),
                    agenda,
                    generated: true,
                }));
        }
    }

    /// Every check of a Java submission, in the order of the report.
    pub fn check_ids(&self) -> Vec<String> {
        self.assignment
            .checks(self.cases.iter().map(Case::id).collect())
    }

    /// The cases that have files.
    pub fn stored(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| !case.generated)
    }

    /// A file of this suite, as the user would name it.
    pub fn path(&self, file: &str) -> PathBuf {
        self.folder
            .as_deref()
            .unwrap_or(Path::new(self.assignment.name()))
            .join(file)
    }

    pub fn is_blessed(&self, case: &Case) -> bool {
        let right = self.assignment.expected(&case.maze, case.agenda);
        case.expected
            .as_deref()
            .is_some_and(|expected| lines(expected) == lines(&right))
    }

    /// Refuses to grade by a case whose expected text is missing or is not the reference's.
    pub fn require_blessed(&self) -> Result<()> {
        let stale = self.stored().filter(|case| !self.is_blessed(case));
        let stale: Vec<String> = stale
            .map(|case| self.path(&case.expected_file()).display().to_string())
            .collect();
        ensure!(
            stale.is_empty(),
            "expected text is missing or out of date: {}. Run with --bless first",
            some_of(&stale)
        );
        Ok(())
    }
}
