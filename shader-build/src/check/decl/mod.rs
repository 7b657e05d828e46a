//! Declarations. This file tells their kinds apart, and handles qualifiers that stand alone.

mod block_rules;
pub(super) mod blocks;
pub(super) mod built_ins;
mod functions;
pub(super) mod heaps;
mod initializers;
mod intrinsics;
mod layouts;
pub(super) mod outputs;
mod precision;
mod qualifiers;
mod redeclarations;
mod resources;
mod specifiers;
pub(super) mod stage_modes;
pub(super) mod storage;
pub(super) mod templates;
mod variables;
mod varyings;

use super::Checker;
use super::log::{Checked, Log};
use super::stmt::attributes::function_attributes;
use crate::ir::{ExprKind, Statement};
use crate::language::layout_qualifiers::Site;
use crate::language::{Keyword, Keywords, Precision, Storage, Type};
use crate::source::diagnostic::{Report, Span};
use crate::syntax::ast::{Declaration, DeclarationKind, Name, Qualifier};
use block_rules::require_packing;
use precision::set_default_precision;
use varyings::check_invariant;

impl Checker<'_> {
    /// Local variables, and the assignments that initialise them, go to `block`.
    pub fn declaration(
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
                let message = "a block cannot be declared inside a function";
                self.cx.refuse(self.flow.body.is_some(), name.span, message)?;
                self.block(qualifiers, *name, members, instance.as_ref())
            }
            DeclarationKind::Prototype(prototype) => {
                let is_local = self.flow.body.is_some() && self.cx.dialect.version.es;
                let message = "GLSL ES has no function declarations inside functions";
                self.cx.refuse(is_local, span, message)?;
                self.prototype(prototype).map(drop)
            }
            DeclarationKind::Precision { precision, ty } => {
                let named = self.specifier(ty)?;
                set_default_precision(
                    self.cx,
                    &mut self.scopes,
                    precision.precision(),
                    named,
                    ty.span,
                )
            }
            DeclarationKind::Qualifiers { qualifiers, names, attributes } => {
                function_attributes(self.cx, attributes)?;
                match names.as_slice() {
                    [] => self.defaults(qualifiers, span),
                    _ => names.iter().try_for_each(|&name| self.requalify(qualifiers, name)),
                }
            }
        }
    }

    /// `layout(..) in;` and the like. The execution modes among them take effect as they are read.
    fn defaults(&mut self, qualifiers: &[Qualifier], span: Span) -> Checked {
        let message = "defaults cannot be declared inside a function";
        self.cx.refuse(self.flow.body.is_some(), span, message)?;
        let declared = self.qualifiers(qualifiers, Site::Defaults, Storage::Private)?;
        let own = declared.qualifiers;
        let has_more = own.keywords != Keywords::NONE || own.precision != Precision::None;
        let message = "a declaration of defaults takes only layout and storage qualifiers";
        self.cx.refuse(has_more, span, message)?;
        match declared.storage {
            Storage::Uniform | Storage::Buffer | Storage::Shared => {
                require_packing(self.cx, declared.storage, declared.packing, span)?;
                self.blocks.set_defaults(&declared);
            }
            Storage::Output => self.outputs.set(self.cx, &declared, span)?,
            Storage::Input => {}
            // Such as `layout(primitive_culling);`
            _ if matches!(qualifiers, [Qualifier::Layout(..) | Qualifier::Intrinsic(..)]) => {}
            _ => {
                let message =
                    "defaults can be declared only for `uniform`, `buffer`, `in` and `out`";
                return self.cx.fail(span, message);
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
        if !is_buffer && self.scopes.type_named(self.cx, name)?.is_some() {
            warn_of_idle_qualifiers(&mut self.cx.log, qualifiers);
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
        if self.scopes.type_named(self.cx, name)?.is_some() {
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
        let message = "only `invariant` and `precise` can be added to a declared variable";
        self.cx.refuse(!is_valid, name.span, message)?;
        let named = self.name(name)?;
        let Some(root) = self.cx.module.root(named) else {
            return self.cx.fail(name.span, "a constant cannot be requalified");
        };
        if added.has(Keyword::Invariant) {
            let message = "`invariant` can be declared only at global scope";
            self.cx.refuse(self.flow.body.is_some(), name.span, message)?;
            check_invariant(self.cx, self.cx.module[root].storage, name.span)?;
        }
        let qualifiers = match (self.cx.module[named].kind, self.cx.module[root].ty) {
            (ExprKind::Member(_, index), Type::Struct(id)) => {
                &mut self.cx.module.types[id].members[index as usize].qualifiers
            }
            _ => &mut self.cx.module[root].qualifiers,
        };
        qualifiers.keywords = qualifiers.keywords.or(added);
        Ok(())
    }
}

/// For qualifiers before a type with no variable after it.
fn warn_of_idle_qualifiers(log: &mut Log, qualifiers: &[Qualifier]) {
    let report = match qualifiers.first() {
        None => return,
        Some(Qualifier::Layout(name, _)) => {
            Report::glslc_warning(name.span, "a layout qualifier has no effect on a type")
        }
        Some(&(Qualifier::Keyword(_, span) | Qualifier::Intrinsic(_, span))) => {
            Report::warning(span, "a qualifier has no effect on a type")
        }
    };
    log.report(report.help("put it on a variable of the type"));
}
