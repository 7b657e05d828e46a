//! Calls of built-in functions, by the lowerings of their rows.

mod abort;
mod arithmetic;
mod cooperative;
mod images;
mod learning;
mod synchronization;
mod textures;

use spirv::{Op, Scope};

use super::function::{FunctionWriter, Place};
use super::values::{componentwise, convert, kind_of};
use crate::ir::{BinaryOp, Expr, ExprId, Module, Scalar, Storage, Type};
use crate::language::builtins::{BuiltInFunction, Instruction, Learning, Lowering, Passing, Rule};
use crate::spv::{self, Id, Operand};
use spirv::GroupOperation;

const GLSL_SET: &str = "GLSL.std.450";

/// An `out` argument.
struct Output {
    place: Place,
    ty: Type,
}

impl Output {
    fn new(writer: &mut FunctionWriter, argument: ExprId) -> Self {
        Self { place: writer.place(argument), ty: writer.ir[argument].ty }
    }

    /// Stores a value of type `from`, which may have another component type than the argument.
    fn store(mut self, writer: &mut FunctionWriter, value: Id, from: Type) {
        let value = convert(writer, value, from, self.ty);
        writer.store(&mut self.place, value);
    }
}

/// A call whose arguments have been evaluated.
struct Call<'c> {
    result: Type,
    arguments: &'c [ExprId],
    /// The values of all but the `out` arguments.
    values: Vec<Id>,
    outputs: Vec<Output>,
}

impl Call<'_> {
    /// The type of the first argument, which most rows are generic over.
    fn first_type(&self, ir: &Module) -> Type {
        if let [first, ..] = self.arguments { ir[*first].ty } else { Type::Void }
    }

    /// Which of a row's instructions the first argument picks. Where it is no number, they are all
    /// the same.
    fn kind(&self, ir: &Module) -> usize {
        self.first_type(ir).scalar().map_or(0, kind_of)
    }
}

