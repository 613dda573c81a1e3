//! Parses a class file into a [`Class`].

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};
use cafebabe::attributes::{AttributeData, AttributeInfo};
use cafebabe::bytecode::Opcode;
use cafebabe::constant_pool::{BootstrapArgument, ConstantPoolItem, MemberRef};
use cafebabe::{ClassAccessFlags, FieldAccessFlags, FieldInfo, MethodAccessFlags, MethodInfo};

use super::classes::{Class, Field, Member, Method};
use super::constant_pool::without_dynamic_constants;

impl Class {
    /// Parses the content of a `.class` file.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let plain = without_dynamic_constants(bytes);
        let file = cafebabe::parse_class(plain.as_deref().unwrap_or(bytes))
            .map_err(|error| anyhow!("cannot read a compiled class: {error}"))?;
        let mut mentions = BTreeSet::new();
        let mut uses = BTreeSet::new();
        for constant in file.constantpool_iter() {
            match constant {
                ConstantPoolItem::ClassInfo(name) => {
                    mentions.insert(dotted(&name));
                }
                ConstantPoolItem::FieldRef(reference)
                | ConstantPoolItem::MethodRef(reference)
                | ConstantPoolItem::InterfaceMethodRef(reference) => {
                    uses.insert(member(&reference));
                }
                _ => {}
            }
        }
        let written_fields = file
            .fields
            .iter()
            .filter(|field| !field.access_flags.contains(FieldAccessFlags::SYNTHETIC));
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
            fields: written_fields.map(field).collect(),
            methods: file
                .methods
                .iter()
                .map(|info| method(info, &file.attributes))
                .collect(),
            mentions,
            uses,
        })
    }
}

fn field(info: &FieldInfo<'_>) -> Field {
    Field {
        name: info.name.to_string(),
        descriptor: info.descriptor.to_string(),
        private: info.access_flags.contains(FieldAccessFlags::PRIVATE),
        is_static: info.access_flags.contains(FieldAccessFlags::STATIC),
        is_final: info.access_flags.contains(FieldAccessFlags::FINAL),
        is_enum_constant: info.access_flags.contains(FieldAccessFlags::ENUM),
    }
}

fn method(info: &MethodInfo<'_>, class_attributes: &[AttributeInfo<'_>]) -> Method {
    let mut throws = Vec::new();
    let mut calls = Vec::new();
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
    let flags = &info.access_flags;
    Method {
        name: info.name.to_string(),
        descriptor: info.descriptor.to_string(),
        signature: signature(&info.attributes),
        public: flags.contains(MethodAccessFlags::PUBLIC),
        private: flags.contains(MethodAccessFlags::PRIVATE),
        is_static: flags.contains(MethodAccessFlags::STATIC),
        synthetic: flags.contains(MethodAccessFlags::SYNTHETIC)
            || flags.contains(MethodAccessFlags::BRIDGE)
            || info.name == "<clinit>",
        throws,
        calls,
    }
}

/// The methods that an instruction calls, or hands on as a lambda or a method reference.
fn callees(opcode: &Opcode<'_>, class_attributes: &[AttributeInfo<'_>]) -> Vec<Member> {
    match opcode {
        Opcode::Invokevirtual(callee)
        | Opcode::Invokespecial(callee)
        | Opcode::Invokestatic(callee)
        | Opcode::Invokeinterface(callee, _) => vec![member(callee)],
        Opcode::Invokedynamic(site) => {
            method_handles(usize::from(site.attr_index), class_attributes)
        }
        _ => Vec::new(),
    }
}

/// The methods that are passed to one of a class's bootstrap methods. A lambda's body is one.
fn method_handles(bootstrap_index: usize, class_attributes: &[AttributeInfo<'_>]) -> Vec<Member> {
    let mut methods = Vec::new();
    for attribute in class_attributes {
        if let AttributeData::BootstrapMethods(bootstraps) = &attribute.data
            && let Some(bootstrap) = bootstraps.get(bootstrap_index)
        {
            for argument in &bootstrap.arguments {
                if let BootstrapArgument::MethodHandle(handle) = argument {
                    methods.push(Member {
                        class: dotted(&handle.class_name),
                        name: handle.member_ref.name.to_string(),
                        descriptor: handle.member_ref.descriptor.to_string(),
                    });
                }
            }
        }
    }
    methods
}

fn member(reference: &MemberRef<'_>) -> Member {
    Member {
        class: dotted(&reference.class_name),
        name: reference.name_and_type.name.to_string(),
        descriptor: reference.name_and_type.descriptor.to_string(),
    }
}

/// The generic signature among `attributes`, or an empty string if there is none.
fn signature(attributes: &[AttributeInfo<'_>]) -> String {
    for attribute in attributes {
        if let AttributeData::Signature(signature) = &attribute.data {
            return signature.to_string();
        }
    }
    String::new()
}

/// Turns the JVM's `java/util/List` into `java.util.List`.
fn dotted(name: &str) -> String {
    name.replace('/', ".")
}
