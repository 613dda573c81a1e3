//! What build.xml says about a project, read without running ant. It is only a hint, so a malformed file says less.

use crate::intake::project::{BUILD_FILE, Project, Source};
use crate::text::pattern;

/// How many times a property may be defined by another.
const MAX_INDIRECTION: usize = 8;

pub struct BuildFile {
    text: String,
    /// In the order in which they are defined. The first of a name stands.
    properties: Vec<(String, String)>,
}

/// The value of an attribute in a start tag.
fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    let mut attributes = pattern!(r#"([\w.]+)\s*=\s*(?:"([^"]*)"|'([^']*)')"#).captures_iter(tag);
    attributes
        .find(|found| found[1].eq_ignore_ascii_case(name))
        .and_then(|found| Some(found.get(2).or(found.get(3))?.as_str()))
}

/// The start tags of the elements called `name`.
fn tags<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    let all = pattern!(r"<(\w+)[^>]*>")
        .captures_iter(text)
        .filter(move |found| found[1] == *name);
    all.filter_map(|found| Some(found.get(0)?.as_str()))
}

impl BuildFile {
    pub fn of(project: &Project) -> Self {
        let read = |name: &str| {
            project
                .files
                .get(name)
                .map(|bytes| mazegrade::decode(bytes))
                .unwrap_or_default()
        };
        let text = pattern!(r"(?s)<!--.*?-->")
            .replace_all(&read(BUILD_FILE), "")
            .into_owned();
        let mut properties = Vec::new();
        for tag in tags(&text, "property") {
            let defined = attribute(tag, "name").zip(attribute(tag, "value"));
            properties.extend(defined.map(|(name, value)| (name.to_owned(), value.to_owned())));
            let file = read(
                attribute(tag, "file")
                    .and_then(|path| path.rsplit('/').next())
                    .unwrap_or_default(),
            );
            let settings = file.lines().filter_map(|line| line.split_once(['=', ':']));
            properties.extend(
                settings.map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned())),
            );
        }
        Self { text, properties }
    }

    fn expand(&self, value: &str) -> String {
        let property = |found: &regex_lite::Captures<'_>| {
            self.properties
                .iter()
                .find(|(name, _)| *name == found[1])
                .map_or("", |(_, value)| value)
                .to_owned()
        };
        let once = |value: String, _| {
            pattern!(r"\$\{([^}]*)\}")
                .replace_all(&crate::text::clip(&value, 300), property)
                .into_owned()
        };
        (0..MAX_INDIRECTION).fold(value.to_owned(), once)
    }

    /// The classes that it may run, that of the `run` target first. `proj2/Proj2` works as well as `proj2.Proj2`.
    pub fn mains(&self) -> Vec<String> {
        let is_run = |target: &&str| {
            attribute(target.split('>').next().unwrap_or_default(), "name") == Some("run")
        };
        let run = self
            .text
            .split("<target")
            .skip(1)
            .find(is_run)
            .unwrap_or_default();
        let launched = [run, &self.text]
            .into_iter()
            .flat_map(|text| tags(text, "java"))
            .filter_map(|tag| attribute(tag, "classname"));
        let in_manifest = tags(&self.text, "attribute").filter_map(|tag| attribute(tag, "value"));
        launched
            .chain(in_manifest)
            .take(20)
            .map(|name| self.expand(name).trim().replace('/', "."))
            .collect()
    }

    /// Whether a `javac` task leaves `source` out.
    pub fn excludes(&self, source: &Source) -> bool {
        let tasks = pattern!(r"(?s)<javac\b[^>]*/>|<javac\b.*?</javac>")
            .find_iter(&self.text)
            .map(|task| task.as_str());
        let lists = tasks.flat_map(|task| {
            let listed = tags(task, "javac").filter_map(|tag| attribute(tag, "excludes"));
            listed.chain(tags(task, "exclude").filter_map(|tag| attribute(tag, "name")))
        });
        lists
            .flat_map(|list| list.split([',', ' ']))
            .filter(|glob| !glob.is_empty())
            .take(20)
            .any(|glob| {
                let parts: Vec<String> = glob.split('*').map(regex_lite::escape).collect();
                let expression = parts
                    .join("[^/]*")
                    .replace("[^/]*[^/]*/", "(.*/)?")
                    .replace("[^/]*[^/]*", ".*");
                regex_lite::Regex::new(&format!("(^|/){expression}$"))
                    .is_ok_and(|glob| glob.is_match(&source.path))
            })
    }
}

/// Orders classes by how likely each is to be the program.
pub fn rank(mains: &[String], class: &str) -> usize {
    mains
        .iter()
        .position(|main| main == class)
        .unwrap_or(mains.len())
}
