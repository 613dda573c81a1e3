//! What compiled classes say about themselves, read without running them.

use std::collections::BTreeSet;

use crate::text::pattern;

/// A field or method of some class. Class names here are as in Java: `proj2.Maze$Cell`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member {
    pub class: String,
    pub name: String,
    /// The type as the JVM writes it, such as `I` for a field or `(I)V` for a method.
    pub descriptor: String,
}

/// A field that a class declares.
#[derive(Debug, Clone)]
pub struct Field {
    pub name: String,
    /// The type as the JVM writes it, such as `I` for a field or `(I)V` for a method.
    pub descriptor: String,
    pub private: bool,
    pub is_static: bool,
    pub is_final: bool,
    pub is_enum_constant: bool,
}

/// A method that a class declares. A constructor is a method named `<init>`.
#[derive(Debug, Clone, Default)]
pub struct Method {
    pub name: String,
    /// The type as the JVM writes it, such as `I` for a field or `(I)V` for a method.
    pub descriptor: String,
    /// The generic signature, which is empty if no generic type is involved.
    pub signature: String,
    pub public: bool,
    pub private: bool,
    pub is_static: bool,
    /// Whether the compiler made the method: a bridge, a lambda's body or a static initialiser.
    pub synthetic: bool,
    /// The exceptions in the `throws` clause.
    pub throws: Vec<String>,
    /// The methods that the body calls, or hands on as lambdas or method references.
    pub calls: Vec<Member>,
}

/// A compiled class or interface.
#[derive(Debug, Clone)]
pub struct Class {
    pub name: String,
    pub superclass: String,
    pub interfaces: Vec<String>,
    pub public: bool,
    pub interface: bool,
    /// Whether the class is neither abstract nor an interface.
    pub concrete: bool,
    /// The generic signature, which is empty if no generic type is involved.
    pub signature: String,
    /// The fields that the student wrote, without those that the compiler added.
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    /// The classes that this class names.
    pub mentions: BTreeSet<String>,
    /// The fields and methods, of any class, that this class uses.
    pub uses: BTreeSet<Member>,
}

impl Class {
    /// Whether it could keep anything beyond its objects: in a static field, in a file, or in the
    /// streams and settings of `System`.
    pub fn may_keep_state(&self) -> bool {
        let is_a_constant = |field: &Field| {
            let is_a_value =
                field.descriptor.len() == 1 || field.descriptor == "Ljava/lang/String;";
            field.is_final && is_a_value
        };
        let mut statics = self.fields.iter().filter(|field| field.is_static);
        let keeps_things = pattern!(r"^java\.(io\.(\w*File|PrintWriter)|nio\.file\.)");
        let is_of_the_system = |used: &Member| {
            used.class == "java.lang.System" && (used.name == "in" || used.name.starts_with("set"))
        };
        !statics.all(is_a_constant)
            || self.mentions.iter().any(|name| keeps_things.is_match(name))
            || self.uses.iter().any(is_of_the_system)
    }

    /// The name without its package or its outer class.
    pub fn simple_name(&self) -> &str {
        self.name.rsplit(['.', '$']).next().unwrap_or(&self.name)
    }

    /// Whether the class has type parameters.
    pub fn generic(&self) -> bool {
        self.signature.starts_with('<')
    }

    /// Whether its first type parameter is the type of something that goes in or comes out.
    pub fn uses_type_parameter(&self) -> bool {
        let declared = self.signature.strip_prefix('<');
        let Some((name, _)) = declared.and_then(|rest| rest.split_once(':')) else {
            return false;
        };
        let variable = format!("T{name};");
        let mut methods = self.written().filter(|method| !method.private);
        self.signature.contains(&variable)
            || methods.any(|method| method.signature.contains(&variable))
    }

    /// The methods and constructors that the student wrote, and the default constructor.
    pub fn written(&self) -> impl Iterator<Item = &Method> {
        self.methods.iter().filter(|method| !method.synthetic)
    }

    /// The `main(String[])` method, unless it is missing or private.
    pub fn main(&self) -> Option<&Method> {
        self.written().find(|method| {
            method.name == "main"
                && method.descriptor == "([Ljava/lang/String;)V"
                && !method.private
        })
    }
}

/// One submission's classes.
#[derive(Debug, Clone, Default)]
pub struct Classes(pub Vec<Class>);

