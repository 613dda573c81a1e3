//! The rules for a Stack, its exception, its test and the solver that uses it.

use crate::java::classes::{Class, Classes, Member, Method};

pub const STACK: &str = "Stack";
pub const EXCEPTION: &str = "EmptyStackException";
pub const INTERFACE: &str = "StackADT";
pub const TEST: &str = "TestStack";
pub const SOLVER: &str = "MazeSolver";

const ADT: [(&str, usize); 5] = [
    ("push", 1),
    ("pop", 0),
    ("peek", 0),
    ("isEmpty", 0),
    ("size", 0),
];
const TAKES_FILE: &str = "(Ljava/lang/String;)V";
const INVALID: &str = "InvalidMazeFileException";

fn listed(lead: &str, items: Vec<String>) -> Option<String> {
    (!items.is_empty()).then(|| format!("{lead}: {}", crate::text::some_of(&items)))
}

/// The types in a method's descriptor, as Java writes them: its parameters, and then its result.
pub fn types_in(descriptor: &str) -> Vec<String> {
    const PRIMITIVES: [&str; 9] = [
        "boolean", "byte", "char", "double", "float", "int", "long", "short", "void",
    ];
    let mut types = Vec::new();
    for found in crate::text::pattern!(r"(\[*)(?:L([^;]*);|([A-Z]))").captures_iter(descriptor) {
        let base = match found.get(2) {
            Some(class) => class.as_str().replace(['/', '$'], "."),
            None => PRIMITIVES["ZBCDFIJSV".find(&found[3]).unwrap_or(0)].to_owned(),
        };
        types.push(base + &"[]".repeat(found[1].len()));
    }
    types
}

/// The simple names of a method's parameter types.
fn parameters(method: &Method) -> Vec<String> {
    let mut types = types_in(&method.descriptor);
    types.pop();
    let simple = |name: &String| name.rsplit('.').next().unwrap_or_default().to_owned();
    types.iter().map(simple).collect()
}

/// The methods of a course's own StackADT that the handout's does not have.
pub fn added_methods(classes: &Classes) -> Vec<&Method> {
    let Some(adt) = classes.get(INTERFACE) else {
        return Vec::new();
    };
    let mut methods: Vec<&Method> = adt.written().filter(|it| !it.is_static).collect();
    if let Some(stack) = classes.get(STACK)
        && classes.is_a(INTERFACE, "java.lang.Iterable")
        && methods.iter().all(|method| method.name != "iterator")
    {
        methods.extend(stack.written().filter(|it| it.name == "iterator"));
    }
    methods.retain(|it| !ADT.contains(&(it.name.as_str(), parameters(it).len())));
    methods
}

fn signature(class: &Class, method: &Method) -> String {
    let name = if method.name == "<init>" {
        class.simple_name()
    } else {
        &method.name
    };
    format!("{name}({})", parameters(method).join(", "))
}

pub fn generic(stack: &Class, _: &Classes) -> Option<String> {
    if !stack.generic() {
        return Some("Stack must be generic: declare it as Stack<E>".to_owned());
    }
    let problem = "Stack has a type parameter, but no method takes or returns that type";
    (!stack.uses_type_parameter()).then(|| problem.to_owned())
}

pub fn implements_adt(stack: &Class, classes: &Classes) -> Option<String> {
    (!classes.is_a(&stack.name, "StackADT")).then(|| "Stack must implement StackADT".to_owned())
}

pub fn constructor(stack: &Class, _: &Classes) -> Option<String> {
    let found = stack
        .written()
        .any(|method| method.name == "<init>" && method.descriptor == "()V" && method.public);
    (!found).then(|| "Stack needs a public constructor that takes no arguments".to_owned())
}

pub fn private_fields(stack: &Class, _: &Classes) -> Option<String> {
    let exposed = stack
        .fields
        .iter()
        .filter(|field| !field.private)
        .map(|field| field.name.clone());
    listed(
        "every field of Stack must be private, and these are not",
        exposed.collect(),
    )
}

pub fn nothing_else_public(stack: &Class, classes: &Classes) -> Option<String> {
    let added = added_methods(classes);
    let mut extra = Vec::new();
    for class in classes.lineage(stack) {
        let asked = |method: &Method| match method.name.as_str() {
            "<init>" => class.name != stack.name || method.descriptor == "()V",
            name => {
                ADT.contains(&(name, parameters(method).len()))
                    || added.iter().any(|it| it.name == name)
            }
        };
        extra.extend(
            class
                .written()
                .filter(|method| method.public && !asked(method))
                .map(|it| signature(class, it)),
        );
    }
    // Extending java.util.Stack is one mistake, and has a check of its own.
    let base = classes.base(stack);
    if !matches!(base, "java.lang.Object" | "java.util.Stack") {
        extra.push(format!("all that it inherits from {base}"));
    }
    listed(
        "Stack may have no public method or constructor beyond the handout's, but has",
        extra,
    )
}

