//! Writes the expressions that a pass puts in the place of another.
//!
//! An operand that is needed twice is first assigned to a temporary. Those assignments, in order,
//! and then the result make a sequence, so the order of evaluation stays what it was.

use crate::ir::{
    BinaryOp, Bits, Expr, ExprId, ExprKind, Module, Qualifiers, Scalar, Storage, Swizzle, Type,
    UnaryOp, Value, Variable, fold,
};
use crate::language::builtins::{self, BuiltInFunction, Lowering};
use crate::source::diagnostic::Span;

pub(super) struct Builder<'m> {
    pub module: &'m mut Module,
    pub span: Span,
    /// What is evaluated before the result.
    steps: Vec<ExprId>,
}

/// A call of a built-in function that a pass looks at.
pub(super) struct Call {
    pub row: &'static BuiltInFunction,
    pub arguments: Vec<ExprId>,
    pub result: Type,
}

/// Replaces each call of a built-in function for which `rewrite` gives something. The calls that it
/// writes are not looked at again.
pub(super) fn rewrite_calls(
    module: &mut Module,
    mut rewrite: impl FnMut(&mut Builder<'_>, &Call) -> Option<ExprId>,
) {
    for id in (0..module.exprs.len() as u32).map(ExprId) {
        let Expr { kind: ExprKind::BuiltIn(row, list), ty, span, .. } = module[id] else {
            continue;
        };
        let call = Call { row, arguments: module.list(list).to_vec(), result: ty };
        let mut builder = Builder::new(module, span);
        if let Some(result) = rewrite(&mut builder, &call) {
            builder.replace(id, result);
        }
    }
}

impl<'m> Builder<'m> {
    pub fn new(module: &'m mut Module, span: Span) -> Self {
        Self { module, span, steps: Vec::new() }
    }

    /// Makes `target` do the steps so far and yield `result`.
    pub fn replace(mut self, target: ExprId, result: ExprId) {
        self.steps.push(result);
        let kind = ExprKind::Sequence(self.module.add_list(&self.steps));
        self.module[target] = Expr { kind, value: None, is_place: false, ..self.module[target] };
    }

    /// The steps so far, for a caller that makes statements of them.
    pub fn take_steps(&mut self) -> Vec<ExprId> {
        std::mem::take(&mut self.steps)
    }

    pub fn ty(&self, expr: ExprId) -> Type {
        self.module[expr].ty
    }

    pub fn node(&mut self, kind: ExprKind, ty: Type) -> ExprId {
        self.module.add_expr(Expr::new(kind, ty, self.span))
    }

    /// Adds a step.
    pub fn run(&mut self, expr: ExprId) {
        self.steps.push(expr);
    }

    /// A new variable of the function, as an expression that may be used many times.
    pub fn temporary(&mut self, ty: Type) -> ExprId {
        let variable = Variable::new(None, self.span, ty, Storage::Local, Qualifiers::default());
        let kind = ExprKind::Variable(self.module.add_variable(variable));
        self.module.add_expr(Expr::place(kind, ty, self.span))
    }

    /// Evaluates a value now, and gives an expression for it that may be used many times.
    pub fn hold(&mut self, value: ExprId) -> ExprId {
        let temporary = self.temporary(self.ty(value));
        let step = self.assign(temporary, value);
        self.run(step);
        temporary
    }

    /// Holds a call's first arguments.
    pub fn hold_arguments<const N: usize>(&mut self, call: &Call) -> [ExprId; N] {
        std::array::from_fn(|index| self.hold(call.arguments[index]))
    }

    /// Stores a value, which is converted to the target's type.
    pub fn assign(&mut self, target: ExprId, value: ExprId) -> ExprId {
        let ty = self.ty(target);
        let value = self.convert(value, ty);
        self.node(ExprKind::Assign(target, value), ty)
    }

    /// A scalar, or a vector with the same bits in each component.
    pub fn bits(&mut self, ty: Type, bits: Bits) -> ExprId {
        let module = &mut *self.module;
        let value = Some(Value(module.scalars.len() as u32));
        module.scalars.extend(std::iter::repeat_n(bits, module.types.components(ty) as usize));
        module.add_expr(Expr { value, ..Expr::new(ExprKind::Constant, ty, self.span) })
    }

    pub fn number(&mut self, ty: Type, number: f64) -> ExprId {
        self.bits(ty, fold::from_real(scalar_of(ty), number))
    }

    pub fn convert(&mut self, value: ExprId, ty: Type) -> ExprId {
        if self.ty(value) == ty { value } else { self.node(ExprKind::Convert(value), ty) }
    }

    /// The same shape with another component type.
    pub fn cast(&mut self, value: ExprId, scalar: Scalar) -> ExprId {
        self.convert(value, self.ty(value).with_scalar(scalar))
    }

    pub fn construct(&mut self, ty: Type, parts: &[ExprId]) -> ExprId {
        let kind = ExprKind::Construct(self.module.add_list(parts));
        self.node(kind, ty)
    }

    pub fn swizzle(&mut self, vector: ExprId, picked: &[u8]) -> ExprId {
        let mut swizzle = Swizzle { components: [0; 4], len: picked.len() as u8 };
        swizzle.components[..picked.len()].copy_from_slice(picked);
        let ty = Type::Vector(scalar_of(self.ty(vector)), swizzle.len);
        self.part_of(vector, ExprKind::Swizzle(vector, swizzle), ty)
    }

    /// A member, an element, a column or a component.
    pub fn part(&mut self, whole: ExprId, index: u32) -> ExprId {
        let kind = match self.ty(whole) {
            Type::Vector(..) => return self.swizzle(whole, &[index as u8]),
            Type::Struct(_) => ExprKind::Member(whole, index),
            _ => ExprKind::Index(whole, self.bits(Type::INT, index.into())),
        };
        self.part_of(whole, kind, self.module.types.part(self.ty(whole), index))
    }

    fn part_of(&mut self, whole: ExprId, kind: ExprKind, ty: Type) -> ExprId {
        let is_place = self.module[whole].is_place;
        self.module.add_expr(Expr { is_place, ..Expr::new(kind, ty, self.span) })
    }

    pub fn negate(&mut self, value: ExprId) -> ExprId {
        self.node(ExprKind::Unary(UnaryOp::Negate, value), self.ty(value))
    }

    /// An operator whose result has the type of its left operand.
    pub fn op(&mut self, left: ExprId, op: BinaryOp, right: ExprId) -> ExprId {
        self.node(ExprKind::Binary(op, left, right), self.ty(left))
    }

    /// The same, with a constant of the left operand's type on the right.
    pub fn op_bits(&mut self, left: ExprId, op: BinaryOp, right: Bits) -> ExprId {
        let right = self.bits(self.ty(left), right);
        self.op(left, op, right)
    }

    /// A comparison, component by component.
    pub fn compare(&mut self, left: ExprId, op: BinaryOp, right: ExprId) -> ExprId {
        let ty = self.ty(left).with_scalar(Scalar::Bool);
        match op {
            BinaryOp::Equal if !ty.is_scalar() => self.call("equal", &[left, right], ty),
            _ => self.node(ExprKind::Binary(op, left, right), ty),
        }
    }

    /// Picks component by component, and evaluates both sides.
    pub fn select(&mut self, condition: ExprId, yes: ExprId, no: ExprId) -> ExprId {
        let mut rows = builtins::functions_named("mix");
        let row = rows.find(|row| matches!(row.lowering, Lowering::Select)).expect("GLSL has it");
        self.call_row(row, &[no, yes, condition], self.ty(yes))
    }

    /// Calls the built-in function of this name that takes the first argument's component type.
    pub fn call(&mut self, name: &str, arguments: &[ExprId], result: Type) -> ExprId {
        let scalar = arguments.first().and_then(|&first| self.ty(first).scalar());
        let fitting = builtins::functions_named(name)
            .find(|row| scalar.is_some_and(|it| row.family.0.has(it)));
        let row = fitting.or_else(|| builtins::functions_named(name).next()).expect("GLSL has it");
        self.call_row(row, arguments, result)
    }

    /// The same, for a function whose result has the type of its first argument.
    pub fn apply(&mut self, name: &str, arguments: &[ExprId]) -> ExprId {
        self.call(name, arguments, self.ty(arguments[0]))
    }

    pub fn call_row(
        &mut self,
        row: &'static BuiltInFunction,
        arguments: &[ExprId],
        result: Type,
    ) -> ExprId {
        let kind = ExprKind::BuiltIn(row, self.module.add_list(arguments));
        self.node(kind, result)
    }
}

/// The component type of a scalar, vector or matrix.
pub(super) fn scalar_of(ty: Type) -> Scalar {
    ty.scalar().expect("it is made of scalars")
}
