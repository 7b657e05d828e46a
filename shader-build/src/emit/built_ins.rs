//! Calls of built-in functions, by their rows' lowerings.

use rspirv::dr::Operand;
use spirv::{Capability, CooperativeMatrixOperands, GlslStd450Op, Op, PackedVectorFormat, Word};

use super::Emitter;
use super::instructions::ids;
use super::opaque::Opaque;
use super::operators::kind_of;
use super::places::Place;
use crate::ir::*;
use crate::language::builtins::{BuiltInFunction, Instruction, Lowering, Mode};

/// The one instruction of `NonSemantic.DebugPrintf`.
const DEBUG_PRINTF: u32 = 1;

/// A call's evaluated arguments.
struct Arguments {
    /// All but the `out` ones.
    ids: Vec<Word>,
    /// The `out` ones with their types.
    outputs: Vec<(Place, Type)>,
}

impl Emitter<'_> {
    pub(super) fn built_in(
        &mut self,
        row: &BuiltInFunction,
        call: &Expr,
        arguments: &[ExprId],
    ) -> Word {
        if self.for_wgpu {
            self.span = call.span;
            self.check_wgpu_call(row, arguments);
        }
        for &capability in row.capabilities {
            self.need(capability);
        }
        let ty = call.ty;
        match row.lowering {
            Lowering::Texture(form) => self.texture(form, ty, arguments),
            Lowering::Query(op) => self.query(op, ty, arguments),
            Lowering::ImageRead { .. } | Lowering::ImageWrite | Lowering::SubpassLoad => {
                self.image_access(row.lowering, ty, arguments)
            }
            Lowering::Atomic(ops) => self.atomic(ops, ty, arguments),
            Lowering::Barrier | Lowering::FixedBarrier(..) | Lowering::ExplicitBarrier(_) => {
                self.barrier(row.lowering, arguments)
            }
            Lowering::CooperativeLoad | Lowering::CooperativeStore => {
                self.cooperative_transfer(row, arguments)
            }
            Lowering::Direct([Instruction::Glsl(op), ..]) if row.mode(0) == Mode::Interpolant => {
                self.interpolate(op, arguments)
            }
            Lowering::MatrixCompMult => {
                let (left, right) = (self.typed(arguments[0]), self.typed(arguments[1]));
                self.precisely(call, |emitter| {
                    emitter.componentwise(BinaryOp::Multiply, ty, left, right)
                })
            }
            _ => {
                let evaluated = self.arguments(row, arguments);
                self.precisely(call, |emitter| {
                    emitter.lower(row.lowering, ty, arguments, evaluated)
                })
            }
        }
    }

    fn arguments(&mut self, row: &BuiltInFunction, arguments: &[ExprId]) -> Arguments {
        let (mut ids, mut outputs, mut opaque) =
            (Vec::with_capacity(arguments.len()), Vec::new(), Vec::new());
        for (position, &argument) in arguments.iter().enumerate() {
            match (row.mode(position), self.ir[argument].ty) {
                (Mode::Out, ty) => outputs.push((self.place(argument), ty)),
                (Mode::Payload, _) => {
                    let mut place = self.place(argument);
                    ids.push(self.pointer(&mut place));
                }
                (_, Type::RayQuery) => {
                    let resource = self.resource(argument);
                    ids.push(self.resource_pointer(resource).0);
                }
                (_, Type::AccelerationStructure) => {
                    opaque.push((ids.len(), self.opaque(argument)));
                    ids.push(0);
                }
                _ => ids.push(self.value(argument)),
            }
        }
        opaque.into_iter().for_each(|(position, opaque): (usize, Opaque)| {
            ids[position] = self.load_opaque(opaque).id
        });
        Arguments { ids, outputs }
    }

    fn instruction(
        &mut self,
        instruction: Instruction,
        result_type: Word,
        operands: &[Word],
    ) -> Word {
        match instruction {
            Instruction::Core(op) => self.compute(op, result_type, ids(operands)),
            Instruction::Glsl(op) => self.glsl(op, result_type, operands),
        }
    }

    fn lower(
        &mut self,
        lowering: Lowering,
        ty: Type,
        arguments: &[ExprId],
        evaluated: Arguments,
    ) -> Word {
        let Arguments { ids: values, mut outputs } = evaluated;
        let first = arguments.first().map_or(Type::Void, |&argument| self.ir[argument].ty);
        let kind = kind_of(first.scalar().unwrap_or(Scalar::F32));
        match lowering {
            Lowering::Direct([Instruction::Core(Op::OuterProduct), ..]) if self.for_wgpu => {
                self.outer_product(ty, &values)
            }
            Lowering::Direct(instructions) => match (instructions[kind], outputs.pop()) {
                (Instruction::Core(op), Some((mut place, ty))) => {
                    let value = self.op(op, ty, &values);
                    self.store(&mut place, value);
                    0
                }
                (Instruction::Core(op), None) if matches!(ty, Type::Void) => {
                    self.effect(op, ids(&values));
                    0
                }
                (instruction, _) => {
                    let ty = self.type_id(ty);
                    self.instruction(instruction, ty, &values)
                }
            },
            Lowering::Scoped(ops, scope, operation) => {
                let (ty, mut operands) =
                    (self.type_id(ty), vec![Operand::IdScope(self.uint(scope as u32))]);
                operands.extend(operation.map(Operand::GroupOperation));
                operands.append(&mut ids(&values));
                self.compute(ops[kind], ty, operands)
            }
            Lowering::QuadSwap(direction) => {
                let operands =
                    [self.uint(spirv::Scope::Subgroup as u32), values[0], self.uint(direction)];
                self.op(Op::GroupNonUniformQuadSwap, ty, &operands)
            }
            Lowering::Pair(Instruction::Core(op @ (Op::IAddCarry | Op::ISubBorrow)))
                if self.for_wgpu =>
            {
                self.carry(op, ty, &values, outputs)
            }
            Lowering::Pair(instruction) => self.pair(instruction, first, &values, outputs),
            Lowering::PerComponent(op) => self.per_component(op, ty, values),
            Lowering::Select => self.op(Op::Select, ty, &[values[2], values[1], values[0]]),
            Lowering::Dot => {
                self.op(if first.is_scalar() { Op::FMul } else { Op::Dot }, ty, &values)
            }
            Lowering::IntegerDot { packed } => self.integer_dot(packed, ty, arguments, values),
            Lowering::Ballot64 => {
                let ballot = self.op(Op::SubgroupBallotKHR, Type::Vector(Scalar::U32, 4), &values);
                let low = self.shuffle(Type::Vector(Scalar::U32, 2), ballot, ballot, &[0, 1]);
                self.op(Op::Bitcast, ty, &[low])
            }
            Lowering::EmitMeshTasks => self.emit_mesh_tasks(values),
            Lowering::CooperativeMulAdd => self.cooperative_product(ty, arguments, &values),
            _ => {
                self.need_extension("SPV_KHR_non_semantic_info", 6);
                let void = self.type_id(Type::Void);
                self.extended("NonSemantic.DebugPrintf", DEBUG_PRINTF, void, &values)
            }
        }
    }

    fn pair(
        &mut self,
        instruction: Instruction,
        generic: Type,
        values: &[Word],
        outputs: Vec<(Place, Type)>,
    ) -> Word {
        let is_exponent = matches!(instruction, Instruction::Glsl(GlslStd450Op::FrexpStruct));
        let members =
            [generic, if is_exponent { generic.with_scalar(Scalar::I32) } else { generic }];
        let member_ids = members.map(|member| self.type_id(member));
        let ty = self.compound(Op::TypeStruct, &member_ids);
        let pair = self.instruction(instruction, ty, values);
        for ((mut place, ty), index) in outputs.into_iter().zip([1, 0]) {
            let member = self.extract(members[index], pair, index as u32);
            let member = self.convert(member, members[index], ty);
            self.store(&mut place, member);
        }
        self.extract(generic, pair, 0)
    }

    fn per_component(&mut self, op: Op, ty: Type, mut values: Vec<Word>) -> Word {
        let (vector, component, size) =
            (values[0], self.ir.types.part(ty, 0), self.ir.types.part_count(ty));
        if ty.is_scalar() {
            return self.op(op, ty, &values);
        }
        let apply = |index| {
            values[0] = self.extract(component, vector, index);
            self.op(op, component, &values)
        };
        let components: Vec<Word> = (0..size).map(apply).collect();
        self.op(Op::CompositeConstruct, ty, &components)
    }

    fn integer_dot(
        &mut self,
        is_packed: bool,
        ty: Type,
        arguments: &[ExprId],
        mut values: Vec<Word>,
    ) -> Word {
        let [a, b] = [0, 1].map(|index| self.ir[arguments[index]].ty);
        self.need(Capability::DotProduct);
        self.need(match a {
            _ if is_packed => Capability::DotProductInput4x8BitPacked,
            Type::Vector(Scalar::I8 | Scalar::U8, 4) => Capability::DotProductInput4x8Bit,
            _ => Capability::DotProductInputAll,
        });
        let ops = match [a, b].map(|ty| ty.scalar().is_some_and(Scalar::is_signed)) {
            [true, true] => [Op::SDot, Op::SDotAccSat],
            [false, false] => [Op::UDot, Op::UDotAccSat],
            [is_first_signed, _] => {
                values.swap(0, usize::from(!is_first_signed));
                [Op::SUDot, Op::SUDotAccSat]
            }
        };
        let (ty, mut operands) = (self.type_id(ty), ids(&values));
        operands.extend(
            is_packed.then_some(Operand::PackedVectorFormat(
                PackedVectorFormat::PackedVectorFormat4x8Bit,
            )),
        );
        self.compute(ops[values.len() - 2], ty, operands)
    }

    fn interpolate(&mut self, op: GlslStd450Op, arguments: &[ExprId]) -> Word {
        let mut place = self.place(arguments[0]);
        let mut operands = vec![self.pointer(&mut place)];
        operands.extend(arguments.get(1).map(|&argument| self.value(argument)));
        let ty = self.type_id(place.ty);
        let whole = self.glsl(op, ty, &operands);
        place.swizzle.map_or(whole, |swizzle| {
            self.shuffle(self.ir[arguments[0]].ty, whole, whole, swizzle.as_slice())
        })
    }

    /// It ends its block, but is an expression, so whatever follows goes into an unreachable one.
    fn emit_mesh_tasks(&mut self, mut values: Vec<Word>) -> Word {
        let payload =
            self.ir.globals.iter().find(|&&id| self.ir[id].storage == Storage::TaskPayload);
        values.extend(payload.map(|&payload| self.variable(payload)));
        self.terminate(Op::EmitMeshTasksEXT, ids(&values));
        let rest = self.fresh_id();
        self.begin_block(rest);
        0
    }

    fn cooperative_transfer(&mut self, row: &BuiltInFunction, arguments: &[ExprId]) -> Word {
        let target = (row.mode(0) == Mode::Out).then(|| self.place(arguments[0]));
        let stored = target.is_none().then(|| self.value(arguments[0]));
        let mut memory = self.place(arguments[1]);
        self.index(&mut memory, arguments[2]);
        let (stride, layout) = (self.value(arguments[3]), self.value(arguments[4]));
        let mut operands =
            ids(&[&[self.pointer(&mut memory)], stored.as_slice(), &[layout, stride]].concat());
        self.memory_operands(&memory, stored.is_some(), &mut operands);
        match target {
            Some(mut target) => {
                let ty = self.type_id(target.ty);
                let matrix = self.compute(Op::CooperativeMatrixLoadKHR, ty, operands);
                self.store(&mut target, matrix);
            }
            None => self.effect(Op::CooperativeMatrixStoreKHR, operands),
        }
        0
    }

    fn cooperative_product(&mut self, ty: Type, arguments: &[ExprId], values: &[Word]) -> Word {
        let mut flags =
            arguments.get(3).and_then(|&flags| self.ir.literal(flags)).unwrap_or(0) as u32;
        // The bits for A, B, C and the result, which has C's type.
        for (bit, index) in [0, 1, 2, 2].into_iter().enumerate() {
            flags |=
                u32::from(self.ir[arguments[index]].ty.scalar().is_some_and(Scalar::is_signed))
                    << bit;
        }
        let (ty, mut operands) = (self.type_id(ty), ids(&values[..3]));
        operands.extend((flags != 0).then_some(Operand::CooperativeMatrixOperands(
            CooperativeMatrixOperands::from_bits_retain(flags),
        )));
        self.compute(Op::CooperativeMatrixMulAddKHR, ty, operands)
    }
}
