//! Types, as the source has them. A type is described once, whatever layouts it is used in, so its
//! sizes and offsets are placeholders and are flagged as such.

use spirv::{NonsemanticShaderDebuginfo100Op as Info, StorageClass};

use super::{Describer, flag};
use crate::ir::{Length, Scalar, StructId, Type};
use crate::source::Order;
use crate::spv::Id;

/// The set's table "Composite Types".
const STRUCTURE: u32 = 1;

/// Describes the blocks of `buffer_reference` in the order of their definitions. A reference then
/// finds its block described unless it refers forward, and a long chain needs no recursion.
pub(super) fn describe_referenced_blocks(describer: &mut Describer<'_, '_>) {
    let types = &describer.module.ir.types;
    let is_referenced = |&id: &StructId| types.reference_align(Type::Struct(id)).is_some();
    let mut blocks: Vec<_> = types.struct_ids().filter(is_referenced).collect();
    blocks.order_by_key(|&id| types[id].members.first().map(|member| member.span.start));
    for block in blocks {
        describe(describer, Type::Struct(block));
        // What pointed to it so far had only its name.
        describer.types.remove(&Type::Reference(block));
    }
}

pub(super) fn describe(describer: &mut Describer<'_, '_>, ty: Type) -> Id {
    if let Some(&id) = describer.types.get(&ty) {
        return id;
    }
    let types = &describer.module.ir.types;
    let id = match ty {
        Type::Void => describer.void,
        Type::Vector(scalar, 1) => basic(describer, scalar),
        Type::Vector(_, size) => {
            let component = describe(describer, types.part(ty, 0));
            let [size] = describer.numbers([size.into()]);
            describer.declare(Info::DebugTypeVector, &[component, size])
        }
        Type::Matrix(_, columns, _) => {
            let column = describe(describer, types.part(ty, 0));
            let [columns] = describer.numbers([columns.into()]);
            let is_column_major = describer.module.scalar(Scalar::Bool, 1);
            describer.declare(Info::DebugTypeMatrix, &[column, columns, is_column_major])
        }
        Type::Array(id) => {
            let element = describe(describer, types[id].element);
            let length = length(describer, types[id].length);
            describer.declare(Info::DebugTypeArray, &[element, length])
        }
        // The set's vectors have at most four components.
        Type::Long(_, id) => {
            let component = describe(describer, types.part(ty, 0));
            let length = length(describer, types.long(id));
            describer.declare(Info::DebugTypeArray, &[component, length])
        }
        Type::Struct(id) => structure(describer, id),
        Type::Reference(block) => {
            let block = match describer.types.get(&Type::Struct(block)) {
                Some(&described) => described,
                None => composite(describer, block, 0, flag::FORWARD_DECLARATION, &[]),
            };
            let [class, flags] = describer.numbers([StorageClass::PhysicalStorageBuffer as u32, 0]);
            describer.declare(Info::DebugTypePointer, &[block, class, flags])
        }
        Type::Cooperative(..)
        | Type::Image(_)
        | Type::Sampler { .. }
        | Type::Opaque(_)
        | Type::Tensor(_)
        | Type::StorageTensor(..)
        | Type::Buffer(_)
        | Type::Intrinsic(_)
        | Type::Function
        | Type::String => opaque(describer, ty),
    };
    describer.types.insert(ty, id);
    id
}

fn basic(describer: &mut Describer<'_, '_>, scalar: Scalar) -> Id {
    // The set's table "Base Type Attribute Encodings".
    let encoding = match scalar {
        Scalar::Bool => 2,
        _ if scalar.is_float() => 3,
        _ if scalar.is_signed() => 4,
        _ => 6,
    };
    let name = describer.string(scalar.spelling().0);
    let [size, encoding, flags] = describer.numbers([scalar.width(), encoding, 0]);
    describer.declare(Info::DebugTypeBasic, &[name, size, encoding, flags])
}

/// A run-time array has the length 0. A specialized length that no type of the module has gives
/// its default, since computing it could cost a capability.
fn length(describer: &mut Describer<'_, '_>, length: Length) -> Id {
    let module = &mut *describer.module;
    match length {
        Length::Specialized { expr, .. }
            if matches!(module.ir[expr].ty, Type::INT | Type::UINT)
                && module.usage.specialized_lengths.contains(&expr) =>
        {
            module.constant_value(expr)
        }
        Length::Specialized { .. } | Length::Fixed(_) | Length::Unsized => {
            module.uint(length.default())
        }
    }
}

fn structure(describer: &mut Describer<'_, '_>, id: StructId) -> Id {
    let types = &describer.module.ir.types;
    let flags = flag::PUBLIC | flag::UNKNOWN_PHYSICAL_LAYOUT;
    let mut members = Vec::new();
    let mut end = 0_u32;
    for member in &types[id].members {
        let name = describer.name(Some(member.name));
        let ty = describe(describer, member.ty);
        let [file, line, column] = describer.place(member.span);
        let bits = types.components(member.ty).saturating_mul(32);
        let [offset, size, flags] = describer.numbers([end, bits, flags]);
        let operands = [name, ty, file, line, column, offset, size, flags];
        members.push(describer.declare(Info::DebugTypeMember, &operands));
        end = end.saturating_add(bits);
    }
    composite(describer, id, end, flags, &members)
}

fn composite(
    describer: &mut Describer<'_, '_>,
    id: StructId,
    bits: u32,
    flags: u32,
    members: &[Id],
) -> Id {
    let definition = &describer.module.ir.types[id];
    let name = describer.name(definition.name);
    let [file, line, column] = describer.place(definition.span);
    let [tag, size, flags] = describer.numbers([STRUCTURE, bits, flags]);
    let head = [name, tag, file, line, column, describer.unit, name, size, flags];
    describer.declare(Info::DebugTypeComposite, &[&head, members].concat())
}

/// The set spells one as a composite without members or size, whose name starts with `@`.
fn opaque(describer: &mut Describer<'_, '_>, ty: Type) -> Id {
    let name = describer.string(&format!("@{}", describer.module.ir.describe(ty)));
    let [tag, line, column, flags] = describer.numbers([STRUCTURE, 1, 0, flag::PUBLIC]);
    let Describer { unit, unknown, .. } = *describer;
    let operands = [name, tag, describer.files[0], line, column, unit, name, unknown, flags];
    describer.declare(Info::DebugTypeComposite, &operands)
}
