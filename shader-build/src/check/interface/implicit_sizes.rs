//! Arrays that are declared without a size.
//!
//! While the shader is checked, each such array keeps the highest constant index into it. A
//! redeclaration or a layout qualifier may then give it a size, which must hold that index. An
//! array that is still open at the end gets the smallest size that does, unless its length is left
//! to run time.

use rustc_hash::FxHashMap;

use crate::check::context::Context;
use crate::check::log::{Checked, Log};
use crate::check::scope::{Meaning, Scopes};
use crate::check::types::array_of;
use crate::ir::{ExprId, ExprKind, Length, Module, Qualifiers, Variable, VariableId};
use crate::language::Extension::EXT_nonuniform_qualifier;
use crate::language::builtins::Elements;
use crate::language::{Contents, Gate, Keyword, StructId, Type};
use crate::source::diagnostic::Span;
use crate::syntax::ast::Name;

/// `gl_MaxClipDistances` and `gl_MaxCullDistances`.
const MAX_DISTANCES: u32 = 8;

/// The variable or member whose type is the array.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Owner {
    Variable(VariableId),
    Member(StructId, u32),
}

#[derive(Clone, Copy)]
enum Use {
    /// The length that constant indices ask for, and where the highest of them is.
    AtLeast(u32, Span),
    RunTime,
}

/// How the arrays without a size have been indexed.
#[derive(Default)]
pub(crate) struct ImplicitSizes {
    uses: FxHashMap<Owner, Use>,
}

impl ImplicitSizes {
    /// Records an index into an array that has no size yet.
    pub fn note_index(
        &mut self,
        cx: &mut Context,
        array: ExprId,
        index: Option<u32>,
        span: Span,
    ) -> Checked {
        let Some(owner) =
            owner_of(&cx.module, array).filter(|&owner| !is_run_time_member(&cx.module, owner))
        else {
            return Ok(());
        };
        if let Some(index) = index {
            let entry = self.uses.entry(owner).or_insert(Use::AtLeast(0, span));
            if matches!(*entry, Use::AtLeast(length, _) if length <= index) {
                *entry = Use::AtLeast(index + 1, span);
            }
            return Ok(());
        }
        let elements = declaration_of(&cx.module, owner).1.built_in.and_then(|row| row.length);
        match owner {
            Owner::Variable(id) if cx.module[id].qualifiers.is_in_heap => Ok(()),
            Owner::Variable(id) if cx.module[id].storage.has_binding() => {
                let gate = Gate::extension(&[EXT_nonuniform_qualifier]);
                cx.require(&gate, span, |_| {
                    "a variable index into a resource array that has no size".into()
                })?;
                self.uses.insert(owner, Use::RunTime);
                Ok(())
            }
            Owner::Variable(id)
                if cx.module[id].per_vertex || elements == Some(Elements::SampleMask) =>
            {
                Ok(())
            }
            _ => cx.fail(
                span,
                "an array needs a size before it is indexed by anything but a constant",
            ),
        }
    }

    pub fn set_length(
        &self,
        module: &mut Module,
        log: &mut Log,
        owner: Owner,
        length: Length,
        span: Span,
    ) -> Checked {
        if let (Some(&Use::AtLeast(needed, at)), Length::Fixed(size)) =
            (self.uses.get(&owner), length)
            && size < needed
        {
            let message =
                format!("the index {} is out of range for an array of {size}", needed - 1);
            return log.fail(at, message);
        }
        let (ty, qualifiers, _) = declaration_of(module, owner);
        let is_distance =
            qualifiers.built_in.and_then(|row| row.length) == Some(Elements::Distances);
        if is_distance && length.default() > MAX_DISTANCES {
            return log
                .fail(span, format!("there are at most {MAX_DISTANCES} clip or cull distances"));
        }
        let views = module
            .types
            .length(ty)
            .filter(|_| matches!(owner, Owner::Member(..)) && qualifiers.has(Keyword::PerView));
        let open = if views.is_some() { module.types.part(ty, 0) } else { ty };
        let mut ty = array_of(module, log, module.types.part(open, 0), length, span)?;
        if let Some(views) = views {
            ty = module.types.array_of(ty, views);
        }
        match owner {
            Owner::Variable(id) => module[id].ty = ty,
            Owner::Member(id, index) => {
                let mut members = std::mem::take(&mut module.types[id].members);
                members[index as usize].ty = ty;
                module.types.set_members(id, members);
            }
        }
        Ok(())
    }

