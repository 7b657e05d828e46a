//! Loads an input vector whole where the code loads one component. The loads then merge, and the
//! components can be traced to one value.

use spirv::{Op, StorageClass};

use crate::optimize::editor::{Editor, Marks, Memory};
use crate::spv::{Function, Handle, Id, Operand};

pub(in crate::optimize) fn run(editor: &mut Editor, function: &mut Function) -> bool {
    let mut has_changed = false;
    for block in &mut function.blocks {
        let mut code = Vec::with_capacity(block.code.len());
        for &handle in &block.code {
            if let Op::Load = editor.spv[handle].op
                && let Some((variable, index)) = input_component(editor, handle)
            {
                let (load, whole) =
                    editor.compute(Op::Load, editor.pointee(variable), &[variable], &[]);
                editor.copy_precision(variable, whole);
                editor.spv.rewrite(handle, Op::CompositeExtract, &[whole], &[index]);
                code.push(load);
                has_changed = true;
            }
            code.push(handle);
        }
        block.code = code;
    }
    has_changed
}

fn input_component(editor: &Editor, load: Handle) -> Option<(Id, Operand)> {
    let pointer = editor.spv.id_at(load, 0);
    let (Op::AccessChain, &[Operand::Id(base), Operand::Id(index)]) =
        (editor.op_of(pointer), editor.operands_of(pointer))
    else {
        return None;
    };
    let (StorageClass::Input, ty) = editor.pointer_parts(editor.type_of(base))? else {
        return None;
    };
    let (scalar, size) = editor.shape(ty)?;
    let index = editor.index(index).filter(|&index| (index as usize) < size)?;
    // Taking a component of a narrow vector needs a capability that loading it does not.
    let is_plain = scalar.width() >= 32
        && editor.memory_of(load) == Memory::Constant
        && !editor.marks(editor.spv[load].result).any(Marks::PINNED);
    is_plain.then_some((base, Operand::Literal(index)))
}