pub fn own_implementation(stack: &Class, classes: &Classes) -> Option<String> {
    let borrowed = classes
        .used_by(stack, "")
        .iter()
        .any(|class| class.mentions.contains("java.util.Stack"));
    borrowed
        .then(|| "Stack is java.util.Stack underneath; use an array, a linked list, ArrayList or LinkedList".to_owned())
}

pub fn checked(exception: &Class, classes: &Classes) -> Option<String> {
    let base = classes.base(exception);
    let known_checked = crate::text::pattern!(
        r"^(maze\.InvalidMazeFileException|java\.lang\.(Exception|Throwable|InterruptedException|CloneNotSupportedException|ReflectiveOperationException|(IllegalAccess|Instantiation|NoSuchField|NoSuchMethod|ClassNotFound)Exception)|java\.(io\.(IO|EOF|FileNotFound)|text\.Parse|util\.concurrent\.(Execution|Timeout))Exception)$"
    );
    (!known_checked.is_match(base))
        .then(|| format!("EmptyStackException must be checked: extend Exception, not {base}"))
}

pub fn only_main(test: &Class, _: &Classes) -> Option<String> {
    if test.written().all(|method| method.name != "main") {
        return Some("TestStack has no main method".to_owned());
    }
    let others = test
        .written()
        .filter(|it| it.name != "main" && (it.name != "<init>" || it.descriptor != "()V"));
    listed(
        "TestStack should contain only a main method, but also has",
        others.map(|it| signature(test, it)).collect(),
    )
}

pub fn solver_members(solver: &Class, classes: &Classes) -> Option<String> {
    let specified = [
        (
            "<init>",
            TAKES_FILE,
            "public MazeSolver(String) throws InvalidMazeFileException",
        ),
        (
            "setMaze",
            TAKES_FILE,
            "public void setMaze(String) throws InvalidMazeFileException",
        ),
        ("printMaze", "()V", "public void printMaze()"),
        ("solve", "()V", "public void solve()"),
        ("printPath", "()V", "public void printPath()"),
    ];
    let declared = |name: &str, descriptor: &str| {
        classes
            .lineage(solver)
            .flat_map(Class::written)
            .any(|method| {
                // A checked exception that the handout does not list would stop the course's driver compiling.
                let unlisted = |thrown: &String| {
                    let own_checked = classes
                        .get(thrown)
                        .is_some_and(|class| checked(class, classes).is_none());
                    (own_checked && !thrown.ends_with(INVALID))
                        || matches!(
                            thrown.as_str(),
                            "java.lang.Exception"
                                | "java.io.IOException"
                                | "java.io.FileNotFoundException"
                        )
                };
                let throws_right = !method.throws.iter().any(unlisted)
                    && (descriptor != TAKES_FILE
                        || method.throws.iter().any(|thrown| thrown.ends_with(INVALID)));
                method.name == name
                    && method.descriptor == descriptor
                    && method.public
                    && !method.is_static
                    && throws_right
            })
    };
    let wrong = specified
        .into_iter()
        .filter(|(name, descriptor, _)| !declared(name, descriptor));
    listed(
        "MazeSolver must declare exactly",
        wrong.map(|(.., member)| member.to_owned()).collect(),
    )
}

pub fn uses_stack(solver: &Class, classes: &Classes) -> Option<String> {
    let involved = classes.used_by(solver, STACK);
    let uses =
        |test: &dyn Fn(&Member) -> bool| involved.iter().any(|class| class.uses.iter().any(test));
    let creates = uses(&|used| used.class == STACK && used.name == "<init>");
    let is_push = |call: &Member| {
        call.name == "push" && (call.class == "StackADT" || classes.is_a(&call.class, STACK))
    };
    let pushes = entries(solver, classes)
        .iter()
        .any(|entry| classes.reachable(entry, STACK).iter().any(is_push));
    (!creates || !pushes).then(|| {
        let hint = if uses(&|used| used.class == "java.util.Stack") {
            ", and uses java.util.Stack: remove that import"
        } else {
            ""
        };
        format!("MazeSolver must keep its path on your own Stack class{hint}")
    })
}

/// The members of the solver from which a search could start.
fn entries(solver: &Class, classes: &Classes) -> Vec<Member> {
    let mut entries = Vec::new();
    for method in classes.lineage(solver).flat_map(Class::written) {
        let name = method.name.as_str();
        if name.eq_ignore_ascii_case("solve") || name == "<init>" || name == "setMaze" {
            entries.push(Member {
                class: solver.name.clone(),
                name: method.name.clone(),
                descriptor: method.descriptor.clone(),
            });
        }
    }
    entries
}

pub fn recursive(solver: &Class, classes: &Classes) -> Option<String> {
    let recurses = entries(solver, classes)
        .iter()
        .any(|entry| classes.recurses(entry, STACK));
    (!recurses).then(|| {
        "solve must search by recursion, and nothing that it calls leads back to itself".to_owned()
    })
}
