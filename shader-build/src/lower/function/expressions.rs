//! Expressions: the dispatch on their kind, and the order in which their operands are evaluated.

use spirv::Op;

use super::{FunctionWriter, calls};
use crate::ir::{BinaryOp, Contents, Expr, ExprId, ExprKind, Module, Scalar, Storage, Type};
use crate::language::needs;
use crate::lower::built_ins;
use crate::lower::values::{Typed, binary, construct, convert, spread, unary};
use crate::spv::{Handle, Id, Operand};

/// The state of the module before an expression's own instructions.
#[derive(Clone, Copy)]
struct Start {
    last_id: Id,
    first: Handle,
}

impl FunctionWriter<'_, '_> {
    /// Evaluates an expression. The id of a `void` one is no operand.
    pub fn value(&mut self, id: ExprId) -> Id {
        let expr = &self.ir[id];
        match (expr.value, expr.ty) {
            (Some(value), Type::Reference(_)) if expr.is_constant() => {
                let address = self.module.constant(Type::UINT64, value);
                convert(self, address, Type::UINT64, expr.ty)
            }
            (Some(_), _) => self.module.constant_value(id),
            (None, _) => {
                let start = self.start();
                let outer = self.module.spv.span;
                self.module.spv.span = expr.span;
                self.mark_line(expr.span);
                let result = self.operation(id);
                self.complete(id, result, start);
                self.module.spv.span = outer;
                result
            }
        }
    }

    pub fn typed(&mut self, expr: ExprId) -> Typed {
        Typed { id: self.value(expr), ty: self.ir[expr].ty, literal: self.ir.literal(expr) }
    }

    /// Like [`Self::value`], for an expression that may be of any type because nothing uses it.
    pub(super) fn evaluate(&mut self, expr: ExprId) -> Id {
        if !self.ir.types.is_opaque(self.ir[expr].ty) {
            return self.value(expr);
        }
        self.opaque(expr);
        Id::NONE
    }

    #[inline(always)]
    fn start(&self) -> Start {
        Start { last_id: self.module.spv.last_id(), first: self.module.spv.next_handle() }
    }

    /// Records what follows from having computed an expression: its capabilities and precision.
    fn complete(&mut self, id: ExprId, result: Id, start: Start) {
        let expr = &self.ir[id];
        self.module.usage.reach(id);
        if self.module.has_narrow_types() {
            self.module.need_narrow_arithmetic_since(start.first, computed_scalars(self.ir, id));
        }
        let is_forwarded = matches!(
            expr.kind,
            ExprKind::Assign(..)
                | ExprKind::Sequence(_)
                | ExprKind::NonUniform(_)
                | ExprKind::Conditional(..)
        );
        if expr.precision.is_relaxed()
            && !is_forwarded
            && result > start.last_id.max(self.last_relaxed)
            && !expr.ty.is_aggregate()
        {
            self.last_relaxed = result;
            self.module.decorate_precision(result, None, expr.ty, expr.precision);
        }
    }

