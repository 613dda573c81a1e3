//! Runs the finder, which asks JUnit which tests an assignment's `tests/` holds, and asks javac
//! what their sources declare. Each test is a check.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use include_dir::{Dir, include_dir};
use itertools::Itertools;

use super::declarations::{Declaration, DeclarationKind};
use super::framework::Framework;
use super::parsed::ParsedTests;
use crate::compiler::cache::remembered;
use crate::course::files::Files;
use crate::course::{PROVIDED, Suite, TESTS, jars};
use crate::intake::project::file_name;
use crate::java::class_file::Sources;
use crate::java::tokens::tokens;
use crate::result::{CheckId, Group};
use crate::sandbox::jdk::Jdk;
use crate::sandbox::launch::QUICK_START;
use crate::sandbox::scratch::publish;
use crate::text::{decode, excerpt, pattern};
use crate::toolchain::support::java_sources;

static FINDER: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/src/checks/junit/finder");
/// How many lines of the finder's stderr are quoted when it fails.
const QUOTED_LINES: usize = 8;

/// What an assignment's `tests/` holds.
#[derive(Default)]
pub struct Listing {
    /// The text of each Java source, by its path in `tests/`.
    pub sources: Sources,
    /// The tests, in the order of a report.
    pub tests: Vec<Test>,
    /// The declarations of all the sources, with each class before its members.
    pub declarations: Vec<Declaration>,
    pub parsed: ParsedTests,
}

/// One test method, as it is run in one class.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Test {
    /// The path in `tests/` of the source that holds its class.
    pub file: String,
    /// The binary name of the class that is run, such as `lists.QueueTest`.
    pub class: String,
    /// The classes within that one that it is nested in, each with a dot after it: `WhenEmpty.`.
    pub nested: String,
    pub method: String,
    /// The path in `tests/` of the source that holds `declaring_class`.
    pub declaring_file: String,
    /// The binary name of the class that the method is written in, which may be a superclass.
    pub declaring_class: String,
    pub framework: Framework,
}

impl Test {
    /// The name of its check, such as `QueueTest.WhenEmpty.pops`.
    pub fn name(&self) -> String {
        check_name(&self.class, &self.key())
    }

    /// What a driver knows it by, such as `WhenEmpty.pops`.
    pub fn key(&self) -> String {
        format!("{}{}", self.nested, self.method)
    }

    /// The id of its check.
    pub fn id(&self) -> CheckId {
        Group::JUNIT.check(self.name())
    }

    /// The name that its check would have in the class which declares the method.
    pub fn original_name(&self) -> String {
        check_name(&self.declaring_class, &self.method)
    }

    /// Whether one run of a driver can take both this test and `other`.
    pub fn runs_with(&self, other: &Self) -> bool {
        self.class == other.class && self.framework == other.framework
    }
}

fn check_name(class: &str, method: &str) -> String {
    let class = class.rsplit('.').next().unwrap_or(class);
    format!("{}.{method}", class.replace('$', "."))
}

impl Listing {
    /// Lists the tests of `suite`. The finder's answer is cached, so that a class can be repriced
    /// with no JDK.
    pub fn find(suite: &Suite, frameworks: &[Framework]) -> Result<Self> {
        let folder = suite.path(TESTS);
        let mut listing = Self {
            sources: test_sources(suite),
            ..Self::default()
        };
        let sources = &listing.sources;
        let mut used = sources.values().filter_map(|text| Framework::used_by(text));
        if let Some(lacking) = used.find(|framework| !frameworks.contains(framework)) {
            bail!(
                "{} has tests but not {}",
                folder.display(),
                lacking.advice()
            );
        }
        if sources.is_empty() {
            return Ok(listing);
        }
        ensure!(
            !frameworks.is_empty(),
            "{} has sources but no JUnit: put its jars there",
            folder.display()
        );
        let given = given_code(suite)?;
        let key = format!(
            "{:?}",
            (
                java_sources(&FINDER),
                sources,
                frameworks,
                digest(given.values())
            )
        );
        let answer = remembered(&key, || run_finder(sources, given, frameworks))
            .with_context(|| format!("cannot list the tests in {}", folder.display()))?;
        listing.read_answer(suite, &answer)?;
        listing.sort_tests();
        listing.mark_tests();
        listing.require_every_file_to_count(suite)?;
        Ok(listing)
    }

    /// Fails if a source yields no test, and no other needs it. Its tests would be lost in silence.
    fn require_every_file_to_count(&self, suite: &Suite) -> Result<()> {
        for (file, text) in &self.sources {
            let has_a_test = self
                .tests
                .iter()
                .any(|test| test.file == *file || test.declaring_file == *file);
            let class = file_name(file).trim_end_matches(".java");
            let mut others = self.sources.iter().filter(|(other, _)| *other != file);
            let is_used =
                others.any(|(_, other)| tokens(other).iter().any(|token| token.text == class));
            let looks_like_tests =
                pattern!(r"Test|\bvoid\s+test|@[A-Z]\w*[^{;]*\bvoid\b").is_match(text);
            // A suite only gathers tests that are found by themselves.
            let is_meant =
                pattern!(r"@(\w+\.)*(Disabled|Ignore|Suite)\b|SuiteClasses").is_match(text);
            ensure!(
                has_a_test
                    || is_used
                    || ((is_meant || !looks_like_tests) && !self.tests.is_empty()),
                "{} would be ignored: JUnit finds no test in it, and no test uses it. Mend it, or remove it",
                suite.path(TESTS).join(file).display()
            );
        }
        Ok(())
    }

