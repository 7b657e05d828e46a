//! Declarations of variables and constants.

use super::precision::precision_of;
use super::qualifiers::Declared;
use super::warn_of_idle_qualifiers;
use crate::check::Checker;
use crate::check::interface::per_vertex::size_newest_variable;
use crate::check::log::Checked;
use crate::check::scope::Meaning;
use crate::check::types::not_constant;
use crate::ir::{Expr, ExprId, ExprKind, Statement, Variable, VariableId};
use crate::language::Extension::{
    ARB_shading_language_420pack, EXT_null_initializer, EXT_shader_non_constant_global_initializers,
};
use crate::language::layout_qualifiers::Site;
use crate::language::{Contents, Gate, Keyword, Storage, Type};
use crate::syntax::ast::{Declarator, Name, QualifiedType, Qualifier};

impl Checker<'_> {
    /// Where a variable that is declared now stands, and its storage unless a qualifier says
    /// otherwise.
    fn site(&self) -> (Site, Storage) {
        if self.flow.body.is_some() {
            (Site::Local, Storage::Local)
        } else {
            (Site::Global, Storage::Private)
        }
    }

    pub fn variables(
        &mut self,
        ty: &QualifiedType,
        declarators: &[Declarator],
        block: &mut Vec<Statement>,
    ) -> Checked {
        if declarators.is_empty() {
            warn_of_idle_qualifiers(&mut self.cx.log, &ty.qualifiers);
            if let Some(Qualifier::Layout(..)) = ty.qualifiers.first() {
                return self.specifier(&ty.specifier).map(drop);
            }
        }
        let mut head = self.declaration_head(ty);
        let mut outcome = head.map(drop);
        for declarator in declarators {
            let checked = match &mut head {
                Ok((base, declared)) => self.variable(*base, declared, declarator, block),
                Err(reported) => Err(*reported),
            };
            if checked.is_err() {
                self.scopes.poison(&self.cx.module, declarator.name);
                outcome = checked;
            }
        }
        if let (Ok(()), Ok((_, Declared { built_in_layout: Some((owner, span)), .. }))) =
            (outcome, head)
        {
            return self.cx.fail(span, format!("this layout belongs on `{owner}`"));
        }
        outcome
    }

    fn declaration_head(&mut self, ty: &QualifiedType) -> Checked<(Type, Declared)> {
        let (site, storage) = self.site();
        let declared = self.qualifiers(&ty.qualifiers, site, storage);
        let base = self.specifier(&ty.specifier)?;
        let mut declared = declared?;
        declared.qualifiers.precision = precision_of(
            self.cx,
            &mut self.scopes,
            base,
            declared.qualifiers.precision,
            ty.specifier.span,
        )?;
        Ok((base, declared))
    }

    fn variable(
        &mut self,
        base: Type,
        declared: &mut Declared,
        declarator: &Declarator,
        block: &mut Vec<Statement>,
    ) -> Checked {
        let name = declarator.name;
        self.cx.refuse(matches!(base, Type::Void), name.span, "a variable cannot be `void`")?;
        let ty = self.arrayed(base, &declarator.dimensions)?;
        let mut variable =
            Variable::new(Some(name.symbol), name.span, ty, declared.storage, declared.qualifiers);
        if let Some(initializer) = declarator.initializer {
            let value = self.initializer(ty, initializer);
            if let Ok(value) = value {
                variable.ty = self.cx.module[value].ty;
                return self.initialized(name, variable, value, block);
            }
            // Its type is known, so its uses can still be checked.
            if declared.storage != Storage::Constant && !self.cx.contents(ty).any(Contents::UNSIZED)
            {
                self.introduce(name, variable, block)?;
            }
            return value.map(drop);
        }
        if self.flow.body.is_none()
            && self.cx.text(name.symbol).starts_with("gl_")
            && declared.qualifiers.intrinsic.is_none()
        {
            return self.redeclare_variable(name, &variable, declared);
        }
        if let Type::Array(_) = ty
            && self.sizes.resize(self.cx, &self.scopes, name, &variable)?
        {
            return Ok(());
        }
        let message = "a constant needs an initialiser";
        self.cx.refuse(matches!(declared.storage, Storage::Constant), name.span, message)?;
        self.check_variable(&mut variable, declared.xfb_stride)?;
        self.introduce(name, variable, block)?;
        size_newest_variable(&mut self.cx.module, &mut self.cx.log, &self.sizes)
    }

    fn initialized(
        &mut self,
        name: Name,
        mut variable: Variable,
        value: ExprId,
        block: &mut Vec<Statement>,
    ) -> Checked {
        let Expr { span, kind, value: constant, .. } = self.cx.module[value];
        let is_zero = matches!(kind, ExprKind::Zero);
        // SPIR-V has no constant pointers.
        let constant = constant.filter(|_| !matches!(variable.ty, Type::Reference(_)));
        match variable.storage {
            Storage::Local => {}
            Storage::Constant if constant.is_some() => variable.initializer = Some(value),
            Storage::Constant => {
                if !is_zero && !self.cx.folder.is_table_lookup(&self.cx.module, value) {
                    if self.flow.body.is_none() {
                        let message =
                            "a global constant's initialiser must be a constant expression";
                        return Err(self.cx.report(not_constant(
                            &self.cx.module,
                            value,
                            message.into(),
                        )));
                    }
                    let gate = Gate::desktop(420)
                        .or(&[ARB_shading_language_420pack, EXT_null_initializer]);
                    self.cx.require(&gate, span, |_| {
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
                self.cx.require(&gate, span, |_| {
                    "a global's initialiser that is no constant expression".into()
                })?;
            }
            Storage::Shared if is_zero => variable.initializer = Some(value),
            _ => {
                let message = "a variable with this storage qualifier cannot have an initialiser";
                return self.cx.fail(span, message);
            }
        }
        self.check_variable(&mut variable, None)?;
        let is_assigned = variable.initializer.is_none();
        let id = self.introduce(name, variable, block)?;
        if is_assigned {
            let target = self.cx.module.add_use(id, name.span);
            let assignment = Statement::Expr(self.cx.node(
                ExprKind::Assign(target, value),
                self.cx.module[id].ty,
                name.span.to(span),
            ));
            match self.flow.body {
                Some(_) => block.push(assignment),
                None => self.cx.module.initializers.push(assignment),
            }
        }
        Ok(())
    }

    fn introduce(
        &mut self,
        name: Name,
        variable: Variable,
        block: &mut Vec<Statement>,
    ) -> Checked<VariableId> {
        let id = if self.flow.body.is_some() {
            let id = self.cx.module.add_variable(variable);
            block.push(Statement::Declare(id));
            id
        } else {
            self.cx.module.add_global(variable)
        };
        self.scopes.declare(self.cx, name, Meaning::Variable(id)).map(|()| id)
    }
}
