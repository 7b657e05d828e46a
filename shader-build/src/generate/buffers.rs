//! The Rust types of a shader's blocks, and of the structs in them.

use super::fields::{self, Field, Storage};
use super::names::{self, Case};
use super::shared::{self, Definitions, Export};
use super::text::{fingerprint, put};
use crate::interface::link::glsl;
use crate::interface::reflect::{Length, Member, Reflection, Type};
use std::fmt::Write;

/// What one entry of [`Reflection::structs`] is in Rust.
struct Shape<'a> {
    name: String,
    /// The members that are fields.
    members: &'a [Member],
    /// The array at the end, if the application chooses its length.
    tail: Option<&'a Member>,
    /// The offset in the block at which the Rust type starts.
    start: u32,
    size: u32,
    /// Whether specialization can make the block larger than the type.
    is_resizable: bool,
}

/// The types of one shader's structs, by the same indices.
struct Buffers<'a> {
    reflection: &'a Reflection,
    shapes: Vec<Shape<'a>>,
    ids: Vec<u64>,
}

/// Defines the types, and names them with anything but `reserved`.
pub(super) fn exports(
    reflection: &Reflection,
    reserved: &[&str],
    definitions: &mut Definitions,
) -> Vec<Export> {
    let shapes: Vec<_> =
        (0..reflection.structs.len()).map(|index| shape(reflection, index)).collect();
    let mut buffers = Buffers { reflection, shapes, ids: Vec::new() };
    buffers.identify();
    let mut unique: Vec<usize> = Vec::new();
    for (index, &id) in buffers.ids.iter().enumerate() {
        if reflection.structs[index].packing.is_some()
            && unique.iter().all(|&other| buffers.ids[other] != id)
        {
            shared::define(definitions, id, &|| buffers.definition(index));
            unique.push(index);
        }
    }
    let wishes: Vec<String> =
        unique.iter().map(|&index| buffers.wished_name(index, &unique)).collect();
    let export = |(name, &index): (String, &usize)| Export {
        name,
        id: buffers.ids[index],
        defined_as: buffers.shapes[index].name.clone(),
    };
    names::distinct(&wishes, Case::Camel, reserved).into_iter().zip(&unique).map(export).collect()
}

/// The bytes that a buffer for this block has at least: its Rust type, and one element of an open array.
pub(super) fn min_size(reflection: &Reflection, block: usize) -> u64 {
    let shape = shape(reflection, block);
    u64::from(shape.size) + shape.tail.map_or(0, |tail| elements(tail).1.into())
}

fn shape(reflection: &Reflection, index: usize) -> Shape<'_> {
    let source = &reflection.structs[index];
    let push_constants = reflection.push_constants.as_ref().filter(|block| block.block == index);
    let is_open = |last: &&Member| {
        matches!(last.ty, Type::Array { length: Length::Runtime | Length::Specialized { .. }, .. })
            && source.members.iter().all(|member| member.offset <= last.offset)
    };
    let tail = source
        .members
        .last()
        .filter(|_| source.is_block && push_constants.is_none())
        .filter(is_open);
    let members = &source.members[..source.members.len() - usize::from(tail.is_some())];
    let (start, size) = match (push_constants, tail) {
        (Some(block), _) => (block.offset, block.size),
        (_, Some(tail)) => (0, tail.offset),
        _ => (0, source.size.next_multiple_of(source.align.max(1))),
    };
    let mut types =
        members.iter().map(|member| &member.ty).chain(tail.map(|tail| elements(tail).0));
    let is_resizable = types.any(|ty| is_specialized(reflection, ty));
    let name = names::identifier(&source.name, Case::Camel);
    let name =
        if is_resizable { format!("{}AtDefaultSize", name.trim_end_matches('_')) } else { name };
    Shape { name, members, tail, start, size, is_resizable }
}

/// The type and the stride of an array's elements.
fn elements(array: &Member) -> (&Type, u32) {
    match &array.ty {
        Type::Array { element, stride, .. } => (element, *stride),
        other => (other, 0),
    }
}

fn is_specialized(reflection: &Reflection, ty: &Type) -> bool {
    match *ty {
        Type::Array { length: Length::Specialized { .. }, .. } => true,
        Type::Array { ref element, .. } => is_specialized(reflection, element),
        Type::Struct(index) => reflection.structs[index]
            .members
            .iter()
            .any(|member| is_specialized(reflection, &member.ty)),
        _ => false,
    }
}

/// The struct that a member holds or points to.
fn struct_in(ty: &Type) -> Option<usize> {
    match *ty {
        Type::Array { ref element, .. } => struct_in(element),
        Type::Struct(index) | Type::Reference(index) => Some(index),
        _ => None,
    }
}