    /// Writes the instructions of an expression that is not a plain constant.
    pub fn operation(&mut self, id: ExprId) -> Id {
        let ir = self.ir;
        let expr = &ir[id];
        let ty = expr.ty;
        if expr.is_place && !ir.root(id).is_some_and(|root| self.is_passed_by_value(root)) {
            let mut place = self.place(id);
            return self.load(&mut place);
        }
        match expr.kind {
            ExprKind::Variable(parameter) => self.module.variable_ids[parameter.0 as usize],
            ExprKind::Member(base, index) => {
                let base = self.value(base);
                self.extract(ty, base, index)
            }
            ExprKind::Index(base, index) => self.index_value(ty, base, index),
            ExprKind::Swizzle(base, swizzle) => {
                let base = self.value(base);
                match swizzle.as_slice() {
                    &[component] => self.extract(ty, base, component as u32),
                    components => self.shuffle(ty, base, base, components),
                }
            }
            ExprKind::Length(of) => self.run_time_length(of, ty),
            ExprKind::Unary(op, operand) => {
                let operand = self.value(operand);
                self.precisely(expr, |writer| unary(writer, op, ty, operand))
            }
            ExprKind::Binary(..) => self.binary_chain(id),
            ExprKind::Convert(operand) => {
                let value = self.value(operand);
                convert(self, value, ir[operand].ty, ty)
            }
            ExprKind::Construct(list) => construct(self, ty, ir.list(list)),
            ExprKind::Conditional(condition, yes, no) => self.conditional(ty, condition, yes, no),
            ExprKind::Assign(target, value) => {
                let mut place = self.place(target);
                let value = self.value(value);
                self.store(&mut place, value);
                value
            }
            ExprKind::Modify { op, target, operand, yields_old } => {
                let mut place = self.place(target);
                let operand = self.typed(operand);
                let old = Typed::new(self.load(&mut place), ty);
                let new = self.precisely(expr, |writer| binary(writer, op, ty, old, operand));
                self.store(&mut place, new);
                if yields_old { old.id } else { new }
            }
            ExprKind::Sequence(list) => {
                ir.list(list).iter().fold(Id::NONE, |_, &item| self.evaluate(item))
            }
            ExprKind::Call(function, list) => calls::call(self, function, ir.list(list)),
            ExprKind::BuiltIn(row, list) => built_ins::call(self, row, expr, ir.list(list)),
            ExprKind::NonUniform(value) => self.value(value),
            ExprKind::String(index) => self.module.string(&ir.strings[index as usize]),
            ExprKind::Function(function) => calls::function_id(self.module, function),
            ExprKind::Zero => self.module.null(ty),
            ExprKind::Constant => unreachable!("a constant has its value"),
            ExprKind::Dereference(_) => unreachable!("a dereference is a place"),
            ExprKind::Combine(..) => unreachable!("an opaque value is loaded by what uses it"),
        }
    }

    /// A binary operator and those to its left, without recursion: a sum can have any number of
    /// terms.
    fn binary_chain(&mut self, top: ExprId) -> Id {
        let ir = self.ir;
        let floor = self.waiting.len();
        let mut first = top;
        while let ExprKind::Binary(_, left, _) = ir[first].kind
            && (self.is_specializing || ir[first].value.is_none())
        {
            self.waiting.push(first);
            first = left;
        }
        let mut left = self.typed(first);
        while self.waiting.len() > floor
            && let Some(id) = self.waiting.pop()
            && let ExprKind::Binary(op, _, right) = ir[id].kind
        {
            let expr = &ir[id];
            let start = self.start();
            let result = match op {
                BinaryOp::And | BinaryOp::Or if !is_trivial(ir, right, 3) => {
                    self.short_circuit(left.id, op == BinaryOp::Or, |writer| writer.value(right))
                }
                _ => {
                    let right = self.typed(right);
                    self.precisely(expr, |writer| binary(writer, op, expr.ty, left, right))
                }
            };
            if self.waiting.len() > floor {
                self.complete(id, result, start);
            }
            left = Typed::new(result, expr.ty);
        }
        left.id
    }

    /// An index into something that is not in memory.
    fn index_value(&mut self, ty: Type, base: ExprId, index: ExprId) -> Id {
        let whole = self.ir[base].ty;
        if let Type::Vector(..) | Type::Long(..) = whole {
            let operands = [self.value(base), self.value(index)];
            return self.op(Op::VectorExtractDynamic, ty, &operands);
        }
        if let Some(index) = self.ir.literal(index)
            && !self.ir.types.contents(whole).any(Contents::SPECIALIZED)
        {
            let base = self.value(base);
            return self.extract(ty, base, index as u32);
        }
        let mut place = self.spilled(base);
        self.index(&mut place, index);
        self.load(&mut place)
    }