pub(super) fn call(
    writer: &mut FunctionWriter,
    row: &BuiltInFunction,
    expr: &Expr,
    arguments: &[ExprId],
) -> Id {
    let start = writer.module.spv.next_handle();
    let ty = expr.ty;
    // For the lowerings that need nothing of their arguments but values and places to store to.
    let evaluated = |writer: &mut FunctionWriter,
                     lower: &dyn Fn(&mut FunctionWriter, Call) -> Id| {
        let call = evaluate(writer, row, ty, arguments);
        writer.precisely(expr, |writer| lower(writer, call))
    };
    if let Some(Rule::Derivative | Rule::DerivativeIfReached) = row.rule
        && !textures::has_derivatives(writer.ir)
    {
        evaluate(writer, row, ty, arguments);
        return writer.module.null(ty);
    }
    let result = match row.lowering {
        Lowering::Direct([instruction, ..]) if row.passing(0) == Passing::Interpolant => {
            interpolate(writer, instruction, arguments)
        }
        Lowering::Direct(choices) => {
            evaluated(writer, &|writer, call| direct(writer, choices, call))
        }
        Lowering::Scoped(choices, scope, operation) => evaluated(writer, &|writer, call| {
            let op = choices[call.kind(writer.ir)];
            scoped(writer, op, scope, operation, ty, &call.values)
        }),
        Lowering::ScopedPerComponent(choices, operation) => evaluated(writer, &|writer, call| {
            let op = choices[call.kind(writer.ir)];
            arithmetic::per_component(writer, call, &|writer, ty, values| {
                scoped(writer, op, Scope::Subgroup, Some(operation), ty, values)
            })
        }),
        Lowering::QuadSwap(direction) => evaluated(writer, &|writer, call| {
            let [scope, direction] =
                [Scope::Subgroup as u32, direction].map(|it| writer.module.uint(it));
            writer.op(Op::GroupNonUniformQuadSwap, ty, &[scope, call.values[0], direction])
        }),
        Lowering::Ballot64 => evaluated(writer, &|writer, call| {
            let all = writer.op(Op::SubgroupBallotKHR, Type::Vector(Scalar::U32, 4), &call.values);
            let low = writer.shuffle(Type::Vector(Scalar::U32, 2), all, all, &[0, 1]);
            writer.op(Op::Bitcast, ty, &[low])
        }),
        Lowering::Select => evaluated(writer, &|writer, Call { values, .. }| {
            writer.op(Op::Select, ty, &[values[2], values[1], values[0]])
        }),
        Lowering::Dot => evaluated(writer, &|writer, call| {
            match call.first_type(writer.ir) {
                // SPIR-V cannot multiply these, but the product of two is exact in a `float`.
                Type::Vector(Scalar::BF16, 1) => {
                    let wide =
                        [0, 1].map(|index| convert(writer, call.values[index], ty, Type::FLOAT));
                    let product = writer.op(Op::FMul, Type::FLOAT, &wide);
                    convert(writer, product, Type::FLOAT, ty)
                }
                Type::Vector(_, 1) => writer.op(Op::FMul, ty, &call.values),
                _ => writer.op(Op::Dot, ty, &call.values),
            }
        }),
        Lowering::Pair(instruction) => {
            evaluated(writer, &|writer, call| arithmetic::pair(writer, instruction, call))
        }
        Lowering::PerComponent(op) => evaluated(writer, &|writer, call| {
            arithmetic::per_component(writer, call, &|writer, ty, values| writer.op(op, ty, values))
        }),
        Lowering::IntegerDot { packed } => {
            evaluated(writer, &|writer, call| arithmetic::integer_dot(writer, packed, call))
        }
        Lowering::MatrixCompMult => {
            let [left, right] = [0, 1].map(|index| writer.typed(arguments[index]));
            writer.precisely(expr, |writer| {
                componentwise(writer, BinaryOp::Multiply, ty, left, right)
            })
        }
        Lowering::Texture(form) => textures::texture(writer, form, ty, arguments),
        Lowering::Query(op) => images::query(writer, op, ty, arguments),
        Lowering::ImageRead { sparse: true } => {
            images::read(writer, row, Op::ImageSparseRead, ty, arguments)
        }
        Lowering::ImageRead { sparse: false } | Lowering::SubpassLoad => {
            images::read(writer, row, Op::ImageRead, ty, arguments)
        }
        Lowering::ImageWrite => images::write(writer, row, arguments),
        Lowering::FragmentFetch(op) => images::fragment_fetch(writer, op, ty, arguments),
        Lowering::Processing(op, textures, samplers) => {
            images::process(writer, op, textures, samplers, arguments)
        }
        Lowering::SplitBarrier(op, semantics) => {
            synchronization::split_barrier(writer, op, semantics, arguments)
        }
        Lowering::Hinted(op) => evaluated(writer, &|writer, Call { mut values, .. }| {
            let hint = values.len() - 3;
            values[hint..].rotate_right(1);
            writer.effect(op, &values, &[]);
            Id::NONE
        }),
        Lowering::Located(op) => evaluated(writer, &|writer, Call { mut values, .. }| {
            let last = values.len() - 1;
            if let Some(payload) = writer.ir.root(arguments[last]) {
                let location = writer.ir[payload].qualifiers.location;
                values[last] =
                    writer.module.int(location.expect("the checker has found it by that"));
            }
            writer.effect(op, &values, &[]);
            Id::NONE
        }),
        Lowering::Atomic(choices) => synchronization::atomic(writer, choices, ty, arguments),
        Lowering::Barrier => synchronization::stage_barrier(writer),
        Lowering::FixedBarrier(execution, memory, classes) => {
            synchronization::fixed_barrier(writer, execution, memory, classes)
        }
        Lowering::ExplicitBarrier(_) => synchronization::explicit_barrier(writer, arguments),
        Lowering::CooperativeLoad => cooperative::load(writer, arguments),
        Lowering::CooperativeStore => cooperative::store(writer, arguments),
        Lowering::CooperativeMulAdd => evaluated(writer, &cooperative::product),
        Lowering::Learning(
            how @ (Learning::LoadTensor
            | Learning::StoreTensor
            | Learning::LoadVector
            | Learning::StoreVector),
        ) => learning::transfer(writer, how, arguments),
        Lowering::Learning(how) => {
            evaluated(writer, &|writer, call| learning::operation(writer, how, call))
        }
        Lowering::Tensor(op) => {
            evaluated(writer, &|writer, call| learning::tensor(writer, op, call))
        }
        Lowering::Footprint(form) => {
            evaluated(writer, &|writer, call| textures::footprint(writer, form, call))
        }
        Lowering::Abort => abort::abort(writer, arguments),
        Lowering::DescriptorSize => {
            let view = writer.ir.root(arguments[0]).expect("the checker has passed a view");
            writer.module.descriptor_size(view)
        }
        Lowering::EmitMeshTasks => evaluated(writer, &emit_mesh_tasks),
    };
    for &need in row.needs {
        writer.module.need_since(start, need);
    }
    result
}

