//! Where things are in a Java source, as javac's parser found them.

use std::ops::Range;

/// What a [`Node`] is. Outliner.java and Suggester.java write these names in kebab case.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum NodeKind {
    /// A whole package declaration, named for the package.
    Package,
    /// A whole import declaration, named for what it imports, such as `java.util.*`.
    Import,
    /// A class, interface, enum or record that is not public, and is inside no other.
    TopType,
    /// A public class, interface, enum or record that is inside no other.
    PublicType,
    /// The body of a static method, braces included, named for the method.
    StaticMethod,
    /// The body of a method that is not static, and is no constructor.
    InstanceMethod,
    /// The body of a constructor.
    Constructor,
    /// The body of a loop, with braces or without.
    LoopBody,
    /// A statement in a block or a `case`, before which another could be put. See also
    /// [`Node::is_declaration`].
    Statement,
    /// A statement without braces that is the whole of an `if`, `else` or loop.
    BareStatement,
    /// The condition of an `if`, a loop or a `?:`.
    Condition,
    /// A use of `==`, `!=`, `<`, `<=`, `>` or `>=`, or a call of `equals`. The node that comes
    /// straight after the former is its [`Self::Infix`].
    Comparison,
    /// The block of a `catch`, braces included.
    Catch,
    /// A short call or `new`, named by its own text as javac would lay it out.
    Call,
    /// The initial value of a variable, an element or a dimension of a new array, or an argument
    /// of an enum's constant.
    Value,
    /// Something that repair may swap with its neighbour: an argument, an index, an element of an
    /// array, a side of `&&` or `||`, or an item of a list of declarations. An expression that has
    /// `&&`, `||`, `?:` or `=` at its top is not one operand, but is split into several.
    Operand,
    /// The text between the two sides of a binary operator or an assignment.
    Infix,
    /// The declaration of a local `boolean` that has no initial value and is not final. It ends
    /// with the `,` or `;` after the name.
    UnsetBoolean,
    /// Like [`Self::UnsetBoolean`], for a local variable of any other primitive type.
    UnsetNumber,
    /// Like [`Self::UnsetBoolean`], for a local variable that holds an object or an array.
    UnsetReference,
    /// The modifiers of a final field that is left for a constructor to set.
    UnsetFinalField,
    /// An edit that the types allow, named by its weight in thousandths and then its text.
    Suggestion,
    /// The first use in the file of a simple name.
    Name,
}

/// One piece of a source, such as a statement or the body of a method.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Node {
    pub kind: NodeKind,
    /// Each [`NodeKind`] says what this holds. It is empty for most kinds.
    pub name: String,
    /// The bytes of the source that the node covers.
    pub range: Range<usize>,
}

impl Node {
    /// A node without a name that covers the first `text` in `source`.
    #[cfg(test)]
    pub fn find(kind: NodeKind, text: &str, source: &str) -> Self {
        let start = source.find(text).unwrap();
        Self {
            kind,
            name: String::new(),
            range: start..start + text.len(),
        }
    }

    /// Whether this is a statement that declares a variable or a class.
    pub fn is_declaration(&self) -> bool {
        self.kind == NodeKind::Statement && self.name == "declaration"
    }

    /// Whether this is the body of a method or a constructor.
    pub fn is_body(&self) -> bool {
        matches!(
            self.kind,
            NodeKind::StaticMethod | NodeKind::InstanceMethod | NodeKind::Constructor
        )
    }

    /// Whether the node covers all of `range`.
    pub fn encloses(&self, range: &Range<usize>) -> bool {
        self.range.start <= range.start && range.end <= self.range.end
    }
}

/// One source's nodes, each before those inside it. A file with errors gives what could be parsed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Outline(pub Vec<Node>);

impl Outline {
    /// Every node, each before those inside it.
    pub fn iter(&self) -> std::slice::Iter<'_, Node> {
        let Self(nodes) = self;
        nodes.iter()
    }

    /// The nodes of one kind, each before those inside it.
    pub fn all(&self, kind: NodeKind) -> impl Iterator<Item = &Node> {
        self.iter().filter(move |node| node.kind == kind)
    }
}
