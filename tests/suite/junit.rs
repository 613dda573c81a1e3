//! A course's own JUnit tests, which JUnit itself finds and runs.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::own_code::{JUNIT_4, JUNIT_5, add_jars};
use crate::rig::*;

const COUNTER: &str = "public class Counter {
    private int count;
    public void add(int more) {
        count += more;
    }
    public int count() { return count; }
}";

/// An assignment of JUnit tests alone, with no model.
fn course(jars: &str, tests: &[(&str, &str)]) -> Rig {
    let rig = Rig::new();
    rig.write("course/assignment.toml", "format = 1");
    add_jars(&rig, "course", jars);
    for (name, text) in tests {
        rig.write(&format!("course/tests/{name}.java"), text);
    }
    rig
}

fn junit_checks(graded: &Value) -> Vec<&str> {
    ids(checks(graded))
        .into_iter()
        .filter_map(|id| id.strip_prefix("junit/"))
        .collect()
}

#[test]
fn junit_5_finds_nested_inherited_and_composed_tests_and_runs_ordered_ones_together() {
    let imports = "import org.junit.jupiter.api.*; import static org.junit.jupiter.api.Assertions.*; \
                   import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*;";
    let contract = format!(
        "{imports} interface Contract {{ Counter make(); @Test default void starts() {{ assertEquals(0, make().count()); }} }}"
    );
    let own = format!(
        r#"{imports}
        @TestMethodOrder(MethodOrderer.OrderAnnotation.class) class Own implements Contract {{
            @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) @Test @interface Quick {{}}
            static Counter shared = new Counter();
            public Counter make() {{ return new Counter(); }}
            // @Test void gone() {{}}
            @Test @Order(2) void second() {{ assertNotEquals(0, shared.count()); }}
            @Quick @Order(1) void first() {{ shared.add(1); }}
            @ParameterizedTest(name = "with {{0}} more") @ValueSource(ints = {{0, 7}})
            void adds(int more) {{ Counter it = make(); it.add(more); assertEquals(more, it.count()); }}
            @Disabled @Test void off() {{}}
            @Nested class Inner {{ @Test void deep() {{ assert make().count() == 0; }} }}
        }}
        @Disabled class Off {{ @Nested class Inner {{ @Test void deep() {{}} }} }}"#
    );
    let rig = course(JUNIT_5, &[("Contract", &contract), ("Own", &own)]);
    rig.write("course/rubric.toml", "[points]\n\"junit/Own.Inner\" = 40");
    rig.write("class/right/Counter.java", COUNTER);
    rig.write(
        "class/wrong/Counter.java",
        COUNTER.replace("+= more", "-= more"),
    );
    let graded = rig.grade("course --class class --out results", 0);
    let (right, wrong) = (by_id(&graded, "right"), by_id(&graded, "wrong"));
    assert_eq!(
        junit_checks(right),
        [
            "Own.second",
            "Own.first",
            "Own.adds",
            "Own.starts",
            "Own.Inner.deep"
        ]
    );
    assert_eq!(right["score"], 90.0);
    assert_eq!(check(right, "junit/Own.Inner.deep")["max_points"], 40.0);
    assert_eq!(ids(findings(wrong)), ["bug"]);
    has(
        &check(wrong, "junit/Own.adds")["message"],
        "with 7 more: expected",
    );
    // The tests are known from the first time, so new prices need no Java.
    expect(
        &mut rig.without_jdk("course --class class --out results"),
        0,
    );
}