impl Buffers<'_> {
    /// Fingerprints each struct with all that it reaches. References can form cycles, so those are told by position.
    fn identify(&mut self) {
        let own: Vec<u64> =
            (0..self.shapes.len()).map(|index| self.own_fingerprint(index)).collect();
        for root in 0..own.len() {
            let (mut reached, mut done, mut description) = (vec![root], 0, String::new());
            while let Some(&index) = reached.get(done) {
                let _ = write!(description, ";{:x}", own[index]);
                for inner in self.reflection.structs[index]
                    .members
                    .iter()
                    .filter_map(|member| struct_in(&member.ty))
                {
                    let position =
                        reached.iter().position(|&known| known == inner).unwrap_or(reached.len());
                    reached.extend((position == reached.len()).then_some(inner));
                    let _ = write!(description, " {position}");
                }
                done += 1;
            }
            self.ids.push(fingerprint(&description));
        }
    }

    /// Covers everything that [`Self::definition`] writes, except which other structs it names.
    fn own_fingerprint(&self, index: usize) -> u64 {
        let (source, Shape { name, start, size, tail, .. }) =
            (&self.reflection.structs[index], &self.shapes[index]);
        let mut description =
            format!("{} {name} {} {start} {size} {}", source.name, source.is_block, tail.is_some());
        for member in &source.members {
            let storage = Storage::of(&member.ty, &|inner| {
                Storage::plain(String::new(), self.shapes[inner].size, 1)
            });
            let declaration = glsl::declaration(self.reflection, &member.ty, &member.name);
            let (offset, stride) = (member.offset, elements(member).1);
            let _ = write!(description, ";{declaration} {offset} {stride} {}", storage.type_for(0));
        }
        fingerprint(&description)
    }

    /// A struct that has two layouts in one shader is named after each.
    fn wished_name(&self, index: usize, exported: &[usize]) -> String {
        let (structs, name) = (&self.reflection.structs, &self.shapes[index].name);
        let source = &structs[index];
        let is_twin = |&other: &usize| {
            structs[other].origin == source.origin && structs[other].packing != source.packing
        };
        match source.packing {
            Some(packing) if exported.iter().any(is_twin) => format!("{name}{packing:?}"),
            _ if *name == source.name || self.shapes[index].is_resizable => name.clone(),
            _ => source.name.clone(),
        }
    }

    fn storage(&self, ty: &Type) -> Storage {
        Storage::of(ty, &|index| {
            let Shape { name, size, .. } = &self.shapes[index];
            let path = format!("super::{}::{name}", shared::module_name(self.ids[index]));
            Storage::plain(path, *size, self.rust_align(index))
        })
    }

    /// The widest scalar in a struct, which `Padded` fields can only lower.
    fn rust_align(&self, index: usize) -> u32 {
        let of_member = |member: &Member| {
            let mut ty = &member.ty;
            while let Type::Array { element, .. } = ty {
                ty = element;
            }
            match *ty {
                Type::Struct(inner) => self.rust_align(inner),
                Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix { scalar, .. } => {
                    fields::scalar_size(scalar)
                }
                _ => 4,
            }
        };
        self.reflection.structs[index].members.iter().map(of_member).max().unwrap_or(1)
    }

    fn definition(&self, index: usize) -> String {
        let shape = &self.shapes[index];
        let glsl_names: Vec<&str> =
            shape.members.iter().map(|member| member.name.as_str()).collect();
        let field = |(name, member): (String, &Member)| Field {
            name,
            doc: format!("`{}`, at offset {}.", self.declaration(member), member.offset),
            offset: member.offset - shape.start,
            storage: self.storage(&member.ty),
        };
        let fields = names::distinct(&glsl_names, Case::Snake, &[])
            .into_iter()
            .zip(shape.members)
            .map(field)
            .collect();
        let mut out =
            self.documentation(index) + &fields::definition(&shape.name, shape.size, fields);
        if let Some(tail) = shape.tail {
            let (element, stride) = elements(tail);
            let storage = self.storage(element);
            put!(out, "\nimpl sm::RuntimeArray for {} {{", shape.name);
            put!(
                out,
                "    type Value = {};\n    type Element = {};",
                storage.value,
                storage.type_for(stride)
            );
            put!(out, "    const OFFSET: usize = {};\n}}", tail.offset);
        }
        out
    }

    fn declaration(&self, member: &Member) -> String {
        glsl::declaration(self.reflection, &member.ty, &member.name)
    }

    fn documentation(&self, index: usize) -> String {
        let (source, shape) = (&self.reflection.structs[index], &self.shapes[index]);
        let what = format!(
            "{} `{} {{ ... }}`",
            if source.is_block { "block" } else { "struct" },
            source.name
        );
        let mut out = match shape.tail {
            Some(tail) => format!(
                "/// The header of the GLSL {what}. `RuntimeArray` writes and reads it with `{}`.\n",
                self.declaration(tail)
            ),
            None if shape.start > 0 => {
                format!("/// The GLSL {what}: {} bytes, from offset {}.\n", shape.size, shape.start)
            }
            None => format!("/// The GLSL {what}: {} bytes.\n", shape.size),
        };
        if shape.is_resizable {
            out.push_str(
                "///\n/// It fits only while the specialization constants that size its arrays keep their defaults.\n",
            );
        }
        out
    }
}
