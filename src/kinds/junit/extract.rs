//! Takes from `tests/` just what some of the tests need, so that the rest can stay hidden.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::listing::{TEST_ANNOTATIONS, Test, is_annotated, tokens, word_after};
use crate::text::pattern;

/// Methods that Java calls without their being named.
const IMPLICIT: [&str; 3] = ["toString", "equals", "hashCode"];

#[derive(Clone, Copy, PartialEq)]
enum PartKind {
    /// An import of one name.
    Import,
    /// An import of all of a package, or the file's own package.
    Package,
    Class,
    Test,
    /// A member that is used without being named, such as a constructor or a `@Before` method.
    Implicit,
    Static,
    Instance,
}

/// A declaration. One that is a class stands for its head, and its members are parts of their own.
struct Part<'a> {
    file: &'a str,
    kind: PartKind,
    names: Vec<&'a str>,
    /// The place of the class that it is in.
    outer: Option<usize>,
    /// With the comments above it, and one that ends its last line.
    bytes: Range<usize>,
    /// The names in it, each with what comes before its dots.
    uses: Vec<&'a str>,
}

/// Each name that is used, after the file that uses it.
type Uses<'a> = BTreeSet<(&'a str, &'a str)>;

/// What some tests need.
pub struct Extract {
    /// By their paths in `tests/`.
    pub sources: BTreeMap<String, String>,
    /// The file and the name of each test method in them.
    pub methods: BTreeSet<(String, String)>,
    /// Whether they may hold more than is needed: an overload, or a field declared with another.
    pub may_hold_more: bool,
}

pub struct TestSources<'a> {
    texts: &'a [(&'a str, String)],
    parts: Vec<Part<'a>>,
}