impl Classes {
    /// Every class, nested ones included.
    pub fn iter(&self) -> std::slice::Iter<'_, Class> {
        let Self(classes) = self;
        classes.iter()
    }

    /// The class with this full name, if the submission has it.
    pub fn get(&self, name: &str) -> Option<&Class> {
        self.iter().find(|class| class.name == name)
    }

    /// `class` and those of its superclasses that the student wrote.
    pub fn lineage<'a>(&'a self, class: &'a Class) -> impl Iterator<Item = &'a Class> {
        std::iter::successors(Some(class), |class| self.get(&class.superclass))
    }

    /// The nearest superclass of `class` that the student did not write.
    pub fn base<'a>(&'a self, class: &'a Class) -> &'a str {
        &self.lineage(class).last().unwrap_or(class).superclass
    }

    /// Whether `class` is, extends or implements `ancestor`.
    pub fn is_a(&self, class: &str, ancestor: &str) -> bool {
        if class == ancestor {
            return true;
        }
        let Some(class) = self.get(class) else {
            return false;
        };
        let mut parents = class.interfaces.iter().chain([&class.superclass]);
        parents.any(|parent| self.is_a(parent, ancestor))
    }

    /// `root`, and the student's classes that it names, directly or through others. The class
    /// `skipping` is neither listed nor followed.
    pub fn used_by<'a>(&'a self, root: &'a Class, skipping: &str) -> Vec<&'a Class> {
        let mut found = vec![root];
        let mut next = 0;
        while let Some(&class) = found.get(next) {
            let new: Vec<&Class> = self
                .iter()
                .filter(|other| class.mentions.contains(&other.name) && other.name != skipping)
                .filter(|other| found.iter().all(|known| known.name != other.name))
                .collect();
            found.extend(new);
            next += 1;
        }
        found
    }

    /// The student's methods that `call` could run, outside the class `skipping`.
    fn bodies(&self, call: &Member, skipping: &str) -> Vec<&Method> {
        let mut bodies = Vec::new();
        for class in self.iter() {
            let is_related =
                self.is_a(&class.name, &call.class) || self.is_a(&call.class, &class.name);
            // A constructor that calls its superclass's is not calling itself.
            let can_answer = call.name != "<init>" || class.name == call.class;
            if is_related && can_answer && class.name.split('$').next() != Some(skipping) {
                bodies.extend(class.methods.iter().filter(|method| {
                    method.name == call.name && method.descriptor == call.descriptor
                }));
            }
        }
        bodies
    }

    /// Every call that a call of `root` can lead to, by any number of steps. Methods of the class
    /// `skipping` are not followed.
    pub fn reachable(&self, root: &Member, skipping: &str) -> BTreeSet<Member> {
        let mut seen = BTreeSet::new();
        let mut pending = self.bodies(root, skipping);
        while let Some(body) = pending.pop() {
            for call in &body.calls {
                if seen.insert(call.clone()) && self.get(&call.class).is_some() {
                    pending.extend(self.bodies(call, skipping));
                }
            }
        }
        seen
    }

    /// Whether a call of `root` can lead to a method that calls itself.
    pub fn recurses(&self, root: &Member, skipping: &str) -> bool {
        self.reachable(root, skipping).iter().any(|call| {
            self.get(&call.class).is_some() && self.reachable(call, skipping).contains(call)
        })
    }
}

/// The types in a method's descriptor, as Java writes them: its parameters, and then its result.
pub fn types_in(descriptor: &str) -> Vec<String> {
    let mut types = Vec::new();
    let one_type = pattern!(r"(?<dimensions>\[*)(?:L(?<class>[^;]*);|(?<primitive>[A-Z]))");
    for found in one_type.captures_iter(descriptor) {
        let base = match found.name("class") {
            Some(class) => class.as_str().replace(['/', '$'], "."),
            None => primitive(&found["primitive"]).to_owned(),
        };
        types.push(base + &"[]".repeat(found["dimensions"].len()));
    }
    types
}

/// The primitive type that a descriptor writes as `letter`.
fn primitive(letter: &str) -> &'static str {
    match letter {
        "B" => "byte",
        "C" => "char",
        "D" => "double",
        "F" => "float",
        "I" => "int",
        "J" => "long",
        "S" => "short",
        "V" => "void",
        _ => "boolean",
    }
}

impl Method {
    /// The simple names of its parameters' types.
    pub fn parameters(&self) -> Vec<String> {
        let mut types = types_in(&self.descriptor);
        types.pop();
        types
            .iter()
            .map(|name| name.rsplit('.').next().unwrap_or_default().to_owned())
            .collect()
    }

    /// The name and parameters of this method of `class` as a student would write them:
    /// `push(int)`.
    pub fn spelled(&self, class: &Class) -> String {
        let name = if self.name == "<init>" {
            class.simple_name()
        } else {
            &self.name
        };
        format!("{name}({})", self.parameters().join(", "))
    }
}
