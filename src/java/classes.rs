//! What compiled classes say about themselves, read without running them.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};
use cafebabe::attributes::{AttributeData, AttributeInfo};
use cafebabe::bytecode::Opcode;
use cafebabe::constant_pool::{BootstrapArgument, ConstantPoolItem, MemberRef};
use cafebabe::{ClassAccessFlags, FieldAccessFlags, MethodAccessFlags};

/// A field or method of some class. Class names here are as in Java: `proj2.Maze$Cell`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member {
    pub class: String,
    pub name: String,
    pub descriptor: String,
}

#[derive(Debug, Clone)]
pub struct Field {
    pub name: String,
    pub descriptor: String,
    pub private: bool,
}

#[derive(Debug, Clone)]
pub struct Method {
    pub name: String,
    pub descriptor: String,
    /// The generic signature, or nothing.
    pub signature: String,
    pub public: bool,
    pub private: bool,
    pub is_static: bool,
    /// Made by the compiler: a bridge, a lambda's body or a static initialiser.
    pub synthetic: bool,
    pub throws: Vec<String>,
    pub calls: Vec<Member>,
}

#[derive(Debug, Clone)]
pub struct Class {
    pub name: String,
    pub superclass: String,
    pub interfaces: Vec<String>,
    pub public: bool,
    pub interface: bool,
    pub concrete: bool,
    /// The generic signature, or nothing.
    pub signature: String,
    /// Those that the student wrote.
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
    /// The classes that it names, and the members that it uses.
    pub mentions: BTreeSet<String>,
    pub uses: BTreeSet<Member>,
}

fn dotted(name: &str) -> String {
    name.replace('/', ".")
}

fn member(reference: &MemberRef<'_>) -> Member {
    let (name, descriptor) = (
        &reference.name_and_type.name,
        &reference.name_and_type.descriptor,
    );
    Member {
        class: dotted(&reference.class_name),
        name: name.to_string(),
        descriptor: descriptor.to_string(),
    }
}

/// The methods that an instruction calls, or hands on as a lambda or a method reference.
fn callees(opcode: &Opcode<'_>, class_attributes: &[AttributeInfo<'_>]) -> Vec<Member> {
    match opcode {
        Opcode::Invokevirtual(it)
        | Opcode::Invokespecial(it)
        | Opcode::Invokestatic(it)
        | Opcode::Invokeinterface(it, _) => {
            vec![member(it)]
        }
        Opcode::Invokedynamic(site) => class_attributes
            .iter()
            .filter_map(|attribute| match &attribute.data {
                AttributeData::BootstrapMethods(all) => all.get(usize::from(site.attr_index)),
                _ => None,
            })
            .flat_map(|bootstrap| &bootstrap.arguments)
            .filter_map(|argument| match argument {
                BootstrapArgument::MethodHandle(handle) => Some(Member {
                    class: dotted(&handle.class_name),
                    name: handle.member_ref.name.to_string(),
                    descriptor: handle.member_ref.descriptor.to_string(),
                }),
                _ => None,
            })
            .collect(),
        _ => Vec::new(),
    }
}

fn signature(attributes: &[AttributeInfo<'_>]) -> String {
    for attribute in attributes {
        if let AttributeData::Signature(signature) = &attribute.data {
            return signature.to_string();
        }
    }
    String::new()
}

fn method(info: &cafebabe::MethodInfo<'_>, class_attributes: &[AttributeInfo<'_>]) -> Method {
    let (mut throws, mut calls) = (Vec::new(), Vec::new());
    for attribute in &info.attributes {
        match &attribute.data {
            AttributeData::Exceptions(names) => {
                throws.extend(names.iter().map(|name| dotted(name)))
            }
            AttributeData::Code(code) => {
                let opcodes = code.bytecode.iter().flat_map(|bytecode| &bytecode.opcodes);
                calls.extend(opcodes.flat_map(|(_, opcode)| callees(opcode, class_attributes)));
            }
            _ => {}
        }
    }
    let is = |flag: MethodAccessFlags| info.access_flags.contains(flag);
    Method {
        name: info.name.to_string(),
        descriptor: info.descriptor.to_string(),
        signature: signature(&info.attributes),
        public: is(MethodAccessFlags::PUBLIC),
        private: is(MethodAccessFlags::PRIVATE),
        is_static: is(MethodAccessFlags::STATIC),
        synthetic: is(MethodAccessFlags::SYNTHETIC)
            || is(MethodAccessFlags::BRIDGE)
            || info.name == "<clinit>",
        throws,
        calls,
    }
}

