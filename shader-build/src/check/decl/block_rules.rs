//! What a block of each storage may say, and what its members may be.

use super::qualifiers::Declared;
use super::varyings::{check_invariant, lacks_flat, with_views};
use crate::check::context::Context;
use crate::check::log::{Checked, Log};
use crate::ir::{Array, Block, Length, Member};
use crate::language::Extension::{
    ARB_separate_shader_objects, EXT_mesh_shader, EXT_scalar_block_layout, EXT_shader_io_blocks,
    EXT_shared_memory_block, NV_mesh_shader, OES_shader_io_blocks,
};
use crate::language::{
    Contents, Gate, Keyword, Keywords, Packing, Precision, Stage, Storage, StructId, Type,
};
use crate::source::diagnostic::{Report, Span};

pub(super) fn check_block_storage(cx: &mut Context, declared: &Declared, span: Span) -> Checked {
    let own = &declared.qualifiers;
    let (gate, what) = match (declared.storage, cx.dialect.stage) {
        (Storage::Private | Storage::Constant, _) => {
            return cx.fail(span, "a block needs a storage qualifier such as `uniform`");
        }
        (Storage::Input, Stage::Vertex) => {
            return cx.fail(span, "a vertex shader's inputs cannot be in a block");
        }
        (Storage::Output, Stage::Fragment) => {
            return cx.fail(span, "a fragment shader's outputs cannot be in a block");
        }
        (Storage::Input | Storage::Output, _) => {
            let extensions = &[
                EXT_shader_io_blocks,
                OES_shader_io_blocks,
                ARB_separate_shader_objects,
                EXT_mesh_shader,
                NV_mesh_shader,
            ];
            (Gate::since(150, 320).or(extensions), "an input or output block")
        }
        (Storage::Shared, _) => {
            (Gate::extension(&[EXT_shared_memory_block]).spirv(4), "a shared block")
        }
        _ => (Gate::ALWAYS, ""),
    };
    cx.require(&gate, span, |_| what.into())?;
    require_packing(cx, declared.storage, declared.packing, span)?;
    let is_bound = own.set.or(own.binding).is_some();
    let is_type = own.has(Keyword::BufferType);
    let message = "this kind of block has no `set` or `binding`";
    cx.refuse(is_bound && (is_type || !declared.storage.has_binding()), span, message)?;
    let is_contradictory =
        is_type && (declared.is_reference || own.is_in_heap || !declared.storage.has_binding());
    cx.refuse(is_contradictory, span, "a `buffer_type` can be no other kind of block")?;
    let is_stray =
        own.bank.or(own.member_offset).is_some() && declared.storage != Storage::PushConstant;
    cx.refuse(is_stray, span, "only push constants have a `bank` or a `member_offset`")?;
    let has_location = own.location.is_some() && declared.storage.row().is_laid_out;
    cx.refuse(has_location, span, "this kind of block has no `location`")?;
    let is_misplaced = declared.is_reference && (own.is_in_heap || own.descriptor_stride.is_some());
    cx.refuse(is_misplaced, span, "a buffer reference is not in a descriptor heap")?;
    cx.refuse(own.precision != Precision::None, span, "a block cannot have a precision qualifier")?;
    let is_interpolated = own.keywords.any(Keywords::of(&[
        Keyword::Smooth,
        Keyword::Flat,
        Keyword::NoPerspective,
        Keyword::Centroid,
        Keyword::Sample,
        Keyword::Invariant,
    ]));
    let message = "interpolation qualifiers and `invariant` go on a block's members";
    cx.refuse(is_interpolated, span, message)
}

pub(super) fn require_packing(
    cx: &mut Context,
    storage: Storage,
    packing: Option<Packing>,
    span: Span,
) -> Checked {
    match (storage, packing) {
        (Storage::Uniform, Some(Packing::Std430)) => {
            cx.require(&Gate::extension(&[EXT_scalar_block_layout]), span, |_| {
                "a `std430` uniform block".into()
            })
        }
        _ => Ok(()),
    }
}

