//! Gives the grammar's flat expressions their precedence. Chains of operators are loops here,
//! however they nest.

use super::{Builder, Class, ShortList};
use crate::preprocess::Kind;
use crate::source::diagnostic::Span;
use crate::syntax::ast::{BinaryOp, Expr, ExprId, ExprKind, Name, UnaryOp};

/// An assignment or a `?:` that waits for its last operand.
enum Unfinished {
    Assign(Option<BinaryOp>, ExprId),
    Conditional(ExprId, ExprId),
}

impl Builder<'_> {
    /// Adds the expression that began at `start` and has just ended.
    pub(super) fn add(&mut self, kind: ExprKind, start: usize) -> ExprId {
        let id = ExprId(self.exprs.len() as u32);
        self.exprs.push(Expr { kind, span: self.since(start) });
        id
    }

    pub(super) fn expression(&mut self) -> ExprId {
        let start = self.at;
        let first = self.assignment();
        if !self.eat(Class::Comma) {
            return first;
        }
        let mut operands = self.commas(Self::assignment);
        operands.insert(0, first);
        self.add(ExprKind::Comma(operands), start)
    }

    pub(super) fn parenthesized(&mut self) -> ExprId {
        self.skip(Class::LeftParen);
        let expression = self.expression();
        self.skip(Class::RightParen);
        expression
    }

    pub(super) fn assignment(&mut self) -> ExprId {
        let start = self.at;
        let first = self.binary(1);
        match self.class() {
            Class::Assign | Class::Binary | Class::Question => self.right_to_left(start, first),
            _ => first,
        }
    }

    fn right_to_left(&mut self, mut start: usize, mut last: ExprId) -> ExprId {
        let mut unfinished = Vec::new();
        loop {
            if self.eat(Class::Question) {
                unfinished.push((start, Unfinished::Conditional(last, self.expression())));
                self.skip(Class::Colon);
            } else if self.eat(Class::Assign) {
                unfinished.push((start, Unfinished::Assign(None, last)));
            } else if self.eat(Class::Binary) {
                unfinished.push((
                    start,
                    Unfinished::Assign(Some(binary_op(self.tokens[self.at - 1].kind)), last),
                ));
            } else {
                break;
            }
            start = self.at;
            last = self.binary(1);
        }
        while let Some((start, expression)) = unfinished.pop() {
            let kind = match expression {
                Unfinished::Assign(op, target) => ExprKind::Assign(op, target, last),
                Unfinished::Conditional(condition, yes) => {
                    ExprKind::Conditional(condition, yes, last)
                }
            };
            last = self.add(kind, start);
        }
        last
    }

    /// Takes the operators whose precedence is at least `lowest`.
    fn binary(&mut self, lowest: u8) -> ExprId {
        let start = self.at;
        let first = self.unary();
        if self.tokens[self.at].kind.precedence() < lowest {
            return first;
        }
        let mut rest = ShortList::One([self.operation()]);
        while self.tokens[self.at].kind.precedence() >= lowest {
            rest.push(self.operation());
        }
        self.add(ExprKind::Binary(first, rest), start)
    }

    /// Takes a binary operator and its right operand.
    fn operation(&mut self) -> (BinaryOp, ExprId) {
        let operator = self.tokens[self.at].kind;
        self.at += 1;
        (binary_op(operator), self.binary(operator.precedence() + 1))
    }

    pub(super) fn unary(&mut self) -> ExprId {
        let start = self.at;
        while let Class::Sign | Class::Prefix | Class::Step = self.class() {
            self.at += 1;
        }
        let mut prefix = self.at;
        let mut operand = self.postfix();
        while prefix > start {
            prefix -= 1;
            let op = match self.tokens[prefix].kind {
                Kind::Minus => UnaryOp::Negate,
                Kind::Plus => UnaryOp::Plus,
                Kind::Bang => UnaryOp::Not,
                Kind::Tilde => UnaryOp::Complement,
                Kind::Increment => UnaryOp::PreIncrement,
                Kind::Decrement => UnaryOp::PreDecrement,
                Kind::RightParen => {
                    prefix -= 2;
                    let span = Span::token(prefix as u32 + 1);
                    let ty = Name { symbol: self.tokens[prefix + 1].symbol, span };
                    operand = self.add(ExprKind::Call(ty, ShortList::One([operand])), prefix);
                    continue;
                }
                _ => unreachable!("the token's class is a prefix's"),
            };
            operand = self.add(ExprKind::Unary(op, operand), prefix);
        }
        operand
    }
}

/// The operation of a binary operator or of a compound assignment.
fn binary_op(operator: Kind) -> BinaryOp {
    match operator {
        Kind::Star | Kind::StarAssign => BinaryOp::Multiply,
        Kind::Slash | Kind::SlashAssign => BinaryOp::Divide,
        Kind::Percent | Kind::PercentAssign => BinaryOp::Remainder,
        Kind::Plus | Kind::PlusAssign => BinaryOp::Add,
        Kind::Minus | Kind::MinusAssign => BinaryOp::Subtract,
        Kind::ShiftLeft | Kind::ShiftLeftAssign => BinaryOp::ShiftLeft,
        Kind::ShiftRight | Kind::ShiftRightAssign => BinaryOp::ShiftRight,
        Kind::Ampersand | Kind::AmpersandAssign => BinaryOp::BitAnd,
        Kind::Caret | Kind::CaretAssign => BinaryOp::BitXor,
        Kind::Bar | Kind::BarAssign => BinaryOp::BitOr,
        Kind::Less => BinaryOp::Less,
        Kind::Greater => BinaryOp::Greater,
        Kind::LessEqual => BinaryOp::LessEqual,
        Kind::GreaterEqual => BinaryOp::GreaterEqual,
        Kind::Equal => BinaryOp::Equal,
        Kind::NotEqual => BinaryOp::NotEqual,
        Kind::And => BinaryOp::And,
        Kind::Xor => BinaryOp::Xor,
        Kind::Or => BinaryOp::Or,
        _ => unreachable!("the token's class is a binary operator's"),
    }
}
