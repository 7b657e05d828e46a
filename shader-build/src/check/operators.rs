//! Unary, binary, assignment and conditional operators.

use super::conversions::widened;
use super::{Checked, Checker};
use crate::ir::BinaryOp::*;
use crate::ir::fold;
use crate::ir::layout::{Layout, round_up};
use crate::ir::*;
use crate::language::Extension::EXT_buffer_reference2;
use crate::language::Gate;
use crate::source::diagnostic::Span;
use crate::syntax::ast;

/// The result of an operator whose operands have one component type, unless it is a shift.
fn result_type(op: BinaryOp, left: Type, right: Type) -> Option<Type> {
    let (a, b) = match op {
        Equal | NotEqual => return (left == right && left != Type::Void).then_some(Type::BOOL),
        _ => (left.scalar()?, right.scalar()?),
    };
    let is_allowed = match op {
        ShiftLeft | ShiftRight => a.is_integer() && b.is_integer(),
        _ if a as u8 != b as u8 => false,
        And | Or | Xor => matches!(a, Scalar::Bool),
        Remainder | BitAnd | BitOr | BitXor => a.is_integer(),
        _ => !matches!(a, Scalar::Bool),
    };
    use Type::{Cooperative, Matrix, Vector};
    match (op, left, right) {
        _ if !is_allowed => None,
        (
            Less | Greater | LessEqual | GreaterEqual | And | Or | Xor,
            Vector(_, 1),
            Vector(_, 1),
        ) => Some(Type::BOOL),
        (Less | Greater | LessEqual | GreaterEqual | And | Or | Xor, ..) => None,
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

impl Checker<'_> {
    pub(super) fn unary(
        &mut self,
        op: UnaryOp,
        operand: ast::ExprId,
        span: Span,
    ) -> Checked<ExprId> {
        use UnaryOp::*;
        let operand = self.value(operand)?;
        let ty = self.module[operand].ty;
        self.require_arithmetic(ty, span)?;
        let (spelling, is_allowed) = match (op, ty) {
            (Not, _) => ("!", ty == Type::BOOL),
            (Complement, _) => ("~", matches!(ty, Type::Vector(scalar, _) if scalar.is_integer())),
            (Plus | Negate, _) => (
                if op == Plus { "+" } else { "-" },
                ty.scalar().is_some_and(|scalar| scalar != Scalar::Bool),
            ),
            (_, Type::Vector(scalar, _) | Type::Matrix(scalar, ..)) if scalar != Scalar::Bool => {
                ("", true)
            }
            _ => (
                if matches!(op, PreIncrement | PostIncrement) { "++" } else { "--" },
                matches!(ty, Type::Reference(_)),
            ),
        };
        if !is_allowed {
            return self
                .fail(span, format!("`{spelling}` cannot be applied to {}", self.shown(ty)));
        }
        let step = match op {
            Plus => return Ok(self.rvalue(operand)),
            Negate | Not | Complement => {
                return Ok(self.node(ExprKind::Unary(op, operand), ty, span));
            }
            PreIncrement | PostIncrement => Add,
            PreDecrement | PostDecrement => Subtract,
        };
        let scalar = ty.scalar().unwrap_or(Scalar::I32);
        let one =
            self.scalar_constant(Type::Vector(scalar, 1), fold::from_integer(scalar, 1), span);
        self.modify(step, operand, one, matches!(op, PostIncrement | PostDecrement), span)
    }

    pub(super) fn binary_chain(
        &mut self,
        first: ast::ExprId,
        rest: &[(BinaryOp, ast::ExprId)],
    ) -> Checked<ExprId> {
        let mut left = self.value(first);
        for &(op, right) in rest {
            left = match (left, self.value(right)) {
                (Ok(left), Ok(right)) => {
                    self.binary(op, left, right, self.module[left].span.to(self.module[right].span))
                }
                (Err(reported), _) | (_, Err(reported)) => Err(reported),
            };
        }
        left
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Checked<ExprId> {
        let (a, b) = (self.module[left].ty, self.module[right].ty);
        if matches!(op, Add | Subtract)
            && (matches!(a, Type::Reference(_)) || matches!(b, Type::Reference(_)))
        {
            return self.reference_arithmetic(op, left, right, span);
        }
        if self.contents(a).or(self.contents(b)).any(Contents::NARROW) {
            self.require_arithmetic(a, span)?;
            self.require_arithmetic(b, span)?;
        }
        if let Equal | NotEqual = op {
            self.check_aggregate_use(a, span, "compared")?;
            let is_incomparable =
                self.contents(a).any(Contents::REFERENCE.or(Contents::COOPERATIVE));
            self.refuse(
                is_incomparable,
                span,
                "references and cooperative matrices cannot be compared",
            )?;
        }
        let (left, right) = if matches!(op, ShiftLeft | ShiftRight) {
            (left, right)
        } else {
            self.unify(left, right)
        };
        match result_type(op, self.module[left].ty, self.module[right].ty) {
            Some(ty) => Ok(self.node(ExprKind::Binary(op, left, right), ty, span)),
            None => self.mismatch(op.spelling(), a, b, span),
        }
    }

    fn mismatch<T>(&mut self, op: &str, left: Type, right: Type, span: Span) -> Checked<T> {
        self.fail(
            span,
            format!("`{op}` cannot be applied to {} and {}", self.shown(left), self.shown(right)),
        )
    }

    /// Refuses a type that cannot be copied or compared as a whole.
    pub(super) fn check_aggregate_use(&mut self, ty: Type, span: Span, what: &str) -> Checked {
        if let Type::Vector(..) | Type::Matrix(..) = ty {
            return Ok(());
        }
        self.check_first_class(ty, span, what)?;
        if self.contents(ty).any(Contents::SPECIALIZED) {
            return self.fail(
                span,
                format!("an array sized by a specialization constant cannot be {what} as a whole"),
            );
        }
        self.require_arithmetic(ty, span)
    }

    /// The distance in bytes between the block of a reference and the next.
    fn reference_stride(&mut self, id: StructId, span: Span) -> Checked<ExprId> {
        self.require(&Gate::extension(&[EXT_buffer_reference2]), span, |_| {
            "arithmetic on a buffer reference".into()
        })?;
        let (types, ty) = (&self.module.types, Type::Struct(id));
        let is_sized = !types[id].members.is_empty() && !types.contents(ty).any(Contents::UNSIZED);
        let (Some(Block { reference_align: Some(align), .. }), Some(layout), true) =
            (types[id].block, Layout::of_block(types, ty), is_sized)
        else {
            return self.fail(span, format!("{} has no fixed size to step by", self.shown(ty)));
        };
        let stride = round_up(layout.members(types, id).end, align);
        Ok(self.scalar_constant(Type::Vector(Scalar::I64, 1), stride.into(), span))
    }

    /// `count` blocks in bytes, if it is an integer.
    fn reference_step(&mut self, id: StructId, count: ExprId, span: Span) -> Checked<ExprId> {
        let stride = self.reference_stride(id, span)?;
        let is_integer =
            matches!(self.module[count].ty, Type::Vector(scalar, 1) if scalar.is_integer());
        self.refuse(!is_integer, span, "only an integer can be added to a buffer reference")?;
        let (count, stride) =
            (self.converted(count, Type::UINT64), self.converted(stride, Type::UINT64));
        Ok(self.node(ExprKind::Binary(Multiply, count, stride), Type::UINT64, span))
    }

    fn reference_arithmetic(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> Checked<ExprId> {
        let (a, b, long) =
            (self.module[left].ty, self.module[right].ty, Type::Vector(Scalar::I64, 1));
        let (ty, left, right) = match (a, b) {
            (Type::Reference(id), Type::Reference(_)) if op == Subtract && a == b => {
                let stride = self.reference_stride(id, span)?;
                let [left, right] = [left, right].map(|reference| self.converted(reference, long));
                let bytes = self.node(ExprKind::Binary(Subtract, left, right), long, span);
                return Ok(self.node(ExprKind::Binary(Divide, bytes, stride), long, span));
            }
            (Type::Reference(id), _) => {
                (a, self.converted(left, Type::UINT64), self.reference_step(id, right, span)?)
            }
            (_, Type::Reference(id)) if op == Add => {
                (b, self.reference_step(id, left, span)?, self.converted(right, Type::UINT64))
            }
            _ => return self.mismatch(op.spelling(), a, b, span),
        };
        let address = self.node(ExprKind::Binary(op, left, right), Type::UINT64, span);
        Ok(self.converted(address, ty))
    }

    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: ast::ExprId,
        value: ast::ExprId,
        span: Span,
    ) -> Checked<ExprId> {
        let (target, value) = (self.expr(target), self.value(value));
        let (target, value) = (target?, value?);
        if let Some(op) = op {
            self.check_readable_leniently(target)?;
            return self.modify(op, target, value, false, span);
        }
        let ty = self.module[target].ty;
        self.check_writable(target)?;
        self.check_aggregate_use(ty, span, "assigned")?;
        let value = self.coerce(value, ty)?;
        Ok(self.node(ExprKind::Assign(target, value), ty, span))
    }

    fn modify(
        &mut self,
        op: BinaryOp,
        target: ExprId,
        mut operand: ExprId,
        yields_old: bool,
        span: Span,
    ) -> Checked<ExprId> {
        self.check_writable(target)?;
        let (ty, given) = (self.module[target].ty, self.module[operand].ty);
        if let (Type::Reference(id), Add | Subtract) = (ty, op) {
            operand = self.reference_step(id, operand, span)?;
        } else {
            self.require_arithmetic(ty, span)?;
            self.require_arithmetic(given, span)?;
            let wanted = ty.scalar().map_or(given, |scalar| given.with_scalar(scalar));
            if !matches!(op, ShiftLeft | ShiftRight) && self.converts(given, wanted) {
                operand = self.converted(operand, wanted);
            }
            if result_type(op, ty, self.module[operand].ty) != Some(ty) {
                return self.mismatch(&format!("{}=", op.spelling()), ty, given, span);
            }
        }
        Ok(self.node(ExprKind::Modify { op, target, operand, yields_old }, ty, span))
    }

    pub(super) fn conditional(
        &mut self,
        condition: ast::ExprId,
        yes: ast::ExprId,
        no: ast::ExprId,
        span: Span,
    ) -> Checked<ExprId> {
        let (condition, yes, no) = (self.condition(condition), self.value(yes), self.value(no));
        let (condition, (yes, no)) = (condition?, self.unify(yes?, no?));
        let (ty, other) = (self.module[yes].ty, self.module[no].ty);
        if ty != other {
            return self.fail(
                span,
                format!(
                    "the branches of `?:` differ in type: {} and {}",
                    self.shown(ty),
                    self.shown(other)
                ),
            );
        }
        self.check_first_class(ty, span, "the result of `?:`")?;
        if let Type::Vector(scalar, size) = ty
            && !self.arithmetic.has(scalar)
            && scalar.width() < 32
        {
            // A storage-only type is chosen in 32 bits.
            let wide = Type::Vector(widened(scalar), size);
            let [yes, no] = [yes, no].map(|branch| self.converted(branch, wide));
            let chosen = self.node(ExprKind::Conditional(condition, yes, no), wide, span);
            return Ok(self.converted(chosen, ty));
        }
        self.require_arithmetic(ty, span)?;
        Ok(self.node(ExprKind::Conditional(condition, yes, no), ty, span))
    }
}
