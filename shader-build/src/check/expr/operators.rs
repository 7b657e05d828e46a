//! Unary, binary, assignment and conditional operators.

use super::coercion::{coerce, convert, unify};
use super::conversions::converts;
use super::places::{check_readable_leniently, check_writable, rvalue};
use super::references::{reference_arithmetic, reference_step};
use crate::check::context::Context;
use crate::check::log::Checked;
use crate::check::types::{check_aggregate_use, check_first_class, require_arithmetic};
use crate::ir::{ExprId, ExprKind, fold};
use crate::language::BinaryOp::{
    Add, And, BitAnd, BitOr, BitXor, Divide, Equal, Greater, GreaterEqual, Less, LessEqual,
    Multiply, NotEqual, Or, Remainder, ShiftLeft, ShiftRight, Subtract, Xor,
};
use crate::language::{BinaryOp, Contents, Keyword, Scalar, Type, UnaryOp};
use crate::source::diagnostic::Span;

/// The result of an operator whose operands have one component type, unless it is a shift.
fn result_type(op: BinaryOp, left: Type, right: Type) -> Option<Type> {
    let (a, b) = match op {
        Equal | NotEqual => {
            return (left == right
                && left != Type::Void
                && !left.scalar().is_some_and(Scalar::is_encoded))
            .then_some(Type::BOOL);
        }
        _ => (left.scalar()?, right.scalar()?),
    };
    let is_allowed = match op {
        ShiftLeft | ShiftRight => a.is_integer() && b.is_integer(),
        _ if a as u8 != b as u8 || a.is_encoded() => false,
        And | Or | Xor => matches!(a, Scalar::Bool),
        Remainder | BitAnd | BitOr | BitXor => a.is_integer(),
        _ => !matches!(a, Scalar::Bool),
    };
    use Type::{Cooperative, Long, Matrix, Vector};
    match (op, left, right) {
        _ if !is_allowed => None,
        (
            Less | Greater | LessEqual | GreaterEqual | And | Or | Xor,
            Vector(_, 1),
            Vector(_, 1),
        ) => Some(Type::BOOL),
        (Less | Greater | LessEqual | GreaterEqual | And | Or | Xor, ..) => None,
        (_, Long(_, m), Long(_, n)) => {
            (m == n && !(m.is_cooperative && op == Remainder)).then_some(left)
        }
        (_, Long(_, shape), Vector(_, 1)) => {
            (!shape.is_cooperative || op == Multiply).then_some(left)
        }
        (ShiftLeft | ShiftRight, _, Long(..)) => None,
        (_, Vector(_, 1), Long(_, shape)) => {
            (!shape.is_cooperative || op == Multiply).then_some(right)
        }
        (ShiftLeft | ShiftRight, Vector(_, m), Vector(_, n)) => (n == 1 || m == n).then_some(left),
        (_, Vector(..) | Matrix(..), Vector(_, 1)) | (Multiply, Cooperative(..), Vector(_, 1)) => {
            Some(left)
        }
        (_, Vector(_, 1), Vector(..) | Matrix(..)) | (Multiply, Vector(_, 1), Cooperative(..)) => {
            Some(right)
        }
        (Multiply, Matrix(_, inner, rows), Vector(_, size)) => {
            (inner == size).then_some(Vector(a, rows))
        }
        (Multiply, Vector(_, size), Matrix(_, columns, inner)) => {
            (inner == size).then_some(Vector(a, columns))
        }
        (Multiply, Matrix(_, inner, rows), Matrix(_, columns, size)) => {
            (inner == size).then_some(Matrix(a, columns, rows))
        }
        (Add | Subtract | Multiply | Divide, ..) | (_, Vector(..), _) => {
            (left == right).then_some(left)
        }
        _ => None,
    }
}

pub(super) fn unary(cx: &mut Context, op: UnaryOp, operand: ExprId, span: Span) -> Checked<ExprId> {
    use UnaryOp::{
        Complement, Negate, Not, Plus, PostDecrement, PostIncrement, PreDecrement, PreIncrement,
    };
    let ty = cx.module[operand].ty;
    require_arithmetic(cx, ty, span)?;
    let is_numeric =
        ty.scalar().is_some_and(|scalar| scalar != Scalar::Bool && !scalar.is_encoded());
    let is_allowed = match op {
        Not => ty == Type::BOOL,
        Complement => {
            matches!(ty, Type::Vector(scalar, _) | Type::Long(scalar, _) if scalar.is_integer())
        }
        Plus | Negate => is_numeric,
        PreIncrement | PreDecrement | PostIncrement | PostDecrement => {
            is_numeric && !cx.contents(ty).any(Contents::COOPERATIVE)
                || matches!(ty, Type::Reference(_))
        }
    };
    if !is_allowed {
        return cx.fail(span, format!("`{}` cannot be applied to {}", op.spelling(), cx.shown(ty)));
    }
    let step = match op {
        Plus => return Ok(rvalue(cx, operand)),
        Negate | Not | Complement => {
            return Ok(cx.node(ExprKind::Unary(op, operand), ty, span));
        }
        PreIncrement | PostIncrement => Add,
        PreDecrement | PostDecrement => Subtract,
    };
    // A reference steps by an `int`.
    let scalar = ty.scalar().unwrap_or(Scalar::I32);
    let one = cx.module.add_scalar(Type::Vector(scalar, 1), fold::from_integer(scalar, 1), span);
    modify(cx, step, operand, one, matches!(op, PostIncrement | PostDecrement), span)
}