fn evaluate<'c>(
    writer: &mut FunctionWriter,
    row: &BuiltInFunction,
    result: Type,
    arguments: &'c [ExprId],
) -> Call<'c> {
    let mut values = Vec::with_capacity(arguments.len());
    let mut outputs = Vec::new();
    // These are loaded last, because another argument may end the block.
    let mut structures = Vec::new();
    for (position, &argument) in arguments.iter().enumerate() {
        match (row.passing(position), writer.ir[argument].ty) {
            (Passing::Out, _) => outputs.push(Output::new(writer, argument)),
            (Passing::Payload(_) | Passing::Memory, _) if writer.ir[argument].is_place => {
                let mut place = writer.place(argument);
                values.push(writer.pointer(&mut place));
            }
            (_, Type::Opaque(opaque)) if opaque.is_object() => {
                let resource = writer.resource(argument);
                values.push(writer.resource_pointer(resource).0);
            }
            (_, Type::Opaque(_) | Type::Image(_) | Type::StorageTensor(..)) => {
                structures.push((values.len(), writer.opaque(argument)));
                values.push(Id::NONE);
            }
            _ => values.push(writer.value(argument)),
        }
    }
    for (position, structure) in structures {
        values[position] = writer.load_opaque(structure);
    }
    Call { result, arguments, values, outputs }
}

/// The value of an argument that the row wants to be a literal.
fn literal(ir: &Module, argument: ExprId) -> u32 {
    ir.literal(argument).expect("the checker has held the argument to its mode") as u32
}

fn write(writer: &mut FunctionWriter, instruction: Instruction, ty: Id, operands: &[Id]) -> Id {
    match instruction {
        Instruction::Core(op) => writer.compute(op, ty, operands, &[]),
        Instruction::Glsl(op) => writer.extended(GLSL_SET, op as u32, ty, operands),
        Instruction::Newer(opcode) => {
            let rest = [Operand::Literal(opcode)]
                .into_iter()
                .chain(operands.iter().copied().map(Operand::Id));
            writer.compute(spv::BY_NUMBER, ty, &[], &Vec::from_iter(rest))
        }
        Instruction::Extended(set, number) => writer.extended(set, number, ty, operands),
    }
}

fn scoped(
    writer: &mut FunctionWriter,
    op: Op,
    scope: Scope,
    operation: Option<GroupOperation>,
    ty: Type,
    values: &[Id],
) -> Id {
    let ty = writer.module.type_id(ty);
    let scope = writer.module.uint(scope as u32);
    let operation = operation.map(|operation| Operand::Literal(operation as u32));
    let operands =
        Vec::from_iter(operation.into_iter().chain(values.iter().copied().map(Operand::Id)));
    writer.compute(op, ty, &[scope], &operands)
}

/// One instruction. Where the function has an `out` parameter, that gets its result.
fn direct(writer: &mut FunctionWriter, choices: [Instruction; 4], mut call: Call) -> Id {
    match (choices[call.kind(writer.ir)], call.outputs.pop(), call.result) {
        (Instruction::Core(op), Some(output), _) => {
            let ty = output.ty;
            let value = writer.op(op, ty, &call.values);
            output.store(writer, value, ty);
            Id::NONE
        }
        (Instruction::Core(op), None, Type::Void) => {
            writer.effect(op, &call.values, &[]);
            Id::NONE
        }
        (instruction, _, ty) => {
            let ty = writer.module.type_id(ty);
            write(writer, instruction, ty, &call.values)
        }
    }
}

/// The instruction takes a pointer to the input, so a swizzle applies to its result.
fn interpolate(writer: &mut FunctionWriter, instruction: Instruction, arguments: &[ExprId]) -> Id {
    let mut place = writer.place(arguments[0]);
    let mut operands = vec![writer.pointer(&mut place)];
    operands.extend(arguments.get(1).map(|&argument| writer.value(argument)));
    let ty = writer.module.type_id(place.ty);
    let whole = write(writer, instruction, ty, &operands);
    match place.swizzle {
        Some(swizzle) => {
            writer.shuffle(writer.ir[arguments[0]].ty, whole, whole, swizzle.as_slice())
        }
        None => whole,
    }
}

fn emit_mesh_tasks(writer: &mut FunctionWriter, mut call: Call) -> Id {
    let ir = writer.ir;
    let payload = ir.globals.iter().find(|&&id| ir[id].storage == Storage::TaskPayload);
    call.values.extend(payload.map(|&payload| writer.variable(payload)));
    writer.terminate_within_expression(Op::EmitMeshTasksEXT, &call.values, &[]);
    Id::NONE
}
