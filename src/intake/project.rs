//! Repairs an upload into a project: sources with their right names, and the files beside them.

use std::collections::{BTreeMap, BTreeSet};

use super::upload::Upload;
use crate::java::edit::edited;
use crate::java::outline::{NodeKind, Outline};
use crate::java::probes::{Instrumenter, Probe};
use crate::text::{decode, pattern, some_of};

pub const BUILD_FILE: &str = "build.xml";
/// A longer one would not fit in a file's name.
const MAX_CLASS_NAME: usize = 200;

#[derive(Debug, Clone)]
pub struct Source {
    /// From the project's root, under the name that Java needs.
    pub path: String,
    pub handed_in_as: String,
    pub package: String,
    pub text: String,
    /// Empty, as is the package, until the source is parsed.
    pub outline: Outline,
    /// The text that `outline` is of.
    pub outlined: Option<String>,
    /// Whether it is the course's own, and not the student's.
    pub is_provided: bool,
    /// Whether it is one of those that students never see.
    pub is_hidden: bool,
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Empty, or ending in `/`.
pub fn folder_of(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// `Stack.java` from the names that an LMS, a browser or a desktop gives a second copy.
pub fn without_copy_suffix(name: &str) -> String {
    let suffix = pattern!(concat!(
        r"^([^.]+?)",
        r"(?:-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|-\d+| ?\(\d+\)| \d+|(?: -)? [Cc]opy)+",
        r"(\..+)$"
    ));
    suffix.replace(name, "$1$2").into_owned()
}

/// Whether the file at `path` is called `name`, in any case, or is a copy of such a file.
pub fn is_called(path: &str, name: &str) -> bool {
    without_copy_suffix(file_name(path)).eq_ignore_ascii_case(name)
}

impl Source {
    pub fn new(path: &str, bytes: &[u8]) -> Self {
        Self {
            path: path.to_owned(),
            handed_in_as: path.to_owned(),
            package: String::new(),
            // javac would accept a lone CR, but its line numbers would then not be ours.
            text: decode(bytes).replace("\r\n", "\n").replace('\r', "\n"),
            outline: Outline::default(),
            outlined: None,
            is_provided: false,
            is_hidden: false,
        }
    }

    /// Takes in what javac's parser found, and with it the file name that Java needs.
    pub fn parsed_as(&mut self, outline: Outline) {
        self.outline = outline;
        self.outlined = Some(self.text.clone());
        let package = self.outline.all(NodeKind::Package).next();
        self.package = package.map(|it| it.name.clone()).unwrap_or_default();
        self.path = format!("{}{}.java", folder_of(&self.path), self.proper_class());
    }

    /// Its text with `probes`, whose branches `instrumenter` numbers.
    pub fn probed(&self, instrumenter: &mut Instrumenter, probes: &[Probe]) -> String {
        edited(
            &self.text,
            &instrumenter.edits(&self.text, &self.outline, probes),
        )
    }

    /// The file's name without its extensions or a copy's suffix.
    pub fn given_class(&self) -> String {
        let given = without_copy_suffix(file_name(&self.handed_in_as));
        given.split('.').next().unwrap_or_default().to_owned()
    }

    /// The public class, or else the one that the file is named for.
    fn proper_class(&self) -> String {
        let given = self.given_class();
        let public = self.outline.all(NodeKind::PublicType);
        let others = self.outline.all(NodeKind::TopType);
        let mut likely = public.chain(others.filter(|it| it.name.eq_ignore_ascii_case(&given)));
        // The parser calls a class without a name `<error>`.
        match likely.find(|it| it.name.len() < MAX_CLASS_NAME && !it.name.starts_with('<')) {
            Some(class) => class.name.clone(),
            None => given.clone(),
        }
    }

    pub fn name(&self) -> &str {
        file_name(&self.path)
    }

    /// The name of the class that the file is named for, without its package.
    pub fn class(&self) -> &str {
        self.name().trim_end_matches(".java")
    }

    /// The same with its package.
    pub fn qualified(&self) -> String {
        if self.package.is_empty() {
            return self.class().to_owned();
        }
        format!("{}.{}", self.package, self.class())
    }

    /// The folder above its package's folders: empty, or ending in `/`.
    pub fn root(&self) -> &str {
        let folder = folder_of(&self.path);
        let package = format!("{}/", self.package.replace('.', "/"));
        match folder.strip_suffix(&package) {
            Some(above) if above.is_empty() || above.ends_with('/') => above,
            _ => folder,
        }
    }

    pub fn in_src(&self) -> bool {
        self.path.starts_with("src/") || self.path.contains("/src/")
    }

    pub fn has_main(&self) -> bool {
        let methods = [NodeKind::StaticMethod, NodeKind::InstanceMethod];
        methods.into_iter().any(|kind| self.has(kind, "main"))
    }

    fn has(&self, kind: NodeKind, name: &str) -> bool {
        self.outline.all(kind).any(|node| node.name == name)
    }

    pub fn declares(&self, class: &str) -> bool {
        self.class() == class || self.has(NodeKind::TopType, class)
    }

    /// Whether its code uses `name`.
    pub fn names(&self, name: &str) -> bool {
        self.has(NodeKind::Name, name)
    }

    /// Whether `word` is part of a name that it declares or uses.
    pub fn has_in_a_name(&self, word: &str) -> bool {
        self.outline.0.iter().any(|node| {
            !matches!(node.kind, NodeKind::Call | NodeKind::Statement) && node.name.contains(word)
        })
    }

    pub fn is_junit_test(&self) -> bool {
        let mut imports = self.outline.all(NodeKind::Import);
        let has_tests = pattern!(r"@[\w.]*Test\b|extends\s+[\w.]*TestCase\b").is_match(&self.text);
        !self.has_main()
            && has_tests
            && imports.any(|it| it.name.trim_start_matches("org.").starts_with("junit."))
    }

    /// The note that says that `better` was graded in its place.
    pub fn passed_over_for(&self, better: &Self) -> String {
        let kind = if better.text == self.text {
            "a copy"
        } else {
            "a different version"
        };
        format!(
            "ignored {}, {kind} of {}",
            self.handed_in_as, better.handed_in_as
        )
    }
}

/// `sources`, and those of `spare` whose classes they use and do not have, by any number of steps.
pub fn with_needed(mut sources: Vec<Source>, spare: &[&Source]) -> Vec<Source> {
    loop {
        let is_needed = |source: &&&Source| {
            let declared = source
                .outline
                .all(NodeKind::TopType)
                .map(|it| it.name.as_str());
            declared.chain([source.class()]).any(|class| {
                sources.iter().any(|it| it.names(class))
                    && !sources
                        .iter()
                        .any(|it| it.declares(class) || it.class() == source.class())
            })
        };
        match spare.iter().find(is_needed) {
            Some(&source) => sources.push(source.clone()),
            None => return sources,
        }
    }
}

#[derive(Debug, Default, Clone)]
pub struct Project {
    pub sources: Vec<Source>,
    /// Every other file but compiled code, by its path from the root. Those outside the root start
    /// with `../`.
    pub files: BTreeMap<String, Vec<u8>>,
    pub folders: BTreeSet<String>,
    pub has_jars: bool,
    pub notes: Vec<String>,
}

/// Orders copies of one file: a backup last, then one outside `src`, then the deeper.
fn rank(path: &str) -> (bool, bool, bool, usize) {
    let backup = pattern!(r"(?i)(^|[^a-z])(old|backup|bak|copy|orig)([^a-z]|$)").is_match(path);
    (
        path.starts_with("../"),
        backup,
        !format!("/{path}").contains("/src/"),
        path.matches('/').count(),
    )
}

impl Project {
    /// Everything that was handed in, with the top of the upload as its root.
    pub fn new(upload: Upload) -> Self {
        let mut project = Self {
            folders: upload.folders.iter().map(|it| format!("{it}/")).collect(),
            notes: upload.notes,
            ..Self::default()
        };
        let mut compiled = Vec::new();
        for (path, bytes) in upload.files {
            let name = file_name(&path).to_lowercase();
            if name.ends_with(".class") || name.ends_with(".jar") {
                // A build.xml may count on the folder being there.
                project.folders.insert(folder_of(&path).to_owned());
                project.has_jars |= name.ends_with(".jar");
                compiled.push(file_name(&path).to_owned());
            } else if name == "module-info.java" {
                project.notes.push(format!(
                    "ignored {path}: the code is compiled without modules"
                ));
            } else if name.ends_with(".java") || name.ends_with(".java.txt") {
                project.sources.push(Source::new(&path, &bytes));
            } else {
                project.files.insert(path, bytes);
            }
        }
        if !compiled.is_empty() {
            project.notes.push(format!(
                "ignored compiled code, since only sources are graded: {}",
                some_of(&compiled)
            ));
        }
        project
    }

    /// Makes every path start from the folder `root`.
    pub fn move_root(&mut self, root: &str) {
        let moved = |path: &str| match path.strip_prefix(root) {
            Some(inside) => inside.to_owned(),
            None => format!("../{path}"),
        };
        for source in &mut self.sources {
            source.path = moved(&source.path);
        }
        for (path, bytes) in std::mem::take(&mut self.files) {
            self.files.insert(moved(&path), bytes);
        }
        self.folders = self.folders.iter().map(|it| moved(it)).collect();
        self.folders
            .retain(|it| !it.is_empty() && !it.starts_with("../"));
    }

    /// Why there is nothing to grade, if there is not.
    pub fn require_java(&self) -> Result<(), String> {
        if !self.sources.is_empty() {
            return Ok(());
        }
        let names: Vec<&str> = self.files.keys().map(|path| file_name(path)).collect();
        if names.is_empty() {
            return Err("no Java source was handed in".to_owned());
        }
        Err(format!(
            "no Java source was handed in, only {}",
            some_of(&names)
        ))
    }

    /// Keeps one source of each `identity`, and notes what was renamed and what was passed over.
    pub fn drop_copies(&mut self, identity: impl Fn(&Source) -> String) {
        // Of two copies side by side, the one with the higher number was saved later.
        let number = |source: &Source| -> u64 {
            let found = pattern!(r"[-( ](\d+)\)?\.java$").captures(&source.handed_in_as);
            found.and_then(|found| found[1].parse().ok()).unwrap_or(0)
        };
        let renamed =
            |source: &Source| without_copy_suffix(file_name(&source.handed_in_as)) != source.name();
        self.sources.sort_by_cached_key(|source| {
            let copy = file_name(&source.handed_in_as)
                .to_lowercase()
                .contains("copy");
            (
                rank(folder_of(&source.path)),
                renamed(source),
                copy,
                std::cmp::Reverse(number(source)),
            )
        });
        let mut kept: BTreeMap<String, Source> = BTreeMap::new();
        for source in std::mem::take(&mut self.sources) {
            if let Some(better) = kept
                .get(&identity(&source))
                .or(kept.values().find(|it| it.path == source.path))
            {
                self.notes.push(source.passed_over_for(better));
                continue;
            }
            if file_name(&source.handed_in_as) != source.name() {
                self.notes.push(format!(
                    "renamed {} to {}",
                    file_name(&source.handed_in_as),
                    source.name()
                ));
            }
            kept.insert(identity(&source), source);
        }
        self.sources = kept.into_values().collect();
    }

    /// Finds the file called `name`, in any folder and in any case, and moves it to the root under
    /// that name.
    pub fn restore(&mut self, name: &str) -> Option<&[u8]> {
        let given = |path: &str| without_copy_suffix(file_name(path));
        let wanted = name.to_lowercase();
        let alike = self
            .files
            .keys()
            .filter(|path| given(path).to_lowercase().replace(".txt.txt", ".txt") == wanted);
        let path = alike
            .min_by_key(|path| {
                (
                    path.starts_with("../"),
                    path.matches('/').count(),
                    *path != name,
                )
            })?
            .clone();
        if file_name(&path) != name {
            self.notes
                .push(format!("renamed {} to {name}", file_name(&path)));
        }
        let bytes = self.files.remove(&path)?;
        self.files.insert(name.to_owned(), bytes);
        self.files.get(name).map(Vec::as_slice)
    }

    pub fn has_file(&self, name: &str) -> bool {
        self.files.keys().any(|path| is_called(path, name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_found_whatever_the_case_of_either_name() {
        for handed_in_as in ["Answers.txt", "p2/answers.TXT", "ANSWERS (2).txt"] {
            let mut project = Project::default();
            project.files.insert(handed_in_as.to_owned(), "42".into());
            assert_eq!(project.restore("Answers.txt"), Some(&b"42"[..]));
        }
    }
}
