//! Subgroup operations that WGSL lacks, from its reductions and its scans of sums.
//!
//! An exclusive sum of ones ranks the active invocations. A scan with any other operator is then a
//! loop over the ranks: each round reduces the values of the invocations up to one rank, with the
//! identity for the others, and the invocation of that rank keeps the result.

use spirv::{GroupOperation, Op};

use super::ballots;
use crate::ir::BinaryOp::{Add, Equal, Less, LessEqual};
use crate::ir::{
    Bits, Direction, Expr, ExprId, ExprKind, Function, Loop, Module, Qualifiers, Scalar, Statement,
    Storage, Type, Variable, fold,
};
use crate::language::builtins::{BuiltInFunction, Lowering};
use crate::legalize::builder::{Builder, Call, rewrite_calls, scalar_of};

pub(super) fn expand(module: &mut Module) {
    rewrite_calls(module, |builder, call| {
        let Lowering::Scoped([_, op, ..], _, operation) = call.row.lowering else { return None };
        match op {
            Op::GroupNonUniformElect => {
                let rank = rank(builder);
                let zero = builder.bits(Type::UINT, 0);
                return Some(builder.compare(rank, Equal, zero));
            }
            Op::GroupNonUniformAllEqual => return Some(all_equal(builder, call.arguments[0])),
            Op::GroupNonUniformInverseBallot | Op::GroupNonUniformBallotBitExtract => {
                return Some(ballots::bit(builder, call));
            }
            Op::GroupNonUniformBallotBitCount => {
                return Some(ballots::count(builder, call, operation?));
            }
            Op::GroupNonUniformAll | Op::GroupNonUniformAny | Op::GroupNonUniformBallot => {
                return None;
            }
            _ => {}
        }
        let mut arguments = call.arguments.clone();
        let is_bool =
            arguments.first().is_some_and(|&it| builder.ty(it).scalar() == Some(Scalar::Bool));
        let reduction = reduction_for(op).filter(|_| {
            matches!(operation, Some(GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan))
        });
        if !is_bool && reduction.is_none() {
            return None;
        }
        // WGSL's subgroup operations take numbers only.
        if is_bool {
            arguments[0] = builder.cast(arguments[0], Scalar::U32);
        }
        let result = match reduction {
            Some(name) => scan(builder, call, name, arguments[0]),
            None => builder.call_row(call.row, &arguments, builder.ty(arguments[0])),
        };
        Some(builder.convert(result, call.result))
    });
}

/// The reduction to build a scan from, unless WGSL has the scan.
fn reduction_for(signed: Op) -> Option<&'static str> {
    match signed {
        Op::GroupNonUniformSMin => Some("subgroupMin"),
        Op::GroupNonUniformSMax => Some("subgroupMax"),
        Op::GroupNonUniformBitwiseAnd => Some("subgroupAnd"),
        Op::GroupNonUniformBitwiseOr => Some("subgroupOr"),
        Op::GroupNonUniformBitwiseXor => Some("subgroupXor"),
        _ => None,
    }
}

/// How many active invocations come before this one.
fn rank(builder: &mut Builder<'_>) -> ExprId {
    let one = builder.bits(Type::UINT, 1);
    builder.apply("subgroupExclusiveAdd", &[one])
}

fn all_equal(builder: &mut Builder<'_>, mut value: ExprId) -> ExprId {
    if scalar_of(builder.ty(value)) == Scalar::Bool {
        value = builder.cast(value, Scalar::U32);
    }
    let value = builder.hold(value);
    let first = builder.apply("subgroupBroadcastFirst", &[value]);
    let is_same = builder.node(ExprKind::Binary(Equal, value, first), Type::BOOL);
    builder.apply("subgroupAll", &[is_same])
}

/// The value that changes no reduction. For floats that is an infinity, which is no constant here.
fn identity(builder: &mut Builder<'_>, reduction: &str, ty: Type) -> ExprId {
    let scalar = scalar_of(ty);
    let is_least = reduction == "subgroupMax";
    if scalar.is_float() {
        let infinity = if is_least { f32::NEG_INFINITY } else { f32::INFINITY };
        let bits = builder.bits(ty.with_scalar(Scalar::U32), infinity.to_bits().into());
        let bits = builder.hold(bits);
        let float = builder.call("uintBitsToFloat", &[bits], ty.with_scalar(Scalar::F32));
        return builder.convert(float, ty);
    }
    let sign = if scalar.is_signed() { 1 << (scalar.width() - 1) } else { 0 };
    let bits: Bits = fold::from_integer(
        scalar,
        match reduction {
            "subgroupMax" => sign,
            "subgroupMin" => sign - 1,
            "subgroupAnd" => -1,
            _ => 0,
        },
    );
    builder.bits(ty, bits)
}

/// A call of a new function that scans its argument.
fn scan(builder: &mut Builder<'_>, call: &Call, reduction: &str, argument: ExprId) -> ExprId {
    let ty = builder.ty(argument);
    let span = builder.span;
    let storage = Storage::Parameter(Direction::In);
    let parameter = Variable::new(None, span, ty, storage, Qualifiers::default());
    let parameter = builder.module.add_variable(parameter);
    let value = builder.module.add_expr(Expr::place(ExprKind::Variable(parameter), ty, span));
    let body = scan_body(&mut Builder::new(builder.module, span), call.row, reduction, value);
    let name = builder.module.names.intern(call.row.name);
    let function =
        builder.module.add_function(Function::new(name, span, ty, vec![parameter], body));
    let kind = ExprKind::Call(function, builder.module.add_list(&[argument]));
    builder.node(kind, ty)
}

fn scan_body(
    builder: &mut Builder<'_>,
    row: &BuiltInFunction,
    reduction: &str,
    value: ExprId,
) -> Vec<Statement> {
    let ty = builder.ty(value);
    let is_inclusive =
        matches!(row.lowering, Lowering::Scoped(.., Some(GroupOperation::InclusiveScan)));
    let [zero, one] = [0, 1].map(|number| builder.bits(Type::UINT, number));
    let rank = rank(builder);
    let count = builder.apply("subgroupAdd", &[one]);
    let identity = identity(builder, reduction, ty);
    let [rank, count, identity, result, round] =
        [rank, count, identity, identity, zero].map(|it| builder.hold(it));
    let mut statements = Vec::from_iter(builder.take_steps().into_iter().map(Statement::Expr));

    let takes_part = builder.compare(rank, if is_inclusive { LessEqual } else { Less }, round);
    let offered = builder.node(ExprKind::Conditional(takes_part, value, identity), ty);
    let reduced = builder.apply(reduction, &[offered]);
    let reduced = builder.hold(reduced);
    let is_own_round = builder.compare(rank, Equal, round);
    let kept = builder.node(ExprKind::Conditional(is_own_round, reduced, result), ty);
    let keep = builder.assign(result, kept);
    builder.run(keep);
    let next = builder.op(round, Add, one);
    statements.push(Statement::Loop(Box::new(Loop {
        condition: Some(builder.compare(round, Less, count)),
        step: Some(builder.assign(round, next)),
        body: builder.take_steps().into_iter().map(Statement::Expr).collect(),
        tests_first: true,
        controls: Vec::new(),
    })));
    statements.push(Statement::Return(Some(result), builder.span));
    statements
}
