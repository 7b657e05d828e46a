//! Removes the types, constants and private variables that nothing uses, with the names and
//! decorations of all that is gone.
//!
//! Every variable that the outside can see stays, and so does every specialization constant with an
//! id: the reflection describes them, and linking finds them by their ids.

use spirv::{Capability, Op, StorageClass};

use super::editor::{Editor, Marks, for_each_id, for_each_instruction};
use crate::language::Scalar;
use crate::spv::{Declarations, Function, Handle, Id, Operand, Section};

pub(super) fn run(editor: &mut Editor, functions: &mut [Function]) {
    editor.tags.clear();
    let mut mark = |handle: Handle, skipped: usize| {
        let instruction = &editor.spv[handle];
        editor.tags.set(instruction.result, 0);
        editor.tags.set(instruction.ty, 0);
        for_each_id(&editor.spv.operands_of(handle)[skipped..], |id| editor.tags.set(id, 0));
    };
    for function in functions {
        mark(function.definition, 0);
        function.parameters.iter().for_each(|&parameter| mark(parameter, 0));
        for_each_instruction(&function.blocks, |handle| mark(handle, 0));
    }
    // The first operand of a decoration is its target, which it does not keep.
    for (section, skipped) in [(Section::ExecutionModes, 0), (Section::Annotations, 1)] {
        editor.spv.section(section).iter().for_each(|&handle| mark(handle, skipped));
    }

    let globals = editor.spv.section(Section::Globals).iter().copied();
    let is_root = |&it: &Handle| {
        let result = editor.spv[it].result;
        !can_go(editor, it) || !result.is_none() && editor.tags.has(result)
    };
    let mut pending = Vec::from_iter(globals.filter(is_root));
    let mut used = Vec::new();
    while let Some(handle) = pending.pop() {
        editor.tags.set(editor.spv[handle].result, 0);
        used.push(editor.spv[handle].ty);
        for_each_id(editor.spv.operands_of(handle), |id| used.push(id));
        while let Some(id) = used.pop() {
            if !editor.tags.has(id) {
                editor.tags.set(id, 0);
                pending.push(editor.definition(id));
            }
        }
    }

    for section in [Section::Imports, Section::Names, Section::Annotations, Section::Globals] {
        let mut list = std::mem::take(editor.spv.section_mut(section));
        list.retain(|&handle| match (editor.spv[handle].result, editor.spv.operands_of(handle)) {
            (Id::NONE, &[Operand::Id(target), ..]) => editor.tags.has(target),
            (result, _) => editor.tags.has(result),
        });
        *editor.spv.section_mut(section) = list;
    }
    unlist(editor, |editor, id| !editor.tags.has(id));
}

fn can_go(editor: &Editor, global: Handle) -> bool {
    use Op::*;
    match editor.spv[global].op {
        TypeVoid | TypeBool | TypeInt | TypeFloat | TypeVector | TypeMatrix | TypeArray
        | TypeRuntimeArray | TypeStruct | TypePointer | TypeForwardPointer | TypeFunction
        | TypeImage | TypeSampler | TypeSampledImage | Undef => true,
        // One with a decoration may be the size of the workgroup.
        Constant
        | ConstantTrue
        | ConstantFalse
        | ConstantComposite
        | ConstantNull
        | SpecConstantOp
        | SpecConstantComposite => !editor.marks(editor.spv[global].result).any(Marks::OTHER),
        Variable => editor.spv.operands_of(global)[0].literal() == StorageClass::Private as u32,
        _ => false,
    }
}

/// Takes variables out of the entry point's interface.
pub(super) fn unlist(editor: &mut Editor, is_gone: impl Fn(&Editor, Id) -> bool) {
    let entry_point = editor.spv.section(Section::EntryPoints)[0];
    let mut operands = editor.spv.operands_of(entry_point).to_vec();
    let interface = operands.split_off(3);
    operands.extend(interface.into_iter().filter(|it| !is_gone(editor, it.id())));
    editor.spv.rewrite(entry_point, Op::EntryPoint, &[], &operands);
}

/// Drops the capability for a scalar type that is gone. Any other capability may be needed for more
/// than the instruction that first asked for it, so it stays.
pub(super) fn drop_capabilities(editor: &Editor, declarations: &mut Declarations) {
    let declares = |is_it: fn(Scalar) -> bool| {
        editor.spv.section(Section::Globals).iter().any(|&handle| {
            let instruction = &editor.spv[handle];
            matches!(instruction.op, Op::TypeInt | Op::TypeFloat)
                && editor.scalar(instruction.result).is_none_or(is_it)
        })
    };
    declarations.capabilities.retain(|capability| match capability {
        Capability::Float16 => declares(|it| it == Scalar::F16),
        Capability::Float64 => declares(|it| it == Scalar::F64),
        Capability::Int8 => declares(|it| matches!(it, Scalar::I8 | Scalar::U8)),
        Capability::Int16 => declares(|it| matches!(it, Scalar::I16 | Scalar::U16)),
        Capability::Int64 => declares(|it| matches!(it, Scalar::I64 | Scalar::U64)),
        _ => true,
    });
}
