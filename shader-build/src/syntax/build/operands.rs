//! Names, literals, calls and constructors, with their suffixes.

use super::{Builder, Class, Meaning, ShortList};
use crate::preprocess::Kind;
use crate::source::diagnostic::Report;
use crate::syntax::ast::{BaseType, Dimension, ExprId, ExprKind, TypeSpecifier, UnaryOp};
use crate::syntax::literals;

impl Builder<'_> {
    pub(super) fn postfix(&mut self) -> ExprId {
        let start = self.at;
        let mut value = self.primary();
        loop {
            let kind = match self.class() {
                Class::Dot => {
                    self.at += 1;
                    let name = self.name();
                    match self.class() {
                        Class::LeftParen => ExprKind::Method(value, name, self.arguments()),
                        _ => ExprKind::Field(value, name),
                    }
                }
                Class::LeftBracket => {
                    let indices = self.dimensions();
                    value = self.index(value, start, &indices);
                    continue;
                }
                Class::Step => {
                    self.at += 1;
                    match self.tokens[self.at - 1].kind {
                        Kind::Increment => ExprKind::Unary(UnaryOp::PostIncrement, value),
                        _ => ExprKind::Unary(UnaryOp::PostDecrement, value),
                    }
                }
                Class::LeftParen => {
                    let error =
                        Report::error(self.since(start), "only a function or a type can be called");
                    self.report(error.help("is an operator or a `;` missing before the `(`?"));
                    ExprKind::Comma(self.arguments())
                }
                _ => return value,
            };
            value = self.add(kind, start);
        }
    }

    fn index(&mut self, mut value: ExprId, start: usize, indices: &[Dimension]) -> ExprId {
        for &Dimension { size, span } in indices {
            let Some(index) = size else {
                self.report(Report::error(span, "expected an index between the brackets"));
                continue;
            };
            value = self.add(ExprKind::Index(value, index), start);
            self.exprs[value.0 as usize].span.end = span.end;
        }
        value
    }

    fn primary(&mut self) -> ExprId {
        let start = self.at;
        let kind = match (self.class(), self.classes[start + 1]) {
            (Class::Name, Class::LeftParen) => ExprKind::Call(self.name(), self.short_arguments()),
            (Class::Name, Class::LeftBracket) => return self.name_with_brackets(),
            (Class::Name, _) => ExprKind::Name(self.name().symbol),
            (Class::Literal, _) => self.literal(),
            (Class::Template, _) => {
                ExprKind::Construct(Box::new(self.type_specifier()), self.arguments())
            }
            (Class::NonUniform, _) => self.nonuniform(),
            _ => return self.parenthesized(),
        };
        self.add(kind, start)
    }

    /// `values[i]`, or `float[2](a, b)`.
    fn name_with_brackets(&mut self) -> ExprId {
        let start = self.at;
        let name = self.name();
        let dimensions = self.dimensions();
        if let Class::LeftParen = self.class() {
            let ty =
                TypeSpecifier { base: BaseType::Named(name), dimensions, span: self.since(start) };
            let arguments = self.arguments();
            return self.add(ExprKind::Construct(Box::new(ty), arguments), start);
        }
        let array = self.add(ExprKind::Name(name.symbol), start);
        self.exprs[array.0 as usize].span = name.span;
        self.index(array, start, &dimensions)
    }

    fn nonuniform(&mut self) -> ExprKind {
        let start = self.at;
        self.at += 1;
        let arguments = self.arguments();
        if let [value] = arguments[..] {
            return ExprKind::NonUniform(value);
        }
        self.report(Report::error(self.since(start), "`nonuniformEXT` takes one argument"));
        ExprKind::Comma(arguments)
    }

    pub(super) fn arguments(&mut self) -> Vec<ExprId> {
        self.short_arguments().to_vec()
    }

    fn short_arguments(&mut self) -> ShortList<ExprId> {
        self.skip(Class::LeftParen);
        if let (Class::Name, Class::RightParen) = (self.class(), self.classes[self.at + 1])
            && let b"void" = self.names.text(self.tokens[self.at].symbol).as_bytes()
        {
            self.at += 1;
        }
        if self.eat(Class::RightParen) {
            return ShortList::Many(Vec::new());
        }
        let mut arguments = ShortList::One([self.assignment()]);
        while self.eat(Class::Comma) {
            arguments.push(self.assignment());
        }
        self.skip(Class::RightParen);
        arguments
    }

    fn literal(&mut self) -> ExprKind {
        let token = self.tokens[self.at];
        let value = match (self.meaning(), token.kind) {
            (Meaning::Bool(value), _) => return ExprKind::Bool(value),
            (_, Kind::String) => literals::string(self.names.text(token.symbol)),
            _ => literals::number(self.names.text(token.symbol)),
        };
        value.unwrap_or_else(|message| {
            self.report(Report::error(self.last(), message));
            ExprKind::Bool(false)
        })
    }
}