    /// Handles `float a[4];` after `float a[];`, and says whether this was such a declaration.
    pub fn resize(
        &self,
        cx: &mut Context,
        scopes: &Scopes,
        name: Name,
        again: &Variable,
    ) -> Checked<bool> {
        let Some((Meaning::Variable(id), _)) = scopes.get_here(name.symbol) else {
            return Ok(false);
        };
        let types = &cx.module.types;
        let first = &cx.module[id];
        let (Some(old), Some(new)) = (types.length(first.ty), types.length(again.ty)) else {
            return Ok(false);
        };
        let is_same =
            first.storage == again.storage && types.part(first.ty, 0) == types.part(again.ty, 0);
        match old {
            Length::Unsized if is_same => self
                .set_length(&mut cx.module, &mut cx.log, Owner::Variable(id), new, name.span)
                .map(|()| true),
            _ => Ok(is_same && first.per_vertex && (new == old || new == Length::Unsized)),
        }
    }

    /// Gives every array that is still open the size that its indices need.
    pub fn size_open_arrays(&self, module: &mut Module, log: &mut Log) -> Checked {
        for owner in open_arrays(module) {
            let (length, span) = match self.uses.get(&owner) {
                _ if is_run_time_member(module, owner) => continue,
                Some(Use::RunTime) => continue,
                Some(&Use::AtLeast(length, span)) => (length, span),
                None => (1, declaration_of(module, owner).2),
            };
            self.set_length(module, log, owner, Length::Fixed(length), span)?;
            if let Owner::Variable(id) = owner {
                module[id].implicitly_sized = true;
            }
        }
        Ok(())
    }
}

pub(crate) fn owner_of(module: &Module, array: ExprId) -> Option<Owner> {
    match module[array].kind {
        ExprKind::Variable(variable) => Some(Owner::Variable(variable)),
        // What one view has of a built-in, such as its clip distances.
        ExprKind::Index(views, _)
            if module[views].keywords.has(Keyword::PerView)
                && module.built_in_named(views).is_some() =>
        {
            owner_of(module, views)
        }
        ExprKind::Member(base, index) => match module[base].ty {
            Type::Struct(id) => Some(Owner::Member(id, index)),
            _ => None,
        },
        _ => None,
    }
}

/// Whether it is the last member of a block whose length the memory behind it gives.
pub(crate) fn is_run_time_member(module: &Module, owner: Owner) -> bool {
    let Owner::Member(id, index) = owner else { return false };
    let block = &module.types[id];
    block.block.is_some_and(|block| block.is_open_ended)
        && index as usize + 1 == block.members.len()
}

fn declaration_of(module: &Module, owner: Owner) -> (Type, &Qualifiers, Span) {
    match owner {
        Owner::Variable(id) => (module[id].ty, &module[id].qualifiers, module[id].span),
        Owner::Member(id, index) => {
            let member = &module.types[id].members[index as usize];
            (member.ty, &member.qualifiers, member.span)
        }
    }
}

fn open_arrays(module: &Module) -> Vec<Owner> {
    let types = &module.types;
    let is_open = |ty| matches!(types.length(ty), Some(Length::Unsized));
    let mut open = Vec::new();
    for id in types.struct_ids() {
        if types.contents(Type::Struct(id)).any(Contents::UNSIZED) {
            let members = types[id].members.iter().zip(0..);
            let members = members
                .filter(|(member, _)| is_open(types.of_one_view(member.ty, &member.qualifiers)));
            open.extend(members.map(|(_, index)| Owner::Member(id, index)));
        }
    }
    let mut rest = module.variables.as_slice();
    while let [variable, later @ ..] = rest {
        if matches!(variable.ty, Type::Array(_)) && is_open(variable.ty) {
            open.push(Owner::Variable(VariableId((module.variables.len() - rest.len()) as u32)));
        }
        rest = later;
    }
    open
}
