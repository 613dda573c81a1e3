//! Lists the JUnit tests in an assignment's `tests/`.
//!
//! Each is a check, and the checks must be known on a machine with no JDK, where a rubric is read
//! and a class repriced. So this reads the annotations itself, and leaves the running to JUnit.

use crate::result::{CheckId, Group};
use crate::text::pattern;

pub const TEST_ANNOTATIONS: [&str; 5] = [
    "Test",
    "ParameterizedTest",
    "RepeatedTest",
    "TestFactory",
    "TestTemplate",
];
const SKIPPING_ANNOTATIONS: [&str; 2] = ["Ignore", "Disabled"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Framework {
    Junit4,
    Junit5,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Test {
    /// The source that holds its class, by its path in `tests/`.
    pub file: String,
    /// The binary name, such as `maze.StackTest$WhenEmpty`.
    pub class: String,
    pub method: String,
    /// The source and the binary name of the class that it inherits the method from, or its own.
    pub declared_in: (String, String),
    pub framework: Framework,
}

fn check_name(class: &str, method: &str) -> String {
    let class = class.rsplit('.').next().unwrap_or(class);
    format!("{}.{method}", class.replace('$', "."))
}

impl Test {
    /// The name of its check: `StackTest.WhenEmpty.pops`.
    pub fn name(&self) -> String {
        check_name(&self.class, &self.method)
    }

    pub fn id(&self) -> CheckId {
        Group::JUNIT.check(self.name())
    }

    /// The name that it has in the class which declares it.
    pub fn original_name(&self) -> String {
        check_name(&self.declared_in.1, &self.method)
    }
}

struct TestClass {
    file: String,
    name: String,
    parent: Option<String>,
    is_run: bool,
    is_disabled: bool,
    methods: Vec<(String, Framework)>,
}

/// The tests in `sources`, which are paths and texts. A class also has the tests that it inherits.
pub fn tests(sources: &[(&str, String)]) -> Vec<Test> {
    let mut classes = Vec::new();
    for (file, text) in sources {
        classes.extend(classes_in(file, text));
    }
    let parent_of = |class: &&TestClass| {
        let parent = class.parent.as_deref()?.rsplit('.').next();
        let mut others = classes.iter().filter(|it| it.name != class.name);
        others.find(|it| it.name.rsplit(['.', '$']).next() == parent)
    };
    let mut tests = Vec::new();
    for class in classes.iter().filter(|class| class.is_run) {
        for owner in std::iter::successors(Some(class), parent_of).take(classes.len()) {
            for (method, framework) in &owner.methods {
                let test = Test {
                    file: class.file.clone(),
                    class: class.name.clone(),
                    method: method.clone(),
                    declared_in: (owner.file.clone(), owner.name.clone()),
                    framework: *framework,
                };
                let is_overridden = |it: &Test| it.class == test.class && it.method == test.method;
                if !tests.iter().any(is_overridden) {
                    tests.push(test);
                }
            }
        }
    }
    tests
}

/// The names, the literals and the marks of punctuation, each with where it starts.
pub fn tokens(text: &str) -> Vec<(usize, &str)> {
    let token = pattern!(
        r#"(?s)//[^\n]*|/\*.*?\*/|(""".*?"""|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|@?(?:[\w.$]|[^\x00-\x7f])+|\S)"#
    );
    let kept = token.captures_iter(text).filter_map(|found| found.get(1));
    kept.map(|found| (found.start(), found.as_str())).collect()
}

fn classes_in(file: &str, text: &str) -> Vec<TestClass> {
    let tokens = tokens(text).into_iter().map(|(_, token)| token);
    let tokens: Vec<&str> = tokens.filter(|it| !it.starts_with(['"', '\''])).collect();
    // Either framework may use the other's assertions, so the import of @Test decides.
    let is_of_junit4 = tokens
        .iter()
        .any(|it| it.trim_start_matches('@') == "org.junit.Test");
    let framework = if !is_of_junit4 && tokens.iter().any(|it| it.contains("org.junit.jupiter")) {
        Framework::Junit5
    } else {
        Framework::Junit4
    };
    let package = word_after(&tokens, "package").map_or_else(String::new, |it| format!("{it}."));
    let mut classes: Vec<TestClass> = Vec::new();
    // For each brace that is open, the class whose body it starts.
    let mut open: Vec<Option<usize>> = Vec::new();
    // The words of the declaration so far, without what is in parentheses.
    let mut head: Vec<&str> = Vec::new();
    let mut parentheses = 0_usize;
    for &token in &tokens {
        match token {
            "(" if parentheses == 0 => {
                head.push(token);
                parentheses = 1;
            }
            "(" => parentheses += 1,
            ")" => parentheses = parentheses.saturating_sub(1),
            _ if parentheses > 0 => {}
            "{" => {
                let outer = open.last().copied().flatten();
                let is_skipped = is_annotated(&head, &SKIPPING_ANNOTATIONS)
                    || outer.is_some_and(|it| {
                        classes[it].is_disabled && framework == Framework::Junit5
                    });
                let Some(name) = word_after(&head, "class") else {
                    if let Some(outer) = outer
                        && is_annotated(&head, &TEST_ANNOTATIONS)
                        && !is_skipped
                        && let Some(pair) = head.windows(2).rfind(|pair| pair[1] == "(")
                    {
                        classes[outer].methods.push((pair[0].to_owned(), framework));
                    }
                    open.push(None);
                    head.clear();
                    continue;
                };
                open.push(Some(classes.len()));
                classes.push(TestClass {
                    file: file.to_owned(),
                    name: match outer {
                        Some(outer) => format!("{}${name}", classes[outer].name),
                        None => format!("{package}{name}"),
                    },
                    parent: word_after(&head, "extends").map(str::to_owned),
                    is_disabled: is_skipped,
                    is_run: !is_skipped && !head.contains(&"abstract"),
                    methods: Vec::new(),
                });
                head.clear();
            }
            "}" => {
                open.pop();
                head.clear();
            }
            ";" => head.clear(),
            _ => head.push(token),
        }
    }
    classes
}

pub fn word_after<'a>(words: &[&'a str], word: &str) -> Option<&'a str> {
    Some(words.windows(2).rfind(|pair| pair[0] == word)?[1])
}

