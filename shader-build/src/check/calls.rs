//! Calls: what the name means, and passing the arguments.

use super::overloads::Callee;
use super::scope::Meaning;
use super::{Checked, Checker};
use crate::ir::*;
use crate::language::builtins::{self, Mode};
use crate::source::diagnostic::Span;
use crate::syntax::ast::{self, Name};

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        name: Name,
        arguments: &[ast::ExprId],
        span: Span,
    ) -> Checked<ExprId> {
        let meaning = self.scopes.get(name.symbol);
        let is_function = match meaning {
            Some(meaning) => matches!(meaning, Meaning::Function),
            None => builtins::functions_named(self.text(name.symbol)).next().is_some(),
        };
        if !is_function {
            return match self.type_named(name)? {
                Some(ty) => self.constructor(ty, arguments, span),
                None if meaning.is_some() => {
                    self.fail(name.span, format!("{} is not a function", self.quoted(name.symbol)))
                }
                None => {
                    let known: Vec<&str> = builtins::functions()
                        .map(|row| row.name)
                        .chain(builtins::type_names())
                        .collect();
                    let reported = self.undeclared(name, "the function", &known);
                    self.each(arguments, Self::expr).and(Err(reported))
                }
            };
        }
        let mut arguments = self.each(arguments, Self::expr)?;
        let mut types = Vec::with_capacity(arguments.len());
        for &argument in &arguments {
            types.push(self.module[argument].ty);
        }
        let (callee, signature) = self.resolve(name, &types, span)?;
        if let Callee::BuiltIn(row) = callee {
            self.require(&row.gate, name.span, |_| format!("`{}`", row.name))?;
            self.require(&signature.gate, name.span, |_| format!("this form of `{}`", row.name))?;
        }
        for (argument, &parameter) in arguments.iter_mut().zip(&signature.parameters) {
            *argument = self.pass(*argument, parameter)?;
        }
        match callee {
            Callee::Own(id) => self.own_call(id, &arguments, span),
            Callee::BuiltIn(row) => self.built_in_call(row, &signature, arguments, span),
        }
    }

    fn pass(&mut self, argument: ExprId, (ty, mode): (Type, Mode)) -> Checked<ExprId> {
        match mode {
            Mode::Memory | Mode::Interpolant => Ok(argument),
            Mode::Out => self.check_writable(argument).map(|()| argument),
            Mode::InOut if self.contents(ty).any(Contents::RAY_QUERY) => Ok(argument),
            Mode::InOut => self
                .check_readable(argument)
                .and_then(|()| self.check_writable(argument))
                .map(|()| argument),
            _ => self.check_readable_leniently(argument).map(|()| self.converted(argument, ty)),
        }
    }

    fn own_call(&mut self, id: FunctionId, arguments: &[ExprId], span: Span) -> Checked<ExprId> {
        for (index, &argument) in arguments.iter().enumerate() {
            let Expr { ty, span, keywords, is_place, .. } = self.module[argument];
            if !self.module.types.is_opaque(ty) {
                continue;
            }
            self.refuse(
                !is_place,
                span,
                "a constructed sampler or acceleration structure can be passed only to a built-in function",
            )?;
            let promised =
                keywords.and(Keywords::MEMORY).without(Keywords::NONE.with(Keyword::Restrict));
            let parameter = &self.module[self.module[id].parameters[index]];
            let is_dropped = promised.without(parameter.qualifiers.keywords) != Keywords::NONE;
            self.refuse(
                is_dropped,
                span,
                "the parameter lacks one of this image's memory qualifiers",
            )?;
        }
        let caller = self.body.as_ref().map(|body| body.function);
        match caller {
            Some(caller) => self.module[caller].calls.push((id, span)),
            None => self.interface.initializer_calls.push((id, span)),
        }
        let Function { result, result_precision, result_keywords, .. } = self.module[id];
        let list = self.module.add_list(arguments);
        let call = self.node(ExprKind::Call(id, list), result, span);
        (self.module[call].precision, self.module[call].keywords) =
            (result_precision, result_keywords.and(Keywords::NONE.with(Keyword::NonUniform)));
        Ok(call)
    }
}
