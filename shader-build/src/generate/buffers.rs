//! The Rust types of a shader's blocks, and of the structs in them.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{FactFinder, Facts};
use super::fields::{self, Field, Representation};
use super::fingerprints::{self, Node};
use super::names::{self, Case};
use super::own_types::{self, Assertions, OwnTypes};
use super::shared::{self, Definitions, Export};
use super::text::{fingerprint, put};
use super::{Style, comments};
use crate::interface::link::glsl;
use crate::interface::reflect::{Length, Member, Packing, Reflection, Struct, Type};

/// Which bytes of one entry of [`Reflection::structs`] its Rust type covers.
struct Coverage<'a> {
    /// The members that are fields.
    members: &'a [Member],
    /// The array at the end, if the application chooses its length.
    tail: Option<&'a Member>,
    /// The offset in the block at which the Rust type starts.
    start: u32,
    size: u32,
}

/// What one entry of [`Reflection::structs`] is in Rust.
struct RustType<'a> {
    name: String,
    coverage: Coverage<'a>,
    facts: Facts,
    /// The user's type that stands for it.
    own: Option<&'a str>,
    /// Whether specialization can make the block larger than the type.
    is_resizable: bool,
}

/// The types of one shader's structs, by the same indices.
struct Buffers<'a> {
    reflection: &'a Reflection,
    style: &'a Style<'a>,
    rust_types: Vec<RustType<'a>>,
    ids: Vec<u64>,
}

/// Defines the types, and names them with anything but `reserved`.
pub(super) fn exports(
    reflection: &Reflection,
    reserved: &[&str],
    style: &Style<'_>,
    definitions: &mut Definitions,
) -> Vec<Export> {
    let buffers = Buffers::new(reflection, style);
    let mut seen = FxHashSet::default();
    let mut exported = Vec::new();
    let mut ids = Vec::new();
    for (index, &id) in buffers.ids.iter().enumerate() {
        if reflection.structs[index].packing.is_some() && seen.insert(id) {
            let id = buffers.define(index, definitions);
            // The user's type is one for all layouts.
            if id == buffers.ids[index] || seen.insert(id) {
                exported.push(index);
                ids.push(id);
            }
        }
    }
    let names = names::distinct(&buffers.wished_names(&exported), Case::Camel, reserved);
    let export = |((name, index), id): ((String, usize), u64)| Export {
        name,
        id,
        defined_as: buffers.rust_types[index].name.clone(),
    };
    names.into_iter().zip(exported).zip(ids).map(export).collect()
}

/// The bytes that a buffer for this block has at least: its Rust type, and one element of an open
/// array.
pub(super) fn min_size(reflection: &Reflection, block: usize) -> u64 {
    let coverage = coverage(reflection, block);
    u64::from(coverage.size) + coverage.tail.map_or(0, |tail| elements(tail).1.into())
}

fn coverage(reflection: &Reflection, index: usize) -> Coverage<'_> {
    let source = &reflection.structs[index];
    let all = &source.members[..];
    if let Some(block) = reflection.push_constants.as_ref().filter(|block| block.block == index) {
        return Coverage { members: all, tail: None, start: block.offset, size: block.size };
    }
    let is_open = |last: &Member| {
        matches!(last.ty, Type::Array { length: Length::Runtime | Length::Specialized { .. }, .. })
            && all.iter().all(|member| member.offset <= last.offset)
    };
    match all {
        [members @ .., last] if source.is_block && is_open(last) => {
            Coverage { members, tail: Some(last), start: 0, size: last.offset }
        }
        _ => {
            let size = source.size.next_multiple_of(source.align.max(1));
            Coverage { members: all, tail: None, start: 0, size }
        }
    }
}

/// The type and the stride of an array's elements.
fn elements(array: &Member) -> (&Type, u32) {
    match &array.ty {
        Type::Array { element, stride, .. } => (element, *stride),
        other => (other, 0),
    }
}

impl<'a> RustType<'a> {
    fn new(finder: &mut FactFinder<'a>, index: usize) -> Self {
        let coverage = coverage(finder.reflection, index);
        let of_fields = coverage.members.iter().map(|member| &member.ty);
        let mut types = of_fields.chain(coverage.tail.map(|tail| elements(tail).0));
        let is_resizable = types.any(|ty| finder.of_type(ty).has_specialized_array);
        let mut name = names::identifier(&finder.reflection.structs[index].name, Case::Camel);
        if is_resizable {
            name = format!("{}AtDefaultSize", name.trim_end_matches('_'));
        }
        let own = finder.own_types.of_struct(&finder.reflection.structs[index].name);
        Self { name, coverage, facts: finder.of_struct(index), own, is_resizable }
    }
}

