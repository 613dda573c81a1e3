//! Projects as they are handed in: in a build tool's tree, begun from a starter, and nearly named
//! as they should be. All are model-written.

use serde_json::Value;

use crate::own_code::{JUNIT_4, add_jars};
use crate::rig::*;
use crate::self_check::check_java;

const MAIN: &str = "src/main/java/shop";
const CART: &str = "package shop;
public class Cart {
    private int cents;
    public void add(Item item) { cents += item.cents; }
    public int total() { return cents; }
    public boolean isEmpty() { return total() == 0; }
}";
const ITEM: &str = "package shop; public class Item { final int cents; public Item(int cents) { this.cents = cents; } }";
const VIEW: &str = "package shop.view; import org.chart.Pie; public class View extends Pie {}";
const TEST: &str = "import shop.*; import org.junit.*; public class OursTest {
    @Test public void sums() { Cart cart = new Cart(); cart.add(new Item(3)); Assert.assertEquals(3, cart.total()); }
    @Test public void starts() { Assert.assertTrue(new Cart().isEmpty()); } }";

fn tree(rig: &Rig, folder: &str, cart: &str) {
    rig.write(&format!("{folder}/build.gradle"), "");
    rig.write(&format!("{folder}/README.md"), "");
    rig.write(
        &format!("{folder}/src/main/java/module-info.java"),
        "module shop {}",
    );
    rig.write(&format!("{folder}/{MAIN}/Cart.java"), cart);
    rig.write(&format!("{folder}/{MAIN}/Item.java"), ITEM);
    rig.write(&format!("{folder}/{MAIN}/view/View.java"), VIEW);
}

fn stubbed() -> String {
    let emptied = CART.replace("cents += item.cents;", "");
    emptied
        .replace("return cents;", "return 0;")
        .replace("total() == 0", "false")
}

fn finding_ids<'g>(graded: &'g [Value], id: &str) -> Vec<&'g str> {
    ids(findings(by_id(graded, id)))
}

#[test]
#[ignore = "slow: starts many JVMs"]
fn a_gradle_tree_is_graded_where_it_differs_from_its_starter() {
    let rig = Rig::new();
    tree(&rig, "solution", CART);
    tree(&rig, "starter", &stubbed());
    rig.run("init course --from solution --starter starter", 0);
    let keys: toml::Table = rig.read("course/assignment.toml").parse().unwrap();
    assert!(keys["classes"].as_table().unwrap().keys().eq(["shop.Cart"]));
    rig.run("course --bless", 0);

    tree(&rig, "class/whole", CART);
    tree(&rig, "class/untouched", &stubbed());
    rig.write("class/one-file/Cart.java", CART);
    rig.write(
        "class/no-package/Cart.java",
        CART.replace("package shop;", ""),
    );
    let graded = rig.grade("course --class class", 0);
    for id in ["whole", "one-file", "no-package"] {
        assert_eq!(
            by_id(&graded, id)["score"],
            90.0,
            "{:#}",
            by_id(&graded, id)
        );
    }
    let untouched = by_id(&graded, "untouched");
    assert!(untouched["score"].as_f64().unwrap() < 45.0, "{untouched:#}");
    assert!(!finding_ids(&graded, "untouched").contains(&"bug"));
    assert_eq!(untouched["review"], Value::Array(Vec::new()));
    lacks(Value::from(graded), "handout asks");

    rig.run("kit course --out kit", 0);
    assert_eq!(rig.read(&format!("kit/course/{MAIN}/Cart.java")), stubbed());
    check_java(&rig, "course", "class/whole", 0);
    check_java(&rig, "course", "class/one-file", 0);
    rig.edit("class/one-file/Cart.java", "public int total", "int total");
    has(
        check_java(&rig, "course", "class/one-file", 1),
        "must have a public total()",
    );
}

#[test]
#[ignore = "slow: starts many JVMs"]
fn a_program_finds_its_own_resources_and_the_starters() {
    const TAXED: &str = r#"package shop;
public class Till {
    public static int taxed(int cents) {
        return cents + new java.util.Scanner(Till.class.getResourceAsStream("/tax.txt")).nextInt();
    }
}"#;
    let rig = Rig::new();
    let till = |folder: &str, text: &str| rig.write(&format!("{folder}/{MAIN}/Till.java"), text);
    till("solution", TAXED);
    rig.write("solution/src/main/resources/tax.txt", "7");
    till("starter", "package shop; public class Till {}");
    rig.write("starter/src/main/resources/tax.txt", "7");
    rig.run("init course --from solution --starter starter", 0);
    assert_eq!(rig.read("course/model/src/main/resources/tax.txt"), "7");
    rig.run("course --bless", 0);

    rig.write("class/one-file/Till.java", TAXED);
    till("class/own-file", &TAXED.replace("/tax.txt", "rate.txt"));
    rig.write("class/own-file/src/main/resources/shop/rate.txt", "7");
    till("class/beside-it", &TAXED.replace("/tax.txt", "rate.txt"));
    rig.write(&format!("class/beside-it/{MAIN}/rate.txt"), "7");
    rig.write(
        "class/beside-it/src/main/resources/shop",
        "a file with the package's name",
    );
    till("class/wrong-file", TAXED);
    rig.write("class/wrong-file/src/main/resources/tax.txt", "8");
    let graded = rig.grade("course --class class", 0);
    rig.run("kit course --out kit", 0);
    for (id, status) in [
        ("one-file", 0),
        ("own-file", 0),
        ("beside-it", 0),
        ("wrong-file", 1),
    ] {
        assert_eq!(by_id(&graded, id)["score"] == 90.0, status == 0, "{id}");
        check_java(&rig, "course", &format!("class/{id}"), status);
    }
}

