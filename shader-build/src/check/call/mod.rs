//! Calls: what the name means, and passing the arguments.

mod atomics;
mod built_in_calls;
mod cooperative;
mod learning;
pub(super) mod overloads;
mod ranking;
mod regrouping;
mod signatures;
mod tensors;
#[cfg(test)]
mod tests;
mod texture_signatures;
pub(super) mod textures;
#[cfg(test)]
mod written_calls;

use super::Checker;
use super::context::Context;
use super::expr::coercion::convert;
use super::expr::constructors::constructor;
use super::expr::places::{check_readable, check_readable_leniently, check_writable};
use super::flow::Flow;
use super::log::Checked;
use super::scope::Meaning;
use crate::check::expr::constructors::changes_uses;
use crate::check::expr::places::storage_of;
use crate::ir::{Expr, ExprId, ExprKind, Function, FunctionId, Storage};
use crate::language::builtins::{self, Passing};
use crate::language::{Contents, Keyword, Keywords, Type};
use crate::source::diagnostic::Span;
use crate::syntax::ast::{self, Name};
use built_in_calls::built_in_call;
use overloads::resolve;
use ranking::{Callee, Candidate};

impl Checker<'_> {
    /// An argument that may be the name of a function, for the callee to call.
    fn function_or_expr(&mut self, id: ast::ExprId) -> Checked<ExprId> {
        let ast::Expr { kind: ast::ExprKind::Name(symbol), span } = self.ast.exprs[id.0 as usize]
        else {
            return self.expr(id);
        };
        let Some(Meaning::Function) = self.scopes.get(symbol) else { return self.expr(id) };
        let Some(function) = self.overloads[&symbol.0].only() else {
            return self.cx.fail(span, "an overloaded function cannot be an argument");
        };
        self.flow.note_call(&mut self.cx.module, function, span);
        Ok(self.cx.node(ExprKind::Function(function), Type::Function, span))
    }

    pub fn call(&mut self, name: Name, arguments: &[ast::ExprId], span: Span) -> Checked<ExprId> {
        let meaning = self.scopes.get(name.symbol);
        let is_function = match meaning {
            Some(meaning) => matches!(meaning, Meaning::Function),
            None => builtins::functions_named(self.cx.text(name.symbol)).next().is_some(),
        };
        if !is_function {
            return match self.scopes.type_named(self.cx, name)? {
                Some(ty) => {
                    let arguments = self.each(arguments, Self::value)?;
                    constructor(self.cx, ty, arguments, span)
                }
                None if meaning.is_some() => self
                    .cx
                    .fail(name.span, format!("{} is not a function", self.cx.quoted(name.symbol))),
                None => {
                    let known: Vec<&str> = builtins::functions()
                        .map(|row| row.name)
                        .chain(builtins::type_names())
                        .collect();
                    let reported = self.scopes.undeclared(self.cx, name, "the function", &known);
                    self.each(arguments, Self::expr).and(Err(reported))
                }
            };
        }
        let takes_functions =
            changes_uses(&self.cx.dialect) && self.cx.text(name.symbol).starts_with("coopMat");
        let mut arguments = self
            .each(arguments, if takes_functions { Self::function_or_expr } else { Self::expr })?;
        let mut types = Vec::with_capacity(arguments.len());
        for &argument in &arguments {
            types.push(self.cx.module[argument].ty);
        }
        let own = meaning.and_then(|_| self.overloads.get(&name.symbol.0));
        let Candidate { callee, signature } = resolve(self.cx, own, name, &types, span)?;
        if let Callee::BuiltIn(row) = callee {
            self.cx.require(&row.gate, name.span, |_| format!("`{}`", row.name))?;
            self.cx
                .require(&signature.gate, name.span, |_| format!("this form of `{}`", row.name))?;
        }
        for (argument, &parameter) in arguments.iter_mut().zip(&signature.parameters) {
            *argument = pass(self.cx, *argument, parameter)?;
        }
        match callee {
            Callee::Own(id) if self.cx.module.intrinsics.instruction_of(id).is_some() => {
                instruction_call(self.cx, id, &arguments, span)
            }
            Callee::Own(id) => own_call(self.cx, &mut self.flow, id, &arguments, span),
            Callee::BuiltIn(row) => {
                built_in_call(self.cx, &mut self.flow, row, &signature, arguments, span)
            }
        }
    }
}

