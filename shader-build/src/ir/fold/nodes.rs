//! The one place where expressions enter the IR, and are folded if their operands allow it.
//!
//! An operation on constants becomes a constant. One that also has specialization constants among
//! its operands keeps its kind, and gains the value that their defaults give, provided that SPIR-V
//! can specialize it. Any other operation has no value.

use super::{Operand, convert, functions, operators};
use crate::ir::{Expr, ExprId, ExprKind, Module, Precision, Qualifiers, Value, VariableId};
use crate::language::{BinaryOp, Bits, Contents, Keyword, Keywords, Scalar, Storage, Type};
use crate::source::diagnostic::Span;

/// How many scalars all constants together may have, so that memory stays bounded.
pub(crate) const MAX_CONSTANT_SCALARS: usize = 1 << 24;

/// Adds operations to a module, and knows what the shader's extensions let it fold.
pub(crate) struct Folder {
    /// The scalar types that the shader can compute with. Others it can only load and store.
    pub arithmetic: Contents,
    /// Whether a constructor of a matrix, or from one, can be a specialization constant.
    pub specializes_matrices: bool,
    /// Set when a constructor is not folded because of [`MAX_CONSTANT_SCALARS`].
    pub has_overflowed: bool,
}

impl Module {
    fn store(&mut self, bits: &[Bits]) -> Value {
        self.scalars.extend_from_slice(bits);
        Value((self.scalars.len() - bits.len()) as u32)
    }

    pub fn add_constant(&mut self, ty: Type, bits: &[Bits], span: Span) -> ExprId {
        let value = self.store(bits);
        self.add_expr(Expr { value: Some(value), ..Expr::new(ExprKind::Constant, ty, span) })
    }

    /// Adds the expression that names a variable. That of a named constant has its value.
    pub fn add_use(&mut self, id: VariableId, span: Span) -> ExprId {
        let variable = &self[id];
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
            expr.value = self[initializer].value;
            expr.is_place = false;
            if constant_id.is_none() && self[initializer].is_constant() {
                expr.kind = ExprKind::Constant;
            }
        }
        self.add_expr(expr)
    }
}

impl Folder {
    pub fn new(arithmetic: Contents) -> Self {
        Self { arithmetic, specializes_matrices: false, has_overflowed: false }
    }

    /// Adds an expression whose operands have been checked. It inherits their precision and
    /// non-uniformity.
    pub fn node(&mut self, module: &mut Module, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        let mut expr = Expr::new(kind, ty, span);
        let mut all_valued = true;
        let mut all_constant = true;
        module.for_each_operand(kind, |operand| {
            let operand = &module[operand];
            all_valued &= matches!(operand.value, Some(Value(_)));
            all_constant &= matches!(operand.kind, ExprKind::Constant);
            if operand.precision as u8 > expr.precision as u8 {
                expr.precision = operand.precision;
            }
            if operand.keywords.has(Keyword::NonUniform) {
                expr.keywords = const { Keywords::NONE.with(Keyword::NonUniform) };
            }
        });
        inherit_from_base(module, &mut expr);
        if all_valued && (all_constant || self.is_specializable(module, kind, ty)) {
            expr.value = self.evaluate(module, kind, ty);
            if all_constant && expr.value.is_some() {
                expr.kind = ExprKind::Constant;
            }
        }
        module.add_expr(expr)
    }

