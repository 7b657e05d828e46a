//! Function declarations and definitions, the entry point and the call graph.

use super::qualifiers::Site;
use super::scope::Meaning;
use super::statements::Body;
use super::{Checked, Checker};
use crate::ir::*;
use crate::language::builtins;
use crate::source::diagnostic::{Report, Span};
use crate::syntax::ast::{self, BaseType, Parameter, Prototype};

/// SPIR-V's limit.
const MAX_PARAMETERS: usize = 255;

impl Checker<'_> {
    pub(super) fn function(
        &mut self,
        prototype: &Prototype,
        body: &[ast::Statement],
        end: Span,
    ) -> Checked {
        self.advance(prototype.name.span);
        let (id, parameters) = self.prototype(prototype)?;
        if self.module[id].body.is_some() {
            let report = Report::error(
                prototype.name.span,
                format!("{} is already defined", self.quoted(prototype.name.symbol)),
            );
            return Err(self.report(report.related(self.module[id].span, "first defined here")));
        }
        let outer = self.scopes.enter();
        for (&parameter, written) in parameters.iter().zip(&prototype.parameters) {
            if let Some(name) = written.name {
                let _ = self.declare(name, Meaning::Variable(parameter));
            }
        }
        (self.module[id].parameters, self.module[id].span) = (parameters, prototype.name.span);
        self.body = Some(Body::new(id));
        let mut statements = Vec::with_capacity(body.len());
        self.statements(body, &mut statements);
        self.module[id].body = Some(statements);
        self.scopes.leave(outer);
        let has_returned = self.body.take().is_some_and(|body| body.has_returned);
        match self.module[id].result {
            Type::Void => Ok(()),
            _ if has_returned => Ok(()),
            result => self.fail(
                end,
                format!(
                    "{} must return {}",
                    self.quoted(prototype.name.symbol),
                    self.shown(result)
                ),
            ),
        }
    }

    /// The function, which may have been declared before, and the parameters as they are written here.
    pub(super) fn prototype(
        &mut self,
        prototype: &Prototype,
    ) -> Checked<(FunctionId, Vec<VariableId>)> {
        let function = self.signature(prototype).inspect_err(|_| self.poison(prototype.name))?;
        let (name, parameters) = (prototype.name, function.parameters.clone());
        self.function_attributes(&prototype.attributes)?;
        if self.text(name.symbol) == "main" {
            let is_other_form = function.result != Type::Void || !parameters.is_empty();
            self.refuse(is_other_form, name.span, "`main` must be declared `void main()`")?;
        }
        let is_built_in = self.dialect.version.es
            && builtins::functions_named(self.text(name.symbol))
                .any(|row| row.gate.is_open(&self.dialect));
        self.refuse(
            is_built_in,
            name.span,
            "GLSL ES does not let a shader overload a built-in function",
        )?;
        self.declare(name, Meaning::Function)?;
        let module = &self.module;
        let types = parameters.iter().map(|&parameter| module[parameter].ty).collect();
        let new = FunctionId(module.functions.len() as u32);
        let id = self.overloads.entry(name.symbol.0).or_default().declare(types, new);
        if id == new {
            self.module.functions.push(function);
            return Ok((id, parameters));
        }
        let same_qualifiers = |a: &Variable, b: &Variable| {
            a.storage == b.storage
                && a.qualifiers.has(Keyword::Const) == b.qualifiers.has(Keyword::Const)
        };
        let mut pairs = module[id].parameters.iter().zip(&parameters);
        if module[id].result != function.result
            || !pairs.all(|(&a, &b)| same_qualifiers(&module[a], &module[b]))
        {
            let report = Report::error(
                name.span,
                "overloads cannot differ only in their result or their parameters' qualifiers",
            );
            return Err(
                self.report(report.related(self.module[id].span, "declared differently here"))
            );
        }
        Ok((id, parameters))
    }

    fn signature(&mut self, prototype: &Prototype) -> Checked<Function> {
        let (name, specifier) = (prototype.name, &prototype.result.specifier);
        let declared =
            self.qualifiers(&prototype.result.qualifiers, Site::Result, Storage::Local)?;
        let is_const = declared.storage == Storage::Constant && self.dialect.version.es;
        self.refuse(is_const, name.span, "a function's result cannot be `const`")?;
        let result = self.specifier(specifier)?;
        self.check_first_class(result, specifier.span, "a function's result")?;
        self.require_arithmetic(result, specifier.span)?;
        let result_precision =
            self.precision_of(result, declared.qualifiers.precision, specifier.span)?;
        if prototype.parameters.len() > MAX_PARAMETERS {
            return self.fail(
                name.span,
                format!("more parameters than SPIR-V's limit of {MAX_PARAMETERS}"),
            );
        }
        let mut parameters = Vec::with_capacity(prototype.parameters.len());
        for parameter in &prototype.parameters {
            parameters.extend(self.parameter(parameter, prototype.parameters.len() == 1)?);
        }
        let (result_keywords, calls, results) =
            (declared.qualifiers.keywords, Vec::new(), Vec::new());
        Ok(Function {
            name: name.symbol,
            span: name.span,
            result,
            result_precision,
            result_keywords,
            parameters,
            body: None,
            calls,
            results,
        })
    }

    /// `None` for the `void` of `f(void)`.
    fn parameter(&mut self, parameter: &Parameter, is_alone: bool) -> Checked<Option<VariableId>> {
        let specifier = &parameter.ty.specifier;
        let span = parameter.name.map_or(specifier.span, |name| name.span);
        let is_definition = matches!(specifier.base, BaseType::Struct { .. });
        self.refuse(is_definition, span, "a struct cannot be defined in a parameter list")?;
        let mut declared = self.qualifiers(
            &parameter.ty.qualifiers,
            Site::Parameter,
            Storage::Parameter(Direction::In),
        )?;
        let base = self.specifier(specifier)?;
        if base == Type::Void {
            return self
                .refuse(!is_alone || parameter.name.is_some(), span, "a parameter cannot be `void`")
                .map(|()| None);
        }
        let ty = self.arrayed(base, &parameter.dimensions)?;
        let contents = self.contents(ty);
        self.refuse(contents.any(Contents::UNSIZED), span, "an array parameter needs a size")?;
        let is_written = declared.storage != Storage::Parameter(Direction::In)
            && !contents.any(Contents::RAY_QUERY);
        let writes_opaque = is_written && contents.any(Contents::OPAQUE);
        self.refuse(
            writes_opaque,
            span,
            "a parameter of an opaque type cannot be `out` or `inout`",
        )?;
        self.require_arithmetic(ty, span)?;
        self.note_coherent_reference(ty, declared.qualifiers.keywords, span)?;
        if let Some(name) = parameter.name {
            self.check_name(name)?;
        }
        declared.qualifiers.precision =
            self.precision_of(ty, declared.qualifiers.precision, span)?;
        if contents.any(Contents::RAY_QUERY) {
            declared.storage = Storage::Parameter(Direction::In);
        }
        let variable = Variable::new(
            parameter.name.map(|name| name.symbol),
            span,
            ty,
            declared.storage,
            declared.qualifiers,
        );
        Ok(Some(self.module.add_variable(variable)))
    }

    pub(super) fn entry_point(&mut self) -> Checked<FunctionId> {
        let is_main =
            |function: &Function| function.body.is_some() && self.text(function.name) == "main";
        match self.module.functions.iter().rposition(is_main) {
            Some(index) => Ok(FunctionId(index as u32)),
            None => self.fail(Span::token(0), "the shader has no `void main()`"),
        }
    }

    /// Refuses what this stage cannot do, unless it stands in a function that is never called:
    /// shaders of several stages share headers.
    pub(super) fn refuse_if_reached(
        &mut self,
        is_wrong: bool,
        span: Span,
        message: &str,
    ) -> Checked {
        match self.body.as_ref().map(|body| body.function) {
            Some(id) if is_wrong && self.text(self.module[id].name) != "main" => {
                self.interface.errors_if_reached.push((id, Report::error(span, message)));
                Ok(())
            }
            _ => self.refuse(is_wrong, span, message),
        }
    }

    /// Reports what [`Self::refuse_if_reached`] put off, and forgets what is never called.
    pub(super) fn check_reached_functions(&mut self) {
        let mut is_reached = vec![false; self.module.functions.len()];
        let mut pending = vec![self.module.entry];
        while let Some(function) = pending.pop() {
            if !std::mem::replace(&mut is_reached[function.0 as usize], true) {
                pending.extend(self.module[function].calls.iter().map(|call| call.0));
            }
        }
        let derivatives = &mut self.interface.derivatives;
        derivatives.retain(|(function, _)| function.is_none_or(|id| is_reached[id.0 as usize]));
        for (function, report) in std::mem::take(&mut self.interface.errors_if_reached) {
            if is_reached[function.0 as usize] {
                self.report(report);
            }
        }
    }

    /// Refuses recursion anywhere, and a call that the entry point can reach of a function that has no body.
    pub(super) fn check_call_graph(&mut self) -> Checked {
        #[derive(Clone, Copy)]
        enum State {
            New,
            Open,
            Done,
        }
        let entry = self.module.entry;
        self.module[entry].calls.append(&mut self.interface.initializer_calls);
        let mut states = vec![State::New; self.module.functions.len()];
        for root in std::iter::once(entry.0).chain(0..states.len() as u32) {
            let mut stack = Vec::new();
            if let State::New = states[root as usize] {
                stack.push((FunctionId(root), 0));
            }
            while let Some((caller, next)) = stack.pop() {
                let call = self.module[caller].calls.get(next);
                states[caller.0 as usize] = if call.is_some() { State::Open } else { State::Done };
                let Some(&(callee, span)) = call else { continue };
                stack.push((caller, next + 1));
                let Function { name, ref body, .. } = self.module[callee];
                match states[callee.0 as usize] {
                    State::Open => {
                        return self.fail(
                            span,
                            format!(
                                "this call makes {} recursive, which GLSL forbids",
                                self.quoted(name)
                            ),
                        );
                    }
                    _ if root == entry.0 && body.is_none() => {
                        return self.fail(
                            span,
                            format!("{} is declared but never defined", self.quoted(name)),
                        );
                    }
                    State::New => stack.push((callee, 0)),
                    State::Done => {}
                }
            }
        }
        Ok(())
    }
}