#[test]
fn a_students_class_neither_clashes_nor_cheats_and_one_cause_is_one_finding() {
    let tests = "import org.junit.*;
        public class CounterTest {
            static int helped() { return Helper.one(); }
            @Test public void one() { Counter it = new Counter(); it.add(helped()); Assert.assertEquals(1, it.count()); }
            @Test public void two() { Counter it = new Counter(); it.add(2); Assert.assertEquals(2, it.count()); }
            @Test public void none() { Assert.assertEquals(0, new Counter().count()); }
        }
        class Helper { static int one() { return 1; } }";
    let old = "public class OldTest extends junit.framework.TestCase { public void testMade() { assertNotNull(new Counter()); } }";
    let rig = course(JUNIT_4, &[("CounterTest", tests), ("OldTest", old)]);
    rig.write(
        "class/clashes/Counter.java",
        COUNTER.replace("+= more", "+= Helper.same(more)"),
    );
    rig.write(
        "class/clashes/Helper.java",
        "class Helper { static int same(int it) { return it; } }",
    );
    rig.write("class/clashes/Test.java", "public class Test {}");
    rig.write(
        "class/clashes/CounterTest.java",
        "public class CounterTest {}",
    );
    rig.write(
        "class/shadows/Counter.java",
        COUNTER.replace("count += more;", ""),
    );
    rig.write(
        "class/shadows/Assert.java",
        "public class Assert { public static void assertEquals(int a, int b) {} }",
    );
    rig.write(
        "class/lacks/Counter.java",
        COUNTER.replace("void add", "void plus"),
    );
    rig.write(
        "class/throws/Counter.java",
        COUNTER.replace("count += more;", "throw new IllegalStateException();"),
    );
    rig.write(
        "class/reaches/Counter.java",
        COUNTER.replace(
            "private int count;",
            "private int count; { Thread.currentThread().getContextClassLoader().clearAssertionStatus(); }",
        ),
    );
    let graded = rig.grade("course --class class", 0);
    assert_eq!(by_id(&graded, "clashes")["score"], 90.0);
    for student in ["shadows", "lacks", "throws"] {
        assert_eq!(
            lost(by_id(&graded, student)),
            ["junit/CounterTest.one", "junit/CounterTest.two"]
        );
    }
    assert_eq!(ids(findings(by_id(&graded, "lacks"))), ["test-failed"]);
    has(by_id(&graded, "lacks"), "cannot find symbol");
    assert_eq!(ids(findings(by_id(&graded, "throws"))), ["test-failed"]);
    assert_eq!(
        by_id(&graded, "reaches")["review"][0]["id"],
        "reaches-for-the-grader"
    );

    rig.edit(
        "course/tests/CounterTest.java",
        "public void none",
        "void none",
    );
    has(rig.run("course --class class", 2).err, "should be public");
}

#[test]
#[ignore = "slow: starts many JVMs"]
fn every_sample_has_the_tests_and_the_results_that_junits_own_launcher_gives() {
    let rig = course(&format!("{JUNIT_4} {JUNIT_5}"), &[]);
    rig.put("samples", files_in(&project("tests/samples/junit")));
    rig.write(
        "handin/Counter.java",
        COUNTER.replace("+= more", "+= more % 5"),
    );
    let java = |tool: &str, arguments: &str| {
        let classpath = "classes:course/tests/*:/usr/share/java/junit-vintage-engine.jar";
        expect(
            &mut rig.program(tool, &format!("-cp {classpath} {arguments}")),
            0,
        )
        .out
    };
    java("javac", "-d jar samples/jar/Course.java");
    rig.write("course/tests/course.jar", zip(files_in(&rig.path("jar"))));
    let mut sources = String::from("samples/Launch.java handin/Counter.java");
    for (name, bytes) in files_in(&rig.path("samples")) {
        if name.starts_with(['4', '5']) {
            rig.write(&format!("course/tests/{name}"), bytes);
            sources += &format!(" samples/{name}");
        }
    }
    java("javac", &format!("-d classes {sources}"));
    let theirs = java("java", "Launch Three Four Five");

    let graded = &rig.grade("course --submission handin", 1)[0];
    let mut ours = Vec::new();
    for name in junit_checks(graded) {
        let status = check(graded, &format!("junit/{name}"))["status"]
            .as_str()
            .unwrap();
        ours.push(format!("junit/{name} {status}"));
    }
    ours.sort();
    assert_eq!(ours, Vec::from_iter(theirs.lines()));
    assert_eq!(ours.len(), 11);
}

#[test]
fn a_test_that_would_be_lost_stops_the_run() {
    let test = |package: &str| {
        format!(
            "package {package}; public class SumTest {{ @org.junit.Test public void adds() {{}} }}"
        )
    };
    let rig = course(
        JUNIT_4,
        &[("a/SumTest", &test("a")), ("b/SumTest", &test("b"))],
    );
    has(
        rig.run("course", 2).err,
        "would be called junit/SumTest.adds",
    );
    rig.write(
        "course/tests/b/SumTest.java",
        "package b; class LostTest { public void testSums() {} }",
    );
    rig.edit("course/tests/a/SumTest.java", "SumTest", "AddTest");
    has(
        rig.run("course", 2).err,
        "SumTest.java would be ignored: JUnit finds no test in it",
    );
}