    /// Whether `OpSpecConstantOp` or `OpSpecConstantComposite` can do the operation in a shader.
    fn is_specializable(&self, module: &Module, kind: ExprKind, ty: Type) -> bool {
        let is_discrete = |ty: Type| matches!(ty, Type::Vector(scalar, _) if !scalar.is_float());
        let operand = |expr: ExprId| module[expr].ty;
        match kind {
            ExprKind::Member(..) | ExprKind::Swizzle(..) => true,
            // No instruction picks a component of a constant whose length is not known.
            ExprKind::Index(base, _) if module.types.is_replicated(operand(base)) => false,
            ExprKind::Index(_, index) => module[index].is_constant(),
            ExprKind::Unary(..) => is_discrete(ty),
            ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, left, _) => {
                is_discrete(operand(left)) && operand(left).is_scalar()
            }
            ExprKind::Binary(_, left, _) => is_discrete(operand(left)),
            ExprKind::Convert(from) => {
                matches!((ty, operand(from)), (Type::Vector(..), Type::Vector(..)))
                    && is_discrete(ty) == is_discrete(operand(from))
                    && !module
                        .types
                        .contents(ty)
                        .or(module.types.contents(operand(from)))
                        .any(Contents::ENCODED)
            }
            ExprKind::Conditional(..) => matches!(ty, Type::Vector(..)),
            ExprKind::Construct(list) => {
                let is_vector = |ty: Type| matches!(ty, Type::Vector(..));
                let arguments = module.list(list);
                (is_vector(ty) || matches!(ty, Type::Long(..)))
                    && arguments.iter().all(|&argument| is_vector(operand(argument)))
                    || self.specializes_matrices
                    || ty.is_aggregate()
            }
            _ => false,
        }
    }

    /// Whether it would be a specialization constant if SPIR-V let one be an index, as in
    /// `TABLE[QUALITY] + 1`.
    pub fn is_table_lookup(&self, module: &Module, expr: ExprId) -> bool {
        let mut pending = vec![expr];
        while let Some(expr) = pending.pop() {
            let Expr { kind, ty, value: None, keywords, .. } = module[expr] else { continue };
            match kind {
                ExprKind::Variable(id)
                    if module[id].storage == Storage::Private && keywords.has(Keyword::Const) => {}
                _ if matches!(kind, ExprKind::Index(..))
                    || self.is_specializable(module, kind, ty) =>
                {
                    module.for_each_operand(kind, |operand| pending.push(operand))
                }
                _ => return false,
            }
        }
        true
    }

    /// The value of an operation on constants, if it has one.
    fn evaluate(&mut self, module: &mut Module, kind: ExprKind, ty: Type) -> Option<Value> {
        let types = &module.types;
        let part = |base: ExprId, index: u32| {
            Some(Value(module[base].value?.0 + types.part_start(module[base].ty, index)))
        };
        let bits = match kind {
            ExprKind::Member(base, index) => return part(base, index),
            ExprKind::Index(base, _)
                if matches!(module[base].ty, Type::Cooperative(..))
                    || types.is_replicated(module[base].ty) =>
            {
                return None;
            }
            // A cooperative vector may be indexed out of its range.
            ExprKind::Index(base, index)
                if matches!(module[base].ty, Type::Long(..))
                    && module.literal(index)? >= types.part_count(module[base].ty).into() =>
            {
                return None;
            }
            ExprKind::Index(base, index) => return part(base, module.literal(index)? as u32),
            ExprKind::Conditional(condition, a, b) => {
                return module[if module.value(condition)?[0] != 0 { a } else { b }].value;
            }
            ExprKind::NonUniform(value) => return module[value].value,
            ExprKind::Swizzle(base, swizzle) => swizzle
                .as_slice()
                .iter()
                .map(|&at| operand_of(module, base).bits[at as usize])
                .collect(),
            ExprKind::Unary(op, operand) => operators::unary(op, operand_of(module, operand)),
            ExprKind::Binary(BinaryOp::Remainder, left, right)
                if module[left].is_specialized() || module[right].is_specialized() =>
            {
                operators::modulo(operand_of(module, left), operand_of(module, right))
            }
            ExprKind::Binary(op, left, right) => {
                operators::binary(types, op, operand_of(module, left), operand_of(module, right))
            }
            ExprKind::Convert(operand) if is_address(ty) && is_address(module[operand].ty) => {
                return module[operand].value;
            }
            ExprKind::Construct(_) if types.contents(ty).any(Contents::REFERENCE) => return None,
            ExprKind::Construct(list)
                if types.is_replicated(ty)
                    && !matches!(*module.list(list), [only] if module[only].ty.is_scalar()) =>
            {
                return None;
            }
            ExprKind::Convert(operand) => {
                // A constant of a storage-only type would need the capability to compute with it.
                let from = module[operand].ty.scalar()?;
                let to = ty.scalar().filter(|&to| self.arithmetic.has(to))?;
                operand_of(module, operand)
                    .bits
                    .iter()
                    .map(|&bits| convert(from, to, bits))
                    .collect()
            }
            ExprKind::Construct(_)
                if module.scalars.len() + types.components(ty) as usize > MAX_CONSTANT_SCALARS =>
            {
                self.has_overflowed = true;
                return None;
            }
            ExprKind::Construct(list) => {
                let mut scalars = Vec::with_capacity(4);
                for &argument in module.list(list) {
                    scalars.extend_from_slice(operand_of(module, argument).bits);
                }
                operators::construct(types, ty, module[module.list(list)[0]].ty, scalars)
            }
            ExprKind::BuiltIn(row, list) => {
                let is_open_ended = |&it: &ExprId| types.is_replicated(module[it].ty);
                let fold = row.fold.filter(|_| !module.list(list).iter().any(is_open_ended))?;
                let scalar = ty.scalar()?;
                let mut arguments: Vec<Operand<'_>> = module
                    .list(list)
                    .iter()
                    .map(|&argument| operand_of(module, argument))
                    .collect();
                let resized = row.resizing.and_then(|how| functions::resize(how, arguments[0]));
                if let Some(bits) = &resized {
                    arguments[0].bits = bits;
                }
                functions::call(fold, &arguments, scalar, types.components(ty) as usize)
            }
            _ => return None,
        };
        Some(module.store(&bits))
    }
}

fn is_address(ty: Type) -> bool {
    matches!(ty, Type::Reference(_) | Type::Vector(Scalar::U64 | Scalar::I64, 1))
}

/// Sets what an expression takes from one operand alone. A member, element or swizzle is a place if
/// its base is one, and has the base's qualifiers.
fn inherit_from_base(module: &Module, expr: &mut Expr) {
    match expr.kind {
        ExprKind::Member(base, _)
        | ExprKind::Index(base, _)
        | ExprKind::Swizzle(base, _)
        | ExprKind::NonUniform(base) => {
            let base = &module[base];
            expr.is_place = base.is_place;
            expr.precision = base.precision;
            expr.keywords = expr.keywords.or(base.keywords);
            if let (ExprKind::Member(_, index), Type::Struct(id)) = (expr.kind, base.ty) {
                let qualifiers = &module.types[id].members[index as usize].qualifiers;
                expr.precision = qualifiers.precision;
                expr.keywords = expr.keywords.or(qualifiers.keywords);
            }
        }
        ExprKind::Dereference(_) => expr.is_place = true,
        ExprKind::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight, first, _)
        | ExprKind::Assign(first, _)
        | ExprKind::Combine(first, _) => expr.precision = module[first].precision,
        ExprKind::Conditional(_, a, b) => {
            expr.precision = module[a].precision.max(module[b].precision)
        }
        ExprKind::Length(_) => expr.precision = Precision::High,
        _ => {}
    }
    if let Type::Vector(Scalar::Bool, _) = expr.ty {
        expr.precision = Precision::None;
    }
}

fn operand_of(module: &Module, expr: ExprId) -> Operand<'_> {
    let bits = module.value(expr).expect("only operations on values are evaluated");
    Operand { ty: module[expr].ty, bits }
}
