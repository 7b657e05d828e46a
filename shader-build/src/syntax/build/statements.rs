//! Statements.

use super::{Builder, Class, Meaning, Rule};
use crate::syntax::ast::{Attribute, Condition, ExprId, Loop, Statement, StatementKind};

impl Builder<'_> {
    pub(super) fn compound(&mut self) -> Vec<Statement> {
        let mut statements = Vec::new();
        self.skip(Class::LeftBrace);
        while !self.eat(Class::RightBrace) {
            statements.push(self.statement());
        }
        statements
    }

    fn statement(&mut self) -> Statement {
        let start = self.at;
        let kind = match (self.rules[start], self.class()) {
            (Rule::variables | Rule::qualified | Rule::local_function, _)
            | (_, Class::Precision) => StatementKind::Declaration(Box::new(self.declaration())),
            (Rule::compound, _) => StatementKind::Compound(self.compound()),
            (Rule::expression, _) | (_, Class::Semicolon) => {
                match self.expression_before(Class::Semicolon) {
                    Some(expression) => StatementKind::Expr(expression),
                    None => StatementKind::Empty,
                }
            }
            (_, Class::Jump) => {
                let Meaning::Jump(jump) = self.meaning() else {
                    unreachable!("the token's class is a jump's")
                };
                self.skip(Class::Semicolon);
                StatementKind::Jump(jump)
            }
            _ => self.keyword_statement(),
        };
        Statement { kind, span: self.since(start) }
    }

    fn keyword_statement(&mut self) -> StatementKind {
        let attributes = self.attributes();
        let keyword = self.class();
        self.at += 1;
        match keyword {
            Class::Return => StatementKind::Return(self.expression_before(Class::Semicolon)),
            Class::Case | Class::Default => {
                StatementKind::Label(self.expression_before(Class::Colon))
            }
            Class::If => self.selection(attributes),
            Class::Switch => StatementKind::Switch {
                selector: self.parenthesized(),
                body: self.compound(),
                attributes,
            },
            Class::Do => self.do_loop(attributes),
            _ => self.tested_loop(keyword, attributes),
        }
    }

    fn selection(&mut self, attributes: Vec<Attribute>) -> StatementKind {
        let mut arms = Vec::new();
        loop {
            arms.push((self.parenthesized(), self.statement()));
            if !self.eat(Class::Else) {
                return StatementKind::If { arms, otherwise: None, attributes };
            }
            if !self.eat(Class::If) {
                return StatementKind::If {
                    arms,
                    otherwise: Some(Box::new(self.statement())),
                    attributes,
                };
            }
        }
    }

    fn do_loop(&mut self, attributes: Vec<Attribute>) -> StatementKind {
        let body = self.statement();
        self.skip(Class::While);
        let condition = Some(Condition::Expr(self.parenthesized()));
        self.skip(Class::Semicolon);
        StatementKind::Loop(Box::new(Loop {
            init: None,
            condition,
            step: None,
            body,
            tests_first: false,
            attributes,
        }))
    }

    /// `for` or `while`.
    fn tested_loop(&mut self, keyword: Class, attributes: Vec<Attribute>) -> StatementKind {
        self.skip(Class::LeftParen);
        let init = if keyword == Class::While || self.eat(Class::Semicolon) {
            None
        } else {
            Some(self.statement())
        };
        let condition = match self.rules[self.at] {
            Rule::condition_variable => {
                Some(Condition::Declaration(self.qualified_type(), self.declarator()))
            }
            Rule::expression => Some(Condition::Expr(self.expression())),
            _ => None,
        };
        self.eat(Class::Semicolon);
        let step = self.expression_before(Class::RightParen);
        let body = self.statement();
        StatementKind::Loop(Box::new(Loop {
            init,
            condition,
            step,
            body,
            tests_first: true,
            attributes,
        }))
    }

    /// Takes an expression, if there is one, and then `end`.
    fn expression_before(&mut self, end: Class) -> Option<ExprId> {
        if self.eat(end) {
            return None;
        }
        let expression = self.expression();
        self.skip(end);
        Some(expression)
    }
}
