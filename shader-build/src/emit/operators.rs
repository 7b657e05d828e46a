//! Unary and binary operators.

use spirv::{Op, Word};

use super::Emitter;
use crate::ir::BinaryOp::*;
use crate::ir::*;

/// An evaluated operand.
#[derive(Clone, Copy)]
pub(super) struct Typed {
    pub id: Word,
    pub ty: Type,
    /// Its value, if it is a scalar constant.
    pub literal: Option<Bits>,
}

/// The position of a scalar type in a row of instructions for float, signed, unsigned and bool operands.
pub(super) fn kind_of(scalar: Scalar) -> usize {
    match scalar {
        Scalar::Bool => 3,
        _ if scalar.is_float() => 0,
        _ if scalar.is_signed() => 1,
        _ => 2,
    }
}

pub(super) fn opcode(op: BinaryOp, scalar: Scalar) -> Op {
    use Op::*;
    let row = match op {
        Add => [FAdd, IAdd, IAdd, Nop],
        Subtract => [FSub, ISub, ISub, Nop],
        Multiply => [FMul, IMul, IMul, Nop],
        Divide => [FDiv, SDiv, UDiv, Nop],
        Remainder => [Nop, SMod, UMod, Nop],
        ShiftLeft => [ShiftLeftLogical; 4],
        ShiftRight => [Nop, ShiftRightArithmetic, ShiftRightLogical, Nop],
        Less => [FOrdLessThan, SLessThan, ULessThan, Nop],
        Greater => [FOrdGreaterThan, SGreaterThan, UGreaterThan, Nop],
        LessEqual => [FOrdLessThanEqual, SLessThanEqual, ULessThanEqual, Nop],
        GreaterEqual => [FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual, Nop],
        Equal => [FOrdEqual, IEqual, IEqual, LogicalEqual],
        NotEqual => [FUnordNotEqual, INotEqual, INotEqual, LogicalNotEqual],
        BitAnd => [BitwiseAnd; 4],
        BitOr => [BitwiseOr; 4],
        BitXor => [BitwiseXor; 4],
        And => [LogicalAnd; 4],
        Or => [LogicalOr; 4],
        Xor => [LogicalNotEqual; 4],
    };
    row[kind_of(scalar)]
}

impl Emitter<'_> {
    pub(super) fn typed(&mut self, expr: ExprId) -> Typed {
        Typed { id: self.value(expr), ty: self.ir[expr].ty, literal: self.ir.literal(expr) }
    }

    /// The operand as a vector of `size`, if it is a scalar.
    pub(super) fn spread(&mut self, operand: Typed, size: u8) -> Word {
        match (operand.ty, size, operand.literal) {
            (Type::Vector(scalar, 1), 2.., Some(bits)) => self.repeated(scalar, size, bits),
            (Type::Vector(scalar, 1), 2.., None) => self.op(
                Op::CompositeConstruct,
                Type::Vector(scalar, size),
                &[operand.id; 4][..size as usize],
            ),
            _ => operand.id,
        }
    }

    pub(super) fn unary(&mut self, op: UnaryOp, ty: Type, operand: Word) -> Word {
        let op = match (op, ty) {
            (_, Type::Matrix(..)) => {
                return self.by_column(ty, |emitter, column, index| {
                    let part = emitter.extract(column, operand, index);
                    emitter.op(Op::FNegate, column, &[part])
                });
            }
            (UnaryOp::Not, _) => Op::LogicalNot,
            (UnaryOp::Complement, _) => Op::Not,
            _ if ty.scalar().is_some_and(Scalar::is_float) => Op::FNegate,
            _ => Op::SNegate,
        };
        self.op(op, ty, &[operand])
    }

    /// A binary operator and those to its left, without recursion: a sum can have any number of terms.
    pub(super) fn binary_chain(&mut self, top: ExprId) -> Word {
        let (ir, floor, mut first) = (self.ir, self.spine.len(), top);
        while let ExprKind::Binary(_, left, _) = ir[first].kind
            && (self.is_specializing || ir[first].value.is_none())
        {
            self.spine.push(first);
            first = left;
        }
        let mut left = self.typed(first);
        while self.spine.len() > floor
            && let Some(id) = self.spine.pop()
            && let ExprKind::Binary(op, _, right) = ir[id].kind
        {
            let (expr, before) = (&ir[id], self.bound);
            let result = match op {
                And | Or if !self.is_trivial(right, 3) => self.short_circuit(op, left.id, right),
                _ => {
                    let right = self.typed(right);
                    self.precisely(expr, |emitter| emitter.binary(op, expr.ty, left, right))
                }
            };
            if self.spine.len() > floor {
                self.complete(id, result, before);
            }
            left = Typed { id: result, ty: expr.ty, literal: None };
        }
        left.id
    }

    pub(super) fn binary(&mut self, op: BinaryOp, ty: Type, left: Typed, right: Typed) -> Word {
        use Type::{Cooperative, Matrix, Reference, Vector};
        let (a, b) = (left.id, right.id);
        match (op, left.ty, right.ty) {
            (Equal | NotEqual, ..) => self.compare(op, left.ty, a, b),
            (Multiply, Vector(scalar, 2..), Vector(_, 1)) if scalar.is_float() => {
                self.op(Op::VectorTimesScalar, ty, &[a, b])
            }
            (Multiply, Vector(scalar, 1), Vector(_, 2..)) if scalar.is_float() => {
                self.op(Op::VectorTimesScalar, ty, &[b, a])
            }
            (_, Vector(scalar, m), Vector(_, n)) => {
                let operands =
                    if m == n { [a, b] } else { [self.spread(left, n), self.spread(right, m)] };
                self.op(opcode(op, scalar), ty, &operands)
            }
            (Multiply, Matrix(..) | Cooperative(..), Vector(_, 1)) => {
                self.op(Op::MatrixTimesScalar, ty, &[a, b])
            }
            (Multiply, Vector(_, 1), Matrix(..) | Cooperative(..)) => {
                self.op(Op::MatrixTimesScalar, ty, &[b, a])
            }
            (Multiply, Matrix(..), Vector(..)) => self.op(Op::MatrixTimesVector, ty, &[a, b]),
            (Multiply, Vector(..), Matrix(..)) => self.op(Op::VectorTimesMatrix, ty, &[a, b]),
            (Multiply, Matrix(..), Matrix(..)) => self.op(Op::MatrixTimesMatrix, ty, &[a, b]),
            (_, Cooperative(scalar, _), _) => self.op(opcode(op, scalar), ty, &[a, b]),
            (_, Reference(_), _) => {
                let address = self.convert(a, ty, Type::UINT64);
                let moved = self.op(opcode(op, Scalar::U64), Type::UINT64, &[address, b]);
                self.convert(moved, Type::UINT64, ty)
            }
            _ => self.componentwise(op, ty, left, right),
        }
    }

    /// An operator on each component of a matrix. Either operand may be a scalar.
    pub(super) fn componentwise(
        &mut self,
        op: BinaryOp,
        ty: Type,
        left: Typed,
        right: Typed,
    ) -> Word {
        let rows = self.ir.types.part_count(self.ir.types.part(ty, 0)) as u8;
        let operands =
            [left, right].map(|operand| (self.spread(operand, rows), operand.ty.is_scalar()));
        self.by_column(ty, |emitter, column, index| {
            let parts =
                operands.map(
                    |(id, is_spread)| {
                        if is_spread { id } else { emitter.extract(column, id, index) }
                    },
                );
            emitter.op(opcode(op, Scalar::F32), column, &parts)
        })
    }
}
