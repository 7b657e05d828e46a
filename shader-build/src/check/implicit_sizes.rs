//! Arrays declared without a size, which take it from a layout, a redeclaration or the indices used.

use rustc_hash::FxHashMap;
use spirv::{BuiltIn, ExecutionMode as Mode};

use super::modes::Group;
use super::scope::Meaning;
use super::{Checked, Checker};
use crate::ir::*;
use crate::language::Extension::EXT_nonuniform_qualifier;
use crate::language::{Gate, Stage};
use crate::source::diagnostic::Span;
use crate::syntax::ast::Name;

/// `gl_MaxPatchVertices`, and `gl_MaxClipDistances` and its kin.
const MAX_PATCH_VERTICES: u32 = 32;
const MAX_DISTANCES: u32 = 8;

/// What has an array's type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    Variable(VariableId),
    Member(StructId, u32),
}

#[derive(Clone, Copy)]
enum Use {
    /// The length that constant indices ask for, and the highest of those.
    AtLeast(u32, Span),
    RunTime,
}

#[derive(Default)]
pub(super) struct Uses(FxHashMap<Owner, Use>);

impl Checker<'_> {
    pub(super) fn owner(&self, array: ExprId) -> Option<Owner> {
        match self.module[array].kind {
            ExprKind::Variable(variable) => Some(Owner::Variable(variable)),
            ExprKind::Member(base, index) => match self.module[base].ty {
                Type::Struct(id) => Some(Owner::Member(id, index)),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether it is the last member of a buffer block, whose length the bound buffer gives.
    pub(super) fn is_run_time_member(&self, owner: Owner) -> bool {
        let Owner::Member(id, index) = owner else { return false };
        let block = &self.module.types[id];
        block.block.is_some_and(|block| block.is_storage)
            && index as usize + 1 == block.members.len()
    }

    fn declaration_of(&self, owner: Owner) -> (Type, &Qualifiers, Span) {
        match owner {
            Owner::Variable(id) => {
                (self.module[id].ty, &self.module[id].qualifiers, self.module[id].span)
            }
            Owner::Member(id, index) => {
                let member = &self.module.types[id].members[index as usize];
                (member.ty, &member.qualifiers, member.span)
            }
        }
    }

    /// Records an index into an array that has no size yet.
    pub(super) fn index_unsized(
        &mut self,
        array: ExprId,
        index: Option<u32>,
        span: Span,
    ) -> Checked {
        let Some(owner) = self.owner(array).filter(|&owner| !self.is_run_time_member(owner)) else {
            return Ok(());
        };
        if let Some(index) = index {
            let entry = self.implicit_sizes.0.entry(owner).or_insert(Use::AtLeast(0, span));
            if matches!(*entry, Use::AtLeast(length, _) if length <= index) {
                *entry = Use::AtLeast(index + 1, span);
            }
            return Ok(());
        }
        let built_in = self.declaration_of(owner).1.built_in.and_then(|row| row.built_in);
        match owner {
            Owner::Variable(id) if self.module[id].storage.has_binding() => {
                let gate = Gate::extension(&[EXT_nonuniform_qualifier]);
                self.require(&gate, span, |_| {
                    "a variable index into a resource array that has no size".into()
                })?;
                self.implicit_sizes.0.insert(owner, Use::RunTime);
                Ok(())
            }
            Owner::Variable(id)
                if self.module[id].per_vertex || built_in == Some(BuiltIn::SampleMask) =>
            {
                Ok(())
            }
            _ => self.fail(
                span,
                "an array needs a size before it is indexed by anything but a constant",
            ),
        }
    }

    pub(super) fn set_length(&mut self, owner: Owner, length: Length, span: Span) -> Checked {
        if let (Some(&Use::AtLeast(needed, at)), Length::Fixed(size)) =
            (self.implicit_sizes.0.get(&owner), length)
            && size < needed
        {
            return self.fail(
                at,
                format!("the index {} is out of range for an array of {size}", needed - 1),
            );
        }
        let (ty, qualifiers, _) = self.declaration_of(owner);
        let is_distance = matches!(
            qualifiers.built_in.and_then(|row| row.built_in),
            Some(BuiltIn::ClipDistance | BuiltIn::CullDistance)
        );
        if is_distance && length.default() > MAX_DISTANCES {
            return self
                .fail(span, format!("there are at most {MAX_DISTANCES} clip or cull distances"));
        }
        let ty = self.array_of(self.module.types.part(ty, 0), length, span)?;
        match owner {
            Owner::Variable(id) => self.module[id].ty = ty,
            Owner::Member(id, index) => {
                let mut members = std::mem::take(&mut self.module.types[id].members);
                members[index as usize].ty = ty;
                self.module.types.set_members(id, members);
            }
        }
        Ok(())
    }

    /// Handles `float a[4];` after `float a[];`, and says whether this was such a declaration.
    pub(super) fn resize(&mut self, name: Name, again: &Variable) -> Checked<bool> {
        let Some((Meaning::Variable(id), _)) = self.scopes.get_here(name.symbol) else {
            return Ok(false);
        };
        let (types, first) = (&self.module.types, &self.module[id]);
        let (Some(old), Some(new)) = (types.length(first.ty), types.length(again.ty)) else {
            return Ok(false);
        };
        let is_same =
            first.storage == again.storage && types.part(first.ty, 0) == types.part(again.ty, 0);
        match old {
            Length::Unsized if is_same => {
                self.set_length(Owner::Variable(id), new, name.span).map(|()| true)
            }
            _ => Ok(is_same && first.per_vertex && (new == old || new == Length::Unsized)),
        }
    }

    fn per_vertex_length(&self, variable: &Variable) -> Option<u32> {
        let is_primitive = variable.qualifiers.has(Keyword::PerPrimitive)
            || variable.qualifiers.built_in.is_some()
            || self
                .module
                .types
                .block(variable.ty)
                .is_some_and(|block| block.members[0].qualifiers.has(Keyword::PerPrimitive));
        match (self.dialect.stage, variable.storage) {
            (Stage::Geometry, _) => self.mode_in(Group::Input).map(|primitive| match primitive {
                Mode::InputPoints => 1,
                Mode::InputLines => 2,
                Mode::InputLinesAdjacency => 4,
                Mode::InputTrianglesAdjacency => 6,
                _ => 3,
            }),
            (Stage::Fragment, _) => Some(3),
            (_, Storage::Input) => Some(MAX_PATCH_VERTICES),
            (Stage::Mesh, _) if is_primitive => self.module.modes.number(Mode::OutputPrimitivesEXT),
            _ => self.module.modes.number(Mode::OutputVertices),
        }
    }

    pub(super) fn size_per_vertex_array(&mut self, id: VariableId, span: Span) -> Checked {
        let variable = &self.module[id];
        let Some(length) = self.per_vertex_length(variable) else { return Ok(()) };
        match self.module.types.length(variable.ty) {
            Some(Length::Unsized) => {
                self.set_length(Owner::Variable(id), Length::Fixed(length), span)
            }
            Some(Length::Fixed(size))
                if size == length || size < length && self.dialect.stage == Stage::Fragment =>
            {
                Ok(())
            }
            _ => self.fail(
                span,
                format!(
                    "`{}` must have {length} elements, or no size",
                    self.module.public_name(variable)
                ),
            ),
        }
    }

    pub(super) fn size_per_vertex_arrays(&mut self, span: Span) -> Checked {
        for index in 0..self.module.globals.len() {
            let id = self.module.globals[index];
            if self.module[id].per_vertex {
                self.size_per_vertex_array(id, span)?;
            }
        }
        Ok(())
    }

    pub(super) fn size_per_vertex_arrays_after_declaration(&mut self) -> Checked {
        match self.module.variables.last() {
            Some(&Variable { per_vertex: true, span, .. }) => {
                self.size_per_vertex_array(VariableId(self.module.variables.len() as u32 - 1), span)
            }
            _ => Ok(()),
        }
    }

    /// Gives every array that is still open the size that its indices need.
    pub(super) fn finish_implicit_sizes(&mut self) -> Checked {
        let (types, mut open) = (&self.module.types, Vec::new());
        let is_open = |ty| matches!(types.length(ty), Some(Length::Unsized));
        for id in
            types.struct_ids().filter(|&id| types.contents(Type::Struct(id)).any(Contents::UNSIZED))
        {
            let members = types[id].members.iter().zip(0..);
            open.extend(
                members
                    .filter(|(member, _)| is_open(member.ty))
                    .map(|(_, index)| Owner::Member(id, index)),
            );
        }
        let variables = self.module.variables.iter().zip(0..);
        open.extend(
            variables
                .filter(|(variable, _)| is_open(variable.ty))
                .map(|(_, id)| Owner::Variable(VariableId(id))),
        );
        for owner in open {
            let (length, span) = match self.implicit_sizes.0.get(&owner) {
                _ if self.is_run_time_member(owner) => continue,
                Some(Use::RunTime) => continue,
                Some(&Use::AtLeast(length, span)) => (length, span),
                None => (1, self.declaration_of(owner).2),
            };
            self.set_length(owner, Length::Fixed(length), span)?;
            if let Owner::Variable(id) = owner {
                self.module[id].implicitly_sized = true;
            }
        }
        Ok(())
    }
}
