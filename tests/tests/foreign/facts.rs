//! A reflection as a flat list of facts, which does not depend on the order of declaration.

use std::collections::BTreeMap;

use shader_build::reflect::{Block, Member, Reflection, Resource, Type, Varying};

/// From `subject: property` to a value.
pub type Facts = BTreeMap<String, String>;

struct Lister<'a> {
    reflection: &'a Reflection,
    facts: Facts,
}

/// Adds `subject: field` for each field.
macro_rules! list {
    ($lister:expr, $subject:expr, $value:expr, $($field:ident),*) => {
        $($lister.add($subject, stringify!($field), format!("{:?}", $value.$field));)*
    };
}

pub fn of(reflection: &Reflection) -> Facts {
    let mut lister = Lister { reflection, facts: Facts::new() };
    list!(lister, "shader", reflection, stage, workgroup_size);
    reflection.resources.iter().for_each(|resource| lister.resource(resource));
    lister.block("push constants", &reflection.push_constants);
    lister.block("shader record", &reflection.shader_record);
    reflection.inputs.iter().for_each(|input| lister.varying("input", input));
    reflection.outputs.iter().for_each(|output| lister.varying("output", output));
    for constant in &reflection.spec_constants {
        list!(lister, &format!("constant {}", constant.id), constant.default, name, scalar, bits);
    }
    let mut targets = Vec::new();
    for member in reflection.structs.iter().flat_map(|it| &it.members) {
        let mut ty = &member.ty;
        while let Type::Array { element, .. } = ty {
            ty = element;
        }
        if let &Type::Reference(index) = ty {
            targets.push(index);
        }
    }
    for index in targets {
        lister.structure(&format!("target {}", reflection.structs[index].name), index);
    }
    lister.facts
}

impl Lister<'_> {
    fn add(&mut self, subject: &str, property: &str, value: String) {
        self.facts.insert(format!("{subject}: {property}"), value);
    }

    fn resource(&mut self, resource: &Resource) {
        let subject = &format!("resource {}", resource.name);
        list!(self, subject, resource, set, binding, type_name, kind, readable, writable, used);
        list!(self, subject, resource, image, comparison, input_attachment_index);
        let count = match resource.implied_count {
            Some(count) => format!("implied Some(Fixed({count}))"),
            None => format!("{:?}", resource.count),
        };
        self.add(subject, "count", count);
        if let Some(block) = resource.block {
            self.structure(subject, block);
        }
    }

    fn block(&mut self, subject: &str, block: &Option<Block>) {
        if let Some(block) = block {
            list!(self, subject, block, name, offset, size, used);
            self.structure(subject, block.block);
        }
    }

    fn varying(&mut self, side: &str, varying: &Varying) {
        let subject = &format!("{side} {}", varying.name);
        list!(self, subject, varying, location, locations, component, index);
        list!(self, subject, varying, patch, per_primitive, used);
        self.ty(subject, &varying.ty);
    }

    fn structure(&mut self, subject: &str, index: usize) {
        let structure = &self.reflection.structs[index];
        list!(self, &format!("{subject} struct"), structure, name, is_block, packing, size, align);
        structure.members.iter().for_each(|member| self.member(subject, member));
    }

    fn member(&mut self, owner: &str, member: &Member) {
        let subject = &format!("{owner}.{}", member.name);
        list!(self, subject, member, offset, size, location, component, patch, per_primitive);
        self.ty(subject, &member.ty);
    }

    fn ty(&mut self, subject: &str, ty: &Type) {
        match ty {
            Type::Array { element, length, stride, .. } => {
                self.add(subject, "type", format!("{length:?}, {stride} apart"));
                self.ty(&format!("{subject}[]"), element);
            }
            Type::Matrix { scalar, columns, rows, stride, row_major, .. } => {
                let layout = format!("stride {stride}, row_major {row_major}");
                self.add(subject, "type", format!("{scalar:?} {columns} by {rows}, {layout}"));
            }
            &Type::Struct(index) => self.structure(subject, index),
            &Type::Reference(index) => {
                self.add(subject, "type", format!("to {}", self.reflection.structs[index].name));
            }
            _ => self.add(subject, "type", format!("{ty:?}")),
        }
    }
}