impl<'a> TestSources<'a> {
    pub fn new(texts: &'a [(&'a str, String)]) -> Self {
        let mut parts = Vec::new();
        for (file, text) in texts {
            let mut reader = PartReader {
                file,
                text,
                tokens: &tokens(text),
                next: 0,
                parts: &mut parts,
            };
            reader.read_body(None, 0);
        }
        Self { texts, parts }
    }

    /// The files that `tests` need. With `trims`, only the members that they need are left in them.
    pub fn needed_by(&self, tests: &[&Test], trims: bool) -> Extract {
        let mut needed: Vec<bool> = (0..self.parts.len())
            .map(|it| self.is_root(it, tests))
            .collect();
        loop {
            let kept = || {
                self.parts
                    .iter()
                    .zip(&needed)
                    .filter(|it| *it.1)
                    .map(|it| it.0)
            };
            let uses: Uses<'_> = kept()
                .flat_map(|part| part.uses.iter().map(|&it| (part.file, it)))
                .collect();
            let files: BTreeSet<&str> = kept().map(|part| part.file).collect();
            let outers: BTreeSet<usize> = kept().filter_map(|part| part.outer).collect();
            let mut more = Vec::new();
            for (place, part) in self.parts.iter().enumerate().filter(|it| !needed[it.0]) {
                let is_in_reach =
                    files.contains(part.file) && part.outer.is_none_or(|it| needed[it]);
                let is_used = match part.kind {
                    PartKind::Class => outers.contains(&place) || self.is_named(part, &uses),
                    PartKind::Package => is_in_reach && self.is_left(part, &files),
                    PartKind::Implicit => is_in_reach,
                    _ => is_in_reach && self.is_named(part, &uses),
                };
                if is_used || (is_in_reach && !trims) {
                    more.push(place);
                }
            }
            if more.is_empty() {
                let is_in_doubt = |part: &Part<'_>| {
                    let is_twin = |it: &&Part<'_>| it.outer == part.outer && it.names == part.names;
                    let is_idle =
                        |name: &&str| kept().filter(|it| it.uses.contains(name)).count() < 2;
                    matches!(part.kind, PartKind::Static | PartKind::Instance)
                        && (kept().filter(is_twin).count() > 1
                            || (part.names.len() > 1 && part.names.iter().any(is_idle)))
                };
                return Extract {
                    may_hold_more: kept().any(is_in_doubt),
                    ..self.extract(&needed)
                };
            }
            for place in more {
                needed[place] = true;
            }
        }
    }

    /// Whether the part at `place` is one of `tests`, or the class that one is run in.
    fn is_root(&self, place: usize, tests: &[&Test]) -> bool {
        let part = &self.parts[place];
        let is = |class: &Part<'_>, file: &str, binary_name: &str| {
            class.file == file
                && binary_name.rsplit(['.', '$']).next() == class.names.first().copied()
        };
        tests.iter().any(|test| match (part.kind, part.outer) {
            (PartKind::Class, _) => is(part, &test.file, &test.class),
            (PartKind::Test, Some(outer)) => {
                let (file, class) = &test.declared_in;
                part.names == [&test.method] && is(&self.parts[outer], file, class)
            }
            _ => false,
        })
    }

    fn is_named(&self, part: &Part<'_>, uses: &Uses<'_>) -> bool {
        let class = part
            .outer
            .and_then(|it| self.parts[it].names.first().copied());
        let has_tests = self
            .parts
            .iter()
            .any(|it| it.kind == PartKind::Test && it.outer == part.outer);
        let may_inherit = |file: &str| {
            let has_a_supertype = ["extends", "implements"]
                .iter()
                .any(|&it| uses.contains(&(file, it)));
            has_a_supertype
                || class.is_some_and(|it| {
                    uses.iter()
                        .any(|used| used.0 == file && used.1.ends_with(&format!("{it}.")))
                })
        };
        uses.iter().any(|&(file, path)| {
            let mut before = None;
            path.split('.').any(|name| {
                let receiver = before.replace(name);
                part.names.contains(&name)
                    && match (part.kind, receiver) {
                        (PartKind::Class, _) => true,
                        (PartKind::Instance, Some(_)) if !has_tests => true,
                        (PartKind::Import | PartKind::Test, None) => file == part.file,
                        (_, None | Some("this" | "super")) => {
                            file == part.file || may_inherit(file)
                        }
                        // `solver.solve` is no use of a static `solve`, nor of a test that is called so.
                        (_, Some(_)) => receiver == class,
                    }
            })
        })
    }

    /// Whether the package that `import` names is still there, if it is one of the tests' own.
    fn is_left(&self, import: &Part<'_>, files: &BTreeSet<&str>) -> bool {
        let declares_it =
            |it: &&Part<'_>| it.uses.first() == Some(&"package") && it.names == import.names;
        let homes: Vec<&Part<'_>> = self.parts.iter().filter(declares_it).collect();
        homes.is_empty() || homes.iter().any(|it| files.contains(it.file))
    }

    fn extract(&self, needed: &[bool]) -> Extract {
        let mut extract = Extract {
            sources: BTreeMap::new(),
            methods: BTreeSet::new(),
            may_hold_more: false,
        };
        for (file, text) in self.texts {
            let (mut kept, mut copied, mut is_needed) = (String::new(), 0, false);
            for (part, &stays) in self
                .parts
                .iter()
                .zip(needed)
                .filter(|it| it.0.file == *file)
            {
                is_needed |= stays;
                if stays && part.kind == PartKind::Test {
                    extract
                        .methods
                        .insert(((*file).to_owned(), part.names.concat()));
                } else if !stays && part.bytes.start >= copied {
                    kept += &text[copied..part.bytes.start];
                    copied = part.bytes.end;
                }
            }
            if is_needed {
                extract
                    .sources
                    .insert((*file).to_owned(), kept + &text[copied..]);
            }
        }
        extract
    }
}

struct PartReader<'r, 'a> {
    file: &'a str,
    text: &'a str,
    tokens: &'r [(usize, &'a str)],
    next: usize,
    parts: &'r mut Vec<Part<'a>>,
}