#[test]
fn under_a_test_a_near_miss_is_mended_a_missing_class_is_named_and_no_stub_is_repaired() {
    let rig = Rig::new();
    rig.write("course/assignment.toml", "format = 1");
    rig.write("course/tests/OursTest.java", TEST);
    add_jars(&rig, "course", JUNIT_4);
    tree(
        &rig,
        "class/misnamed",
        &CART.replace("total()", "getTotal()"),
    );
    tree(
        &rig,
        "class/stubs",
        &stubbed().replace("return", "/* TODO */ return"),
    );
    rig.write(
        "class/no-item/Cart.java",
        CART.replace("Item item) { cents += item.cents;", "Object item) {"),
    );
    let graded = rig.grade("course --class class", 0);
    assert_eq!(finding_ids(&graded, "misnamed"), ["compile-slip"]);
    has(by_id(&graded, "misnamed"), "`getTotal` should be `total`");
    assert_eq!(
        lost(by_id(&graded, "stubs")),
        ["junit/OursTest.sums", "junit/OursTest.starts"]
    );
    assert_eq!(finding_ids(&graded, "stubs"), ["test-failed"; 2]);
    assert_eq!(by_id(&graded, "stubs")["review"], Value::Array(Vec::new()));
    has(
        by_id(&graded, "no-item"),
        "needs Item, which was not handed in",
    );
}

#[test]
fn under_a_driver_a_near_miss_is_mended_and_a_missing_class_is_named() {
    let rig = Rig::new();
    let driver = "public class Driver { public static void main(String[] args) {
        System.out.println(Banner.text() + new Square().area(new java.util.Scanner(System.in).nextInt())); } }";
    rig.write("course/assignment.toml", "format = 1\nmain = \"Driver\"");
    rig.write("course/provided/Driver.java", driver);
    rig.write(
        "course/model/Banner.java",
        "class Banner { static String text() { return \"Area \"; } }",
    );
    rig.write(
        "course/model/Square.java",
        "class Square { int area(int side) { return side < 0 ? area(-side) : side * side; } }",
    );
    rig.write("course/three.in", "3");
    rig.run("course --bless", 0);
    for id in ["swapped", "lacking"] {
        rig.put(&format!("class/{id}"), files_in(&rig.path("course/model")));
    }
    rig.edit("class/swapped/Square.java", "area", "aera");
    rig.remove("class/lacking/Banner.java");
    let graded = rig.grade("course --class class", 0);
    assert_eq!(by_id(&graded, "swapped")["score"], 88.0);
    has(
        by_id(&graded, "lacking"),
        "Driver.java needs Banner, which was not handed in",
    );
}

#[test]
#[ignore = "slow: starts many JVMs"]
fn a_students_test_is_found_in_any_package() {
    let rig = Rig::new();
    rig.write(
        "course/assignment.toml",
        "format = 1\nstudent_tests = \"shop.CartTest\"\n[classes.\"shop.Cart\"]",
    );
    add_jars(&rig, "course", JUNIT_4);
    let test = TEST.replace("OursTest", "CartTest").replace(
        "cart.total());",
        "cart.total()); Assert.assertFalse(cart.isEmpty()); cart.add(new Item(4)); Assert.assertEquals(7, cart.total());
         for (int cents = -2; cents < 3; cents++) { Cart one = new Cart(); one.add(new Item(cents)); Assert.assertEquals(cents == 0, one.isEmpty()); }",
    );
    tree(&rig, "course/model", CART);
    rig.write(
        "course/model/src/test/java/shop/CartTest.java",
        format!("package shop; {test}"),
    );
    rig.run("course --bless", 0);
    tree(&rig, "handin", CART);
    rig.write(
        "handin/src/test/java/checks/CartTest.java",
        format!("package checks; {test}"),
    );
    assert_eq!(rig.grade("course --submission handin", 0)[0]["score"], 90.0);
}
