//! Atomics and barriers.

use spirv::{MemorySemantics as Semantics, Op, Scope, StorageClass};

use super::literal;
use crate::ir::{ExprId, Image, Keyword, Module, Type};
use crate::language::{Stage, builtins};
use crate::lower::function::FunctionWriter;
use crate::lower::values::kind_of;
use crate::spv::Id;

/// What GLSL means where it names no scope: the device, or under the Vulkan memory model its queue
/// family.
fn widest_scope(ir: &Module) -> Scope {
    if ir.modes.vulkan_memory_model { Scope::QueueFamily } else { Scope::Device }
}

/// `choices` are the instructions for floats, signed integers and unsigned ones.
pub(super) fn atomic(
    writer: &mut FunctionWriter,
    choices: [Op; 3],
    ty: Type,
    arguments: &[ExprId],
) -> Id {
    let ir = writer.ir;
    let target = &ir[arguments[0]];
    let (pointer, operand, rest) = match target.ty {
        Type::Image(image) => {
            let (address, rest) = arguments.split_at(2 + usize::from(image.multisampled));
            // A store has no result to tell the type by.
            let texel = if let Type::Vector(..) = ty { ty } else { Type::Vector(image.scalar, 1) };
            (texel_pointer(writer, texel, image, address), texel, rest)
        }
        Type::Vector(..) => {
            let mut place = writer.place(arguments[0]);
            (writer.pointer(&mut place), target.ty, &arguments[1..])
        }
        _ => unreachable!("an atomic function works on a number or a texel"),
    };
    let op = choices[kind_of(operand.scalar().expect("it is a number"))];
    let (data, ordering) = rest.split_at(match op {
        Op::AtomicLoad => 0,
        Op::AtomicCompareExchange => 2,
        _ => 1,
    });
    // A scope, and then storage classes and semantics: two pairs for a comparison, else one.
    let mut ordering: Vec<u32> = ordering.iter().map(|&it| literal(ir, it)).collect();
    if ordering.is_empty() {
        ordering.push(widest_scope(ir) as u32);
        ordering.resize(1 + 2 * data.len(), 0);
    }
    let is_volatile = ir.modes.vulkan_memory_model && target.keywords.has(Keyword::Volatile);
    let volatile = if is_volatile { Semantics::VOLATILE.bits() } else { 0 };
    let mut operands = vec![pointer, writer.memory_scope(ordering[0])];
    for pair in ordering[1..].chunks(2) {
        operands.push(writer.module.uint(pair[0] | pair[1] | volatile));
    }
    // SPIR-V takes the new value before the one to compare with.
    let data: Vec<Id> = data.iter().map(|&argument| writer.value(argument)).collect();
    operands.extend(data.iter().rev());
    let mut result = Id::NONE;
    match op {
        Op::AtomicStore => writer.effect(op, &operands, &[]),
        _ => result = writer.op(op, ty, &operands),
    }
    let on_image = matches!(target.ty, Type::Image(_));
    let (_, needs) = builtins::atomic_needs(choices[0], operand, on_image);
    writer.module.need_all(needs);
    result
}

/// `arguments` are an image, a coordinate, and a sample if the image has several.
fn texel_pointer(
    writer: &mut FunctionWriter,
    texel: Type,
    image: Image,
    arguments: &[ExprId],
) -> Id {
    let resource = writer.resource(arguments[0]);
    let coordinate = writer.value(arguments[1]);
    let sample =
        if image.multisampled { writer.value(arguments[2]) } else { writer.module.uint(0) };
    let (whole, image_type) = writer.resource_pointer(resource);
    if writer.ir[resource.variable].qualifiers.is_in_heap {
        let ty = writer.module.untyped_pointer(StorageClass::Image);
        return writer.compute(
            Op::UntypedImageTexelPointerEXT,
            ty,
            &[image_type, whole, coordinate, sample],
            &[],
        );
    }
    let texel = writer.module.type_id(texel);
    let ty = writer.module.pointer_type(StorageClass::Image, texel);
    let pointer = writer.compute(Op::ImageTexelPointer, ty, &[whole, coordinate, sample], &[]);
    if resource.is_nonuniform {
        writer.mark_nonuniform(pointer);
    }
    pointer
}

/// `barrier()`. It orders shared memory, or in a control shader the outputs, which only the Vulkan
/// memory model has a word for.
pub(super) fn stage_barrier(writer: &mut FunctionWriter) -> Id {
    let execution = Some(Scope::Workgroup);
    let classes = match writer.ir.stage {
        Stage::TessellationControl if writer.ir.modes.vulkan_memory_model => {
            Semantics::OUTPUT_MEMORY
        }
        Stage::TessellationControl => {
            return barrier(writer, Some(Scope::Workgroup as u32), Scope::Invocation as u32, 0);
        }
        _ => Semantics::WORKGROUP_MEMORY,
    };
    fixed_barrier(writer, execution, Scope::Workgroup, classes.bits())
}

pub(super) fn fixed_barrier(
    writer: &mut FunctionWriter,
    execution: Option<Scope>,
    memory: Scope,
    classes: u32,
) -> Id {
    let memory = if memory == Scope::Device { widest_scope(writer.ir) } else { memory };
    let semantics = classes | Semantics::ACQUIRE_RELEASE.bits();
    barrier(writer, execution.map(|scope| scope as u32), memory as u32, semantics)
}

pub(super) fn explicit_barrier(writer: &mut FunctionWriter, arguments: &[ExprId]) -> Id {
    let numbers: Vec<u32> = arguments.iter().map(|&it| literal(writer.ir, it)).collect();
    let [ref execution @ .., memory, classes, semantics] = numbers[..] else {
        unreachable!("a barrier has a scope, storage classes and semantics");
    };
    barrier(writer, execution.first().copied(), memory, classes | semantics)
}

/// Without arguments it is for the workgroup, and has `semantics`.
pub(super) fn split_barrier(
    writer: &mut FunctionWriter,
    op: Op,
    semantics: u32,
    arguments: &[ExprId],
) -> Id {
    let numbers = Vec::from_iter(arguments.iter().map(|&it| literal(writer.ir, it)));
    let [execution, memory, semantics] = match numbers[..] {
        [execution, memory, classes, semantics] => [execution, memory, classes | semantics],
        _ => [Scope::Workgroup as u32, Scope::Workgroup as u32, semantics],
    };
    let operands =
        [writer.module.uint(execution), writer.memory_scope(memory), writer.module.uint(semantics)];
    writer.effect(op, &operands, &[]);
    Id::NONE
}

fn barrier(writer: &mut FunctionWriter, execution: Option<u32>, memory: u32, semantics: u32) -> Id {
    let op = if execution.is_some() { Op::ControlBarrier } else { Op::MemoryBarrier };
    let mut operands = Vec::from_iter(execution.map(|scope| writer.module.uint(scope)));
    operands.push(writer.memory_scope(memory));
    operands.push(writer.module.uint(semantics));
    writer.effect(op, &operands, &[]);
    Id::NONE
}