impl<'a> PartReader<'_, 'a> {
    /// Reads declarations up to the end of the file, or to the brace that closes the class `outer`.
    fn read_body(&mut self, outer: Option<usize>, mut start: usize) {
        while self.tokens.get(self.next).is_some_and(|it| it.1 != "}") {
            let first = self.next;
            let (head, opens_a_class) = self.read_declaration();
            let (kind, names) = self.classify(&head, outer);
            let mut uses = Vec::new();
            for &(_, token) in &self.tokens[first..self.next] {
                // A literal may name the method that gives a test its parameters.
                let words = pattern!(r"(?:[\w.$]|[^\x00-\x7f])+").find_iter(token);
                let words: Vec<&str> = words.map(|it| it.as_str()).collect();
                if words.len() == 1 || token.contains('#') {
                    uses.extend(words);
                }
            }
            // A local variable hides a field of its name.
            for local in self.tokens[first..self.next]
                .windows(3)
                .filter(|_| head.contains(&"("))
            {
                let is_a_type =
                    pattern!(r"^[\w.]+$|^[>\]]$").is_match(local[0].1) && local[0].1 != "else";
                if is_a_type && ["=", ":"].contains(&local[2].1) && local[0].1 != "case" {
                    uses.retain(|it| *it != local[1].1);
                }
            }
            // So may the test's own name.
            if !head.iter().any(|it| it.ends_with("MethodSource")) {
                uses.retain(|it| kind != PartKind::Test || !names.contains(it));
            }
            let place = self.parts.len();
            self.parts.push(Part {
                file: self.file,
                kind,
                names,
                outer,
                bytes: start..start,
                uses,
            });
            if opens_a_class {
                self.read_body(Some(place), self.end_of_last_token());
                self.next = (self.next + 1).min(self.tokens.len());
            }
            start = self.end_of_last_token();
            self.parts[place].bytes.end = start;
        }
    }

    /// Where the last token that was read ends, with any comment that ends its line.
    fn end_of_last_token(&self) -> usize {
        let (start, token) = self.tokens[self.next - 1];
        let end = start + token.len();
        let comment = pattern!(r"^[ \t]*(//[^\r\n]*|/\*[^\r\n]*?\*/)").find(&self.text[end..]);
        end + comment.map_or(0, |it| it.end())
    }

    /// Reads one declaration, or the head of a class. Gives its words that are in no brackets, and
    /// whether the members of a class come next.
    fn read_declaration(&mut self) -> (Vec<&'a str>, bool) {
        let (mut head, mut depth) = (Vec::new(), 0_usize);
        while let Some(&(_, token)) = self.tokens.get(self.next) {
            self.next += 1;
            let is_a_class = ["class", "interface"].iter().any(|it| head.contains(it));
            match (token, depth) {
                (";", 0) => break,
                ("{", 0) if is_a_class => return (head, true),
                ("}", 1) if !head.contains(&"=") => break,
                ("{", _) => depth += 1,
                ("}" | ")", _) => depth = depth.saturating_sub(1),
                ("(", _) => {
                    if depth == 0 && !head.last().is_some_and(|it| it.starts_with('@')) {
                        head.push(token);
                    }
                    depth += 1;
                }
                (_, 0) => head.push(token),
                _ => {}
            }
        }
        (head, false)
    }

    fn classify(&self, head: &[&'a str], outer: Option<usize>) -> (PartKind, Vec<&'a str>) {
        if let ["package" | "import", .., last] = head {
            return match (head[0], head.iter().rfind(|it| **it != "*")) {
                ("import", _) if *last != "*" => {
                    (PartKind::Import, Vec::from_iter(last.rsplit('.').next()))
                }
                (_, path) => (
                    PartKind::Package,
                    Vec::from_iter(path.map(|it| it.trim_end_matches('.'))),
                ),
            };
        }
        let declaration = &head[..head
            .iter()
            .position(|it| ["(", "="].contains(it))
            .unwrap_or(head.len())];
        for keyword in ["class", "interface", "@interface", "enum", "record"] {
            if let Some(name) = word_after(declaration, keyword) {
                return (PartKind::Class, vec![name]);
            }
        }
        let is_a_method = head.get(declaration.len()) == Some(&"(");
        let names = if is_a_method {
            Vec::from_iter(declaration.last().copied())
        } else {
            fields(head)
        };
        let Some(class) = outer.map(|it| &self.parts[it]) else {
            return (PartKind::Implicit, names);
        };
        let is_static = head.contains(&"static");
        let has_supertype = class
            .uses
            .iter()
            .any(|it| ["extends", "implements", "interface"].contains(it));
        let may_override = is_a_method
            && !is_static
            && !head.contains(&"private")
            && (has_supertype || IMPLICIT.contains(&names.concat().as_str()));
        let has_annotation = head
            .iter()
            .any(|it| it.starts_with('@') && *it != "@SuppressWarnings");
        let kind = if is_annotated(head, &TEST_ANNOTATIONS) {
            PartKind::Test
        } else if has_annotation || may_override || names == class.names || head.len() < 2 {
            PartKind::Implicit
        } else if is_static {
            PartKind::Static
        } else {
            PartKind::Instance
        };
        (kind, names)
    }
}

