//! Declarations of variables and constants, and qualifiers that stand alone.

use super::qualifiers::{Declared, Site, precision_named};
use super::scope::Meaning;
use super::{Checked, Checker};
use crate::ir::*;
use crate::language::Extension::*;
use crate::language::Gate;
use crate::source::diagnostic::{Report, Span};
use crate::syntax::ast::{
    Declaration, DeclarationKind, Declarator, Name, QualifiedType, Qualifier,
};

impl Checker<'_> {
    /// Local variables, and the assignments that initialise them, go to `block`.
    pub(super) fn declaration(
        &mut self,
        declaration: &Declaration,
        block: &mut Vec<Statement>,
    ) -> Checked {
        let span = declaration.span;
        self.advance(span);
        match &declaration.kind {
            DeclarationKind::Variables { ty, declarators } => {
                self.variables(ty, declarators, block)
            }
            DeclarationKind::Block { qualifiers, name, members, instance } => {
                self.refuse(
                    self.body.is_some(),
                    name.span,
                    "a block cannot be declared inside a function",
                )?;
                self.block(qualifiers, *name, members, instance.as_ref())
            }
            DeclarationKind::Prototype(prototype) => {
                let is_local = self.body.is_some() && self.dialect.version.es;
                self.refuse(
                    is_local,
                    span,
                    "GLSL ES has no function declarations inside functions",
                )?;
                self.prototype(prototype).map(drop)
            }
            DeclarationKind::Precision { precision, ty } => {
                self.default_precision(precision_named(*precision), ty)
            }
            DeclarationKind::Qualifiers { qualifiers, names, attributes } => {
                self.function_attributes(attributes)?;
                match names.as_slice() {
                    [] => self.defaults(qualifiers, span),
                    _ => names.iter().try_for_each(|&name| self.requalify(qualifiers, name)),
                }
            }
        }
    }

    fn site(&self) -> (Site, Storage) {
        if self.body.is_some() {
            (Site::Local, Storage::Local)
        } else {
            (Site::Global, Storage::Private)
        }
    }

    pub(super) fn variables(
        &mut self,
        ty: &QualifiedType,
        declarators: &[Declarator],
        block: &mut Vec<Statement>,
    ) -> Checked {
        if declarators.is_empty() {
            self.warn_of_idle_qualifiers(&ty.qualifiers);
            if let Some(Qualifier::Layout(..)) = ty.qualifiers.first() {
                return self.specifier(&ty.specifier).map(drop);
            }
        }
        let head = self.declaration_head(ty);
        let mut outcome = head.map(drop);
        for declarator in declarators {
            if let Err(reported) =
                head.and_then(|(base, declared)| self.variable(base, &declared, declarator, block))
            {
                self.poison(declarator.name);
                outcome = Err(reported);
            }
        }
        if let Some(span) = self.interface.redeclaration_layout.take() {
            self.refuse(
                outcome.is_ok(),
                span,
                "this layout belongs on `gl_FragCoord` or `gl_FragDepth`",
            )?;
        }
        outcome
    }

    /// For qualifiers before a type with no variable after it.
    fn warn_of_idle_qualifiers(&mut self, qualifiers: &[Qualifier]) {
        let report = match qualifiers.first() {
            None => return,
            Some(Qualifier::Layout(name, _)) => {
                Report::glslc_warning(name.span, "a layout qualifier has no effect on a type")
            }
            Some(&Qualifier::Keyword(_, span)) => {
                Report::warning(span, "a qualifier has no effect on a type")
            }
        };
        self.report(report.help("put it on a variable of the type"));
    }

    fn declaration_head(&mut self, ty: &QualifiedType) -> Checked<(Type, Declared)> {
        let (site, storage) = self.site();
        let declared = self.qualifiers(&ty.qualifiers, site, storage);
        let (base, mut declared) = (self.specifier(&ty.specifier)?, declared?);
        declared.qualifiers.precision =
            self.precision_of(base, declared.qualifiers.precision, ty.specifier.span)?;
        Ok((base, declared))
    }

    fn variable(
        &mut self,
        base: Type,
        declared: &Declared,
        declarator: &Declarator,
        block: &mut Vec<Statement>,
    ) -> Checked {
        let name = declarator.name;
        self.refuse(matches!(base, Type::Void), name.span, "a variable cannot be `void`")?;
        let ty = self.arrayed(base, &declarator.dimensions)?;
        let mut variable =
            Variable::new(Some(name.symbol), name.span, ty, declared.storage, declared.qualifiers);
        if let Some(initializer) = declarator.initializer {
            let value = self.initializer(ty, initializer);
            if let Ok(value) = value {
                variable.ty = self.module[value].ty;
                return self.initialized(name, variable, value, block);
            }
            // Its type is known, so its uses can still be checked.
            if declared.storage != Storage::Constant && !self.contents(ty).any(Contents::UNSIZED) {
                self.introduce(name, variable, block)?;
            }
            return value.map(drop);
        }
        if self.body.is_none() && self.text(name.symbol).starts_with("gl_") {
            return self.redeclare_variable(name, &variable, declared);
        }
        if let Type::Array(_) = ty
            && self.resize(name, &variable)?
        {
            return Ok(());
        }
        self.refuse(
            matches!(declared.storage, Storage::Constant),
            name.span,
            "a constant needs an initialiser",
        )?;
        self.check_variable(&mut variable, declared.xfb_stride)?;
        self.introduce(name, variable, block)?;
        self.size_per_vertex_arrays_after_declaration()
    }

    fn initialized(
        &mut self,
        name: Name,
        mut variable: Variable,
        value: ExprId,
        block: &mut Vec<Statement>,
    ) -> Checked {
        let Expr { span, kind, value: constant, .. } = self.module[value];
        let is_zero = matches!(kind, ExprKind::Zero);
        // SPIR-V has no constant pointers.
        let constant = constant.filter(|_| !matches!(variable.ty, Type::Reference(_)));
        match variable.storage {
            Storage::Local => {}
            Storage::Constant if constant.is_some() => variable.initializer = Some(value),
            Storage::Constant => {
                if !is_zero && !self.is_table_lookup(value) {
                    let is_global = self.body.is_none();
                    self.refuse(
                        is_global,
                        span,
                        "a global constant's initialiser must be a constant expression",
                    )?;
                    let gate = Gate::desktop(420)
                        .or(&[ARB_shading_language_420pack, EXT_null_initializer]);
                    self.require(&gate, span, |_| {
                        "a constant whose initialiser is no constant expression".into()
                    })?;
                }
                variable.storage = self.site().1;
                variable.qualifiers.keywords = variable.qualifiers.keywords.with(Keyword::Const);
            }
            Storage::Private if constant.is_some() => variable.initializer = Some(value),
            Storage::Private => {
                let gate = Gate::desktop(140)
                    .or(&[EXT_shader_non_constant_global_initializers, EXT_null_initializer]);
                self.require(&gate, span, |_| {
                    "a global's initialiser that is no constant expression".into()
                })?;
            }
            Storage::Shared if is_zero => variable.initializer = Some(value),
            _ => {
                return self.fail(
                    span,
                    "a variable with this storage qualifier cannot have an initialiser",
                );
            }
        }
        self.check_variable(&mut variable, None)?;
        let is_assigned = variable.initializer.is_none();
        let id = self.introduce(name, variable, block)?;
        if is_assigned {
            let target = self.variable_expr(id, name.span);
            let assignment = Statement::Expr(self.node(
                ExprKind::Assign(target, value),
                self.module[id].ty,
                name.span.to(span),
            ));
            if self.body.is_some() { block } else { &mut self.module.initializers }
                .push(assignment);
        }
        Ok(())
    }

    pub(super) fn add_global(&mut self, variable: Variable) -> VariableId {
        let id = self.module.add_variable(variable);
        self.module.globals.push(id);
        id
    }

    fn introduce(
        &mut self,
        name: Name,
        variable: Variable,
        block: &mut Vec<Statement>,
    ) -> Checked<VariableId> {
        let id = if self.body.is_some() {
            let id = self.module.add_variable(variable);
            block.push(Statement::Declare(id));
            id
        } else {
            self.add_global(variable)
        };
        self.declare(name, Meaning::Variable(id)).map(|()| id)
    }

    /// `layout(..) in;` and the like. The execution modes among them take effect as they are read.
    fn defaults(&mut self, qualifiers: &[Qualifier], span: Span) -> Checked {
        self.refuse(self.body.is_some(), span, "defaults cannot be declared inside a function")?;
        let declared = self.qualifiers(qualifiers, Site::Defaults, Storage::Private)?;
        let own = declared.qualifiers;
        let has_more = own.keywords != Keywords::NONE || own.precision != Precision::None;
        self.refuse(
            has_more,
            span,
            "a declaration of defaults takes only layout and storage qualifiers",
        )?;
        match declared.storage {
            Storage::Uniform | Storage::Buffer | Storage::Shared => {
                self.require_packing(declared.storage, declared.packing, span)?;
                let defaults = self.interface.block_defaults(declared.storage);
                *defaults = (declared.packing.or(defaults.0), own.row_major.or(defaults.1));
            }
            Storage::Output => self.feedback_defaults(&declared, span)?,
            Storage::Input => {}
            _ if matches!(qualifiers, [Qualifier::Layout(..)]) => {
                self.module.modes.primitive_culling = true
            }
            _ => {
                return self.fail(
                    span,
                    "defaults can be declared only for `uniform`, `buffer`, `in` and `out`",
                );
            }
        }
        Ok(())
    }

    /// `invariant gl_Position;`, `precise x;`, or the forward declaration of a buffer reference.
    fn requalify(&mut self, qualifiers: &[Qualifier], name: Name) -> Checked {
        let is_layout = |qualifier: &Qualifier| matches!(qualifier, Qualifier::Layout(..));
        let is_buffer = qualifiers
            .iter()
            .any(|qualifier| matches!(qualifier, Qualifier::Keyword(Keyword::Buffer, _)));
        if !is_buffer && self.type_named(name)?.is_some() {
            self.warn_of_idle_qualifiers(qualifiers);
            if qualifiers.first().is_some_and(is_layout) {
                return Ok(());
            }
        }
        let declared = self.qualifiers(
            qualifiers,
            if is_buffer { Site::Block } else { Site::Global },
            Storage::Private,
        )?;
        if declared.is_reference {
            return self.forward_declaration(name, declared);
        }
        if self.type_named(name)?.is_some() {
            return Ok(());
        }
        if let Some(id) = declared.qualifiers.constant_id {
            return self.specialize_built_in(name, id);
        }
        let added = declared.qualifiers.keywords;
        let is_valid = declared.storage == Storage::Private
            && added != Keywords::NONE
            && added.without(Keywords::of(&[Keyword::Invariant, Keyword::Precise]))
                == Keywords::NONE
            && !qualifiers.iter().any(is_layout);
        self.refuse(
            !is_valid,
            name.span,
            "only `invariant` and `precise` can be added to a declared variable",
        )?;
        let named = self.name(name)?;
        let Some(root) = self.module.root(named) else {
            return self.fail(name.span, "a constant cannot be requalified");
        };
        if added.has(Keyword::Invariant) {
            self.refuse(
                self.body.is_some(),
                name.span,
                "`invariant` can be declared only at global scope",
            )?;
            self.check_invariant(self.module[root].storage, name.span)?;
        }
        let qualifiers = match (self.module[named].kind, self.module[root].ty) {
            (ExprKind::Member(_, index), Type::Struct(id)) => {
                &mut self.module.types[id].members[index as usize].qualifiers
            }
            _ => &mut self.module[root].qualifiers,
        };
        qualifiers.keywords = qualifiers.keywords.or(added);
        Ok(())
    }
}
