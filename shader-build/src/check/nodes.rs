//! The one place where expressions enter the IR, and are folded if their operands allow it.

use super::Checker;
use crate::ir::fold::{self, Operand};
use crate::ir::*;
use crate::language::Extension::EXT_spec_constant_composites;
use crate::source::diagnostic::{Report, Span};

/// Of all constants together. Past it nothing more is folded, so memory stays bounded.
const MAX_CONSTANT_SCALARS: usize = 1 << 24;

fn is_address(ty: Type) -> bool {
    matches!(ty, Type::Reference(_) | Type::Vector(Scalar::U64 | Scalar::I64, 1))
}

impl Checker<'_> {
    fn store(&mut self, bits: &[Bits]) -> Value {
        self.module.scalars.extend_from_slice(bits);
        Value((self.module.scalars.len() - bits.len()) as u32)
    }

    fn constant_at(&mut self, ty: Type, value: Value, span: Span) -> ExprId {
        let (kind, precision, keywords) = (ExprKind::Constant, Precision::None, Keywords::NONE);
        self.module.add_expr(Expr {
            kind,
            ty,
            span,
            value: Some(value),
            precision,
            keywords,
            is_place: false,
        })
    }

    pub(super) fn constant(&mut self, ty: Type, bits: &[Bits], span: Span) -> ExprId {
        let value = self.store(bits);
        self.constant_at(ty, value, span)
    }

    pub(super) fn scalar_constant(&mut self, ty: Type, bits: Bits, span: Span) -> ExprId {
        self.module.scalars.push(bits);
        self.constant_at(ty, Value(self.module.scalars.len() as u32 - 1), span)
    }

    pub(super) fn variable_expr(&mut self, id: VariableId, span: Span) -> ExprId {
        let variable = &self.module[id];
        let Qualifiers { precision, keywords, constant_id, .. } = variable.qualifiers;
        let mut expr = Expr {
            kind: ExprKind::Variable(id),
            ty: variable.ty,
            span,
            value: None,
            precision,
            keywords,
            is_place: true,
        };
        if let (Storage::Constant, Some(initializer)) = (variable.storage, variable.initializer) {
            (expr.value, expr.is_place) = (self.module[initializer].value, false);
            if constant_id.is_none() && self.module[initializer].is_constant() {
                expr.kind = ExprKind::Constant;
            }
        }
        self.module.add_expr(expr)
    }

    /// Adds an expression whose operands have been checked. It inherits their precision and non-uniformity.
    pub(super) fn node(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        let mut expr = Expr {
            kind,
            ty,
            span,
            value: None,
            precision: Precision::None,
            keywords: Keywords::NONE,
            is_place: false,
        };
        let (mut all_valued, mut all_constant) = (true, true);
        self.module.for_each_operand(kind, |operand| {
            let operand = &self.module[operand];
            all_valued &= matches!(operand.value, Some(Value(_)));
            all_constant &= matches!(operand.kind, ExprKind::Constant);
            expr.precision = expr.precision.max(operand.precision);
            expr.keywords = expr.keywords.or(operand.keywords);
        });
        expr.keywords = expr.keywords.and(const { Keywords::NONE.with(Keyword::NonUniform) });
        self.inherit_from_base(&mut expr);
        if all_valued && (all_constant || self.is_specializable(kind, ty)) {
            expr.value = self.evaluate(kind, ty, span);
            if all_constant && expr.value.is_some() {
                expr.kind = ExprKind::Constant;
            }
        }
        self.module.add_expr(expr)
    }

    /// A part of something is a place if that is, and has its qualifiers.
    fn inherit_from_base(&self, expr: &mut Expr) {
        match expr.kind {
            ExprKind::Member(base, _)
            | ExprKind::Index(base, _)
            | ExprKind::Swizzle(base, _)
            | ExprKind::NonUniform(base) => {
                let base = &self.module[base];
                (expr.is_place, expr.precision) = (base.is_place, base.precision);
                expr.keywords = expr.keywords.or(base.keywords);
                if let (ExprKind::Member(_, index), Type::Struct(id)) = (expr.kind, base.ty) {
                    let qualifiers = &self.module.types[id].members[index as usize].qualifiers;
                    (expr.precision, expr.keywords) =
                        (qualifiers.precision, expr.keywords.or(qualifiers.keywords));
                }
            }
            ExprKind::Dereference(_) => expr.is_place = true,
            ExprKind::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight, first, _)
            | ExprKind::Assign(first, _)
            | ExprKind::Combine(first, _) => expr.precision = self.module[first].precision,
            ExprKind::Conditional(_, a, b) => {
                expr.precision = self.module[a].precision.max(self.module[b].precision)
            }
            ExprKind::Length(_) => expr.precision = Precision::High,
            _ => {}
        }
        if let Type::Vector(Scalar::Bool, _) = expr.ty {
            expr.precision = Precision::None;
        }
    }

    /// Whether `OpSpecConstantOp` or `OpSpecConstantComposite` can do the operation in a shader.
    fn is_specializable(&self, kind: ExprKind, ty: Type) -> bool {
        let is_discrete = |ty: Type| matches!(ty, Type::Vector(scalar, _) if !scalar.is_float());
        let operand = |expr: ExprId| self.module[expr].ty;
        match kind {
            ExprKind::Member(..) | ExprKind::Swizzle(..) => true,
            ExprKind::Index(_, index) => self.module[index].is_constant(),
            ExprKind::Unary(..) => is_discrete(ty),
            ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, left, _) => {
                is_discrete(operand(left)) && operand(left).is_scalar()
            }
            ExprKind::Binary(_, left, _) => is_discrete(operand(left)),
            ExprKind::Convert(from) => {
                matches!((ty, operand(from)), (Type::Vector(..), Type::Vector(..)))
                    && is_discrete(ty) == is_discrete(operand(from))
            }
            ExprKind::Conditional(..) => matches!(ty, Type::Vector(..)),
            ExprKind::Construct(list) => {
                let is_vector = |ty: Type| matches!(ty, Type::Vector(..));
                let arguments = self.module.list(list);
                is_vector(ty) && arguments.iter().all(|&argument| is_vector(operand(argument)))
                    || self.dialect.has(EXT_spec_constant_composites)
                    || ty.is_aggregate()
            }
            _ => false,
        }
    }

    /// Whether it would be a specialization constant if SPIR-V let one be an index, as in `TABLE[QUALITY] + 1`.
    pub(super) fn is_table_lookup(&self, expr: ExprId) -> bool {
        let mut pending = vec![expr];
        while let Some(expr) = pending.pop() {
            let Expr { kind, ty, value: None, keywords, .. } = self.module[expr] else { continue };
            match kind {
                ExprKind::Variable(id)
                    if self.module[id].storage == Storage::Private
                        && keywords.has(Keyword::Const) => {}
                _ if matches!(kind, ExprKind::Index(..)) || self.is_specializable(kind, ty) => {
                    self.module.for_each_operand(kind, |operand| pending.push(operand))
                }
                _ => return false,
            }
        }
        true
    }

    fn operand(&self, expr: ExprId) -> Operand<'_> {
        Operand { ty: self.module[expr].ty, bits: self.module.value(expr).unwrap_or_default() }
    }

    /// The value of an operation on constants, if it has one.
    fn evaluate(&mut self, kind: ExprKind, ty: Type, span: Span) -> Option<Value> {
        let (module, types) = (&self.module, &self.module.types);
        let part = |base: ExprId, index: u32| {
            Some(Value(module[base].value?.0 + types.part_start(module[base].ty, index)))
        };
        let bits = match kind {
            ExprKind::Member(base, index) => return part(base, index),
            ExprKind::Index(base, _) if matches!(module[base].ty, Type::Cooperative(..)) => {
                return None;
            }
            ExprKind::Index(base, index) => return part(base, module.literal(index)? as u32),
            ExprKind::Conditional(condition, a, b) => {
                return module[if module.value(condition)?[0] != 0 { a } else { b }].value;
            }
            ExprKind::NonUniform(value) => return module[value].value,
            ExprKind::Swizzle(base, swizzle) => {
                swizzle.as_slice().iter().map(|&at| self.operand(base).bits[at as usize]).collect()
            }
            ExprKind::Unary(op, operand) => fold::unary(op, self.operand(operand)),
            ExprKind::Binary(BinaryOp::Remainder, left, right)
                if module[left].is_specialized() || module[right].is_specialized() =>
            {
                fold::modulo(self.operand(left), self.operand(right))
            }
            ExprKind::Binary(op, left, right) => {
                fold::binary(types, op, self.operand(left), self.operand(right))
            }
            ExprKind::Convert(operand) if is_address(ty) && is_address(module[operand].ty) => {
                return module[operand].value;
            }
            ExprKind::Construct(_) if types.contents(ty).any(Contents::REFERENCE) => return None,
            ExprKind::Convert(operand) => {
                // A constant of a storage-only type would need the capability to compute with it.
                let (from, to) = (
                    module[operand].ty.scalar()?,
                    ty.scalar().filter(|&to| self.arithmetic.has(to))?,
                );
                self.operand(operand)
                    .bits
                    .iter()
                    .map(|&bits| fold::convert(from, to, bits))
                    .collect()
            }
            ExprKind::Construct(_)
                if module.scalars.len() + types.components(ty) as usize > MAX_CONSTANT_SCALARS =>
            {
                self.report(Report::error(
                    span,
                    format!("the constants exceed the limit of {MAX_CONSTANT_SCALARS} scalars"),
                ));
                return None;
            }
            ExprKind::Construct(list) => {
                let mut scalars = Vec::with_capacity(4);
                for &argument in module.list(list) {
                    scalars.extend_from_slice(self.operand(argument).bits);
                }
                fold::construct(types, ty, module[module.list(list)[0]].ty, scalars)
            }
            ExprKind::BuiltIn(row, list) => {
                let (fold, scalar) = (row.fold?, ty.scalar()?);
                let arguments: Vec<Operand<'_>> =
                    module.list(list).iter().map(|&argument| self.operand(argument)).collect();
                fold::call(fold, &arguments, scalar, types.components(ty) as usize)
            }
            _ => return None,
        };
        Some(self.store(&bits))
    }
}