    /// Takes the tests and the declarations from the lines that the finder printed.
    fn read_answer(&mut self, suite: &Suite, answer: &str) -> Result<()> {
        let lines = answer
            .lines()
            .map(|line| line.split('\t').collect_vec())
            .collect_vec();
        let mut files = HashMap::new();
        for line in &lines {
            if let ["class", class, path] = line[..] {
                files.insert(class, path_in_tests(path));
            }
        }
        let file_of = |class: &str| files.get(class).copied().unwrap_or_default();
        for line in &lines {
            match line[..] {
                ["refused", path, reason] => {
                    bail!("{} does not compile: {reason}", suite.path(path).display());
                }
                ["invalid", class, reason] => {
                    let path = suite.path(TESTS).join(file_of(class));
                    bail!("JUnit refuses {}: {reason}", path.display());
                }
                [
                    version @ ("junit4" | "junit5"),
                    class,
                    nested,
                    method,
                    declaring_class,
                ] => {
                    self.tests.push(Test {
                        file: file_of(class).to_owned(),
                        nested: nested.to_owned(),
                        class: class.to_owned(),
                        method: method.to_owned(),
                        declaring_file: file_of(declaring_class).to_owned(),
                        declaring_class: declaring_class.to_owned(),
                        framework: match version {
                            "junit4" => Framework::Junit4,
                            _ => Framework::Junit5,
                        },
                    });
                }
                ["declaration", path, ref fields @ ..] => {
                    let file = path_in_tests(path);
                    let first_of_file = self
                        .declarations
                        .partition_point(|earlier| earlier.file != file);
                    self.declarations
                        .push(Declaration::parse(file, fields, first_of_file)?);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Puts the tests in the order of their sources, with inherited ones last in each class.
    /// JUnit's own order is that of a hash.
    fn sort_tests(&mut self) {
        self.tests.sort_by_cached_key(|test| {
            let is_inherited = test.declaring_class != test.class;
            let source = self.sources.get(&test.declaring_file);
            let offset = source.and_then(|text| text.find(&format!(" {}(", test.method)));
            (
                test.file.clone(),
                test.class.clone(),
                test.nested.clone(),
                is_inherited,
                offset,
                test.method.clone(),
            )
        });
        // Overloads are run together, as one check.
        self.tests
            .dedup_by_key(|test| (test.class.clone(), test.key()));
    }

    /// Marks the declarations that are tests. Only JUnit can tell those that have no annotation,
    /// as in JUnit 3, or one of the course's own.
    fn mark_tests(&mut self) {
        for declaration in &mut self.declarations {
            let is_listed = self.tests.iter().any(|test| {
                test.declaring_file == declaration.file && declaration.declares(&test.method)
            });
            if declaration.kind == DeclarationKind::Test || (declaration.is_method && is_listed) {
                declaration.mark_as_test();
            }
        }
    }
}

fn test_sources(suite: &Suite) -> Sources {
    let mut sources = Sources::new();
    for (name, bytes) in suite.files_in(TESTS) {
        if name.ends_with(".java") {
            sources.insert(name.to_owned(), mazegrade::decode(bytes).into_owned());
        }
    }
    sources
}

fn path_in_tests(path: &str) -> &str {
    path.strip_prefix(&format!("{TESTS}/")).unwrap_or(path)
}

/// What the tests may extend or be annotated with: the contents of the course's jars, and its
/// provided sources.
fn given_code(suite: &Suite) -> Result<Files> {
    let mut files = jars::entries(suite, PROVIDED)?;
    files.extend(jars::entries(suite, TESTS)?);
    for (name, bytes) in suite
        .files_in(PROVIDED)
        .filter(|(name, _)| name.ends_with(".java"))
    {
        let text = decode(bytes);
        let package = pattern!(r"(?m)^\s*package\s+([\w.]+)").captures(&text);
        let folder = package.map_or(String::new(), |found| found[1].replace('.', "/") + "/");
        files.insert(format!("{folder}{}", file_name(name)), text.into());
    }
    Ok(files)
}

fn digest<'b>(parts: impl Iterator<Item = &'b Vec<u8>>) -> u64 {
    let mut hasher = DefaultHasher::new();
    for part in parts {
        part.hash(&mut hasher);
    }
    hasher.finish()
}

/// Returns what Skeleton.java prints. It runs nobody's code but JUnit's, so it needs no sandbox.
fn run_finder(sources: &Sources, given: Files, frameworks: &[Framework]) -> Result<String> {
    let jdk = Jdk::find()?;
    let scratch = tempfile::tempdir()?;
    publish(scratch.path(), java_sources(&FINDER), None)?;
    publish(&scratch.path().join("jars"), given, None)?;
    publish(&scratch.path().join(TESTS), sources, None)?;
    let finders = frameworks
        .iter()
        .map(|framework| format!("{framework:?}Finder"))
        .join(",");
    let output = Command::new(jdk.home.join("bin/java"))
        .args(QUICK_START)
        .args(["-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8"])
        .args(["Skeleton.java", &finders])
        .args(sources.keys().map(|file| format!("{TESTS}/{file}")))
        .current_dir(scratch.path())
        .env_remove("CLASSPATH")
        .output()?;
    ensure!(
        output.status.success(),
        "{}",
        excerpt(&decode(&output.stderr), QUOTED_LINES)
    );
    Ok(decode(&output.stdout))
}