fn field_names(coverage: &Coverage<'_>) -> Vec<String> {
    let glsl_names: Vec<&str> = coverage.members.iter().map(|it| it.name.as_str()).collect();
    names::distinct(&glsl_names, Case::Snake, &[])
}

/// The struct that a member holds or points to.
fn struct_in(member: &Member) -> Option<usize> {
    match *member.ty.innermost() {
        Type::Struct(index) | Type::Reference(index) => Some(index),
        Type::Scalar(_) | Type::Vector(..) | Type::Matrix { .. } | Type::Array { .. } => None,
    }
}

impl<'a> Buffers<'a> {
    fn new(reflection: &'a Reflection, style: &'a Style<'a>) -> Self {
        let count = reflection.structs.len();
        let mut finder = FactFinder::new(reflection, style.own_types);
        let rust_types = (0..count).map(|index| RustType::new(&mut finder, index)).collect();
        let mut buffers = Self { reflection, style, rust_types, ids: Vec::new() };
        // A cycle goes through a `buffer_reference` block, and no two of those have one name.
        let node = |(index, source): (usize, &Struct)| Node {
            own: buffers.own_fingerprint(index),
            is_unique: source.is_block,
            edges: source.members.iter().filter_map(struct_in).collect(),
        };
        let nodes: Vec<Node> = reflection.structs.iter().enumerate().map(node).collect();
        buffers.ids = fingerprints::of_graph(&nodes);
        buffers
    }

    /// Covers everything that [`Self::definition`] writes, except which other structs it names, the
    /// comments, and what follows from the settings.
    fn own_fingerprint(&self, index: usize) -> u64 {
        let source = &self.reflection.structs[index];
        let RustType { name, coverage: Coverage { start, size, tail, .. }, .. } =
            &self.rust_types[index];
        let mut description =
            format!("{} {name} {} {start} {size} {}", source.name, source.is_block, tail.is_some());
        for member in &source.members {
            let stored = Representation::of(&member.ty, OwnTypes::NONE, &|inner| {
                Representation::plain(String::new(), self.rust_types[inner].coverage.size, 1)
            });
            let _ = write!(
                description,
                ";{} {} {} {}",
                self.declaration(member),
                member.offset,
                elements(member).1,
                stored.type_for(0),
            );
        }
        fingerprint(&description)
    }

    /// A struct that has two layouts in one shader is named after each.
    fn wished_names(&self, exported: &[usize]) -> Vec<String> {
        let mut first_packings = FxHashMap::default();
        let mut twice_laid_out = FxHashSet::default();
        for source in exported.iter().map(|&index| &self.reflection.structs[index]) {
            if *first_packings.entry(source.origin).or_insert(source.packing) != source.packing {
                twice_laid_out.insert(source.origin);
            }
        }
        let wish = |&index: &usize| {
            let source = &self.reflection.structs[index];
            let RustType { name, is_resizable, .. } = &self.rust_types[index];
            match source.packing.filter(|_| twice_laid_out.contains(&source.origin)) {
                Some(Packing::Std140) => format!("{name}Std140"),
                Some(Packing::Std430) => format!("{name}Std430"),
                Some(Packing::Scalar) => format!("{name}Scalar"),
                None if *is_resizable => name.clone(),
                None => source.name.clone(),
            }
        };
        exported.iter().map(wish).collect()
    }

    fn stored(&self, ty: &Type) -> Representation {
        Representation::of(ty, self.style.own_types, &|index| {
            let RustType { name, coverage, facts, own, .. } = &self.rust_types[index];
            let stored = match own {
                Some(own) => Representation {
                    is_plain_if_sized: self.least_size(index) < coverage.size,
                    ..own_types::representation(own, coverage.size)
                },
                None => {
                    let path = format!("super::{}::{name}", shared::module_name(self.ids[index]));
                    let plain = Representation::plain(path, coverage.size, facts.align);
                    if facts.has_own_type { plain.with_own_default() } else { plain }
                }
            };
            Representation { has_float: facts.has_float, ..stored }
        })
    }