fn pass(cx: &mut Context, argument: ExprId, (ty, passing): (Type, Passing)) -> Checked<ExprId> {
    match passing {
        Passing::Memory | Passing::Interpolant => Ok(argument),
        Passing::Out => check_writable(cx, argument).map(|()| argument),
        Passing::InOut if cx.contents(ty).any(Contents::OBJECT) => Ok(argument),
        Passing::InOut => check_readable(cx, argument)
            .and_then(|()| check_writable(cx, argument))
            .map(|()| argument),
        Passing::In
        | Passing::Constant
        | Passing::Literal
        | Passing::Lane
        | Passing::ClusterSize
        | Passing::Committed
        | Passing::Payload(_) => {
            check_readable_leniently(cx, argument).map(|()| convert(cx, argument, ty))
        }
    }
}

/// A call of a function that stands for one instruction.
fn instruction_call(
    cx: &mut Context,
    id: FunctionId,
    arguments: &[ExprId],
    span: Span,
) -> Checked<ExprId> {
    for (index, &argument) in arguments.iter().enumerate() {
        let Expr { ty, span, kind, is_place, .. } = cx.module[argument];
        let parameter = &cx.module[cx.module[id].parameters[index]];
        if parameter.qualifiers.has(Keyword::Literal) {
            let is_word = cx.module.literal(argument).is_some()
                && ty.scalar().is_some_and(|it| it.width() <= 32);
            cx.refuse(!is_word, span, "this argument must be a constant of at most 32 bits")?;
        } else if parameter.is_pointer_operand() {
            let has_address = is_place && !matches!(kind, ExprKind::Swizzle(_, it) if it.len > 1);
            cx.refuse(!has_address, span, "this argument must be a variable, or a part of one")?;
            if let Some(root) = cx.module.root(argument) {
                cx.module[root].needs_memory = true;
            }
        }
        let is_several = cx.module.types.is_opaque(ty) && ty.is_aggregate();
        cx.refuse(is_several, span, "an instruction takes opaque values only one by one")?;
    }
    let kind = ExprKind::Call(id, cx.module.add_list(arguments));
    Ok(cx.node(kind, cx.module[id].result, span))
}

fn own_call(
    cx: &mut Context,
    flow: &mut Flow,
    id: FunctionId,
    arguments: &[ExprId],
    span: Span,
) -> Checked<ExprId> {
    for (index, &argument) in arguments.iter().enumerate() {
        let Expr { ty, span, keywords, is_place, .. } = cx.module[argument];
        if !cx.module.types.is_opaque(ty) {
            continue;
        }
        let message = "a constructed sampler or acceleration structure can be passed only to a \
                       built-in function";
        cx.refuse(!is_place, span, message)?;
        let is_in_heap = storage_of(&cx.module, argument).is_some_and(Storage::is_heap);
        cx.refuse(is_in_heap, span, "descriptors in a heap block can be passed only one by one")?;
        let promised =
            keywords.and(Keywords::MEMORY).without(Keywords::NONE.with(Keyword::Restrict));
        let parameter = &cx.module[cx.module[id].parameters[index]];
        let is_dropped = promised.without(parameter.qualifiers.keywords) != Keywords::NONE;
        cx.refuse(is_dropped, span, "the parameter lacks one of this image's memory qualifiers")?;
    }
    flow.note_call(&mut cx.module, id, span);
    let Function { result, result_precision, result_keywords, .. } = cx.module[id];
    let list = cx.module.add_list(arguments);
    let call = cx.node(ExprKind::Call(id, list), result, span);
    cx.module[call].precision = result_precision;
    cx.module[call].keywords = result_keywords.and(Keywords::NONE.with(Keyword::NonUniform));
    Ok(call)
}
