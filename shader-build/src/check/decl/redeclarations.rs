//! Redeclarations of built-in variables and blocks.

use super::built_ins::built_in_member;
use super::qualifiers::Declared;
use super::specifiers::MemberList;
use super::varyings::with_views;
use crate::check::Checker;
use crate::check::context::Context;
use crate::check::interface::implicit_sizes::{Owner, owner_of};
use crate::check::log::Checked;
use crate::check::scope::check_name;
use crate::ir::{Length, Qualifiers, Variable};
use crate::language::builtins::{BLOCKS, BuiltInVariable, VARIABLES};
use crate::language::layout_qualifiers::Site;
use crate::language::{Keyword, Type};
use crate::source::diagnostic::Span;
use crate::syntax::ast::{Declarator, Members, Name};

impl Checker<'_> {
    pub fn redeclare_variable(
        &mut self,
        name: Name,
        again: &Variable,
        declared: &mut Declared,
    ) -> Checked {
        let text = self.cx.text(name.symbol);
        let span = name.span;
        let stage = self.cx.dialect.stage;
        let standalone =
            VARIABLES.iter().find(|row| row.name == text && row.gate.stages.has(stage));
        let member =
            || BLOCKS[0].members.iter().find(|row| row.name == text && BLOCKS[0].stages.has(stage));
        let is_open = |row: &&BuiltInVariable| row.is_redeclarable;
        let Some(row) = standalone.or_else(member).filter(is_open) else {
            check_name(self.cx, name)?;
            return self.cx.fail(
                span,
                "this is no built-in that can be redeclared, and has no `spirv_decorate`",
            );
        };
        let message = "a redeclaration must keep the built-in's storage qualifier";
        self.cx.refuse(again.storage != row.storage, span, message)?;
        let length = check_redeclared_type(self.cx, row, again.ty, span)?;
        let message = "a built-in has no `location`";
        self.cx.refuse(again.qualifiers.location.is_some(), span, message)?;
        declared.built_in_layout.take_if(|layout| layout.0 == row.name);
        let owner = match standalone {
            Some(row) => Some(Owner::Variable(self.built_in_variable(row, span)?)),
            None => self.built_in_name(name).map(|member| owner_of(&self.cx.module, member))?,
        };
        let Some(owner) = owner else { return Ok(()) };
        let (ty, qualifiers) = match owner {
            Owner::Variable(id) => (self.cx.module[id].ty, &mut self.cx.module[id].qualifiers),
            Owner::Member(id, index) => {
                let member = &mut self.cx.module.types[id].members[index as usize];
                (member.ty, &mut member.qualifiers)
            }
        };
        qualifiers.keywords = qualifiers.keywords.or(declared.qualifiers.keywords);
        qualifiers.secondary_view_offset = declared.qualifiers.secondary_view_offset;
        match (self.cx.module.types.length(ty), length) {
            (Some(Length::Unsized), Some(length)) => {
                self.sizes.set_length(&mut self.cx.module, &mut self.cx.log, owner, length, span)
            }
            (Some(old), Some(new @ Length::Fixed(_))) => {
                self.cx.refuse(old != new, span, "the built-in already has another size")
            }
            _ => Ok(()),
        }
    }

    pub fn redeclare_block(
        &mut self,
        declared: &Declared,
        name: Name,
        lines: &[Members],
        instance: Option<&Declarator>,
    ) -> Checked {
        let text = self.cx.text(name.symbol);
        let span = name.span;
        let stage = self.cx.dialect.stage;
        let Some(block) = BLOCKS.iter().find(|block| {
            block.name == text && block.storage == declared.storage && block.stages.has(stage)
        }) else {
            let message = format!(
                "{} has no built-in block `{text}` with this storage qualifier",
                stage.with_article()
            );
            return self.cx.fail(span, message);
        };
        let is_declared = self.built_ins.block(block).is_some();
        let message = "a built-in block must be redeclared once, before its first use";
        self.cx.refuse(is_declared, span, message)?;
        let message = "a built-in has no `location`";
        self.cx.refuse(declared.qualifiers.location.is_some(), span, message)?;
        let length = match (block.instance, instance) {
            (None, None) => Some(Length::Unsized),
            // What only passes through need not be an array.
            (Some(_), None) if declared.qualifiers.has(Keyword::Passthrough) => None,
            (Some(expected), Some(instance))
                if self.cx.text(instance.name.symbol) == expected
                    && instance.dimensions.len() == 1 =>
            {
                let ty = self.arrayed(Type::INT, &instance.dimensions)?;
                self.cx.module.types.length(ty)
            }
            (Some(expected), _) => {
                return self.cx.fail(span, format!("this block's instance must be `{expected}[]`"));
            }
            (None, Some(instance)) => {
                return self.cx.fail(instance.name.span, "this block has no instance name");
            }
        };
        let MemberList { mut members, xfb_stride } =
            self.members(lines, Site::BuiltInMember, declared.storage)?;
        for member in &mut members {
            let text = self.cx.text(member.name);
            let Some(row) =
                block.members.iter().find(|row| row.name == text && row.gate.stages.has(stage))
            else {
                return self
                    .cx
                    .fail(member.span, format!("`{}` has no member `{text}`", block.name));
            };
            if row.keywords.has(Keyword::PerView) {
                member.ty = with_views(self.cx, member.ty, declared.storage, member.span)?;
            }
            let message = "only the built-ins of each view are `perviewNV`";
            self.cx.refuse(
                member.qualifiers.has(Keyword::PerView) != row.keywords.has(Keyword::PerView),
                member.span,
                message,
            )?;
            let own_type = self.cx.module.types.of_one_view(member.ty, &member.qualifiers);
            check_redeclared_type(self.cx, row, own_type, member.span)?;
            let message = "a built-in has no `location`";
            self.cx.refuse(member.qualifiers.location.is_some(), member.span, message)?;
            let own =
                built_in_member(&mut self.cx.module, &self.outputs, row, member.span).qualifiers;
            member.qualifiers = Qualifiers {
                keywords: own.keywords.or(member.qualifiers.keywords),
                built_in: own.built_in,
                ..member.qualifiers
            };
        }
        // A member whose extension is not enabled cannot be used, and must not cost its capability.
        members.retain(|member| {
            member.qualifiers.built_in.is_some_and(|row| {
                row.length.is_some() && !row.is_optional || row.gate.is_open(&self.cx.dialect)
            })
        });
        let xfb_stride = declared.xfb_stride.or(xfb_stride);
        self.add_built_in_block(block, members, length, declared.qualifiers, xfb_stride, span)
            .map(drop)
    }
}

/// Returns the length that the redeclaration gives an array.
fn check_redeclared_type(
    cx: &mut Context,
    row: &BuiltInVariable,
    ty: Type,
    span: Span,
) -> Checked<Option<Length>> {
    let length = cx.module.types.length(ty);
    let element = if length.is_some() { cx.module.types.part(ty, 0) } else { ty };
    if element != row.ty || length.is_some() != row.length.is_some() {
        let brackets = if row.length.is_some() { "[]" } else { "" };
        let message = format!(
            "`{}` must keep its type, `{}{brackets}`",
            row.name,
            cx.module.describe(row.ty)
        );
        return cx.fail(span, message);
    }
    Ok(length)
}