    /// The bytes that a type of the user's must have for a struct. That for a block is bound as it
    /// is, so it must have them all.
    fn least_size(&self, index: usize) -> u32 {
        let source = &self.reflection.structs[index];
        if source.is_block { self.rust_types[index].coverage.size } else { source.size }
    }

    /// Gives the fingerprint of the module that has the type.
    fn define(&self, index: usize, definitions: &mut Definitions) -> u64 {
        let source = &self.reflection.structs[index];
        let RustType { name, own, .. } = &self.rust_types[index];
        if let Some(own) = own {
            shared::add(definitions, &self.assertions(index, own));
            let comment = comments::of(self.reflection, source.origin, &source.name);
            let doc = format!("/// What `types` has for the GLSL `{} {{ ... }}`.", source.name);
            return shared::add(
                definitions,
                &format!("{comment}{doc}\npub type {name} = {own};\n"),
            );
        }
        for member in &source.members {
            self.style.own_types.assert(&member.ty, definitions);
        }
        shared::define(definitions, self.ids[index], &|| self.definition(index));
        self.ids[index]
    }

    /// What must hold of the user's type `own` for a struct in one layout.
    fn assertions(&self, index: usize, own: &str) -> String {
        let source = &self.reflection.structs[index];
        let RustType { coverage, facts, .. } = &self.rust_types[index];
        let keyword = if source.is_block { "block" } else { "struct" };
        let mut assertions = Assertions::new(own, format!("{keyword} `{}`", source.name));
        if let Some(tail) = coverage.tail {
            assertions.refuse(&format!("the length of `{}` is not fixed", tail.name));
        } else if facts.has_row_major {
            assertions.refuse("it holds a `row_major` matrix, which would be transposed");
        } else {
            let (least, most) = (self.least_size(index), coverage.size);
            let words = if least == most { most.to_string() } else { format!("{least} to {most}") };
            assertions.size(&format!("{least}..={most}"), &words);
            // With padding inside, the right size is no sign of the right offsets.
            if facts.dense_size < source.size - coverage.start {
                for (field, member) in field_names(coverage).iter().zip(coverage.members) {
                    assertions.offset(field, member.offset - coverage.start);
                }
            }
        }
        assertions.finish()
    }

    fn definition(&self, index: usize) -> String {
        let RustType { name, coverage, .. } = &self.rust_types[index];
        let field = |(name, member): (String, &Member)| Field {
            name,
            doc: format!("`{}`, at offset {}.", self.declaration(member), member.offset),
            comment: comments::of(self.reflection, member.origin, &member.name),
            offset: member.offset - coverage.start,
            stored: self.stored(&member.ty),
        };
        let fields = field_names(coverage).into_iter().zip(coverage.members).map(field).collect();
        let mut out = fields::definition(
            &self.documentation(index),
            name,
            coverage.size,
            fields,
            &self.style.derives,
        );
        if let Some(tail) = coverage.tail {
            let (element, stride) = elements(tail);
            let stored = self.stored(element);
            put!(out, "\nimpl sm::RuntimeArray for {name} {{");
            put!(out, "    type Value = {};", stored.value);
            put!(out, "    type Element = {};", stored.type_for(stride));
            put!(out, "    const OFFSET: usize = {};\n}}", tail.offset);
        }
        out
    }

    fn declaration(&self, member: &Member) -> String {
        glsl::declaration(self.reflection, &member.ty, &member.name)
    }

    fn documentation(&self, index: usize) -> String {
        let source = &self.reflection.structs[index];
        let RustType { coverage: Coverage { tail, start, size, .. }, is_resizable, .. } =
            self.rust_types[index];
        let keyword = if source.is_block { "block" } else { "struct" };
        let what = format!("{keyword} `{} {{ ... }}`", source.name);
        let mut out = comments::of(self.reflection, source.origin, &source.name);
        out += &match tail {
            Some(tail) => format!(
                "/// The header of the GLSL {what}. \
                 `RuntimeArray` writes and reads it with `{}`.\n",
                self.declaration(tail)
            ),
            None if start > 0 => {
                format!("/// The GLSL {what}: {size} bytes, from offset {start}.\n")
            }
            None => format!("/// The GLSL {what}: {size} bytes.\n"),
        };
        if is_resizable {
            out.push_str(
                "///\n/// It fits only while the specialization constants that size its arrays \
                 keep their defaults.\n",
            );
        }
        out
    }
}
