//! Redeclarations of built-in variables and blocks.

use spirv::BuiltIn;

use super::implicit_sizes::Owner;
use super::qualifiers::{Declared, Site};
use super::{Checked, Checker};
use crate::ir::*;
use crate::language::builtins::{BLOCKS, BuiltInVariable, Elements, VARIABLES};
use crate::source::diagnostic::Span;
use crate::syntax::ast::{Declarator, Members, Name};

impl Checker<'_> {
    pub(super) fn redeclare_variable(
        &mut self,
        name: Name,
        again: &Variable,
        declared: &Declared,
    ) -> Checked {
        let (text, span, stage) = (self.text(name.symbol), name.span, self.dialect.stage);
        let standalone =
            VARIABLES.iter().find(|row| row.name == text && row.gate.stages.has(stage));
        let member =
            || BLOCKS[0].members.iter().find(|row| row.name == text && BLOCKS[0].stages.has(stage));
        let is_open = |row: &&BuiltInVariable| {
            use BuiltIn::*;
            row.length == Some(Elements::Implicit)
                || matches!(
                    row.built_in,
                    Some(FragCoord | FragDepth | FragStencilRefEXT | Position | PointSize)
                )
        };
        let Some(row) = standalone.or_else(member).filter(is_open) else {
            return self.check_name(name);
        };
        self.refuse(
            again.storage != row.storage,
            span,
            "a redeclaration must keep the built-in's storage qualifier",
        )?;
        let length = self.check_redeclared_type(row, again.ty, span)?;
        self.refuse(again.qualifiers.location.is_some(), span, "a built-in has no `location`")?;
        if matches!(row.built_in, Some(BuiltIn::FragCoord | BuiltIn::FragDepth)) {
            self.interface.redeclaration_layout = None;
        }
        let owner = match standalone {
            Some(row) => Some(Owner::Variable(self.built_in_variable(row, span)?)),
            None => self.built_in_name(name).map(|member| self.owner(member))?,
        };
        let Some(owner) = owner else { return Ok(()) };
        let (ty, qualifiers) = match owner {
            Owner::Variable(id) => (self.module[id].ty, &mut self.module[id].qualifiers),
            Owner::Member(id, index) => {
                let member = &mut self.module.types[id].members[index as usize];
                (member.ty, &mut member.qualifiers)
            }
        };
        qualifiers.keywords = qualifiers.keywords.or(declared.qualifiers.keywords);
        match (self.module.types.length(ty), length) {
            (Some(Length::Unsized), Some(length)) => self.set_length(owner, length, span),
            (Some(old), Some(new @ Length::Fixed(_))) => {
                self.refuse(old != new, span, "the built-in already has another size")
            }
            _ => Ok(()),
        }
    }

    /// Returns the length that the redeclaration gives an array.
    fn check_redeclared_type(
        &mut self,
        row: &BuiltInVariable,
        ty: Type,
        span: Span,
    ) -> Checked<Option<Length>> {
        let length = self.module.types.length(ty);
        let element = if length.is_some() { self.module.types.part(ty, 0) } else { ty };
        if element != row.ty || length.is_some() != row.length.is_some() {
            let brackets = if row.length.is_some() { "[]" } else { "" };
            return self.fail(
                span,
                format!(
                    "`{}` must keep its type, `{}{brackets}`",
                    row.name,
                    self.module.describe(row.ty)
                ),
            );
        }
        Ok(length)
    }

    pub(super) fn redeclare_block(
        &mut self,
        declared: &Declared,
        name: Name,
        lines: &[Members],
        instance: Option<&Declarator>,
    ) -> Checked {
        let (text, span, stage) = (self.text(name.symbol), name.span, self.dialect.stage);
        let Some(block) = BLOCKS.iter().find(|block| {
            block.name == text && block.storage == declared.storage && block.stages.has(stage)
        }) else {
            return self.fail(
                span,
                format!(
                    "a {stage} shader has no built-in block `{text}` with this storage qualifier"
                ),
            );
        };
        let is_declared = self.declared_block(block).is_some();
        self.refuse(
            is_declared,
            span,
            "a built-in block must be redeclared once, before its first use",
        )?;
        self.refuse(declared.qualifiers.location.is_some(), span, "a built-in has no `location`")?;
        let length = match (block.instance, instance) {
            (None, None) => Length::Unsized,
            (Some(expected), Some(instance))
                if self.text(instance.name.symbol) == expected
                    && instance.dimensions.len() == 1 =>
            {
                let ty = self.arrayed(Type::INT, &instance.dimensions)?;
                self.module.types.length(ty).unwrap_or(Length::Unsized)
            }
            (Some(expected), _) => {
                return self.fail(span, format!("this block's instance must be `{expected}[]`"));
            }
            (None, Some(instance)) => {
                return self.fail(instance.name.span, "this block has no instance name");
            }
        };
        let mut members = self.members(lines, Site::BuiltInMember, declared.storage)?;
        for member in &mut members {
            let text = self.text(member.name);
            let Some(row) =
                block.members.iter().find(|row| row.name == text && row.gate.stages.has(stage))
            else {
                return self.fail(member.span, format!("`{}` has no member `{text}`", block.name));
            };
            self.check_redeclared_type(row, member.ty, member.span)?;
            self.refuse(
                member.qualifiers.location.is_some(),
                member.span,
                "a built-in has no `location`",
            )?;
            let own = self.built_in_member(row, member.span).qualifiers;
            member.qualifiers = Qualifiers {
                keywords: own.keywords.or(member.qualifiers.keywords),
                built_in: own.built_in,
                ..member.qualifiers
            };
        }
        // One that needs an extension which is not enabled cannot be used, and must not cost its capability.
        members.retain(|member| {
            member
                .qualifiers
                .built_in
                .is_some_and(|row| row.length.is_some() || row.gate.is_open(&self.dialect))
        });
        let xfb_stride = declared.xfb_stride.or(self.interface.member_xfb_stride.take());
        self.add_built_in_block(block, members, length, declared.qualifiers, xfb_stride, span)
            .map(drop)
    }
}
