//! What the words of an instruction are, by rspirv's grammar.

use rspirv::grammar::{OperandKind, OperandQuantifier};
use spirv::Op;

use super::{Instruction, string_length};
use crate::spv::assemble::{CLASSES, Class};

fn class(opcode: u32) -> Option<Class> {
    *CLASSES.get(opcode as usize)?
}

/// Takes the result and its type off the `words` that follow an opcode.
pub(super) fn split(opcode: u32, words: &[u32]) -> Result<Instruction<'_>, String> {
    let mut instruction = Instruction { op: None, ty: 0, result: 0, operands: words };
    let Some(class) = class(opcode) else { return Ok(instruction) };
    instruction.op = Some(class.opcode);
    let mut taken = 0;
    for (index, operand) in class.operands.iter().enumerate() {
        let field = match operand.kind {
            _ if !matches!(operand.quantifier, OperandQuantifier::One) => break,
            _ if index >= words.len() => {
                return Err(format!("is too short for Op{}", class.opname));
            }
            OperandKind::IdResultType => &mut instruction.ty,
            OperandKind::IdResult => &mut instruction.result,
            _ => continue,
        };
        if words[index] == 0 {
            return Err("has the id 0".to_owned());
        }
        *field = words[index];
        taken += 1;
    }
    instruction.operands = &words[taken..];
    Ok(instruction)
}

/// Visits each id that the instruction refers to, with `true`, and each word that may be one, with
/// `false`. It leaves out the parameters of enumerants, which are never variables or functions.
pub(super) fn each_id(instruction: &Instruction<'_>, visit: &mut dyn FnMut(u32, bool)) {
    let mut words = instruction.operands;
    let Some(class) = instruction.op.and_then(|op| class(op as u32)) else {
        return words.iter().for_each(|&word| visit(word, false));
    };
    if instruction.ty != 0 {
        visit(instruction.ty, true);
    }
    // An extended instruction set has a grammar of its own, which may have literals.
    let is_certain = !matches!(class.opcode, Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
    for operand in class.operands {
        let repeats = matches!(operand.quantifier, OperandQuantifier::ZeroOrMore);
        let mut length = if repeats { words.len() } else { words.len().min(1) };
        match operand.kind {
            OperandKind::IdResultType | OperandKind::IdResult => continue,
            OperandKind::IdRef
            | OperandKind::IdScope
            | OperandKind::IdMemorySemantics
            | OperandKind::PairIdRefIdRef => {
                words[..length].iter().for_each(|&id| visit(id, is_certain));
            }
            OperandKind::LiteralString => length = string_length(words).unwrap_or(words.len()),
            // The one exception: it can end with a function that decodes elements.
            OperandKind::MemoryAccess if class.opcode == Op::CooperativeMatrixLoadTensorNV => {
                return words.iter().for_each(|&word| visit(word, false));
            }
            OperandKind::Decoration
            | OperandKind::ExecutionMode
            | OperandKind::ImageOperands
            | OperandKind::LoopControl
            | OperandKind::MemoryAccess
            | OperandKind::TensorOperands => return,
            _ => {}
        }
        words = &words[length..];
    }
}