#[test]
#[ignore = "slow: starts many JVMs"]
fn once_five_tests_have_hung_no_more_are_run() {
    let tests: String = (0..30)
        .map(|number| {
            format!("@org.junit.Test public void test{number}() {{ new Counter().count(); }}")
        })
        .collect();
    let rig = course(
        JUNIT_4,
        &[("ManyTest", &format!("public class ManyTest {{ {tests} }}"))],
    );
    rig.write("course/rubric.toml", "[limits]\ncpu_seconds = 1");
    rig.write(
        "handin/Counter.java",
        "public class Counter { int count() { for (;;) {} } }",
    );
    let graded = &rig.grade("course --submission handin", 1)[0];
    assert_eq!(lost(graded).len(), 5, "{graded:#}");
    has(&graded["review"], "5 tests never ended");
}

#[test]
#[ignore = "slow: starts many JVMs"]
fn a_bug_is_found_beside_a_var_and_under_tests_that_are_large_or_have_timeouts() {
    const TALLY: &str = r#"import java.util.*;
public class Tally {
    private final List<String> words = new ArrayList<>();
    private int letters;
    private String first() { return words.get(0); }
    private List<String> all() { return words; }
    public void add(String word) {
        var kept = all();
        kept.add(word);
        letters -= word.length();
    }
    public int letters() { return letters; }
}"#;
    const TESTS: &str = r#"import static org.junit.Assert.*;
import org.junit.*;
public class TallyTest {
    @Rule public org.junit.rules.Timeout limit = org.junit.rules.Timeout.seconds(20);
    private static int letters(int words) {
        Tally tally = new Tally();
        for (int i = 0; i < words; i++) tally.add("ab");
        return tally.letters();
    }
    @Test public void millions() { assertEquals(4_000_000, letters(2_000_000)); }
    @Test public void none() { assertEquals(0, letters(0)); }
    @Test public void one() { assertEquals(2, letters(1)); }
    @Test public void two() { assertEquals(4, letters(2)); }
}"#;
    let rig = course(JUNIT_4, &[("TallyTest", TESTS)]);
    rig.write("handin/Tally.java", TALLY);
    has(
        rig.run("course --submission handin", 1).out,
        "one change near line 10 of Tally.java makes the 3 failed checks pass",
    );
}

#[test]
#[ignore = "slow: starts many JVMs"]
fn a_bug_is_found_in_a_lambda_that_uses_a_parameter() {
    const FITS: &str = "public class Fits {
    static long count(int least, int... sizes) {
        return java.util.Arrays.stream(sizes).map(size -> size * 2 - 1)
            .filter(size -> size + 1 < 1000 && size > least).count();
    }
}";
    const TESTS: &str = "import static org.junit.Assert.*;
public class FitsTest {
    @org.junit.Test public void exactly() { assertEquals(1, Fits.count(3, 2)); }
    @org.junit.Test public void nearly() { assertEquals(0, Fits.count(4, 2)); }
}";
    let rig = course(JUNIT_4, &[("FitsTest", TESTS)]);
    rig.write("handin/Fits.java", FITS);
    has(
        rig.run("course --submission handin", 1).out,
        "size >= least",
    );
}

#[test]
#[ignore = "slow: waits for time limits"]
fn slow_tests_pass_though_together_they_take_longer_than_the_limit() {
    let tests: String = (0..3)
        .map(|number| format!("@org.junit.Test public void test{number}() {{ Slow.work(); }}"))
        .collect();
    let rig = course(
        JUNIT_4,
        &[("SlowTest", &format!("public class SlowTest {{ {tests} }}"))],
    );
    rig.write("course/rubric.toml", "[limits]\ncpu_seconds = 2");
    rig.write(
        "handin/Slow.java",
        "public class Slow { static void work() {
            var threads = java.lang.management.ManagementFactory.getThreadMXBean();
            long end = threads.getCurrentThreadCpuTime() + 1_100_000_000L;
            while (threads.getCurrentThreadCpuTime() < end) { }
        } }",
    );
    let graded = &rig.grade("course --submission handin", 0)[0];
    assert_eq!(junit_checks(graded).len(), 3);
    assert!(lost(graded).is_empty(), "{graded:#}");
}

