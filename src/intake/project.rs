//! Repairs an upload into a project: sources with their right names, and the files beside them.

use std::collections::{BTreeMap, BTreeSet};

use super::upload::Upload;
use crate::text::{decode, pattern, some_of};

pub const BUILD_FILE: &str = "build.xml";

#[derive(Debug, Clone)]
pub struct Source {
    /// From the project's root, under the name that Java needs.
    pub path: String,
    pub handed_in_as: String,
    pub package: String,
    pub text: String,
    /// The text with its comments and literals blanked. Offsets are the same in both.
    pub code: String,
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn folder_of(path: &str) -> &str {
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

impl Source {
    fn new(path: &str, handed_in_as: &str, bytes: &[u8]) -> Self {
        // javac would accept a lone CR, but its line numbers would then not be ours.
        let text = decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
        let not_code =
            pattern!(r#"(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#);
        let code = not_code
            .replace_all(&text, |found: &regex_lite::Captures<'_>| {
                " ".repeat(found[0].len())
            })
            .into_owned();
        let package = pattern!(r"^\s*package\s+([^\s;]+)\s*;")
            .captures(&code)
            .map(|found| found[1].to_owned());
        let mut source = Self {
            path: path.to_owned(),
            handed_in_as: handed_in_as.to_owned(),
            package: package.unwrap_or_default(),
            text,
            code,
        };
        source.path = format!("{}{}", folder_of(path), source.proper_name());
        source
    }

    /// The file name that the public class demands, or else the given one without a copy's suffix.
    fn proper_name(&self) -> String {
        let given = without_copy_suffix(file_name(&self.path));
        let stem = given.split('.').next().unwrap_or_default();
        let declaration = pattern!(concat!(
            r"\b(public\s+(?:(?:final|abstract|sealed|strictfp)\s+)*)?",
            r"(?:class|interface|enum|record)\s+([^\s<{(;]+)|[{}]"
        ));
        let (mut depth, mut best) = (0, stem);
        for found in declaration.captures_iter(&self.code) {
            match (&found[0], found.get(2)) {
                ("{", _) => depth += 1,
                ("}", _) => depth -= 1,
                (_, Some(name))
                    if depth == 0
                        && name.len() < 200
                        && !name.as_str().contains(['/', '.', '\0']) =>
                {
                    if found.get(1).is_some() {
                        return format!("{}.java", name.as_str());
                    }
                    if name.as_str().eq_ignore_ascii_case(stem) {
                        best = name.as_str();
                    }
                }
                _ => {}
            }
        }
        format!("{best}.java")
    }

    pub fn name(&self) -> &str {
        file_name(&self.path)
    }

    /// The name of the class that the file is named for, without its package.
    pub fn class(&self) -> &str {
        self.name().trim_end_matches(".java")
    }

    pub fn in_src(&self) -> bool {
        self.path.starts_with("src/") || self.path.contains("/src/")
    }

    pub fn has_main(&self) -> bool {
        pattern!(r"\bvoid\s+main\s*\(").is_match(&self.code)
    }
}

#[derive(Debug, Default)]
pub struct Project {
    pub sources: Vec<Source>,
    /// Every other file but compiled code, by its path from the root. Those outside the root start
    /// with `../`.
    pub files: BTreeMap<String, Vec<u8>>,
    pub folders: BTreeSet<String>,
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

/// The folder of build.xml; or, without one, the deepest that holds every file.
fn root(files: &BTreeMap<String, Vec<u8>>) -> String {
    let builds = files
        .keys()
        .filter(|path| without_copy_suffix(file_name(path)).eq_ignore_ascii_case(BUILD_FILE));
    let has_java = |folder: &&str| {
        files
            .keys()
            .any(|path| path.starts_with(folder) && path.ends_with(".java"))
    };
    if let Some(folder) = builds
        .map(|path| folder_of(path))
        .min_by_key(|folder| (!has_java(folder), rank(folder)))
    {
        return folder.to_owned();
    }
    let first = files.keys().next().map_or("", |path| folder_of(path));
    let mut folders = first.rmatch_indices('/').map(|(end, _)| &first[..=end]);
    folders
        .find(|folder| files.keys().all(|path| path.starts_with(folder)))
        .unwrap_or_default()
        .to_owned()
}

impl Project {
    pub fn new(upload: Upload) -> Self {
        let root = root(&upload.files);
        let mut project = Self {
            notes: upload.notes,
            ..Self::default()
        };
        for folder in &upload.folders {
            if let Some(inside) = folder.strip_prefix(&root) {
                project.folders.insert(format!("{inside}/"));
            }
        }
        let mut compiled = Vec::new();
        for (original, bytes) in upload.files {
            let path = match original.strip_prefix(&root) {
                Some(inside) => inside.to_owned(),
                None => format!("../{original}"),
            };
            let name = file_name(&path).to_lowercase();
            if name.ends_with(".class") || name.ends_with(".jar") {
                if let Some((top, _)) = path.split_once('/')
                    && top != ".."
                {
                    project.folders.insert(format!("{top}/"));
                }
                compiled.push(file_name(&path).to_owned());
            } else if name == "module-info.java" {
                project.notes.push(format!(
                    "ignored {original}: the code is compiled without modules"
                ));
            } else if name.ends_with(".java") || name.ends_with(".java.txt") {
                project.sources.push(Source::new(&path, &original, &bytes));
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
                let kind = if better.text == source.text {
                    "a copy"
                } else {
                    "a different version"
                };
                self.notes.push(format!(
                    "ignored {}, {kind} of {}",
                    source.handed_in_as, better.handed_in_as
                ));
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
        let alike = self
            .files
            .keys()
            .filter(|path| given(path).to_lowercase().replace(".txt.txt", ".txt") == name);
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
        self.files
            .keys()
            .any(|path| without_copy_suffix(file_name(path)).eq_ignore_ascii_case(name))
    }

    /// Whether any source has `word` in its code.
    pub fn mentions(&self, word: &str) -> bool {
        self.sources.iter().any(|source| source.code.contains(word))
    }
}
