//! `inverse`, which naga has for Vulkan only, and `outerProduct`, to which it gives the transposed
//! type unless that is square.

use crate::ir::BinaryOp::{Add, Divide, Multiply, Subtract};
use crate::ir::{ExprId, Scalar, Type};
use crate::legalize::builder::{Builder, Call, scalar_of};

pub(super) fn outer_product(builder: &mut Builder<'_>, call: &Call) -> ExprId {
    let [column, row] = builder.hold_arguments(call);
    let count = builder.module.types.part_count(call.result);
    let columns = Vec::from_iter((0..count).map(|index| {
        let factor = builder.part(row, index);
        builder.op(column, Multiply, factor)
    }));
    builder.construct(call.result, &columns)
}

/// The adjugate over the determinant. Each size works out the adjugate's rows.
pub(super) fn inverse(builder: &mut Builder<'_>, call: &Call) -> ExprId {
    // Products of halves would overflow long before the result does.
    let matrix = builder.cast(
        call.arguments[0],
        match scalar_of(call.result) {
            Scalar::F16 => Scalar::F32,
            other => other,
        },
    );
    let matrix = builder.hold(matrix);
    let size = builder.module.types.part_count(call.result);
    let columns = Vec::from_iter((0..size).map(|index| builder.part(matrix, index)));
    let rows = match columns[..] {
        [a, b] => vec![perpendicular(builder, b, 1), perpendicular(builder, a, 0)],
        [a, b, c] => Vec::from([[b, c], [c, a], [a, b]].map(|pair| builder.apply("cross", &pair))),
        _ => adjugate_of_four(builder, &columns),
    };
    let rows = Vec::from_iter(rows.into_iter().map(|row| builder.hold(row)));
    let determinant = dot(builder, rows[0], columns[0]);
    let determinant = builder.hold(determinant);
    let rows = Vec::from_iter(rows.into_iter().map(|row| builder.op(row, Divide, determinant)));
    let transposed = builder.construct(builder.ty(matrix), &rows);
    let inverse = builder.apply("transpose", &[transposed]);
    builder.convert(inverse, call.result)
}

fn dot(builder: &mut Builder<'_>, a: ExprId, b: ExprId) -> ExprId {
    builder.call("dot", &[a, b], Type::Vector(scalar_of(builder.ty(a)), 1))
}

/// A vector of two with its components swapped, and the one at `negated` negated.
fn perpendicular(builder: &mut Builder<'_>, vector: ExprId, negated: usize) -> ExprId {
    let mut parts = [1, 0].map(|index| builder.part(vector, index));
    parts[negated] = builder.negate(parts[negated]);
    builder.construct(builder.ty(vector), &parts)
}

/// The 2 by 2 minors of two columns, as two vectors of three.
#[derive(Clone, Copy)]
struct Minors {
    /// Those of the first three rows: the cross product.
    upper: ExprId,
    /// Those that take in the last row.
    lower: ExprId,
}

/// Row `i` of the adjugate is perpendicular to every column but column `i`. Each is made from one
/// column and the minors of the opposite pair.
fn adjugate_of_four(builder: &mut Builder<'_>, columns: &[ExprId]) -> Vec<ExprId> {
    let tops = Vec::from_iter(columns.iter().map(|&it| builder.swizzle(it, &[0, 1, 2])));
    let ends = Vec::from_iter(columns.iter().map(|&it| builder.part(it, 3)));
    let [first, second] = [0, 2].map(|at| {
        let upper = builder.apply("cross", &[tops[at], tops[at + 1]]);
        let forward = builder.op(tops[at], Multiply, ends[at + 1]);
        let backward = builder.op(tops[at + 1], Multiply, ends[at]);
        let lower = builder.op(forward, Subtract, backward);
        Minors { upper: builder.hold(upper), lower: builder.hold(lower) }
    });
    let mut rows = Vec::new();
    for (index, minors) in [second, second, first, first].into_iter().enumerate() {
        let partner = index ^ 1;
        let turned = builder.apply("cross", &[tops[partner], minors.lower]);
        let scaled = builder.op(minors.upper, Multiply, ends[partner]);
        let top = builder.op(turned, Add, scaled);
        let end = dot(builder, tops[partner], minors.upper);
        let end = builder.negate(end);
        let row = builder.construct(builder.ty(columns[0]), &[top, end]);
        rows.push(if index % 2 == 0 { row } else { builder.negate(row) });
    }
    rows
}