pub fn is_annotated(head: &[&str], annotations: &[&str]) -> bool {
    let mut found = head.iter().filter(|word| word.starts_with('@'));
    found.any(|it| annotations.contains(&it.rsplit(['@', '.']).next().unwrap_or_default()))
}

/// Why the tests in `text` cannot be graded one by one, if they cannot.
pub fn obstacle(text: &str) -> Option<&'static str> {
    let code = tokens(text)
        .into_iter()
        .map(|it| it.1)
        .filter(|it| !it.starts_with(['"', '\'']))
        .collect::<Vec<_>>()
        .join(" ");
    let fields =
        pattern!(r"import static|static final (int|long|double|String)\b").replace_all(&code, "");
    if pattern!(r"extends (junit\.framework\.)?TestCase\b").is_match(&code) {
        Some("it extends JUnit 3's TestCase. Mark its methods @Test instead")
    } else if pattern!(r"@[\w.]*(Test|TestFactory)\b[^;{]*\bdefault\b").is_match(&code) {
        Some("it has tests in an interface. Put them in an abstract class")
    } else if pattern!(r"@[\w.]*(TestMethodOrder|FixMethodOrder)\b").is_match(&code)
        && pattern!(r"PER_CLASS|\bstatic [^(;{=]*[=;]").is_match(&fields)
    {
        Some(
            "its tests are ordered and may share state, but each test is run alone. Give each its own set-up",
        )
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_are_found_nested_and_inherited_but_not_in_comments_or_when_disabled() {
        let base = r#"package p; import org.junit.Test;
            abstract class Base { @Test(expected = X.class, timeout = 5) public void fails() {} }"#;
        let own = r#"package p; import org.junit.jupiter.api.*;
            class Own extends Base {
                // @Test void gone() {}
                @DisplayName("} @Test void x() {") @Test void named() throws E { if (a) { b(); } }
                @ParameterizedTest @ValueSource(ints = {1, 2}) void each(int n) {}
                @Disabled @Test void off() {}
                void helper() { run(() -> { char c = '{'; }); }
                @Nested class Inner { @Test void deep() {} }
            }"#;
        let found = tests(&[("Base.java", base.into()), ("Own.java", own.into())]);
        let names: Vec<String> = found.iter().map(Test::name).collect();
        assert_eq!(
            names,
            ["Own.named", "Own.each", "Own.fails", "Own.Inner.deep"]
        );
        assert_eq!(found[3].class, "p.Own$Inner");
        assert_eq!(found[0].framework, Framework::Junit5);
        assert_eq!(found[2].framework, Framework::Junit4);
    }
}