impl Class {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let plain = crate::java::constant_pool::without_dynamic_constants(bytes);
        let file = cafebabe::parse_class(plain.as_deref().unwrap_or(bytes))
            .map_err(|error| anyhow!("cannot read a compiled class: {error}"))?;
        let (mut mentions, mut uses) = (BTreeSet::new(), BTreeSet::new());
        for item in file.constantpool_iter() {
            match item {
                ConstantPoolItem::ClassInfo(name) => drop(mentions.insert(dotted(&name))),
                ConstantPoolItem::FieldRef(it)
                | ConstantPoolItem::MethodRef(it)
                | ConstantPoolItem::InterfaceMethodRef(it) => {
                    uses.insert(member(&it));
                }
                _ => {}
            }
        }
        let written = file
            .fields
            .iter()
            .filter(|field| !field.access_flags.contains(FieldAccessFlags::SYNTHETIC));
        let field = |info: &cafebabe::FieldInfo<'_>| Field {
            name: info.name.to_string(),
            descriptor: info.descriptor.to_string(),
            private: info.access_flags.contains(FieldAccessFlags::PRIVATE),
        };
        Ok(Self {
            name: dotted(&file.this_class),
            superclass: file
                .super_class
                .as_ref()
                .map_or_else(String::new, |name| dotted(name)),
            interfaces: file.interfaces.iter().map(|name| dotted(name)).collect(),
            public: file.access_flags.contains(ClassAccessFlags::PUBLIC),
            interface: file.access_flags.contains(ClassAccessFlags::INTERFACE),
            concrete: !file.access_flags.contains(ClassAccessFlags::ABSTRACT),
            signature: signature(&file.attributes),
            fields: written.map(field).collect(),
            methods: file
                .methods
                .iter()
                .map(|info| method(info, &file.attributes))
                .collect(),
            mentions,
            uses,
        })
    }

    /// The name without its package or its outer class.
    pub fn simple_name(&self) -> &str {
        self.name.rsplit(['.', '$']).next().unwrap_or(&self.name)
    }

    pub fn generic(&self) -> bool {
        self.signature.starts_with('<')
    }

    /// Whether its first type parameter is the type of something that goes in or comes out.
    pub fn uses_type_parameter(&self) -> bool {
        let declared = self.signature.strip_prefix('<');
        let Some((name, _)) = declared.and_then(|it| it.split_once(':')) else {
            return false;
        };
        let variable = format!("T{name};");
        let mut methods = self.written().filter(|method| !method.private);
        self.signature.contains(&variable) || methods.any(|it| it.signature.contains(&variable))
    }

    /// The methods and constructors that the student wrote, and the default constructor.
    pub fn written(&self) -> impl Iterator<Item = &Method> {
        self.methods.iter().filter(|method| !method.synthetic)
    }

    pub fn main(&self) -> Option<&Method> {
        self.written().find(|it| {
            it.name == "main" && it.descriptor == "([Ljava/lang/String;)V" && !it.private
        })
    }
}

/// One submission's classes.
#[derive(Debug, Clone, Default)]
pub struct Classes(pub Vec<Class>);

impl Classes {
    pub fn get(&self, name: &str) -> Option<&Class> {
        self.0.iter().find(|class| class.name == name)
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
        let parents = self
            .get(class)
            .into_iter()
            .flat_map(|class| class.interfaces.iter().chain([&class.superclass]));
        class == ancestor
            || parents
                .into_iter()
                .any(|parent| self.is_a(parent, ancestor))
    }

    /// `root`, and the student's classes that it names, directly or through others.
    pub fn used_by<'a>(&'a self, root: &'a Class, skipping: &str) -> Vec<&'a Class> {
        let mut found = vec![root];
        let mut next = 0;
        while let Some(&class) = found.get(next) {
            let named = self
                .0
                .iter()
                .filter(|other| class.mentions.contains(&other.name) && other.name != skipping);
            let new: Vec<&Class> = named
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
        for class in &self.0 {
            let is_related =
                self.is_a(&class.name, &call.class) || self.is_a(&call.class, &class.name);
            // A constructor that calls its superclass's is not calling itself.
            let can_answer = call.name != "<init>" || class.name == call.class;
            if is_related && can_answer && class.name.split('$').next() != Some(skipping) {
                let is_it = |it: &&Method| it.name == call.name && it.descriptor == call.descriptor;
                bodies.extend(class.methods.iter().filter(is_it));
            }
        }
        bodies
    }

    /// Every call that a call of `root` can lead to, by any number of steps.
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

    /// As a student would write it, in `class`.
    pub fn spelled(&self, class: &Class) -> String {
        let name = if self.name == "<init>" {
            class.simple_name()
        } else {
            &self.name
        };
        format!("{name}({})", self.parameters().join(", "))
    }
}
