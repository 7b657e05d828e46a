//! Building and comparing vectors, matrices, arrays and structs.

use spirv::{Op, Word};

use super::Emitter;
use super::operators::{Typed, opcode};
use crate::ir::fold;
use crate::ir::*;

impl Emitter<'_> {
    pub(super) fn construct(&mut self, ty: Type, arguments: &[ExprId]) -> Word {
        let (types, mut operands, mut parts, mut given) =
            (&self.ir.types, Vec::with_capacity(4), Vec::with_capacity(4), 0);
        let mut are_columns = true;
        for &argument in arguments {
            let operand = self.typed(argument);
            given += types.components(operand.ty);
            are_columns &= matches!((ty, operand.ty), (Type::Matrix(_, _, rows), Type::Vector(_, size)) if rows == size);
            parts.push(operand.id);
            operands.push(operand);
        }
        match (ty, operands.as_slice()) {
            (Type::Vector(_, size), &[only]) if given == 1 => self.spread(only, size),
            (Type::Vector(_, size), _) => {
                let is_direct = given == size as u32
                    && !self.is_specializing
                    && operands.iter().all(|it| matches!(it.ty, Type::Vector(..)));
                if !is_direct {
                    parts = self.scalars(&operands, size as usize);
                }
                if size == 1 { parts[0] } else { self.op(Op::CompositeConstruct, ty, &parts) }
            }
            (
                Type::Matrix(..),
                &[only @ Typed { ty: Type::Matrix(..) | Type::Vector(_, 1), .. }],
            ) => self.matrix_from(ty, only),
            (Type::Matrix(_, columns, rows), _) if !are_columns => {
                let scalars = self.scalars(&operands, (columns * rows) as usize);
                self.by_column(ty, |emitter, column, index| {
                    emitter.op(
                        Op::CompositeConstruct,
                        column,
                        &scalars[index as usize * rows as usize..][..rows as usize],
                    )
                })
            }
            _ => self.op(Op::CompositeConstruct, ty, &parts),
        }
    }

    /// The first `count` scalars of the operands.
    fn scalars(&mut self, operands: &[Typed], count: usize) -> Vec<Word> {
        let mut scalars = Vec::with_capacity(count);
        for operand in operands {
            self.flatten(operand.ty, operand.id, count, &mut scalars);
        }
        scalars
    }

    fn flatten(&mut self, ty: Type, id: Word, count: usize, scalars: &mut Vec<Word>) {
        if ty.is_scalar() {
            return scalars.push(id);
        }
        let part = self.ir.types.part(ty, 0);
        for index in 0..self.ir.types.part_count(ty) {
            if scalars.len() < count {
                let extracted = self.extract(part, id, index);
                self.flatten(part, extracted, count, scalars);
            }
        }
    }

    /// A scalar on the diagonal, or another matrix laid over the identity.
    fn matrix_from(&mut self, ty: Type, source: Typed) -> Word {
        let Type::Matrix(scalar, _, rows) = ty else { return source.id };
        self.by_column(ty, |emitter, column, index| {
            let (mut components, diagonal) = match source.ty {
                Type::Matrix(_, columns, given) if index < columns as u32 => {
                    let whole = emitter.extract(Type::Vector(scalar, given), source.id, index);
                    match given.cmp(&rows) {
                        std::cmp::Ordering::Equal => return whole,
                        std::cmp::Ordering::Greater => {
                            return emitter.shuffle(
                                column,
                                whole,
                                whole,
                                &[0, 1, 2][..rows as usize],
                            );
                        }
                        std::cmp::Ordering::Less => {}
                    }
                    (
                        emitter.scalars(
                            &[Typed { id: whole, ty: Type::Vector(scalar, given), literal: None }],
                            given as usize,
                        ),
                        None,
                    )
                }
                Type::Matrix(..) => (Vec::new(), None),
                _ => (Vec::new(), Some(source.id)),
            };
            for row in components.len() as u32..rows as u32 {
                let identity = fold::from_integer(scalar, (row == index).into());
                components.push(
                    diagonal
                        .filter(|_| row == index)
                        .unwrap_or_else(|| emitter.scalar(scalar, identity)),
                );
            }
            emitter.op(Op::CompositeConstruct, column, &components)
        })
    }

    /// A matrix from a function of the column type and each column's index.
    pub(super) fn by_column(
        &mut self,
        ty: Type,
        mut column: impl FnMut(&mut Self, Type, u32) -> Word,
    ) -> Word {
        let part = self.ir.types.part(ty, 0);
        let columns: Vec<Word> =
            (0..self.ir.types.part_count(ty)).map(|index| column(self, part, index)).collect();
        self.op(Op::CompositeConstruct, ty, &columns)
    }

    /// `==` or `!=` on values of any type.
    pub(super) fn compare(&mut self, op: BinaryOp, ty: Type, left: Word, right: Word) -> Word {
        let is_equal = matches!(op, BinaryOp::Equal);
        if let Type::Vector(scalar, size) = ty {
            let each =
                self.op(opcode(op, scalar), Type::Vector(Scalar::Bool, size), &[left, right]);
            return if size == 1 {
                each
            } else {
                self.op(if is_equal { Op::All } else { Op::Any }, Type::BOOL, &[each])
            };
        }
        let (join, start) = (
            if is_equal { Op::LogicalAnd } else { Op::LogicalOr },
            self.scalar(Scalar::Bool, is_equal.into()),
        );
        if self.is_looped(ty) {
            let (arrays, mut verdict) =
                ([self.spill(left, ty), self.spill(right, ty)], self.spill(start, Type::BOOL));
            self.for_each_element(ty, |emitter, index| {
                let [left, right] = arrays.each_ref().map(|array| {
                    let mut element = emitter.element(array, index);
                    emitter.load(&mut element)
                });
                let operands = [
                    emitter.compare(op, emitter.ir.types.part(ty, 0), left, right),
                    emitter.load(&mut verdict),
                ];
                let joined = emitter.op(join, Type::BOOL, &operands);
                emitter.store(&mut verdict, joined);
            });
            return self.load(&mut verdict);
        }
        self.parts(ty).fold(start, |verdict, index| {
            let part = self.ir.types.part(ty, index);
            let (left, right) = (self.extract(part, left, index), self.extract(part, right, index));
            let own = self.compare(op, part, left, right);
            if index == 0 { own } else { self.op(join, Type::BOOL, &[verdict, own]) }
        })
    }
}