/// The names that a declaration of fields gives.
fn fields<'a>(head: &[&'a str]) -> Vec<&'a str> {
    let (mut names, mut angles, mut is_in_a_value) = (Vec::new(), 0, false);
    for (place, &word) in head.iter().enumerate() {
        match word {
            "<" => angles += 1,
            ">" => angles -= 1,
            "=" => is_in_a_value = true,
            "," if angles == 0 => is_in_a_value = false,
            _ if angles == 0 && !is_in_a_value => {
                let rest = head[place + 1..].iter().find(|it| !["[", "]"].contains(it));
                if matches!(rest, None | Some(&("=" | ","))) {
                    names.push(word);
                }
            }
            _ => {}
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIXED: &str = r#"package p;
import static org.junit.Assert.*;
import org.junit.*;
import q.SECRETOracle;
import r.*;
public class Mixed extends Base {
    private static final java.util.Map<String, int[]> ANSWERS = new java.util.HashMap<>(); // SECRET
    private static final int[] SIZES = {1, 2}, UNUSED = {};
    private int expected = 7; // SECRET
    private Solver solver;
    @Before public void begin() { solver = Helpers.make(); }
    private int count() { return 7; } // SECRET
    /** SECRET reasons. */
    @Test(timeout = 5) public void size() { assertEquals("SECRET }", ANSWERS, solve(new SECRETOracle())); }
    @Test public void open() { int expected = new Solver().count(); solver.solve(SIZES, expected); solver.size(); }
    static int solve(Object o) { return "SECRET".length(); }
    Object fresh() { return null; }
}
"#;

    #[test]
    fn only_what_the_wanted_tests_use_is_kept() {
        let sources = [
            ("Mixed.java", MIXED),
            ("Base.java", "package p; abstract class Base { abstract Object fresh(); }"),
            ("Helpers.java", "package p; class Helpers { static Solver make() { return null; } static void SECRET() {} }"),
            ("Oracle.java", "package q; public class SECRETOracle {}"),
            ("Other.java", "package r; public class Other {}"),
        ]
        .map(|(file, text)| (file, text.to_owned()));
        let tests = crate::kinds::junit::listing::tests(&sources);
        let extract = TestSources::new(&sources).needed_by(&[&tests[1]], true);
        assert_eq!(
            Vec::from_iter(extract.sources.keys()),
            ["Base.java", "Helpers.java", "Mixed.java"]
        );
        assert!(
            extract.sources.values().all(|it| !it.contains("SECRET")),
            "{:?}",
            extract.sources
        );
        let expected = "package p;
import static org.junit.Assert.*;
import org.junit.*;
public class Mixed extends Base {
    private static final int[] SIZES = {1, 2}, UNUSED = {};
    private Solver solver;
    @Before public void begin() { solver = Helpers.make(); }
    @Test public void open() { int expected = new Solver().count(); solver.solve(SIZES, expected); solver.size(); }
    Object fresh() { return null; }
}
";
        assert_eq!(extract.sources["Mixed.java"], expected);
        assert!(extract.may_hold_more);
        let whole = TestSources::new(&sources).needed_by(&[&tests[1]], false);
        assert_eq!(whole.sources["Mixed.java"], MIXED);
    }
}