#[test]
#[ignore = "slow: waits for time limits"]
fn a_test_that_hangs_only_on_what_another_left_is_run_by_itself() {
    const TESTS: &str = "import org.junit.*;
@FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)
public class GateTest {
    @Test public void a() { Gate.shut(); }
    @Test(timeout = 500) public void b() { Gate.pass(); }
}";
    let rig = course(JUNIT_4, &[("GateTest", TESTS)]);
    rig.write(
        "handin/Gate.java",
        "public class Gate { static volatile boolean isShut;
            static void shut() { isShut = true; } static void pass() { while (isShut) { } } }",
    );
    let graded = &rig.grade("course --submission handin", 0)[0];
    assert_eq!(junit_checks(graded).len(), 2);
    assert!(lost(graded).is_empty(), "{graded:#}");
}

/// A class of tests in which `size` is hidden. Everything that only `size` needs says SECRET.
const MIXED: &str = r#"package p;
import static org.junit.Assert.*;
import org.junit.*;
import q.SECRETOracle;
import r.*;
public class Mixed extends Base /* { */ { // Größen 𝄞
    private static final java.util.Map<String, int[]> ANSWERS = null; // SECRET
    private static final int[] SIZES = {1, 2}, UNUSED = {};
    private int expected = 7; // SECRET
    private Solver solver;
    @Before public void begin() { solver = Helpers.make(); }
    private int count() { return 7; } // SECRET
    /** SECRET reasons. */
    @Test(timeout = 5) public void size() {
        assertEquals("SECRET }", ANSWERS, solve(new SECRETOracle()));
    }
    @Test public void open() {
        int expected = new Solver().count(); solver.solve(SIZES, expected); solver.size();
    }
    static int solve(Object o) { return "SECRET".length(); }
    Object fresh() { return null; }
}
"#;

const MIXED_WITHOUT_SECRETS: &str = "package p;
import static org.junit.Assert.*;
import org.junit.*;
public class Mixed extends Base /* { */ { // Größen 𝄞
    private static final int[] SIZES = {1, 2}, UNUSED = {};
    private Solver solver;
    @Before public void begin() { solver = Helpers.make(); }
    @Test public void open() {
        int expected = new Solver().count(); solver.solve(SIZES, expected); solver.size();
    }
    Object fresh() { return null; }
}
";

/// Makes the kit afresh, and returns the text of each test source in it by its file's name.
fn tests_in_kit(rig: &Rig, folder: &str) -> BTreeMap<String, String> {
    rig.run(&format!("kit course --out {folder}"), 0);
    let mut sources = BTreeMap::new();
    for (path, bytes) in files_in(&rig.path(folder)) {
        if let Some((_, name)) = path.split_once("tests/")
            && name.ends_with(".java")
        {
            sources.insert(name.to_owned(), String::from_utf8(bytes).unwrap());
        }
    }
    sources
}

#[test]
fn the_kit_has_only_what_the_visible_tests_use() {
    let base = "package p; abstract class Base { abstract Object fresh(); }";
    let helpers = "package p; class Helpers { static Solver make() { return null; } \
                   static void SECRET() {} }";
    let rig = course(
        JUNIT_4,
        &[
            ("Mixed", MIXED),
            ("Base", base),
            ("Helpers", helpers),
            ("Oracle", "package q; public class SECRETOracle {}"),
            ("Other", "package r; public class Other {}"),
        ],
    );
    assert_eq!(tests_in_kit(&rig, "whole")["Mixed.java"], MIXED);

    // UNUSED cannot be cut out of its declaration, and it may be an answer.
    rig.write("course/rubric.toml", "hidden = [\"junit/Mixed.size\"]");
    assert!(tests_in_kit(&rig, "withheld").is_empty());

    rig.edit("course/tests/Mixed.java", ", UNUSED = {}", "");
    let kit = tests_in_kit(&rig, "trimmed");
    assert!(
        kit.keys().eq(["Base.java", "Helpers.java", "Mixed.java"]),
        "{kit:?}"
    );
    assert_eq!(
        kit["Mixed.java"],
        MIXED_WITHOUT_SECRETS.replace(", UNUSED = {}", "")
    );
    for text in kit.values() {
        lacks(text, "SECRET");
    }
}
