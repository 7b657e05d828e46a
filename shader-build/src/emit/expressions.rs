//! Expressions: the dispatch on their kind, assignments and conditionals.

use rspirv::dr::Operand;
use spirv::{Op, SelectionControl, Word};

use super::Emitter;
use super::instructions::ids;
use super::operators::Typed;
use crate::ir::*;

impl Emitter<'_> {
    /// Evaluates an expression. The id of a `void` one means nothing.
    pub(super) fn value(&mut self, id: ExprId) -> Word {
        let expr = &self.ir[id];
        match (expr.kind, expr.value) {
            (ExprKind::Constant, Some(value)) => self.constant(expr.ty, value),
            (_, Some(_)) => self.specialized(id),
            _ => {
                let before = self.bound;
                if self.options.debug {
                    self.mark_line(expr.span);
                }
                let result = self.operation(id);
                self.complete(id, result, before);
                result
            }
        }
    }

    /// What follows from having computed an expression. Ids above `before` are its own.
    pub(super) fn complete(&mut self, id: ExprId, result: Word, before: Word) {
        let expr = &self.ir[id];
        if self.needs.narrow.any(Contents::NARROW) {
            self.note_narrow_use(id);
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
            && result > before.max(self.frame.last_relaxed)
            && !expr.ty.is_aggregate()
        {
            self.frame.last_relaxed = result;
            self.decorate_precision(result, None, expr.ty, expr.precision);
        }
    }

    pub(super) fn operation(&mut self, id: ExprId) -> Word {
        let (ir, expr) = (self.ir, &self.ir[id]);
        let ty = expr.ty;
        if expr.is_place && !ir.root(id).is_some_and(|root| self.is_passed_by_value(root)) {
            let mut place = self.place(id);
            return self.load(&mut place);
        }
        match expr.kind {
            ExprKind::Variable(parameter) => self.emission(parameter).id,
            ExprKind::Member(base, index) => {
                let base = self.value(base);
                self.extract(ty, base, index)
            }
            ExprKind::Index(base, index) => self.index_value(ty, base, index),
            ExprKind::Swizzle(base, swizzle) => match (self.value(base), swizzle.as_slice()) {
                (base, &[component]) => self.extract(ty, base, component as u32),
                (base, components) => self.shuffle(ty, base, base, components),
            },
            ExprKind::Length(of) => self.run_time_length(of),
            ExprKind::Unary(op, operand) => {
                let operand = self.value(operand);
                self.precisely(expr, |emitter| emitter.unary(op, ty, operand))
            }
            ExprKind::Binary(..) => self.binary_chain(id),
            ExprKind::Convert(operand) => {
                let value = self.value(operand);
                self.convert(value, ir[operand].ty, ty)
            }
            ExprKind::Construct(list) => self.construct(ty, ir.list(list)),
            ExprKind::Conditional(condition, yes, no) => self.conditional(ty, condition, yes, no),
            ExprKind::Assign(target, value) => {
                let (mut place, value) = (self.place(target), self.value(value));
                self.store(&mut place, value);
                value
            }
            ExprKind::Modify { op, target, operand, yields_old } => {
                let (mut place, operand) = (self.place(target), self.typed(operand));
                let old = Typed { id: self.load(&mut place), ty, literal: None };
                let new = self.precisely(expr, |emitter| emitter.binary(op, ty, old, operand));
                self.store(&mut place, new);
                if yields_old { old.id } else { new }
            }
            ExprKind::Sequence(list) => {
                ir.list(list).iter().fold(0, |_, &item| self.evaluate(item))
            }
            ExprKind::Call(function, list) => self.call(function, ir.list(list)),
            ExprKind::BuiltIn(row, list) => self.built_in(row, expr, ir.list(list)),
            ExprKind::NonUniform(value) => self.value(value),
            ExprKind::String(index) => self.string(&ir.strings[index as usize]),
            ExprKind::Zero
            | ExprKind::Constant
            | ExprKind::Dereference(_)
            | ExprKind::Combine(..) => self.null(ty),
        }
    }

    /// Like [`Self::value`], for an expression that may be of any type because nothing uses it.
    pub(super) fn evaluate(&mut self, expr: ExprId) -> Word {
        if !self.ir.types.is_opaque(self.ir[expr].ty) {
            return self.value(expr);
        }
        self.opaque(expr);
        0
    }

    /// Writes an expression's own arithmetic, after its operands.
    pub(super) fn precisely(&mut self, expr: &Expr, write: impl FnOnce(&mut Self) -> Word) -> Word {
        self.is_precise = expr.keywords.has(Keyword::Precise);
        let result = write(self);
        self.is_precise = false;
        result
    }

    fn index_value(&mut self, ty: Type, base: ExprId, index: ExprId) -> Word {
        match (self.ir.literal(index), self.ir[base].ty) {
            (Some(index), Type::Matrix(..) | Type::Cooperative(..)) => {
                let base = self.value(base);
                self.extract(ty, base, index as u32)
            }
            (Some(index), whole @ Type::Array(_))
                if !self.ir.types.contents(whole).any(Contents::SPECIALIZED) =>
            {
                let base = self.value(base);
                self.extract(ty, base, index as u32)
            }
            (_, Type::Vector(..)) => {
                let operands = [self.value(base), self.value(index)];
                self.op(Op::VectorExtractDynamic, ty, &operands)
            }
            _ => {
                let mut place = self.spilled(base);
                self.index(&mut place, index);
                self.load(&mut place)
            }
        }
    }

    fn run_time_length(&mut self, of: ExprId) -> Word {
        let (op, operands) = match self.ir[of] {
            Expr { kind: ExprKind::Member(block, index), ty: Type::Array(_), keywords, .. } => {
                let mut place = self.place(block);
                place.keywords = keywords;
                (
                    Op::ArrayLength,
                    vec![Operand::IdRef(self.pointer(&mut place)), Operand::LiteralBit32(index)],
                )
            }
            Expr { ty, .. } => (Op::CooperativeMatrixLengthKHR, ids(&[self.type_id(ty)])),
        };
        let ty = self.type_id(Type::UINT);
        let length = self.compute(op, ty, operands);
        self.convert(length, Type::UINT, Type::INT)
    }

    /// Whether evaluating it when it is not needed is harmless and cheaper than a branch.
    pub(super) fn is_trivial(&self, id: ExprId, depth: u32) -> bool {
        use BinaryOp::{Divide, Remainder};
        let expr = &self.ir[id];
        match expr.kind {
            _ if expr.value.is_some() => true,
            _ if depth == 0 => false,
            ExprKind::Variable(variable) => {
                matches!(
                    self.ir[variable].storage,
                    Storage::Local | Storage::Parameter(_) | Storage::Private | Storage::Input
                )
            }
            ExprKind::Swizzle(operand, _)
            | ExprKind::Unary(_, operand)
            | ExprKind::Convert(operand) => self.is_trivial(operand, depth - 1),
            ExprKind::Binary(op, left, right) => {
                !matches!(op, Divide | Remainder)
                    && matches!(self.ir[left].ty, Type::Vector(..))
                    && self.is_trivial(left, depth - 1)
                    && self.is_trivial(right, depth - 1)
            }
            _ => false,
        }
    }

    fn conditional(&mut self, ty: Type, condition: ExprId, yes: ExprId, no: ExprId) -> Word {
        let condition = self.typed(condition);
        if let (Type::Vector(_, size), true) =
            (ty, self.is_trivial(yes, 2) && self.is_trivial(no, 2))
        {
            let operands = [self.spread(condition, size), self.value(yes), self.value(no)];
            return self.op(Op::Select, ty, &operands);
        }
        let [on_yes, on_no, merge] = [(); 3].map(|()| self.fresh_id());
        self.open_selection(condition.id, on_yes, on_no, merge, SelectionControl::NONE);
        let mut incoming = Vec::with_capacity(4);
        for (label, arm) in [(on_yes, yes), (on_no, no)] {
            self.begin_block(label);
            incoming.push(self.value(arm));
            incoming.push(self.terminate(Op::Branch, ids(&[merge])));
        }
        self.close_construct(merge, true);
        if ty == Type::Void { 0 } else { self.op(Op::Phi, ty, &incoming) }
    }

    /// `left && right` or `left || right`.
    pub(super) fn short_circuit(&mut self, op: BinaryOp, left: Word, right: ExprId) -> Word {
        let (undecided, merge) = (self.fresh_id(), self.fresh_id());
        let (on_true, on_false) =
            if op == BinaryOp::And { (undecided, merge) } else { (merge, undecided) };
        let header = self.open_selection(left, on_true, on_false, merge, SelectionControl::NONE);
        self.begin_block(undecided);
        let (right, end) = (self.value(right), self.terminate(Op::Branch, ids(&[merge])));
        self.close_construct(merge, true);
        self.op(Op::Phi, Type::BOOL, &[left, header, right, end])
    }
}