    fn run_time_length(&mut self, of: ExprId, result: Type) -> Id {
        let unsigned = if result == Type::INT { Type::UINT } else { Type::UINT64 };
        let length = match self.ir[of] {
            Expr { kind: ExprKind::Member(block, index), ty: Type::Array(_), keywords, .. } => {
                let mut place = self.place(block);
                place.keywords = keywords;
                let index = self.member_position(&place, index);
                let block = self.pointer(&mut place);
                let ty = self.module.type_id(unsigned);
                self.compute(Op::ArrayLength, ty, &[block], &[Operand::Literal(index)])
            }
            Expr { ty, .. } => {
                let matrix = self.module.type_id(ty);
                let op = match ty {
                    Type::Cooperative(_, id) if id.is_vendors => Op::CooperativeMatrixLengthNV,
                    _ => Op::CooperativeMatrixLengthKHR,
                };
                self.op(op, Type::UINT, &[matrix])
            }
        };
        if result != Type::INT {
            self.module.need(needs::WIDE_INDICES);
        }
        convert(self, length, unsigned, result)
    }

    fn conditional(&mut self, ty: Type, condition: ExprId, yes: ExprId, no: ExprId) -> Id {
        let condition = self.typed(condition);
        if let Type::Vector(_, size) = ty
            && is_trivial(self.ir, yes, 2)
            && is_trivial(self.ir, no, 2)
        {
            let operands = [spread(self, condition, size), self.value(yes), self.value(no)];
            return self.op(Op::Select, ty, &operands);
        }
        self.either(ty, condition.id, |writer, is_true| {
            writer.value(if is_true { yes } else { no })
        })
    }
}

/// Whether evaluating it when it is not needed is harmless, and cheaper than a branch.
fn is_trivial(ir: &Module, id: ExprId, depth: u32) -> bool {
    let expr = &ir[id];
    match expr.kind {
        _ if expr.value.is_some() => true,
        _ if depth == 0 => false,
        ExprKind::Variable(variable) => matches!(
            ir[variable].storage,
            Storage::Local | Storage::Parameter(_) | Storage::Private | Storage::Input
        ),
        ExprKind::Swizzle(operand, _)
        | ExprKind::Unary(_, operand)
        | ExprKind::Convert(operand) => is_trivial(ir, operand, depth - 1),
        ExprKind::Binary(op, left, right) => {
            !matches!(op, BinaryOp::Divide | BinaryOp::Remainder)
                && matches!(ir[left].ty, Type::Vector(..))
                && is_trivial(ir, left, depth - 1)
                && is_trivial(ir, right, depth - 1)
        }
        _ => false,
    }
}

/// The scalar types that an expression computes with. Loading, storing, widening and narrowing a
/// scalar or vector do not count, because the 8- and 16-bit storage capabilities allow them.
fn computed_scalars(ir: &Module, id: ExprId) -> Contents {
    let expr = &ir[id];
    let is_transfer = match (expr.kind, expr.ty) {
        (ExprKind::Convert(from), Type::Vector(to, _)) => {
            ir[from].ty.scalar().is_some_and(|from| {
                from.width() != to.width()
                    && from.is_float() == to.is_float()
                    && from != Scalar::Bool
                    && to != Scalar::Bool
            })
        }
        (ExprKind::Swizzle(_, swizzle), _) => expr.is_place && swizzle.len == 1,
        (ExprKind::Assign(target, _), Type::Vector(..)) => {
            !matches!(ir[target].kind, ExprKind::Swizzle(_, swizzle) if swizzle.len > 1)
        }
        (ExprKind::Sequence(_) | ExprKind::Length(_), _) => true,
        (_, Type::Vector(..)) => expr.is_place,
        _ => false,
    };
    if is_transfer {
        return Contents::NONE;
    }
    let mut contents = ir.types.contents(expr.ty);
    if !expr.is_place {
        ir.for_each_operand(expr.kind, |operand| {
            // A built-in function takes an array only as the memory to load from or store to.
            if !matches!((expr.kind, ir[operand].ty), (ExprKind::BuiltIn(..), Type::Array(_))) {
                contents = contents.or(ir.types.contents(ir[operand].ty));
            }
        });
    }
    contents
}
