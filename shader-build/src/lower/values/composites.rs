//! Building and comparing vectors, matrices, arrays and structs.

use spirv::Op;

use super::operators::opcode;
use super::{Typed, fill, spread};
use crate::ir::fold;
use crate::ir::{BinaryOp, ExprId, Scalar, Type};
use crate::lower::function::FunctionWriter;
use crate::spv::Id;

pub(in crate::lower) fn construct(
    writer: &mut FunctionWriter,
    ty: Type,
    arguments: &[ExprId],
) -> Id {
    let mut operands = Vec::with_capacity(4);
    let mut parts = Vec::with_capacity(4);
    let mut given = 0;
    let mut are_vectors = true;
    let mut are_columns = true;
    for &argument in arguments {
        let operand = writer.typed(argument);
        given += writer.ir.types.components(operand.ty);
        are_vectors &= matches!(operand.ty, Type::Vector(..));
        are_columns &= match (ty, operand.ty) {
            (Type::Matrix(_, _, rows), Type::Vector(_, size)) => rows == size,
            _ => false,
        };
        parts.push(operand.id);
        operands.push(operand);
    }
    match (ty, operands.as_slice()) {
        (Type::Vector(_, size), &[only]) if only.ty.is_scalar() => spread(writer, only, size),
        (Type::Long(..), &[only]) if only.ty.is_scalar() => fill(writer, only, ty),
        (Type::Long(_, id), _) => {
            let scalars = scalars(writer, &operands, writer.ir.types.long(id).default() as usize);
            writer.op(Op::CompositeConstruct, ty, &scalars)
        }
        (Type::Vector(_, size), _) => {
            // A constant vector is made of scalars alone.
            if given != size as u32 || !are_vectors || writer.is_specializing() {
                parts = scalars(writer, &operands, size as usize);
            }
            if size == 1 { parts[0] } else { writer.op(Op::CompositeConstruct, ty, &parts) }
        }
        (Type::Matrix(..), &[only @ Typed { ty: Type::Matrix(..) | Type::Vector(_, 1), .. }]) => {
            by_column(writer, ty, |writer, column, index| column_from(writer, only, column, index))
        }
        (Type::Matrix(_, columns, rows), _) if !are_columns => {
            let scalars = scalars(writer, &operands, (columns * rows) as usize);
            by_column(writer, ty, |writer, column, index| {
                let start = index as usize * rows as usize;
                writer.op(Op::CompositeConstruct, column, &scalars[start..start + rows as usize])
            })
        }
        _ => writer.op(Op::CompositeConstruct, ty, &parts),
    }
}

/// The first `count` scalars of the operands.
fn scalars(writer: &mut FunctionWriter, operands: &[Typed], count: usize) -> Vec<Id> {
    let mut scalars = Vec::with_capacity(count);
    for &operand in operands {
        flatten(writer, operand, count, &mut scalars);
    }
    scalars
}

fn flatten(writer: &mut FunctionWriter, whole: Typed, count: usize, scalars: &mut Vec<Id>) {
    if whole.ty.is_scalar() {
        return scalars.push(whole.id);
    }
    let ty = writer.ir.types.part(whole.ty, 0);
    for index in 0..writer.ir.types.part_count(whole.ty) {
        if scalars.len() < count {
            let part = Typed::new(writer.extract(ty, whole.id, index), ty);
            flatten(writer, part, count, scalars);
        }
    }
}

/// One column of a matrix that has a scalar on its diagonal, or is another matrix laid over the
/// identity.
fn column_from(writer: &mut FunctionWriter, source: Typed, column: Type, index: u32) -> Id {
    let Type::Vector(scalar, rows) = column else { unreachable!("a column is a vector") };
    let mut components = Vec::new();
    if let Type::Matrix(_, columns, given) = source.ty
        && index < columns as u32
    {
        let ty = Type::Vector(scalar, given);
        let whole = writer.extract(ty, source.id, index);
        if given == rows {
            return whole;
        } else if given > rows {
            return writer.shuffle(column, whole, whole, &[0, 1, 2][..rows as usize]);
        }
        components = scalars(writer, &[Typed::new(whole, ty)], given as usize);
    }
    for row in components.len() as u32..rows as u32 {
        components.push(match row == index {
            true if source.ty.is_scalar() => source.id,
            is_diagonal => {
                writer.module.scalar(scalar, fold::from_integer(scalar, is_diagonal.into()))
            }
        });
    }
    writer.op(Op::CompositeConstruct, column, &components)
}

/// A matrix from a function of the column type and each column's index.
pub(super) fn by_column(
    writer: &mut FunctionWriter,
    ty: Type,
    mut column: impl FnMut(&mut FunctionWriter, Type, u32) -> Id,
) -> Id {
    let part = writer.ir.types.part(ty, 0);
    let indices = 0..writer.ir.types.part_count(ty);
    let columns: Vec<Id> = indices.map(|index| column(writer, part, index)).collect();
    writer.op(Op::CompositeConstruct, ty, &columns)
}

/// `==` or `!=` on values of any type.
pub(super) fn compare(
    writer: &mut FunctionWriter,
    op: BinaryOp,
    ty: Type,
    left: Id,
    right: Id,
) -> Id {
    let is_equal = matches!(op, BinaryOp::Equal);
    if let Type::Vector(scalar, _) | Type::Long(scalar, _) = ty {
        let each = writer.op(opcode(op, scalar), ty.with_scalar(Scalar::Bool), &[left, right]);
        let fold = if is_equal { Op::All } else { Op::Any };
        return if ty.is_scalar() { each } else { writer.op(fold, Type::BOOL, &[each]) };
    }
    let join = if is_equal { Op::LogicalAnd } else { Op::LogicalOr };
    let start = writer.module.scalar(Scalar::Bool, is_equal.into());
    if writer.is_looped(ty) {
        let arrays = [writer.spill(left, ty), writer.spill(right, ty)];
        let mut verdict = writer.spill(start, Type::BOOL);
        writer.for_each_element(ty, |writer, index| {
            let [left, right] = arrays.each_ref().map(|array| {
                let mut element = writer.element(array, index);
                writer.load(&mut element)
            });
            let own = compare(writer, op, writer.ir.types.part(ty, 0), left, right);
            let so_far = writer.load(&mut verdict);
            let joined = writer.op(join, Type::BOOL, &[own, so_far]);
            writer.store(&mut verdict, joined);
        });
        return writer.load(&mut verdict);
    }
    writer.parts(ty).fold(start, |so_far, index| {
        let part = writer.ir.types.part(ty, index);
        let [left, right] = [left, right].map(|whole| writer.extract(part, whole, index));
        let own = compare(writer, op, part, left, right);
        if index == 0 { own } else { writer.op(join, Type::BOOL, &[so_far, own]) }
    })
}
