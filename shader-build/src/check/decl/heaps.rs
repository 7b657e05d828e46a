//! Declarations of what lies in a descriptor heap: arrays of descriptors, and heap blocks.

use super::resources::check_format;
use crate::check::context::Context;
use crate::check::expr::coercion::coerce;
use crate::check::expr::places::storage_of;
use crate::check::heap_layout::{self, Site};
use crate::check::log::Checked;
use crate::ir::{
    Block, Dim, ExprId, ExprKind, Image, ImageClass, Keyword, Keywords, Length, Member, Qualifiers,
    Storage, Type, Variable, VariableId,
};
use crate::language::Packing;

/// For a variable with `descriptor_heap` or `descriptor_stride`.
pub(super) fn check_heap(cx: &mut Context, variable: &Variable) -> Checked {
    let Variable { span, ty, storage, ref qualifiers, .. } = *variable;
    cx.refuse(!qualifiers.is_in_heap, span, "`descriptor_stride` needs `descriptor_heap`")?;
    let is_bound = qualifiers.set.or(qualifiers.binding).is_some();
    cx.refuse(is_bound, span, "what is in a descriptor heap has no `set` or `binding`")?;
    cx.refuse(
        !matches!(ty, Type::Array(_)),
        span,
        "a descriptor heap must be declared as an array",
    )?;
    let element = cx.module.types.part(ty, 0);
    let is_descriptor = match element {
        Type::Image(image) => image.class != ImageClass::Combined || image.dim == Dim::Buffer,
        Type::Struct(id) => cx.module.types[id].block.is_some() && storage.has_binding(),
        _ => matches!(element, Type::Sampler { .. } | Type::Opaque(_) | Type::StorageTensor(..)),
    };
    if !is_descriptor {
        return cx.fail(span, format!("a descriptor heap cannot hold {}", cx.shown(element)));
    }
    // Before SPIR-V 1.3, a storage buffer has the storage class of a uniform one by default.
    match cx.settings.spirv {
        _ if storage != Storage::Buffer => {}
        Some(spirv) => cx.module.modes.storage_buffer_class |= spirv < 3,
        None => cx.module.spirv = cx.module.spirv.max(3),
    }
    // Only the members of a block can be decorated here, so each access must say this.
    let is_coherent = qualifiers.keywords.any(Keywords::COHERENCE.with(Keyword::Volatile));
    if is_coherent && (qualifiers.is_indexed_by_bytes || !matches!(element, Type::Struct(_))) {
        cx.use_vulkan_memory_model(span)
    } else {
        Ok(())
    }
}

/// The value of a `heap_offset`, as a `uint`. It is read wherever the block is.
pub(super) fn heap_offset(cx: &mut Context, offset: ExprId) -> Checked<ExprId> {
    let module = &cx.module;
    let is_read_only = module[offset].keywords.has(Keyword::ReadOnly)
        || storage_of(module, offset).is_some_and(|storage| storage.row().read_only.is_some());
    let mut part = offset;
    let has_fixed_place = loop {
        part = match module[part].kind {
            ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => base,
            ExprKind::Index(base, index) if module[index].value.is_some() => base,
            kind => break matches!(kind, ExprKind::Variable(_)),
        };
    };
    let is_fixed = module[offset].value.is_some() || is_read_only && has_fixed_place;
    let span = module[offset].span;
    let is_negative = module[offset].ty == Type::INT
        && module.literal(offset).is_some_and(|bits| (bits as i64) < 0);
    cx.refuse(is_negative, span, "`heap_offset` cannot be negative")?;
    cx.refuse(!is_fixed, span, "`heap_offset` must be a constant or a read-only variable")?;
    coerce(cx, offset, Type::UINT)
}

pub(super) fn declare_heap_block(
    cx: &mut Context,
    mut variable: Variable,
    offset: Option<ExprId>,
) -> Checked<VariableId> {
    let Variable { ty: Type::Struct(block), span, storage, .. } = variable else {
        return cx.fail(variable.span, "there are no arrays of heap blocks");
    };
    heap_layout::lay_out(cx, block, Site { storage, row_major: false })?;
    variable.qualifiers.is_in_heap = true;
    let id = cx.module.add_global(variable);
    let offset = offset.unwrap_or_else(|| cx.module.add_scalar(Type::UINT, 0, span));
    cx.heaps.starts.insert(id, offset);
    Ok(id)
}

/// Declares the array, indexed by bytes, through which a member of a heap block is reached. Its
/// elements are the member's descriptors, or else blocks that hold just the member.
pub(crate) fn declare_view(cx: &mut Context, member: &Member, site: Site) -> Checked<VariableId> {
    let span = member.span;
    let mut qualifiers = Qualifiers {
        is_in_heap: true,
        is_indexed_by_bytes: true,
        descriptor_stride: None,
        offset: None,
        ..member.qualifiers
    };
    let types = &mut cx.module.types;
    let is_data = !types.is_opaque(member.ty);
    let (element, storage) = match types.innermost(member.ty) {
        _ if is_data => {
            let packing = Some(Packing::Scalar);
            let kind = Block { packing, is_open_ended: true, ..Block::default() };
            let id = types.add_struct(None, span, Some(kind));
            let own = Qualifiers {
                row_major: Some(site.row_major),
                precision: qualifiers.precision,
                ..Qualifiers::default()
            };
            types.set_members(id, vec![Member { qualifiers: own, ..member.clone() }]);
            qualifiers.keywords = Keywords::NONE;
            (Type::Struct(id), site.storage)
        }
        Type::Buffer(id) if types[id].block.is_some_and(|block| block.is_storage) => {
            (Type::Struct(id), Storage::Buffer)
        }
        Type::Buffer(id) => (Type::Struct(id), Storage::Uniform),
        descriptor => (descriptor, Storage::Uniform),
    };
    let ty = types.array_of(element, Length::Unsized);
    let view = Variable::new(Some(member.name), span, ty, storage, qualifiers);
    if !is_data {
        let is_sampler = matches!(element, Type::Sampler { .. });
        let is_misplaced = is_sampler != (site.storage == Storage::SamplerHeap);
        cx.refuse(
            is_misplaced,
            span,
            "samplers lie in a `samplerheap`, and no other descriptor does",
        )?;
        check_heap(cx, &view)?;
    }
    if let Type::Image(image @ Image { class: ImageClass::Storage, .. }) = element {
        check_format(cx, image, &view.qualifiers, span)?;
    }
    Ok(cx.module.add_variable(view))
}