pub(super) fn binary(
    cx: &mut Context,
    op: BinaryOp,
    left: ExprId,
    right: ExprId,
    span: Span,
) -> Checked<ExprId> {
    let a = cx.module[left].ty;
    let b = cx.module[right].ty;
    if matches!(op, Add | Subtract)
        && (matches!(a, Type::Reference(_)) || matches!(b, Type::Reference(_)))
    {
        return reference_arithmetic(cx, op, left, right, span);
    }
    if cx.contents(a).or(cx.contents(b)).any(Contents::NARROW) {
        require_arithmetic(cx, a, span)?;
        require_arithmetic(cx, b, span)?;
    }
    if let Equal | NotEqual = op {
        check_aggregate_use(cx, a, span, "compared")?;
        let is_incomparable = cx.contents(a).any(Contents::REFERENCE.or(Contents::COOPERATIVE));
        cx.refuse(is_incomparable, span, "references and cooperative matrices cannot be compared")?;
        let holds_encoded = a.is_aggregate() && cx.contents(a).any(Contents::ENCODED);
        cx.refuse(holds_encoded, span, "this holds small floats, which cannot be compared")?;
    }
    let (left, right) =
        if matches!(op, ShiftLeft | ShiftRight) { (left, right) } else { unify(cx, left, right) };
    match result_type(op, cx.module[left].ty, cx.module[right].ty) {
        Some(ty) => Ok(cx.node(ExprKind::Binary(op, left, right), ty, span)),
        None => mismatch(cx, op.spelling(), a, b, span),
    }
}

pub(super) fn mismatch<T>(
    cx: &mut Context,
    op: &str,
    left: Type,
    right: Type,
    span: Span,
) -> Checked<T> {
    cx.fail(span, format!("`{op}` cannot be applied to {} and {}", cx.shown(left), cx.shown(right)))
}

pub(super) fn assignment(
    cx: &mut Context,
    op: Option<BinaryOp>,
    target: ExprId,
    value: ExprId,
    span: Span,
) -> Checked<ExprId> {
    if let Some(op) = op {
        check_readable_leniently(cx, target)?;
        return modify(cx, op, target, value, false, span);
    }
    let ty = cx.module[target].ty;
    check_writable(cx, target)?;
    check_aggregate_use(cx, ty, span, "assigned")?;
    let value = coerce(cx, value, ty)?;
    Ok(cx.node(ExprKind::Assign(target, value), ty, span))
}

fn modify(
    cx: &mut Context,
    op: BinaryOp,
    target: ExprId,
    mut operand: ExprId,
    yields_old: bool,
    span: Span,
) -> Checked<ExprId> {
    check_writable(cx, target)?;
    let ty = cx.module[target].ty;
    let given = cx.module[operand].ty;
    if let (Type::Reference(id), Add | Subtract) = (ty, op) {
        operand = reference_step(cx, id, operand, span)?;
    } else {
        require_arithmetic(cx, ty, span)?;
        require_arithmetic(cx, given, span)?;
        let wanted = ty.scalar().map_or(given, |scalar| given.with_scalar(scalar));
        if !matches!(op, ShiftLeft | ShiftRight) && converts(&cx.dialect, given, wanted) {
            operand = convert(cx, operand, wanted);
        }
        if result_type(op, ty, cx.module[operand].ty) != Some(ty) {
            return mismatch(cx, &format!("{}=", op.spelling()), ty, given, span);
        }
    }
    Ok(cx.node(ExprKind::Modify { op, target, operand, yields_old }, ty, span))
}

pub(super) fn conditional(
    cx: &mut Context,
    condition: ExprId,
    yes: ExprId,
    no: ExprId,
    span: Span,
) -> Checked<ExprId> {
    let (yes, no) = unify(cx, yes, no);
    let ty = cx.module[yes].ty;
    let other = cx.module[no].ty;
    if ty != other {
        let message = format!(
            "the branches of `?:` differ in type: {} and {}",
            cx.shown(ty),
            cx.shown(other)
        );
        return cx.fail(span, message);
    }
    check_first_class(cx, ty, span, "the result of `?:`")?;
    if let Type::Vector(scalar, size) = ty
        && !cx.folder.arithmetic.has(scalar)
        && scalar.width() < 32
    {
        // A storage-only type is chosen in 32 bits.
        let wide = Type::Vector(scalar.widened(), size);
        let [yes, no] = [yes, no].map(|branch| convert(cx, branch, wide));
        let chosen = cx.node(ExprKind::Conditional(condition, yes, no), wide, span);
        return Ok(convert(cx, chosen, ty));
    }
    require_arithmetic(cx, ty, span)?;
    Ok(cx.node(ExprKind::Conditional(condition, yes, no), ty, span))
}

pub(super) fn nonuniform(cx: &mut Context, value: ExprId, span: Span) -> Checked<ExprId> {
    let message = "`nonuniformEXT` needs a value";
    cx.refuse(matches!(cx.module[value].ty, Type::Void | Type::String), span, message)?;
    let expr = cx.node(ExprKind::NonUniform(value), cx.module[value].ty, span);
    if !cx.module[expr].is_constant() {
        cx.module[expr].keywords = cx.module[expr].keywords.with(Keyword::NonUniform);
    }
    Ok(expr)
}