/// Checks a member, and gives it the qualifiers of its block and the matrix order in force there.
/// `is_run_time` says whether it may be an array of a length that is known only at run time.
pub(super) fn inherit(
    cx: &mut Context,
    member: &mut Member,
    block: &Declared,
    row_major: Option<bool>,
    is_run_time: bool,
) -> Checked {
    let storage = block.storage;
    let span = member.span;
    if member.qualifiers.has(Keyword::PerView) || block.qualifiers.has(Keyword::PerView) {
        member.ty = with_views(cx, member.ty, storage, span)?;
    }
    let contents = cx.contents(member.ty);
    let own = &mut member.qualifiers;
    if contents.any(Contents::COOPERATIVE.or(Contents::SUB_BYTE))
        || contents.any(Contents::OPAQUE) && !storage.is_heap()
    {
        return cx.fail(span, format!("a block cannot hold {}", cx.shown(member.ty)));
    }
    if let Type::Array(id) = member.ty {
        let Array { element, length, .. } = cx.module.types[id];
        let is_inner_unsized = cx.contents(element).any(Contents::UNSIZED);
        cx.refuse(is_inner_unsized, span, "only an array's outermost size can be left out")?;
        let needs_size = (cx.dialect.version.es || storage.is_heap()) && !is_run_time;
        let lacks_size = needs_size && length == Length::Unsized;
        cx.refuse(lacks_size, span, "only the last member of a buffer block can lack a size")?;
    }
    if storage.is_varying() {
        let message = "only images and buffers have memory qualifiers";
        cx.refuse(own.keywords.any(Keywords::MEMORY), span, message)?;
    } else {
        let is_interpolated = own.keywords.any(Keywords::VARYING);
        let message = "only inputs and outputs have interpolation and auxiliary qualifiers";
        cx.refuse(is_interpolated, span, message)?;
        let message = "only members of input and output blocks have a `location`";
        cx.refuse(own.location.is_some(), span, message)?;
        own.row_major = own.row_major.or(row_major);
        own.align = own.align.or(block.qualifiers.align);
    }
    if own.has(Keyword::Invariant) {
        check_invariant(cx, storage, span)?;
    }
    cx.refuse(own.has(Keyword::NonUniform), span, "a block member cannot be `nonuniformEXT`")?;
    own.keywords = own.keywords.or(block.qualifiers.keywords);
    if storage == Storage::Input
        && cx.dialect.stage == Stage::Fragment
        && lacks_flat(contents, own.keywords)
        && !own.keywords.any(Keywords::INTERPOLATION)
    {
        // glslc asks for the qualifier only outside blocks, but Vulkan needs it everywhere.
        let message = "this member cannot be interpolated, and is taken to be `flat`";
        let note = "Vulkan interpolates neither integers nor doubles";
        cx.report(Report::warning(span, message).note(note));
        own.keywords = own.keywords.with(Keyword::Flat);
    }
    Ok(())
}

/// Only the definition's qualifiers count. Repeating them on a forward declaration is harmless.
pub(super) fn warn_of_forward_qualifiers(
    log: &mut Log,
    forward: &Declared,
    span: Span,
    definition: &Declared,
    block: Block,
) {
    fn is_lost<T: PartialEq>(said: Option<T>, kept: Option<T>) -> bool {
        said.is_some() && said != kept
    }
    let said = &forward.qualifiers;
    let kept = &definition.qualifiers;
    if is_lost(forward.packing, block.packing)
        || is_lost(forward.reference_align, block.reference_align)
        || is_lost(said.row_major, kept.row_major.or(Some(false)))
        || is_lost(said.align, kept.align)
        || said.keywords.without(kept.keywords) != Keywords::NONE
    {
        let message = "the qualifiers of a forward declaration are ignored";
        log.report(Report::warning(span, message).help("put them on the block's definition"));
    }
}

/// Every load and store is aligned to the size of its scalars at least, so a lower alignment on the
/// block promises less than the module does.
pub(super) fn warn_of_low_alignment(cx: &mut Context, block: StructId, align: u32, span: Span) {
    let largest = cx.contents(Type::Struct(block)).largest_scalar_size();
    if align < largest {
        let message = format!(
            "`buffer_reference_align` is {align}, but the block has a scalar of {largest} bytes"
        );
        let help = "every scalar must still lie at a multiple of its own size";
        cx.report(Report::warning(span, message).help(help));
    }
}
