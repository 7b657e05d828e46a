//! Declarations and definitions of functions.

use super::precision::precision_of;
use super::storage::note_coherent_reference;
use crate::check::Checker;
use crate::check::context::Context;
use crate::check::flow::{Body, Enclosure};
use crate::check::log::Checked;
use crate::check::scope::{Meaning, check_name};
use crate::check::stmt::attributes::function_attributes;
use crate::check::types::{check_first_class, require_arithmetic};
use crate::ir::{Function, FunctionId, Variable, VariableId};
use crate::language::layout_qualifiers::Site;
use crate::language::{Contents, Direction, IntrinsicId, Keyword, Storage, Type, builtins};
use crate::source::diagnostic::{Report, Span};
use crate::syntax::ast::{self, BaseType, Parameter, Prototype};
use spirv::FunctionControl;

/// SPIR-V's limit.
const MAX_PARAMETERS: usize = 255;

impl Checker<'_> {
    pub fn function(
        &mut self,
        prototype: &Prototype,
        body: &[ast::Statement],
        end: Span,
    ) -> Checked {
        self.advance(prototype.name.span);
        let (id, parameters) = self.prototype(prototype)?;
        if self.cx.module[id].body.is_some()
            || self.cx.module.intrinsics.instruction_of(id).is_some()
        {
            let report = Report::error(
                prototype.name.span,
                format!("{} is already defined", self.cx.quoted(prototype.name.symbol)),
            );
            return Err(self
                .cx
                .report(report.related(self.cx.module[id].span, "first defined here")));
        }
        let outer = self.scopes.enter();
        for (&parameter, written) in parameters.iter().zip(&prototype.parameters) {
            if let Some(name) = written.name {
                let _ = self.scopes.declare(self.cx, name, Meaning::Variable(parameter));
            }
        }
        self.cx.module[id].parameters = parameters;
        self.cx.module[id].span = prototype.name.span;
        self.cx.module[id].end = end;
        let is_main = self.cx.text(prototype.name.symbol) == "main";
        self.flow.body = Some(Body {
            function: id,
            is_main,
            has_returned: false,
            enclosure: Enclosure::default(),
        });
        let mut statements = Vec::with_capacity(body.len());
        self.statements(body, &mut statements);
        self.cx.module[id].body = Some(statements);
        self.scopes.leave(outer);
        let has_returned = self.flow.body.take().is_some_and(|body| body.has_returned);
        match self.cx.module[id].result {
            Type::Void => Ok(()),
            _ if has_returned => Ok(()),
            result => self.cx.fail(
                end,
                format!(
                    "{} must return {}",
                    self.cx.quoted(prototype.name.symbol),
                    self.cx.shown(result)
                ),
            ),
        }
    }

    /// The function, which may have been declared before, and the parameters as they are written
    /// here.
    pub fn prototype(&mut self, prototype: &Prototype) -> Checked<(FunctionId, Vec<VariableId>)> {
        let (mut function, intrinsic) = self
            .signature(prototype)
            .inspect_err(|_| self.scopes.poison(&self.cx.module, prototype.name))?;
        let name = prototype.name;
        let parameters = function.parameters.clone();
        function.control = function_attributes(self.cx, &prototype.attributes)?;
        if self.cx.text(name.symbol) == "main" {
            let is_other_form = function.result != Type::Void || !parameters.is_empty();
            self.cx.refuse(is_other_form, name.span, "`main` must be declared `void main()`")?;
        }
        let is_built_in = self.cx.dialect.version.es
            && builtins::functions_named(self.cx.text(name.symbol))
                .any(|row| row.gate.is_open(&self.cx.dialect));
        let message = "GLSL ES does not let a shader overload a built-in function";
        self.cx.refuse(is_built_in, name.span, message)?;
        self.scopes.declare(self.cx, name, Meaning::Function)?;
        let module = &self.cx.module;
        let types = parameters.iter().map(|&parameter| module[parameter].ty).collect();
        let new = FunctionId(module.functions.len() as u32);
        let id = self.overloads.entry(name.symbol.0).or_default().declare(types, new);
        if id != new {
            function.control |= self.cx.module[id].control;
            self.cx.module[id].control = function.control;
        }
        let is_both =
            function.control.contains(FunctionControl::INLINE | FunctionControl::DONT_INLINE);
        self.cx.refuse(is_both, name.span, "a function cannot be both `inline` and `noinline`")?;
        if id == new {
            self.cx.module.intrinsics.of_functions.extend(intrinsic.map(|it| (id, it)));
            self.cx.module.functions.push(function);
            return Ok((id, parameters));
        }
        let module = &self.cx.module;
        let instruction = |last| module.intrinsics.instruction(last).map(|it| (it.number, &it.set));
        let is_same_instruction =
            instruction(intrinsic) == instruction(module.intrinsics.of_functions.get(&id).copied());
        let same_qualifiers = |a: &Variable, b: &Variable| {
            a.storage == b.storage
                && a.qualifiers.has(Keyword::Const) == b.qualifiers.has(Keyword::Const)
        };
        let mut pairs = module[id].parameters.iter().zip(&parameters);
        if module[id].result != function.result
            || intrinsic.is_some() && !is_same_instruction
            || !pairs.all(|(&a, &b)| same_qualifiers(&module[a], &module[b]))
        {
            let report = Report::error(
                name.span,
                "overloads cannot differ only in their result or their parameters' qualifiers",
            );
            return Err(self
                .cx
                .report(report.related(self.cx.module[id].span, "declared differently here")));
        }
        Ok((id, parameters))
    }

    /// The function, and the last `spirv_` qualifier of its result.
    fn signature(&mut self, prototype: &Prototype) -> Checked<(Function, Option<IntrinsicId>)> {
        let name = prototype.name;
        let specifier = &prototype.result.specifier;
        let declared =
            self.qualifiers(&prototype.result.qualifiers, Site::Result, Storage::Local)?;
        let is_const = declared.storage == Storage::Constant && self.cx.dialect.version.es;
        self.cx.refuse(is_const, name.span, "a function's result cannot be `const`")?;
        let result = self.specifier(specifier)?;
        check_first_class(self.cx, result, specifier.span, "a function's result")?;
        require_arithmetic(self.cx, result, specifier.span)?;
        let result_precision = precision_of(
            self.cx,
            &mut self.scopes,
            result,
            declared.qualifiers.precision,
            specifier.span,
        )?;
        if prototype.parameters.len() > MAX_PARAMETERS {
            let message = format!("more parameters than SPIR-V's limit of {MAX_PARAMETERS}");
            return self.cx.fail(name.span, message);
        }
        let mut parameters = Vec::with_capacity(prototype.parameters.len());
        for parameter in &prototype.parameters {
            parameters.extend(self.parameter(parameter, prototype.parameters.len() == 1)?);
        }

        let intrinsic = declared.qualifiers.intrinsic;
        if self.cx.module.intrinsics.instruction(intrinsic).is_none() {
            for &parameter in &parameters {
                own_parameter(self.cx, parameter)?;
            }
        }

        let function = Function {
            name: name.symbol,
            span: name.span,
            end: name.span,
            result,
            result_precision,
            result_keywords: declared.qualifiers.keywords,
            control: FunctionControl::NONE,
            parameters,
            body: None,
            calls: Vec::new(),
            results: Vec::new(),
        };
        Ok((function, intrinsic))
    }

    /// `None` for the `void` of `f(void)`.
    fn parameter(&mut self, parameter: &Parameter, is_alone: bool) -> Checked<Option<VariableId>> {
        let specifier = &parameter.ty.specifier;
        let span = parameter.name.map_or(specifier.span, |name| name.span);
        let is_definition = matches!(specifier.base, BaseType::Struct { .. });
        self.cx.refuse(is_definition, span, "a struct cannot be defined in a parameter list")?;
        let mut declared = self.qualifiers(
            &parameter.ty.qualifiers,
            Site::Parameter,
            Storage::Parameter(Direction::In),
        )?;
        let base = self.specifier(specifier)?;
        if base == Type::Void {
            return self
                .cx
                .refuse(!is_alone || parameter.name.is_some(), span, "a parameter cannot be `void`")
                .map(|()| None);
        }
        let ty = self.arrayed(base, &parameter.dimensions)?;
        let contents = self.cx.contents(ty);
        self.cx.refuse(contents.any(Contents::UNSIZED), span, "an array parameter needs a size")?;
        let is_written = declared.storage != Storage::Parameter(Direction::In)
            && !contents.any(Contents::OBJECT);
        let writes_opaque = is_written && contents.any(Contents::OPAQUE);
        let message = "a parameter of an opaque type cannot be `out` or `inout`";
        self.cx.refuse(writes_opaque, span, message)?;
        require_arithmetic(self.cx, ty, span)?;
        note_coherent_reference(self.cx, ty, declared.qualifiers.keywords, span)?;
        if let Some(name) = parameter.name {
            check_name(self.cx, name)?;
        }
        declared.qualifiers.precision =
            precision_of(self.cx, &mut self.scopes, ty, declared.qualifiers.precision, span)?;
        if contents.any(Contents::OBJECT) {
            declared.storage = Storage::Parameter(Direction::In);
        }
        let variable = Variable::new(
            parameter.name.map(|name| name.symbol),
            span,
            ty,
            declared.storage,
            declared.qualifiers,
        );
        Ok(Some(self.cx.module.add_variable(variable)))
    }
}

/// A parameter of a function that is no `spirv_instruction`.
fn own_parameter(cx: &mut Context, id: VariableId) -> Checked {
    let Variable { qualifiers, ty, span, .. } = cx.module[id];
    if qualifiers.has(Keyword::ByReference) && !cx.module.types.is_opaque(ty) {
        cx.module[id].storage = Storage::Parameter(Direction::InOut);
    }
    let message = "only a `spirv_instruction` has `spirv_literal` parameters";
    cx.refuse(qualifiers.has(Keyword::Literal), span, message)
}
