//! Where things are in a Java source, as javac's parser found them.

use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum NodeKind {
    /// The whole declaration, named for the package.
    Package,
    /// The whole declaration, named for what it imports, such as `java.util.*`.
    Import,
    /// A class, interface, enum or record that is inside no other.
    TopType,
    /// The same, declared public.
    PublicType,
    /// The body of a static method, braces included, named for the method.
    StaticMethod,
    /// The body of a method that is not static, and is no constructor.
    InstanceMethod,
    /// The body of a constructor.
    Constructor,
    /// The body of a loop, with braces or without.
    LoopBody,
    /// A statement in a block or a `case`, before which another could be put. One that declares
    /// something is named `declaration`.
    Statement,
    /// A statement without braces that is the whole of an `if`, `else` or loop.
    BareStatement,
    /// The condition of an `if`, a loop or a `?:`.
    Condition,
    /// A use of `==`, `<` or their like, or a call of `equals`.
    Comparison,
    /// The block of a `catch`, braces included.
    Catch,
    /// A short call or `new`, named by its own text as javac would lay it out.
    Call,
    /// What a variable, or an element of a new array, starts as.
    Value,
    /// An edit that the types allow, named by its weight in thousandths and then its text.
    Suggestion,
    /// The first use in the file of a simple name.
    Name,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Node {
    pub kind: NodeKind,
    pub name: String,
    /// Bytes of the source.
    pub range: Range<usize>,
}

/// One source's nodes, each before those inside it. A file with errors gives what could be parsed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Outline(pub Vec<Node>);

impl Outline {
    pub fn all(&self, kind: NodeKind) -> impl Iterator<Item = &Node> {
        self.0.iter().filter(move |node| node.kind == kind)
    }
}
